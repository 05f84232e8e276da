"""The extensions of Advanced SIMD."""

from __future__ import annotations

from dataclasses import replace

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.neon import neon
from vdialects.dialects.kinds import i32, kind_of
from vdialects.dialects.lane_maps import LaneMap
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.patterns import Rules
from vdialects.transforms.target.dots import DotShape, allow_dots, select_dots
from vdialects.transforms.target.features import Feature
from vdialects.transforms.target.legality import always
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.target.target import Target
from vdialects.transforms.targets.aarch64.neon.constants import constant
from vdialects.transforms.targets.aarch64.neon.dots import add_neighbours, sign
from vdialects.transforms.targets.aarch64.neon.legality import LEGALITY
from vdialects.transforms.targets.aarch64.neon.views import arrangement, filled, on_lanes


def _fours(s: Selector, op: Primitive, total: SSAValue | Term) -> Term:
    source = arrangement(kind_of(op.inputs[1]))
    return neon[f"{sign(op)}dot"](total, *op.inputs[1:], source=source)


def _eights(s: Selector, op: Primitive, total: SSAValue) -> SSAValue:
    fours = s(_fours(s, op, constant([0], i32)), words := filled(i32))
    return add_neighbours(s, op, total, fours, words)


_DOTS = [
    DotShape(opcode, 8, bits, LaneMap(bits // 8), code)
    for bits, code in ((32, _fours), (64, _eights))
    for opcode in (o.UDot, o.SDot)
]
allow_dots(_DOT_LEGALITY := LEGALITY.blank(), _DOTS, on_lanes)
select_dots(_DOT_RULES := Rules(only=on_lanes), _DOTS)

DOTPROD = Feature(".arch_extension dotprod", ("__ARM_FEATURE_DOTPROD",), _DOT_RULES, _DOT_LEGALITY)


def _rounds_each_operation(target: Target) -> Target:
    return replace(target, c_dialect=replace(target.c_dialect, computes_in_f16=True))


FP16 = Feature(".arch_extension fp16", (), Rules(), has_half=always, adjust=_rounds_each_operation)
