"""Simplifies the control-flow graph of a `gmir` function."""

from __future__ import annotations

from xdsl.ir import Block, BlockArgument, Operation, Region, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.dominance import Dominators, reverse_postorder
from vdialects.dialects.primitive import constant_of, producer
from vdialects.transforms.analysis.flow import terminator_of
from vdialects.transforms.loops.surgery import move_body, without
from vdialects.transforms.rewriting.editing import erase, users


def simplify_branches(region: Region) -> bool:
    changed = _decide_branches(region)
    set_order(region, reverse_postorder(region))
    for block in list(region.blocks)[1:]:
        changed |= _drop_needless_arguments(block)
        changed |= _merge_into_predecessor(block) or _thread_known_condition(block)
    return changed


def set_order(region: Region, order: list[Block]) -> None:
    """Puts the blocks in this order, and drops the others."""
    kept = set(order)
    for block in list(region.blocks):
        region.detach_block(block)
        if block not in kept:
            block.drop_all_references()
    region.add_block(order)


def _jumps_to(block: Block) -> list[Operation]:
    return [use.operation for use in block.uses]


def _decide_branches(region: Region) -> bool:
    """A branch is decided by a constant, or by an earlier branch on the same condition."""
    tree, decided = Dominators(region), list[tuple[gmir.BranchOp, Block]]()
    first_test: dict[SSAValue, gmir.BranchOp] = {}
    for block in tree.order:
        if not isinstance(branch := block.last_op, gmir.BranchOp):
            continue
        if (known := constant_of(branch.condition)) is not None:
            decided.append((branch, branch.taken if known else branch.other))
        elif (earlier := first_test.setdefault(branch.condition, branch)) is not branch:
            for side, own in zip(earlier.successors, branch.successors):
                if len(_jumps_to(side)) == 1 and tree.dominates(side, block):
                    decided.append((branch, own))
    for branch, destination in decided:
        Builder.before(branch).insert(gmir.JumpOp(destination))
        erase(branch)
    return bool(decided)


def _drop_needless_arguments(block: Block) -> bool:
    jumps, dropped = _jumps_to(block), set[int]()
    for argument in block.args:
        passed = {jump.operands[argument.index] for jump in jumps} - {argument}
        if len(passed) == 1:
            argument.replace_all_uses_with(passed.pop())
        if not argument.uses:
            dropped.add(argument.index)
    for jump in jumps if dropped else ():
        jump.operands = without(jump.operands, dropped)
    for argument in [block.args[index] for index in dropped]:
        block.erase_arg(argument)
    return bool(dropped)


def _merge_into_predecessor(block: Block) -> bool:
    jumps = _jumps_to(block)
    if len(jumps) != 1 or not isinstance(jump := jumps[0], gmir.JumpOp) or jump.parent is block:
        return False
    predecessor, arguments = jump.parent, list(jump.arguments)
    assert predecessor is not None and block.parent is not None
    erase(jump)
    move_body(block, predecessor, arguments)
    block.parent.detach_block(block)
    return True


def _thread_known_condition(block: Block) -> bool:
    """Sends jumps that pass a constant flag straight on, past a block that only tests that flag."""
    branch = terminator_of(block)
    if block.first_op is not branch or not isinstance(branch, gmir.BranchOp):
        return False
    flag = branch.condition
    if not isinstance(flag, BlockArgument) or block.args != (flag,) or users(flag) != [branch]:
        return False
    known = [jump for jump in _jumps_to(block) if producer(jump.operands[0], o.Const)]
    for jump in known:
        destination = branch.taken if constant_of(jump.operands[0]) else branch.other
        Builder.before(jump).insert(gmir.JumpOp(destination))
        erase(jump)
    return bool(known)
