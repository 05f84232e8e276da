"""The sums of products that Armv8.0 has: long multiplications, and additions of neighbours."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.neon import neon
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.lane_maps import LaneMap
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.dialects.products import signs_of
from vdialects.transforms.target.dots import DotShape, only_adds
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.aarch64.neon.resizing_rules import doubled, widened
from vdialects.transforms.targets.aarch64.neon.views import arrangement


def is_whole_dot(op: Primitive) -> bool:
    """Products go to other sums than the maps say, which only a dot product allows."""
    return (op.opcode in o.DOTS or constant_of(op.inputs[2]) == 1) and op.kind.minimum_bits == 128


def sign(op: Primitive) -> str:
    return "us"[all(signs_of(op))]


def add_neighbours(
    s: Selector, op: Primitive, total: SSAValue, vector: SSAValue, kind: Kind
) -> SSAValue:
    """Into ever wider lanes, and at last onto the total."""
    while 2 * kind.bits < op.kind.bits:
        pairs = neon[f"{sign(op)}addlp"](vector, source=arrangement(kind))
        vector = s(pairs, kind := doubled(kind))
    return s(neon[f"{sign(op)}adalp"](total, vector, source=arrangement(kind)), op.kind)


def _sum(s: Selector, op: Primitive, total: SSAValue) -> SSAValue:
    return add_neighbours(s, op, total, op.inputs[1], kind_of(op.inputs[1]))


def _products(s: Selector, op: Primitive, total: SSAValue) -> SSAValue:
    factors, narrow = op.inputs[1:], kind_of(op.inputs[1])
    for upper in (False, True):
        if 2 * narrow.bits == op.kind.bits:
            total = s(widened(f"{sign(op)}mlal", narrow, total, *factors, upper=upper))
        else:
            products = s(widened(f"{sign(op)}mull", narrow, *factors, upper=upper))
            total = add_neighbours(s, op, total, products, doubled(narrow))
    return total


DOTS = tuple(
    DotShape(opcode, narrow, wide, LaneMap(wide // narrow), code, is_exact)
    for narrow, wide in ((8, 16), (8, 32), (8, 64), (16, 32), (16, 64), (32, 64))
    for code, is_exact in ((_sum, only_adds), (_products, None))
    for opcode in (o.UDot, o.SDot)
)
