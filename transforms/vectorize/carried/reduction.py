"""Sums, products, minima and the like, of which only the last value is used."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, Lanes, fixed, floating, i1, integer, kind_of, scalable
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.expanding.halves import halves
from vdialects.transforms.expanding.lane_by_lane import lanes_of
from vdialects.transforms.loops.surgery import Values
from vdialects.transforms.target.dots import COUNT, DotShape
from vdialects.transforms.vectorize.body import Body
from vdialects.transforms.vectorize.carried.carried import Carried, Changes

_IDENTITIES: dict[o.Opcode, int | float] = {o.Add: 0, o.Xor: 0, o.Mul: 1, o.FAdd: -0.0, o.FMul: 1.0}
_IDENTITIES[o.UAddSat] = 0
_ANY_ORDER = frozenset({"reassoc"})


@dataclass(frozen=True)
class Reduction(Carried):
    """Each lane accumulates on its own, and the lanes are combined after the loop."""

    name = "reduction"

    combiner: o.Opcode

    @property
    def splits(self) -> bool:
        return True

    @property
    def identity(self) -> int | float | None:
        """None if combining a value twice does no harm: then the start value fills every lane."""
        return _IDENTITIES.get(self.combiner)

    def start(self, b: Builder, scalars: Values, lanes: Lanes) -> Changes:
        scalar = scalars[self.position]
        first = o.Splat(scalar) if self.identity is None else self.identity
        return {self.position: b(first, kind_of(scalar).with_lanes(lanes))}

    def step(self, body: Body) -> None:
        body.accumulate(self.position)

    def merge(self, b: Builder, parts: Values) -> SSAValue:
        while len(parts) > 1:
            pairs, odd = zip(parts[::2], parts[1::2]), parts[len(parts) & ~1 :]
            parts = [*(b(self.combiner(*pair, flags=_ANY_ORDER)) for pair in pairs), *odd]
        return parts[0]

    def finish(self, b: Builder, scalars: Values, lanes: Values, counter: Kind) -> Changes:
        at = self.position
        return {at: self._total(b, scalars[at], lanes[at], counter)}

    def _total(self, b: Builder, start: SSAValue, vector: SSAValue, counter: Kind) -> SSAValue:
        combiner, kind = self.combiner, kind_of(start)
        if kind is i1 and combiner is o.Or:
            return b(o.AnyLane(vector), i1)
        if kind is i1 and combiner is o.And:
            return b(o.Not(b(o.AnyLane(b(o.Not(vector))), i1)))
        if combiner in o.REDUCTIONS:
            return b(o.REDUCTIONS[combiner](start, vector, flags=_ANY_ORDER))
        while not kind_of(vector).vector_lanes.scalable and kind_of(vector).minimum_bits > 128:
            vector = b(combiner(*halves(b, vector)))
        if kind_of(vector).lanes in (fixed(2), fixed(4)):
            return b(combiner(start, self.merge(b, lanes_of(b, vector))))
        lanes = b.lane_count(kind_of(vector).vector_lanes, counter)
        if kind.bits >= 16 and kind_of(vector).vector_lanes.scalable:
            total = b(o.Extract(_fold_in_halves(b, combiner, vector, lanes), b(0, counter)), kind)
            return b(combiner(start, total))
        loop = b.insert(vloop.ForOp(b(0, counter), lanes, b(1, counter), [start]))
        with b.inside(loop.body):
            lane = b(o.Extract(vector, loop.index), kind)
            b.insert(vloop.YieldOp(b(combiner(loop.carried[0], lane))))
        return loop.results[0]


@dataclass(frozen=True)
class Dot(Reduction):
    name = "dot"

    shape: DotShape
    links: tuple[Primitive, ...]
    """Its dot products, in order."""

    @property
    def goes_on(self) -> bool:
        """Whether the instructions add to the source's own scalar."""
        is_across = self.shape.lanes is None and self.shape is not COUNT
        return is_across and self.shape.sum_bits == self.links[0].kind.bits

    @property
    def splits(self) -> bool:
        return not self.goes_on

    def start(self, b: Builder, scalars: Values, lanes: Lanes) -> Changes:
        if self.goes_on:
            return {}
        kind = (floating if self.combiner is o.FAdd else integer)(self.shape.sum_bits)
        if count := self.shape.sums_for(lanes.minimum):
            kind = kind.with_lanes((scalable if lanes.scalable else fixed)(count))
        return {self.position: self._nothing(b, kind)}

    def _nothing(self, b: Builder, kind: Kind) -> SSAValue:
        return b(_IDENTITIES[self.combiner], kind)

    def step(self, body: Body) -> None:
        total, active = body.loop.carried[self.position], body.loop.active
        for link in self.links:
            b = body.builder_after(body.vectors[link.result])
            factors = [body.vectors[factor] for factor in link.inputs[1:]]
            if self.shape.input_bits == 1:
                counted = b(o.And(active, o.And(*factors, mask=None), mask=None))
                total = b(o.Add(total, b(o.CountLanes(counted), kind_of(total))))
            else:
                total = b(link.opcode(total, *factors, mask=active, flags=link.flags))
        body.pass_on(self.position, total)
        self.forget_incoming(body)

    def forget_incoming(self, body: Body) -> None:
        body.forget_incoming(self.position, _IDENTITIES[self.combiner])

    def finish(self, b: Builder, scalars: Values, lanes: Values, counter: Kind) -> Changes:
        if self.goes_on:
            return {}
        start, total = scalars[self.position], lanes[self.position]
        if kind_of(total).is_vector:
            nothing = self._nothing(b, kind_of(total).element)
            total = b(o.REDUCTIONS[self.combiner](nothing, total, flags=_ANY_ORDER))
        if kind_of(total).is_integer:
            total = b.resize(total, kind_of(start).bits, signed=False)
        return {self.position: b(self.combiner(start, total, flags=_ANY_ORDER))}


@dataclass(frozen=True)
class OrderedSum(Carried):
    """A sum of floats that takes the lanes one after the other, in each trip."""

    name = "ordered sum"

    def step(self, body: Body) -> None:
        at, loop = self.position, body.loop
        total = o.REDUCTIONS[o.FAdd](loop.carried[at], body.outgoing(at), mask=loop.active)
        body.pass_on(at, body.builder_after(body.outgoing(at))(total))
        body.forget_incoming(at, _IDENTITIES[o.FAdd])


def _fold_in_halves(b: Builder, combiner: o.Opcode, vector: SSAValue, lanes: SSAValue) -> SSAValue:
    """Combines each lane with the one half of the lanes away, then a quarter, and so on."""
    numbers = kind_of(vector).as_integer
    loop = b.insert(vloop.LoopOp([vector, lanes], [vector.type]))
    totals, span = loop.carried
    with b.inside(loop.body):
        half = b(o.LShr(span, 1))
        b.insert(vloop.ExitOp(b(o.Eq(half, 0)), totals))
        distance = b(o.Splat(b.resize(half, numbers.bits, signed=False)), numbers)
        others = b(o.Permute(totals, b(o.Xor(b(o.Step(), numbers), distance))))
        b.insert(vloop.YieldOp(b(combiner(totals, others)), half))
    return loop.results[0]
