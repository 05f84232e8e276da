"""The text of one function, and the names of its values."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from xdsl.ir import SSAValue

from vdialects.dialects.kinds import Kind, kind_of


def type_of(value: SSAValue | Kind) -> str:
    """A pointer is an integer, except in a signature and in an access."""
    kind = value if isinstance(value, Kind) else kind_of(value)
    return str((kind.as_integer if kind.is_pointer else kind).type)


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


class Writer:
    def __init__(self) -> None:
        self.names: dict[SSAValue, str] = {}
        self._lines: list[tuple[str | None, str]] = []
        """Each with the value that it defines, if it may go when nothing uses that."""
        self._numbers, self._depth = count(), 2

    def __getitem__(self, value: SSAValue) -> str:
        return self.names[value]

    def fresh(self, like: SSAValue | None = None) -> str:
        hint = re.sub(r"\W", "_", like.name_hint, flags=re.ASCII) if like and like.name_hint else ""
        return f"%{hint}{'_' if hint else ''}{next(self._numbers)}"

    def define(self, values: Sequence[SSAValue]) -> list[str]:
        self.names |= {value: self.fresh(value) for value in values}
        return [self[value] for value in values]

    def typed(self, values: Sequence[SSAValue]) -> str:
        """Such as ` %a, %b : i32, f32`, or nothing."""
        names, types = listed(self[value] for value in values), listed(map(type_of, values))
        return f" {names} : {types}" if values else ""

    def line(self, text: str, results: Sequence[str] = ()) -> None:
        assignment = f"{listed(results)} = " if results else ""
        self._lines.append((None, "  " * self._depth + assignment + text))

    def pure(self, text: str, like: SSAValue | None = None) -> str:
        """An op with one result and no effect."""
        name = self.fresh(like)
        self._lines.append((name, f"{'  ' * self._depth}{name} = {text}"))
        return name

    def constant(self, number: int, type: str = "index") -> str:
        literal = f"dense<{number}>" if type.startswith("vector") else number
        return self.pure(f"arith.constant {literal} : {type}")

    def as_index(self, value: SSAValue) -> str:
        return self.pure(f"arith.index_castui {self[value]} : {type_of(value)} to index")

    @contextmanager
    def indented(self) -> Iterator[None]:
        self._depth += 1
        yield
        self._depth -= 1

    def finish(self) -> list[str]:
        used, kept = set[str](), list[str]()
        for name, text in reversed(self._lines):
            if name is None or name in used:
                used.update(re.findall(r"%\w+", text))
                kept.append(text)
        return kept[::-1]
