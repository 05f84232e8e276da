"""Rewrites the opcodes that upstream lacks in those that it has."""

from __future__ import annotations

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, Lanes, fixed, i1, i32, i64, kind_of, pointer, scalable
from vdialects.dialects.lanewise import LanewiseOp, lowered
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import unsigned_range, vscale_multiple
from vdialects.transforms.expanding import actions, field_ops
from vdialects.transforms.expanding.products import sum_products
from vdialects.transforms.expanding.structured import expand_structured
from vdialects.transforms.rewriting.driver import rewrite
from vdialects.transforms.rewriting.editing import nested_ops, replace
from vdialects.transforms.rewriting.folding import identity_of
from vdialects.transforms.rewriting.patterns import Rules, x, y, z

_SHARED = (
    *o.FIXED_POINT,
    # Upstream cannot lower its own ops for these on scalable vectors.
    *(o.SMulHigh, o.UMulHigh),
    *(o.ChooseCount, o.BreakBefore, o.BreakAfter, o.LoadFirstFaulting, o.LoadedCount, o.Expand),
)
_DIVISIONS = (o.SDiv, o.UDiv, o.SRem, o.URem)
rule = Rules()


def expand_opcodes(root: Operation, pointer_bits: int) -> None:
    """Leaves masks only on accesses, and pass-through values only on loads."""

    def expand(b: Builder, op: Primitive) -> Expression | None:
        merges = op.opcode in (o.Load, o.Gather, o.GatherAt) and "bits" not in op.properties
        if op.passthrough is not None and not merges:
            return actions.select_passthrough(b, op)
        if op.opcode in _SHARED or "bits" in op.properties:
            return actions.expand(b, op)
        if op.opcode in o.EXPANDED_EARLY:
            return expand_structured(b, op)
        if op.opcode in o.FIELD_OPS:
            return field_ops.without_records(b, op)
        if op.opcode in o.PRODUCT_SUMS:
            return sum_products(b, op)
        b.mask = None
        found = next(rule.matches(op, b=b, address=pointer(pointer_bits)), None)
        return found and found[0].build(found[1])

    for op in [op for op in nested_ops(root) if isinstance(op, LanewiseOp)]:
        replace(op, [lowered(op, Builder.before(op), op.operands)])
    # A `loaded_count` looks at its load, so it goes first.
    pending = [op for op in nested_ops(root) if isinstance(op, Primitive)]
    while pending:
        pending += rewrite(pending.pop(), expand)


def _splat(b: Builder, scalar: SSAValue, like: Kind) -> SSAValue:
    return b(o.Splat(scalar), kind_of(scalar).with_lanes(like.lanes))


def _numbers(b: Builder, like: Kind) -> SSAValue:
    return b(o.Step(), i32.with_lanes(like.lanes))


def _is_masked(op: Primitive) -> bool:
    return op.mask is not None


@rule.on(*(division(x, y) for division in _DIVISIONS), when=_is_masked)
def _divide_others_by_one(b: Builder, op: Primitive, x: SSAValue, y: SSAValue) -> Expression:
    return op.opcode(x, o.Select(op.mask, y, 1))


@rule.on(*(reduction(x, y) for reduction in o.COMBINERS), when=_is_masked)
def _reduce_all(b: Builder, op: Primitive, x: SSAValue, y: SSAValue) -> Expression:
    neutral = b.pattern(identity_of(o.COMBINERS[op.opcode], op.kind), kind_of(y))
    return op.opcode(x, b(o.Select(op.mask, y, neutral)), flags=op.flags)


# Upstream's `and` and `or` pass poison on, where ours may not. So none is made.
rule(o.Undef(), 0)
for shift in (o.Shl, o.LShr, o.AShr):
    rule(
        shift(x, y),
        lambda op, x, y, kind: op.opcode(x, o.And(y, kind.bits - 1)),
        when=lambda y, kind: not _is_below(y, kind.bits),
    )


def _is_below(count: SSAValue, bits: int) -> bool:
    limited = producer(count, o.And)
    is_cut = (
        limited is not None
        and kind_of(count).unsigned(constant_of(limited.inputs[1]) or 0) == bits - 1
    )
    return is_cut or bits == 1 or unsigned_range(count).high < bits


# Lanes

rule(o.AnyLane(x), lambda b, x: o.REDUCTIONS[o.Or](b(False, i1), x))


@rule.on(o.LaneMask(x, y), when=lambda op: not _is_corner(op))
def _limit_count(b: Builder, x: SSAValue, y: SSAValue, kind: Kind) -> Expression:
    left = b.resize(y if constant_of(x) == 0 else b(o.USubSat(y, x)), 64, signed=False)
    return o.LaneMask(0, b(o.UMin(left, b.lane_count(kind.vector_lanes, i64))))


def _is_corner(op: Primitive) -> bool:
    """Whether it counts from 0 to a number that is not negative if it is read as signed."""
    limited = producer(op.inputs[1], o.UMin)
    if constant_of(op.inputs[0]) != 0 or limited is None or limited.kind is not i64:
        return False
    limit = limited.inputs[1]
    return vscale_multiple(limit) is not None or unsigned_range(limit).high < 1 << 31


@rule.on(o.CountLanes(x))
def _sum_of_ones(b: Builder, x: SSAValue, kind: Kind) -> Expression:
    ones = b(o.ZExt(x), kind_of(x).with_bits(32))
    return b.resize(b(o.REDUCTIONS[o.Add](b(0, i32), ones)), kind.bits, signed=False)


