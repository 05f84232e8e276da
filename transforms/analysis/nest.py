"""A loop and the loops inside it, if any: their trip counts, and how each address moves."""

from __future__ import annotations

from functools import cached_property
from typing import TypeGuard

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import constant_of, producer
from vdialects.dialects.quick_ops import ops_with_regions
from vdialects.transforms.analysis.accesses import (
    Access,
    accesses_of,
    is_canonical,
    is_invariant,
    loop_around,
    loops_down_to,
)
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials

_STEEPEST_BOUND = 64
"""How fast a trip count may grow with an outer index, so that its greatest value cannot wrap."""


def loops_in(parent: Operation) -> list[vloop.LoopBase]:
    """From the outside in, so that in reverse each comes after those inside it."""
    return [op for op in ops_with_regions(parent) if isinstance(op, vloop.LoopBase)]


def children_of(parent: Operation) -> list[vloop.LoopBase]:
    """The outermost loops inside a loop or a function."""
    return [inner for inner in loops_in(parent) if loop_around(inner) is parent]


def is_plain(loop: Operation) -> TypeGuard[vloop.ForOp]:
    """Whether it counts its iterations, and runs them all."""
    return isinstance(loop, vloop.ForOp) and is_canonical(loop) and not loop.exits


def known_trips(loop: vloop.LoopBase) -> int | None:
    end = constant_of(loop.end) if is_plain(loop) else None
    return None if end is None else kind_of(loop.operands[1]).unsigned(end)


class Nest:
    def __init__(self, root: vloop.LoopBase) -> None:
        self.root, self.polynomials = root, Polynomials()
        self.loops: list[vloop.LoopBase] = [root, *loops_in(root)]

    @cached_property
    def accesses(self) -> list[Access]:
        assert isinstance(self.root, vloop.CountedLoop)
        return accesses_of(self.root, self.polynomials)

    @cached_property
    def spine(self) -> tuple[vloop.LoopBase, ...]:
        """The loops from the root to the one that does most of the work."""
        return max(map(self.path, self.loops), key=lambda path: (len(path), len(path[-1].body.ops)))

    def path(self, loop: vloop.LoopBase) -> tuple[vloop.LoopBase, ...]:
        """The loops from the root to this one."""
        return loops_down_to(loop.terminator, self.root)

    def accesses_in(self, loop: vloop.LoopBase) -> list[Access]:
        return [access for access in self.accesses if loop in access.loops]

    def is_dense(self, op: Operation) -> bool:
        """Whether it happens for every combination of the indices, or for none."""
        while op is not self.root and (parent := op.parent_op()):
            control = parent.operands[: 1 if isinstance(parent, vloop.IfOp) else 2]
            if not (isinstance(parent, vloop.IfOp) or is_plain(parent)):
                return False
            if not all(is_invariant(value, self.root) for value in control):
                return False
            op = parent
        return True

    def most_trips(self, loop: vloop.LoopBase, kind: Kind) -> Polynomial | None:
        """A bound for the whole nest, which holds if the loop runs at all."""
        assert isinstance(loop, vloop.ForOp)
        trips = if_positive(loop.end, kind, self.polynomials)
        for outer in reversed(self.path(loop)[:-1]):
            parts = trips.split_on(outer.body.args[0]) if is_plain(outer) else None
            if parts is None or not parts[1].terms:
                continue
            trips, slope = parts[0], parts[1].constant
            if slope is None or abs(slope) > _STEEPEST_BOUND:
                return None
            if slope > 0:
                if (outer_trips := self.most_trips(outer, kind)) is None:
                    return None
                trips += (outer_trips - 1) * slope
        return trips if all(is_invariant(value, self.root) for value in trips.values) else None


def if_positive(trips: SSAValue, kind: Kind, polynomials: Polynomials) -> Polynomial:
    """A trip count, without the clamp at zero that counting a loop has put around its bounds."""

    def span(high: SSAValue, low: SSAValue, opcode: o.Opcode) -> Polynomial:
        ends = [polynomials.extended(v, kind, opcode.reads_as) for v in (high, low)]
        return ends[0] - ends[1]

    if widened := producer(trips, o.ZExt):
        return if_positive(widened.inputs[0], kind, polynomials)
    choice = producer(trips, o.Select)
    test = producer(choice.inputs[0], o.SLe, o.ULe) if choice else None
    if choice and test and constant_of(choice.inputs[2]) == 0:
        low, high = test.inputs
        counted, first, last = map(polynomials.of, (choice.inputs[1], low, high))
        if (counted - last + first).constant == 1:
            return span(high, low, test.opcode) + 1
    difference = producer(trips, o.Sub, o.Add)
    if clamp := producer(difference.inputs[0] if difference else trips, o.SMax, o.UMax):
        taken = polynomials.of(clamp.result) - polynomials.of(trips)
        for high, low in (clamp.inputs, clamp.inputs[::-1]):
            if taken == polynomials.of(low):
                return span(high, low, clamp.opcode)
    return polynomials.extended(trips, kind, "unsigned")
