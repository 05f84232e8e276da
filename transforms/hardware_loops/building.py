"""Rebuilds a counted loop as a `hwloop.loop`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import hwloop, vloop
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import constant_of, producer
from vdialects.transforms.analysis.ranges import fits, unsigned_range
from vdialects.transforms.loops.surgery import ENTERED, build_if, move_body
from vdialects.transforms.rewriting.editing import erase, replace
from vdialects.transforms.target.vectors import Tail
from vdialects.transforms.vectorize.folding.tail_forms import BY_MASK, advance_by_whole_vectors

Values = Sequence[SSAValue]


def _rebuild(
    loop: vloop.CountedLoop,
    setter: hwloop.SetCounter,
    stride: SSAValue,
    begin: Callable[[Builder, SSAValue], Values],
) -> None:
    """`begin` takes the counter, and gives the arguments of the body that follow the index."""
    b = Builder.before(loop)
    b.insert(setter)

    def repeat() -> Values:
        inits = [setter.count, loop.start, *loop.inits]
        counted = b.insert(hwloop.LoopOp(setter, inits, loop.result_types))
        counter, index, *carried = counted.carried
        with b.inside(counted.body):
            end = loop.terminator
            move_body(loop.body, counted.body, [index, *begin(b, counter), *carried])
            results = list(end.values)
            erase(end)
            following = b((o.PtrAdd if kind_of(index).is_pointer else o.Add)(index, stride))
            done, left = b.insert(hwloop.DecrementOp(counter)).results
            b.insert(vloop.ExitOp(done, *results))
            b.insert(vloop.YieldOp(left, following, *results))
        return counted.results

    if setter.runs is None:
        replace(loop, repeat())
    else:
        replace(loop, build_if(b, setter.runs, repeat, lambda: loop.inits, loop.results).results)


def _may_be_skipped(loop: vloop.CountedLoop, count: SSAValue) -> bool:
    return ENTERED not in loop.attributes and unsigned_range(count).low == 0


def _distance(b: Builder, start: SSAValue, end: SSAValue) -> SSAValue:
    if kind_of(start).is_pointer:
        start, end = (b(o.Bitcast(bound), kind_of(bound).as_integer) for bound in (start, end))
    return end if constant_of(start) == 0 else b(o.Sub(end, start))


def trip_count(b: Builder, loop: vloop.ForOp, bits: int) -> SSAValue | None:
    """In `bits`, or None if it may not fit. The step must be a constant other than zero."""
    step = constant_of(loop.step)
    assert step
    span = _distance(b, *((loop.start, loop.end) if step > 0 else (loop.end, loop.start)))
    rounded = producer(span, o.And) if abs(step).bit_count() == 1 else None
    if rounded and constant_of(rounded.inputs[1]) == -abs(step):
        span = rounded.inputs[0]  # The division rounds down as well.
    trips = span if abs(step) == 1 else b(o.UDiv(span, abs(step)))
    if kind_of(trips).bits > bits and not fits(trips, bits, signed=False):
        return None
    return b.resize(trips, bits, signed=False)


def count_iterations(loop: vloop.ForOp, trips: SSAValue) -> None:
    setter = hwloop.SetIterationsOp(trips, tests=_may_be_skipped(loop, trips))
    _rebuild(loop, setter, loop.step, lambda b, counter: ())


def by_hardware(counter_bits: int) -> Tail:
    """The counter holds the elements that are left, and gives the mask."""

    def fold(loop: vloop.VectorLoopOp) -> None:
        b, kind = Builder.before(loop), kind_of(loop.index)
        total = _distance(b, loop.start, loop.end)
        if loop.lanes.scalable or (
            kind.bits > counter_bits and not fits(total, counter_bits, signed=False)
        ):
            BY_MASK.fold(loop)
            return
        total, lanes = b.resize(total, counter_bits, signed=False), b(loop.lanes.minimum, kind)
        advance_by_whole_vectors(loop, lanes)

        def begin(b: Builder, counter: SSAValue) -> Values:
            count = b.resize(b(o.UMin(counter, loop.lanes.minimum)), kind.bits, signed=False)
            return count, b.insert(hwloop.ActiveMaskOp(loop.lanes, counter)).mask

        setter = hwloop.SetElementsOp(total, loop.lanes, tests=_may_be_skipped(loop, total))
        _rebuild(loop, setter, lanes, begin)

    return Tail(fold, counts_up=False)
