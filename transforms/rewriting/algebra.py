"""Identities that hold at every level and for every target, on scalars and vectors alike.

Constants end up on the right. Rules keep `nsw` where it still holds, since addresses depend on it.
"""

from __future__ import annotations

import math

from xdsl.ir import BlockArgument, SSAValue

from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, i1, kind_of
from vdialects.dialects.opcodes import (
    OPCODES,
    Abs,
    Add,
    And,
    AnyLane,
    AShr,
    Bitcast,
    Eq,
    Extract,
    FAdd,
    FDiv,
    FLe,
    FLt,
    FMul,
    FNeg,
    FSub,
    LShr,
    MaxNum,
    MinNum,
    Mul,
    Ne,
    Neg,
    Not,
    Or,
    PtrAdd,
    SDiv,
    Select,
    SExt,
    Shl,
    SLe,
    SLt,
    SMax,
    SMin,
    Splat,
    SRem,
    Sub,
    Term,
    Trunc,
    UDiv,
    ULe,
    ULt,
    UMax,
    UMin,
    URem,
    Xor,
    ZExt,
)
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.analysis import ranges
from vdialects.transforms.analysis.ranges import is_nonnegative, signed_range, unsigned_range
from vdialects.transforms.rewriting.patterns import Rules, c, d, x, y, z

ALGEBRA = rule = Rules()


def _without_mask(op: Primitive) -> Term | None:
    if op.mask is None or constant_of(op.mask) != -1:
        return None
    return op.opcode(*op.inputs, **options_of(op, mask=None, passthrough=None))


def _constant_last(op: Primitive) -> Term | None:
    first, second, *rest = op.inputs
    if constant_of(first) is None or constant_of(second) is not None:
        return None
    return op.opcode(second, first, *rest, **options_of(op))


for opcode in OPCODES:
    if opcode.signature.masked_like is not None:
        rule(opcode(), _without_mask, when=lambda op: op.mask is not None, merges=True)
    if opcode.commutes:
        rule(opcode(c, x), _constant_last)

# Neutral and absorbing elements.
for opcode in (Add, Sub, Or, Xor, Shl, LShr, AShr, PtrAdd, UMax):
    rule(opcode(x, 0), x)
for opcode in (Mul, And, UMin):
    rule(opcode(x, 0), 0)
for opcode in (And, Or, SMin, SMax, UMin, UMax):
    rule(opcode(x, x), x)
for opcode in (Sub, Xor, Ne, SLt, ULt):
    rule(opcode(x, x), 0)
for opcode in (Eq, SLe, ULe):
    rule(opcode(x, x), -1)
for opcode in (Mul, SDiv, UDiv):
    rule(opcode(x, 1), x)
rule(And(x, -1), x)
rule(Or(x, -1), -1)
rule(And(x, Not(x)), 0)
rule(Or(x, Not(x)), -1)
rule(And(x, And(x, y, bind="inner")), lambda inner: inner.result)
rule(Mul(x, -1), Neg(x))

# Sums and constants.
rule(Sub(Add(x, y), y), x)
rule(Add(Sub(x, y), y), x)
rule(Sub(x, Sub(x, y)), y)
rule(Add(x, Neg(y)), Sub(x, y))
rule(Sub(x, Neg(y)), Add(x, y))
rule(
    Sub(x, c),
    lambda x, c, op, kind: Add(x, -c, flags=op.flags & {"nsw"} if kind.signed(-c) == -c else ()),
)
for opcode, combine in ((Add, int.__add__), (Mul, int.__mul__)):

    @rule.on(opcode(opcode(x, c, bind="inner"), d))
    def _merge_constants(
        x: SSAValue, c: int, d: int, op: Primitive, inner: Primitive, combine: object = combine
    ) -> Term:
        total = combine(c, d)  # pyright: ignore[reportCallIssue]
        exact = op.kind.signed(total) == total
        return op.opcode(x, total, flags=op.flags & inner.flags & {"nsw"} if exact else ())


rule(And(And(x, c), d), lambda x, c, d: And(x, c & d))
rule(Or(Or(x, c), d), lambda x, c, d: Or(x, c | d))
rule(Xor(Xor(x, c), d), lambda x, c, d: Xor(x, c ^ d))
for opcode in (Shl, LShr, AShr):
    rule(
        opcode(opcode(x, c), d),
        lambda op, x, c, d: op.opcode(x, c + d),
        when=lambda c, d, kind: c >= 0 and d >= 0 and c + d < kind.bits,
    )

