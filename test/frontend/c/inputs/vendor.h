/* Written the way the headers of chip vendors and DSP libraries are. */
#ifndef VENDOR_H_
#define VENDOR_H_
#ifdef __cplusplus
extern "C" {
#endif

#if defined(__ARMCC_VERSION) && (__ARMCC_VERSION >= 6010050)
#error "another compiler"
#elif defined(__GNUC__)
#pragma GCC system_header
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#else
#error Unknown compiler
#endif
#ifndef __has_builtin
#define __has_builtin(x) (0)
#endif

#include <arm_acle.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#define FORCED __attribute__((always_inline)) static __inline
#define NO_RETURN __attribute__((__noreturn__))
#define EXPORTED
#define SATURATE(value, bits) __ssat(value, bits)

typedef int16_t fixed15;
typedef int32_t fixed31;
typedef enum { OK = 0, BAD_SIZE = -3 } status;
typedef struct { uint16_t rows, columns; const fixed15 *data; } matrix;
typedef union { struct { uint32_t low : 27, flags : 5; } bits; uint32_t word; } status_register;
struct __attribute__((packed, aligned(1))) loose_word { uint32_t value; };
#define READ_UNALIGNED(address) (((const struct loose_word *)(const void *)(address))->value)

extern const fixed15 unused_table[256];

FORCED uint32_t interrupt_mask(void) {
  uint32_t result;
  __asm volatile("MRS %0, primask" : "=r"(result)::"memory");
  return result;
}

FORCED NO_RETURN void start(void) {
  extern void entry(void) NO_RETURN;
  typedef struct { uint32_t const *from; } table;
  entry();
}

FORCED fixed31 read_pair(const fixed15 **from) {
  fixed31 value;
  memcpy(&value, *from, 4);
  *from += 2;
  return value;
}

FORCED void write_pair(fixed15 **to, fixed31 value) {
  memcpy(*to, &value, 4);
  *to += 2;
}

FORCED fixed31 clip(int64_t x) {
  return (fixed31)(x >> 32) != (fixed31)x >> 31 ? 0x7FFFFFFF ^ (fixed31)(x >> 63) : (fixed31)x;
}

#pragma GCC diagnostic pop
#endif
