"""Shortens x86 instructions once their registers are known, and clears the upper halves."""

from __future__ import annotations

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation

from vdialects.dialects.dominance import successors
from vdialects.dialects.isa.avx import avx
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.rows import CALLS, Field
from vdialects.dialects.isa.x64 import RFLAGS, RSP, x64
from vdialects.dialects.opcodes import Effect, Term
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.rewriting.editing import erase
from vdialects.transforms.target.frame_code import Emitter
from vdialects.transforms.targets.x86.views import fits_immediate


def late_pass(function: FuncOp) -> None:
    for block in function.body.blocks:
        _fold_stack_addresses(block)
        _shorten(block)
        _drop_needless(block)
    _clear_upper_halves(function)


def _fold_stack_addresses(block: Block) -> None:
    """A place in the frame has no offset until now. A load that overwrites its address takes it."""
    for op in ops_of(block):
        load = op.next_op
        if not (isinstance(op, MachineOp) and op.row is x64.lea and isinstance(load, MachineOp)):
            continue
        is_plain = load.row in (x64.mov_m, x64.movz_m, x64.movs_m) and load.reads == load.writes
        offset = op.number("offset") + load.number("offset")
        if is_plain and op.writes == load.reads and op.reads == [RSP] and fits_immediate(offset):
            load.set_field("base", RSP)
            load.set_field("offset", offset)
            erase(op)


def _shorten(block: Block) -> None:
    """The flags never live from one block to the next."""
    flags_are_live = False
    for op in reversed(ops_of(block)):
        if not isinstance(op, MachineOp):
            continue
        if shorter := _as_test(op) or (None if flags_are_live else _with_flags(op)):
            made = Emitter.before(op).emit(shorter)
            erase(op)
            op = made
        flags_are_live = RFLAGS in op.reads or (flags_are_live and RFLAGS not in op.writes)


def _as_test(op: MachineOp) -> Term | None:
    if op.row is x64.cmp_imm and op.number("imm") == 0:
        return x64.test(RFLAGS, op.field("b"), op.field("b"), r=op.field("r"))
    return None


def _with_flags(op: MachineOp) -> Term | None:
    """A shorter instruction that also changes the flags."""
    to, size = op.field("d"), op.field("r")
    if op.row is x64.mov_imm and op.number("imm") == 0:
        return x64.xor_self(to, r="l")
    if op.row is not x64.lea or op.number("scale", 1) != 1:
        return None
    base, index, offset = op.field("base"), op.field("index"), op.number("offset")
    if index is None:
        return _step(to, offset, size) if base is to else None
    if offset == 0 and to in (base, index):
        return x64.add(to, to, index if base is to else base, r=size)
    return None


def _step(register: Field | None, by: int, size: Field | None) -> Term:
    if by in (1, -1):
        return (x64.inc if by == 1 else x64.dec)(register, register, r=size)
    if by == 128:  # Only its negative fits a byte.
        return x64.sub_imm(register, register, imm=-by, r=size)
    return x64.add_imm(register, register, imm=by, r=size)


def _drop_needless(block: Block) -> None:
    for op in ops_of(block):
        if isinstance(op, MachineOp) and (_moves_nothing(op) or _repeats_test(op) or _reloads(op)):
            erase(op)


def _moves_nothing(op: MachineOp) -> bool:
    is_move = op.row is avx.vmov and op.field("t") in ("aps", "ups") and op.field("k") is None
    return is_move and op.field("d") is op.field("b")


def _reloads(op: MachineOp) -> bool:
    """Whether it loads from the frame what the store above it still has in that register."""
    store = op.prev_op
    if not isinstance(store, MachineOp) or op.field("base") is not RSP or op.attributes:
        return False
    is_whole = op.field("r") == "q" or op.field("t") == "ups"
    return (
        is_whole
        and (store.row, op.row) in ((x64.mov_store, x64.mov_m), (avx.vmov_store, avx.vmov_m))
        and {"d" if name == "a" else name: v for name, v in store.fields.items()} == op.fields
    )


def _repeats_test(op: MachineOp) -> bool:
    """Arithmetic sets the zero flag for its own result."""
    above, below = op.prev_op, op.next_op
    if op.row is not x64.test:
        return False
    while isinstance(above, MachineOp) and _keeps_test(above, op):
        above = above.prev_op
    if not isinstance(above, MachineOp):
        return False
    clears_rest = (above.field("r"), op.field("r")) == ("l", "q")
    return (
        "tests its result" in above.row.traits
        and op.field("a") is op.field("b") is above.field("d")
        and (op.field("r") == above.field("r") or clears_rest)
        and isinstance(below, MachineOp)
        and below.row is x64.j
        and below.field("cc") in ("e", "ne")
    )


def _keeps_test(op: MachineOp, test: MachineOp) -> bool:
    changed = {*op.writes, *op.row.clobbers}
    return op.row.effect is not Effect.UNKNOWN and changed.isdisjoint((RFLAGS, *test.reads))


def _uses_upper_half(op: Operation) -> bool:
    return isinstance(op, MachineOp) and any(
        op.field(name) in ("y", "z") for name in ("w", "source")
    )


def _leaves(op: Operation) -> bool:
    return (
        isinstance(op, MachineOp)
        and (CALLS in op.row.traits or op.row in (x64.jmp_out, x64.jmp_out_to, x64.ret))
        and "vectors" not in op.attributes
    )


def _clear_upper_halves(function: FuncOp) -> None:
    """Code with legacy SSE instructions runs slowly while they hold anything.

    No vector lives across a call, so there is nothing to lose where none is passed.
    """
    needed: dict[Operation, None] = {}
    reached_dirty: set[Block] = set()
    pending = [(block, False) for block in function.body.blocks]
    while pending:
        block, is_dirty = pending.pop()
        for op in block.ops:
            if is_dirty and _leaves(op):
                needed[op] = None
            is_dirty = _uses_upper_half(op) or (is_dirty and not _leaves(op))
        for successor in successors(block) if is_dirty else ():
            if successor not in reached_dirty:
                reached_dirty.add(successor)
                pending.append((successor, True))
    for op in needed:
        Emitter.before(op).emit(avx.vzeroupper())
