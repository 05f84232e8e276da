"""SVE's dot products."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.sve import sve
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.lane_maps import LaneMap
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.target.dots import DotShape
from vdialects.transforms.target.selector import Selector


def is_packed(op: Primitive) -> bool:
    return op.kind.minimum_bits == kind_of(op.inputs[1]).minimum_bits == 128


def active_factors(s: Selector, op: Primitive) -> list[SSAValue]:
    """One of them must be zero in the inactive lanes, as one loaded under the same mask is."""
    factors = list(op.inputs[1:])
    loads = (producer(factor, o.Load) for factor in factors)
    if op.mask is not None and not any(load and load.mask is op.mask for load in loads):
        # A constant under a mask that does not change is made once, before the loop.
        at = constant_of(factors[1]) is not None
        factors[at] = s(sve.sel(op.mask, factors[at], sve.dup_imm(imm=0)), kind_of(factors[at]))
    return factors


def four_way(dot: o.Opcode, bits: int) -> DotShape:
    def code(s: Selector, op: Primitive, total: SSAValue) -> o.Term:
        return sve[dot.name](total, *active_factors(s, op), source="b" if bits == 8 else "h")

    return DotShape(dot, bits, 4 * bits, LaneMap(4), code, masks=True)


DOTS = tuple(four_way(dot, bits) for bits in (8, 16) for dot in (o.SDot, o.UDot))
