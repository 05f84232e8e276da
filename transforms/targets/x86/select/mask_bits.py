"""A mask in memory, by way of a general register."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects.isa.x64 import x64
from vdialects.dialects.kinds import i64
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.x86.select.addresses import address_of
from vdialects.transforms.targets.x86.views import SIZES, lane_count


def _pieces(s: Selector, op: Primitive) -> Iterator[tuple[int, int, dict[str, Any]]]:
    """The first bit, the bits and the address of each access. Together they touch no other byte."""
    address, size, done = address_of(s, op.address), -(-lane_count(op.kind) // 8), 0
    for piece in (8, 4, 2, 1):
        if size & piece:
            yield 8 * done, 8 * piece, {**address, "offset": address["offset"] + done}
            done += piece


def lowest(bits: SSAValue | int, count: SSAValue | int) -> Term:
    return x64.bzhi(bits, count, kind=i64)


def load_bits(s: Selector, op: Primitive) -> SSAValue:
    """With zeros above the last byte."""
    total = None
    for first, bits, address in _pieces(s, op):
        if bits < 32:
            piece = x64.movz_m(**address, source=SIZES[bits], r="l")
        else:
            piece = x64.mov_m(**address, r=SIZES[bits])
        total = s(piece if total is None else x64.or_(total, x64.shl_imm(piece, imm=first)), i64)
    assert total is not None
    return total


def store_bits(s: Selector, op: Primitive, value: SSAValue) -> Term:
    """Gives the last of the stores."""
    *others, last = (
        x64.mov_store(
            x64.shr_imm(value, imm=first) if first else value, **address, r=SIZES[bits], kind=i64
        )
        for first, bits, address in _pieces(s, op)
    )
    for store in others:
        s.emit(store)
    return last
