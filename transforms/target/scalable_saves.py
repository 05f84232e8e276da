"""Unwind directives for registers that are saved at a distance that depends on vscale."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from vdialects.dialects.isa.registers import Register
from vdialects.dialects.sizes import Size

_CFA_EXPRESSION, _CONSTANT, _MULTIPLY, _PLUS, _REGISTER = 0x10, 0x11, 0x1E, 0x22, 0x92


def _leb128(number: int, *, signed: bool) -> list[int]:
    rest, low = number >> 7, number & 0x7F
    is_last = rest == (-1 if signed and low & 0x40 else 0)
    return [low] if is_last else [low | 0x80, *_leb128(rest, signed=signed)]


@dataclass(frozen=True)
class ScalableUnwinding:
    numbers: Mapping[str, int]
    """The DWARF number of each register unit that an unwinder restores."""
    length_register: int
    """The DWARF register that holds the vector length."""
    per_vscale: int
    """Its value over vscale."""

    def parts(self, register: Register) -> Iterator[tuple[int, Size]]:
        """The numbers of its units, and where each is among its saved bytes."""
        for place, unit in enumerate(register.units):
            if unit in self.numbers:
                yield self.numbers[unit], Size(0, place * register.cls.size // register.cls.width)

    def saved_at(self, register: Register, start: Size) -> Iterator[str]:
        """A `DW_CFA_expression` for each unit. `start` counts from the frame's address."""
        for number, within in self.parts(register):
            offset = start + within
            expression = [
                *(_CONSTANT, *_leb128(offset.fixed, signed=True), _PLUS),
                *(_CONSTANT, *_leb128(offset.scalable // self.per_vscale, signed=True)),
                *(_REGISTER, *_leb128(self.length_register, signed=False), 0, _MULTIPLY, _PLUS),
            ]
            data = (_CFA_EXPRESSION, *_leb128(number, signed=False), len(expression), *expression)
            yield "escape " + ", ".join(f"{byte:#04x}" for byte in data)
