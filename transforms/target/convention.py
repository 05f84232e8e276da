"""A target's registers, and where its calls put arguments and results."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from xdsl.dialects.builtin import DenseArrayBase, UnitAttr, i32
from xdsl.ir import Operation

from vdialects.dialects.isa.registers import Register, RegisterClass
from vdialects.dialects.kinds import Kind

Place = Register | tuple[Register, Register] | int
"""A register, a low and a high one, or an offset among the arguments on the stack."""


_COPIED = "vd.copied_arguments"
_SWITCHES = ("result_address", "results_in_registers", "base_convention")
VECTOR_CALL = "vd.vector_call"
"""On a selected function or call: it keeps the registers of the vector convention too."""
VECTOR_CALLEES = "vd.vector_callees"
"""On a selected function: the symbols that it calls with scalable vectors."""


@dataclass
class Passing:
    """What the kinds of a call or a function no longer show, once its vectors are in carriers."""

    copied: dict[int, tuple[int, int]] = field(default_factory=dict[int, tuple[int, int]])
    """The size and alignment of what a pointer points to, if that goes on the stack instead."""
    result_address: bool = False
    """The first argument is the address of the one result."""
    results_in_registers: bool = False
    base_convention: bool = False
    """Any scalable registers only hold fixed vectors."""

    def shifted(self, count: int) -> Passing:
        """For the same arguments after `count` others."""
        return replace(self, copied={at + count: each for at, each in self.copied.items()})

    def record(self, op: Operation) -> None:
        op.attributes |= {f"vd.{name}": UnitAttr() for name in _SWITCHES if getattr(self, name)}
        if numbers := [n for at, each in self.copied.items() for n in (at, *each)]:
            op.attributes[_COPIED] = DenseArrayBase.from_list(i32, numbers)

    @staticmethod
    def take(op: Operation) -> Passing:
        """Reads it, and removes it from the op."""
        found = op.attributes.pop(_COPIED, None)
        numbers = [*map(int, found.get_values())] if isinstance(found, DenseArrayBase) else []
        copied = dict(zip(numbers[::3], zip(numbers[1::3], numbers[2::3])))
        return Passing(copied, *(op.attributes.pop(f"vd.{n}", None) is not None for n in _SWITCHES))


@dataclass(frozen=True)
class VectorConvention:
    registers: Callable[[Kind], Sequence[Register]] = lambda kind: ()
    """Those for an argument or a result of a legal kind, in order."""
    carriers: Callable[[Kind, int], Sequence[Kind]] = lambda element, size: ()
    """What holds a fixed vector of 8 or more bytes, given its element and its size, if anything."""
    copies_wide: bool = False
    """A fixed vector without carriers goes on the stack, not by its address."""
    most_alignment: int = 16
    mask_bits: int = 0
    """The bits that the lanes of a fixed mask share out, if they do not take one each."""
    result_address: Register | None = None
    """Where the address of a result goes, if not in the first argument's place."""
    preserved: tuple[Register, ...] = ()
    """What a function with scalable arguments or results must also keep."""
    others_preserve: bool = True
    """Whether functions outside the module can be relied on for that."""
    directive: str = ""
    """Marks the symbol of such a function."""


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
    callee_registers: tuple[Register, ...]
    """An indirect call has its address in the first of these that holds no argument."""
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

    vectors: VectorConvention = VectorConvention()

    def kept_by(self, op: Operation) -> tuple[Register, ...]:
        """What a selected function or call preserves."""
        return self.preserved + self.vectors.preserved * (VECTOR_CALL in op.attributes)

    def is_pair(self, kind: Kind) -> bool:
        """Whether it takes two integer registers, if it goes in those."""
        return kind.bits > self.word.bits

    tuple_starts: tuple[int, ...] = ()
    """The numbers of the vector registers at which consecutive operands may begin."""

    def places(
        self, kinds: Sequence[Kind], named: int | None = None, passing: Passing | None = None
    ) -> list[Place]:
        """Where each argument goes. Those from position `named` on are variadic."""
        integers, taken = list(self.integer_arguments), set[str]()
        places: list[Place] = []
        stack, passing, word = 0, passing or Passing(), self.word.element_bytes
        for position, kind in enumerate(kinds):
            place, falls_back = None, self.floats_fall_back_to_integers
            is_variadic = named is not None and position >= named
            in_floats = kind.is_float and not (self.variadic_without_floats and named is not None)
            size = alignment = max(word, kind.element_bytes)
            if position in passing.copied:
                size, alignment = passing.copied[position]
                taken.update(unit for each in self.double_arguments for unit in each.units)
            elif position == 0 and passing.result_address and self.vectors.result_address:
                place = self.vectors.result_address
            elif kind.is_vector:
                free = (r for r in self.vectors.registers(kind) if taken.isdisjoint(r.units))
                place, size = next(free, None), 0
                taken.update(place.units if place else ())
            else:
                if in_floats and not (falls_back and is_variadic):
                    place = self._take_float(kind, taken)
                if place is None and (falls_back or not in_floats):
                    place = self._take_integers(kind, integers)
            if place is None:
                place = -(-stack // alignment) * alignment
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
        if kind.is_vector:
            return tuple(self.vectors.registers(kind)[:1])
        if kind.is_float and not (variadic and self.variadic_without_floats):
            wide = self.double_arguments if kind.bits == 64 else ()
            return wide[:1] or (self.float_result,)
        return self.integer_arguments[:2] if self.is_pair(kind) else (self.integer_result,)

    def reserving(self, register: Register) -> Convention:
        kept = {c: tuple(r for r in rs if r is not register) for c, rs in self.allocatable.items()}
        return replace(self, allocatable=kept)

    def sparing(self, registers: Collection[Register]) -> Convention:
        """With these last in the order of preference."""
        order = {
            c: tuple(sorted(rs, key=registers.__contains__)) for c, rs in self.allocatable.items()
        }
        return replace(self, allocatable=order)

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
