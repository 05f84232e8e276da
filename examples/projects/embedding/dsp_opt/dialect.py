"""Two ops on audio channels."""

from xdsl.dialects.builtin import f32, i64
from xdsl.ir import Dialect
from xdsl.irdl import IRDLOperation, irdl_op_definition, operand_def, result_def

from vdialects.extending import kinds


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


DSP = Dialect("dsp", [ScaleOp, MarkOp])
