"""What x86-64-v3 has, and what x86-64-v4 adds."""

from __future__ import annotations

from functools import partial

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import Kind, i64, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.known_lanes import KNOWABLE, known_lanes
from vdialects.transforms.analysis.ranges import is_nonnegative
from vdialects.transforms.expanding import field_ops, fixed_lanes, fixed_point, record_accesses
from vdialects.transforms.expanding.expansions import (
    is_backward,
    reverse_access,
    starts_from_identity,
)
from vdialects.transforms.expanding.halves import SPLITS, can_halve, halve
from vdialects.transforms.expanding.lane_by_lane import lane_by_lane, loaded_indices
from vdialects.transforms.machine.vector_types.shuffles import (
    by_permutations,
    insert_by_select,
    mask_as_data,
    through_memory,
)
from vdialects.transforms.target.dots import allow_dots
from vdialects.transforms.target.legality import Legality, on_bits, on_scalars, on_vectors, source
from vdialects.transforms.targets.x86.arithmetic import single_instruction
from vdialects.transforms.targets.x86.dots import DOTS
from vdialects.transforms.targets.x86.legalize import lowering
from vdialects.transforms.targets.x86.views import fills_register, lane_count

_SHIFTS, _LOGIC = (o.Shl, o.LShr, o.AShr), (o.And, o.Or, o.Xor)
_ACCESSES = (*o.LOADS, *o.STORES)


def _has_odd_length(op: Primitive) -> bool:
    return max(lane_count(kind_of(v)) for v in (*op.inputs, *op.results)).bit_count() != 1


def _integer_bits(op: Primitive) -> int:
    """Of a conversion."""
    return op.kind.bits if op.kind.is_integer else source(op).bits


def _has_uniform_count(op: Primitive) -> bool:
    """Whether a shift has an instruction that moves all lanes alike, or one for words will do."""
    count, bits = op.inputs[1], op.kind.bits
    if constant_of(count) is None:
        return bits == 16 and producer(count, o.Splat) is not None
    return op.opcode is not o.AShr or bits in (16, 32)


def _extends_whole_vector(op: Primitive) -> bool:
    return op.opcode is o.Load and op.mask is None and fills_register(op.kind)


def _permutes(op: Primitive) -> bool:
    return _shuffles(op) and lane_count(op.kind) <= 32


def _shuffles(op: Primitive) -> bool:
    return not on_bits(op) and not _has_odd_length(op)


def _is_known(op: Primitive) -> bool:
    return op.kind.is_vector and known_lanes(op.result) is not None


def _has_known_order(op: Primitive) -> bool:
    order = known_lanes(op.inputs[1]) if _shuffles(op) else None
    return order is not None and all(0 <= lane < len(order) for lane in order)


def _has_wrapping_product(op: Primitive) -> bool:
    return op.kind.bits == 32 or (op.kind.bits == 16 and op.opcode is o.SMulFixedRound)


