"""Copies the start of a block into those ways in which decide a condition that it tests."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from xdsl.ir import Block, BlockArgument, Operation, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.dominance import Dominators
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.quick_ops import clone, operands_of, ops_of, user_of, uses_of
from vdialects.transforms.analysis.conditions import Fact, fact_of, facts_of
from vdialects.transforms.analysis.flow import block_of, terminator_of
from vdialects.transforms.loops.surgery import append_operands
from vdialects.transforms.rewriting.editing import effect_of, erase, users

_COPIED_OPS = 6
"""For each way in, not counting the constants and the ops that it decides."""
_MOST_WAYS = 8
"""With more, only what they decide is copied."""
_LONGEST_BLOCK = 64
_DEPTH = 4
"""How many ops a condition is followed through, and how many blocks up a test is looked for."""
_FOLDING = (o.Xor, o.ZExt, o.SExt, o.Trunc, *o.INTEGER_COMPARISONS)


def jumps_to(block: Block) -> list[Operation]:
    return users(block)


def _passed(value: SSAValue, jump: Operation) -> SSAValue:
    if isinstance(value, BlockArgument) and value.block is jump.successors[0]:
        return jump.operands[value.index]
    return value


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


class _Way:
    """A jump to a block, and what the constants that it passes and the tests above it tell."""

    def __init__(self, jump: Operation, tree: Dominators) -> None:
        self.jump, self.block = jump, jump.successors[0]
        self.facts, above = set[Fact](), block_of(jump)
        for _ in range(_DEPTH):
            if isinstance(branch := above.get_user_of_unique_use(), gmir.BranchOp):
                self.facts.update(facts_of(branch.condition, above is branch.taken))
            above = tree.parent[above]

    def _maker(self, value: SSAValue) -> Primitive | None:
        return producer(value) if block_of(value) is self.block else None

    def outcome(self, value: SSAValue) -> bool | None:
        """Of a condition that has been tested."""
        if not self.facts or kind_of(value) is not i1:
            return None
        own = _passed(value, self.jump)
        return next((holds for holds in (True, False) if fact_of(own, holds) in self.facts), None)

    def decides(self, value: SSAValue, depth: int = _DEPTH) -> bool:
        """Whether it becomes a constant, or loses an operand, in a copy of the block."""
        if constant_of(_passed(value, self.jump)) is not None or self.outcome(value) is not None:
            return True
        if not depth or (op := self._maker(value)) is None or op.kind.is_vector:
            return False
        inputs = (self.decides(each, depth - 1) for each in op.inputs)
        if op.opcode in (o.And, o.Or) and op.kind is i1:
            return any(inputs)
        return op.opcode in _FOLDING and all(inputs)

    def gains_from(self, ops: Sequence[Operation], most: int) -> bool:
        tests = (operands_of(op)[0] for op in ops if _tests(op))
        others = (op for op in ops if op.results and not self.decides(op.results[0]))
        copied = sum(not (_tests(op) and self.decides(operands_of(op)[0])) for op in others)
        copied += sum(not op.results and not op.successors for op in ops)
        return copied <= most and any(map(self.decides, tests))

    def copy(self, ops: Sequence[Operation]) -> dict[SSAValue, SSAValue]:
        """Gives what stands for each value at the jump."""
        b, own = Builder.before(self.jump), dict[SSAValue, SSAValue]()
        own.update(zip(self.block.args, self.jump.operands))
        for op in ops:
            for value in operands_of(op):
                if (holds := self.outcome(value)) is not None:
                    own[value] = b(-holds, i1)
            if not op.successors:
                b.place(clone(op, own))
        return own


def _tests(op: Operation) -> bool:
    is_select = isinstance(op, Primitive) and op.opcode is o.Select and not op.kind.is_vector
    return (is_select or isinstance(op, gmir.BranchOp)) and constant_of(operands_of(op)[0]) is None


def thread_jumps(block: Block, tree: Dominators) -> bool:
    """Blocks must come in reverse postorder, since `tree` is not told of the changes."""
    if not block.has_more_than_one_use():
        return False
    ops, jumps = ops_of(block), jumps_to(block)
    if not any(map(_tests, ops[:_LONGEST_BLOCK])) or not all(
        _is_from_above(e, tree) for e in jumps
    ):
        return False
    ways = [_Way(jump, tree) for jump in jumps]
    most = _COPIED_OPS if len(ways) <= _MOST_WAYS else 0
    if _tests(ops[-1]) and len(ops) <= _LONGEST_BLOCK and _can_bypass(block, tree):
        deciding = (way for way in ways if way.decides(operands_of(ops[-1])[0]))
        if chosen := [way for way in deciding if way.gains_from(ops, most)]:
            _bypass(block, chosen, tree)
            return True
    selects = (op for op in ops[:-1][:_LONGEST_BLOCK] if _tests(op))
    decided = (op for op in selects if any(way.decides(operands_of(op)[0]) for way in ways))
    moved: set[Operation] = set()
    for select in decided:
        more = moved | _slice_of(select)
        is_free = all(effect_of(op) is o.Effect.NONE and _can_copy(op) for op in more)
        if is_free and _size(more) <= most + len(ways):
            moved = more
    if moved:
        _move_into([op for op in ops if op in moved], ways)
    return bool(moved)


def _is_from_above(jump: Operation, tree: Dominators) -> bool:
    source, rank = block_of(jump), tree.rank
    return isinstance(jump, gmir.JumpOp) and rank.get(source, len(rank)) < rank[jump.successors[0]]


def _slice_of(op: Operation) -> set[Operation]:
    """With the ops of its block that it needs."""
    found, pending = {op}, [op]
    while pending:
        for value in operands_of(pending.pop()):
            maker = value.owner
            if isinstance(maker, Operation) and maker.parent is op.parent and maker not in found:
                found.add(maker)
                pending.append(maker)
    return found


def _size(ops: set[Operation]) -> int:
    return sum(not _is_constant(op) for op in ops)


def _is_constant(op: Operation) -> bool:
    return isinstance(op, Primitive) and op.opcode is o.Const


def _can_copy(op: Operation) -> bool:
    """A place in the frame is one of a kind, and a pair of words cannot be an argument."""
    is_pinned = not isinstance(op, Primitive) or op.opcode in (
        o.Alloca,
        o.Pair,
        o.LowHalf,
        o.HighHalf,
    )
    return not is_pinned and effect_of(op) is not o.Effect.UNKNOWN


def _move_into(ops: Sequence[Operation], ways: Sequence[_Way]) -> None:
    """What the block still needs of them becomes its arguments."""
    block, copies = ways[0].block, [way.copy(ops) for way in ways]
    for op in reversed(ops):
        if _is_constant(op):
            continue
        for value in (each for each in op.results if each.first_use):
            for way, own in zip(ways, copies):
                append_operands(way.jump, own[value])
            value.replace_all_uses_with(block.insert_arg(value.type, len(block.args)))
        erase(op)


def _can_bypass(block: Block, tree: Dominators) -> bool:
    """Each block that it dominates directly must be able to take arguments."""
    *work, branch = ops_of(block)
    if not all(map(_can_copy, work)):
        return False
    if not all(side.has_one_use() and side in tree.rank for side in branch.successors):
        return False
    joins = (child for child in tree.children[block] if child not in branch.successors)
    jumps = (jump for join in joins for jump in jumps_to(join))
    return all(isinstance(jump, gmir.JumpOp) and block_of(jump) in tree.rank for jump in jumps)


def _bypass(block: Block, ways: Sequence[_Way], tree: Dominators) -> None:
    """Each way gets a copy of the whole block, and goes on to the same successors."""
    region, branch, ops = block.parent, terminator_of(block), ops_of(block)
    assert region is not None
    sides, entries = list(branch.successors), dict[Operation, dict[SSAValue, SSAValue]]()

    def edges(own: dict[SSAValue, SSAValue]) -> list[Block]:
        jumps = [gmir.JumpOp(side) for side in sides]
        entries.update(dict.fromkeys(jumps, own))
        region.insert_block_after(made := [Block([jump]) for jump in jumps], block)
        return made

    values = [*block.args, *(result for op in ops for result in op.results)]
    escaping = [(v, use) for v in values for use in uses_of(v) if user_of(use).parent is not block]
    branch.successors = edges({})
    for way in ways:
        own = way.copy(ops)
        condition = own.get(branch.operands[0], branch.operands[0])
        Builder.before(way.jump).insert(gmir.BranchOp(condition, *edges(own)))
        erase(way.jump)

    def child_above(below: Block) -> Block:
        while tree.parent[below] is not block:
            below = tree.parent[below]
        return below

    @cache
    def argument_of(child: Block, value: SSAValue) -> SSAValue:
        pending.append((child, value))
        return child.insert_arg(value.type, len(child.args))

    pending: list[tuple[Block, SSAValue]] = []
    for value, use in escaping:
        user, constant = user_of(use), producer(value, o.Const)
        if constant:
            user.operands[use.index] = Builder.before(user).place(clone(constant, {})).result
        else:
            user.operands[use.index] = argument_of(child_above(block_of(user)), value)
    for child, value in pending:
        for jump in jumps_to(child):
            if jump in entries:
                append_operands(jump, entries[jump].get(value, value))
            else:
                append_operands(jump, argument_of(child_above(block_of(jump)), value))
