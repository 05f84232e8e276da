"""Internal: the base of the ops that passes make and erase by the thousand.

Each method does what xDSL's does, in fewer Python calls. They rely on how xDSL stores uses and
links ops, so `test/dialects/test_quick_ops.py` holds the two to the same results.
"""

# pyright: reportPrivateUsage=false

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Self, TypeVar

from xdsl.dialects.builtin import LocationAttr, UnknownLoc
from xdsl.ir import (
    Attribute,
    Block,
    IRNode,
    Operation,
    OpOperands,
    OpResult,
    Region,
    SSAValue,
    SSAValues,
    Use,
)
from xdsl.irdl import IRDLOperation, VariadicDef, irdl_op_definition

from vdialects.dialects.quick_checks import QuickChecks

if TYPE_CHECKING:
    from typing_extensions import TypeIs

OpT = TypeVar("OpT", bound=Operation)
QuickIRDLOpT = TypeVar("QuickIRDLOpT", bound="QuickIRDLOp")
_NOWHERE = UnknownLoc()

operands_of: Callable[[Operation], Sequence[SSAValue]] = attrgetter("_operands")
"""The operands as they are now. `op.operands` makes a live view at each call."""
successors_of: Callable[[Operation], Sequence[Block]] = attrgetter("_successors")
user_of: Callable[[Use], Operation] = attrgetter("_operation")


if TYPE_CHECKING:

    def is_value(thing: object) -> TypeIs[SSAValue]: ...
else:
    is_value = type.__instancecheck__.__get__(SSAValue)


def uses_of(value: SSAValue | Block) -> list[Use]:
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


def blocks_of(region: Region) -> list[Block]:
    """The blocks as they are now."""
    blocks: list[Block] = []
    block = region._first_block
    while block is not None:
        blocks.append(block)
        block = block._next_block
    return blocks


def nested_ops(parent: Operation | Block) -> Iterator[Operation]:
    """Every op inside, in order. Unlike `walk`, the time does not grow with the depth."""
    pending = [parent._first_op] if type(parent) is Block else _first_ops(parent)
    while pending:
        op = pending.pop()
        while op is not None:
            following = op._next_op
            yield op
            if op.regions:
                pending.append(following)
                pending += _first_ops(op)
                break
            op = following


def ops_with_regions(parent: Operation) -> list[Operation]:
    """Those of `nested_ops`."""
    found, pending = [], _first_ops(parent)
    while pending:
        op = pending.pop()
        while op is not None and not op.regions:
            op = op._next_op
        if op is not None:
            found.append(op)
            pending.append(op._next_op)
            pending += _first_ops(op)
    return found


def _first_ops(parent: Any) -> list[Operation | None]:
    """Of each block, from the last."""
    firsts: list[Operation | None] = []
    for region in parent.regions[::-1]:
        block = region._last_block
        while block is not None:
            firsts.append(block._first_op)
            block = block._prev_block
    return firsts


def insert(op: Operation, block: Block, before: Operation | None) -> None:
    """At the end, if there is nothing to put it before."""
    if op.regions or op.parent is not None or (before is not None and before.parent is not block):
        return block.add_op(op) if before is None else block.insert_op_before(op, before)
    if before is None:
        above, block._last_op = block._last_op, op
    else:
        above, before._prev_op = before._prev_op, op
    if above is None:
        block._first_op = op
    else:
        above._next_op = op
    op.parent, op._prev_op, op._next_op = block, above, before


def detach(op: Operation) -> None:
    block, above, below = op.parent, op._prev_op, op._next_op
    assert block is not None, "it is detached already"
    if above is None:
        block._first_op = below
    else:
        above._next_op = below
    if below is None:
        block._last_op = above
    else:
        below._prev_op = above
    op.parent = op._prev_op = op._next_op = None


def erase(op: Operation) -> None:
    """Detaches it too."""
    detach(op)
    if op.regions or op._successors:
        return op.erase()
    for value, use in zip(op._operands, op._operand_uses):
        value.remove_use(use)
    op._operand_uses = ()
    for result in op.results:
        if result.first_use is not None:
            result.erase()


def clone(op: OpT, copies: dict[SSAValue, SSAValue]) -> OpT:
    """In one pass, since in structured code each value comes before its uses."""
    if op.regions and not isinstance(op, QuickIRDLOp):
        return op.clone(copies)
    operands, regions, types = list(map(copies.get, op._operands, op._operands)), [], []
    for region in op.regions:
        regions.append(Region(_clone_block(region.block, copies)))
    for result in op.results:
        types.append(result._type)
    made = op.create(
        operands=operands,
        result_types=types,
        properties=op.properties,
        attributes=op.attributes,
        location=op.location,
        successors=op._successors,
        regions=regions,
    )
    for old, new in zip(op.results, made.results):
        copies[old], new._name = new, old._name
    return made


