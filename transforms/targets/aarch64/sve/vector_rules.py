"""Selects SVE instructions.

An op works at the size of its elements, under a predicate that has one bit for each container.
"""

from __future__ import annotations

from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.a64 import ZR, a64
from vdialects.dialects.isa.sve import sve
from vdialects.dialects.kinds import Kind, bank_of, i1, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.sizes import Size
from vdialects.transforms.expanding.counts import size_of
from vdialects.transforms.machine.select.first_faulting import extent_loaded
from vdialects.transforms.machine.select.records import load_all_fields
from vdialects.transforms.rewriting.matching import Variable
from vdialects.transforms.rewriting.patterns import Rules, c, d, x, y, z
from vdialects.transforms.target.dots import select_dots
from vdialects.transforms.target.legality import on_vectors
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.aarch64.immediates import is_logical, is_small_float
from vdialects.transforms.targets.aarch64.scalar_rules import (
    FLOAT_ROWS,
    INDEXED,
    ROUNDING_ROWS,
    integer_view,
    or_zero,
)
from vdialects.transforms.targets.aarch64.sve.count_rules import while_below
from vdialects.transforms.targets.aarch64.sve.dots import DOTS
from vdialects.transforms.targets.aarch64.sve.legality import container_bits
from vdialects.transforms.targets.arm_conditions import INTEGER_CODES

RULES = rule = Rules(only=on_vectors)
_SIZES = {8: "b", 16: "h", 32: "s", 64: "d"}


def container_size(kind: Kind) -> str:
    return _SIZES[container_bits(kind)]


def _element(kind: Kind) -> str:
    return container_size(kind) if kind.is_mask else _SIZES[kind.bits]


def _all_lanes(kind: Kind) -> Term:
    return sve.ptrue(e=container_size(kind))


IMPLIED = {
    "e": lambda s, kind: _element(kind),
    "pg": lambda s, kind: s.primitive.mask or _all_lanes(kind),
    "keep": lambda s, kind: 1 if s.primitive.passthrough else None,
}

# Masks. Comparisons clear the lanes outside their predicate, which does the work of an `and`.
_FLOAT_CODES = {o.FEq: ("eq", "eq"), o.FLt: ("lt", "gt"), o.FLe: ("le", "ge")}


def _compare(test: Primitive, **under: Any) -> Term:
    (a, b), kind = test.inputs, kind_of(test.inputs[0])
    codes = (_FLOAT_CODES if kind.is_float else INTEGER_CODES)[test.opcode]
    for code, value, other in zip(codes, (a, b), (b, a)):
        number = constant_of(other)
        if kind.is_float and number == 0:
            return sve.fcm_zero(value, cc=code, kind=kind, **under)
        lowest, highest = (0, 127) if test.opcode in (o.ULt, o.ULe) else (-16, 15)
        if kind.is_integer and number is not None and lowest <= number <= highest:
            return sve.cmp_imm(value, imm=number, cc=code, kind=kind, **under)
    return (sve.fcm if kind.is_float else sve.cmp)(b, a, cc=codes[1], kind=kind, **under)


for opcode in (*INTEGER_CODES, *_FLOAT_CODES):
    rule(o.And(x, opcode(bind="test", once=True)), lambda x, test: _compare(test, pg=x))
    rule(opcode(), lambda op: _compare(op))
