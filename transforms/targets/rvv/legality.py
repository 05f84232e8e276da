"""What RV64GCV has. vscale is VLEN / 64, so a vector of 64 x vscale bits fills one register.

In a general register an i32 is sign-extended and an i1 is 0 or 1. The bits above an i8 or an i16
hold anything.
"""

from __future__ import annotations

from functools import partial

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, i64, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import unsigned_range, vscale_multiple
from vdialects.transforms.expanding import actions, field_ops, fixed_point
from vdialects.transforms.expanding.halves import SPLITS
from vdialects.transforms.machine.legalize.misaligned import byte_by_byte, is_misaligned
from vdialects.transforms.machine.select.first_faulting import never_faults
from vdialects.transforms.machine.vector_types.shuffles import (
    insert_by_select,
    mask_as_data,
    through_memory,
)
from vdialects.transforms.target.legality import Legality, on_bits, on_scalars, on_vectors, source

LANES = (1, 2, 4, 8, 16, 32, 64)
LEAST_VSCALE = 2


def _holds(kind: Kind) -> bool:
    lanes = kind.lanes
    return lanes is None or (lanes.scalable and lanes.minimum in LANES and kind.minimum_bits <= 512)


def _merges(op: Primitive) -> bool:
    if op.opcode is o.Fma:
        return op.passthrough is op.inputs[2]
    return not op.kind.is_mask and op.opcode not in (
        o.Swizzle,
        o.Select,
        o.Bitcast,
        o.Splat,
        o.LoadField,
    )


def _is_one_step(op: Primitive) -> bool:
    """A vector conversion can at most double or halve the width."""
    widths = sorted((source(op).bits, op.kind.bits))
    return not op.kind.is_vector or widths[1] <= 2 * widths[0]


