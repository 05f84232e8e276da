"""Selects SVE instructions.

An op works at the size of its elements, under a predicate that has one bit for each container.
"""

from __future__ import annotations

from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects.isa.a64 import ZR, a64
from vdialects.dialects.isa.sve import sve
from vdialects.dialects.kinds import Kind, bank_of, i1, kind_of
from vdialects.dialects.opcodes import (
    REDUCTIONS,
    STORE_FIELDS,
    Abs,
    Add,
    And,
    AShr,
    Bitcast,
    Compress,
    Const,
    CountLanes,
    Ctlz,
    Ctpop,
    Cttz,
    Eq,
    Extract,
    FAbs,
    FAdd,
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
    Maximum,
    MaxNum,
    Minimum,
    MinNum,
    Mul,
    Ne,
    Neg,
    Not,
    Or,
    Permute,
    Reverse,
    SAbd,
    SAddSat,
    Scatter,
    SDiv,
    SDot,
    Select,
    SExt,
    Shl,
    SIToFP,
    SLe,
    SlideIn,
    SLt,
    SMax,
    SMin,
    SMulHigh,
    Splat,
    Sqrt,
    SSubSat,
    Step,
    Store,
    Sub,
    Term,
    Trunc,
    UAbd,
    UAddSat,
    UDiv,
    UDot,
    UIToFP,
    ULe,
    ULt,
    UMax,
    UMin,
    UMulHigh,
    USubSat,
    VScale,
    Xor,
    ZExt,
)
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.machine.legality import on_vectors
from vdialects.transforms.machine.records import load_all_fields
from vdialects.transforms.machine.selector import Selector
from vdialects.transforms.rewriting.patterns import Rules, Variable, c, d, x, y, z
from vdialects.transforms.targets.sve.immediates import is_logical, is_small_float
from vdialects.transforms.targets.sve.legality import container_bits
from vdialects.transforms.targets.sve.scalar_rules import (
    FLOAT_ROWS,
    INDEXED,
    ROUNDING_ROWS,
    integer_view,
    or_zero,
    while_below,
)

RULES = rule = Rules(only=on_vectors)
_SIZES = {8: "b", 16: "h", 32: "s", 64: "d"}


def _container(kind: Kind) -> str:
    return _SIZES[container_bits(kind)]


def _element(kind: Kind) -> str:
    return _container(kind) if kind.is_mask else _SIZES[kind.bits]


def _all_lanes(kind: Kind) -> Term:
    return sve.ptrue(e=_container(kind))


IMPLIED = {
    "e": lambda s, kind: _element(kind),
    "pg": lambda s, kind: s.primitive.mask or _all_lanes(kind),
    "keep": lambda s, kind: 1 if s.primitive.passthrough else None,
}

# Masks. Comparisons clear the lanes outside their predicate, which does the work of an `and`.
_CODES = {
    Eq: ("eq", "eq"),
    Ne: ("ne", "ne"),
    SLt: ("lt", "gt"),
    SLe: ("le", "ge"),
    ULt: ("lo", "hi"),
    ULe: ("ls", "hs"),
}
_FLOAT_CODES = {FEq: ("eq", "eq"), FLt: ("lt", "gt"), FLe: ("le", "ge")}


def _compare(test: Primitive, **under: Any) -> Term:
    (a, b), kind = test.inputs, kind_of(test.inputs[0])
    codes = (_FLOAT_CODES if kind.is_float else _CODES)[test.opcode]
    for code, value, other in zip(codes, (a, b), (b, a)):
        number = constant_of(other)
        if kind.is_float and number == 0:
            return sve.fcm_zero(value, cc=code, kind=kind, **under)
        lowest, highest = (0, 127) if test.opcode in (ULt, ULe) else (-16, 15)
        if kind.is_integer and number is not None and lowest <= number <= highest:
            return sve.cmp_imm(value, imm=number, cc=code, kind=kind, **under)
    return (sve.fcm if kind.is_float else sve.cmp)(b, a, cc=codes[1], kind=kind, **under)


for opcode in (*_CODES, *_FLOAT_CODES):
    rule(And(x, opcode(bind="test", once=True)), lambda x, test: _compare(test, pg=x))
    rule(opcode(), lambda op: _compare(op))
