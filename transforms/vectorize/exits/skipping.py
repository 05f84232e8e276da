"""Vector code that takes a general loop forward, to just before the iteration that leaves.

It may also stop sooner: at the end of a page, say. The scalar loop goes on from wherever it stops,
so only that decides about exits and computes what they give.
"""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Lanes, i1, kind_of
from vdialects.transforms.analysis.assumptions import Apart, Extent, TripsBelow, WindowWithin
from vdialects.transforms.analysis.overlap import all_of
from vdialects.transforms.loops.surgery import Values, only_if
from vdialects.transforms.target.legality import Unsupported
from vdialects.transforms.vectorize.exits.probes import Probe
from vdialects.transforms.vectorize.exits.runs import Run, least
from vdialects.transforms.vectorize.exits.trips import Probing, Template, Whole
from vdialects.transforms.vectorize.steps.form import Form

Limit = SSAValue | None
_CHECKED_TRIPS = 1024
"""An overlap check covers this many at a time, since a limit may lie far beyond the exit."""


@dataclass(frozen=True)
class Skip:
    run: Run
    form: Form
    probe: Probe
    template: Template
    counts_lanes: bool
    """Each trip takes a number of lanes. Otherwise it probes whole vectors, even past the limit."""
    finishes: bool
    """It also does the iterations before the stop in the last vector."""

    @property
    def lanes(self) -> Lanes:
        return self.template.loop.lanes

    @property
    def may_stall(self) -> bool:
        """Whether it may do nothing for several iterations in a row that take no exit."""
        readings = self.probe.readings.values()
        is_bounded = any(
            r.within or r.scouted_by or r.aligns or r.page_of is not None for r in readings
        )
        is_bounded |= not self.counts_lanes and any(each.first_faulting for each in readings)
        is_checked = bool(self.probe.assumptions) or self.form.facts.max_window is not None
        return is_checked or is_bounded or not self.finishes

    def pause(self, b: Builder, done: SSAValue) -> Expression:
        """After it did so many iterations and the scalar code one: how many more that should do."""
        for reading in self.probe.aligned[:1]:
            step = reading.span(self.lanes) // self.lanes.minimum
            ahead = b(o.UDiv(reading.bytes_to_alignment(b, self.lanes), step))
            ahead = b.resize(ahead, kind_of(done).bits, signed=False)
            return o.And(o.Add(ahead, o.Not(done)), self.lanes.minimum - 1)
        return o.Select(o.Eq(done, 0), b.lane_count(self.lanes, kind_of(done)), 0)

    def build(self, b: Builder) -> Values:
        """Gives how many iterations it did, and then the run's carried values but the stops."""
        if any(each.span(self.lanes) > each.granule for each in self.probe.aligned):
            raise Unsupported(f"the target cannot read {self.lanes} lanes ahead", self.run.loop)
        done: list[SSAValue] = []

        def vectors(inits: list[SSAValue]) -> Values:
            count, *values = self._unless_empty(b, inits)
            done.append(count)
            return values

        values = self.form.among_cells(b, vectors)
        return done[0], *values[: self.run.stops.start]

    def _unless_empty(self, b: Builder, inits: list[SSAValue]) -> Values:
        form, kind = self.form, kind_of(self.run.loop.index)
        lanes, end = b.lane_count(self.lanes, kind), self._end(b)
        room = least(b, [each.room(b) for each in dict.fromkeys(self.probe.readings.values())])
        if self.counts_lanes:
            until = least(b, [end, room])
        else:
            until = least(b, [end if self.finishes else self._whole(b, end), self._whole(b, room)])
        conditions = [] if until is None else [b(o.Ne(until, 0))]
        conditions += (b(o.Eq(e.bytes_to_alignment(b, self.lanes), 0)) for e in self.probe.aligned)
        windows = [WindowWithin(form.facts.max_window)] if form.facts.max_window else []
        extent = Extent(end or self.run.loop.end, lanes)
        conditions += (check.holds(b, extent) for check in (*self.probe.assumptions, *windows))

        def vectors() -> Values:
            values = form.start(b, inits, self.lanes)
            loop = self._counted_trips if self.counts_lanes else self._whole_trips
            done, rest, *carried = loop(b, until, end, [values[at] for at in self.template.kept])
            done, *carried = self._finish(b, done, rest, carried)
            for at, value in zip(self.template.kept, carried):
                values[at] = value
            return done, *form.finish(b, inits, values)

        return only_if(b, all_of(b, conditions), vectors, [b(0, kind), *inits])

    def _end(self, b: Builder) -> Limit:
        assumed = self.probe.assumptions
        caps = [_CHECKED_TRIPS for check in assumed if isinstance(check, Apart)]
        caps += [check.limit - 1 for check in assumed if isinstance(check, TripsBelow)]
        cap = b(min(caps), kind_of(self.run.loop.index)) if caps else None
        return least(b, [self.run.limit, cap])

    def _whole(self, b: Builder, count: Limit) -> Limit:
        """A whole vector fits in `count` iterations if it starts below this."""
        others = count and b(o.Add(b.lane_count(self.lanes, kind_of(count)), -1))
        return count and b(o.Sub(o.UMax(count, others), others))

    def _count(self, b: Builder, wanted: SSAValue) -> SSAValue:
        if self.lanes.scalable:
            return b(o.ChooseCount(wanted, lanes=self.lanes.minimum))
        return b(o.UMin(wanted, self.lanes.minimum))

    def _counted_trips(self, b: Builder, until: Limit, end: Limit, inits: Values) -> Values:
        """Gives the iterations done, how many more take no exit, and the carried values."""
        zero = b(0, kind_of(self.run.loop.index))
        loop = b.insert(vloop.LoopOp([zero, *inits], [v.type for v in (zero, zero, *inits)]))
        index, *carried = loop.carried
        with b.inside(loop.body):
            asked = until and self._count(b, b(o.Sub(until, index)))
            probing = Probing(b, self.template, (index, asked, carried), None)
            count = probing.count or b.lane_count(self.lanes, kind_of(index))
            first = b(o.FirstLane(probing.stopping_lanes()), kind_of(index))
            b.insert(vloop.ExitOp(b(o.ULt(first, count)), index, first, *carried))
            values = self.template.do_work(b, (index, probing.count, carried), probing.values)
            following = b(o.Add(index, count))
            if until is not None:
                b.insert(vloop.ExitOp(b(o.Eq(following, until)), following, zero, *values))
            b.insert(vloop.YieldOp(following, *values))
        return loop.results

    def _whole_trips(self, b: Builder, until: Limit, end: Limit, inits: Values) -> Values:
        """The same. The next index does not wait for the data, and lanes are counted afterwards."""
        kind, has_work = kind_of(self.run.loop.index), bool(self.template.work)
        zero, lanes = b(0, kind), b.lane_count(self.lanes, kind)
        everywhere = b(-1, kind_of(self.template.loop.active))
        loop = b.insert(vloop.LoopOp([zero, *inits], [v.type for v in (zero, everywhere, *inits)]))
        index, *carried = loop.carried

        def leave_if(condition: o.Term, hits: SSAValue = everywhere) -> None:
            b.insert(vloop.ExitOp(b(condition, i1), index, hits, *carried))

        with b.inside(loop.body):
            probing = Probing(b, self.template, (index, None, carried), Whole(end, leave_if))
            hits = probing.stopping_lanes()
            leave_if(o.AnyLane(hits), hits)
            if end is not None and has_work and self.finishes:
                leave_if(o.ULe(self._whole(b, end), index), hits)
            values = self.template.do_work(b, (index, None, carried), probing.values)
            following = b(o.Add(index, lanes))
            if until is not None:
                b.insert(vloop.ExitOp(b(o.ULe(until, following)), following, everywhere, *values))
            b.insert(vloop.YieldOp(following, *values))
        done, hits, *carried = loop.results
        rest = b(o.FirstLane(hits), kind)
        if end is None:
            return done, rest, *carried
        if has_work:
            return done, b(o.UMin(rest, o.Sub(end, done))), *carried
        return b(o.UMin(o.Add(done, rest), end)), zero, *carried

    def _finish(self, b: Builder, done: SSAValue, rest: SSAValue, carried: Values) -> Values:
        if not self.template.work:
            return b(o.Add(done, rest)), *carried

        def step() -> Values:
            count = self._count(b, rest) if self.counts_lanes else rest
            values = self.template.do_work(b, (done, count, carried), {}, not self.counts_lanes)
            return b(o.Add(done, count)), *values

        before = [done, *carried]
        return only_if(b, o.Ne(rest, 0), step, before) if self.finishes else before
