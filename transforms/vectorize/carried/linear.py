"""Wrapping integers that depend linearly on themselves, and of which only the last value is used.

The lanes hold shares that add up to the value, so a trip can take any number of iterations.
"""

from __future__ import annotations

import itertools
from collections.abc import Collection
from dataclasses import dataclass

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, Lanes, fixed, kind_of, scalable
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.accesses import is_invariant
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials
from vdialects.transforms.analysis.ranges import Range, signed_range, unsigned_range
from vdialects.transforms.analysis.slices import dependents
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.surgery import Values
from vdialects.transforms.target.dots import ONE, DotShape
from vdialects.transforms.target.vectors import Vectors
from vdialects.transforms.vectorize.body import Body
from vdialects.transforms.vectorize.carried.carried import Carried, Changes

_LEAST_BITS = 16
"""Narrower lanes could not hold their own numbers in the longest vectors."""
_Row = tuple[DotShape, tuple[int, int]]
"""With the order of its factors."""


@dataclass(frozen=True)
class Linear(Carried):
    partner: int
    """The position of the other carried value that it takes care of."""


@dataclass(frozen=True)
class Horner(Linear):
    """`h = h * m + x`. Its partner is an added value: `m`, or a scalable vector of its powers."""

    name = "polynomial"

    def start(self, b: Builder, scalars: Values, lanes: Lanes) -> Changes:
        shares = _in_first_lane(b, scalars[self.position], lanes)
        if not lanes.scalable:
            return {self.position: shares}
        powers = _rising_powers(b, scalars[self.partner], kind_of(shares))
        return {self.position: shares, self.partner: powers}

    def step(self, body: Body) -> None:
        shares, factor = (body.loop.carried[at] for at in (self.position, self.partner))
        b, kind, added = _at_end(body), kind_of(shares), _added(body, self.position)
        count = b.resize(body.loop.count, kind.bits, signed=False)
        later = b(o.Sub(body.splat(b, b(o.Add(count, -1))), b(o.Step(), kind)))
        if kind.vector_lanes.scalable:
            body.set_incoming(self.partner, factor)
            weights = b(o.Permute(o.SlideIn(factor, b(1, kind.element)), later))
            scale = b(o.Extract(factor, b(o.Add(body.loop.count, -1))), kind.element)
        else:
            weights = _power(b, factor, later, kind.vector_lanes.minimum - 1)
            scale = _power(b, factor, count, kind.vector_lanes.minimum)
        scaled = o.Mul(shares, body.splat(b, scale))
        body.pass_on(self.position, b(o.Add(o.Mul(added, weights), scaled)))

    def finish(self, b: Builder, scalars: Values, lanes: Values, counter: Kind) -> Changes:
        return {self.position: _sum(b, lanes[self.position]), self.partner: scalars[self.partner]}


@dataclass(frozen=True)
class SumOfSums(Linear):
    """`low += x; high += low`, where `low` is its partner.

    Each iteration of a trip adds the `low` that the trip ends with. What that is too much depends
    on the lane alone, and is taken off after the loop.
    """

    name = "sum of sums"

    factor: int
    """Of `low` in the sum."""
    is_inclusive: bool
    """It adds the new `low`, and nothing else."""

    def start(self, b: Builder, scalars: Values, lanes: Lanes) -> Changes:
        low = _in_first_lane(b, scalars[self.partner], lanes)
        return {self.partner: low, self.position: b(0, kind_of(low))}

    def step(self, body: Body) -> None:
        low, high = (body.loop.carried[at] for at in (self.partner, self.position))
        b = _at_end(body)
        body.pass_on(self.partner, low := b(o.Add(low, _added(body, self.partner))))
        others = _added(body, self.position)
        count = b.resize(body.loop.count, kind_of(low).bits, signed=False)
        high = high if self.is_inclusive else b(o.Add(high, others))
        times = body.splat(b, b(o.Mul(count, self.factor)))
        body.pass_on(self.position, b(o.Add(high, o.Mul(low, times))))

    def finish(self, b: Builder, scalars: Values, lanes: Values, counter: Kind) -> Changes:
        low, high = lanes[self.partner], lanes[self.position]
        early = o.Mul(o.Mul(b(o.Step(), kind_of(low)), self.factor), low)
        total = b(o.Add(scalars[self.position], _sum(b, b(o.Sub(high, early)))))
        last = _sum(b, low)
        if not self.is_inclusive:
            total = b(o.Sub(total, o.Mul(o.Sub(last, scalars[self.partner]), self.factor)))
        return {self.partner: last, self.position: total}


