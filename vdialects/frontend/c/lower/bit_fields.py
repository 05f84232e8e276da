"""Reads and writes bit-fields. Only the bytes that hold some of a field's bits are touched."""

from __future__ import annotations

from collections.abc import Iterator

from xdsl.ir import SSAValue

from vdialects.dialects import kinds
from vdialects.dialects import opcodes as op
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.frontend.c.lower.emitter import Emitter
from vdialects.frontend.c.lower.storage import Access, Storage
from vdialects.frontend.c.types import BitRange, CType, Integer


class BitField:
    def __init__(self, emit: Emitter, storage: Storage, access: Access, type: CType) -> None:
        assert access.bits is not None and isinstance(type, Integer)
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
        """Returns the value as the field holds it."""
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
