"""From `dsp` to scalar `vloop`. `dsp.clip` stays, and vdialects vectorizes it with the rest."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import (
    GreedyRewritePatternApplier,
    PatternRewriter,
    PatternRewriteWalker,
    RewritePattern,
    op_type_rewrite_pattern,
)

from dsp_opt.dialect import MarkOp, ScaleOp
from vdialects.extending import Builder, Canonicalize, kinds, vloop
from vdialects.extending import opcodes as o


class LowerMark(RewritePattern):
    """Builds op by op, as for any xDSL dialect."""

    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: MarkOp, rewriter: PatternRewriter) -> None:
        one = vloop.ConstOp(1, op.channel.type)
        bit = vloop.ShlOp(one, op.channel)
        rewriter.replace(op, [one, bit, vloop.OrOp(op.channels, bit)])


class LowerScale(RewritePattern):
    """Builds from expressions, which is shorter."""

    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: ScaleOp, rewriter: PatternRewriter) -> None:
        b = Builder.before(op)
        loop = b.insert(vloop.ForOp(b(0, kinds.i64), op.count, b(1, kinds.i64)))
        with b.inside(loop.body):
            address = b(o.PtrAdd(op.samples, o.Mul(loop.index, 4)))
            sample = b(o.Load(address), kinds.f32)
            b.op(o.Store(o.FMul(sample, op.gain), address))
            b.insert(vloop.YieldOp())
        rewriter.erase(op)


@dataclass(frozen=True)
class LowerDsp(ModulePass):
    name = "dsp-to-vloop"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        patterns = GreedyRewritePatternApplier([LowerMark(), LowerScale(), Canonicalize()])
        PatternRewriteWalker(patterns).rewrite_module(op)