rule(Not(FEq(x, y, once=True)), lambda x, y: sve.fcm(x, y, cc="ne", kind=kind_of(x)))
rule(And(x, Not(y), kind=i1), sve.not_p(y, pg=x))
rule(And(x, And(y, z, once=True), kind=i1), sve.and_p(y, z, pg=x))
rule(And(x, Or(y, z, once=True), kind=i1), sve.orr_p(y, z, pg=x))
rule(And(x, y, kind=i1), sve.and_p(x, y, pg=x))
rule(Or(x, y, kind=i1), sve.sel_p(x, x, y))
rule(Xor(x, -1, kind=i1), sve.not_p(x))
rule(Xor(x, y, kind=i1), sve.eor_p(x, y))
rule(Select(x, y, z, kind=i1), sve.sel_p(x, y, z))
rule(LaneMask(x, y), lambda x, y, kind: while_below(x, y, kind))
rule(Splat(-1, kind=i1), sve.ptrue())
rule(Splat(0, kind=i1), sve.pfalse())
rule(Splat(x, kind=i1), sve.whilelo(ZR, a64.neg(x, r="w"), r="w"))
rule(Select(x, y, z), sve.sel(x, y, z))


# Making vectors, and taking them apart.
@rule.on(Splat(x))
def _splat(x: SSAValue, kind: Kind) -> Term:
    if (pattern := constant_of(x)) is not None:
        if -128 <= pattern < 128:
            return sve.dup_imm(imm=pattern)
        if kind.is_float and is_small_float(number := kind.decode(pattern)):
            return sve.fdup(imm=str(number))
        if is_logical(pattern, kind.bits):
            return sve.dupm(imm=kind.unsigned(pattern))
        return sve.dup(Const(value=pattern, kind=kind.element.as_integer))
    return sve.dup_v(x, f=_element(kind)) if kind.is_float or bank_of(x) == "fpr" else sve.dup(x)


rule(Reverse(x), lambda x, kind: (sve.rev_p if kind.is_mask else sve.rev)(x, e=_container(kind)))
rule(Compress(x, y), lambda x, y, kind: sve.compact(x, y, e=_container(kind)))
rule(CountLanes(x), lambda x: sve.cntp(x, kind=kind_of(x)))
rule(Permute(x, y), sve.tbl(x, y), when=lambda kind: container_bits(kind) == kind.bits)
rule(
    Permute(x, y),
    lambda x, y, kind: sve.tbl(
        x, sve.and_imm(y, imm=kind.unsigned(-1), e=_container(kind)), e=_container(kind)
    ),
)
rule(Step(), lambda kind: sve.index(e=_container(kind)))


@rule.on(SlideIn(x, Extract(y, Add(Mul(VScale(), c), -1))))
def _splice(x: SSAValue, y: SSAValue, c: int, kind: Kind) -> Term | None:
    """The last lane of one vector, followed by the other."""
    if kind_of(y) is not kind or c != kind.vector_lanes.minimum:
        return None
    size = _container(kind)
    last = sve.rev_p(sve.whilels(ZR, ZR, e=size, r="w"), e=size)
    return sve.splice(y, x, last, e=size)


rule(SlideIn(x, y), lambda x, y, kind: sve.insr(x, y, e=_container(kind), f=_container(kind)))


@rule.on(Extract(x, y))
def _extract(s: Selector, x: SSAValue, y: SSAValue) -> Term:
    size = _container(kind_of(x))
    lane = s.resize(y, max(kind_of(y).bits, 32), signed=False)
    up_to = sve.whilels(ZR, or_zero(lane), e=size, r=integer_view(kind_of(lane)))
    return sve.lastb(up_to, x, e=size, f=size)


# Arithmetic. Only the first of each group of rules can keep a pass-through value.
for accumulate, row in (
    (Add(z, Mul(x, y, once=True)), sve.mla_m),
    (Sub(z, Mul(x, y, once=True)), sve.mls_m),
    (Fma(FNeg(x), y, z), sve.fmls_m),
    (Fma(x, y, z), sve.fmla_m),
):
    if row is sve.fmla_m:
        rule(Fma(x, y, FNeg(z)), sve.fnmls_m(z, y, x))
    rule(accumulate, row(z, y, x), when=lambda op, z: op.passthrough in (None, z), merges=True)

_MERGING = {
    Add: "add",
    Sub: "sub",
    Mul: "mul",
    SMulHigh: "smulh",
    UMulHigh: "umulh",
    SDiv: "sdiv",
    UDiv: "udiv",
}
_MERGING |= {And: "and", Or: "orr", Xor: "eor", Shl: "lsl", LShr: "lsr", AShr: "asr"}
_MERGING |= {SMin: "smin", SMax: "smax", UMin: "umin", UMax: "umax", **FLOAT_ROWS}
for opcode, name in _MERGING.items():
    rule(opcode(x, y, passthrough=x), sve[f"{name}_m"](x, y))

