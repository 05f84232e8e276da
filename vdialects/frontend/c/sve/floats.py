"""What only floats have: rounding, conversions, complex numbers, and helpers of math functions."""

from __future__ import annotations

import math
from decimal import Decimal
from functools import partial

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Expression
from vdialects.dialects.kinds import Kind, f32, kind_of
from vdialects.frontend.c.sve.arithmetic import BINARY, UNARY
from vdialects.frontend.c.sve.rows import BF16, FLOATS, Element, elements, row
from vdialects.frontend.c.sve.site import Site, by_opcode, predicated

_FRACTION_BITS, _BIAS = {16: 10, 32: 23, 64: 52}, {16: 15, 32: 127, 64: 1023}

for _stem, _opcode in {
    "sqrt": o.Sqrt, "rinta": o.Round, "rinti": o.Rint, "rintm": o.Floor, "rintn": o.RoundEven,
    "rintp": o.Ceil, "rintx": o.Rint, "rintz": o.FTrunc,
}.items():  # fmt: skip
    predicated(f"sv{_stem}[_{{t}}]", FLOATS, UNARY, by_opcode(_opcode))
predicated("svminnm[_{t}]", FLOATS, BINARY, by_opcode(o.MinNum))
predicated("svmaxnm[_{t}]", FLOATS, BINARY, by_opcode(o.MaxNum))


def _convert(s: Site, x: SSAValue) -> Expression:
    """The narrower of the two elements is the low part of a lane of the wider."""
    source, result = s.other, s.element
    lanes = s.vector_of(max(source, result, key=lambda it: it.bits)).as_integer
    own = s.view(s.resize(s.view(x, lanes), source.bits), source.kind.with_lanes(lanes.lanes))
    if result.kind.is_integer:
        opcode = s.by_type(o.FPToSISat, o.FPToUISat)
    elif source.kind.is_integer:
        opcode = o.SIToFP if source.is_signed else o.UIToFP
    else:
        opcode = o.FExt if source.bits < result.bits else o.FNarrow
    made = s(opcode(own), result.kind.with_lanes(lanes.lanes))
    if result.bits == lanes.bits:
        return made
    return s.resize(s.view(made, kind_of(made).as_integer), lanes.bits, signed=s.is_signed)


_MIXED = [(it, own) for own in FLOATS for it in elements("su", min(own.bits, 32))]
_CONVERSIONS = [
    *_MIXED,
    *((second, first) for first, second in _MIXED),
    *((first, second) for first in FLOATS for second in FLOATS if first != second),
    (BF16, Element("f", 32)),
]
predicated("svcvt_{t}[_{o}]", _CONVERSIONS, "<t>(<o>)", _convert)


def _on_pairs(s: Site, opcode: o.Opcode, rotation: int, *given: SSAValue) -> Expression:
    """An active lane reads its partner, active or not."""
    s.builder.mask = None
    return s.on_whole_segments(partial(opcode, rotation=rotation), *given)


predicated(
    "svcadd[_{t}]",
    FLOATS,
    "<t>(<t>, <t>, #)",
    lambda s, x, y, rotation: _on_pairs(s, o.CAdd, rotation, x, y),
    constants=lambda element: (90, 270),
)
predicated(
    "svcmla[_{t}]",
    FLOATS,
    "<t>(<t>, <t>, <t>, #)",
    lambda s, z, x, y, rotation: _on_pairs(s, o.CMla, rotation, x, y, z),
    constants=lambda element: (0, 90, 180, 270),
)


def _power_of_two(s: Site, exponent: Expression, kind: Kind) -> SSAValue:
    return s.view(s(o.Shl(o.Add(exponent, _BIAS[kind.bits]), _FRACTION_BITS[kind.bits])), kind)


def _scale(s: Site, x: SSAValue, exponent: SSAValue) -> Expression:
    """In three factors. The first two are exact, or else the result is 0 or infinite anyway."""
    if (kind := kind_of(x)).bits == 16:
        wide = kind.with_bits(f32.bits)
        bounded = s.resize(o.SMax(o.SMin(exponent, 64), -64), wide.bits, signed=True)
        return o.FNarrow(s(o.FMul(s(o.FExt(x), wide), _power_of_two(s, bounded, wide))))
    highest, lowest = _BIAS[kind.bits], 1 - _BIAS[kind.bits]
    for _ in range(2):
        down = s(
            o.Select(o.SLt(exponent, lowest), lowest + _FRACTION_BITS[kind.bits] + 1, 0),
            kind.as_integer,
        )
        part = s(o.Select(o.SLt(highest, exponent), highest, down))
        x, exponent = s(o.FMul(x, _power_of_two(s, part, kind))), s(o.Sub(exponent, part))
    return o.FMul(x, _power_of_two(s, o.SMax(o.SMin(exponent, highest), lowest), kind))


