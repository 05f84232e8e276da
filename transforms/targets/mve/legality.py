"""What Armv8.1-M and MVE have.

A vector of n lanes keeps each element in the low bits of a container of 128 / n bits, and
instructions work on whole containers. The bits above a narrow integer, in a container or a general
register, hold anything.
"""

from __future__ import annotations

from functools import partial, reduce

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, i32, i64, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import Range, fits, signed_limits, unsigned_limits
from vdialects.transforms.expanding import actions, field_ops, fixed_point
from vdialects.transforms.expanding.halves import SPLITS, halve
from vdialects.transforms.machine.legalize import pairs
from vdialects.transforms.machine.legalize.misaligned import byte_by_byte, is_misaligned
from vdialects.transforms.machine.legalize.strided_fields import field_by_field
from vdialects.transforms.machine.legalize.whole_records import as_whole_records, record_bits
from vdialects.transforms.machine.vector_types.shuffles import insert_by_select, through_memory
from vdialects.transforms.rewriting.folding import identity_of
from vdialects.transforms.target.dots import allow_dots
from vdialects.transforms.target.legality import Legality, on_bits, on_scalars, on_vectors
from vdialects.transforms.targets.mve.dots import DOTS

_FIXED_POINT = (*o.IDIOMS, o.SSubHalf, o.SMulHigh, o.UMulHigh, o.SMulHighRound, o.SMulFixedRound)
_MERGING = frozenset({
    o.Add, o.Sub, o.Mul, o.And, o.Or, o.Xor, o.SMin, o.SMax, o.UMin, o.UMax,
    o.Abs, o.FAdd, o.FSub, o.FMul, o.MinNum, o.MaxNum, o.FNeg, o.FAbs, *o.ROUNDINGS,
})  # fmt: skip


def container_bits(kind: Kind) -> int:
    return 128 // kind.vector_lanes.minimum


def _holds(kind: Kind) -> bool:
    lanes = kind.lanes
    return lanes is None or (
        not lanes.scalable and lanes.minimum in (4, 8, 16) and kind.minimum_bits <= 128
    )


def _merges(op: Primitive) -> bool:
    if op.opcode in (o.Fma, o.CMla):
        return op.passthrough is op.inputs[2]
    if op.opcode in _FIXED_POINT:
        return not _is_unpacked(op)
    return op.opcode in _MERGING and not op.kind.is_mask


def _vector_of(op: Primitive) -> Kind:
    return next(kind for kind in map(kind_of, (*op.inputs, *op.results)) if kind.is_vector)


def _is_unpacked(op: Primitive) -> bool:
    return on_vectors(op) and (kind := _vector_of(op)).is_integer and kind.minimum_bits < 128


def _to_container(b: Builder, op: Primitive) -> Expression:
    return actions.widen(b, op, container_bits(_vector_of(op)))


def _extends_splat(op: Primitive) -> bool:
    return producer(op.inputs[0], o.Splat) is not None


def _extend_before_splat(b: Builder, op: Primitive) -> Expression:
    """Many instructions take a scalar, which saves one of the few vector registers."""
    splat = producer(op.inputs[0], o.Splat)
    assert splat is not None
    return o.Splat(b(op.opcode(splat.inputs[0]), op.kind.element), mask=None)


def _trailing_zeros(b: Builder, op: Primitive) -> Expression:
    x = op.inputs[0]
    return o.Sub(op.kind.bits, b(o.Ctlz(o.And(o.Not(x), o.Add(x, -1))), op.kind))


def _has_dot(op: Primitive) -> bool:
    """Into a scalar. There is no 64-bit sum of bytes."""
    reduces = kind_of(op.inputs[1]).is_vector and not op.kind.is_vector
    return reduces and (op.kind.bits < 64 or container_bits(_vector_of(op)) > 8)


def _dot_of_containers(b: Builder, op: Primitive) -> Expression:
    (total, *factors), bits = op.inputs, container_bits(_vector_of(op))
    wide = [b.resize(factor, bits, signed=op.opcode is o.SDot) for factor in factors]
    start = b.resize(total, max(op.kind.bits, 32), signed=False)
    if kind_of(start).bits == bits:
        result = b(o.REDUCTIONS[o.Add](start, b(o.Mul(*wide)), mask=op.mask))
    else:
        result = b(op.opcode(start, *wide, mask=op.mask))
    return b.resize(result, op.kind.bits, signed=False)


