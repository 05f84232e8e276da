"""Arithmetic on integers, and what floats share with them."""

from __future__ import annotations

from functools import partial

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Expression
from vdialects.dialects.kinds import kind_of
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
_add, _subtract = by_opcode(o.Add, o.Add, o.FAdd), by_opcode(o.Sub, o.Sub, o.FSub)
_multiply, _negate = by_opcode(o.Mul, o.Mul, o.FMul), by_opcode(o.Neg, o.Neg, o.FNeg)
_add_clamped, _subtract_clamped = by_opcode(o.SAddSat, o.UAddSat), by_opcode(o.SSubSat, o.USubSat)
_distance = by_opcode(o.SAbd, o.UAbd, lambda x, y: o.FAbs(o.FSub(x, y)))


def _reversed(formula: Formula) -> Formula:
    return lambda s, x, y: formula(s, y, x)


def _divide(s: Site, x: SSAValue, y: SSAValue) -> Expression:
    """By 0 it gives 0, and by -1 it wraps. So for both, the product is the quotient."""
    if s.kind.is_float:
        return o.FDiv(x, y)
    divides = s(o.ULt(1, o.Add(y, 1)) if s.is_signed else o.Ne(y, 0))
    quotient = s(s.by_type(o.SDiv, o.UDiv)(x, y, mask=s(o.And(s.builder.mask, divides, mask=None))))
    return o.Select(divides, quotient, o.Mul(x, y) if s.is_signed else 0)


def _add_product(s: Site, total: Expression, x: SSAValue, y: SSAValue) -> Expression:
    return o.Fma(x, y, total) if s.kind.is_float else o.Add(total, o.Mul(x, y))


def _subtract_product(s: Site, total: Expression, x: SSAValue, y: SSAValue) -> Expression:
    return o.Fma(o.FNeg(x), y, total) if s.kind.is_float else o.Sub(total, o.Mul(x, y))


def _shift_out(shift: o.Opcode) -> Formula:
    return lambda s, x, count: o.Select(o.ULt(count, s.bits), shift(x, count), 0)


def _shift_by(s: Site, x: SSAValue, count: int) -> Expression:
    """To the right, by up to the width."""
    if s.is_signed:
        return o.AShr(x, min(count, s.bits - 1))
    return o.LShr(x, count) if count < s.bits else 0


def _divide_by_power(s: Site, x: SSAValue, count: int) -> Expression:
    bias = o.LShr(o.AShr(x, s.bits - 1), s.bits - count)
    return o.AShr(o.Add(x, bias), count) if count < s.bits else 0


def _shift_rounding(s: Site, x: SSAValue, count: int) -> Expression:
    return o.Add(s(_shift_by(s, x, count), s.kind), o.And(o.LShr(x, count - 1), 1))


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
    ("add", NUMBERS, BINARY, _add),
    ("sub", NUMBERS, BINARY, _subtract),
    ("subr", NUMBERS, BINARY, _reversed(_subtract)),
    ("mul", NUMBERS, BINARY, _multiply),
    ("mulh", INTEGERS, BINARY, by_opcode(o.SMulHigh, o.UMulHigh)),
    ("div", [*elements("su", 32), *FLOATS], BINARY, _divide),
    ("divr", [*elements("su", 32), *FLOATS], BINARY, _reversed(_divide)),
    ("abd", NUMBERS, BINARY, _distance),
    ("min", NUMBERS, BINARY, by_opcode(o.SMin, o.UMin, o.Minimum)),
    ("max", NUMBERS, BINARY, by_opcode(o.SMax, o.UMax, o.Maximum)),
    ("mla", NUMBERS, TERNARY, _add_product),
    ("mls", NUMBERS, TERNARY, _subtract_product),
    ("mad", NUMBERS, TERNARY, lambda s, x, y, z: _add_product(s, z, x, y)),
    ("msb", NUMBERS, TERNARY, lambda s, x, y, z: _subtract_product(s, z, x, y)),
    ("nmla", FLOATS, TERNARY, lambda s, z, x, y: _subtract_product(s, o.FNeg(z), x, y)),
    ("nmls", FLOATS, TERNARY, lambda s, z, x, y: _add_product(s, o.FNeg(z), x, y)),
    ("nmad", FLOATS, TERNARY, lambda s, x, y, z: _subtract_product(s, o.FNeg(z), x, y)),
    ("nmsb", FLOATS, TERNARY, lambda s, x, y, z: _add_product(s, o.FNeg(z), x, y)),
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
    ("rhadd", INTEGERS, BINARY, by_opcode(o.SAvgUp, o.UAvgUp)),
):
    predicated(f"sv{_stem}[_{{t}}]", _elements, _signature, _formula)

