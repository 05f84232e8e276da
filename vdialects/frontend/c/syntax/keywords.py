"""Each keyword's token type and usual spelling."""

from __future__ import annotations

EXOTIC_TYPES = ("_BitInt", "__builtin_va_list")
INTERCHANGE_FLOATS = ("_Float32", "_Float64", "_Float32x", "_Float64x", "_Float128")
"""Keywords to GCC. For other compilers, glibc makes them typedef names."""

# Keywords with the same grammar share a type.
_CLASSES = {
    "TYPE": "void char short int long float double signed unsigned _Bool _Complex"
    " _Float16 __fp16 __bf16 __float128 __int128 __int128_t __uint128_t "
    + " ".join((*EXOTIC_TYPES, *INTERCHANGE_FLOATS)),
    "QUALIFIER": "const volatile restrict _Atomic",
    "STORAGE": "auto extern register static typedef _Thread_local",
    "FUNCTION_SPECIFIER": "inline _Noreturn",
    "RECORD": "struct union",
    "TYPEOF": "typeof typeof_unqual",
    "MEASURE": "sizeof _Alignof",
    "PART": "__real__ __imag__",
}
_OTHERS = """
    break case continue default do else enum for goto if return switch while asm _Alignas _Generic
    _Static_assert __attribute__ __auto_type __extension__ __label__
"""
KEYWORDS = {word: (type, word) for type, words in _CLASSES.items() for word in words.split()}
KEYWORDS |= {word: (word.strip("_").upper(), word) for word in _OTHERS.split()}
KEYWORDS |= {
    spelling: KEYWORDS[word]
    for word in (
        "asm",
        "const",
        "inline",
        "restrict",
        "signed",
        "typeof",
        "typeof_unqual",
        "volatile",
    )
    for spelling in (f"__{word}", f"__{word}__")
}
KEYWORDS |= {
    spelling: KEYWORDS[word]
    for spelling, word in (
        *(("__alignof", "_Alignof"), ("__alignof__", "_Alignof"), ("__thread", "_Thread_local")),
        *(("__complex", "_Complex"), ("__complex__", "_Complex"), ("__attribute", "__attribute__")),
        *(("__real", "__real__"), ("__imag", "__imag__")),
    )
}
UNRESERVED = frozenset({"asm", "typeof", "typeof_unqual"})
"""Strict C11 may name its variables so."""
