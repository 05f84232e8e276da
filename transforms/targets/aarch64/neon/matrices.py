"""Neon's part of I8MM and of BF16: more dot products, and products of 2 x 2 matrices."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.neon import neon
from vdialects.dialects.kinds import bf16, kind_of
from vdialects.dialects.lane_maps import LaneMap
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.expanding.half_floats import converts_bf16
from vdialects.transforms.rewriting.patterns import Rules, x
from vdialects.transforms.target.dots import DotShape, allow_dots, on_inputs, select_dots
from vdialects.transforms.target.features import Feature
from vdialects.transforms.targets.aarch64 import matrices
from vdialects.transforms.targets.aarch64.neon.legality import LEGALITY
from vdialects.transforms.targets.aarch64.neon.views import on_lanes


def _is_whole(op: Primitive) -> bool:
    return on_lanes(op) and op.kind.minimum_bits == kind_of(op.inputs[1]).minimum_bits == 128


def _narrows(op: Primitive) -> bool:
    return on_lanes(op) and op.kind.element is bf16 and converts_bf16(op)


_I8MM_DOTS = (
    DotShape(o.USDot, 8, 32, LaneMap(4), on_inputs(neon.usdot, source="16b")),
    *matrices.of_bytes(neon, "16b"),
)
allow_dots(_I8MM_LEGALITY := LEGALITY.blank(), _I8MM_DOTS, _is_whole)
select_dots(_I8MM_RULES := Rules(only=on_lanes), _I8MM_DOTS)

I8MM = Feature(".arch_extension i8mm", (), _I8MM_RULES, _I8MM_LEGALITY, dots=_I8MM_DOTS)

_BF16_DOTS = matrices.of_bf16(neon, "8h")
allow_dots(_BF16_LEGALITY := LEGALITY.blank(), _BF16_DOTS, _is_whole)
_BF16_LEGALITY(o.FNarrow).legal(_narrows)
select_dots(_BF16_RULES := Rules(only=on_lanes), _BF16_DOTS)
_BF16_RULES(o.FNarrow(x), neon.bfcvtn(x, source="4s"), when=_narrows)

BF16 = Feature(
    ".arch_extension bf16", (), _BF16_RULES, _BF16_LEGALITY, dots=_BF16_DOTS, is_bf16=True
)
