"""Software pipelining: the start of a loop's next trip runs among the end of this one.

    first(0); while the loop goes on: second(i), first(i + 1); second(last)

The first stage holds the loop's test, so a trip starts only if the source would start it. Every
instruction runs as often as before, and on the same operands.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from xdsl.ir import Block, BlockArgument, Operation, Region, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.dominance import reverse_postorder
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import class_of
from vdialects.dialects.isa.rows import INLINE
from vdialects.dialects.opcodes import Effect
from vdialects.dialects.quick_ops import clone, operands_of, ops_of
from vdialects.transforms.analysis.flow import Flow, Loop, block_of, terminator_of
from vdialects.transforms.machine.branches import set_order
from vdialects.transforms.machine.estimate import copy_cycles, cycles_per_trip, resource_bound
from vdialects.transforms.machine.pressure import peak_pressure
from vdialects.transforms.machine.schedule.list_scheduling import improve
from vdialects.transforms.machine.schedule.ordering import in_different_objects
from vdialects.transforms.rewriting.editing import erase, erase_dead, move_before, users
from vdialects.transforms.target.target import Target
from vdialects.transforms.target.timing import Pipeline

_LARGEST_BODY = 48
_WORTH_A_COPY = 0.8
"""The loop's code is there twice, so a trip may take this share of its time at most."""
_SPARE_UNITS = 1
"""Of each register file, since the allocator cannot pack live ranges perfectly."""
_HANDOVER_DEPTH = 4


def pipeline_loops(
    region: Region, flow: Flow, live_out: Mapping[Block, set[SSAValue]], target: Target
) -> None:
    """For loops that have been scheduled."""
    simple = (loop for loop in flow.loops if _is_simple(loop, target))
    loops = [loop for loop in simple if not _finishes_another(loop, flow)]
    if sum(_pipeline(_Trip(loop, live_out[loop.header], target)) for loop in loops):
        set_order(region, reverse_postorder(region))


def _pipeline(trip: _Trip) -> bool:
    if not (stages := trip.first_stages()):
        return False
    goal = _WORTH_A_COPY * _cycles(trip.everything, trip.target)
    if resource_bound(trip.everything, trip.target.core) > goal:
        return False
    kernels = [_Kernel(trip, first) for first in stages]
    best = min(kernels, key=lambda each: each.cycles)
    chosen = best if best.cycles <= goal else None
    for kernel in kernels:
        if kernel is not chosen:
            kernel.discard()
    if chosen is not None:
        chosen.install()
    return chosen is not None


def _cycles(body: Sequence[Operation], target: Target) -> float:
    return cycles_per_trip(body, target.core) + copy_cycles(body, target.core)


def _is_simple(loop: Loop, target: Target) -> bool:
    """One block of instructions, whose last leaves or goes to the jump back."""
    if len(loop.blocks) != 2 or len(ops_of(loop.blocks[1])) != 1:
        return False
    *ops, test = ops_of(loop.header)
    if len(ops) > _LARGEST_BODY or len(test.successors) != 2 or test.results:
        return False
    if not isinstance(test, MachineOp) or INLINE in test.row.traits:
        return False
    return isinstance(terminator_of(loop.blocks[1]), gmir.JumpOp) and all(
        isinstance(op, MachineOp)
        and op.effect is not Effect.UNKNOWN
        and not target.core.limits_lanes(op)
        for op in ops
    )


def _finishes_another(loop: Loop, flow: Flow) -> bool:
    """A loop that starts from what another has left is taken to have a few trips."""

    def sources(value: SSAValue) -> Iterable[SSAValue]:
        if not isinstance(value, BlockArgument):
            return operands_of(value.owner) if isinstance(value.owner, Operation) else ()
        before = (each for each in flow.predecessors[value.block] if each not in loop.blocks)
        entries = (each for each in before if flow.rank[each] < flow.rank[value.block])
        return (terminator_of(each).operands[value.index] for each in entries)

    values: set[SSAValue] = set(loop.header.args)
    for _ in range(_HANDOVER_DEPTH):
        values = {source for value in values for source in sources(value)}
        homes = (flow.loop_of.get(block_of(value)) for value in values)
        if not all(flow.contains(home, loop.header) for home in homes):
            return True
    return False


