"""Selects the x86 instructions for high products, pairs of products and saturating packs."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.avx import avx
from vdialects.dialects.kinds import Kind, fixed, i32, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.rewriting.patterns import Rules, x, y
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.x86.arithmetic import Operand, constant
from vdialects.transforms.targets.x86.select import lanes, shuffles
from vdialects.transforms.targets.x86.views import (
    ELEMENTS,
    fills_register,
    has_avx512,
    lane_count,
    literal,
    register_of_elements,
    view,
)

RULES = rule = Rules(only=lambda op: op.kind.is_vector)

WORD_OF_PRODUCT = {
    o.SMulHigh: (32, 0), o.UMulHigh: (32, 0), o.SMulHighRound: (32, 1 << 31),
    o.SMulFixedWrap: (31, 0), o.SMulFixedRoundWrap: (31, 1 << 30),
}  # fmt: skip
"""At which bit of the product of doublewords each op starts, and what it adds first."""


@rule.on(*(opcode(x, y, kind=i32) for opcode in WORD_OF_PRODUCT))
def _even_and_odd(s: Selector, op: Primitive, x: SSAValue, y: SSAValue, kind: Kind) -> Term:
    """The instruction multiplies the even lanes."""
    (start, bias), wide = WORD_OF_PRODUCT[op.opcode], register_of_elements(kind, 64)
    multiply = avx.vpmuludq if op.opcode is o.UMulHigh else avx.vpmuldq

    def product(*factors: Operand) -> SSAValue:
        whole = multiply(*factors)
        return s(avx.vpadd(whole, constant(s, bias, wide)) if bias else whole, wide)

    odd = product(*(v if producer(v, o.Splat) else avx.vpshufd(v, imm=0xF5) for v in (x, y)))
    odd = odd if start == 32 else s(avx.vpadd(odd, odd), wide)
    even = s(avx.vpsrl_imm(product(x, y), imm=start), wide)
    if not has_avx512(s):
        return avx.vpblendd(even, odd, imm=0xAA)
    every_other = avx.kmov_lit(literal=literal([0xAAAA], 16), kind=kind.with_lanes(fixed(16)))
    return avx.vpblendm(even, odd, every_other)


def _pairs_in_q15(s: Selector, a: SSAValue, b: SSAValue, subtracts: bool, rounds: bool) -> SSAValue:
    """Each doubleword of the inputs is two factors. The result is not clamped yet."""
    words, half = register_of_elements(s.primitive.kind, 32), rounds << 14
    if subtracts:
        # Negating the second factor could overflow, and ~n is only one less.
        total = avx.vpmaddwd(a, avx.vpxor(b, constant(s, 0xFFFF0000, words)))
        total = avx.vpadd(total, avx.vpsra_imm(a, imm=16))
        total = avx.vpadd(total, constant(s, half, words)) if rounds else total
        return s(avx.vpsra_imm(total, imm=15), words)
    # The largest sum fits only while it is one unit short.
    total = avx.vpadd(avx.vpmaddwd(a, b), constant(s, half - (1 << 15), words))
    return s(avx.vpsub(avx.vpsra_imm(total, imm=15), constant(s, -1, words)), words)


for (subtracts, rounds), opcode in o.PAIRED_PRODUCTS.items():

    @rule.on(opcode())
    def _paired(s: Selector, op: Primitive, form: tuple[bool, bool] = (subtracts, rounds)) -> Term:
        """Packing undoes the order that unpacking leaves."""
        a, b, c, d = op.inputs
        halves = (
            _pairs_in_q15(s, s(unpack(a, c, how="wd")), s(unpack(b, d, how="wd")), *form)
            for unpack in (avx.vpunpckl, avx.vpunpckh)
        )
        return avx.vpackss(*halves, how="dw")


@rule.on(o.CMulFixed(x, y))
def _complex_product(s: Selector, op: Primitive, x: SSAValue, y: SSAValue, kind: Kind) -> Operand:
    numbers = range(lane_count(register_of_elements(kind, 16)))
    swapped = s(shuffles.in_order(s, x, [lane ^ 1 for lane in numbers], kind))
    conjugates, rounds = bool(op.number("conjugates")), bool(op.number("rounds"))
    real = _pairs_in_q15(s, x, y, not conjugates, rounds)
    imaginary = _pairs_in_q15(s, swapped, y, conjugates, rounds)
    order = [lane - lane % 8 + lane % 8 // 2 + lane % 2 * 4 for lane in numbers]
    return shuffles.in_order(s, s(avx.vpackss(real, imaginary, how="dw")), order, kind)


_PACKS = {o.SNarrowSat: avx.vpackss, o.SUNarrowSat: avx.vpackus}


def _letters(source: Kind, kind: Kind) -> str:
    return ELEMENTS[source.bits] + ELEMENTS[kind.bits]


def _can_pack(x: SSAValue, y: SSAValue, kind: Kind) -> bool:
    source = kind_of(x)
    return kind_of(y) is source and fills_register(source) and source.bits == 2 * kind.bits <= 32


for opcode, row in _PACKS.items():
    rule(
        o.Concat(opcode(x), opcode(y)),
        lambda s, x, y, kind, row=row: shuffles.after_packing(
            s, row(x, y, how=_letters(kind_of(x), kind), kind=kind), kind
        ),
        when=_can_pack,
    )


@rule.on(*(opcode(x) for opcode in o.NARROWINGS))
def _narrow(s: Selector, op: Primitive, x: SSAValue, kind: Kind) -> Term:
    source, how = kind_of(x), _letters(kind_of(x), kind)
    if not has_avx512(s):
        high = x if view(source) == "x" else lanes.take_part(s, x, source, 128, 1)
        return _PACKS[op.opcode](x, high, how=how)
    if op.opcode is o.SUNarrowSat:
        x = s(avx.vpmaxs(x, constant(s, 0, source)), source)
    return avx.vpmov(x, how=("s" if op.opcode is o.SNarrowSat else "us") + how, source=view(source))
