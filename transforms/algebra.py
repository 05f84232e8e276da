"""Identities that hold at every level and for every target, on scalars and vectors alike.

Constants end up on the right. Rules keep `nsw` where it still holds, since addresses depend on it.
"""

from __future__ import annotations

import math
from functools import reduce

from xdsl.ir import BlockArgument, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, f16, i1, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis import ranges
from vdialects.transforms.analysis.ranges import is_nonnegative, signed_range, unsigned_range
from vdialects.transforms.expanding.counts import size_of
from vdialects.transforms.rewriting.patterns import Rules, c, d, x, y, z

AT_ANY_WIDTH = rule = Rules()
"""The first few, which hold for an `index` before it has its width."""


def _without_mask(op: Primitive) -> Term:
    return op.opcode(*op.inputs, **options_of(op, mask=None, passthrough=None))


def _constant_last(op: Primitive) -> Term | None:
    first, second, *rest = op.inputs
    if constant_of(first) is None or constant_of(second) is not None:
        return None
    return op.opcode(second, first, *rest, **options_of(op))


for opcode in o.OPCODES:
    if opcode.signature.masked_like is not None and opcode.effect is not o.Effect.UNKNOWN:
        rule(opcode(mask=-1), _without_mask, merges=True)
    if opcode.commutes:
        rule(opcode(c, x), _constant_last)

# Neutral and absorbing elements.
for opcode in (o.Add, o.Sub, o.Or, o.Xor, o.Shl, o.LShr, o.AShr, o.PtrAdd, o.UMax):
    rule(opcode(x, 0), x)
for opcode in (o.Mul, o.And, o.UMin):
    rule(opcode(x, 0), 0)
for opcode in (o.And, o.Or, o.SMin, o.SMax, o.UMin, o.UMax):
    rule(opcode(x, x), x)
for opcode in (o.Sub, o.Xor, o.Ne, o.SLt, o.ULt):
    rule(opcode(x, x), 0)
for opcode in (o.Eq, o.SLe, o.ULe):
    rule(opcode(x, x), -1)
for opcode in (o.Mul, o.SDiv, o.UDiv):
    rule(opcode(x, 1), x)
rule(o.And(x, -1), x)
rule(o.Or(x, -1), -1)
rule(o.And(x, o.Not(x)), 0)
rule(o.Or(x, o.Not(x)), -1)
rule(o.And(x, o.And(x, y, bind="inner")), lambda inner: inner.result)
rule(o.Mul(x, -1), o.Neg(x))

ALGEBRA = rule = Rules(AT_ANY_WIDTH)

# Sums and constants.
rule(o.Sub(o.Add(x, y), y), x)
rule(o.Add(o.Sub(x, y), y), x)
rule(o.Sub(x, o.Sub(x, y)), y)
rule(
    o.Add(x, o.Sub(0, y, bind="negated")),
    lambda x, y, op, negated: o.Sub(x, y, flags=op.flags & negated.flags & {"nsw"}),
)
rule(o.Sub(x, o.Neg(y)), o.Add(x, y))
rule(
    o.Sub(x, c),
    lambda x, c, op, kind: o.Add(x, -c, flags=op.flags & {"nsw"} if kind.signed(-c) == -c else ()),
)
for opcode, combine in ((o.Add, int.__add__), (o.Mul, int.__mul__)):

    @rule.on(opcode(opcode(x, c, bind="inner"), d))
    def _merge_constants(
        x: SSAValue, c: int, d: int, op: Primitive, inner: Primitive, combine: object = combine
    ) -> Term:
        total = combine(c, d)  # pyright: ignore[reportCallIssue]
        exact = op.kind.signed(total) == total
        return op.opcode(x, total, flags=op.flags & inner.flags & {"nsw"} if exact else ())


rule(o.And(o.And(x, c), d), lambda x, c, d: o.And(x, c & d))
rule(o.Or(o.Or(x, c), d), lambda x, c, d: o.Or(x, c | d))
rule(o.Xor(o.Xor(x, c), d), lambda x, c, d: o.Xor(x, c ^ d))
for opcode in (o.Shl, o.LShr, o.AShr):
    rule(
        opcode(opcode(x, c), d),
        lambda op, x, c, d: op.opcode(x, c + d),
        when=lambda c, d, kind: c >= 0 and d >= 0 and c + d < kind.bits,
    )

