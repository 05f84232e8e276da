"""Zvfbfwma: products of bf16 that are added to f32. It includes the conversions between the two."""

from __future__ import annotations

from functools import partial

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.rv import rv
from vdialects.dialects.isa.rvv import rvv
from vdialects.dialects.kinds import bf16, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.expanding.half_floats import converts_bf16
from vdialects.transforms.rewriting.patterns import Rules, x, y, z
from vdialects.transforms.target.features import Feature
from vdialects.transforms.targets.rvv.legality import LEGALITY

_LEGALITY = LEGALITY.blank()
_LEGALITY(o.FExt, o.FNarrow).legal(converts_bf16)

_RULES = Rules()
rule = partial(_RULES, merges=True)


def _is_vector(op: Primitive) -> bool:
    return op.kind.is_vector and converts_bf16(op)


for row, factor in ((rvv.vfwmaccbf16_vf, o.Splat(o.FExt(y))), (rvv.vfwmaccbf16_vv, o.FExt(y))):
    rule(
        o.Fma(o.FExt(x), factor, z),
        row(z, y, x, sew=16),
        when=lambda x, y, kind: (
            kind.is_vector and kind.bits == 32 and kind_of(x).element is kind_of(y).element is bf16
        ),
    )
rule(o.FExt(x), rvv.vfwcvtbf16_f_f_v(x, sew=16), when=_is_vector)
rule(o.FNarrow(x), rvv.vfncvtbf16_f_f_w(x), when=_is_vector)
rule(o.FExt(x), rv.fcvt(x, to="s", source="bf16"), when=converts_bf16)
rule(o.FNarrow(x), rv.fcvt(x, to="bf16", source="s"), when=converts_bf16)

ZVFBFWMA = Feature(
    ".option arch, +zvfbfwma",
    tuple(f"__riscv_{name}=1000000" for name in ("zfbfmin", "zvfbfmin", "zvfbfwma")),
    _RULES,
    _LEGALITY,
    is_bf16=True,
)
