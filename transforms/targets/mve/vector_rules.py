"""Selects MVE instructions.

Only accesses, reductions and ops with a pass-through value are predicated: elsewhere inactive
lanes may hold anything.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.mve import mve
from vdialects.dialects.isa.t32 import ZR, t32
from vdialects.dialects.kinds import Kind, i1, kind_of
from vdialects.dialects.opcodes import Add, And, Fma, Mul, Not, Or, Select, Splat, Term, Xor
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.machine.legalize.misaligned import is_misaligned
from vdialects.transforms.machine.legalize.pairs import halves
from vdialects.transforms.machine.select.records import load_all_fields
from vdialects.transforms.rewriting.editing import users
from vdialects.transforms.rewriting.patterns import Rules, c, x, y, z
from vdialects.transforms.target.dots import select_dots, shape_of
from vdialects.transforms.target.legality import on_vectors
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.mve.dots import DOTS
from vdialects.transforms.targets.mve.immediates import move_constant, vector_immediate
from vdialects.transforms.targets.mve.legality import container_bits
from vdialects.transforms.targets.mve.masks import predicates
from vdialects.transforms.targets.mve.scalar_rules import (
    FLOAT_ROWS,
    ROUNDING_ROWS,
    address_of,
    is_zero_extended,
    serve_halves,
)

RULES = rule = Rules(only=on_vectors)
IMPLIED = {
    "e": lambda s, kind: container_bits(kind) if kind.is_vector else None,
    "t": lambda s, kind: "f" if kind.is_float else "i",
}


def merging(op: Primitive) -> dict[str, Any]:
    return {} if op.passthrough is None else {"old": op.passthrough, **predicates(op.mask)}


def _general(s: Selector, scalar: SSAValue) -> SSAValue:
    """Instructions take scalars from general registers, floats too."""
    if not kind_of(scalar).is_float:
        return scalar
    pattern = constant_of(scalar)
    return s(t32.vmov_out(scalar) if pattern is None else move_constant(pattern))


# Masks. A comparison clears the lanes outside its predicates, which does the work of an `and`.
_CODES: dict[o.Opcode, tuple[str, str | None, str]] = {
    o.Eq: ("i", "eq", "eq"),
    o.Ne: ("i", "ne", "ne"),
    o.SLt: ("s", "lt", "gt"),
    o.SLe: ("s", "le", "ge"),
    o.ULt: ("u", None, "hi"),
    o.ULe: ("u", None, "cs"),
    # On floats, "lt" and "le" hold for a NaN.
    o.FEq: ("f", "eq", "eq"),
    o.FLt: ("f", None, "gt"),
    o.FLe: ("f", None, "ge"),
}


def _compare(s: Selector, test: Primitive, **under: Any) -> Term:
    (a, b), (type, *codes) = test.inputs, _CODES[test.opcode]
    for code, value, other in zip(codes, (a, b), (b, a)):
        if code and (splat := producer(other, Splat)):
            scalar = ZR if constant_of(other) == 0 else _general(s, splat.inputs[0])
            return mve.vcmp(value, scalar, cc=code, t=type, **under)
    return mve.vcmp(b, a, cc=codes[1], t=type, **under)


def _as_bits(s: Selector, mask: SSAValue) -> SSAValue:
    """There is one predicate register, so masks meet in general registers."""
    op = producer(mask, And, Or, Xor)
    if op is None or (op is not s.root and not mask.has_one_use()):
        return s(mve.vmrs(mask))
    if op.opcode is Xor and constant_of(op.inputs[1]) == -1:
        return s(t32.mvn(_as_bits(s, op.inputs[0])))
    row = {And: t32.and_, Or: t32.orr, Xor: t32.eor}[op.opcode]
    return s(row(*(_as_bits(s, each) for each in op.inputs)))


for opcode in _CODES:
    rule(
        And(x, opcode(bind="test", once=True)),
        lambda s, x, test: _compare(s, test, **predicates(x)),
    )
    rule(opcode(), lambda s, op: _compare(s, op))
rule(Not(o.FEq(x, y, once=True)), mve.vcmp(x, y, cc="ne", t="f"))
rule(Xor(x, -1, kind=i1), mve.vpnot(x))
rule(And(x, o.LaneMask(0, y)), mve.vctp(y, pg=x))
for opcode in (And, Or, Xor):
    rule(opcode(x, y, kind=i1), lambda s, op: mve.vmsr(_as_bits(s, op.result)))
rule(o.LaneMask(0, x), mve.vctp(x))
rule(Splat(c, kind=i1), lambda c: mve.vmsr(move_constant(c & 0xFFFF)))
rule(Splat(x, kind=i1), mve.vmsr(t32.rsb_imm(x, imm=0)))


@rule.on(o.FirstLane(x))
def _first_lane(x: SSAValue) -> Term:
    """A mask has a bit for each byte."""
    bit, shift = t32.clz(t32.rbit(mve.vmrs(x))), container_bits(kind_of(x)).bit_length() - 4
    return t32.lsr_imm(bit, imm=shift) if shift else bit


@rule.on(Select(x, y, z))
def _select(x: SSAValue, y: SSAValue, z: SSAValue) -> Term:
    under = predicates(x)
    return mve.vorr_copy(y, old=z, **under) if "tail" in under else mve.vpsel(y, z, x)


# Making vectors, and taking them apart.
@rule.on(Splat(x))
def _splat(s: Selector, x: SSAValue, kind: Kind) -> Term:
    if (pattern := constant_of(x)) is not None:
        if fields := vector_immediate(pattern, kind.bits):
            return mve.vmov_imm(**fields)
        if fields := vector_immediate(~pattern, kind.bits):
            return mve.vmvn_imm(**fields)
    return mve.vdup(_general(s, x))


def _ramp(s: Selector, start: SSAValue, step: int, kind: Kind) -> SSAValue:
    """It also gives the next vector's start, which saves the loop an addition."""
    made = s.emit((mve.vidup if step > 0 else mve.vddup)(start, imm=abs(step)))
    advance = t32.add_imm if step > 0 else t32.sub_imm
    for user in users(start):
        if (
            isinstance(user, MachineOp)
            and user.row is advance
            and user.number("imm") == abs(step) * kind.vector_lanes.minimum
            and user.parent is s.block
            and made.is_before_in_block(user)
        ):
            user.results[0].replace_all_uses_with(made.results[1])
    return made.results[0]