# The copies of an unrolled loop's index then share their quotient.
rule(
    o.LShr(o.Add(x, c), d),
    o.LShr(x, d),
    when=lambda x, c, d: c > 0 and c.bit_length() <= d and c < 1 << ranges.trailing_zeros(x),
)

# An i1 is a bit: its arithmetic is logic.
for pattern, logic in (
    (o.Add, o.Xor(x, y)), (o.Sub, o.Xor(x, y)), (o.Mul, o.And(x, y)),
    (o.UMin, o.And(x, y)), (o.SMax, o.And(x, y)), (o.UMax, o.Or(x, y)), (o.SMin, o.Or(x, y)),
):  # fmt: skip
    rule(pattern(x, y, kind=i1), logic)
for pattern, logic in (
    (o.Ne, o.Xor(x, y)), (o.Eq, o.Not(o.Xor(x, y))), (o.ULt, o.And(o.Not(x), y)),
    (o.SLt, o.And(x, o.Not(y))), (o.ULe, o.Or(o.Not(x), y)), (o.SLe, o.Or(x, o.Not(y))),
):  # fmt: skip
    rule(pattern(x, y), logic, when=lambda x: kind_of(x).bits == 1)

for opcode in (o.And, o.Or, o.Xor):
    rule(
        opcode(o.ZExt(x), o.ZExt(y)),
        lambda b, op, x, y: o.ZExt(b(op.opcode(x, y))),
        when=lambda x, y: kind_of(x).bits == kind_of(y).bits == 1,
    )

# Comparisons.
for opcode, opposite in (
    (o.Eq, o.Ne),
    (o.Ne, o.Eq),
    (o.SLt, o.SLe),
    (o.SLe, o.SLt),
    (o.ULt, o.ULe),
    (o.ULe, o.ULt),
):
    rule(o.Not(opcode(x, y)), opposite(y, x))
rule(o.ULt(0, x), o.Ne(x, 0))
rule(o.ULe(x, 0), o.Eq(x, 0))
for opcode in (o.Eq, o.Ne):
    rule(opcode(o.Sub(x, y, once=True), 0), opcode(x, y))
rule(o.Ne(o.Sub(o.SMax(x, y), y), 0), o.SLt(y, x))
rule(o.Ne(o.SMax(x, c), c), lambda x, c: o.SLt(c, x))
for smaller, larger, below, at_most in (
    (o.SMin, o.SMax, o.SLt, o.SLe),
    (o.UMin, o.UMax, o.ULt, o.ULe),
):
    rule(o.Ne(larger(x, y), y), below(y, x))
    # A test for zero is cheaper than an order.
    for pattern, order in (
        (o.Ne(smaller(x, y), y), below(x, y)),
        (o.Eq(larger(x, y), y), at_most(x, y)),
        (o.Eq(smaller(x, y), y), at_most(y, x)),
    ):
        rule(pattern, order, when=lambda y: constant_of(y) != 0)
for opcode in (o.SLt, o.SLe):
    _DIFFERENCE = o.Sub(x, y, flags={"nsw"}, once=True)
    rule(opcode(0, _DIFFERENCE), opcode(y, x))
    rule(opcode(_DIFFERENCE, 0), opcode(x, y))


@rule.on(*(opcode() for opcode in (o.Eq, o.Ne, o.SLt, o.SLe, o.ULt, o.ULe)))
def _decided_by_ranges(op: Primitive) -> int | None:
    range_of = unsigned_range if op.opcode in (o.ULt, o.ULe) else signed_range
    a, b = map(range_of, op.inputs)
    if op.opcode in (o.Eq, o.Ne):
        return -(op.opcode is o.Ne) if a.high < b.low or b.high < a.low else None
    strict = op.opcode in (o.SLt, o.ULt)
    return -1 if a.high + strict <= b.low else 0 if a.low + strict > b.high else None


