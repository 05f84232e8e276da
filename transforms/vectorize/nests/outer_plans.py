"""The plans for an outer loop as the vector loop: how to build them, and which are worth timing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Block, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.isa.registers import RegisterClass
from vdialects.dialects.kinds import Kind, Lanes, i1, integer, kind_of
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.loops import surgery
from vdialects.transforms.machine.estimate import LoopEstimate, estimate_nest
from vdialects.transforms.machine.legality import Unsupported
from vdialects.transforms.rewriting.editing import erase_dead, nested_ops
from vdialects.transforms.targets.target import Target
from vdialects.transforms.vectorize.costs import as_function, lowered
from vdialects.transforms.vectorize.nests.costs import Cost, cache_losses, repeated
from vdialects.transforms.vectorize.nests.nest import children_of, loop_around, loops_in
from vdialects.transforms.vectorize.nests.origins import Origin, Trips, origin_of
from vdialects.transforms.vectorize.nests.preparation import prepared
from vdialects.transforms.vectorize.nests.uniformity import Uniformity
from vdialects.transforms.vectorize.nests.widening import Window, widen_iteration
from vdialects.transforms.vectorize.plans import Part, Plan
from vdialects.transforms.vectorize.refusal import Refusal
from vdialects.transforms.vectorize.tails import FROM_ZERO
from vdialects.transforms.vectorize.timed_parts import known_trips
from vdialects.transforms.vectorize.trial import lane_choices

_MOST_VECTORS = 4
"""Enough independent chains to hide the latency of an add."""
_SPARE_VECTORS = 2
"""Beside the accumulators: an operand and a product."""
_FEW_SPILLS = 4
_LARGEST_BODY = 160
"""In ops, with all its copies."""
_LANE_BY_LANE = (o.StridedLoad, o.StridedStore, o.Gather, o.Scatter)
_WAITING = 1.5
"""How many more trips the slowest lane of a divergent loop takes than the average one."""


def build_outer_plan(
    b: Builder, scalar: vloop.ForOp, source: vloop.ForOp, plan: Plan
) -> Sequence[SSAValue]:
    """`source` is the prepared copy of `scalar`."""
    start, values = scalar.start, scalar.inits
    for part in plan:
        if part.lanes is None:
            built = b.place(scalar.clone())
            built.operands = [start, scalar.end, scalar.step, *values]
            built.attributes.pop(surgery.ENTERED, None)
        elif part.unroll is None and not part.lanes.scalable:
            # As a plain loop, it leaves a hardware counter to the loops inside it.
            count, left = part.lanes.minimum, b(o.Sub(scalar.end, start))
            trips = b(o.Add(o.UDiv(left, count), o.UMin(o.URem(left, count), 1)))
            built = b.insert(vloop.ForOp(scalar.start, trips, scalar.step, values))
            with b.inside(built.body):
                first = b(o.Add(start, o.Mul(built.index, count)))
                active = b(o.LaneMask(first, scalar.end), i1.with_lanes(part.lanes))
            _fill(b, built, source, Window(part.lanes, [first], active))
        elif part.unroll is None:
            built = b.insert(vloop.VectorLoopOp(start, scalar.end, part.lanes, values))
            built.attributes[FROM_ZERO] = UnitAttr()
            _fill(b, built, source, Window(part.lanes, [built.index], built.active))
        else:
            lanes = b.lane_count(part.lanes, kind_of(start))
            step, active = b(o.Mul(lanes, part.unroll)), b(-1, i1.with_lanes(part.lanes))
            # Each window divides those before it, so the end does not depend on the start.
            built = b.insert(vloop.ForOp(start, b(o.And(scalar.end, o.Neg(step))), step, values))
            with b.inside(built.body):
                firsts = [b(o.Add(built.index, o.Mul(lanes, n))) for n in range(part.unroll)]
            _fill(b, built, source, Window(part.lanes, firsts, active))
        start, values = built.end, built.results
    return values


def _fill(b: Builder, loop: vloop.CountedLoop, source: vloop.ForOp, window: Window) -> None:
    with b.inside(loop.body):
        b.insert(vloop.YieldOp(*widen_iteration(b, source, window, loop.carried)))
    erase_dead(nested_ops(loop))


@dataclass(frozen=True)
class _TimedPart:
    part: Part
    window: int
    per_trip: Cost
    spills: int


@dataclass(frozen=True)
class OuterPlan:
    origin: Origin
    parts: tuple[_TimedPart, ...]

    @property
    def plan(self) -> Plan:
        return tuple(timed.part for timed in self.parts)

    def cycles(self, trips: Trips) -> float:
        total, left = 0.0, self.origin.trips(trips)
        for timed in self.parts:
            rounds = left // timed.window if timed.part.unroll else -(-left // timed.window)
            total += 2 + (rounds and rounds * timed.per_trip(trips))
            left -= rounds * timed.window
        return total


def registers_for(kind: Kind, target: Target) -> RegisterClass:
    return target.banks.register_class(kind, target.banks.usual(kind))


def outer_plans(loop: vloop.ForOp, target: Target, unroll: bool) -> list[OuterPlan]:
    """At least one plan, or a `Refusal`."""
    search = _Search(loop, target)
    if not (plans := list(search.plans(unroll))):
        raise Refusal(search.reason)
    return [OuterPlan(origin_of(loop), parts) for parts in plans]


def _goes_backwards(op: Primitive) -> bool:
    """Whether it is an access to consecutive elements, from the last to the first."""
    is_strided = op.opcode in (o.StridedLoad, o.StridedStore)
    return is_strided and constant_of(op.inputs[-1]) == -op.memory_bytes


class _Search:
    def __init__(self, loop: vloop.ForOp, target: Target) -> None:
        self.loop, self.target = loop, target
        self.source = prepared(loop, target.vectors)
        self.uniformity = Uniformity(self.source)
        b = Builder(Block())
        build_outer_plan(b, loop, self.source, (Part(target.vectors.lanes[0]),))
        ops = [op for op in nested_ops(b.block) if isinstance(op, Primitive) and op.kind.is_vector]
        self.size, self.widest = len(ops), max((op.kind.bits for op in ops), default=8)
        self.reason = f"the target has no vectors of {self.widest}-bit elements"
        plain = (op for op in ops if op.opcode in (o.Load, o.Store))
        self.can_mask = not target.vectors.prefers_whole or all(
            map(target.legality.is_legal, plain)
        )
        inside = (op for op in ops if loop_around(op) is not b.block.last_op)
        inner = [op.opcode for op in inside if not _goes_backwards(op)]
        self.row_streams = inner.count(o.StridedLoad) + inner.count(o.StridedStore)
        self.stores_inside = o.Store in inner
        self.most_vectors = _MOST_VECTORS
        if any(opcode in inner for opcode in _LANE_BY_LANE):
            # More rows could evict each other. All that they gain is whole cache lines for stores.
            self.most_vectors = 2 if self.stores_inside else 1
        b.block.drop_all_references()

    def attempt(self, part: Part) -> _TimedPart | None:
        def build(b: Builder) -> Sequence[SSAValue]:
            return build_outer_plan(b, self.loop, self.source, (part,))

        try:
            function = lowered(as_function(build, self.loop, self.target), self.target)
        except Unsupported as lack:
            self.reason = lack.message
            return None
        whole = estimate_nest(function, self.target)
        timing = whole.inner[0] if whole.inner else whole
        if len(timing.inner) < len(children_of(self.source, self.source)):
            timing = whole  # It has a single trip.
        inner = self.inner_costs(self.source, timing, part)
        window = part.window.at(self.target.core.vscale)
        return _TimedPart(
            part,
            window,
            lambda trips: timing.per_trip + sum(cost(trips) for cost in inner),
            whole.spills,
        )

    def inner_costs(self, loop: vloop.LoopBase, timing: LoopEstimate, part: Part) -> list[Cost]:
        costs, core = list[Cost](), self.target.core
        for child, own in zip(children_of(loop, loop), timing.inner):
            per_trip = own.per_trip
            if part.lanes and not own.inner:
                # A row for each lane strains the caches as a walk down a column does.
                per_trip += self.row_streams * (part.unroll or 1) * core.row_cycles
            if part.lanes and self.uniformity.diverges(child):
                per_trip *= _WAITING
            costs.append(repeated(child, per_trip, self.inner_costs(child, own, part)))
            costs.append(cache_losses(child, core))
        return costs

    def may_fit(self, part: Part) -> bool:
        """Spares the timing of a part that the loop cannot fill, or that is sure to spill."""
        assert part.lanes is not None
        target, count = self.target, part.unroll or 1
        registers = registers_for(integer(self.widest).with_lanes(part.lanes), target)
        carried = (self.uniformity.varying.intersection(e.carried) for e in loops_in(self.source))
        needed = (count * max(map(len, carried), default=0) + _SPARE_VECTORS) * registers.width
        trips = known_trips(self.loop)
        fills = trips is None or part.window.at(target.core.vscale) <= trips
        is_small = count == 1 or count * self.size <= _LARGEST_BODY
        return fills and is_small and needed <= target.convention.capacity[registers.file]

    def largest(self, parts: Sequence[Part]) -> Iterator[_TimedPart]:
        """The first that fits the registers. Out of order, one that nearly fits may do better."""
        tolerated = 0 if self.target.core.in_order else _FEW_SPILLS
        for timed in filter(None, (self.attempt(part) for part in parts if self.may_fit(part))):
            if timed.spills <= tolerated:
                yield timed
            if not timed.spills:
                return

    def plans(self, unroll: bool) -> Iterator[tuple[_TimedPart, ...]]:
        """The largest block of registers that fits, then single vectors."""
        full, partial = lane_choices(self.widest, self.target)
        for lanes in (*full[:2][::-1], *partial):
            if tails := self.tails(lanes, unroll):
                break
        else:
            return
        yield from tails
        if not unroll:
            return
        groups = [Part(wider) for wider in reversed(full) if wider.minimum > lanes.minimum]
        if group := self.most_vectors > 1 and next(self.largest(groups), None):
            yield (group,)
            blocks = [Part(group.part.lanes, 1)]
        else:
            counts = (
                (4, 2, 1) if self.target.vectors.prefers_whole and len(tails[0]) == 1 else (4, 2)
            )
            blocks = [Part(lanes, count) for count in counts if count <= self.most_vectors]
        for block in self.largest(blocks):
            yield from ((block, *tail) for tail in tails)

    def tails(self, lanes: Lanes, unroll: bool) -> list[tuple[_TimedPart, ...]]:
        """The ways to cover any range with these lanes."""
        if masked := self.can_mask and self.attempt(Part(lanes)):
            # Where masks are dear, masked stores are the dearest: they get the last trip at most.
            is_dear = unroll and self.stores_inside and not self.target.vectors.masks_are_cheap
            whole = self.attempt(Part(lanes, 1)) if is_dear else None
            return [(whole, masked) if whole else (masked,)]
        whole = self.attempt(Part(lanes, 1)) if self.target.vectors.prefers_whole else None
        if whole is None or (scalar := self.attempt(Part(None))) is None:
            return []
        fewer = [each for each in self.target.vectors.lanes if each.minimum * 4 == lanes.minimum]
        steps = (self.attempt(Part(each, 1)) for each in fewer if unroll and each.minimum >= 4)
        return [(whole, scalar), *((whole, step, scalar) for step in steps if step)]
