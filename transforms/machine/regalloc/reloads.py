"""Spares the reloads of what a register still holds, and the constants that it has already."""

from __future__ import annotations

from collections.abc import Hashable

from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import Register, register_of
from vdialects.dialects.opcodes import Effect
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.flow import Flow
from vdialects.transforms.machine.regalloc.bundles import constant_op
from vdialects.transforms.rewriting.editing import erase, is_copy, replace
from vdialects.transforms.rewriting.numbering import key_of

_WORD_BYTES = 8
"""A copy of anything larger costs as much as its reload."""
_Holders = dict[Hashable, tuple[Register, SSAValue]]
"""By a slot, or by the key of a constant in its register."""


def spare_reloads(flow: Flow) -> None:
    """A block with one way in goes on from what the block before it has left."""
    left: dict[Block, _Holders] = {}
    for block in flow.order:
        before = flow.predecessors[block]
        holders = dict(left[before[0]]) if len(before) == 1 else {}
        for op in ops_of(block):
            _follow(op, holders)
        left[block] = holders


def _follow(op: Operation, holders: _Holders) -> None:
    is_instruction = isinstance(op, MachineOp) and (
        op.successors or op.effect is not Effect.UNKNOWN
    )
    if not (is_instruction or is_copy(op)):
        holders.clear()
        return
    key, value = _contents(op)
    if key in holders and value is not None and value.owner is op and value.first_use:
        if not is_copy(op):
            replace(op, [holders[key][1]])
            return
        stored, op.operands[0] = op.operands[0], holders[key][1]
        if stored.first_use is None and isinstance(stored.owner, Operation):
            erase(stored.owner)
    if holders:
        written = [*filter(None, map(register_of, op.results))]
        written += op.row.clobbers if isinstance(op, MachineOp) else ()
        for lost in [at for at, held in holders.items() if any(map(held[0].overlaps, written))]:
            del holders[lost]
    if value is not None and (register := register_of(value)):
        holders[key] = register, value


def _contents(op: Operation) -> tuple[Hashable, SSAValue | None]:
    """What it puts in a register or takes from one, if that is worth knowing."""
    if not is_copy(op):
        is_constant = op.results and constant_op(op.results[0])
        return (key_of(op), op.results[0]) if is_constant else (None, None)
    ends = op.operands[0], op.results[0]
    for slot, value in (ends, ends[::-1]):
        if (register := register_of(value)) and not register_of(slot) and _is_word(register):
            return slot.type, value
    return None, None


def _is_word(register: Register) -> bool:
    cls = register.cls
    return cls.size <= _WORD_BYTES and not cls.scalable and len(cls.registers) > 1
