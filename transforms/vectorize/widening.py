"""Builds the vector loop for a candidate at a given number of lanes."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import BlockArgument, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder, options_of
from vdialects.dialects.kinds import Lanes, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.accesses import Affine, affine_in, is_invariant
from vdialects.transforms.analysis.polynomial import Polynomial
from vdialects.transforms.analysis.ranges import is_nonnegative
from vdialects.transforms.rewriting.editing import erase_dead
from vdialects.transforms.vectorize.carried import Carried, OrderedSum, Reduction, RunningTotal
from vdialects.transforms.vectorize.cursors import Cursor
from vdialects.transforms.vectorize.gathers import indexed
from vdialects.transforms.vectorize.legality import Candidate
from vdialects.transforms.vectorize.records import Record
from vdialects.transforms.vectorize.repeats import find_repeat, load_repeated
from vdialects.transforms.vectorize.scans import running_totals
from vdialects.transforms.vectorize.tails import FROM_ZERO


def widen(
    b: Builder,
    candidate: Candidate,
    lanes: Lanes,
    start: SSAValue,
    inits: Sequence[SSAValue],
    vectors: dict[SSAValue, SSAValue] | None = None,
) -> vloop.VectorLoopOp:
    """`inits` has a vector for each accumulator and a scalar for each other carried value.

    `vectors` is given the vector of each scalar value.
    """
    packing = candidate.packing
    separate = packing.interleaved_inits(b, inits, lanes) if packing else inits
    loop = b.insert(vloop.VectorLoopOp(start, candidate.loop.end, lanes, separate))
    loop.attributes[FROM_ZERO] = UnitAttr()
    (widening := _Widening(candidate, loop)).run()
    if vectors is not None:
        vectors |= widening.vectors
    erase_dead(loop.body.ops)
    if packing:
        packing.apply(loop, inits)
    return loop


class _Widening:
    def __init__(self, candidate: Candidate, loop: vloop.VectorLoopOp) -> None:
        self.candidate, self.source, self.loop = candidate, candidate.loop, loop
        self.b = Builder(loop.body)
        self.b.mask = loop.active
        self.vectors: dict[SSAValue, SSAValue] = {}
        self.next_values: dict[SSAValue, SSAValue] = {}
        self.filtered = {
            access: (position, base, scale)
            for position, kind in enumerate(candidate.carried)
            if isinstance(kind, Cursor)
            for access, base, scale in kind.accesses
        }

    def run(self) -> None:
        b, candidate = self.b, self.candidate
        carried = list(zip(self.source.carried, self.loop.carried, candidate.carried))
        totals: dict[SSAValue, tuple[SSAValue, SSAValue, Carried]] = {}
        for position, (old, new, kind) in enumerate(carried):
            new.name_hint, self.next_values[old] = old.name_hint, new
            if position in candidate.accumulators:
                self.vectors[old] = new
            elif isinstance(kind, OrderedSum):
                # Starting from the identity leaves, in each lane, just what that iteration adds.
                self.vectors[old] = b(-0.0, kind_of(old).with_lanes(self.loop.lanes))
            if old in self.vectors:
                totals[self.source.terminator.operands[position]] = old, new, kind
        for node in candidate.order:
            if isinstance(node, BlockArgument):
                self.recurrence(node)
            elif isinstance(node, Primitive):
                b.location = node.location
                self.op(node)
                if node.results and node.result in totals:
                    self.accumulate(self.vectors[node.result], *totals[node.result])
        b.insert(vloop.YieldOp(*(self.next_values[old] for old in self.source.carried)))

    def accumulate(self, value: SSAValue, old: SSAValue, new: SSAValue, kind: Carried) -> None:
        active = self.loop.active
        if isinstance(kind, OrderedSum):
            value = self.b(o.REDUCTIONS[o.FAdd](new, value, mask=active))
        elif not (isinstance(kind, Reduction) and kind.dot):
            value = self.b(o.Select(active, value, new, mask=None))
        self.next_values[old] = value

    def recurrence(self, old: BlockArgument) -> None:
        b, position = self.b, self.source.carried.index(old)
        kind, before = self.candidate.carried[position], self.loop.carried[position]
        if isinstance(kind, RunningTotal):
            addend, combiner = self.vector(kind.addend), kind.addition.opcode
            likely = self.loop.lanes.at(self.candidate.approach.likely_vscale)
            sums = running_totals(b, combiner, addend, likely, kind_of(self.loop.index))
            current = self.vectors[kind.addition.result] = b(combiner(sums, self.splat(before)))
            previous = o.Sub(current, addend) if combiner is o.Add else o.SlideIn(current, before)
        else:
            current = self.vector(self.source.terminator.operands[position])
            previous = o.SlideIn(current, before)
        self.next_values[old] = b(o.Extract(current, b(o.Add(self.loop.count, -1))), kind_of(old))
        self.vectors[old] = b(previous)

    def vector(self, value: SSAValue) -> SSAValue:
        if value not in self.vectors:
            if value is self.source.index:
                self.vectors[value] = self.ramp(self.affine(value))  # pyright: ignore
            else:
                self.vectors[value] = self.splat(value)
        return self.vectors[value]

    def splat(self, scalar: SSAValue) -> SSAValue:
        return self.b(o.Splat(scalar, mask=None), kind_of(scalar).with_lanes(self.loop.lanes))

    def affine(self, value: SSAValue) -> Affine | None:
        return affine_in(self.source, self.candidate.polynomials.of(value))

    def first_lane(self, affine: Affine, base: SSAValue) -> SSAValue:
        b = self.b
        index = b.resize(self.loop.index, affine.stride.kind.bits, signed=False)
        add = o.PtrAdd if kind_of(base).is_pointer else o.Add
        return b(add(base, o.Mul(index, affine.stride.build(b))))

    def ramp(self, affine: Affine) -> SSAValue:
        """Made afresh from the index, so that it is right for any `count`."""
        b = self.b
        steps = b(o.Step(mask=None), affine.stride.kind.with_lanes(self.loop.lanes))
        offsets = b(o.Mul(steps, self.splat(affine.stride.build(b)), mask=None))
        return b(o.Add(offsets, self.splat(self.first_lane(affine, affine.base.build(b)))))

    def mask(self, op: Primitive) -> SSAValue:
        return self.lanes_where(self.candidate.guards.get(op))

    def lanes_where(self, guard: SSAValue | None) -> SSAValue:
        if guard is None or constant_of(guard) == -1:
            return self.loop.active
        outer, both = self.loop.active, producer(guard, o.And)
        if both and guard in self.vectors and self.candidate.approach.vectors.nests_masks:
            guard, outer = both.inputs[0], self.lanes_where(both.inputs[1])
        return self.b(o.And(outer, self.vector(guard), mask=None))

    def op(self, op: Primitive) -> None:
        if op in self.candidate.records:
            self.record(self.candidate.records[op])
        elif op in self.filtered:
            self.filter(op, *self.filtered[op])
        elif op.opcode is o.Store:
            self.access(op)
        elif op.result not in self.vectors:
            self.vectors[op.result] = made = self.value(op)
            made.name_hint = op.result.name_hint

    def value(self, op: Primitive) -> SSAValue:
        if op.opcode is o.Load:
            return self.repeated(op) or self.access(op).result
        if op.opcode is o.UDot and kind_of(op.inputs[1]).bits == 1:
            total, *factors = map(self.vector, op.inputs)
            counted = self.b(o.And(self.loop.active, o.And(*factors, mask=None), mask=None))
            return self.b(o.Add(total, self.b(o.CountLanes(counted), kind_of(total))))
        if op.opcode in (o.SDot, o.UDot):
            return self.b(op.opcode(*map(self.vector, op.inputs), mask=self.loop.active))
        if not op.operands:
            return self.splat(self.b(op.opcode(**options_of(op))))
        return self.from_index(op) or self.lanewise(op)

    def repeated(self, load: Primitive) -> SSAValue | None:
        is_plain = (
            self.mask(load) is self.loop.active and self.candidate.accesses[load].affine is None
        )
        if not (is_plain and self.candidate.approach.vectors.spreads_loads):
            return None
        repeat = find_repeat(load, self.candidate.polynomials.of(load.address), self.source)
        return repeat and load_repeated(self.b, load, repeat, self.loop)

    def record(self, record: Record) -> None:
        if not record.is_one_access:
            for _, op in record.fields:
                self.vectors |= zip(op.results, self.access(op).results)
            return
        b, leader = self.b, record.leader
        first, mask = (
            self.first_lane(record.first, record.first.base.build_address(b)),
            self.mask(leader),
        )
        if not leader.results:
            values = (
                self.vector(op.operands[0])
                for _, op in sorted(record.fields, key=lambda each: each[0])
            )
            b.op(o.STORE_FIELDS[record.size](*values, first, mask=mask))
        for field, op in record.fields if leader.results else ():
            loaded = o.LoadField(first, field=field, fields=record.size, mask=mask)
            self.vectors[op.result] = b(loaded, op.kind.with_lanes(self.loop.lanes))

    def filter(self, op: Primitive, position: int, base: Polynomial, scale: int) -> None:
        """The lanes that pass are next to each other in memory. The cursor advances by as many."""
        b, mask, cursor = self.b, self.mask(op), self.candidate.carried[position]
        assert isinstance(cursor, Cursor)
        old, at = self.source.carried[position], self.loop.carried[position]
        count = b(o.CountLanes(mask), base.kind)
        if self.next_values[old] is at:
            advance = o.Mul(b.resize(count, kind_of(at).bits, signed=False), cursor.step)
            self.next_values[old] = b((o.PtrAdd if kind_of(at).is_pointer else o.Add)(at, advance))
        if kind_of(at).is_pointer:
            address = b(o.PtrAdd(at, base.build(b)))
        else:
            offset = o.Mul(b.resize(at, base.kind.bits, signed=True), scale)
            address = b(o.PtrAdd(base.build_address(b), offset))
        first = b(o.LaneMask(0, count), kind_of(mask))
        if op.results:
            packed = b(o.Load(address, mask=first), op.kind.with_lanes(self.loop.lanes))
            self.vectors[op.result] = b(o.Expand(packed, mask))
        else:
            b.op(o.Store(b(o.Compress(self.vector(op.operands[0]), mask)), address, mask=first))

    def lanewise(self, op: Primitive) -> SSAValue:
        # Partial sums of single lanes may wrap where the whole sum does not.
        flags = op.flags - o.WRAP_FLAGS
        term = op.opcode(*map(self.vector, op.inputs), flags=flags, mask=self.mask(op))
        return self.b(term, op.kind.with_lanes(self.loop.lanes))

    def from_index(self, op: Primitive) -> SSAValue | None:
        """Avoids a vector of the wide index where narrow lanes or a lane mask will do."""
        is_linear = op.opcode in (o.Trunc, o.Add, o.Sub) and op.kind.bits > 1
        if is_linear and (affine := self.affine(op.result)):
            return self.ramp(affine)
        if op.opcode in (o.ULt, o.SLt) and op.inputs[0] is self.source.index:
            bound = op.inputs[1]
            if is_invariant(bound, self.source) and (
                op.opcode is o.ULt or is_nonnegative(op.inputs[0])
            ):
                bound = bound if op.opcode is o.ULt else self.b(o.SMax(bound, 0))
                return self.b(o.LaneMask(self.loop.index, bound), kind_of(self.loop.active))
        return None

    def access(self, op: Primitive) -> Primitive:
        b, access = self.b, self.candidate.accesses[op]
        stored = [self.vector(op.operands[0])] if access.writes else []
        kind, mask = op.kind.with_lanes(self.loop.lanes), self.mask(op)
        if access.affine is None or (access.writes and access.stride == 0):
            address, lanes = self.candidate.polynomials.of(op.address), self.loop.lanes
            base, indices, options = indexed(b, op, address, lanes, self.invariant, self.vector)
            term = (o.Scatter if stored else o.Gather)(*stored, base, indices, mask=mask, **options)
        else:
            first = self.first_lane(access.affine, access.affine.base.build_address(b))
            if access.stride == access.size:
                term = op.opcode(*stored, first, mask=mask)
            else:
                strided = o.StridedStore if stored else o.StridedLoad
                term = strided(*stored, first, access.affine.stride.build(b), mask=mask)
        return b.op(term, kind)

    def invariant(self, value: SSAValue) -> SSAValue | None:
        return value if is_invariant(value, self.source) else None