def _count_lanes(b: Builder, op: Primitive) -> Expression:
    mask = kind_of(op.inputs[0])
    ones = b(1, mask.with_bits(container_bits(mask)))
    count = b(o.REDUCTIONS[o.Add](b(0, kind_of(ones).element), ones, mask=op.inputs[0]))
    return b.resize(count, op.kind.bits, signed=False)


def _pick_lane(b: Builder, op: Primitive) -> Expression:
    """Sums the one lane that has the number."""
    (vector, lane), kind = op.inputs, kind_of(op.inputs[0])
    numbers = kind.as_integer.with_bits(container_bits(kind))
    wanted = b(o.Splat(b.resize(lane, numbers.bits, signed=False)), numbers)
    bits = b(o.Bitcast(vector), kind.as_integer) if kind.is_float else vector
    mask = b(o.Eq(b(o.Step(), numbers), wanted))
    picked = b(o.REDUCTIONS[o.Add](b(0, op.kind.as_integer), bits, mask=mask))
    return o.Bitcast(picked) if kind.is_float else picked


def _fold_lanes(b: Builder, op: Primitive) -> Expression:
    (start, vector), combiner = op.inputs, o.COMBINERS[op.opcode]
    kind, identity = kind_of(vector), identity_of(combiner, op.kind)
    if op.mask is not None:
        vector = b(o.Select(op.mask, vector, b.pattern(identity, kind), mask=None))
    word = kind.as_integer.element.with_bits(32)
    terms = [b(o.Extract(vector, b(n, word)), op.kind) for n in range(kind.vector_lanes.minimum)]
    terms = terms if constant_of(start) == identity else [start, *terms]

    def combine(first: Expression, second: Expression) -> Expression:
        return b(combiner(first, second, flags=op.flags))

    if combiner is not o.FAdd or "reassoc" in op.flags:
        terms = [reduce(combine, terms[:-2]), combine(*terms[-2:])]
    return reduce(combine, terms)


def _has_native_indices(op: Primitive) -> bool:
    """Offsets are unsigned. Addresses wrap at 32 bits, so at that width the sign is no matter."""
    bits = kind_of(actions.indices_of(op)).bits
    is_unsigned = bits == 32 or "unsigned_index" in op.flags
    fills = bits == container_bits(op.kind)
    return fills and is_unsigned and op.number("scale") in (1, op.memory_bytes)


