"""The notation of the table of intrinsics, which follows that of Arm's specification.

    row("svadd[_{t}]", NUMBERS, "<t>(<t>, <t|n>)", formula)

The name without the bracketed parts is overloaded. `t` is each of the row's elements in turn, and
`o` the second where those are pairs. `s` and `u` are the integers as wide as `t`, `h` and `q` have
a half and a quarter of its width, and `l` has 64 bits.

| In a signature      | Is                                            | The formula has           |
| `t`, `u64`, `bool`  | A scalar                                      | A value                   |
| `t*`, `const t*`    | A pointer                                     | A value                   |
| `<t>`, `<t>x2`      | A vector; a tuple                             | A value; a list           |
| `<t|n>`             | A vector, or in the `_n` form a scalar        | A vector                  |
| `pg`                | An `svbool_t`, of which one bit a lane counts | A mask with those lanes   |
| `svbool`            | One of which every bit counts                 | A mask, a lane for a byte |
| `#`                 | A constant                                    | A number                  |
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from vdialects.dialects import kinds
from vdialects.dialects.kinds import Kind


class Element(NamedTuple):
    category: str
    """"s", "u", "f" or "bf"; or "b" for a predicate on lanes of this width."""
    bits: int

    def __str__(self) -> str:
        return f"{self.category}{self.bits}"

    @property
    def kind(self) -> Kind:
        if self.category == "bf":
            return kinds.bf16
        return (kinds.floating if self.category == "f" else kinds.integer)(self.bits)

    @property
    def is_signed(self) -> bool:
        return self.category == "s"


def elements(categories: str, least: int = 8, most: int = 64) -> list[Element]:
    return [
        Element(category, bits)
        for category in categories
        for bits in (8, 16, 32, 64)[category == "f" :]
        if least <= bits <= most
    ]


SIGNED, UNSIGNED, FLOATS, PREDICATES = map(elements, "sufb")
INTEGERS, NUMBERS = elements("su"), elements("suf")
BF16 = Element("bf", 16)
ALL = [*NUMBERS, BF16]
LETTERS = {8: "b", 16: "h", 32: "w", 64: "d"}
"""How names spell a width."""

Formula = Callable[..., Any]
"""Takes a `Site` and the arguments, and gives a term, a value, a list of those, or None."""


class Row(NamedTuple):
    name: str
    elements: Sequence[Element | tuple[Element, Element]]
    signature: str
    formula: Formula
    constants: Callable[[Element], Collection[int]] | None = None
    """What a `#` may be."""
    table: Callable[[Element], Sequence[int]] | None = None
    """Numbers as wide as `t`, whose address is one more argument of the formula."""
    ffr: str = ""
    """Whether it "sets" the first-fault register, or "needs" it to be set."""


class Slot(NamedTuple):
    """A parameter or a result."""

    shape: str
    """"vector", "scalar", "splat", "pointer", "const pointer", or a word of the signature."""
    element: Element | None = None
    parts: int = 1


class Intrinsic(NamedTuple):
    name: str
    overloaded_name: str
    row: Row
    element: Element
    other: Element
    result: Slot
    parameters: tuple[Slot, ...]

    @property
    def lane_bits(self) -> int:
        """The width of the lanes that a `pg` governs."""
        vectors = (it for it in (self.result, *self.parameters) if it.shape == "vector")
        return max((it.element.bits for it in vectors if it.element), default=self.element.bits)


ROWS: dict[str, list[Row]] = {}
"""By the first word of their names."""


def row(name: str, *fields: Any, **options: Any) -> None:
    ROWS.setdefault(stem_of(name), []).append(Row(name, *fields, **options))


def stem_of(name: str) -> str:
    return name.replace("[", "").partition("_")[0]


@cache
def intrinsics_of(stem: str) -> list[Intrinsic]:
    """There are thousands in all, so only those that a file names are spelled out."""
    return [it for each in ROWS.get(stem, ()) for own in each.elements for it in _forms(each, own)]


def _forms(row: Row, own: Element | tuple[Element, Element]) -> Iterator[Intrinsic]:
    t, o = (own, own) if isinstance(own, Element) else own
    variables = {"t": t, "o": o, "s": Element("s", t.bits), "u": Element("u", t.bits)}
    widths = {"h": t.bits // 2, "q": t.bits // 4, "l": 64}
    variables |= {name: t._replace(bits=bits) for name, bits in widths.items()}
    name, words = row.name.format(**variables), re.findall(r"[^(), ][^(),]*", row.signature)
    short = re.sub(r"\[.*?]", "", name)
    for shape in ("vector", "splat")[: 1 + ("|n" in row.signature)]:
        result, *parameters = (_slot(word, variables, shape) for word in words)
        full = name.replace("[_", "[_n_", shape == "splat").replace("[", "").replace("]", "")
        yield Intrinsic(full, short, row, t, o, result, tuple(parameters))


def _slot(word: str, variables: dict[str, Element], either: str) -> Slot:
    if word in ("void", "bool", "pg", "svbool", "#"):
        return Slot(word)
    if word == "const void*":
        return Slot("const pointer")
    name, _, count = word.removeprefix("const ").strip("<*").replace("|n", "").partition(">")
    element = variables.get(name) or next(it for it in ALL if str(it) == name)
    if word.endswith("*"):
        return Slot("const pointer" if word.startswith("const") else "pointer", element)
    shape = either if "|n" in word else "vector" if word.startswith("<") else "scalar"
    return Slot(shape, element, int(count[1:] or 1))