class _Trip:
    def __init__(self, loop: Loop, live_out: set[SSAValue], target: Target) -> None:
        self.header, self.latch = loop.blocks
        self.live_out, self.target = live_out, target
        self.test, self.jump = terminator_of(self.header), terminator_of(self.latch)
        self.ops = [op for op in ops_of(self.header)[:-1] if isinstance(op, MachineOp)]
        self.everything = [*self.ops, self.test, self.jump]

    def _makers(self, op: Operation) -> list[MachineOp]:
        owners = (value.owner for value in operands_of(op))
        return [each for each in owners if isinstance(each, MachineOp) and each.parent is op.parent]

    def _may_be_early(self) -> set[Operation]:
        """They change nothing, and read nothing that the loop may write."""
        stores, found = [op for op in self.ops if op.effect is Effect.WRITES], set[Operation]()
        for op in self.ops:
            is_apart = op.effect is Effect.READS and all(
                in_different_objects(op, s) for s in stores
            )
            if (op.effect is Effect.NONE or is_apart) and found.issuperset(self._makers(op)):
                found.add(op)
        return found

    def first_stages(self) -> list[list[MachineOp]]:
        """The loads; and all that starts in the first half of a trip."""
        allowed, core = self._may_be_early(), self.target.core
        loads = [op for op in self.ops if op in allowed and op.effect is Effect.READS]
        if not loads or not allowed.issuperset(self._makers(self.test)):
            return []
        clock, starts = Pipeline(core), dict[MachineOp, int]()
        for op in self.ops:
            clock.issue(op, core.timing(op))
            starts[op] = clock.cycle
        half = [op for op in self.ops if op in allowed and 2 * starts[op] < clock.cycle]
        stages = dict.fromkeys(tuple(self._closed(seeds, allowed)) for seeds in (loads, half))
        return [list(stage) for stage in stages if self._can_hand_over(stage)]

    def _closed(self, seeds: Iterable[MachineOp], allowed: set[Operation]) -> list[MachineOp]:
        """With all that they and the test need, and the steps of what only they use."""
        stage = {*seeds, *self._makers(self.test)}
        for op in reversed(self.ops):
            stage.update(self._makers(op) if op in stage else ())
        for argument, following in zip(self.header.args, self.jump.operands):
            step = following.owner
            if isinstance(step, MachineOp) and step in allowed and not self._makers(step):
                readers = [user for user in users(argument) if user is not step]
                stage.update([step] if stage.issuperset(readers) else ())
        return [op for op in self.ops if op in stage]

    def handed_over(self, first: Collection[Operation]) -> list[SSAValue]:
        """What the second stage, the next trip or the code after the loop takes from the first."""
        values = (*self.header.args, *(result for op in first for result in op.results))
        own = {*first, self.test}
        return [value for value in values if not own.issuperset(users(value))]

    def _can_hand_over(self, first: Collection[Operation]) -> bool:
        """The flags, say, cannot wait while others are made."""
        return all(len(class_of(value).registers) > 1 for value in self.handed_over(first))


class _Kernel:
    """The new loop, scheduled but not yet in the function."""

    def __init__(self, trip: _Trip, first: Sequence[MachineOp]) -> None:
        self.trip, self.state = trip, trip.handed_over(first)
        self.second = [op for op in trip.ops if op not in first]
        self.block = Block(arg_types=[value.type for value in self.state])
        self.latch, self.exit = Block(), Block()
        this = dict[SSAValue, SSAValue](zip(self.state, self.block.args))
        self.block.add_ops([clone(op, this) for op in self.second])
        passed = (this.get(value, value) for value in trip.jump.operands)
        following = dict[SSAValue, SSAValue](zip(trip.header.args, passed))
        self.block.add_ops([clone(op, following) for op in first])
        ways = {
            each: self.latch if each is trip.latch else self.exit for each in trip.test.successors
        }
        self.block.add_op(trip.test.clone(value_mapper=following, block_mapper=ways))
        self.next_state = [following[value] for value in self.state]
        self.latch.add_op(gmir.JumpOp(self.block, *self.next_state))
        self.cycles = self._schedule()

    def _schedule(self) -> float:
        trip, target = self.trip, self.trip.target
        *ops, test = ops_of(self.block)
        live = {value for value in trip.live_out if block_of(value) is not trip.header}
        live |= {*self.next_state, *operands_of(test)}
        improve(ops, live, [self.block, self.latch], target)
        body = [*ops_of(self.block), *ops_of(self.latch)]
        peak, capacity = peak_pressure(body[:-2], live), Counter(target.convention.capacity)
        before = peak_pressure(trip.ops, trip.live_out | {*operands_of(trip.test)})
        if any(n > max(before[file], capacity[file] - _SPARE_UNITS) for file, n in peak.items()):
            return float("inf")
        return _cycles(body, target)

    def discard(self) -> None:
        self.latch.drop_all_references()
        self.block.drop_all_references()

    def install(self) -> None:
        """The old loop keeps its first stage, and its second moves behind the new loop."""
        trip, region = self.trip, self.trip.header.parent
        assert region is not None
        way_out = 1 - list(trip.test.successors).index(trip.latch)
        last, skip = Block([gmir.JumpOp(trip.test.successors[way_out])]), Block()
        region.insert_block_after([self.block, self.latch, self.exit, skip, last], trip.latch)
        trip.test.successors[way_out] = skip
        erase(trip.jump)
        for op in self.second:
            move_before(op, terminator_of(last))
        erase_dead(self.second)
        kept: list[int] = []
        for index, value in enumerate(self.state):
            if any(user.parent is not trip.header for user in users(value)):
                kept.append(index)
                argument = last.insert_arg(value.type, len(last.args))
                value.replace_uses_with_if(
                    argument, lambda u: u.operation.parent is not trip.header
                )
        skip.add_op(gmir.JumpOp(last, *(self.state[index] for index in kept)))
        self.exit.add_op(gmir.JumpOp(last, *(self.next_state[index] for index in kept)))
        trip.latch.add_op(gmir.JumpOp(self.block, *self.state))
        if hardware := trip.target.hardware_loops:
            hardware.start_later(trip.header, trip.latch)
