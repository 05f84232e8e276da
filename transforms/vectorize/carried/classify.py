"""Finds the kind of each value that a loop carries."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.transforms.analysis.accumulation import Accumulation, accumulation_of
from vdialects.transforms.analysis.refusal import Reason, Refusal, names_of
from vdialects.transforms.analysis.slices import dependents
from vdialects.transforms.target.dots import DotShape
from vdialects.transforms.target.vectors import Vectors
from vdialects.transforms.vectorize.carried.carried import Carried
from vdialects.transforms.vectorize.carried.held import find_held
from vdialects.transforms.vectorize.carried.linear import find_linear
from vdialects.transforms.vectorize.carried.recurrence import Recurrence
from vdialects.transforms.vectorize.carried.reduction import Dot, OrderedSum, Reduction
from vdialects.transforms.vectorize.carried.scan import add_in_one_step, find_scan
from vdialects.transforms.vectorize.carried.selection import find_selections


def classify(
    loop: vloop.ForOp,
    guards: set[SSAValue],
    dots: Mapping[int, DotShape],
    known: Iterable[Carried],
    vectors: Vectors,
) -> list[Carried]:
    """For a flat body. `known` are those that had to be found while it had its conditions."""
    found = {each.position: each for each in known}
    others = [position for position in range(len(loop.carried)) if position not in found]
    for position in others:
        add_in_one_step(loop, position)
    for position in others:
        if accumulation := accumulation_of(loop, loop.carried[position]):
            found[position] = _reduction(loop, position, accumulation, dots.get(position))
    others = [position for position in others if position not in found]
    # A minimum or maximum whose comparison also decides other values is not a reduction.
    for selection in find_selections(loop, others, guards):
        found[selection.position] = selection
        others = [at for at in others if at not in (*selection.members, *selection.indices)]
    for linear in find_linear(loop, others, guards, vectors):
        found[linear.position] = linear
        others = [at for at in others if at not in (linear.position, linear.partner)]
    for position in others:
        carried, following = loop.carried[position], loop.terminator.operands[position]
        own = find_scan(position, carried, following) or find_held(loop, position)
        found[position] = own or Recurrence(position, following)
    return [found[position] for position in sorted(found)]


def _reduction(
    loop: vloop.ForOp, position: int, found: Accumulation, dot: DotShape | None
) -> Carried:
    is_flat = all(op.parent is loop.body for op in found.steps)
    if is_flat and dot is not None:
        return Dot(position, found.combiner, dot, tuple(found.steps))
    if is_flat and found.is_associative:
        return Reduction(position, found.combiner)
    if is_flat and _adds_once(loop, found):
        return OrderedSum(position)
    name = names_of([loop.carried[position]], "a carried value")
    reason = Reason.FEEDBACK if found.is_associative else Reason.ORDERED
    raise Refusal(reason, found.steps[-1], value=name)


def _adds_once(loop: vloop.ForOp, found: Accumulation) -> bool:
    """Whether no way through an iteration has two additions."""
    added = dependents((op.result for op in found.steps), loop.body.ops)
    return all(op.opcode in (o.FAdd, o.FSub) and added.isdisjoint(op.inputs) for op in found.steps)
