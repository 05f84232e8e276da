#pragma once
#ifdef __LP64__  // glibc
#define MB_LEN_MAX 16
#else  // newlib
#define MB_LEN_MAX 8
#endif
