"""Works out the initializers of static objects: numbers, and addresses that a linker can fill in.

Like GCC and clang, this takes more than C's constant expressions, such as an element of a constant.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from vdialects.dialects import opcodes as op
from vdialects.frontend.c import tree
from vdialects.frontend.c.folding import fold
from vdialects.frontend.c.tree import Entry, Expression, Global, Symbol
from vdialects.frontend.c.types import Record, Scalar, Vector


class Known(NamedTuple):
    pattern: int
    symbol: Symbol | None = None
    """Its address is to be added."""


def scalars(entries: Sequence[Entry], start: int) -> Iterator[Entry]:
    for offset, value, bits in entries:
        offset += start
        if isinstance(value, tree.Pair):
            yield Entry(offset, value.real)
            yield Entry(offset + value.real.type.size, value.imaginary)
        elif (inner := _constant_parts(value)) is not None:
            yield from scalars(inner, offset)
        else:
            yield Entry(offset, value, bits)


def _constant_parts(value: Expression) -> Sequence[Entry] | None:
    """The entries of a struct or a vector that initializes another, if they are fixed."""
    match value:
        case tree.Place(type=Record() | Vector(), address=tree.Address(target=Global() as source)):
            is_fixed = (source.is_read_only or source.is_literal) and source.type == value.type
            if not (is_fixed and source.initializer):
                return None
            # A copy leaves the flexible array member behind.
            return [it for it in source.initializer() if it.offset < source.type.size]
        case tree.Compute(opcode=op.Splat, operands=[lane]):
            return [Entry(offset, lane) for offset in range(0, value.type.size, lane.type.size)]
        case tree.Retype(operand=inner) | tree.Compute(opcode=op.Bitcast, operands=[inner]):
            is_vector = isinstance(inner.type, Vector) or isinstance(value.type, Vector)
            return [Entry(0, inner)] if is_vector else None
        case _:
            return None


def evaluate(value: Expression, bound: Mapping[Expression, Known] = {}) -> Known | None:
    match value:
        case tree.Constant():
            return Known(value.pattern)
        case tree.Address(target=Global(is_thread_local=True)):
            return None
        case tree.Address(target=Symbol() as symbol):
            return Known(0, symbol)
        case tree.Retype():
            return evaluate(value.operand, bound)
        case tree.Let() if first := evaluate(value.value, bound):
            return evaluate(value.result, {**bound, value.name: first} if value.name else bound)
        case tree.Conditional() if test := evaluate(value.condition, bound):
            return evaluate(value.taken if test.pattern else value.other, bound)
        case tree.Compute(type=Scalar(), operands=[_, *_]):
            known = [it for operand in value.operands if (it := evaluate(operand, bound))]
            is_whole = len(known) == len(value.operands)
            return _compute(value, known[::-1] if value.swapped else known) if is_whole else None
        case tree.Place(type=Scalar(is_volatile=False), bits=None):
            address = evaluate(value.address, bound)
            return address and _read(address, value.type.size)
        case _:
            return bound.get(value)


def _compute(node: tree.Compute, inputs: list[Known]) -> Known | None:
    symbols, patterns = [it.symbol for it in inputs if it.symbol], [it.pattern for it in inputs]
    symbol = symbols[0] if symbols else None
    if symbols == [symbol] * 2 and node.opcode in (op.Sub, op.Eq, op.Ne, op.ULt, op.ULe):
        symbol = None
    elif len(symbols) > 1 or (node.opcode is op.Sub and inputs[1].symbol):
        return None
    elif symbol and node.opcode in (op.Eq, op.Ne):
        if Known(0) not in inputs or "weak" in symbol.attributes:
            return None
        symbol, patterns = None, [0, 1]
    elif symbol and node.opcode not in (op.Add, op.PtrAdd, op.Bitcast, op.Sub):
        return None
    pattern = fold(node.opcode, node.type.kind, node.operands[0].type.kind, patterns)
    return None if pattern is None else Known(pattern, symbol)


def _read(address: Known, size: int) -> Known | None:
    start, source = address
    if not (isinstance(source, Global) and source.initializer) or "weak" in source.attributes:
        return None
    if not (source.is_read_only or source.is_literal) or not 0 <= start <= source.type.size - size:
        return None
    for offset, value, bits in reversed([*scalars(source.initializer(), 0)]):
        length = bits.bytes if bits else value.type.size
        if offset < start + size and start < offset + length:
            return evaluate(value) if (offset, length, bits) == (start, size, None) else None
    return Known(0)
