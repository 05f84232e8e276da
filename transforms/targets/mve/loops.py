"""Makes low-overhead loops of the loop pseudo-instructions, or reverts them to plain code."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation

from vdialects.diagnostics import remark
from vdialects.dialects.dominance import successors
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.mve import mve
from vdialects.dialects.isa.rows import CALLS
from vdialects.dialects.isa.t32 import APSR, LR, SCRATCH, ZR, t32
from vdialects.dialects.isa.table import Instruction
from vdialects.dialects.opcodes import Effect, Term
from vdialects.transforms.analysis.flow import Flow, Loop, block_of, terminator_of
from vdialects.transforms.machine.finalize.distances import Distances
from vdialects.transforms.rewriting.editing import erase, move_before
from vdialects.transforms.target.frame_code import Emitter
from vdialects.transforms.targets.mve import tail_safety
from vdialects.transforms.targets.mve.liveness import (
    LiveRegisters,
    instructions,
    reads,
    touches,
    writes,
)
from vdialects.transforms.targets.mve.predication import make_tails_explicit, most_bytes

_REACH = 4090
"""How many bytes `le` goes back and `wls` goes ahead."""


def substitute(op: Operation, *terms: Term) -> None:
    b = Emitter.before(op)
    for term in terms:
        b.emit(term)
    erase(op)


def finish_loops(function: FuncOp) -> None:
    """Leaves no loop pseudo-instruction, and no `tail` operand in a low-overhead loop."""
    blocks = list(function.body.blocks)
    ends = [op for b in blocks if isinstance(op := b.last_op, MachineOp) and op.row is t32.loop_end]
    if ends:
        for end in ends:
            _branch_back(end)
        live, flow = LiveRegisters(function.body), Flow(function.body)
        distances = {
            implicit: Distances(function.body, lambda op, i=implicit: most_bytes(op, i))
            for implicit in (False, True)
        }
        for end in ends:
            _finish(end, flow, live, distances)
    for op in (op for block in blocks for op in instructions(block)):
        counter, lanes = op.field("d"), op.number("lanes")
        if op.row is t32.loop_start:
            substitute(op, *([t32.mov(**op.fields)] if counter is not op.field("a") else []))
        elif op.row is t32.loop_step:
            floor = [t32.csel(counter, counter, ZR, APSR, cc="hs")] if lanes > 1 else []
            substitute(op, t32.subs_imm(counter, APSR, counter, imm=lanes), *floor)


def _branch_back(end: MachineOp) -> None:
    """Where the way out cannot fall through, it is the one to take the extra jump."""
    after, bridge = end.successors
    jump = bridge.first_op
    is_jump = isinstance(jump, MachineOp) and jump.row is t32.b and len(bridge.predecessors()) == 1
    if end.field("cc") == "eq" and is_jump and jump is not None:
        end.set_field("cc", "ne")
        end.successors, jump.successors = [jump.successors[0], bridge], [after]


def _step_before(end: MachineOp) -> MachineOp | None:
    """The decrement, if nothing between it and the end needs the counter."""
    counter, op = end.reads[0], end.prev_op
    while op is not None and not touches(op, counter):
        op = op.prev_op
    is_step = isinstance(op, MachineOp) and op.row is t32.loop_step and op.field("d") is counter
    return op if is_step and isinstance(op, MachineOp) else None


def _finish(
    end: MachineOp, flow: Flow, live: LiveRegisters, distances: dict[bool, Distances]
) -> None:
    loop, step = flow.loop_of.get(block_of(end)), _step_before(end)
    after = end.successors[end.field("cc") == "ne"]
    if step is not None and live.needs(after, end.reads[0]):
        step = None
    problem = _counter_problem(end, step, loop)
    if problem is None and loop is not None and step is not None:
        found = _CountedLoop(loop, step, end, live)
        is_near = {
            i: -_REACH <= d.between(end, end.successors[0]) <= 0 for i, d in distances.items()
        }
        obstacle = found.tail_obstacle() if found.lanes > 1 else ""
        if is_near[obstacle is None]:
            move_before(step, end)
            if obstacle is None:
                found.predicate_tail()
                return
            if obstacle:
                remark(end, f"tail predication reverted to vctp: {obstacle}")
            if found.count_iterations():
                return
            problem = "no register is free to count its elements"
        else:
            problem = "its body is beyond the range of the branch"
    remark(end, f"hardware loop reverted to subs and a branch: {problem}")
    _revert(end, step)


def _counter_problem(end: MachineOp, step: MachineOp | None, loop: Loop | None) -> str | None:
    body = [op for block in (loop.blocks if loop else ()) for op in instructions(block)]
    if any(CALLS in op.row.traits for op in body):
        return "a call overwrites the link register"
    if (
        step is None
        or end.reads[0] is not LR
        or any(LR in op.writes for op in body if op is not step)
    ):
        return "the link register has another use"
    if loop is None or end.field("cc") != "ne" or _entry_of(loop) is None:
        return "its test is not at the bottom of a loop with one entry"
    return None


def _entry_of(loop: Loop) -> Block | None:
    outside = [block for block in loop.header.predecessors() if block not in loop.blocks]
    return outside[0] if len(outside) == 1 and len(successors(outside[0])) == 1 else None


def revert(end: MachineOp) -> None:
    """Makes it a plain loop without a remark. `finish_loops` then sees to its counter."""
    _revert(end, None)


def _revert(end: MachineOp, step: MachineOp | None) -> None:
    counter, code = end.reads[0], str(end.field("cc"))
    test = t32.cmp_imm(APSR, counter, imm=0)
    if step is not None:
        test = t32.subs_imm(counter, APSR, counter, imm=step.number("lanes"))
        code = {"ne": "hi", "eq": "ls"}[code] if step.number("lanes") > 1 else code
        erase(step)
    substitute(end, test, t32.b_if(APSR, cc=code, successors=list(end.successors)))


@dataclass
class _CountedLoop:
    """A loop whose counter is in the link register, which nothing else in it writes."""

    loop: Loop
    step: MachineOp
    end: MachineOp
    live: LiveRegisters

    @property
    def lanes(self) -> int:
        return self.step.number("lanes")

    @property
    def exits(self) -> list[Block]:
        blocks = self.loop.blocks
        return [each for block in blocks for each in successors(block) if each not in blocks]

    def tail_obstacle(self) -> str | None:
        block = self.loop.header
        if len(self.exits) > 1:
            return "it has an exit in the middle"
        if len(self.loop.blocks) > 1:
            return "its body is more than one block"
        assert block.parent is not None
        outlive = set[tail_safety.Place](self.live.on_entry[self.end.successors[1]])
        outlive.update(_slots_read_from(self.end.successors[1]))
        return tail_safety.obstacle(instructions(block)[:-1], 128 // self.lanes, outlive)

    def predicate_tail(self) -> None:
        for op in instructions(self.loop.header):
            if op.field("tail") is LR:
                del op.properties["tail"]
        self._start(e=128 // self.lanes)
        self._close(t32.letp)

    def count_iterations(self) -> bool:
        """With elements to count as well, those move to r12, if that is free."""
        if self.lanes > 1:
            for block in self.loop.blocks:
                make_tails_explicit(block, self.live)
            body = [op for block in self.loop.blocks for op in instructions(block)]
            if any(touches(op, SCRATCH) for op in body) or any(
                self.live.needs(block, LR) for block in self.exits
            ):
                return False
            for op in body:
                for slot in op.row.shape.operands:
                    if op.field(slot.name) is LR:
                        op.set_field(slot.name, SCRATCH)
            Emitter.before(self.end).emit(t32.sub_imm(SCRATCH, SCRATCH, imm=self.lanes))
            b = Emitter.before(self._entry_end)
            b.emit(t32.mov(SCRATCH, LR))
            b.emit(t32.sub_imm(LR, LR, imm=1))
            b.emit(t32.lsr_imm(LR, LR, imm=self.lanes.bit_length() - 1))
            b.emit(t32.add_imm(LR, LR, imm=1))
        self._start()
        self._close(t32.le)
        return True

    @property
    def _entry_end(self) -> Operation:
        entry = _entry_of(self.loop)
        assert entry is not None
        return terminator_of(entry)

    def _start(self, e: int | None = None) -> None:
        """It goes as early as it can, but below any vector code that it would predicate."""
        anchor, count, changed = self._entry_end, LR, set[str]()
        op, is_pinned = anchor.prev_op, False
        while op is not None and not touches(op, LR):
            is_pinned |= e is not None and _is_vector(op)
            if is_pinned:
                changed |= writes(op)
            else:
                anchor = op
            op = op.prev_op
        if isinstance(op, MachineOp) and op.row is t32.loop_start and changed.isdisjoint(reads(op)):
            count = op.reads[0]
            erase(op)
        Emitter.before(anchor).emit(t32.dls(LR, count, e=e))

    def _close(self, row: Instruction) -> None:
        erase(self.step)
        substitute(self.end, row(LR, LR, successors=list(self.end.successors)))


def _slots_read_from(start: Block) -> set[tail_safety.Place]:
    """The spill slots that some path from here reads before its block has written them."""
    found, seen, pending = set[tail_safety.Place](), {start}, [start]
    while pending:
        written, block = set[tail_safety.Place](), pending.pop()
        for op in instructions(block):
            places = set(tail_safety.spill_places(op))
            (found if op.writes else written).update(places - written)
        pending += (fresh := set(successors(block)) - seen)
        seen |= fresh
    return found


def _is_vector(op: Operation) -> bool:
    return isinstance(op, MachineOp) and op.row.table is mve


def enter_with_while(function: FuncOp, live: LiveRegisters) -> None:
    """Fuses a `dls` with the test that skips its loop."""
    distances = Distances(function.body, most_bytes)
    for block in list(function.body.blocks):
        test, entry = block.last_op, block.next_block
        if not (isinstance(test, MachineOp) and test.row is t32.cb and test.field("cc") == "z"):
            continue
        skip, count = test.successors[0], test.reads[0]
        if entry is None or len(entry.predecessors()) != 1 or live.needs(skip, LR):
            continue
        ops = instructions(entry)
        start = next((op for op in ops if op.row is t32.dls and op.reads == [count]), None)
        if start is None or not 0 < distances.between(test, skip) <= _REACH:
            continue
        setup = ops[: ops.index(start)]
        if any(touches(op, LR) or count.units[0] in writes(op) for op in setup):
            continue
        # Vector set-up must stay clear of the predication, so it moves above the test.
        while setup and not ("e" in start.properties and _is_vector(setup[-1])):
            setup.pop()
        needed = live.on_entry[skip]
        if all(op.effect is Effect.NONE and needed.isdisjoint(writes(op)) for op in setup):
            for op in setup:
                move_before(op, test)
            substitute(test, t32.wls(**start.fields, successors=[skip, entry]))
            erase(start)
