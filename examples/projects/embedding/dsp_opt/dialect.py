"""Three ops on audio channels."""

from collections.abc import Sequence
from typing import ClassVar

from xdsl.dialects.builtin import Float32Type, FloatAttr, f32, i64
from xdsl.ir import Dialect, SSAValue
from xdsl.irdl import (
    AnyAttr,
    IRDLOperation,
    VarConstraint,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
)

from vdialects.extending import Builder, Expression, LanewiseOp, kinds
from vdialects.extending import opcodes as o


@irdl_op_definition
class ScaleOp(IRDLOperation):
    """Multiplies `count` floats by `gain`, in place."""

    name = "dsp.scale"

    samples = operand_def(kinds.pointer(64).type)
    count = operand_def(i64)
    gain = operand_def(f32)

    assembly_format = "$samples `,` $count `,` $gain attr-dict"


@irdl_op_definition
class MarkOp(IRDLOperation):
    """Adds a channel to a set of them, which has one bit for each."""

    name = "dsp.mark"

    channels = operand_def(i64)
    channel = operand_def(i64)
    result = result_def(i64)

    assembly_format = "$channels `,` $channel attr-dict"


@irdl_op_definition
class ClipOp(LanewiseOp):
    """Keeps a sample, or each of a vector, from `-limit` to `limit`. It stays in its loop."""

    name = "dsp.clip"

    T: ClassVar = VarConstraint("T", AnyAttr())

    sample = operand_def(T)
    limit = prop_def(FloatAttr[Float32Type])
    result = result_def(T)

    assembly_format = "$sample `to` $limit attr-dict `:` type($sample)"

    def __init__(self, sample: SSAValue, limit: FloatAttr[Float32Type]) -> None:
        super().__init__(operands=[sample], properties={"limit": limit}, result_types=[sample.type])

    def widen(self, b: Builder, operands: Sequence[SSAValue], /) -> Expression:
        return b.insert(ClipOp(operands[0], self.limit)).result

    def lower(self, b: Builder, operands: Sequence[SSAValue], /) -> Expression:
        limit = self.limit.value.data
        return o.MinNum(o.MaxNum(operands[0], -limit), limit)


DSP = Dialect("dsp", [ScaleOp, MarkOp, ClipOp])
