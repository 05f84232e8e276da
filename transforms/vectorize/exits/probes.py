"""The probe: what a vector must compute before it knows which of its iterations happen.

It runs in lanes that the scalar loop may never reach, so each of its loads needs a reason not to
fault, and must not miss a store of an earlier iteration.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, Lanes, i8, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.accesses import Access, is_invariant
from vdialects.transforms.analysis.assumptions import Apart, Assumption, Entered
from vdialects.transforms.analysis.bounds import Bounds
from vdialects.transforms.analysis.conditions import Literal, literals
from vdialects.transforms.analysis.dependences import Dependences, rivals
from vdialects.transforms.analysis.extents import Readable, readable_around
from vdialects.transforms.analysis.nest import is_plain
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.analysis.slices import closure
from vdialects.transforms.rewriting.editing import effect_of, inputs_of, may_trap
from vdialects.transforms.vectorize.exits.runs import Run, stops_before
from vdialects.transforms.vectorize.facts.facts import Facts

_LONGEST_STRIDE = 64
"""Beyond this, a page holds too few iterations."""


@dataclass(frozen=True)
class Reading:
    """How a load of the probe stays safe."""

    access: Access
    size: int
    """The bytes that it reads there."""
    is_masked: bool
    """It must leave out the lanes from the first stop on that is known by then."""
    first_faulting: bool = False
    within: Readable | None = None
    page_of: int | None = None
    """It stays in the granule that it reads in this iteration of the run: 0, or -1."""
    granule: int = 0
    aligns: bool = False
    """Its vectors are aligned to their size, so that each lies in one granule."""
    follows_stops: bool = False
    """The scalar loop may leave before it, in the same iteration."""
    scouted_by: Kind | None = None
    """Loads of this kind that cannot fault try all of its bytes first."""

    def room(self, b: Builder) -> SSAValue | None:
        """How many iterations of the run it may read, if that is limited."""
        affine, stride, size = self.access.affine, self.access.stride, self.size
        if affine is None or not stride or (self.within is None and self.page_of is None):
            return None
        first = (affine.base + stride * (self.page_of or 0)).build(b)
        if self.within is not None:
            start = b(o.Bitcast(self.within.start), kind_of(first))
            offset, total = b(o.Sub(first, start)), self.within.build_size(b)
            inside = o.And(o.ULt(offset, total), o.ULe(o.Add(offset, size), total))
            left = o.Sub(total, offset) if stride > 0 else o.Add(offset, size)
            left = b(o.Select(inside, b(left), 0))
        elif stride > 0:
            left = b(o.Sub(self.granule, b(o.And(first, self.granule - 1))))
        else:
            left = b(o.Add(o.And(o.Add(first, size - 1), self.granule - 1), 1))
        count = b(o.UDiv(o.Add(left, abs(stride) - size), abs(stride)))
        return b(o.Add(o.UMax(count, 1), -1)) if self.page_of else count

    def span(self, lanes: Lanes) -> int:
        """The bytes from one of its vectors to the next."""
        return abs(self.access.stride or 0) * lanes.minimum

    def bytes_to_alignment(self, b: Builder, lanes: Lanes) -> SSAValue:
        """How far it must still go from the start of the run."""
        affine, stride = self.access.affine, self.access.stride
        assert affine is not None and stride
        edge = (affine.base + self.size * (stride < 0)).build(b)
        return b(o.And(o.Neg(edge) if stride > 0 else edge, self.span(lanes) - 1))

    def trails(self, other: Reading) -> bool:
        """Whether it stays between an element that the scalar loop reads and the other's vector."""
        own, ahead, stride = self.access.affine, other.access.affine, self.access.stride
        if not (own and ahead and stride) or (stride, self.size) != (
            other.access.stride,
            other.size,
        ):
            return False
        is_sure = not (other.follows_stops or other.is_masked or other.access.is_nested)
        return other.aligns and is_sure and ((ahead.base - own.base).constant or 0) * stride > 0

    def scout(self, b: Builder, index: SSAValue, lanes: Lanes) -> Iterable[o.Term]:
        """For each piece of bytes that the vector at `index` reaches into: whether it may fault."""
        affine, stride, kind = self.access.affine, self.access.stride, kind_of(index)
        if (piece := self.scouted_by) is None or affine is None or not stride:
            return
        step = b.lane_count(piece.vector_lanes, kind)
        edge = b(o.Add((affine.base + self.size * (stride < 0)).build(b), o.Mul(index, stride)))
        for k in range(math.ceil(abs(stride) * lanes.minimum / piece.vector_lanes.minimum)):
            start = b(o.Add(edge, o.Mul(step, k if stride > 0 else ~k)))
            address = b(o.Bitcast(start), kind_of(self.access.op.address))
            tried = b(o.LoadFirstFaulting(address, flags={"ahead"}), piece)
            yield o.Ne(b(o.LoadedCount(tried), kind), step)


