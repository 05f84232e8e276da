"""Selects the arithmetic on lanes of one width, the reductions and the accesses."""

from __future__ import annotations

from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.a64 import a64
from vdialects.dialects.isa.neon import neon
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.machine.select.records import load_all_fields
from vdialects.transforms.rewriting.patterns import Rules, c, x, y, z
from vdialects.transforms.target.dots import select_dots
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.aarch64.neon.dots import DOTS
from vdialects.transforms.targets.aarch64.neon.views import SIZES, lane_count, on_lanes
from vdialects.transforms.targets.aarch64.scalar_rules import FLOAT_ROWS, ROUNDING_ROWS, address_of

_ON_LANES = rule = Rules(only=on_lanes)


def _is_shift(c: int, kind: Kind) -> bool:
    return 0 < c < kind.bits


def _multiplies(kind: Kind) -> bool:
    return kind.bits < 64


rule(o.Add(z, o.Mul(x, y, once=True)), neon.mla(z, x, y), when=_multiplies)
rule(o.Sub(z, o.Mul(x, y, once=True)), neon.mls(z, x, y), when=_multiplies)
rule(o.Add(y, o.LShr(x, c, once=True)), neon.usra(y, x, imm=c), when=_is_shift)
rule(o.Add(y, o.AShr(x, c, once=True)), neon.ssra(y, x, imm=c), when=_is_shift)
rule(o.Neg(x), neon.neg(x))
rule(o.Shl(x, 1), neon.add(x, x))
rule(o.AShr(x, c), neon.cm_zero(x, cc="lt"), when=lambda c, kind: c == kind.bits - 1)
rule(o.Shl(o.AShr(x, c), c), lambda x, c: o.And(x, -1 << c), when=_is_shift)
for opcode, row in ((o.Shl, neon.shl), (o.LShr, neon.ushr), (o.AShr, neon.sshr)):
    rule(opcode(x, c), row(x, imm=c), when=_is_shift)
rule(o.LShr(x, y), neon.ushl(x, neon.neg(y)))
rule(o.AShr(x, y), neon.sshl(x, neon.neg(y)))


def _is_one_lane(y: SSAValue, kind: Kind) -> bool:
    """For halves, the instructions that take one lane have room for only 16 registers."""
    return kind.bits > 16 and constant_of(y) is None


rule(o.FMul(x, o.Splat(y)), neon.fmul_by(x, y), when=_is_one_lane)
rule(o.Fma(o.FNeg(x), o.Splat(y), z), neon.fmls_by(z, x, y), when=_is_one_lane)
rule(o.Fma(o.FNeg(x), y, z), neon.fmls(z, x, y))
rule(o.Fma(x, o.Splat(y), z), neon.fmla_by(z, x, y), when=_is_one_lane)
rule(o.Fma(x, y, z), neon.fmla(z, x, y))
rule(
    o.FAbs(o.FSub(x, y, once=True, bind="inner")),
    neon.fabd(x, y),
    when=lambda inner: not inner.flags & o.ENVIRONMENT_FLAGS,
)

for opcode, name in {
    o.Add: "add", o.Sub: "sub", o.Mul: "mul", o.Shl: "ushl", o.SMin: "smin", o.SMax: "smax",
    o.UMin: "umin", o.UMax: "umax", o.SAddSat: "sqadd", o.UAddSat: "uqadd", o.SSubSat: "sqsub",
    o.USubSat: "uqsub", o.SAbd: "sabd", o.UAbd: "uabd", o.SAvg: "shadd", o.UAvg: "uhadd",
    o.SAvgUp: "srhadd", o.UAvgUp: "urhadd", o.SMulFixed: "sqdmulh", **FLOAT_ROWS,
}.items():  # fmt: skip
    rule(opcode(x, y), neon[name](x, y))
for opcode, name in {
    o.Abs: "abs", o.Ctlz: "clz", o.FNeg: "fneg", o.FAbs: "fabs", o.Sqrt: "fsqrt", o.SIToFP: "scvtf",
    o.UIToFP: "ucvtf", o.FPToSI: "fcvtzs", o.FPToUI: "fcvtzu", o.FPToSISat: "fcvtzs",
    o.FPToUISat: "fcvtzu", **ROUNDING_ROWS,
}.items():  # fmt: skip
    rule(opcode(x), neon[name](x))
rule(o.Bitcast(x), x)
rule(o.Reinterpret(x), x)
select_dots(rule, DOTS)

# Reductions, which start from their identity.
_REDUCING = {o.Add: "add", o.SMin: "smin", o.SMax: "smax", o.UMin: "umin", o.UMax: "umax"}
_REDUCING |= {o.MinNum: "fminnm", o.MaxNum: "fmaxnm", o.Minimum: "fmin", o.Maximum: "fmax"}


@rule.on(*(o.REDUCTIONS[combiner](x, y) for combiner in _REDUCING))
def _reduce(op: Primitive, y: SSAValue) -> Term:
    ending = "p_two" if lane_count(kind_of(y)) == 2 else "v"
    return neon[_REDUCING[o.COMBINERS[op.opcode]] + ending](y, kind=kind_of(y))


@rule.on(o.REDUCTIONS[o.FAdd](x, y))
def _sum_floats(y: SSAValue) -> Term:
    kind = kind_of(y)
    pairs = neon.faddp(y, y, kind=kind) if lane_count(kind) == 4 else y
    return neon.faddp_two(pairs, t=f"2{SIZES[kind.bits]}", kind=kind)


# Memory.
def _at(s: Selector, op: Primitive) -> dict[str, Any]:
    bits = op.kind.minimum_bits
    address = address_of(s, op, bits // 8)
    # With an index a whole register takes longer, which pays only if it spares the addition.
    if bits == 128 and "index" in address and not op.address.has_one_use():
        address = {"base": op.address}
    return {**address, "size": SIZES[bits]}


rule(o.Load(), lambda s, op: neon.ldr(**_at(s, op)))
rule(o.Store(x), lambda s, op, x: neon.str(x, **_at(s, op)))
rule(
    o.LoadField(),
    lambda s, op: load_all_fields(s, lambda: neon[f"ld{op.number('fields')}"](op.address)),
)
for count, opcode in o.STORE_FIELDS.items():
    rule(opcode(), lambda op, row=neon[f"st{count}"]: row(*op.inputs))

RULES = rule = Rules(_ON_LANES)
# Armv8.0 cannot move just 16 bits between the files.
rule(o.Bitcast(x), a64.fmov_in(x, f="s"), when=lambda kind: kind.is_half)
rule(o.Bitcast(x), a64.fmov_out(x, f="s"), when=lambda x: kind_of(x).is_half)
