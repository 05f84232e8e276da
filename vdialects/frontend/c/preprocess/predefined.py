"""The macros that exist before the first line is read. The built-in headers rest on them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

from vdialects.data_model import CDialect
from vdialects.frontend.c import types
from vdialects.frontend.c.options import COptions
from vdialects.frontend.c.types import INT, UINT, DataModel, Integer

GCC_VERSION = "4.7.4"
"""The first that build systems trust with C11. With later ones, libraries turn to intrinsics."""
# The date is fixed so that the same input always gives the same output.
_EVERYWHERE = """
    __vdc__=1; __STDC__=1; __STDC_HOSTED__=1
    __STDC_UTF_16__=1; __STDC_UTF_32__=1; __OPTIMIZE__=1; __ELF__=1
    __VERSION__="vdc"; __REGISTER_PREFIX__=
    __TIMESTAMP__="Thu Jan  1 00:00:00 1970"; __SCHAR_WIDTH__=8; __LONG_LONG_WIDTH__=64
    __DATE__="Jan  1 1970"; __TIME__="00:00:00"; __USER_LABEL_PREFIX__=; __FLT_EVAL_METHOD__=0
    __ORDER_LITTLE_ENDIAN__=1234; __ORDER_BIG_ENDIAN__=4321; __ORDER_PDP_ENDIAN__=3412
    __BYTE_ORDER__=__ORDER_LITTLE_ENDIAN__; __FLOAT_WORD_ORDER__=__BYTE_ORDER__; __LITTLE_ENDIAN__=1
    __CHAR_BIT__=8; __SIZEOF_FLOAT__=4; __SIZEOF_DOUBLE__=8; __FLT_RADIX__=2
    __DECIMAL_DIG__=__LDBL_DECIMAL_DIG__; __SCHAR_MAX__=127; __SHRT_MAX__=32767; __SHRT_WIDTH__=16
    __INT_MAX__=2147483647; __INT_WIDTH__=32; __LONG_LONG_MAX__=9223372036854775807LL
    __LLONG_WIDTH__=64; __CHAR16_TYPE__=unsigned short; __CHAR32_TYPE__=unsigned int
