"""Value numbering: an op that repeats one above it gives way to that one."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from xdsl.ir import Attribute, Operation, Region

from vdialects.dialects.dominance import Dominators
from vdialects.dialects.isa.registers import RegisterType
from vdialects.dialects.kinds import LowLevelType, kind_of_type
from vdialects.dialects.numbers import NUMBER_TYPES, number_of
from vdialects.dialects.opcodes import Effect, Load
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import operands_of, ops_of
from vdialects.transforms.rewriting.editing import effect_of, replace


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
        if isinstance(op, Primitive) and "dynamic" in op.flags:
            return False
        earlier = self._available.setdefault(key_of(op), op)
        if earlier is op:
            return False
        if isinstance(op, Primitive) and isinstance(earlier, Primitive):
            earlier.flags &= op.flags
        replace(op, earlier.results)
        return True


def _is_computation(op: Operation) -> bool:
    return effect_of(op) in (Effect.NONE, Effect.TRAPS)


def number_values(region: Region, merges: Callable[[Operation], bool] = _is_computation) -> bool:
    """Over a whole control-flow graph."""
    tree, numbering, changed = Dominators(region), Numbering(), False
    stack = [(tree.order[0], 0)]
    while stack:
        block, mark = stack.pop()
        numbering.forget_since(mark)
        for op in ops_of(block):
            changed |= merges(op) and numbering.merge(op)
        stack += ((child, numbering.mark()) for child in tree.children[block])
    return changed


def merge_loads(region: Region) -> bool:
    """Within each block, as long as nothing is written."""
    changed = False
    for block in region.blocks:
        loaded: dict[Hashable, Operation] = {}
        for op in ops_of(block):
            if effect_of(op) in (Effect.WRITES, Effect.UNKNOWN):
                loaded.clear()
            elif isinstance(op, Primitive) and op.opcode is Load:
                earlier = loaded.setdefault((key_of(op), op.flags), op)
                if earlier is not op:
                    replace(op, earlier.results)
                    changed = True
    return changed


def key_of(op: Operation) -> Hashable:
    operands = list(operands_of(op))
    if isinstance(op, Primitive) and op.opcode.commutes:
        operands[:2] = sorted(operands[:2], key=id)
    # Numbers and kinds hash much faster than the attributes that hold them.
    properties = [
        (name, number_of(value) if type(value) in NUMBER_TYPES else value)
        for name, value in op.properties.items()
        if name != "flags"
    ]
    types = [_type_key(result.type) for result in op.results]
    return type(op), frozenset(properties), *types, *operands


def _type_key(type: Attribute) -> Hashable:
    return (
        type.data if isinstance(type, (LowLevelType, RegisterType)) else kind_of_type(type) or type
    )
