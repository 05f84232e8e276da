"""The ways to fold a vector loop's tail. A target picks one."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.conditions import literals
from vdialects.transforms.analysis.ranges import MAX_VSCALE, signed_range, unsigned_range
from vdialects.transforms.analysis.slices import makers
from vdialects.transforms.loops.surgery import Values, copy_body, move_body, only_if
from vdialects.transforms.rewriting.editing import effect_of, erase, nested_ops, replace
from vdialects.transforms.target.vectors import Tail, Vectors

Begin = Callable[[Values], Values]
"""From a trip's control values: its index, count and active lanes."""
End = Callable[[Values, SSAValue], tuple[Values, SSAValue]]
"""From those and its count: the next control values, and whether the loop is done."""
FROM_ZERO = "vd.from_zero"
"""On a vector loop: it does part of a loop from 0, which never gets near the end of 64 bits."""


def _lower(
    loop: vloop.VectorLoopOp, b: Builder, runs: SSAValue, control: Values, begin: Begin, end: End
) -> Values:
    """Rewrites the loop as a test at the bottom that carries `control` besides its own values."""

    def repeat() -> Values:
        lowered = b.insert(vloop.LoopOp([*control, *loop.inits], loop.result_types))
        current, carried = lowered.carried[: len(control)], lowered.carried[len(control) :]
        with b.inside(lowered.body):
            index, count, active = begin(current)
            last = loop.terminator
            move_body(loop.body, lowered.body, [index, count, active, *carried])
            results = list(last.values)
            erase(last)
            following, done = end(current, count)
            b.insert(vloop.ExitOp(done, *results))
            b.insert(vloop.YieldOp(*following, *results))
        return lowered.results

    replace(loop, results := only_if(b, runs, repeat, loop.inits))
    return results


def advance_by_whole_vectors(loop: vloop.VectorLoopOp, lanes: SSAValue) -> None:
    """If only the last iteration can be short, what merely prepares the next has a fixed step."""
    *ops, end = loop.body.ops
    kept = [value.owner for value, result in zip(end.operands, loop.results) if result.uses]
    effects = [op for op in ops if effect_of(op) is not o.Effect.NONE]
    needed = {op for outer in (end, *makers([*kept, *effects], loop.body)) for op in outer.walk()}
    loop.count.replace_uses_with_if(lanes, lambda use: use.operation not in needed)


def _is_within(mask: SSAValue | None, active: SSAValue) -> bool:
    return mask is not None and (active, True) in literals(mask)


def _may_run_empty(loop: vloop.VectorLoopOp) -> bool:
    """Whether an iteration without an active lane changes nothing."""
    for op in list(nested_ops(loop))[:-1]:
        if not isinstance(op, Primitive):
            return False
        if op.effect is not o.Effect.NONE and not _is_within(op.mask, loop.active):
            return False
    for old, new, result in zip(loop.carried, loop.terminator.values, loop.results):
        kept, dot = producer(new, o.Select), producer(new, *o.DOTS)
        if dot and dot.inputs[0] is old and _is_within(dot.mask, loop.active):
            continue
        stays = kept and kept.inputs[2] is old and _is_within(kept.inputs[0], loop.active)
        if result.uses and not stays:
            return False
    return not loop.count.uses


def _may_step_past_the_top(loop: vloop.VectorLoopOp) -> bool:
    """Whether the index may wrap when it takes a whole step from its last value."""
    bits = kind_of(loop.index).bits
    if bits == 64 and FROM_ZERO in loop.attributes:
        return False
    return unsigned_range(loop.end).high + loop.lanes.at(MAX_VSCALE) >= 1 << bits


def _fold_by_mask(loop: vloop.VectorLoopOp) -> None:
    b, mask = Builder.before(loop), kind_of(loop.active)
    lanes = b.lane_count(loop.lanes, kind_of(loop.index))
    advance_by_whole_vectors(loop, lanes)

    # The same lanes remain of the range from the old index to a step before the end.
    earlier_end = b(o.Sub(o.UMax(loop.end, lanes), lanes)) if _may_step_past_the_top(loop) else None

    def begin(control: Values) -> Values:
        index, active = control
        return index, b(o.UMin(o.Sub(loop.end, index), lanes)), active

    def advance(control: Values, count: SSAValue) -> tuple[Values, SSAValue]:
        index = b(o.Add(control[0], lanes))
        bounds = (index, loop.end) if earlier_end is None else (control[0], earlier_end)
        active = b(o.LaneMask(*bounds), mask)
        return (index, active), b(o.Not(o.AnyLane(active, kind=i1)))

    first = b(o.LaneMask(loop.start, loop.end), mask)
    start, end = signed_range(loop.start), signed_range(loop.end)
    is_entered = start.low >= 0 and start.high < end.low
    runs = b(-1 if is_entered or _may_run_empty(loop) else o.AnyLane(first), i1)
    _lower(loop, b, runs, (loop.start, first), begin, advance)


