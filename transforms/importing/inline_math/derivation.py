"""Derives `coefficients.py`, with mpmath. No compilation imports this.

    python -m vdialects.transforms.importing.inline_math.derivation > coefficients.py

Each polynomial minimizes the largest weighted error on its interval, by Remez's exchange on a grid.
The weight makes that the relative error of the final result. The coefficients are rounded to the
format one at a time from the lowest, and the rest are fitted again to make up for each rounding.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import mpmath

mp: Any = mpmath.mp
Real = Any
_PRECISIONS = {32: 24, 64: 53}
_GRID, _EXCHANGES = 300, 12


@dataclass(frozen=True)
class Problem:
    formula: str
    function: Callable[[Real], Real]
    weight: Callable[[Real], Real]
    interval: tuple[Real, Real]
    terms: int


def problems(bits: int) -> dict[str, Problem]:
    """The intervals have some room for a quotient that is rounded the other way."""
    single, root, half_log = bits == 32, mp.sqrt, mp.log(2) / 2 * 1.001
    return {
        "EXP": Problem(
            "exp(r) = 1 + r + r^2 P(r)",
            lambda r: (mp.expm1(r) - r) / r**2,
            lambda r: abs(r**2 / mp.expm1(r)),
            (-half_log, half_log),
            6 if single else 11,
        ),
        "LOG": Problem(
            "log(1 + f) = f + f^2 P(f)",
            lambda f: (mp.log1p(f) - f) / f**2,
            lambda f: abs(f**2 / mp.log1p(f)),
            (root(0.5) - 1, root(2) - 1),
            9 if single else 21,
        ),
        "SIN": Problem(
            "sin(r) = r + r^3 P(r^2)",
            lambda s: (mp.sin(root(s)) / root(s) - 1) / s,
            lambda s: s * root(s) / mp.sin(root(s)),
            (0, (mp.pi / 2 * 1.005) ** 2),
            4 if single else 8,
        ),
        "ERF_NEAR": Problem(
            "erf(x) = x + x P(x^2), below 1",
            lambda s: mp.erf(root(s)) / root(s) - 1,
            lambda s: root(s) / mp.erf(root(s)),
            (0, 1),
            6 if single else 12,
        ),
        "ERF_FAR": Problem(
            "erf(1 + t) = 1 - exp(P(t))",
            lambda t: mp.log(mp.erfc(1 + t)),
            lambda t: max(mp.erfc(1 + t), mp.ldexp(1, 4 - _PRECISIONS[bits])) / mp.erf(1 + t),
            (0, 3 if single else 5),
            7 if single else 16,
        ),
    }


def rounded(number: Real, bits: int) -> float:
    with mp.workprec(_PRECISIONS[bits]):
        return float(+number)


def _minimax(points: Sequence[tuple[Real, Real, Real]], count: int) -> list[Real]:
    """The coefficients that fit the values at the places, under the weights."""
    nodes = [round((len(points) - 1) * (k + 0.5) / (count + 1)) for k in range(count + 1)]
    coefficients: list[Real] = []
    for _ in range(_EXCHANGES):
        chosen = [points[n] for n in nodes]
        rows = [
            [x**k for k in range(count)] + [(-1) ** n / w] for n, (x, _, w) in enumerate(chosen)
        ]
        coefficients = [*mp.lu_solve(mp.matrix(rows), mp.matrix([y for _, y, _ in chosen]))][:-1]
        errors = [w * (_evaluate(coefficients, x) - y) for x, y, w in points]
        peaks = _alternating_peaks(errors, count + 1)
        if peaks == nodes or len(peaks) <= count:
            break
        nodes = peaks
    return coefficients


def _alternating_peaks(errors: Sequence[Real], most: int) -> list[int]:
    def size(n: int) -> Real:
        return abs(errors[n])

    peaks = [max(run, key=size) for _, run in groupby(range(len(errors)), lambda n: errors[n] > 0)]
    while len(peaks) > most:
        least = min(peaks if len(peaks) > most + 1 else (peaks[0], peaks[-1]), key=size)
        peaks.pop(gap := peaks.index(least))
        if 0 < gap < len(peaks):
            peaks.remove(min(peaks[gap - 1 : gap + 1], key=size))
    return peaks


def _evaluate(coefficients: Sequence[Real], x: Real) -> Real:
    total = mp.zero
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def fit(problem: Problem, bits: int) -> tuple[list[float], Real]:
    """The coefficients from the lowest, and their largest weighted error."""
    low, high = problem.interval
    places = [low + (high - low) * (1 - mp.cospi((n + 0.5) / _GRID)) / 2 for n in range(_GRID)]
    points = [(x, problem.function(x), problem.weight(x)) for x in places]
    rest, found = points, list[float]()
    for left in range(problem.terms, 0, -1):
        found.append(rounded(_minimax(rest, left)[0], bits))
        rest = [(x, (y - found[-1]) / x, w * abs(x)) for x, y, w in rest]
    return found, max(w * abs(_evaluate(found, x) - y) for x, y, w in points)


def _pieces(number: Real, count: int, bits: int) -> list[float]:
    """Floats whose sum comes ever closer."""
    first = rounded(number, bits)
    return [first, *_pieces(number - first, count - 1, bits)] if count else []


def _table(name: str, rows: dict[int, Sequence[float]], notes: dict[int, str]) -> Iterator[str]:
    yield f"{name} = {{"
    for bits, row in rows.items():
        yield f"    {bits}: ({notes.get(bits, '')}"
        yield from (
            "        " + " ".join(f"{n!r}," for n in row[k : k + 3]) for k in range(0, len(row), 3)
        )
        yield "    ),"
    yield "}"


def lines() -> Iterator[str]:
    yield '"""Written by `derivation.py`. Each table has a row for f32 and one for f64."""\n'
    yield "# fmt: off"
    with mp.workprec(1400):
        digits = f"{int(mp.ldexp(1 / mp.pi, 1280)):x}"
    with mp.workprec(256):
        for name, problem in problems(32).items():
            fits = {bits: fit(problems(bits)[name], bits) for bits in _PRECISIONS}
            notes = {
                bits: f"  # off by 2^{float(mp.log(e, 2)):.1f}" for bits, (_, e) in fits.items()
            }
            yield f"# {problem.formula}"
            yield from _table(name, {bits: row for bits, (row, _) in fits.items()}, notes)
        yield "# Sums of ever smaller floats."
        for name, number, count in (("LN2", mp.log(2), 2), ("PI", +mp.pi, 3)):
            yield from _table(
                name, {bits: _pieces(number, count, bits) for bits in _PRECISIONS}, {}
            )
    yield "# The hexadecimal digits of 1 / pi after the point.\nINVERSE_PI = ("
    yield from (f'    "{digits[k : k + 80]}"' for k in range(0, len(digits), 80))
    yield ")\n# fmt: on"


if __name__ == "__main__":
    print(*lines(), sep="\n")
