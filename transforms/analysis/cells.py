"""Cells: the places in memory that a loop accesses at the same address in every iteration."""

from __future__ import annotations

from collections.abc import Iterator

from xdsl.ir import Operation

from vdialects.dialects import vloop
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.accesses import Access, is_canonical, loop_around
from vdialects.transforms.analysis.aliasing import (
    in_different_objects,
    may_overlap,
    root_of,
)
from vdialects.transforms.analysis.nest import if_positive
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials
from vdialects.transforms.analysis.ranges import unsigned_range

Cell = list[Access]
"""Like scalar accesses to one fixed address, the first of them unconditional."""


def cells_of(accesses: list[Access]) -> list[Cell]:
    groups: dict[Polynomial, Cell] = {}
    for access in accesses:
        if access.affine is not None and access.stride == 0:
            groups.setdefault(access.affine.base, []).append(access)
    return [cell for cell in groups.values() if _is_cell(cell)]


def _is_cell(group: list[Access]) -> bool:
    first = group[0]
    return first.always and all(
        not op.kind.is_vector
        and "bits" not in op.properties
        and op.kind is first.op.kind
        and loop_around(op) is first.op.parent_op()
        for op in (access.op for access in group)
    )


def rivals_of(cell: Cell, accesses: list[Access], polynomials: Polynomials) -> Iterator[Access]:
    """The others that may write it, or read what it is given."""
    written = any(access.writes for access in cell)
    # Only some of its accesses may say what type it has.
    own = min((access.op for access in cell), key=lambda op: "typed" in op.flags)
    others = (each for each in accesses if (written or each.writes) and each not in cell)
    return (each for each in others if may_reach(each, own, polynomials))


def may_reach(access: Access, fixed: Primitive, polynomials: Polynomials) -> bool:
    """Whether in any iteration it may touch what an access to a fixed address does."""
    if access.stride == 0:
        return may_overlap(fixed, access.op, polynomials)
    if in_different_objects(fixed, access.op, polynomials):
        return False
    return not stays_clear(access, fixed, polynomials)


def stays_clear(access: Access, fixed: Primitive, polynomials: Polynomials) -> bool:
    """Whether the bounds of the loops keep it on one side, as they keep x[j] from x[i] if j < i."""
    if access.start is None or access.op.kind.is_vector or fixed.kind.is_vector:
        return False
    if root_of(access.op.address) is not root_of(fixed.address):
        return False
    ahead = polynomials.of(access.op.address) - polynomials.of(fixed.address)
    sides = ((ahead, fixed.memory_bytes), (ahead * -1, access.size))
    return any(_is_at_least(gap, size, access, polynomials) for gap, size in sides)


def _is_at_least(gap: Polynomial, size: int, access: Access, polynomials: Polynomials) -> bool:
    """From the inside out, each index gives way to the end of its range that is worst for the gap.

    The real gap is the constant that is left, plus some `slack`, which must not make it wrap.
    """
    loop: Operation | None = loop_around(access.op)
    slack = 0
    while gap.constant is None and isinstance(loop, vloop.ForOp) and is_canonical(loop):
        parts = gap.split_on(loop.index)
        if parts is None or (slope := parts[1].constant) is None:
            return False
        gap = parts[0]
        if slope < 0:
            gap += (if_positive(loop.end, gap.kind, polynomials) - 1) * slope
        # What every iteration touches cannot go round the address space.
        if not (access.always and loop is access.loops[0]):
            slack += abs(slope) * unsigned_range(loop.end).high
        loop = loop_around(loop)
    return gap.constant is not None and size <= gap.constant < (1 << gap.kind.bits - 1) - slack
