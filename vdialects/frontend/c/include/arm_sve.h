// The types of Arm's scalable vectors. The compiler knows the intrinsics by name.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#pragma vdc arm_sve

typedef __fp16 float16_t;
typedef float float32_t;
typedef double float64_t;
typedef __bf16 bfloat16_t;

#define __SIZELESS(stem)                                            \
  typedef stem##_t __attribute__((vdc_sizeless(1))) sv##stem##_t;   \
  typedef stem##_t __attribute__((vdc_sizeless(2))) sv##stem##x2_t; \
  typedef stem##_t __attribute__((vdc_sizeless(3))) sv##stem##x3_t; \
  typedef stem##_t __attribute__((vdc_sizeless(4))) sv##stem##x4_t;
__SIZELESS(int8) __SIZELESS(int16) __SIZELESS(int32) __SIZELESS(int64)
__SIZELESS(uint8) __SIZELESS(uint16) __SIZELESS(uint32) __SIZELESS(uint64)
__SIZELESS(float16) __SIZELESS(float32) __SIZELESS(float64) __SIZELESS(bfloat16)
#undef __SIZELESS
typedef _Bool __attribute__((vdc_sizeless(1))) svbool_t;

enum svpattern {
  SV_POW2, SV_VL1, SV_VL2, SV_VL3, SV_VL4, SV_VL5, SV_VL6, SV_VL7, SV_VL8, SV_VL16, SV_VL32,
  SV_VL64, SV_VL128, SV_VL256, SV_MUL4 = 29, SV_MUL3, SV_ALL
};
enum svprfop {
  SV_PLDL1KEEP, SV_PLDL1STRM, SV_PLDL2KEEP, SV_PLDL2STRM, SV_PLDL3KEEP, SV_PLDL3STRM,
  SV_PSTL1KEEP = 8, SV_PSTL1STRM, SV_PSTL2KEEP, SV_PSTL2STRM, SV_PSTL3KEEP, SV_PSTL3STRM
};
