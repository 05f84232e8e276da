"""Selects the instructions for vectors of integers."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.avx import avx
from vdialects.dialects.kinds import Kind, i8, i16, i32, i64, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.ranges import fits
from vdialects.transforms.rewriting.patterns import Rules, c, x, y, z
from vdialects.transforms.target.dots import select_dots, shape_of
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.x86 import arithmetic
from vdialects.transforms.targets.x86.arithmetic import constant, merging, single_instruction
from vdialects.transforms.targets.x86.dots import DOTS, SUMS_OF_BYTES
from vdialects.transforms.targets.x86.select import float_rules, lanes
from vdialects.transforms.targets.x86.views import (
    has_avx512,
)

RULES = rule = Rules(only=lambda op: op.kind.is_vector and op.kind.is_integer and op.kind.bits > 1)
_SHIFTS = {o.Shl: "vpsll", o.LShr: "vpsrl", o.AShr: "vpsra"}

rule(o.And(x, o.Not(y)), avx.vpandn(y, x))
rule(o.Shl(x, 1), avx.vpadd(x, x))


@rule.on(*(opcode(x, c) for opcode in _SHIFTS), merges=True)
def _shift_by_constant(s: Selector, op: Primitive, x: SSAValue, c: int, kind: Kind) -> Term:
    row, count = avx[f"{_SHIFTS[op.opcode]}_imm"], c % kind.bits
    if kind.bits > 8:
        return row(x, imm=count, **merging(op))
    own_bits = 0xFF << count if op.opcode is o.Shl else 0xFF >> count
    return avx.vpand(row(x, imm=count, e="w"), constant(s, own_bits, kind))


@rule.on(*(opcode(x, o.Splat(y), kind=i16) for opcode in _SHIFTS))
def _shift_all_alike(s: Selector, op: Primitive, x: SSAValue, y: SSAValue) -> Term:
    count = avx.vmov_in(s.resize(y, 32, signed=False), e="d", source="l")
    return avx[_SHIFTS[op.opcode]](x, count)


def _fit(bits: int, *values: SSAValue, signed: bool) -> bool:
    return all(fits(value, bits, signed=signed) for value in values)


@rule.on(o.Mul(x, c), when=lambda c, kind: c > 2 and kind.bits != 16)
def _by_shifting(s: Selector, x: SSAValue, c: int) -> Term | None:
    """Except for words, a multiplication is slow, or takes several instructions."""
    for near, row in ((c - 1, avx.vpadd), (c + 1, avx.vpsub)):
        if near.bit_count() == 1:
            return row(s(o.Shl(x, near.bit_length() - 1, mask=None)), x)
    return None


# Products of narrow numbers need no full multiplication.
rule(
    o.Mul(x, y, kind=i32),
    avx.vpmaddwd(x, y),
    when=lambda x, y: _fit(16, x, signed=True) and _fit(15, y, signed=False),
)
rule(
    o.Mul(x, o.Splat(y, bind="factor"), kind=i32),
    lambda s, x, factor: avx.vpmaddwd(x, s(o.And(factor.result, 0xFFFF, mask=None))),
    when=lambda x, y: _fit(16, x, y, signed=True),
)
rule(o.Mul(x, y, kind=i64), avx.vpmuldq(x, y), when=lambda x, y: _fit(32, x, y, signed=True))
rule(o.Mul(x, y, kind=i64), avx.vpmuludq(x, y), when=lambda x, y: _fit(32, x, y, signed=False))


@rule.on(
    *(op() for op in arithmetic.SINGLE_INSTRUCTIONS if op not in float_rules.BASIC), merges=True
)
def _single(s: Selector, op: Primitive, kind: Kind) -> Term | None:
    row = single_instruction(op.opcode, kind, has_avx512(s))
    return row and row(*op.inputs, **merging(op))


rule(o.Mul(x, y, kind=i64), lambda x, y: arithmetic.multiply_quadwords(x, y))
rule(o.Mul(x, y), lambda s, x, y, kind: arithmetic.multiply_bytes(s, x, y, kind))
rule(o.UMulHigh(x, y, kind=i8), lambda s, x, y, kind: arithmetic.upper_bytes(s, x, y, kind))
for opcode in (o.SMin, o.SMax, o.UMin, o.UMax):
    rule(opcode(x, y), lambda s, op, x, y, kind: arithmetic.combine(s, op.opcode, x, y, kind))

rule(
    o.UDot(z, o.Sub(o.UMax(x, y), o.UMin(x, y)), 1),
    avx.vpadd(z, avx.vpsadbw(x, y)),
    when=lambda op: shape_of(op, SUMS_OF_BYTES),
)
select_dots(rule, DOTS)
rule(
    o.SExt(o.Trunc(x, bind="cut")),
    lambda x, cut, kind: avx.vpsra_imm(
        avx.vpsll_imm(x, imm=(n := kind.bits - cut.kind.bits)), imm=n
    ),
    when=lambda x, cut, kind: kind_of(x) is kind and kind.bits in (16, 32) and cut.kind.bits > 1,
)
rule(o.SExt(x), lambda x, kind: lanes.extend(x, kind_of(x), kind, "vpmovsx"))
rule(o.ZExt(x), lambda x, kind: lanes.extend(x, kind_of(x), kind, "vpmovzx"))
rule(o.Trunc(x), lambda s, x, kind: lanes.truncate(s, x, kind_of(x), kind))