rule(o.Not(o.FEq(x, y, once=True)), lambda x, y: sve.fcm(x, y, cc="ne", kind=kind_of(x)))
rule(o.And(x, o.Not(y), kind=i1), sve.not_p(y, pg=x))
rule(o.And(x, o.And(y, z, once=True), kind=i1), sve.and_p(y, z, pg=x))
rule(o.And(x, o.Or(y, z, once=True), kind=i1), sve.orr_p(y, z, pg=x))
rule(o.And(x, y, kind=i1), sve.and_p(x, y, pg=x))
rule(o.Or(x, y, kind=i1), sve.sel_p(x, x, y))
rule(o.Xor(x, -1, kind=i1), sve.not_p(x))
rule(o.Xor(x, y, kind=i1), sve.eor_p(x, y))
rule(o.Select(x, y, z, kind=i1), sve.sel_p(x, y, z))
rule(
    o.LaneMask(0, c),
    sve.ptrue(count=c),
    when=lambda c, kind: 0 < c <= min(kind.vector_lanes.minimum, 8) or c == kind.minimum_bits == 16,
)
rule(o.LaneMask(x, y), lambda x, y, kind: while_below(x, y, kind))
# The bits of a predicate between those of its lanes are clear.
rule(o.RescaleMask(x), x, when=lambda x, kind: kind.minimum_bits > kind_of(x).minimum_bits)
rule(o.RescaleMask(x), sve.and_p(x, x))
rule(o.Splat(-1, kind=i1), sve.ptrue())
rule(o.Splat(0, kind=i1), sve.pfalse())
rule(o.Splat(x, kind=i1), sve.whilelo(ZR, a64.neg(x, r="w"), r="w"))
# A count from the width on shifts every bit out.
for opcode, row in ((o.Shl, sve.lsl_m), (o.LShr, sve.lsr_m)):
    rule(o.Select(o.ULt(y, c), opcode(x, y), 0), row(x, y), when=lambda c, kind: c == kind.bits)
rule(o.AShr(x, o.UMin(y, c)), sve.asr_m(x, y), when=lambda c, kind: c == kind.bits - 1)
rule(o.Select(x, o.Load(mask=x, bind="load"), 0), lambda load: load.result)
rule(o.Select(x, y, z), sve.sel(x, y, z))


# Making vectors, and taking them apart.
@rule.on(o.Splat(o.Load(x, bind="load", once=True)), when=lambda kind: kind.bits >= 8)
def _load_to_all_lanes(s: Selector, op: Primitive, load: Primitive, x: SSAValue) -> SSAValue | None:
    if load.effect is not o.Effect.READS or "bits" in load.properties:
        return None
    added, size = producer(x, o.Add), load.memory_bytes
    offset = constant_of(added.inputs[1]) if added else None
    is_near = added and offset and offset % size == 0 and 0 < offset < 64 * size
    place = {"base": added.inputs[0], "offset": offset} if added and is_near else {"base": x}
    s.anchor = load
    fields = {"size": "bh?w???d"[size - 1], "e": container_size(op.kind), "pg": _all_lanes(op.kind)}
    accessed = load.number("object") if "object" in load.properties else None
    return s(sve.ld1r(**place, **fields, object=accessed), op.kind)


@rule.on(o.Splat(x))
def _splat(x: SSAValue, kind: Kind) -> Term:
    if (pattern := constant_of(x)) is not None:
        if -128 <= pattern < 128:
            return sve.dup_imm(imm=pattern)
        if kind.is_float and is_small_float(number := kind.decode(pattern)):
            return sve.fdup(imm=str(number))
        if is_logical(pattern, kind.bits):
            return sve.dupm(imm=kind.unsigned(pattern))
        return sve.dup(o.Const(value=pattern, kind=kind.element.as_integer))
    return sve.dup_v(x, f=_element(kind)) if kind.is_float or bank_of(x) == "fpr" else sve.dup(x)


rule(
    o.Reverse(x),
    lambda x, kind: (sve.rev_p if kind.is_mask else sve.rev)(x, e=container_size(kind)),
)
rule(o.Compress(x, y), lambda x, y, kind: sve.compact(x, y, e=container_size(kind)))
rule(o.CountLanes(x), lambda x: sve.cntp(x, kind=kind_of(x)))
rule(o.BreakBefore(x), sve.brkb(x))
rule(o.BreakAfter(x), sve.brka(x))
rule(o.FirstLane(x), lambda x: sve.cntp(sve.brkb(x), kind=kind_of(x)))
rule(o.Permute(x, y), sve.tbl(x, y), when=lambda kind: container_bits(kind) == kind.bits)
rule(
    o.Permute(x, y),
    lambda x, y, kind: sve.tbl(
        x, sve.and_imm(y, imm=kind.unsigned(-1), e=container_size(kind)), e=container_size(kind)
    ),
)
rule(o.Step(), lambda kind: sve.index(e=container_size(kind)))


