"""The base plan: each iteration gets a lane, and the loops inside run for all lanes at once.

What is uniform stays scalar, and runs only while at least one lane needs it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Operation, OpResult, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, Lanes, i1, kind_of
from vdialects.dialects.lanewise import LanewiseOp, widened
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import Affine, is_invariant
from vdialects.transforms.analysis.aliasing import root_of
from vdialects.transforms.analysis.ranges import is_nonnegative
from vdialects.transforms.expanding.products import add_product
from vdialects.transforms.loops.surgery import SCALAR, Values, clone_op, only_if
from vdialects.transforms.rewriting.editing import inputs_of
from vdialects.transforms.target.target import Target
from vdialects.transforms.vectorize.addresses import indexed, load_repeated, strided
from vdialects.transforms.vectorize.body import Body
from vdialects.transforms.vectorize.carried.cursor import Cursor
from vdialects.transforms.vectorize.facts.facts import Facts
from vdialects.transforms.vectorize.folding.tail_forms import FROM_ZERO
from vdialects.transforms.vectorize.small_tables import look_up


def widen(b: Builder, facts: Facts, lanes: Lanes, target: Target) -> Body:
    source = facts.loop
    loop = b.insert(vloop.VectorLoopOp(source.start, source.end, lanes, source.inits))
    loop.attributes[FROM_ZERO] = UnitAttr()
    (widening := _Widening(facts, loop)).run()
    return Body(source, loop, target, widening.vectors, widening.accesses)


class _Widening:
    def __init__(self, facts: Facts, loop: vloop.VectorLoopOp) -> None:
        self.facts, self.source, self.loop = facts, facts.loop, loop
        self.b, self.varies = Builder(loop.body), facts.uniformity.varying.__contains__
        self.b.mask = loop.active
        self.running: SSAValue = loop.active
        """The lanes that have reached the block, and are still in it."""
        self.scalars: dict[SSAValue, SSAValue] = {}
        self.vectors: dict[SSAValue, SSAValue] = {}
        self.accesses: dict[Operation, Primitive] = {}
        self.sources = {self.source.carried[each.position]: each.source for each in facts.carried}

    def run(self) -> None:
        for op in ops_of(self.source.body)[:-1]:
            self.op(op)
        for value in (*self.source.terminator.operands, *self.source.carried):
            self.vector(value)
        self.b.insert(vloop.YieldOp(*self.loop.carried))

    def scalar(self, value: SSAValue) -> SSAValue:
        return self.scalars.get(value, value)

    def uniform(self, value: SSAValue) -> SSAValue | None:
        return None if self.varies(value) else self.scalar(value)

    def vector(self, value: SSAValue) -> SSAValue:
        if value not in self.vectors:
            if value is self.source.index and (affine := self.linear(value)):
                self.vectors[value] = self.ramp(affine)
            elif value in self.source.carried:
                self.vectors[value] = self.incoming(self.source.carried.index(value))
            else:
                self.vectors[value] = self.splat(self.scalar(value))
        return self.vectors[value]

    def incoming(self, position: int) -> SSAValue:
        """It stands after what its step will need."""
        old, new = self.source.carried[position], self.loop.carried[position]
        if source := self.sources.get(old):
            self.vector(source)
        new.name_hint = old.name_hint
        return self.splat(new)

    def wide(self, value: SSAValue) -> Kind:
        return kind_of(value).with_lanes(self.loop.lanes)

    def splat(self, scalar: SSAValue) -> SSAValue:
        return self.b(o.Splat(scalar, mask=None), self.wide(scalar))

    def linear(self, value: SSAValue) -> Affine | None:
        found = self.facts.uniformity.linear(self.facts.nest.polynomials.of(value))
        return found and Affine(*(p.substituting(self.scalars) for p in (found.base, found.stride)))

    def first_lane(self, base: SSAValue, stride: SSAValue) -> SSAValue:
        index = self.b.resize(self.loop.index, kind_of(stride).bits, signed=False)
        return self.b((o.PtrAdd if kind_of(base).is_pointer else o.Add)(base, o.Mul(index, stride)))

    def ramp(self, affine: Affine) -> SSAValue:
        """Made afresh from the index, so that it is right for any `count`."""
        b, stride = self.b, affine.stride.build(self.b)
        offsets = b(o.Mul(b(o.Step(mask=None), self.wide(stride)), self.splat(stride), mask=None))
        return b(o.Add(offsets, self.splat(self.first_lane(affine.base.build(b), stride))))

    def lanes_where(self, guard: SSAValue | None) -> SSAValue:
        if guard is None or constant_of(guard) == -1:
            return self.running
        outer, both = self.running, producer(guard, o.And)
        if both and self.varies(guard) and self.facts.approach.vectors.nests_masks:
            guard, outer = both.inputs[0], self.lanes_where(both.inputs[1])
        return self.b(o.And(outer, self.vector(guard), mask=None))

    def mask(self, op: Primitive) -> SSAValue:
        is_pure = op.effect is o.Effect.NONE
        return self.loop.active if is_pure else self.lanes_where(self.facts.guards.get(op))

    def op(self, op: Operation) -> None:
        self.b.location = op.location
        if isinstance(op, vloop.LoopBase):
            for value in inputs_of(op):
                if value in self.source.carried:
                    self.vector(value)
            self.where_needed(op, lambda mask: self.inner_loop(op, mask))
        elif op.results and not self.varies(op.results[0]):
            self.where_needed(op, lambda _: clone_op(self.b, op, self.scalars).results)
        elif isinstance(op, Primitive) and op.opcode is o.Store:
            self.access(op)
        elif isinstance(op, LanewiseOp):
            operands = [*map(self.vector, op.operands)]
            self.vectors[op.results[0]] = widened(op, self.b, operands, self.loop.lanes)
        else:
            assert isinstance(op, Primitive)
            self.vectors[op.result] = made = self.value(op)
            made.name_hint = op.result.name_hint

    def where_needed(self, op: Operation, build: Callable[[SSAValue], Values]) -> None:
        """For what may fault, or never end, if no lane would run it."""
        if (guard := self.facts.guards.get(op)) is None:
            return self.bind(op.results, build(self.running))
        mask = self.lanes_where(guard) if self.varies(guard) else self.running
        runs = self.uniform(guard) or self.b(o.AnyLane(mask), i1)
        if isinstance(op, vloop.ForOp) and not self.varies(guard):
            otherwise = self.spread(op.inits, op.results)
        else:
            otherwise = self.blanks(op.results)
        self.bind(op.results, only_if(self.b, runs, lambda: build(mask), otherwise))

    def is_only_a_guard(self, choice: Primitive) -> bool:
        """Whether it chooses a loop's first value just where all lanes skip that loop."""
        condition, result, other = choice.inputs
        loop = result.op if isinstance(result, OpResult) else None
        if not (isinstance(loop, vloop.ForOp) and isinstance(result, OpResult)):
            return False
        guard = self.facts.guards.get(loop)
        both = producer(guard, o.And) if guard and not self.varies(guard) else None
        is_own = both and both.inputs[0] is condition and constant_of(both.inputs[1]) == -1
        return bool(is_own) and loop.inits[result.index] is other

    def value(self, op: Primitive) -> SSAValue:
        b, kind = self.b, self.wide(op.result)
        if op.opcode is o.Load:
            return self.repeated(op) or self.looked_up(op) or self.access(op).result
        if op.opcode in o.DOTS:
            total, *factors = map(self.vector, op.inputs)
            return b(add_product(b, op, total, factors))
        if op.opcode is o.Select and self.is_only_a_guard(op):
            return self.vector(op.inputs[1])
        if made := self.from_index(op):
            return made
        # Partial sums of single lanes may wrap where the whole sum does not.
        inputs, flags = map(self.vector, op.inputs), op.flags - o.WRAP_FLAGS
        return b(op.opcode(*inputs, flags=flags, mask=self.mask(op)), kind)

    def from_index(self, op: Primitive) -> SSAValue | None:
        """Avoids a vector of the wide index where narrow lanes or a lane mask will do."""
        is_linear = op.opcode in (o.Trunc, o.Add, o.Sub) and op.kind.bits > 1
        if is_linear and (affine := self.linear(op.result)):
            return self.ramp(affine)
        if op.opcode in (o.ULt, o.SLt) and op.inputs[0] is self.source.index:
            bound = self.uniform(op.inputs[1])
            if bound and (op.opcode is o.ULt or is_nonnegative(op.inputs[0])):
                bound = bound if op.opcode is o.ULt else self.b(o.SMax(bound, 0))
                return self.b(o.LaneMask(self.loop.index, bound), kind_of(self.loop.active))
        return None

    def repeated(self, load: Primitive) -> SSAValue | None:
        is_plain = load not in self.facts.guards and load.parent is self.source.body
        if not (is_plain and self.facts.approach.vectors.spreads_loads):
            return None
        address = self.facts.nest.polynomials.of(load.address)
        base = address.over(lambda value: not self.varies(value))
        own = base.substituting(self.scalars)
        return load_repeated(self.b, load, own, address - base, self.loop)

    def looked_up(self, load: Primitive) -> SSAValue | None:
        vectors, polynomials = self.facts.approach.vectors, self.facts.nest.polynomials
        # A load that an exit depends on is marked, and a later step needs it as one access.
        if load.attributes or not vectors.permutes or self.linear(load.address):
            return None
        cursors = (each for each in self.facts.carried if isinstance(each, Cursor))
        is_a_stream = any(load is stream.op for each in cursors for stream in each.streams)
        if is_a_stream or not is_invariant(root_of(load.address), self.source):
            return None
        kind = self.wide(load.result)
        return look_up(self.b, load, polynomials, kind, vectors.least_vscale, self.vector)

    def access(self, op: Primitive) -> Primitive:
        b, affine = self.b, self.linear(op.address)
        stored, mask = [] if op.results else [self.vector(op.operands[0])], self.mask(op)
        if affine is None or (stored and not affine.stride.terms):
            address, lanes = self.facts.nest.polynomials.of(op.address), self.loop.lanes
            base, indices, options = indexed(b, op, address, lanes, self.uniform, self.vector)
            options |= {"align": op.number("align")} if "align" in op.properties else {}
            term = (o.Scatter if stored else o.Gather)(*stored, base, indices, mask=mask, **options)
        else:
            stride = affine.stride.build(b)
            first = self.first_lane(affine.base.build_address(b), stride)
            term = strided(b, stored, first, stride, op.memory_bytes, mask)
        self.accesses[op] = b.op(term, op.kind.with_lanes(self.loop.lanes))
        return self.accesses[op]

    def spread(self, values: Values, like: Values) -> list[SSAValue]:
        """Each value as a scalar, or as a vector if its partner in `like` varies."""
        pairs = zip(values, like, strict=True)
        return [(self.vector if self.varies(other) else self.scalar)(v) for v, other in pairs]

    def blanks(self, like: Values) -> list[SSAValue]:
        """Values that nothing will read, in the form that `spread` gives."""
        return [self.b(0, self.wide(v) if self.varies(v) else kind_of(v)) for v in like]

    def bind(self, olds: Values, news: Values) -> None:
        for old, new in zip(olds, news):
            (self.vectors if self.varies(old) else self.scalars)[old] = new

    def inner_loop(self, op: vloop.LoopBase, mask: SSAValue) -> Values:
        """If the lanes leave it at different times, it runs until the last one has.

        At each exit, every lane that is still in it then takes the results it would leave with.
        """
        b, outside = self.b, (self.running, dict(self.vectors))
        inits, results = self.spread(op.inits, op.carried), self.blanks(op.results)
        diverges, types = self.facts.uniformity.diverges(op), [each.type for each in results]
        if isinstance(op, vloop.ForOp):
            made = vloop.ForOp(*map(self.scalar, (op.start, op.end, op.step)), inits=inits)
        else:
            made = vloop.LoopOp([*inits, mask, *results] if diverges else inits, types)
        b.insert(made).attributes |= {**op.attributes, SCALAR: UnitAttr()}
        self.bind(op.body.args, made.body.args)
        self.running, *results = made.carried[len(inits) :] or [mask]
        taken: Sequence[SSAValue] | None = None
        with b.inside(made.body):
            for each in ops_of(op.body)[:-1]:
                if not isinstance(each, vloop.ExitOp):
                    self.op(each)
                    continue
                if not diverges:
                    results = self.spread(each.values, op.results)
                elif taken != tuple(each.values):
                    taken, pairs = tuple(each.values), zip(map(self.vector, each.values), results)
                    results = [b(o.Select(self.running, *pair)) for pair in pairs]
                b.insert(vloop.ExitOp(self.all_leave(each.condition), *results))
            following = self.spread(op.terminator.values, op.carried)
            b.insert(vloop.YieldOp(*following, *([self.running, *results] if diverges else [])))
        self.running, self.vectors = outside
        return made.results

    def all_leave(self, condition: SSAValue) -> SSAValue:
        if not self.varies(condition):
            return self.scalar(condition)
        self.running = self.b(o.And(self.running, self.b(o.Not(self.vector(condition))), mask=None))
        return self.b(o.Not(self.b(o.AnyLane(self.running), i1)))
