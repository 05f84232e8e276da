// Asks an x86 processor what it has.
#pragma once
#ifndef __x86_64__
#error <cpuid.h> is for x86
#endif

// Leaf 1, ecx
#define bit_SSE3 (1u << 0)
#define bit_PCLMUL (1u << 1)
#define bit_SSSE3 (1u << 9)
#define bit_FMA (1u << 12)
#define bit_CMPXCHG16B (1u << 13)
#define bit_SSE4_1 (1u << 19)
#define bit_SSE4_2 (1u << 20)
#define bit_MOVBE (1u << 22)
#define bit_POPCNT (1u << 23)
#define bit_AES (1u << 25)
#define bit_XSAVE (1u << 26)
#define bit_OSXSAVE (1u << 27)
#define bit_AVX (1u << 28)
#define bit_F16C (1u << 29)
#define bit_RDRND (1u << 30)
// Leaf 1, edx
#define bit_CMOV (1u << 15)
#define bit_MMX (1u << 23)
#define bit_SSE (1u << 25)
#define bit_SSE2 (1u << 26)
// Leaf 7, ebx
#define bit_BMI (1u << 3)
#define bit_AVX2 (1u << 5)
#define bit_BMI2 (1u << 8)
#define bit_AVX512F (1u << 16)
#define bit_AVX512DQ (1u << 17)
#define bit_RDSEED (1u << 18)
#define bit_ADX (1u << 19)
#define bit_AVX512CD (1u << 28)
#define bit_SHA (1u << 29)
#define bit_AVX512BW (1u << 30)
#define bit_AVX512VL (1u << 31)

#define __cpuid_count(leaf, subleaf, a, b, c, d) \
  __asm__ __volatile__("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "0"(leaf), "2"(subleaf))
#define __cpuid(leaf, a, b, c, d) __cpuid_count(leaf, 0, a, b, c, d)

static __inline__ unsigned __get_cpuid_max(unsigned __range, unsigned *__vendor) {
  unsigned __a, __b, __c, __d;
  __cpuid(__range, __a, __b, __c, __d);
  if (__vendor) *__vendor = __b;
  return __a;
}

static __inline__ int __get_cpuid_count(unsigned __leaf, unsigned __subleaf, unsigned *__a,
                                        unsigned *__b, unsigned *__c, unsigned *__d) {
  if (__get_cpuid_max(__leaf & 0x80000000u, 0) < __leaf) return 0;
  __cpuid_count(__leaf, __subleaf, *__a, *__b, *__c, *__d);
  return 1;
}

static __inline__ int __get_cpuid(unsigned __leaf, unsigned *__a, unsigned *__b, unsigned *__c,
                                  unsigned *__d) {
  return __get_cpuid_count(__leaf, 0, __a, __b, __c, __d);
}