@rule.on(o.Add(o.Step(), o.Splat(x)), o.Add(o.Mul(o.Step(), c), o.Splat(x)))
def _ramp(op: Primitive, x: SSAValue, kind: Kind) -> Term | None:
    scaled = next(filter(None, (producer(value, o.Mul) for value in op.inputs)), None)
    step, first = constant_of(scaled.inputs[1]) if scaled else 1, constant_of(x)
    if step not in range(-16, 16) or container_bits(kind) > kind.bits:
        return None
    if first is not None:
        return sve.index_by(first=first, imm=step) if first in range(-16, 16) else None
    return sve.index_from(x, imm=step) if bank_of(x) != "fpr" else None


rule(
    o.Mul(o.Step(), c),
    lambda c, kind: sve.index_by(first=0, imm=c, e=container_size(kind)),
    when=lambda c: -16 <= c < 16,
)


@rule.on(o.SlideIn(x, o.Extract(y, z)))
def _splice(s: Selector, x: SSAValue, y: SSAValue, z: SSAValue, kind: Kind) -> Term | None:
    """The last lane of one vector, followed by the other."""
    count, vscale = kind.vector_lanes.size, s.target.vectors.known_vscale
    lasts = (count - Size(1), *([Size(count.at(vscale) - 1)] if vscale else []))
    if kind_of(y) is not kind or size_of(z) not in lasts:
        return None
    size = container_size(kind)
    last = sve.rev_p(sve.whilels(ZR, ZR, e=size, r="w"), e=size)
    return sve.splice(y, x, last, e=size)


rule(
    o.SlideIn(x, y),
    lambda x, y, kind: sve.insr(x, y, e=container_size(kind), f=container_size(kind)),
)


@rule.on(o.Extract(x, o.FirstLane(y)), when=lambda x, y: kind_of(x).lanes is kind_of(y).lanes)
def _first_picked(x: SSAValue, y: SSAValue) -> Term:
    size = container_size(kind_of(x))
    return sve.lastb(sve.brka(y, pg=sve.ptrue(e=size)), x, e=size, f=size)


rule(
    o.Extract(x, 0),
    lambda x: sve.dup_first(x, e=container_size(kind_of(x)), f=container_size(kind_of(x))),
)


@rule.on(o.Extract(x, y))
def _extract(s: Selector, x: SSAValue, y: SSAValue) -> Term:
    size = container_size(kind_of(x))
    lane = s.resize(y, max(kind_of(y).bits, 32), signed=False)
    up_to = sve.whilels(ZR, or_zero(lane), e=size, r=integer_view(kind_of(lane)))
    return sve.lastb(up_to, x, e=size, f=size)


# Arithmetic. Only the first of each group of rules can keep a pass-through value.
for accumulate, row in (
    (o.Add(z, o.Mul(x, y, once=True)), sve.mla_m),
    (o.Sub(z, o.Mul(x, y, once=True)), sve.mls_m),
    (o.Fma(o.FNeg(x), y, z), sve.fmls_m),
    (o.Fma(x, y, z), sve.fmla_m),
):
    if row is sve.fmla_m:
        rule(o.Fma(x, y, o.FNeg(z)), sve.fnmls_m(z, y, x))
    rule(accumulate, row(z, y, x), when=lambda op, z: op.passthrough in (None, z), merges=True)

