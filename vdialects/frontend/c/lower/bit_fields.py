"""Reads and writes bit-fields. Only the bytes that hold some of a field's bits are touched."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import kinds
from vdialects.dialects import opcodes as op
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.frontend.c.lower.emitter import Emitter
from vdialects.frontend.c.lower.storage import Access, Storage
from vdialects.frontend.c.types import LLONG, ULLONG, BitRange, CType, Integer
from vdialects.transforms.expanding.double_words import extend


def read_field(emit: Emitter, storage: Storage, access: Access, type: CType) -> Sequence[SSAValue]:
    return _as_value(emit, [it.read() for it in _words(emit, storage, access, type)], type)


def write_field(
    emit: Emitter, storage: Storage, access: Access, type: CType, values: Sequence[SSAValue]
) -> Sequence[SSAValue]:
    """Returns the value as the field holds it."""
    fields = _words(emit, storage, access, type)
    return _as_value(emit, [field.write(value) for field, value in zip(fields, values)], type)


def _words(emit: Emitter, storage: Storage, access: Access, type: CType) -> list[_BitField]:
    """A field of `__int128` is one field for each word that it has bits of."""
    assert access.bits is not None and isinstance(type, Integer)
    if not type.is_wide:
        return [_BitField(emit, storage, access, type)]
    (skipped, first), width = divmod(access.bits.first, 8), access.bits.width
    top, fields = LLONG if type.signed else ULLONG, list[_BitField]()
    for start in range(0, width, top.bits):
        bits = BitRange(first, min(width - start, top.bits))
        word = storage.part(access, skipped + start // 8)._replace(bits=bits)
        fields.append(_BitField(emit, storage, word, ULLONG if width - start > top.bits else top))
    return fields


def _as_value(emit: Emitter, words: list[SSAValue], type: CType) -> Sequence[SSAValue]:
    if not (isinstance(type, Integer) and type.is_wide and len(words) == 1):
        return words
    return extend(emit.located(), words[0], LLONG.bits, signed=type.signed)[:2]


class _BitField:
    def __init__(self, emit: Emitter, storage: Storage, access: Access, type: Integer) -> None:
        assert access.bits is not None
        self._emit, self._storage, self._access, self._type = emit, storage, access, type
        self._bits: BitRange = access.bits
        self._kind = kinds.integer(8 * type.size)

    def read(self) -> SSAValue:
        emit, value = self._emit, self._emit.constant(self._kind, 0)
        for access, kind, position in self._parts():
            part = emit.shift_into(self._load(access, kind), self._kind, -position)
            value = emit.compute(op.Or, self._kind, value, part)
        return self._extend(value)

    def write(self, value: SSAValue) -> SSAValue:
        emit, value = self._emit, self._emit.reinterpret(value, self._kind)
        ones = (1 << self._bits.width) - 1
        for access, kind, position in self._parts():
            mask = kind.unsigned(ones << position if position > 0 else ones >> -position)
            new = emit.shift_into(value, kind, position)
            if mask != kind.unsigned(-1):
                kept = emit.compute(op.And, kind, self._load(access, kind), ~mask)
                new = emit.compute(op.Or, kind, kept, emit.compute(op.And, kind, new, mask))
            self._storage.write(access, kind, new)
        return self._extend(value)

    def _parts(self) -> Iterator[tuple[Access, Kind, int]]:
        """Aligned runs of bytes, and where the field's lowest bit is relative to each."""
        offset, end = 0, self._bits.bytes
        while offset < end:
            access = self._storage.part(self._access, offset)
            size = next(it for it in (4, 2, 1) if it <= min(access.align, end - offset))
            yield access, kinds.integer(8 * size), self._bits.first - 8 * offset
            offset += size

    def _load(self, access: Access, kind: Kind) -> SSAValue:
        return self._storage.materialize(self._storage.read(access, kind), kind)

    def _extend(self, value: SSAValue) -> SSAValue:
        emit, kind, width = self._emit, kind_of(value), self._bits.width
        if self._type.signed:
            raised = emit.compute(op.Shl, kind, value, kind.bits - width)
            return emit.compute(op.AShr, kind, raised, kind.bits - width)
        return emit.reinterpret(
            emit.compute(op.And, kind, value, (1 << width) - 1), self._type.kind
        )
