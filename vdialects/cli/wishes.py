"""The flags that say what inputs to make up."""

from __future__ import annotations

import math
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence

from vdialects.calling.signatures import Imported, Parameter
from vdialects.checking.cases import Size, Wishes
from vdialects.checking.data import Range
from vdialects.cli import options
from vdialects.diagnostics import CompileError, suggestion

DETAILS = """\
Arrays are as large as the scalar code needs, and n stands for the trip count that is
being tried. NAME is a parameter, its position from 1, or a global."""
_MOST_TRIPS = 1_000_000


def add_arguments(parser: ArgumentParser, trips: str) -> None:
    add = parser.add_argument_group("inputs").add_argument
    several = {"action": "append", "default": []}
    about = "the value of a number, or of an array's elements: 3, or 0..255"
    add("--value", metavar="NAME=VALUE", type=_value, help=about, **several)
    about = "the elements of an array, or each dynamic size of a memref: 256, 2*n+1, or 4,n"
    add("--size", metavar="NAME=SIZE", type=_sizes, help=about, **several)
    add("--trips", metavar="N,...", type=_trips, help=trips)
    add("--seed", metavar="N", type=options.whole_number, default=0, help="default: 0")


def _named(text: str) -> tuple[str, str]:
    name, _, rest = text.rpartition("=")
    if not name or not rest:
        raise ArgumentTypeError(f"{text[:40]!r} needs a name, = and a value")
    return name, rest


def _value(text: str) -> tuple[str, Range]:
    def number(word: str) -> int | float:
        return int(word, 16 if "x" in word else 10) if re.fullmatch(_INTEGER, word) else float(word)

    name, rest = _named(text)
    try:
        low, *more = map(number, rest.split("..", 1))
        high = more[0] if more else low
        if math.isfinite(low) and math.isfinite(high) and low <= high:
            return name, (low, high)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{rest[:40]!r} is neither a finite number nor LOW..HIGH")


_INTEGER = r"-?([0-9]{1,20}|0x[0-9a-fA-F]{1,16})"


def _sizes(text: str) -> tuple[str, list[Size]]:
    def size(word: str) -> Size:
        if re.fullmatch(r"[0-9]{1,9}", word):
            return Size(0, int(word))
        if found := re.fullmatch(r"(?:([0-9]{1,9})\*?)?n([+-][0-9]{1,9})?", word):
            return Size(int(found[1] or 1), int(found[2] or 0))
        raise ArgumentTypeError(f"{word[:40]!r} is no size such as 256, n or 2*n+1")

    name, rest = _named(text)
    return name, [size(word) for word in rest.replace(" ", "").split(",")]


def _trips(text: str) -> list[int]:
    trips = sorted({*map(options.whole_number, text.split(","))})
    if trips[-1] > _MOST_TRIPS:
        raise ArgumentTypeError(f"{trips[-1]} is over the limit of {_MOST_TRIPS}")
    return trips


def wishes_of(arguments: Namespace, imported: Imported, functions: Sequence[str]) -> Wishes:
    known: dict[str, list[Parameter]] = {}
    for parameter in (it for name in functions for it in imported.signature(name).parameters):
        for name in filter(None, (parameter.name, str(parameter.position + 1))):
            known.setdefault(name, []).append(parameter)
    for name, _ in arguments.value:
        if name not in known and name not in imported.variables:
            hint = suggestion(name, (*known, *imported.variables))
            raise CompileError(f"--value names '{name}', which is no parameter or global{hint}")
    for name, sizes in arguments.size:
        if not (arrays := [it for it in known.get(name, ()) if it.is_array]):
            hint = suggestion(name, (each for each in known if known[each][0].is_array))
            raise CompileError(f"--size names '{name}', which is no array parameter{hint}")
        for wanted in (it.memref.shape.count(None) if it.memref else 1 for it in arrays):
            if len(sizes) != wanted:
                raise CompileError(f"--size gives {name} {len(sizes)} sizes, but it takes {wanted}")
    return Wishes(dict(arguments.size), dict(arguments.value), arguments.trips, arguments.seed)
