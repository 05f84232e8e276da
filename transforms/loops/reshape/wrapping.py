"""Splits a loop where a narrow or masked index wraps, so that each piece has affine addresses."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import constant_of, producer
from vdialects.transforms.analysis.accesses import (
    Affine,
    accesses_of,
    affine_in,
    has_unknown_effects,
    is_invariant,
)
from vdialects.transforms.analysis.polynomial import Atom, Polynomials
from vdialects.transforms.loops.reshape.pieces import run_in_pieces

_SHORTEST_PERIOD = 64
"""An index that wraps sooner leaves pieces too short to pay."""


@dataclass(frozen=True)
class _Ring:
    """`value` is `position` modulo `size`."""

    value: SSAValue
    position: Affine
    step: int
    size: int


def _ring(loop: vloop.ForOp, atom: Atom, polynomials: Polynomials) -> _Ring | None:
    assert atom.value is not None
    counter, size = atom.value, 1 << kind_of(atom.value).bits
    masked = producer(counter, o.And)
    if masked and (mask := constant_of(masked.inputs[1]) or 0) > 0 and mask & mask + 1 == 0:
        counter, size = masked.inputs[0], mask + 1
    elif atom.extension != "unsigned":
        return None
    position = affine_in(loop, polynomials.of(counter))
    step = position.stride.constant if position else None
    fits = (
        size < 1 << kind_of(loop.index).bits - 1
        and kind_of(atom.value).bits <= kind_of(loop.index).bits
    )
    if position is None or step is None or not fits or not 0 < step * _SHORTEST_PERIOD <= size:
        return None
    return _Ring(atom.value, position, step, size)


def _rings(loop: vloop.ForOp) -> list[_Ring]:
    polynomials, rings = Polynomials(), dict[SSAValue, _Ring]()
    for access in accesses_of(loop, polynomials):
        terms = polynomials.of(access.op.address).terms if access.affine is None else ()
        atoms = (atom for monomial, _ in terms for atom in monomial)
        for atom in atoms:
            if atom.value not in (None, loop.index) and not is_invariant(atom.value, loop):  # pyright: ignore[reportArgumentType]
                if (ring := _ring(loop, atom, polynomials)) is None:
                    return []
                rings[ring.value] = ring
    return list(rings.values())


def split_at_wraps(loop: vloop.ForOp) -> bool:
    if loop.exits or has_unknown_effects(loop) or not (rings := _rings(loop)):
        return False
    kind, firsts = kind_of(loop.index), list[SSAValue]()

    def until_a_wrap(b: Builder, done: SSAValue) -> SSAValue:
        rooms: list[SSAValue] = []
        for ring in rings:
            base = b.resize(ring.position.base.build(b), kind.bits, signed=False)
            firsts.append(b(o.And(o.Add(base, o.Mul(done, ring.step)), ring.size - 1)))
            rooms.append(b(o.Add(o.UDiv(o.Sub(ring.size - 1, firsts[-1]), ring.step), 1)))
        return reduce(lambda one, other: b(o.UMin(one, other)), rooms)

    piece = run_in_pieces(loop, until_a_wrap)
    b = Builder(piece.body, piece.body.first_op)
    for ring, first in zip(rings, firsts):
        wide, narrow = b(o.Add(first, o.Mul(piece.index, ring.step))), kind_of(ring.value)
        exact = b(o.Trunc(wide, flags={"nuw"}), narrow) if narrow.bits < kind.bits else wide
        ring.value.replace_all_uses_with(exact)
    return True
