"""Where values live. A mask is a vector whose lanes are all ones or all zeros."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.a64 import V, X
from vdialects.dialects.isa.neon import Q
from vdialects.dialects.kinds import Kind
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.target.banks import RESULT, Banks
from vdialects.transforms.target.lane_masks import lane_choices, logic_operands
from vdialects.transforms.target.legality import on_vectors
from vdialects.transforms.targets.aarch64.banks import EITHER, bank_choices, usual_bank

_SCALAR_PLACES = {o.Extract: RESULT, o.SlideIn: 1, o.Insert: 1}


def _mask_banks(kind: Kind) -> list[str]:
    """Those in which it fills a register or its lower half."""
    return [f"lanes{bits}" for bits in (64, 32, 16, 8) if bits * kind.minimum_bits in (64, 128)]


def _choices(op: Primitive) -> Mapping[int, Sequence[str]]:
    if op.opcode in _SCALAR_PLACES:
        return {_SCALAR_PLACES[op.opcode]: EITHER} if op.kind.is_integer else {}
    return {**bank_choices(op), **(lane_choices(op, _mask_banks) if on_vectors(op) else {})}


BANKS = Banks(
    usual=lambda kind: _mask_banks(kind)[0] if kind.is_mask else usual_bank(kind),
    choices=_choices,
    register_class=lambda kind, bank: {"gpr": X, "fpr": V}.get(bank, Q),
    like_result=lambda op: logic_operands(op) if op.kind.is_mask else (),
)
