"""The modelled time of a scheduled function that consists of one loop and its set-up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.flow import Flow, Liveness, Loop
from vdialects.transforms.machine.pressure import excess_in_subsets, peak_pressure
from vdialects.transforms.machine.timing import Core, Pipeline
from vdialects.transforms.targets.target import Target

_CONTROL_UNITS = ("alu", "branch")
_MISPREDICTION = 3
"""What a branch on data loses on average."""


@dataclass(frozen=True)
class Estimate:
    per_trip: float
    once: float
    """Cycles before and after the loop, and for filling the pipeline."""
    in_loop: int
    instructions: int
    spills: int
    """Units of registers that do not fit."""
    core: Core
    is_saturated: bool
    """A unit that the loop's control does not use is always busy, so unrolling gains nothing."""


def estimate(function: FuncOp, target: Target) -> Estimate:
    flow, core = Flow(function.body), target.core
    everything = [op for block in flow.order for op in block.ops]
    blocks = flow.loops[0].blocks if flow.loops else []
    body = [op for block in blocks for op in block.ops]
    excess = _excess_pressure(function, blocks, target)
    steady = cycles_per_trip(body, core)
    per_trip = steady + _losses(blocks, excess, core)
    whole = max(_run(everything, core, Pipeline(core)).drained, _resource_bound(everything, core))
    return Estimate(
        per_trip,
        max(whole - steady, 1),
        _count(body),
        max(_count(everything), 1),
        excess.total(),
        core,
        not core.in_order and per_trip <= _busiest(body, core, besides=_CONTROL_UNITS),
    )


@dataclass(frozen=True)
class LoopEstimate:
    per_trip: float
    """Without the loops inside it."""
    inner: tuple[LoopEstimate, ...]
    spills: int


def estimate_nest(function: FuncOp, target: Target) -> LoopEstimate:
    """The function, as a loop of one trip around its outermost loops."""
    flow = Flow(function.body)

    def of(loop: Loop | None) -> LoopEstimate:
        blocks = [block for block in flow.order if flow.loop_of.get(block) is loop]
        inner = tuple(of(each) for each in flow.loops if each.parent is loop)
        excess = Counter[str]() if inner else _excess_pressure(function, blocks, target)
        cycles = cycles_per_trip([op for block in blocks for op in block.ops], target.core)
        spills = excess.total() + sum(each.spills for each in inner)
        return LoopEstimate(cycles + _losses(blocks, excess, target.core), inner, spills)

    return of(None)


def _losses(blocks: list[Block], excess: Counter[str], core: Core) -> float:
    """To branches between these blocks, and to spills."""
    ops = (op for block in blocks for op in block.ops)
    branches = sum(len(op.successors) > 1 and set(op.successors) <= set(blocks) for op in ops)
    spilling = sum(units * core.spill_cycles.get(file, 0) for file, units in excess.items())
    return _MISPREDICTION * branches + spilling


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
    return max(slowest / 2, _resource_bound(body, core))


def _resource_bound(ops: Sequence[Operation], core: Core) -> float:
    return max(_count(ops) / core.issue_width, _busiest(ops, core))


def _busiest(ops: Sequence[Operation], core: Core, besides: Sequence[str] = ()) -> float:
    busy = Counter[str]()
    for op in ops:
        for unit, cycles in core.timing(op).busy:
            busy[unit] += cycles
    return max((n / core.units[u] for u, n in busy.items() if u not in besides), default=0)


def _excess_pressure(function: FuncOp, blocks: list[Block], target: Target) -> Counter[str]:
    """Values that only pass through the loop do not count: they are spilled outside of it."""
    live_out = Liveness(function.body).live_out
    used = {value for block in blocks for op in block.ops for value in op.operands}
    peak, crowded = Counter[str](), Counter[str]()
    for block in blocks:
        peak |= peak_pressure(ops_of(block), live_out[block] & used)
        crowded |= excess_in_subsets(ops_of(block), live_out[block] & used)
    return (peak - Counter(target.convention.capacity)) | crowded
