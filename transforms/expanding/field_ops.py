"""The ops on records of lanes in simpler ops. Each target picks the forms that suit it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from xdsl.ir import SSAValue

from vdialects.dialects import fields
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.fields import field_mask, negate_fields, pattern_of, swizzle
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.expanding.fixed_point import complex_by_pairs

T = TypeVar("T", bound=Hashable)


def blend(
    b: Builder,
    choices: Sequence[T | None],
    value_of: Callable[[T], SSAValue],
    mask_of: Callable[[Sequence[bool]], SSAValue] | None = None,
) -> SSAValue:
    """Each field comes from the vector of its choice. None will take any.

    Pairs always take the mask of their first field, which saves a mask register.
    """
    *others, last = (each for each in dict.fromkeys(choices) if each is not None)
    result = value_of(last)
    for choice in others:
        picks = [each == choice for each in choices]
        mask = mask_of(picks) if mask_of else b(field_mask(picks), kind_of(result).condition)
        result = b(o.Select(mask, value_of(choice), result, mask=None))
    return result


def _repeated(b: Builder, numbers: Sequence[int], kind: Kind) -> SSAValue:
    return blend(b, numbers, lambda number: b.pattern(number, kind))


def mask_from_steps(b: Builder, op: Primitive, bits: int) -> Expression:
    b.mask, picks = None, pattern_of(op)
    field = b(o.And(b(o.Step(), op.kind.with_bits(bits)), len(picks) - 1))
    if sum(picks) == 1:
        return o.Eq(field, picks.index(1))
    return o.Ne(o.And(o.Shl(1, field), sum(on << at for at, on in enumerate(picks))), 0)


def distances(op: Primitive) -> list[int]:
    """For each field of a swizzle: the bits in which its number and its source's differ."""
    return [field ^ source for field, source in enumerate(pattern_of(op))]


def swizzle_by_indices(b: Builder, op: Primitive) -> Expression:
    b.mask, order, numbers = None, pattern_of(op), op.kind.as_integer
    lanes = b(o.Step(), numbers)
    if len(set(order)) == 1:
        return o.Permute(op.inputs[0], b(o.Or(o.And(lanes, -len(order)), order[0])))
    return o.Permute(op.inputs[0], b(o.Xor(lanes, _repeated(b, distances(op), numbers))))


def swizzle_by_reversals(b: Builder, op: Primitive) -> Expression:
    """For a target that can reverse each group of 2, 4 or 8 lanes."""

    def exchanged(distance: int) -> SSAValue:
        if distance == 0:
            return op.inputs[0]
        size = 1 << distance.bit_length()
        return b(swizzle(exchanged(distance ^ size - 1), range(size)[::-1]))

    return blend(b, distances(op), exchanged)


def negate_by_mask(b: Builder, op: Primitive) -> Expression:
    b.mask, value = None, op.inputs[0]
    negated = b((o.FNeg if op.kind.is_float else o.Neg)(value))
    return o.Select(b(field_mask(pattern_of(op)), op.kind.condition), negated, value)


def negate_by_bits(b: Builder, op: Primitive) -> Expression:
    value, bits = op.inputs[0], op.kind.as_integer
    flipped = 1 << bits.bits - 1 if op.kind.is_float else -1
    flips = _repeated(b, [flipped * on for on in pattern_of(op)], bits)
    if op.kind.is_float:
        return o.Bitcast(b(o.Xor(b(o.Bitcast(value), bits), flips)))
    return o.Sub(o.Xor(value, flips), flips)


def _rotated(b: Builder, value: SSAValue, rotation: int) -> SSAValue:
    if rotation % 180 == 0:
        return b((o.FNeg if kind_of(value).is_float else o.Neg)(value)) if rotation else value
    picks = fields.FIRST if rotation == 90 else fields.SECOND
    return b(negate_fields(b(swizzle(value, fields.SWAPPED)), picks))


def complex_by_swizzles(b: Builder, op: Primitive) -> Expression:
    (first, second, *addend), rotation = op.inputs, op.number("rotation")
    if op.opcode is o.CAdd:
        add = o.FAdd if op.kind.is_float else o.Add
        return add(first, _rotated(b, second, rotation), flags=op.flags)
    part = b(swizzle(first, fields.IMAGINARY_TWICE if rotation % 180 else fields.REAL_TWICE))
    if op.kind.is_integer:
        product = _rotated(b, b(o.Mul(part, second)), rotation)
        return o.Add(*addend, product) if addend else product
    if addend:
        return o.Fma(part, _rotated(b, second, rotation), *addend, flags=op.flags)
    # Rotating last lets an addition that follows take the rotation in.
    return _rotated(b, b(o.FMul(part, second, flags=op.flags)), rotation)


def without_records(b: Builder, op: Primitive) -> Expression:
    """For vectors whose records do not fit a register."""
    if op.opcode is o.FieldMask:
        return mask_from_steps(b, op, 8)
    if op.opcode is o.CMulFixed:
        return complex_by_pairs(b, op)
    action = {o.Swizzle: swizzle_by_indices, o.NegateFields: negate_by_mask}.get(op.opcode)
    return (action or complex_by_swizzles)(b, op)


def unzipped(b: Builder, pieces: Sequence[SSAValue], field: int) -> SSAValue:
    """One of as many fields as there are pieces, which is a power of two."""
    if len(pieces) == 1:
        return pieces[0]
    opcode = o.UnzipOdd if field % 2 else o.UnzipEven
    return unzipped(b, [b(opcode(*pair)) for pair in zip(pieces[::2], pieces[1::2])], field // 2)
