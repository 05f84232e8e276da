"""The macros that exist before the first line is read."""

from __future__ import annotations

from collections.abc import Iterable

from vdialects.data_model import CDialect

# The date is fixed so that the same input always gives the same output.
_EVERYWHERE = """
    __vdc__=1; __STDC__=1; __STDC_VERSION__=201112L; __STDC_HOSTED__=1; __STDC_NO_ATOMICS__=1
    __STDC_NO_THREADS__=1; __STDC_UTF_16__=1; __STDC_UTF_32__=1; __OPTIMIZE__=1; __ELF__=1
    __GNUC__=4; __GNUC_MINOR__=2; __GNUC_PATCHLEVEL__=1; __GNUC_STDC_INLINE__=1; __VERSION__="vdc"
    __DATE__="Jan  1 1970"; __TIME__="00:00:00"; __USER_LABEL_PREFIX__=; __FLT_EVAL_METHOD__=0
    __ORDER_LITTLE_ENDIAN__=1234; __ORDER_BIG_ENDIAN__=4321; __ORDER_PDP_ENDIAN__=3412
    __BYTE_ORDER__=__ORDER_LITTLE_ENDIAN__; __CHAR_BIT__=8; __SCHAR_MAX__=127; __SHRT_MAX__=32767
    __INT_MAX__=2147483647; __LONG_LONG_MAX__=9223372036854775807LL; __SIZEOF_SHORT__=2
    __SIZEOF_INT__=4; __SIZEOF_LONG_LONG__=8; __SIZEOF_FLOAT__=4; __SIZEOF_DOUBLE__=8
    __SIZEOF_LONG__=__SIZEOF_POINTER__; __SIZEOF_SIZE_T__=__SIZEOF_POINTER__
    __SIZEOF_PTRDIFF_T__=__SIZEOF_POINTER__; __SIZEOF_WCHAR_T__=4; __WCHAR_TYPE__=int
    __INT8_TYPE__=signed char; __INT16_TYPE__=short; __INT32_TYPE__=int
    __UINT8_TYPE__=unsigned char; __UINT16_TYPE__=unsigned short; __UINT32_TYPE__=unsigned int
    __UINT64_TYPE__=unsigned __INT64_TYPE__; __SIZE_TYPE__=unsigned __PTRDIFF_TYPE__
    __INTPTR_TYPE__=__PTRDIFF_TYPE__; __UINTPTR_TYPE__=__SIZE_TYPE__
    __FLT_MAX__=0x1.fffffep127F; __FLT_MIN__=0x1p-126F; __FLT_EPSILON__=0x1p-23F
    __FLT16_MAX__=65504.0F16; __FLT16_MIN__=0x1p-14F16; __FLT16_EPSILON__=0x1p-10F16
    __FLT16_MANT_DIG__=11
    __DBL_MAX__=0x1.fffffffffffffp1023; __DBL_MIN__=0x1p-1022; __DBL_EPSILON__=0x1p-52
"""
_BY_POINTER_BITS = {
    64: """
        __LP64__=1; _LP64=1; __SIZEOF_POINTER__=8; __PTRDIFF_TYPE__=long; __INT64_TYPE__=long
        __LONG_MAX__=9223372036854775807L; __PTRDIFF_MAX__=__LONG_MAX__
        __SIZE_MAX__=18446744073709551615UL; __INT64_C(n)=n##L; __UINT64_C(n)=n##UL
    """,
    32: """
        __ILP32__=1; _ILP32=1; __SIZEOF_POINTER__=4; __PTRDIFF_TYPE__=int; __INT64_TYPE__=long long
        __LONG_MAX__=2147483647L; __PTRDIFF_MAX__=__INT_MAX__
        __SIZE_MAX__=4294967295U; __INT64_C(n)=n##LL; __UINT64_C(n)=n##ULL
    """,
}


def predefined_macros(dialect: CDialect) -> list[str]:
    table = (_EVERYWHERE + _BY_POINTER_BITS[dialect.pointer_bits]).replace("\n", ";")
    macros = [entry.strip() for entry in table.split(";") if entry.strip()]
    return [*macros, *([] if dialect.signed_char else ["__CHAR_UNSIGNED__"]), *dialect.macros]


def as_directives(macros: Iterable[str]) -> str:
    """A `#define` line for each "NAME" or "NAME=VALUE"."""
    parts = (" ".join(macro.splitlines()).partition("=") for macro in macros)
    return "".join(
        f"#define {name} {value if equals else 1} /**/\n" for name, equals, value in parts
    )
