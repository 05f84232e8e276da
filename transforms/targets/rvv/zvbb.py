"""Zvbb: the basic bit manipulations on vectors."""

from __future__ import annotations

from functools import partial

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.rvv import rvv
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.bit_orders import are_opposite_counts, bit_order
from vdialects.transforms.rewriting.patterns import Rules, c, x, y, z
from vdialects.transforms.target.features import Feature
from vdialects.transforms.targets.rvv.legality import LEGALITY


def _on_elements(op: Primitive) -> bool:
    return op.kind.is_vector and op.kind.bits > 1


_COUNTS = {o.Ctlz: rvv.vclz_v, o.Cttz: rvv.vctz_v, o.Ctpop: rvv.vcpop_v}
_LEGALITY = LEGALITY.blank()
_LEGALITY(*_COUNTS).legal(_on_elements)

_RULES = Rules(only=_on_elements)
rule = partial(_RULES, merges=True)
for opcode, row in _COUNTS.items():
    rule(opcode(x), row(x))
rule(o.And(x, o.Not(y)), rvv.vandn_vv(x, y))
rule(
    o.Shl(o.ZExt(x, once=True), c),
    lambda x, c: rvv.vwsll_vi(x, imm=c, sew=kind_of(x).bits),
    when=lambda x, c, kind: 2 * kind_of(x).bits == kind.bits and 0 <= c < min(kind.bits, 32),
)
for row, count in ((rvv.vrol_vx, o.Splat(y)), (rvv.vrol_vv, y)):
    rule(
        o.Or(o.Shl(x, count, bind="up"), o.LShr(x, z)),
        row(x, y),
        when=lambda up, z: are_opposite_counts(up.inputs[1], z),
    )


@_RULES.on(o.Or(), merges=True)
def _move_bits(op: Primitive, kind: Kind) -> Term | None:
    if (found := bit_order(op.result)) is None:
        return None
    (source, order), places = found, range(kind.bits)
    if order == [(order[0] + place) % kind.bits for place in places]:
        return rvv.vror_vi(source, imm=order[0])
    flips = {kind.bits - 8: rvv.vrev8_v, 7: rvv.vbrev8_v, kind.bits - 1: rvv.vbrev_v}
    is_flip = order[0] in flips and order == [order[0] ^ place for place in places]
    return flips[order[0]](source) if is_flip else None


ZVBB = Feature(
    ".option arch, +zvbb", ("__riscv_zvbb=1000000", "__riscv_zvkb=1000000"), _RULES, _LEGALITY
)