_MERGING = {
    o.Add: "add",
    o.Sub: "sub",
    o.Mul: "mul",
    o.SMulHigh: "smulh",
    o.UMulHigh: "umulh",
    o.SDiv: "sdiv",
    o.UDiv: "udiv",
}
_MERGING |= {o.And: "and", o.Or: "orr", o.Xor: "eor", o.Shl: "lsl", o.LShr: "lsr", o.AShr: "asr"}
_MERGING |= {o.SMin: "smin", o.SMax: "smax", o.UMin: "umin", o.UMax: "umax", **FLOAT_ROWS}
for opcode, name in _MERGING.items():
    rule(opcode(x, y, passthrough=x), sve[f"{name}_m"](x, y))

for opcode, name in {
    o.SAddSat: "sqadd",
    o.UAddSat: "uqadd",
    o.SSubSat: "sqsub",
    o.USubSat: "uqsub",
    o.SAbd: "sabd_m",
    o.UAbd: "uabd_m",
}.items():
    rule(opcode(x, y), sve[name](x, y))

select_dots(rule, DOTS)
rule(
    o.AShr(o.Add(x, o.LShr(o.AShr(x, Variable("top", constant=True)), d)), c),
    sve.asrd_imm(x, imm=c),
    when=lambda c, d, top, kind: top == kind.bits - 1 and c + d == kind.bits and 0 < c < kind.bits,
)
rule(
    o.Add(x, o.Shl(y, c, once=True)),
    sve.adr(x, y, imm=c),
    when=lambda c, kind: 0 < c < 4 and kind.bits >= 32,
)
rule(
    o.Or(o.ZExt(x), o.Shl(o.ZExt(y), c)),
    lambda x, y: sve.trn1(x, y, e=_element(kind_of(x))),
    when=lambda x, y, c, kind: kind_of(x).bits == kind_of(y).bits == c == kind.bits // 2,
)
# A bias before a factor is multiplied once, before the loop.
rule(
    o.Mul(o.Add(x, o.Splat(bind="bias"), once=True), o.Splat(bind="factor")),
    lambda s, x, bias, factor: sve.mad_m(x, factor.result, s(o.Mul(bias.result, factor.result))),
)
rule(o.Sub(0, x, passthrough=y), sve.neg(x, old=y))
rule(o.Neg(x), sve.neg(x, old=x))
rule(o.Not(x), sve.not_(x, old=x))
rule(o.And(x, o.Not(y)), sve.bic(x, y))
rule(o.Add(x, c), sve.add_imm(x, imm=c), when=lambda c: 0 <= c < 256)
rule(o.Add(x, c), lambda x, c: sve.sub_imm(x, imm=-c), when=lambda c: 0 <= -c < 256)
rule(o.Sub(c, x), sve.subr_imm(x, imm=c), when=lambda c: 0 <= c < 256)
for opcode in (o.Mul, o.SMin, o.SMax):
    rule(opcode(x, c), sve[f"{_MERGING[opcode]}_imm"](x, imm=c), when=lambda c: -128 <= c < 128)
for opcode in (o.UMin, o.UMax):
    rule(opcode(x, c), sve[f"{_MERGING[opcode]}_imm"](x, imm=c), when=lambda c: 0 <= c < 256)
for opcode in (o.Shl, o.LShr, o.AShr):
    rule(
        opcode(x, c),
        sve[f"{_MERGING[opcode]}_imm"](x, imm=c),
        when=lambda c, kind: 0 < c < kind.bits,
    )
for opcode in (o.And, o.Or, o.Xor):
    rule(
        opcode(x, c),
        lambda x, c, kind, row=sve[f"{_MERGING[opcode]}_imm"]: row(x, imm=kind.unsigned(c)),
        when=lambda c, kind: is_logical(c, kind.bits),
    )
for opcode in (o.FAdd, o.FSub):
    rule(
        opcode(x, c),
        lambda x, c, row=sve[f"{_MERGING[opcode]}_imm"]: row(x, imm=str(c)),
        when=lambda c, op: c in (0.5, 1.0) and op.mask is not None,
    )