def _clone_block(block: Block, copies: dict[SSAValue, SSAValue]) -> Block:
    made = Block(arg_types=block.arg_types)
    for old, new in zip(block.args, made.args):
        copies[old], new._name, new.location = new, old._name, old.location
    for op in ops_of(block):
        insert(clone(op, copies), made, None)
    return made


class QuickValues(SSAValues[Any]):
    """A slice of these is a plain tuple."""

    if not TYPE_CHECKING:
        __getitem__ = tuple.__getitem__


class _QuickOperands(OpOperands):
    def __setitem__(self, idx: int, operand: SSAValue) -> None:
        op = self._op
        operands, use = list(op._operands), op._operand_uses[idx]
        operands[idx].remove_use(use)
        operand.add_use(use)
        operands[idx] = operand
        op._operands = QuickValues(operands)


class QuickResult(OpResult[Attribute], metaclass=QuickChecks):
    if not TYPE_CHECKING:
        __hash__, __eq__ = object.__hash__, object.__eq__
        type, owner = property(attrgetter("_type")), property(attrgetter("op"))

    def replace_all_uses_with(self, value: SSAValue) -> None:
        if value is self:
            return
        while (use := self.first_use) is not None:
            user = use._operation
            operands = list(user._operands)
            operands[use._index] = value
            user._operands = type(user._operands)(operands)
            self.remove_use(use)
            value.add_use(use)
        if self._name is not None and value._name is None:
            value.name_hint = self._name

    def erase(self, safe_erase: bool = True) -> None:
        if self.first_use is not None:
            super().erase(safe_erase)


class QuickOp(Operation, metaclass=QuickChecks):
    if not TYPE_CHECKING:
        # One line of a pass sees ops of many classes, and then a slot is read fastest.
        __slots__ = (
            *("_operands", "_operand_uses", "results", "properties", "attributes", "location"),
            *("regions", "parent", "_next_op", "_prev_op"),
        )

        def __new__(cls, *_: object, **__: object) -> Self:
            """The slots hide the defaults that xDSL's constructor counts on."""
            _connect(op := object.__new__(cls), SSAValues(), SSAValues, ())
            return op

        __hash__, __eq__ = object.__hash__, object.__eq__
        next_op = property(attrgetter("_next_op"))
        operands = property(_QuickOperands, Operation.operands.fset)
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
        op = object.__new__(cls)
        _connect(op, QuickValues(operands), QuickValues, result_types)
        op.properties, op.attributes = {**properties}, {**attributes}
        op.location = _NOWHERE if location is None else location
        if successors:
            op.successors = successors
        for region in regions:
            op.add_region(region)
        return op


def _connect(
    op: Operation,
    operands: SSAValues,
    values: type[SSAValues[Any]],
    result_types: Sequence[Attribute],
) -> None:
    """Gives a new op its operands and results."""
    uses: list[Use] = []
    for value in operands:
        following = value.first_use
        value.first_use = use = Use(op, len(uses), None, following)
        if following is not None:
            following._prev_use = use
        uses.append(use)
    results: list[OpResult] = []
    for type in result_types:
        results.append(QuickResult(type, op, len(results)))
    op._operands, op._operand_uses, op.results = operands, tuple(uses), values(results)
    op.regions, op.parent, op._next_op, op._prev_op = (), None, None, None


class QuickIRDLOp(IRDLOperation, metaclass=QuickChecks):
    """For an op whose only variadic operand and result come last. Use `quick_op_definition`."""

    def set_up(
        self,
        *operands: SSAValue,
        result_types: Sequence[Attribute] = (),
        successors: Sequence[Block] = (),
        regions: Sequence[Region] = (),
    ) -> None:
        """For a constructor to call in place of xDSL's."""
        _connect(self, SSAValues(operands), SSAValues, result_types)
        self.properties, self.attributes, self.location = {}, {}, _NOWHERE
        if successors:
            self.successors = successors
        for region in regions:
            self.add_region(region)


def quick_op_definition(cls: type[QuickIRDLOpT]) -> type[QuickIRDLOpT]:
    """`irdl_op_definition`, with operands and successors that go straight to their place."""
    definition = irdl_op_definition(cls).get_irdl_definition()
    for at, (name, operand) in enumerate(definition.operands):
        place = slice(at, None) if isinstance(operand, VariadicDef) else at
        setattr(cls, name, property(lambda op, place=place: op._operands[place]))
    for at, (name, _) in enumerate(definition.successors):
        setattr(cls, name, property(lambda op, at=at: op._successors[at]))
    return cls
