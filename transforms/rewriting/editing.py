"""Small edits that many passes make."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from xdsl.ir import Attribute, Block, Operation, OpResult, SSAValue, SSAValues

from vdialects.dialects import gmir
from vdialects.dialects.builder import Builder
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.lanewise import LanewiseOp
from vdialects.dialects.opcodes import Copy, Effect, Opcode, SDiv, SRem, UDiv, URem
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.dialects.quick_ops import (
    blocks_of,
    detach,
    insert,
    operands_of,
    ops_of,
    user_of,
    uses_of,
)
from vdialects.dialects.quick_ops import erase as erase
from vdialects.dialects.quick_ops import nested_ops as nested_ops

COMPUTES = (Effect.NONE, Effect.TRAPS)
"""The effects of ops that do not touch memory."""
MAY_WRITE = (Effect.WRITES, Effect.UNKNOWN)
_WITH_EFFECT = (Primitive, MachineOp, gmir.StackAddressOp, LanewiseOp)


def effect_of(op: Operation) -> Effect:
    return op.effect if isinstance(op, _WITH_EFFECT) else Effect.UNKNOWN


def may_trap(op: Operation) -> bool:
    """A division by a constant other than 0 and -1 cannot."""
    if effect_of(op) is not Effect.TRAPS:
        return False
    divides = isinstance(op, Primitive) and op.opcode in (SDiv, UDiv, SRem, URem)
    return not divides or constant_of(op.operands[1]) in (None, 0, -1)


def writes(op: Operation) -> bool:
    return effect_of(op) is Effect.WRITES


def is_dead(op: Operation) -> bool:
    for result in op.results:
        if result.first_use is not None:
            return False
    return effect_of(op) not in MAY_WRITE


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
    detach(op)
    insert(op, anchor.parent, anchor)


def inline_before(block: Block, anchor: Operation) -> None:
    """Moves all of `block` but its terminator."""
    for op in ops_of(block)[:-1]:
        move_before(op, anchor)


def users(value: SSAValue | Block) -> list[Operation]:
    return [*map(user_of, uses_of(value))]


def primitives_in(parent: Operation | Block, *opcodes: Opcode) -> list[Primitive]:
    """Those with one of these opcodes, in order."""
    return [op for op in nested_ops(parent) if isinstance(op, Primitive) and op.opcode in opcodes]


def vector_ops(parent: Operation | Block) -> list[Primitive]:
    return [op for op in nested_ops(parent) if isinstance(op, Primitive) and op.kind.is_vector]


def inputs_of(op: Operation) -> Sequence[SSAValue]:
    """Its operands, and what the ops inside it take from outside."""
    if not op.regions:
        return op.operands
    inner = (value for each in nested_ops(op) for value in operands_of(each))
    return [*op.operands, *(value for value in inner if not is_inside(value, op))]


def values_in(parent: Operation) -> list[SSAValue]:
    """The results and block arguments inside."""
    values: list[SSAValue] = []
    for op in (parent, *nested_ops(parent)):
        values += op.results
        for region in op.regions:
            for block in blocks_of(region):
                values += block.args
    return values


def is_inside(value: SSAValue, parent: Operation) -> bool:
    owner = value.owner
    block = owner if type(owner) is Block else owner.parent
    while block is not None and block.parent is not None and (op := block.parent.parent):
        if op is parent:
            return True
        block = op.parent
    return False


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
