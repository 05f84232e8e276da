"""What AArch64 and SVE have.

A vector of n x vscale lanes keeps each element in the low bits of a container of 128 / n bits.
The bits above a narrow integer, in a container or a general register, hold anything.
"""

from __future__ import annotations

from functools import partial

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.fields import IMAGINARY_TWICE, REAL_TWICE, pattern_of, record_size
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import Range, signed_limits
from vdialects.transforms.expanding import actions, field_ops
from vdialects.transforms.expanding.expansions import (
    is_backward,
    reverse_access,
    starts_from_identity,
)
from vdialects.transforms.expanding.halves import SPLITS
from vdialects.transforms.expanding.resizing import extend_before_split
from vdialects.transforms.machine.legalize.whole_records import as_whole_records, record_bits
from vdialects.transforms.machine.vector_types.shuffles import (
    insert_by_select,
    mask_as_data,
    reinterpret_within,
)
from vdialects.transforms.target.dots import allow_dots
from vdialects.transforms.target.legality import (
    Legality,
    always,
    on_bits,
    on_vectors,
    source,
)
from vdialects.transforms.targets.aarch64.legality import add_common_rules
from vdialects.transforms.targets.aarch64.sve import dots

_BINARY_MERGES = frozenset({
    o.Add, o.Sub, o.Mul, o.SMulHigh, o.UMulHigh, o.SDiv, o.UDiv, o.And, o.Or, o.Xor, o.Shl, o.LShr,
    o.AShr, o.SMin, o.SMax, o.UMin, o.UMax, o.FAdd, o.FSub, o.FMul, o.FDiv, o.MinNum, o.MaxNum,
    o.Minimum, o.Maximum,
})  # fmt: skip


def container_bits(kind: Kind) -> int:
    return 128 // kind.vector_lanes.minimum


def _holds(kind: Kind) -> bool:
    lanes = kind.lanes
    return lanes is None or (
        lanes.scalable and lanes.minimum in (2, 4, 8, 16) and kind.minimum_bits <= 128
    )


def _merges(op: Primitive) -> bool:
    """A merging instruction keeps the inactive lanes of what it overwrites. A load zeroes them."""
    kept = op.passthrough
    if op.opcode in (o.Load, o.Gather):
        return constant_of(kept) == 0
    if op.opcode in (o.Fma, o.CMla):
        return kept is op.inputs[2]
    if op.opcode is o.Sub and constant_of(op.inputs[0]) == 0 and not op.kind.is_mask:
        return True
    if op.opcode in _BINARY_MERGES and not op.kind.is_mask:
        return kept is op.inputs[0] or (op.opcode.commutes and kept is op.inputs[1])
    return op.opcode in (o.Abs, o.FNeg, o.FAbs, o.Sqrt, o.Rint, *o.ROUNDINGS)


def _has_native_indices(op: Primitive) -> bool:
    wide_enough = kind_of(actions.indices_of(op)).bits >= 32
    return wide_enough and op.number("scale") in (1, op.memory_bytes)


