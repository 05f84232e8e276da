"""Selects RISC-V vector instructions.

A mask of the first n lanes becomes the vector length. Any other part of a mask goes to v0, but only
where it matters: for an access, a reduction, or an op that keeps its inactive lanes.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.rv import rv
from vdialects.dialects.isa.rvv import rvv
from vdialects.dialects.kinds import Kind, bank_of, i1, i8, i64, kind_of, scalable
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import fits, never_wraps
from vdialects.transforms.machine.legalize.misaligned import is_misaligned
from vdialects.transforms.machine.select.first_faulting import extent_loaded
from vdialects.transforms.machine.select.records import load_all_fields
from vdialects.transforms.rewriting.patterns import Rules, c, x, y, z
from vdialects.transforms.target.legality import on_vectors
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.rvv.configure import vtype_fields
from vdialects.transforms.targets.rvv.scalar_rules import or_zero


def _stores_lane_zero(op: Primitive) -> bool:
    return op.opcode is o.Store and not op.kind.is_vector and bank_of(op.operands[0]) == "vector"


RULES = Rules(
    only=lambda op: on_vectors(op) or op.opcode in (o.Copy, o.ChooseCount) or _stores_lane_zero(op)
)
rule = partial(RULES, merges=True)


def _split(mask: SSAValue | None) -> tuple[SSAValue | None, SSAValue | None]:
    """The vector length in a mask, and the rest of it."""
    both = producer(mask, o.And)
    for prefix, rest in ((mask, None), *((both.inputs, both.inputs[::-1]) if both else ())):
        first = producer(prefix, o.LaneMask)
        if first is not None and kind_of(first.inputs[1]).bits >= 32:
            return first.inputs[1], rest
    return None, mask


def _data_mask(s: Selector, kind: Kind) -> SSAValue | None:
    op = s.primitive
    matters = op.passthrough is not None or not op.opcode.signature.lanewise
    return _split(op.mask)[1] if matters else None


IMPLIED = {
    "sew": lambda s, kind: max(kind.bits, 8),
    "lanes": lambda s, kind: kind.vector_lanes.minimum,
    "vl": lambda s, kind: _split(s.primitive.mask)[0],
    "mask": _data_mask,
    "old": lambda s, kind: s.primitive.passthrough,
    "keep": lambda s, kind: 1 if s.primitive.passthrough else None,
}


def _is_small(c: int) -> bool:
    return -16 <= c < 16


def _is_shift(c: int, kind: Kind) -> bool:
    return 0 <= c < min(kind.bits, 32)


def _with_scalar(name: str, kind: Kind) -> Any:
    return rvv[f"{name}.v{'f' if kind.is_float else 'x'}"]


rule(o.ChooseCount(x), lambda op, x: rvv.vsetvli(x, **vtype_fields(8, op.number("lanes"))))

# Masks.
rule(o.Splat(-1, kind=i1), rvv.vmset_m())
rule(o.Splat(0, kind=i1), rvv.vmclr_m())
rule(o.Not(o.FEq(x, y, once=True)), lambda x, y: rvv.vmfne_vv(x, y, kind=kind_of(x)))
rule(o.And(x, o.Not(y), kind=i1), rvv.vmandn_mm(x, y))
rule(o.Or(x, o.Not(y), kind=i1), rvv.vmorn_mm(x, y))
rule(o.Xor(x, -1, kind=i1), rvv.vmnand_mm(x, x))
for opcode, row in ((o.And, rvv.vmand_mm), (o.Or, rvv.vmor_mm), (o.Xor, rvv.vmxor_mm)):
    rule(opcode(x, y, kind=i1), row(x, y))


@RULES.on(o.LaneMask(x, y))
def _first_lanes(s: Selector, y: SSAValue, kind: Kind) -> Term:
    bytes, count = kind.with_bits(8), s.resize(y, 64, signed=False)
    ones = rvv.vmv_v_i(imm=1, vl=count, old=rvv.vmv_v_i(imm=0), kind=bytes)
    return rvv.vmsne_vi(ones, imm=0, kind=bytes)


@RULES.on(o.AnyLane(x))
def _any_lane(x: SSAValue) -> Term:
    length, rest = _split(x)
    return rv.snez(rvv.vcpop_m(rest, vl=length, kind=kind_of(x)) if rest else length)


@RULES.on(o.CountLanes(x))
def _count_lanes(x: SSAValue) -> Term | SSAValue | None:
    length, rest = _split(x)
    return rvv.vcpop_m(rest, vl=length, kind=kind_of(x)) if rest else length


@RULES.on(o.FirstLane(x))
def _first_lane(x: SSAValue) -> Term:
    length, rest = _split(x)
    return rvv.vfirst_m(rest or x, vl=length if rest else None, kind=kind_of(x))


RULES(o.BreakBefore(x), rvv.vmsbf_m(x))
RULES(o.BreakAfter(x), rvv.vmsif_m(x))


@RULES.on(o.Compress(x, y))
def _compress(x: SSAValue, y: SSAValue) -> Term | SSAValue:
    length, rest = _split(y)
    return rvv.vcompress_vm(x, rest, vl=length) if rest else x


@RULES.on(o.Expand(x, y))
def _expand(x: SSAValue, y: SSAValue) -> Term | SSAValue:
    length, rest = _split(y)
    return rvv.vrgather_vv(x, rvv.viota_m(rest, vl=length), vl=length) if rest else x


# Comparisons: the rows for vector against other, and for scalar against vector.
for opcode, name, mirrored in (
    (o.Eq, "vmseq", None), (o.Ne, "vmsne", None), (o.SLt, "vmslt", "vmsgt"),
    (o.ULt, "vmsltu", "vmsgtu"), (o.SLe, "vmsle", None), (o.ULe, "vmsleu", None),
    (o.FEq, "vmfeq", None), (o.FLt, "vmflt", "vmfgt"), (o.FLe, "vmfle", "vmfge"),
):  # fmt: skip
    form = "f" if name.startswith("vmf") else "x"
    for row, pattern in ((f"{name}.vi", opcode(x, c)), (f"{mirrored}.vi", opcode(c, x))):
        if row in rvv.rows:
            rule(pattern, lambda x, c, row=rvv[row]: row(x, imm=c, kind=kind_of(x)), when=_is_small)
    for row, pattern in (
        (f"{name}.v{form}", opcode(x, o.Splat(y))),
        (f"{mirrored}.v{form}", opcode(o.Splat(y), x)),
        (f"{name}.vv", opcode(x, y)),
    ):
        if row in rvv.rows:
            rule(pattern, lambda x, y, row=rvv[row]: row(x, y, kind=kind_of(x)))


@RULES.on(o.Select(x, y, z))
def _select(x: SSAValue, y: SSAValue, z: SSAValue, kind: Kind) -> Term:
    length, choice = _split(x)
    beyond = {} if length is None else {"vl": length, "old": z}
    form, chosen = _operand_form(y, kind)
    prefix = "vf" if form == "f" else "v"
    if choice is None:
        return rvv[f"{prefix}mv.v.{form}"](**chosen, **beyond)
    return rvv[f"{prefix}merge.v{form}m"](z, **chosen, choice=choice, **beyond)


def _operand_form(value: SSAValue, kind: Kind) -> tuple[str, dict[str, Any]]:
    if (number := constant_of(value)) is not None and _is_small(number):
        return "i", {"imm": number}
    if splat := producer(value, o.Splat):
        return "f" if kind.is_float else "x", {"b": splat.inputs[0]}
    return "v", {"b": value}


# Making vectors, and taking them apart.
@RULES.on(o.Splat(x))
def _splat(op: Primitive, kind: Kind) -> Term:
    form, chosen = _operand_form(op.result, kind)
    return rvv[f"{'vf' if form == 'f' else 'v'}mv.v.{form}"](**chosen)


def _lane_zero(vector: Any, kind: Kind) -> Term:
    return (rvv.vfmv_f_s if kind.is_float else rvv.vmv_x_s)(vector)


rule(o.Permute(x, y), rvv.vrgather_vv(x, y))
rule(o.Step(), rvv.vid_v())
rule(
    o.SlideIn(x, y),
    lambda x, y, kind: _with_scalar("vfslide1up" if kind.is_float else "vslide1up", kind)(x, y),
)
# The last active lane needs no other length than its loop has.
rule(
    o.Extract(x, o.Add(y, -1, bind="last")),
    lambda s, x, y, last, kind: _lane_zero(
        rvv.vslidedown_vx(x, s.resize(last.result, 64, signed=False), vl=y, kind=kind_of(x)), kind
    ),
    when=lambda y: producer(y, o.ChooseCount) is not None and kind_of(y).bits >= 32,
)
rule(
    o.Extract(x, y),
    lambda s, x, y, kind: _lane_zero(
        rvv.vslidedown_vx(x, s.resize(y, 64, signed=False), kind=kind_of(x)), kind
    ),
)
rule(o.Copy(x), lambda x, kind: _lane_zero(x, kind), when=lambda x: bank_of(x) == "vector")
rule(o.Copy(x), rvv.vfmv_s_f(x), when=lambda x, kind: kind.is_float and constant_of(x) != 0)
rule(o.Copy(x), lambda x: rvv.vmv_s_x(or_zero(x)))


# Arithmetic on operands of half the width.
def _are_halves(op: Primitive, x: SSAValue, y: SSAValue) -> bool:
    return kind_of(x).bits == kind_of(y).bits == op.kind.bits // 2 >= 8


def _keeps_sum(op: Primitive, z: SSAValue) -> bool:
    return op.passthrough in (None, z)


def _half_factor(s: Selector, x: SSAValue, y: SSAValue, signed: bool) -> SSAValue | None:
    """A scalar factor of the extended `x`, if it fits the same width."""
    splat, number = producer(y, o.Splat), constant_of(y)
    if not (_are_halves(s.primitive, x, x) and fits(y, kind_of(x).bits, signed=signed)):
        return None
    return s(number, i64) if number is not None else splat and splat.inputs[0]


for extend, u in ((o.SExt, ""), (o.ZExt, "u")):
    for form, second in (("v", extend(y)), ("x", o.Splat(extend(y)))):
        rule(
            o.Add(z, o.Mul(extend(x), second, once=True)),
            lambda x, y, z, row=rvv[f"vwmacc{u}.v{form}"]: row(z, y, x, sew=kind_of(x).bits),
            when=lambda op, x, y, z: _are_halves(op, x, y) and _keeps_sum(op, z),
        )
        for opcode, name in ((o.Add, "vwadd"), (o.Sub, "vwsub"), (o.Mul, "vwmul")):
            rule(
                opcode(extend(x), second),
                lambda x, y, row=rvv[f"{name}{u}.v{form}"]: row(x, y, sew=kind_of(x).bits),
                when=_are_halves,
            )

    @RULES.on(o.Add(z, o.Mul(extend(x), y, once=True)), when=_keeps_sum, merges=True)
    def _add_multiple(
        s: Selector, x: SSAValue, y: SSAValue, z: SSAValue, u: str = u
    ) -> Term | None:
        factor = _half_factor(s, x, y, signed=not u)
        return factor and rvv[f"vwmacc{u}.vx"](z, factor, x, sew=kind_of(x).bits)

    @RULES.on(o.Mul(extend(x), y), merges=True)
    def _multiple(s: Selector, x: SSAValue, y: SSAValue, u: str = u) -> Term | None:
        factor = _half_factor(s, x, y, signed=not u)
        return factor and rvv[f"vwmul{u}.vx"](x, factor, sew=kind_of(x).bits)

    rule(
        o.Shl(extend(x, once=True), c),
        lambda s, x, c, row=rvv[f"vwmul{u}.vx"]: row(x, s(1 << c, i64), sew=kind_of(x).bits),
        when=lambda op, x, c, u=u: _are_halves(op, x, x) and 0 <= c < kind_of(x).bits - (not u),
    )
    rule(
        o.Add(z, extend(o.Mul(x, o.Splat(y), once=True, bind="product"), once=True)),
        lambda x, y, z, row=rvv[f"vwmacc{u}.vx"]: row(z, y, x, sew=kind_of(x).bits),
        when=lambda op, x, z, product, u=u: (
            _are_halves(op, x, x) and _keeps_sum(op, z) and never_wraps(product, signed=not u)
        ),
    )
    rule(
        o.Add(z, extend(x, once=True)),
        lambda x, z, row=rvv[f"vwadd{u}.wv"]: row(z, x, sew=kind_of(x).bits),
        when=lambda op, x: _are_halves(op, x, x),
    )

# Multiplying and adding.
for form, factor in (("x", o.Splat(y)), ("v", y)):
    product = o.Mul(x, factor, once=True)
    rule(o.Add(z, product), rvv[f"vmacc.v{form}"](z, y, x), when=_keeps_sum)
    rule(o.Sub(z, product), rvv[f"vnmsac.v{form}"](z, y, x), when=_keeps_sum)
for form, factor in (("f", o.Splat(y)), ("v", y)):
    rule(o.Fma(o.FNeg(x), factor, z), rvv[f"vfnmsac.v{form}"](z, y, x))
    RULES(o.Fma(x, factor, o.FNeg(z)), rvv[f"vfmsac.v{form}"](z, y, x))
    rule(o.Fma(x, factor, z), rvv[f"vfmacc.v{form}"](z, y, x))

rule(o.Sub(c, x), rvv.vrsub_vi(x, imm=c), when=_is_small)
for opcode, row in ((o.Sub, rvv.vrsub_vx), (o.FSub, rvv.vfrsub_vf), (o.FDiv, rvv.vfrdiv_vf)):
    rule(opcode(o.Splat(y), x), row(x, y))
for opcode, name in {
    o.Add: "vadd", o.Sub: "vsub", o.And: "vand", o.Or: "vor", o.Xor: "vxor", o.Shl: "vsll",
    o.LShr: "vsrl", o.AShr: "vsra", o.SMin: "vmin", o.UMin: "vminu", o.SMax: "vmax",
    o.UMax: "vmaxu", o.Mul: "vmul", o.SMulHigh: "vmulh", o.UMulHigh: "vmulhu", o.SDiv: "vdiv",
    o.UDiv: "vdivu", o.SRem: "vrem", o.URem: "vremu", o.FAdd: "vfadd", o.FSub: "vfsub",
    o.FMul: "vfmul", o.FDiv: "vfdiv", o.MinNum: "vfmin", o.MaxNum: "vfmax", o.CopySign: "vfsgnj",
}.items():  # fmt: skip
    if f"{name}.vi" in rvv.rows:
        takes = _is_shift if opcode in (o.Shl, o.LShr, o.AShr) else _is_small
        rule(opcode(x, c), rvv[f"{name}.vi"](x, imm=c), when=takes)
    rule(opcode(x, o.Splat(y)), lambda x, y, kind, name=name: _with_scalar(name, kind)(x, y))
    rule(opcode(x, y), rvv[f"{name}.vv"](x, y))
rule(o.FNeg(x), rvv.vfsgnjn_vv(x, x))
rule(o.FAbs(x), rvv.vfsgnjx_vv(x, x))
rule(o.Sqrt(x), rvv.vfsqrt_v(x))

# Conversions.
rule(o.Bitcast(x), x)
rule(o.Reinterpret(x), x)
for opcode, name in ((o.SExt, "vsext"), (o.ZExt, "vzext")):
    rule(opcode(x), lambda x, kind, name=name: rvv[f"{name}.vf{kind.bits // kind_of(x).bits}"](x))
for shift, row in ((o.LShr, rvv.vnsrl_wi), (o.AShr, rvv.vnsra_wi)):
    rule(o.Trunc(shift(x, c, once=True)), row(x, imm=c), when=lambda x, c: _is_shift(c, kind_of(x)))
rule(o.Trunc(x), rvv.vnsrl_wi(x, imm=0))
for opcode, name in {
    o.SIToFP: "f.x",
    o.UIToFP: "f.xu",
    o.FPToSI: "rtz.x.f",
    o.FPToUI: "rtz.xu.f",
    o.FExt: "f.f",
    o.FNarrow: "f.f",
}.items():

    @RULES.on(opcode(x), merges=True)
    def _convert(x: SSAValue, kind: Kind, name: str = name) -> Term:
        source = kind_of(x).bits
        row = (
            "vfcvt.{}.v"
            if source == kind.bits
            else "vfwcvt.{}.v"
            if source < kind.bits
            else "vfncvt.{}.w"
        )
        return rvv[row.format(name)](x, sew=min(source, kind.bits))


# Reductions.
rule(
    o.REDUCTIONS[o.FAdd](x, y, flags={"reassoc"}),
    lambda x, y: rvv.vfredusum_vs(x, y, kind=kind_of(y)),
)
for combiner, name in {
    o.Add: "vredsum", o.And: "vredand", o.Or: "vredor", o.Xor: "vredxor", o.SMin: "vredmin",
    o.UMin: "vredminu", o.SMax: "vredmax", o.UMax: "vredmaxu", o.FAdd: "vfredosum",
    o.MinNum: "vfredmin", o.MaxNum: "vfredmax",
}.items():  # fmt: skip
    rule(
        o.REDUCTIONS[combiner](x, y), lambda x, y, row=rvv[f"{name}.vs"]: row(x, y, kind=kind_of(y))
    )


# Memory.
@RULES.on(o.Store(x, y), when=_stores_lane_zero)
def _store_lane_zero(s: Selector, x: SSAValue, y: SSAValue, kind: Kind) -> Term:
    """The result of a reduction, which would take long to reach a scalar register."""
    return rvv.vse(x, y, kind=kind.with_lanes(scalable(64 // kind.bits)), vl=s(1, i64))


@RULES.on(o.Load(), o.Store(), when=lambda op: is_misaligned(op))
def _as_bytes(s: Selector, op: Primitive, kind: Kind) -> Term:
    length, rest = _split(op.mask)
    if rest is not None:
        length = s(o.CountLanes(rest), i64)
    size = kind.element_bytes
    count = length and s(o.Shl(s.resize(length, 64, signed=False), size.bit_length() - 1))
    fields = {"kind": i8.with_lanes(kind.vector_lanes.times(size)), "vl": count, "mask": None}
    return (rvv.vle if op.results else rvv.vse)(*op.inputs, **fields)


rule(o.LoadMask(x), rvv.vlm_v(x))
rule(o.StoreMask(x, y), rvv.vsm_v(x, y))
rule(o.Load(x), rvv.vle(x))
rule(o.LoadFirstFaulting(x), rvv.vleff(x))
rule(o.LoadedCount(x), lambda s, x: extent_loaded(s, x))
rule(o.Store(x, y), rvv.vse(x, y))
rule(o.StridedLoad(x, y), rvv.vlse(x, y))
rule(o.StridedStore(x, y, z), rvv.vsse(x, y, z))
rule(o.Gather(x, y), lambda x, y: rvv.vluxei(x, y, eew=kind_of(y).bits))
rule(o.Scatter(x, y, z), lambda x, y, z: rvv.vsoxei(x, y, z, eew=kind_of(z).bits))
rule(
    o.LoadField(x),
    lambda s, op, x: load_all_fields(s, lambda: rvv[f"vlseg{op.number('fields')}"](x)),
)
for count, opcode in o.STORE_FIELDS.items():
    rule(opcode(), lambda op, row=rvv[f"vsseg{count}"]: row(*op.inputs))
