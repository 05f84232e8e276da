"""Arithmetic on integers, and what floats share with them."""

from __future__ import annotations

from functools import partial

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Expression
from vdialects.frontend.c.sve.rows import (
    FLOATS,
    INTEGERS,
    LETTERS,
    NUMBERS,
    SIGNED,
    UNSIGNED,
    Element,
    Formula,
    elements,
    row,
)
from vdialects.frontend.c.sve.site import (
    Site,
    by_opcode,
    in_each_segment,
    predicated,
    segment_lanes,
)

UNARY, BINARY, TERNARY = "<t>(<t>)", "<t>(<t>, <t|n>)", "<t>(<t>, <t>, <t|n>)"
add, subtract = by_opcode(o.Add, o.Add, o.FAdd), by_opcode(o.Sub, o.Sub, o.FSub)
multiply, _negate = by_opcode(o.Mul, o.Mul, o.FMul), by_opcode(o.Neg, o.Neg, o.FNeg)
_add_clamped, _subtract_clamped = by_opcode(o.SAddSat, o.UAddSat), by_opcode(o.SSubSat, o.USubSat)
distance = by_opcode(o.SAbd, o.UAbd, lambda x, y: o.FAbs(o.FSub(x, y)))


def _reversed(formula: Formula) -> Formula:
    return lambda s, x, y: formula(s, y, x)


def _divide(s: Site, x: SSAValue, y: SSAValue) -> Expression:
    """By 0 it gives 0, and by -1 it wraps. So for both, the product is the quotient."""
    if s.kind.is_float:
        return o.FDiv(x, y)
    divides = s(o.ULt(1, o.Add(y, 1)) if s.is_signed else o.Ne(y, 0))
    quotient = s(s.by_type(o.SDiv, o.UDiv)(x, y, mask=s(o.And(s.builder.mask, divides, mask=None))))
    return o.Select(divides, quotient, o.Mul(x, y) if s.is_signed else 0)


def add_product(s: Site, total: Expression, x: SSAValue, y: SSAValue) -> Expression:
    return o.Fma(x, y, total) if s.kind.is_float else o.Add(total, o.Mul(x, y))


def subtract_product(s: Site, total: Expression, x: SSAValue, y: SSAValue) -> Expression:
    return o.Fma(o.FNeg(x), y, total) if s.kind.is_float else o.Sub(total, o.Mul(x, y))


def _shift_out(shift: o.Opcode) -> Formula:
    return lambda s, x, count: o.Select(o.ULt(count, s.bits), shift(x, count), 0)


def shift_by(s: Site, x: SSAValue, count: int) -> Expression:
    """To the right, by up to the width."""
    if s.is_signed:
        return o.AShr(x, min(count, s.bits - 1))
    return o.LShr(x, count) if count < s.bits else 0


def _divide_by_power(s: Site, x: SSAValue, count: int) -> Expression:
    bias = o.LShr(o.AShr(x, s.bits - 1), s.bits - count)
    return o.AShr(o.Add(x, bias), count) if count < s.bits else 0


def shift_rounding(s: Site, x: SSAValue, count: int) -> Expression:
    if count < s.bits:
        return s.by_type(o.AShrRound, o.LShrRound)(x, count)
    return 0 if s.is_signed else o.LShr(x, count - 1)


def _subtract_halving(s: Site, x: SSAValue, y: SSAValue) -> Expression:
    """Flipping the top bits makes unsigned numbers signed, and keeps their difference."""
    return o.SSubHalf(*(it if s.is_signed else o.Xor(it, 1 << s.bits - 1) for it in (x, y)))


def _up_to_width(element: Element) -> range:
    return range(1, element.bits + 1)


def _reverse_units(s: Site, x: SSAValue, unit: int) -> Expression:
    while unit < s.bits:
        low = s.kind.unsigned(-1) // ((1 << unit) + 1)
        x, unit = s(o.Or(o.Shl(o.And(x, low), unit), o.And(o.LShr(x, unit), low))), 2 * unit
    return x


def _extend_low(s: Site, x: SSAValue, bits: int) -> Expression:
    return s.resize(s.resize(x, bits), s.bits, signed=s.is_signed)


