"""Chooses where guarded stretches start and end, and keeps their inputs alive."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from xdsl.ir import Block, Operation, Region, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.builder import Builder
from vdialects.dialects.dominance import successors
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.table import Instruction
from vdialects.dialects.opcodes import Effect
from vdialects.dialects.quick_ops import ops_of, uses_of
from vdialects.transforms.analysis.flow import Flow, Liveness, Loop, block_of, terminator_of
from vdialects.transforms.machine.regalloc.bundles import constant_op
from vdialects.transforms.machine.schedule.code_motion import is_flags, steps_a_variable
from vdialects.transforms.machine.schedule.ordering import find_order
from vdialects.transforms.rewriting.editing import effect_of, erase_dead, is_copy, move_before
from vdialects.transforms.target.flush_guard import FlushGuard

_MOST_WAITING_STORES = 4
"""Each takes a register until the test."""
_WINDOW = 256
"""Instructions are ordered this many at a time, which keeps the time linear."""

Group = list[Operation]
"""An op, after those that make the flags for it. A test, which sets flags, cannot part them."""


def form_stretches(region: Region, flushing: set[Operation], guard: FlushGuard) -> set[Block]:
    """Gives the blocks that lie within a stretch from end to end. The tests lack their state."""
    flow, within, whole = Flow(region), set[Block](), list[tuple[Loop, Block, list[Block]]]()
    for loop in flow.loops:
        entry = _entry_of(loop)
        if entry and loop.header not in within and _can_run_again(loop, flushing, guard, flow):
            within.update(loop.blocks)
            whole.append((loop, entry, _own_exits(loop)))
    stretches = _Stretches(region, flushing, guard)
    for block in flow.order:
        if block not in within and not flushing.isdisjoint(block.ops):
            stretches.divide(block)
    for loop, entry, exits in whole:
        stretches.surround(loop, entry, exits)
    return within


def place(b: Builder, row: Instruction, **named: SSAValue) -> MachineOp:
    types = [slot.classes[0].type for slot in row.shape.results]
    return b.insert(MachineOp.make(row, named, types))


def split_edge(branch: Operation, position: int) -> Block:
    home, between = block_of(branch), Block()
    assert home.parent is not None
    between.add_op(gmir.JumpOp(branch.successors[position]))
    home.parent.insert_block_after(between, home)
    branch.successors[position] = between
    return between


def _entry_of(loop: Loop) -> Block | None:
    outside = [block for block in loop.header.predecessors() if block not in loop.blocks]
    return outside[0] if len(outside) == 1 and len(successors(outside[0])) == 1 else None


def _own_exits(loop: Loop) -> list[Block]:
    """For each way out, a block that nothing else leads to."""
    return [
        after if len(after.predecessors()) == 1 else split_edge(terminator_of(block), position)
        for block in loop.blocks
        for position, after in enumerate(successors(block))
        if after not in loop.blocks
    ]


def _is_row(op: Operation | None, row: Instruction) -> bool:
    return isinstance(op, MachineOp) and op.row is row


def _is_fence(op: Operation) -> bool:
    """Copies are to or from the registers that a call names."""
    return effect_of(op) is Effect.UNKNOWN or is_copy(op)


def _is_repeatable(op: Operation, guard: FlushGuard) -> bool:
    controls = bool(op.successors) or _is_row(op, guard.counter_start)
    return controls or not (_is_fence(op) or effect_of(op) is Effect.WRITES)


def _may_fault(op: Operation) -> bool:
    return isinstance(op, MachineOp) and op.row.effect in (Effect.READS, Effect.TRAPS)


def _can_run_again(loop: Loop, flushing: set[Operation], guard: FlushGuard, flow: Flow) -> bool:
    """Also, its first run must do no harm and come to an end, whatever is flushed."""
    ops = {op for block in loop.blocks for op in block.ops}
    if flushing.isdisjoint(ops) or not all(_is_repeatable(op, guard) for op in ops):
        return False
    misled = _readers(flushing & ops, ops)
    if not any(len(op.successors) > 1 for op in misled):
        return not any(map(_may_fault, misled))
    latches = [block for block in loop.blocks if loop.header in successors(block)]
    is_counted = any(
        all(flow.dominates(block_of(op), latch) for latch in latches)
        for op in ops - misled
        if _is_row(op, guard.counter_end)
    )
    return loop.is_innermost and is_counted and not any(map(_may_fault, ops))


def _readers(sources: Iterable[Operation], among: set[Operation]) -> set[Operation]:
    """The ops whose operands follow from the results of `sources`."""
    pending: list[SSAValue] = [result for op in sources for result in op.results]
    found, seen = set[Operation](), set(pending)
    while pending:
        for use in uses_of(pending.pop()):
            if (op := use.operation) in among:
                found.add(op)
                is_jump = isinstance(op, gmir.JumpOp)
                made = {op.successors[0].args[use.index]} if is_jump else {*op.results}
                pending += made - seen
                seen |= made
    return found


def _groups(block: Block) -> list[Group]:
    def with_makers(op: Operation) -> Group:
        position = next((n for n, value in enumerate(op.operands) if is_flags(value)), None)
        if position is None:
            return [op]
        flags = op.operands[position]
        maker = flags.owner
        assert isinstance(maker, Operation)
        if maker is not op.prev_op:  # As in code that is already scheduled.
            again = Builder.before(op).place(maker.clone())
            op.operands[position] = again.results[maker.results.index(flags)]
            erase_dead([maker])
            maker = again
        return [*with_makers(maker), op]

    groups, op = list[Group](), block.last_op
    while op is not None:
        groups.append(with_makers(op))
        op = groups[-1][0].prev_op
    return groups[::-1]


def _runs(block: Block) -> Iterator[list[Group]]:
    """The groups between fences, which may change places."""
    run: list[Group] = []
    for group in _groups(block):
        is_fence = any(map(_is_fence, group))
        if run and (is_fence or len(run) == _WINDOW):
            yield run
            run = []
        if not is_fence:
            run.append(group)


class _Stretches:
    def __init__(self, region: Region, flushing: set[Operation], guard: FlushGuard) -> None:
        self.flushing, self.guard = flushing, guard
        self.flow, self.liveness = Flow(region), Liveness(region)

    def divide(self, block: Block) -> None:
        covered = self.flushing.intersection(block.ops)
        if block in self.flow.loop_of:
            # One more test is cheaper than giving the status back in each trip.
            instructions = (op for op in block.ops if isinstance(op, MachineOp))
            covered.update(filter(self.guard.sets_status, instructions))
        runs = [run for run in _runs(block) if any(op in covered for g in run for op in g)]
        for stretch in [stretch for run in runs for stretch in _arrange(run, covered)]:
            place(Builder.before(stretch[0]), self.guard.start)
            self._end(Builder.after(stretch[-1]), _inputs(stretch, ()))

    def surround(self, loop: Loop, entry: Block, exits: Sequence[Block]) -> None:
        """What sets the loop up comes in too, so that less has to be held."""
        last = takewhile(lambda group: _is_repeatable(group[-1], self.guard), _groups(entry)[::-1])
        ops = [op for group in reversed([*last]) for op in group]
        place(Builder.before(ops[0]), self.guard.start)
        ops += (op for block in loop.blocks for op in block.ops)
        for block in exits:
            assert block.first_op is not None
            self._end(Builder.before(block.first_op), _inputs(ops, loop.blocks))

    def _end(self, b: Builder, inputs: Sequence[SSAValue]) -> None:
        end, block = place(b, self.guard.end), b.block
        ops, loop = ops_of(block), self.flow.loop_of.get(block)
        later = {value for op in ops[ops.index(end) :] for value in op.operands}
        later |= self.liveness.live_out[block]
        for value in inputs:
            # The allocator may make a constant again for its later users.
            lasts = value in later and constant_op(value) is None
            if not lasts and self.flow.contains(loop, block_of(value)):
                place(b, self.guard.hold, a=value)


def _inputs(ops: Sequence[Operation], blocks: Sequence[Block]) -> list[SSAValue]:
    own = {*(v for op in ops for v in op.results), *(v for block in blocks for v in block.args)}
    return [*dict.fromkeys(value for op in ops for value in op.operands if value not in own)]


def _arrange(run: Sequence[Group], covered: set[Operation]) -> list[list[Operation]]:
    """Moves down what must wait for a test, so that few tests serve. Gives the stretches."""
    ops = [op for group in run for op in group]
    before, anchor = find_order(ops), ops[-1].next_op
    assert anchor is not None
    needed = covered.intersection(ops)
    for op in reversed(ops):
        needed.update(before[op] if op in needed else ())

    def is_lasting(op: Operation) -> bool:
        """A step that waits can overwrite its variable."""
        return effect_of(op) is Effect.WRITES or (op not in needed and steps_a_variable(op))

    stretches, current, waiting = list[list[Operation]](), list[Operation](), list[Group]()
    doubtful = set[SSAValue]()

    def close(is_last: bool = False) -> None:
        nonlocal current
        if doubtful:
            stretches.append(current)
        ends = (n for n, group in enumerate(waiting, 1) if is_last or any(map(is_lasting, group)))
        count = max(ends, default=0)
        for op in (*current, *(op for group in waiting[:count] for op in group)):
            move_before(op, anchor)
        current = [op for group in waiting[count:] for op in group]
        waiting.clear()
        doubtful.clear()

    for group in run:
        held_up = [op for each in waiting for op in each]
        is_doubtful = any(not doubtful.isdisjoint(op.operands) for op in group)
        waits = any(not before[op].keys().isdisjoint(held_up) for op in group)
        waits |= is_doubtful and any(map(_may_fault, group))
        if not covered.isdisjoint(group):
            stores = sum(effect_of(op) is Effect.WRITES for op in held_up)
            if waits or stores >= (_MOST_WAITING_STORES if doubtful else 1):
                close()
            is_doubtful = True
        elif waits or any(map(is_lasting, group)):
            waiting.append(group)
            continue
        current += group
        doubtful.update(result for op in group if is_doubtful for result in op.results)
    close(is_last=True)
    return stretches
