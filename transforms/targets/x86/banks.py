"""Where conditions live. Everything else has one bank.

A scalar i1 is at home in a general register. It goes to the bank of masks only if that saves
copies: between the comparisons of floats that make it and the selects of floats that use it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.avx import F, K, Y, Z
from vdialects.dialects.isa.registers import RegisterClass
from vdialects.dialects.isa.x64 import R
from vdialects.dialects.kinds import Kind, bank_of, i1, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.target.banks import RESULT, Banks

Choices = Mapping[int, Sequence[str]]


def makes_mask(op: Primitive) -> bool:
    """Whether its result is a condition outside of the general registers."""
    return bool(op.results) and op.kind.bits == 1 and (bank_of(op.result) or "gpr") != "gpr"


def lane_width(mask: SSAValue) -> int:
    """With AVX2, the bank "lanes32" holds masks whose lanes have 32 bits."""
    return int(str(bank_of(mask)).removeprefix("lanes"))


def _data_bank(kind: Kind) -> str:
    return "vector" if kind.is_vector else "fpr" if kind.is_float else "gpr"


def _is_logic(op: Primitive) -> bool:
    return op.opcode in (o.And, o.Or, o.Xor) and op.kind.bits == 1


def _logic_operands(op: Primitive) -> Sequence[int]:
    return (0, 1) if _is_logic(op) else ()


def _scalar_choices(op: Primitive, mask_bank: str, all_banks: Sequence[str]) -> Choices:
    if op.opcode in o.FLOAT_COMPARISONS:
        return {RESULT: ("gpr", mask_bank)}
    if op.opcode is o.Select and op.kind.is_float:
        return {0: (mask_bank,)}
    return {RESULT: all_banks} if op.opcode is o.Const and op.kind is i1 else {}


def _data_bits(op: Primitive) -> int:
    return kind_of(op.inputs[0]).bits if op.opcode.signature.compares else op.kind.bits


def _lane_banks(kind: Kind) -> list[str]:
    return [f"lanes{bits}" for bits in (32, 64, 16, 8) if bits * kind.minimum_bits <= 256]


def _lane_choices(op: Primitive) -> Choices:
    own = f"lanes{_data_bits(op)}"
    if not op.kind.is_vector and op.opcode not in (o.AnyLane, o.CountLanes, o.FirstLane):
        return _scalar_choices(op, own, ("gpr", "lanes32", "lanes64"))
    kinds = {RESULT: op.kind, **dict(enumerate(map(kind_of, op.operands)))}
    choices = {place: _lane_banks(kind) for place, kind in kinds.items() if kind.is_mask}
    if op.opcode in (o.Concat, o.SplitLow, o.SplitHigh) and choices:
        shared = _lane_banks(kinds[RESULT if op.opcode is o.Concat else 0])[0]
        return dict.fromkeys(choices, (shared,))
    if op.opcode.signature.compares:
        choices[RESULT] = [own]
    elif op.opcode in (o.Select, o.SExt, o.ZExt) and 0 in choices:
        choices[0] = [own]
    elif op.opcode in (*o.LOADS, *o.STORES) and op.mask is not None:
        choices[op.opcode.signature.arity] = [own]
    return choices


def _classes(vectors: RegisterClass) -> dict[str, RegisterClass]:
    return {"gpr": R, "fpr": F, "vector": vectors, "mask": K}


IN_LANES = Banks(
    usual=lambda kind: _lane_banks(kind)[0] if kind.is_mask else _data_bank(kind),
    choices=_lane_choices,
    register_class=lambda kind, bank: _classes(Y).get(bank, Y if kind.is_vector else F),
    like_result=_logic_operands,
)
IN_MASK_REGISTERS = Banks(
    usual=lambda kind: "mask" if kind.is_mask else _data_bank(kind),
    choices=lambda op: {} if op.kind.is_vector else _scalar_choices(op, "mask", ("gpr", "mask")),
    register_class=lambda kind, bank: _classes(Z)[bank],
    like_result=_logic_operands,
)
