"""Instruction sequences for shuffles in an order that is known. A block is 128 bits."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects.isa.avx import avx
from vdialects.dialects.kinds import Kind
from vdialects.dialects.opcodes import Term
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.x86.arithmetic import Operand, constant
from vdialects.transforms.targets.x86.views import (
    VIEW_BITS,
    has_avx512,
    lane_count,
    register_of_elements,
    vector_constant,
    view,
)

_UNPACKED = {8: "bw", 16: "wd", 32: "dq", 64: "qdq"}
_ZERO = -1
"""As an index of `vpshufb`."""


def _grouped(sources: Sequence[int], size: int) -> list[int] | None:
    """The same order for elements of `size` bytes, if it moves them whole."""
    firsts = [source // size for source in sources[::size]]
    spread = [first * size + byte for first in firsts for byte in range(size)]
    return firsts if spread == list(sources) else None


def _selector(order: Sequence[int]) -> int:
    return sum(source << 2 * at for at, source in enumerate(order[:4]))


def in_order(s: Selector, vector: Operand, order: Sequence[int], kind: Kind) -> Operand:
    """Lane k is lane `order[k]` of the vector."""
    size, count = kind.element_bytes, VIEW_BITS[view(kind)] // 8
    sources = [lane * size + byte for lane in order for byte in range(size)]
    sources += range(len(sources), count)
    if sources == list(range(count)):
        return vector
    quadwords, doublewords, words = (_grouped(sources, size) for size in (8, 4, 2))

    def indices(numbers: Sequence[int], bits: int) -> Term:
        return vector_constant(numbers, register_of_elements(kind, bits))

    if all(source // 16 == at // 16 for at, source in enumerate(sources)):
        if doublewords and all(n % 4 == doublewords[at % 4] for at, n in enumerate(doublewords)):
            row = avx.vpermilps if kind.is_float else avx.vpshufd
            return row(vector, imm=_selector(doublewords), kind=kind)
        return avx.vpshufb(vector, indices([source % 16 for source in sources], 8), kind=kind)
    if quadwords and view(kind) == "y":
        return avx.vpermq_imm(vector, imm=_selector(quadwords), kind=kind)
    if doublewords:
        return avx.vpermps(indices(doublewords, 32), vector, kind=kind)
    blocks = [{source // 16 for source in sources[at : at + 16]} for at in range(0, count, 16)]
    if all(len(each) == 1 for each in blocks) and not (words and has_avx512(s)):
        halves = [2 * block + half for (block,) in blocks for half in (0, 1)]
        within = indices([source % 16 for source in sources], 8)
        return avx.vpshufb(_move_quadwords(s, vector, halves, kind), within, kind=kind)
    if words and has_avx512(s):
        return avx.vperm(indices(words, 16), vector, e="w", kind=kind)
    # Each byte comes from one of two vectors that have it in its own block.
    if view(kind) == "y":
        staged = [vector, avx.vpermq_imm(vector, imm=0x4E, kind=kind)]
        places = [(int(n // 16 != at // 16), n % 16) for at, n in enumerate(sources)]
    else:
        holders = (indices([source // 2 for source in sources[odd::2]], 16) for odd in (0, 1))
        staged = [avx.vperm(holder, vector, e="w", kind=kind) for holder in holders]
        places = [(at % 2, at % 16 // 2 * 2 + n % 2) for at, n in enumerate(sources)]
    picked = (
        avx.vpshufb(part, indices([at if own == number else _ZERO for own, at in places], 8))
        for number, part in enumerate(staged)
    )
    return avx.vpor(*picked, kind=kind)


def _move_quadwords(s: Selector, vector: Operand, order: Sequence[int], kind: Kind) -> Operand:
    return in_order(s, vector, order, register_of_elements(kind, 64))


def after_packing(s: Selector, packed: Operand, kind: Kind) -> Operand:
    """The first halves of all blocks, then their second halves."""
    count = VIEW_BITS[view(kind)] // 64
    return _move_quadwords(s, packed, [*range(0, count, 2), *range(1, count, 2)], kind)


def _from_two(
    s: Selector, a: SSAValue, b: SSAValue, order: Sequence[int], kind: Kind
) -> Term | None:
    if not has_avx512(s) or kind.bits == 8 or view(kind) == "x":
        return None
    return avx.vpermt2(a, vector_constant(order, kind.as_integer), b)


def zip_half(s: Selector, a: SSAValue, b: SSAValue, kind: Kind, *, high: bool) -> Term:
    count, blocks = lane_count(kind), VIEW_BITS[view(kind)] // 128
    order = [(high * count + lane) // 2 + lane % 2 * count for lane in range(count)]
    if direct := _from_two(s, a, b, order, kind):
        return direct
    spread = [block + half * blocks for block in range(blocks) for half in (0, 1)]
    first, second = (_move_quadwords(s, each, spread, kind) for each in (a, b))
    return zip_blocks(first, second, kind, high=high)


def zip_blocks(a: Operand, b: Operand, kind: Kind, *, high: bool) -> Term:
    return (avx.vpunpckh if high else avx.vpunpckl)(a, b, how=_UNPACKED[kind.bits])


def unzip(s: Selector, a: SSAValue, b: SSAValue, kind: Kind, *, odd: bool) -> Operand:
    if direct := _from_two(s, a, b, range(odd, 2 * lane_count(kind), 2), kind):
        return direct
    if kind.bits == 64:
        packed = (avx.vpunpckh if odd else avx.vpunpckl)(a, b, how="qdq")
    elif kind.bits == 32:
        packed = avx.vshufps(a, b, imm=0xDD if odd else 0x88)
    else:
        pairs = register_of_elements(kind, 2 * kind.bits)
        alone = (
            avx.vpsrl_imm(each, imm=kind.bits, kind=pairs)
            if odd
            else avx.vpand(each, constant(s, kind.unsigned(-1), pairs), kind=pairs)
            for each in (a, b)
        )
        packed = avx.vpackus(*alone, how="dw" if kind.bits == 16 else "wb")
    return after_packing(s, packed, kind)
