"""Zba, for addresses, and Zbb, the basic bit manipulations."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.rv import rv
from vdialects.dialects.kinds import i8, i16, i32, i64, kind_of
from vdialects.dialects.primitive import constant_of
from vdialects.transforms.analysis.ranges import is_nonnegative
from vdialects.transforms.rewriting.patterns import Rules, c, d, x, y
from vdialects.transforms.target.features import Feature
from vdialects.transforms.target.legality import on_scalars
from vdialects.transforms.targets.rvv.legality import LEGALITY
from vdialects.transforms.targets.rvv.scalar_rules import or_zero


def _is_unsigned_word(x: SSAValue) -> bool:
    """One that is known not to be negative needs no extension at all."""
    return kind_of(x) is i32 and not is_nonnegative(x)


_ADDRESSES = rule = Rules(only=lambda op: op.kind is i64)
for shift in (1, 2, 3):
    rule(
        o.Add(o.Shl(o.ZExt(x), shift), y),
        rv[f"sh{shift}add.uw"](x, y),
        when=lambda x, y: kind_of(x) is i32 and constant_of(y) is None,
    )
    row = rv[f"sh{shift}add"]
    rule(o.Add(o.Shl(x, shift), y), row(x, y), when=lambda y: constant_of(y) is None)
    rule(o.Mul(x, (1 << shift) + 1), row(x, x))
rule(
    o.Add(o.ZExt(x), y),
    rv.add_uw(x, y),
    when=lambda x, y: _is_unsigned_word(x) and constant_of(y) is None,
)
rule(o.Shl(o.ZExt(x), c), rv.slli_uw(x, imm=c), when=lambda x, c: kind_of(x) is i32 and 0 < c < 64)
rule(o.ZExt(x), rv.zext_w(x), when=_is_unsigned_word)

ZBA = Feature(".option arch, +zba", ("__riscv_zba=1000000",), _ADDRESSES)

_EXTREMES = {o.SMin: "min", o.SMax: "max", o.UMin: "minu", o.UMax: "maxu"}
_COUNTS = {o.Ctlz: "clz", o.Cttz: "ctz", o.Ctpop: "cpop"}
_LEGALITY = LEGALITY.blank()
_LEGALITY(*_EXTREMES, *_COUNTS).widen(32, on_scalars).legal(on_scalars)

_BITS = rule = Rules(only=lambda op: on_scalars(op) and op.kind.bits > 1)
for opcode, name in _EXTREMES.items():
    rule(opcode(x, y), lambda x, y, row=rv[name]: row(x, or_zero(y)))
for opcode, name in _COUNTS.items():
    rule(opcode(x), lambda x, kind, name=name: rv[name + "w" * (kind is i32)](x))
rule(o.And(x, o.Not(y)), rv.andn(x, y))
rule(o.Or(x, o.Not(y)), rv.orn(x, y))
rule(o.Not(o.Xor(x, y, once=True)), rv.xnor(x, y))
rule(
    o.Or(o.LShr(x, c), o.Shl(x, d)),
    lambda x, c, kind: (rv.rori if kind is i64 else rv.roriw)(x, imm=c),
    when=lambda c, d, kind: c > 0 and d > 0 and c + d == kind.bits >= 32,
)
for opcode, source, row in (
    (o.SExt, i8, rv.sext_b),
    (o.SExt, i16, rv.sext_h),
    (o.ZExt, i16, rv.zext_h),
):
    rule(opcode(x), row(x), when=lambda x, source=source: kind_of(x) is source)

ZBB = Feature(".option arch, +zbb", ("__riscv_zbb=1000000",), _BITS, _LEGALITY)
