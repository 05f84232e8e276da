"""From `dsp` to scalar `vloop`. Vectorizing it is left to vdialects."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from dsp_opt.dialect import MarkOp, ScaleOp
from vdialects.extending import Builder, kinds, vloop
from vdialects.extending import opcodes as o


@dataclass(frozen=True)
class LowerDsp(ModulePass):
    name = "dsp-to-vloop"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for each in list(op.walk()):
            if isinstance(each, ScaleOp):
                _lower_scale(each)
            elif isinstance(each, MarkOp):
                _lower_mark(each)


def _lower_scale(op: ScaleOp) -> None:
    b = Builder.before(op)
    loop = b.insert(vloop.ForOp(b(0, kinds.i64), op.count, b(1, kinds.i64)))
    with b.inside(loop.body):
        address = b(o.PtrAdd(op.samples, o.Mul(loop.index, 4)))
        sample = b(o.Load(address), kinds.f32)
        b.op(o.Store(o.FMul(sample, op.gain), address))
        b.insert(vloop.YieldOp())
    Rewriter.erase_op(op)


def _lower_mark(op: MarkOp) -> None:
    marked = Builder.before(op)(o.Or(op.channels, o.Shl(1, op.channel)))
    Rewriter.replace_op(op, [], [marked])
