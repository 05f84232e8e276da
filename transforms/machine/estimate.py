"""The modelled time of a scheduled function that consists of one loop and its set-up."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.dominance import successors
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import class_of
from vdialects.dialects.opcodes import Effect, Undef
from vdialects.dialects.primitive import producer
from vdialects.dialects.quick_ops import operands_of, ops_of
from vdialects.transforms.analysis.flow import Flow, Liveness, Loop, block_of, terminator_of
from vdialects.transforms.machine.pressure import excess_in_subsets, peak_pressure, units_of
from vdialects.transforms.rewriting.editing import effect_of
from vdialects.transforms.target.target import Target
from vdialects.transforms.target.timing import Core, Pipeline

_CONTROL_UNITS = ("alu", "branch", "issue")
_CONTROL_OPS = 2
_MISPREDICTION = 3
"""What a branch on data loses on average."""


Shape = tuple["Shape", ...]
"""The loops inside a loop, each with those inside it."""


@dataclass(frozen=True)
class Estimate:
    core: Core
    per_trip: float
    """Without the loops in `inner`."""
    in_loop: int
    instructions: int
    once: float = 1
    """Cycles before and after the loop, and for filling the pipeline."""
    spills: int = 0
    """Units of registers that do not fit."""
    work: float = 0
    """The cycles of a trip for which its data alone keep the core busy."""
    working: int = 0
    """The instructions of a trip that touch those data."""
    is_saturated: bool = False
    """A unit that the loop's control does not use is always busy, so unrolling gains nothing."""
    inner: tuple[Estimate, ...] = ()

    def unrolled(self, factor: int, share: float = 1) -> Estimate:
        """The least that the loop can take if a trip does `share` of the work of so many."""
        inner = tuple(each.unrolled(factor, share) for each in self.inner)
        own = round(factor * share * self.working) + _CONTROL_OPS
        per_trip = max(factor * share * self.work, own / self.core.issue_width)
        size = own + sum(each.instructions for each in inner)
        total = self.instructions - self.in_loop + size
        return replace(self, per_trip=per_trip, in_loop=size, instructions=total, inner=inner)


def estimate(function: FuncOp, target: Target, inside: Shape = ()) -> Estimate:
    """The inner loops that are asked for are timed apart. Any other is taken to run once."""
    flow, core = Flow(function.body), target.core

    def children(loop: Loop | None) -> list[Loop]:
        return [each for each in flow.loops if each.parent is loop]

    def is_as_deep(loop: Loop, shape: Shape) -> bool:
        return all(any(is_as_deep(each, inner) for each in children(loop)) for inner in shape)

    def of(loop: Loop | None, blocks: list[Block], shape: Shape) -> Estimate:
        largest = sorted(children(loop), key=lambda each: -_count(_ops(each.blocks)))[: len(shape)]
        apart = [each for each in children(loop) if each in largest]
        inner = tuple(of(each, each.blocks, own) for each, own in zip(apart, shape))
        own = [block for block in blocks if not any(block in each.blocks for each in apart)]
        body, size = _ops(own), _count(_ops(blocks))
        excess = Counter[str]() if inner else _excess_pressure(function, own, target)
        (steady, branches), data = _over_paths(own, flow, core), _on_data(body)
        spilling = sum(units * core.spill_cycles.get(file, 0) for file, units in excess.items())
        steady = max(steady, crowded := _copying_bound(body, core))
        copies = 0 if core.copy_unit else copy_cycles(body, core)
        per_trip = steady + _MISPREDICTION * branches + spilling + copies
        busiest = max(_busiest(body, core, _CONTROL_UNITS), crowded)
        is_saturated = not core.in_order and per_trip <= busiest
        return Estimate(
            *(core, per_trip, size, size),
            once=-steady + sum(each.once for each in inner),
            spills=excess.total() + sum(each.spills for each in inner),
            work=max(resource_bound(data, core), _copying_bound(data, core)),
            working=_count(data),
            is_saturated=all(each.is_saturated for each in inner) if inner else is_saturated,
            inner=inner,
        )

    main = next((each for each in children(None) if is_as_deep(each, inside)), None)
    found = of(main, main.blocks if main else flow.order if inside else [], inside)
    ops = _ops(flow.order)
    whole = max(_run(ops, core, Pipeline(core)).drained, resource_bound(ops, core))
    return replace(found, once=max(whole + found.once, 1), instructions=max(_count(ops), 1))


def _ops(blocks: Sequence[Block]) -> list[Operation]:
    return [op for block in blocks for op in ops_of(block)]


def _on_data(body: Sequence[Operation]) -> list[Operation]:
    """The accesses, and all that is computed from what they load."""
    found: dict[Operation, None] = {}
    for op in body:
        is_access = effect_of(op) in (Effect.READS, Effect.WRITES)
        if is_access or any(value.owner in found for value in operands_of(op)):
            found[op] = None
    return list(found)


