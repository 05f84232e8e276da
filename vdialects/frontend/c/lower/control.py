"""Lowers statements to structured control flow.

A jump that is neither a loop's exit nor a plain `else` raises a flag, and the statements up to its
label are guarded by that flag. Throughout, `following` holds the labels that come right after the
statement at hand: a jump to one of them needs no code.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as op
from vdialects.dialects.kinds import i1
from vdialects.dialects.primitive import constant_of
from vdialects.frontend.c.lower.branches import branch
from vdialects.frontend.c.lower.emitter import Emitter
from vdialects.frontend.c.lower.loops import LoopBuilder
from vdialects.frontend.c.lower.storage import Storage
from vdialects.frontend.c.tree import Block, Evaluate, Expression, If, Jump, Label, Loop, Statement

Labels = frozenset[Label]
_NO_LABELS: Labels = frozenset()
_DEEPEST_ELSE = 12
"""Deeper than this, what follows `if (c) return;` is guarded by a flag instead of nested."""


class ControlFlow:
    def __init__(
        self,
        emit: Emitter,
        storage: Storage,
        evaluate: Callable[[Expression], object],
        test: Callable[[Expression], SSAValue],
    ) -> None:
        self._emit, self._storage, self._evaluate, self._test = emit, storage, evaluate, test
        self._loop: LoopBuilder | None = None

    def run_apart(self, block: Block) -> None:
        """Runs a block that no jump leaves, such as the body of a function."""
        outer, self._loop = self._loop, None
        self._block(block, _NO_LABELS)
        self._loop = outer

    @property
    def _exitable_loop(self) -> LoopBuilder | None:
        """The loop whose body we are directly in."""
        return self._loop if self._loop and self._loop.body is self._emit.builder.block else None

    def _run(self, statement: Statement, following: Labels) -> None:
        match statement:
            case Evaluate():
                self._evaluate(statement.expression)
            case Jump(label=label) if label not in following:
                self._storage.state.pending[label] = self._emit.constant(i1, -1)
                self._storage.state.live = False
            case Block():
                self._block(statement, following)
            case If():
                self._if([statement], 0, following)
            case Loop():
                self._repeat(statement, following)
            case _:
                pass

    def _block(self, block: Block, following: Labels) -> None:
        storage, outer, mark = self._storage, self._loop, None
        storage.declare(block.variables)
        if block.grows_stack:
            # An exit from the middle of this block would leave the stack grown.
            self._loop, mark = None, self._emit.build(op.StackSave(), storage.pointer).result
            storage.declared_in_memory += 1
        position, items = 0, block.items
        while position < len(items):
            start = position
            while position < len(items) and not isinstance(items[position], Label):
                position += 1
            statements, labels = items[start:position], list[Label]()
            while position < len(items) and isinstance(label := items[position], Label):
                labels.append(label)
                position += 1
            beyond = following if position == len(items) else _NO_LABELS
            self._stretch(statements, beyond.union(labels))
            for label in labels:
                storage.state.live |= storage.state.pending.pop(label, None) is not None
        if mark is not None:
            self._emit.build(op.StackRestore(mark), storage.pointer)
        self._loop = outer
        storage.forget(block.variables)

    def _stretch(self, items: Sequence[Statement], following: Labels) -> None:
        """Runs statements that have no label between them."""
        position = 0
        while position < len(items) and self._storage.state.live:
            step = self._guarded if self._storage.state.pending else self._step
            position = step(items, position, following)
            if loop := self._exitable_loop:
                loop.exit_for_pending_jumps()

    def _step(self, items: Sequence[Statement], position: int, following: Labels) -> int:
        """Runs one statement or more, and returns the position after them."""
        if isinstance(items[position], If):
            return self._if(items, position, following)
        self._run(items[position], following if position + 1 == len(items) else _NO_LABELS)
        return position + 1

    def _guarded(self, items: Sequence[Statement], position: int, following: Labels) -> int:
        """Runs statements unless a jump is on its way, up to the next one that may jump."""
        storage, flags = self._storage, self._storage.state.pending

        def run() -> None:
            nonlocal position
            storage.state.pending = {}
            while position < len(items) and storage.state.live and not storage.state.pending:
                position = self._step(items, position, following)

        def skip() -> None:
            storage.state.live = False
            if len(flags) == 1:
                storage.state.pending = dict.fromkeys(flags, self._emit.constant(i1, -1))

        branch(
            self._emit, storage, self._emit.negation(self._emit.any_of(flags.values())), run, skip
        )
        return position

    def _if(self, items: Sequence[Statement], position: int, following: Labels) -> int:
        statement, emit, end = items[position], self._emit, position + 1
        assert isinstance(statement, If)
        earlier = emit.move_to(statement.at)
        condition, arms = self._test(statement.condition), [statement.taken, statement.other]
        after = following if end == len(items) else _NO_LABELS
        loop = self._exitable_loop
        leaves = [loop and not arm.completes and arm.jumps <= loop.loop.jumps for arm in arms]
        if (known := constant_of(condition)) is not None:
            self._run(arms[not known], after)
        elif loop and any(leaves):
            leaving, staying = arms if leaves[0] else arms[::-1]
            condition = condition if leaves[0] else emit.negation(condition)
            loop.exit_through(condition, partial(self._run, leaving, loop.following))
            self._run(staying, after)
        else:
            rest: Sequence[Statement] = ()
            if arms[0].completes != arms[1].completes and emit.depth < _DEEPEST_ELSE:
                rest, after, end = items[end:], following, len(items)
            sides = [[arm, *rest] if arm.completes else [arm] for arm in arms]
            taken, other = (partial(self._stretch, side, after) for side in sides)
            branch(emit, self._storage, condition, taken, other)
        emit.move_to(earlier)
        return end

    def _repeat(self, statement: Loop, following: Labels) -> None:
        earlier, outer = self._emit.move_to(statement.at), self._loop
        loop = self._loop = LoopBuilder(self._emit, self._storage, statement, following)
        with self._emit.nested(loop.body):
            self._stretch([statement.body], _NO_LABELS)
        self._loop = outer
        loop.finish()
        self._emit.move_to(earlier)
