"""Replaces a loop that takes a CRC through a byte, bit by bit, with a look-up in a table."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from functools import reduce
from operator import xor
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.data import GlobalOp
from vdialects.dialects.functions import find_symbol
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.transforms.analysis.nest import known_trips
from vdialects.transforms.analysis.parities import Bits, NotLinear, Parities, constant_bits
from vdialects.transforms.rewriting.editing import erase

_FEWEST_BITS, _MOST_BITS = 4, 8


class _Field(NamedTuple):
    """Some bits of a value, and what each of them flips in the result."""

    value: SSAValue
    lowest: int
    flips: tuple[int, ...]


def look_up_crc(loop: vloop.ForOp, pointer: Kind) -> bool:
    """For any loop whose one result is a shift of its inputs, and a parity of a byte of them."""
    used = [result for result in loop.results if result.first_use]
    if len(used) != 1 or (kind := kind_of(used[0])).bits < 8:
        return False
    parities = Parities()
    try:
        carried = [*map(parities.of, loop.inits)]
        for trip in range(known_trips(loop) or 0):
            carried = parities.run(
                loop.body, [constant_bits(trip, kind_of(loop.index).bits), *carried]
            )
    except NotLinear:
        return False
    result, fields, shifts = (
        carried[used[0].index],
        list[_Field](),
        dict[tuple[SSAValue, int], int](),
    )
    for value, bits in parities.unknowns.items():
        flips = [_flipped(result, bit) for bit in bits]
        dense = [place for place, each in enumerate(flips) if each.bit_count() > 1]
        places = range(dense[0], dense[-1] + 1) if dense else range(0)
        fields += [_Field(value, places.start, tuple(flips[p] for p in places))] if dense else []
        for place, flip in enumerate(flips):
            if flip and place not in places:
                key = value, flip.bit_length() - 1 - place
                shifts[key] = shifts.get(key, 0) | flip
    if len({field.flips for field in fields}) != 1 or len(shifts) > 2:
        return False
    if not _FEWEST_BITS <= len(fields[0].flips) <= _MOST_BITS:
        return False
    b = Builder.before(loop)
    total = _entry(b, loop, fields, _flipped(result, 1), kind, pointer)
    for (value, by), kept in shifts.items():
        is_all = by > 0 and kept == kind.unsigned(-1 << by)
        total = b(
            o.Xor(total, o.And(_moved(b, value, by, kind), -1 if is_all else kind.signed(kept)))
        )
    used[0].replace_all_uses_with(total)
    erase(loop)
    return True


def _flipped(result: Bits, unknown: int) -> int:
    return sum(bool(bit & unknown) << place for place, bit in enumerate(result))


def _moved(b: Builder, value: SSAValue, by: int, kind: Kind) -> SSAValue:
    lowered = b.resize(b(o.LShr(value, max(-by, 0))), kind.bits, signed=False)
    return b(o.Shl(lowered, max(by, 0)))


def _entry(
    b: Builder, loop: vloop.ForOp, fields: Sequence[_Field], start: int, kind: Kind, pointer: Kind
) -> SSAValue:
    """Equal tables get the same name, and so are shared."""
    flips, size, word = fields[0].flips, kind.element_bytes, pointer.as_integer
    entries = (
        reduce(xor, (flip for place, flip in enumerate(flips) if index >> place & 1), start)
        for index in range(1 << len(flips))
    )
    data = b"".join(entry.to_bytes(size, "little") for entry in entries)
    name, module = f"vd.crc.{hashlib.sha256(data).hexdigest()[:32]}", loop.get_toplevel_object()
    assert isinstance(module, ModuleOp)
    if find_symbol(loop, name) is None:
        module.body.block.add_op(GlobalOp(name, len(data), 8, data, constant=True))
    parts = (_moved(b, field.value, -field.lowest, word) for field in fields)
    index = b(o.And(reduce(lambda x, y: b(o.Xor(x, y)), parts), (1 << len(flips)) - 1))
    table = b(o.AddressOf(symbol=name, flags={"constant"}), pointer)
    return b(o.Load(b(o.PtrAdd(table, o.Mul(index, size)))), kind)
