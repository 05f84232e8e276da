"""What x86 lacks, in terms of what it has."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, floating, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import fits, signed_limits
from vdialects.transforms.expanding import actions
from vdialects.transforms.rewriting.folding import identity_of


def compare_another_way(b: Builder, op: Primitive) -> Expression:
    """AVX2 compares lanes only for equality and for signed order."""
    x, y = op.inputs
    bits = kind_of(x).bits
    if op.opcode is o.Ne:
        return o.Not(o.Eq(x, y))
    if op.opcode.reads_as == "unsigned" and all(fits(v, bits - 1, signed=False) for v in (x, y)):
        return (o.SLt if op.opcode is o.ULt else o.SLe)(x, y)
    if op.opcode is o.ULt:
        return o.SLt(*(b(o.Xor(value, 1 << bits - 1)) for value in (x, y)))
    if op.opcode is o.ULe and bits < 64:
        return o.Eq(o.UMin(x, y), x)
    return o.Not((o.SLt if op.opcode is o.SLe else o.ULt)(y, x))


def shift_sign_in(b: Builder, op: Primitive) -> Expression:
    x, count = op.inputs
    sign = b(o.LShr(1 << op.kind.bits - 1, count))
    return o.Sub(o.Xor(o.LShr(x, count), sign), sign)


def _with_twice_the_digits(kind: Kind) -> Kind:
    """In these floats, the rounded quotient never reaches the next whole number."""
    return floating(64 if kind.bits == 32 else 32).with_lanes(kind.lanes)


def divides_as_floats(op: Primitive) -> bool:
    """Not if spare lanes would divide whatever they hold, or if "inexact" is observed."""
    size = _with_twice_the_digits(op.kind).minimum_bits
    return op.kind.bits < 64 and size >= 128 and size.bit_count() == 1 and "traps" not in op.flags


def divide_as_floats(b: Builder, op: Primitive) -> Expression:
    """An inactive lane divides by one. `traps` keeps the division under the source's conditions."""
    signed, real = op.opcode is o.SDiv, _with_twice_the_digits(op.kind)
    b.mask, (dividend, divisor) = None, op.inputs
    if op.mask is not None:
        divisor = b(o.Select(op.mask, divisor, 1))
    x, y = (b((o.SIToFP if signed else o.UIToFP)(value), real) for value in (dividend, divisor))
    return (o.FPToSI if signed else o.FPToUI)(b(o.FDiv(x, y, flags={"traps"})))


def as_signed(b: Builder, op: Primitive) -> Expression:
    return o.SIToFP(op.inputs[0])


def through_wider_signed(b: Builder, op: Primitive) -> Expression:
    x = op.inputs[0]
    if op.opcode is o.UIToFP:
        return o.SIToFP(b.resize(x, max(2 * kind_of(x).bits, 32), signed=False))
    return o.Trunc(b(o.FPToSI(x), op.kind.with_bits(max(2 * op.kind.bits, 32))))


def from_unsigned(b: Builder, op: Primitive) -> Expression:
    """Each way rounds once."""
    x, kind = op.inputs[0], op.kind

    def signed(value: Expression) -> Expression:
        return b(o.SIToFP(b(value)), kind)

    if kind_of(x).bits == 64:
        half = signed(o.Or(o.LShr(x, 1), o.And(x, 1)))
        return o.Select(o.SLt(x, 0), o.FAdd(half, half), signed(x))
    if kind.bits == 64:
        return o.FAdd(signed(o.Xor(x, 1 << 31)), 2.0**31)
    return o.FAdd(o.FMul(signed(o.LShr(x, 16)), 2.0**16), signed(o.And(x, 0xFFFF)))


def to_unsigned(b: Builder, op: Primitive) -> Expression:
    """Converts once, and only what is in range: anything else would raise "invalid"."""
    x, kind, top = op.inputs[0], op.kind, 1 << op.kind.bits - 1
    is_large = b(o.FLe(float(top), x))
    rest = b(o.FSub(x, o.Select(is_large, b(float(top), kind_of(x)), 0.0)))
    return o.Xor(b(o.FPToSI(rest), kind), o.Select(is_large, b(top, kind), 0))


