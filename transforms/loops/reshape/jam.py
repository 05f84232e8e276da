"""Unroll-and-jam: several trips of a loop, scalar or vector, share one run of the loops inside."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import groupby

from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i1
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.nest import loops_in
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.analysis.uniformity import Uniformity, is_vote
from vdialects.transforms.loops.reshape.origins import in_strips
from vdialects.transforms.loops.surgery import Copy, Values, clone_op
from vdialects.transforms.rewriting.editing import erase, inputs_of, nested_ops, writes


def unroll_and_jam(loop: vloop.ForOp, factor: int) -> None:
    """Leaves a loop over blocks of independent iterations, and one for the rest."""
    uniformity = Uniformity(loop)
    nesting = (op for op in nested_ops(loop) if isinstance(op, vloop.LoopBase) or loops_in(op))
    if loop.carried:
        raise Refusal(Reason.ORDER_MATTERS, loop)
    if any(map(uniformity.diverges, nesting)):
        raise Refusal(Reason.UNLIKE_ITERATIONS, loop)
    b = Builder.before(loop)

    def iterations(indices: Values, _: Values) -> Values:
        return Jam(b, uniformity, [{loop.index: each} for each in indices]).block(loop.body, ())

    in_strips(b, loop, factor, iterations)
    erase(loop)


class Jam:
    """What is uniform is done once, and the rest for every copy."""

    def __init__(self, b: Builder, uniformity: Uniformity, copies: list[Copy]) -> None:
        self.b, self.uniformity, self.copies = b, uniformity, copies

    def in_step(self, block: Block, passed: Mapping[SSAValue, SSAValue]) -> None:
        """Each op is repeated before the next begins, as if the copies were one long vector.

        A copy gets each of the `passed` values from the copy before it. What needs one waits.
        """
        if not passed and any(op.regions for op in block.ops):
            return self.run(ops_of(block)[:-1])  # The sums of its inner loops take many registers.
        waiting: list[tuple[Operation, Copy]] = []
        for op in ops_of(block)[:-1]:
            if self.is_shared(op) or not self.uniformity.any_varies(inputs_of(op)):
                self.run([op])
            else:
                waiting += ((op, copy) for copy in self.copies)
            while ready := self._next_ready(waiting, passed):
                clone_op(self.b, *ready)

    def _next_ready(
        self, waiting: list[tuple[Operation, Copy]], passed: Mapping[SSAValue, SSAValue]
    ) -> tuple[Operation, Copy] | None:
        varying = self.uniformity.varying
        for before, copy in zip(self.copies, self.copies[1:]):
            for carried, following in passed.items():
                if following in before or following not in varying:
                    copy[carried] = before.get(following, following)
        for position, (op, copy) in enumerate(waiting):
            if all(value in copy or value not in varying for value in op.operands):
                return waiting.pop(position)
        return None

    def block(self, block: Block, yields: Values) -> Values:
        self.run(ops_of(block)[:-1])
        return self.spread(vloop.yield_of(block).values, yields)

    def run(self, ops: Sequence[Operation]) -> None:
        """One copy after the other, which needs the fewest registers. Stores go together, so that
        no load has to wait for them."""
        for (is_shared, _), group in groupby(ops, lambda op: (self.is_shared(op), writes(op))):
            if not is_shared:
                self.repeat(list(group))
            for op in group if is_shared else ():
                self.share(op)

    def is_shared(self, op: Operation) -> bool:
        is_one_way = bool(op.regions) and not self.uniformity.diverges(op)
        return is_one_way or is_vote(op) or isinstance(op, vloop.ExitOp)

    def repeat(self, ops: list[Operation]) -> None:
        for copy in self.copies:
            for op in ops:
                if self.uniformity.any_varies(op.operands):
                    clone_op(self.b, op, copy)
                elif copy is self.copies[0]:
                    self.bind(op.results, clone_op(self.b, op, copy).results)

    def share(self, op: Operation) -> None:
        """One loop, condition, exit or vote for all the copies."""
        b, own = self.b, self.spread(op.operands[:1], op.operands[:1])
        if is_vote(op):
            either = reduce(lambda one, other: b(o.Or(one, other, mask=None)), own)
            self.bind(op.results, [b(o.AnyLane(either), i1)])
        elif isinstance(op, vloop.ExitOp) and (loop := op.parent_op()):
            b.insert(vloop.ExitOp(*own, *self.spread(op.values, loop.results)))
        elif isinstance(op, vloop.LoopBase):
            control = op.operands[: op.CONTROL_OPERANDS]
            self.fuse(op, self.spread(op.operands, [*control, *op.carried]), op.carried)
        else:
            self.fuse(op, own, op.results)

    def fuse(self, op: Operation, operands: Values, yields: Values) -> None:
        olds = [region.block for region in op.regions]
        news = [Block(arg_types=self.types(block.args)) for block in olds]
        made = type(op).create(
            operands=operands,
            result_types=self.types(op.results),
            attributes=dict(op.attributes),
            regions=[Region(block) for block in news],
            location=op.location,
        )
        self.b.place(made)
        for old, new in zip(olds, news):
            self.bind(old.args, new.args)
            with self.b.inside(new):
                self.b.insert(vloop.YieldOp(*self.block(old, yields)))
        self.bind(op.results, made.results)

    def spread(self, values: Values, like: Values) -> list[SSAValue]:
        """Each value once, or for every copy if its partner in `like` varies."""
        return [
            copy.get(value, value)
            for value, partner in zip(values, like, strict=True)
            for copy in (self.copies if partner in self.uniformity.varying else self.copies[:1])
        ]

    def bind(self, olds: Values, news: Values) -> None:
        remaining = iter(news)
        for old in olds:
            shared = None if old in self.uniformity.varying else next(remaining)
            for copy in self.copies:
                copy[old] = shared or next(remaining)

    def types(self, values: Values) -> list[Attribute]:
        return [value.type for value in self.spread(values, values)]
