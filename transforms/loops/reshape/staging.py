"""Gives what stands before and after the loops inside a loop its own loops, which can take lanes.

    for i: line[i + n] = in[i]; s = dot(i); out[i] = f(s)

becomes a loop of copies, a loop that puts each `s` in a buffer, and a loop that finishes them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.nest import Nest, known_trips, loops_in
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.analysis.slices import dependents, makers
from vdialects.transforms.loops.reshape.origins import repeat_like
from vdialects.transforms.loops.surgery import Copy, Values, clone_op
from vdialects.transforms.rewriting.editing import erase, inputs_of, writes

_ALIGNMENT = 8
"""No target has to realign its stack for this."""


class Stages:
    """The body of a loop: its `head`, the `core` that holds its inner loops, and its `tail`."""

    def __init__(self, loop: vloop.ForOp) -> None:
        self.loop, ops = loop, ops_of(loop.body)[:-1]
        nesting = [
            at for at, op in enumerate(ops) if isinstance(op, vloop.LoopBase) or loops_in(op)
        ]
        if loop.carried:
            raise Refusal(Reason.ORDER_MATTERS, loop)
        if not nesting:
            raise Refusal(Reason.NO_WORK, loop)
        first, end = nesting[0], nesting[-1] + 1
        self.head, self.core, self.tail = ops[:first], ops[first:end], ops[end:]
        # Each stage loads again what it needs of the head, which must then be unchanged.
        accesses = Nest(loop).accesses
        written = {each.base for each in accesses if each.writes}
        early = {inner for op in self.head for inner in op.walk()}
        for each in accesses:
            if each.op in early and not each.writes and each.base in written:
                raise Refusal(Reason.BETWEEN_LOOPS, each.op)

    @property
    def has_early_stores(self) -> bool:
        return any(map(_stores, self.head))

    @property
    def handed_over(self) -> list[SSAValue]:
        """What the tail takes from the core."""
        taken = (value for op in self.tail for value in inputs_of(op))
        return [value for value in dict.fromkeys(taken) if value.owner in self.core]

    @property
    def finishing_ops(self) -> int:
        """How much the tail computes from that."""
        return len(dependents(self.handed_over, self.tail)) - len(self.handed_over)

    def split(self, strip: int) -> None:
        """The iterations must be able to run side by side. Without a `strip`, the tail stays."""
        loop, b = self.loop, Builder.before(self.loop)
        if any(op.results and _stores(op) for op in self.head):
            raise Refusal(Reason.BETWEEN_LOOPS, loop)
        if self.has_early_stores:
            self._stage(b, [*filter(_stores, self.head)], loop.start, loop.end, is_aside=True)
        if not strip:
            self._stage(b, [*self.core, *self.tail], loop.start, loop.end)
        elif (trips := known_trips(loop) or strip + 1) <= strip:
            self._through_buffers(b, trips)(loop.start, loop.end)
        else:
            run = self._through_buffers(b, strip)

            def one_strip(index: Values, _: Values) -> Values:
                first = b(o.Mul(index[0], strip))
                run(first, b(o.UMin(o.Sub(loop.end, first), strip)))
                return ()

            strips = b(o.Add(o.UDiv(loop.end, strip), o.UMin(o.URem(loop.end, strip), 1)))
            repeat_like(b, loop, strips, (), one_strip, known=1, is_aside=True)
        erase(loop)

    def _through_buffers(self, b: Builder, size: int) -> Callable[[SSAValue, SSAValue], None]:
        """What builds the core and the tail, for `size` iterations at most."""
        word = next(kind_of(each.op.address) for each in Nest(self.loop).accesses)
        if any(kind_of(value).bits < 8 for value in self.handed_over):
            raise Refusal(Reason.BETWEEN_LOOPS, self.tail[0])
        # In one buffer they share a pointer. The widest come first, which aligns them all.
        values = sorted(self.handed_over, key=lambda value: -kind_of(value).bits)
        *starts, end = accumulate((size * kind_of(value).bits // 8 for value in values), initial=0)
        whole = new_buffer(b, max(end, 1), word)
        buffers = {value: b(o.PtrAdd(whole, at)) for value, at in zip(values, starts, strict=True)}

        def put(at: SSAValue, copy: Copy) -> None:
            for value, buffer in buffers.items():
                b.op(o.Store(copy[value], place_in(b, buffer, at, kind_of(value).bits // 8)))

        def take(at: SSAValue, copy: Copy) -> None:
            for value, buffer in buffers.items():
                place = place_in(b, buffer, at, kind_of(value).bits // 8)
                copy[value] = b(o.Load(place), kind_of(value))

        def run(first: SSAValue, count: SSAValue) -> None:
            self._stage(b, self.core, first, count, after=put)
            self._stage(b, self.tail, first, count, before=take, is_aside=True)

        return run

    def _stage(
        self,
        b: Builder,
        ops: Sequence[Operation],
        first: SSAValue,
        count: SSAValue,
        before: Callable[[SSAValue, Copy], None] = lambda *_: None,
        after: Callable[[SSAValue, Copy], None] = lambda *_: None,
        is_aside: bool = False,
    ) -> None:
        """A loop of these ops, and of all in the head that they need."""
        needed = {*ops, *set(makers(ops, self.loop.body)).intersection(self.head)}

        def body(index: Values, _: Values) -> Values:
            copy: Copy = {self.loop.index: b(o.Add(first, index[0], flags={"nuw"}))}
            before(index[0], copy)
            for op in filter(needed.__contains__, self.loop.body.ops):
                clone_op(b, op, copy)
            after(index[0], copy)
            return ()

        repeat_like(b, self.loop, count, (), body, is_aside=is_aside)


def _stores(op: Operation) -> bool:
    return any(map(writes, op.walk()))


def new_buffer(b: Builder, bytes: int, pointer: Kind) -> SSAValue:
    return b(o.Alloca(size=bytes, align=_ALIGNMENT), pointer)


def place_in(b: Builder, buffer: SSAValue, index: SSAValue, stride: int) -> SSAValue:
    return b(o.PtrAdd(buffer, o.Mul(b.resize(index, kind_of(buffer).bits, signed=False), stride)))
