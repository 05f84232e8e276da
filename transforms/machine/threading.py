"""Decides, on each way into a block, a condition that the block tests."""

from __future__ import annotations

from xdsl.ir import Block, BlockArgument, Operation, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.dominance import Dominators
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.primitive import constant_of, producer
from vdialects.transforms.analysis.flow import block_of
from vdialects.transforms.loops.surgery import append_operands
from vdialects.transforms.rewriting.editing import erase, primitives_in, replace, users


def jumps_to(block: Block) -> list[Operation]:
    return users(block)


def _passed(value: SSAValue, jump: Operation) -> SSAValue:
    if isinstance(value, BlockArgument) and value.block is jump.successors[0]:
        return jump.operands[value.index]
    return value


def _holds_at(condition: SSAValue, jump: Operation, tree: Dominators) -> bool | None:
    condition = _passed(condition, jump)
    if (known := constant_of(condition)) is not None:
        return bool(known)
    for branch in (user for user in users(condition) if isinstance(user, gmir.BranchOp)):
        for side in branch.successors:
            if len(jumps_to(side)) == 1 and tree.dominates(side, block_of(jump)):
                return side is branch.taken
    return None


def decide_selects(block: Block, tree: Dominators) -> bool:
    """A select that each way in decides becomes an argument."""
    selects = primitives_in(block, o.Select) if block.has_more_than_one_use() else []
    jumps, changed = jumps_to(block) if selects else [], False
    if not all(_enters_from_above(jump, block, tree) for jump in jumps):
        return False
    for op in selects:
        if op.kind.is_vector:
            continue
        if any(
            block_of(v) is block and producer(v) and not producer(v, o.Const) for v in op.inputs
        ):
            continue
        if None in (answers := [_holds_at(op.inputs[0], jump, tree) for jump in jumps]):
            continue
        for jump, holds in zip(jumps, answers):
            value = _passed(op.inputs[1 if holds else 2], jump)
            if constant := producer(value, o.Const):
                value = Builder.before(jump).place(constant.clone_without_regions()).result
            append_operands(jump, value)
        replace(op, [block.insert_arg(op.result.type, len(block.args))])
        changed = True
    return changed


def _enters_from_above(jump: Operation, block: Block, tree: Dominators) -> bool:
    return isinstance(jump, gmir.JumpOp) and not tree.dominates(block, block_of(jump))


def skip_join(block: Block) -> bool:
    """Sends jumps past a block that only hands its arguments on, where one of them is a flag."""
    onward = block.first_op
    if not (isinstance(onward, gmir.JumpOp) and block.args) or onward.destination is block:
        return False
    is_only_use = all(user is onward for value in block.args for user in users(value))
    if not (is_only_use and any(kind_of(value) is i1 for value in block.args)):
        return False
    for jump in jumps_to(block):
        passed = (_passed(value, jump) for value in onward.arguments)
        Builder.before(jump).insert(gmir.JumpOp(onward.destination, *passed))
        erase(jump)
    return True


def thread_flag(block: Block, tree: Dominators) -> bool:
    """Sends jumps that pass a constant flag straight on, past a block that only tests that flag."""
    branch = block.first_op
    if not isinstance(branch, gmir.BranchOp) or branch.condition not in block.args:
        return False
    flags = {jump: constant_of(_passed(branch.condition, jump)) for jump in jumps_to(block)}
    sides = {
        jump: branch.taken if flag else branch.other
        for jump, flag in flags.items()
        if flag is not None
    }
    uses = [use for value in block.args for use in value.uses if use.operation is not branch]
    if uses:
        # Each side then has one way in, which says what the arguments are.
        ways = {side: jump for jump, side in sides.items() if len(jumps_to(side)) == 1}
        homes = [
            next((side for side in ways if tree.dominates(side, block_of(use.operation))), None)
            for use in uses
        ]
        is_loop = not all(_enters_from_above(jump, block, tree) for jump in flags)
        if len(ways) != len(flags) or None in homes or is_loop:
            return False
        for use, home in zip(uses, homes):
            assert home is not None
            use.operation.operands[use.index] = _passed(
                use.operation.operands[use.index], ways[home]
            )
    for jump, side in sides.items():
        Builder.before(jump).insert(gmir.JumpOp(side))
        erase(jump)
    return bool(sides)