# An i1 is a bit: its arithmetic is logic.
for pattern, logic in (
    (Add, Xor(x, y)), (Sub, Xor(x, y)), (Mul, And(x, y)),
    (UMin, And(x, y)), (SMax, And(x, y)), (UMax, Or(x, y)), (SMin, Or(x, y)),
):  # fmt: skip
    rule(pattern(x, y, kind=i1), logic)
for pattern, logic in (
    (Ne, Xor(x, y)), (Eq, Not(Xor(x, y))), (ULt, And(Not(x), y)), (SLt, And(x, Not(y))),
    (ULe, Or(Not(x), y)), (SLe, Or(x, Not(y))),
):  # fmt: skip
    rule(pattern(x, y), logic, when=lambda x: kind_of(x).bits == 1)

# Comparisons.
for opcode, opposite in ((Eq, Ne), (Ne, Eq), (SLt, SLe), (SLe, SLt), (ULt, ULe), (ULe, ULt)):
    rule(Not(opcode(x, y)), opposite(y, x))
rule(ULt(0, x), Ne(x, 0))
rule(ULe(x, 0), Eq(x, 0))
for opcode in (Eq, Ne):
    rule(opcode(Sub(x, y, once=True), 0), opcode(x, y))
rule(Ne(Sub(SMax(x, y), y), 0), SLt(y, x))
rule(Ne(SMax(x, y), y), SLt(y, x))
rule(Ne(SMax(x, c), c), lambda x, c: SLt(c, x))
rule(Ne(UMax(x, y), y), ULt(y, x))


@rule.on(*(opcode(x, y) for opcode in (Eq, Ne, SLt, SLe, ULt, ULe)))
def _decided_by_ranges(op: Primitive) -> int | None:
    range_of = unsigned_range if op.opcode in (ULt, ULe) else signed_range
    a, b = map(range_of, op.inputs)
    if op.opcode in (Eq, Ne):
        return -(op.opcode is Ne) if a.high < b.low or b.high < a.low else None
    strict = op.opcode in (SLt, ULt)
    return -1 if a.high + strict <= b.low else 0 if a.low + strict > b.high else None


@rule.on(SMin(x, y), SMax(x, y), UMin(x, y), UMax(x, y))
def _ordered_by_ranges(op: Primitive, x: SSAValue, y: SSAValue) -> SSAValue | None:
    range_of = signed_range if op.opcode in (SMin, SMax) else unsigned_range
    if range_of(x).high > range_of(y).low:
        return None
    return x if op.opcode in (SMin, UMin) else y


_UNSIGNED = {SLt: ULt, SLe: ULe}
for opcode in (Eq, Ne, SLt, SLe, ULt, ULe):
    for extend in (SExt, ZExt):
        narrow = _UNSIGNED.get(opcode, opcode) if extend is ZExt else opcode
        rule(opcode(extend(x), extend(y)), narrow(x, y), when=lambda x, y: kind_of(x) is kind_of(y))

        def _fits(x: SSAValue, c: int, signed: bool = extend is SExt) -> bool:
            return c == (kind_of(x).signed if signed else kind_of(x).unsigned)(c)

        rule(opcode(extend(x), c), narrow(x, c), when=_fits)
        rule(opcode(c, extend(x)), narrow(c, x), when=_fits)

# Selects.
rule(Select(-1, x, y), x)
rule(Select(0, x, y), y)
rule(Select(x, y, y), y)
rule(Select(Not(x), y, z), Select(x, z, y))
rule(Select(x, y, 0, kind=i1), And(x, y))
rule(Select(x, -1, y, kind=i1), Or(x, y))
rule(Select(x, 0, y, kind=i1), And(Not(x), y))
rule(Select(x, y, -1, kind=i1), Or(Not(x), y))
rule(Select(x, 1, 0), ZExt(x), when=lambda kind: kind.is_integer)
rule(Select(x, -1, 0), SExt(x), when=lambda kind: kind.is_integer)
rule(
    Select(x, Select(y, z, bind="inner", once=True)),
    lambda op, inner, x, y, z: Select(And(x, y), z, op.inputs[2]),
    when=lambda op, inner: op.inputs[2] is inner.inputs[2],
)
for comparisons, smaller, larger in (((SLt, SLe), SMin, SMax), ((ULt, ULe), UMin, UMax)):
    for opcode in comparisons:
        rule(Select(opcode(x, y), x, y), smaller(x, y), when=lambda kind: kind.is_integer)
        rule(Select(opcode(x, y), y, x), larger(x, y), when=lambda kind: kind.is_integer)
