"""SVE's part of I8MM and of BF16: more dot products, and products of 2 x 2 matrices."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.sve import sve
from vdialects.dialects.kinds import bf16, f32, kind_of, scalable
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.expanding.half_floats import converts_bf16
from vdialects.transforms.rewriting.patterns import Rules, x, y, z
from vdialects.transforms.target.dots import allow_dots, select_dots
from vdialects.transforms.target.features import Feature
from vdialects.transforms.target.legality import on_vectors
from vdialects.transforms.targets.aarch64 import matrices
from vdialects.transforms.targets.aarch64.sve.dots import four_way, is_packed
from vdialects.transforms.targets.aarch64.sve.legality import LEGALITY

_I8MM_DOTS = (four_way(o.USDot, 8), *matrices.of_bytes(sve, "b"))
allow_dots(_I8MM_LEGALITY := LEGALITY.blank(), _I8MM_DOTS, is_packed)
select_dots(_I8MM_RULES := Rules(), _I8MM_DOTS)

I8MM = Feature(".arch_extension i8mm", (), _I8MM_RULES, _I8MM_LEGALITY, dots=_I8MM_DOTS)

_BF16_DOTS = matrices.of_bf16(sve, "h")


def _converts_vector(op: Primitive) -> bool:
    return on_vectors(op) and converts_bf16(op)


allow_dots(_BF16_LEGALITY := LEGALITY.blank(), _BF16_DOTS, is_packed)
_BF16_LEGALITY(o.FExt, o.FNarrow).legal(_converts_vector)

_BF16_RULES = rule = Rules()
select_dots(rule, _BF16_DOTS)
# It has no predicate, so inactive lanes may raise exceptions.
rule(
    o.Fma(o.FExt(x), o.FExt(y), z, kind=f32),
    sve.bfmlalb(z, x, y, source="h"),
    when=lambda op, x, y: (
        kind_of(x) is kind_of(y) is bf16.with_lanes(scalable(4))
        and not op.flags & o.ENVIRONMENT_FLAGS
    ),
)
rule(o.FExt(x), sve.lsl_imm(x, imm=16), when=_converts_vector)
rule(o.FNarrow(x), sve.bfcvt(x, old=x, source="s"), when=_converts_vector)

BF16 = Feature(
    ".arch_extension bf16", (), _BF16_RULES, _BF16_LEGALITY, dots=_BF16_DOTS, is_bf16=True
)