def identity_in_inactive_lanes(b: Builder, op: Primitive) -> Expression:
    start, vector = op.inputs
    identity = b.pattern(identity_of(o.COMBINERS[op.opcode], op.kind), kind_of(vector))
    filled = b(o.Select(op.mask, vector, identity, mask=None))
    return op.opcode(start, filled, **options_of(op, mask=None))


def any_below(b: Builder, op: Primitive) -> Expression:
    mask = producer(op.inputs[0], o.LaneMask)
    assert mask is not None
    return o.ULt(*mask.inputs)


def has_native_indices(op: Primitive) -> bool:
    bits = kind_of(actions.indices_of(op)).bits
    is_signed = bits == 64 or "unsigned_index" not in op.flags
    return bits >= 32 and is_signed and op.number("scale") <= 8


def native_indices(b: Builder, op: Primitive) -> Expression:
    scale = min(op.number("scale"), 8)
    low, high = (bound * op.number("scale") // scale for bound in actions.index_range(op))
    limits = signed_limits(32)
    bits = 32 if limits.low <= low and high <= limits.high else 64
    return actions.rescale_indices(b, op, bits, scale, unsigned=False)


def zero_in_inactive_lanes(b: Builder, op: Primitive) -> Expression:
    """Zero times poison is poison, so only a constant factor may stay as it is."""
    total, left, right = op.inputs
    left = b(o.Select(op.mask, left, 0, mask=None))
    if constant_of(right) is None:
        right = b(o.Select(op.mask, right, 0, mask=None))
    return op.opcode(total, left, right, mask=None)


def reverse_as_data(b: Builder, op: Primitive) -> Expression:
    bits = next((bits for bits in (32, 16) if bits * op.kind.minimum_bits <= 256), 8)
    return o.SLt(o.Reverse(b(o.SExt(op.inputs[0]), op.kind.with_bits(bits))), 0)


def permute_within_lanes(b: Builder, op: Primitive) -> Expression:
    (vector, indices), count = op.inputs, op.kind.vector_lanes.minimum
    return o.Select(o.ULt(indices, count), b(o.Permute(vector, b(o.And(indices, count - 1)))), 0)


def _offset_splat(op: Primitive) -> tuple[SSAValue, int] | None:
    """The scalar and the constant, if the op adds a splat of their sum to a multiple of `step`."""
    ramp, splat = op.inputs[0], producer(op.inputs[1], o.Splat)
    scaled = producer(ramp, o.Mul, o.Shl)
    if splat is None or not producer(scaled.inputs[0] if scaled else ramp, o.Step):
        return None
    narrowed = producer(splat.inputs[0], o.Trunc)
    total = producer((narrowed or splat).inputs[0], o.Add)
    offset = constant_of(total.inputs[1]) if total else None
    return None if total is None or offset is None else (total.inputs[0], offset)


def is_offset_ramp(op: Primitive) -> bool:
    return _offset_splat(op) is not None


def share_broadcast(b: Builder, op: Primitive) -> Expression:
    """The parts of an unrolled loop then need one broadcast of the index between them."""
    found = _offset_splat(op)
    assert found is not None
    index = b(o.Splat(b.resize(found[0], op.kind.bits, signed=False), mask=None), op.kind)
    return o.Add(b(o.Add(op.inputs[0], found[1], mask=None)), index)


def joins_long_truncations(op: Primitive) -> bool:
    """Whether both halves of a `concat` come from one kind, of more than twice their width."""
    sources = {kind_of(cut.inputs[0]) if (cut := producer(v, o.Trunc)) else None for v in op.inputs}
    source = sources.pop()
    return not sources and source is not None and source.bits > 2 * op.kind.bits > 2


def narrow_in_steps(b: Builder, op: Primitive) -> Expression:
    """One instruction packs two vectors into one of half the width."""
    wide = [cut.inputs[0] for value in op.inputs if (cut := producer(value))]
    bits = kind_of(wide[0]).bits // 2
    halves = (b.resize(value, bits, signed=False) for value in wide)
    return o.Trunc(b(o.Concat(*halves), op.kind.with_bits(bits)))
