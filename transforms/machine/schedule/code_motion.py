"""The `vd-move-code` pass."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import reduce
from operator import attrgetter

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.builder import Builder
from vdialects.dialects.dominance import successors
from vdialects.dialects.functions import Form
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import class_of
from vdialects.dialects.opcodes import Effect
from vdialects.dialects.quick_ops import operands_of, ops_of
from vdialects.transforms.analysis.flow import Flow, block_of, terminator_of
from vdialects.transforms.machine.schedule.ordering import overwritten_by
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import (
    erase_dead,
    is_copy,
    move_before,
    nested_ops,
    replace,
    users,
)
from vdialects.transforms.rewriting.numbering import key_of, number_values
from vdialects.transforms.target.flush_guard import GUARDED
from vdialects.transforms.target.target import Target

_REACH = 32
"""How far down its block an op may move to save a copy."""
_NEAR = 12
"""Over more blocks than this, a value costs more as a register than to make again."""
_LARGEST_LOOP = 100
"""A loop of more blocks is a dispatch, each of whose trips needs few of its many constants."""
_is_used = attrgetter("first_use")


@dataclass(frozen=True)
class MoveCode(FunctionPass):
    """Makes each constant and invariant once: outside of loops, and only on paths that use it."""

    name = "vd-move-code"
    takes = Form.SELECTED

    def run(self, function: FuncOp, target: Target) -> None:
        if GUARDED in function.attributes:
            return
        erase_dead(nested_ops(function))
        flow = Flow(function.body)
        for block in filter(flow.depth, flow.order):
            for op in ops_of(block):
                if is_movable(op) and not _is_beside_a_loop(op, flow):
                    _hoist(op, flow)
        _share(flow)
        number_values(function.body, is_movable)
        if any(len(loop.blocks) > _LARGEST_LOOP for loop in flow.loops):
            _make_constants_in_place(flow)
        for block in reversed(flow.order):
            for op in reversed(ops_of(block)):
                if is_movable(op):
                    _sink(op, flow)
                _follow_readers(op)
            _reuse_flags(block)


def is_flags(value: SSAValue) -> bool:
    """Flags cannot be copied or spilled, so their makers stay right above their users."""
    return class_of(value).size == 0


def is_movable(op: Operation) -> bool:
    if not isinstance(op, MachineOp):
        return isinstance(op, gmir.StackAddressOp) and op.area.data != "outgoing"
    if op.effect is not Effect.NONE:
        return False
    return not any(map(is_flags, filter(_is_used, (*operands_of(op), *op.results))))


def _sets_flags(op: Operation) -> bool:
    return isinstance(op, MachineOp) and (bool(op.row.clobbers) or any(map(is_flags, op.results)))


def _reuse_flags(block: Block) -> None:
    """A comparison gives way to an equal one, if nothing else sets the flags between them."""
    held: SSAValue | None = None
    setters: list[Operation] = []
    for op in ops_of(block):
        if not isinstance(op, MachineOp):
            held = held if is_copy(op) else None
            continue
        flags = next(filter(is_flags, operands_of(op)), None)
        if flags is not None and not any(map(is_flags, op.results)):
            if held is not None and setters and _repeats(flags, held, setters):
                flags.replace_all_uses_with(held)
                erase_dead(setters)
            elif setters:
                held = flags
            setters = []
        if _sets_flags(op):
            setters.append(op)


def _repeats(flags: SSAValue, held: SSAValue, setters: list[Operation]) -> bool:
    """Whether the setters do nothing but make the flags as `held` was made."""
    for op in reversed(setters):
        twin, results = held.owner, [each for each in op.results if each.first_use]
        if results != [flags] or not isinstance(op, MachineOp) or op.effect is not Effect.NONE:
            return False
        if not isinstance(twin, MachineOp) or twin.row is not op.row or twin.fields != op.fields:
            return False
        match [pair for pair in zip(operands_of(op), operands_of(twin)) if pair[0] is not pair[1]]:
            case []:
                return op is setters[0]
            case [(flags, held)] if is_flags(flags):
                pass
            case _:
                return False
    return False


def _is_beside_a_loop(op: Operation, flow: Flow) -> bool:
    """An address in the frame, in an outer loop. It would take a register from the inner ones."""
    if not op.operands or not all(isinstance(e.owner, gmir.StackAddressOp) for e in op.operands):
        return False
    return not flow.loop_of[block_of(op)].is_innermost


def _hoist(op: Operation, flow: Flow) -> None:
    loop, home = flow.loop_of.get(block_of(op)), None
    while loop and not any(flow.contains(loop, block_of(value)) for value in operands_of(op)):
        home = flow.parent[loop.header]
        loop = flow.loop_of.get(home)
    if home is None:
        return
    end = terminator_of(home)
    if not (_sets_flags(op) and isinstance(end, MachineOp) and any(map(is_flags, end.operands))):
        move_before(op, end)


def _share(flow: Flow) -> None:
    """The loops of a plan need the same set-up, though a short run skips the first."""
    if any(isinstance(op, gmir.CallOp) for block in flow.order for op in ops_of(block)):
        return
    made: dict[Hashable, Operation] = {}
    for block in flow.order:
        for op in [op for op in ops_of(block) if is_movable(op) and not _starts_a_variable(op)]:
            first = made.setdefault(key := key_of(op), op)
            home = flow.common(block_of(first), block)
            loops = {flow.loop_of.get(each) for each in (home, block, block_of(first))}
            if first is op or len(loops) > 1 or flow.rank[block] - flow.rank[home] > _NEAR:
                made[key] = op
            elif first.parent is home or not _sets_flags(op):
                if first.parent is not home:
                    move_before(first, terminator_of(home))
                replace(op, first.results)


def _make_constants_in_place(flow: Flow) -> None:
    """Each block of a large loop makes its own, and those of the small loops that it leads to."""
    made: dict[tuple[Operation, Block], Operation] = {}
    for block in flow.order:
        home = block
        while (loop := flow.loop_of.get(home)) and len(loop.blocks) <= _LARGEST_LOOP:
            home = flow.parent[loop.header]
        for user in ops_of(block) if loop else ():
            for index, value in enumerate(user.operands):
                maker = value.owner
                if not isinstance(maker, MachineOp) or maker.operands or maker.parent is home:
                    continue
                if is_movable(maker) and not _sets_flags(maker):
                    if (maker, home) not in made:
                        b = Builder.before(user if home is block else terminator_of(home))
                        made[maker, home] = b.place(maker.clone_without_regions())
                    user.operands[index] = made[maker, home].results[0]
    erase_dead(dict.fromkeys(maker for maker, _ in made))


def _starts_a_variable(op: Operation) -> bool:
    """A loop would only copy it."""
    return any(gmir.JumpOp in map(type, users(result)) for result in op.results)


def steps_a_variable(op: Operation) -> bool:
    return _starts_a_variable(op) and not set(overwritten_by(op)).isdisjoint(operands_of(op))


def _sink(op: Operation, flow: Flow) -> None:
    home = block_of(op)
    uses = [block_of(user) for result in op.results for user in users(result)]
    # A step in place is cheapest next to the accesses that it may join or wait for.
    if home in uses or steps_a_variable(op):
        return
    block = reduce(flow.common, uses) if uses else home
    while block is not home and not _is_worth_it(block, home, flow):
        block = flow.parent[block]
    if block is not home:
        assert block.first_op is not None
        move_before(op, block.first_op)


def _follow_readers(op: Operation) -> None:
    """An op can take over a value's register without a copy, once nothing reads that any more."""
    if not (overwritten := overwritten_by(op)):
        return
    readers = {user for value in overwritten for user in users(value)} - {op}
    is_load = isinstance(op, MachineOp) and op.effect is Effect.READS
    if not readers or _sets_flags(op) or not (is_load or is_movable(op)):
        return
    last, below = None, op.next_op
    for _ in range(_REACH):
        if not isinstance(below, MachineOp) or not set(op.results).isdisjoint(operands_of(below)):
            break
        if below.next_op is None or (is_load and below.effect in (Effect.WRITES, Effect.UNKNOWN)):
            break
        last, below = below if below in readers else last, below.next_op
    if last is not None and last.next_op is not None:
        move_before(op, last.next_op)


def _is_worth_it(block: Block, home: Block, flow: Flow) -> bool:
    """Code on a loop's way back would cost it a second branch."""
    loop = flow.loop_of.get(block)
    is_latch = loop is not None and loop.header in successors(block)
    return loop is flow.loop_of.get(home) and not is_latch
