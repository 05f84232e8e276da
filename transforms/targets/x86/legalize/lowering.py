"""What x86 lacks, in terms of what it has."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import fits, signed_limits
from vdialects.transforms.expanding import actions
from vdialects.transforms.rewriting.editing import users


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


def bits_under_flags(op: Primitive) -> int | None:
    """If it tests narrow flags from memory, and only guards wider accesses: their width."""
    flags, guarded = op.inputs[0], [*users(op.result)]
    is_loaded = producer(flags, o.Load) is not None and flags.has_one_use()
    if not (is_loaded and op.kind.is_vector and constant_of(op.inputs[1]) == 0):
        return None
    own = [e.kind for e in guarded if isinstance(e, Primitive) and e.opcode in (o.Load, o.Store)]
    is_wider = own and len(own) == len(guarded) and own[0].bits > kind_of(flags).bits
    return own[0].bits if is_wider and own[0].minimum_bits <= 256 else None


def compare_wide_flags(b: Builder, op: Primitive) -> Expression:
    """The load extends them, which spares extending and inverting the mask."""
    flags = b.resize(op.inputs[0], bits_under_flags(op) or 0, signed=False)
    return o.Eq(flags, 0) if op.opcode is o.Eq else o.SLt(0, flags)


def shift_sign_in(b: Builder, op: Primitive) -> Expression:
    x, count = op.inputs
    sign = b(o.LShr(1 << op.kind.bits - 1, count))
    return o.Sub(o.Xor(o.LShr(x, count), sign), sign)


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


def reverse_as_data(b: Builder, op: Primitive) -> Expression:
    bits = next((bits for bits in (32, 16) if bits * op.kind.minimum_bits <= 256), 8)
    return o.SLt(o.Reverse(b(o.SExt(op.inputs[0]), op.kind.with_bits(bits))), 0)
