"""What RV64GCV has. vscale is VLEN / 64, so a vector of 64 x vscale bits fills one register.

In a general register an i32 is sign-extended and an i1 is 0 or 1. The bits above an i8 or an i16
hold anything.
"""

from __future__ import annotations

from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, i64, kind_of
from vdialects.dialects.opcodes import (
    FLOAT_COMPARISONS,
    IDIOMS,
    INTEGER_COMPARISONS,
    REDUCTIONS,
    ROUNDINGS,
    STORE_FIELDS,
    Abs,
    Add,
    AddressOf,
    Alloca,
    And,
    AnyLane,
    AShr,
    Bitcast,
    ChooseCount,
    Compress,
    Const,
    Copy,
    CopySign,
    CountLanes,
    Ctlz,
    Ctpop,
    Cttz,
    DynamicAlloca,
    Extract,
    FAbs,
    FAdd,
    FDiv,
    FExt,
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
    Or,
    Permute,
    Reverse,
    SAbd,
    Scatter,
    SDiv,
    Select,
    SExt,
    Shl,
    SIToFP,
    SlideIn,
    SMax,
    SMin,
    SMulHigh,
    Splat,
    Sqrt,
    SRem,
    StackRestore,
    StackSave,
    Step,
    Store,
    StridedLoad,
    StridedStore,
    Sub,
    Trunc,
    UAbd,
    UDiv,
    UIToFP,
    UMax,
    UMin,
    UMulHigh,
    Undef,
    URem,
    VScale,
    Xor,
    ZExt,
)
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import vscale_multiple
from vdialects.transforms.machine import actions
from vdialects.transforms.machine.legality import Legality, on_scalars, on_vectors, source

LANES = (1, 2, 4, 8, 16, 32, 64)


def _holds(kind: Kind) -> bool:
    lanes = kind.lanes
    return lanes is None or (lanes.scalable and lanes.minimum in LANES and kind.minimum_bits <= 512)


def _merges(op: Primitive) -> bool:
    if op.opcode is Fma:
        return op.passthrough is op.inputs[2]
    return not op.kind.is_mask and op.opcode not in (Select, Bitcast, Splat, LoadField)


def _is_bit(op: Primitive) -> bool:
    return op.kind.bits == 1


def _is_one_step(op: Primitive) -> bool:
    """A vector conversion can at most double or halve the width."""
    widths = sorted((source(op).bits, op.kind.bits))
    return not op.kind.is_vector or widths[1] <= 2 * widths[0]


def _halve_first(b: Builder, op: Primitive) -> Expression:
    return Trunc(b(Trunc(op.inputs[0]), op.kind.with_bits(source(op).bits // 2)))


def _through_half_width(b: Builder, op: Primitive) -> Expression:
    return actions.convert_through(b, op, max(source(op).bits, op.kind.bits) // 2)


def _is_vector_length(op: Primitive) -> bool:
    """Whether a lane mask is the first n lanes, for an n that is no more than there are."""
    first, count, lanes = *op.inputs, op.kind.vector_lanes.minimum
    chosen, limited = producer(count, ChooseCount), producer(count, UMin)
    is_limited = limited is not None and vscale_multiple(limited.inputs[1]) == lanes
    if (counted := producer(count, CountLanes)) and source(counted).lanes is op.kind.lanes:
        is_limited = True
    return constant_of(first) == 0 and (
        is_limited or (chosen is not None and chosen.number("lanes") == lanes)
    )


def _fits_eight_registers(op: Primitive) -> bool:
    fields = op.number("fields", op.address_position)
    return 2 <= fields <= 4 and fields * op.kind.minimum_bits <= 512


def _has_byte_offsets(op: Primitive) -> bool:
    bits = kind_of(actions.indices_of(op)).bits
    return op.number("scale") == 1 and bits > 1 and (bits == 64 or "unsigned_index" in op.flags)


def _byte_offsets(b: Builder, op: Primitive) -> Expression:
    low, high = actions.index_range(op)
    needed = max((high * op.number("scale")).bit_length(), kind_of(actions.indices_of(op)).bits)
    bits = 64 if low < 0 else next((bits for bits in (8, 16, 32) if bits >= needed), 64)
    return actions.rescale_indices(b, op, bits, 1, unsigned=True)


LEGALITY = rules = Legality(_holds, _merges)

rules(Const, Undef, Copy, AddressOf, Alloca, DynamicAlloca, StackSave, StackRestore).legal()
rules(And, Or, Xor, Bitcast, VScale, AnyLane).legal()
rules(Add, Sub, Mul, Shl).widen(8).legal()
rules(LShr, AShr, SDiv, UDiv, SRem, URem, *INTEGER_COMPARISONS).widen(32, on_scalars).widen(
    8
).legal()
rules(SMin, SMax, UMin, UMax).widen(32, on_scalars).widen(8).legal(on_vectors).expand()
rules(SMulHigh, UMulHigh).legal(lambda op: op.kind.is_vector or op.kind.bits == 64).expand()
rules(Abs, Ctlz, Cttz, Ctpop).widen(32, on_scalars).widen(8).expand()
rules(Select).legal(lambda op: op.kind.is_vector and not _is_bit(op)).expand()
rules(SExt, ZExt).expand(lambda op: source(op).is_mask).legal()
rules(Trunc).expand(lambda op: op.kind.is_mask).legal(_is_one_step).rewrite(_halve_first)

rules(FAdd, FSub, FMul, FDiv, Fma, FNeg, FAbs, Sqrt, CopySign, FExt, FNarrow).legal()
rules(MinNum, MaxNum, *FLOAT_COMPARISONS).legal()
rules(Minimum, Maximum, *ROUNDINGS).expand()
rules(SIToFP, UIToFP, FPToSI, FPToUI).widen(32, on_scalars).legal(_is_one_step).rewrite(
    _through_half_width
)

rules(Load, Store, StridedLoad, StridedStore, Gather, Scatter).expand(
    lambda op: op.kind.is_vector and "bits" in op.properties
)
rules(Load, Store, StridedLoad, StridedStore).legal()
rules(Gather, Scatter).legal(_has_byte_offsets).rewrite(_byte_offsets)
rules(Splat).expand(lambda op: _is_bit(op) and constant_of(op.inputs[0]) is None).legal()
rules(Step).legal(lambda op: not _is_bit(op))
rules(ChooseCount).legal(lambda op: op.kind is i64 and op.number("lanes") in LANES).expand()
rules(LaneMask).legal(_is_vector_length).expand()
rules(*(each for each in IDIOMS if each not in (SAbd, UAbd))).legal(
    lambda op: op.kind.is_vector and not _is_bit(op)
)
rules(Permute, Compress).legal(lambda op: not _is_bit(op))
rules(Reverse).expand(lambda op: op.kind.bits >= 16)
rules(CountLanes).legal()
rules(LoadField, *STORE_FIELDS.values()).legal(_fits_eight_registers)
rules(Extract, SlideIn).expand(_is_bit).legal()
rules(REDUCTIONS[Minimum], REDUCTIONS[Maximum]).expand()
rules(*REDUCTIONS.values()).widen(8).legal()
