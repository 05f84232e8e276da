// The C library's header, with macros that become instructions where its own may be calls.
#pragma once
#include_next <math.h>

#ifdef FP_NAN  // C89 has none of them.
#undef isnan
#undef isinf
#undef isfinite
#undef isnormal
#undef signbit
#undef isunordered
#undef isless
#undef islessequal
#undef isgreater
#undef isgreaterequal
#undef fpclassify
#undef islessgreater

#define isnan(x) __builtin_isnan(x)
#define isinf(x) __builtin_isinf_sign(x)
#define isfinite(x) __builtin_isfinite(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isunordered(x, y) __builtin_isunordered(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#endif
