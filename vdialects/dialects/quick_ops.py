"""Internal: the base of the ops that passes make and erase by the thousand.

Each method does what xDSL's does, in fewer Python calls. They rely on how xDSL stores uses and
links ops, so `test/dialects/test_quick_ops.py` holds the two to the same results.
"""

# pyright: reportPrivateUsage=false

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Self

from xdsl.dialects.builtin import LocationAttr, UnknownLoc
from xdsl.ir import Attribute, Block, IRNode, Operation, OpResult, Region, SSAValue, SSAValues, Use

from vdialects.dialects.quick_checks import QuickChecks

if TYPE_CHECKING:
    from typing_extensions import TypeIs

_NOWHERE = UnknownLoc()
_is_instance = type.__instancecheck__

operands_of: Callable[[Operation], Sequence[SSAValue]] = attrgetter("_operands")
"""The operands as they are now. `op.operands` makes a live view at each call."""
successors_of: Callable[[Operation], Sequence[Block]] = attrgetter("_successors")


def is_value(thing: object) -> TypeIs[SSAValue]:
    return _is_instance(SSAValue, thing)


def uses_of(value: SSAValue) -> list[Use]:
    """The uses as they are now."""
    uses: list[Use] = []
    use = value.first_use
    while use is not None:
        uses.append(use)
        use = use._next_use
    return uses


def ops_of(block: Block) -> list[Operation]:
    """The ops as they are now. `list(block.ops)` walks the block twice."""
    ops: list[Operation] = []
    op = block._first_op
    while op is not None:
        ops.append(op)
        op = op._next_op
    return ops


class QuickResult(OpResult[Attribute], metaclass=QuickChecks):
    if not TYPE_CHECKING:
        __hash__, __eq__ = object.__hash__, object.__eq__
        type, owner = property(attrgetter("_type")), property(attrgetter("op"))

    def replace_all_uses_with(self, value: SSAValue) -> None:
        if value is self:
            return
        while (use := self.first_use) is not None:
            operands = list(use._operation._operands)
            operands[use._index] = value
            use._operation._operands = SSAValues(operands)
            self.remove_use(use)
            value.add_use(use)
        if self._name is not None and value._name is None:
            value.name_hint = self._name

    def erase(self, safe_erase: bool = True) -> None:
        if self.first_use is not None:
            super().erase(safe_erase)


class QuickOp(Operation, metaclass=QuickChecks):
    if not TYPE_CHECKING:
        __hash__, __eq__ = object.__hash__, object.__eq__
        next_op = property(attrgetter("_next_op"))
        dialect_name = classmethod(cache(Operation.dialect_name.__func__))

    def is_ancestor(self, op: Operation | Block | Region) -> bool:
        return op is self or (bool(self.regions) and super().is_ancestor(op))

    def is_structurally_equivalent(self, other: IRNode, context: Any = None) -> bool:
        """xDSL's own ignores the types of results, which are all that tells two casts apart."""
        is_alike = isinstance(other, Operation) and self.result_types == other.result_types
        return is_alike and super().is_structurally_equivalent(other, context)

    def parent_op(self) -> Operation | None:
        region = None if self.parent is None else self.parent.parent
        return None if region is None else region.parent

    @classmethod
    def create(
        cls,
        *,
        operands: Sequence[SSAValue] = (),
        result_types: Sequence[Attribute] = (),
        properties: Mapping[str, Attribute] = {},
        attributes: Mapping[str, Attribute] = {},
        location: LocationAttr | None = None,
        successors: Sequence[Block] = (),
        regions: Sequence[Region] = (),
    ) -> Self:
        op = cls.__new__(cls)
        op._operands = SSAValues(operands)
        uses, results = [], []
        for value in op._operands:
            uses.append(use := Use(op, len(uses)))
            value.add_use(use)
        for type in result_types:
            results.append(QuickResult(type, op, len(results)))
        op._operand_uses, op.results = tuple(uses), SSAValues(results)
        op.properties, op.attributes = dict(properties), dict(attributes)
        op.location = _NOWHERE if location is None else location
        op.regions, op.parent, op._next_op, op._prev_op = (), None, None, None
        if successors:
            op.successors = successors
        for region in regions:
            op.add_region(region)
        return op
