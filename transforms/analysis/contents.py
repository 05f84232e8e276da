"""Bounds of the integers that are loaded from constant tables and from local arrays."""

from __future__ import annotations

from math import gcd

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.data import GlobalOp
from vdialects.dialects.functions import find_symbol
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.aliasing import base_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.analysis.ranges import Known, Range, signed_ranges
from vdialects.transforms.rewriting.editing import nested_ops

_LARGEST_TABLE = 4096
"""In bytes."""


def is_foreseeable(load: Primitive, table: GlobalOp) -> bool:
    """Whether it gives just the bytes of the global's contents."""
    is_plain = not (load.kind.is_vector or load.flags or "bits" in load.properties)
    return (
        is_plain and bool(table.constant) and table.linkage.data == "private" and not table.pointers
    )


def pattern_in(table: GlobalOp, offset: int, size: int) -> int:
    digits = table.contents.data if table.contents else ""
    return int.from_bytes(bytes.fromhex(digits[2 * offset : 2 * (offset + size)]), "little")


def accesses_to(array: Primitive) -> list[Primitive] | None:
    """The plain loads and stores of a local array, if there is nothing else to it."""
    found, addresses = list[Primitive](), list[SSAValue]([array.result])
    for use in (use for address in addresses for use in address.uses):
        if not isinstance(op := use.operation, Primitive) or op.effect is o.Effect.UNKNOWN:
            return None
        if op.opcode is o.PtrAdd and use.index == 0:
            addresses.append(op.result)
        elif op.opcode in (o.Load, o.Store) and use.index == op.address_position:
            found.append(op)
        else:
            return None
    return found


def loaded_ranges(loop: Operation) -> Known:
    """For the loads in a loop, and those before it whose values it takes."""
    values = dict.fromkeys(value for op in nested_ops(loop) for value in op.operands)
    extended = (op.inputs[0] for value in values if (op := producer(value, o.SExt, o.ZExt)))
    polynomials, arrays = Polynomials(), dict[object, Range | None]()
    known: dict[SSAValue, Range] = {}
    for value in (*values, *extended):
        load = producer(value, o.Load)
        home = producer(base_of(load.address), o.AddressOf, o.Alloca) if load else None
        if not (load and home and load.kind.is_integer and load.kind.bits >= 8):
            continue
        if home.opcode is o.AddressOf:
            found = _in_table(load, home, polynomials)
        elif (key := (home, load.kind)) in arrays:
            found = arrays[key]
        else:
            found = arrays[key] = _in_array(load, home, polynomials)
        if found:
            known[value] = found
    return known


def _places(access: Primitive, home: Primitive, polynomials: Polynomials) -> tuple[int, int]:
    """An offset, and a power of two whose multiples may be added to it. Others could wrap."""
    offset = polynomials.of(access.address) - polynomials.of(home.result)
    step = gcd(_LARGEST_TABLE, *(factor for _, factor in offset.keeping(bool).terms))
    return offset.factor_of() % step, step


def _in_table(load: Primitive, home: Primitive, polynomials: Polynomials) -> Range | None:
    table = find_symbol(home, home.symbol) if "constant" in home.flags else None
    if not (isinstance(table, GlobalOp) and is_foreseeable(load, table)):
        return None
    (first, step), size = _places(load, home, polynomials), load.memory_bytes
    if (last := table.size.value.data - size) > _LARGEST_TABLE or first > last:
        return None
    entries = [load.kind.signed(pattern_in(table, at, size)) for at in range(first, last + 1, step)]
    return Range(min(entries), max(entries))


def _in_array(load: Primitive, home: Primitive, polynomials: Polynomials) -> Range | None:
    """All that any store puts there, if each access takes whole elements of one type."""
    accesses, size = accesses_to(home) or [], load.kind.element_bytes
    for op in accesses:
        is_alike = op.kind.element is load.kind.element and "bits" not in op.properties
        if not is_alike or gcd(*_places(op, home, polynomials)) % size:
            return None
    stores, stored = [op for op in accesses if not op.results], list[Range]()
    for block in dict.fromkeys(op.parent for op in stores if op.parent):
        ranges = signed_ranges(value for op in block.ops for value in op.operands)
        stored += (ranges[op.inputs[0]] for op in stores if op.parent is block)
    return Range(min(e.low for e in stored), max(e.high for e in stored)) if stored else None
