"""Predicates: making, comparing into, combining, testing and counting them."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Expression
from vdialects.dialects.kinds import i1, i64, kind_of
from vdialects.frontend.c.sve.rows import (
    ALL,
    FLOATS,
    LETTERS,
    NUMBERS,
    PREDICATES,
    Element,
    Formula,
    elements,
    row,
)
from vdialects.frontend.c.sve.site import SEGMENT_BITS, Site, by_opcode

BYTES = PREDICATES[:1]
_LENGTHS = dict(enumerate((*range(1, 9), 16, 32, 64, 128, 256), 1))
_POW2, _MUL4, _MUL3, _ALL = 0, 29, 30, 31
"""With the keys of the lengths, the values of `enum svpattern`."""


def _patterns(element: Element) -> list[int]:
    return [_POW2, *_LENGTHS, _MUL4, _MUL3, _ALL]


def _count_pattern(s: Site, pattern: int) -> Expression:
    if pattern in (_POW2, _ALL):
        return s.count()
    if pattern in (_MUL4, _MUL3):
        return o.Sub(s.count(), o.URem(s.count(), 4 if pattern == _MUL4 else 3))
    length = s(_LENGTHS[pattern], i64)
    is_sure = _LENGTHS[pattern] * s.bits <= SEGMENT_BITS
    return length if is_sure else o.Select(o.ULe(length, s.count()), length, 0)


def _lanes_in_order(s: Site, x: SSAValue, y: SSAValue) -> list[SSAValue]:
    """As unsigned numbers with the same order and distance."""
    flipped = 1 << s.other.bits - 1
    return [s(o.Xor(it, flipped)) if s.other.is_signed else it for it in (x, y)]


def _while_at_most(s: Site, x: SSAValue, y: SSAValue) -> Expression:
    """The count wraps, so it never passes the highest number."""
    first, last = _lanes_in_order(s, x, y)
    below = s(o.LaneMask(first, s(o.Add(last, 1))), s.kind.condition)
    return o.Or(below, s.splat(o.Eq(last, -1)))


_BOUNDS = [(lanes, bound) for lanes in PREDICATES for bound in elements("su", 32)]
row("svptrue_{t}", PREDICATES, "pg()", lambda s: -1)
row(
    "svptrue_pat_{t}",
    PREDICATES,
    "pg(#)",
    lambda s, it: s.first_lanes(_count_pattern(s, it)),
    _patterns,
)
row("svpfalse[_b]", BYTES, "pg()", lambda s: 0)
row("svdup[_n]_{t}", PREDICATES, "pg(bool)", by_opcode(o.Splat))
row("svwhilelt_{t}[_{o}]", _BOUNDS, "pg(o, o)", lambda s, *it: o.LaneMask(*_lanes_in_order(s, *it)))
row("svwhilele_{t}[_{o}]", _BOUNDS, "pg(o, o)", _while_at_most)

row("svlen[_{t}]", ALL, "u64(<t>)", lambda s, x: s.count())
row("svcntp_{t}", PREDICATES, "u64(pg, pg)", lambda s, pg, x: o.CountLanes(s(o.And(pg, x))))
for _element in PREDICATES:
    row(f"svcnt{LETTERS[_element.bits]}", [_element], "u64()", lambda s: s.count())
    row(f"svcnt{LETTERS[_element.bits]}_pat", [_element], "u64(#)", _count_pattern, _patterns)


def _comparison(test: Formula) -> Formula:
    def compare(s: Site, pg: SSAValue, x: SSAValue, y: SSAValue) -> Expression:
        s.builder.mask = pg
        holds = s(test(s, x, y))
        s.builder.mask = None
        return o.And(pg, holds)

    return compare


_below, _at_most = by_opcode(o.SLt, o.ULt, o.FLt), by_opcode(o.SLe, o.ULe, o.FLe)
for _stem, _elements, _test in (
    ("cmpeq", NUMBERS, by_opcode(o.Eq, o.Eq, o.FEq)),
    ("cmpne", NUMBERS, by_opcode(o.Ne, o.Ne, lambda x, y: o.Not(o.FEq(x, y)))),
    ("cmplt", NUMBERS, _below),
    ("cmple", NUMBERS, _at_most),
    ("cmpgt", NUMBERS, lambda s, x, y: _below(s, y, x)),
    ("cmpge", NUMBERS, lambda s, x, y: _at_most(s, y, x)),
    ("cmpuo", FLOATS, lambda s, x, y: o.Not(o.And(o.FEq(x, x), o.FEq(y, y)))),
    ("aclt", FLOATS, lambda s, x, y: o.FLt(o.FAbs(x), o.FAbs(y))),
    ("acle", FLOATS, lambda s, x, y: o.FLe(o.FAbs(x), o.FAbs(y))),
    ("acgt", FLOATS, lambda s, x, y: o.FLt(o.FAbs(y), o.FAbs(x))),
    ("acge", FLOATS, lambda s, x, y: o.FLe(o.FAbs(y), o.FAbs(x))),
):
    row(f"sv{_stem}[_{{t}}]", _elements, "pg(pg, <t>, <t|n>)", _comparison(_test))


def _zeroing(logic: Callable[..., Expression]) -> Formula:
    return lambda s, pg, *operands: o.And(pg, logic(*operands))


for _stem, _logic in {
    "and": o.And,
    "orr": o.Or,
    "eor": o.Xor,
    "bic": lambda x, y: o.And(x, o.Not(y)),
    "orn": lambda x, y: o.Or(x, o.Not(y)),
    "nand": lambda x, y: o.Not(o.And(x, y)),
    "nor": lambda x, y: o.Not(o.Or(x, y)),
}.items():
    row(f"sv{_stem}[_b]_z", BYTES, "pg(pg, pg, pg)", _zeroing(_logic))
row("svnot[_b]_z", BYTES, "pg(pg, pg)", _zeroing(o.Not))
row("svmov[_b]_z", BYTES, "pg(pg, pg)", by_opcode(o.And))
row("svsel[_b]", BYTES, "pg(pg, pg, pg)", by_opcode(o.Select))


def end_of(s: Site, mask: SSAValue) -> SSAValue:
    """One past the last true lane, or 0."""
    count = s.count(kind_of(mask))
    return s(o.Sub(count, o.UMin(s(o.FirstLane(s(o.Reverse(mask))), i64), count)))


def _only_first(s: Site, mask: Expression) -> SSAValue:
    return s(o.And(own := s(mask), o.BreakAfter(own)))


def _holds_in_first(s: Site, pg: SSAValue, x: SSAValue) -> Expression:
    return o.And(s(o.AnyLane(pg), i1), s(o.Extract(x, s(o.FirstLane(pg), i64)), i1))


def _holds_in_last(s: Site, pg: SSAValue, x: SSAValue) -> Expression:
    return o.AnyLane(s(o.And(o.Reverse(_only_first(s, o.Reverse(pg))), x)))


def _if_last(s: Site, pg: SSAValue, x: SSAValue, kept: Expression) -> Expression:
    return o.And(s.splat(s(_holds_in_last(s, pg, x), i1)), kept)


def _next_lane(s: Site, pg: SSAValue, x: SSAValue) -> Expression:
    return _only_first(s, o.And(pg, o.Not(s.first_lanes(end_of(s, x)))))


def _breaks(side: str, opcode: o.Opcode) -> None:
    def until(s: Site, old: Expression, pg: SSAValue, x: SSAValue) -> Expression:
        return o.Select(pg, opcode(x, mask=pg), old)

    def propagated(s: Site, pg: SSAValue, earlier: SSAValue, x: SSAValue) -> Expression:
        return _if_last(s, pg, earlier, until(s, 0, pg, x))

    row(f"svbrk{side}[_b]_m", BYTES, "pg(pg, pg, pg)", until)
    row(f"svbrk{side}[_b]_z", BYTES, "pg(pg, pg)", lambda s, pg, x: until(s, 0, pg, x))
    row(f"svbrkp{side}[_b]_z", BYTES, "pg(pg, pg, pg)", propagated)


_breaks("a", o.BreakAfter)
_breaks("b", o.BreakBefore)
row("svbrkn[_b]_z", BYTES, "pg(pg, pg, pg)", _if_last)
row("svpfirst[_b]", BYTES, "pg(pg, pg)", lambda s, pg, x: o.Or(x, _only_first(s, pg)))
row("svpnext_{t}", PREDICATES, "pg(pg, pg)", _next_lane)
row("svptest_any", BYTES, "bool(pg, pg)", lambda s, pg, x: o.AnyLane(s(o.And(pg, x))))
row("svptest_first", BYTES, "bool(pg, pg)", _holds_in_first)
row("svptest_last", BYTES, "bool(pg, pg)", _holds_in_last)
