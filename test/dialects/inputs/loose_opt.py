"""`xdsl-opt` with one more op, which is a `LanewiseOp` in name only."""

from xdsl.ir import Dialect
from xdsl.irdl import irdl_op_definition, var_operand_def, var_result_def
from xdsl.xdsl_opt_main import xDSLOptMain

from vdialects.dialects.lanewise import LanewiseOp
from vdialects.dialects.opcodes import Load


@irdl_op_definition
class ReadOp(LanewiseOp):
    name = "loose.read"

    inputs = var_operand_def()
    outputs = var_result_def()

    def widen(self, b, operands):
        return Load(*operands)

    def lower(self, b, operands):
        return Load(*operands)


main = xDSLOptMain()
main.ctx.load_dialect(Dialect("loose", [ReadOp]))
main.run()
