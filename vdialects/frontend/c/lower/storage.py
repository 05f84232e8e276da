"""Reads and writes objects, in SSA values where that is possible and in memory elsewhere.

Every small local starts out in SSA values. One whose address turns out to be needed at run time is
noted in `escaped`, and the function is then lowered again with that variable in memory.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from xdsl.ir import SSAValue

from vdialects.data_model import CDialect
from vdialects.diagnostics import CompileError
from vdialects.dialects import kinds, vloop
from vdialects.dialects import opcodes as op
from vdialects.dialects.kinds import Kind, i1, kind_of
from vdialects.dialects.primitive import constant_of
from vdialects.frontend.c.lower.emitter import Emitter
from vdialects.frontend.c.lower.state import LocalAddress, Slot, State, Value, name_after
from vdialects.frontend.c.tree import Variable
from vdialects.frontend.c.types import (
    MAX_PIECES,
    BitRange,
    CType,
    Piece,
    Scalar,
    Sizeless,
    align_at,
    pieces_of,
    pieces_of_value,
)


class Access(NamedTuple):
    address: Value
    align: int
    volatile: bool = False
    bits: BitRange | None = None
    typed: Kind | None = None
    """What a load or store of just this kind may promise to find there."""


class Storage:
    def __init__(self, emit: Emitter, dialect: CDialect, in_memory: set[Variable]) -> None:
        self._emit, self.dialect, self._in_memory = emit, dialect, in_memory
        self.pointer = kinds.pointer(dialect.pointer_bits)
        self.state = State({}, {}, live=True)
        self.escaped: set[Variable] = set()
        self.declared_in_memory = 0
        self._slots: dict[Variable, list[Slot]] = {}
        self._adopted: dict[Variable, Value] = {}

    def slots_of(self, variable: Variable) -> list[Slot]:
        """Empty if the variable is in memory."""
        if variable not in self._slots:
            type = variable.type
            if variable in self._in_memory or type.holds_volatile:
                pieces = None
            elif isinstance(type, Sizeless):
                pieces = pieces_of_value(type)
            else:
                is_single = isinstance(type, Scalar) and not type.is_wide
                pieces = [Piece(0, type.kind)] if is_single else pieces_of(type, MAX_PIECES)
            self._slots[variable] = [Slot(variable, piece) for piece in pieces or ()]
        return self._slots[variable]

    def declare(self, variables: Iterable[Variable]) -> None:
        for variable in variables:
            slots = self.slots_of(variable)
            self.declared_in_memory += not slots
            # Writing some bytes of a slot keeps the others, so those must not be poison.
            is_whole = (
                len(slots) == 1 and isinstance(variable.type, Scalar) and not variable.is_addressed
            )
            for slot in slots:
                self.state.values[slot] = (
                    None if is_whole else self._emit.constant(slot.piece.kind, 0)
                )

    def forget(self, variables: Iterable[Variable]) -> None:
        for variable in variables:
            for slot in self.slots_of(variable):
                del self.state.values[slot]

    def adopt(self, variable: Variable, place: Access) -> None:
        """If the variable needs memory, it gets this, which nothing else uses."""
        if place.align >= max(variable.type.align, variable.align or 1):
            self._adopted[variable] = place.address

    def access_to(self, variable: Variable) -> Access:
        type = variable.type
        align = max(type.align, variable.align or 1)
        if self.slots_of(variable):
            return Access(LocalAddress(variable), align)
        address = self._adopted.get(variable) or self._emit.once(
            variable, lambda: _place_for(type, align), self.pointer
        )
        name_after(variable, address)
        return Access(address, align, type.holds_volatile)

    def scratch(self, size: int) -> Access:
        """Memory through which values become others. Each use must read it back at once."""
        self.declared_in_memory += 1
        align = 2 * self.pointer.element_bytes
        term = op.Alloca(size=size, align=align)
        return Access(self._emit.once(("scratch", size), lambda: term, self.pointer), align)

    def materialize(self, value: Value | None, kind: Kind) -> SSAValue:
        if isinstance(value, LocalAddress):
            self.escaped.add(value.variable)
        return value if isinstance(value, SSAValue) else self._emit.undefined(kind)

    def add_offset(self, address: Value, offset: SSAValue | int) -> Value:
        known = offset if isinstance(offset, int) else constant_of(offset)
        if isinstance(address, LocalAddress) and known is not None:
            return LocalAddress(address.variable, address.offset + known)
        if isinstance(offset, int):
            offset = self._emit.constant(self.pointer.as_integer, offset)
        return self._emit.compute(
            op.PtrAdd, self.pointer, self.materialize(address, self.pointer), offset
        )

    def part(self, access: Access, offset: int) -> Access:
        address = self.add_offset(access.address, offset) if offset else access.address
        return Access(address, align_at(access.align, offset), access.volatile, None, access.typed)

    def read(self, access: Access, kind: Kind) -> Value:
        if (found := self._overlap(access, kind)) is None:
            return self._load(access, kind)
        wanted, slots = found
        if slots[0].piece == wanted:
            value = self.state.values[slots[0]]
            return self._emit.undefined(kind) if value is None else value
        if kind.is_vector or any(slot.piece.kind.is_vector for slot in slots):
            return self._read_among_vectors(wanted, slots)
        return self.join(wanted, [(slot.piece, self._current(slot)) for slot in slots])

    def write(self, access: Access, kind: Kind, value: Value) -> None:
        if (found := self._overlap(access, kind)) is None:
            self._store(access, self.materialize(value, kind))
            return
        written, slots = found
        has_vectors = kind.is_vector or any(slot.piece.kind.is_vector for slot in slots)
        if has_vectors and slots[0].piece != written:
            self._write_among_vectors(written, slots, self.materialize(value, kind))
            return
        for slot in slots:
            new = (
                value
                if slot.piece == written
                else self._overwrite(slot, written, self.materialize(value, kind))
            )
            if isinstance(new, SSAValue) and constant_of(new) is None:
                name_after(slot.variable, new)
            self.state.values[slot] = new

    def read_sizeless(self, access: Access, type: Sizeless) -> list[SSAValue]:
        if slots := self._sizeless_slots(access, type):
            return [*map(self._current, slots)]
        places = self._vector_places(access, type)
        if type.part.is_mask:
            return [self._emit.build(op.LoadMask(places[0].address), type.part).result]
        return [self._load(place, type.part) for place in places]

    def write_sizeless(self, access: Access, type: Sizeless, values: list[SSAValue]) -> None:
        if slots := self._sizeless_slots(access, type):
            for slot, value in zip(slots, values):
                name_after(slot.variable, value)
                self.state.values[slot] = value
            return
        for place, value in zip(self._vector_places(access, type), values):
            if type.part.is_mask:
                self._emit.build(op.StoreMask(value, place.address))
            else:
                self._store(place, value)

    def _sizeless_slots(self, access: Access, type: Sizeless) -> list[Slot]:
        """Empty unless the access is to a whole variable of that type, which is not in memory."""
        if not isinstance(address := access.address, LocalAddress) or access.volatile:
            return []
        slots = self.slots_of(address.variable)
        is_whole = address.offset == 0 and address.variable.type == type
        return slots if is_whole and slots[0] in self.state.values else []

    def _vector_places(self, access: Access, type: Sizeless) -> list[Access]:
        places = [access._replace(address=self.materialize(access.address, self.pointer))]
        if access.volatile and type.part.is_mask:
            raise CompileError(f"a volatile {type} is not supported")
        while len(places) < type.parts:
            lanes = type.part.vector_lanes.times(type.part.element_bytes)
            size = self._emit.located().lane_count(lanes, self.pointer.as_integer)
            places.append(access._replace(address=self.add_offset(places[-1].address, size)))
        return places

    def copy(self, target: Access, source: Access, type: CType) -> None:
        """A small object is read whole before it is written, so the two may overlap."""
        if target.address is source.address and not (target.volatile or source.volatile):
            return
        if (pieces := pieces_of(type, MAX_PIECES)) is None:

            def copy_chunk(kind: Kind, to: Access, origin: Access) -> None:
                self.write(to, kind, self.read(origin, kind))

            self._for_each_chunk(type.size, [target, source], copy_chunk)
            return
        values = [self.read(self.part(source, offset), kind) for offset, kind in pieces]
        for (offset, kind), value in zip(pieces, values):
            self.write(self.part(target, offset), kind, value)

    def touch(self, source: Access, type: CType) -> None:
        """Reads an object for the sake of the reading."""
        if (pieces := pieces_of(type, MAX_PIECES)) is None:
            self._for_each_chunk(type.size, [source], lambda kind, at: self.read(at, kind))
        for offset, kind in pieces or ():
            self.read(self.part(source, offset), kind)

    def fill(self, target: Access, type: CType, byte: SSAValue) -> None:
        def fill_chunk(kind: Kind, to: Access) -> None:
            emit, bits = self._emit, kind.element.as_integer
            wide = emit.resize(byte, bits)
            if kind.bits > 8:
                wide = emit.compute(op.Mul, bits, wide, kind.unsigned(-1) // 255)
            value = emit.reinterpret(wide, kind.element)
            self.write(to, kind, emit.compute(op.Splat, kind, value) if kind.is_vector else value)

        if (pieces := pieces_of(type, MAX_PIECES)) is None:
            self._for_each_chunk(type.size, [target], fill_chunk)
        for offset, kind in pieces or ():
            fill_chunk(kind, self.part(target, offset))

    def _for_each_chunk(
        self, size: int, objects: list[Access], body: Callable[..., object]
    ) -> None:
        emit, counter = self._emit, self.pointer.as_integer
        chunk = align_at(min(4, *(it.align for it in objects)), size)
        loop = vloop.LoopOp([emit.constant(counter, 0)], [])
        emit.insert(loop)
        (offset,) = loop.carried
        with emit.builder.inside(loop.body):
            emit.insert(
                vloop.ExitOp(emit.compute(op.SLe, i1, emit.constant(counter, size), offset))
            )
            parts = [
                Access(self.add_offset(it.address, offset), chunk, it.volatile) for it in objects
            ]
            body(kinds.integer(8 * chunk), *parts)
            emit.insert(vloop.YieldOp(emit.compute(op.Add, counter, offset, chunk, flags=("nsw",))))

    def _overlap(self, access: Access, kind: Kind) -> tuple[Piece, list[Slot]] | None:
        """The bytes and the slots that an access touches, unless it must go to memory."""
        if not isinstance(access.address, LocalAddress) or access.volatile:
            return None
        if isinstance(access.address.variable.type, Sizeless):
            return None
        slots, piece = self.slots_of(access.address.variable), Piece(access.address.offset, kind)
        if piece.offset < 0 or piece.end > slots[-1].piece.end or slots[0] not in self.state.values:
            return None
        return piece, [
            it for it in slots if it.piece.offset < piece.end and piece.offset < it.piece.end
        ]

    def _read_among_vectors(self, wanted: Piece, slots: list[Slot]) -> SSAValue:
        emit, parts = self._emit, [self._current(slot) for slot in slots]
        if _are_same_bytes(wanted, slots[0].piece):
            return emit.reinterpret(parts[0], wanted.kind)
        if (lane := _lane_of(wanted, slots[0].piece)) is not None:
            return emit.reinterpret(emit.lane(parts[0], lane), wanted.kind)
        if _are_lanes(slots, wanted):
            return emit.vector([emit.reinterpret(it, wanted.kind.element) for it in parts])
        return self._load(self._spill(slots)(wanted), wanted.kind)

    def _write_among_vectors(self, written: Piece, slots: list[Slot], value: SSAValue) -> None:
        emit, first = self._emit, slots[0].piece
        if _are_same_bytes(written, first):
            new = [emit.reinterpret(value, first.kind)]
        elif (lane := _lane_of(written, first)) is not None:
            scalar = emit.reinterpret(value, first.kind.element)
            new = [emit.with_lane(self._current(slots[0]), scalar, lane)]
        elif _are_lanes(slots, written):
            new = [
                emit.reinterpret(emit.lane(value, n), it.piece.kind) for n, it in enumerate(slots)
            ]
        else:
            place = self._spill(slots)
            self._store(place(written), value)
            new = [self._load(place(slot.piece), slot.piece.kind) for slot in slots]
        self.state.values.update(zip(slots, new))

    def _spill(self, slots: list[Slot]) -> Callable[[Piece], Access]:
        """Copies the slots to memory, and gives the place there of any piece of their variable."""
        scratch = self.scratch(self.slots_of(slots[0].variable)[-1].piece.end)
        for slot in slots:
            self._store(self.part(scratch, slot.piece.offset), self._current(slot))
        return lambda piece: self.part(scratch, piece.offset)

    def _current(self, slot: Slot) -> SSAValue:
        return self.materialize(self.state.values[slot], slot.piece.kind)

    def _move(self, value: SSAValue, source: Piece, target: Piece) -> SSAValue:
        """The bytes that two pieces share, where `target` has them, as an integer."""
        value = self._emit.reinterpret(value, _bytes_of(source.kind))
        shift = 8 * (source.offset - target.offset)
        return self._emit.shift_into(value, _bytes_of(target.kind), shift)

    def join(self, wanted: Piece, parts: list[tuple[Piece, SSAValue]]) -> SSAValue:
        """The bytes of `wanted` that the parts hold, and zeros for the others."""
        if len(parts) == 1 and parts[0][0] == wanted:
            return parts[0][1]
        joined = self._emit.constant(kind := _bytes_of(wanted.kind), 0)
        for piece, value in parts:
            joined = self._emit.compute(op.Or, kind, joined, self._move(value, piece, wanted))
        return self._emit.reinterpret(joined, wanted.kind)

    def _overwrite(self, slot: Slot, written: Piece, value: SSAValue) -> SSAValue:
        emit, piece, kind = self._emit, slot.piece, _bytes_of(slot.piece.kind)
        new = self._move(value, written, piece)
        kept = [
            at for at in range(piece.offset, piece.end) if not written.offset <= at < written.end
        ]
        if mask := sum(255 << 8 * (at - piece.offset) for at in kept):
            old = emit.compute(op.And, kind, emit.reinterpret(self._current(slot), kind), mask)
            new = emit.compute(op.Or, kind, old, new)
        return emit.reinterpret(new, piece.kind)

    def _aligned_pieces(self, access: Access, kind: Kind) -> list[Piece]:
        """Where a load or store must be aligned to its size, a misaligned value moves in parts."""
        if access.align >= kind.element_bytes or self.dialect.unaligned_access or kind.is_vector:
            return [Piece(0, kinds.i8 if kind is i1 else kind)]
        part = kinds.integer(8 * access.align)
        return [Piece(offset, part) for offset in range(0, kind.element_bytes, access.align)]

    def _address(self, access: Access, piece: Piece) -> SSAValue:
        return self.materialize(self.part(access, piece.offset).address, self.pointer)

    def _load(self, access: Access, kind: Kind) -> SSAValue:
        def load(piece: Piece) -> SSAValue:
            term = op.Load(self._address(access, piece), **_options(access, piece.kind))
            return self._emit.build(term, piece.kind).result

        parts = [(piece, load(piece)) for piece in self._aligned_pieces(access, kind)]
        if len(parts) == 1:
            return self._emit.reinterpret(parts[0][1], kind)
        return self.join(Piece(0, kind), list(parts))

    def _store(self, access: Access, value: SSAValue) -> None:
        whole = Piece(0, kind_of(value))
        for piece in self._aligned_pieces(access, whole.kind):
            part = value if piece == whole else self._move(value, whole, piece)
            options = _options(access, piece.kind)
            self._emit.build(op.Store(part, self._address(access, piece), **options))


def _place_for(type: CType, align: int) -> op.Term:
    if isinstance(type, Sizeless):
        return op.Alloca(size=type.whole.minimum_bits // 8, align=align, flags={"scalable"})
    return op.Alloca(size=type.size, align=align)


def _are_same_bytes(first: Piece, second: Piece) -> bool:
    """Of two vectors of numbers, or one and a number."""
    is_plain = all(it.kind.bits > 1 and not it.kind.is_pointer for it in (first, second))
    return is_plain and (first.offset, first.end) == (second.offset, second.end)


def _lane_of(scalar: Piece, vector: Piece) -> int | None:
    """Which lane it is, if it is one."""
    lane, rest = divmod(scalar.offset - vector.offset, size := vector.kind.element_bytes)
    is_lane = vector.kind.is_vector and not scalar.kind.is_vector and not rest
    return lane if is_lane and scalar.kind.element_bytes == size else None


def _are_lanes(slots: list[Slot], vector: Piece) -> bool:
    return all(_lane_of(slot.piece, vector) is not None for slot in slots)


def _options(access: Access, kind: Kind) -> dict[str, object]:
    """For a load or a store."""
    is_misaligned = kind.is_vector and access.align < kind.element_bytes
    return {
        "flags": ("volatile",) if access.volatile else ("typed",) * (kind is access.typed),
        "align": access.align if is_misaligned else None,
    }


def _bytes_of(kind: Kind) -> Kind:
    return kinds.integer(8 * kind.element_bytes)
