"""Value numbering: an op that repeats one above it gives way to that one."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation, Region

from vdialects.dialects.dominance import Dominators
from vdialects.dialects.isa.registers import RegisterType
from vdialects.dialects.kinds import LowLevelType, kind_of_type
from vdialects.dialects.lanewise import LanewiseOp
from vdialects.dialects.numbers import NUMBER_TYPES, number_of
from vdialects.dialects.opcodes import Load
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import blocks_of, operands_of, ops_of
from vdialects.transforms.rewriting.editing import COMPUTES, MAY_WRITE, effect_of, replace


class Numbering:
    """The computations that are available at a point, for a walk down the dominator tree."""

    def __init__(self) -> None:
        self._available: dict[Hashable, Operation] = {}

    def mark(self) -> int:
        return len(self._available)

    def forget_since(self, mark: int) -> None:
        while len(self._available) > mark:
            self._available.popitem()

    def merge(self, op: Operation) -> bool:
        """Replaces `op` if it is redundant, else remembers it. It must not touch memory."""
        if "flags" in op.properties and isinstance(op, Primitive) and "dynamic" in op.flags:
            return False
        earlier = self._available.setdefault(key_of(op), op)
        if earlier is op:
            return False
        if isinstance(op, Primitive) and isinstance(earlier, Primitive) and earlier.flags:
            earlier.flags &= op.flags
        replace(op, earlier.results)
        return True


def _is_computation(op: Operation) -> bool:
    return effect_of(op) in COMPUTES


def number_values(region: Region, merges: Callable[[Operation], bool] = _is_computation) -> bool:
    """Over a whole control-flow graph."""
    tree, numbering, changed = Dominators(region), Numbering(), False
    stack = [(tree.order[0], 0)]
    while stack:
        block, mark = stack.pop()
        numbering.forget_since(mark)
        for op in ops_of(block):
            if merges(op) and numbering.merge(op):
                changed = True
        stack += ((child, numbering.mark()) for child in tree.children[block])
    return changed


def merge_loads(region: Region) -> bool:
    """Within each block, as long as nothing is written."""
    changed = False
    for block in blocks_of(region):
        loaded: dict[Hashable, Operation] = {}
        for op in ops_of(block):
            if effect_of(op) in MAY_WRITE:
                loaded.clear()
            elif isinstance(op, Primitive) and op.opcode is Load:
                earlier = loaded.setdefault((key_of(op), op.flags), op)
                if earlier is not op:
                    replace(op, earlier.results)
                    changed = True
    return changed


def key_of(op: Operation) -> Hashable:
    operands = operands_of(op)
    if isinstance(op, Primitive) and op.opcode.commutes and id(operands[0]) > id(operands[1]):
        operands = (operands[1], operands[0], *operands[2:])
    key: list[Hashable] = [type(op), operands]
    for result in op.results:
        key.append(plain_key(result.type))
    for name in sorted(properties := op.properties):
        if name != "flags":
            key += (name, plain_key(properties[name]))
    if isinstance(op, LanewiseOp):
        key += (*op.attributes.items(), properties.get("flags"))
    return tuple(key)


def plain_key(attribute: Any) -> Hashable:
    """Numbers, words and kinds hash much faster than the attributes that hold them."""
    if (sort := type(attribute)) is LowLevelType or sort is StringAttr:
        return attribute.data
    if sort in NUMBER_TYPES:
        return number_of(attribute)
    if isinstance(attribute, RegisterType):
        return attribute.data
    return kind_of_type(attribute) or attribute
