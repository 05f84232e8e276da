"""What a vector loop can do with each value that passes from one iteration to the next."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.ir import BlockArgument, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.loops.surgery import position_of
from vdialects.transforms.rewriting.editing import users
from vdialects.transforms.targets.target import DotShape
from vdialects.transforms.vectorize.choices import Choice
from vdialects.transforms.vectorize.cursors import Cursor
from vdialects.transforms.vectorize.scans import COMBINERS

_IDENTITIES: dict[o.Opcode, int | float] = {o.Add: 0, o.Xor: 0, o.Mul: 1, o.FAdd: -0.0, o.FMul: 1.0}
_SAME_AS = {o.Sub: o.Add, o.FSub: o.FAdd, o.Fma: o.FAdd, o.SDot: o.Add, o.UDot: o.Add}


@dataclass(frozen=True)
class Reduction:
    """Each lane accumulates on its own, and the lanes are combined after the loop."""

    combiner: o.Opcode
    dot: DotShape | None = None

    @property
    def identity(self) -> int | float | None:
        """None if combining a value twice does no harm: then the start value fills every lane."""
        return _IDENTITIES.get(self.combiner)


@dataclass(frozen=True)
class OrderedSum:
    """A sum of floats that takes the lanes one after the other, in each iteration."""


@dataclass(frozen=True)
class Recurrence:
    """A value of the previous iteration that does not depend on itself."""


@dataclass(frozen=True)
class RunningTotal:
    """An integer sum, maximum or the like whose partial results are used too."""

    addition: Primitive
    addend: SSAValue


Carried = Reduction | OrderedSum | Recurrence | RunningTotal | Choice | Cursor


def classify(
    loop: vloop.ForOp, carried: BlockArgument, guards: set[SSAValue], dot: DotShape | None
) -> Carried | str:
    """For a flat body. A recurrence that does depend on itself is found when the body is ordered.

    A string says what would make it a reduction.
    """
    following = loop.terminator.operands[position_of(loop, carried)]
    additions = _chain(loop, carried, guards)
    if additions is None or following is carried or following not in additions:
        return _with_partial_results(carried, following)
    links = tuple(v.owner for v in additions if isinstance(v.owner, Primitive))
    steps = [op for op in links if op.opcode is not o.Select]
    combiners = {_SAME_AS.get(op.opcode, op.opcode) for op in steps}
    if len(combiners) != 1 or not _is_closed(loop, additions, following):
        return _with_partial_results(carried, following)
    (combiner,) = combiners
    if combiner in (o.FAdd, o.FMul) and not all("reassoc" in op.flags for op in steps):
        in_order = combiner is o.FAdd and additions[following] == 1
        if in_order and all(op.opcode is not o.Fma for op in steps):
            return OrderedSum()
        return "--reassociate or --fast-math would allow that"
    is_known = combiner in o.REDUCTIONS or combiner in _IDENTITIES
    return (
        Reduction(combiner, dot) if is_known and not kind_of(carried).is_pointer else Recurrence()
    )


def _with_partial_results(carried: BlockArgument, following: SSAValue) -> Carried:
    addition = producer(following, *COMBINERS)
    if addition is None or addition.inputs.count(carried) != 1 or addition.kind.bits == 1:
        return Recurrence()
    return RunningTotal(addition, addition.inputs[addition.inputs[0] is carried])


def _chain(
    loop: vloop.ForOp, carried: BlockArgument, guards: set[SSAValue]
) -> dict[SSAValue, int] | None:
    """All that is computed from `carried`, with the most steps to it, if each op is a step."""
    steps: dict[SSAValue, int] = {carried: 0}
    reached = set(users(carried))
    for op in loop.body.ops:
        if op not in reached or not isinstance(op, Primitive):
            continue
        positions = [index for index, value in enumerate(op.operands) if value in steps]
        if not op.results or op.result in guards or positions not in _linking_positions(op):
            return None
        most = max(steps[op.operands[index]] for index in positions)
        steps[op.result] = most + (op.opcode is not o.Select)
        reached.update(users(op.result))
    return steps


def _linking_positions(op: Primitive) -> list[list[int]]:
    if op.opcode is o.Select:
        return [[1, 2]]
    if op.opcode is o.Fma:
        return [[2]]
    return [[0], [1]] if op.opcode.commutes else [[0]]


def _is_closed(loop: vloop.ForOp, chain: dict[SSAValue, int], following: SSAValue) -> bool:
    """Whether no partial result is passed on as another carried value."""
    return [value for value in loop.terminator.operands if value in chain] == [following]
