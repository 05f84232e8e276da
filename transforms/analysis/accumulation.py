"""Carried values that a loop only ever combines with others, by one operation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.ir import BlockArgument, OpResult, SSAValue, Use

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive

_SAME_AS = {o.Sub: o.Add, o.FSub: o.FAdd, o.Fma: o.FAdd, o.FDot: o.FAdd}
_SAME_AS |= dict.fromkeys((o.SDot, o.UDot, o.USDot), o.Add)
_SAME_AS |= o.COMBINERS


@dataclass(frozen=True)
class Accumulation:
    combiner: o.Opcode
    steps: list[Primitive]
    """The ops that combine, without those that only choose between partial results."""
    values: dict[SSAValue, None]
    """The partial results, in inner loops and conditions too."""

    @property
    def is_associative(self) -> bool:
        rounds = self.combiner in (o.FAdd, o.FMul)
        return not rounds or all("reassoc" in op.flags for op in self.steps)


def accumulation_of(loop: vloop.LoopBase, carried: BlockArgument) -> Accumulation | None:
    """None if a partial result has any other use."""
    position = loop.carried.index(carried)
    following, pending = loop.terminator.operands[position], list[SSAValue]([carried])
    values: dict[SSAValue, None] = {carried: None}
    for value in pending:
        if not value.uses:
            return None
        for use in value.uses:
            is_passed_on = use.operation is loop.terminator and use.index == position
            if (reached := () if is_passed_on else _reached_by(use, loop)) is None:
                return None
            pending += (each for each in reached if each not in values)
            values |= dict.fromkeys(reached)
    if following not in values or not all(_is_a_link(value, values) for value in pending[1:]):
        return None
    links = (value.owner for value in pending if isinstance(value.owner, Primitive))
    steps = [op for op in links if isinstance(op, Primitive) and op.opcode is not o.Select]
    combiners = {_SAME_AS.get(op.opcode, op.opcode) for op in steps}
    if len(combiners) != 1 or not combiners <= {*o.REDUCTIONS, o.Mul, o.FMul, o.UAddSat}:
        return None
    return None if kind_of(carried).is_pointer else Accumulation(combiners.pop(), steps, values)


def _reached_by(use: Use, outermost: vloop.LoopBase) -> Sequence[SSAValue] | None:
    op, parent, at = use.operation, use.operation.parent_op(), use.index
    if isinstance(op, Primitive):
        return op.results or None
    if isinstance(op, vloop.LoopBase) and at >= op.CONTROL_OPERANDS:
        return _passing(op, at - op.CONTROL_OPERANDS)
    if parent is None or parent is outermost:
        return None
    if isinstance(op, vloop.YieldOp):
        return _passing(parent, at) if isinstance(parent, vloop.LoopBase) else [parent.results[at]]
    return [parent.results[at - 1]] if isinstance(op, vloop.ExitOp) and at else None


def _passing(loop: vloop.LoopBase, position: int) -> list[SSAValue]:
    is_counted = isinstance(loop, vloop.CountedLoop)
    return [loop.carried[position], *([loop.results[position]] if is_counted else [])]


def _is_a_link(value: SSAValue, values: dict[SSAValue, None]) -> bool:
    """Whether it is one partial result plus something else, or one of several partial results."""
    op = value.op if isinstance(value, OpResult) else value.owner.parent_op()
    if isinstance(op, Primitive):
        linked = [position for position, each in enumerate(op.operands) if each in values]
        either = [[0], [1]] if op.opcode.commutes else [[0]]
        return linked in {o.Select: [[1, 2]], o.Fma: [[2]]}.get(op.opcode, either)
    assert isinstance(value, OpResult | BlockArgument)
    if isinstance(op, vloop.IfOp):
        return all(vloop.yield_of(arm).operands[value.index] in values for arm in op.arms)
    assert isinstance(op, vloop.LoopBase)
    if isinstance(value, BlockArgument):
        at = op.carried.index(value)
        return op.inits[at] in values and op.terminator.operands[at] in values
    counted = [op.carried[value.index]] if isinstance(op, vloop.CountedLoop) else []
    return all(each in values for each in (*counted, *(e.values[value.index] for e in op.exits)))
