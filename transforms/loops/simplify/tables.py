"""Reads of constant globals."""

from __future__ import annotations

from xdsl.ir import Operation

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.data import GlobalOp
from vdialects.dialects.functions import find_symbol
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.contents import is_foreseeable, pattern_in
from vdialects.transforms.rewriting.editing import primitives_in, replace


def fold_tables(function: Operation) -> bool:
    """Flags the addresses of constants, and replaces loads from known places in them."""
    ops, tables = primitives_in(function, o.AddressOf, o.Load), dict[str, GlobalOp]()
    for name in {op.symbol for op in ops if op.opcode is o.AddressOf}:
        if isinstance(found := find_symbol(function, name), GlobalOp) and found.constant:
            tables[name] = found
    if not tables:
        return False
    changed = False
    for op in ops:
        if op.opcode is o.AddressOf and op.symbol in tables:
            op.flags = {"constant"}
        elif op.opcode is o.Load and (pattern := _loaded(op, tables)) is not None:
            replace(op, [Builder.before(op).pattern(pattern, op.kind)])
            changed = True
    return changed


def _loaded(load: Primitive, tables: dict[str, GlobalOp]) -> int | None:
    address, offset = load.address, 0
    while (added := producer(address, o.PtrAdd)) and (
        step := constant_of(added.inputs[1])
    ) is not None:
        address, offset = added.inputs[0], offset + step
    symbol = producer(address, o.AddressOf)
    table = tables.get(symbol.symbol) if symbol else None
    if table is None or not is_foreseeable(load, table):
        return None
    is_inside = 0 <= offset <= table.size.value.data - load.memory_bytes
    return pattern_in(table, offset, load.memory_bytes) if is_inside else None