def _native_indices(b: Builder, op: Primitive) -> Expression:
    bits = container_bits(op.kind)
    scale = op.memory_bytes if op.number("scale") >= op.memory_bytes else 1
    scaled = Range(*(bound * op.number("scale") // scale for bound in actions.index_range(op)))
    if bits < 32 and not scaled.within(unsigned_limits(bits)):
        return halve(b, op)
    return actions.rescale_indices(b, op, bits, scale, unsigned=bits < 32)


def _offset_each_lane(b: Builder, op: Primitive) -> Expression:
    """With narrow lanes, the offsets must be known to fit, and count from the lowest address."""
    *data, base, stride = op.inputs
    offsets, step = op.kind.as_integer.with_bits(container_bits(op.kind)), constant_of(stride)
    span = (op.kind.vector_lanes.minimum - 1) * (step or 0)
    if step is None or abs(span) >> offsets.bits:
        return halve(b, op)
    lowest = min(span, 0)
    ramp = b(o.Mul(b(o.Step(mask=None), offsets), step, mask=None))
    indices = b(o.Add(ramp, -lowest, mask=None))
    options = options_of(op, scale=1, flags=op.flags | {"unsigned_index"})
    return (o.Gather if op.results else o.Scatter)(
        *data, b(o.Add(base, lowest)), indices, **options
    )


def _is_whole_records(op: Primitive) -> bool:
    fields = op.number("fields", op.address_position)
    return fields in (2, 4) and op.mask is None and op.kind.minimum_bits == 128


def _fills_register(op: Primitive) -> bool:
    """Such an access can be one of smaller elements."""
    return op.kind.is_vector and op.kind.minimum_bits == 128 and "bits" not in op.properties


def _count_from_zero(b: Builder, op: Primitive) -> Expression:
    first, end = (b.resize(value, 32, signed=False) for value in op.inputs)
    return o.LaneMask(0, b(o.Sub(o.UMax(end, first), first)))


def _is_lane_count(op: Primitive) -> bool:
    return constant_of(op.inputs[0]) == 0 and kind_of(op.inputs[1]).bits == 32


def _stores_halves(op: Primitive) -> bool:
    return producer(op.inputs[0], o.Concat) is not None


def _stays_in_halves(op: Primitive) -> bool:
    return max(field_ops.distances(op)) * container_bits(op.kind) < 64


def _is_one_reversal(op: Primitive) -> bool:
    return set(field_ops.distances(op)) == {op.number("fields") - 1} and _stays_in_halves(op)


def _is_long_shift(op: Primitive) -> bool:
    """By a constant, shifts of the halves do as well, and need no particular registers."""
    return op.kind is i64 and constant_of(op.inputs[1]) is None


def _clamped_sum(op: Primitive) -> Primitive | None:
    """The 64-bit sum or difference of two words, if `op` ends its clamp to a word."""
    inner = producer(op.inputs[0], o.SMax if op.opcode is o.SMin else o.SMin)
    if op.kind is not i64 or inner is None:
        return None
    bounds = {each.opcode: constant_of(each.inputs[1]) for each in (op, inner)}
    total = producer(inner.inputs[0], o.Add, o.Sub)
    if total is None or (bounds[o.SMax], bounds[o.SMin]) != signed_limits(32):
        return None
    return total if all(fits(term, 32, signed=True) for term in total.inputs) else None


def _saturate(b: Builder, op: Primitive) -> Expression:
    total = _clamped_sum(op)
    assert total is not None
    words = (b.resize(term, 32, signed=True) for term in total.inputs)
    return o.SExt(b((o.SAddSat if total.opcode is o.Add else o.SSubSat)(*words), i32))


_ON_EIGHT_HALVES = frozenset({
    o.FAdd, o.FSub, o.FMul, o.Fma, o.FNeg, o.FAbs, o.MinNum, o.MaxNum, o.Select, o.Splat, o.Load,
    o.Store, *o.ROUNDINGS, *o.FLOAT_COMPARISONS,
})  # fmt: skip


def _has_half(op: Primitive) -> bool:
    """Only conversions take a single f16, or one in the low half of each word."""
    kinds = [kind_of(value) for value in (*op.inputs, *op.results)]
    if op.opcode in (o.FExt, o.FNarrow):
        return all(kind.bits <= 32 for kind in kinds)
    return op.opcode in _ON_EIGHT_HALVES and any(kind.minimum_bits == 128 for kind in kinds)


LEGALITY = rules = Legality(_holds, _merges)
LEGALITY.has_half = _has_half

rules(*pairs.PAIR_OPCODES).legal()
rules(o.Load, o.Store).legal(lambda op: is_misaligned(op) and _fills_register(op))
rules(*o.LOADS, *o.STORES).rewrite(byte_by_byte, is_misaligned)
rules(o.Shl, o.LShr, o.AShr).legal(_is_long_shift)
rules(o.SMin, o.SMax).rewrite(_saturate, lambda op: _clamped_sum(op) is not None)
rules(o.SAddSat, o.SSubSat).legal(lambda op: op.kind is i32)
rules(*o.OPCODES).rewrite(pairs.split, pairs.can_split)

rules(o.Const, o.Undef, o.Copy, o.AddressOf, o.LoopStart, o.LoopStep).legal()
rules(o.Alloca, o.DynamicAlloca, o.StackSave, o.StackRestore, *o.FRAME_QUERIES).legal()
rules(o.Store).rewrite(halve, _stores_halves)
rules(o.Reinterpret).legal(lambda op: op.kind.minimum_bits == 128)
rules(o.And, o.Or, o.Xor, o.Bitcast, o.AnyLane, o.Load, o.Store, o.Splat).legal()
rules(o.Add, o.Sub, o.Mul, o.Shl).widen(8).legal()
_WHOLE = (o.LShr, o.AShr, o.Abs, o.Ctlz, o.SMin, o.SMax, o.UMin, o.UMax, *o.INTEGER_COMPARISONS)
rules(*_WHOLE, o.Cttz, o.Ctpop).widen(32, on_scalars).rewrite(_to_container, _is_unpacked)
rules(*_WHOLE).legal()
rules(o.Cttz).legal(on_scalars).rewrite(_trailing_zeros)
rules(o.Ctpop).expand()
rules(*_FIXED_POINT, o.AShrRound, o.LShrRound, o.SShlSat, o.UShlSat).legal(
    lambda op: on_vectors(op) and not on_bits(op)
)
rules(*o.WRAPPING.values()).rewrite(fixed_point.by_clamping, on_vectors)
rules(o.AShrRoundAway).rewrite(
    partial(fixed_point.away_by_nudging, product=o.SMulFixed), on_vectors
)
rules(*o.NARROWINGS).expand(on_scalars).rewrite(
    fixed_point.narrow_by_halves, fixed_point.narrows_by_more_than_half
).legal()
rules(o.CMulFixed).legal(lambda op: not _is_unpacked(op)).rewrite(fixed_point.complex_by_pairs)
rules(o.SDot, o.UDot).rewrite(_dot_of_containers, lambda op: _has_dot(op) and _is_unpacked(op))
allow_dots(rules, DOTS)
rules(o.CountLanes).rewrite(_count_lanes)
rules(o.FirstLane).legal(lambda op: op.kind.bits == 32).rewrite(
    lambda b, op: o.ZExt(b(o.FirstLane(*op.inputs), op.kind.with_bits(32)))
)
rules(o.LoadFirstFaulting, o.LoadedCount, o.BreakBefore, o.BreakAfter).expand()
rules(o.SDiv, o.UDiv).widen(32, on_scalars).legal(on_scalars)
rules(o.SRem, o.URem).widen(32, on_scalars).expand(on_scalars)
rules(o.SMulHigh, o.UMulHigh).legal(lambda op: op.kind.bits == 32).expand()
rules(o.Select, o.Trunc).expand(lambda op: op.kind.is_mask).legal()
rules(o.SExt, o.ZExt).rewrite(_extend_before_splat, _extends_splat)
rules(o.SExt, o.ZExt).expand(lambda op: kind_of(op.inputs[0]).is_mask).legal()

rules(o.FAdd, o.FSub, o.FMul, o.Fma, o.FNeg, o.FAbs, o.MinNum, o.MaxNum).legal()
rules(*o.ROUNDINGS, *o.FLOAT_COMPARISONS).legal()
rules(o.FExt, o.FNarrow).legal(lambda op: op.kind.is_half or kind_of(op.inputs[0]).is_half)
rules(o.FDiv, o.Sqrt, o.Rint, o.FExt, o.FNarrow).legal(on_scalars)
rules(o.CopySign, o.Minimum, o.Maximum).expand()
rules(o.SIToFP, o.UIToFP, o.FPToSI, o.FPToUI).widen(32).legal()

# Loads widen and stores narrow, while no instruction moves lanes to the other half of a vector.
rules(o.Concat, *SPLITS, o.Splice, *o.INTERLEAVINGS).rewrite(partial(through_memory, word=i32))
rules(o.Insert).rewrite(insert_by_select)
rules(o.Step).legal(lambda op: not on_bits(op))
rules(o.LaneMask).legal(_is_lane_count).rewrite(_count_from_zero)
rules(o.Extract, o.SlideIn).expand(on_bits)
rules(o.Extract).rewrite(_pick_lane, lambda op: constant_of(op.inputs[1]) is None)
rules(o.Extract, o.SlideIn).legal()
rules(o.StridedLoad, o.StridedStore).expand(lambda op: container_bits(op.kind) == 32)
rules(o.StridedLoad, o.StridedStore).rewrite(_offset_each_lane)
rules(o.LoadField, *o.STORE_FIELDS.values()).rewrite(
    as_whole_records, lambda op: record_bits(op) == container_bits(op.kind)
)
rules(o.LoadField, *o.STORE_FIELDS.values()).legal(_is_whole_records).rewrite(field_by_field)
rules(o.Gather, o.Scatter).legal(_has_native_indices).rewrite(_native_indices)
_EXTREMES = [o.REDUCTIONS[each] for each in (o.SMin, o.SMax, o.UMin, o.UMax)]
rules(*_EXTREMES).rewrite(_to_container, _is_unpacked).legal()
rules(o.REDUCTIONS[o.Add]).widen(8).legal()
rules(*o.REDUCTIONS.values()).widen(8).rewrite(_fold_lanes)
rules(o.FieldMask).legal()
rules(o.Swizzle).legal(_is_one_reversal).rewrite(field_ops.swizzle_by_reversals, _stays_in_halves)
rules(o.Swizzle).rewrite(field_ops.swizzle_by_indices)
rules(o.NegateFields).rewrite(field_ops.negate_by_bits)
rules(o.CMul, o.CMla).rewrite(field_ops.complex_by_swizzles, lambda op: op.kind.is_integer)
rules(o.CAdd, o.CMul, o.CMla).legal()
