"""The prototypes of the C library and of GNU builtins.

They are parsed one at a time when a name is used, which is much quicker than a header full of them.
"""

from __future__ import annotations

from functools import cache
from itertools import product

# `T` is double, or for the names with the suffixes f and l, float and long double.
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
    "long double @(const char *, char **)": "strtold",
    "int @(const char *, ...)": "printf scanf",
    "int @(char *, const char *, ...)": "sprintf",
    "int @(char *, size_t, const char *, ...)": "snprintf",
    "int @(const char *, const char *, ...)": "sscanf",
    "int @(void *, const char *, ...)": "fprintf fscanf",
    "int @(const char *, __builtin_va_list)": "vprintf",
    "int @(char *, const char *, __builtin_va_list)": "vsprintf",
    "int @(char *, size_t, const char *, __builtin_va_list)": "vsnprintf",
    "int @(void *, const char *, __builtin_va_list)": "vfprintf",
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
    # What the headers call under _FORTIFY_SOURCE.
    "void *@(void *, const void *, size_t, size_t)": "__memcpy_chk __memmove_chk __mempcpy_chk",
    "void *@(void *, int, size_t, size_t)": "__memset_chk",
    "char *@(char *, const char *, size_t, size_t)": "__strncpy_chk __stpncpy_chk __strncat_chk",
    "char *@(char *restrict, const char *, size_t)": "__strcpy_chk __stpcpy_chk __strcat_chk",
    "int @(char *, int, size_t, const char *, ...)": "__sprintf_chk",
    "int @(char *, int, size_t, const char *, __builtin_va_list)": "__vsprintf_chk",
    "int @(char *, size_t, int, size_t, const char *, ...)": "__snprintf_chk",
    "int @(char *, size_t, int, size_t, const char *, __builtin_va_list)": "__vsnprintf_chk",
}
READERS_OF_ERRNO = frozenset({"errno", "__errno_location", "__errno", "perror"})
_GNU_TABLE = """
    expect expect_with_probability assume assume_aligned unreachable prefetch trap
    unpredictable complex convertvector shuffle shufflevector
"""


def _names(*parts: str) -> list[str]:
    """Each way to join one choice from each part. Bars separate the choices."""
    return ["".join(choices) for choices in product(*(part.split("|") for part in parts))]


# These give the number of arguments of each name.
OVERFLOW_BUILTINS = {
    **dict.fromkeys(_names("add|sub|mul", "_overflow", "|_p"), 3),
    **dict.fromkeys(_names("s|u", "add|sub|mul", "|l|ll", "_overflow"), 3),
    **dict.fromkeys(_names("addc|subc", "b|s||l|ll"), 4),
}
BIT_BUILTINS = {
    **dict.fromkeys(_names("clz|ctz|popcount|parity|clrsb|ffs", "|l|ll|imax|g"), 1),
    **dict.fromkeys(_names("clzs|ctzs|bswap16|bswap32|bswap64|bswap128"), 1),
    **dict.fromkeys(_names("bitreverse", "8|16|32|64"), 1),
    **dict.fromkeys(_names("rotateleft|rotateright", "8|16|32|64"), 2),
}
FLOAT_BUILTINS = {
    **dict.fromkeys(_names("isnan|isinf|isinf_sign|isfinite|isnormal|issignaling|signbit"), 1),
    **dict.fromkeys(_names("isless|isgreater", "|equal"), 2),
    **{"isunordered": 2, "islessgreater": 2, "fpclassify": 6},
}
TYPED_FLOAT_BUILTINS = {
    stem + suffix: (stem, suffix, arity)
    for stems, suffixes, arity in (
        ("inf|huge_val", "|f|l|f16|f32|f64|f128|f32x|f64x|q", 0),
        ("nan|nans|fabs", "|f|l|f16|f32|f64|f128|f32x|f64x|q", 1),
        ("copysign", "|f|l|f16|f32|f64|f128|f32x|f64x|q", 2),
        ("isnan|isinf|signbit", "f|l", 1),
        ("finite", "|f|l", 1),
        ("powi", "|f|l", 2),
    )
    for stem, suffix in product(stems.split("|"), suffixes.split("|"))
}
"""Each has a stem, a suffix that names its type, and a number of arguments."""
_UPDATES = "add|sub|and|or|xor|nand|min|max"
_FENCES, _FETCHES = ["thread_fence", "signal_fence"], _names("fetch_", _UPDATES)
_ATOMIC_ARITIES = {
    "__atomic": {
        1: _FENCES,
        2: _names("load_n|test_and_set|clear|always_lock_free|is_lock_free"),
        3: [*_names("load|store|store_n|exchange_n"), *_FETCHES, *_names(_UPDATES, "_fetch")],
        4: ["exchange"],
        6: _names("compare_exchange", "|_n"),
    },
    "__c11_atomic": {
        1: [*_FENCES, "is_lock_free"],
        2: ["init", "load"],
        3: ["store", "exchange", *_FETCHES],
        5: _names("compare_exchange_", "strong|weak"),
    },
    "__sync": {
        0: ["synchronize"],
        1: ["lock_release"],
        2: [*_names("fetch_and_", _UPDATES), *_names(_UPDATES, "_and_fetch"), "lock_test_and_set"],
        3: _names("bool|val", "_compare_and_swap"),
    },
}
ATOMIC_BUILTINS = {
    f"{family}_{operation}": (family, operation, count)
    for family, arities in _ATOMIC_ARITIES.items()
    for count, operations in arities.items()
    for operation in operations
}
"""Each with its family, its operation and the number of its arguments."""
GNU_BUILTINS = frozenset(_GNU_TABLE.split()).union(
    OVERFLOW_BUILTINS, BIT_BUILTINS, FLOAT_BUILTINS, TYPED_FLOAT_BUILTINS
)
"""What has a meaning of its own after `__builtin_`."""
VARIADIC_BUILTINS = ("va_start", "va_arg", "va_copy", "va_end")
FRAME_BUILTINS = (
    *("alloca", "alloca_with_align"),
    *("frame_address", "return_address", "extract_return_addr"),
)
QUERIES = frozenset(
    {"offsetof", "types_compatible_p", "choose_expr", "classify_type", "object_size"}
    | {"dynamic_object_size", "constant_p", "LINE", "FILE", "FUNCTION"}
)
"""The builtins that do not evaluate their arguments."""


@cache
def prototypes() -> dict[str, str]:
    found = {name: form for form, names in _PLAIN.items() for name in names.split()}
    for form, names in _GENERIC.items():
        for suffix, type in (("", "double"), ("f", "float"), ("l", "long double")):
            found |= {name + suffix: form.replace("T", type) for name in names.split()}
    return found


def has_builtin(name: str) -> bool:
    bare = name.removeprefix("__builtin_")
    tables = (GNU_BUILTINS, QUERIES, VARIADIC_BUILTINS, FRAME_BUILTINS, prototypes())
    return name in ATOMIC_BUILTINS or (bare != name and any(bare in table for table in tables))