@rule.on(o.SMin(), o.SMax(), o.UMin(), o.UMax())
def _ordered_by_ranges(op: Primitive) -> SSAValue | None:
    range_of = signed_range if op.opcode in (o.SMin, o.SMax) else unsigned_range
    a, b = map(range_of, op.inputs)
    if a.high > b.low and b.high > a.low:
        return None
    smaller, larger = op.inputs if a.high <= b.low else op.inputs[::-1]
    return smaller if op.opcode in (o.SMin, o.UMin) else larger


_UNSIGNED = {o.SLt: o.ULt, o.SLe: o.ULe}
for opcode in (o.Eq, o.Ne, o.SLt, o.SLe, o.ULt, o.ULe):
    for extend in (o.SExt, o.ZExt):
        narrow = _UNSIGNED.get(opcode, opcode) if extend is o.ZExt else opcode
        rule(opcode(extend(x), extend(y)), narrow(x, y), when=lambda x, y: kind_of(x) is kind_of(y))

        def _fits(x: SSAValue, c: int, signed: bool = extend is o.SExt) -> bool:
            return c == (kind_of(x).signed if signed else kind_of(x).unsigned)(c)

        rule(opcode(extend(x), c), narrow(x, c), when=_fits)
        if not opcode.commutes:
            rule(opcode(c, extend(x)), narrow(c, x), when=_fits)

# Selects.
rule(o.Select(-1, x, y), x)
rule(o.Select(0, x, y), y)
rule(o.Select(x, y, y), y)
rule(o.Select(o.Not(x), y, z), o.Select(x, z, y))
rule(o.Select(x, y, 0, kind=i1), o.And(x, y))
rule(o.Select(x, -1, y, kind=i1), o.Or(x, y))
rule(o.Select(x, 0, y, kind=i1), o.And(o.Not(x), y))
rule(o.Select(x, y, -1, kind=i1), o.Or(o.Not(x), y))
rule(o.Select(x, 1, 0), o.ZExt(x), when=lambda kind: kind.is_integer)
rule(o.Select(x, -1, 0), o.SExt(x), when=lambda kind: kind.is_integer)
rule(
    o.Select(x, o.Select(y, z, bind="inner", once=True)),
    lambda op, inner, x, y, z: o.Select(o.And(x, y), z, op.inputs[2]),
    when=lambda op, inner: op.inputs[2] is inner.inputs[2],
)
for comparisons, smaller, larger in (
    ((o.SLt, o.SLe), o.SMin, o.SMax),
    ((o.ULt, o.ULe), o.UMin, o.UMax),
):
    for opcode in comparisons:
        rule(o.Select(opcode(x, y), x, y), smaller(x, y), when=lambda kind: kind.is_integer)
        rule(o.Select(opcode(x, y), y, x), larger(x, y), when=lambda kind: kind.is_integer)


@rule.on(
    *(o.Select(test(x, c, bind="test")) for test in (o.SLt, o.SLe, o.ULt, o.ULe)),
    *(o.Select(test(c, x, bind="test")) for test in (o.SLt, o.SLe, o.ULt, o.ULe)),
    when=lambda x, kind: kind_of(x) is kind and kind.is_integer,
)
def _clamp(op: Primitive, test: Primitive, x: SSAValue, c: int, kind: Kind) -> Term | None:
    """One side of a constant gives that constant. The other gives `x`, perhaps clamped too."""
    is_signed, is_first = test.opcode.reads_as == "signed", test.inputs[0] is x
    read = kind.signed if is_signed else kind.unsigned
    last_low = read(c) - ((test.opcode in (o.SLt, o.ULt)) is is_first)
    low, high = op.inputs[1:] if is_first else op.inputs[:0:-1]
    smaller, larger = (o.SMin, o.SMax) if is_signed else (o.UMin, o.UMax)
    for limit, rest, outer, inner, sign in (
        (low, high, larger, smaller, 1),
        (high, low, smaller, larger, -1),
    ):
        if (bound := constant_of(limit)) is None or read(bound) - last_low not in (0, 1):
            continue
        other = producer(rest, inner)
        far = constant_of(other.inputs[1]) if other and other.inputs[0] is x else None
        if rest is x or (far is not None and sign * (read(far) - read(bound)) >= 0):
            return outer(rest, limit)
    return None