@rule.on(o.FirstLane(x))
def _least_number(b: Builder, x: SSAValue, kind: Kind) -> Expression:
    past = b.lane_count(kind_of(x).vector_lanes, i32)
    numbers = b(o.Select(x, _numbers(b, kind_of(x)), _splat(b, past, kind_of(x))))
    return b.resize(b(o.REDUCTIONS[o.UMin](past, numbers)), kind.bits, signed=False)


@rule.on(o.Insert(x, y, z))
def _select_lane(b: Builder, x: SSAValue, y: SSAValue, z: SSAValue, kind: Kind) -> Expression:
    lane = _splat(b, b.resize(z, max(kind_of(z).bits, 32), signed=False), kind)
    return o.Select(o.Eq(b(o.Step(), kind_of(lane)), lane), _splat(b, y, kind), x)


def _half(lanes: Lanes) -> Lanes:
    return (scalable if lanes.scalable else fixed)(lanes.minimum // 2)


# Shuffles that go through the frame


def _pick(b: Builder, sources: list[SSAValue], numbers: SSAValue, address: Kind) -> Expression:
    """The lanes with these numbers among those of all sources, or 0 past the last."""
    kind = kind_of(sources[0])
    stored = [b.resize(each, 8, signed=False) if kind.is_mask else each for each in sources]
    size = kind.element_bytes
    counts = [b.lane_count(kind_of(each).vector_lanes, address.as_integer) for each in sources]
    room = sum(kind_of(each).vector_lanes.minimum for each in sources) * size
    grows = ["scalable"] * any(kind_of(each).vector_lanes.scalable for each in sources)
    base, total = b(o.Alloca(size=room, align=size, flags=grows), address), b(0, address.as_integer)
    for vector, count in zip(stored, counts):
        b.op(o.Store(vector, b(o.PtrAdd(base, o.Mul(total, size)))))
        total = b(o.Add(total, count))
    numbers = b.resize(numbers, max(kind_of(numbers).bits, 32), signed=False)
    limit = _splat(b, b.resize(total, kind_of(numbers).bits, signed=False), kind_of(numbers))
    picked = kind_of(stored[0]).with_lanes(kind_of(numbers).lanes)
    inside, zeros = b(o.ULt(numbers, limit)), b(0, picked)
    result = b(o.Gather(base, numbers, scale=size, mask=inside, passthrough=zeros), picked)
    return o.Ne(result, 0) if kind.is_mask else result


def _from_lane(b: Builder, first: SSAValue, kind: Kind) -> SSAValue:
    return b(o.Add(_numbers(b, kind), _splat(b, b.resize(first, 32, signed=False), kind)))


rule(o.Permute(x, y), lambda b, x, y, address: _pick(b, [x], y, address))
rule(
    o.Splice(x, y, z),
    lambda b, x, y, z, kind, address: _pick(b, [x, y], _from_lane(b, z, kind), address),
)
rule(
    o.ExtractVector(x, y),
    lambda b, x, y, kind, address: _pick(b, [x], _from_lane(b, y, kind), address),
)


@rule.on(o.InsertVector(x, y, z))
def _select_part(
    b: Builder, x: SSAValue, y: SSAValue, z: SSAValue, kind: Kind, address: Kind
) -> Expression:
    numbers = _from_lane(b, b(o.Neg(b.resize(z, 32, signed=False))), kind)
    count = _splat(b, b.lane_count(kind_of(y).vector_lanes, i32), kind)
    return o.Select(o.ULt(numbers, count), b(_pick(b, [y], numbers, address)), x)


# Accesses


@rule.on(o.StridedLoad(), o.StridedStore(), merges=True)
def _index_each_lane(b: Builder, op: Primitive, kind: Kind) -> Expression:
    *rest, stride = op.inputs
    known, size = constant_of(stride), op.memory_bytes
    if known is not None and known % size == 0 and abs(known) < 1 << 16:
        indices, scale = b(o.Mul(_numbers(b, kind), known // size)), size
    else:
        offsets = _splat(b, stride, kind)
        indices, scale = b(o.Mul(b(o.Step(), kind_of(offsets)), offsets)), 1
    return (o.Gather if op.results else o.Scatter)(*rest, indices, **options_of(op, scale=scale))


@rule.on(o.LoadField(x))
def _load_strided(b: Builder, op: Primitive, x: SSAValue, kind: Kind) -> Expression:
    first = b(o.PtrAdd(x, op.number("field") * kind.element_bytes))
    stride = b(op.number("fields") * kind.element_bytes, kind_of(x).as_integer)
    return o.StridedLoad(first, stride, mask=op.mask, flags=op.flags)


@rule.on(*(opcode() for opcode in o.STORE_FIELDS.values()))
def _store_strided(b: Builder, op: Primitive, kind: Kind) -> Expression:
    *values, address = op.inputs
    stride = b(len(values) * kind.element_bytes, kind_of(address).as_integer)
    places = [b(o.PtrAdd(address, k * kind.element_bytes)) for k in range(len(values))]
    *first, last = (o.StridedStore(*pair, stride, mask=op.mask) for pair in zip(values, places))
    for store in first:
        b.op(store)
    return last


@rule.on(o.LoadMask(x))
def _test_bits(b: Builder, x: SSAValue, kind: Kind) -> Expression:
    numbers = _numbers(b, kind)
    byte = b(o.Gather(x, b(o.LShr(numbers, 3)), scale=1), kind.with_bits(8))
    return o.Ne(o.And(o.LShr(b.resize(byte, 32, signed=False), o.And(numbers, 7)), 1), 0)