@dataclass
class Probe:
    stops: list[int]
    """In the order in which to compute them."""
    readings: dict[Operation, Reading]
    assumptions: list[Assumption]
    """All that the run needs."""

    @property
    def aligned(self) -> list[Reading]:
        """The readings that must be aligned before the run can start."""
        found = [each for each in dict.fromkeys(self.readings.values()) if each.aligns]
        return [each for each in found if not any(map(each.trails, found))]

    def seldom_runs(self, lanes: Lanes) -> bool:
        """Whether its vectors hardly ever fit the granules that they must stay in."""
        limited = (each for each in self.readings.values() if each.page_of is not None)
        return any(4 * each.span(lanes) > each.granule for each in limited)


def plan_probe(run: Run, facts: Facts, module: ModuleOp, counts_lanes: bool) -> Probe:
    """`counts_lanes` says that a trip can take fewer lanes, and so fit an object exactly."""
    following, found = facts.loop.terminator.operands, Dependences(facts.nest)
    needs = {stop: _effects_for(facts, following[stop]) for stop in run.stops}
    stops = sorted(run.stops, key=lambda stop: any(op in facts.guards for op in needs[stop]))
    readings: dict[Operation, Reading] = {}
    for stop in stops:
        known = stops[: stops.index(stop)]
        for op in (each for each in needs[stop] if each not in readings):
            is_sure = all(each in known for each in stops_before(op, run))
            in_lanes = facts.uniformity.any_varies(op.results) and not op.regions
            if not (in_lanes and op.parent is facts.loop.body):
                _require_like_first_lane(op, facts, is_sure)
            if in_lanes and op in facts.accesses:
                access, size, fields = _furthest(facts.accesses[op], facts, found)
                reading = Reading(access, size, op in facts.guards and not access.is_nested)
                readable = readable_around(access.op.address, module)
                if readable and access.stride and not (counts_lanes or reading.is_masked):
                    readable = None
                safe = _within(reading, readable, facts) or _ahead(reading, run, facts, known)
                readings |= dict.fromkeys(fields, safe)
    loads = {op for each in needs.values() for op in each}
    _test_against_stores(found, list(facts.accesses.values()), loads)
    assumed = (*facts.assumptions, *found.assumptions)
    needed = (_without_promises(each) for each in assumed if each != Entered())
    return Probe(stops, readings, list(dict.fromkeys(needed)))


def _effects_for(facts: Facts, value: SSAValue) -> list[Operation]:
    """The accesses, divisions and inner loops that it depends on."""
    loop = facts.loop
    following = dict[SSAValue, SSAValue](zip(loop.carried, loop.terminator.operands))

    def sources(value: SSAValue) -> list[SSAValue]:
        if isinstance(op := value.owner, Operation) and op.parent is loop.body:
            return [*inputs_of(op), *filter(None, [facts.guards.get(op)])]
        return [following[value]] if value in following else []

    owners = {each.owner for each in closure([value], sources)}
    ops = (op for outer in loop.body.ops if outer in owners for op in outer.walk())
    found = [op for op in ops if effect_of(op) is not o.Effect.NONE]
    for op in found:
        if isinstance(op, Primitive) and ("traps" in op.flags or not op.results):
            raise Refusal(Reason.EXIT_TRAPS, op)
    return [op for op in found if not isinstance(op, vloop.YieldOp)]


def _require_like_first_lane(op: Operation, facts: Facts, is_sure: bool) -> None:
    """For what is in an inner loop, or scalar: all lanes do it just when the first one does."""
    guard, varies = facts.guards.get(op), facts.uniformity.any_varies(op.results)
    if op.regions and not (is_plain(op) and not facts.uniformity.diverges(op)):
        raise Refusal(Reason.EXIT_TRAPS, op)
    if varies and may_trap(op):
        raise Refusal(Reason.EXIT_TRAPS, op)
    is_fixed = guard is None or all(is_invariant(each, facts.loop) for each, _ in _facts(guard))
    if not (is_fixed and (is_sure or op.regions)):
        raise Refusal(Reason.EXIT_CONDITIONAL, op)


