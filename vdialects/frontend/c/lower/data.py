"""Lowers objects with static storage to `vloop.global`."""

from __future__ import annotations

from vdialects.data_model import CDialect
from vdialects.diagnostics import CompileError
from vdialects.dialects.data import GlobalOp, Relocation
from vdialects.frontend.c.lower.static_values import evaluate, scalars
from vdialects.frontend.c.tree import Global
from vdialects.frontend.c.types import Array, is_flexible

_LARGEST_INITIALIZED = 1 << 28


def lower_global(symbol: Global, dialect: CDialect) -> GlobalOp:
    if not symbol.is_defined:
        return _declaration(symbol)
    data, relocations = _contents(symbol, dialect.pointer_bits // 8)
    if symbol.type.size >> dialect.pointer_bits - 1:
        raise CompileError(f"'{symbol.type}' is too large")
    exported = "weak" if "weak" in symbol.attributes else "common" if symbol.is_common else "public"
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
    for offset, value, bits in scalars(symbol.initializer() if symbol.initializer else (), 0):
        end = offset + (bits.bytes if bits else value.type.size)
        if end > _LARGEST_INITIALIZED:
            raise CompileError("an initializer of more than 256 MiB is not supported")
        if relocations:
            for overridden in range(offset - pointer_bytes + 1, end):
                relocations.pop(overridden, None)
        if (known := evaluate(value)) is None or (bits and known.symbol):
            raise (value.at or symbol.at).error("a static object's initializer must be constant")
        pattern = 0 if known.symbol else value.type.kind.unsigned(known.pattern)
        if known.symbol:
            relocations[offset] = Relocation(offset, known.symbol.name, known.pattern)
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
