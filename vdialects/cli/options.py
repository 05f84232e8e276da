"""The flags that several commands share. Their `dest` is mostly a field of `api.Options`."""

from __future__ import annotations

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from vdialects.compiling import Options
from vdialects.diagnostics import CompileError, suggestion
from vdialects.dialects.data import VISIBILITIES
from vdialects.transforms.target.extensions import FEATURE_NAMES
from vdialects.transforms.target.registry import NATIVE, TARGET_NAMES, check_target_name

SHORTEST_VECTOR, _LONGEST_VECTOR = 128, 65536
TARGETS = f"{', '.join(TARGET_NAMES)}, or {NATIVE} for this machine's"


def target_name(text: str) -> str:
    try:
        check_target_name(text)
    except CompileError as error:
        raise ArgumentTypeError(error.message) from None
    return text


def feature_names(text: str) -> list[str]:
    """A name may start with a plus, as for LLVM."""
    names = [name.removeprefix("+") for name in text.split(",")]
    for name in (name for name in names if name not in FEATURE_NAMES):
        known = f"the features are {', '.join(FEATURE_NAMES)}{suggestion(name, FEATURE_NAMES)}"
        raise ArgumentTypeError(f"unknown feature {name[:40]!r}; {known}")
    return names


def vector_bits(text: str) -> int:
    bits = int(text) if re.fullmatch(r"[0-9]{1,9}", text) else 0
    if bits.bit_count() != 1 or not SHORTEST_VECTOR <= bits <= _LONGEST_VECTOR:
        raise ArgumentTypeError(f"not a power of two from {SHORTEST_VECTOR} to {_LONGEST_VECTOR}")
    return bits


def whole_number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise ArgumentTypeError(f"not a whole number of up to nine digits: {text[:40]!r}")
    return int(text)


def job_count(text: str) -> int:
    if (count := whole_number(text)) < 1:
        raise ArgumentTypeError("there must be at least one job")
    return count


def add_file(parser: ArgumentParser) -> None:
    about = "a .c or .mlir file, or - for MLIR on standard input"
    parser.add_argument("file", metavar="FILE", help=about)


def add_target(parser: ArgumentParser, about: str = TARGETS, **more: Any) -> None:
    parser.add_argument("-t", "--target", metavar="T", type=target_name, help=about, **more)


def add_function(parser: ArgumentParser, about: str) -> None:
    parser.add_argument("--function", metavar="NAME", help=about)


def add_code_flags(parser: ArgumentParser) -> None:
    """Those that change the instructions."""
    add = parser.add_argument_group("C").add_argument
    several = {"action": "append", "default": []}
    add("-I", dest="include_dirs", metavar="DIR", help="find headers here", **several)
    add("-iquote", dest="quote_dirs", metavar="DIR", help='and here for "FILE"', **several)
    add("-isystem", dest="system_dirs", metavar="DIR", help="and system headers here", **several)
    add("--sysroot", metavar="DIR", help="the C library is under DIR (default: the installed one)")
    add("-nostdinc", dest="standard_includes", action="store_false", help="search no other folder")
    add("-include", dest="forced_includes", metavar="FILE", help="read this first", **several)
    macros = {"dest": "macros", **several}
    add("-D", type=lambda it: (it, True), metavar="NAME[=VALUE]", help="a macro", **macros)
    add("-U", type=lambda it: (it, False), metavar="NAME", help="remove a macro", **macros)
    add("-std", default="gnu11", help="c89 to c17, or gnu89 to gnu17 (default: gnu11)")
    add("-fwrapv", dest="wrapv", action="store_true", help="signed arithmetic wraps")
    for flag, action, about in (
        ("-fstrict-aliasing", "store_true", "accesses of different C types do not overlap"),
        ("-fno-strict-aliasing", "store_false", "they may (the default)"),
    ):
        add(flag, dest="strict_aliasing", action=action, default=False, help=about)
    for flag, signed in (("signed", True), ("unsigned", False)):
        about = f"plain char is {flag}"
        add(f"-f{flag}-char", dest="signed_char", action="store_const", const=signed, help=about)
    add("-fshort-enums", dest="short_enums", action="store_true", help="enums as small as can be")
    about = "of the definitions that name none (default: default)"
    add("-fvisibility", dest="visibility", choices=VISIBILITIES, default="default", help=about)
    add("-fcommon", dest="common", action="store_true", help="merge variables without a value")

    add = parser.add_argument_group("floating point").add_argument
    add("--fp-contract", action="store_true", help="allow fused multiply-adds")
    add("--reassociate", action="store_true", help="allow sums and products in any order")
    add("--fast-math", action="store_true", help="both, and assume no NaN, infinity or signed zero")
    add(
        "--trapping-math",
        action="store_true",
        help="raise no float exception that the source does not",
    )
    add(
        "-fcx-limited-range",
        dest="cx_limited_range",
        action="store_true",
        help="textbook complex * and /, as under --fast-math",
    )
    add("--flush-denormals", action="store_true", help="let MVE flush them, as --fast-math does")
    add("--keep-denormals", action="store_true", help="keep them even under those two flags")

    add = parser.add_argument_group("optimization").add_argument
    add(
        "--vectorize",
        choices=("auto", "always", "never"),
        default="auto",
        help="always: even where scalar code is cheaper (default: auto)",
    )
    add(
        "--features",
        metavar="LIST",
        type=feature_names,
        action="extend",
        default=[],
        help=f"extensions that the code may use, between commas: {', '.join(FEATURE_NAMES)}",
    )
    add("--cpu", help="use this core's extensions and costs: neoverse-v2, for example, or native")
    add("--tune", metavar="CPU", help="use only its costs, so that the code runs on any core")
    add("--optimize", choices=("speed", "size"), default="speed", help="default: speed")


def add_vector_length(parser: ArgumentParser) -> None:
    about = "make SVE or RVV code for this vector length only"
    parser.add_argument("--vector-bits", metavar="N", type=vector_bits, help=about)


def in_effect(macros: Iterable[tuple[str, bool]]) -> tuple[list[str], list[str]]:
    """The `defines` and `undefines` that each -D (true) and -U, in this order, come to."""
    defines, undefines = list[str](), list[str]()
    for text, is_defined in macros:
        if is_defined:
            defines.append(text)
        else:
            defines = [it for it in defines if re.split("[=(]", it)[0].strip() != text]
            undefines.append(text)
    return defines, undefines


def options_of(arguments: Namespace, **overrides: Any) -> Options:
    given = vars(arguments)
    chosen = {field.name: given[field.name] for field in fields(Options) if field.name in given}
    chosen["defines"], chosen["undefines"] = in_effect(given.get("macros", ()))
    return Options(**chosen | overrides)