rule(o.Step(), mve.vidup(move_constant(0), imm=1))
rule(Add(o.Step(), Splat(x)), lambda s, x, kind: _ramp(s, x, 1, kind))
rule(o.Sub(Splat(x), o.Step()), lambda s, x, kind: _ramp(s, x, -1, kind))
rule(
    Add(o.Shl(o.Step(), c), Splat(x)),
    lambda s, x, c, kind: _ramp(s, x, 1 << c, kind),
    when=lambda c: 0 < c < 4,
)
rule(o.SlideIn(x, y), lambda s, x, y: mve.vshlc(x, _general(s, y)))


@rule.on(o.Extract(x, c), when=lambda kind: kind.is_integer)
def _extract(x: SSAValue, c: int) -> Term:
    bits = container_bits(kind_of(x))
    return mve.vmov_lane(x, lane=c % (128 // bits), e=bits, t="u" if bits < 32 else None)


# Arithmetic. These overwrite their first operand, so only that can be a pass-through value.
def _accumulate(name: str, splats_last: bool) -> Callable[..., Term | None]:
    def build(s: Selector, op: Primitive, x: SSAValue, y: SSAValue, z: SSAValue) -> Term | None:
        if op.passthrough not in (None, x):
            return None
        under = predicates(op.mask) if op.passthrough else {}
        # The sign makes no difference, but GNU as 2.40 wants one.
        type = "f" if op.kind.is_float else "s"
        return mve[name](x, y, _general(s, z) if splats_last else z, t=type, **under)

    return build


for pattern, name, splats_last in (
    (Add(x, Mul(y, Splat(z), once=True)), "vmla", True),
    (Add(Mul(x, y, once=True), Splat(z)), "vmlas", True),
    (Fma(y, Splat(z), x), "vfma", True),
    (Fma(x, y, Splat(z)), "vfmas", True),
    (Fma(o.FNeg(y), z, x), "vfms", False),
    (Fma(y, z, x), "vfma", False),
):
    rule(pattern, _accumulate(name, splats_last), merges=True)


# A bias before a factor is multiplied once, before the loop.
rule(
    Mul(Add(x, Splat(y), once=True), Splat(z, bind="factor")),
    lambda x, y, z, factor: mve.vmlas(x, factor.result, t32.mul(y, z), t="s"),
)


def lanewise(pattern: Term, name: str, type: str | None = None, scalar: bool = False) -> None:
    """An instruction on x, or x and y, that can keep any pass-through value."""
    row, fields = mve[name], {"t": type} if type else {}

    def unary(op: Primitive, x: SSAValue) -> Term:
        return row(x, **fields, **merging(op))

    def binary(s: Selector, op: Primitive, x: SSAValue, y: SSAValue) -> Term:
        return row(x, _general(s, y) if scalar else y, **fields, **merging(op))

    rule(pattern, binary if "b" in row.slots else unary, merges=True)


lanewise(o.Neg(x), "vneg", "s")
lanewise(Not(x), "vmvn")
lanewise(And(x, Not(y)), "vbic")
lanewise(Or(x, Not(y)), "vorn")
for opcode, name in {Add: "vadd", o.Sub: "vsub", Mul: "vmul", **FLOAT_ROWS}.items():
    if name not in ("vminnm", "vmaxnm"):
        lanewise(opcode(x, Splat(y)), name, scalar=True)
    lanewise(opcode(x, y), name)
for opcode, name in {And: "vand", Or: "vorr", Xor: "veor"}.items():
    lanewise(opcode(x, y), name)
for signed, unsigned, name in ((o.SMin, o.UMin, "vmin"), (o.SMax, o.UMax, "vmax")):
    lanewise(signed(x, y), name, "s")
    lanewise(unsigned(x, y), name, "u")
for opcode, name in {o.FNeg: "vneg", o.FAbs: "vabs", **ROUNDING_ROWS}.items():
    lanewise(opcode(x), name)
lanewise(o.Abs(x), "vabs", "s")
lanewise(o.Ctlz(x), "vclz")

# A shift by a negative amount goes right.
rule(o.Shl(x, c), mve.vshl_imm(x, imm=c), when=lambda c, kind: 0 < c < kind.bits)
rule(o.Shl(x, Splat(y)), mve.vshl_scalar(x, y, t="u"))
rule(o.Shl(x, y), mve.vshl(x, y, t="u"))
for opcode, type in ((o.LShr, "u"), (o.AShr, "s")):
    rule(opcode(x, c), mve.vshr_imm(x, imm=c, t=type), when=lambda c, kind: 0 < c < kind.bits)
    rule(opcode(x, Splat(y)), mve.vshl_scalar(x, t32.rsb_imm(y, imm=0), t=type))
    rule(opcode(x, y), mve.vshl(x, mve.vneg(y, t="s"), t=type))

# Conversions.
rule(o.Trunc(x), x)
rule(o.Bitcast(x), x)
rule(o.Reinterpret(x), x)
rule(o.ZExt(x), x, when=lambda x: is_zero_extended(x))


@rule.on(o.SExt(x), o.ZExt(x))
def _extend(s: Selector, op: Primitive, x: SSAValue, kind: Kind) -> SSAValue:
    for bits in (8, 16):
        if kind_of(op.inputs[0]).bits <= bits < kind.bits:
            x = s(mve.vmovlb(x, source=f"{'s' if op.opcode is o.SExt else 'u'}{bits}"))
    return x


rule(o.FExt(x), mve.vcvtb(x, to="f32", source="f16"))
rule(o.FNarrow(x), mve.vcvtb(x, to="f16", source="f32"))
for to_float, to_integer, type in ((o.SIToFP, o.FPToSI, "s"), (o.UIToFP, o.FPToUI, "u")):
    rule(to_float(x), mve.vcvt(x, source=f"{type}32"))
    rule(to_integer(x), mve.vcvt(x, t=type, source="f32"))


def _across(op: Primitive, type: str = "u") -> dict[str, Any]:
    return {"t": type, "kind": kind_of(op.inputs[1]), **predicates(op.mask)}


# Reductions.
_SUM = o.REDUCTIONS[Add]
rule(_SUM(x, Mul(y, z, once=True)), lambda op, x, y, z: mve.vmlava(x, y, z, **_across(op)))
rule(_SUM(0, y), lambda op, y: mve.vaddv(y, **_across(op)))
rule(_SUM(x, y), lambda op, x, y: mve.vaddva(x, y, **_across(op)))
for combiner, row, type in (
    (o.SMin, mve.vminv, "s"),
    (o.SMax, mve.vmaxv, "s"),
    (o.UMin, mve.vminv, "u"),
    (o.UMax, mve.vmaxv, "u"),
):
    rule(
        o.REDUCTIONS[combiner](x, y),
        lambda op, x, y, row=row, type=type: row(x, y, **_across(op, type)),
    )


select_dots(rule, [shape for shape in DOTS if shape.sum_bits == 32])
PAIR_RULES = Rules()


@PAIR_RULES.on(*(h(dot(bind="dot")) for h in (o.LowHalf, o.HighHalf) for dot in (o.SDot, o.UDot)))
def _half_of_long_dot(s: Selector, op: Primitive, dot: Primitive) -> SSAValue:
    shape = shape_of(dot, DOTS)
    assert shape is not None
    return serve_halves(s, op, dot, lambda: shape.code(s, dot, *halves(s, dot.inputs[0])))


# Memory.
def _access(op: Primitive) -> dict[str, Any]:
    fields = {"size": "bh?w"[op.memory_bytes - 1], **predicates(op.mask)}
    extends_sign = "signed" in op.flags and "bits" in op.properties
    return fields | ({"t": "s" if extends_sign else "u"} if op.results else {})


@rule.on(o.Load(), o.Store())
def _consecutive(s: Selector, op: Primitive, kind: Kind) -> Term:
    name = "vldr" if op.results else "vstr"
    if is_misaligned(op):
        size = op.number("align")
        fields = {"size": "bh"[size - 1], "e": 8 * size, "container": kind.bits}
        return mve[name](*op.inputs[:-1], **address_of(s, op), **_access(op) | fields)
    row = mve[name if 8 * op.memory_bytes == container_bits(kind) else f"{name}_low"]
    return row(*op.inputs[:-1], **address_of(s, op), **_access(op))


rule(
    o.LoadField(x), lambda s, op, x: load_all_fields(s, lambda: mve[f"vld{op.number('fields')}"](x))
)
for count in (2, 4):
    rule(o.STORE_FIELDS[count](), lambda op, row=mve[f"vst{count}"]: row(*op.inputs))


@rule.on(o.Gather(), o.Scatter())
def _each(op: Primitive) -> Term:
    row = mve.vldr_gather if op.results else mve.vstr_scatter
    return row(*op.inputs, amount=op.number("scale").bit_length() - 1 or None, **_access(op))
