"""Selects vectors whose lanes are all known, and the shuffles that such vectors control."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.avx import avx
from vdialects.dialects.kinds import Kind
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.known_lanes import KNOWABLE, known_lanes
from vdialects.transforms.machine.finalize.constant_pool import literal
from vdialects.transforms.rewriting.patterns import Rules, x, y, z
from vdialects.transforms.target.lane_masks import lane_width
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.x86.arithmetic import Operand, constant
from vdialects.transforms.targets.x86.select import shuffles
from vdialects.transforms.targets.x86.views import has_avx512, vector_constant

RULES = rule = Rules(only=lambda op: op.kind.is_vector)


@rule.on(*(opcode() for opcode in KNOWABLE))
def _known(s: Selector, op: Primitive, kind: Kind) -> Term | None:
    if (lanes := known_lanes(op.result)) is None:
        return None
    if kind.is_mask and has_avx512(s):
        bits = sum(bool(on) << lane for lane, on in enumerate(lanes))
        return avx.kmov_lit(literal=literal([bits], 64))
    kind = kind.with_bits(lane_width(op.result)) if kind.is_mask else kind
    return constant(s, lanes[0], kind) if len(set(lanes)) == 1 else vector_constant(lanes, kind)


@rule.on(o.Permute(x, y))
def _permute(s: Selector, x: SSAValue, y: SSAValue, kind: Kind) -> Operand | None:
    order = known_lanes(y)
    return None if order is None else shuffles.in_order(s, x, order, kind)


@rule.on(o.Select(x, y, z), when=lambda s, kind: kind.bits >= 32 and not has_avx512(s))
def _blend(x: SSAValue, y: SSAValue, z: SSAValue, kind: Kind) -> Term | None:
    if (picks := known_lanes(x)) is None:
        return None
    doublewords = (on for on in picks for _ in range(kind.bits // 32))
    return avx.vpblendd(z, y, imm=sum(bool(on) << at for at, on in enumerate(doublewords)))
