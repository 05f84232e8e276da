"""Where conditions live. Everything else has one bank.

A scalar i1 is at home in a general register. It goes to the bank of masks only if that saves
copies: between the comparisons of floats that make it and the selects of floats that use it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.avx import F, K, Y, Z
from vdialects.dialects.isa.registers import RegisterClass
from vdialects.dialects.isa.x64 import R
from vdialects.dialects.kinds import Kind, bank_of, i1
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.target.banks import RESULT, Banks
from vdialects.transforms.target.lane_masks import lane_choices, logic_operands, own_bank

Choices = Mapping[int, Sequence[str]]


def makes_mask(op: Primitive) -> bool:
    """Whether its result is a condition outside of the general registers."""
    return bool(op.results) and op.kind.bits == 1 and (bank_of(op.result) or "gpr") != "gpr"


def _data_bank(kind: Kind) -> str:
    return "vector" if kind.is_vector else "fpr" if kind.is_float else "gpr"


def _scalar_choices(op: Primitive, mask_bank: str, all_banks: Sequence[str]) -> Choices:
    if op.opcode in o.FLOAT_COMPARISONS:
        return {RESULT: ("gpr", mask_bank)}
    if op.opcode is o.Select and op.kind.is_float:
        return {0: (mask_bank,)}
    return {RESULT: all_banks} if op.opcode is o.Const and op.kind is i1 else {}


def _lane_banks(kind: Kind) -> list[str]:
    return [f"lanes{bits}" for bits in (32, 64, 16, 8) if bits * kind.minimum_bits <= 256]


def _lane_choices(op: Primitive) -> Choices:
    if not op.kind.is_vector and op.opcode not in (o.AnyLane, o.CountLanes, o.FirstLane):
        return _scalar_choices(op, own_bank(op), ("gpr", "lanes32", "lanes64"))
    return lane_choices(op, _lane_banks)


def _classes(vectors: RegisterClass) -> dict[str, RegisterClass]:
    return {"gpr": R, "fpr": F, "vector": vectors, "mask": K}


IN_LANES = Banks(
    usual=lambda kind: _lane_banks(kind)[0] if kind.is_mask else _data_bank(kind),
    choices=_lane_choices,
    register_class=lambda kind, bank: _classes(Y).get(bank, Y if kind.is_vector else F),
    like_result=logic_operands,
)
IN_MASK_REGISTERS = Banks(
    usual=lambda kind: "mask" if kind.is_mask else _data_bank(kind),
    choices=lambda op: {} if op.kind.is_vector else _scalar_choices(op, "mask", ("gpr", "mask")),
    register_class=lambda kind, bank: _classes(Z)[bank],
    like_result=logic_operands,
)
