"""Tails without a mask: a last vector that overlaps, ever narrower vectors, and scalar code."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import permutations

from vdialects.dialects.kinds import Lanes
from vdialects.transforms.analysis.aliasing import in_different_objects
from vdialects.transforms.machine.estimate import Estimate
from vdialects.transforms.machine.legality import Unsupported
from vdialects.transforms.vectorize.choices import Choice
from vdialects.transforms.vectorize.legality import Candidate
from vdialects.transforms.vectorize.plans import Part

Timed = tuple[Part, Estimate]

_FEWEST_LANES = 4
"""Below this, scalar code does as well."""


def tails_after(
    whole: Timed,
    narrower: Sequence[Lanes],
    scalar: Timed,
    candidate: Candidate,
    timed: Callable[[Part], Timed],
) -> Iterator[tuple[Timed, ...]]:
    """The ways without a mask to finish what a loop of single whole vectors leaves."""
    yield (scalar,)
    steps: tuple[Timed, ...] = ()
    if _may_repeat(candidate):
        yield (replace(whole[0], overlaps=True), whole[1]), scalar
    if any(isinstance(kind, Choice) for kind in candidate.carried):
        return
    with suppress(Unsupported):
        for lanes in narrower[:2]:
            if lanes.minimum >= _FEWEST_LANES:
                steps += (timed(Part(lanes, 1)),)
                yield *steps, scalar


def _may_repeat(candidate: Candidate) -> bool:
    """Whether doing the last iterations again changes nothing: nothing reads what it writes."""
    pairs = permutations(candidate.accesses.values(), 2)
    return (
        not candidate.carried
        and all(access.affine for access in candidate.accesses.values())
        and candidate.block.first_op is candidate.block.last_op
        and all(
            in_different_objects(one.op, other.op)
            for one, other in pairs
            if one.writes and not other.writes
        )
    )