def fold_by_count(loop: vloop.VectorLoopOp, most: Expression | None = None) -> Values:
    """A trip takes the `most` lanes, if that is fewer than all. Gives the results."""
    b, mask = Builder.before(loop), kind_of(loop.active)
    lanes = b.lane_count(loop.lanes, kind_of(loop.index))
    if most is None:
        advance_by_whole_vectors(loop, lanes)
    else:
        # Such a loop is folded as it is built, before anything uses its results.
        lanes = b(o.UMin(lanes, most))

    def begin(control: Values) -> Values:
        count = b(o.UMin(o.Sub(loop.end, control[0]), lanes))
        return control[0], count, b(o.LaneMask(0, count), mask)

    def advance(control: Values, count: SSAValue) -> tuple[Values, SSAValue]:
        return (b(o.Add(control[0], lanes)),), b(o.ULe(o.Sub(loop.end, control[0]), lanes))

    return _lower(loop, b, b(o.ULt(loop.start, loop.end)), (loop.start,), begin, advance)


def _fold_by_length(loop: vloop.VectorLoopOp) -> None:
    b, mask = Builder.before(loop), kind_of(loop.active)

    def begin(control: Values) -> Values:
        index, remaining = control
        count = b(o.ChooseCount(remaining, lanes=loop.lanes.minimum))
        return index, count, b(o.LaneMask(0, count), mask)

    def advance(control: Values, count: SSAValue) -> tuple[Values, SSAValue]:
        index, remaining = b(o.Add(control[0], count)), b(o.Sub(control[1], count))
        return (index, remaining), b(o.Eq(remaining, 0))

    if not loop.lanes.scalable or loop.lanes.minimum.bit_count() != 1:
        _fold_by_mask(loop)
        return
    total = b(o.Sub(loop.end, loop.start))
    _lower(loop, b, b(o.Ne(total, 0)), (loop.start, total), begin, advance)


def fold_known_count(loop: vloop.VectorLoopOp, vectors: Vectors) -> bool:
    """Makes it a single step, or a loop on whole vectors. False if it is neither."""
    start, end, kind = unsigned_range(loop.start), unsigned_range(loop.end), kind_of(loop.index)
    if start.low < start.high or end.low < end.high or loop.exits:
        return False
    trips, lanes = end.low - start.low, loop.lanes.at(vectors.least_vscale)
    is_exact = vectors.known_vscale is not None
    if trips <= 0 or (trips > lanes and (trips % lanes or not is_exact)):
        return False
    b, mask = Builder.before(loop), kind_of(loop.active)
    count = b(min(trips, lanes), kind)
    active = b(o.LaneMask(0, count) if trips < lanes or not is_exact else -1, mask)
    if trips <= lanes:
        replace(loop, copy_body(b, loop, (loop.start, count, active, *loop.inits)))
        return True
    whole = b.insert(vloop.ForOp(loop.start, loop.end, count, loop.inits))
    with b.inside(whole.body):
        b.insert(vloop.YieldOp(*copy_body(b, loop, (whole.index, count, active, *whole.carried))))
    replace(loop, whole.results)
    return True


def fold_single_trip(loop: vloop.VectorLoopOp, vectors: Vectors) -> bool:
    """False unless it starts at 0 and cannot need a second trip."""
    most = loop.lanes.at(vectors.least_vscale)
    if constant_of(loop.start) != 0 or unsigned_range(loop.end).high > most or loop.exits:
        return False
    b = Builder.before(loop)

    def trip() -> Values:
        active = b(o.LaneMask(0, loop.end), kind_of(loop.active))
        return copy_body(b, loop, (loop.start, loop.end, active, *loop.inits))

    replace(loop, only_if(b, o.Ne(loop.end, 0), trip, loop.inits))
    return True


BY_MASK = Tail(_fold_by_mask, counts_up=True)
"""Every iteration but the last is full, and the mask for the next one is also the exit test."""
BY_COUNT = Tail(fold_by_count, counts_up=True)
"""Every iteration but the last is full, and makes its mask from the number that remain."""
BY_LENGTH = Tail(_fold_by_length, counts_up=False, fills_trips=False)
"""The hardware chooses each count from what remains."""
