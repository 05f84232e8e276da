"""Selects what makes and reads masks, and the bitwise instructions that they share with data."""

from __future__ import annotations

from xdsl.ir import BlockArgument, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.a64 import a64
from vdialects.dialects.isa.neon import neon
from vdialects.dialects.isa.table import Instruction
from vdialects.dialects.kinds import Kind, fixed, i64, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.rewriting.patterns import Rules, x, y, z
from vdialects.transforms.target.lane_masks import as_data
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.aarch64.neon.constants import constant
from vdialects.transforms.targets.aarch64.neon.resizing_rules import narrowed, widened
from vdialects.transforms.targets.aarch64.neon.views import as_bytes, filled, lane_count, on_lanes

RULES = rule = Rules(only=on_lanes)
CONDITIONS = condition = Rules(only=on_lanes)

# The code for x and y, and then that for y and x, which is the one that two registers can have.
_SIGNED = {o.Eq: ("eq", "eq"), o.SLt: ("lt", "gt"), o.SLe: ("le", "ge")}
_FLOAT = {o.FEq: ("eq", "eq"), o.FLt: ("lt", "gt"), o.FLe: ("le", "ge")}


@rule.on(*(opcode(x, y) for opcode in (*_SIGNED, *_FLOAT)))
def _compare(op: Primitive, x: SSAValue, y: SSAValue) -> Term:
    kind = kind_of(x)
    name, codes = ("fcm", _FLOAT[op.opcode]) if kind.is_float else ("cm", _SIGNED[op.opcode])
    for code, value, other in zip(codes, (x, y), (y, x)):
        if constant_of(other) == 0:
            return neon[f"{name}_zero"](value, cc=code, kind=kind)
    return neon[name + codes[1]](y, x, kind=kind)


rule(o.ULt(x, y), lambda x, y: neon.cmhi(y, x, kind=kind_of(x)))
rule(o.ULe(x, y), lambda x, y: neon.cmhs(y, x, kind=kind_of(x)))
rule(o.Ne(o.And(x, y), 0), lambda x, y: neon.cmtst(x, y, kind=kind_of(x)))
rule(o.Ne(x, 0), lambda x: neon.cmtst(x, x, kind=kind_of(x)))
rule(o.Ne(x, y), lambda x, y: _bitwise(neon.mvn, kind_of(x), neon.cmeq(x, y, kind=kind_of(x))))


def _bitwise(row: Instruction, kind: Kind, *operands: SSAValue | Term) -> Term:
    return row(*operands, kind=as_bytes(kind))


rule(o.Not(x), lambda x: _bitwise(neon.mvn, as_data(x), x))
for pattern, row in (
    (o.And(x, o.Not(y)), neon.bic),
    (o.Or(x, o.Not(y)), neon.orn),
    (o.And(x, y), neon.and_),
    (o.Or(x, y), neon.orr),
    (o.Xor(x, y), neon.eor),
):
    rule(pattern, lambda x, y, row=row: _bitwise(row, as_data(x), x, y))


def _on_integers(kind: Kind) -> bool:
    return kind.is_integer


def _is_mask(x: SSAValue) -> bool:
    return kind_of(x).is_mask


rule(o.Add(y, o.ZExt(x)), neon.sub(y, x), when=_is_mask)
rule(o.SExt(x), x, when=_is_mask)
rule(o.ZExt(x), neon.neg(x), when=_is_mask)
rule(o.Select(x, y, 0), lambda x, y, kind: _bitwise(neon.and_, kind, y, x))
rule(o.Select(x, 0, y), lambda x, y, kind: _bitwise(neon.bic, kind, y, x))
rule(o.Select(x, y, -1), lambda x, y, kind: _bitwise(neon.orn, kind, y, x), when=_on_integers)
rule(o.Select(x, -1, y), lambda x, y, kind: _bitwise(neon.orr, kind, y, x), when=_on_integers)
rule(
    o.Select(x, o.Add(z, y, once=True), z),
    lambda x, y, z, kind: neon.add(z, _bitwise(neon.and_, kind, y, x)),
)
rule(
    o.Select(o.Ne(x, y, once=True)),
    lambda op, x, y, kind: _bitwise(neon.bsl, kind, neon.cmeq(x, y, kind=kind), *op.inputs[:0:-1]),
    when=lambda x, kind: kind_of(x).bits == kind.bits,
)


