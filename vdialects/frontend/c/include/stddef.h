// A C library's header asks for single names with __need_ macros.
#if defined __need_size_t || defined __need_ptrdiff_t || defined __need_wchar_t
#elif defined __need_NULL || defined __need_wint_t
#elif !defined _STDDEF_H
#define _STDDEF_H
#define __need_size_t
#define __need_ptrdiff_t
#define __need_wchar_t
#define __need_NULL
typedef struct {
  long long __integer;
  char __long_double[__SIZEOF_LONG_DOUBLE__] __attribute__((aligned(__SIZEOF_LONG_DOUBLE__)));
} max_align_t;
#define offsetof(type, member) __builtin_offsetof(type, member)
#endif

#if defined __need_size_t && !defined _SIZE_T
#define _SIZE_T
typedef __SIZE_TYPE__ size_t;
#endif
#if defined __need_ptrdiff_t && !defined _PTRDIFF_T
#define _PTRDIFF_T
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#endif
#if defined __need_wchar_t && !defined _WCHAR_T
#define _WCHAR_T
typedef __WCHAR_TYPE__ wchar_t;
#endif
#if defined __need_wint_t && !defined _WINT_T
#define _WINT_T
typedef __WINT_TYPE__ wint_t;
#endif
#ifdef __need_NULL
#define NULL ((void *)0)
#endif

#undef __need_size_t
#undef __need_ptrdiff_t
#undef __need_wchar_t
#undef __need_wint_t
#undef __need_NULL
