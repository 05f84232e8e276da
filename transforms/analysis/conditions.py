"""Conditions as sets of simple facts, in which opposite spellings of a test are the same."""

from __future__ import annotations

from typing import NamedTuple

from xdsl.ir import OpResult, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.primitive import constant_of, producer

OPPOSITES = {o.Eq: o.Ne, o.Ne: o.Eq, o.SLt: o.SLe, o.SLe: o.SLt, o.ULt: o.ULe, o.ULe: o.ULt}
"""Each comparison of integers, and the one that holds of the swapped sides where it does not."""
ORDERS = (o.SLt, o.SLe, o.ULt, o.ULe)
Literal = tuple[SSAValue, bool]
"""A condition or a mask, and whether it holds."""


class Fact(NamedTuple):
    """A comparison of two sides, or an `i1` on its own. Only integers have opposite comparisons."""

    test: o.Opcode | None
    sides: tuple[SSAValue, ...]
    holds: bool = True

    @property
    def negated(self) -> Fact:
        if self.test in ORDERS:
            return Fact(OPPOSITES[self.test], self.sides[::-1])
        return self._replace(holds=not self.holds)


def fact_of(condition: SSAValue, holds: bool) -> Fact:
    op = producer(condition)
    if op and op.opcode is o.Xor and constant_of(op.inputs[1]) == -1:
        return fact_of(op.inputs[0], not holds)
    if op and op.opcode is o.Ne:
        return Fact(o.Eq, tuple(op.inputs), not holds)
    if op and op.opcode in (*OPPOSITES, o.FLt, o.FLe) and "traps" not in op.flags:
        fact = Fact(op.opcode, tuple(op.inputs))
        return fact if holds else fact.negated
    return Fact(None, (condition,), holds)


def literals(value: SSAValue, holds: bool = True, lazily: bool = False) -> list[Literal]:
    """Together they say as much as that `value` holds, or does not. `lazily` takes `&&` apart."""
    if constant_of(value) == -holds:
        return []
    if (negation := producer(value, o.Xor)) and constant_of(negation.inputs[1]) == -1:
        return literals(negation.inputs[0], not holds, lazily)
    if both := producer(value, o.And if holds else o.Or):
        return [each for part in both.inputs for each in literals(part, holds, lazily)]
    if lazily and (choice := producer(value, o.Select)):
        condition, taken, other = choice.inputs
        for side, chosen, unchosen in ((True, taken, other), (False, other, taken)):
            if constant_of(unchosen) == -(not holds):
                return literals(condition, side, lazily) + literals(chosen, holds, lazily)
    return [(value, holds)]


def facts_of(condition: SSAValue, holds: bool) -> list[Fact]:
    return [fact_of(*each) for each in literals(condition, holds)]


def choice_of(value: SSAValue) -> tuple[SSAValue, ...] | None:
    """The condition and the two values of a select, or of a result of an `if`."""
    if isinstance(op := value.owner, vloop.IfOp) and isinstance(value, OpResult):
        return op.condition, *(vloop.yield_of(arm).values[value.index] for arm in op.arms)
    select = producer(value, o.Select)
    return tuple(select.inputs) if select else None
