"""Legalizer actions for vector units of a fixed length, whose instructions take no mask."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, floating, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import unsigned_range
from vdialects.transforms.expanding.fixed_point import first_narrowing
from vdialects.transforms.rewriting.folding import identity_of


def counts_own_lanes(op: Primitive) -> bool:
    first, count = op.inputs
    is_limited = unsigned_range(count).high <= op.kind.vector_lanes.minimum
    return constant_of(first) == 0 and is_limited and kind_of(first).bits > 1


def identity_in_inactive_lanes(b: Builder, op: Primitive) -> Expression:
    start, vector = op.inputs
    identity = b.pattern(identity_of(o.COMBINERS[op.opcode], op.kind), kind_of(vector))
    filled = b(o.Select(op.mask, vector, identity, mask=None))
    return op.opcode(start, filled, **options_of(op, mask=None))


def any_below(b: Builder, op: Primitive) -> Expression:
    mask = producer(op.inputs[0], o.LaneMask)
    assert mask is not None
    return o.ULt(*mask.inputs)


def stays_within_lanes(op: Primitive) -> bool:
    return unsigned_range(op.inputs[1]).high < op.kind.vector_lanes.minimum


def permute_within_lanes(b: Builder, op: Primitive) -> Expression:
    (vector, indices), count = op.inputs, op.kind.vector_lanes.minimum
    return o.Select(o.ULt(indices, count), b(o.Permute(vector, b(o.And(indices, count - 1)))), 0)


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
    """Whether both halves of a `concat` come alike from one kind, of over twice their width."""
    low, high = (producer(value, o.Trunc, o.SNarrowSat, o.SUNarrowSat) for value in op.inputs)
    if low is None or high is None or low.opcode is not high.opcode:
        return False
    source = kind_of(low.inputs[0])
    return kind_of(high.inputs[0]) is source and source.bits > 2 * op.kind.bits > 2


def narrow_in_steps(b: Builder, op: Primitive) -> Expression:
    """One instruction packs two vectors into one of half the width."""
    cuts = [cut for value in op.inputs if (cut := producer(value))]
    opcode, bits = cuts[0].opcode, kind_of(cuts[0].inputs[0]).bits // 2
    halves = (b(first_narrowing(opcode)(*cut.inputs), cut.kind.with_bits(bits)) for cut in cuts)
    return opcode(b(o.Concat(*halves), op.kind.with_bits(bits)))
