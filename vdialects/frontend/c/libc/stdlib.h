// The functions are declared in library.py.
#pragma once
#include <stddef.h>
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#ifdef __LP64__  // glibc
size_t __ctype_get_mb_cur_max(void);
#define MB_CUR_MAX __ctype_get_mb_cur_max()
#else  // newlib
int __locale_mb_cur_max(void);
#define MB_CUR_MAX __locale_mb_cur_max()
#endif
