"""What Advanced SIMD has, where that differs from the rest of AArch64."""

from __future__ import annotations

from functools import partial

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, floating, i64, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.known_lanes import KNOWABLE, known_lanes
from vdialects.transforms.expanding import (
    actions,
    field_ops,
    fixed_lanes,
    fixed_point,
    record_accesses,
    resizing,
)
from vdialects.transforms.expanding.expansions import (
    is_backward,
    reverse_access,
    starts_from_identity,
)
from vdialects.transforms.expanding.halves import SPLITS, halve
from vdialects.transforms.expanding.lane_by_lane import lane_by_lane
from vdialects.transforms.expanding.products import sum_products
from vdialects.transforms.machine.vector_types.last_resorts import field_by_field
from vdialects.transforms.machine.vector_types.shuffles import (
    by_permutations,
    insert_by_select,
    mask_as_data,
    through_memory,
)
from vdialects.transforms.target.dots import allow_dots
from vdialects.transforms.target.legality import Condition, Legality, on_bits, on_vectors, source
from vdialects.transforms.targets.aarch64.legality import add_common_rules
from vdialects.transforms.targets.aarch64.neon.dots import DOTS, is_whole_dot
from vdialects.transforms.targets.aarch64.neon.views import fills_register, lane_count

_TO_FLOAT, _TO_INTEGER = (o.SIToFP, o.UIToFP), (o.FPToSI, o.FPToUI)


def _holds(kind: Kind) -> bool:
    lanes = kind.lanes
    return lanes is None or (
        not lanes.scalable and lanes.minimum in (2, 4, 8, 16) and kind.minimum_bits <= 128
    )


def _lanes_of(*widths: int) -> Condition:
    return lambda op: op.kind.is_vector and op.kind.bits in widths


def _is_known(op: Primitive) -> bool:
    return op.kind.is_vector and known_lanes(op.result) is not None


def _is_masked(op: Primitive) -> bool:
    return op.mask is not None


def _is_whole(op: Primitive) -> bool:
    return op.mask is None and fills_register(op.kind)


def _has_half(op: Primitive) -> bool:
    """Armv8.0 only moves and converts them."""
    return op.opcode in (o.Load, o.Store, o.FExt, o.FNarrow)


def _changes_width(op: Primitive) -> bool:
    return op.kind.is_vector and op.kind.bits != source(op).bits


def _convert_at_one_width(b: Builder, op: Primitive) -> Expression:
    """Only from 64 bits to a narrower float would two steps round twice."""
    value, kind, bits = op.inputs[0], op.kind, source(op).bits
    if op.opcode in _TO_FLOAT and bits == 64:
        return lane_by_lane(b, op)
    if op.opcode in _TO_FLOAT and bits > kind.bits:
        return o.FNarrow(b(op.opcode(value), kind.with_bits(bits)))
    if op.opcode in _TO_INTEGER and bits < kind.bits:
        return op.opcode(b(o.FExt(value), floating(kind.bits).with_lanes(kind.lanes)))
    return actions.convert_through(b, op, max(bits, kind.bits))


def _reduces_at_once(op: Primitive) -> bool:
    """Across two lanes there are only pairwise instructions, and few of them for integers."""
    kind, combiner = kind_of(op.inputs[1]), o.COMBINERS[op.opcode]
    if combiner in (o.And, o.Or, o.Xor) or not fills_register(kind):
        return False
    if kind.is_float:
        return kind.bits > 16
    return lane_count(kind) > 2 or (combiner is o.Add and kind.bits == 64)


def _has_known_lane(op: Primitive) -> bool:
    return constant_of(op.inputs[-1]) in range(lane_count(source(op)))


def _extract_by_permutation(b: Builder, op: Primitive) -> Expression:
    (vector, lane), numbers = op.inputs, source(op).as_integer
    inside = o.And(b.resize(lane, numbers.bits, signed=False), lane_count(numbers) - 1)
    return o.Extract(b(o.Permute(vector, b(o.Splat(b(inside)), numbers))), b(0, i64))


LEGALITY = rules = Legality(_holds, lambda op: False)
LEGALITY.has_half = _has_half

rules(*KNOWABLE).legal(_is_known)
rules(o.Undef).rewrite(lambda b, op: 0, lambda op: op.kind.is_mask)
rules(o.Reinterpret).legal()
rules(o.Add).rewrite(fixed_lanes.share_broadcast, fixed_lanes.is_offset_ramp)
rules(o.SMin, o.SMax, o.UMin, o.UMax, o.SAbd, o.UAbd, o.Ctlz).expand(_lanes_of(64))
rules(o.Cttz).expand(_lanes_of(8, 16, 32, 64))
rules(o.SAvg, o.UAvg, o.SAvgUp, o.UAvgUp, o.SSubHalf).legal(_lanes_of(8, 16, 32))
rules(o.SMulFixed, o.SMulFixedRound).legal(_lanes_of(16, 32))
rules(*o.WRAPPING.values()).rewrite(fixed_point.by_clamping, _lanes_of(16, 32))
rules(o.AShrRound, o.LShrRound, o.SShlSat, o.UShlSat).legal(on_vectors)
rules(o.AShrRoundAway).rewrite(fixed_point.away_by_nudging, on_vectors)
rules(*o.NARROWINGS).rewrite(fixed_point.narrow_by_halves, resizing.is_far).legal(on_vectors)
rules(o.SMulHigh, o.UMulHigh).rewrite(lane_by_lane, _lanes_of(64))
rules(o.SDiv, o.UDiv).widen(32, on_vectors).rewrite(
    fixed_lanes.divide_as_floats, lambda op: on_vectors(op) and fixed_lanes.divides_as_floats(op)
).rewrite(lane_by_lane, on_vectors)
allow_dots(rules, DOTS, is_whole_dot)
rules(*o.DOTS).rewrite(sum_products, on_vectors)
rules(o.Select).expand(lambda op: op.kind.is_mask)

