"""Which values differ between the iterations of a loop that run side by side."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import vloop
from vdialects.dialects.opcodes import AnyLane
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import operands_of
from vdialects.transforms.analysis.accesses import Affine
from vdialects.transforms.analysis.polynomial import Polynomial
from vdialects.transforms.rewriting.editing import nested_ops


def is_vote(op: Operation) -> bool:
    return isinstance(op, Primitive) and op.opcode is AnyLane


class Uniformity:
    """A value is uniform if it is the same in all those iterations that are still under way.

    So is a load from a uniform address, since they all do it at once. In a vector loop, `any` asks
    whether one of them still needs something, and is uniform too.
    """

    def __init__(self, loop: vloop.CountedLoop, varying: Iterable[SSAValue] = ()) -> None:
        self.index, self.varying = loop.index, {*loop.body.args, *varying}
        ops, known = list(nested_ops(loop)), 0
        while known < len(self.varying):
            known = len(self.varying)
            for op in ops:
                self.varying.update(self._varying_in(op))
            if not any(op.regions for op in ops):
                break

    def linear(self, polynomial: Polynomial) -> Affine | None:
        """Its form as base + stride * index, if both of these are uniform."""
        parts = polynomial.split_on(self.index)
        is_linear = parts and not self.any_varies([*parts[0].values, *parts[1].values])
        return Affine(*parts) if parts and is_linear else None

    def any_varies(self, values: Iterable[SSAValue]) -> bool:
        return not self.varying.isdisjoint(values)

    def diverges(self, op: Operation) -> bool:
        """Whether the iterations take different ways through a condition or a loop."""
        if isinstance(op, vloop.LoopBase):
            tests = (exit.condition for exit in op.exits)
            return self.any_varies((*operands_of(op)[: op.CONTROL_OPERANDS], *tests))
        return isinstance(op, vloop.IfOp) and op.condition in self.varying

    def _varying_in(self, op: Operation) -> Iterable[SSAValue]:
        if isinstance(op, vloop.IfOp):
            sources: list[Sequence[SSAValue]] = [vloop.yield_of(arm).values for arm in op.arms]
        elif isinstance(op, vloop.LoopBase):
            flows = zip(op.carried, op.inits, op.terminator.values)
            yield from [carried for carried, *values in flows if self.any_varies(values)]
            sources = [exit.values for exit in op.exits]
            if isinstance(op, vloop.ForOp):
                # A counted loop's results have the types of what it carries.
                sources.append(op.carried)
                pairs = zip(op.carried, op.results) if not self.diverges(op) else ()
                yield from [carried for carried, result in pairs if result in self.varying]
                yield from [op.index] if self.any_varies((op.start, op.step)) else []
        else:
            if self.any_varies(operands_of(op)) and not is_vote(op):
                yield from op.results
            return
        diverges, ends = self.diverges(op), zip(op.results, *sources)
        yield from [result for result, *values in ends if diverges or self.any_varies(values)]
