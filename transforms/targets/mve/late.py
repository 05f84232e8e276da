"""The passes over MVE code whose instructions name their registers."""

from __future__ import annotations

from xdsl.dialects.func import FuncOp

from vdialects.dialects import gmir
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.t32 import APSR, LOW, t32
from vdialects.dialects.opcodes import Effect
from vdialects.transforms.machine.finalize.distances import Distances
from vdialects.transforms.rewriting.editing import erase, move_before
from vdialects.transforms.targets.mve import peepholes
from vdialects.transforms.targets.mve.conditional import form_it_blocks, remove_short_branches
from vdialects.transforms.targets.mve.denormals import ColdPaths
from vdialects.transforms.targets.mve.liveness import LiveRegisters, instructions, reads, writes
from vdialects.transforms.targets.mve.loops import enter_with_while, finish_loops, substitute
from vdialects.transforms.targets.mve.predication import (
    form_vpt_blocks,
    make_tails_explicit,
    most_bytes,
)

_SHORT_REACH = 126


def late_pass(function: FuncOp) -> None:
    remove_short_branches(function.body)
    _empty_latches(function)


def _empty_latches(function: FuncOp) -> None:
    """Moves the copies on a loop's way back above its end, which can then branch to the top."""
    live = None
    for block in function.body.blocks:
        if not (isinstance(end := block.last_op, MachineOp) and end.row is t32.loop_end):
            continue
        live = live or LiveRegisters(function.body)
        after, latch = list(end.successors)[:: 1 if end.field("cc") == "eq" else -1]
        *copies, jump = latch.ops
        kept = live.on_entry[after] | reads(end)
        is_latch = isinstance(jump, gmir.JumpOp) and len(latch.predecessors()) == 1
        if is_latch and all(_is_pure(op) and kept.isdisjoint(writes(op)) for op in copies):
            for op in copies:
                move_before(op, end)


def _is_pure(op: object) -> bool:
    return isinstance(op, MachineOp) and op.effect is Effect.NONE and "it" not in op.properties


def last_pass(function: FuncOp) -> None:
    """Sees the final loops, and so decides which become low-overhead and tail-predicated."""
    cold = ColdPaths(function)
    cold.drop_reloads()
    peepholes.drop_mask_reloads(list(function.body.blocks))
    cold.add_for_loops()
    finish_loops(function)
    cold.drop_holds()
    live = LiveRegisters(function.body)
    for block in function.body.blocks:
        peepholes.fold_stack_addresses(block, live)
        peepholes.pair_accesses(block)
        peepholes.fold_increments(block)
        peepholes.reload_early(block, live)
    cold.add_for_the_rest()
    if cold.copies:
        cold.make_exact()
        live = LiveRegisters(function.body)
    blocks = list(function.body.blocks)
    for block in blocks:
        make_tails_explicit(block, live)
        form_vpt_blocks(block, live)
        peepholes.shorten(block, live)
        form_it_blocks(block)
    enter_with_while(function, live)
    for op in (op for block in blocks for op in instructions(block) if op.row is t32.keep):
        erase(op)
    _lengthen_zero_tests(function)
    for block in function.body.blocks:
        peepholes.drop_zero_test(block)


def _lengthen_zero_tests(function: FuncOp) -> None:
    """`cbz` takes a low register, and goes a little way ahead."""
    distances = Distances(function.body, most_bytes)
    for block in function.body.blocks:
        if isinstance(test := block.last_op, MachineOp) and test.row is t32.cb:
            target = test.successors[0]
            is_near = 8 < distances.between(test, target) <= _SHORT_REACH
            if not is_near or test.reads[0] not in LOW:
                code = "eq" if test.field("cc") == "z" else "ne"
                jump = t32.b_if(APSR, cc=code, successors=list(test.successors))
                substitute(test, t32.cmp_imm(APSR, test.reads[0], imm=0), jump)
