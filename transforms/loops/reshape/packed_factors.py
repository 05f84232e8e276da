"""Loads one by one the factors that a sum takes out of words, as code for `smlad` does."""

from __future__ import annotations

from typing import NamedTuple

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.loops.reshape.sums_of_products import terms_of

_SHIFTS, _RESIZES = (o.Shl, o.LShr, o.AShr), (o.Trunc, o.SExt, o.ZExt)
_DEPTH = 12


class _Byte(NamedTuple):
    load: Primitive
    number: int
    is_sign: bool = False
    """All of its bits are the top bit of that byte."""


_Bytes = list[_Byte | None]
"""From the lowest on. None is zero."""


def unpack_factors(loop: vloop.ForOp) -> bool:
    terms = (term for carried in loop.carried for term in terms_of(loop, carried))
    factors = dict.fromkeys(factor for term in terms for factor in _factors_in(term))
    packed = [value for value in factors if not producer(_unextended(value), o.Load)]
    fields = {value: field for value in packed if (field := _field_of(value))}
    taken = {(e.load, e.number + n) for e, size, _ in fields.values() for n in range(size)}
    # With gaps between the fields, their loads would be strided.
    are_whole = all((load, n) in taken for load, _ in taken for n in range(load.memory_bytes))
    if not packed or len(fields) < len(packed) or not are_whole:
        return False
    for value, ((load, low, _), size, signed) in fields.items():
        b = Builder.before(load)
        narrow = b(o.Load(b(o.PtrAdd(load.address, low))), load.kind.with_bits(8 * size))
        value.replace_all_uses_with(b.resize(narrow, kind_of(value).bits, signed=signed))
    return True


def _unextended(value: SSAValue) -> SSAValue:
    return op.inputs[0] if (op := producer(value, o.SExt, o.ZExt)) else value


def _factors_in(term: SSAValue) -> list[SSAValue]:
    if op := producer(term := _unextended(term), o.Add):
        return [factor for each in op.inputs for factor in _factors_in(each)]
    return [*op.inputs] if (op := producer(term, o.Mul)) else []


def _field_of(value: SSAValue) -> tuple[_Byte, int, bool] | None:
    """Its first byte, size and signedness, if it is one or two bytes of a load, extended."""
    found = _bytes_of(value, _DEPTH)
    if not found or (first := found[0]) is None or first.is_sign:
        return None
    for size in (each for each in (1, 2) if each < len(found) and first.number % each == 0):
        own: _Bytes = [first._replace(number=first.number + n) for n in range(size)]
        for signed in (True, False):
            if found == _extended(own, len(found), signed):
                return first, size, signed
    return None


def _extended(own: _Bytes, size: int, signed: bool) -> _Bytes:
    top = own[-1]._replace(is_sign=True) if signed and own[-1] else None
    return [*own, *[top] * size][:size]


def _bytes_of(value: SSAValue, depth: int) -> _Bytes | None:
    op, kind = producer(value, o.Load, o.Or, o.And, *_SHIFTS, *_RESIZES), kind_of(value)
    if op is None or not (depth and kind.is_integer) or kind.is_vector or kind.bits % 8:
        return None
    size = kind.bits // 8
    if op.opcode is o.Load:
        is_plain = op.effect is o.Effect.READS and "bits" not in op.properties
        return [_Byte(op, number) for number in range(size)] if is_plain else None
    if (own := _bytes_of(op.inputs[0], depth - 1)) is None:
        return None
    if op.opcode in _RESIZES:
        return _extended(own, size, op.opcode is o.SExt)
    if op.opcode is o.Or:
        other = _bytes_of(op.inputs[1], depth - 1)
        if other is None or any(a and b for a, b in zip(own, other)):
            return None
        return [a or b for a, b in zip(own, other)]
    if (number := constant_of(op.inputs[1])) is None:
        return None
    if op.opcode is o.And:
        masks = kind.unsigned(number).to_bytes(size, "little")
        return (
            [e if mask else None for e, mask in zip(own, masks)] if {*masks} <= {0, 255} else None
        )
    if number % 8 or not 0 <= number < kind.bits:
        return None
    if op.opcode is o.Shl:
        return [*[None] * (number // 8), *own][:size]
    return _extended(own[number // 8 :], size, op.opcode is o.AShr)
