"""Selects the MVE instructions for records of lanes and for complex numbers."""

from __future__ import annotations

from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.fields import pattern_of, record_size
from vdialects.dialects.isa.mve import mve
from vdialects.dialects.kinds import Kind
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.patterns import Rules, x, y, z
from vdialects.transforms.targets.mve.immediates import move_constant
from vdialects.transforms.targets.mve.legality import container_bits
from vdialects.transforms.targets.mve.masks import predicates

RULES = rule = Rules()


@rule.on(o.FieldMask())
def _field_mask(op: Primitive, kind: Kind) -> Term:
    """A predicate has a bit for each byte."""
    picks, size = pattern_of(op), container_bits(kind) // 8
    return mve.vmsr(move_constant(sum(picks[at // size % len(picks)] << at for at in range(16))))


def _counted(op: Primitive) -> dict[str, Any]:
    """A lane count shows a tail-predicated loop that the op reads no lane beyond it."""
    return {"tail": predicates(op.mask).get("tail")}


def _rotating(op: Primitive) -> dict[str, Any]:
    return {"rotation": op.number("rotation"), **_counted(op)}


def _row(name: str, kind: Kind) -> Any:
    return mve[f"{name}_apart" if container_bits(kind) == 32 else name]


@rule.on(o.Swizzle(x))
def _reverse_fields(op: Primitive, x: SSAValue, kind: Kind) -> Term:
    span = record_size(op) * container_bits(kind)
    return (mve.vrev_apart if span == 64 else mve.vrev)(x, span=span, **_counted(op))


rule(o.CAdd(x, y), lambda op, x, y, kind: _row("vcadd", kind)(x, y, **_rotating(op)))
rule(o.CMul(x, y), lambda op, x, y: mve.vcmul(x, y, **_rotating(op)))


@rule.on(o.CMla(x, y, z), merges=True)
def _accumulate(op: Primitive, x: SSAValue, y: SSAValue, z: SSAValue) -> Term:
    """A pass-through value is the addend."""
    return mve.vcmla(z, x, y, **_rotating(op) | (predicates(op.mask) if op.passthrough else {}))
