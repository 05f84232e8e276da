"""A private copy of some code, as a function of its own that any pass can work on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, ModuleOp, UnitAttr
from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Region, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import NO_ALIAS, SIZE
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.dialects.quick_ops import operands_of
from vdialects.transforms.analysis.ranges import is_nonnegative
from vdialects.transforms.loops.surgery import clone_op
from vdialects.transforms.rewriting.editing import nested_ops


class Outline:
    """Takes a block that ends with a return. Values from outside become arguments.

    Constants and extensions come along, and so does arithmetic up to a `depth`, for what it says of
    sizes and strides. Pointers that `is_apart` accepts are `noalias`: the code is right only where
    they are.
    """

    def __init__(self, block: Block, is_apart: Callable[[SSAValue], bool], depth: int = 0) -> None:
        self._b, self._mapping = Builder(block, block.first_op), dict[SSAValue, SSAValue]()
        self._has_addresses, self.inputs = depth > 0, list[SSAValue](block.args)
        ops, own = list(nested_ops(block)), set[SSAValue](block.args)
        for op in ops:
            for position, value in enumerate(operands_of(op)):
                if value not in own:
                    op.operands[position] = self._bring(value, depth)
            own.update(op.results)
            for region in op.regions:
                own.update(region.block.args)
        promises = ArrayAttr(_promises(value, is_apart) for value in self.inputs)
        signature = block.arg_types, ops[-1].operand_types
        self.function = FuncOp("outline", signature, Region(block), arg_attrs=promises)
        self.module = ModuleOp([self.function])

    def _bring(self, value: SSAValue, depth: int) -> SSAValue:
        if value not in self._mapping and (op := producer(value)) and self._comes_along(op, depth):
            for operand in op.operands:
                self._bring(operand, depth - 1)
            clone_op(self._b, op, self._mapping)
        elif value not in self._mapping:
            self._mapping[value] = self._b.block.insert_arg(value.type, len(self.inputs))
            self.inputs.append(value)
        return self._mapping[value]

    def _comes_along(self, op: Primitive, depth: int) -> bool:
        if op.opcode in (o.PtrAdd, o.AddressOf):
            return self._has_addresses
        if op.opcode in (o.SExt, o.ZExt) and kind_of(op.inputs[0]).bits > 1:
            return not op.kind.is_vector
        is_integer = all(kind_of(value).is_integer for value in (*op.operands, op.result))
        return op.opcode is o.Const or (depth > 0 and is_integer and op.effect is o.Effect.NONE)

    def inline(self, b: Builder) -> Sequence[SSAValue]:
        block = self.function.body.block
        mapping = dict[SSAValue, SSAValue](zip(block.args, self.inputs))
        *ops, end = block.ops
        for op in ops:
            clone_op(b, op, mapping)
        return [mapping[value] for value in end.operands]


def _promises(value: SSAValue, is_apart: Callable[[SSAValue], bool]) -> DictionaryAttr:
    kind = kind_of(value)
    is_word = kind.is_pointer or (kind.is_integer and not kind.is_vector)
    name, holds = (NO_ALIAS, is_apart) if kind.is_pointer else (SIZE, is_nonnegative)
    return _flags(name) if is_word and holds(value) else _flags()


@cache
def _flags(*names: str) -> DictionaryAttr:
    return DictionaryAttr(dict.fromkeys(names, UnitAttr()))
