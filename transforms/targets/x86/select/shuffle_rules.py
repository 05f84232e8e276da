"""Selects what splits vectors and masks in two, and what joins them."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.fields import first_halves_first, pattern_of
from vdialects.dialects.isa.avx import avx
from vdialects.dialects.kinds import Kind, LowLevelType, bank_of, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import fits
from vdialects.transforms.rewriting.patterns import Rules, x, y
from vdialects.transforms.target.lane_masks import as_data
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.x86.arithmetic import Operand, constant
from vdialects.transforms.targets.x86.select import lanes, shuffles
from vdialects.transforms.targets.x86.select.mask_registers import all_lanes
from vdialects.transforms.targets.x86.views import (
    fills_register,
    lane_count,
    view,
)


def _is_in_mask_register(op: Primitive) -> bool:
    return bool(op.results) and bank_of(op.result) == "mask"


_IN_MASK_REGISTERS = rule = Rules(only=_is_in_mask_register)
rule(o.SplitLow(x), avx.kmov(x), when=lambda kind: lane_count(kind) >= 8)
rule(o.SplitLow(x), lambda x, kind: avx.kand(x, all_lanes(kind)))
rule(o.SplitHigh(x), lambda x, kind: avx.kshiftr(x, imm=lane_count(kind), kind=kind_of(x)))


@rule.on(o.Concat(x, y))
def _join_bits(x: SSAValue, y: SSAValue, kind: Kind) -> Term:
    if how := {16: "bw", 32: "wd", 64: "dq"}.get(lane_count(kind)):
        return avx.kunpck(y, x, how=how)
    return avx.kor(x, avx.kshiftl(y, imm=lane_count(kind) // 2))


RULES = rule = Rules(_IN_MASK_REGISTERS)


rule(o.SplitLow(x), x)


@rule.on(o.SplitHigh(x))
def _high_half(s: Selector, x: SSAValue) -> Operand:
    whole = as_data(x)
    if view(whole) == "x":
        return avx.vpsrldq(x, imm=whole.minimum_bits // 16, kind=whole)
    return lanes.take_part(s, x, whole, whole.minimum_bits // 2, 1)


def _can_pack(op: Primitive, x: SSAValue, y: SSAValue) -> bool:
    if not (isinstance(x.type, LowLevelType) and isinstance(y.type, LowLevelType)):
        return False  # An argument is a copy too, but of a named register.
    source = as_data(x)
    return (
        as_data(y) is source
        and fills_register(source)
        and source.bits == 2 * as_data(op.result).bits
    )


@rule.on(o.Concat(o.Trunc(x), o.Trunc(y)), o.Concat(o.Copy(x), o.Copy(y)), when=_can_pack)
def _pack(s: Selector, op: Primitive, x: SSAValue, y: SSAValue) -> Operand:
    """The instructions saturate, and work on each 128 bits alone."""
    source, kind = as_data(x), as_data(op.result)
    how = "dw" if source.bits == 32 else "wb"
    if source.bits == 64:
        packed = avx.vshufps(x, y, imm=0x88, kind=kind)
    elif op.kind.is_mask or all(fits(value, kind.bits, signed=True) for value in (x, y)):
        packed = avx.vpackss(x, y, how=how, kind=kind)
    else:
        low_bits = constant(s, kind.unsigned(-1), source)
        parts = (
            value
            if fits(value, kind.bits, signed=False)
            else avx.vpand(value, low_bits, kind=source)
            for value in (x, y)
        )
        packed = avx.vpackus(*parts, how=how, kind=kind)
    return shuffles.after_packing(s, packed, kind)


def _before_parting(value: SSAValue) -> SSAValue | None:
    """A vector, if the value has the first halves of its blocks and then their second halves."""
    inner = value
    while view_of := producer(inner, o.Reinterpret, o.Bitcast):
        inner = view_of.inputs[0]
    if (op := producer(inner, o.Swizzle)) is None or op.kind.bits != 64:
        return value if constant_of(value) is not None else None
    count = lane_count(op.kind)
    return op.inputs[0] if pattern_of(op) == first_halves_first(count, count // 2) else None


@rule.on(o.ZipLow(x, y), o.ZipHigh(x, y), when=lambda kind: view(kind) != "x")
def _zip_blocks(op: Primitive, x: SSAValue, y: SSAValue, kind: Kind) -> Term | None:
    first, second = map(_before_parting, (x, y))
    return (
        first and second and shuffles.zip_blocks(first, second, kind, high=op.opcode is o.ZipHigh)
    )


@rule.on(*(o.ZExt(half(x, bind="part")) for half in (o.SplitLow, o.SplitHigh)))
def _extend_blocks(s: Selector, x: SSAValue, part: Primitive, kind: Kind) -> Term | None:
    source, high = kind_of(x), part.opcode is o.SplitHigh
    whole = _before_parting(x) if kind.bits == 2 * source.bits and fills_register(source) else None
    if whole is None:
        return None
    return shuffles.zip_blocks(whole, constant(s, 0, source), source, high=high)


rule(o.ZipLow(x, y), lambda s, x, y, kind: shuffles.zip_half(s, x, y, kind, high=False))
rule(o.ZipHigh(x, y), lambda s, x, y, kind: shuffles.zip_half(s, x, y, kind, high=True))
rule(o.UnzipEven(x, y), lambda s, x, y, kind: shuffles.unzip(s, x, y, kind, odd=False))
rule(o.UnzipOdd(x, y), lambda s, x, y, kind: shuffles.unzip(s, x, y, kind, odd=True))
rule(o.Concat(x, o.Undef()), x)


@rule.on(o.Concat(x, y))
def _join(s: Selector, op: Primitive, x: SSAValue, y: SSAValue) -> Term:
    kind = as_data(op.result)
    if view(kind) != "x":
        return lanes.join(s, x, y, kind)
    how = {16: "bw", 32: "wd", 64: "dq", 128: "qdq"}[kind.minimum_bits]
    return avx.vpunpckl(x, y, how=how, kind=kind)
