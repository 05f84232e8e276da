"""Makes fewer accesses, once registers are known: neighbours join, and pointers move in them."""

from __future__ import annotations

from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation

from vdialects.dialects.isa.a64 import SP, a64
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.neon import neon
from vdialects.dialects.opcodes import Effect
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.rewriting.editing import erase
from vdialects.transforms.target.frame_code import Emitter
from vdialects.transforms.targets.aarch64.late import (
    PAIRS,
    access_bytes,
    moved_register,
    neighbours,
    pair_accesses,
    reaches,
)

_PAIRS = PAIRS | {neon.ldr: neon.ldp, neon.str: neon.stp}
_LISTS = {neon.ldr: "ld1", neon.str: "st1"}


def late_pass(function: FuncOp) -> None:
    for first, _ in neighbours(function):
        _join_list(first)
    for first, second in neighbours(function):
        pair_accesses(first, second, _PAIRS)
    for block in function.body.blocks:
        for op in ops_of(block):
            if isinstance(op, MachineOp) and op.row in (a64.add_imm, a64.sub_imm):
                _fold_step(op)


def _is_plain(op: MachineOp) -> bool:
    return not op.attributes and op.field("index") is None


def _join_list(first: MachineOp) -> None:
    """Up to four whole registers in a row go from or to the bytes at a pointer."""
    run, op = list[MachineOp](), first
    while len(run) < 4 and isinstance(op, MachineOp) and op.row is first.row and op.row in _LISTS:
        place = (op.field("base"), op.field("size"), op.number("offset"))
        follows = moved_register(op).number == moved_register(first).number + len(run)
        if not (follows and _is_plain(op) and place == (first.field("base"), "q", 16 * len(run))):
            break
        run, op = [*run, op], op.next_op
    if len(run) > 1:
        row = neon[f"{_LISTS[first.row]}_x{len(run)}"]
        Emitter.before(first).emit(row(*map(moved_register, run), first.field("base"), t="16b"))
        for each in run:
            erase(each)


def _fold_step(step: MachineOp) -> None:
    """The last access right at the pointer moves it. Those after that one then reach back."""
    pointer, later = step.field("d"), list[MachineOp]()
    amount = step.number("imm") * (1 if step.row is a64.add_imm else -1)
    if pointer is not step.field("a") or pointer is SP or step.field("r") != "x":
        return
    op: Operation | None = step
    while isinstance(op := op.prev_op, MachineOp) and op.effect is not Effect.UNKNOWN:
        if pointer not in op.reads and pointer not in op.writes:
            continue
        stepping = op.row.table.rows.get(f"{op.row.name}_post")
        is_base = [*op.reads, *op.writes].count(pointer) == 1 and op.field("base") is pointer
        if not (stepping and is_base and _is_plain(op)):
            return
        is_list = "offset" not in op.row.fields
        if not op.number("offset") and (
            amount == access_bytes(op) if is_list else reaches(op, amount, True)
        ):
            fields = {name: value for name, value in op.fields.items() if name != "offset"}
            Emitter.before(op).emit(stepping(**fields, moved=pointer, step=amount))
            for each in later:
                each.set_field("offset", each.number("offset") - amount)
            erase(op)
            erase(step)
            return
        if is_list or not reaches(op, op.number("offset") - amount):
            return
        later.append(op)