rules(o.SExt, o.ZExt).rewrite(resizing.extend_before_split, resizing.extends_half_far)
rules(o.Concat).rewrite(fixed_lanes.narrow_in_steps, fixed_lanes.joins_long_truncations)
rules(o.SExt, o.ZExt, o.Trunc, o.FExt).rewrite(resizing.resize_in_steps, resizing.is_far)
rules(o.FNarrow).rewrite(lane_by_lane, resizing.is_far)
rules(*_TO_FLOAT, *_TO_INTEGER).rewrite(_convert_at_one_width, _changes_width).legal(on_vectors)
rules(o.FPToSISat, o.FPToUISat).legal(lambda op: op.kind.bits == source(op).bits)
rules(o.CopySign).legal(on_vectors)

rules(*o.LOADS, *o.STORES).expand(lambda op: op.kind.is_vector and "bits" in op.properties)
rules(o.Load, o.Store).rewrite(lane_by_lane, lambda op: _is_masked(op) or op.kind.is_mask)
rules(o.StridedLoad, o.StridedStore).rewrite(reverse_access, is_backward)
rules(o.StridedLoad).rewrite(
    record_accesses.load_with_gaps, lambda op: _is_whole(op) and record_accesses.skips_few(op)
)
rules(o.StridedLoad, o.StridedStore, o.Gather, o.Scatter).rewrite(lane_by_lane)
rules(o.LoadField).rewrite(field_by_field, lambda op: op.number("fields") not in (2, 3, 4))
rules(o.LoadField, *o.STORE_FIELDS.values()).legal(_is_whole).rewrite(field_by_field)
rules(o.StoreMask).legal(lambda op: lane_count(op.kind) <= 16)
rules(o.LoadFirstFaulting, o.LoadedCount, o.BreakBefore, o.BreakAfter).expand()

rules(o.Splat).expand(lambda op: on_bits(op) and constant_of(op.inputs[0]) is None)
rules(o.LaneMask).legal(fixed_lanes.counts_own_lanes).expand(lambda op: source(op).bits > 1)
rules(o.AnyLane).rewrite(fixed_lanes.any_below, lambda op: bool(producer(op.inputs[0], o.LaneMask)))
rules(o.CountLanes, o.FirstLane).legal(lambda op: not on_bits(op))
rules(o.Extract, o.SlideIn).expand(on_bits)
rules(o.Extract).legal(_has_known_lane).rewrite(_extract_by_permutation)
rules(o.Insert).legal(lambda op: _has_known_lane(op) and not on_bits(op)).rewrite(insert_by_select)
rules(o.SlideIn, o.Concat, *SPLITS).legal()
rules(o.Reverse, o.Permute, o.Splice, o.Swizzle, *o.INTERLEAVINGS).rewrite(mask_as_data, on_bits)
rules(o.Reverse, o.Swizzle, o.FieldMask, o.ZipLow).legal()
rules(*o.INTERLEAVINGS).legal(lambda op: fills_register(op.kind)).rewrite(by_permutations)
rules(o.Splice).legal(lambda op: fills_register(op.kind) and _has_known_lane(op))
rules(o.Splice).rewrite(by_permutations)
rules(o.Permute).legal(lambda op: known_lanes(op.inputs[1]) is not None).legal(
    fixed_lanes.stays_within_lanes
).rewrite(fixed_lanes.permute_within_lanes)
rules(o.Compress).rewrite(partial(through_memory, word=i64))
rules(o.Expand).expand(lambda op: not on_bits(op))
rules(o.NegateFields).rewrite(field_ops.negate_by_bits)
rules(o.CAdd, o.CMul, o.CMla).rewrite(field_ops.complex_by_swizzles)

rules(*o.COMBINERS).widen(8).rewrite(fixed_lanes.identity_in_inactive_lanes, _is_masked)
rules(o.REDUCTIONS[o.FAdd]).rewrite(lane_by_lane, lambda op: "reassoc" not in op.flags)
rules(*o.COMBINERS).legal(lambda op: _reduces_at_once(op) and starts_from_identity(op)).expand(
    _reduces_at_once
).rewrite(halve, lambda op: lane_count(kind_of(op.inputs[1])) > 2).rewrite(lane_by_lane)

add_common_rules(LEGALITY)
