"""Builds the vector loop for a candidate at a given number of lanes."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import BlockArgument, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder, options_of
from vdialects.dialects.kinds import Lanes, kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.accesses import Affine, affine_in, is_invariant
from vdialects.transforms.analysis.polynomial import Polynomial
from vdialects.transforms.analysis.ranges import is_nonnegative
from vdialects.transforms.rewriting.editing import erase_dead
from vdialects.transforms.vectorize.carried import Carried, OrderedSum, Recurrence, Reduction
from vdialects.transforms.vectorize.legality import Candidate


def widen(
    b: Builder, candidate: Candidate, lanes: Lanes, start: SSAValue, inits: Sequence[SSAValue]
) -> vloop.VectorLoopOp:
    """`inits` has a vector for each reduction and a scalar for each other carried value."""
    loop = b.insert(vloop.VectorLoopOp(start, candidate.loop.end, lanes, inits))
    _Widening(candidate, loop).run()
    erase_dead(loop.body.ops)
    return loop


class _Widening:
    def __init__(self, candidate: Candidate, loop: vloop.VectorLoopOp) -> None:
        self.candidate, self.source, self.loop = candidate, candidate.loop, loop
        self.b = Builder(loop.body)
        self.b.mask = loop.active
        self.vectors: dict[SSAValue, SSAValue] = {}
        self.next_values: dict[SSAValue, SSAValue] = {}

    def run(self) -> None:
        b = self.b
        carried = list(zip(self.source.carried, self.loop.carried, self.candidate.carried))
        for old, new, kind in carried:
            new.name_hint = old.name_hint
            if isinstance(kind, Reduction):
                self.vectors[old] = new
            elif isinstance(kind, OrderedSum):
                # Starting from the identity leaves, in each lane, just what that iteration adds.
                self.vectors[old] = b(-0.0, kind_of(old).with_lanes(self.loop.lanes))
        following = self.source.terminator.values
        totals = {value: each for value, each in zip(following, carried) if each[0] in self.vectors}
        for node in self.candidate.order:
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
        if isinstance(kind, Reduction):
            self.next_values[old] = self.b(o.Select(active, value, new, mask=None))
        else:
            self.next_values[old] = self.b(o.REDUCTIONS[o.FAdd](new, value, mask=active))

    def recurrence(self, old: BlockArgument) -> None:
        position = self.source.carried.index(old)
        assert isinstance(self.candidate.carried[position], Recurrence)
        current = self.vector(self.source.terminator.operands[position])
        last_lane = self.b(o.Add(self.loop.count, -1))
        self.next_values[old] = self.b(o.Extract(current, last_lane), kind_of(old))
        self.vectors[old] = self.b(o.SlideIn(current, self.loop.carried[position]))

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
        if (guard := self.candidate.guards.get(op)) is None:
            return self.loop.active
        return self.b(o.And(self.loop.active, self.vector(guard), mask=None))

    def op(self, op: Primitive) -> None:
        if op.opcode in (o.Load, o.Store):
            made = self.access(op)
        elif not op.operands:
            made = self.splat(self.b(op.opcode(**options_of(op))))
        else:
            made = self.from_index(op) or self.lanewise(op)
        if made is not None:
            self.vectors[op.result] = made
            made.name_hint = op.result.name_hint

    def lanewise(self, op: Primitive) -> SSAValue:
        # Partial sums of single lanes may wrap where the whole sum does not.
        flags = op.flags - o.WRAP_FLAGS
        term = op.opcode(*map(self.vector, op.inputs), flags=flags, mask=self.mask(op))
        return self.b(term, op.kind.with_lanes(self.loop.lanes))

    def from_index(self, op: Primitive) -> SSAValue | None:
        """Avoids a vector of the wide index where narrow lanes or a lane mask will do."""
        if op.opcode is o.Trunc and op.kind.bits > 1 and (affine := self.affine(op.result)):
            return self.ramp(affine)
        if op.opcode in (o.ULt, o.SLt) and op.inputs[0] is self.source.index:
            bound = op.inputs[1]
            if is_invariant(bound, self.source) and (
                op.opcode is o.ULt or is_nonnegative(op.inputs[0])
            ):
                bound = bound if op.opcode is o.ULt else self.b(o.SMax(bound, 0))
                return self.b(o.LaneMask(self.loop.index, bound), kind_of(self.loop.active))
        return None

    def access(self, op: Primitive) -> SSAValue | None:
        b, access = self.b, self.candidate.accesses[op]
        stored = [self.vector(op.operands[0])] if access.writes else []
        kind, mask = op.kind.with_lanes(self.loop.lanes), self.mask(op)
        if access.affine is None or (access.writes and access.stride == 0):
            base, indices, options = self.indexed(self.candidate.polynomials.of(op.address), op)
            term = (o.Scatter if stored else o.Gather)(*stored, base, indices, mask=mask, **options)
        else:
            first = self.first_lane(access.affine, access.affine.base.build_address(b))
            if access.stride == access.size:
                term = op.opcode(*stored, first, mask=mask)
            else:
                strided = o.StridedStore if stored else o.StridedLoad
                term = strided(*stored, first, access.affine.stride.build(b), mask=mask)
        made = b.op(term, kind)
        return None if stored else made.result

    def indexed(self, address: Polynomial, op: Primitive) -> tuple[SSAValue, SSAValue, dict]:
        """A base, a vector of indices as narrow as the source has them, and how to read those."""
        b, source = self.b, self.source
        fixed = address.keeping(
            lambda m: all(a.value is None or is_invariant(a.value, source) for a in m)
        )
        match (address - fixed).terms:
            case ():
                zeros = b(0, op.kind.as_integer.with_lanes(self.loop.lanes))
                return fixed.build_address(b), zeros, {"scale": 1}
            case (((atom,), scale),) if (
                atom.value is not None
                and kind_of(atom.value).is_integer
                and 1 < kind_of(atom.value).bits <= address.kind.bits
                and scale > 0
                and scale.bit_count() == 1
            ):
                flags = {"unsigned_index"} if atom.extension == "unsigned" else ()
                return (
                    fixed.build_address(b),
                    self.vector(atom.value),
                    {"scale": scale, "flags": flags},
                )
        added = producer(op.address, o.PtrAdd)
        if added is not None and is_invariant(added.inputs[0], source):
            return added.inputs[0], self.vector(added.inputs[1]), {"scale": 1}
        pointers = self.vector(op.address)
        addresses = b(o.Bitcast(pointers), kind_of(pointers).as_integer)
        return b(0, kind_of(op.address)), addresses, {"scale": 1}
