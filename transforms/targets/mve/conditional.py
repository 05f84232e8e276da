"""Runs a few scalar instructions under a condition, in an IT block, in place of a branch."""

from __future__ import annotations

from itertools import groupby

from xdsl.ir import Block, Operation, Region

from vdialects.dialects import gmir
from vdialects.dialects.dominance import reverse_postorder
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.mve import mve
from vdialects.dialects.isa.t32 import APSR, LR, SP, t32
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.flow import block_of, terminator_of
from vdialects.transforms.loops.surgery import move_body
from vdialects.transforms.machine.branches import set_order
from vdialects.transforms.rewriting.editing import erase, inline_before
from vdialects.transforms.target.frame_code import Emitter
from vdialects.transforms.targets.mve.liveness import instructions
from vdialects.transforms.targets.mve.scalar_rules import OPPOSITE

_BLOCK_LENGTH = 4
_OF_A_ZERO_TEST = {"z": "eq", "nz": "ne"}


def remove_short_branches(region: Region) -> None:
    """Gives each instruction of the arms its condition, as the field `it`."""
    for block in reverse_postorder(region)[::-1]:
        branch = block.last_op
        is_test = isinstance(branch, MachineOp) and branch.row in (t32.b_if, t32.cb)
        if is_test and isinstance(branch, MachineOp) and (join := _join_of(branch)) is not None:
            _convert(branch, join)
    set_order(region, reverse_postorder(region))


def _join_of(branch: MachineOp) -> Block | None:
    """Where the two arms meet, if they are short and all of them can be conditional."""
    arms = list(branch.successors)
    ends = [terminator_of(arm) for arm in arms]
    work = [op for arm in arms for op in ops_of(arm)[:-1]]
    if len(work) > _BLOCK_LENGTH or not all(map(_takes_condition, work)):
        return None
    if not all(isinstance(end, gmir.JumpOp) for end in ends):
        return None
    join, other = (end.successors[0] for end in ends)
    if join is not other or any(len(arm.predecessors()) > 1 for arm in arms):
        return None
    # The analysis of tail predication does not know conditional instructions.
    around = (op for block in (block_of(branch), join) for op in instructions(block))
    return None if any(op.row.table is mve for op in around) else join


def _takes_condition(op: Operation) -> bool:
    if not isinstance(op, MachineOp) or "it" not in op.row.fields or "it" in op.properties:
        return False
    return APSR not in op.reads and {APSR, LR, SP}.isdisjoint(op.writes)


def _convert(branch: MachineOp, join: Block) -> None:
    block, code = block_of(branch), str(branch.field("cc"))
    if branch.row is t32.cb:
        Emitter.before(branch).emit(t32.cmp_imm(APSR, branch.reads[0], imm=0))
        code = _OF_A_ZERO_TEST[code]
    for arm, own in zip(branch.successors, (code, OPPOSITE[code])):
        for op in instructions(arm):
            op.set_field("it", own)
        inline_before(arm, branch)
        erase(terminator_of(arm))
    erase(branch)
    if join.predecessors() or join is block:
        block.add_op(gmir.JumpOp(join))
    else:
        move_body(join, block, ())


def form_it_blocks(block: Block) -> None:
    for is_conditional, ops in groupby(instructions(block), lambda op: "it" in op.properties):
        run = list(ops) if is_conditional else []
        while run:
            (first, *others), run = run[:_BLOCK_LENGTH], run[_BLOCK_LENGTH:]
            letters = "".join("t" if op.field("it") == first.field("it") else "e" for op in others)
            Emitter.before(first).emit(t32.it(APSR, cc=first.field("it"), others=letters))