predicated("svscale[_{t}]", FLOATS, "<t>(<t>, <s|n>)", _scale)


def _unless_zero_times_infinity(
    s: Site, x: SSAValue, y: SSAValue, *choices: Expression
) -> Expression:
    """The first choice, unless the product is invalid."""
    product, are_numbers = s(o.FMul(x, y)), o.And(o.FEq(x, x), o.FEq(y, y))
    return o.Select(o.And(are_numbers, o.Not(o.FEq(product, product))), *choices[::-1])


def _multiply_extended(s: Site, x: SSAValue, y: SSAValue) -> Expression:
    signed_two = o.FMul(o.CopySign(2.0, x), o.CopySign(1.0, y))
    return _unless_zero_times_infinity(s, x, y, o.FMul(x, y), signed_two)


def _reciprocal_step(s: Site, x: SSAValue, y: SSAValue) -> Expression:
    return _unless_zero_times_infinity(s, x, y, o.Fma(o.FNeg(x), y, 2.0), 2.0)


def _root_step(s: Site, x: SSAValue, y: SSAValue) -> Expression:
    """(3 - xy) / 2 with one rounding. Halving the larger factor is exact wherever that shows."""
    in_order = s(o.FLt(o.FAbs(x), o.FAbs(y)))
    half = o.FMul(o.Select(in_order, y, x), -0.5)
    return _unless_zero_times_infinity(s, x, y, o.Fma(half, o.Select(in_order, x, y), 1.5), 1.5)


predicated("svmulx[_{t}]", FLOATS, BINARY, _multiply_extended)
row("svrecps[_{t}]", FLOATS, "<t>(<t>, <t>)", _reciprocal_step)
row("svrsqrts[_{t}]", FLOATS, "<t>(<t>, <t>)", _root_step)


