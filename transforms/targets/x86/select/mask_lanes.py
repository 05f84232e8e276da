"""Selects AVX2's instructions for masks, whose lanes are all ones or all zeros.

The width of those lanes is the mask's bank, so a change of width is a copy between banks.
"""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.avx import avx
from vdialects.dialects.isa.x64 import x64
from vdialects.dialects.kinds import Kind, bank_of, floating, i32, i64, integer, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.patterns import Rules, c, x, y, z
from vdialects.transforms.target.lane_masks import lane_width
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.x86.arithmetic import Operand, bitwise, blend, constant
from vdialects.transforms.targets.x86.banks import makes_mask
from vdialects.transforms.targets.x86.select import lanes, mask_bits
from vdialects.transforms.targets.x86.select.mask_registers import comparison_operands
from vdialects.transforms.targets.x86.views import (
    fills_register,
    lane_count,
    packed,
    register_of_elements,
    vector_constant,
)


def _as_data(mask: SSAValue) -> Kind:
    kind, bits = kind_of(mask), lane_width(mask)
    return integer(bits).with_lanes(kind.lanes) if kind.is_vector else floating(bits)


def only_own_lanes(mask: Operand, kind: Kind) -> Operand:
    """An access must not see the junk above a short mask."""
    if fills_register(kind):
        return mask
    return bitwise("and", mask, vector_constant([-1] * lane_count(kind), kind), kind)


def _sign_bits(mask: Operand, kind: Kind) -> Term:
    """One for each lane, or two for a word."""
    if kind.bits < 32:
        return avx.vpmovmskb(mask, kind=kind)
    return avx.vmovmsk(mask, t=packed(kind), kind=kind)


def test_any(s: Selector, mask: SSAValue) -> SSAValue:
    kind = _as_data(mask)
    bits, count = s(_sign_bits(mask, kind)), lane_count(kind) * (2 if kind.bits == 16 else 1)
    if fills_register(kind):
        return s(x64.test(bits, bits), i32)
    return s(x64.test_imm(bits, imm=(1 << count) - 1), i32)


def _compare_floats(test: Primitive, negated: bool = False) -> Term:
    a, b, code = comparison_operands(test, negated)
    return avx.vcmp(a, b, cc=code, kind=kind_of(a))


def _logic(name: str, a: SSAValue, b: SSAValue) -> Term:
    return bitwise(name, a, b, _as_data(a))


_MAKERS = rule = Rules(only=makes_mask)

for opcode in o.FLOAT_COMPARISONS:
    rule(o.Not(opcode(bind="test", once=True)), lambda test: _compare_floats(test, negated=True))
    rule(opcode(), lambda op: _compare_floats(op))
    rule(
        o.Copy(opcode(bind="test")),
        lambda test: _compare_floats(test),
        when=lambda op, test: _as_data(op.result) is kind_of(test.inputs[0]),
    )
rule(o.Eq(x, y), lambda x, y: avx.vpcmpeq(x, y, kind=kind_of(x)))
rule(o.SLt(x, y), lambda x, y: avx.vpcmpgt(y, x, kind=kind_of(x)))
rule(o.And(x, o.Not(y)), lambda x, y: _logic("andn", y, x))
for opcode, name in ((o.And, "and"), (o.Or, "or"), (o.Xor, "xor")):
    rule(opcode(x, y), lambda x, y, name=name: _logic(name, x, y))
rule(o.Const(), lambda s, op: constant(s, op.number("value"), _as_data(op.result)))
rule(o.Splat(c), lambda s, op, c: constant(s, c, _as_data(op.result)))


@rule.on(o.Copy(x))
def _change_width(s: Selector, op: Primitive, x: SSAValue) -> Operand:
    kind = _as_data(op.result)
    if not _is_in_lanes(x):
        return avx.vmov_in(s(o.SExt(x), i64), e="q", source="q", kind=kind)
    if (source := _as_data(x)).bits < kind.bits:
        return lanes.extend(x, source, kind, "vpmovsx")
    return lanes.truncate(s, x, source, kind) if kind.is_vector else x


