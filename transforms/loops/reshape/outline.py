"""A private copy of a nest, as a function of its own that any pass can work on."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, ModuleOp, UnitAttr
from xdsl.dialects.func import FuncOp, ReturnOp
from xdsl.ir import Block, Region, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import NO_ALIAS, SIZE
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.accesses import is_invariant
from vdialects.transforms.analysis.ranges import is_nonnegative
from vdialects.transforms.loops.surgery import clone_op
from vdialects.transforms.rewriting.editing import nested_ops

_DEPTH = 10
"""How much of the arithmetic before the nest comes along, for what it says of sizes and strides."""


class Outline:
    """If `separate`, its pointers are `noalias`, and the code is right only where that holds."""

    def __init__(self, loop: vloop.LoopBase, separate: bool) -> None:
        self.inputs: list[SSAValue] = []
        self._b, self._mapping = Builder(Block()), dict[SSAValue, SSAValue]()
        for value in (value for op in (loop, *nested_ops(loop)) for value in op.operands):
            if is_invariant(value, loop):
                self._bring(value, _DEPTH)
        self._b.place(ReturnOp(*clone_op(self._b, loop, self._mapping).results))
        block = self._b.block
        promises = ArrayAttr(_promises(value, separate) for value in self.inputs)
        signature = (block.arg_types, loop.result_types)
        self.function = FuncOp("nest", signature, Region(block), arg_attrs=promises)
        ModuleOp([self.function])

    def _bring(self, value: SSAValue, depth: int) -> None:
        if value in self._mapping:
            return
        op = producer(value)
        if op is not None and _comes_along(op, depth):
            for operand in op.operands:
                self._bring(operand, depth - 1)
            clone_op(self._b, op, self._mapping)
        else:
            self._mapping[value] = self._b.block.insert_arg(value.type, len(self.inputs))
            self.inputs.append(value)

    def inline(self, b: Builder) -> Sequence[SSAValue]:
        block = self.function.body.block
        mapping = dict[SSAValue, SSAValue](zip(block.args, self.inputs))
        *ops, end = block.ops
        for op in ops:
            clone_op(b, op, mapping)
        return [mapping[value] for value in end.operands]


def _comes_along(op: Primitive, depth: int) -> bool:
    if op.kind.is_pointer:
        return op.opcode in (o.PtrAdd, o.AddressOf)
    is_arithmetic = op.effect is o.Effect.NONE and all(kind_of(v).is_integer for v in op.operands)
    return op.opcode is o.Const or (depth > 0 and op.kind.is_integer and is_arithmetic)


def _promises(value: SSAValue, separate: bool) -> DictionaryAttr:
    kind = kind_of(value)
    holds = {
        NO_ALIAS: separate and kind.is_pointer,
        SIZE: kind.is_integer and is_nonnegative(value),
    }
    return DictionaryAttr({name: UnitAttr() for name in holds if holds[name]})
