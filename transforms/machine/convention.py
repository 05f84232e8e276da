"""A target's registers, and where its calls put arguments and results."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from vdialects.dialects.isa.registers import Register, RegisterClass
from vdialects.dialects.kinds import Kind

Place = Register | tuple[Register, Register] | int
"""A register, a low and a high one, or an offset among the arguments on the stack."""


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
    double_arguments: tuple[Register, ...] = ()
    """Where an f64 goes, if that takes two of the float registers. The first is for results."""
    variadic_without_floats: bool = False
    """A variadic function takes and returns every float as if it were an integer."""
    counts_variadic_floats: Register | None = None
    """Tells a variadic callee how many float registers hold arguments."""

    def is_pair(self, kind: Kind) -> bool:
        """Whether it takes two integer registers, if it goes in those."""
        return kind.bits > self.word.bits

    tuple_starts: tuple[int, ...] = ()
    """The numbers of the vector registers at which consecutive operands may begin."""

    def places(self, kinds: Sequence[Kind], named: int | None = None) -> list[Place]:
        """Where each argument goes. Those from position `named` on are variadic."""
        integers, taken = list(self.integer_arguments), set[str]()
        places: list[Place] = []
        stack = 0
        for position, kind in enumerate(kinds):
            place, falls_back = None, self.floats_fall_back_to_integers
            is_variadic = named is not None and position >= named
            in_floats = kind.is_float and not (self.variadic_without_floats and named is not None)
            if in_floats and not (falls_back and is_variadic):
                place = self._take_float(kind, taken)
            if place is None and (falls_back or not in_floats):
                place = self._take_integers(kind, integers)
            if place is None:
                size = max(self.word.element_bytes, kind.element_bytes)
                place = -(-stack // size) * size
                stack = place + size
            places.append(place)
        return places

    def _take_float(self, kind: Kind, taken: set[str]) -> Register | None:
        """The first free one, so a float fills the gap below a double, until one finds none."""
        wide = self.double_arguments if kind.bits == 64 else ()
        free = (each for each in wide or self.float_arguments if taken.isdisjoint(each.units))
        register = next(free, None)
        closed = [register] if register else self.float_arguments
        taken.update(unit for each in closed for unit in each.units)
        return register

    def _take_integers(self, kind: Kind, free: list[Register]) -> Place | None:
        if not self.is_pair(kind):
            return free.pop(0) if free else None
        del free[: len(free) % 2]  # A pair starts at an even register.
        return (free.pop(0), free.pop(0)) if free else None

    def result_registers(self, kind: Kind, variadic: bool = False) -> tuple[Register, ...]:
        if kind.is_float and not (variadic and self.variadic_without_floats):
            wide = self.double_arguments if kind.bits == 64 else ()
            return wide[:1] or (self.float_result,)
        return self.integer_arguments[:2] if self.is_pair(kind) else (self.integer_result,)

    def reserving(self, register: Register) -> Convention:
        kept = {c: tuple(r for r in rs if r is not register) for c, rs in self.allocatable.items()}
        return replace(self, allocatable=kept)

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