def _furthest(access: Access, facts: Facts, bounds: Bounds) -> tuple[Access, int, list[Operation]]:
    """Where it reads furthest ahead in an iteration, how many bytes, and the loads that do so.

    What lies between that and the other elements of the first lane belongs to the same object.
    """
    op, loop, start = access.op, facts.loop, access.start
    if start is None:
        return access, access.size, [op]
    stride, size, fields = access.strides.get(loop), access.size, list[Operation]([op])
    if access.is_nested:
        if not (stride and stride.constant and facts.nest.is_dense(op)):
            raise Refusal(Reason.EXIT_STRIDE, op)
        low, high = bounds.reach(access, (each for each in access.strides if each is not loop))
        start += high - size if stride.constant > 0 else low
    for record in (each for each in facts.records if op in each.fields):
        start, size, fields = start - record.fields[op] * size, record.size * size, record.ops
    return replace(access, start=start, strides={loop: stride} if stride else {}), size, fields


def _within(reading: Reading, readable: Readable | None, facts: Facts) -> Reading | None:
    if readable is None:
        return None
    access = reading.access
    if access.stride and abs(access.stride) >= reading.size:
        return replace(reading, within=readable)
    is_table = readable.surely_holds(access.op, facts.nest.polynomials)
    return replace(reading, is_masked=True) if is_table else None


def _ahead(reading: Reading, run: Run, facts: Facts, known: Collection[int]) -> Reading:
    """Unless it is scouted, it starts from an element that the scalar loop is sure to read."""
    access, vectors = reading.access, facts.approach.vectors
    op, stride, granule = access.op, access.stride, vectors.protection_granule
    if granule is None:
        raise Refusal(Reason.UNREADABLE, op)
    if stride is None or not (stride == 0 or reading.size <= abs(stride) <= _LONGEST_STRIDE):
        raise Refusal(Reason.EXIT_STRIDE, op)
    earlier, guard = stops_before(op, run), facts.guards[op] if reading.is_masked else None
    is_sure = all(stop in known for stop in earlier)
    if guard is not None:
        others = (facts.loop.terminator.operands[s] for s in run.stops if s not in known)
        if not (is_sure and all(_facts(guard) <= _facts(stop) for stop in others)):
            raise Refusal(Reason.EXIT_CONDITIONAL, op)
    # QEMU's `ldff1` loads the wrong lanes if the first ones are off, as they may be under a guard.
    is_plain_load = guard is None and stride == access.size and not access.is_nested
    if is_sure and is_plain_load and vectors.loads_first_faulting:
        return replace(reading, is_masked=bool(earlier), first_faulting=True)
    if stride and vectors.loads_non_faulting and vectors.tail.counts_up:
        return replace(reading, scouted_by=i8.with_lanes(vectors.lanes[-1]))
    is_fine = 8 * granule <= vectors.register_bits
    if is_fine and is_sure and stride.bit_count() == 1:
        return replace(reading, aligns=True, follows_stops=bool(earlier), granule=granule)
    return replace(reading, page_of=-1 if earlier and guard is None else 0, granule=granule)


def _facts(value: SSAValue) -> set[Literal]:
    return set(literals(value, lazily=True))


def _test_against_stores(
    found: Dependences, accesses: list[Access], loads: Collection[Operation]
) -> None:
    """The probe comes before all the stores of its vector, also those of its own iteration."""
    for earlier, later in rivals(accesses):
        load, store = (later, earlier) if earlier.writes else (earlier, later)
        if load.op not in loads:
            continue
        if load.base is store.base and (load.is_nested or store.is_nested):
            raise Refusal(Reason.EXIT_DEPENDS, load.op, store.op)
        found.add(load, store)
        if load is later and load.affine:
            found.add(replace(load, start=load.affine.base - load.affine.stride), store)
        if found.backward:
            raise Refusal(Reason.EXIT_DEPENDS, load.op, store.op)


def _without_promises(assumption: Assumption) -> Assumption:
    """The loop may leave before an access has covered its span."""
    if isinstance(assumption, Apart):
        first, second = (replace(s, always=False) for s in (assumption.first, assumption.second))
        return Apart(first, second)
    return assumption
