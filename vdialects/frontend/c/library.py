"""The prototypes of the C library and of GNU builtins.

They are parsed one at a time when a name is used, which is much quicker than a header full of them.
"""

from __future__ import annotations

from functools import cache

# `T` is float for the name with the suffix f, and double for the one without.
_GENERIC = {
    "T @(T)": """acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1
        fabs floor lgamma log log10 log1p log2 logb nearbyint rint round roundeven sin sinh sqrt tan
        tanh tgamma trunc""",
    "T @(T, T)": "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder",
    "T @(T, T, T)": "fma",
    "T @(T, int)": "ldexp scalbn",
    "T @(T, long)": "scalbln",
    "T @(T, int *)": "frexp",
    "T @(T, T *)": "modf",
    "T @(T, T, int *)": "remquo",
    "T @(const char *)": "nan",
    "void @(T, T *, T *)": "sincos",
    "int @(T)": "ilogb",
    "long @(T)": "lrint lround",
    "long long @(T)": "llrint llround",
    "T @(T _Complex)": "cabs carg cimag creal",
    "T _Complex @(T _Complex)": """cacos cacosh casin casinh catan catanh ccos ccosh cexp clog conj
        cproj csin csinh csqrt ctan ctanh""",
    "T _Complex @(T _Complex, T _Complex)": "cpow",
}
_PLAIN = {
    "int @(int)": """abs putchar isalnum isalpha isascii isblank iscntrl isdigit isgraph islower
        isprint ispunct isspace isupper isxdigit toascii tolower toupper""",
    "long @(long)": "labs",
    "long long @(long long)": "llabs",
    "void @(void)": "abort",
    "void @(int)": "exit _Exit _exit",
    "int @(void)": "rand getchar",
    "void @(unsigned)": "srand",
    "void *@(size_t)": "malloc",
    "void *@(size_t, size_t)": "calloc aligned_alloc",
    "void *@(void *, size_t)": "realloc",
    "int @(void **, size_t, size_t)": "posix_memalign",
    "void @(void *)": "free",
    "void @(void *, size_t, size_t, int (*)(const void *, const void *))": "qsort",
    "void *@(void *, const void *, size_t)": "memcpy memmove mempcpy",
    "void @(const void *, void *, size_t)": "bcopy",
    "void @(void *, size_t)": "bzero",
    "void *@(void *, int, size_t)": "memset",
    "void *@(const void *, int, size_t)": "memchr",
    "int @(const void *, const void *, size_t)": "memcmp bcmp",
    "size_t @(const char *)": "strlen",
    "size_t @(const char *, size_t)": "strnlen",
    "size_t @(const char *, const char *)": "strspn strcspn",
    "int @(const char *, const char *)": "strcmp strcasecmp",
    "int @(const char *, const char *, size_t)": "strncmp strncasecmp",
    "char *@(char *, const char *)": "strcpy stpcpy strcat strtok",
    "char *@(char *, const char *, size_t)": "strncpy stpncpy strncat",
    "char *@(const char *, int)": "strchr strrchr index rindex",
    "char *@(const char *, size_t)": "strndup",
    "char *@(const char *, const char *)": "strstr strpbrk",
    "char *@(const char *)": "getenv strdup",
    "int @(const char *)": "atoi puts",
    "long @(const char *)": "atol",
    "double @(const char *)": "atof",
    "long @(const char *, char **, int)": "strtol",
    "unsigned long @(const char *, char **, int)": "strtoul",
    "double @(const char *, char **)": "strtod",
    "float @(const char *, char **)": "strtof",
    "int @(const char *, ...)": "printf scanf",
    "int @(char *, const char *, ...)": "sprintf",
    "int @(char *, size_t, const char *, ...)": "snprintf",
    "int @(const char *, const char *, ...)": "sscanf",
    "int @(void *, const char *, ...)": "fprintf fscanf",
    "void *@(const char *, const char *)": "fopen",
    "int @(void *)": "fclose fflush fgetc feof",
    "int @(int, void *)": "fputc putc",
    "int @(const char *, void *)": "fputs",
    "char *@(char *, int, void *)": "fgets",
    "size_t @(void *, size_t, size_t, void *)": "fread",
    "size_t @(const void *, size_t, size_t, void *)": "fwrite",
    "void @(const char *)": "perror",
    "char *@(int)": "strerror",
    "int *@(void)": "__errno_location __errno",
}
READERS_OF_ERRNO = frozenset({"errno", "__errno_location", "__errno", "perror"})
_COUNTING = ("clz", "ctz", "popcount", "parity", "clrsb", "ffs")
_GNU_TABLE = """
    expect expect_with_probability assume assume_aligned unreachable prefetch constant_p trap
    complex inf inff huge_val huge_valf isnan isinf isfinite isnormal signbit isunordered bswap16
    bswap32 bswap64 add_overflow sub_overflow mul_overflow rotateleft8 rotateleft16 rotateleft32
    rotateleft64 rotateright8 rotateright16 rotateright32 rotateright64 isless islessequal
    isgreater isgreaterequal
"""
GNU_BUILTINS = frozenset(
    [*_GNU_TABLE.split(), *(name + size for name in _COUNTING for size in ("", "l", "ll"))]
)
"""What exists only after `__builtin_`."""
VARIADIC_BUILTINS = ("va_start", "va_arg", "va_copy", "va_end")
FRAME_BUILTINS = (
    *("alloca", "alloca_with_align"),
    *("frame_address", "return_address", "extract_return_addr"),
)
QUERIES = frozenset(
    {"offsetof", "types_compatible_p", "choose_expr", "classify_type", "object_size"}
    | {"dynamic_object_size", "LINE", "FILE", "FUNCTION"}
)
"""The builtins that do not evaluate their arguments."""


@cache
def prototypes() -> dict[str, str]:
    found = {name: form for form, names in _PLAIN.items() for name in names.split()}
    for form, names in _GENERIC.items():
        for suffix, type in (("", "double"), ("f", "float")):
            found |= {name + suffix: form.replace("T", type) for name in names.split()}
    return found


def has_builtin(name: str) -> bool:
    bare = name.removeprefix("__builtin_")
    tables = (GNU_BUILTINS, QUERIES, VARIADIC_BUILTINS, FRAME_BUILTINS, prototypes())
    return bare != name and any(bare in table for table in tables)
