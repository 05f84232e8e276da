"""Changes the order of loops that are nested perfectly."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from xdsl.ir import Block, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import is_access, is_invariant
from vdialects.transforms.analysis.accumulation import accumulation_of
from vdialects.transforms.analysis.aliasing import in_different_objects
from vdialects.transforms.analysis.nest import is_plain
from vdialects.transforms.analysis.overlap import all_of
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.origins import in_strips, repeat_like
from vdialects.transforms.loops.surgery import Copy, Values, only_if
from vdialects.transforms.rewriting.editing import nested_ops, replace, users, writes

Copies = list[Copy]
Loops = Sequence[vloop.ForOp]


class Band:
    """Loops with nothing between them that could not be done again in the innermost one."""

    def __init__(self, loops: Sequence[vloop.LoopBase]) -> None:
        self.loops = [loop for loop in loops if is_plain(loop)]
        for loop in loops:
            if loop not in self.loops or not is_invariant(loop.operands[1], loops[0]):
                raise Refusal(Reason.NOT_RECTANGULAR, loop)
        self.between: list[Primitive] = []
        self.guards: list[SSAValue] = []
        for outer, inner in pairwise(loops):
            self._descend(outer.body, inner)
            _require_threaded(outer, inner)
        _require_any_order(self.loops[-1])

    def _descend(self, block: Block, inner: vloop.LoopBase) -> None:
        *before, last, _ = block.ops
        for op in before:
            if not isinstance(op, Primitive) or not op.results:
                raise Refusal(Reason.BETWEEN_LOOPS, op)
            self.between.append(op)
        if last is inner:
            return
        is_guard = isinstance(last, vloop.IfOp) and not last.results and len(last.arms[1].ops) == 1
        is_around = is_guard and last.is_ancestor(inner)
        if not (is_around and is_invariant(last.operands[0], self.loops[0])):
            raise Refusal(Reason.BETWEEN_LOOPS, last)
        self.guards.append(last.operands[0])
        self._descend(last.regions[0].block, inner)

    def reorder(self, order: Sequence[vloop.ForOp], strip: int = 0) -> None:
        """The caller has seen to the dependences, other than those of the loads between loops.

        With `strip`, the first loop stays, and only that many of its iterations move inward at a
        time, unrolled.
        """
        outermost, innermost = self.loops[0], self.loops[-1]
        stores = [op for op in nested_ops(innermost) if isinstance(op, Primitive) and writes(op)]
        for load in filter(is_access, self.between):
            if not all(in_different_objects(load, store) for store in stores):
                raise Refusal(Reason.BETWEEN_LOOPS, load)
        if self.guards:
            surgery.guard(outermost)  # They may be poison where it does not run.
        b, inits = Builder.before(outermost), outermost.inits
        if strip:
            inward = partial(self._body, b, self.loops, [{}])
            build = partial(in_strips, b, outermost, strip, inward)
        else:
            build = partial(self._nest, b, order, [{}], inits)
        replace(outermost, only_if(b, all_of(b, self.guards), build, inits))

    def _nest(self, b: Builder, loops: Loops, copies: Copies, inits: Values) -> Values:
        """These loops around some copies of the body, each with its own values of other indices."""
        if loops:
            body = partial(self._body, b, loops, copies)
            return repeat_like(b, loops[0], loops[0].end, inits, body)
        innermost = self.loops[-1]
        for copy in copies:
            copy.update(zip(innermost.carried, inits))
            for op in (*self.between, *ops_of(innermost.body)[:-1]):
                surgery.clone_op(b, op, copy)
            inits = [copy.get(value, value) for value in innermost.terminator.values]
        return inits

    def _body(self, b: Builder, loops: Loops, copies: Copies, at: Values, inits: Values) -> Values:
        """What the first loop holds, `at` these indices."""
        copies = [copy | {loops[0].index: index} for copy in copies for index in at]
        return self._nest(b, loops[1:], copies, inits)


def _require_threaded(outer: vloop.LoopBase, inner: vloop.LoopBase) -> None:
    passes_in = inner.inits == outer.carried and all(users(v) == [inner] for v in outer.carried)
    if not passes_in or tuple(outer.terminator.values) != tuple(inner.results):
        raise Refusal(Reason.ORDER_MATTERS, outer)


def _require_any_order(loop: vloop.ForOp) -> None:
    """In another order, the partial sums may wrap."""
    for value in loop.carried:
        if (found := accumulation_of(loop, value)) is None or not found.is_associative:
            raise Refusal(Reason.ORDER_MATTERS, loop)
        for step in found.steps:
            step.flags -= o.WRAP_FLAGS
