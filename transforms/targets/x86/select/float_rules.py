"""Selects the instructions for floats, scalar and vector alike, and for conversions."""

from __future__ import annotations

import math
from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.avx import avx
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.flow import block_of
from vdialects.transforms.rewriting.patterns import Rules, c, x, y, z
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.x86.arithmetic import (
    bitwise,
    combine,
    constant,
    merging,
    single_instruction,
    write_mask,
)
from vdialects.transforms.targets.x86.select.addresses import address_of
from vdialects.transforms.targets.x86.views import (
    ELEMENTS,
    fits_immediate,
    float_ending,
    has_avx512,
    register_size,
    view,
)

_FLOATS = rule = Rules(only=lambda op: op.kind.is_float)
BASIC = (o.FAdd, o.FSub, o.FMul, o.FDiv, o.Sqrt)
_EXTREMES = (o.MinNum, o.MaxNum, o.Minimum, o.Maximum)
_ROUNDING_MODES = {o.RoundEven: 8, o.Floor: 9, o.Ceil: 10, o.FTrunc: 11, o.Rint: 4}
"""8 keeps an inexact result from being flagged, and 4 takes the mode from MXCSR."""


def _upper(value: SSAValue) -> dict[str, Any]:
    """A scalar instruction fills the rest of its result from its input, not from a stranger."""
    return {} if kind_of(value).is_vector else {"a": value}


def _basic(op: Primitive, masking: dict[str, Any]) -> Term:
    row = single_instruction(op.opcode, op.kind, False)
    assert row is not None
    return row(*op.inputs, **(_upper(op.inputs[0]) if op.opcode is o.Sqrt else {}), **masking)


rule(o.Const(), lambda s, op, kind: constant(s, op.number("value"), kind))
for opcode in BASIC:
    rule(opcode(), lambda op: _basic(op, merging(op)), merges=True)


@rule.on(o.Fma(x, y, z), merges=True)
def _fused(op: Primitive, x: SSAValue, y: SSAValue, z: SSAValue) -> Term:
    """With a pass-through value, that is the addend."""
    negates, subtracts, keeps = False, False, op.passthrough is not None
    factors: list[SSAValue] = []
    for value in (x, y):
        negated = producer(value, o.FNeg)
        factors.append(negated.inputs[0] if negated else value)
        negates ^= negated is not None
    if not keeps and (negated := producer(z, o.FNeg)):
        z, subtracts = negated.inputs[0], True
    # The result can take the place of the second factor, so that is best one that dies here.
    factors.sort(key=lambda factor: factor.has_one_use() and block_of(factor) is op.parent)
    row = avx[f"vf{'n' * negates}m{'sub' if subtracts else 'add'}231"]
    return row(z, *factors, **({"k": op.mask, "keep": 1} if keeps else {}))


def _sign(s: Selector, kind: Kind) -> Term:
    return constant(s, 1 << kind.bits - 1, kind)


def _magnitude(s: Selector, x: SSAValue, kind: Kind) -> Term:
    return bitwise("and", x, constant(s, (1 << kind.bits - 1) - 1, kind), kind)


rule(o.FNeg(x), lambda s, x, kind: bitwise("xor", x, _sign(s, kind), kind))
rule(o.FAbs(x), _magnitude)
rule(
    o.CopySign(x, y),
    lambda s, x, y, kind: bitwise(
        "or", _magnitude(s, x, kind), bitwise("and", y, _sign(s, kind), kind), kind
    ),
)


@rule.on(*(opcode(x) for opcode in _ROUNDING_MODES))
def _round(s: Selector, op: Primitive, x: SSAValue, kind: Kind) -> Term:
    row = avx.vrndscale if has_avx512(s) and kind.is_vector else avx.vround
    return row(x, imm=_ROUNDING_MODES[op.opcode], **_upper(x))


