"""The instructions for lanewise arithmetic, which selection rules and reductions share."""

from __future__ import annotations

from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.avx import avx
from vdialects.dialects.isa.table import Instruction
from vdialects.dialects.kinds import Kind
from vdialects.dialects.opcodes import Opcode, Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.machine.finalize.constant_pool import literal
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.x86.views import (
    ELEMENTS,
    has_avx512,
    packed,
    register_of_elements,
)

Operand = SSAValue | Term

# The row, the element widths that AVX2 has, and those that AVX-512 adds.
# fmt: off
_ALL, _NARROW, _WIDE = (8, 16, 32, 64), (8, 16, 32), (32, 64)
SINGLE_INSTRUCTIONS: dict[Opcode, tuple[str, tuple[int, ...], tuple[int, ...]]] = {
    o.Add: ("vpadd", _ALL, ()),          o.Sub: ("vpsub", _ALL, ()),
    o.And: ("vpand", _ALL, ()),          o.Or: ("vpor", _ALL, ()),
    o.Xor: ("vpxor", _ALL, ()),          o.Mul: ("vpmull", (16, 32), (64,)),
    o.SMulHigh: ("vpmulh", (16,), ()),   o.UMulHigh: ("vpmulhu", (16,), ()),
    o.SMin: ("vpmins", _NARROW, (64,)),  o.SMax: ("vpmaxs", _NARROW, (64,)),
    o.UMin: ("vpminu", _NARROW, (64,)),  o.UMax: ("vpmaxu", _NARROW, (64,)),
    o.Shl: ("vpsllv", _WIDE, (16,)),     o.LShr: ("vpsrlv", _WIDE, (16,)),
    o.AShr: ("vpsrav", (32,), (16, 64)), o.Abs: ("vpabs", _NARROW, (64,)),
    o.Ctlz: ("vplzcnt", (), _WIDE),      o.Sqrt: ("vsqrt", _WIDE, ()),
    o.FAdd: ("vadd", _WIDE, ()),         o.FSub: ("vsub", _WIDE, ()),
    o.FMul: ("vmul", _WIDE, ()),         o.FDiv: ("vdiv", _WIDE, ()),
    o.SAddSat: ("vpadds", (8, 16), ()),  o.UAddSat: ("vpaddus", (8, 16), ()),
    o.SSubSat: ("vpsubs", (8, 16), ()),  o.USubSat: ("vpsubus", (8, 16), ()),
    o.UAvgUp: ("vpavg", (8, 16), ()),    o.SMulFixedRoundWrap: ("vpmulhrs", (16,), ()),
}
# fmt: on


def single_instruction(opcode: Opcode, kind: Kind, avx512: bool) -> Instruction | None:
    name, always, added = SINGLE_INSTRUCTIONS.get(opcode, ("", (), ()))
    return avx[name] if kind.bits in always or (avx512 and kind.bits in added) else None


def write_mask(mask: SSAValue | None, kept: SSAValue | None) -> dict[str, Any]:
    """The slots that keep `kept` in the lanes that a k-register turns off."""
    if kept is None:
        return {}
    return {"k": mask, "zero": "z"} if constant_of(kept) == 0 else {"k": mask, "old": kept}


def merging(op: Primitive) -> dict[str, Any]:
    return write_mask(op.mask, op.passthrough)


