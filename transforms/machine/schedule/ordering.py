"""Which instructions of a block must, or had better, stay before which."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import class_of
from vdialects.dialects.opcodes import Effect
from vdialects.dialects.quick_ops import operands_of, uses_of
from vdialects.transforms.rewriting.editing import effect_of, users

Predecessors = dict[Operation, dict[Operation, None]]


def find_order(ops: Sequence[Operation]) -> Predecessors:
    """Every edge agrees with the given order."""
    position = {op: index for index, op in enumerate(ops)}
    before: Predecessors = {op: {} for op in ops}

    def order(firsts: Sequence[Operation | Block], second: Operation) -> None:
        for first in firsts:
            if isinstance(first, Operation) and position.get(first, len(ops)) < position[second]:
                before[second][first] = None

    accesses: list[Operation] = []
    readers: dict[str, list[Operation]] = {}
    writers: dict[str, list[Operation]] = {}
    for op in ops:
        order([value.owner for value in op.operands], op)
        for value in overwritten_by(op):
            order(users(value), op)
        if effect_of(op) is not Effect.NONE:
            order([other for other in accesses if _conflict(other, op)], op)
            accesses.append(op)
        for file in _single_files(op.operands):
            readers.setdefault(file, []).append(op)
        for file in _single_files(op.results):
            order([*readers.pop(file, ()), *writers.pop(file, ())], op)
            writers[file] = [op]
        for register in op.row.clobbers if isinstance(op, MachineOp) else ():
            file = register.cls.file
            order([*readers.get(file, ()), *writers.get(file, ())[:1]], op)
            writers.setdefault(file, [op]).append(op)
    return before


def _single_files(values: Sequence[SSAValue]) -> list[str]:
    """Two values of a class with a single register, such as the flags, cannot be live at once."""
    return [class_of(value).file for value in values if len(class_of(value).registers) == 1]


def overwritten_by(op: Operation) -> list[SSAValue]:
    """Values whose register the op can reuse, saving a copy, if their other users come first."""
    slots = op.operand_slots if isinstance(op, MachineOp) else ()
    found = [value for slot, value in zip(slots, operands_of(op)) if slot.tied]
    return found + _replaced_by(op)


def _replaced_by(op: Operation) -> list[SSAValue]:
    """The block arguments that its results become, also by way of one block where paths join."""
    found = _passed_as(op.results)
    return found and found + _passed_as(found)


def _passed_as(values: Sequence[SSAValue]) -> list[SSAValue]:
    return [
        jump.destination.args[use.index]
        for value in values
        for use in uses_of(value)
        if type(jump := use.operation) is gmir.JumpOp
    ]


def in_different_objects(first: MachineOp, second: MachineOp) -> bool:
    objects = first.field("object"), second.field("object")
    return None not in objects and objects[0] != objects[1]


def _conflict(first: Operation, second: Operation) -> bool:
    if Effect.WRITES not in (effect_of(first), effect_of(second)):
        return False
    assert isinstance(first, MachineOp) and isinstance(second, MachineOp)
    if in_different_objects(first, second):
        return False
    a, b = first.named, second.named
    if a.get("base") is None or any(
        a.get(name) != b.get(name) for name in ("base", "index", "word", "extend", "amount")
    ):
        return True
    distance = second.number("offset") - first.number("offset")
    return not ("bytes" in a and "bytes" in b) or -second.number("bytes") < distance < first.number(
        "bytes"
    )
