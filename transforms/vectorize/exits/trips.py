"""One trip of a widened run, in two halves: the probe, and the work that it allows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, options_of
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.slices import dependents, makers
from vdialects.transforms.loops.surgery import Copy, Values, clone_op, only_if
from vdialects.transforms.rewriting.editing import (
    effect_of,
    may_trap,
    values_in,
    vector_ops,
    writes,
)
from vdialects.transforms.vectorize.body import Body
from vdialects.transforms.vectorize.exits.probes import Probe, Reading
from vdialects.transforms.vectorize.exits.sets import SetWalk

Trip = tuple[SSAValue, SSAValue | None, Values]
"""Its index, its count unless it takes a whole vector, and the carried values."""


class Template:
    """The vector body of a run, sorted into what each half needs."""

    def __init__(self, body: Body, probe: Probe, members: SetWalk | None) -> None:
        self.members, self.loop = members, body.loop
        self.readings = {body.accesses[op]: each for op, each in probe.readings.items()}
        self.stops = [body.outgoing(stop) for stop in probe.stops]
        self.kept = [at for at in range(len(self.loop.inits)) if at not in probe.stops]
        """The positions of the carried values that are no stops."""
        self.following = [self.loop.terminator.operands[at] for at in self.kept]
        stores = [op for op in self.loop.body.ops if any(map(writes, op.walk()))]
        self.work = makers([*stores, *(value.owner for value in self.following)], self.loop.body)

    def for_each_member(self, ops: Sequence[Operation]) -> list[Operation]:
        """Those of `ops` that depend on the member of the set."""
        varying = dependents(values_in(self.members.loop) if self.members else (), ops)
        return [op for op in ops if op.results[0] in varying]

    def reads_whole(self, op: Primitive) -> bool:
        """Whether it is a load that a probe of whole vectors does in every lane."""
        reading = self.readings.get(op)
        return reading is not None and not (reading.is_masked or reading.first_faulting)

    def do_work(self, b: Builder, trip: Trip, probed: Copy, reads_whole: bool = False) -> Values:
        """Gives the next carried values."""
        # A mask of the probe may have more lanes than the work does.
        values = {old: new for old, new in probed.items() if not kind_of(old).is_mask}
        values |= self.arguments(b, trip)
        for op in self.work:
            if reads_whole and isinstance(op, Primitive) and self.reads_whole(op):
                values[op.result] = _read_ahead(b, op, values, None)
            elif not op.results or any(result not in values for result in op.results):
                clone_op(b, op, values)
        return [values.get(value, value) for value in self.following]

    def arguments(self, b: Builder, trip: Trip) -> Copy:
        loop, (index, count, carried) = self.loop, trip
        active = b(-1 if count is None else o.LaneMask(0, count), kind_of(loop.active))
        control = index, count or b.lane_count(loop.lanes, kind_of(index)), active
        own = (*loop.body.args[: len(control)], *(loop.carried[at] for at in self.kept))
        return Copy(zip(own, (*control, *carried)))


def _read_ahead(b: Builder, load: Primitive, values: Copy, mask: SSAValue | None) -> SSAValue:
    inputs = (values.get(value, value) for value in load.inputs)
    return b(load.opcode(*inputs, **options_of(load, flags=load.flags | {"ahead"}, mask=mask)))


@dataclass(frozen=True)
class Whole:
    """What a probe of whole vectors needs."""

    end: SSAValue | None
    """It may go past this."""
    give_up_if: Callable[[o.Term], None]


class Probing:
    """Builds the probe."""

    def __init__(self, b: Builder, template: Template, trip: Trip, whole: Whole | None) -> None:
        self.b, self.template, self.index, self.whole = b, template, trip[0], whole
        self.count = trip[1]
        """The lanes that have been read so far, if that may be fewer than all."""
        self.hits: SSAValue | None = None
        self.scouted, self.values = set[Reading](), template.arguments(b, trip)
        for stop in template.stops:
            ops = makers([stop.owner], template.loop.body)
            repeated = template.for_each_member(ops)
            for op in ops:
                if op.results[0] not in self.values and op not in repeated:
                    self._build(op)
            self._stop_at(self._for_any_member(stop, repeated) if repeated else self.values[stop])

    @property
    def active(self) -> SSAValue:
        return self.values[self.template.loop.active]

    def stopping_lanes(self) -> SSAValue:
        return self.b(o.And(self.active, self.hits))

    def _for_any_member(self, stop: SSAValue, test: Sequence[Operation]) -> SSAValue:
        b, members = self.b, self.template.members
        assert members is not None

        def add_hits(hits: SSAValue, member: Copy) -> SSAValue:
            values = self.values | member
            for op in test:
                clone_op(b, op, values)
            return b(o.Or(hits, values[stop]))

        return members.fold(b, b(0, kind_of(stop)), add_hits)

    def _stop_at(self, lanes: SSAValue) -> None:
        self.hits = lanes if self.hits is None else self.b(o.Or(self.hits, lanes, mask=self.active))

    def _activate(self, lanes: o.Term) -> None:
        self.values[self.template.loop.active] = self.b(lanes, kind_of(self.active))

    def _build(self, op: Operation) -> None:
        if isinstance(op, Primitive) and op in self.template.readings:
            self.values[op.result] = self._load(op, self.template.readings[op])
        elif op.regions or (effect_of(op) is not o.Effect.NONE and op.dialect_name() == "vloop"):
            self._for_all_lanes(op)
        elif isinstance(op, Primitive) and may_trap(op):
            self.values[op.result] = self._divide(op)
        else:
            clone_op(self.b, op, self.values)

    def _for_all_lanes(self, op: Operation) -> None:
        """An inner loop or a scalar access happens if the first lane gets that far."""
        b, readings = self.b, self.template.readings
        for inner in (each for each in vector_ops(op) if each in readings):
            self._scout(readings[inner])

        def build() -> Sequence[SSAValue]:
            copy = clone_op(b, op, self.values)
            for old, new in zip(vector_ops(op), vector_ops(copy)):
                if old in readings:
                    new.flags |= {"ahead"}
            return copy.results

        if self.hits is None:
            build()
            return
        reached = o.And(self.active, b(o.BreakBefore(self.hits, mask=self.active)))
        blanks = [b(0, kind_of(result)) for result in op.results]
        self.values |= zip(op.results, only_if(b, o.AnyLane(b(reached)), build, blanks))

    def _scout(self, reading: Reading) -> None:
        if self.whole and reading not in self.scouted:
            self.scouted.add(reading)
            for may_fault in reading.scout(self.b, self.index, self.template.loop.lanes):
                self.whole.give_up_if(may_fault)

    def _reached(self, op: Primitive, exactly: bool) -> SSAValue:
        """The lanes of the op before the first stop so far; `exactly`, also before any end."""
        b, loop, rest = self.b, self.template.loop, list[SSAValue]()
        if exactly and self.whole and self.whole.end:
            self._activate(o.LaneMask(self.index, self.whole.end))
        if self.hits is not None:
            rest.append(b(o.BreakBefore(self.hits, mask=self.active)))
        if op.mask is not None and op.mask is not loop.active:
            guarded = producer(op.mask, o.And)
            guard = guarded.inputs[1] if guarded and guarded.inputs[0] is loop.active else op.mask
            rest.append(self.values.get(guard, guard))
        own = b(o.And(*rest)) if len(rest) == 2 else next(iter(rest), None)
        return self.active if own is None else b(o.And(self.active, own))

    def _load(self, op: Primitive, reading: Reading) -> SSAValue:
        b, mask = self.b, self.active
        self._scout(reading)
        if reading.follows_stops and self.whole and self.hits and not reading.is_masked:
            # The scalar loop is sure to read the first lane only if it gets that far.
            self.whole.give_up_if(o.AnyLane(self.hits))
        if reading.is_masked:
            mask = self._reached(op, exactly=not reading.first_faulting)
        if not reading.first_faulting:
            return _read_ahead(b, op, self.values, mask)
        address = self.values.get(op.address, op.address)
        loaded = b(o.LoadFirstFaulting(address, mask=mask), op.kind)
        count = b(o.LoadedCount(loaded), kind_of(self.index))
        if self.whole:
            self.whole.give_up_if(o.Ne(count, b.lane_count(op.kind.vector_lanes, kind_of(count))))
        else:
            self.count = count if self.count is None else b(o.UMin(count, self.count))
            self._activate(o.LaneMask(0, self.count))
        return loaded

    def _divide(self, op: Primitive) -> SSAValue:
        """A lane that might trap is a stop, and so is left to the scalar code."""
        b, mask = self.b, self._reached(op, exactly=True)
        dividend, divisor = (self.values.get(value, value) for value in op.inputs)
        is_signed = op.opcode.reads_as == "signed"
        risky = b(o.ULe(o.Add(divisor, 1), 1) if is_signed else o.Eq(divisor, 0))
        self._stop_at(b(o.And(mask, risky)))
        return b(op.opcode(dividend, b(o.Select(risky, 1, divisor)), mask=mask))
