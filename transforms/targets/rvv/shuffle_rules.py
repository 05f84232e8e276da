"""Selects the slides that take register groups apart and join them."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.rvv import rvv
from vdialects.dialects.kinds import Kind, i64, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.transforms.rewriting.patterns import Rules, x, y, z
from vdialects.transforms.target.selector import Selector

RULES = rule = Rules()


def _regrouped(vector: SSAValue | Term, half: Kind, result: Kind) -> Term:
    """Copies the lanes of `half` between a group and one of half its size."""
    return rvv.vmv_v_v(vector, kind=half, result=result)


def _count(s: Selector, kind: Kind) -> SSAValue:
    return s.lane_count(kind.vector_lanes, i64)


rule(o.SplitLow(x), lambda x, kind: _regrouped(x, kind, kind))
rule(
    o.SplitHigh(x),
    lambda s, x, kind: _regrouped(
        rvv.vslidedown_vx(x, _count(s, kind), kind=kind_of(x)), kind, kind
    ),
)
rule(o.Concat(x, o.Undef()), lambda x, kind: _regrouped(x, kind_of(x), kind))


@rule.on(o.Concat(x, y))
def _concat(s: Selector, x: SSAValue, y: SSAValue, kind: Kind) -> Term:
    low, high = (_regrouped(part, kind_of(x), kind) for part in (x, y))
    return rvv.vslideup_vx(high, _count(s, kind_of(x)), old=low)


def _down(s: Selector, vector: SSAValue, offset: SSAValue) -> Term:
    return rvv.vslidedown_vx(vector, s.resize(offset, 64, signed=False))


def _up(s: Selector, vector: SSAValue, offset: SSAValue, below: Term | None) -> Term:
    start = s(o.Sub(_count(s, kind_of(vector)), s.resize(offset, 64, signed=False)))
    return rvv.vslideup_vx(vector, start, old=below)


rule(o.Splice(x, o.Undef(), z), lambda s, x, z: _down(s, x, z))
rule(o.Splice(o.Undef(), y, z), lambda s, y, z: _up(s, y, z, None))
rule(o.Splice(x, y, z), lambda s, x, y, z: _up(s, y, z, _down(s, x, z)))
