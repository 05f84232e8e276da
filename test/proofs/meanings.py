"""What integer ops compute, in either algebra. `test_meanings.py` holds this to the interpreter."""

import operator
from functools import partial, reduce

from algebras import Exhaustive, Symbolic

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.fields import pattern_of
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.analysis.ranges import signed_range, unsigned_range

_MOST_CASES_BITS = 16


class Numbers:
    """Whole numbers on their way to a type of `bits`."""

    def __init__(self, algebra, bits, hints):
        self.where, self.times, self.bits = algebra.where, partial(algebra.times, hints=hints), bits
        self.known = algebra.known

    def clamped(self, number, low, high):
        return self.where(number < low, low, self.where(number > high, high, number))

    def signed(self, number):
        return self.clamped(number, -1 << self.bits - 1, (1 << self.bits - 1) - 1)

    def unsigned(self, number):
        return self.clamped(number, 0, (1 << self.bits) - 1)

    def magnitude(self, number):
        return self.where(number < 0, -number, number)

    def truth(self, holds, like):
        return self.where(holds, like * 0 - 1, like * 0)


def rounded(number, count):
    return number + ((1 << count) >> 1) >> count


def _quotient(m, a, b):
    """By a constant power of two, which is all that the proofs divide by."""
    divisor = m.known(b)
    assert divisor > 0 and divisor.bit_count() == 1
    return m.where(a < 0, a + divisor - 1, a) >> divisor.bit_length() - 1


def _paired(subtracts, rounds):
    shift, combine = (
        rounded if rounds else operator.rshift,
        operator.sub if subtracts else operator.add,
    )
    return lambda m, a, b, c, d: m.signed(shift(combine(m.times(a, b), m.times(c, d)), m.bits - 1))


def _each(function, *opcodes):
    return dict.fromkeys(opcodes, function)


# fmt: off
PRODUCTS = {
    o.Mul: lambda m, a, b: m.times(a, b),
    **_each(lambda m, a, b: m.times(a, b) >> m.bits, o.SMulHigh, o.UMulHigh),
    o.SMulHighRound: lambda m, a, b: rounded(m.times(a, b), m.bits),
    o.SMulFixed: lambda m, a, b: m.signed(m.times(a, b) >> m.bits - 1),
    o.SMulFixedRound: lambda m, a, b: m.signed(rounded(m.times(a, b), m.bits - 1)),
    o.SMulFixedWrap: lambda m, a, b: m.times(a, b) >> m.bits - 1,
    o.SMulFixedRoundWrap: lambda m, a, b: rounded(m.times(a, b), m.bits - 1),
    **{opcode: _paired(*form) for form, opcode in o.PAIRED_PRODUCTS.items()},
    o.Shl: lambda m, a, b: a << b,
    o.SShlSat: lambda m, a, b: m.signed(a << b), o.UShlSat: lambda m, a, b: m.unsigned(a << b),
}
"""These need twice the bits."""
MEANINGS = {
    **PRODUCTS,
    o.Add: lambda m, a, b: a + b, o.Sub: lambda m, a, b: a - b, o.SDiv: _quotient,
    o.And: lambda m, a, b: a & b, o.Or: lambda m, a, b: a | b, o.Xor: lambda m, a, b: a ^ b,
    **_each(lambda m, a, b: a >> b, o.LShr, o.AShr),
    **_each(lambda m, a, b: rounded(a, b), o.LShrRound, o.AShrRound),
    o.AShrRoundAway: lambda m, a, b: m.where(a < 0, -rounded(-a, b), rounded(a, b)),
    **_each(lambda m, a, b: m.where(a < b, a, b), o.SMin, o.UMin),
    **_each(lambda m, a, b: m.where(a < b, b, a), o.SMax, o.UMax),
    o.Abs: lambda m, a: m.magnitude(a), **_each(lambda m, a, b: m.magnitude(a - b), o.SAbd, o.UAbd),
    o.SAddSat: lambda m, a, b: m.signed(a + b), o.UAddSat: lambda m, a, b: m.unsigned(a + b),
    o.SSubSat: lambda m, a, b: m.signed(a - b), o.USubSat: lambda m, a, b: m.unsigned(a - b),
    **_each(lambda m, a, b: a + b >> 1, o.SAvg, o.UAvg), o.SSubHalf: lambda m, a, b: a - b >> 1,
    **_each(lambda m, a, b: a + b + 1 >> 1, o.SAvgUp, o.UAvgUp),
    o.Eq: lambda m, a, b: m.truth(a == b, a), o.Ne: lambda m, a, b: m.truth(a != b, a),
    **_each(lambda m, a, b: m.truth(a < b, a), o.SLt, o.ULt),
    **_each(lambda m, a, b: m.truth(a <= b, a), o.SLe, o.ULe),
    **_each(lambda m, a: a, o.SExt, o.ZExt, o.Trunc),
    o.SNarrowSat: lambda m, a: m.signed(a),
    **_each(lambda m, a: m.unsigned(a), o.UNarrowSat, o.SUNarrowSat),
}
# fmt: on


