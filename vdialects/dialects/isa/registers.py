"""Registers, their classes, and the types that hold them in IR."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from xdsl.ir import Data, SSAValue, TypeAttribute
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from vdialects.dialects.quick_checks import QuickChecks


@dataclass(eq=False, repr=False)
class RegisterClass:
    """Registers that can stand in for each other. Classes of one `file` may overlap."""

    name: str
    file: str
    size: int
    """The bytes that a spill takes, times vscale if `scalable`."""
    type_class: type[RegisterType]
    scalable: bool = False
    width: int = 1
    """How many units of its file one register covers. A group starts at a multiple of this."""
    registers: list[Register] = field(default_factory=list["Register"])

    def __post_init__(self) -> None:
        self.type_class.names[self.name] = self

    def __repr__(self) -> str:
        return self.name

    def add(self, name: str, number: int, spelling: str | None = None) -> Register:
        """`number` is that of its first unit."""
        register = Register(name, number, self, spelling or name)
        self.registers.append(register)
        self.type_class.names[name] = register
        return register

    def add_all(self, names: Iterable[str]) -> RegisterClass:
        for index, name in enumerate(names):
            self.add(name, index * self.width)
        return self

    def __getitem__(self, name: str) -> Register:
        register = self.type_class.names[name]
        assert isinstance(register, Register) and register.cls is self
        return register

    def named(self, names: str) -> tuple[Register, ...]:
        return tuple(self[name] for name in names.split())

    def numbered(self, *ranges: Iterable[int]) -> tuple[Register, ...]:
        return tuple(self.registers[index] for indices in ranges for index in indices)

    @cached_property
    def type(self) -> RegisterType:
        """The type of a value that still needs one of these registers."""
        return self.type_class(self)


@dataclass(eq=False, repr=False)
class Register:
    name: str
    number: int
    cls: RegisterClass
    spelling: str

    def __repr__(self) -> str:
        return self.name

    @cached_property
    def units(self) -> tuple[str, ...]:
        """Two registers overlap if they share a unit."""
        return tuple(f"{self.cls.file}{self.number + part}" for part in range(self.cls.width))

    def overlaps(self, other: Register) -> bool:
        return not set(self.units).isdisjoint(other.units)

    @cached_property
    def type(self) -> RegisterType:
        return self.cls.type_class(self)


class RegisterType(Data[RegisterClass | Register], TypeAttribute, metaclass=QuickChecks):
    """`!a64.reg<x>` before allocation, and `!a64.reg<x3>` after it."""

    names: ClassVar[dict[str, RegisterClass | Register]]

    @cached_property
    def cls(self) -> RegisterClass:
        return self.data.cls if isinstance(self.data, Register) else self.data

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> RegisterClass | Register:  # pyright: ignore[reportIncompatibleMethodOverride]
        with parser.in_angle_brackets():
            start, name = parser.pos, parser.parse_identifier()
            if name not in cls.names:
                parser.raise_error(f"{cls.name} has no register or class '{name}'", start)
            return cls.names[name]

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{self.data.name}>")


def register_type(dialect: str) -> type[RegisterType]:
    return type(f"{dialect}_reg", (RegisterType,), {"name": f"{dialect}.reg", "names": {}})


def class_of(value: SSAValue) -> RegisterClass:
    type = value.type
    assert isinstance(type, RegisterType), f"{type} is no register"
    return type.cls


def register_of(value: SSAValue) -> Register | None:
    data = getattr(value.type, "data", None)
    return data if type(data) is Register else None