def _from_table(s: Site, exponent: Expression, table: SSAValue, index: Expression) -> SSAValue:
    """The float with this exponent field, whose fraction is an entry."""
    entry = o.Gather(table, s(index), scale=s.bits // 8, flags={"unsigned_index"})
    return s.view(o.Or(s(entry, s.integers), o.Shl(exponent, _FRACTION_BITS[s.bits])), s.kind)


def _reciprocals(element: Element) -> list[int]:
    estimates = (((1 << 19) // (2 * number + 1) + 1) // 2 for number in range(256, 512))
    return [estimate % 256 << _FRACTION_BITS[element.bits] - 8 for estimate in estimates]


def _estimate_reciprocal(s: Site, x: SSAValue, table: SSAValue) -> Expression:
    """The factor keeps the number and its estimate normal, where the result is finite."""
    size, fraction = s(o.FAbs(x)), _FRACTION_BITS[s.bits]
    factor = s(o.Select(o.FLt(size, 1.0), 16.0, 1 / 16), s.kind)
    bits = s.view(o.FMul(size, factor), s.integers)
    exponent = o.Sub(2 * _BIAS[s.bits] - 1, o.LShr(bits, fraction))
    estimate = o.FMul(
        _from_table(s, exponent, table, o.And(o.LShr(bits, fraction - 8), 255)), factor
    )
    special = o.Select(o.FEq(x, x), 0.0, x)
    return o.CopySign(o.Select(o.FLt(size, math.inf), estimate, special), x)


def _reciprocal_roots(element: Element) -> list[int]:
    """By the last bit of the exponent field and the first seven of the fraction."""
    middles = [(2 * number + 1) * scale for scale in (2, 1) for number in range(128, 256)]
    estimates = ((math.isqrt(((1 << 28) - 1) // middle) + 1) // 2 for middle in middles)
    return [estimate % 256 << _FRACTION_BITS[element.bits] - 8 for estimate in estimates]


def _estimate_reciprocal_root(s: Site, x: SSAValue, table: SSAValue) -> Expression:
    """The square of the factor makes a denormal normal."""
    fraction = _FRACTION_BITS[s.bits]
    factor = s(o.Select(o.FLt(x, 1.0), 2.0 ** (fraction // 2 + 1), 1.0), s.kind)
    bits = s.view(o.FMul(o.FMul(x, factor), factor), s.integers)
    exponent = o.LShr(o.Sub(3 * _BIAS[s.bits] - 1, o.LShr(bits, fraction)), 1)
    estimate = o.FMul(
        _from_table(s, exponent, table, o.And(o.LShr(bits, fraction - 7), 255)), factor
    )
    is_ordinary = o.And(o.FLt(0.0, x), o.FLt(x, math.inf))
    special = s(o.Select(o.FEq(x, math.inf), 0.0, math.nan), s.kind)
    return o.Select(
        is_ordinary, estimate, o.Select(o.FEq(x, 0.0), o.CopySign(math.inf, x), special)
    )


def _index_bits(bits: int) -> int:
    return 5 if bits == 16 else 6


def _powers_of_two(element: Element) -> list[int]:
    count, one = 1 << _index_bits(element.bits), 1 << _FRACTION_BITS[element.bits]
    return [round(2 ** (Decimal(step) / count) * one) - one for step in range(count)]


def _exponential(s: Site, x: SSAValue, table: SSAValue) -> Expression:
    low = _index_bits(s.bits)
    exponent = o.And(o.LShr(x, low), 2 * _BIAS[s.bits] + 1)
    return _from_table(s, exponent, table, o.And(x, (1 << low) - 1))


row("svrecpe[_{t}]", FLOATS, UNARY, _estimate_reciprocal, table=_reciprocals)
row("svrsqrte[_{t}]", FLOATS, UNARY, _estimate_reciprocal_root, table=_reciprocal_roots)
row("svexpa[_{t}]", FLOATS, "<t>(<u>)", _exponential, table=_powers_of_two)

# The architecture's series for the sine and the cosine. The terms that are left out are 0.
# fmt: off
_SERIES = {
    16: ((0x3C00, 0xB155, 0x2030), (0x3C00, 0xB800, 0x293A)),
    32: ((0x3F800000, 0xBE2AAAAB, 0x3C088886, 0xB95008B9, 0x36369D6D),
         (0x3F800000, 0xBF000000, 0x3D2AAAA6, 0xBAB60705, 0x37CD37CC)),
    64: ((0x3FF0000000000000, 0xBFC5555555555543, 0x3F8111111110F30C, 0xBF2A01A019B92FC6,
          0x3EC71DE351F3D22B, 0xBE5AE5E2B60F7B91, 0x3DE5D8408868552F),
         (0x3FF0000000000000, 0xBFE0000000000000, 0x3FA5555555555536, 0xBF56C16C16C13A0B,
          0x3EFA01A019B1E8D8, 0xBE927E4F7282F468, 0x3E21EE96D2641B13, 0xBDA8F76380FBB401)),
}
# fmt: on


def _series_step(s: Site, total: SSAValue, x: SSAValue, term: int) -> Expression:
    sine, cosine = (s.builder.pattern([*it, *[0] * 8][term], s.kind) for it in _SERIES[s.bits])
    return o.Fma(total, o.FAbs(x), o.Select(o.SLt(s.view(x, s.integers), 0), cosine, sine))


def _flip_sign(s: Site, x: Expression, quadrant: SSAValue, bit: int) -> Expression:
    return o.Xor(s.view(x, s.integers), o.Shl(o.LShr(quadrant, bit), s.bits - 1))


_flip_odd, _flip_lower = partial(_flip_sign, bit=0), partial(_flip_sign, bit=1)
row("svtmad[_{t}]", FLOATS, "<t>(<t>, <t>, #)", _series_step, lambda element: range(8))
row("svtsmul[_{t}]", FLOATS, "<t>(<t>, <u>)", lambda s, x, n: _flip_odd(s, o.FMul(x, x), n))
row(
    "svtssel[_{t}]",
    FLOATS,
    "<t>(<t>, <u>)",
    lambda s, x, n: _flip_lower(s, o.Select(o.Eq(o.And(n, 1), 0), x, 1.0), n),
)