def compute(algebra, opcode, flags, source, bits, values, bounds=()):
    """The result of an op on inputs of `source` bits, and whether it makes poison of them."""
    m, is_signed = (
        Numbers(algebra, bits, [*zip(bounds[::2], bounds[1::2])]),
        opcode.reads_as != "unsigned",
    )
    room = max(source * (1 + (opcode in PRODUCTS)), bits) + 3
    numbers, poison = (
        [algebra.read(each, source, is_signed, room) for each in values],
        algebra.false,
    )
    if opcode in o.SHIFTS:
        count = algebra.read(values[1], source, False, room)
        poison, numbers[1] = count >= bits, count & bits - 1
    exact = MEANINGS[opcode](m, *numbers)
    if "nsw" in flags:
        poison |= m.signed(exact) != exact
    if "nuw" in flags:
        unsigned = MEANINGS[opcode](m, *(algebra.read(e, source, False, room) for e in values))
        poison |= m.unsigned(unsigned) != unsigned
    if "fits" in flags:
        total = numbers[0] + ((1 << numbers[1]) >> 1)
        poison |= (m.signed if is_signed else m.unsigned)(total) != total
    return algebra.wrap(exact, bits), poison


class Values:
    """Each value of some IR in one lane, with whether it is poison. `inputs` names the unknowns."""

    def __init__(self, algebra, inputs):
        self.algebra, self.inputs, self._known = algebra, inputs, {}

    def __call__(self, value, lane=0):
        if (value, lane) not in self._known:
            self._known[value, lane] = self._find(value, lane)
        return self._known[value, lane]

    def _find(self, value, lane):
        algebra, op, kind = self.algebra, value.owner, kind_of(value)
        if value in self.inputs:
            return algebra.input(f"{self.inputs[value]}{lane or ''}", kind.bits), algebra.false
        if (number := constant_of(value)) is not None:
            return algebra.constant(number, kind.bits), algebra.false
        if isinstance(op, vloop.IfOp):
            arms = (vloop.yield_of(arm).values[value.index] for arm in op.arms)
            return self._chosen(lane, op.condition, *arms)
        if op.opcode is o.Select:
            return self._chosen(lane, *op.inputs)
        if op.opcode in (o.Splat, o.Swizzle):
            return self(op.inputs[0], 0 if op.opcode is o.Splat else pattern_of(op)[lane])
        if op.opcode is o.FieldMask:
            return algebra.constant(-pattern_of(op)[lane], 1), algebra.false
        opcode, lanes = op.opcode, [(each, lane) for each in op.inputs]
        if opcode is o.CMulFixed:
            (x, y), odd = op.inputs, lane % 2
            opcode = o.PAIRED_PRODUCTS[odd == op.number("conjugates"), bool(op.number("rounds"))]
            lanes = [(x, lane), (y, lane - odd), (x, lane ^ 1), (y, lane - odd + 1)]
        values, poisons = zip(*(self(*each) for each in lanes))
        source = kind_of(op.inputs[0]).bits
        range_of = unsigned_range if opcode.reads_as == "unsigned" else signed_range
        bounds = [range_of(each) for each, _ in lanes] if opcode in PRODUCTS else []
        result, poison = compute(algebra, opcode, op.flags, source, kind.bits, values, bounds)
        poison = reduce(operator.or_, poisons, poison)
        if kind.bits == 1 and opcode in (o.And, o.Or):
            for each, is_poison in zip(values, poisons):
                poison &= is_poison | ((each == 0) if opcode is o.Or else (each != 0))
        return result, poison

    def _chosen(self, lane, *values):
        (test, bad), (a, a_bad), (b, b_bad) = (self(each, lane) for each in values)
        return self.algebra.where(test != 0, a, b), bad | self.algebra.where(
            test != 0, a_bad, b_bad
        )


def refines(old, new):
    """Whether the new value is the old one, wherever that is no poison."""
    return old[1] | (~new[1] & (old[0] == new[0]))


def algebra_for(inputs, root):
    """Every case is tried if there are few, and if no op under `root` is too wide for that."""
    widths = {name: kind_of(value).bits for value, name in inputs.items() if value.uses}
    ops = [op for op in root.walk() if isinstance(op, Primitive)]
    limits = {o.UMulHigh: 16, o.CMulFixed: 0}
    is_narrow = all(op.kind.bits <= limits.get(op.opcode, 32) for op in ops)
    is_small = is_narrow and sum(widths.values()) <= _MOST_CASES_BITS
    return Exhaustive(widths) if is_small else Symbolic()


def shape_of(root):
    """Equal for IR that differs only in its names and its lanes, and so needs only one proof."""
    numbers, shape = {}, []
    for op in root.walk():
        values = (*op.operands, *op.results)
        shape += [op.name, *(str(each) for each in op.properties.values() if op is not root)]
        shape += [(numbers.setdefault(e, len(numbers)), kind_of(e).bits) for e in values]
    return tuple(shape)
