"""A target's registers, and where its calls put arguments and results."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from xdsl.ir import Operation

from vdialects.data_model import CallRules
from vdialects.dialects.isa.registers import Register, RegisterClass
from vdialects.dialects.kinds import Kind
from vdialects.dialects.passing import Aggregate, Passing

Place = Register | tuple[Register, Register] | int
"""A register, a low and a high one, or an offset among the arguments on the stack."""


VECTOR_CALL = "vd.vector_call"
"""On a selected function or call: it keeps the registers of the vector convention too."""
VECTOR_CALLEES = "vd.vector_callees"
"""On a selected function: the symbols that it calls with scalable vectors."""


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
    calls: CallRules
    integer_results: tuple[Register, ...] = ()
    """For the parts of a struct, if not the first of the arguments' registers."""
    has_thread_pointer: bool = True
    """Without that register, the address of a thread-local variable always takes a call."""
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
        return Placement(self, kinds, named, passing or Passing()).places

    def result_places(self, kinds: Sequence[Kind]) -> list[Place]:
        """Where several results go."""
        integers = self.integer_results or self.integer_arguments
        return replace(self, integer_arguments=integers).places(kinds)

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

    def adding(self, register: Register, after: Register) -> Convention:
        own = self.allocatable[register.cls]
        place = own.index(after) + 1
        more = {register.cls: (*own[:place], register, *own[place:])}
        return replace(self, allocatable={**self.allocatable, **more})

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


class Placement:
    """Hands out the registers and the stack to the arguments of one call."""

    def __init__(
        self, convention: Convention, kinds: Sequence[Kind], named: int | None, passing: Passing
    ) -> None:
        self._convention, self._named, self._passing = convention, named, passing
        self.integers, self._taken = list(convention.integer_arguments), set[str]()
        """The integer registers that are left."""
        self.stack = 0
        """The bytes that are taken."""
        self.places: list[Place] = []
        while (position := len(self.places)) < len(kinds):
            if whole := passing.aggregates.get(position):
                self.places += self._aggregate(whole, kinds[position:][: len(whole.offsets)])
            else:
                self.places.append(self._single(kinds[position]))

    @property
    def floats(self) -> list[Register]:
        """The float registers that are left."""
        return [*filter(self._is_free, self._convention.float_arguments)]

    @property
    def _is_variadic(self) -> bool:
        return self._named is not None and len(self.places) >= self._named

    def _is_free(self, register: Register) -> bool:
        return self._taken.isdisjoint(register.units)

    def _take(self, registers: Sequence[Register]) -> None:
        self._taken.update(unit for each in registers for unit in each.units)

    def _on_stack(self, size: int, alignment: int) -> int:
        place = -(-self.stack // alignment) * alignment
        self.stack = place + size
        return place

    def _single(self, kind: Kind) -> Place:
        convention, passing, position = self._convention, self._passing, len(self.places)
        size = max(convention.word.element_bytes, kind.element_bytes)
        if position in passing.copied:
            self._take(convention.double_arguments)
            return self._on_stack(*passing.copied[position])
        if position == 0 and passing.result_address and convention.vectors.result_address:
            return convention.vectors.result_address
        if kind.is_vector:
            self._take(found := self._free_run([kind]))
            return found[0] if found else self._on_stack(0, size)
        falls_back = convention.floats_fall_back_to_integers
        in_floats = kind.is_float and (
            self._named is None or not convention.variadic_without_floats
        )
        if in_floats and not (falls_back and self._is_variadic):
            # A float fills the gap below a double, until one finds no register.
            self._take((found := self._free_run([kind])) or convention.float_arguments)
            if found:
                return found[0]
        if falls_back or not in_floats:
            if convention.is_pair(kind):
                del self.integers[: len(self.integers) % 2]  # A pair starts at an even register.
                if self.integers:
                    return self.integers.pop(0), self.integers.pop(0)
            elif self.integers:
                return self.integers.pop(0)
        return self._on_stack(size, size)

    def _free_run(self, kinds: Sequence[Kind]) -> Sequence[Register]:
        """The first free registers in a row for these floats or vectors; none if there are none."""
        convention = self._convention
        if kinds[0].is_vector:
            file = convention.vectors.registers(kinds[0])
        else:
            file = (
                kinds[0].bits == 64 and convention.double_arguments
            ) or convention.float_arguments
        runs = (file[first : first + len(kinds)] for first in range(len(file) - len(kinds) + 1))
        return next((run for run in runs if all(map(self._is_free, run))), ())

    def _aggregate(self, whole: Aggregate, kinds: Sequence[Kind]) -> list[Place]:
        rules, word = self._convention.calls, self._convention.word.element_bytes
        floats = [kind for kind in kinds if kind.is_float or kind.is_vector]
        words, run = len(kinds) - len(floats), self._free_run(floats) if floats else ()
        is_even = rules.even_pairs == "all" or (
            rules.even_pairs == "variadic" and self._is_variadic
        )
        if words and is_even and whole.align > word:
            del self.integers[: len(self.integers) % 2]
        is_copied = len(self.places) + len(kinds) - 1 in self._passing.copied
        if len(run) == len(floats) and words <= len(self.integers) and not is_copied:
            self._take(run)
            each = iter(run)
            return [next(each) if kind in floats else self.integers.pop(0) for kind in kinds]
        head = self.integers if rules.splits and not floats and not self.stack else []
        if head or (rules.closes_registers and words):
            self.integers = []
        if rules.closes_registers and floats:
            self._take(self._convention.float_arguments)
        skipped = word * len(head)
        start = self._on_stack(whole.size - skipped, whole.align) - skipped
        return [*head, *(start + offset for offset in whole.offsets[len(head) : len(kinds)])]
