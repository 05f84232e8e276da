"""Spares the reloads of what a register still holds."""

from __future__ import annotations

from xdsl.ir import Attribute, Block, Operation, SSAValue

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import Register, register_of
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.rewriting.editing import erase, is_copy

_WORD_BYTES = 8
"""A copy of anything larger costs as much as its reload."""


def forward_reloads(block: Block) -> None:
    """Each becomes a copy, perhaps to the same register. A store that nothing reloads then goes."""
    holders: dict[Attribute, SSAValue] = {}
    for op in ops_of(block):
        if not (is_copy(op) or isinstance(op, MachineOp)):
            holders.clear()
            continue
        slot, value = _moved(op)
        if value in op.results and slot in holders and op.results[0].first_use:
            stored, op.operands[0] = op.operands[0], holders[slot]
            if stored.first_use is None and isinstance(stored.owner, Operation):
                erase(stored.owner)
        written = [*filter(None, map(register_of, op.results))]
        written += op.row.clobbers if isinstance(op, MachineOp) else ()
        holders = {at: held for at, held in holders.items() if not _is_lost(held, written)}
        if slot is not None and value is not None:
            holders[slot] = value


def _moved(op: Operation) -> tuple[Attribute, SSAValue] | tuple[None, None]:
    """The slot that it stores a word to or loads one from, and that word in its register."""
    ends = (op.operands[0], op.results[0]) if is_copy(op) else ()
    for slot, value in (ends, ends[::-1]) if ends else ():
        register = register_of(value)
        if register and not register_of(slot):
            return (slot.type, value) if _is_word(register) else (None, None)
    return None, None


def _is_word(register: Register) -> bool:
    return (
        register.cls.size <= _WORD_BYTES
        and not register.cls.scalable
        and len(register.cls.registers) > 1
    )


def _is_lost(value: SSAValue, written: list[Register]) -> bool:
    register = register_of(value)
    return register is None or any(map(register.overlaps, written))