for _stem, _elements, _signature, _formula in (
    ("add", NUMBERS, BINARY, add),
    ("sub", NUMBERS, BINARY, subtract),
    ("subr", NUMBERS, BINARY, _reversed(subtract)),
    ("mul", NUMBERS, BINARY, multiply),
    ("mulh", INTEGERS, BINARY, by_opcode(o.SMulHigh, o.UMulHigh)),
    ("div", [*elements("su", 32), *FLOATS], BINARY, _divide),
    ("divr", [*elements("su", 32), *FLOATS], BINARY, _reversed(_divide)),
    ("abd", NUMBERS, BINARY, distance),
    ("min", NUMBERS, BINARY, by_opcode(o.SMin, o.UMin, o.Minimum)),
    ("max", NUMBERS, BINARY, by_opcode(o.SMax, o.UMax, o.Maximum)),
    ("mla", NUMBERS, TERNARY, add_product),
    ("mls", NUMBERS, TERNARY, subtract_product),
    ("mad", NUMBERS, TERNARY, lambda s, x, y, z: add_product(s, z, x, y)),
    ("msb", NUMBERS, TERNARY, lambda s, x, y, z: subtract_product(s, z, x, y)),
    ("nmla", FLOATS, TERNARY, lambda s, z, x, y: subtract_product(s, o.FNeg(z), x, y)),
    ("nmls", FLOATS, TERNARY, lambda s, z, x, y: add_product(s, o.FNeg(z), x, y)),
    ("nmad", FLOATS, TERNARY, lambda s, x, y, z: subtract_product(s, o.FNeg(z), x, y)),
    ("nmsb", FLOATS, TERNARY, lambda s, x, y, z: add_product(s, o.FNeg(z), x, y)),
    ("neg", [*SIGNED, *FLOATS], UNARY, _negate),
    ("abs", [*SIGNED, *FLOATS], UNARY, by_opcode(o.Abs, None, o.FAbs)),
    ("and", INTEGERS, BINARY, by_opcode(o.And)),
    ("orr", INTEGERS, BINARY, by_opcode(o.Or)),
    ("eor", INTEGERS, BINARY, by_opcode(o.Xor)),
    ("bic", INTEGERS, BINARY, lambda s, x, y: o.And(x, o.Not(y))),
    ("not", INTEGERS, UNARY, by_opcode(o.Not)),
    ("cnot", INTEGERS, UNARY, lambda s, x: o.ZExt(s(o.Eq(x, 0)))),
    ("lsl", INTEGERS, "<t>(<t>, <u|n>)", _shift_out(o.Shl)),
    ("lsr", UNSIGNED, "<t>(<t>, <u|n>)", _shift_out(o.LShr)),
    ("asr", SIGNED, "<t>(<t>, <u|n>)", lambda s, x, count: o.AShr(x, o.UMin(count, s.bits - 1))),
    ("clz", INTEGERS, "<u>(<t>)", by_opcode(o.Ctlz)),
    ("cls", SIGNED, "<u>(<t>)", lambda s, x: o.Sub(o.Ctlz(o.Xor(x, o.AShr(x, s.bits - 1))), 1)),
    ("cnt", NUMBERS, "<u>(<t>)", lambda s, x: o.Ctpop(s.view(x, s.integers))),
    ("rbit", INTEGERS, UNARY, partial(_reverse_units, unit=1)),
    # SVE2 has these.
    ("qadd", INTEGERS, BINARY, _add_clamped),
    ("qsub", INTEGERS, BINARY, _subtract_clamped),
    ("qsubr", INTEGERS, BINARY, _reversed(_subtract_clamped)),
    ("qneg", SIGNED, UNARY, lambda s, x: o.SSubSat(0, x)),
    ("qabs", SIGNED, UNARY, lambda s, x: o.SMax(x, o.SSubSat(0, x))),
    ("hadd", INTEGERS, BINARY, by_opcode(o.SAvg, o.UAvg)),
    ("hsub", INTEGERS, BINARY, _subtract_halving),
    ("rhadd", INTEGERS, BINARY, by_opcode(o.SAvgUp, o.UAvgUp)),
):
    predicated(f"sv{_stem}[_{{t}}]", _elements, _signature, _formula)

for _bits in (8, 16, 32):
    _name, _wider = f"{LETTERS[_bits]}[_{{t}}]", elements("su", 2 * _bits)
    predicated(f"svrev{_name}", _wider, UNARY, partial(_reverse_units, unit=_bits))
    predicated(f"svext{_name}", _wider, UNARY, partial(_extend_low, bits=_bits))
predicated("svasrd[_n_{t}]", SIGNED, "<t>(<t>, #)", _divide_by_power, constants=_up_to_width)
predicated("svrshr[_n_{t}]", INTEGERS, "<t>(<t>, #)", shift_rounding, constants=_up_to_width)

row("svqadd[_{t}]", INTEGERS, BINARY, _add_clamped)
row("svqsub[_{t}]", INTEGERS, BINARY, _subtract_clamped)
row("svqdmulh[_{t}]", SIGNED, BINARY, by_opcode(o.SMulFixed))
row("svqrdmulh[_{t}]", SIGNED, BINARY, by_opcode(o.SMulFixedRound))
row("svaba[_{t}]", INTEGERS, TERNARY, lambda s, z, x, y: o.Add(z, distance(s, x, y)))
row("sveor3[_{t}]", INTEGERS, TERNARY, lambda s, x, y, z: o.Xor(o.Xor(x, y), z))
row("svbcax[_{t}]", INTEGERS, TERNARY, lambda s, x, y, z: o.Xor(x, o.And(y, o.Not(z))))
row("svbsl[_{t}]", INTEGERS, TERNARY, lambda s, x, y, z: o.Or(o.And(x, z), o.And(y, o.Not(z))))
row(
    "svsra[_n_{t}]",
    INTEGERS,
    "<t>(<t>, <t>, #)",
    lambda s, z, x, count: o.Add(z, shift_by(s, x, count)),
    _up_to_width,
)


def _by_lane(formula: Formula) -> Formula:
    return lambda s, *given: formula(s, *given[:-2], s(in_each_segment(s, *given[-2:])))


for _stem, _signature, _formula in (
    ("mul", "<t>(<t>, <t>, #)", multiply),
    ("mla", "<t>(<t>, <t>, <t>, #)", add_product),
    ("mls", "<t>(<t>, <t>, <t>, #)", subtract_product),
):
    row(
        f"sv{_stem}_lane[_{{t}}]",
        elements("suf", 16),
        _signature,
        _by_lane(_formula),
        segment_lanes,
    )