def make_legality(avx512: bool) -> Legality:
    def holds(kind: Kind) -> bool:
        bits = max(kind.bits, 8) * lane_count(kind)
        return not (kind.lanes and kind.lanes.scalable) and bits <= (512 if avx512 else 256)

    def is_single(op: Primitive) -> bool:
        return op.kind.is_vector and single_instruction(op.opcode, op.kind, avx512) is not None

    def merges(op: Primitive) -> bool:
        if op.opcode is o.Load:
            return avx512 or constant_of(op.passthrough) == 0
        if op.opcode is o.Fma:
            return avx512 and op.passthrough is op.inputs[2]
        has_narrow_logic = op.opcode in _LOGIC and op.kind.bits < 32
        return op.opcode is o.Gather or (avx512 and is_single(op) and not has_narrow_logic)

    def is_one_access(op: Primitive) -> bool:
        if op.mask is not None:
            return avx512 or op.kind.bits >= 32
        return op.kind.minimum_bits >= 32 and not _has_odd_length(op)

    def has_avx512(op: Primitive) -> bool:
        return avx512

    rules = Legality(holds, merges)
    rules.has_half = lambda op: (
        op.opcode in (o.FExt, o.FNarrow) and op.kind.bits + source(op).bits == 48
    )

    rules.lacks_masked_store = lambda op: holds(op.kind) and not is_one_access(op)

    rules(*KNOWABLE).legal(_is_known)
    rules(o.Undef).rewrite(lambda b, op: 0, lambda op: op.kind.is_mask).legal()
    rules(o.Const, o.Copy, o.Bitcast, o.AddressOf, o.Alloca, o.DynamicAlloca).legal()
    rules(o.Reinterpret, o.PushFloat, o.PopFloat).legal()
    rules(o.StackSave, o.StackRestore, *o.FRAME_QUERIES, *_LOGIC).legal()

    rules(o.Add).rewrite(fixed_lanes.share_broadcast, fixed_lanes.is_offset_ramp)
    rules(o.Add, o.Sub, o.Mul).widen(8).legal()
    rules(o.Shl).widen(8).legal(on_scalars)
    rules(o.LShr, o.AShr, o.Ctlz, o.Cttz, o.Ctpop).widen(32, on_scalars).legal(on_scalars).widen(8)
    rules(*_SHIFTS).legal(is_single).legal(_has_uniform_count)
    rules(o.AShr).rewrite(
        lowering.shift_sign_in,
        lambda op: op.kind.bits == 64 or constant_of(op.inputs[1]) is not None,
    )
    rules(*_SHIFTS).widen(16 if avx512 else 32)
    rules(o.Abs).widen(32, on_scalars).widen(8)
    rules(o.Abs, o.Ctlz, o.Cttz, o.Ctpop).legal(is_single).expand()
    rules(o.SMin, o.SMax, o.UMin, o.UMax).widen(8).legal(on_vectors).expand()
    rules(o.UMulHigh).legal(lambda op: op.kind.is_vector and op.kind.bits == 8)
    rules(o.SMulHigh, o.UMulHigh).legal(
        lambda op: op.kind.bits in ((16, 32) if op.kind.is_vector else (64,))
    ).rewrite(lane_by_lane, lambda op: op.kind.bits == 64).expand()
    rules(o.SDiv, o.UDiv, o.SRem, o.URem).widen(32, on_scalars).legal(on_scalars).widen(8).rewrite(
        lane_by_lane, lambda op: not fixed_lanes.divides_as_floats(op)
    )
    rules(o.SDiv, o.UDiv).rewrite(fixed_lanes.divide_as_floats)
    rules(o.SRem, o.URem).expand()
    rules(*o.INTEGER_COMPARISONS).widen(8).legal(on_scalars).legal(has_avx512)
    rules(o.Eq, o.Ne).rewrite(
        lowering.compare_wide_flags, lambda op: lowering.bits_under_flags(op) is not None
    )
    rules(o.Eq, o.SLt).legal()
    rules(*o.INTEGER_COMPARISONS).rewrite(lowering.compare_another_way)
    rules(o.Select, o.Trunc).expand(lambda op: op.kind.is_mask).legal()
    rules(o.SExt, o.ZExt).legal()
    rules(*o.FIXED_POINT).expand(lambda op: on_scalars(op) and not on_bits(op)).legal(is_single)
    rules(o.SMulHighRound, *o.WRAPPING.values()).legal(lambda op: op.kind.bits == 32)
    rules(o.SMulFixed, o.SMulFixedRound).rewrite(fixed_point.by_wrapping, _has_wrapping_product)
    rules(*o.PAIRED_PRODUCTS.values(), o.CMulFixed).legal(lambda op: op.kind.bits == 16)
    rules(o.AShrRound).rewrite(
        fixed_point.round_by_product,
        lambda op: op.kind.bits == 16 and constant_of(op.inputs[1]) in range(1, 16),
    )
    rules(*o.NARROWINGS).legal(has_avx512).expand(
        lambda op: op.opcode is o.UNarrowSat or source(op).bits == 64
    ).rewrite(fixed_point.narrow_by_halves, fixed_point.narrows_by_more_than_half).legal()
    allow_dots(rules, DOTS)

    rules(o.FAdd, o.FSub, o.FMul, o.FDiv, o.Fma, o.FNeg, o.FAbs, o.Sqrt, o.CopySign).legal()
    rules(o.MinNum, o.MaxNum, o.Minimum, o.Maximum, o.FExt, o.FNarrow, *o.FLOAT_COMPARISONS).legal()
    rules(o.Round).expand()
    rules(o.Rint, *o.ROUNDINGS).legal()
    rules(o.UIToFP).rewrite(lowering.as_signed, lambda op: is_nonnegative(op.inputs[0]))
    rules(o.UIToFP, o.FPToUI).rewrite(
        lowering.through_wider_signed,
        lambda op: _integer_bits(op) < (64 if on_scalars(op) else 32),
    )
    rules(o.SIToFP, o.UIToFP, o.FPToSI, o.FPToUI).widen(32).legal(has_avx512).rewrite(
        lane_by_lane, lambda op: on_vectors(op) and _integer_bits(op) == 64
    )
    rules(o.SIToFP, o.FPToSI).legal()
    rules(o.UIToFP).rewrite(lowering.from_unsigned)
    rules(o.FPToUI).rewrite(lowering.to_unsigned)

    rules(o.Load, o.Store).legal(on_scalars)
    rules(o.LoadMask, o.StoreMask).legal()
    rules(*_ACCESSES).expand(lambda op: "bits" in op.properties and not _extends_whole_vector(op))
    rules(o.Load, o.Store).legal(is_one_access).rewrite(lane_by_lane)
    rules(o.StridedLoad, o.StridedStore).rewrite(
        reverse_access, lambda op: is_backward(op) and not _has_odd_length(op)
    )
    rules(o.StridedLoad).rewrite(
        record_accesses.load_lines_with_gaps,
        lambda op: _shuffles(op) and record_accesses.fills_lines(op),
    )
    rules(o.StridedLoad).rewrite(
        record_accesses.load_with_gaps,
        lambda op: (
            _shuffles(op)
            and record_accesses.skips_few(op)
            and (
                op.mask is None
                or (avx512 and (op.kind.bits < 32 or producer(op.mask, o.LaneMask) is not None))
            )
        ),
    )
    rules(o.StridedLoad).rewrite(lane_by_lane, lambda op: op.mask is None and not avx512)
    rules(o.Gather).rewrite(
        lane_by_lane,
        lambda op: not avx512 and op.mask is None and loaded_indices(op.inputs[-1]) is not None,
    )
    rules(o.StridedStore, o.Scatter).rewrite(lane_by_lane, lambda op: not avx512)
    rules(*_ACCESSES).rewrite(lane_by_lane, lambda op: op.kind.bits < 32)
    rules(o.StridedLoad, o.StridedStore).expand()
    rules(o.LoadField).rewrite(
        record_accesses.load_field, lambda op: _shuffles(op) and op.number("fields") <= 4
    )
    rules(*o.STORE_FIELDS.values()).rewrite(record_accesses.store_fields, _shuffles)
    rules(o.Gather, o.Scatter).legal(lowering.has_native_indices).rewrite(lowering.native_indices)

    rules(o.Splat).expand(lambda op: on_bits(op) and constant_of(op.inputs[0]) is None).legal()
    rules(o.LaneMask).legal(fixed_lanes.counts_own_lanes).expand(lambda op: source(op).bits > 1)
    rules(o.AnyLane).rewrite(
        fixed_lanes.any_below, lambda op: producer(op.inputs[0], o.LaneMask) is not None
    ).legal()
    rules(o.CountLanes, o.FirstLane).legal(lambda op: not on_bits(op))
    rules(o.LoadFirstFaulting, o.LoadedCount, o.BreakBefore, o.BreakAfter).expand()
    rules(o.Compress, o.Expand).legal(lambda op: avx512 and op.kind.bits >= 32)
    rules(o.Compress).legal(lambda op: op.kind.bits == 32 and lane_count(op.kind) in (4, 8))
    rules(o.Expand).expand(lambda op: op.kind.bits >= 16)
    rules(o.Reverse).rewrite(lowering.reverse_as_data, on_bits).legal(
        lambda op: not _has_odd_length(op)
    )
    rules(o.Permute).legal(_has_known_order)
    rules(o.Permute).legal(lambda op: _permutes(op) and fixed_lanes.stays_within_lanes(op)).rewrite(
        fixed_lanes.permute_within_lanes, _permutes
    )
    rules(o.Concat).rewrite(fixed_lanes.narrow_in_steps, fixed_lanes.joins_long_truncations)
    rules(o.Concat, *SPLITS).legal()
    rules(*o.INTERLEAVINGS).legal(lambda op: _shuffles(op) and fills_register(op.kind))
    rules(o.Splice, *o.INTERLEAVINGS).rewrite(mask_as_data, on_bits).rewrite(
        by_permutations, _permutes
    ).rewrite(halve, can_halve).rewrite(partial(through_memory, word=i64))
    rules(o.Insert).rewrite(insert_by_select)
    rules(o.Extract, o.SlideIn).expand(on_bits).legal()
    rules(*o.COMBINERS).widen(8).rewrite(
        fixed_lanes.identity_in_inactive_lanes, lambda op: op.mask is not None
    ).rewrite(lane_by_lane, _has_odd_length)
    rules(o.REDUCTIONS[o.FAdd]).rewrite(lane_by_lane, lambda op: "reassoc" not in op.flags)
    rules(*o.COMBINERS).legal(starts_from_identity).expand()
    rules(o.FieldMask, o.Swizzle).legal()
    rules(o.NegateFields).legal(lambda op: op.kind.is_float).rewrite(field_ops.negate_by_bits)
    rules(o.CAdd, o.CMul, o.CMla).rewrite(field_ops.complex_by_swizzles)
    return rules
