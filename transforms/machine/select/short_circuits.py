"""Tests the parts of a compound condition one by one, where branches are cheaper than logic."""

from __future__ import annotations

from xdsl.ir import Block, Region

from vdialects.dialects import gmir
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.primitive import constant_of, producer
from vdialects.transforms.analysis.flow import Flow, block_of
from vdialects.transforms.rewriting.editing import erase, erase_dead


def split_conditions(region: Region) -> None:
    """Outside of innermost loops they are mostly run-time checks, which the core predicts well.

    A part may be poison where the whole is not, so this belongs to selection.
    """
    flow = Flow(region)
    pending = [
        block.last_op
        for block in flow.order
        if block not in flow.loop_of or not flow.loop_of[block].is_innermost
    ]
    while pending:
        branch = pending.pop()
        if not isinstance(branch, gmir.BranchOp) or not branch.condition.has_one_use():
            continue
        logic, b = producer(branch.condition, o.And, o.Or, o.Xor), Builder.before(branch)
        if logic is None or (logic.opcode is o.Xor and constant_of(logic.inputs[1]) != -1):
            continue
        first, second = logic.inputs
        if logic.opcode is o.Xor:
            if not producer(first, o.And, o.Or):
                continue
            pending.append(b.insert(gmir.BranchOp(first, branch.other, branch.taken)))
        else:
            region.insert_block_after(rest := Block(), block_of(branch))
            ways = (rest, branch.other) if logic.opcode is o.And else (branch.taken, rest)
            pending.append(b.insert(gmir.BranchOp(first, *ways)))
            with b.inside(rest):
                pending.append(b.insert(gmir.BranchOp(second, branch.taken, branch.other)))
        erase(branch)
        erase_dead([logic])
