"""What integer code computes from one value x, exactly, for all x in a range.

Shifts, masks, truncations and comparisons all come to sums of steps floor((x + offset) / 2^power).
So two spellings of a rounding or a clamp can be compared without knowing either.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import Range, signed_limits
from vdialects.transforms.rewriting.folding import FOLDED_ON_INTEGERS, compute

_MOST_OPS = 32
_Step = tuple[int, int]
"""An offset below 2^power, and that power."""


class Undecided(Exception):
    """A smaller range of x might decide it."""


class Foreign(Undecided):
    """It depends on more than x, or on an op that has no steps."""


class Poisoned(Exception):
    """It is poison for each x."""


class Staircase(NamedTuple):
    base: int
    steps: Mapping[_Step, int] = {}
    """The weight of each, never 0."""

    @property
    def constant(self) -> int | None:
        return None if self.steps else self.base

    def plus(self, other: Staircase | int, weight: int = 1) -> Staircase:
        if isinstance(other, int):
            return Staircase(self.base + weight * other, self.steps)
        steps = dict(self.steps)
        for step, own in other.steps.items():
            steps[step] = steps.get(step, 0) + weight * own
        return Staircase(self.base + weight * other.base, {s: n for s, n in steps.items() if n})

    def times(self, factor: int) -> Staircase:
        return Staircase(0).plus(self, factor)


class Domain:
    """Arithmetic on staircases over a range of x. Nothing wraps unless it is asked to."""

    def __init__(self, span: Range) -> None:
        self.span = span
        self.x = self._step(0, 0)

    def _step(self, offset: int, power: int) -> Staircase:
        whole, offset = divmod(offset, 1 << power)
        first, last = (end + offset >> power for end in self.span)
        return Staircase(whole + first) if first == last else Staircase(whole, {(offset, power): 1})

    def bounds(self, stairs: Staircase) -> Range:
        """Those of the steps one by one, cut by those of the straight line that they follow."""
        finest = max((power for _, power in stairs.steps), default=0)
        low = high = stairs.base
        slope, below, above = 0, low << finest, high << finest
        for (offset, power), weight in stairs.steps.items():
            ends = [weight * (end + offset >> power) for end in self.span]
            scaled = weight << finest - power
            errors = scaled * offset, scaled * (offset + 1 - (1 << power))
            low, high, slope = low + min(ends), high + max(ends), slope + scaled
            below, above = below + min(errors), above + max(errors)
        line = [slope * end for end in self.span]
        return Range(
            max(low, -(-below - min(line) >> finest)), min(high, above + max(line) >> finest)
        )

    def shifted(self, stairs: Staircase, count: int) -> Staircase:
        """Divided by 2^count and rounded down."""
        whole = {step: n >> count for step, n in stairs.steps.items() if n % (1 << count) == 0}
        rest = {step: n for step, n in stairs.steps.items() if step not in whole}
        low, high = (end >> count for end in self.bounds(Staircase(stairs.base, rest)))
        if low == high:
            return Staircase(low, whole)
        ((offset, power), weight), *others = rest.items()
        if others or weight.bit_count() != 1:
            raise Undecided
        scale = weight.bit_length() - 1
        base, count = stairs.base >> scale, count - scale
        added = base if weight > 0 else (1 << count) - 1 - base
        step = self._step(offset + (added << power), power + count)
        return Staircase(0, whole).plus(step, 1 if weight > 0 else -1)

    def low_bits(self, stairs: Staircase, bits: int) -> Staircase:
        """As an unsigned number."""
        return stairs.plus(self.shifted(stairs, bits), -1 << bits)

    def wrapped(self, stairs: Staircase, bits: int) -> Staircase:
        """Its low bits as a signed number."""
        if self.bounds(stairs).within(signed_limits(bits)):
            return stairs
        return self.low_bits(stairs.plus(1 << bits - 1), bits).plus(-1 << bits - 1)

    def sign(self, stairs: Staircase) -> Staircase:
        """-1 where it is negative, and 0 elsewhere."""
        low, high = self.bounds(stairs)
        if low >= 0 or high < 0:
            return Staircase(-(high < 0))
        return self.shifted(stairs, max(~low, high).bit_length())

    def is_negative(self, stairs: Staircase) -> bool:
        if (sign := self.sign(stairs).constant) is None:
            raise Undecided
        return bool(sign)

    def agree(self, first: Staircase, second: Staircase, bits: int) -> bool:
        """Whether their low bits are known to be equal. A step is the sum of two twice as long."""
        difference = first.plus(second, -1)
        longest = max((power for _, power in difference.steps), default=0)
        for (offset, power), weight in list(difference.steps.items()):
            if power == longest - 1:
                both = self._step(offset, longest).plus(self._step(offset + (1 << power), longest))
                difference = difference.plus(both.plus(self._step(offset, power), -1), weight)
        return not any(n % (1 << bits) for n in (difference.base, *difference.steps.values()))


class Evaluation(Domain):
    """Gives values as signed numbers, so true is -1. Where one is poison, any number will do."""

    def __init__(self, x: SSAValue, span: Range, given: Mapping[SSAValue, int] = {}) -> None:
        super().__init__(span)
        self._known = {value: Staircase(number) for value, number in given.items()} | {x: self.x}
        self._budget = _MOST_OPS
        # The source may test x before it extends it.
        while extension := producer(x, o.SExt, o.ZExt):
            wide, x = self._known[x], extension.inputs[0]
            self._known[x] = self.wrapped(wide, kind_of(x).bits)

    def __call__(self, value: SSAValue) -> Staircase:
        if value not in self._known:
            if not kind_of(value).is_integer:
                raise Foreign
            number = constant_of(value)
            self._known[value] = self._made(value) if number is None else Staircase(number)
        return self._known[value]

    def _made(self, value: SSAValue) -> Staircase:
        op, self._budget = producer(value), self._budget - 1
        if op is None or self._budget < 0:
            raise Foreign
        if op.opcode is o.Select:
            return self._chosen(*op.inputs)
        if op.opcode not in FOLDED_ON_INTEGERS:
            raise Foreign
        inputs = [*map(self._unless_poison if op.kind.bits == 1 else self, op.inputs)]
        if (few := self._by_cases(op, inputs)) is not None:
            return few
        if op.opcode.reads_as == "unsigned" and op.opcode not in (o.Eq, o.Ne):
            inputs = [self.low_bits(each, kind_of(op.inputs[0]).bits) for each in inputs]
        exact = self._exact(op, inputs[0], inputs[-1])
        return exact if "nsw" in op.flags else self.wrapped(exact, op.kind.bits)

    def _unless_poison(self, value: SSAValue) -> Staircase:
        """For an input whose poison may not reach the result."""
        try:
            return self(value)
        except Poisoned:
            raise Foreign from None

    def _chosen(self, condition: SSAValue, taken: SSAValue, other: SSAValue) -> Staircase:
        holds = self(condition)
        if holds.constant is not None:
            return self(taken if holds.constant else other)
        gap = self._unless_poison(taken).plus(self._unless_poison(other), -1).constant
        if gap is None:
            raise Undecided
        return self(other).plus(holds, -gap)

    def _by_cases(self, op: Primitive, inputs: list[Staircase]) -> Staircase | None:
        """For an op on constants and on at most one staircase that takes two numbers."""
        varying, *more = [each for each in inputs if each.steps] or [Staircase(0)]
        low, high = self.bounds(varying)
        if more or high - low > 1:
            return None
        source, results = kind_of(op.inputs[0]), list[int]()
        for number in (low, high):
            result = compute(op, [source.signed(number if e.steps else e.base) for e in inputs])
            if result is None:
                raise Poisoned if low == high and op.opcode in o.SHIFTS else Foreign
            results.append(op.kind.signed(result))
        return Staircase(results[0]).plus(varying.plus(-low), results[1] - results[0])

    def _exact(self, op: Primitive, a: Staircase, b: Staircase) -> Staircase:
        a, b = (b, a) if op.opcode.commutes and b.steps else (a, b)
        number = b.constant
        match op.opcode:
            case o.SExt | o.ZExt | o.Trunc:
                return a
            case o.Add | o.Sub:
                return a.plus(b, 1 if op.opcode is o.Add else -1)
            case o.SLt | o.ULt | o.SLe | o.ULe:
                return self.sign(a.plus(b, -1).plus(-(op.opcode in (o.SLe, o.ULe))))
            case o.Eq | o.Ne:
                differ = self.sign(a.plus(b, -1)).plus(self.sign(b.plus(a, -1)))
                return differ if op.opcode is o.Ne else Staircase(-1).plus(differ, -1)
            case o.SMin | o.UMin | o.SMax | o.UMax:
                is_less = self.is_negative(a.plus(b, -1))
                return a if is_less == (op.opcode in (o.SMin, o.UMin)) else b
            case o.Abs:
                return a.times(-1) if self.is_negative(a) else a
            case _ if number is None:
                raise Undecided
            case o.Mul:
                return a.times(number)
            case o.Shl | o.LShr | o.AShr if not 0 <= number < op.kind.bits:
                raise Poisoned
            case o.Shl:
                return a.times(1 << number)
            case o.LShr | o.AShr:
                return self.shifted(a, number)
            case o.SDiv if number > 0 and number.bit_count() == 1:
                towards_zero = a.plus((number - 1) * self.is_negative(a))
                return self.shifted(towards_zero, number.bit_length() - 1)
            case o.And | o.Or | o.Xor:
                weight = {o.And: 1, o.Or: -1, o.Xor: -2}[op.opcode]
                both = Staircase(0) if op.opcode is o.And else a.plus(number)
                return both.plus(self._masked(a, number), weight)
            case _:
                raise Foreign

    def _masked(self, stairs: Staircase, mask: int) -> Staircase:
        """For a mask whose ones are all in a row."""
        lowest = mask & -mask
        past = mask + lowest
        if past < 0 or past.bit_count() > 1:
            raise Undecided
        kept = self.low_bits(stairs, past.bit_length() - 1) if past else stairs
        return (
            kept.plus(self.low_bits(stairs, lowest.bit_length() - 1), -1) if mask else Staircase(0)
        )