def _native_indices(b: Builder, op: Primitive) -> Expression:
    scale = op.memory_bytes if op.number("scale") >= op.memory_bytes else 1
    scaled = Range(*(bound * op.number("scale") // scale for bound in actions.index_range(op)))
    bits = 32 if scaled.within(signed_limits(32)) else 64
    return actions.rescale_indices(b, op, bits, scale, unsigned=False)


def _extends_unpacked_half(op: Primitive) -> bool:
    split = producer(op.inputs[0], *SPLITS)
    return split is not None and 1 < split.kind.bits < container_bits(source(split)) < op.kind.bits


def _extend_before_split(b: Builder, op: Primitive) -> Expression:
    """Then each step is one `sunpk` or `uunpk`."""
    return extend_before_split(b, op, container_bits(source(op)) // 2)


def _starts_each_record(op: Primitive) -> bool:
    first, *others = pattern_of(op)
    return first == 1 and not any(others) and record_size(op) * container_bits(op.kind) <= 64


def _is_packed(op: Primitive) -> bool:
    return source(op).minimum_bits == 128


def _is_packed_floats(op: Primitive) -> bool:
    return op.kind.is_float and op.kind.bits == container_bits(op.kind)


def _add_to_zero(b: Builder, op: Primitive) -> Expression:
    return o.CMla(*op.inputs, b(-0.0, op.kind), **options_of(op))


LEGALITY = rules = Legality(_holds, _merges)
LEGALITY.has_half = always

rules(o.SExt, o.ZExt).rewrite(_extend_before_split, _extends_unpacked_half)
rules(o.SIToFP, o.UIToFP, o.FPToSI, o.FPToUI).legal(
    lambda op: on_vectors(op) and op.kind.bits == source(op).bits == 16
)
add_common_rules(LEGALITY)

rules(o.FPToSISat, o.FPToUISat).legal(
    lambda op: op.kind.bits >= 32 or op.kind.bits == source(op).bits
)
rules(o.Reinterpret).legal(_is_packed).rewrite(partial(reinterpret_within, bits=128))
rules(o.RescaleMask).legal()
rules(o.PairwiseSum).legal(_is_packed)

rules(o.VScale).legal()
rules(o.Step).legal(lambda op: not on_bits(op))
rules(o.LaneMask).legal(lambda op: source(op).bits >= 32)
rules(o.ChooseCount).expand()
rules(o.Extract, o.SlideIn).expand(on_bits).legal()
allow_dots(rules, dots.DOTS, dots.is_packed)
rules(o.Reverse).legal()
rules(o.CountLanes).legal(lambda op: not on_bits(op))
rules(o.LoadFirstFaulting, o.LoadedCount, o.FirstLane, o.BreakBefore, o.BreakAfter).legal()
rules(o.Splice).rewrite(mask_as_data, on_bits)
rules(*o.SHUFFLES).legal()
rules(o.LoadMask, o.StoreMask).legal(lambda op: container_bits(op.kind) == 8)
rules(o.Insert).rewrite(insert_by_select)
rules(o.Permute).legal(lambda op: not on_bits(op))
rules(o.Expand).expand(lambda op: op.kind.bits >= 16)
rules(o.Compress).legal(lambda op: not on_bits(op) and container_bits(op.kind) >= 32)
rules(o.LoadField, *o.STORE_FIELDS.values()).rewrite(
    as_whole_records, lambda op: record_bits(op) == container_bits(op.kind)
)
rules(o.LoadField).legal(lambda op: 2 <= op.number("fields") <= 4)
rules(*o.STORE_FIELDS.values()).legal()
rules(o.StridedLoad, o.StridedStore).rewrite(reverse_access, is_backward).expand()
rules(o.Gather, o.Scatter).legal(_has_native_indices).rewrite(_native_indices)
rules(o.REDUCTIONS[o.FAdd]).legal(lambda op: "reassoc" not in op.flags)
rules(*o.REDUCTIONS.values()).widen(8).legal(starts_from_identity).expand()
rules(o.FieldMask).legal(_starts_each_record).rewrite(
    lambda b, op: field_ops.mask_from_steps(b, op, container_bits(op.kind))
)
rules(o.Swizzle).legal(lambda op: pattern_of(op) in (REAL_TWICE, IMAGINARY_TWICE))
rules(o.Swizzle).rewrite(field_ops.swizzle_by_indices)
rules(o.NegateFields).rewrite(field_ops.negate_by_mask)
rules(o.CAdd, o.CMla).legal(_is_packed_floats)
rules(o.CMul).rewrite(_add_to_zero, lambda op: _is_packed_floats(op) and "contract" in op.flags)
rules(o.CAdd, o.CMul, o.CMla).rewrite(field_ops.complex_by_swizzles)
