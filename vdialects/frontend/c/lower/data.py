"""Lowers objects with static storage to `vloop.global`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from vdialects.data_model import CDialect
from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as op
from vdialects.dialects.data import GlobalOp, Relocation
from vdialects.frontend.c import tree
from vdialects.frontend.c.tree import Entry, Expression, Global, Symbol
from vdialects.frontend.c.types import Array, Record, Vector, is_flexible

_LARGEST_INITIALIZED = 1 << 28


def lower_global(symbol: Global, dialect: CDialect) -> GlobalOp:
    if not symbol.is_defined:
        return _declaration(symbol)
    data, relocations = _contents(symbol, dialect.pointer_bits // 8)
    if symbol.type.size >> dialect.pointer_bits - 1:
        raise CompileError(f"'{symbol.type}' is too large")
    exported = "weak" if "weak" in symbol.attributes else "public"
    return GlobalOp(
        symbol.name,
        max(symbol.type.size, len(data)),  # A flexible array member may add to it.
        _align(symbol, dialect),
        data.rstrip(b"\0"),
        linkage="private" if symbol.is_static else exported,
        constant=symbol.is_read_only,
        relocations=relocations,
        section=symbol.section,
    )


def _contents(symbol: Global, pointer_bytes: int) -> tuple[bytes, list[Relocation]]:
    data, relocations = bytearray(), dict[int, Relocation]()
    for offset, value, bits in _scalars(symbol.initializer() if symbol.initializer else (), 0):
        end = offset + (bits.bytes if bits else value.type.size)
        if end > _LARGEST_INITIALIZED:
            raise CompileError("an initializer of more than 256 MiB is not supported")
        if relocations:
            for overridden in range(offset - pointer_bytes + 1, end):
                relocations.pop(overridden, None)
        if isinstance(value, tree.Constant):
            pattern = value.type.kind.unsigned(value.pattern)
        elif not bits and (found := _address(value)):
            relocations[offset], pattern = Relocation(offset, found[0].name, found[1]), 0
        else:
            raise (value.at or symbol.at).error("a static object's initializer must be constant")
        data += bytes(max(end - len(data), 0))
        if bits:
            mask = (1 << bits.width) - 1 << bits.first
            pattern = (
                int.from_bytes(data[offset:end], "little") & ~mask | pattern << bits.first & mask
            )
        data[offset:end] = pattern.to_bytes(end - offset, "little")
    return bytes(data), list(relocations.values())


def _align(symbol: Global, dialect: CDialect) -> int:
    align, type = max(symbol.type.align, symbol.align or 1), symbol.type
    if isinstance(type, Array) and not symbol.is_static:
        return max(align, dialect.exported_array_alignment(type.size))
    return align


def _declaration(symbol: Global) -> GlobalOp:
    type = symbol.type
    try:
        align = symbol.align or type.align
        size = 0 if is_flexible(type) else type.size
    except CompileError:
        size, align = 0, 1  # Only its address can be used.
    return GlobalOp(symbol.name, size, align, linkage="external", constant=symbol.is_read_only)


def _scalars(entries: Sequence[Entry], start: int) -> Iterator[Entry]:
    for offset, value, bits in entries:
        offset += start
        if isinstance(value, tree.Pair):
            yield Entry(offset, value.real)
            yield Entry(offset + value.real.type.size, value.imaginary)
        elif (inner := _constant_parts(value)) is not None:
            yield from _scalars(inner, offset)
        else:
            yield Entry(offset, value, bits)


def _constant_parts(value: Expression) -> Sequence[Entry] | None:
    """The entries of a struct or a vector that initializes another, if they are fixed."""
    match value:
        case tree.Place(type=Record() | Vector(), address=tree.Address(target=Global() as source)):
            is_fixed = (source.is_read_only or source.is_literal) and source.type == value.type
            return source.initializer() if is_fixed and source.initializer else None
        case tree.Compute(opcode=op.Splat, operands=[lane]):
            return [Entry(offset, lane) for offset in range(0, value.type.size, lane.type.size)]
        case tree.Retype(operand=inner) | tree.Compute(opcode=op.Bitcast, operands=[inner]):
            is_vector = isinstance(inner.type, Vector) or isinstance(value.type, Vector)
            return [Entry(0, inner)] if is_vector else None
        case _:
            return None


def _address(value: Expression) -> tuple[Symbol, int] | None:
    """The symbol and the addend of an address constant."""
    match value:
        case tree.Address(target=Symbol() as symbol):
            return symbol, 0
        case tree.Retype(operand=inner) | tree.Compute(opcode=op.Bitcast, operands=[inner]):
            return _address(inner)
        case tree.Compute(opcode=op.PtrAdd | op.Add, operands=[base, tree.Constant() as offset]):
            found = _address(base)
            return (found[0], found[1] + offset.pattern) if found else None
        case _:
            return None