@rule.on(o.Select(x, y, z))
def _select(op: Primitive, x: SSAValue, y: SSAValue, z: SSAValue, kind: Kind) -> Term:
    """It overwrites a mask that dies here, unless a variable should stay in its register."""
    dies = x.has_one_use() and x.owner.parent is op.parent
    if dies and not any(isinstance(value, BlockArgument) for value in (y, z)):
        return _bitwise(neon.bsl, kind, x, y, z)
    return _bitwise(neon.bit, kind, z, y, x)


rule(
    o.CopySign(x, y),
    lambda x, y, kind: _bitwise(neon.bit, kind, x, y, constant([1 << kind.bits - 1], kind)),
)


@rule.on(o.Copy(x), when=_is_mask)
def _change_width(s: Selector, op: Primitive, x: SSAValue) -> SSAValue:
    kind, bits = as_data(x), as_data(op.result).bits
    while kind.bits != bits:
        grows = kind.bits < bits
        step = widened("sshll", kind, x, imm=0) if grows else narrowed("xtn", kind, x)
        x, kind = s(step), kind.with_bits(kind.bits * 2 if grows else kind.bits // 2)
    return x


@rule.on(o.LaneMask(0, x))
def _first_lanes(s: Selector, op: Primitive, x: SSAValue) -> Term:
    kind = as_data(op.result)
    count = s.resize(x, max(kind_of(x).bits, kind.bits), signed=False)
    return neon.cmhi(neon.dup(count), constant(range(lane_count(kind)), kind), kind=kind)


def in_a_word(s: Selector, mask: SSAValue) -> SSAValue:
    """The lanes share 64 bits equally."""
    kind = as_data(mask)
    if kind.minimum_bits == 128:
        mask = s(narrowed("shrn", filled(kind.with_bits(16)), mask, imm=4))
    return s(neon.umov(mask, lane=0), filled(i64))


condition(o.AnyLane(x), lambda s, x: (s(a64.cmp_imm(in_a_word(s, x), imm=0), i64), "ne"))


@rule.on(o.FirstLane(x))
def _first_lane(s: Selector, x: SSAValue) -> Term:
    lane_bits = 64 // lane_count(kind_of(x))
    return a64.lsr_imm(a64.clz(a64.rbit(in_a_word(s, x))), imm=lane_bits.bit_length() - 1, kind=i64)


def _sum(vector: SSAValue | Term, kind: Kind) -> Term:
    """Of lanes that are small and not negative."""
    words = kind if lane_count(kind) > 2 else kind.with_bits(kind.bits // 2).with_lanes(fixed(4))
    return a64.fmov_out(neon.addv(vector, kind=words), r="w", f="s")


rule(o.CountLanes(x), lambda x: _sum(neon.neg(x, kind=as_data(x)), as_data(x)))


@rule.on(o.StoreMask(x, y))
def _store_bits(s: Selector, x: SSAValue, y: SSAValue) -> Term:
    """Each lane keeps its own bit. The two halves of 16 bytes are zipped into words."""
    kind = as_data(x)
    weights = constant([1 << lane % 8 for lane in range(lane_count(kind))], kind)
    bits = s(_bitwise(neon.and_, kind, x, weights))
    if lane_count(kind) == 16:
        bits = s(neon.zip1(bits, neon.ext(bits, bits, imm=8)), kind)
        kind = filled(kind.with_bits(16))
    return a64.str(_sum(bits, kind), y, size="h" if lane_count(kind_of(x)) == 16 else "b", r="w")
