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
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, Lanes, i8, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.accesses import Access, Affine
from vdialects.transforms.analysis.aliasing import in_different_objects
from vdialects.transforms.targets.target import Vectors
from vdialects.transforms.vectorize.checks import Apart, Check, Entered
from vdialects.transforms.vectorize.dependences import between
from vdialects.transforms.vectorize.exits.extents import Readable, readable_around
from vdialects.transforms.vectorize.exits.runs import Run, stops_before
from vdialects.transforms.vectorize.legality import Candidate
from vdialects.transforms.vectorize.refusal import Refusal, at

_LONGEST_STRIDE = 64
"""Beyond this, a page holds too few iterations."""


@dataclass(frozen=True)
class Reading:
    """How a load of the probe stays safe."""

    access: Access
    is_masked: bool
    """It must leave out the lanes from the first stop on that is known by then."""
    first_faulting: bool = False
    within: Readable | None = None
    page_of: int | None = None
    """It stays in the granule that it reads in this iteration of the run: 0, or -1."""
    granule: int = 0
    scouted_by: Kind | None = None
    """Loads of this kind that cannot fault try all of its bytes first."""

    def room(self, b: Builder) -> SSAValue | None:
        """How many iterations of the run it may read, if that is limited."""
        affine, stride, size = self.access.affine, self.access.stride, self.access.size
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

    def scout(self, b: Builder, index: SSAValue, lanes: Lanes) -> Iterable[o.Term]:
        """For each piece of bytes that the vector at `index` reaches into: whether it may fault."""
        affine, stride, kind = self.access.affine, self.access.stride, kind_of(index)
        if (piece := self.scouted_by) is None or affine is None or not stride:
            return
        step = b.lane_count(piece.vector_lanes, kind)
        edge = b(
            o.Add((affine.base + self.access.size * (stride < 0)).build(b), o.Mul(index, stride))
        )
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
    checks: list[Check]
    """All that the run needs."""


def plan_probe(
    run: Run, candidate: Candidate, vectors: Vectors, module: ModuleOp, counts_lanes: bool
) -> Probe:
    """`counts_lanes` says that a trip can take fewer lanes, and so fit an object exactly."""
    following = candidate.loop.terminator.operands
    loads = {stop: _loads_for(candidate, following[stop]) for stop in run.stops}
    stops = sorted(run.stops, key=lambda stop: any(a.op in candidate.guards for a in loads[stop]))
    readings: dict[Operation, Reading] = {}
    for position, stop in enumerate(stops):
        for access in (each for each in loads[stop] if each.op not in readings):
            if access.lags:
                raise Refusal(f"{at(access.op)} decides an exit, and does not advance steadily")
            readable = readable_around(access.op.address, module)
            if (
                readable
                and access.stride
                and not counts_lanes
                and access.op not in candidate.guards
            ):
                readable = None
            readings[access.op] = _within(access, readable, candidate) or _ahead(
                access, run, candidate, vectors, stops[:position]
            )
    checks = [*candidate.checks, *_checks_against_stores(candidate, readings)]
    needed = (_without_promises(check) for check in checks if check != Entered())
    return Probe(stops, readings, list(dict.fromkeys(needed)))


def _loads_for(candidate: Candidate, value: SSAValue) -> list[Access]:
    loop, seen, pending = candidate.loop, set[SSAValue](), [value]
    following = dict[SSAValue, SSAValue](zip(loop.carried, loop.terminator.operands))
    while pending:
        if (value := pending.pop()) in seen:
            continue
        seen.add(value)
        if value in following:
            pending.append(following[value])
        elif isinstance(op := value.owner, Operation) and op.parent is loop.body:
            if isinstance(op, Primitive) and "traps" in op.flags:
                raise Refusal(f"{at(op)} decides an exit, and may trap beyond it")
            pending += [*op.operands, *filter(None, [candidate.guards.get(op)])]
    return [access for op, access in candidate.accesses.items() if seen.intersection(op.results)]


def _within(access: Access, readable: Readable | None, candidate: Candidate) -> Reading | None:
    if readable is None:
        return None
    if access.stride and abs(access.stride) >= access.size:
        return Reading(access, access.op in candidate.guards, within=readable)
    is_table = readable.surely_holds(candidate.polynomials.of(access.op.address), access.size)
    return Reading(access, is_masked=True) if is_table else None


def _ahead(
    access: Access, run: Run, candidate: Candidate, vectors: Vectors, known: Collection[int]
) -> Reading:
    """Unless it is scouted, it starts from an element that the scalar loop is sure to read."""
    op, stride, granule = access.op, access.stride, vectors.protection_granule
    if granule is None:
        raise Refusal(
            f"{at(op)} would read ahead, into memory that is not known to be readable",
            "search an array of a declared size, or a memref",
        )
    if stride is None or not (stride == 0 or access.size <= abs(stride) <= _LONGEST_STRIDE):
        raise Refusal(f"{at(op)} decides an exit, and has no short and constant stride")
    earlier, guard = stops_before(op, run), candidate.guards.get(op)
    is_sure = all(stop in known for stop in earlier)
    if guard is not None:
        others = (candidate.loop.terminator.operands[s] for s in run.stops if s not in known)
        if not (is_sure and all(_facts(guard) <= _facts(stop) for stop in others)):
            raise Refusal(f"{at(op)} is conditional, and the loop may leave before it happens")
    # QEMU's `ldff1` loads the wrong lanes if the first ones are off, as they may be under a guard.
    if is_sure and guard is None and vectors.loads_first_faulting and stride == access.size:
        return Reading(access, bool(earlier), first_faulting=True)
    if stride and vectors.loads_non_faulting and vectors.tail.counts_up:
        return Reading(access, guard is not None, scouted_by=i8.with_lanes(vectors.lanes[-1]))
    page_of = -1 if earlier and guard is None else 0
    return Reading(access, guard is not None, page_of=page_of, granule=granule)


def _facts(value: SSAValue, holds: bool = True) -> set[tuple[SSAValue, bool]]:
    """Conditions that together say the same as that `value` holds, or that it does not."""
    if constant_of(value) == -holds:
        return set()
    if (negation := producer(value, o.Xor)) and constant_of(negation.inputs[1]) == -1:
        return _facts(negation.inputs[0], not holds)
    if both := producer(value, o.And if holds else o.Or):
        return _facts(both.inputs[0], holds) | _facts(both.inputs[1], holds)
    if choice := producer(value, o.Select):
        condition, taken, other = choice.inputs
        for side, chosen, unchosen in ((True, taken, other), (False, other, taken)):
            if constant_of(unchosen) == -(not holds):
                return _facts(condition, side) | _facts(chosen, holds)
    return {(value, holds)}


def _checks_against_stores(candidate: Candidate, loads: Collection[Operation]) -> Iterable[Check]:
    """The probe comes before all the stores of its vector, also those of its own iteration."""
    accesses = list(candidate.accesses.values())
    for position, store in enumerate(accesses):
        for load in (each for each in accesses if store.writes and each.op in loads):
            if in_different_objects(load.op, store.op):
                continue
            views = [load]
            if load.affine and accesses.index(load) > position:
                later = Affine(load.affine.base - load.affine.stride, load.affine.stride)
                views.append(replace(load, affine=later))
            for found in (between(view, store) for view in views):
                if found.backward:
                    raise Refusal(f"{at(load.op)} decides an exit, and depends on {at(store.op)}")
                yield from found.checks


def _without_promises(check: Check) -> Check:
    """The loop may leave before an access has covered its span."""
    if isinstance(check, Apart):
        return Apart(replace(check.first, always=False), replace(check.second, always=False))
    return check
