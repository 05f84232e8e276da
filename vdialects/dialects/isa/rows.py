"""An instruction as a row of a table. Its shape carries the operands and the syntax."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from vdialects.dialects.isa.registers import Register, RegisterClass, RegisterType
from vdialects.dialects.opcodes import Effect, Term


@dataclass(frozen=True)
class Symbol:
    name: str


INLINE = "inline"
"""The trait of inline assembly. Its text may do anything to state that no register class has."""

Field = int | str | Symbol | Register
CALLS = "calls"
"""The trait of a row that runs another function, and comes back."""
RESTART = "restart"
"""The trait of a place from which code may run again, with the values that it had there."""
TABLE = "table"
"""The trait of a jump through a table. `{target}` is the table, and each successor is an entry."""


@dataclass(frozen=True)
class Slot:
    """A register operand or result."""

    name: str
    classes: tuple[RegisterClass, ...]
    tied: bool = False
    """A result overwrites this operand."""
    tied_to: int = 0
    """Which one."""
    late: bool = False
    """No result may overlap this operand."""
    optional: bool = False
    only: tuple[Register, ...] | None = None
    """The registers that the encoding has room for, if not the whole class."""
    part: int | None = None
    """Its place among operands or results that must be consecutive registers."""

    @property
    def is_free(self) -> bool:
        """Whether any register of its class will do, and keeps its value."""
        return not (self.tied or self.late) and self.only is None and self.part is None


def slot(name: str, *classes: RegisterClass, **constraints: Any) -> Slot:
    return Slot(name, classes, **constraints)


@dataclass(frozen=True)
class Shape:
    """`syntax` is a format string over the slots, the fields, `{op}` and a branch's `{target}`.

    A part between bars is left out if it names something that the op lacks.
    """

    syntax: str
    results: tuple[Slot, ...] = ()
    operands: tuple[Slot, ...] = ()
    fields: tuple[str, ...] = ()
    """Those that the syntax does not name."""
    optional_fields: tuple[str, ...] = ()

    @cached_property
    def parts(self) -> list[tuple[str, set[str]]]:
        """Each part of the syntax, with the names in it."""
        return [(part, set(re.findall(r"\{(\w+)", part))) for part in self.syntax.split("|")]

    def written(self, syntax: str) -> Shape:
        return replace(self, syntax=syntax)


@dataclass(frozen=True, eq=False, repr=False)
class Instruction:
    """A row. Its mnemonic is its name up to an underscore."""

    table: Rows
    name: str
    shape: Shape
    cost: str
    """The key of its timing in a core's table."""
    effect: Effect = Effect.NONE
    successors: int | None = None
    """For a terminator, how many blocks it goes to; through a table, at least."""
    clobbers: tuple[Register, ...] = ()
    commutes: tuple[str, str, str] | None = None
    """The row that computes the same with two slots exchanged, and the two slots."""
    traits: frozenset[str] = frozenset()
    """Facts for the target's own late pass."""
    op_class: Any = None
    """The class of its ops, if that is not made from the row."""

    def __call__(self, *operands: Any, **named: Any) -> Term:
        """Operands fill the slots in order. Other slots and the fields go by name."""
        return Term(self, operands, named)

    def problem_with(self, placed: int, named: Collection[str]) -> str | None:
        """Given how many operands went by position, and the names of all operands and fields."""
        if placed > len(self.shape.operands):
            slots = ", ".join(slot.name for slot in self.shape.operands)
            return f"{self} takes the operands ({slots}), not {placed} of them"
        for name in self._required:
            if name not in named:
                return f"{self} needs its {'operand' if name in self.slots else 'field'} '{name}'"
        return None

    @cached_property
    def _required(self) -> tuple[str, ...]:
        operands = (slot.name for slot in self.shape.operands if not slot.optional)
        return (*operands, *(name for name, is_required in self.fields.items() if is_required))

    def __repr__(self) -> str:
        return f"{self.table.dialect_name}.{self.name}"

    @cached_property
    def slots(self) -> dict[str, Slot]:
        return {slot.name: slot for slot in (*self.shape.results, *self.shape.operands)}

    @cached_property
    def operand_names(self) -> tuple[str, ...]:
        return tuple(slot.name for slot in self.shape.operands)

    @cached_property
    def required_operands(self) -> tuple[Slot, ...]:
        return tuple(slot for slot in self.shape.operands if not slot.optional)

    @cached_property
    def fields(self) -> dict[str, bool]:
        """The immediates and modifiers, and whether each is required."""
        first, *rest = (re.findall(r"\{(\w+)", part) for part in self.shape.syntax.split("|"))
        optional = (*(name for part in rest for name in part), *self.shape.optional_fields)
        if self.effect in (Effect.READS, Effect.WRITES):
            optional += ("object", "bytes")
        found = dict.fromkeys((*first, *self.shape.fields), True)
        found |= {name: False for name in optional if name not in found}
        return {n: is_required for n, is_required in found.items() if n not in self._not_fields}

    @property
    def _not_fields(self) -> tuple[str, ...]:
        return ("op", "target", *self.slots)


Spelling = Callable[[Register, str, Mapping[str, Field]], str]
"""How a register is written, given the format spec of its place in the syntax and the fields."""


@dataclass(eq=False)
class Rows:
    """The instructions of one table."""

    dialect_name: str
    register_types: tuple[type[RegisterType], ...]
    """Its own, and then those of the tables that it builds on."""
    spell: Spelling = lambda register, view, fields: register.spelling
    field_problem: Callable[[Mapping[str, Field]], str | None] = lambda fields: None
    """Refuses the values of fields that passes compute with. The assembler checks the others."""
    rows: dict[str, Instruction] = field(default_factory=dict[str, Instruction])

    def __call__(
        self, name: str, shape: Shape, cost: str, *more: Any, **traits: Any
    ) -> Instruction:
        if traits.get("successors") is not None:
            traits["effect"] = Effect.UNKNOWN
        if isinstance(traits.get("commutes"), bool):
            traits["commutes"] = (name, "a", "b") if traits["commutes"] else None
        traits["traits"] = frozenset(traits.get("traits", ()))
        if name in self.rows:
            raise ValueError(f"{self.dialect_name} already has an instruction '{name}'")
        self.rows[name] = Instruction(self, name, shape, cost, *more, **traits)
        return self.rows[name]

    def each(self, names: str, shape: Shape, cost: str, *more: Any, **traits: Any) -> None:
        for name in names.split():
            self(name, shape, cost, *more, **traits)

    def __getitem__(self, name: str) -> Instruction:
        return self.rows[name]

    def __getattr__(self, name: str) -> Instruction:
        """`table.add_imm` is the row "add_imm", and `table.vadd_vv` the row "vadd.vv"."""
        rows = self.__dict__["rows"]
        for spelled in (name, name.replace("_", "."), name.rstrip("_")):
            if spelled in rows:
                vars(self)[name] = rows[spelled]
                return rows[spelled]
        raise AttributeError(f"{self.dialect_name} has no instruction '{name}'")

    def find_register(self, name: str) -> RegisterClass | Register | None:
        return next((t.names[name] for t in self.register_types if name in t.names), None)
