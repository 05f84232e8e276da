"""Zvfh: vectors of f16. It includes Zfhmin, which moves and converts a single one."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.rv import rv
from vdialects.dialects.kinds import f16, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.patterns import Rules, x
from vdialects.transforms.target.features import Feature
from vdialects.transforms.target.legality import on_scalars

_CONVERSIONS = (o.FExt, o.FNarrow, o.SIToFP, o.UIToFP, o.FPToSI, o.FPToUI)


def _has_half(op: Primitive) -> bool:
    if on_scalars(op):
        return op.opcode in (o.Const, o.Load, o.Store, o.FExt, o.FNarrow)
    if op.opcode in _CONVERSIONS:
        return all(kind_of(value).bits in (8, 16, 32) for value in (*op.inputs, op.result))
    return op.opcode not in (o.Rint, *o.ROUNDINGS)


_RULES = Rules()
_RULES(o.Bitcast(x), rv.fmv_in(x, to="h", source="x"), when=lambda kind: kind is f16)

ZVFH = Feature(
    ".option arch, +zfhmin, +zvfh",
    ("__riscv_zfhmin=1000000", "__riscv_zvfh=1000000"),
    _RULES,
    has_half=_has_half,
)
