"""Simplifies the control-flow graph of a `gmir` function."""

from __future__ import annotations

from operator import is_

from xdsl.ir import Block, Region, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.builder import Builder
from vdialects.dialects.dominance import Dominators, reverse_postorder
from vdialects.dialects.primitive import constant_of
from vdialects.dialects.quick_ops import blocks_of, operands_of
from vdialects.transforms.loops.surgery import move_body, without
from vdialects.transforms.machine.threading import jumps_to, skip_join, thread_jumps
from vdialects.transforms.rewriting.editing import erase


def simplify_branches(region: Region) -> bool:
    tree = Dominators(region)
    changed = _decide_branches(tree)
    order = reverse_postorder(region) if changed else tree.order
    set_order(region, order)
    for block in order[1:]:
        changed |= _drop_needless_arguments(block)
        changed |= _merge_into_predecessor(block) or skip_join(block)
    if changed:
        set_order(region, reverse_postorder(region))
        tree = Dominators(region)
    return _thread(region, tree) or changed


def _thread(region: Region, tree: Dominators) -> bool:
    changed = False
    for block in tree.order[1:]:
        changed |= thread_jumps(block, tree)
    if changed:
        set_order(region, reverse_postorder(region))
    return changed


def set_order(region: Region, order: list[Block]) -> None:
    """Puts the blocks in this order, and drops the others."""
    present = blocks_of(region)
    if len(present) == len(order) and all(map(is_, present, order)):
        return
    kept = set(order)
    for block in present:
        region.detach_block(block)
        if block not in kept:
            block.drop_all_references()
    region.add_block(order)


def _decide_branches(tree: Dominators) -> bool:
    """A branch is decided by a constant, or by an earlier branch on the same condition."""
    decided: list[tuple[gmir.BranchOp, Block]] = []
    first_test: dict[SSAValue, gmir.BranchOp] = {}
    for block in tree.order:
        if not isinstance(branch := block.last_op, gmir.BranchOp):
            continue
        if (known := constant_of(branch.condition)) is not None:
            decided.append((branch, branch.taken if known else branch.other))
        elif (earlier := first_test.setdefault(branch.condition, branch)) is not branch:
            for side, own in zip(earlier.successors, branch.successors):
                if len(jumps_to(side)) == 1 and tree.dominates(side, block):
                    decided.append((branch, own))
    for branch, destination in decided:
        Builder.before(branch).insert(gmir.JumpOp(destination))
        erase(branch)
    return bool(decided)


def _drop_needless_arguments(block: Block) -> bool:
    if not block.args:
        return False
    jumps, dropped = jumps_to(block), set[int]()
    twins: dict[tuple[SSAValue, ...], SSAValue] = {}
    for argument in block.args:
        passed = tuple(operands_of(jump)[argument.index] for jump in jumps)
        if len(others := set(passed) - {argument}) == 1:
            argument.replace_all_uses_with(others.pop())
        elif argument.first_use and (twin := twins.setdefault(passed, argument)) is not argument:
            argument.replace_all_uses_with(twin)
        if argument.first_use is None:
            dropped.add(argument.index)
    for jump in jumps if dropped else ():
        jump.operands = without(jump.operands, dropped)
    for argument in [block.args[index] for index in dropped]:
        block.erase_arg(argument)
    return bool(dropped)


def _merge_into_predecessor(block: Block) -> bool:
    if not isinstance(jump := block.get_user_of_unique_use(), gmir.JumpOp) or jump.parent is block:
        return False
    predecessor, arguments = jump.parent, list(jump.arguments)
    assert predecessor is not None and block.parent is not None
    erase(jump)
    move_body(block, predecessor, arguments)
    block.parent.detach_block(block)
    return True