"""
_SUFFIXES = {4: "L", 5: "LL"}


def macros_of(options: COptions) -> list[str]:
    """Those of the target and of the options, but for `defines` and `undefines`."""
    return [
        *_of_target(options.dialect),
        *map("__GNUC{}__={}".format, ("", "_MINOR", "_PATCHLEVEL"), GCC_VERSION.split(".")),
        *[f"__STDC_VERSION__={options.version}L"] * (options.version is not None),
        *["__STRICT_ANSI__"] * options.is_strict,
        "__GNUC_GNU_INLINE__" if options.has_gnu_inline else "__GNUC_STDC_INLINE__",
        f"__FINITE_MATH_ONLY__={int(options.fast_math)}",
        *["__FAST_MATH__"] * options.fast_math,
        *["__NO_MATH_ERRNO__"] * (options.math_errno is False),
        f"__vdc_enum_bytes__={1 if options.short_enums else 4}",
    ]


def _of_target(dialect: CDialect) -> list[str]:
    table, bits = _EVERYWHERE.replace("\n", ";"), dialect.pointer_bits
    model, digits = "LP64" if bits == 64 else "ILP32", dialect.long_double_digits
    return [
        *(entry.strip() for entry in table.split(";") if entry.strip()),
        *(f"__{model}__", f"_{model}", f"__POINTER_WIDTH__={bits}", f"__LONG_WIDTH__={bits}"),
        *(f"__BIGGEST_ALIGNMENT__={bits // 4}", f"__SIZEOF_LONG_DOUBLE__={8 << (digits > 53)}"),
        *["__SIZEOF_INT128__=16"] * (bits == 64),
        *["__SIZEOF_FLOAT128__=16", "__FLOAT128__"] * (digits == 64),
        *["__STDC_NO_THREADS__"] * ("__linux__" not in dialect.macros),
        *["__CHAR_UNSIGNED__"] * (not dialect.signed_char),
        *["__WCHAR_UNSIGNED__"] * (not dialect.signed_wchar),
        *_integers(DataModel(dialect)),
        *_floats("FLT16", 11, 16, "F16"),
        *_floats("FLT", 24, 128, "F"),
        *_floats("DBL", 53, 1024, ""),
        *_floats("LDBL", digits, 16384 if digits > 53 else 1024, "L"),
        *_atomics(bits),
        *dialect.macros,
    ]


def _integers(model: DataModel) -> Iterator[str]:
    """The fast types are glibc's on 64-bit targets, and newlib's under GCC on 32-bit ones."""
    is_wide, long = model.pointer_bits == 64, (model.long, model.ulong)
    exact = {8: (types.SCHAR, types.UCHAR), 16: (types.SHORT, types.USHORT), 32: (INT, UINT)}
    exact[64] = long if is_wide else (types.LLONG, types.ULLONG)
    word = exact[model.pointer_bits]
    fast = exact | dict.fromkeys((16, 32) if is_wide else (8, 16, 32), word)
    pairs = {"INTMAX": exact[64], "INTPTR": word}
    for stem, family in (("INT", exact), ("INT_LEAST", exact), ("INT_FAST", fast)):
        pairs |= {f"{stem}{bits}": pair for bits, pair in family.items()}
    named = {sign + name: it for name, pair in pairs.items() for sign, it in zip(("", "U"), pair)}
    named |= {"SIZE": word[1], "PTRDIFF": word[0], "WCHAR": model.wchar, "WINT": UINT}
    for name, type in (named | {"SIG_ATOMIC": INT}).items():
        yield f"__{name}_TYPE__={type}"
        yield f"__{name}_MAX__={_highest(type)}"
        if name.lstrip("U") in ("INT8", "INT16", "INT32", "INT64", "INTMAX"):
            yield f"__{name}_C(n)=n{'##' * bool(_suffix(type))}{_suffix(type)}"
        if not name[-1].isdigit() or name.startswith("INT_"):
            yield f"__{name}_WIDTH__={type.bits}"
        if name in ("WCHAR", "WINT", "SIG_ATOMIC"):
            yield f"__{name}_MIN__=" + (f"(-__{name}_MAX__ - 1)" if type.signed else "0U")
    yield f"__LONG_MAX__={_highest(model.long)}"
    sized = {"SHORT": types.SHORT, "INT": INT, "LONG": model.long, "LONG_LONG": types.LLONG}
    sized |= {f"{name}_T": named[name] for name in ("SIZE", "PTRDIFF", "WCHAR", "WINT")}
    for name, type in (sized | {"POINTER": word[0]}).items():
        yield f"__SIZEOF_{name}__={type.size}"


def _atomics(pointer_bits: int) -> Iterator[str]:
    """What is wider than a pointer is lock-free only if libatomic says so."""
    for number, order in enumerate(
        ("RELAXED", "CONSUME", "ACQUIRE", "RELEASE", "ACQ_REL", "SEQ_CST")
    ):
        yield f"__ATOMIC_{order}={number}"
    for name in (
        "BOOL",
        "CHAR",
        "CHAR16_T",
        "CHAR32_T",
        "WCHAR_T",
        "SHORT",
        "INT",
        "LONG",
        "POINTER",
    ):
        yield f"__GCC_ATOMIC_{name}_LOCK_FREE=2"
    yield f"__GCC_ATOMIC_LLONG_LOCK_FREE={pointer_bits // 32}"
    yield "__GCC_ATOMIC_TEST_AND_SET_TRUEVAL=1"
    for size in (1, 2, 4, 8)[: 2 + pointer_bits // 32]:
        yield f"__GCC_HAVE_SYNC_COMPARE_AND_SWAP_{size}"


def _suffix(type: Integer) -> str:
    """For a constant of the type that it is promoted to."""
    return "U" * (not type.signed and type.rank >= INT.rank) + _SUFFIXES.get(type.rank, "")


def _highest(type: Integer) -> str:
    return f"{(1 << type.bits - type.signed) - 1}{_suffix(type)}"


def _floats(name: str, digits: int, highest: int, suffix: str) -> Iterator[str]:
    """C's description of a binary format whose values are below 2 to the `highest`."""
    lowest, decimal = 3 - highest, math.log10(2)
    facts = {
        **{"MANT_DIG": digits, "MAX_EXP": highest, "MIN_EXP": f"({lowest})"},
        **{"HAS_DENORM": 1, "HAS_INFINITY": 1, "HAS_QUIET_NAN": 1},
        "DIG": math.floor((digits - 1) * decimal),
        "DECIMAL_DIG": math.ceil(1 + digits * decimal),
        "MAX_10_EXP": math.floor(highest * decimal),
        "MIN_10_EXP": f"({math.ceil((lowest - 1) * decimal)})",
        "MAX": f"{(1 << digits) - 1:#x}p{highest - digits}{suffix}",
        "MIN": f"0x1p{lowest - 1}{suffix}",
        "DENORM_MIN": f"0x1p{lowest - digits}{suffix}",
        "EPSILON": f"0x1p{1 - digits}{suffix}",
    }
    return (f"__{name}_{fact}__={value}" for fact, value in facts.items())


def as_directives(macros: Iterable[str], undefined: Iterable[str] = ()) -> str:
    """A `#define` line for each "NAME" or "NAME=VALUE", after the `#undef` lines."""
    parts = (" ".join(macro.splitlines()).partition("=") for macro in macros)
    return "".join(f"#undef {' '.join(name.split())} /**/\n" for name in undefined) + "".join(
        f"#define {name} {value if equals else 1} /**/\n" for name, equals, value in parts
    )
