"""Rewrites a carried integer that moves in several steps, or under conditions, as one sum."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.rewriting.editing import erase_dead, inputs_of, replace, users

_MOST_STEPS = 16


def add_in_one_step(loop: vloop.ForOp, position: int) -> None:
    """For a flat body. Only a value that is also read needs that, to be a scan."""
    counter, last = loop.carried[position], producer(loop.terminator.operands[position])
    if last is None or not last.kind.is_integer or last.kind.bits == 1:
        return
    moved = _moved_from(counter, loop)
    steps = _steps_to(last.result, counter, moved)
    readers = [user for value in (counter, *(op.result for op in steps)) for user in users(value)]
    is_read = sum(user not in steps for user in readers) > 1
    if is_read and (len(steps) > 1 or (steps and last.opcode is not o.Add)):
        b = Builder.before(last)
        replace(last, [b(o.Add(counter, _added(b, last.result, counter, moved)))])
        erase_dead(reversed(steps))


def _moved_from(counter: SSAValue, loop: vloop.ForOp) -> set[SSAValue]:
    """The counter, and all that is computed from it."""
    moved = {counter}
    for op in loop.body.ops:
        moved.update(() if moved.isdisjoint(inputs_of(op)) else op.results)
    return moved


def _steps_to(value: SSAValue, counter: SSAValue, moved: set[SSAValue]) -> list[Primitive]:
    """The selects, sums and differences that make `value` of `counter`, or none."""
    steps, pending = list[Primitive](), [value]
    while pending:
        if (value := pending.pop()) is counter:
            continue
        op = producer(value, o.Select, o.Add, o.Sub)
        if op is None or len(steps) == _MOST_STEPS:
            return []
        shapes = {o.Select: [[1, 2]], o.Add: [[0], [1]], o.Sub: [[0]]}[op.opcode]
        if (links := [at for at, each in enumerate(op.inputs) if each in moved]) not in shapes:
            return []
        steps.append(op)
        pending += (op.inputs[at] for at in links)
    return steps


def _added(b: Builder, value: SSAValue, counter: SSAValue, moved: set[SSAValue]) -> SSAValue:
    if (op := producer(value)) is None or value is counter:
        return b(0, kind_of(counter))
    return b(op.opcode(*(_added(b, v, counter, moved) if v in moved else v for v in op.inputs)))
