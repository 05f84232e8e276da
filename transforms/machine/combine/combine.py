"""The `vd-combine` pass."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.func import FuncOp
from xdsl.ir import Region, SSAValue

from vdialects.dialects.builder import Builder, options_of
from vdialects.dialects.functions import Form
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import (
    DOTS,
    LOADS,
    STORES,
    Add,
    And,
    AShr,
    CMla,
    Effect,
    FAdd,
    Fma,
    FMul,
    FNeg,
    FSub,
    LShr,
    Mul,
    Neg,
    Select,
    SExt,
    Shl,
    SMax,
    SMin,
    Sub,
    Term,
    Trunc,
    UMax,
    UMin,
    VScale,
    ZExt,
)
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.algebra import ALGEBRA
from vdialects.transforms.analysis.flow import is_merged
from vdialects.transforms.analysis.ranges import is_nonnegative
from vdialects.transforms.expanding.products import add_product
from vdialects.transforms.machine.branches import simplify_branches
from vdialects.transforms.machine.combine.division import DIVISION
from vdialects.transforms.machine.combine.jump_tables import make_jump_tables
from vdialects.transforms.machine.combine.loads import extend_shared_loads, forward_loads
from vdialects.transforms.machine.combine.reversals import REVERSALS
from vdialects.transforms.machine.combine.wide_accesses import widen_accesses
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.driver import apply_rules
from vdialects.transforms.rewriting.numbering import merge_loads, number_values
from vdialects.transforms.rewriting.patterns import Rules, c, d, x, y, z
from vdialects.transforms.target.target import Target


@dataclass(frozen=True)
class Combine(FunctionPass):
    """Simplifies `gmir`, and brings it nearer to what machines do.

    It makes jump tables, and merges narrow accesses to adjacent bytes.
    With `legal`, it instead makes only ops that the target has, and also fuses ops into one.
    """

    name = "vd-combine"
    takes = Form.GENERIC

    legal: bool = False

    def run(self, function: FuncOp, target: Target) -> None:
        rules, accepts = (_FUSIONS, target.legality.is_legal) if self.legal else (_EARLY, None)
        body = function.body

        def settle() -> None:
            changed = _tidy(body) | apply_rules(function, rules, accepts, target=target)
            while changed:
                changed = _tidy(body) and apply_rules(function, rules, accepts, target=target)

        if self.legal:
            extend_shared_loads(body, target.legality.is_legal)
        settle()
        if self.legal:
            return
        if target.frame_code.jump_tables and make_jump_tables(body, target.pointer_bits):
            settle()
        if widen_accesses(body, target):
            settle()
        if forward_loads(body):
            settle()


def _tidy(region: Region) -> bool:
    changed = simplify_branches(region) | number_values(region)
    if merged := merge_loads(region):
        number_values(region)
    return changed or merged


_CHEAPER = rule = Rules(ALGEBRA)

# vscale * c stays whole: targets have an instruction for it.
rule(Shl(Mul(VScale(), c), d), lambda c, d: Mul(VScale(), c << d), when=lambda d: 0 <= d < 32)
rule(
    Mul(x, c),
    lambda x, c: Shl(x, c.bit_length() - 1),
    when=lambda x, c: c > 0 and c.bit_count() == 1 and not producer(x, VScale),
)
rule(AShr(x, c), LShr(x, c), when=lambda x: is_nonnegative(x))
rule(
    SExt(Trunc(LShr(x, c), bind="top")),
    AShr(x, c),
    when=lambda x, c, top, kind: kind_of(x) is kind and c + top.kind.bits == kind.bits,
)
# Addresses have been multiplied out, for the sake of invariants. What is left together is factored.
rule(
    Add(Mul(x, z, once=True), Mul(y, z, once=True)),
    Mul(Add(x, y), z),
    when=lambda kind: not kind.is_vector,
)
rule(
    Sub(Sub(z, Shl(x, c, once=True), once=True), Shl(y, c, once=True)),
    Sub(z, Shl(Add(x, y), c)),
    when=lambda kind: not kind.is_vector,
)
rule(FMul(x, 2.0), lambda x, op: FAdd(x, x, flags=op.flags))


@rule.on(*(dot(z, x, y) for dot in DOTS), when=lambda x: not kind_of(x).is_vector)
def _one_product(b: Builder, op: Primitive, z: SSAValue) -> Term:
    return add_product(b, op, z, op.inputs[1:])


# These take two instructions on scalars, so an unrolled loop waits for its carried one only once.
for opcode in (SMin, SMax, UMin, UMax):
    rule(
        opcode(opcode(x, y, once=True), z),
        opcode(x, opcode(y, z)),
        when=lambda x, y, z, kind: (
            not kind.is_vector and is_merged(x) and not (is_merged(y) or is_merged(z))
        ),
    )

_EARLY = Rules(_CHEAPER, DIVISION)
_FUSIONS = rule = Rules(_CHEAPER, REVERSALS)

for sign in (1, -1):
    rule(
        Select(z, *(Sub(x, y, once=True), Add(x, y, once=True))[::sign]),
        lambda x, y, z, sign=sign: Add(x, Select(z, *(Neg(y), y)[::sign])),
        when=lambda kind: not kind.is_vector,
    )

_CONTRACT = {"flags": {"contract"}}
_PRODUCT = FMul(x, y, once=True, **_CONTRACT)
rule(FAdd(_PRODUCT, z, **_CONTRACT), lambda op, x, y, z: _fused(op, x, y, z))
rule(FSub(z, _PRODUCT, **_CONTRACT), lambda op, x, y, z: _fused(op, FNeg(x), y, z))
rule(FSub(_PRODUCT, z, **_CONTRACT), lambda op, x, y, z: _fused(op, x, y, FNeg(z)))


def _fused(op: Primitive, *inputs: SSAValue | Term) -> Term:
    return Fma(*inputs, flags=op.flags & {"traps"})


def _in_place_of(b: Builder, old: Primitive, term: Term) -> SSAValue:
    """A load must stay where it is among the stores."""
    b.anchor = old
    return b(term)


@rule.on(*(extend(load(bind="load", once=True)) for extend in (SExt, ZExt) for load in LOADS))
def _extending_load(b: Builder, op: Primitive, load: Primitive, kind: Kind) -> SSAValue | None:
    signed, was_signed = op.opcode is SExt, "signed" in load.flags
    if "volatile" in load.flags or (was_signed and not signed):
        return None
    extends_sign = was_signed if "bits" in load.properties else signed
    flags = load.flags | {"signed"} if extends_sign else load.flags
    options = options_of(load, kind=kind, bits=8 * load.memory_bytes, flags=flags)
    return _in_place_of(b, load, load.opcode(*load.inputs, **options))


@rule.on(*(store(Trunc(x)) for store in STORES))
def _truncating_store(op: Primitive, x: SSAValue) -> Term:
    options = options_of(op, kind=kind_of(x), bits=8 * op.memory_bytes)
    return op.opcode(x, *op.inputs[1:], **options)


@rule.on(Select(x, y, z), when=lambda kind: kind.is_vector and not kind.is_mask)
def _merge_under_mask(
    b: Builder, op: Primitive, x: SSAValue, y: SSAValue, z: SSAValue
) -> SSAValue | None:
    """The op that makes the chosen value keeps the other value in its inactive lanes instead."""
    inner = producer(y)
    if inner is None or inner.opcode is Select:
        return None
    if not (
        inner.opcode.signature.lanewise
        or (inner.opcode is CMla and inner.mask is x and not op.mask)
    ):
        return None
    if not y.has_one_use() or inner.parent is not op.parent:
        return None
    mask = x if op.mask is None else b(And(op.mask, x, mask=None))
    if inner.effect is Effect.TRAPS and not _is_same_mask(inner.mask, op.mask, x):
        return None
    return b(inner.opcode(*inner.inputs, **options_of(inner, mask=mask, passthrough=z)))


def _is_same_mask(mask: SSAValue | None, outer: SSAValue | None, condition: SSAValue) -> bool:
    both = producer(mask, And)
    return mask is condition or (both is not None and set(both.inputs) == {outer, condition})