for _bits in (8, 16, 32):
    _name, _wider = f"{LETTERS[_bits]}[_{{t}}]", elements("su", 2 * _bits)
    predicated(f"svrev{_name}", _wider, UNARY, partial(_reverse_units, unit=_bits))
    predicated(f"svext{_name}", _wider, UNARY, partial(_extend_low, bits=_bits))
predicated("svasrd[_n_{t}]", SIGNED, "<t>(<t>, #)", _divide_by_power, constants=_up_to_width)
predicated("svrshr[_n_{t}]", INTEGERS, "<t>(<t>, #)", _shift_rounding, constants=_up_to_width)

row("svqadd[_{t}]", INTEGERS, BINARY, _add_clamped)
row("svqsub[_{t}]", INTEGERS, BINARY, _subtract_clamped)
row("svqdmulh[_{t}]", SIGNED, BINARY, by_opcode(o.SMulFixed))
row("svaba[_{t}]", INTEGERS, TERNARY, lambda s, z, x, y: o.Add(z, _distance(s, x, y)))
row("sveor3[_{t}]", INTEGERS, TERNARY, lambda s, x, y, z: o.Xor(o.Xor(x, y), z))
row("svbcax[_{t}]", INTEGERS, TERNARY, lambda s, x, y, z: o.Xor(x, o.And(y, o.Not(z))))
row("svbsl[_{t}]", INTEGERS, TERNARY, lambda s, x, y, z: o.Or(o.And(x, z), o.And(y, o.Not(z))))
row(
    "svsra[_n_{t}]",
    INTEGERS,
    "<t>(<t>, <t>, #)",
    lambda s, z, x, count: o.Add(z, _shift_by(s, x, count)),
    _up_to_width,
)


def _by_lane(formula: Formula) -> Formula:
    return lambda s, *given: formula(s, *given[:-2], s(in_each_segment(s, *given[-2:])))


for _stem, _signature, _formula in (
    ("mul", "<t>(<t>, <t>, #)", _multiply),
    ("mla", "<t>(<t>, <t>, <t>, #)", _add_product),
    ("mls", "<t>(<t>, <t>, <t>, #)", _subtract_product),
):
    row(
        f"sv{_stem}_lane[_{{t}}]",
        elements("suf", 16),
        _signature,
        _by_lane(_formula),
        segment_lanes,
    )


def every_other(s: Site, narrow: SSAValue, is_top: bool) -> Expression:
    """The even or the odd lanes, as elements of `t`, which is wider."""
    kind = kind_of(narrow).with_lanes(s.kind.lanes)
    whole = s.view(narrow, s.integers)
    if is_top and kind.is_integer:
        return s.by_type(o.AShr, o.LShr)(whole, kind.bits)
    own = s.view(s.resize(o.LShr(whole, kind.bits) if is_top else whole, kind.bits), kind)
    return s(s.by_type(o.SExt, o.ZExt, o.FExt)(own), s.kind)


def _on_every_other(formula: Formula, is_top: bool) -> Formula:
    def widened(s: Site, *given: SSAValue) -> Expression:
        wide = (it if kind_of(it) is s.kind else s(every_other(s, it, is_top)) for it in given)
        return formula(s, *wide)

    return widened


_WIDE, _F32 = elements("su", 16), [Element("f", 32)]
for _stem, _elements, _signature, _formula in (
    ("movl", _WIDE, "<t>(<h>)", lambda s, x: x),
    ("addl", _WIDE, "<t>(<h>, <h|n>)", _add),
    ("subl", _WIDE, "<t>(<h>, <h|n>)", _subtract),
    ("abdl", _WIDE, "<t>(<h>, <h|n>)", _distance),
    ("mull", _WIDE, "<t>(<h>, <h|n>)", _multiply),
    ("addw", _WIDE, "<t>(<t>, <h|n>)", _add),
    ("subw", _WIDE, "<t>(<t>, <h|n>)", _subtract),
    ("mlal", [*_WIDE, *_F32], "<t>(<t>, <h>, <h|n>)", _add_product),
    ("bfmlal", _F32, "<t>(<t>, <bf16>, <bf16|n>)", _add_product),
    ("mlsl", [*_WIDE, *_F32], "<t>(<t>, <h>, <h|n>)", _subtract_product),
):
    for _side in "bt":
        _whole = _on_every_other(_formula, _side == "t")
        row(f"sv{_stem}{_side}[_{{t}}]", _elements, _signature, _whole)


def _add_pairs(s: Site, total: SSAValue, narrow: SSAValue) -> Expression:
    return o.Add(total, o.Add(every_other(s, narrow, False), every_other(s, narrow, True)))


predicated("svadalp[_{t}]", _WIDE, "<t>(<t>, <h>)", _add_pairs)
