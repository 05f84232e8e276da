"""Turns the `tail` and `pg` operands of a block's instructions into `vctp` and VPT blocks."""

from __future__ import annotations

from xdsl.ir import Block, Operation

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.mve import P0, mve
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.t32 import SCRATCH, t32
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.rewriting.editing import erase
from vdialects.transforms.target.frame_code import Emitter
from vdialects.transforms.targets.mve.liveness import LiveRegisters, reads, touches, writes

_BLOCK_LENGTH = 4
(_PREDICATE,) = P0.units


def make_tails_explicit(block: Block, live: LiveRegisters) -> None:
    """While the predicate register holds a tail's mask, r12 keeps what it held before."""
    needed_after = live.live_after(block, P0)
    holds: tuple[Register, int, bool] | None = None  # The count, the lane width, and `pg`.
    is_parked = False
    for op in ops_of(block):
        b, wants = Emitter.before(op), _tail_of(op)
        is_read = _PREDICATE in reads(op)
        is_kept = op in needed_after and _PREDICATE not in writes(op)
        needs_own = (is_read and (wants is None or wants != holds)) or op is block.last_op
        if starts_guard(op):
            holds, needs_own = None, True
        if is_parked and (needs_own or touches(op, SCRATCH)):
            if is_read or is_kept:
                b.emit(mve.vmsr(P0, SCRATCH))
                holds = None
            is_parked = False
        if wants is not None and isinstance(op, MachineOp):
            if wants != holds:
                if is_kept and not is_parked:
                    b.emit(mve.vmrs(SCRATCH, P0))
                    is_parked = True
                b.emit(mve.vctp(P0, wants[0], e=wants[1], pg=P0 if wants[2] else None))
                holds = wants
            del op.properties["tail"]
            op.set_field("pg", P0)
        if _PREDICATE in writes(op):
            holds, is_parked = None, False
        elif holds is not None and holds[0].units[0] in writes(op):
            holds = None


def starts_guard(op: Operation) -> bool:
    """What follows may run again, when the predicate register holds something else."""
    return isinstance(op, MachineOp) and op.row is mve.guard_start


def _tail_of(op: Operation) -> tuple[Register, int, bool] | None:
    if isinstance(op, MachineOp) and isinstance(count := op.field("tail"), Register):
        return count, op.number("container") or op.number("e"), "pg" in op.properties
    return None


def _is_predicated(op: Operation | None) -> bool:
    return isinstance(op, MachineOp) and "pg" in op.properties


def _run_from(op: Operation | None, limit: int) -> list[MachineOp]:
    run: list[MachineOp] = []
    while isinstance(op, MachineOp) and _is_predicated(op) and len(run) < limit:
        run.append(op)
        op = op.next_op
    return run


def form_vpt_blocks(block: Block, live: LiveRegisters) -> None:
    needed_after, op = live.live_after(block, P0), block.first_op
    while op is not None:
        if not (then := _run_from(op, _BLOCK_LENGTH)):
            op = op.next_op
            continue
        # An else part stands for a `vpnot`, unless something needs the inverted mask afterwards.
        between, otherwise = then[-1].next_op, list[MachineOp]()
        if isinstance(between, MachineOp) and between.row is mve.vpnot:
            otherwise = _run_from(between.next_op, _BLOCK_LENGTH - len(then))
            sets_mask = any(P0 in each.writes for each in (then[-1], *otherwise))
            if otherwise and not sets_mask and otherwise[-1] not in needed_after:
                erase(between)
            else:
                otherwise = []
        letters = "t" * len(then) + "e" * len(otherwise)
        for member, letter in zip((*then, *otherwise), letters):
            member.set_field("vpt", letter)
        b, above = Emitter.before(op), op.prev_op
        if isinstance(above, MachineOp) and above.row is mve.vcmp and not _is_predicated(above):
            b.emit(mve.vpt(**above.fields, others=letters[1:]))
            erase(above)
        else:
            b.emit(mve.vpst(P0, others=letters[1:]))
        op = (otherwise or then)[-1].next_op


def most_bytes(op: MachineOp, implicit_tail: bool = False) -> int:
    """An upper bound that holds before this module and the loops' pseudo-instructions expand."""
    lines = op.most_instructions + ("pg" in op.properties or "it" in op.properties)
    lines += 5 * ("tail" in op.properties and not implicit_tail)
    lines += {t32.cb: 1, t32.loop_end: 2, t32.loop_step: 2, t32.loop_start: 5}.get(op.row, 0)
    lines += 2 * (op.row is mve.guard_end)
    return 4 * lines
