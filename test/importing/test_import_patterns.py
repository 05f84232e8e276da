"""The import runs in xDSL's own walker, beside a pattern of the user's."""

import numpy as np
from xdsl.context import Context
from xdsl.dialects import arith, builtin, func, memref, scf, vector
from xdsl.dialects.builtin import f32
from xdsl.irdl import IRDLOperation, irdl_op_definition, operand_def, result_def
from xdsl.parser import Parser
from xdsl.pattern_rewriter import (
    GreedyRewritePatternApplier,
    PatternRewriteWalker,
    RewritePattern,
    op_type_rewrite_pattern,
)

from vdialects.extending import ImportModule, ImportOp
from vdialects.interpreter import Interpreter


@irdl_op_definition
class SquareOp(IRDLOperation):
    name = "mine.square"
    input = operand_def(f32)
    result = result_def(f32)


class LowerSquare(RewritePattern):
    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: SquareOp, rewriter):
        rewriter.replace(op, arith.MulfOp(op.input, op.input))


SOURCE = """
func.func @squares(%m: memref<3xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %c3 step %c1 {
    %x = memref.load %m[%i] : memref<3xf32>
    %y = "mine.square"(%x) : (f32) -> f32
    memref.store %y, %m[%i] : memref<3xf32>
    "vector.print"(%y) : (f32) -> ()
  }
  func.return
}
func.func @f(%m: memref<3xf32>) {
  func.call @squares(%m) : (memref<3xf32>) -> ()
  func.return
}"""


def rewritten(*patterns, module=None):
    context = Context()
    for dialect in (builtin.Builtin, arith.Arith, func.Func, memref.MemRef, scf.Scf, vector.Vector):
        context.load_dialect(dialect)
    context.load_op(SquareOp)
    module = module or Parser(context, SOURCE).parse_module()
    PatternRewriteWalker(GreedyRewritePatternApplier(list(patterns))).rewrite_module(module)
    module.verify()
    return module


def names(module):
    return {op.name for op in module.walk()}


def check_squares(module, capsys):
    assert {op.dialect_name() for op in module.walk()} == {"builtin", "func", "vloop"}
    Interpreter(module).call("f", array := np.array([1, 2, 3], np.float32))
    assert [*array] == [1, 4, 9] and capsys.readouterr().out == "1\n4\n9\n"


def test_single_ops_go_unless_their_types_would_change(capsys):
    module = rewritten(LowerSquare(), ImportOp("sve"))
    assert {"vloop.fmul", "vloop.call", "scf.for", "arith.constant"} <= names(module)
    assert not {"arith.mulf", "vector.print"} & names(module)
    check_squares(rewritten(ImportModule(), module=module), capsys)


def test_a_module_goes_when_the_users_ops_have(capsys):
    check_squares(rewritten(ImportModule("mve"), LowerSquare()), capsys)


def test_a_module_with_an_unknown_op_stays():
    assert {"mine.square", "scf.for"} <= names(rewritten(ImportModule("sve")))