@rule.on(*(opcode(x, c) for opcode in _EXTREMES))
def _bounded(s: Selector, op: Primitive, x: SSAValue, c: float, kind: Kind) -> Term | None:
    """The instruction gives its second operand for a NaN, and for two zeros."""
    is_min, ignores_nan = op.opcode in (o.MinNum, o.Minimum), op.opcode in (o.MinNum, o.MaxNum)
    wins_among_zeros = (math.copysign(1, c) < 0) == is_min
    if math.isnan(c) or (c == 0 and wins_among_zeros != ignores_nan):
        return None
    bound = constant(s, kind.encode(c), kind)
    return (avx.vmin if is_min else avx.vmax)(*((x, bound) if ignores_nan else (bound, x)))


for opcode, row in zip(_EXTREMES, (avx.vmin, avx.vmax) * 2):
    rule(opcode(x, y, flags={"nnan", "nsz"}), row(x, y))
    rule(opcode(x, y), lambda s, op, x, y, kind: combine(s, op.opcode, x, y, kind))
rule(o.Select(o.FLt(x, y), x, y), avx.vmin(x, y))
rule(o.Select(o.FLt(y, x), x, y), avx.vmax(x, y))


@rule.on(o.Select(x, y, z), when=lambda s, kind: has_avx512(s) and not kind.is_vector)
def _masked_scalar(s: Selector, x: SSAValue, y: SSAValue, z: SSAValue) -> Term:
    """The op that makes the chosen value runs under the condition, if nothing else needs it."""
    inner = producer(y, *BASIC)
    if inner is not None and y.has_one_use() and inner.parent is s.block:
        return _basic(inner, write_mask(x, z))
    return avx.vmov(y, y, **write_mask(x, z))


def _is_scalar(kind: Kind) -> bool:
    return not kind.is_vector


def _is_immediate(x: SSAValue) -> bool:
    return (pattern := constant_of(x)) is not None and fits_immediate(pattern)


rule(o.Load(), lambda s, op: avx.vmov_m(**address_of(s, op.address)), when=_is_scalar)
rule(
    o.Store(x),
    lambda s, op, x: avx.vmov_store(x, **address_of(s, op.address)),
    when=lambda x, kind: _is_scalar(kind) and not _is_immediate(x),
)

RULES = rule = Rules(_FLOATS)


@rule.on(o.Bitcast(x), o.Reinterpret(x))
def _same_bits(x: SSAValue, kind: Kind) -> Term | SSAValue:
    if kind.is_vector:
        return x
    size = {"e": ELEMENTS[max(kind.bits, 32)]}
    if kind.is_float:
        return avx.vmov_in(x, source=register_size(kind), **size)
    return avx.vmov_out(x, **size)


@rule.on(o.FExt(x), o.FNarrow(x), when=lambda x, kind: kind.is_half or kind_of(x).is_half)
def _convert_half(x: SSAValue, kind: Kind) -> Term:
    """A scalar is the first lane of a vector."""
    return (avx.vcvtps2ph if kind.is_half else avx.vcvtph2ps)(x, source=view(kind_of(x)))


def _format(kind: Kind, unsigned: bool) -> str:
    if kind.is_float:
        return float_ending(kind)
    return "u" * unsigned + (f"{ELEMENTS[kind.bits]}q" if kind.is_vector else "si")


@rule.on(*(opcode(x) for opcode in (o.SIToFP, o.UIToFP, o.FPToSI, o.FPToUI, o.FExt, o.FNarrow)))
def _convert(s: Selector, op: Primitive, x: SSAValue, kind: Kind) -> Term:
    source, unsigned = kind_of(x), op.opcode in (o.UIToFP, o.FPToUI)
    how = f"{'t' * kind.is_integer}{_format(source, unsigned)}2{_format(kind, unsigned)}"
    if not kind.is_vector and source.is_integer:
        return avx.vcvt_in(constant(s, 0, kind), x, how=how, r=register_size(source))
    if not kind.is_vector and kind.is_integer:
        return avx.vcvt_out(x, how=how)
    row = avx.vcvt_down if kind.bits < source.bits else avx.vcvt
    return row(x, how=how, source=view(source), **_upper(x))
