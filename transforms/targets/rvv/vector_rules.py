"""Selects RISC-V vector instructions.

A mask of the first n lanes becomes the vector length. Any other part of a mask goes to v0, but only
where it matters: for an access, a reduction, or an op that keeps its inactive lanes.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects.isa.rv import rv
from vdialects.dialects.isa.rvv import rvv
from vdialects.dialects.kinds import Kind, bank_of, i1, kind_of
from vdialects.dialects.opcodes import (
    REDUCTIONS,
    STORE_FIELDS,
    Add,
    And,
    AnyLane,
    AShr,
    Bitcast,
    ChooseCount,
    Compress,
    Copy,
    CopySign,
    CountLanes,
    Eq,
    Extract,
    FAbs,
    FAdd,
    FDiv,
    FEq,
    FExt,
    FLe,
    FLt,
    Fma,
    FMul,
    FNarrow,
    FNeg,
    FPToSI,
    FPToUI,
    FSub,
    Gather,
    LaneMask,
    Load,
    LoadField,
    LShr,
    MaxNum,
    MinNum,
    Mul,
    Ne,
    Not,
    Or,
    Permute,
    SAddSat,
    SAvg,
    SAvgUp,
    Scatter,
    SDiv,
    Select,
    SExt,
    Shl,
    SIToFP,
    SLe,
    SlideIn,
    SLt,
    SMax,
    SMin,
    SMulFixed,
    SMulHigh,
    Splat,
    Sqrt,
    SRem,
    SSubSat,
    Step,
    Store,
    StridedLoad,
    StridedStore,
    Sub,
    Term,
    Trunc,
    UAddSat,
    UAvg,
    UAvgUp,
    UDiv,
    UIToFP,
    ULe,
    ULt,
    UMax,
    UMin,
    UMulHigh,
    URem,
    USubSat,
    Xor,
    ZExt,
)
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.machine.legality import on_vectors
from vdialects.transforms.machine.records import load_all_fields
from vdialects.transforms.machine.selector import Selector
from vdialects.transforms.rewriting.patterns import Rules, c, x, y, z
from vdialects.transforms.targets.rvv.configure import vtype_fields
from vdialects.transforms.targets.rvv.rounding import DOWN, NEAREST_UP
from vdialects.transforms.targets.rvv.scalar_rules import or_zero

RULES = Rules(only=lambda op: on_vectors(op) or op.opcode in (Copy, ChooseCount))
rule = partial(RULES, merges=True)


def _split(mask: SSAValue | None) -> tuple[SSAValue | None, SSAValue | None]:
    """The vector length in a mask, and the rest of it."""
    both = producer(mask, And)
    for prefix, rest in ((mask, None), *((both.inputs, both.inputs[::-1]) if both else ())):
        first = producer(prefix, LaneMask)
        if first is not None and kind_of(first.inputs[1]).bits >= 32:
            return first.inputs[1], rest
    return None, mask


def _data_mask(s: Selector, kind: Kind) -> SSAValue | None:
    op = s.primitive
    matters = op.passthrough is not None or not op.opcode.signature.lanewise
    return _split(op.mask)[1] if matters else None


def _rounding(op: Primitive) -> int | None:
    return {SAvgUp: NEAREST_UP, UAvgUp: NEAREST_UP, SAvg: DOWN, UAvg: DOWN, SMulFixed: DOWN}.get(
        op.opcode
    )


IMPLIED = {
    "sew": lambda s, kind: max(kind.bits, 8),
    "lanes": lambda s, kind: kind.vector_lanes.minimum,
    "vl": lambda s, kind: _split(s.primitive.mask)[0],
    "mask": _data_mask,
    "rounding": lambda s, kind: _rounding(s.primitive),
    "old": lambda s, kind: s.primitive.passthrough,
    "keep": lambda s, kind: 1 if s.primitive.passthrough else None,
}


def _is_small(c: int) -> bool:
    return -16 <= c < 16


def _is_shift(c: int, kind: Kind) -> bool:
    return 0 <= c < min(kind.bits, 32)


def _with_scalar(name: str, kind: Kind) -> Any:
    return rvv[f"{name}.v{'f' if kind.is_float else 'x'}"]


rule(ChooseCount(x), lambda op, x: rvv.vsetvli(x, **vtype_fields(8, op.number("lanes"))))

# Masks.
rule(Splat(-1, kind=i1), rvv.vmset_m())
rule(Splat(0, kind=i1), rvv.vmclr_m())
rule(Not(FEq(x, y, once=True)), lambda x, y: rvv.vmfne_vv(x, y, kind=kind_of(x)))
rule(And(x, Not(y), kind=i1), rvv.vmandn_mm(x, y))
rule(Or(x, Not(y), kind=i1), rvv.vmorn_mm(x, y))
rule(Xor(x, -1, kind=i1), rvv.vmnand_mm(x, x))
for opcode, row in ((And, rvv.vmand_mm), (Or, rvv.vmor_mm), (Xor, rvv.vmxor_mm)):
    rule(opcode(x, y, kind=i1), row(x, y))


@RULES.on(LaneMask(x, y))
def _first_lanes(s: Selector, y: SSAValue, kind: Kind) -> Term:
    bytes, count = kind.with_bits(8), s.resize(y, 64, signed=False)
    ones = rvv.vmv_v_i(imm=1, vl=count, old=rvv.vmv_v_i(imm=0), kind=bytes)
    return rvv.vmsne_vi(ones, imm=0, kind=bytes)


@RULES.on(AnyLane(x))
def _any_lane(x: SSAValue) -> Term:
    length, rest = _split(x)
    return rv.snez(rvv.vcpop_m(rest, vl=length, kind=kind_of(x)) if rest else length)


@RULES.on(CountLanes(x))
def _count_lanes(x: SSAValue) -> Term | SSAValue | None:
    length, rest = _split(x)
    return rvv.vcpop_m(rest, vl=length, kind=kind_of(x)) if rest else length


@RULES.on(Compress(x, y))
def _compress(x: SSAValue, y: SSAValue) -> Term | SSAValue:
    length, rest = _split(y)
    return rvv.vcompress_vm(x, rest, vl=length) if rest else x


# Comparisons: the rows for vector against other, and for scalar against vector.
for opcode, name, mirrored in (
    (Eq, "vmseq", None), (Ne, "vmsne", None), (SLt, "vmslt", "vmsgt"), (ULt, "vmsltu", "vmsgtu"),
    (SLe, "vmsle", None), (ULe, "vmsleu", None), (FEq, "vmfeq", None), (FLt, "vmflt", "vmfgt"),
    (FLe, "vmfle", "vmfge"),
):  # fmt: skip
    form = "f" if name.startswith("vmf") else "x"
    for row, pattern in ((f"{name}.vi", opcode(x, c)), (f"{mirrored}.vi", opcode(c, x))):
        if row in rvv.rows:
            rule(pattern, lambda x, c, row=rvv[row]: row(x, imm=c, kind=kind_of(x)), when=_is_small)
    for row, pattern in (
        (f"{name}.v{form}", opcode(x, Splat(y))),
        (f"{mirrored}.v{form}", opcode(Splat(y), x)),
        (f"{name}.vv", opcode(x, y)),
    ):
        if row in rvv.rows:
            rule(pattern, lambda x, y, row=rvv[row]: row(x, y, kind=kind_of(x)))


@RULES.on(Select(x, y, z))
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
    if splat := producer(value, Splat):
        return "f" if kind.is_float else "x", {"b": splat.inputs[0]}
    return "v", {"b": value}


# Making vectors, and taking them apart.
@RULES.on(Splat(x))
def _splat(op: Primitive, kind: Kind) -> Term:
    form, chosen = _operand_form(op.result, kind)
    return rvv[f"{'vf' if form == 'f' else 'v'}mv.v.{form}"](**chosen)


def _lane_zero(vector: Any, kind: Kind) -> Term:
    return (rvv.vfmv_f_s if kind.is_float else rvv.vmv_x_s)(vector)


rule(Permute(x, y), rvv.vrgather_vv(x, y))
rule(Step(), rvv.vid_v())
rule(
    SlideIn(x, y),
    lambda x, y, kind: _with_scalar("vfslide1up" if kind.is_float else "vslide1up", kind)(x, y),
)
rule(
    Extract(x, y),
    lambda s, x, y, kind: _lane_zero(
        rvv.vslidedown_vx(x, s.resize(y, 64, signed=False), kind=kind_of(x)), kind
    ),
)
rule(Copy(x), lambda x, kind: _lane_zero(x, kind), when=lambda x: bank_of(x) == "vector")
rule(Copy(x), rvv.vfmv_s_f(x), when=lambda x, kind: kind.is_float and constant_of(x) != 0)
rule(Copy(x), lambda x: rvv.vmv_s_x(or_zero(x)))


# Arithmetic on operands of half the width.
def _are_halves(op: Primitive, x: SSAValue, y: SSAValue) -> bool:
    return kind_of(x).bits == kind_of(y).bits == op.kind.bits // 2 >= 8


def _keeps_sum(op: Primitive, z: SSAValue) -> bool:
    return op.passthrough in (None, z)


for extend, u in ((SExt, ""), (ZExt, "u")):
    for form, second in (("v", extend(y)), ("x", Splat(extend(y)))):
        rule(
            Add(z, Mul(extend(x), second, once=True)),
            lambda x, y, z, row=rvv[f"vwmacc{u}.v{form}"]: row(z, y, x, sew=kind_of(x).bits),
            when=lambda op, x, y, z: _are_halves(op, x, y) and _keeps_sum(op, z),
        )
        for opcode, name in ((Add, "vwadd"), (Sub, "vwsub"), (Mul, "vwmul")):
            rule(
                opcode(extend(x), second),
                lambda x, y, row=rvv[f"{name}{u}.v{form}"]: row(x, y, sew=kind_of(x).bits),
                when=_are_halves,
            )
    rule(
        Add(z, extend(x, once=True)),
        lambda x, z, row=rvv[f"vwadd{u}.wv"]: row(z, x, sew=kind_of(x).bits),
        when=lambda op, x: _are_halves(op, x, x),
    )

# Multiplying and adding.
for form, factor in (("x", Splat(y)), ("v", y)):
    product = Mul(x, factor, once=True)
    rule(Add(z, product), rvv[f"vmacc.v{form}"](z, y, x), when=_keeps_sum)
    rule(Sub(z, product), rvv[f"vnmsac.v{form}"](z, y, x), when=_keeps_sum)
for form, factor in (("f", Splat(y)), ("v", y)):
    rule(Fma(FNeg(x), factor, z), rvv[f"vfnmsac.v{form}"](z, y, x))
    RULES(Fma(x, factor, FNeg(z)), rvv[f"vfmsac.v{form}"](z, y, x))
    rule(Fma(x, factor, z), rvv[f"vfmacc.v{form}"](z, y, x))

rule(Sub(c, x), rvv.vrsub_vi(x, imm=c), when=_is_small)
for opcode, row in ((Sub, rvv.vrsub_vx), (FSub, rvv.vfrsub_vf), (FDiv, rvv.vfrdiv_vf)):
    rule(opcode(Splat(y), x), row(x, y))
for opcode, name in {
    SAddSat: "vsadd", UAddSat: "vsaddu", SSubSat: "vssub", USubSat: "vssubu", SMulFixed: "vsmul",
    SAvg: "vaadd", SAvgUp: "vaadd", UAvg: "vaaddu", UAvgUp: "vaaddu",
    Add: "vadd", Sub: "vsub", And: "vand", Or: "vor", Xor: "vxor", Shl: "vsll", LShr: "vsrl",
    AShr: "vsra", SMin: "vmin", UMin: "vminu", SMax: "vmax", UMax: "vmaxu", Mul: "vmul",
    SMulHigh: "vmulh", UMulHigh: "vmulhu", SDiv: "vdiv", UDiv: "vdivu", SRem: "vrem", URem: "vremu",
    FAdd: "vfadd", FSub: "vfsub", FMul: "vfmul", FDiv: "vfdiv", MinNum: "vfmin", MaxNum: "vfmax",
    CopySign: "vfsgnj",
}.items():  # fmt: skip
    if f"{name}.vi" in rvv.rows:
        fits = _is_shift if opcode in (Shl, LShr, AShr) else _is_small
        rule(opcode(x, c), rvv[f"{name}.vi"](x, imm=c), when=fits)
    rule(opcode(x, Splat(y)), lambda x, y, kind, name=name: _with_scalar(name, kind)(x, y))
    rule(opcode(x, y), rvv[f"{name}.vv"](x, y))
rule(FNeg(x), rvv.vfsgnjn_vv(x, x))
rule(FAbs(x), rvv.vfsgnjx_vv(x, x))
rule(Sqrt(x), rvv.vfsqrt_v(x))

# Conversions.
rule(Bitcast(x), x)
for opcode, name in ((SExt, "vsext"), (ZExt, "vzext")):
    rule(opcode(x), lambda x, kind, name=name: rvv[f"{name}.vf{kind.bits // kind_of(x).bits}"](x))
for shift, row in ((LShr, rvv.vnsrl_wi), (AShr, rvv.vnsra_wi)):
    rule(Trunc(shift(x, c, once=True)), row(x, imm=c), when=lambda x, c: _is_shift(c, kind_of(x)))
rule(Trunc(x), rvv.vnsrl_wi(x, imm=0))
for opcode, name in {
    SIToFP: "f.x",
    UIToFP: "f.xu",
    FPToSI: "rtz.x.f",
    FPToUI: "rtz.xu.f",
    FExt: "f.f",
    FNarrow: "f.f",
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
    REDUCTIONS[FAdd](x, y, flags={"reassoc"}), lambda x, y: rvv.vfredusum_vs(x, y, kind=kind_of(y))
)
for combiner, name in {
    Add: "vredsum", And: "vredand", Or: "vredor", Xor: "vredxor", SMin: "vredmin", UMin: "vredminu",
    SMax: "vredmax", UMax: "vredmaxu", FAdd: "vfredosum", MinNum: "vfredmin", MaxNum: "vfredmax",
}.items():  # fmt: skip
    rule(REDUCTIONS[combiner](x, y), lambda x, y, row=rvv[f"{name}.vs"]: row(x, y, kind=kind_of(y)))

# Memory.
rule(Load(x), rvv.vle(x))
rule(Store(x, y), rvv.vse(x, y))
rule(StridedLoad(x, y), rvv.vlse(x, y))
rule(StridedStore(x, y, z), rvv.vsse(x, y, z))
rule(Gather(x, y), lambda x, y: rvv.vluxei(x, y, eew=kind_of(y).bits))
rule(Scatter(x, y, z), lambda x, y, z: rvv.vsoxei(x, y, z, eew=kind_of(z).bits))
rule(
    LoadField(x), lambda s, op, x: load_all_fields(s, lambda: rvv[f"vlseg{op.number('fields')}"](x))
)
for count, opcode in STORE_FIELDS.items():
    rule(opcode(), lambda op, row=rvv[f"vsseg{count}"]: row(*op.inputs))
