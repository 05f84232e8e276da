"""Finds means, distances and rounding shifts that the source spells in a wider type.

A rule asks only what range its operands have, so it does not matter how they were widened.
"""

from __future__ import annotations

from itertools import permutations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, i32
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import (
    Range,
    fits,
    is_nonnegative,
    never_wraps,
    signed_limits,
    signed_range,
)
from vdialects.transforms.rewriting.editing import is_inside, users
from vdialects.transforms.rewriting.folding import compute
from vdialects.transforms.rewriting.patterns import Rules, c, d, x, y
from vdialects.transforms.vectorize.lift.context import Lifting
from vdialects.transforms.vectorize.lift.operands import narrow_types, narrowly, same_number

IDIOMS = rule = Rules()

# Rounding shifts.
rule(
    o.AShrRound(o.AShr(x, c), d),
    lambda x, c, d: o.AShrRound(x, c + d),
    when=lambda c, d, kind: c >= 0 and d > 0 and c + d < kind.bits,
)
_EARLY = [each(o.Add(x, d, bind="first"), y, bind="second") for each in (o.Add, o.Sub)]


@rule.on(*(shift(total, c) for total in _EARLY for shift in (o.AShr, o.LShr)))
def _half_added_early(
    op: Primitive, first: Primitive, second: Primitive, x: SSAValue, y: SSAValue, c: int, d: int
) -> Expression | None:
    """As in `(a + 128 + b) >> 8`."""
    if not (0 < c < op.kind.bits and d == 1 << c - 1):
        return None
    if op.opcode is o.LShr and not is_nonnegative(second.result):
        return None
    least, other = signed_range(x).low, signed_range(y)
    least += other.low if second.opcode is o.Add else -other.high
    is_exact = never_wraps(first, signed=True) and never_wraps(second, signed=True)
    if not is_exact or least < signed_limits(op.kind.bits).low:
        return None
    return o.AShrRound(second.opcode(x, y, flags={"nsw"}), c, flags={"fits"})


@rule.on(o.Select(), when=lambda op: op.kind.is_integer)
def _unless_count_is_zero(op: Primitive) -> Expression | None:
    """A shift by 0 changes nothing, so it needs no test."""
    test = producer(op.inputs[0], o.SLt, o.SLe, o.Eq, o.Ne)
    for taken, (rounded, plain) in zip((True, False), permutations(op.inputs[1:])):
        shift = producer(rounded, *o.ROUNDING_SHIFTS)
        if test and shift and shift.inputs[0] is plain:
            count = shift.inputs[1]
            shifts = _holds_for(test, same_number(count), taken)
            if shifts == (False, False, True, True):
                return shift.opcode(plain, o.SMax(count, 0), flags=shift.flags)
            if shifts == (True, False, True, True):
                return rounded
    return None


def _holds_for(test: Primitive, count: SSAValue, wanted: bool) -> tuple[bool, ...] | None:
    """Whether a comparison of the count with 0 or 1 gives `wanted`, from -1 to 2."""
    others = [constant_of(each) for each in test.inputs if same_number(each) is not count]
    if others not in ([0], [1]):
        return None
    other = others.count(1)
    cases = ([n if same_number(e) is count else other for e in test.inputs] for n in range(-1, 3))
    return tuple(bool(compute(test, numbers)) == wanted for numbers in cases)


@rule.on(o.AShr(x, y), o.AShrRound(x, y), when=lambda kind: kind.bits >= 32)
def _by_any_count(
    b: Builder, op: Primitive, x: SSAValue, y: SSAValue, kind: Kind, lifting: Lifting
) -> Expression | None:
    """In half the width. From there on a shift leaves only the sign, which rounds to 0."""
    bits = kind.bits // 2
    if constant_of(y) is not None or not fits(x, bits, signed=True):
        return None
    # Not every target shifts each halfword by a count of its own.
    ends_narrow = all(getattr(user, "opcode", None) is o.Trunc for user in users(op.result))
    if bits == 16 and (is_inside(y, lifting.loop) or not ends_narrow):
        return None
    half, counts = b.resize(x, bits, signed=True), Range(0, bits - 1)
    shifted = b(op.opcode(half, b.resize(b(o.UMin(y, counts.high)), bits, signed=True)))
    if op.opcode is o.AShr or lifting.assume(y, counts):
        return o.SExt(shifted)
    return o.SExt(b(o.Select(o.ULt(b.resize(y, bits, signed=True), bits), shifted, 0)))


# Means and distances.
@rule.on(o.AShr(o.Add(x, y), 1), o.LShr(o.Add(x, y), 1), o.AShrRound(o.Add(x, y), 1))
def _mean(b: Builder, op: Primitive, x: SSAValue, y: SSAValue, kind: Kind) -> Expression | None:
    for bits, signed in narrow_types(x, y):
        if not signed or op.opcode is not o.LShr:
            opcode = ((o.UAvg, o.UAvgUp), (o.SAvg, o.SAvgUp))[signed][op.opcode is o.AShrRound]
            return narrowly(b, opcode, bits, kind, x, y)
    return None


@rule.on(o.AShr(o.Sub(x, y), 1))
def _half_difference(b: Builder, x: SSAValue, y: SSAValue, kind: Kind) -> Expression | None:
    bits, signed = next(narrow_types(x, y), (0, False))
    return narrowly(b, o.SSubHalf, bits, kind, x, y) if signed else None


@rule.on(o.Abs(o.Sub(x, y)))
def _distance(b: Builder, x: SSAValue, y: SSAValue, kind: Kind) -> Expression | None:
    found = next(narrow_types(x, y), None)
    return found and narrowly(b, o.SAbd if found[1] else o.UAbd, found[0], kind, x, y)


rule(o.Select(o.ULt(x, y), o.Sub(y, x), o.Sub(x, y)), o.UAbd(x, y))
rule(o.Select(o.SLt(x, y), o.Sub(y, x), o.Sub(x, y)), o.SAbd(x, y))

WITHOUT_WIDE_SUMS = rule = Rules()
"""For a loop that would still need 64-bit lanes."""


@rule.on(*(shift(total(x, y), c) for shift in (o.AShr, o.AShrRound) for total in (o.Add, o.Sub)))
def _halve_first(b: Builder, op: Primitive, x: SSAValue, y: SSAValue, c: int) -> Expression | None:
    total = producer(op.inputs[0])
    if total is None or op.kind.bits < 64 or not 1 < c <= 32 or fits(total.result, 32, signed=True):
        return None
    if not (fits(x, 32, signed=True) and fits(y, 32, signed=True)):
        return None
    half = narrowly(b, o.SAvg if total.opcode is o.Add else o.SSubHalf, 32, i32, x, y)
    return o.SExt(b(op.opcode(half, c - 1)))