@rule.on(o.LaneMask(0, x))
def _first_lanes(s: Selector, op: Primitive, x: SSAValue) -> Term:
    kind = _as_data(op.result)
    count = s.resize(x, max(kind_of(x).bits, kind.bits), signed=False)
    steps = vector_constant(range(lane_count(kind)), kind)
    return avx.vpcmpgt(lanes.broadcast(s, count, kind), steps, kind=kind)


@rule.on(o.LoadMask())
def _load(s: Selector, op: Primitive) -> Term:
    """Each lane gets a copy of the bits that include its own, and tests that one."""
    kind, bits = _as_data(op.result), mask_bits.load_bits(s, op)
    numbers = range(lane_count(kind))
    if kind.bits == 8:
        everywhere = s(lanes.broadcast(s, bits, register_of_elements(kind, 32)))
        copies = avx.vpshufb(everywhere, vector_constant((k // 8 for k in numbers), kind))
    else:
        copies = lanes.broadcast(s, bits, kind)
    own = s(vector_constant((1 << k % kind.bits for k in numbers), kind))
    return avx.vpcmpeq(avx.vpand(copies, own), own, kind=kind)


RULES = rule = Rules(_MAKERS)


def _as_bits(s: Selector, x: SSAValue) -> SSAValue:
    mask, kind = x, _as_data(x)
    if kind.bits == 16:
        mask, kind = s(lanes.truncate(s, x, kind, kind.with_bits(8))), kind.with_bits(8)
    bits = s(_sign_bits(mask, kind))
    if not fills_register(kind):
        bits = s(mask_bits.lowest(bits, lane_count(kind)))
    return bits


rule(o.StoreMask(x), lambda s, op, x: mask_bits.store_bits(s, op, _as_bits(s, x)))
rule(o.CountLanes(x), lambda s, x: x64.popcnt(_as_bits(s, x), r="l"))
rule(o.FirstLane(x), lambda s, x: x64.tzcnt(_as_bits(s, x), r="l"))


@rule.on(o.Compress(x, y))
def _compress(s: Selector, x: SSAValue, y: SSAValue) -> Term:
    """Each bit of the mask becomes a byte, and those pick from the numbers of the lanes."""
    ones = x64.pdep(_as_bits(s, y), x64.movabs(imm=0x0101_0101_0101_0101))
    order = s(x64.pext(x64.movabs(imm=0x0706_0504_0302_0100), x64.imul_imm(ones, imm=0xFF)), i64)
    indices = avx.vpmovzx(avx.vmov_in(order, e="q", source="q"), how="bd", source="x", w="y")
    return avx.vpermps(indices, x, w="y")


def _is_in_lanes(x: SSAValue) -> bool:
    return kind_of(x).bits == 1 and (bank_of(x) or "gpr") != "gpr"


rule(o.Copy(x), avx.vmov_out(x, kind=i32), when=_is_in_lanes)
rule(o.Add(y, o.ZExt(x)), avx.vpsub(y, x), when=_is_in_lanes)
rule(o.SExt(x), x, when=_is_in_lanes)
rule(o.ZExt(x), lambda s, x, kind: avx.vpand(x, constant(s, 1, kind)), when=_is_in_lanes)
rule(o.Select(x, y, 0), lambda x, y, kind: bitwise("and", x, y, kind), when=_is_in_lanes)
rule(o.Select(x, 0, y), lambda x, y, kind: bitwise("andn", x, y, kind), when=_is_in_lanes)
rule(
    o.Select(x, o.Add(z, y, once=True), z),
    avx.vpadd(z, avx.vpand(x, y)),
    when=_is_in_lanes,
)
rule(o.Select(x, y, z), lambda x, y, z, kind: blend(x, y, z, kind), when=_is_in_lanes)
