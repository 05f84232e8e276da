"""A loop nest as its plans see it: its loops, their trip counts, and how each address moves."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue

from vdialects.diagnostics import location_of
from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.kinds import Kind
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.accesses import is_access, is_canonical, is_invariant
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials
from vdialects.transforms.rewriting.editing import nested_ops

_STEEPEST_BOUND = 64
"""How fast a trip count may grow with an outer index, so that its greatest value cannot wrap."""


def loop_around(op: Operation) -> vloop.LoopBase | None:
    parent = op.parent_op()
    while isinstance(parent, vloop.IfOp):
        parent = parent.parent_op()
    return parent if isinstance(parent, vloop.LoopBase) else None


def loops_in(parent: Operation) -> list[vloop.LoopBase]:
    """From the outside in."""
    return [op for op in nested_ops(parent) if isinstance(op, vloop.LoopBase)]


def children_of(loop: vloop.LoopBase | None, within: Operation) -> list[vloop.LoopBase]:
    return [inner for inner in loops_in(within) if loop_around(inner) is loop]


def is_plain(loop: Operation) -> bool:
    """Whether it counts its iterations, and runs them all."""
    return isinstance(loop, vloop.ForOp) and is_canonical(loop) and not loop.exits


def name_of(loop: vloop.LoopBase) -> str:
    where = location_of(loop)
    return f"the loop at line {where.line}" if where else "another loop"


def base_of(address: SSAValue) -> SSAValue:
    while added := producer(address, o.PtrAdd):
        address = added.inputs[0]
    return address


@dataclass(frozen=True, eq=False)
class Place:
    """An access at `start` plus, for each loop around it, a stride times that loop's index."""

    op: Primitive
    loops: tuple[vloop.LoopBase, ...]
    """From the outside in."""
    start: Polynomial | None
    """None if the address is not of that form."""
    strides: dict[vloop.LoopBase, Polynomial]
    """Without those that are zero."""
    is_dense: bool
    """It happens for every combination of the indices, or for none."""

    @property
    def base(self) -> SSAValue:
        return base_of(self.op.address)

    @property
    def writes(self) -> bool:
        return not self.op.results

    @property
    def size(self) -> int:
        return self.op.memory_bytes


class Nest:
    def __init__(self, root: vloop.ForOp, index_kind: Kind) -> None:
        self.root, self.kind, self.polynomials = root, index_kind, Polynomials()
        self.loops: list[vloop.LoopBase] = [root, *loops_in(root)]
        accesses = (op for op in nested_ops(root) if isinstance(op, Primitive) and is_access(op))
        self.places = [self._place(op) for op in accesses]
        innermost = max(self.loops, key=lambda loop: (len(self.path(loop)), len(loop.body.ops)))
        self.spine = self.path(innermost)
        """The loops from the root to the one that does most of the work."""

    def path(self, op: Operation) -> tuple[vloop.LoopBase, ...]:
        """The loops from the root to `op`, with `op` if it is one."""
        loop = op if isinstance(op, vloop.LoopBase) else loop_around(op)
        around = loop_around(loop) if loop and loop is not self.root else None
        assert loop is not None
        return (*(self.path(around) if around else ()), loop)

    def places_in(self, loop: vloop.LoopBase) -> list[Place]:
        return [place for place in self.places if loop in place.loops]

    def is_fixed(self, polynomial: Polynomial) -> bool:
        return all(is_invariant(value, self.root) for value in polynomial.values)

    def _place(self, op: Primitive) -> Place:
        loops, start = self.path(op), self.polynomials.of(op.address)
        strides: dict[vloop.LoopBase, Polynomial] = {}
        for loop in loops:
            counts = isinstance(loop, vloop.ForOp) and is_canonical(loop)
            if counts and (parts := start.split_on(loop.body.args[0])) and parts[1].terms:
                start, strides[loop] = parts
        is_affine = all(map(self.is_fixed, (start, *strides.values())))
        return Place(op, loops, start if is_affine else None, strides, self._is_dense(op))

    def _is_dense(self, op: Operation) -> bool:
        while op is not self.root:
            parent = op.parent_op()
            assert parent is not None
            control = parent.operands[: 1 if isinstance(parent, vloop.IfOp) else 2]
            if not (isinstance(parent, vloop.IfOp) or is_plain(parent)):
                return False
            if not all(is_invariant(value, self.root) for value in control):
                return False
            op = parent
        return True

    def most_trips(self, loop: vloop.LoopBase) -> Polynomial | None:
        """A bound for the whole nest, which holds if the loop runs at all."""
        assert isinstance(loop, vloop.ForOp)
        trips = self._if_positive(loop.end)
        for outer in reversed(self.path(loop)[:-1]):
            parts = trips.split_on(outer.body.args[0]) if is_plain(outer) else None
            if parts is None or not parts[1].terms:
                continue
            trips, slope = parts[0], parts[1].constant
            if slope is None or abs(slope) > _STEEPEST_BOUND:
                return None
            if slope > 0:
                if (outer_trips := self.most_trips(outer)) is None:
                    return None
                trips += (outer_trips - 1) * slope
        return trips if self.is_fixed(trips) else None

    def _if_positive(self, trips: SSAValue) -> Polynomial:
        """Leaves out the clamp at zero that counting a loop has put around its bounds."""

        def span(high: SSAValue, low: SSAValue, opcode: o.Opcode) -> Polynomial:
            ends = [self.polynomials.extended(v, self.kind, opcode.reads_as) for v in (high, low)]
            return ends[0] - ends[1]

        if widened := producer(trips, o.ZExt):
            return self._if_positive(widened.inputs[0])
        choice = producer(trips, o.Select)
        test = producer(choice.inputs[0], o.SLe, o.ULe) if choice else None
        if choice and test and constant_of(choice.inputs[2]) == 0:
            low, high = test.inputs
            counted, first, last = map(self.polynomials.of, (choice.inputs[1], low, high))
            if (counted - last + first).constant == 1:
                return span(high, low, test.opcode) + 1
        difference = producer(trips, o.Sub, o.Add)
        if clamp := producer(difference.inputs[0] if difference else trips, o.SMax, o.UMax):
            taken = self.polynomials.of(clamp.result) - self.polynomials.of(trips)
            for high, low in (clamp.inputs, clamp.inputs[::-1]):
                if taken == self.polynomials.of(low):
                    return span(high, low, clamp.opcode)
        return self.polynomials.extended(trips, self.kind, "unsigned")
