"""The two ways in which our rewrites are xDSL's `RewritePattern`s.

Our own drivers call the inner method, and spare themselves the walker's bookkeeping.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern

from vdialects.transforms.rewriting.editing import nested_ops


class Replacement(NamedTuple):
    values: Sequence[SSAValue]
    created: Sequence[Operation]
    """They stand before the op already."""


class Replacing(RewritePattern):
    """Builds what stands for one op, and leaves the rest to its driver."""

    @abstractmethod
    def replacement(self, op: Operation) -> Replacement | None: ...

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if (found := self.replacement(op)) is not None:
            for new in found.created:
                rewriter.handle_operation_insertion(new)
            rewriter.replace(op, [], found.values)


class Restructuring(RewritePattern):
    """Edits an op with regions, and what is around it. The walker hears of that afterwards."""

    @abstractmethod
    def matches(self, op: Operation) -> bool: ...

    @abstractmethod
    def restructure(self, op: Operation) -> None: ...

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if not self.matches(op):
            return
        scope = op
        while scope.name != "func.func" and (parent := scope.parent_op()):
            scope = parent
        before = dict.fromkeys(nested_ops(scope))
        self.restructure(op)
        after = dict.fromkeys(nested_ops(scope))
        for new in (each for each in after if each not in before):
            rewriter.handle_operation_insertion(new)
        # Removing an op makes the walker look at those that it used, so users go first.
        for gone in (each for each in reversed(before) if each not in after):
            rewriter.handle_operation_removal(gone)
        rewriter.has_done_action = True
