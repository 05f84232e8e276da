// The scalar data-processing intrinsics, in plain C. They do not set the Q flag.
#pragma once
#include <stdint.h>
#define __ACLE static inline __attribute__((always_inline))

__ACLE int32_t __ssat(int32_t x, unsigned bits) {
  int32_t high = (int32_t)((1u << (bits - 1)) - 1), low = -high - 1;
  return x > high ? high : x < low ? low : x;
}
__ACLE uint32_t __usat(int32_t x, unsigned bits) {
  int32_t high = (int32_t)((1u << bits) - 1);
  return x > high ? high : x < 0 ? 0 : x;
}
__ACLE int32_t __acle_saturate(int64_t x) {
  return x > INT32_MAX ? INT32_MAX : x < INT32_MIN ? INT32_MIN : x;
}
__ACLE int32_t __qadd(int32_t a, int32_t b) { return __acle_saturate((int64_t)a + b); }
__ACLE int32_t __qsub(int32_t a, int32_t b) { return __acle_saturate((int64_t)a - b); }
__ACLE int32_t __qdbl(int32_t a) { return __qadd(a, a); }

__ACLE unsigned __clz(uint32_t x) { return __builtin_clz(x); }
__ACLE unsigned __clzl(unsigned long x) { return __builtin_clzl(x); }
__ACLE unsigned __clzll(uint64_t x) { return __builtin_clzll(x); }
__ACLE unsigned __cls(uint32_t x) { return __builtin_clrsb(x); }
__ACLE unsigned __clsl(unsigned long x) { return __builtin_clrsbl(x); }
__ACLE unsigned __clsll(uint64_t x) { return __builtin_clrsbll(x); }

__ACLE uint32_t __ror(uint32_t x, uint32_t n) { return __builtin_rotateright32(x, n); }
__ACLE uint64_t __rorll(uint64_t x, uint32_t n) { return __builtin_rotateright64(x, n); }
__ACLE uint32_t __rev(uint32_t x) { return __builtin_bswap32(x); }
__ACLE uint64_t __revll(uint64_t x) { return __builtin_bswap64(x); }
__ACLE int16_t __revsh(int16_t x) { return __builtin_bswap16(x); }
__ACLE uint32_t __rev16(uint32_t x) { return (x & 0x00FF00FFu) << 8 | (x >> 8 & 0x00FF00FFu); }
__ACLE uint64_t __rev16ll(uint64_t x) { return (uint64_t)__rev16(x >> 32) << 32 | __rev16(x); }
__ACLE uint32_t __rbit(uint32_t x) {
  x = (x & 0x55555555u) << 1 | (x >> 1 & 0x55555555u);
  x = (x & 0x33333333u) << 2 | (x >> 2 & 0x33333333u);
  return __rev((x & 0x0F0F0F0Fu) << 4 | (x >> 4 & 0x0F0F0F0Fu));
}
__ACLE uint64_t __rbitll(uint64_t x) { return (uint64_t)__rbit(x) << 32 | __rbit(x >> 32); }

#ifdef __LP64__
#define __rorl __rorll
#define __revl __revll
#define __rev16l __rev16ll
#define __rbitl __rbitll
#else
#define __rorl __ror
#define __revl __rev
#define __rev16l __rev16
#define __rbitl __rbit
#endif

__ACLE int32_t __smulbb(int32_t a, int32_t b) { return (int16_t)a * (int16_t)b; }
__ACLE int32_t __smulbt(int32_t a, int32_t b) { return (int16_t)a * (b >> 16); }
__ACLE int32_t __smultb(int32_t a, int32_t b) { return (a >> 16) * (int16_t)b; }
__ACLE int32_t __smultt(int32_t a, int32_t b) { return (a >> 16) * (b >> 16); }
__ACLE int32_t __smulwb(int32_t a, int32_t b) { return (int64_t)a * (int16_t)b >> 16; }
__ACLE int32_t __smulwt(int32_t a, int32_t b) { return (int64_t)a * (b >> 16) >> 16; }
__ACLE int32_t __smlabb(int32_t a, int32_t b, int32_t c) { return (uint32_t)c + __smulbb(a, b); }
__ACLE int32_t __smlabt(int32_t a, int32_t b, int32_t c) { return (uint32_t)c + __smulbt(a, b); }
__ACLE int32_t __smlatb(int32_t a, int32_t b, int32_t c) { return (uint32_t)c + __smultb(a, b); }
__ACLE int32_t __smlatt(int32_t a, int32_t b, int32_t c) { return (uint32_t)c + __smultt(a, b); }
__ACLE int32_t __smlawb(int32_t a, int32_t b, int32_t c) { return (uint32_t)c + __smulwb(a, b); }
__ACLE int32_t __smlawt(int32_t a, int32_t b, int32_t c) { return (uint32_t)c + __smulwt(a, b); }
__ACLE void __nop(void) {}

#undef __ACLE
