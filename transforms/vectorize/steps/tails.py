"""Shares out a loop's range among the parts of a schedule."""

from __future__ import annotations

from functools import partial

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.quick_ops import clone
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.unroll import unroll_scalar
from vdialects.transforms.loops.surgery import (
    ENTERED,
    SCALAR,
    Values,
    copy_body,
    only_if,
    scalar_rest,
)
from vdialects.transforms.rewriting.editing import erase, vector_ops
from vdialects.transforms.vectorize.folding.tail_forms import fold_by_count
from vdialects.transforms.vectorize.schedule import Part, Parts, runs_once
from vdialects.transforms.vectorize.steps.form import Form
from vdialects.transforms.vectorize.steps.unroll import unroll_vectors

_FEW_OPS = 12
"""So many take less time to do again than to test whether any iterations are left."""


def build_scalar_parts(b: Builder, loop: vloop.ForOp, parts: Parts) -> Values:
    start, values = loop.start, loop.inits
    for part in parts:
        if part.unroll is None:
            return scalar_rest(b, loop, start, *values)
        unrolled = unroll_scalar(b, loop, part.unroll, values)
        unrolled.attributes[SCALAR] = UnitAttr()
        start, values = unrolled.end, unrolled.results
    return values


def build_vector_parts(
    b: Builder, form: Form, parts: Parts, fills: bool = False, after: Part | None = None
) -> Values:
    """With `fills`, the range fills the window of the last part. It never fills that of `after`."""
    is_entered = fills and parts[0].window is parts[-1].window
    return form.among_cells(b, lambda inits: _Chain(b, form, inits).run(parts, is_entered, after))


class _Chain:
    """Builds loop after loop. Accumulators stay vectors between two loops of the same lanes."""

    def __init__(self, b: Builder, form: Form, inits: Values) -> None:
        self.b, self.form, self.source = b, form, form.facts.loop
        self.start, self.scalars, self.values = self.source.start, inits, inits

    def run(self, parts: Parts, is_entered: bool, after: Part | None) -> Values:
        for previous, part, following in zip((after, *parts), parts, (*parts[1:], None)):
            assert part.lanes is not None
            if previous is None or previous.lanes is not part.lanes:
                self.scalars = self.values
                self.values = self.form.start(self.b, self.scalars, part.lanes)
            loop, once = self.form.at(part.lanes).loop, runs_once(part, previous)
            if part.unroll is None:
                self.values = self.masked(loop, part, once)
            else:
                self.whole(loop, part, once, is_entered and previous is None)
            if following is None or following.lanes is not part.lanes:
                self.values = self.form.finish(self.b, self.scalars, self.values)
        return self.values

    def masked(self, loop: vloop.VectorLoopOp, part: Part, once: bool) -> Values:
        b, start, inits = self.b, self.start, self.values
        if once:
            return _run_last(b, loop, start, inits)
        if self.form.facts.has_inner_loops and not (loop.lanes.scalable or part.at_most):
            return _run_counted(b, loop, start, inits)
        copy = b.place(clone(loop, {}))
        copy.operands = [start, loop.end, *inits]
        return fold_by_count(copy, part.at_most) if part.at_most else copy.results

    def whole(self, loop: vloop.VectorLoopOp, part: Part, once: bool, is_entered: bool) -> None:
        b, lanes, unroll, end = self.b, loop.lanes, part.unroll or 1, self.source.end
        start = b(o.Sub(end, lanes.minimum)) if part.overlaps else self.start
        split = {each.position: each for each in self.form.facts.carried if each.splits}
        before, further = self.values, self.form.start(b, self.scalars, lanes)
        others = {at: [further[at]] * (unroll - 1) for at in split}
        inits = [[init, *others.get(at, ())] for at, init in enumerate(before)]
        whole, pieces = unroll_vectors(b, loop, unroll, start, inits)
        whole.attributes[SCALAR] = UnitAttr()
        if not lanes.scalable and not part.overlaps:
            # Each window divides those before it, so the end does not depend on the start.
            whole.operands[1] = Builder.before(whole)(o.And(end, -part.window.minimum))
        self.start = whole.end
        if once and unroll == 1:
            runs = o.Ne(whole.end, whole.start)
            if part.overlaps:
                is_cheap = len(vector_ops(loop)) <= _FEW_OPS and not self.form.facts.has_inner_loops
                runs = None if is_cheap else o.Ne(o.And(end, lanes.minimum - 1), 0)
            self.values = self.only_trip(whole, runs)
            return
        is_first = start is self.source.start and not self.form.target.vectors.prefers_whole
        if not is_first and (unroll == 1 or not split):
            if is_entered:
                whole.attributes[ENTERED] = UnitAttr()
            self.values = [own[0] for own in pieces]
            return
        # A short run skips the merging of accumulators along with the loop. If the next loop takes
        # over its pointers, it also skips working out where this one ends.
        whole.attributes[ENTERED] = UnitAttr()

        def run_and_merge() -> Values:
            whole.detach()
            b.place(whole)
            merged = (split[at].merge(b, p) if at in split else p[0] for at, p in enumerate(pieces))
            return [whole.end, *merged]

        runs = o.ULe(whole.step, end) if is_first else o.Ne(whole.end, start)
        reached, *self.values = only_if(b, runs, run_and_merge, [start, *before])
        self.start = reached if is_first else whole.end

    def only_trip(self, whole: vloop.ForOp, runs: o.Term | None) -> Values:
        trip = partial(surgery.copy_body, self.b, whole, (whole.start, *whole.inits))
        results = trip() if runs is None else only_if(self.b, runs, trip, whole.inits)
        erase(whole)
        return results


def _trip(
    b: Builder, loop: vloop.VectorLoopOp, index: SSAValue, count: SSAValue, carried: Values
) -> Values:
    active = b(o.LaneMask(0, count), kind_of(loop.active))
    return copy_body(b, loop, (index, count, active, *carried))


def _run_last(b: Builder, loop: vloop.VectorLoopOp, start: SSAValue, inits: Values) -> Values:
    """`start` is after the last whole vector of a range from 0."""
    count = b(o.And(loop.end, loop.lanes.minimum - 1))
    return only_if(b, o.Ne(count, 0), lambda: _trip(b, loop, start, count, inits), inits)


def _run_counted(b: Builder, loop: vloop.VectorLoopOp, start: SSAValue, inits: Values) -> Values:
    """As a plain loop, which leaves a hardware counter to the loops inside it."""
    lanes, left, kind = loop.lanes.minimum, b(o.Sub(loop.end, start)), kind_of(start)
    trips = b(o.Add(o.UDiv(left, lanes), o.UMin(o.URem(left, lanes), 1)))
    plain = b.insert(vloop.ForOp(b(0, kind), trips, b(1, kind), inits))
    with b.inside(plain.body):
        first = b(o.Add(start, o.Mul(plain.index, lanes)))
        count = b(o.UMin(o.Sub(loop.end, first), lanes))
        b.insert(vloop.YieldOp(*_trip(b, loop, first, count, plain.carried)))
    return plain.results
