"""Unroll-and-jam: several iterations of an outer loop share one run of the loops inside it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.transforms.loops.surgery import clone_op, copy_body
from vdialects.transforms.rewriting.editing import erase, nested_ops
from vdialects.transforms.vectorize.nests.nest import loops_in
from vdialects.transforms.vectorize.nests.origins import Origin, origin_of
from vdialects.transforms.vectorize.nests.uniformity import Uniformity
from vdialects.transforms.vectorize.refusal import Refusal


def unroll_and_jam(loop: vloop.ForOp, factor: int) -> None:
    """Leaves a loop over blocks of independent iterations, and one for the rest."""
    uniformity = Uniformity(loop)
    nesting = (op for op in nested_ops(loop) if isinstance(op, vloop.LoopBase) or loops_in(op))
    if loop.carried or any(map(uniformity.diverges, nesting)):
        raise Refusal("its iterations do not run the same inner loops")
    b, number = Builder.before(loop), origin_of(loop).number
    count = b(o.UDiv(loop.end, factor))
    done = b(o.Mul(count, factor))
    blocks = b.insert(vloop.ForOp(loop.start, count, loop.step))
    rest = b.insert(vloop.ForOp(loop.start, b(o.URem(loop.end, factor)), loop.step))
    Origin(number, factor).mark(blocks)
    Origin(number, factor, is_rest=True).mark(rest)
    with b.inside(blocks.body):
        first = b(o.Mul(blocks.index, factor))
        copies = [{loop.index: b(o.Add(first, copy))} for copy in range(factor)]
        _Jam(b, uniformity, copies).block(loop.body, ())  # pyright: ignore[reportArgumentType]
    with b.inside(rest.body):
        b.insert(vloop.YieldOp(*copy_body(b, loop, [b(o.Add(done, rest.index))])))
    erase(loop)


class _Jam:
    """What is uniform is done once, and the rest for every copy."""

    def __init__(
        self, b: Builder, uniformity: Uniformity, copies: list[dict[SSAValue, SSAValue]]
    ) -> None:
        self.b, self.uniformity, self.copies = b, uniformity, copies

    def spread(self, values: Sequence[SSAValue], like: Sequence[SSAValue]) -> list[SSAValue]:
        """Each value once, or for every copy if its partner in `like` varies."""
        return [
            copy.get(value, value)
            for value, partner in zip(values, like, strict=True)
            for copy in (self.copies if partner in self.uniformity.varying else self.copies[:1])
        ]

    def bind(self, olds: Sequence[SSAValue], news: Sequence[SSAValue]) -> None:
        remaining = iter(news)
        for old in olds:
            shared = None if old in self.uniformity.varying else next(remaining)
            for copy in self.copies:
                copy[old] = shared or next(remaining)

    def block(self, block: Block, yields: Sequence[SSAValue]) -> None:
        for is_shared, ops in groupby(block.ops, key=self.is_structure):
            if not is_shared:
                self.repeat(list(ops))
                continue
            for op in ops:
                if isinstance(op, vloop.YieldOp):
                    self.b.insert(vloop.YieldOp(*self.spread(op.values, yields)))
                elif isinstance(op, vloop.ExitOp):
                    loop = block.parent_op()
                    assert loop is not None
                    condition = self.copies[0].get(op.condition, op.condition)
                    self.b.insert(vloop.ExitOp(condition, *self.spread(op.values, loop.results)))
                else:
                    self.fuse(op)

    def is_structure(self, op: Operation) -> bool:
        is_shared = bool(op.regions) and not self.uniformity.diverges(op)
        return is_shared or isinstance(op, vloop.YieldOp | vloop.ExitOp)

    def repeat(self, ops: list[Operation]) -> None:
        """One copy after the other, which needs the fewest registers."""
        for copy in self.copies:
            for op in ops:
                if self.uniformity.any_varies(op.operands):
                    clone_op(self.b, op, copy)
                elif copy is self.copies[0]:
                    self.bind(op.results, clone_op(self.b, op, copy).results)

    def fuse(self, op: Operation) -> None:
        """One loop or condition for all the copies."""
        if isinstance(op, vloop.LoopBase):
            control, yields = op.operands[: op.CONTROL_OPERANDS], op.carried
            operands = self.spread([*control, *op.inits], [*control, *yields])
        else:
            operands, yields = self.spread(op.operands, op.operands), op.results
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
                self.block(old, yields)
        self.bind(op.results, made.results)

    def types(self, values: Sequence[SSAValue]) -> list[Attribute]:
        return [value.type for value in self.spread(values, values)]
