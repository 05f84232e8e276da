"""What AArch64 and SVE have.

A vector of n x vscale lanes keeps each element in the low bits of a container of 128 / n bits.
The bits above a narrow integer, in a container or a general register, hold anything.
"""

from __future__ import annotations

from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import (
    FLOAT_COMPARISONS,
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
    SAddSat,
    Scatter,
    SDiv,
    SDot,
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
    SSubSat,
    StackRestore,
    StackSave,
    Step,
    Store,
    StridedLoad,
    StridedStore,
    Sub,
    Trunc,
    UAbd,
    UAddSat,
    UDiv,
    UDot,
    UIToFP,
    UMax,
    UMin,
    UMulHigh,
    Undef,
    URem,
    USubSat,
    VScale,
    Xor,
    ZExt,
)
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.ranges import Range, signed_limits
from vdialects.transforms.machine import actions
from vdialects.transforms.machine.expansions import (
    is_backward,
    reverse_access,
    starts_from_identity,
)
from vdialects.transforms.machine.legality import Legality, on_scalars, on_vectors, source

_BINARY_MERGES = frozenset({
    Add, Sub, Mul, SMulHigh, UMulHigh, SDiv, UDiv, And, Or, Xor, Shl, LShr, AShr, SMin, SMax, UMin,
    UMax, FAdd, FSub, FMul, FDiv, MinNum, MaxNum, Minimum, Maximum,
})  # fmt: skip


def container_bits(kind: Kind) -> int:
    return 128 // kind.vector_lanes.minimum


def _holds(kind: Kind) -> bool:
    lanes = kind.lanes
    return lanes is None or (
        lanes.scalable and lanes.minimum in (2, 4, 8, 16) and kind.minimum_bits <= 128
    )


def _merges(op: Primitive) -> bool:
    """A merging instruction keeps the inactive lanes of the operand that it overwrites."""
    kept = op.passthrough
    if op.opcode is Fma:
        return kept is op.inputs[2]
    if op.opcode in _BINARY_MERGES and not op.kind.is_mask:
        return kept is op.inputs[0] or (op.opcode.commutes and kept is op.inputs[1])
    return op.opcode in (Abs, FNeg, FAbs, Sqrt, *ROUNDINGS)


def _is_bit(op: Primitive) -> bool:
    return op.kind.bits == 1


def _is_four_way(op: Primitive) -> bool:
    narrow = kind_of(op.inputs[1])
    return (
        op.kind.minimum_bits == narrow.minimum_bits == 128 and op.kind.bits == 4 * narrow.bits >= 32
    )


def _has_native_indices(op: Primitive) -> bool:
    wide_enough = kind_of(actions.indices_of(op)).bits >= 32
    return wide_enough and op.number("scale") in (1, op.memory_bytes)


def _native_indices(b: Builder, op: Primitive) -> Expression:
    scale = op.memory_bytes if op.number("scale") >= op.memory_bytes else 1
    scaled = Range(*(bound * op.number("scale") // scale for bound in actions.index_range(op)))
    bits = 32 if scaled.within(signed_limits(32)) else 64
    return actions.rescale_indices(b, op, bits, scale, unsigned=False)


LEGALITY = rules = Legality(_holds, _merges)

rules(Const, Undef, Copy, AddressOf, Alloca, DynamicAlloca, StackSave, StackRestore).legal()
rules(And, Or, Xor, Bitcast, VScale, AnyLane, Load, Store).legal()
rules(Add, Sub, Mul, Shl).widen(8).legal()
rules(LShr, AShr, Abs, Ctlz, Cttz).widen(32, on_scalars).widen(8).legal()
rules(*INTEGER_COMPARISONS).widen(32, on_scalars).widen(8).legal()
rules(SDiv, UDiv).widen(32).legal()
rules(SRem, URem).widen(32).expand()
rules(SMin, SMax, UMin, UMax).widen(32, on_scalars).widen(8).legal(on_vectors).expand()
rules(SMulHigh, UMulHigh).legal(lambda op: op.kind.is_vector or op.kind.bits == 64).expand()
rules(Ctpop).widen(32, on_scalars).widen(8).legal(on_vectors).expand()
rules(Select, SExt, ZExt, Splat).legal()
rules(Trunc).expand(lambda op: op.kind.is_mask).legal()

rules(FAdd, FSub, FMul, FDiv, Fma, FNeg, FAbs, Sqrt, FExt, FNarrow, *ROUNDINGS).legal()
rules(MinNum, MaxNum, Minimum, Maximum, *FLOAT_COMPARISONS).legal()
rules(CopySign).expand()
rules(SIToFP, UIToFP, FPToSI, FPToUI).widen(32).legal()

rules(Step).legal(lambda op: not _is_bit(op))
rules(LaneMask).legal(lambda op: source(op).bits >= 32)
rules(ChooseCount).expand()
rules(Extract, SlideIn).expand(_is_bit).legal()
rules(SAddSat, UAddSat, SSubSat, USubSat, SAbd, UAbd).legal(
    lambda op: op.kind.is_vector and not _is_bit(op)
)
rules(SDot, UDot).legal(_is_four_way)
rules(Reverse, CountLanes).legal()
rules(Permute).legal(lambda op: not _is_bit(op))
rules(Compress).legal(lambda op: not _is_bit(op) and container_bits(op.kind) >= 32)
rules(LoadField).legal(lambda op: 2 <= op.number("fields") <= 4)
rules(*STORE_FIELDS.values()).legal()
rules(StridedLoad, StridedStore).rewrite(reverse_access, is_backward).expand()
rules(Gather, Scatter).legal(_has_native_indices).rewrite(_native_indices)
rules(REDUCTIONS[FAdd]).legal(lambda op: "reassoc" not in op.flags)
rules(*REDUCTIONS.values()).widen(8).legal(starts_from_identity).expand()
