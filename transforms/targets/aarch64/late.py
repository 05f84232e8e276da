"""Fuses neighbouring AArch64 instructions, once their registers are known."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from xdsl.dialects.func import FuncOp

from vdialects.dialects.isa.a64 import a64
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.rows import Instruction
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.rewriting.editing import erase
from vdialects.transforms.target.frame_code import Emitter
from vdialects.transforms.targets.aarch64.scalar_rules import fits_offset

_SIZES = {"b": 1, "h": 2, "s": 4, "w": 4, "d": 8, "x": 8, "q": 16}
PAIRS = {a64.ldr: a64.ldp, a64.ldr_v: a64.ldp_v, a64.str: a64.stp, a64.str_v: a64.stp_v}


def neighbours(function: FuncOp) -> Iterator[tuple[MachineOp, MachineOp]]:
    for block in function.body.blocks:
        for first in ops_of(block):
            if isinstance(first, MachineOp) and isinstance(second := first.next_op, MachineOp):
                yield first, second


def moved_register(access: MachineOp) -> Register:
    return (access.writes or access.reads)[0]


def access_bytes(access: MachineOp) -> int:
    """Of one register of a pair, but of all those in a list."""
    if isinstance(lanes := access.field("t"), str):
        return (len(access.row.slots) - 1) * int(lanes[:-1]) * _SIZES[lanes[-1]]
    return _SIZES[str(access.field("size") or access.field("r") or access.field("f"))[-1]]


def reaches(access: MachineOp, offset: int, steps: bool = False) -> bool:
    """Whether it has room for this offset, or for a step of that much."""
    size = access_bytes(access)
    if "b" in access.row.slots:
        return _pair_reaches(offset, size)
    return -256 <= offset < 256 if steps else fits_offset(offset, size)


def _pair_reaches(offset: int, size: int) -> bool:
    return offset % size == 0 and -64 <= offset // size < 64


def pair_accesses(
    first: MachineOp, second: MachineOp, pairs: Mapping[Instruction, Instruction] = PAIRS
) -> None:
    row = pairs.get(first.row)
    if row is None or second.row is not first.row or first.attributes or second.attributes:
        return
    view = {name: first.field(name) for name in ("base", "r", "f", "size", "index")}
    if any(value != second.field(name) for name, value in view.items()):
        return
    if any(value and name not in (*row.fields, "base") for name, value in view.items()):
        return
    if first.writes and first.writes[0] in (first.field("base"), *second.writes):
        return
    low, high = sorted((first, second), key=lambda op: op.number("offset"))
    offset, size = low.number("offset"), access_bytes(first)
    if size >= 4 and high.number("offset") == offset + size and _pair_reaches(offset, size):
        Emitter.before(first).emit(row(*map(moved_register, (low, high)), offset=offset, **view))
        erase(first)
        erase(second)