for opcode, name in {
    SAddSat: "sqadd",
    UAddSat: "uqadd",
    SSubSat: "sqsub",
    USubSat: "uqsub",
    SAbd: "sabd_m",
    UAbd: "uabd_m",
}.items():
    rule(opcode(x, y), sve[name](x, y))


@rule.on(SDot(z, x, y), UDot(z, x, y))
def _dot(s: Selector, op: Primitive, x: SSAValue, y: SSAValue, z: SSAValue) -> Term:
    """A factor must be zero in the inactive lanes, as one loaded under the same mask is."""
    narrow, loads = kind_of(x), (producer(factor, Load) for factor in (x, y))
    if op.mask is not None and not any(load and load.mask is op.mask for load in loads):
        x = s(sve.sel(op.mask, x, sve.dup_imm(imm=0)), narrow)
    return sve[op.opcode.name](z, x, y, source=_element(narrow))


rule(
    AShr(Add(x, LShr(AShr(x, Variable("top", constant=True)), d)), c),
    sve.asrd_imm(x, imm=c),
    when=lambda c, d, top, kind: top == kind.bits - 1 and c + d == kind.bits and 0 < c < kind.bits,
)
rule(Neg(x), sve.neg(x, old=x))
rule(Not(x), sve.not_(x, old=x))
rule(And(x, Not(y)), sve.bic(x, y))
rule(Add(x, c), sve.add_imm(x, imm=c), when=lambda c: 0 <= c < 256)
rule(Add(x, c), lambda x, c: sve.sub_imm(x, imm=-c), when=lambda c: 0 <= -c < 256)
rule(Sub(c, x), sve.subr_imm(x, imm=c), when=lambda c: 0 <= c < 256)
for opcode in (Mul, SMin, SMax):
    rule(opcode(x, c), sve[f"{_MERGING[opcode]}_imm"](x, imm=c), when=lambda c: -128 <= c < 128)
for opcode in (UMin, UMax):
    rule(opcode(x, c), sve[f"{_MERGING[opcode]}_imm"](x, imm=c), when=lambda c: 0 <= c < 256)
for opcode in (Shl, LShr, AShr):
    rule(
        opcode(x, c),
        sve[f"{_MERGING[opcode]}_imm"](x, imm=c),
        when=lambda c, kind: 0 < c < kind.bits,
    )
for opcode in (And, Or, Xor):
    rule(
        opcode(x, c),
        lambda x, c, kind, row=sve[f"{_MERGING[opcode]}_imm"]: row(x, imm=kind.unsigned(c)),
        when=lambda c, kind: is_logical(c, kind.bits),
    )
for opcode in (FAdd, FSub):
    rule(
        opcode(x, c),
        lambda x, c, row=sve[f"{_MERGING[opcode]}_imm"]: row(x, imm=str(c)),
        when=lambda c, op: c in (0.5, 1.0) and op.mask is not None,
    )
for opcode, name in _MERGING.items():
    has_plain_form = opcode in (Add, Sub, And, Or, Xor, FAdd, FSub, FMul)
    rule(opcode(x, y), sve[name if has_plain_form else f"{name}_m"](x, y))

# These merge into their result, so tying it to the operand avoids a false dependence.
for opcode, name in {
    Abs: "abs",
    FNeg: "fneg",
    FAbs: "fabs",
    Sqrt: "fsqrt",
    Ctlz: "clz",
    Ctpop: "cnt",
    **ROUNDING_ROWS,
}.items():
    rule(opcode(x), lambda op, x, row=sve[name]: row(x, old=op.passthrough or x), merges=True)
rule(Cttz(x), lambda s, x: sve.clz(reversed_bits := s(sve.rbit(x, old=x)), old=reversed_bits))

# Conversions.
rule(Trunc(x), x)
rule(Bitcast(x), x)
rule(SExt(x), sve.cpy_zero(x, imm=-1), when=lambda x: kind_of(x).is_mask)
rule(ZExt(x), sve.cpy_zero(x, imm=1), when=lambda x: kind_of(x).is_mask)
rule(SExt(x), lambda x: {8: sve.sxtb, 16: sve.sxth, 32: sve.sxtw}[kind_of(x).bits](x, old=x))
rule(ZExt(LoadField(bind="load")), lambda load: load.result)  # Unpacking has extended it.
rule(ZExt(x), lambda x: sve.and_imm(x, imm=kind_of(x).unsigned(-1)))
for opcode, name in {
    SIToFP: "scvtf",
    UIToFP: "ucvtf",
    FPToSI: "fcvtzs",
    FPToUI: "fcvtzu",
    FExt: "fcvt",
    FNarrow: "fcvt",
}.items():
    rule(opcode(x), lambda x, row=sve[name]: row(x, old=x, source=_element(kind_of(x))))