def _halve_first(b: Builder, op: Primitive) -> Expression:
    return o.Trunc(b(o.Trunc(op.inputs[0]), op.kind.with_bits(source(op).bits // 2)))


def _through_half_width(b: Builder, op: Primitive) -> Expression:
    return actions.convert_through(b, op, max(source(op).bits, op.kind.bits) // 2)


def is_trimmed_already(least: Primitive) -> bool:
    """Whether it limits the count of a first-faulting load to that load's own vector length."""
    counted = producer(least.inputs[0], o.LoadedCount)
    load = producer(counted.inputs[0]) if counted else None
    both = producer(load.mask, o.And) if load else None
    prefix = producer(both.inputs[0] if both else load.mask, o.LaneMask) if load else None
    return prefix is not None and prefix.inputs[1] is least.inputs[1] and _is_vector_length(prefix)


def _counts_records(count: SSAValue, lanes: int) -> bool:
    """Whether it is the fields of as many records as were chosen for vectors of these lanes."""
    scaled = producer(count, o.Shl)
    chosen = producer(scaled.inputs[0], o.ChooseCount) if scaled else None
    shift = constant_of(scaled.inputs[1]) if scaled else None
    return bool(chosen and shift in (1, 2, 3) and chosen.number("lanes") << shift == lanes)


def _is_vector_length(op: Primitive, least_vscale: int = LEAST_VSCALE) -> bool:
    """Whether a lane mask is the first n lanes, for an n that is no more than there are."""
    first, count, lanes = *op.inputs, op.kind.vector_lanes.minimum
    chosen, limited = producer(count, o.ChooseCount), producer(count, o.UMin)
    is_limited = limited is not None and vscale_multiple(limited.inputs[1]) == lanes
    count = limited.inputs[0] if limited and is_trimmed_already(limited) else count
    if (counted := producer(count, o.CountLanes, o.LoadedCount)) and source(
        counted
    ).lanes is op.kind.lanes:
        is_limited = True
    is_limited |= (
        _counts_records(count, lanes) or unsigned_range(count).high <= lanes * least_vscale
    )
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


def _moves_as_bytes(op: Primitive) -> bool:
    """Whether an access of consecutive elements can be one of more lanes, each a byte."""
    is_plain = op.kind.is_vector and "bits" not in op.properties and op.passthrough is None
    return is_plain and (op.mask is None or producer(op.mask, o.LaneMask) is not None)


def _at_vscale(legality: Legality, vscale: int) -> Legality:
    return legality.with_legal(o.LaneMask, lambda op: _is_vector_length(op, vscale))


LEGALITY = rules = Legality(_holds, _merges)
LEGALITY.at_vscale = _at_vscale

rules(o.Load, o.Store).legal(lambda op: is_misaligned(op) and _moves_as_bytes(op))
rules(*o.LOADS, *o.STORES).rewrite(byte_by_byte, is_misaligned)
# With fewer lanes, `vsm` would leave the rest of its last byte open.
rules(o.LoadMask, o.StoreMask).legal(lambda op: op.kind.minimum_bits * LEAST_VSCALE >= 8)

rules(*o.FRAME_QUERIES).legal()
rules(
    o.Const, o.Undef, o.Copy, o.AddressOf, o.Alloca, o.DynamicAlloca, o.StackSave, o.StackRestore
).legal()
rules(o.And, o.Or, o.Xor, o.Bitcast, o.Reinterpret, o.VScale, o.AnyLane).legal()
rules(o.Add, o.Sub, o.Mul, o.Shl).widen(8).legal()
rules(o.LShr, o.AShr, o.SDiv, o.UDiv, o.SRem, o.URem, *o.INTEGER_COMPARISONS).widen(
    32, on_scalars
).widen(8).legal()
rules(o.UMin).legal(is_trimmed_already)
rules(o.SMin, o.SMax, o.UMin, o.UMax).widen(32, on_scalars).widen(8).legal(on_vectors).expand()
rules(o.SMulHigh, o.UMulHigh).legal(
    lambda op: op.kind.bits >= (8 if op.kind.is_vector else 64)
).expand()
rules(o.Abs, o.Ctlz, o.Cttz, o.Ctpop).widen(32, on_scalars).widen(8).expand()
rules(o.Select).legal(lambda op: op.kind.is_vector and not on_bits(op)).expand()
rules(o.SExt, o.ZExt).expand(lambda op: source(op).is_mask).legal()
rules(o.Trunc).expand(lambda op: op.kind.is_mask).legal(_is_one_step).rewrite(_halve_first)

rules(
    o.FAdd, o.FSub, o.FMul, o.FDiv, o.Fma, o.FNeg, o.FAbs, o.Sqrt, o.CopySign, o.FExt, o.FNarrow
).legal()
rules(o.MinNum, o.MaxNum, *o.FLOAT_COMPARISONS).legal()
rules(o.Minimum, o.Maximum, o.Rint, *o.ROUNDINGS).expand()
rules(o.SIToFP, o.UIToFP, o.FPToSI, o.FPToUI).widen(32, on_scalars).legal(_is_one_step).rewrite(
    _through_half_width
)

rules(o.Load, o.Store, o.StridedLoad, o.StridedStore, o.Gather, o.Scatter).expand(
    lambda op: op.kind.is_vector and "bits" in op.properties
)
rules(o.Load, o.Store, o.StridedLoad, o.StridedStore).legal()
rules(o.Gather, o.Scatter).legal(_has_byte_offsets).rewrite(_byte_offsets)
rules(o.Splat).expand(lambda op: on_bits(op) and constant_of(op.inputs[0]) is None).legal()
rules(o.Step).legal(lambda op: not on_bits(op))
rules(o.ChooseCount).legal(lambda op: op.kind is i64 and op.number("lanes") in LANES).expand()
rules(o.LaneMask).legal(_is_vector_length).expand()
rules(*(each for each in o.IDIOMS if each not in (o.SAbd, o.UAbd))).legal(
    lambda op: op.kind.is_vector and not on_bits(op)
)
rules(o.SSubHalf, o.SMulFixedRound, o.AShrRound, o.LShrRound).legal(on_vectors)
rules(*o.WRAPPING.values()).rewrite(fixed_point.by_clamping, on_vectors)
rules(o.AShrRoundAway).rewrite(partial(fixed_point.away_by_nudging, product=o.SMulHigh), on_vectors)
rules(*o.NARROWINGS).expand(on_scalars)
rules(o.SUNarrowSat).rewrite(fixed_point.narrow_as_unsigned)
rules(*o.NARROWINGS).legal(_is_one_step).rewrite(fixed_point.narrow_by_halves)
rules(o.Concat, *SPLITS, o.Splice).rewrite(mask_as_data, on_bits).legal()
rules(*o.INTERLEAVINGS).rewrite(partial(through_memory, word=i64))
rules(o.Insert).rewrite(insert_by_select)
rules(o.Expand).legal(lambda op: op.kind.bits >= 16)
rules(o.Permute, o.Compress).legal(lambda op: not on_bits(op))
rules(o.Reverse).expand(lambda op: op.kind.bits >= 16)
rules(o.CountLanes).legal(lambda op: not on_bits(op))
rules(o.LoadFirstFaulting, o.LoadedCount).expand(never_faults)
rules(o.LoadFirstFaulting, o.LoadedCount, o.FirstLane, o.BreakBefore, o.BreakAfter).legal()
rules(o.LoadField, *o.STORE_FIELDS.values()).legal(_fits_eight_registers)
rules(o.Extract, o.SlideIn).expand(on_bits).legal()
rules(o.REDUCTIONS[o.Minimum], o.REDUCTIONS[o.Maximum]).expand()
rules(*o.REDUCTIONS.values()).widen(8).legal()
rules(o.FieldMask, o.Swizzle).legal()
rules(o.NegateFields).rewrite(field_ops.negate_by_mask)
rules(o.CAdd, o.CMul, o.CMla).rewrite(field_ops.complex_by_swizzles)
