"""Small edits that many passes make."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence

from xdsl.ir import Attribute, Block, Operation, OpResult, SSAValue, SSAValues

from vdialects.dialects import gmir
from vdialects.dialects.builder import Builder
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.opcodes import Copy, Effect
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import ops_of, uses_of


def effect_of(op: Operation) -> Effect:
    if isinstance(op, (Primitive, MachineOp, gmir.StackAddressOp)):
        return op.effect
    return Effect.UNKNOWN


def writes(op: Operation) -> bool:
    return effect_of(op) is Effect.WRITES


def is_dead(op: Operation) -> bool:
    for result in op.results:
        if result.first_use is not None:
            return False
    return effect_of(op) in (Effect.NONE, Effect.TRAPS, Effect.READS)


def erase(op: Operation) -> None:
    op.detach()
    op.erase()


def replace(op: Operation, values: Sequence[SSAValue]) -> None:
    for result, value in zip(op.results, values, strict=True):
        result.replace_all_uses_with(value)
    erase(op)


def replace_elsewhere(old: SSAValue, new: SSAValue) -> None:
    """All but the op that makes `new` use that in place of `old`."""
    old.replace_uses_with_if(new, lambda use: not new.owner.is_ancestor(use.operation))


def retype(value: SSAValue, type: Attribute) -> None:
    """Changes a type in place. xDSL's own way makes a new value, which analyses would not know."""
    value._type = type  # pyright: ignore[reportPrivateUsage]


def move_before(op: Operation, anchor: Operation) -> None:
    assert anchor.parent is not None
    op.detach()
    anchor.parent.insert_op_before(op, anchor)


def inline_before(block: Block, anchor: Operation) -> None:
    """Moves all of `block` but its terminator."""
    for op in ops_of(block)[:-1]:
        move_before(op, anchor)


def users(value: SSAValue) -> list[Operation]:
    return [use.operation for use in uses_of(value)]


def nested_ops(parent: Operation | Block) -> Iterator[Operation]:
    """Every op inside, in order. Unlike `walk`, the time does not grow with the depth."""
    pending = [parent.first_op] if isinstance(parent, Block) else _first_ops(parent)
    while pending:
        op = pending.pop()
        while op is not None:
            following = op.next_op
            yield op
            if op.regions:
                pending += (following, *_first_ops(op))
                break
            op = following


def vector_ops(parent: Operation | Block) -> list[Primitive]:
    return [op for op in nested_ops(parent) if isinstance(op, Primitive) and op.kind.is_vector]


def _first_ops(parent: Operation) -> list[Operation | None]:
    """Of each block, from the last."""
    return [block.first_op for region in parent.regions for block in region.blocks][::-1]


def inputs_of(op: Operation) -> Sequence[SSAValue]:
    """Its operands, and what the ops inside it take from outside."""
    if not op.regions:
        return op.operands
    inner = (value for each in nested_ops(op) for value in each.operands)
    return [*op.operands, *(value for value in inner if not is_inside(value, op))]


def values_in(parent: Operation) -> Iterator[SSAValue]:
    """The results and block arguments inside."""
    for op in (parent, *nested_ops(parent)):
        yield from op.results
        for region in op.regions:
            for block in region.blocks:
                yield from block.args


def is_inside(value: SSAValue, parent: Operation) -> bool:
    owner = value.owner
    op = owner.parent_op()
    while op is not None and op is not parent:
        op = op.parent_op()
    return op is parent


def erase_dead(ops: Iterable[Operation]) -> None:
    for op in reversed(list(ops)):
        if op.parent is not None and is_dead(op):
            erase(op)


def copy_to(b: Builder, value: SSAValue, type: Attribute) -> SSAValue:
    """A copy in another bank, register or slot."""
    return b.insert(gmir.PRIMITIVES[Copy].create(operands=[value], result_types=[type])).result


def is_copy(op: Operation | Block) -> bool:
    return isinstance(op, Primitive) and op.opcode is Copy


def append_result(op: Operation, type: Attribute) -> OpResult:
    """In place, as xDSL has no way to."""
    result = OpResult(type, op, len(op.results))
    op.results = SSAValues((*op.results, result))
    return result


def remove_results(op: Operation, positions: Collection[int]) -> None:
    """In place. The others move up."""
    op.results = SSAValues([result for result in op.results if result.index not in positions])
    for index, result in enumerate(op.results):
        result.index = index
