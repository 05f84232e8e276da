"""What the kinds of a call or a function do not show of how its values are passed."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from xdsl.dialects.builtin import ArrayAttr, DenseArrayBase, UnitAttr, i32
from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute, Operation

from vdialects.diagnostics import CompileError

VARIADIC = "vd.variadic"
"""On a function: more arguments may follow those that it names."""
_COPIED, _AGGREGATES = "vd.copied_arguments", "vd.aggregates"
_SWITCHES = ("result_address", "results_in_registers", "base_convention", "results_on_float_stack")
_NAMES = frozenset((_COPIED, _AGGREGATES, *(f"vd.{name}" for name in _SWITCHES)))


class Aggregate(NamedTuple):
    """Consecutive arguments that are the parts of one struct, and so find their places together."""

    size: int
    align: int
    """Both are those of its place on the stack."""
    offsets: tuple[int, ...]
    """Of each part."""


@dataclass
class Passing:
    copied: dict[int, tuple[int, int]] = field(default_factory=dict[int, tuple[int, int]])
    """The size and alignment of what a pointer points to, if that goes on the stack instead.

    The callee may change those bytes.
    """
    result_address: bool = False
    """The first argument is the address of the one result."""
    results_in_registers: bool = False
    base_convention: bool = False
    """Any scalable registers only hold fixed vectors."""
    results_on_float_stack: bool = False
    """Each i64 and i16 of the results make a number on the x87's stack, the first on top."""
    aggregates: dict[int, Aggregate] = field(default_factory=dict[int, Aggregate])
    """By the position of the first part."""

    def shifted(self, count: int) -> Passing:
        """For the same arguments after `count` others."""
        return replace(
            self,
            copied={at + count: each for at, each in self.copied.items()},
            aggregates={at + count: each for at, each in self.aggregates.items()},
        )

    def record(self, op: Operation) -> None:
        op.attributes |= {f"vd.{name}": UnitAttr() for name in _SWITCHES if getattr(self, name)}
        if numbers := [n for at, each in self.copied.items() for n in (at, *each)]:
            op.attributes[_COPIED] = DenseArrayBase.from_list(i32, numbers)
        if rows := [[at, it.size, it.align, *it.offsets] for at, it in self.aggregates.items()]:
            op.attributes[_AGGREGATES] = ArrayAttr(DenseArrayBase.from_list(i32, it) for it in rows)

    @staticmethod
    def is_on(op: Operation) -> bool:
        return not _NAMES.isdisjoint(op.attributes)

    @staticmethod
    def of(op: Operation) -> Passing:
        if not Passing.is_on(op):
            return Passing()
        numbers, rows = _numbers(op.attributes.get(_COPIED)), op.attributes.get(_AGGREGATES)
        copied = dict(zip(numbers[::3], zip(numbers[1::3], numbers[2::3])))
        switches = {name: f"vd.{name}" in op.attributes for name in _SWITCHES}
        passing = Passing(copied, aggregates={}, **switches)
        count = len(op.function_type.inputs if isinstance(op, FuncOp) else op.operands)
        listed: Collection[Attribute] = rows.data if isinstance(rows, ArrayAttr) else ()  # pyright: ignore
        for row in map(_numbers, listed):
            if len(row) < 4 or min(row) < 0 or row[2] == 0 or row[0] + len(row) - 3 > count:
                problem = "is an argument's position, a size, an alignment and the parts' offsets"
                raise CompileError(f"each entry of {_AGGREGATES} {problem}", op)
            passing.aggregates[row[0]] = Aggregate(row[1], row[2], tuple(row[3:]))
        return passing

    @staticmethod
    def take(op: Operation) -> Passing:
        """Reads it, and removes it from the op."""
        passing = Passing.of(op)
        for name in _NAMES.intersection(op.attributes):
            del op.attributes[name]
        return passing


def _numbers(attribute: Attribute | None) -> list[int]:
    return [*map(int, attribute.get_values())] if isinstance(attribute, DenseArrayBase) else []  # pyright: ignore
