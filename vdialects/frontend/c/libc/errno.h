// The functions are declared in library.py.
#pragma once
#ifdef __arm__  // newlib
#define errno (*__errno())
#define EILSEQ 138
#define ENOSYS 88
#define EOVERFLOW 139
#define ENOTSUP 134
#else
#define errno (*__errno_location())
#define EILSEQ 84
#define ENOSYS 38
#define EOVERFLOW 75
#define ENOTSUP 95
#endif

#define EPERM 1
#define ENOENT 2
#define EINTR 4
#define EIO 5
#define E2BIG 7
#define EBADF 9
#define EAGAIN 11
#define ENOMEM 12
#define EACCES 13
#define EFAULT 14
#define EBUSY 16
#define EEXIST 17
#define EINVAL 22
#define ENOSPC 28
#define EDOM 33
#define ERANGE 34
