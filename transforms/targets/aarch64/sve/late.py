"""Fuses neighbouring SVE instructions, once their registers are known."""

from __future__ import annotations

from xdsl.dialects.func import FuncOp

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.sve import sve
from vdialects.transforms.rewriting.editing import erase
from vdialects.transforms.target.frame_code import Emitter
from vdialects.transforms.targets.aarch64.late import neighbours, pair_accesses


def late_pass(function: FuncOp) -> None:
    for first, second in neighbours(function):
        if _can_prefix(first, second):
            Emitter.before(first).emit(sve.movprfx(**first.fields))
            erase(first)
        elif _sets_flags_for(first, second):
            erase(second)
        else:
            pair_accesses(first, second)


def _sets_flags_for(op: MachineOp, test: MachineOp) -> bool:
    """An integer comparison and a read of the FFR test their own results."""
    if op.row in (sve.ldff1, sve.ldnf1) and test.row is sve.ptest_under:
        return (op.field("read"), op.field("all")) == (test.field("a"), test.field("pg"))
    is_comparison = op.row in (sve.cmp, sve.cmp_imm)
    return is_comparison and test.row is sve.ptest and op.field("d") is test.field("a")


def _can_prefix(move: MachineOp, op: MachineOp) -> bool:
    """A core runs `movprfx` and the instruction that overwrites its result as one."""
    if move.row is not sve.mov or "takes movprfx" not in op.row.traits:
        return False
    return (
        op.field("d") is move.field("d")
        and op.reads.count(move.writes[0]) == 1
        and any(
            slot.tied and op.field(slot.name) is move.field("d") for slot in op.row.shape.operands
        )
    )
