"""How many lanes `vloop.vector` and `choose_count` take, where the IR leaves that open."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

CountPolicy = Callable[[int, int], int]
"""Given `remaining` and `lanes`, a number from 1 to the lesser; the same for the same two."""


@dataclass(frozen=True)
class LargestCounts:
    def __call__(self, remaining: int, lanes: int) -> int:
        return min(remaining, lanes)


@dataclass(frozen=True)
class UnevenCounts:
    """Takes all that it may about half of the time, and otherwise any legal count."""

    seed: int = 0

    def __call__(self, remaining: int, lanes: int) -> int:
        random, most = Random(hash((self.seed, remaining, lanes))), min(remaining, lanes)
        return most if random.random() < 0.5 else random.randint(1, most)
