"""Masks in vector registers, whose lanes are all ones or all zeros.

The bank "lanes32" holds those whose lanes have 32 bits, so a change of width is a copy.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import Kind, bank_of, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.target.banks import RESULT


def lane_width(mask: SSAValue) -> int:
    return int(str(bank_of(mask)).removeprefix("lanes"))


def as_data(value: SSAValue) -> Kind:
    """The kind of a vector as its register holds it."""
    kind = kind_of(value)
    return kind.with_bits(lane_width(value)) if kind.is_mask else kind


def own_bank(op: Primitive) -> str:
    """That of masks whose lanes are as wide as the op's data."""
    data = kind_of(op.inputs[0]) if op.opcode.signature.compares else op.kind
    return f"lanes{data.bits}"


def logic_operands(op: Primitive) -> Sequence[int]:
    return (0, 1) if op.opcode in (o.And, o.Or, o.Xor) and op.kind.bits == 1 else ()


def lane_choices(
    op: Primitive, banks_for: Callable[[Kind], Sequence[str]]
) -> Mapping[int, Sequence[str]]:
    """For the masks of a vector op. `banks_for` gives those that suit a kind, the usual first."""
    kinds = {RESULT: op.kind, **dict(enumerate(map(kind_of, op.operands)))}
    choices = {place: banks_for(kind) for place, kind in kinds.items() if kind.is_mask}
    if op.opcode in (o.Concat, o.SplitLow, o.SplitHigh) and choices:
        shared = banks_for(kinds[RESULT if op.opcode is o.Concat else 0])[0]
        return dict.fromkeys(choices, (shared,))
    if op.opcode.signature.compares:
        choices[RESULT] = [own_bank(op)]
    elif op.opcode in (o.Select, o.SExt, o.ZExt) and 0 in choices:
        choices[0] = [own_bank(op)]
    elif op.opcode in (*o.LOADS, *o.STORES) and op.mask is not None:
        choices[op.opcode.signature.arity] = [own_bank(op)]
    return choices
