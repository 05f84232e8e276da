"""The folds that xDSL's `canonicalize` finds on our ops, and that `vd-simplify` runs too."""

from __future__ import annotations

from xdsl.ir import Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern, op_type_rewrite_pattern
from xdsl.rewriter import InsertPoint

from vdialects.dialects import vloop
from vdialects.dialects.kinds import bank_of, kind_of_type
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.algebra import ALGEBRA, AT_ANY_WIDTH
from vdialects.transforms.rewriting.driver import simplified
from vdialects.transforms.rewriting.xdsl_patterns import Replacement, Replacing

_PATTERN_DEPTH = 3


class FoldComputation(Replacing):
    """Computes constants, and applies the identities of `ALGEBRA`."""

    def replacement(self, op: Operation) -> Replacement | None:
        if not isinstance(op, Primitive):
            return None
        values = (*op.operands, *op.results)
        # The new ops would have no bank, and no register.
        if any(bank_of(value) or kind_of_type(value.type) is None for value in values):
            return None
        if any(_sees_open_width(value, _PATTERN_DEPTH) for value in values):
            return AT_ANY_WIDTH.replacement(op)
        return simplified(op, ALGEBRA)


def _sees_open_width(value: SSAValue, depth: int) -> bool:
    """Until `vd-import`, an `index` or a bare pointer may yet have 32 bits or 64."""
    kind, source = kind_of_type(value.type), value.owner
    if kind is None or kind.portable:
        return True
    inputs = source.operands if depth and isinstance(source, Primitive) else ()
    return any(_sees_open_width(each, depth - 1) for each in inputs)


class TakeKnownArm(RewritePattern):
    """The condition is a constant, or one around it has tested the same."""

    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: vloop.IfOp, rewriter: PatternRewriter) -> None:
        if (known := _known_condition(op)) is not None:
            _replace_with_body(op, vloop.yield_of(op.arms[0 if known else 1]), (), rewriter)


def _known_condition(op: vloop.IfOp) -> int | None:
    inner: Operation = op
    while parent := inner.parent_op():
        if isinstance(parent, vloop.IfOp) and parent.condition is op.condition:
            return inner.parent is parent.arms[0]
        inner = parent
    return constant_of(op.condition)


def _replace_with_body(
    op: Operation, end: vloop.YieldOp, arguments: tuple[SSAValue, ...], rewriter: PatternRewriter
) -> None:
    assert end.parent is not None
    rewriter.inline_block(end.parent, InsertPoint.before(op), arguments)
    rewriter.replace(op, [], end.values)
    rewriter.erase(end)


class DropUntakenExit(RewritePattern):
    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: vloop.ExitOp, rewriter: PatternRewriter) -> None:
        if constant_of(op.condition) == 0:
            rewriter.erase(op)


class RemoveShortLoop(RewritePattern):
    """One that makes no trip, or exactly one."""

    @op_type_rewrite_pattern
    def match_and_rewrite(self, loop: vloop.CountedLoop, rewriter: PatternRewriter) -> None:
        start, end = constant_of(loop.start), constant_of(loop.end)
        step = constant_of(loop.step) if isinstance(loop, vloop.ForOp) else None
        if loop.start is loop.end or (start is not None and start == end):
            rewriter.replace(loop, [], loop.inits)
        elif start is not None and step is not None and start + step == end and not loop.exits:
            _replace_with_body(loop, loop.terminator, (loop.start, *loop.inits), rewriter)


class ForwardUnchangedValues(RewritePattern):
    """What a loop carries without changing it is its first value."""

    @op_type_rewrite_pattern
    def match_and_rewrite(self, loop: vloop.LoopBase, rewriter: PatternRewriter) -> None:
        for position, (carried, init) in enumerate(zip(loop.carried, loop.inits)):
            if loop.terminator.values[position] in (carried, init):
                if isinstance(loop, vloop.CountedLoop) and not loop.exits:
                    rewriter.replace_all_uses_with(loop.results[position], init)
                rewriter.replace_all_uses_with(carried, init)


class Canonicalize(RewritePattern):
    """The first of these folds that applies."""

    PATTERNS = (
        TakeKnownArm(),
        DropUntakenExit(),
        RemoveShortLoop(),
        ForwardUnchangedValues(),
        FoldComputation(),
    )

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        for pattern in self.PATTERNS:
            pattern.match_and_rewrite(op, rewriter)
            if rewriter.has_done_action:
                return
