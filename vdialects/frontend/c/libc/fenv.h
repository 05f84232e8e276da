// The values are those of each platform's C library. With no target, no exception is named.
#pragma once
#define FE_TONEAREST 0

#if defined __x86_64__
typedef unsigned short fexcept_t;
typedef struct { unsigned int __state[8]; } fenv_t;
#define FE_INVALID 1
#define FE_DIVBYZERO 4
#define FE_OVERFLOW 8
#define FE_UNDERFLOW 16
#define FE_INEXACT 32
#define FE_DOWNWARD 0x400
#define FE_UPWARD 0x800
#define FE_TOWARDZERO 0xc00
#elif defined __riscv
typedef unsigned int fexcept_t, fenv_t;
#define FE_INEXACT 1
#define FE_UNDERFLOW 2
#define FE_OVERFLOW 4
#define FE_DIVBYZERO 8
#define FE_INVALID 16
#define FE_TOWARDZERO 1
#define FE_DOWNWARD 2
#define FE_UPWARD 3
#elif defined __aarch64__ || defined __arm__
#ifdef __arm__
typedef int fexcept_t, fenv_t;
#else
typedef unsigned int fexcept_t;
typedef struct { unsigned int __fpcr, __fpsr; } fenv_t;
#endif
#define FE_INVALID 1
#define FE_DIVBYZERO 2
#define FE_OVERFLOW 4
#define FE_UNDERFLOW 8
#define FE_INEXACT 16
#define FE_UPWARD 0x400000
#define FE_DOWNWARD 0x800000
#define FE_TOWARDZERO 0xc00000
#else
typedef struct __fexcept fexcept_t;
typedef struct __fenv fenv_t;
#endif

#ifdef FE_INVALID
#define FE_ALL_EXCEPT (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW | FE_INEXACT)
#endif

#ifdef __arm__  // newlib
extern const fenv_t *_fe_dfl_env;
#define FE_DFL_ENV _fe_dfl_env
#else
#define FE_DFL_ENV ((const fenv_t *)-1)
#endif

int feclearexcept(int), feraiseexcept(int), fetestexcept(int);
int fegetexceptflag(fexcept_t *, int), fesetexceptflag(const fexcept_t *, int);
int fegetround(void), fesetround(int);
int fegetenv(fenv_t *), feholdexcept(fenv_t *);
int fesetenv(const fenv_t *), feupdateenv(const fenv_t *);