for opcode in (o.FAdd, o.FSub, o.FMul):
    # The plain form also computes the bits between unpacked lanes.
    rule(opcode(x, y, flags={"traps"}), sve[f"{_MERGING[opcode]}_m"](x, y))
for opcode, name in _MERGING.items():
    has_plain_form = opcode in (o.Add, o.Sub, o.And, o.Or, o.Xor, o.FAdd, o.FSub, o.FMul)
    rule(opcode(x, y), sve[name if has_plain_form else f"{name}_m"](x, y))

# These merge into their result, so tying it to the operand avoids a false dependence.
for opcode, name in {
    o.Abs: "abs",
    o.FNeg: "fneg",
    o.FAbs: "fabs",
    o.Sqrt: "fsqrt",
    o.Ctlz: "clz",
    o.Ctpop: "cnt",
    **ROUNDING_ROWS,
}.items():
    rule(opcode(x), lambda op, x, row=sve[name]: row(x, old=op.passthrough or x), merges=True)
rule(o.Cttz(x), lambda s, x: sve.clz(reversed_bits := s(sve.rbit(x, old=x)), old=reversed_bits))

# Conversions.
rule(o.Trunc(x), x)
rule(o.Bitcast(x), x)
rule(o.Reinterpret(x), x)
rule(o.SExt(x), sve.cpy_zero(x, imm=-1), when=lambda x: kind_of(x).is_mask)
rule(o.ZExt(x), sve.cpy_zero(x, imm=1), when=lambda x: kind_of(x).is_mask)
rule(o.SExt(x), lambda x: {8: sve.sxtb, 16: sve.sxth, 32: sve.sxtw}[kind_of(x).bits](x, old=x))
rule(o.ZExt(o.LoadField(bind="load")), lambda load: load.result)  # Unpacking has extended it.
rule(o.ZExt(x), lambda x: sve.and_imm(x, imm=kind_of(x).unsigned(-1)))
for opcode, name in {
    o.SIToFP: "scvtf",
    o.UIToFP: "ucvtf",
    o.FPToSI: "fcvtzs",
    o.FPToUI: "fcvtzu",
    o.FPToSISat: "fcvtzs",
    o.FPToUISat: "fcvtzu",
    o.FExt: "fcvt",
    o.FNarrow: "fcvt",
}.items():
    rule(opcode(x), lambda x, row=sve[name]: row(x, old=x, source=_element(kind_of(x))))


# Reductions. All but the one in order start from their identity.
@rule.on(o.REDUCTIONS[o.FAdd](x, y))
def _sum_floats(s: Selector, op: Primitive, x: SSAValue, y: SSAValue) -> Term:
    kind = kind_of(y)
    if "reassoc" not in op.flags:
        return sve.fadda(x, y, kind=kind)
    if op.mask is not None or container_bits(kind) > kind.bits:
        # faddv takes inactive lanes for +0, which would spoil a sum of -0.
        y = s(sve.sel(op.mask or _all_lanes(kind), y, s(-0.0, kind)), kind)
    return sve.faddv(y, sve.ptrue(), kind=kind)


rule(o.PairwiseSum(x), lambda x: sve.faddv(x, kind=kind_of(x)))
for combiner, name in {
    o.Add: "uaddv", o.And: "andv", o.Or: "orv", o.Xor: "eorv", o.SMin: "sminv", o.SMax: "smaxv",
    o.UMin: "uminv", o.UMax: "umaxv", o.MinNum: "fminnmv", o.MaxNum: "fmaxnmv", o.Minimum: "fminv",
    o.Maximum: "fmaxv",
}.items():  # fmt: skip

    @rule.on(o.REDUCTIONS[combiner](x, y))
    def _reduce(y: SSAValue, name: str = name) -> Term:
        view = {} if name == "uaddv" else {"f": _element(kind_of(y))}
        return sve[name](y, kind=kind_of(y), **view)