def constant(s: Selector, pattern: int, kind: Kind) -> Term:
    """A bit pattern in each lane, or in a float scalar."""
    if pattern == 0:
        return avx.vxorps_self(kind=kind)
    if kind.signed(pattern) == -1:
        is_wide = has_avx512(s) and kind.is_vector
        return (avx.vpternlogd_self if is_wide else avx.vpcmpeqd_self)(kind=kind)
    bits = max(kind.bits, 32)
    data = literal([pattern] * (bits // kind.bits), kind.bits)
    if kind.is_vector:
        return avx.vpbroadcast_lit(literal=data, e=ELEMENTS[bits], kind=kind)
    return avx.vmov_lit(literal=data, kind=kind)


def bitwise(name: str, a: Operand, b: Operand, kind: Kind) -> Term:
    """`name` is "and", "andn", "or" or "xor"."""
    if kind.is_float:
        return avx[f"v{name}"](a, b, t=packed(kind), kind=kind)
    return avx[f"vp{name}"](a, b, kind=kind)


def blend(mask: Operand, taken: Operand, other: Operand, kind: Kind) -> Term:
    """By a mask whose lanes are as wide as the elements."""
    if kind.bits < 32:
        return avx.vpblendvb(other, taken, mask, kind=kind)
    return avx.vblendv(other, taken, mask, t=packed(kind), kind=kind)


def combine(s: Selector, opcode: Opcode, a: SSAValue, b: SSAValue, kind: Kind) -> Term:
    """An op with one instruction, or a minimum or maximum."""
    if row := single_instruction(opcode, kind, has_avx512(s)):
        return row(a, b, kind=kind)
    if kind.is_integer:
        return _extreme_of_quadwords(s, opcode, a, b, kind)
    if opcode in (o.MinNum, o.MaxNum):
        return _extreme_number(s, a, b, kind, is_min=opcode is o.MinNum)
    # The two orders differ only for zeros of both signs and for a NaN, whose bits survive an `or`.
    row = avx.vmin if opcode is o.Minimum else avx.vmax
    first, second = s(row(a, b), kind), s(row(b, a), kind)
    either = bitwise("or", first, second, kind)
    if row is avx.vmin:
        return either
    return avx.vsub(either, bitwise("xor", first, second, kind), kind=kind)


def _extreme_number(s: Selector, a: SSAValue, b: SSAValue, kind: Kind, *, is_min: bool) -> Term:
    if has_avx512(s):
        return avx.vrange(a, b, imm=4 if is_min else 5, kind=kind)
    # The instruction gives `b` for a NaN and for two zeros.
    if _is_magnitude(b if is_min else a):
        a, b = b, a
    found: Operand = (avx.vmin if is_min else avx.vmax)(a, b, kind=kind)
    if not _is_magnitude(a if is_min else b):
        if is_min:
            found = bitwise("or", found, bitwise("and", a, avx.vcmp(a, b, cc="eq"), kind), kind)
        else:
            found = bitwise("and", found, bitwise("or", a, avx.vcmp(a, b, cc="neq"), kind), kind)
    return blend(avx.vcmp(b, b, cc="ord"), found, a, kind)


def _is_magnitude(value: SSAValue) -> bool:
    return producer(value, o.FAbs) is not None


def _extreme_of_quadwords(
    s: Selector, opcode: Opcode, a: SSAValue, b: SSAValue, kind: Kind
) -> Term:
    ordered: list[Operand] = [a, b]
    if opcode.reads_as == "unsigned":
        ordered = [avx.vpxor(value, constant(s, 1 << 63, kind)) for value in (a, b)]
    taken, other = (a, b) if opcode in (o.SMax, o.UMax) else (b, a)
    return blend(avx.vpcmpgt(*ordered), taken, other, kind)


def multiply_bytes(s: Selector, a: SSAValue, b: SSAValue, kind: Kind) -> Term:
    """The even bytes and the odd ones each take a multiplication of words."""
    words = register_of_elements(kind, 16)
    low = s(constant(s, 0xFF, words))
    even = avx.vpand(avx.vpmull(a, b), low)
    odd = avx.vpmull(avx.vpsrl_imm(a, imm=8), avx.vpandn(low, b))
    return avx.vpor(even, odd, kind=words)


def upper_bytes(s: Selector, a: SSAValue, b: SSAValue, kind: Kind) -> Term:
    """Of unsigned products."""
    words = register_of_elements(kind, 16)
    low = s(constant(s, 0xFF, words))
    even = avx.vpmull(*(avx.vpand(value, low) for value in (a, b)))
    odd = avx.vpmull(*(avx.vpsrl_imm(value, imm=8) for value in (a, b)))
    return avx.vpor(avx.vpsrl_imm(even, imm=8), avx.vpandn(low, odd), kind=words)


def multiply_quadwords(a: SSAValue, b: SSAValue) -> Term:
    across = avx.vpadd(
        avx.vpmuludq(avx.vpsrl_imm(a, imm=32), b), avx.vpmuludq(a, avx.vpsrl_imm(b, imm=32))
    )
    return avx.vpadd(avx.vpmuludq(a, b), avx.vpsll_imm(across, imm=32))
