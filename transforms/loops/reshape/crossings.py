"""Splits a loop's range at the iteration where two accesses to one array pass each other.

Before it and after it their ranges are apart. The vectorizer checks that for each piece, so a wrong
guess at the iteration costs time alone.
"""

from __future__ import annotations

from itertools import combinations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.accesses import Access, accesses_of, has_unknown_effects
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials
from vdialects.transforms.loops.reshape.pieces import run_in_pieces

Crossing = tuple[Polynomial, int]
"""The bytes between two accesses at the start, and by how many each iteration closes the gap."""


def _crossing(one: Access, other: Access, trips: Polynomial) -> Crossing | None:
    if not (one.affine and other.affine and (one.writes or other.writes)):
        return None
    if one.stride is None or other.stride is None or one.stride * other.stride > 0:
        return None
    gap, speed = other.affine.base - one.affine.base, one.stride - other.stride
    gap, speed = (gap, speed) if speed > 0 else (gap * -1, -speed)
    if speed == 0 or any(kind_of(value).is_pointer for value in gap.values):
        return None
    ahead, beyond = gap.constant, (gap - trips * speed).constant
    never = (ahead is not None and ahead < 0) or (beyond is not None and beyond >= 0)
    return None if never else (gap, speed)


def split_at_crossing(loop: vloop.ForOp) -> bool:
    if loop.exits or has_unknown_effects(loop):
        return False
    polynomials, kind = Polynomials(), kind_of(loop.index)
    accesses = [access for access in accesses_of(loop, polynomials) if access.affine]
    crossings = {
        _crossing(one, other, polynomials.extended(loop.end, one.affine.base.kind, "unsigned"))
        for one, other in combinations(accesses, 2)
        if one.affine and one.stride != other.stride
    }
    match [*crossings - {None}]:
        case [(gap, speed)]:
            pass
        case _:
            return False

    def until_it_matters(b: Builder, done: SSAValue) -> SSAValue:
        meeting = b.resize(b(o.UDiv(gap.build(b), speed)), kind.bits, signed=False)
        # The iteration of the meeting is a piece of its own. After it, the difference is huge.
        return b(o.UMax(o.Sub(meeting, done), 1))

    run_in_pieces(loop, until_it_matters)
    return True
