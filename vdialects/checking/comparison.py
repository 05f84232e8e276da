"""Tells how a call's outcome differs from the scalar code's, if it does."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from vdialects.checking.cases import Case, Layout
from vdialects.dialects.kinds import Kind, i8
from vdialects.toolchain.driver import Outcome

TOLERANCES = {16: 3e-2, 32: 1e-3, 64: 1e-9}
"""Relative, where flags allow another order or fewer roundings."""
_NEAR_DENORMAL = 2.0**-100
_WIDEST = 8


def decoded(kind: Kind, data: bytes, at: int) -> int | float:
    return kind.decode(int.from_bytes(data[at : at + kind.element_bytes], "little", signed=True))


def shown(kind: Kind, number: int | float, unsigned: bool = False) -> str:
    if kind.is_float:
        return str(np.float64(number) if kind.bits == 64 else np.float32(number))
    return str(
        kind.unsigned(int(number)) if unsigned or kind.bits == 1 else kind.signed(int(number))
    )


def floats_of(case: Case) -> Iterator[float]:
    """Those that the scalar code gave."""
    yield from (number for number in case.expected.results if isinstance(number, float))
    for layout, data in zip(case.layouts, case.expected.buffers):
        yield from (decoded(kind, data, at) for at, kind in layout.kinds.items() if kind.is_float)


@dataclass(frozen=True)
class Comparison:
    """A NaN equals any other."""

    is_relaxed: bool
    ignores_flushing: bool = False
    names: tuple[str, str] = ("", "the scalar code")
    """What comes before a difference, and what the expected outcome is called."""

    def difference(self, case: Case, actual: Outcome) -> str | None:
        found = self._difference(case, actual)
        return found and self.names[0] + found

    def _difference(self, case: Case, actual: Outcome) -> str | None:
        expected = case.expected
        if not actual.margins_intact:
            return "it writes outside its arrays"
        lines = zip_longest(*(self._lines(it.printed) for it in (expected, actual)), fillvalue="")
        if (pair := next((pair for pair in lines if pair[0] != pair[1]), None)) is not None:
            return f"it prints {pair[1]!r}, but {self.names[1]} prints {pair[0]!r}"
        for passed, wanted, got in zip(case.call.results, expected.results, actual.results):
            if not self._agree(case, actual, passed.kind, wanted, got):
                unsigned = bool(
                    case.signature.prototype and case.signature.prototype.result.unsigned
                )
                return (
                    f"it returns {self._contrast(case, actual, passed.kind, wanted, got, unsigned)}"
                )
        for layout, old, new in zip(case.layouts, expected.buffers, actual.buffers):
            if old == new:
                continue
            unequal = np.frombuffer(old, np.uint8) != np.frombuffer(new, np.uint8)
            for offset in map(int, np.flatnonzero(unequal)):
                at, kind, is_exact = _slot(layout, offset)
                wanted, got = decoded(kind, old, at), decoded(kind, new, at)
                is_free = not is_exact and self._agree(case, actual, kind, wanted, got)
                if not is_free and offset not in layout.unspecified:
                    contrast = self._contrast(
                        case, actual, kind, wanted, got, case.is_unsigned(layout)
                    )
                    return f"{_place(layout, at)} is {contrast}"
        return None

    def _lines(self, printed: bytes) -> list[str]:
        """Without what may differ: addresses, the sign of a NaN, and under flags any number."""
        text = re.sub(r"\b0x[0-9a-f]+", "0x...", printed.decode(errors="backslashreplace"))
        text = re.sub(r"(?i)[-+ ]*nan", "nan", text)
        if self.is_relaxed or self.ignores_flushing:
            text = re.sub(r"(?i)[-+ ]*(\d[\d.]*(e[-+]\d+)?|inf|nan)", "#", text)
        return text.splitlines(keepends=True)

    def _agree(self, case: Case, actual: Outcome, kind: Kind, wanted: float, got: float) -> bool:
        if kind.is_pointer:
            return _target(case, case.expected, kind, wanted) == _target(case, actual, kind, got)
        if not kind.is_float:
            return int(wanted) == int(got)
        if repr(float(wanted)) == repr(float(got)):
            return True
        if self.ignores_flushing and kind.bits <= 32 and abs(wanted) + abs(got) < _NEAR_DENORMAL:
            return max(abs(wanted), abs(got)) > 0
        tolerance = TOLERANCES[kind.bits]
        floor = 0 if case.setup.is_tiny else tolerance
        return self.is_relaxed and math.isclose(wanted, got, rel_tol=tolerance, abs_tol=floor)

    def _contrast(
        self, case: Case, actual: Outcome, kind: Kind, wanted: float, got: float, unsigned: bool
    ) -> str:
        if kind.is_pointer:
            ours, theirs = (
                _target(case, actual, kind, got),
                _target(case, case.expected, kind, wanted),
            )
        else:
            ours, theirs = shown(kind, got, unsigned), shown(kind, wanted, unsigned)
        lack = " that is not extended to its register" * (ours == theirs and kind.is_integer)
        return f"{ours}{lack}, but {self.names[1]} gives {theirs}"


def _slot(layout: Layout, offset: int) -> tuple[int, Kind, bool]:
    """Where the value that holds a byte starts, its kind, and whether it must keep its bits."""
    for at in range(offset, offset - _WIDEST, -1):
        if (kind := layout.kinds.get(at)) and at + kind.element_bytes > offset:
            return at, kind, not (layout.is_written or kind.is_pointer)
    kind = layout.element or i8
    return offset - offset % kind.element_bytes, kind, True


def _place(layout: Layout, at: int) -> str:
    if layout.element is None:
        return f"the value at byte {at - layout.origin} of {layout.name}"
    return f"{layout.name}[{(at - layout.origin) // layout.element.element_bytes}]"


def place_at(case: Case, outcome: Outcome, address: int) -> str:
    for layout, start, data in zip(case.layouts, outcome.addresses, outcome.buffers):
        if 0 <= address - start < len(data):
            return _place(layout, address - start)
    return "the same memory"


def _target(case: Case, outcome: Outcome, kind: Kind, number: float) -> str:
    """A pointer, in terms that hold wherever the buffers are."""
    if (address := kind.unsigned(int(number))) == 0:
        return "null"
    for layout, start, data in zip(case.layouts, outcome.addresses, outcome.buffers):
        if -_WIDEST <= address - start <= len(data) + _WIDEST:
            return f"{layout.name} + {address - start - layout.origin} bytes"
    return "an address elsewhere"
