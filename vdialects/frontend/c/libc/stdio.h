// The functions are declared in library.py.
#pragma once
#include <stddef.h>
typedef struct _IO_FILE FILE;
#define EOF (-1)
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

#ifdef __LP64__  // glibc
extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define L_tmpnam 20
#define TMP_MAX 238328
#else  // newlib
extern struct { int __error; FILE *__in, *__out, *__err; } *_impure_ptr;
#define stdin (_impure_ptr->__in)
#define stdout (_impure_ptr->__out)
#define stderr (_impure_ptr->__err)
#define BUFSIZ 1024
#define FILENAME_MAX 1024
#define FOPEN_MAX 20
#define L_tmpnam 1024
#define TMP_MAX 26
#endif