for opcode in (o.FLt, o.FLe):
    _UNORDERED = opcode(x, y, flags={"nnan", "nsz"})
    rule(o.Select(_UNORDERED, x, y), o.MinNum(x, y))
    rule(o.Select(_UNORDERED, y, x), o.MaxNum(x, y))
rule(o.Select(o.SLt(x, 0), o.Neg(x), x), o.Abs(x))
rule(o.Select(o.SLt(0, x), x, o.Neg(x)), o.Abs(x))
rule(o.Select(o.SLe(0, x), x, o.Neg(x)), o.Abs(x))
rule(o.Abs(x), x, when=lambda x: is_nonnegative(x))

# Changes of width.
rule(o.SExt(o.SExt(x)), o.SExt(x))
rule(o.SExt(o.ZExt(x)), o.ZExt(x))
rule(o.ZExt(o.ZExt(x)), o.ZExt(x))
rule(o.Trunc(o.Trunc(x)), o.Trunc(x))
rule(
    o.Sub(o.Trunc(o.Add(x, y), flags={"nsw"}), o.Trunc(x, flags={"nsw"}), flags={"nsw"}),
    o.Trunc(y, flags={"nsw"}),
)
rule(
    o.Trunc(o.And(x, c, once=True)),
    lambda b, x, c, kind: o.And(b(o.Trunc(x), kind), c),
    when=lambda x, kind: isinstance(x, BlockArgument) and kind.bits > 1,
)
# A narrow variable that C updates in int is updated in its own width.
for opcode in (o.Add, o.Sub, o.Mul, o.And, o.Or, o.Xor):
    for extend in (o.SExt, o.ZExt):
        rule(
            o.Trunc(opcode(extend(x), y, once=True)),
            opcode(x, o.Trunc(y)),
            when=lambda x, op: (
                kind_of(x) is op.kind and isinstance(x, BlockArgument) and not op.flags
            ),
        )
for extend in (o.SExt, o.ZExt):
    rule(
        o.Trunc(o.Select(z, extend(x), extend(y), once=True)),
        o.Select(z, x, y),
        when=lambda x, y, kind: kind_of(x) is kind_of(y) is kind,
    )


@rule.on(o.Trunc(o.SExt(x, bind="inner")), o.Trunc(o.ZExt(x, bind="inner")))
def _resize_once(b: Builder, x: SSAValue, kind: Kind, inner: Primitive) -> SSAValue:
    return b.resize(x, kind.bits, signed=inner.opcode is o.SExt)


@rule.on(o.SExt(o.Trunc(x, bind="inner")), o.ZExt(o.Trunc(x, bind="inner")))
def _undo_truncation(b: Builder, x: SSAValue, op: Primitive, inner: Primitive) -> SSAValue | None:
    signed = op.opcode is o.SExt
    return (
        b.resize(x, op.kind.bits, signed=signed)
        if ranges.never_wraps(inner, signed=signed)
        else None
    )


rule(o.Bitcast(x), x, when=lambda x, kind: kind_of(x) is kind)
rule(o.Bitcast(o.Bitcast(x)), x, when=lambda x, kind: kind_of(x) is kind and not kind.is_pointer)
rule(
    o.And(x, c),
    x,
    when=lambda x, c: c > 0 and c & c + 1 == 0 and ranges.fits(x, c.bit_length(), signed=False),
)
rule(o.And(x, c), 0, when=lambda x, c: c > 0 and c.bit_length() <= ranges.trailing_zeros(x))


# Distances between pointers, and their counts of elements.


@rule.on(o.Sub(o.Bitcast(o.PtrAdd(bind="last")), o.Bitcast(x)))
def _distance_from_base(last: Primitive, x: SSAValue) -> Expression | None:
    offsets, added = list[Expression](), last
    while added is not None:
        offsets.append(added.inputs[1])
        if added.inputs[0] is x:
            return reduce(o.Add, offsets)
        added = producer(added.inputs[0], o.PtrAdd)
    return None


