"""Fewer and shorter Thumb-2 instructions, once their registers are known."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from typing import TypeGuard

from xdsl.ir import Block

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.mve import P0, mve
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.rows import Field
from vdialects.dialects.isa.t32 import APSR, LOW, SCRATCH, SP, D, t32
from vdialects.dialects.opcodes import Effect, Term
from vdialects.transforms.analysis.flow import block_of, terminator_of
from vdialects.transforms.rewriting.editing import erase, move_before
from vdialects.transforms.target.frame_code import Emitter
from vdialects.transforms.targets.mve import immediates
from vdialects.transforms.targets.mve.liveness import (
    LiveRegisters,
    instructions,
    reads,
    touches,
    writes,
)
from vdialects.transforms.targets.mve.predication import starts_guard

_MOVING = {
    t32.ldr: t32.ldr_post,
    t32.str: t32.str_post,
    t32.ldrd: t32.ldrd_post,
    t32.strd: t32.strd_post,
    t32.vldr: t32.vldmia,
    t32.vstr: t32.vstmia,
    **{mve[name]: mve[f"{name}_post"] for name in ("vldr", "vstr", "vldr_low", "vstr_low")},
}
_PAIRING_REACH = 6


def _takes_offset(access: MachineOp, offset: int) -> bool:
    if access.row.table is mve:
        size = {"b": 1, "h": 2, "w": 4}[str(access.field("size"))]
        return immediates.fits_vector_access(offset, size)
    in_words = access.row in (t32.vldr, t32.vstr, t32.ldrd, t32.strd)
    return (immediates.fits_float_access if in_words else immediates.fits_integer_access)(offset)


def _takes_step(access: MachineOp, step: int) -> bool:
    if access.row in (t32.vldr, t32.vstr):
        return step == (access.writes or access.reads)[0].cls.size
    return _takes_offset(access, step) and (access.row.table is mve or abs(step) < 256)


def _lacks(op: MachineOp, *fields: str) -> bool:
    return op.properties.keys().isdisjoint(fields)


def _uses_as_base(op: MachineOp, base: Register) -> bool:
    is_plain = op.row in _MOVING and _lacks(op, "index", "it")
    return is_plain and op.field("base") is base and [*op.reads, *op.writes].count(base) == 1


def drop_mask_reloads(blocks: Sequence[Block]) -> None:
    """A spilled mask is loaded for each use, but the predicate register often still holds it."""
    for block in blocks:
        held: set[Field | None] = set()
        for op in instructions(block):
            slot = op.field("slot")
            if op.row is mve.vldr_p and slot in held:
                erase(op)
                continue
            if not writes(op).isdisjoint(P0.units) or starts_guard(op):
                held = set()
            if op.row in (mve.vldr_p, mve.vstr_p):
                held.add(slot)
    spills = [op for block in blocks for op in instructions(block) if "slot" in op.properties]
    loaded = {op.field("slot") for op in spills if op.writes}
    for op in spills:
        if op.field("slot") not in loaded:
            erase(op)


def _may_move_stack(op: MachineOp) -> bool:
    return op.row.effect is Effect.UNKNOWN or SP in op.writes


def fold_stack_addresses(block: Block, live: LiveRegisters) -> None:
    """An address that only scalar accesses use becomes their offset from the stack pointer."""
    # A fold changes nothing about the uses of its register that are still to come.
    live_after = cache(partial(live.live_after, block))
    for op in instructions(block):
        if op.row not in (t32.add_imm, t32.mov) or op.reads != [SP] or op.writes == [SP]:
            continue
        if "it" in op.properties:
            continue
        base, accesses = op.writes[0], list[MachineOp]()
        needed_after, below = live_after(base), op.next_op
        while isinstance(below, MachineOp) and not _may_move_stack(below):
            if touches(below, base):
                is_scalar = below.row in _MOVING and below.row.table is t32
                offset = op.number("imm") + below.number("offset")
                is_base = below.field("base") is base and below.reads.count(base) == 1
                is_plain = is_scalar and is_base and _lacks(below, "index", "it")
                if not (is_plain and _takes_offset(below, offset)):
                    break
                accesses.append(below)
                if base in below.writes or below not in needed_after:
                    for access in accesses:
                        access.set_field("base", SP)
                        access.set_field("offset", op.number("imm") + access.number("offset"))
                    erase(op)
                    break
            below = below.next_op


def fold_increments(block: Block) -> None:
    """An access at a pointer moves it, and the accesses that follow count from the new place."""
    for op in instructions(block):
        if op.row not in (t32.add_step, t32.add_imm, t32.sub_imm) or "it" in op.properties:
            continue
        base, step = op.writes[0], op.number("imm") * (-1 if op.row is t32.sub_imm else 1)
        following, above = list[MachineOp](), op.prev_op
        while above is not None and op.reads == [base] and base is not SP:
            if isinstance(above, MachineOp) and touches(above, base):
                if not _uses_as_base(above, base):
                    break
                if above.number("offset") == 0 and _takes_step(above, step):
                    _move_base(above, step, following)
                    erase(op)
                    break
                if not _takes_offset(above, above.number("offset") - step):
                    break
                following.append(above)
            above = above.prev_op


def _move_base(access: MachineOp, step: int, following: list[MachineOp]) -> None:
    fields = access.fields | {"moved": access.field("base"), "step": step}
    fields.pop("offset", None)
    made = Emitter.before(access).emit(_MOVING[access.row](**fields))
    made.attributes |= access.attributes
    erase(access)
    for op in following:
        op.set_field("offset", op.number("offset") - step)


def _is_word_access(op: MachineOp) -> bool:
    if op.row not in (t32.ldr, t32.str, t32.vldr, t32.vstr) or op.attributes:
        return False
    return _lacks(op, "size", "index", "it") and _data_of(op).cls.size == 4


def _data_of(access: MachineOp) -> Register:
    return (access.writes or access.reads)[0]


def pair_accesses(block: Block) -> None:
    """Two words side by side take one access: where the first load was, or the second store."""
    for first in instructions(block):
        if first.parent is None or not _is_word_access(first):
            continue
        passed, second = list[MachineOp](), first.next_op
        while isinstance(second, MachineOp) and len(passed) < _PAIRING_REACH:
            if (both := _double_access(first, second)) and _can_meet(first, passed, second):
                Emitter.before(first if first.writes else second).emit(both)
                erase(first)
                erase(second)
                break
            passed.append(second)
            second = second.next_op


def _double_access(first: MachineOp, second: MachineOp) -> Term | None:
    base = first.field("base")
    if second.row is not first.row or second.field("base") is not base:
        return None
    low, high = sorted((first, second), key=lambda op: op.number("offset"))
    offset, data = low.number("offset"), (_data_of(low), _data_of(high))
    if not _is_word_access(second) or high.number("offset") != offset + 4:
        return None
    if not immediates.fits_float_access(offset):
        return None
    if first.row in (t32.ldr, t32.str):
        return t32[f"{first.row.name}d"](*data, base, offset=offset)
    is_double = data[0].number % 2 == 0 and data[1].number == data[0].number + 1
    return first.row(D.registers[data[0].number // 2], base, offset=offset) if is_double else None


def _can_meet(first: MachineOp, between: Sequence[MachineOp], second: MachineOp) -> bool:
    if not first.writes:
        needed = reads(first)
        return all(op.effect is Effect.NONE and needed.isdisjoint(writes(op)) for op in between)
    needed, data = reads(second), _data_of(second)
    if not writes(first).isdisjoint(needed | writes(second)):
        return False
    return all(
        op.effect in (Effect.NONE, Effect.READS)
        and needed.isdisjoint(writes(op))
        and not touches(op, data)
        for op in between
    )


def reload_early(block: Block, live: LiveRegisters) -> None:
    """In a loop, a reload right above its user goes up by one, into r12 if its register is busy."""
    if block not in terminator_of(block).successors:
        return
    live_after = cache(partial(live.live_after, block))
    for load in instructions(block):
        if load.row is not t32.ldr or load.reads != [SP] or not _is_plain_scalar(load):
            continue
        above, user, register = load.prev_op, load.next_op, load.writes[0]
        if not (_is_plain_scalar(above) and _is_plain_scalar(user) and register in user.reads):
            continue
        if touches(above, register):
            is_taken = user in live_after(SCRATCH) or any(
                touches(op, SCRATCH) for op in (above, user)
            )
            if is_taken or register in user.writes or user in live_after(register):
                continue
            for op in (load, user):
                for name in op.row.slots:
                    if op.field(name) is register:
                        op.set_field(name, SCRATCH)
        move_before(load, above)


def _is_plain_scalar(op: object) -> TypeGuard[MachineOp]:
    """It changes nothing but the registers that it names, and does so whenever it runs."""
    if not isinstance(op, MachineOp) or op.row.table is not t32 or not _lacks(op, "it"):
        return False
    return op.effect in (Effect.NONE, Effect.READS) and SP not in op.writes


def _has_short_form(op: MachineOp) -> bool:
    name, number, in_place = op.row.name, op.number("imm"), op.field("d") is op.field("a")
    if name in ("add_imm", "add_step", "sub_imm"):
        return 0 <= number < (256 if in_place else 8)
    if name in ("and", "orr", "eor", "bic", "lsl", "lsr", "asr"):
        return in_place
    if name == "mov_imm":
        return number < 256
    return name in ("add", "sub", "mvn", "lsl_imm", "lsr_imm", "asr_imm")


def shorten(block: Block, live: LiveRegisters) -> None:
    """Most 16-bit encodings set the flags, so they serve where those are dead."""
    needs_flags = live.live_after(block, APSR)
    for op in instructions(block):
        is_plain = op.row.table is t32 and _lacks(op, "shift", "it") and _has_short_form(op)
        if op.row is t32.add and is_plain and op.field("d") in op.reads:
            continue  # This is short as it is, and pairs with more.
        if is_plain and op not in needs_flags and all(r in LOW for r in (*op.reads, *op.writes)):
            op.set_field("s", "s")


def drop_zero_test(block: Block) -> None:
    """A subtraction sets the flags for a branch on whether its result is zero."""
    if len(ops := instructions(block)) < 3:
        return
    maker, test, branch = ops[-3:]
    if branch.row is not t32.b_if or test.row is not t32.cmp_imm:
        return
    is_zero_test = test.number("imm") == 0 and branch.field("cc") in ("eq", "ne")
    is_plain = maker.row is t32.sub_imm and _lacks(maker, "it") and maker.number("imm") < 256
    if is_zero_test and is_plain and maker.writes == test.reads:
        term = t32.subs_imm(maker.field("d"), APSR, maker.field("a"), imm=maker.number("imm"))
        subtraction = Emitter.before(maker).emit(term)
        erase(maker)
        erase(test)
        _set_flags_early(subtraction, ops[-_PAIRING_REACH:-3])


def _is_store(op: object) -> TypeGuard[MachineOp]:
    return isinstance(op, MachineOp) and op.row in (t32.str, t32.str_post)


def _set_flags_early(subtraction: MachineOp, above: Sequence[MachineOp]) -> None:
    """A branch cannot start along with the maker of its flags, so a step takes that one's place."""
    passed, needed = [subtraction], (*subtraction.reads, *subtraction.writes)
    for op in reversed(above):
        if op.effect is Effect.UNKNOWN or any(touches(op, r) for r in needed):
            return
        is_step = op.row is t32.add_imm and op.reads == op.writes and op.reads != [SP]
        if is_step and not any(touches(other, op.reads[0]) for other in passed):
            branch = terminator_of(block_of(op))
            op.properties.pop("s", None)
            move_before(subtraction, op)
            # It starts along with a store only if it comes first.
            store = subtraction.prev_op
            if _is_store(store) and not any(touches(store, each) for each in (*needed, APSR)):
                move_before(subtraction, store)
            move_before(op, branch)
            return
        if "s" in op.properties:
            return
        passed.append(op)
