"""Lets a loop that takes over a range from another start from the pointers that it left."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from xdsl.ir import Operation, OpResult, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.transforms.loops.surgery import add_result


class Handover:
    def __init__(self) -> None:
        self._left: dict[tuple[Hashable, SSAValue], SSAValue] = {}

    def leave(self, what: Hashable, index: SSAValue, value: SSAValue) -> None:
        """`value` is `what` at this index."""
        self._left[what, index] = value

    def take(
        self,
        b: Builder,
        what: Hashable,
        index: SSAValue,
        compute: Callable[[Builder, SSAValue], SSAValue],
    ) -> SSAValue:
        """`what` at this index, which `compute` gives on the paths where no loop has left it."""
        if (left := self._visible(b, what, index)) is not None:
            return left
        arms = _arms_giving(index)
        if not any(self._is_left(inner, what, given) for inner, given in arms):
            return compute(b, index)
        choice = index.owner
        assert isinstance(choice, vloop.IfOp)
        return add_result(choice, [self.take(inner, what, given, compute) for inner, given in arms])

    def _visible(self, b: Builder, what: Hashable, index: SSAValue) -> SSAValue | None:
        left = self._left.get((what, index))
        home = left.op.parent if isinstance(left, OpResult) else None
        return left if home is not None and home.is_ancestor(b.block) else None

    def _is_left(self, b: Builder, what: Hashable, index: SSAValue) -> bool:
        return self._visible(b, what, index) is not None or any(
            self._is_left(inner, what, given) for inner, given in _arms_giving(index)
        )


def remaining(b: Builder, loop: vloop.CountedLoop) -> SSAValue:
    """The length of its range. If the loop before may be skipped, each path has its own."""
    choice, maker = loop.start.owner, loop.end.owner
    if not isinstance(choice, vloop.IfOp) or choice.parent is not loop.parent or maker is choice:
        return b(o.Sub(loop.end, loop.start))
    if (
        isinstance(maker, Operation)
        and maker.parent is loop.parent
        and choice.is_before_in_block(maker)
    ):
        return b(o.Sub(loop.end, loop.start))
    return add_result(
        choice, [end(o.Sub(loop.end, given)) for end, given in _arms_giving(loop.start)]
    )


def _arms_giving(value: SSAValue) -> list[tuple[Builder, SSAValue]]:
    """If it is the result of a condition, the end of each arm and what that yields for it."""
    if not (isinstance(value, OpResult) and isinstance(value.op, vloop.IfOp)):
        return []
    ends = map(vloop.yield_of, value.op.arms)
    return [(Builder.before(end), end.operands[value.index]) for end in ends]