rule(o.AShr(o.Mul(x, d, flags={"nsw"}), c), x, when=lambda c, d: 0 < c < 63 and d == 1 << c)
rule(
    o.Mul(o.AShr(x, c), d),
    x,
    when=lambda x, c, d: 0 < c <= ranges.trailing_zeros(x) and d == 1 << c,
)

# Division.
for opcode, unsigned in ((o.SDiv, o.UDiv), (o.SRem, o.URem)):
    rule(opcode(x, y), unsigned(x, y), when=lambda x, y: is_nonnegative(x) and is_nonnegative(y))
rule(o.URem(x, y), o.And(x, o.Add(y, -1)), when=lambda y: ranges.is_power_of_two_or_zero(y))
rule(
    o.UDiv(x, c),
    lambda x, c, kind: o.LShr(x, kind.unsigned(c).bit_length() - 1),
    when=lambda c, kind: kind.unsigned(c).bit_count() == 1,
)

# Floats: only what is exact for every input.
rule(o.FAdd(x, -0.0), x)
rule(o.FAdd(x, 0.0, flags={"nsz"}), x)
rule(o.FSub(x, 0.0), x)
rule(o.FSub(-0.0, x), o.FNeg(x))
rule(o.FMul(x, 1.0), x)
rule(o.FNeg(o.FNeg(x)), x)
rule(o.FAdd(x, o.FNeg(y)), lambda x, y, op: o.FSub(x, y, flags=op.flags))


def _unextended(value: SSAValue, kind: Kind) -> SSAValue | float | None:
    """The value of `kind` that it is an extension of."""
    if (pattern := constant_of(value)) is not None:
        number = kind_of(value).decode(pattern)
        return number if kind.decode(kind.encode(number)) == number else None
    extension = producer(value, o.FExt)
    return extension.inputs[0] if extension and kind_of(extension.inputs[0]) is kind else None


@rule.on(
    *(
        o.FNarrow(opcode(bind="inner", once=True))
        for opcode in (o.FAdd, o.FSub, o.FMul, o.FDiv, o.Sqrt, o.FNeg, o.FAbs, o.MinNum, o.MaxNum)
    )
)
def _compute_narrow(inner: Primitive, kind: Kind) -> Term | None:
    """A wider float has enough digits that rounding twice changes nothing."""
    inputs = [_unextended(value, kind) for value in inner.inputs]
    return None if None in inputs else inner.opcode(*inputs, flags=inner.flags)


@rule.on(
    *(compare(o.FExt(x), y) for compare in o.FLOAT_COMPARISONS),
    *(compare(y, o.FExt(x)) for compare in (o.FLt, o.FLe)),
)
def _compare_narrow(op: Primitive, x: SSAValue) -> Term | None:
    inputs = [_unextended(value, kind_of(x)) for value in op.inputs]
    return None if None in inputs else op.opcode(*inputs, flags=op.flags)


rule(o.FNarrow(o.FExt(x)), x, when=lambda x, kind: kind.is_half and kind_of(x) is kind)


@rule.on(o.FDiv(x, c))
def _multiply_by_reciprocal(x: SSAValue, c: float, op: Primitive) -> Expression | None:
    limit = 2.0 ** (14 if op.kind.element is f16 else 100)
    moderate = 1 / limit < abs(c) < limit
    exact = abs(math.frexp(c)[0]) == 0.5
    return o.FMul(x, 1 / c, flags=op.flags) if moderate and (exact or "arcp" in op.flags) else None


rule(o.Extract(o.Splat(x), y), x)
rule(o.AnyLane(o.Splat(x)), x)


@rule.on(o.LaneMask(x, y))
def _covers_all_lanes(x: SSAValue, y: SSAValue, kind: Kind) -> int | None:
    first, end = size_of(x), size_of(y)
    if first is None or end is None:
        return None
    return -1 if (first + kind.vector_lanes.size).known_at_most(end) else None
