"""Reads of constant globals."""

from __future__ import annotations

from xdsl.ir import Operation

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.data import GlobalOp
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.rewriting.editing import primitives_in, replace


def fold_tables(function: Operation) -> bool:
    """Flags the addresses of constants, and replaces loads from known places in them."""
    ops, module = primitives_in(function, o.AddressOf, o.Load), function.parent_block()
    if module is None or not any(op.opcode is o.AddressOf for op in ops):
        return False
    variables = (op for op in ops_of(module) if type(op) is GlobalOp)
    tables = {op.sym_name.data: op for op in variables if op.constant}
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
    is_plain = not (load.kind.is_vector or load.flags or "bits" in load.properties)
    if table is None or table.linkage.data != "private" or table.pointers or not is_plain:
        return None
    end = offset + load.memory_bytes
    if offset < 0 or end > table.size.value.data:
        return None
    digits = table.contents.data if table.contents else ""
    return int.from_bytes(bytes.fromhex(digits[2 * offset : 2 * end]), "little")
