"""The sums of products that AVX2 and AVX-512 have, some of them as several instructions."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.avx import avx
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.lane_maps import LaneMap
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.products import signs_of
from vdialects.transforms.analysis.ranges import Range, signed_limits, signed_range
from vdialects.transforms.target.dots import DotShape, only_adds
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.x86.arithmetic import Operand, constant
from vdialects.transforms.targets.x86.views import register_of_elements


def _words(s: Selector, op: Primitive, pattern: int) -> Term:
    return constant(s, pattern, register_of_elements(op.kind, 16))


def _sum_of_bytes(s: Selector, op: Primitive, total: SSAValue) -> Term:
    return avx.vpadd(total, avx.vpsadbw(op.inputs[1], _words(s, op, 0)))


def _pairs_fit_a_word(left: Range, right: Range) -> bool:
    """Otherwise `vpmaddubsw` saturates."""
    sums = [2 * a * b for a in left for b in right]
    return Range(min(sums), max(sums)).within(signed_limits(16))


def _fours(s: Selector, op: Primitive, unsigned: Operand) -> Term:
    return avx.vpmaddwd(avx.vpmaddubsw(unsigned, op.inputs[2]), _words(s, op, 1))


def _small_bytes(s: Selector, op: Primitive, total: SSAValue) -> Term:
    return avx.vpadd(total, _fours(s, op, op.inputs[1]))


def _is_small_once_raised(left: Range, right: Range) -> bool:
    return left.low < 0 and _pairs_fit_a_word(Range(0, max(left.high, 0) - left.low), right)


def _small_signed_bytes(s: Selector, op: Primitive, total: SSAValue) -> Term:
    """The first factor is raised until it is unsigned, and what that adds is taken off."""
    small, other = op.inputs[1:]
    low, lowered = signed_range(small).low, producer(small, o.Add)
    bias = s(constant(s, -low, kind_of(small)))
    is_undone = lowered and constant_of(lowered.inputs[1]) == low
    raised = lowered.inputs[0] if lowered and is_undone else avx.vpadd(small, bias, e="b")
    pairs = avx.vpsub(avx.vpmaddubsw(raised, other), avx.vpmaddubsw(bias, other), e="w")
    return avx.vpadd(total, avx.vpmaddwd(pairs, _words(s, op, 1)))


def _mixed_bytes(s: Selector, op: Primitive, total: SSAValue) -> Term:
    """One product always fits a word, so the even bytes and the odd ones take turns."""
    low = s(_words(s, op, 0xFF))
    parts = (row(low, op.inputs[1]) for row in (avx.vpand, avx.vpandn))
    return avx.vpadd(total, avx.vpadd(*(_fours(s, op, part) for part in parts)))


def _bytes_as_words(s: Selector, op: Primitive, total: SSAValue) -> Term:
    words, factors = register_of_elements(op.kind, 16), op.inputs[1:]
    down = avx.vpsra_imm if all(signs_of(op)) else avx.vpsrl_imm
    odd = (down(value, imm=8, kind=words) for value in factors)
    even = (down(avx.vpsll_imm(value, imm=8), imm=8, kind=words) for value in factors)
    return avx.vpadd(total, avx.vpadd(avx.vpmaddwd(*odd), avx.vpmaddwd(*even)))


def _pairs_of_words(s: Selector, op: Primitive, total: SSAValue) -> Term:
    return avx.vpadd(total, avx.vpmaddwd(*op.inputs[1:]))


def _fours_of_words(s: Selector, op: Primitive, total: SSAValue) -> Term:
    """The sum of two products takes 33 bits. Less the lowest such sum, it is an unsigned 32."""
    pairs, bias = register_of_elements(op.kind, 32), 2**31 - 2**16
    raised = s(avx.vpadd(avx.vpmaddwd(*op.inputs[1:]), constant(s, bias, pairs), kind=pairs))
    even = avx.vpand(raised, constant(s, 2**32 - 1, op.kind))
    odd = avx.vpsub(avx.vpsrl_imm(raised, imm=32), constant(s, 2 * bias, op.kind))
    return avx.vpadd(total, avx.vpadd(even, odd))


SUMS_OF_BYTES = (
    DotShape(o.UDot, 8, 32, LaneMap(8, spacing=2), _sum_of_bytes, only_adds),
    DotShape(o.UDot, 8, 64, LaneMap(8), _sum_of_bytes, only_adds),
)
DOTS = (
    *SUMS_OF_BYTES,
    DotShape(o.USDot, 8, 32, LaneMap(4), _small_bytes, _pairs_fit_a_word),
    DotShape(o.USDot, 8, 32, LaneMap(4), _mixed_bytes),
    DotShape(o.SDot, 8, 32, LaneMap(4), _small_signed_bytes, _is_small_once_raised),
    DotShape(o.SDot, 8, 32, LaneMap(4), _bytes_as_words),
    DotShape(o.UDot, 8, 32, LaneMap(4), _bytes_as_words),
    DotShape(o.SDot, 16, 32, LaneMap(2), _pairs_of_words),
    DotShape(o.SDot, 16, 64, LaneMap(4), _fours_of_words),
)
