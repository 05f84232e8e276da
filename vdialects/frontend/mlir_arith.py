"""xDSL's `arith` dialect, with the upstream ops that it lacks."""

from xdsl.dialects import arith
from xdsl.dialects.builtin import IndexType, IntegerType
from xdsl.ir import Dialect
from xdsl.irdl import IRDLOperation, irdl_op_definition, operand_def, result_def


@irdl_op_definition
class RemfOp(arith.FloatingPointLikeBinaryOperation):
    name = "arith.remf"


@irdl_op_definition
class UnsignedIndexCastOp(IRDLOperation):
    name = "arith.index_castui"

    input = operand_def(IntegerType | IndexType)
    result = result_def(IntegerType | IndexType)

    assembly_format = "$input attr-dict `:` type($input) `to` type($result)"


Arith = Dialect(
    "arith", [*arith.Arith.operations, RemfOp, UnsignedIndexCastOp], [*arith.Arith.attributes]
)
