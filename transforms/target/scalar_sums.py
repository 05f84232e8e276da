"""How many sums fit the registers of a target whose dot products add to scalars."""

from __future__ import annotations

from collections.abc import Sequence

from vdialects.dialects.kinds import Kind
from vdialects.transforms.target.target import Target


def fit_in_scalars(sums: Sequence[Kind], pointers: int, target: Target) -> bool:
    """Each sum starts at an even register, and one more register counts the trips."""
    _, capacity = target.registers_for(target.pointer)
    words = sum(-(-kind.bits // target.pointer_bits) for kind in sums)
    return words + pointers < capacity and 2 * len(sums) < capacity
