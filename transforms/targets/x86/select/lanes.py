"""Instruction sequences that move data between lanes."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects.isa.avx import avx
from vdialects.dialects.isa.x64 import x64
from vdialects.dialects.kinds import Kind, fixed, i32, i64
from vdialects.dialects.opcodes import Term, Undef
from vdialects.dialects.primitive import producer
from vdialects.transforms.analysis.ranges import unsigned_range
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.x86.arithmetic import Operand, constant
from vdialects.transforms.targets.x86.views import (
    ELEMENTS,
    VIEW_BITS,
    has_avx512,
    lane_count,
    register_of_elements,
    register_size,
    vector_constant,
    view,
)


def part_of(kind: Kind, bits: int) -> Kind:
    return kind.with_lanes(fixed(bits // kind.bits))


def _part_name(s: Selector, kind: Kind, bits: int) -> str:
    shape = "64x4" if bits == 256 else "32x4" if has_avx512(s) else "128"
    return f"{'f' if kind.is_float else 'i'}{shape}"


def take_part(s: Selector, vector: Operand, kind: Kind, bits: int, number: int) -> Operand:
    """One of the parts of 128 or 256 bits."""
    if number == 0:
        return vector
    how = _part_name(s, kind, bits)
    return s(avx.vextract(vector, how=how, imm=number, source=view(kind)), part_of(kind, bits))


def join(s: Selector, low: Operand, high: Operand, kind: Kind) -> Term:
    half = VIEW_BITS[view(kind)] // 2
    how, source = _part_name(s, kind, half), view(part_of(kind, half))
    return avx.vinsert(low, high, how=how, imm=1, source=source, kind=kind)


def extend(vector: Operand, source: Kind, kind: Kind, name: str) -> Term:
    how = ELEMENTS[source.bits] + ELEMENTS[kind.bits]
    return avx[name](vector, how=how, source=view(source), kind=kind)


def truncate(s: Selector, vector: SSAValue, source: Kind, kind: Kind) -> Term:
    if has_avx512(s):
        how = ELEMENTS[source.bits] + ELEMENTS[kind.bits]
        return avx.vpmov(vector, how=how, source=view(source), kind=kind)
    size, stride = kind.element_bytes, source.element_bytes
    kept = [first + byte for first in range(0, 16, stride) for byte in range(size)]
    all_bytes = register_of_elements(source, 8)
    order = (kept + [-1] * (16 - len(kept))) * (lane_count(all_bytes) // 16)
    gathered = avx.vpshufb(vector, vector_constant(order, all_bytes), kind=all_bytes)
    if view(source) == "x":
        return gathered
    low = s(gathered)
    high = take_part(s, low, all_bytes, 128, 1)
    return avx.vpunpckl(low, high, how={2: "wd", 4: "dq", 8: "qdq"}[len(kept)], kind=kind)


def _in_lane_zero(scalar: Operand, kind: Kind) -> Operand:
    if kind.is_float:
        return scalar
    return avx.vmov_in(scalar, e=ELEMENTS[max(kind.bits, 32)], source=register_size(kind))


def broadcast(s: Selector, scalar: Operand, kind: Kind) -> Term:
    if kind.is_integer and has_avx512(s):
        return avx.vpbroadcast_in(scalar, source=register_size(kind), kind=kind)
    return avx.vpbroadcast(_in_lane_zero(scalar, kind), kind=kind)


def build(s: Selector, scalars: Sequence[SSAValue], kind: Kind) -> Operand:
    """A vector with these in its first lanes."""
    if view(kind) != "x":
        half = part_of(kind, VIEW_BITS[view(kind)] // 2)
        low, high = scalars[: lane_count(half)], scalars[lane_count(half) :]
        upper = kind.with_lanes(fixed(len(high)))
        return join(s, s(build(s, low, half), half), s(build(s, high, upper), upper), kind)
    first, *others = scalars
    while others and producer(others[-1], Undef):
        others.pop()
    is_alone = kind.is_float and not others
    vector = avx.vmov(first, t="ups") if is_alone else _in_lane_zero(first, kind)
    for lane, scalar in enumerate(others, 1):
        if kind.is_integer:
            vector = avx.vpinsr(s(vector, kind), scalar, imm=lane, source=register_size(kind))
        elif kind.bits == 32:
            vector = avx.vinsertps(s(vector, kind), scalar, imm=lane << 4)
        else:
            vector = avx.vpunpckl(first, scalar, how="qdq")
    return vector


def slide_in(s: Selector, vector: SSAValue, before: Operand, kind: Kind) -> Term:
    """The last lane of `before` comes first. Both fill their registers, or it is a splat."""
    if has_avx512(s) and kind.bits >= 32:
        row = avx.valignd if kind.bits == 32 else avx.valignq
        return row(vector, before, imm=VIEW_BITS[view(kind)] // kind.bits - 1)
    # Each 128 bits take their first element from the 128 bits below.
    if has_avx512(s) and view(kind) != "x":
        before = avx.valignq(vector, before, imm=VIEW_BITS[view(kind)] // 64 - 2)
    elif view(kind) == "y":
        before = avx.vperm2i128(before, vector, imm=0x21)
    return avx.vpalignr(vector, before, imm=16 - kind.element_bytes)


def permute(s: Selector, vector: SSAValue, indices: SSAValue, kind: Kind) -> Term:
    """Each index is below the lanes, and there are 32 lanes at most."""
    wide, numbers = "z" if view(kind) == "z" else "y", kind.as_integer
    if kind.bits == 32 or (kind.bits > 8 and has_avx512(s)):
        return (avx.vpermps if kind.bits == 32 else avx.vperm)(indices, vector, w=wide)
    if kind.bits > 8:
        # Index k becomes 2k and 2k + 1, for the two halves of its element.
        half = kind.bits // 2
        both = avx.vpor(avx.vpsll_imm(indices, imm=1), avx.vpsll_imm(indices, imm=half + 1))
        indices = s(avx.vpor(both, constant(s, 1 << half, numbers)), numbers)
    if kind.bits == 64:
        return avx.vpermps(indices, vector, w=wide)
    if view(kind) == "x":
        return avx.vpshufb(vector, indices)
    all_bytes = register_of_elements(kind, 8)
    if kind.bits == 8 and unsigned_range(indices).high < 16:
        first = take_part(s, vector, all_bytes, 128, 0)
        return avx.vpshufb(join(s, first, first, all_bytes), indices)
    halves = (take_part(s, vector, all_bytes, 128, number) for number in (0, 1))
    low, high = (avx.vpshufb(join(s, half, half, all_bytes), indices) for half in halves)
    if has_avx512(s):
        is_high = avx.vptestm(indices, constant(s, 16, all_bytes))
        return avx.vpblendm(low, high, is_high, kind=all_bytes)
    return avx.vpblendvb(low, high, avx.vpsll_imm(indices, imm=3, e="w"))


def extract(s: Selector, vector: Operand, kind: Kind, lane: int) -> Term:
    part, lane = divmod(lane, 128 // kind.bits)
    vector, element = take_part(s, vector, kind, 128, part), kind.element
    if kind.is_float:
        if lane == 0:
            return avx.vmov(vector, t="ups", kind=element)
        return avx.vpermilps(vector, imm=lane if kind.bits == 32 else 0xE, kind=element)
    if lane == 0:
        return avx.vmov_out(vector, e=ELEMENTS[max(kind.bits, 32)], kind=element)
    return avx.vpextr(vector, imm=lane, kind=element)


def extract_any(s: Selector, vector: SSAValue, kind: Kind, lane: SSAValue) -> Term:
    """A permutation brings the doublewords that hold the lane to the front."""
    words = part_of(i32, max(VIEW_BITS[view(kind)], 256))
    number: Operand = x64.movz(lane, source="b", r="l")
    if kind.bits == 64:
        twice = x64.imul(number, x64.movabs(imm=0x2_0000_0002))
        number = x64.or_(twice, x64.movabs(imm=1 << 32))
    elif kind.bits < 32:
        number = x64.shr_imm(number, imm=2 if kind.bits == 8 else 1)
    moved = s(avx.vpermps(avx.vmov_in(s(number, i64), e="q", source="q"), vector), words)
    first = extract(s, moved, kind, 0)
    if kind.bits >= 32:
        return first
    return x64.shrx(first, x64.shl_imm(lane, imm=3 if kind.bits == 8 else 4))