@dataclass(frozen=True)
class DottedSumOfSums(SumOfSums):
    """For a narrow `x`. Dot products add it up, and also weigh it by its lane."""

    narrow: SSAValue
    early: int
    """The position of an added value: the sum of `x` times its lane."""
    rows: tuple[_Row, _Row]
    """For the plain sum, and for the weighted one."""

    def start(self, b: Builder, scalars: Values, lanes: Lanes) -> Changes:
        low = scalars[self.partner]
        if count := self.rows[0][0].sums_for(lanes.minimum):
            low = _in_first_lane(b, low, (scalable if lanes.scalable else fixed)(count))
        return {self.partner: low, **dict.fromkeys((self.position, self.early), b(0, kind_of(low)))}

    def step(self, body: Body) -> None:
        b, data, loop = _at_end(body), body.vectors[self.narrow], body.loop
        weights = b(1, kind_of(data)), b(o.Step(), kind_of(data))
        for at, (shape, order), weight in zip((self.partner, self.early), self.rows, weights):
            factors = ((data, weight)[each] for each in order)
            body.pass_on(at, b(shape.opcode(loop.carried[at], *factors, mask=loop.active)))
        low = loop.terminator.operands[self.partner]
        count = b.resize(loop.count, kind_of(low).bits, signed=False)
        times = b(o.Splat(count), kind_of(low)) if kind_of(low).is_vector else count
        body.pass_on(self.position, b(o.Add(loop.carried[self.position], o.Mul(low, times))))
        for at in (self.partner, self.position, self.early):
            body.forget_incoming(at)

    def finish(self, b: Builder, scalars: Values, lanes: Values, counter: Kind) -> Changes:
        last = _sum(b, lanes[self.partner])
        added = _sum(b, b(o.Sub(lanes[self.position], lanes[self.early])))
        if not self.is_inclusive:
            added = b(o.Sub(added, o.Sub(last, scalars[self.partner])))
        total = b(o.Add(scalars[self.position], o.Mul(added, self.factor)))
        return {self.partner: last, self.position: total, self.early: scalars[self.early]}


def find_linear(
    loop: vloop.ForOp, open: Collection[int], guards: Collection[SSAValue], vectors: Vectors
) -> list[Linear]:
    """Among the `open` positions of a flat body. A sum of sums also takes over a reduction."""
    found: list[Linear] = []
    for position in open:
        kind = kind_of(loop.carried[position])
        if kind.is_integer and kind.bits >= _LEAST_BITS:
            found += filter(None, [_linear(loop, position, guards, vectors)])
    return found


def _linear(
    loop: vloop.ForOp, position: int, guards: Collection[SSAValue], vectors: Vectors
) -> Linear | None:
    if (readers := _readers(loop, position, guards)) is None or position not in readers:
        return None
    polynomials, own = Polynomials(), loop.carried[position]

    def split(at: int, *variables: SSAValue) -> list[Polynomial] | None:
        """What is added to the next value at a position, and then the factor of each variable."""
        rest, factors = polynomials.of(loop.terminator.operands[at]), list[Polynomial]()
        for variable in variables:
            if (parts := rest.split_on(variable)) is None:
                return None
            rest = parts[0]
            factors.append(parts[1])
        is_free = dependents(variables, loop.body.ops).isdisjoint(rest.values)
        are_fixed = all(is_invariant(value, loop) for each in factors for value in each.values)
        return [rest, *factors] if is_free and are_fixed else None

    match split(position, own), [at for at in readers if at != position]:
        case [_, factor], [] if factor.constant != 0:
            surgery.add_carried(loop, factor.build(Builder.before(loop)))
            return Horner(position, len(loop.carried) - 1)
        case [added, factor], [high] if factor.constant == 1:
            is_alike = kind_of(loop.carried[high]) is kind_of(own)
            if not is_alike or _readers(loop, high, guards) != [high]:
                return None
            match split(high, loop.carried[high], own):
                case [rest, kept, weight] if kept.constant == 1 and weight.constant:
                    found = SumOfSums(high, position, weight.constant, rest == added * weight)
                    is_bare = found.is_inclusive or not rest.terms
                    return _with_dots(found, loop, added, vectors) if is_bare else found
                case _:
                    return None
        case _:
            return None


