"""xDSL's `arith`, with the ops that it lacks, or does not take on vectors or with their flags."""

from __future__ import annotations

from xdsl.dialects import arith
from xdsl.dialects.builtin import IntegerAttr, i1, i32
from xdsl.ir import Attribute, Data
from xdsl.parser import Parser

from vdialects.frontend.mlir.syntax import (
    Parts,
    Reader,
    condition_of,
    define,
    extended,
    keyword,
    parse_choice,
)

_ROUNDINGS = ("to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away")


def _flags(word: str, kind: type[Data]) -> Reader:
    return lambda p, _: (
        kind.new(kind.parse_parameter(p)) if p.parse_optional_keyword(word) else None
    )


def _rounding(parser: Parser, parts: Parts) -> Attribute | None:
    name = parser.parse_optional_keyword_in(_ROUNDINGS)
    return IntegerAttr(_ROUNDINGS.index(name), i32) if name else None


def _select_types(parser: Parser, parts: Parts) -> None:
    """Those of the condition, unless it is `i1`, and of the values."""
    types = parser.parse_comma_separated_list(parser.Delimiter.NONE, parser.parse_type)
    parts.types |= {"c": types[0] if len(types) > 1 else i1, "x": types[-1]}


FAST_MATH = {"fastmath": _flags("fastmath", arith.FastMathFlagsAttr)}
_READERS: dict[str, Reader] = FAST_MATH | {
    "overflow": _flags("overflow", arith.IntegerOverflowAttr),
    "exact": keyword("exact"),
    "rounding": _rounding,
    "cmpi": lambda parser, _: parse_choice(parser, arith.CMPI_COMPARISON_OPERATIONS),
    "cmpf": lambda parser, _: parse_choice(parser, arith.CMPF_COMPARISON_OPERATIONS),
    "types": _select_types,
}
_ROWS = {
    "divsi divui shrsi shrui": ("%x , %x isExact=exact : $x", "x"),
    "remf": ("%x , %x fastmath=fastmath : $x", "x"),
    "cmpi": ("predicate=cmpi , %x , %x : $x", "k"),
    "cmpf": ("predicate=cmpf , %x , %x fastmath=fastmath : $x", "k"),
    "select": ("%c , %x , %x : =types", "x"),
    "extsi extui sitofp uitofp fptosi fptoui index_cast index_castui": ("%x : $x to $r", "r"),
    "trunci": ("%x overflowFlags=overflow : $x to $r", "r"),
    "extf": ("%x fastmath=fastmath : $x to $r", "r"),
    "truncf": ("%x roundingmode=rounding fastmath=fastmath : $x to $r", "r"),
}

DIALECT = extended(
    arith.Arith,
    *(
        define(f"arith.{name}", *row, readers=_READERS, derived={"k": condition_of("x")})
        for names, row in _ROWS.items()
        for name in names.split()
    ),
)
