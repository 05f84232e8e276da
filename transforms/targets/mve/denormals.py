"""Gives each guarded stretch its test of FPSCR, and the cold path that runs it again exactly.

While FPSCR is watched, its bits for a flushed input and for an underflow start clear. The state is
a mask of the bits that lead to the cold path: those two, each other exception that has not been
raised so far, and the rounding mode, which the vector unit ignores. Its second byte has what the
two bits should be.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation, Region

from vdialects.diagnostics import CompileError
from vdialects.dialects import gmir
from vdialects.dialects.dominance import successors
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.mve import mve
from vdialects.dialects.isa.t32 import APSR, LR, OTHER_EXCEPTIONS, ROUNDING_MODE, t32
from vdialects.transforms.analysis.flow import block_of, terminator_of
from vdialects.transforms.machine.frame.needs import FrameNeeds
from vdialects.transforms.rewriting.editing import erase, nested_ops
from vdialects.transforms.target.flush_guard import FlushGuard
from vdialects.transforms.target.frame_code import Emitter
from vdialects.transforms.targets.mve.liveness import LiveRegisters, instructions, units
from vdialects.transforms.targets.mve.loops import revert
from vdialects.transforms.targets.mve.predication import starts_guard
from vdialects.transforms.targets.mve.scalar_lanes import computes_in_f32, run_lane_by_lane


def _flushes(op: MachineOp) -> bool:
    """An integer is never denormal."""
    return computes_in_f32(op) and op.field("source") not in ("s32", "u32")


def _sets_status(op: MachineOp) -> bool:
    is_float = "f" in op.properties or "source" in op.properties or op.field("t") == "f"
    return is_float and not op.row.name.startswith(("vmov", "vneg", "vabs", "vsel"))


FLUSH_GUARD = FlushGuard(
    _flushes,
    _sets_status,
    watch=t32.fpscr_watch,
    unwatch=t32.fpscr_unwatch,
    start=mve.guard_start,
    end=mve.guard_end,
    hold=mve.hold,
    counter_start=t32.loop_start,
    counter_end=t32.loop_end,
)


def _is_end(op: Operation) -> bool:
    return isinstance(op, MachineOp) and op.row is mve.guard_end


def _from(op: Operation | None) -> list[Operation]:
    """It and those below it, up to the end of a stretch or of the block."""
    ops: list[Operation] = []
    while op is not None and not (ops and _is_end(ops[-1])):
        ops.append(op)
        op = op.next_op
    return ops


class ColdPaths:
    """Its methods are steps of the last pass, in their order."""

    def __init__(self, function: FuncOp) -> None:
        self.function = function
        ops = [op for op in nested_ops(function) if isinstance(op, MachineOp)]
        self.starts = [op for op in ops if op.row is mve.guard_start]
        self.holds = [op for op in ops if op.row is mve.hold]
        self.copies: dict[Block, bool] = {}
        """Each with whether it runs inside a tail-predicated loop."""

    def drop_reloads(self) -> None:
        """What was spilled is held in its slot. Its reload stays if it serves other ops too."""
        live = cache(partial(LiveRegisters, self.function.body))
        for hold in list(self.holds):
            above = hold.prev_op
            is_reload = isinstance(above, MachineOp) and above.writes == hold.reads
            if above and is_reload and not live().is_read_after(hold, units(hold.reads)):
                self.holds.remove(hold)
                erase(above)
                erase(hold)

    def add_for_loops(self) -> None:
        """Before the loops get their final forms, which might not suit the longer copies."""
        for start in [op for op in self.starts if not _is_end(_from(op)[-1])]:
            self.starts.remove(start)
            self._add(start)

    def drop_holds(self) -> None:
        """Then an access may take over the step of a pointer, which the cold path takes back."""
        for hold in self.holds:
            erase(hold)

    def add_for_the_rest(self) -> None:
        """Only now, so that a loop was still one block when its form was chosen."""
        predicated = {op for op in self.starts if _closes_with_letp(block_of(op))}
        for start in self.starts:
            self._add(start, start in predicated)
        for end in filter(_is_end, nested_ops(self.function)):
            raise CompileError(f"{end.name} lacks its start", end)

    def make_exact(self) -> None:
        live, has_pointer = LiveRegisters(self.function.body), FrameNeeds.of(self.function).grows
        needs_flags = {op for block in self.copies for op in live.live_after(block, APSR)}
        for block, is_predicated in self.copies.items():
            for op in filter(computes_in_f32, instructions(block)[::-1]):
                count = LR if is_predicated else None
                run_lane_by_lane(op, count, op in needs_flags, bool(has_pointer))

    def _add(self, start: MachineOp, is_predicated: bool = False) -> None:
        region, home = self.function.body, block_of(start)
        stretch = _stretch_from(start)
        copies = {block: Block() for block in region.blocks if block in stretch}
        first = copies.pop(home)
        entries, exits = list[Block](), list[Block]()
        for block, copy in ((home, first), *copies.items()):
            for op in stretch[block]:
                if isinstance(op, MachineOp) and _is_end(op):
                    exits.append(resume := Block())
                    entries += _branch_out(op, stretch[home], first, resume)
                    copy.add_op(gmir.JumpOp(resume))
                else:
                    copy.add_op(op.clone(block_mapper=copies))
            self.copies[copy] = is_predicated
        erase(start)
        _append(region, [*entries, first, *copies.values(), *exits])


def _closes_with_letp(block: Block) -> bool:
    return isinstance(end := block.last_op, MachineOp) and end.row is t32.letp


def _stretch_from(start: MachineOp) -> dict[Block, list[Operation]]:
    found: dict[Block, list[Operation]] = {}
    pending = [start.next_op]
    while pending:
        op = pending.pop()
        if op is not None and (block := block_of(op)) not in found:
            found[block] = _from(op)
            pending += (after.first_op for after in found[block][-1].successors)
    for ops in found.values():
        if any(map(starts_guard, ops)) or not (ops[-1].successors or _is_end(ops[-1])):
            raise CompileError(f"{start.name} lacks its end", start)
    return found


def _branch_out(
    end: MachineOp, leading: Sequence[Operation], copy: Block, resume: Block
) -> list[Block]:
    """Makes the test, fills `resume`, and gives the blocks that lead to that or to `copy`."""
    state, status = end.field("d"), end.field("h")
    hot, triage, undo = block_of(end), Block(), Block()
    rest = hot.split_before(end)

    def emitter(block: Block) -> Emitter:
        b = Emitter(block)
        b.location = end.location
        return b

    b = emitter(hot)
    b.emit(t32.vmrs_fpscr(status))
    b.emit(t32.tst(APSR, status, state))
    b.emit(t32.b_if(APSR, cc="ne", successors=[triage, rest]))
    b = emitter(triage)
    b.emit(t32.bic_imm(status, status, imm=OTHER_EXCEPTIONS))
    b.emit(t32.tst(APSR, status, state))
    b.emit(t32.b_if(APSR, cc="eq", successors=[resume, undo]))
    b = emitter(undo)
    b.emit(t32.bic_imm(state, state, imm=ROUNDING_MODE))
    b.emit(t32.vmrs_fpscr(status))
    b.emit(t32.bic(status, status, state))
    b.emit(t32.vmsr_fpscr(status))
    for op in leading:
        if isinstance(op, MachineOp) and (step := op.number("step")):
            row, base = t32.sub_imm if step > 0 else t32.add_imm, op.field("base")
            b.emit(row(base, base, imm=abs(step)))
    b.insert(gmir.JumpOp(copy))
    b = emitter(resume)
    b.emit(t32.fpscr_unwatch(state, status, state))
    b.emit(t32.fpscr_watch(state, status))
    b.insert(gmir.JumpOp(rest))
    erase(end)
    return [triage, undo]


def _append(region: Region, blocks: Sequence[Block]) -> None:
    """With plain loops, and a jump wherever a block does not fall through."""
    region.add_block(blocks)
    for block in blocks:
        if isinstance(end := block.last_op, MachineOp) and end.row is t32.loop_end:
            revert(end)
        end, onward = terminator_of(block), successors(block)[-1]
        is_jump = isinstance(end, MachineOp) and end.row in (t32.b, t32.b_table)
        if onward is block.next_block or is_jump:
            continue
        if isinstance(end, gmir.JumpOp):
            erase(end)
        else:
            region.insert_block_after(bridge := Block(), block)
            end.successors[1] = block = bridge
        Emitter(block).emit(t32.b(successors=[onward]))