for pattern, clamp in (
    (Select(SLt(x, c), c, SMin(x, d)), SMax(SMin(x, d), c)),
    (Select(SLt(d, x), d, SMax(x, c)), SMin(SMax(x, c), d)),
):
    rule(pattern, clamp, when=lambda c, d: c <= d)
for opcode in (FLt, FLe):
    _UNORDERED = opcode(x, y, flags={"nnan", "nsz"})
    rule(Select(_UNORDERED, x, y), MinNum(x, y))
    rule(Select(_UNORDERED, y, x), MaxNum(x, y))
rule(Select(SLt(x, 0), Neg(x), x), Abs(x))
rule(Select(SLt(0, x), x, Neg(x)), Abs(x))
rule(Select(SLe(0, x), x, Neg(x)), Abs(x))
rule(Abs(x), x, when=lambda x: is_nonnegative(x))

# Changes of width.
rule(SExt(SExt(x)), SExt(x))
rule(SExt(ZExt(x)), ZExt(x))
rule(ZExt(ZExt(x)), ZExt(x))
rule(Trunc(Trunc(x)), Trunc(x))
# A narrow variable that C updates in int is updated in its own width.
for opcode in (Add, Sub, Mul, And, Or, Xor):
    for extend in (SExt, ZExt):
        rule(
            Trunc(opcode(extend(x), y, once=True)),
            opcode(x, Trunc(y)),
            when=lambda x, op: (
                kind_of(x) is op.kind and isinstance(x, BlockArgument) and not op.flags
            ),
        )


@rule.on(Trunc(SExt(x, bind="inner")), Trunc(ZExt(x, bind="inner")))
def _resize_once(b: Builder, x: SSAValue, kind: Kind, inner: Primitive) -> SSAValue:
    return b.resize(x, kind.bits, signed=inner.opcode is SExt)


@rule.on(SExt(Trunc(x, bind="inner")), ZExt(Trunc(x, bind="inner")))
def _undo_truncation(b: Builder, x: SSAValue, op: Primitive, inner: Primitive) -> SSAValue | None:
    signed = op.opcode is SExt
    return (
        b.resize(x, op.kind.bits, signed=signed)
        if ranges.never_wraps(inner, signed=signed)
        else None
    )


rule(Bitcast(x), x, when=lambda x, kind: kind_of(x) is kind)
rule(Bitcast(Bitcast(x)), x, when=lambda x, kind: kind_of(x) is kind and not kind.is_pointer)
rule(
    And(x, c),
    x,
    when=lambda x, c: c > 0 and c & c + 1 == 0 and ranges.fits(x, c.bit_length(), signed=False),
)

# Division.
for opcode, unsigned in ((SDiv, UDiv), (SRem, URem)):
    rule(opcode(x, y), unsigned(x, y), when=lambda x, y: is_nonnegative(x) and is_nonnegative(y))
rule(URem(x, y), And(x, Add(y, -1)), when=lambda y: ranges.is_power_of_two_or_zero(y))
rule(
    UDiv(x, c),
    lambda x, c, kind: LShr(x, kind.unsigned(c).bit_length() - 1),
    when=lambda c, kind: kind.unsigned(c).bit_count() == 1,
)

# Floats: only what is exact for every input.
rule(FAdd(x, -0.0), x)
rule(FAdd(x, 0.0, flags={"nsz"}), x)
rule(FSub(x, 0.0), x)
rule(FSub(-0.0, x), FNeg(x))
rule(FMul(x, 1.0), x)
rule(FNeg(FNeg(x)), x)
rule(FAdd(x, FNeg(y)), lambda x, y, op: FSub(x, y, flags=op.flags))


@rule.on(FDiv(x, c))
def _multiply_by_reciprocal(x: SSAValue, c: float, op: Primitive) -> Expression | None:
    moderate = 2.0**-100 < abs(c) < 2.0**100
    exact = abs(math.frexp(c)[0]) == 0.5
    return FMul(x, 1 / c, flags=op.flags) if moderate and (exact or "arcp" in op.flags) else None


rule(Extract(Splat(x), y), x)
rule(AnyLane(Splat(x)), x)
