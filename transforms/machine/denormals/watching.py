"""Clears the records of flushes for guarded stretches, and restores them for all other code."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from xdsl.ir import Block, Operation, Region, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.builder import Builder
from vdialects.dialects.dominance import reverse_postorder, successors
from vdialects.dialects.isa.inline import InlineOp
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.transforms.analysis.flow import terminator_of
from vdialects.transforms.machine.branches import set_order
from vdialects.transforms.machine.denormals.stretches import place, split_edge
from vdialects.transforms.rewriting.editing import is_copy
from vdialects.transforms.target.flush_guard import FlushGuard

Needs = list[tuple[Operation, bool]]
"""The ops of a block that care whether the status is watched, each with what it needs."""


def watch_status(region: Region, within: set[Block], guard: FlushGuard) -> None:
    """The status stays watched from one stretch to the next, unless something between objects."""
    order = reverse_postorder(region)
    needs = {block: [] if block in within else _needs(block, guard) for block in order}
    last_watching = (block for block in order if needs[block] and needs[block][-1][1])
    first_watching = (block for block in order if needs[block] and needs[block][0][1])
    following = _spread(
        (after for block in last_watching for after in successors(block)),
        lambda block: () if needs[block] else successors(block),
    )
    leading = _spread(
        first_watching, lambda block: (b for b in block.predecessors() if not needs[b])
    )
    joins = {block for block in order if block not in within and len(block.predecessors()) > 1}
    state_type = guard.watch.shape.results[0].classes[0].type
    states: dict[Block, SSAValue | None] = {order[0]: None}
    for block in joins:
        is_watched = block in following and block in leading
        states[block] = block.insert_arg(state_type, len(block.args)) if is_watched else None

    for block in order:
        state, end = states[block], terminator_of(block)
        for op, is_watched in needs[block]:
            state = _switch(op, state, is_watched, guard)
            if state is not None and isinstance(op, MachineOp) and op.row is guard.end:
                op.operands, state = [state], op.results[0]
        if leading.isdisjoint(end.successors) and block not in within:
            state = _switch(end, state, False, guard)
        for position, after in enumerate(successors(block)):
            if after not in joins:
                states.setdefault(after, state)
            elif state is not None or states[after] is not None:
                is_jump = isinstance(end, gmir.JumpOp)
                jump = end if is_jump else terminator_of(split_edge(end, position))
                if passed := _switch(jump, state, states[after] is not None, guard):
                    jump.operands = [*jump.operands, passed]
    set_order(region, reverse_postorder(region))


def _needs(block: Block, guard: FlushGuard) -> Needs:
    found: Needs = []
    for op in block.ops:
        if isinstance(op, gmir.CallOp | gmir.ReturnOp | InlineOp):
            found.append((op, False))
        elif isinstance(op, MachineOp) and op.row in (guard.start, guard.end):
            found.append((op, True))
        elif isinstance(op, MachineOp) and guard.sets_status(op):
            last = found[-1][0] if found else None
            if not (isinstance(last, MachineOp) and last.row is guard.start):
                found.append((op, False))
    return found


def _spread(seeds: Iterable[Block], onward: Callable[[Block], Iterable[Block]]) -> set[Block]:
    found, pending = set[Block](), list(seeds)
    while pending:
        if (block := pending.pop()) not in found:
            found.add(block)
            pending += onward(block)
    return found


def _switch(
    op: Operation, state: SSAValue | None, is_watched: bool, guard: FlushGuard
) -> SSAValue | None:
    """The state that `op` gets to see. None stands for a status that is not watched."""
    if state is None:
        return place(Builder.before(op), guard.watch).results[0] if is_watched else None
    if is_watched:
        return state
    while (above := op.prev_op) is not None and is_copy(above):
        op = above
    place(Builder.before(op), guard.unwatch, a=state)
    return None
