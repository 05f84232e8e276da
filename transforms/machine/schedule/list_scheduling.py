"""Orders a run of instructions for a core that takes them in order."""

from __future__ import annotations

from collections import Counter
from functools import cache

from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects.quick_ops import operands_of, ops_of
from vdialects.transforms.analysis.flow import terminator_of
from vdialects.transforms.machine.estimate import cycles_per_trip
from vdialects.transforms.machine.pressure import peak_pressure, units_of
from vdialects.transforms.machine.schedule.ordering import Predecessors, find_order
from vdialects.transforms.rewriting.editing import move_before
from vdialects.transforms.target.target import Target
from vdialects.transforms.target.timing import Pipeline

WINDOW = 128
"""Instructions are scheduled this many at a time, which keeps the time linear."""


def improve(ops: list[Operation], live: set[SSAValue], trip: list[Block], target: Target) -> None:
    """Keeps the best of the given order and two list schedules; a full window gets only one.

    `trip` is the loop, if it is simple.
    """
    anchor, capacity = ops[-1].next_op, Counter(target.convention.capacity)
    assert anchor is not None

    def cost(order: list[Operation]) -> tuple[int, float]:
        excess = (peak_pressure(order, live) - capacity).total()
        if trip and anchor is terminator_of(trip[0]) and ops[0] is trip[0].first_op:
            rest = [anchor, *(op for block in trip[1:] for op in ops_of(block))]
            return excess, cycles_per_trip([*order, *rest], target.core)
        pipeline = Pipeline(target.core)
        for op in order:
            pipeline.issue(op, target.core.timing(op))
        return excess, pipeline.drained

    if len(ops) > 1:
        before, manners = find_order(ops), (True,) if len(ops) >= WINDOW else (True, False)
        choices = [ops, *(_list_schedule(ops, before, live, target, eager) for eager in manners)]
        for op in min(choices, key=cost):
            move_before(op, anchor)


def _list_schedule(
    ops: list[Operation],
    before: Predecessors,
    live_after: set[SSAValue],
    target: Target,
    eager: bool,
) -> list[Operation]:
    """Takes what can start soonest. Among those, the longest path first, or if not `eager` the
    quickest, which then cannot be held up by the others."""
    waiting, core = {op: len(before[op]) for op in ops}, target.core
    timings = {op: core.timing(op) for op in ops}
    position = {op: index for index, op in enumerate(ops)}
    after: dict[Operation, list[Operation]] = {op: [] for op in ops}
    height: dict[Operation, int] = {}
    for op in reversed(ops):
        height[op] = timings[op].latency + max((height[other] for other in after[op]), default=0)
        for other in before[op]:
            after[other].append(op)
    uses = Counter(value for op in ops for value in set(operands_of(op)))
    made = {result for op in ops for result in op.results}
    units = units_of((live_after | set(uses)) - made)
    capacity, pipeline = target.convention.capacity, Pipeline(core)

    dying = {op: set(operands_of(op)) - live_after for op in ops}

    @cache
    def growth_without(op: Operation, *last_used: SSAValue) -> Counter[str]:
        grown = units_of(op.results)
        grown.subtract(units_of(last_used))
        return grown

    def growth(op: Operation) -> Counter[str]:
        return growth_without(op, *[value for value in dying[op] if uses[value] == 1])

    def priority(op: Operation) -> tuple[int, ...]:
        # Near the limit, the source's order is the one that is known to finish what it starts.
        if any(n > 0 and units[file] + 2 * n > capacity[file] for file, n in growth(op).items()):
            return (
                (1, position[op])
                if op is not oldest
                else (0, pipeline.earliest(op, timings[op]), 0, 0)
            )
        urgency = -height[op] if eager else (timings[op].latency > 1) * (1000 - height[op])
        # Where instructions complete in order, a slow store holds up the quick ones after it.
        start = pipeline.earliest(op, timings[op])
        if core.completes_in_order and not (eager or op.results):
            start += max(start + timings[op].latency - max(pipeline.finish, start + 1), 0)
        return 0, start, urgency, position[op]

    ready, order = [op for op in ops if not before[op]], list[Operation]()
    while ready:
        oldest = min(ready, key=position.__getitem__)
        order.append(op := min(ready, key=priority) if len(ready) > 1 else oldest)
        ready.remove(op)
        pipeline.issue(op, timings[op])
        units.update(growth(op))
        uses.subtract(set(operands_of(op)))
        for other in after[op]:
            waiting[other] -= 1
            if not waiting[other]:
                ready.append(other)
    return order
