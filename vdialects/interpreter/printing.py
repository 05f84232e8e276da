"""The functions that print: C's, and those of upstream MLIR's runner utilities."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count, islice, takewhile

from vdialects.c_format import PRINTING_FUNCTIONS, formatted
from vdialects.dialects.kinds import Kind, bf16, f16, f32, f64, i8, i16, i32, i64, integer
from vdialects.dialects.upstream import C_PREFIX
from vdialects.interpreter.library import External
from vdialects.interpreter.memory import Memory
from vdialects.interpreter.values import Number, Trap

_FORMATS = {
    **{"printI64": b"%lld", "printU64": b"%llu", "printF32": b"%g", "printF64": b"%g"},
    **{"printOpen": b"( ", "printClose": b" )", "printComma": b", ", "printNewline": b"\n"},
    **{"printString": b"%s", "puts": b"%s\n"},
}
_ELEMENTS = {"I8": i8, "I16": i16, "I32": i32, "I64": i64, "Ind": i64, "C32": f32, "C64": f64}
_ELEMENTS |= {"F16": f16, "BF16": bf16, "F32": f32, "F64": f64}
"""By the ends of the names of the functions that print memrefs. `C` stands for complex."""


def is_printer(name: str) -> bool:
    is_plain = name in _FORMATS or name in PRINTING_FUNCTIONS
    return is_plain or name.removeprefix(C_PREFIX).startswith("printMemref")


def to_standard_output(text: bytes) -> None:
    if (raw := getattr(sys.stdout, "buffer", None)) is None:
        sys.stdout.write(text.decode(errors="replace"))
    else:
        sys.stdout.flush()
        raw.write(text)


class _Arguments:
    def __init__(
        self, numbers: Sequence[Number], string: Callable[[int, int | None], bytes]
    ) -> None:
        self._rest, self._string = iter(numbers), string

    def integer(self) -> int:
        if not isinstance(number := next(self._rest, None), int):
            raise Trap("gives printf no integer or address where its format asks for one")
        return number

    def double(self) -> float:
        if not isinstance(number := next(self._rest, None), float):
            raise Trap("gives printf no float where its format asks for one")
        return number

    def string(self, limit: int | None) -> bytes:
        return self._string(self.integer(), limit)


class Printing:
    def __init__(self, memory: Memory, output: Callable[[bytes], None]) -> None:
        self._memory, self._output, self._word = memory, output, integer(memory.pointer_bits)

    def function(self, name: str) -> External | None:
        if name in _FORMATS:
            return partial(self._print, _FORMATS[name])
        if name.removeprefix(C_PREFIX).startswith("printMemref"):
            return self._memref_printer(name)
        return {"printf": self._printf, "putchar": self._putchar, "rtclock": time.time}.get(name)

    def _read(self, address: int, size: int) -> bytes:
        data, undefined = self._memory.read(self._word.unsigned(address), size)
        if undefined is not None:
            raise Trap("prints memory that was never written")
        return data

    def _string(self, address: int, limit: int | None) -> bytes:
        characters = (self._read(at, 1) for at in islice(count(address), limit))
        return b"".join(takewhile(b"\0".__ne__, characters))

    def _print(self, format: bytes, *numbers: Number) -> int:
        try:
            text = formatted(format, _Arguments(numbers, self._string), self._word.bits)
        except ValueError as error:
            raise Trap(f"cannot print: {error}") from None
        self._output(text)
        return len(text)

    def _printf(self, format: int, *numbers: Number) -> int:
        return self._print(self._string(format, None), *numbers)

    def _putchar(self, character: int) -> int:
        self._print(b"%c", character)
        return character % 256

    # Memrefs

    def _numbers(self, address: int, kind: Kind) -> Iterator[Number]:
        for at in count(address, kind.element_bytes):
            data = self._read(at, kind.element_bytes)
            yield kind.decode(int.from_bytes(data, "little", signed=True))

    def _words(self, address: int, how_many: int) -> list[int]:
        return [*map(int, islice(self._numbers(address, self._word), how_many))]

    def _memref_printer(self, name: str) -> External | None:
        """Such as `printMemrefF32`, `_mlir_ciface_printMemref2dF32` or `printMemrefShapeI8`."""
        rest = name.partition("printMemref")[2]
        rank, element = rest[:1] if rest[1:2] == "d" else "", rest.removeprefix("Shape")
        element, has_data = element[2:] if rank.isdigit() else element, element == rest
        if element not in _ELEMENTS:
            return None
        if rank.isdigit():
            show = partial(self._print_memref, "Memref", element, True, int(rank))
            return show if name.startswith(C_PREFIX) else None
        show = partial(self._print_memref, "Unranked Memref", element, has_data)
        return (lambda pair: show(*self._words(pair, 2))) if name.startswith(C_PREFIX) else show

    def _print_memref(
        self, title: str, element: str, has_data: bool, rank: int, descriptor: int
    ) -> None:
        _, base, offset, *numbers = self._words(descriptor, 3 + 2 * rank)
        sizes, strides = numbers[:rank], numbers[rank:]
        kind = self._word if element == "Ind" else _ELEMENTS[element]
        format = {"I8": b"%c", "Ind": b"%zu", "C32": b"(%g,%g)", "C64": b"(%g,%g)"}.get(element)
        format = format or (b"%g" if kind.is_float else b"%lld")
        parts = format.count(b"%")

        def show(dimension: int, at: int) -> None:
            if dimension == rank:
                address = base + at * parts * kind.element_bytes
                self._print(format, *islice(self._numbers(address, kind), parts))
                return
            self._output(b"[")
            for index in range(sizes[dimension]):
                if index:
                    self._output(b", " + b"\n" * (dimension < rank - 1) + b" " * (dimension + 1))
                show(dimension + 1, at + index * strides[dimension])
            self._output(b"]")

        head = f"{title} base@ = {self._word.unsigned(base):#x} rank = {rank} offset = {offset}"
        self._output(f"{head} sizes = {sizes} strides = {strides}".encode())
        if has_data:
            self._output(b" data = \n" + b"[" * (rank == 0))
            show(0, offset)
            self._output(b"]" * (rank == 0))
        self._output(b"\n")
