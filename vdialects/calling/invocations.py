"""Calls as plain data, which the interpreter and a test program can both make."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from xdsl.dialects.func import FuncOp

from vdialects.calling.signatures import passed
from vdialects.interpreter import Argument, Interpreter
from vdialects.interpreter.arguments import Extent, as_pointer, expand_memrefs, extents_of
from vdialects.interpreter.memory import Buffer as Mapped
from vdialects.toolchain.driver import Address, Buffer, Invocation, Outcome


def invocation_of(
    function: FuncOp, arguments: Sequence[int | float | Address], buffers: Sequence[Buffer]
) -> Invocation:
    return Invocation(
        function.sym_name.data,
        passed(function.function_type.inputs, function.arg_attrs),
        passed(function.function_type.outputs, function.res_attrs),
        tuple(arguments),
        tuple(buffers),
    )


def freeze(
    function: FuncOp, arguments: Sequence[Argument], pointer_bits: int
) -> tuple[Invocation, list[Extent]]:
    """The call with a copy of its arrays, and the memory that each buffer came from."""
    values = expand_memrefs(function, arguments, pointer_bits)
    extents = extents_of(pointer.array for pointer in map(as_pointer, values) if pointer)

    def frozen(value: Argument) -> int | float | Address:
        if (pointer := as_pointer(value)) is None:
            number = value.item() if isinstance(value, np.generic) else value
            return number if isinstance(number, int | float) else 0
        number = [extent.holds(pointer.array) for extent in extents].index(True)
        return Address(number, pointer.host_address - extents[number].low)

    buffers = [Buffer(bytes(extent.data), extent.low % 16) for extent in extents]
    return invocation_of(function, [*map(frozen, values)], buffers), extents


class Invoker(Interpreter):
    _printed: list[bytes] | None = None
    """Only `invoke` keeps what is printed."""

    def _print(self, text: bytes) -> None:
        if self._printed is not None:
            self._printed.append(text)

    def limit_steps(self, steps: int) -> None:
        self._machine.step_limit = steps

    def invoke(self, call: Invocation, names: Sequence[str]) -> Outcome:
        """`names` are those of the buffers, for errors."""
        memory, width = self._memory, self.pointer_bits // 8
        mapped: list[Mapped] = []
        self._printed = []
        for buffer, name in zip(call.buffers, names):
            if buffer.symbol is None:
                mapped.append(memory.map(name, memoryview(bytearray(buffer.data))))
            else:
                mapped.append(self._symbols[buffer.symbol])
                memory.write(mapped[-1].start, buffer.data)

        def number(value: int | float | Address) -> int | float:
            return (
                mapped[value.buffer].start + value.offset if isinstance(value, Address) else value
            )

        try:
            for buffer, place in zip(call.buffers, mapped):
                for offset, address in buffer.pointers:
                    self.write(place.start + offset, int(number(address)).to_bytes(width, "little"))
            results = self.call_raw(call.function, *map(number, call.arguments))
            for buffer, place in zip(call.buffers, mapped):
                if buffer.behind_result:
                    result, offset = buffer.behind_result
                    place.data[:] = self.read(int(results[result]) + offset, len(buffer.data))
        finally:
            for buffer, place in zip(call.buffers, mapped):
                if buffer.symbol is None:
                    memory.release(place)
        contents = tuple(place.data.tobytes() for place in mapped)
        addresses, printed = tuple(place.start for place in mapped), b"".join(self._printed)
        return Outcome(tuple(results), contents, addresses=addresses, printed=printed)
