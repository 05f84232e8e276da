"""A target's registers, and where its calls put arguments and results."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from vdialects.dialects.isa.registers import Register, RegisterClass
from vdialects.dialects.kinds import Kind

Place = Register | int
"""A register, or an offset among the arguments on the stack."""


@dataclass(frozen=True)
class Convention:
    allocatable: Mapping[RegisterClass, tuple[Register, ...]]
    """In order of preference."""
    preserved: tuple[Register, ...]
    """What a callee must keep. A wider register over one of these is not kept."""
    integer_arguments: tuple[Register, ...]
    float_arguments: tuple[Register, ...]
    integer_result: Register
    float_result: Register
    word: Kind
    stack_alignment: int = 16
    floats_fall_back_to_integers: bool = False
    """Floats go in integer registers once their own run out, and as variadic arguments."""
    promises_extension: bool = False
    """A narrow integer of a C type arrives extended to a word."""
    always_signed_bits: int = 0
    """An integer of this width is sign-extended whatever its C type."""

    def places(self, kinds: Sequence[Kind], named: int | None = None) -> list[Place]:
        """Where each argument goes. Those from position `named` on are variadic."""
        integers, floats = iter(self.integer_arguments), iter(self.float_arguments)
        places: list[Place] = []
        stack = 0
        for position, kind in enumerate(kinds):
            register, falls_back = None, self.floats_fall_back_to_integers
            if kind.is_float and not (falls_back and named is not None and position >= named):
                register = next(floats, None)
            if register is None and (falls_back or not kind.is_float):
                register = next(integers, None)
            places.append(register or stack)
            stack += 0 if register else max(self.word.element_bytes, kind.element_bytes)
        return places

    def result_place(self, kind: Kind) -> Register:
        return self.float_result if kind.is_float else self.integer_result

    def extends_sign(self, kind: Kind, declared: str) -> bool:
        """How a narrow integer fills its word. `declared` is "signext", "zeroext" or ""."""
        if kind.bits == self.always_signed_bits:
            return True
        return declared == "signext" or (not declared and kind.bits > 1)

    @cached_property
    def capacity(self) -> dict[str, int]:
        """The allocatable units of each register file."""
        units: dict[str, set[str]] = {}
        for cls, registers in self.allocatable.items():
            units.setdefault(cls.file, set()).update(u for r in registers for u in r.units)
        return {file: len(found) for file, found in units.items()}