def _over_paths(blocks: list[Block], flow: Flow, core: Core) -> tuple[float, int]:
    """The cycles of a trip, and how many branches between these blocks it has.

    In scalar code on an in-order core, an arm is taken to run in every other trip.
    """
    ends = (terminator_of(block) for block in blocks)
    branches = [op for op in ends if len(op.successors) > 1 and set(op.successors) <= set(blocks)]
    body = _ops(blocks)
    if not (branches and core.in_order) or any(map(_is_vector, _results(body))):
        return cycles_per_trip(body, core), len(branches)
    arms = {block for block in blocks if not flow.dominates(block, blocks[-1])}
    for branch in list(branches):
        own = [block for block in branch.successors if block in arms]
        work = [op for op in _ops(own) if isinstance(op, MachineOp)]
        if core.runs_unbranched(work) and len({(*successors(block),) for block in own}) == 1:
            branches.remove(branch)
            body.remove(branch)
            arms.difference_update(own if branch.parent not in arms else ())
    sure = [op for op in body if op.parent not in arms]
    return (cycles_per_trip(body, core) + cycles_per_trip(sure, core)) / 2, len(branches)


def _results(ops: Sequence[Operation]) -> Iterator[SSAValue]:
    return (result for op in ops for result in op.results)


def _is_vector(value: SSAValue) -> bool:
    return (cls := class_of(value)).scalable or cls.size > 8


def copy_cycles(body: Sequence[Operation], core: Core) -> float:
    """For values that are overwritten while they are needed, or change places between trips."""
    if not core.copy_cycles:
        return 0
    blocks, needed, copied = {op.parent for op in body}, set[SSAValue](), list[SSAValue]()
    for op in reversed(body):
        if isinstance(op, gmir.JumpOp) and op is body[-1]:
            places = op.destination.args
            copied += (
                new for new, old in zip(op.arguments, places) if new in places and new is not old
            )
        elif isinstance(op, MachineOp):
            copied += _overwritten_too_soon(op, needed, blocks)
        needed.update(operands_of(op))
    return sum(n * core.copy_cycles.get(file, 0) for file, n in units_of(copied).items())


def _copying_bound(body: Sequence[Operation], core: Core) -> float:
    """The cycles of the unit that makes the copies, and of the issue slots, with those."""
    if core.copy_unit is None or not (copies := copy_cycles(body, core)):
        return 0
    others = [unit for unit in core.units if unit != core.copy_unit]
    issuing = (copies + _slots(body, core)) / core.issue_width
    return max(copies / core.units[core.copy_unit] + _busiest(body, core, others), issuing)


def _overwritten_too_soon(
    op: MachineOp, needed: set[SSAValue], blocks: set[Block | None]
) -> Iterator[SSAValue]:
    def lasts(value: SSAValue) -> bool:
        return value in needed or (block_of(value) not in blocks and not producer(value, Undef))

    operands = list(zip(op.operand_slots, operands_of(op)))
    exchangeable = op.row.commutes[1:] if op.row.commutes else ()
    if all(lasts(value) for slot, value in operands if slot.name in exchangeable):
        yield from (value for slot, value in operands if slot.tied and lasts(value))


def _count(ops: Sequence[Operation]) -> int:
    return sum(isinstance(op, MachineOp) for op in ops)


def _run(ops: Sequence[Operation], core: Core, pipeline: Pipeline) -> Pipeline:
    for op in ops:
        pipeline.issue(op, core.timing(op))
    return pipeline


def cycles_per_trip(body: Sequence[Operation], core: Core) -> float:
    """In the steady state: bound by the units, by the issue width, or by a recurrence."""
    pipeline = _run(body, core, Pipeline(core))
    carried = [argument for op in body for block in op.successors for argument in block.args]

    def progress() -> list[int]:
        return [pipeline.cycle, *(pipeline.ready.get(argument, 0) for argument in carried)]

    before = progress()
    _run([*body, *body], core, pipeline)
    slowest = max(now - then for now, then in zip(progress(), before))
    return max(slowest / 2, resource_bound(body, core))


def resource_bound(ops: Sequence[Operation], core: Core) -> float:
    return max(_slots(ops, core) / core.issue_width, _busiest(ops, core))


def _slots(ops: Sequence[Operation], core: Core) -> int:
    issued = (op for op in ops if isinstance(op, MachineOp) and op.row.cost != "free")
    return sum(core.timing(op).micro_ops for op in issued)


def _busiest(ops: Sequence[Operation], core: Core, besides: Sequence[str] = ()) -> float:
    busy = defaultdict[str, float](float)
    for op in ops:
        for unit, cycles in core.timing(op).busy:
            busy[unit] += cycles
    return max((n / core.units[u] for u, n in busy.items() if u not in besides), default=0)


def _excess_pressure(function: FuncOp, blocks: list[Block], target: Target) -> Counter[str]:
    """Values that only pass through the loop do not count: they are spilled outside of it."""
    live_out = Liveness(function.body).live_out
    used = {value for block in blocks for op in ops_of(block) for value in operands_of(op)}
    peak, crowded = Counter[str](), Counter[str]()
    for block in blocks:
        peak |= peak_pressure(ops_of(block), live_out[block] & used)
        crowded |= excess_in_subsets(ops_of(block), live_out[block] & used)
    return (peak - Counter(target.convention.capacity)) | crowded
