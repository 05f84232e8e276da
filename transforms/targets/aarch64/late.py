"""Fuses neighbouring AArch64 instructions, once their registers are known."""

from __future__ import annotations

from collections.abc import Iterator

from xdsl.dialects.func import FuncOp

from vdialects.dialects.isa.a64 import a64
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.opcodes import Term
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.rewriting.editing import erase
from vdialects.transforms.target.frame_code import Emitter

_PAIRED = {a64.ldr: a64.ldp, a64.ldr_v: a64.ldp_v, a64.str: a64.stp, a64.str_v: a64.stp_v}


def neighbours(function: FuncOp) -> Iterator[tuple[MachineOp, MachineOp]]:
    for block in function.body.blocks:
        for first in ops_of(block):
            if isinstance(first, MachineOp) and isinstance(second := first.next_op, MachineOp):
                yield first, second


def late_pass(function: FuncOp) -> None:
    for first, second in neighbours(function):
        pair_accesses(first, second)


def pair_accesses(first: MachineOp, second: MachineOp) -> None:
    if pair := _pair(first, second):
        Emitter.before(first).emit(pair)
        erase(first)
        erase(second)


def _pair(first: MachineOp, second: MachineOp) -> Term | None:
    if (
        first.row not in _PAIRED
        or second.row is not first.row
        or first.attributes
        or second.attributes
    ):
        return None
    alike = all(first.field(name) == second.field(name) for name in ("base", "r", "f"))
    if not alike or any(
        name in op.properties for op in (first, second) for name in ("size", "index")
    ):
        return None
    if first.field("f") in ("h", "q"):
        return None
    if first.writes and first.writes[0] in (first.field("base"), *second.writes):
        return None
    view = {name: value for name in "rf" if (value := first.field(name))}
    size = 8 if {"x", "d"} & set(view.values()) else 4
    low, high = sorted((first, second), key=lambda op: op.number("offset"))
    offset = low.number("offset")
    if high.number("offset") != offset + size or offset % size or not -64 <= offset // size < 64:
        return None
    registers = ((op.writes or op.reads)[0] for op in (low, high))
    return _PAIRED[first.row](*registers, first.field("base"), offset=offset, **view)
