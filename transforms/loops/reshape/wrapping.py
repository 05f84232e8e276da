"""Splits a loop where a subscript made from its index wraps, so that each piece is affine.

It wraps because it is narrow, masked, a remainder, or put back into its range under a condition.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import constant_of, producer
from vdialects.transforms.analysis.accesses import (
    accesses_of,
    affine_in,
    has_unknown_effects,
    is_invariant,
)
from vdialects.transforms.analysis.conditions import OPPOSITES
from vdialects.transforms.analysis.overlap import all_of
from vdialects.transforms.analysis.polynomial import Atom, Polynomials
from vdialects.transforms.loops.index_functions import affine_at
from vdialects.transforms.loops.reshape.pieces import run_in_pieces
from vdialects.transforms.loops.reshape.rings import Limit, divisor_of, steps_within_type
from vdialects.transforms.loops.reshape.versioning import assume, is_worth_copying

_SHORTEST_PERIOD = 64
"""An index that wraps sooner leaves pieces too short to pay."""


@dataclass(frozen=True)
class _Subscript:
    """A value that moves by `step` from one wrap to the next."""

    value: SSAValue
    step: int
    start: Callable[[Builder, SSAValue], tuple[SSAValue, SSAValue]]
    """From an index: the value there, and for how many iterations it does not wrap, one or more.
    Both have the type of the index."""
    is_signed: bool = False
    period: Callable[[Builder], SSAValue] | None = None
    """If that is not known until it runs."""


def _modulo_a_power_of_two(
    loop: vloop.ForOp, atom: Atom, polynomials: Polynomials
) -> _Subscript | None:
    assert atom.value is not None
    counter, size, kind = atom.value, 1 << kind_of(atom.value).bits, kind_of(loop.index)
    masked = producer(counter, o.And)
    if masked and (mask := constant_of(masked.inputs[1]) or 0) > 0 and mask & mask + 1 == 0:
        counter, size = masked.inputs[0], mask + 1
    elif atom.extension != "unsigned":
        return None
    position = affine_in(loop, polynomials.of(counter))
    step = position.stride.constant if position else None
    if position is None or step is None or not 0 < step * _SHORTEST_PERIOD <= size:
        return None

    def start(b: Builder, index: SSAValue) -> tuple[SSAValue, SSAValue]:
        base = b.resize(position.base.build(b), kind.bits, signed=False)
        first = b(o.And(o.Add(base, o.Mul(index, step)), size - 1))
        return first, b(o.Add(o.UDiv(o.Sub(size - 1, first), step), 1))

    return _Subscript(atom.value, step, start) if size < 1 << kind.bits - 1 else None


def _remainder(loop: vloop.ForOp, atom: Atom, polynomials: Polynomials) -> _Subscript | None:
    op = producer(atom.value, o.URem, o.SRem, o.And) if atom.value else None
    if op is None or op.parent is not loop.body:
        return None
    swaps = op.opcode is o.And and is_invariant(op.inputs[0], loop)
    dividend, operand = op.inputs[::-1] if swaps else op.inputs
    position, known = affine_in(loop, polynomials.of(dividend)), constant_of(operand)
    step = position.stride.constant if position else None
    if position is None or step is None or step <= 0 or not is_invariant(operand, loop):
        return None
    if known is not None and (op.opcode is o.And or known < step * _SHORTEST_PERIOD):
        return None
    kind, is_signed = kind_of(loop.index), atom.extension == "signed"

    def start(b: Builder, index: SSAValue) -> tuple[SSAValue, SSAValue]:
        whole, last = affine_at(b, position, index), b(o.Add(divisor_of(b, op.opcode, operand), -1))
        first = b(op.opcode(whole, operand))
        gap = b(o.Sub(last, o.And(first, last) if op.opcode is o.And else first))
        more = b(o.UDiv(b.resize(gap, kind.bits, signed=False), step))
        more = b(o.UMin(more, steps_within_type(b, whole, step, kind, signed=op.opcode is o.SRem)))
        if op.opcode is o.SRem:
            more = b(o.Select(o.SLt(whole, 0), 0, more))
        return _started(b, first, more, step, is_signed)

    def period(b: Builder) -> SSAValue:
        return b(o.UDiv(divisor_of(b, op.opcode, operand), step))

    return _Subscript(op.result, step, start, is_signed, period if known is None else None)


def _chosen(loop: vloop.ForOp, atom: Atom, polynomials: Polynomials) -> _Subscript | None:
    """As in `j = i + shift; if (j >= n) j -= n`."""
    op = producer(atom.value, o.Select) if atom.value else None
    test = producer(op.inputs[0], o.SLt, o.SLe, o.ULt, o.ULe) if op else None
    if op is None or test is None or op.parent is not loop.body:
        return None
    found = (affine_in(loop, polynomials.of(value)) for value in (*test.inputs, *op.inputs[1:]))
    positions = [each for each in found if each and each.stride.constant is not None]
    if len(positions) < 4 or positions[0].base.kind is not op.kind:
        return None
    left, right, step, other = (each.stride.constant or 0 for each in positions)
    if bool(left) is bool(right) or step != other or not step:
        return None
    kind, is_signed = kind_of(loop.index), atom.extension == "signed"

    def start(b: Builder, index: SSAValue) -> tuple[SSAValue, SSAValue]:
        one, other, *sides = (affine_at(b, each, index) for each in positions)
        holds = Limit(test.opcode, one, other, bool(left), left or right)
        fails = Limit(OPPOSITES[test.opcode], other, one, bool(right), left or right)
        count = b(o.UMax(o.Or(holds.iterations(b, kind), fails.iterations(b, kind)), 1))
        first = b(o.Select(test.opcode(one, other), *sides))
        return _started(b, first, b(o.Add(count, -1)), step, is_signed)

    return _Subscript(op.result, step, start, is_signed)


def _started(
    b: Builder, first: SSAValue, more: SSAValue, step: int, is_signed: bool
) -> tuple[SSAValue, SSAValue]:
    """A narrow value must not wrap in its own type either, nor the count in that of the index."""
    kind = kind_of(more)
    if kind_of(first).bits < kind.bits:
        more = b(o.UMin(more, steps_within_type(b, first, step, kind, signed=is_signed)))
    return b.resize(first, kind.bits, signed=is_signed), b(o.Add(o.UMin(more, -2), 1))


def _subscripts(loop: vloop.ForOp) -> list[_Subscript]:
    polynomials, subscripts = Polynomials(), dict[SSAValue, _Subscript]()
    for access in accesses_of(loop, polynomials):
        terms = polynomials.of(access.op.address).terms if access.affine is None else ()
        for atom in (atom for monomial, _ in terms for atom in monomial):
            if atom.value is None or atom.value is loop.index or is_invariant(atom.value, loop):
                continue
            kinds = (_modulo_a_power_of_two, _remainder, _chosen)
            found = next(filter(None, (each(loop, atom, polynomials) for each in kinds)), None)
            if found is None or kind_of(atom.value).bits > kind_of(loop.index).bits:
                return []
            subscripts[found.value] = found
    return list(subscripts.values())


def split_at_wraps(loop: vloop.ForOp, *, may_copy: bool) -> bool:
    if loop.exits or has_unknown_effects(loop) or not (subscripts := _subscripts(loop)):
        return False
    if periods := [each.period for each in subscripts if each.period]:
        if not (may_copy and is_worth_copying(loop)):
            return False
        b = Builder.before(loop)
        are_long = [b(o.ULe(_SHORTEST_PERIOD // 2, period(b))) for period in periods]
        assume(loop, all_of(b, are_long))
    kind, firsts = kind_of(loop.index), list[SSAValue]()

    def until_a_wrap(b: Builder, done: SSAValue) -> SSAValue:
        starts = [each.start(b, done) for each in subscripts]
        firsts.extend(first for first, _ in starts)
        return reduce(lambda one, other: b(o.UMin(one, other)), (count for _, count in starts))

    piece = run_in_pieces(loop, until_a_wrap)
    b = Builder(piece.body, piece.body.first_op)
    for each, first in zip(subscripts, firsts):
        wide, narrow = b(o.Add(first, o.Mul(piece.index, each.step))), kind_of(each.value)
        flags = {"nsw" if each.is_signed else "nuw"}
        exact = b(o.Trunc(wide, flags=flags), narrow) if narrow.bits < kind.bits else wide
        each.value.replace_all_uses_with(exact)
    return True
