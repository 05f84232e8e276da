"""SVE2's top instructions, which read or write the odd elements as the bottom ones do the even."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.sve import sve
from vdialects.dialects.kinds import bank_of, kind_of
from vdialects.dialects.lane_maps import LaneMap
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import constant_of, producer
from vdialects.transforms.analysis.ranges import fits
from vdialects.transforms.rewriting.patterns import Rules, c, x, y, z
from vdialects.transforms.target.dots import DotShape, allow_dots, on_inputs, only_adds, select_dots
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.aarch64.matrices import bottom_and_top
from vdialects.transforms.targets.aarch64.sve.dots import is_packed
from vdialects.transforms.targets.aarch64.sve.legality import LEGALITY

_SIZES = {8: "b", 16: "h", 32: "s", 64: "d"}

PAIR_DOTS = tuple(
    DotShape(dot, 32, 64, LaneMap(2), code, is_exact)
    for dot, sign in ((o.SDot, "s"), (o.UDot, "u"))
    for code, is_exact in (
        (on_inputs(sve[f"{sign}adalp"], 2, source="s"), only_adds),
        (bottom_and_top(sve, f"{sign}mlal", "s"), None),
    )
)

TOP_LEGALITY = LEGALITY.blank()
TOP_LEGALITY(o.EvenLanes, o.OddLanes, o.Interleave).legal()
allow_dots(TOP_LEGALITY, PAIR_DOTS, is_packed)

TOP_RULES = rule = Rules()
select_dots(rule, PAIR_DOTS)


def widening(name: str, *operands: SSAValue, **fields: int) -> Term:
    """The bottom instruction, or the top one if it would read only odd lanes and splats."""
    narrow = kind_of(operands[-1])
    makers = [producer(each, o.OddLanes, o.Splat) for each in operands if kind_of(each) is narrow]
    if all(makers) and any(maker and maker.opcode is o.OddLanes for maker in makers):
        name, operands = _top(name), (*map(_whole, operands),)
    return sve[name](*operands, source=_SIZES[narrow.bits], **fields)


def _top(bottom: str) -> str:
    return bottom.removesuffix("b") + "t"


def _whole(lanes: SSAValue) -> SSAValue:
    return odd.inputs[0] if (odd := producer(lanes, o.OddLanes)) else lanes


def _by_scalar(s: Selector, name: str, x: SSAValue, y: SSAValue, *total: SSAValue) -> Term | None:
    """Any `x` but the even or odd lanes is best extended by its load."""
    narrow, half = kind_of(x), producer(x, o.EvenLanes, o.OddLanes)
    is_narrow = 2 * narrow.bits == kind_of(y).bits and fits(y, narrow.bits, signed=name[0] == "s")
    if not (half and is_narrow and bank_of(y) == "gpr"):
        return None
    factor = s(sve.dup(y) if (number := constant_of(y)) is None else number, narrow)
    row = sve[_top(name) if half.opcode is o.OddLanes else name]
    return row(*total, *half.inputs, factor, source=_SIZES[narrow.bits])


for extend, sign in ((o.SExt, "s"), (o.ZExt, "u")):
    rule(
        o.Add(z, o.Mul(extend(x), o.Splat(y), once=True)),
        lambda s, x, y, z, name=f"{sign}mlalb": _by_scalar(s, name, x, y, z),
    )
    rule(
        o.Mul(extend(x), o.Splat(y)),
        lambda s, x, y, name=f"{sign}mullb": _by_scalar(s, name, x, y),
    )
rule(o.EvenLanes(x), x)
rule(o.OddLanes(x), lambda x, kind: sve.lsr_imm(x, imm=kind.bits, e=_SIZES[2 * kind.bits]))
rule(o.SExt(o.OddLanes(x)), lambda x: sve.asr_imm(x, imm=kind_of(x).bits))
rule(o.ZExt(o.OddLanes(bind="odd")), lambda odd: odd.result)

for shift in (o.LShr, o.AShr):
    rule(
        o.Interleave(o.Trunc(shift(x, c)), o.Trunc(shift(y, c))),
        sve.trn2(x, y),
        when=lambda x, c, kind: c == kind.bits and kind_of(x).bits == 2 * c,
    )


@rule.on(o.Interleave(x, y))
def _narrow_into_place(s: Selector, x: SSAValue, y: SSAValue) -> Term | None:
    """Where a bottom instruction would make the odd lanes, its twin does."""
    narrows = y.has_one_use() and producer(y, o.Trunc, *o.NARROWINGS)
    bottom = s.choose(s.target.selection.rules, y) if narrows else None
    if not (isinstance(bottom, Term) and bottom.head.name.endswith("b")):
        return None
    return sve[_top(bottom.head.name)](*bottom.arguments, old=x, **bottom.options)


for shift in (o.LShr, o.AShr):
    rule(
        o.Interleave(x, o.Trunc(shift(y, c, once=True))),
        lambda x, y, c: sve.shrnt(y, old=x, imm=c, source=_SIZES[kind_of(y).bits]),
        when=lambda y, c, kind: 0 < c <= kind.bits == kind_of(y).bits // 2,
    )
rule(o.Interleave(x, y), sve.trn1(x, y))