# Reductions. All but the one in order start from their identity.
@rule.on(REDUCTIONS[FAdd](x, y))
def _sum_floats(s: Selector, op: Primitive, x: SSAValue, y: SSAValue) -> Term:
    kind = kind_of(y)
    if "reassoc" not in op.flags:
        return sve.fadda(x, y, kind=kind)
    if op.mask is not None or container_bits(kind) > kind.bits:
        # faddv takes inactive lanes for +0, which would spoil a sum of -0.
        y = s(sve.sel(op.mask or _all_lanes(kind), y, s(-0.0, kind)), kind)
    return sve.faddv(y, sve.ptrue(), kind=kind)


for combiner, name in {
    Add: "uaddv", And: "andv", Or: "orv", Xor: "eorv", SMin: "sminv", SMax: "smaxv", UMin: "uminv",
    UMax: "umaxv", MinNum: "fminnmv", MaxNum: "fmaxnmv", Minimum: "fminv", Maximum: "fmaxv",
}.items():  # fmt: skip

    @rule.on(REDUCTIONS[combiner](x, y))
    def _reduce(y: SSAValue, name: str = name) -> Term:
        view = {} if name == "uaddv" else {"f": _element(kind_of(y))}
        return sve[name](y, kind=kind_of(y), **view)


# Memory.
_WHOLE_ACCESSES = Rules()
_WHOLE_ACCESSES(
    Add(x, Mul(VScale(), c)),
    lambda x, c, span: {"base": x, "vectors": c // span},
    when=lambda c, span: c % span == 0 and -8 <= c // span < 8,
)
_ADDRESSES = Rules(_WHOLE_ACCESSES, INDEXED)


def _access(op: Primitive) -> dict[str, Any]:
    extends_sign = "signed" in op.flags and "bits" in op.properties
    return {"size": "s" * extends_sign + "bh?w???d"[op.memory_bytes - 1], "e": _container(op.kind)}


def _consecutive(s: Selector, op: Primitive) -> dict[str, Any]:
    size = op.memory_bytes
    address = s.choose(_ADDRESSES, op.address, size=size, span=size * op.kind.vector_lanes.minimum)
    return (address or {"base": op.address}) | _access(op)


def _each(op: Primitive) -> dict[str, Any]:
    indices, shift = op.inputs[-1], op.number("scale").bit_length() - 1
    extend = "uxtw" if "unsigned_index" in op.flags else "sxtw"
    if kind_of(indices).bits == 64:
        extend = "lsl" if shift else None
    return {
        "base": op.address,
        "indices": indices,
        "extend": extend,
        "amount": shift or None,
        **_access(op),
    }


rule(Load(), lambda s, op: sve.ld1(**_consecutive(s, op)))
rule(Store(x), lambda s, op, x: sve.st1(x, **_consecutive(s, op)))
rule(Gather(), lambda op: sve.ld1_gather(**_each(op)))
rule(Scatter(x), lambda op, x: sve.st1_scatter(x, **_each(op)))


# Records move as packed vectors, of which unpacked lanes take the low part.
def _unpacked_sizes(kind: Kind) -> list[int]:
    return [bits for bits in _SIZES if kind.bits <= bits < container_bits(kind)]


def _record_access(op: Primitive) -> dict[str, Any]:
    mask = op.mask or _all_lanes(op.kind)
    for bits in reversed(_unpacked_sizes(op.kind)):
        mask = sve.uzp1_p(mask, sve.pfalse(), e=_SIZES[bits])
    return {"base": op.address, "pg": mask, "size": _access(op)["size"]}


@rule.on(LoadField())
def _load_field(s: Selector, op: Primitive, kind: Kind) -> SSAValue:
    def unpack(value: SSAValue) -> SSAValue:
        for bits in _unpacked_sizes(kind):
            value = s(sve.uunpklo(value, e=_SIZES[2 * bits], source=_SIZES[bits]))
        return value

    return load_all_fields(s, lambda: sve[f"ld{op.number('fields')}"](**_record_access(op)), unpack)


@rule.on(*(opcode() for opcode in STORE_FIELDS.values()))
def _store_fields(s: Selector, op: Primitive, kind: Kind) -> Term:
    fields = op.inputs[:-1]
    for bits in reversed(_unpacked_sizes(kind)):
        fields = [s(sve.uzp1(field, field, e=_SIZES[bits])) for field in fields]
    return sve[f"st{len(fields)}"](*fields, **_record_access(op))
