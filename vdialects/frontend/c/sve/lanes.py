"""Making vectors and tuples, moving their lanes, and reducing them to a scalar."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Expression
from vdialects.dialects.kinds import i1, i64, kind_of
from vdialects.frontend.c.sve.predicates import BYTES, end_of
from vdialects.frontend.c.sve.rows import (
    ALL,
    FLOATS,
    INTEGERS,
    NUMBERS,
    PREDICATES,
    Element,
    Formula,
    elements,
    row,
)
from vdialects.frontend.c.sve.site import Site, by_opcode, predicated, segment_lanes
from vdialects.transforms.rewriting.folding import identity_of

_MOST_BITS = 2048
_PAIRS = [(result, source) for result in ALL for source in ALL]


def first_segment(s: Site, vector: Expression) -> Expression:
    """In each segment."""
    return o.Permute(s(vector), s(o.And(s.steps(), segment_lanes(s.element)[-1])))


def _from_scalars(s: Site, *scalars: SSAValue) -> Expression:
    vector = s.splat(scalars[-1])
    for scalar in scalars[-2::-1]:
        vector = s(o.SlideIn(vector, scalar))
    return first_segment(s, vector)


def _from_bools(s: Site, *bools: SSAValue) -> Expression:
    return o.Ne(_from_scalars(s, *(s.resize(it, s.bits) for it in bools)), 0)


def _one_segment(s: Site, x: SSAValue, index: SSAValue) -> Expression:
    words = s.view(x, kind := s.vector_of(Element("u", 64)))
    return o.Permute(words, s(o.Add(o.And(s.steps(kind), 1), s(o.Splat(s(o.Shl(index, 1))), kind))))


def _ramp(s: Site, first: SSAValue, step: SSAValue) -> Expression:
    return o.Add(o.Mul(s.steps(), s.splat(step)), s.splat(first))


row("svundef_{t}", ALL, "<t>()", lambda s: 0)
row("svdup[_n]_{t}", ALL, "<t>(t)", by_opcode(o.Splat))
predicated("svdup[_n]_{t}", ALL, "<t>(t)", lambda s, x: s.splat(x))
row("svdup_lane[_{t}]", ALL, "<t>(<t>, u)", lambda s, x, lane: o.Permute(x, s.splat(lane)))
row("svdupq_lane[_{t}]", ALL, "<t>(<t>, u64)", _one_segment)
for _element in ALL:
    row("svdupq[_n]_{t}", [_element], f"<t>({'t, ' * len(segment_lanes(_element))})", _from_scalars)
for _element in PREDICATES:
    _signature = f"pg({'bool, ' * len(segment_lanes(_element))})"
    row("svdupq[_n]_{t}", [_element], _signature, _from_bools)
row("svindex_{t}", INTEGERS, "<t>(t, t)", _ramp)
row("svreinterpret_{t}[_{o}]", _PAIRS, "<t>(<o>)", lambda s, x: x)
row("svsel[_{t}]", ALL, "<t>(pg, <t>, <t>)", by_opcode(o.Select))


def _tuples(count: int) -> None:
    def parts(element: Element) -> range:
        return range(count)

    def replaced(s: Site, old: list[SSAValue], index: int, new: SSAValue) -> list[SSAValue]:
        return [*old[:index], new, *old[index + 1 :]]

    whole = f"<t>x{count}"
    row(f"svundef{count}_{{t}}", ALL, f"{whole}()", lambda s: [0] * count)
    row(f"svcreate{count}[_{{t}}]", ALL, f"{whole}({'<t>, ' * count})", lambda s, *given: given)
    row(f"svget{count}[_{{t}}]", ALL, f"<t>({whole}, #)", lambda s, it, index: it[index], parts)
    row(f"svset{count}[_{{t}}]", ALL, f"{whole}({whole}, #, <t>)", replaced, parts)


for _count in (2, 3, 4):
    _tuples(_count)


def _is_even(s: Site) -> Expression:
    return o.Eq(o.And(s.steps(), 1), 0)


def _transpose_even(s: Site, x: SSAValue, y: SSAValue) -> Expression:
    return o.Select(_is_even(s), x, o.SlideIn(y, s(0, s.kind.element)))


def _transpose_odd(s: Site, x: SSAValue, y: SSAValue) -> Expression:
    return o.Select(_is_even(s), o.Splice(x, s(o.Undef(), s.kind), s(1, i64)), y)


def _on_predicates(shuffle: Formula) -> Formula:
    """All the bits of a lane move with it, not only the first."""

    def moved(s: Site, *masks: SSAValue) -> Expression:
        lanes = (s.view(s.resize(mask, 8), s.kind) for mask in masks)
        return o.Ne(s.view(s(shuffle(s, *lanes)), s.svbool.with_bits(8)), 0)

    return moved


for _stem, _arity, _shuffle in (
    ("zip1", 2, by_opcode(o.ZipLow)),
    ("zip2", 2, by_opcode(o.ZipHigh)),
    ("uzp1", 2, by_opcode(o.UnzipEven)),
    ("uzp2", 2, by_opcode(o.UnzipOdd)),
    ("trn1", 2, _transpose_even),
    ("trn2", 2, _transpose_odd),
    ("rev", 1, by_opcode(o.Reverse)),
):
    row(f"sv{_stem}[_{{t}}]", ALL, f"<t>({'<t>, ' * _arity})", _shuffle)
    row(f"sv{_stem}_{{t}}", PREDICATES, f"svbool({'svbool, ' * _arity})", _on_predicates(_shuffle))


def _unpacks(side: str, split: o.Opcode) -> None:
    def half(s: Site, x: SSAValue) -> SSAValue:
        kind = kind_of(x)
        return s(split(x), kind.with_lanes(kind.vector_lanes.half))

    def extended(s: Site, x: SSAValue) -> Expression:
        return s.resize(half(s, x), s.bits, signed=s.is_signed)

    row(f"svunpk{side}[_{{t}}]", elements("su", 16), "<t>(<h>)", extended)
    row(f"svunpk{side}[_b]", BYTES, "svbool(svbool)", half)


_unpacks("lo", o.SplitLow)
_unpacks("hi", o.SplitHigh)


def _extract_from_pair(s: Site, x: SSAValue, y: SSAValue, lane: int) -> Expression:
    """From past the last lane, it gives the first vector."""
    first = s(lane, i64)
    if lane not in segment_lanes(s.element):
        first = s(o.Select(o.ULt(first, s.count()), first, 0))
    return o.Splice(x, y, first)


def _splice(s: Site, pg: SSAValue, x: SSAValue, y: SSAValue) -> Expression:
    end = end_of(s, pg)
    length = o.Sub(end, o.UMin(s(o.FirstLane(pg), i64), end))
    at_top = s(o.Splice(s(o.Undef(), s.kind), x, end))
    return o.Splice(at_top, y, s(o.Sub(s.count(), length)))


def _compact(s: Site, pg: SSAValue, x: SSAValue) -> Expression:
    return o.Select(s.first_lanes(o.CountLanes(pg)), s(o.Compress(x, pg)), 0)


row("svtbl[_{t}]", ALL, "<t>(<t>, <u>)", by_opcode(o.Permute))
row("svinsr[_n_{t}]", ALL, "<t>(<t>, t)", by_opcode(o.SlideIn))
row(
    "svext[_{t}]",
    ALL,
    "<t>(<t>, <t>, #)",
    _extract_from_pair,
    lambda it: range(_MOST_BITS // it.bits),
)
row("svsplice[_{t}]", ALL, "<t>(pg, <t>, <t>)", _splice)
row("svcompact[_{t}]", elements("suf", 32), "<t>(pg, <t>)", _compact)


def _extracts(side: str, distance: int) -> None:
    def last(s: Site, pg: SSAValue, x: SSAValue) -> SSAValue:
        lane = o.And(o.Add(end_of(s, pg), distance - 1), o.Add(s.count(), -1))
        return s(o.Extract(x, s(lane)), s.kind.element)

    def or_scalar(s: Site, pg: SSAValue, fallback: SSAValue, x: SSAValue) -> Expression:
        return o.Select(s(o.AnyLane(pg), i1), last(s, pg, x), fallback)

    def or_vector(s: Site, pg: SSAValue, fallback: SSAValue, x: SSAValue) -> Expression:
        return o.Select(s.splat(s(o.AnyLane(pg), i1)), s.splat(last(s, pg, x)), fallback)

    row(f"svlast{side}[_{{t}}]", ALL, "t(pg, <t>)", last)
    row(f"svclast{side}[_n_{{t}}]", ALL, "t(pg, t, <t>)", or_scalar)
    row(f"svclast{side}[_{{t}}]", ALL, "<t>(pg, <t>, <t>)", or_vector)


_extracts("a", 1)
_extracts("b", 0)


def _reduction(*combiners: o.Opcode) -> Formula:
    """By one op, or else by those for signed, unsigned and floating elements."""

    def reduce(s: Site, pg: SSAValue, x: SSAValue) -> Expression:
        combiner = s.by_type(*combiners) if combiners[1:] else combiners[0]
        start = s.builder.pattern(identity_of(combiner, s.kind.element), s.kind.element)
        return o.REDUCTIONS[combiner](start, x, mask=pg)

    return reduce


def _sum_integers(s: Site, pg: SSAValue, x: SSAValue) -> Expression:
    """No vector has enough narrow lanes to overflow 32 bits."""
    wide = s.resize(x, 32 if s.bits < 32 else 64, signed=s.is_signed)
    total = o.REDUCTIONS[o.Add](s(0, kind_of(wide).element), wide, mask=pg)
    return s.resize(total, 64, signed=s.is_signed)


def _sum_in_order(s: Site, pg: SSAValue, start: SSAValue, x: SSAValue) -> Expression:
    return o.REDUCTIONS[o.FAdd](start, x, mask=pg)


for _stem, _elements, _formula in (
    ("andv", INTEGERS, _reduction(o.And)),
    ("orv", INTEGERS, _reduction(o.Or)),
    ("eorv", INTEGERS, _reduction(o.Xor)),
    ("minv", NUMBERS, _reduction(o.SMin, o.UMin, o.Minimum)),
    ("maxv", NUMBERS, _reduction(o.SMax, o.UMax, o.Maximum)),
    ("minnmv", FLOATS, _reduction(o.MinNum)),
    ("maxnmv", FLOATS, _reduction(o.MaxNum)),
):
    row(f"sv{_stem}[_{{t}}]", _elements, "t(pg, <t>)", _formula)
row("svaddv[_{t}]", INTEGERS, "l(pg, <t>)", _sum_integers)
row("svaddv[_{t}]", FLOATS, "t(pg, <t>)", lambda s, pg, x: o.PairwiseSum(s(o.Select(pg, x, 0.0))))
row("svadda[_{t}]", FLOATS, "t(pg, t, <t>)", _sum_in_order)
