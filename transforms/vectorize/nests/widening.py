"""Gives each iteration of an outer loop a lane. The loops inside it run for all lanes at once.

What is uniform stays scalar, and runs only while at least one lane is under way.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Lanes, i1, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops.surgery import build_if, clone_op
from vdialects.transforms.rewriting.editing import effect_of, nested_ops
from vdialects.transforms.vectorize.gathers import indexed
from vdialects.transforms.vectorize.nests.uniformity import Uniformity

Vectors = list[SSAValue]
"""One value of the source: a vector for each part of the window."""


class Window(NamedTuple):
    """The iterations that run side by side."""

    lanes: Lanes
    firsts: list[SSAValue]
    """The index in the first lane of each part."""
    active: SSAValue


def widen_iteration(
    b: Builder, loop: vloop.ForOp, window: Window, carried: Sequence[SSAValue]
) -> list[SSAValue]:
    """Builds the body of `loop` for a window, and gives the next carried values."""
    widening = _Widening(b, loop, window)
    widening.scalars.update(zip(loop.carried, carried))
    outer, b.mask = b.mask, window.active
    widening.block(loop.body, [window.active] * len(window.firsts))
    b.mask = outer
    return [widening.scalar(value) for value in loop.terminator.values]


class _Widening:
    def __init__(self, b: Builder, loop: vloop.ForOp, window: Window) -> None:
        self.b, self.source, self.window = b, loop, window
        self.uniformity, self.polynomials = Uniformity(loop), Polynomials()
        self.scalars: dict[SSAValue, SSAValue] = {}
        self.vectors: dict[SSAValue, Vectors] = {}
        self.parts = range(len(window.firsts))

    def varies(self, value: SSAValue) -> bool:
        return value in self.uniformity.varying

    def scalar(self, value: SSAValue) -> SSAValue:
        return self.scalars.get(value, value)

    def vector(self, value: SSAValue) -> Vectors:
        return [self.part(value, part) for part in self.parts]

    def part(self, value: SSAValue, part: int) -> SSAValue:
        if value is self.source.index:
            return self.ramp(kind_of(value).bits, part)
        return self.vectors[value][part] if self.varies(value) else self.splat(self.scalar(value))

    def splat(self, scalar: SSAValue) -> SSAValue:
        return self.b(o.Splat(scalar, mask=None), kind_of(scalar).with_lanes(self.window.lanes))

    def ramp(self, bits: int, part: int) -> SSAValue:
        first = self.splat(self.b.resize(self.window.firsts[part], bits, signed=False))
        return self.b(o.Add(self.b(o.Step(mask=None), kind_of(first)), first))

    def spread(self, values: Sequence[SSAValue], like: Sequence[SSAValue]) -> list[SSAValue]:
        """Each value as a scalar, or as vectors if its partner in `like` varies."""
        return [
            new
            for value, partner in zip(values, like, strict=True)
            for new in (self.vector(value) if self.varies(partner) else [self.scalar(value)])
        ]

    def blanks(self, like: Sequence[SSAValue]) -> list[SSAValue]:
        """Values that nothing will read, in the form that `spread` gives."""
        kinds = [(kind_of(value), self.varies(value)) for value in like]
        return [
            self.b(0, kind.with_lanes(self.window.lanes) if varies else kind)
            for kind, varies in kinds
            for _ in (self.parts if varies else range(1))
        ]

    def bind(self, olds: Sequence[SSAValue], news: Sequence[SSAValue]) -> list[SSAValue]:
        """Gives those of `news` that are left over."""
        remaining = iter(news)
        for old in olds:
            if self.varies(old):
                self.vectors[old] = [next(remaining) for _ in self.parts]
            else:
                self.scalars[old] = next(remaining)
        return list(remaining)

    def where(self, masks: Vectors, condition: SSAValue, holds: bool) -> Vectors:
        tests = (test if holds else self.b(o.Not(test)) for test in self.vector(condition))
        return [self.b(o.And(mask, test, mask=None)) for mask, test in zip(masks, tests)]

    def any_lane(self, masks: Vectors) -> SSAValue:
        either, *others = masks
        for other in others:
            either = self.b(o.Or(either, other, mask=None))
        return self.b(o.AnyLane(either), i1)

    def block(self, block: Block, masks: Vectors) -> None:
        self.run(ops_of(block)[:-1], masks)

    def run(self, ops: Sequence[Operation], masks: Vectors) -> None:
        """Computes one part after the other, which needs the fewest registers. Stores go together,
        so that no load has to wait for them."""
        for is_plain, group in groupby(ops, key=self.is_computation):
            if is_plain:
                computations = [op for op in group if isinstance(op, Primitive)]
                for part, op in product(self.parts, computations):
                    self.compute(op, part, masks[part])
            else:
                for op in group:
                    self.op(op, masks)

    def is_computation(self, op: Operation) -> bool:
        is_reduction = any(value in self.source.carried for value in op.operands)
        return isinstance(op, Primitive) and bool(op.results) and not is_reduction

    def op(self, op: Operation, masks: Vectors) -> None:
        self.b.location = op.location
        if isinstance(op, vloop.LoopBase):
            (self.divergent_loop if self.uniformity.diverges(op) else self.uniform_loop)(op, masks)
        elif isinstance(op, vloop.IfOp):
            (self.divergent_if if self.uniformity.diverges(op) else self.uniform_if)(op, masks)
        elif isinstance(op, Primitive) and op.results:
            self.reduce(op)
        else:
            assert isinstance(op, Primitive)
            for part, mask in enumerate(masks):
                self.access(op, part, mask)

    def compute(self, op: Primitive, part: int, mask: SSAValue) -> None:
        b = self.b
        b.location = op.location
        if not self.varies(op.result):
            if part == 0:
                clone_op(b, op, self.scalars)
            return
        if op.opcode is o.Load:
            made = self.access(op, part, mask).result
        elif op.opcode is o.Trunc and op.inputs[0] is self.source.index and op.kind.bits > 1:
            made = self.ramp(op.kind.bits, part)
        else:
            inputs = (self.part(value, part) for value in op.inputs)
            mask = self.window.active if op.effect is o.Effect.NONE else mask
            term = op.opcode(*inputs, flags=op.flags - o.WRAP_FLAGS, mask=mask)
            made = b(term, op.kind.with_lanes(self.window.lanes))
        self.vectors.setdefault(op.result, []).append(made)

    def reduce(self, op: Primitive) -> None:
        """Once for a whole run of the inner loops, so that it may as well be done in order."""
        own = op.inputs[1] in self.source.carried
        total, reduction = self.scalar(op.inputs[own]), o.REDUCTIONS[op.opcode]
        for vector in self.vector(op.inputs[not own]):
            flags = op.flags - o.WRAP_FLAGS
            total = self.b(reduction(total, vector, flags=flags, mask=self.window.active))
        self.scalars[op.result] = total

    def access(self, op: Primitive, part: int, mask: SSAValue) -> Primitive:
        b, address = self.b, self.polynomials.of(op.address)
        stored = [] if op.results else [self.part(op.operands[0], part)]
        split = address.split_on(self.source.index)
        if split and not self.uniformity.any_varies([*split[0].values, *split[1].values]):
            start, stride = (each.substituting(self.scalars) for each in split)
            index = b.resize(self.window.firsts[part], stride.kind.bits, signed=False)
            first = b(o.PtrAdd(start.build_address(b), o.Mul(index, stride.build(b))))
            if stride.constant == op.memory_bytes:
                term = op.opcode(*stored, first, mask=mask)
            else:
                strided = o.StridedStore if stored else o.StridedLoad
                term = strided(*stored, first, stride.build(b), mask=mask)
        else:
            base, indices, options = indexed(
                b,
                op,
                address,
                self.window.lanes,
                lambda value: None if self.varies(value) else self.scalar(value),
                lambda value: self.part(value, part),
            )
            term = (o.Scatter if stored else o.Gather)(*stored, base, indices, mask=mask, **options)
        return b.op(term, op.kind.with_lanes(self.window.lanes))

    def arm(self, op: vloop.IfOp, arm: Block, masks: Vectors) -> Callable[[], list[SSAValue]]:
        def build() -> list[SSAValue]:
            self.block(arm, masks)
            return self.spread(vloop.yield_of(arm).values, op.results)

        return build

    def uniform_if(self, op: vloop.IfOp, masks: Vectors) -> None:
        then, otherwise = (self.arm(op, arm, masks) for arm in op.arms)
        made = build_if(self.b, self.scalar(op.condition), then, otherwise, self.blanks(op.results))
        self.bind(op.results, made.results)

    def divergent_if(self, op: vloop.IfOp, masks: Vectors) -> None:
        choices: list[Sequence[SSAValue]] = []
        for arm, holds in zip(op.arms, (True, False)):
            taken = self.where(masks, op.condition, holds)
            build = self.arm(op, arm, taken)
            if any(map(self.needs_a_lane, nested_ops(arm))):
                blanks = self.blanks(op.results)
                runs = self.any_lane(taken)
                choices.append(build_if(self.b, runs, build, blanks.copy, blanks).results)
            else:
                choices.append(build())
        tests = self.vector(op.condition) * len(op.results)
        self.bind(op.results, [self.b(o.Select(*each)) for each in zip(tests, *choices)])

    def needs_a_lane(self, op: Operation) -> bool:
        """Whether it may fault or never end where no lane would run it."""
        if isinstance(op, Primitive):
            return effect_of(op) is not o.Effect.NONE and not self.uniformity.any_varies(
                op.operands
            )
        return isinstance(op, vloop.LoopBase)

    def uniform_loop(self, op: vloop.LoopBase, masks: Vectors) -> None:
        b, inits = self.b, self.spread(op.inits, op.carried)
        if isinstance(op, vloop.ForOp):
            start, end, step = (self.scalar(value) for value in (op.start, op.end, op.step))
            made = vloop.ForOp(start, end, step, inits)
        else:
            made = vloop.LoopOp(inits, [value.type for value in self.blanks(op.results)])
        b.insert(made).attributes |= op.attributes
        self.bind(op.body.args, made.body.args)
        with b.inside(made.body):
            for ops, exit in _between_exits(op):
                self.run(ops, masks)
                if exit is not None:
                    results = self.spread(exit.values, op.results)
                    b.insert(vloop.ExitOp(self.scalar(exit.condition), *results))
            b.insert(vloop.YieldOp(*self.spread(op.terminator.values, op.carried)))
        self.bind(op.results, made.results)

    def divergent_loop(self, op: vloop.LoopBase, masks: Vectors) -> None:
        """It runs until the last lane has left.

        At each exit, every lane that is still in it takes the results that it would leave with.
        """
        assert isinstance(op, vloop.LoopOp), "`spell_out_exits` leaves no other"
        b, count, results = self.b, len(self.parts), self.blanks(op.results)
        inits = [*self.spread(op.inits, op.carried), *masks, *results]
        made = b.insert(vloop.LoopOp(inits, [value.type for value in results]))
        made.attributes |= op.attributes
        others = self.bind(op.carried, made.carried)
        masks, results = others[:count], others[count:]
        taken: Sequence[SSAValue] | None = None
        with b.inside(made.body):
            for ops, exit in _between_exits(op):
                self.run(ops, masks)
                if exit is None:
                    break
                if taken != tuple(exit.values):
                    taken, values = tuple(exit.values), self.spread(exit.values, op.results)
                    choices = zip(masks * len(op.results), values, results)
                    results = [b(o.Select(*choice)) for choice in choices]
                if self.varies(exit.condition):
                    masks = self.where(masks, exit.condition, holds=False)
                    b.insert(vloop.ExitOp(b(o.Not(self.any_lane(masks))), *results))
                else:
                    b.insert(vloop.ExitOp(self.scalar(exit.condition), *results))
            following = self.spread(op.terminator.values, op.carried)
            b.insert(vloop.YieldOp(*following, *masks, *results))
        self.bind(op.results, made.results)


def _between_exits(loop: vloop.LoopBase) -> Iterator[tuple[list[Operation], vloop.ExitOp | None]]:
    """Each run of ops, with the exit that ends it."""
    ops: list[Operation] = []
    for op in ops_of(loop.body)[:-1]:
        if isinstance(op, vloop.ExitOp):
            yield ops, op
            ops = []
        else:
            ops.append(op)
    yield ops, None
