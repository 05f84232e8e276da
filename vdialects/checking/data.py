"""Makes up the numbers of one call."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from enum import Enum
from random import Random

from xdsl.ir import BlockArgument, SSAValue

from vdialects.checking.roles import Role, Roles
from vdialects.dialects.kinds import Kind, f16, f32

Number = int | float
Range = tuple[Number, Number]
_EXACT = (0.5, 0.75, 1.0, 1.25, 2.0)
"""Their sums are exact in any order, and their products stay near 1."""
_OFFSETS = (1, -1, 0, 2, -3)
"""For an argument that is part of an address: a distance either way, or a stride of zero."""


class Style(Enum):
    """From the values that find most faults to those that most functions are defined for."""

    WILD = "any bits, even for an index"
    EDGES = "limits, NaNs and the constants that the code compares with"
    FULL = "any bits"
    HALF = "few enough bits that a product does not overflow"
    SMALL = "one digit"
    POSITIVE = "one digit above zero"


class Tiny(Enum):
    """Floats that are denormal, or that make denormals."""

    DENORMAL = "denormal themselves"
    BARELY_NORMAL = "their differences are denormal"
    ROOTS = "their products are denormal"
    NARROWED = "denormal in the next narrower type"
    MIXED = "any of those, among plain ones and huge divisors"


def least_normal(kind: Kind) -> float:
    return 2.0 ** {"f16": -14, "bf16": -126, "f32": -126, "f64": -1022}[str(kind)]


@dataclass(frozen=True)
class Setup:
    trips: int
    style: Style
    seed: int
    longest: SSAValue | None = None
    """The count that gets `trips`, while the others stay small. None: all do."""
    overlap: tuple[int, int, int] | None = None
    """The positions of two parameters, and how many elements the second starts after the first."""
    is_typical: bool = False
    """A search takes all its trips, a stride is one, and other arguments are small."""
    tiny: Tiny | None = None
    tries_promises: bool = False
    """Indices may repeat and offsets be small, even if a loop promises independent iterations."""

    @property
    def is_tiny(self) -> bool:
        return self.tiny is not None


class Data:
    def __init__(self, setup: Setup, roles: Roles) -> None:
        self.setup, self.roles = setup, roles
        self.random = random = Random(setup.seed)
        self.edges: list[Number] = [0, 0, 1, -1, *roles.thresholds]
        """Arguments are added too, so that a search finds its key."""
        self._drawn = Counter[SSAValue]()
        self._first_counts: dict[SSAValue, int] = {}
        self._run: list[Number] = []
        self._run_is_flat = random.random() < 0.3 and not setup.is_typical
        trips = setup.trips
        early = (trips, trips, max(trips - 1, 0), random.randint(0, trips))
        self._run_length = random.choice(early) if roles.counts and not setup.is_typical else trips

    def number(self, source: SSAValue | None, kind: Kind, limits: Range | None = None) -> Number:
        """The next value of an argument or a load."""
        if limits is not None:
            low, high = limits
            if kind.is_float:
                return low if low == high else self.random.uniform(low, high)
            return self.random.randint(math.ceil(low), max(math.floor(high), math.ceil(low)))
        if source is None or (role := self.roles[source]) is Role.DATA:
            is_argument = isinstance(source, BlockArgument)
            if kind.is_float and self.setup.tiny and not (is_argument and self.setup.seed % 2):
                return self._tiny(kind, self.setup.tiny)
            is_plain = self.setup.is_typical and is_argument
            return self._as(kind, self.random.randint(2, 9)) if is_plain else self._data(kind)
        ordinal = self._drawn[source]
        self._drawn[source] += 1
        if role is Role.COUNT:
            return self._count(source, kind)
        if role is Role.SENTINEL:
            return self._sentinel(ordinal, kind)
        if role is Role.SHIFT:
            return self.random.randint(1, 7 if self.setup.style is not Style.WILD else 31)
        if self.setup.tries_promises and isinstance(source, BlockArgument):
            return _OFFSETS[(self.setup.seed + source.index) % len(_OFFSETS)]
        return self._index(ordinal, kind)

    def ends_list(self, source: SSAValue) -> bool:
        """Whether a pointer that is followed until it is null should be."""
        self._drawn[source] += 1
        return self.roles[source] is Role.SENTINEL and self._drawn[source] > self._run_length

    def _count(self, source: SSAValue, kind: Kind) -> int:
        if source in self._first_counts:
            return self.random.randint(0, self._first_counts[source])
        is_long = self.setup.longest in (None, source)
        count = self.setup.trips if is_long else self.random.randint(1, 4)
        return self._first_counts.setdefault(source, min(count, (1 << kind.bits - 1) - 1))

    def _index(self, ordinal: int, kind: Kind) -> Number:
        style = self.setup.style
        if self.roles.has_promises and not self.setup.tries_promises:
            return 1 + (ordinal ^ 5)
        if style is Style.WILD:
            return self._data(kind)
        most = {Style.SMALL: 7, Style.POSITIVE: 1}.get(style, max(self.setup.trips, 3))
        # A stride of one often has code of its own.
        is_one = ordinal == 0 and (self.setup.is_typical or self.random.random() < 0.4)
        return 1 if is_one else self.random.randint(0, min(most, (1 << kind.bits - 1) - 1))

    def _sentinel(self, ordinal: int, kind: Kind) -> Number:
        """Every array starts with the same run, in which a loop is likely to go on."""
        if ordinal >= self._run_length:
            return self._edge(kind) if self.random.random() < 0.7 else self._data(kind)
        while len(self._run) <= ordinal:
            if not self._run:
                self._run.append(self._edge(kind) or 1 if self._run_is_flat else 2)
            elif self._run_is_flat:
                self._run.append(self._run[0])
            else:
                rising = self._run[-1] + 1
                while rising in self.edges:
                    rising += 1
                self._run.append(rising if kind.bits > 8 or rising < 127 else 2)
        return self._as(kind, self._run[ordinal])

    def _edge(self, kind: Kind) -> Number:
        return self._as(kind, self.random.choice(self.edges))

    @staticmethod
    def _as(kind: Kind, number: Number) -> Number:
        return float(number) if kind.is_float else int(number) if math.isfinite(number) else 0

    def _data(self, kind: Kind) -> Number:
        random, style = self.random, self.setup.style
        if kind.is_float:
            return self._float(kind)
        if kind.bits == 1:
            return random.getrandbits(1)
        if style is Style.EDGES and random.random() < 0.8:
            top = 1 << kind.bits - 1
            return random.choice((top, top, *[self._edge(kind)] * 3)) + random.choice((0, 0, -1, 1))
        if style in (Style.SMALL, Style.POSITIVE):
            return random.randint(-9 if style is Style.SMALL else 1, 9)
        bits = random.randint(4, max(kind.bits // 2 - 2, 4)) if style is Style.HALF else kind.bits
        return random.getrandbits(bits) - (1 << bits - 1)

    def _tiny(self, kind: Kind, tiny: Tiny) -> float:
        least, random = least_normal(kind), self.random
        scales = {
            Tiny.DENORMAL: least / 8,
            Tiny.BARELY_NORMAL: least,
            Tiny.ROOTS: math.sqrt(least) / 4,
            Tiny.NARROWED: least_normal(f32 if kind.bits == 64 else f16) / 8,
        }
        scale = scales.get(tiny) or random.choice([*scales.values(), 1.0, 1 / least])
        sign = 1 if self.setup.style is Style.POSITIVE else random.choice((1, -1))
        return sign * scale * random.uniform(1, 2)

    def _float(self, kind: Kind) -> float:
        random, style = self.random, self.setup.style
        if self.roles.is_relaxed:
            return random.choice(_EXACT) * (
                1 if style is Style.POSITIVE else random.choice((1, -1))
            )
        if style is Style.EDGES and random.random() < 0.4:
            specials = [-0.0, self._edge(kind), self._edge(kind)]
            specials += () if self.roles.sees_nan_bits else (math.nan, math.inf, -math.inf)
            specials.append(least_normal(kind) / 64)
            return random.choice(specials)
        if style in (Style.SMALL, Style.POSITIVE):
            return random.randint(-18 if style is Style.SMALL else 1, 18) / 2
        return random.uniform(-1, 1) * (1000 if style is Style.WILD else 4)
