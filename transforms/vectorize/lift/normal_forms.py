"""Gives every spelling of a rounding shift and of a clamp one form.

Nothing here knows a spelling. Each function guesses what an op computes, and checks that for every
value of the input and every count.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import pairwise

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import Range, signed_limits, signed_range
from vdialects.transforms.analysis.staircases import (
    Evaluation,
    Foreign,
    Poisoned,
    Staircase,
    Undecided,
)
from vdialects.transforms.rewriting.editing import erase, is_dead, nested_ops, replace
from vdialects.transforms.rewriting.patterns import Rules
from vdialects.transforms.vectorize.lift.context import Lifting
from vdialects.transforms.vectorize.lift.operands import RESIZES, same_number
from vdialects.transforms.vectorize.lift.overflow_tests import saturates

NORMAL_FORMS = rule = Rules(only=lambda op: op.kind.is_integer and op.kind.bits > 1)

_SCALAR_FORMS = Rules(only=lambda op: op.kind.is_integer and op.kind.lanes is None)

_AROUND_SHIFTS = (o.Add, o.Sub, o.Select, o.Abs, o.Xor, o.Mul, *RESIZES)
_RIGHT_SHIFTS = (o.AShr, o.LShr, o.SDiv)
_DEPTH, _MOST_RANGES = 4, 96
_Given = Mapping[SSAValue, int]


def normalize(lifting: Lifting) -> None:
    """Users come first, since a part of one spelling may be another."""
    for op in reversed(list(nested_ops(lifting.loop))):
        if is_dead(op):
            erase(op)
        elif found := NORMAL_FORMS.replacement(op, context={"lifting": lifting}):
            replace(op, found.values)


def normalize_clamps(ops: Iterable[Operation]) -> None:
    """In code that stays scalar, for which targets also have minima, maxima and saturation."""
    for op in reversed(list(ops)):
        if is_dead(op):
            erase(op)
        elif found := _SCALAR_FORMS.replacement(op):
            replace(op, found.values)


def _sources(value: SSAValue, through: tuple[o.Opcode, ...]) -> Iterator[SSAValue]:
    """It and what those ops make it of, the nearest first."""
    level = [value]
    for _ in range(_DEPTH):
        yield from level
        ops = filter(None, (producer(each, *through) for each in level))
        inputs = (each for op in ops for each in op.inputs[op.opcode is o.Select :])
        level = [each for each in dict.fromkeys(inputs) if constant_of(each) is None]


def _parts(span: Range, *cuts: int) -> list[Range]:
    """Each cut starts one."""
    starts = sorted({span.low, span.high + 1, *(at for at in cuts if span.low < at <= span.high)})
    return [Range(first, past - 1) for first, past in pairwise(starts)]


# Rounding.
@rule.on(*(opcode() for opcode in (o.Add, o.Sub, o.Select, o.Mul, *_RIGHT_SHIFTS)))
def _rounding(b: Builder, op: Primitive, kind: Kind, lifting: Lifting) -> Expression | None:
    tried = set[tuple[SSAValue, SSAValue | int]]()
    for value in _sources(op.result, _AROUND_SHIFTS):
        shift = producer(value, *_RIGHT_SHIFTS)
        if shift is None or (count := _count_of(shift)) is None or not _may_round(op, shift):
            continue
        for x in _sources(shift.inputs[0], _AROUND_SHIFTS):
            if kind_of(x) is not shift.kind or (x, count) in tried:
                continue
            tried.add((x, count))
            if opcode := _way_of_rounding(op, x, count, lifting):
                total = producer(op.inputs[0], o.Add) if op is shift else None
                fits = op.opcode is o.AShr and total and "nsw" in total.flags and x in total.inputs
                flags = {"fits"} & opcode.flags if fits else ()
                return b.resize(b(opcode(x, count, flags=flags)), kind.bits, signed=True)
    return None


def _may_round(op: Primitive, shift: Primitive) -> bool:
    """A quick test: something is added before the shift, or something of its input after it."""
    if producer(same_number(shift.inputs[0]), o.Add, o.Sub, o.Select):
        return True
    return op is not shift and not shift.inputs[0].has_one_use()


def _count_of(shift: Primitive) -> SSAValue | int | None:
    number = constant_of(shift.inputs[1])
    if shift.opcode is not o.SDiv:
        return (
            shift.inputs[1] if number is None else number if 0 < number < shift.kind.bits else None
        )
    if number is not None:
        return number.bit_length() - 1 if number > 1 and number.bit_count() == 1 else None
    power = producer(shift.inputs[1], o.Shl)
    return power.inputs[1] if power and constant_of(power.inputs[0]) == 1 else None


def _way_of_rounding(
    op: Primitive, x: SSAValue, count: SSAValue | int, lifting: Lifting
) -> o.Opcode | None:
    if not (isinstance(count, int) or _always_shifts_by(op.result, count, 2 * _DEPTH)):
        return None
    ways, bits = [o.AShrRound, o.AShrRoundAway], kind_of(x).bits
    for number, given in _counts(count):
        if left := [way for way in ways if _rounds(op, way, x, number, given)]:
            ways = left
        elif number < bits - 1 or isinstance(count, int):
            return None
        else:
            # `1 << count` is negative for the last count, which spoils some spellings.
            gains = bits == 64 or lifting.has(ways[0], bits)
            return ways[0] if gains and lifting.assume(count, Range(0, number - 1)) else None
    return ways[0]


def _rounds(op: Primitive, way: o.Opcode, x: SSAValue, count: int, given: _Given) -> bool:
    for span, signs in _sign_cases(op, x):
        stairs = Evaluation(x, span, {**given, **signs})
        nudge = way is o.AShrRoundAway and count > 0 and span.low < 0
        wanted = stairs.shifted(stairs.x.plus((1 << count >> 1) - nudge), count)
        try:
            if not stairs.agree(stairs(op.result), wanted, op.kind.bits):
                return False
        except Poisoned:
            continue
        except Undecided:
            return False
    return True


def _always_shifts_by(value: SSAValue, count: SSAValue, depth: int) -> bool:
    """Then it is poison for a count that is out of range."""
    op = producer(value, o.Shl, *_RIGHT_SHIFTS, *_AROUND_SHIFTS) if depth else None
    if op is None or op.kind.bits == 1:
        return False
    if op.opcode in o.SHIFTS and op.inputs[1] is count:
        return True
    found = (
        _always_shifts_by(each, count, depth - 1) for each in op.inputs[op.opcode is o.Select :]
    )
    return all(found) if op.opcode is o.Select else any(found)


def _counts(count: SSAValue | int) -> Iterator[tuple[int, _Given]]:
    """Each count that a shift allows, and what it means for the values that it is made of."""
    if isinstance(count, int):
        yield count, {}
        return
    low, high = signed_range(count)
    for number in range(max(low, 0), min(high + 1, kind_of(count).bits)):
        given, value, own = {}, count, number
        while value is not None:
            given[value] = own = kind_of(value).signed(own)
            value, own = _undone(value, own)
        yield number, given


def _undone(value: SSAValue, number: int) -> tuple[SSAValue | None, int]:
    """The input of an op that can be undone, and what it is if the result is `number`."""
    op = producer(value, o.SExt, o.ZExt, o.Add, o.Sub)
    if op is None or op.opcode in RESIZES:
        return op and op.inputs[0], number
    if op.opcode is o.Add and (added := constant_of(op.inputs[1])) is not None:
        return op.inputs[0], number - added
    if op.opcode is o.Sub and (start := constant_of(op.inputs[0])) is not None:
        return op.inputs[1], start - number
    return None, 0


def _sign_cases(op: Primitive, x: SSAValue) -> Iterator[tuple[Range, _Given]]:
    """Ranges of x with one sign. That of a product may be asked of its factors."""
    selects = filter(
        None, (producer(each, o.Select) for each in _sources(op.inputs[0], _AROUND_SHIFTS))
    )
    test = next((e.inputs[0] for e in selects if _tests_factors(e.inputs[0], x)), None)
    for span in _parts(signed_range(x), 0, *([1] if test else [])):
        if test is None:
            yield span, {}
        else:
            yield from ((span, {test: holds}) for holds in {-(span.low <= 0), -(span.high < 0)})


def _tests_factors(test: SSAValue, x: SSAValue) -> bool:
    """Whether it holds if x, an exact product, has factors of different signs."""

    def negative(value: SSAValue) -> SSAValue | None:
        less = producer(value, o.SLt)
        return same_number(less.inputs[0]) if less and constant_of(less.inputs[1]) == 0 else None

    product = producer(x, o.Mul)
    if product is None or "nsw" not in product.flags:
        return False
    factors = {*map(same_number, product.inputs)}
    if differ := producer(test, o.Xor):
        return {*map(negative, differ.inputs)} == factors
    mixed = producer(negative(test), o.Xor)
    return mixed is not None and {*map(same_number, mixed.inputs)} == factors


# Clamping.
@rule.on(o.Select(), o.Trunc(o.Select()))
def _clamping(b: Builder, op: Primitive, kind: Kind) -> Expression | None:
    for x in _sources(op.result, (o.Select, o.SMin, o.SMax, *RESIZES)):
        if x is op.result or kind_of(x).bits == 1:
            continue
        span = signed_range(x)
        low, high = (_number_at(op.result, x, end) for end in span)
        if low is None or high is None:
            continue
        # A negative x that gives the upper bound is read as unsigned.
        is_unsigned = low == high and span.low < 0
        first = 0 if is_unsigned else low
        last = first + kind.unsigned(high - first)
        is_clamp = first < last and Range(first, last).within(span) and (first, last) != span
        if is_clamp and _clamps(op.result, x, Range(first, last), low):
            extension = producer(x, o.SExt)
            if extension and not is_unsigned and kind_of(extension.inputs[0]).bits >= 32:
                x = extension.inputs[0]
            clamped = o.UMin(x, last) if is_unsigned else o.SMin(o.SMax(x, first), last)
            return b.resize(b(clamped), kind.bits, signed=True)
    return None


@_SCALAR_FORMS.on(o.Select(), o.Trunc(o.Select()))
def _scalar_clamping(b: Builder, op: Primitive, kind: Kind) -> Expression | None:
    """Only for nested choices, since the algebra knows the others."""
    choice = producer(op.inputs[0]) if op.opcode is o.Trunc else op
    options = (producer(each, o.Select, o.Trunc) for each in (choice or op).inputs[1:])
    return _clamping(b, op, kind) if kind.bits > 1 and any(options) else None


def _number_at(value: SSAValue, x: SSAValue, number: int) -> int | None:
    with suppress(Undecided, Poisoned):
        return Evaluation(x, Range(number, number))(value).constant


def _clamps(value: SSAValue, x: SSAValue, bounds: Range, below: int) -> bool:
    """Whether it is x within the bounds, the upper bound above them, and `below` below them."""
    width = (bounds.high - bounds.low).bit_length()
    wraps = (sign << width + more for sign in (-1, 1) for more in (0, 1))
    pending = _parts(signed_range(x), 0, bounds.low, bounds.high + 1, *wraps)
    for _ in range(_MOST_RANGES):
        stairs = Evaluation(x, span := pending.pop())
        limit = Staircase(below if span.low < bounds.low else bounds.high)
        try:
            wanted = stairs.x if span.within(bounds) else limit
            if not stairs.agree(stairs(value), wanted, kind_of(value).bits):
                return False
        except (Foreign, Poisoned):
            return False
        except Undecided:
            pending += _parts(span, (span.low + span.high) // 2 + 1)
        if not pending:
            return True
    return False


@rule.on(o.Select())
def _magnitude(op: Primitive, kind: Kind) -> Expression | None:
    for x, other in (op.inputs[1:], op.inputs[:0:-1]):
        if producer(other, o.Sub):
            with suppress(Undecided, Poisoned):
                cases = [Evaluation(x, span) for span in _parts(signed_range(x), 0)]
                wanted = (e.x.times(-1 if e.span.low < 0 else 1) for e in cases)
                if all(e.agree(e(op.result), w, kind.bits) for e, w in zip(cases, wanted)):
                    return o.Abs(x)
    return None


@rule.on(o.Select())
def _saturating(op: Primitive) -> Expression | None:
    totals = (producer(each, o.Add, o.Sub) for each in _sources(op.result, (o.Select,)))
    for total in filter(None, totals):
        x, y = total.inputs
        if x is not y and constant_of(x) is constant_of(y) is None and saturates(op.result, total):
            return (o.SAddSat if total.opcode is o.Add else o.SSubSat)(x, y)
    return None


def is_limit_of(value: SSAValue, x: SSAValue) -> bool:
    """Whether it is the lowest number for a negative x, and else the highest."""
    limits = signed_limits(kind_of(value).bits)
    with suppress(Undecided, Poisoned):
        return [Evaluation(x, span)(value).constant for span in _parts(limits, 0)] == [*limits]
    return False
