"""The local function that divides 64-bit integers on a 32-bit target."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.dialects.func import FuncOp, ReturnOp
from xdsl.ir import Block, Region, SSAValue
from xdsl.traits import SymbolTable

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i32, i64
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.loops.surgery import build_if

HELPER = "vd.helper"
"""On a function: the compiler made it."""


def divide_in_helper(b: Builder, op: Primitive) -> SSAValue:
    """Calls the helper, and adds it to the module, in structured form, if it is not there yet."""
    module, name = op.get_toplevel_object(), "vd.udiv64"
    assert isinstance(module, ModuleOp)
    while (found := SymbolTable.lookup_symbol(module, name)) and HELPER not in found.attributes:
        name += "_"
    if found is None:
        module.body.block.add_op(_helper(name))
    return b.call(name, op.inputs, i64).results[0]


def _helper(name: str) -> FuncOp:
    block = Block(arg_types=[i64.type] * 2)
    b, (dividend, divisor) = Builder(block), block.args

    def in_one_word() -> Sequence[SSAValue]:
        return [b(o.ZExt(b(o.UDiv(*(b(o.Trunc(value), i32) for value in block.args)))), i64)]

    def bit_by_bit() -> Sequence[SSAValue]:
        """The divisor starts level with the dividend, so small quotients take few steps."""
        zeros = [b(o.Trunc(b(o.Ctlz(value))), i32) for value in (divisor, dividend)]
        shift = b(o.SMax(o.Sub(*zeros), 0))
        inits = [dividend, b(o.Shl(divisor, b(o.ZExt(shift), i64))), b(0, i64)]
        loop = b.insert(vloop.ForOp(shift, b(-1, i32), b(-1, i32), inits))
        with b.inside(loop.body):
            rest, part, quotient = loop.carried
            goes = b(o.ULe(part, rest))
            rest = b(o.Select(goes, o.Sub(rest, part), rest))
            quotient = b(o.Or(o.Shl(quotient, 1), b(o.ZExt(goes), i64)))
            b.insert(vloop.YieldOp(rest, b(o.LShr(part, 1)), quotient))
        return loop.results[2:]

    is_small = b(o.Eq(b(o.Trunc(b(o.LShr(o.Or(dividend, divisor), 32))), i32), 0))
    b.insert(ReturnOp(*build_if(b, is_small, in_one_word, bit_by_bit, [dividend]).results))
    function = FuncOp(name, (block.arg_types, [i64.type]), Region(block), "private")
    function.attributes[HELPER] = UnitAttr()
    return function