# Memory.
_WHOLE_ACCESSES = Rules()
_WHOLE_ACCESSES(
    o.Add(x, o.Mul(o.VScale(), c)),
    lambda x, c, span: {"base": x, "vectors": c // span},
    when=lambda c, span: c % span == 0 and -8 <= c // span < 8,
)


@_WHOLE_ACCESSES.on(o.Add(x, c))
def _whole_at_one_length(s: Selector, x: SSAValue, c: int, span: int) -> dict[str, Any] | None:
    if (vscale := s.target.vectors.known_vscale) is None:
        return None
    vectors, rest = divmod(c, span * vscale)
    return {"base": x, "vectors": vectors} if not rest and -8 <= vectors < 8 else None


_ADDRESSES = Rules(_WHOLE_ACCESSES, INDEXED)


def _access(op: Primitive) -> dict[str, Any]:
    extends_sign = "signed" in op.flags and "bits" in op.properties
    return {
        "size": "s" * extends_sign + "bh?w???d"[op.memory_bytes - 1],
        "e": container_size(op.kind),
    }


def consecutive(s: Selector, op: Primitive) -> dict[str, Any]:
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


@rule.on(o.LoadFirstFaulting())
def _first_faulting(s: Selector, op: Primitive) -> Term:
    if "ahead" in op.flags:
        return sve.ldnf1(base=op.address, all=_all_lanes(op.kind), **_access(op))
    address = s.choose(INDEXED, op.address, size=op.memory_bytes)
    return sve.ldff1(**(address or {"base": op.address}), all=_all_lanes(op.kind), **_access(op))


rule(
    o.LoadedCount(x),
    lambda s, x: sve.cntp(extent_loaded(s, x), kind=kind_of(x)),
)
rule(o.Load(), lambda s, op: sve.ld1(**consecutive(s, op)), merges=True)
rule(o.Store(x), lambda s, op, x: sve.st1(x, **consecutive(s, op)))
rule(o.LoadMask(x), sve.ldr(x, vectors=0))
rule(o.StoreMask(x, y), sve.str(x, y, vectors=0))
rule(o.Gather(), lambda op: sve.ld1_gather(**_each(op)), merges=True)
rule(o.Scatter(x), lambda op, x: sve.st1_scatter(x, **_each(op)))


# Records move as packed vectors, of which unpacked lanes take the low part.
def _unpacked_sizes(kind: Kind) -> list[int]:
    return [bits for bits in _SIZES if kind.bits <= bits < container_bits(kind)]


def _record_access(op: Primitive) -> dict[str, Any]:
    mask = op.mask or _all_lanes(op.kind)
    for bits in reversed(_unpacked_sizes(op.kind)):
        mask = sve.uzp1_p(mask, sve.pfalse(), e=_SIZES[bits])
    return {"base": op.address, "pg": mask, "size": _access(op)["size"]}


@rule.on(o.LoadField())
def _load_field(s: Selector, op: Primitive, kind: Kind) -> SSAValue:
    def unpack(value: SSAValue) -> SSAValue:
        for bits in _unpacked_sizes(kind):
            value = s(sve.uunpklo(value, e=_SIZES[2 * bits], source=_SIZES[bits]))
        return value

    return load_all_fields(s, lambda: sve[f"ld{op.number('fields')}"](**_record_access(op)), unpack)


@rule.on(*(opcode() for opcode in o.STORE_FIELDS.values()))
def _store_fields(s: Selector, op: Primitive, kind: Kind) -> Term:
    fields = op.inputs[:-1]
    for bits in reversed(_unpacked_sizes(kind)):
        fields = [s(sve.uzp1(field, field, e=_SIZES[bits])) for field in fields]
    return sve[f"st{len(fields)}"](*fields, **_record_access(op))
