"""Where AArch64 keeps each value."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.target.banks import RESULT

EITHER = ("gpr", "fpr")


def usual_bank(kind: Kind) -> str:
    if kind.is_vector:
        return "predicate" if kind.is_mask else "vector"
    return "fpr" if kind.is_float else "gpr"


def bank_choices(op: Primitive) -> Mapping[int, Sequence[str]]:
    """Integers can stay in float registers on their way to and from vectors."""
    kind, opcode = op.kind, op.opcode
    if opcode in o.COMBINERS or opcode is o.Extract:
        return {RESULT: ("fpr",)}
    if opcode is o.SlideIn:
        return {1: ("fpr",)}
    if opcode in (o.Load, o.Store) and kind.is_integer and not kind.is_vector:
        whole = kind.bits >= 32 and "bits" not in op.properties
        return {RESULT if op.results else 0: EITHER} if whole else {}
    if opcode is o.Splat and kind.is_integer and not kind.is_mask:
        return {0: EITHER} if constant_of(op.inputs[0]) is None else {}
    if opcode in (o.SIToFP, o.UIToFP) and not kind.is_vector:
        return {0: EITHER} if kind_of(op.inputs[0]).bits == kind.bits else {}
    return {}
