"""f16 and bf16 where a target has no instruction for an op.

Every target keeps them in float and vector registers, and can cast them to i16 and back. Ops that
move bits work on those integers. Arithmetic is done in f32, which is precise enough that rounding
twice gives the same as rounding once.
"""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, bf16, f32, f64, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.expanding import actions, field_ops
from vdialects.transforms.expanding.lane_by_lane import lane_by_lane
from vdialects.transforms.expanding.products import sum_products

_SIGN, _MAGNITUDE = -0x8000, 0x7FFF
_INFINITY = 0x7F80_0000


def converts_bf16(op: Primitive) -> bool:
    """Whether it is between bf16 and f32, which is all that instructions do."""
    return {op.kind.element, kind_of(op.inputs[0]).element} == {bf16, f32}


def without_instruction(b: Builder, op: Primitive) -> Expression | None:
    """None if no code does it."""
    opcode = op.opcode
    if opcode in (o.FExt, o.FNarrow, o.SIToFP, o.UIToFP, o.FPToSI, o.FPToUI):
        return _convert(b, op)
    if opcode in (o.FNeg, o.FAbs, o.CopySign):
        return _change_sign(b, op)
    if opcode in (o.CAdd, o.CMul, o.CMla):
        return field_ops.complex_by_swizzles(b, op)
    if opcode is o.NegateFields:
        return field_ops.negate_by_mask(b, op)
    if opcode in o.PRODUCT_SUMS:
        return sum_products(b, op)
    if opcode is o.Fma:
        return _fused(b, op)
    if opcode is o.REDUCTIONS[o.FAdd] and "reassoc" not in op.flags:
        return None if kind_of(op.inputs[1]).vector_lanes.scalable else lane_by_lane(b, op)
    if opcode in (o.LoadFirstFaulting, o.LoadedCount):
        return actions.expand(b, op)
    computes = opcode.signature.lanewise and opcode not in (o.Select, o.Bitcast)
    return _in_f32(b, op) if computes or opcode in o.COMBINERS else _on_bits(b, op)


def _like(element: Kind, value: SSAValue) -> Kind:
    return element.with_lanes(kind_of(value).lanes)


def _bits(b: Builder, value: SSAValue) -> SSAValue:
    return b(o.Bitcast(value, mask=None), kind_of(value).as_integer)


def _on_bits(b: Builder, op: Primitive) -> Expression:
    inputs = [_bits(b, value) if kind_of(value).is_half else value for value in op.inputs]
    if op.opcode is o.Bitcast:
        return o.Bitcast(*inputs)
    term = op.opcode(*inputs, **options_of(op, kind=op.kind.as_integer))
    return o.Bitcast(b(term), mask=None) if op.results else term


def _change_sign(b: Builder, op: Primitive) -> Expression:
    first, *sign = (_bits(b, value) for value in op.inputs)
    changed = o.Xor(first, _SIGN) if op.opcode is o.FNeg else o.And(first, _MAGNITUDE)
    return o.Bitcast(b(o.Or(changed, o.And(sign[0], _SIGN)) if sign else changed))


def _in_f32(b: Builder, op: Primitive) -> Expression:
    inputs = (b(o.FExt(value), _like(f32, value)) for value in op.inputs)
    result = b(op.opcode(*inputs, flags=op.flags, mask=op.mask))
    return result if op.opcode.signature.compares else o.FNarrow(result)


def _fused(b: Builder, op: Primitive) -> Expression:
    """The product is exact in f64, and so is the error of the sum."""
    x, y, z = (b(o.FExt(value), _like(f64, value)) for value in op.inputs)
    product = b(o.FMul(x, y))
    total = b(o.FAdd(product, z))
    part = b(o.FSub(total, product))
    error = b(o.FAdd(o.FSub(product, o.FSub(total, part)), o.FSub(z, part)))
    return o.FNarrow(_round_to_odd(b, total, error))


def _round_to_odd(b: Builder, number: SSAValue, error: SSAValue | None = None) -> SSAValue:
    """An f64, plus a tiny `error`, as an f32 whose last bit says that it is inexact."""
    nearest = b(o.FNarrow(number), _like(f32, number))
    rest = b(o.FSub(number, b(o.FExt(nearest), kind_of(number))))
    rest = b(o.FAdd(rest, error)) if error else rest
    bits, outward = _bits(b, nearest), b(o.FMul(rest, o.CopySign(1.0, number)))
    inside = b(o.Select(o.FLt(outward, 0.0), o.Add(bits, -1), bits))
    odd = b(o.Select(o.FLt(0.0, o.FAbs(rest)), o.Or(inside, 1), bits))
    return b(o.Bitcast(odd), kind_of(nearest))


def _convert(b: Builder, op: Primitive) -> Expression:
    value, kind = op.inputs[0], op.kind
    source, single = kind_of(value), _like(f32, value)
    if source.is_half and kind is single:
        return o.Bitcast(_extended_bits(b, value))
    if source.is_half:
        return op.opcode(b(o.FExt(value), single))
    if source is single:
        return o.Bitcast(b(o.Trunc(_narrowed_bits(b, value, kind)), kind.as_integer))
    if source.is_float:
        return o.FNarrow(_round_to_odd(b, value))
    # An integer that f32 must round is infinite as an f16.
    if source.bits <= 16 or kind.element is not bf16:
        return o.FNarrow(b(op.opcode(value), single))
    if source.bits == 64:
        top = o.LShr(o.Abs(value) if op.opcode is o.SIToFP else value, 53)
        sticky = o.And(o.Or(value, o.Add(o.And(value, 0x7FF), 0x7FF)), ~0x7FF)
        value = b(o.Select(o.Eq(top, 0), value, sticky))
    return o.FNarrow(b(op.opcode(value), _like(f64, value)))


def _extended_bits(b: Builder, value: SSAValue) -> SSAValue:
    wide, single = b.resize(_bits(b, value), 32, signed=False), _like(f32, value)
    if kind_of(value).element is bf16:
        return b(o.Shl(wide, 16))
    magnitude = b(o.Shl(o.And(wide, _MAGNITUDE), 13))
    # The product makes up for the exponent's other bias, also for denormals.
    finite = _bits(b, b(o.FMul(b(o.Bitcast(magnitude), single), 2.0**112)))
    chosen = o.Select(o.ULt(magnitude, 0x7C00 << 13), finite, o.Or(magnitude, _INFINITY))
    return b(o.Or(b(chosen), o.Shl(o.And(wide, 0x8000), 16)))


def _narrowed_bits(b: Builder, value: SSAValue, kind: Kind) -> SSAValue:
    bits = _bits(b, value)

    def rounded(bits: SSAValue, dropped: int) -> o.Term:
        bias = o.Add(o.And(o.LShr(bits, dropped), 1), (1 << dropped - 1) - 1)
        return o.LShr(o.Add(bits, bias), dropped)

    if kind.element is bf16:
        return b(o.Select(o.FEq(value, value), b(rounded(bits, 16)), 0x7FC0))
    magnitude = b(o.And(bits, 0x7FFF_FFFF))
    normal = b(o.UMin(rounded(b(o.Sub(magnitude, 112 << 23)), 13), 0x7C00))
    # Beside 0.5, the last bit of an f32 is worth the least f16.
    denormal = b(o.Sub(_bits(b, b(o.FAdd(o.FAbs(value), 0.5))), 126 << 23))
    number = b(o.Select(o.ULt(magnitude, 113 << 23), denormal, normal))
    unsigned = b(o.Select(o.FEq(value, value), number, 0x7E00))
    return b(o.Or(unsigned, o.And(o.LShr(bits, 16), 0x8000)))
