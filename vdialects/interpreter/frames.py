"""What calls pass, and the ops that ask about a frame.

Here no register is ever left for a variadic argument, so `va_arg` finds them all in memory.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from xdsl.dialects.func import FuncOp

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import Kind
from vdialects.dialects.passing import Aggregate, Passing
from vdialects.dialects.primitive import Primitive
from vdialects.interpreter.machine import ALLOCAS, Frame, Scope, Step
from vdialects.interpreter.memory import Buffer, Memory
from vdialects.interpreter.values import Poison, Trap, Value, defined, from_bits, to_bits


def settled(value: Value, kind: Kind) -> Value:
    """A register may hold several members of a struct, of which only some were ever written."""
    if type(value) is Poison and value.stored and not all(value.stored[1]):
        return from_bits(kind.unsigned(int.from_bytes(value.stored[0], "little")), kind)
    return value


def variadic_area(
    memory: Memory, values: Sequence[Value], kinds: Sequence[Kind], passing: Passing, first: int
) -> Buffer:
    """New memory with the arguments from position `first` on, laid out as on the stack."""
    word, position, end = memory.pointer_bits // 8, first, 0
    offsets: dict[int, int] = {}
    while position < len(values):
        size = max(word, kinds[position].element_bytes)
        whole = passing.aggregates.get(position) or Aggregate(size, size, (0,))
        start = end + -end % whole.align
        offsets |= {position + k: start + offset for k, offset in enumerate(whole.offsets)}
        position, end = position + len(whole.offsets), start + whole.size
    area = memory.allocate("the variadic arguments", end)
    for position, offset in offsets.items():
        value, kind = values[position], kinds[position]
        if kind.is_vector:
            raise Trap("cannot give a vector to a variadic function in the interpreter")
        if position in passing.copied:
            contents = memory.read(defined(value, "copies from"), passing.copied[position][0])
            memory.write(area.start + offset, *contents)
        elif type(value) is not Poison:
            data = to_bits(value, kind).to_bytes(kind.element_bytes, "little")
            memory.write(area.start + offset, data)
        elif value.stored:
            memory.write(area.start + offset, *value.stored)
    return area


def _variadic_arguments(op: Primitive, scope: Scope) -> Step:
    function = op.parent_op()
    while function is not None and not isinstance(function, FuncOp):
        function = function.parent_op()
    assert function is not None
    result, area = scope.slot(op.result), scope.slot(function)

    def step(frame: Frame) -> None:
        frame[result] = frame[area]

    return step


def _zero(op: Primitive, scope: Scope) -> Step:
    result = scope.slot(op.result)

    def step(frame: Frame) -> None:
        frame[result] = 0

    return step


def _frame_address(op: Primitive, scope: Scope) -> Step:
    """It differs from call to call, and leads to nothing."""
    memory, result = scope.machine.memory, scope.slot(op.result)

    def step(frame: Frame) -> None:
        if op.opcode not in frame[ALLOCAS]:
            frame[ALLOCAS][op.opcode] = memory.allocate(f"the result of {op.name}", 0)
        frame[result] = frame[ALLOCAS][op.opcode].start

    return step


FRAME_STEPS: dict[o.Opcode, Callable[[Primitive, Scope], Step]] = {
    o.VariadicArguments: _variadic_arguments,
    **dict.fromkeys((o.WordsLeft, o.FloatsLeft), _zero),
    **dict.fromkeys((o.SavedArguments, o.FrameAddress, o.ReturnAddress), _frame_address),
}
