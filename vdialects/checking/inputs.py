"""Chooses the calls that a function is checked with."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, count
from random import Random
from typing import Any

from vdialects.calling.signatures import Imported, Parameter
from vdialects.checking.cases import Case, CaseMaker, TooShort, Wishes, element_of
from vdialects.checking.comparison import floats_of
from vdialects.checking.data import Setup, Style, Tiny
from vdialects.diagnostics import CompileError

TRIPS = (*range(20), 23, 31, 32, 33, 47, 48, 63, 64, 65, 100, 127, 128, 129, 255, 256, 257, 1003)
"""Around the lane counts, and past the longest unrolled loop at the longest vector."""
_FIXED_TRIPS, _FIXED_CASES = 16, 12
"""For a function whose loops do not depend on its input."""
_DISTANCES = (1, -1, 0, 2, -3, 5, -8, 17, -33, 64)
_OVERLAP_TRIPS = (7, 40, 70, 150)
_POINTED_TRIPS = (5, 40, 9, 70, 17)
_STEPS_OF_ONE, _STEPS_OF_ALL, _STEPS_OF_LAST_RESORT = 200_000, 600_000, 10_000_000
_PATIENCE = 3
"""How often a style may fail, and never succeed, before it is dropped."""


class CannotCheck(CompileError):
    """No input was found that the function is defined for."""


class Inputs:
    def __init__(
        self, imported: Imported, name: str, wishes: Wishes, flushes: bool = False
    ) -> None:
        self._flushes = flushes
        self._name, self._wishes, self._random = name, wishes, Random(wishes.seed)
        self._failed, self._worked = Counter[Style](), Counter[Style]()
        self._turns, self._spent = count(), 0
        self._last_error: CompileError | None = None
        try:
            self._maker = CaseMaker(imported, name, wishes)
        except CompileError as error:
            raise CannotCheck(
                f"found no input for {name}: {error.message}", error.location
            ) from None
        self.roles, self.signature = self._maker.roles, self._maker.signature
        memrefs = (it.memref for it in self.signature.parameters if it.memref)
        has_size = any(None in memref.shape for memref in memrefs)
        self.has_trips = bool(
            has_size or self.roles.counts or self.roles.ends or self.roles.has_sentinel
        )
        """Whether the input decides how long its loops run."""

    def cases(self, progress: Callable[[str], None]) -> list[Case]:
        found: list[Case] = []
        for limit in (_STEPS_OF_ONE, _STEPS_OF_LAST_RESORT):
            self._spent, ran_out = 0, 0
            for setup in self._setups():
                progress(f"making inputs for {self._name}, with {setup.trips} iterations")
                if case := self._first_defined(setup, limit):
                    found.append(case)
                ran_out += case is None and self._maker.steps > limit
                is_enough = self._spent > _STEPS_OF_ALL and self._is_telling(found)
                if (is_enough and not self._wishes.trips) or ran_out > _PATIENCE:
                    break
            if self._is_telling(found):
                return [*found, *self._overlapping(found), *self._pointed(found)]
            if not ran_out:
                break
        raise self._refusal()

    def typical(self, trips: int) -> Case:
        """One call to measure. Of a nest that would take too long, only one loop gets `trips`."""
        nests = [None, *self.roles.counts[-1:]] if self.roles.counts[1:] else [None]
        for longest in nests:
            limit = _STEPS_OF_LAST_RESORT if longest is nests[-1] else _STEPS_OF_ONE
            for style in (Style.FULL, Style.HALF, Style.SMALL, Style.POSITIVE):
                setup = Setup(trips, style, self._wishes.seed, longest, is_typical=True)
                if case := self._defined(setup, limit):
                    return case
                if self._maker.steps > limit:
                    break
        raise self._refusal()

    def small_cases(self, like: Case) -> Iterator[Case]:
        """Calls with plain numbers, from the shortest up to the length of `like`."""
        lengths = [n for n in TRIPS if n < like.setup.trips and self.has_trips]
        for trips in (*lengths, like.setup.trips):
            for style in dict.fromkeys((Style.SMALL, like.setup.style)):
                setup = replace(like.setup, trips=trips, style=style)
                if case := self._defined(setup, max(_STEPS_OF_ONE, 2 * like.steps)):
                    yield case

    def _is_telling(self, cases: list[Case]) -> bool:
        """A call that runs no loop proves little."""
        return any(self._wishes.trips or case.setup.trips >= 3 for case in cases)

    def _setups(self) -> Iterator[Setup]:
        lengths = TRIPS if self.has_trips else [_FIXED_TRIPS] * _FIXED_CASES
        counts, turns = self.roles.counts, count()
        for trips in self._wishes.trips or lengths:
            longest = [counts[next(turns) % len(counts)] for _ in counts[:2]] if counts[1:] else []
            is_square = not longest or (trips % 4 == 1 and trips < 40)
            for value in [*longest, *[None] * is_square] * (1 + self.roles.has_sentinel):
                yield Setup(trips, Style.FULL, self._random.getrandbits(32), value)

    def _first_defined(self, setup: Setup, limit: int) -> Case | None:
        """The styles take turns. Where one makes the call undefined, a tamer one is tried."""
        styles = [it for it in Style if self._worked[it] or self._failed[it] < _PATIENCE]
        styles = [*dict.fromkeys([*styles, Style.POSITIVE])]
        for style in styles[next(self._turns) % len(styles) :]:
            case = self._defined(replace(setup, style=style), limit)
            if setup.trips >= 3:
                (self._worked if case else self._failed)[style] += 1
            if case or self._maker.steps > limit:
                return case
        return None

    def _defined(self, setup: Setup, limit: int) -> Case | None:
        try:
            case = self._maker.make(setup, limit)
        except CompileError as error:
            self._last_error = error
            return None
        self._spent += case.steps
        if self.roles.is_relaxed and not all(map(math.isfinite, floats_of(case))):
            problem = "it makes infinities or NaNs, which depend on the order that the flags free"
            self._last_error = CompileError(problem, self.signature.function)
            return None
        return case

    def _overlapping(self, cases: list[Case]) -> Iterator[Case]:
        """Puts two arrays that may overlap a few elements apart, to try the run-time checks."""
        ends = {*self.roles.ends, *(begin.position for begin in self.roles.ends.values())}
        arrays = [it for it in self.signature.parameters if it.is_array and not it.is_restrict]
        pairs = [pair for pair in combinations(arrays, 2) if self._may_overlap(*pair)]
        pairs = [pair for pair in pairs if pair[1].position not in ends]
        longest = max(case.setup.trips for case in cases)
        self._spent = 0
        for turn in range(len(_DISTANCES) * min(len(pairs), 3)):
            first, second = (
                pairs[turn // len(_DISTANCES)] if not pairs[3:] else self._random.choice(pairs)
            )
            overlap = first.position, second.position, _DISTANCES[turn % len(_DISTANCES)]
            trips = min(_OVERLAP_TRIPS[turn % len(_OVERLAP_TRIPS)], longest)
            setup = replace(self._random.choice(cases[-3:]).setup, trips=trips, overlap=overlap)
            if self._spent < _STEPS_OF_ALL // 3 and (
                case := self._first_defined(setup, _STEPS_OF_ONE)
            ):
                yield case

    def _pointed(self, cases: list[Case]) -> Iterator[Case]:
        """Calls that aim at denormals, and at the promises of loops."""
        setups = [case.setup for case in cases]
        longest, lengths = (
            max(setup.trips for setup in setups),
            self._wishes.trips or _POINTED_TRIPS,
        )
        # Under other rounding, denormals can differ by any factor. Only flushing is told then.
        has_tiny = self.roles.has_floats and (self._flushes or not self.roles.is_relaxed)
        aims: list[dict[str, Any]] = [{"tiny": it} for it in Tiny for _ in range(2) if has_tiny]
        aims += [{"tries_promises": True}] * 15 * self.roles.has_promises
        styles = (Style.SMALL, Style.POSITIVE, Style.FULL)
        self._spent = 0
        for turn, aim in enumerate(aims):
            trips = min(max(lengths) if turn % 4 == 3 else lengths[turn % len(lengths)], longest)
            like = setups[-1 - turn % min(len(setups), 3)]
            setup = replace(like, trips=trips, seed=self._wishes.seed * len(aims) + turn, **aim)
            if self._spent > _STEPS_OF_ALL // 3:
                setup = replace(setup, trips=min(trips, min(_POINTED_TRIPS)))
            tried = (replace(setup, style=it) for it in (styles[turn % 3], Style.POSITIVE))
            limit = max(_STEPS_OF_ONE, 2 * min(case.steps for case in cases))
            if case := next(filter(None, (self._defined(it, limit) for it in tried)), None):
                yield case

    def _may_overlap(self, first: Parameter, second: Parameter) -> bool:
        strides = self._maker.stride_of(first), self._maker.stride_of(second)
        is_alike = element_of(first) is element_of(second) and strides[0] == strides[1]
        has_type = element_of(first) is not None or strides[0] > 1
        return is_alike and has_type and (first.is_written or second.is_written)

    def _refusal(self) -> CannotCheck:
        error = self._last_error
        assert error is not None
        if isinstance(error, TooShort):
            name = error.parameter.name or error.parameter.position + 1
            advice = f"give the sizes, as in --size {name}=n+2, or limit an argument with --value"
        elif "defined outside the module" in error.message:
            advice = "define that in the file, or choose another function with --function"
        else:
            advice = (
                "say what it takes, as in --value stride=1..4, --value x=0..255 or --size x=2*n"
            )
        problem = (
            f"found no input for {self._name}: on each that was tried, {error.message}; {advice}"
        )
        return CannotCheck(problem, error.location)