def _with_dots(sums: SumOfSums, loop: vloop.ForOp, added: Polynomial, vectors: Vectors) -> Linear:
    match added.terms:
        case ((((_, narrow, extension),), 1),) if narrow and not is_invariant(narrow, loop):
            bits, reach = kind_of(narrow).bits, signed_range(narrow)
        case _:
            return sums
    reach = reach if extension == "signed" else unsigned_range(narrow)
    most = vectors.lanes[-1].at(vectors.longest_vscale)
    shapes = [e for e in vectors.dots if e.opcode is not o.FDot and not e.is_matrix]
    shapes = [e for e in shapes if (e.input_bits, e.sum_bits) == (bits, added.kind.bits)]

    def rows(weights: Range) -> list[_Row]:
        return [(each, order) for each in shapes if (order := each.order_of([reach, weights]))]

    for plain, weighted in itertools.product(rows(ONE), rows(Range(0, most - 1))):
        if bits < added.kind.bits and weighted[0].has_sums_of(plain[0]):
            surgery.add_carried(loop, Builder.before(loop)(0, added.kind))
            own = narrow, len(loop.carried) - 1, (plain, weighted)
            return DottedSumOfSums(
                sums.position, sums.partner, sums.factor, sums.is_inclusive, *own
            )
    return sums


def _readers(loop: vloop.ForOp, position: int, guards: Collection[SSAValue]) -> list[int] | None:
    """The positions whose next values follow from this one, if nothing else does."""
    reached = dependents([loop.carried[position]], loop.body.ops)
    for user in (use.operation for value in reached for use in value.uses):
        is_pure = isinstance(user, Primitive) and user.effect is o.Effect.NONE
        if not (user is loop.terminator or (is_pure and user.parent is loop.body)):
            return None
    passed = [at for at, value in enumerate(loop.terminator.operands) if value in reached]
    return passed if reached.isdisjoint(guards) else None


def _at_end(body: Body) -> Builder:
    """Its ops work on all lanes, since the idle ones hold shares too."""
    return Builder.before(body.loop.terminator)


def _added(body: Body, position: int) -> SSAValue:
    """What each iteration gives where the carried value is zero, and zero in the idle lanes."""
    body.forget_incoming(position)
    return _at_end(body)(o.Select(body.loop.active, body.outgoing(position), 0))


def _in_first_lane(b: Builder, scalar: SSAValue, lanes: Lanes) -> SSAValue:
    kind = kind_of(scalar).with_lanes(lanes)
    return b(o.Select(o.Eq(b(o.Step(), kind), 0), b(o.Splat(scalar), kind), 0))


def _sum(b: Builder, shares: SSAValue) -> SSAValue:
    kind = kind_of(shares)
    return b(o.REDUCTIONS[o.Add](b(0, kind.element), shares)) if kind.is_vector else shares


def _times_if_set(
    b: Builder, product: SSAValue, base: SSAValue, exponent: SSAValue, bit: SSAValue
) -> SSAValue:
    if (kind := kind_of(product)).is_vector:
        base, bit = b(o.Splat(base), kind), b(o.Splat(bit), kind)
    return b(o.Select(o.Ne(o.And(exponent, bit), 0), o.Mul(product, base), product))


def _power(b: Builder, base: SSAValue, exponent: SSAValue, most: int) -> SSAValue:
    """By squaring. The exponent may be a vector."""
    product = b(1, kind_of(exponent))
    for place in range(most.bit_length()):
        product = _times_if_set(b, product, base, exponent, b(1 << place, kind_of(base)))
        base = b(o.Mul(base, base))
    return product


def _rising_powers(b: Builder, base: SSAValue, kind: Kind) -> SSAValue:
    """From the first power on, for a scalable vector."""
    numbers, one = b(o.Step(), kind), b(1, kind.element)
    places = b(o.Cttz(b.lane_count(kind.vector_lanes, kind.element)))
    loop = b.insert(vloop.ForOp(b(0, kind.element), places, one, [b(o.Splat(base), kind), base]))
    product, square = loop.carried
    with b.inside(loop.body):
        product = _times_if_set(b, product, square, numbers, b(o.Shl(one, loop.index)))
        b.insert(vloop.YieldOp(product, b(o.Mul(square, square))))
    return loop.results[0]
