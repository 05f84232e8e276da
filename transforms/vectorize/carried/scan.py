"""An integer sum, maximum or the like whose partial results are used too."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.ir import BlockArgument, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.slices import dependents
from vdialects.transforms.rewriting.editing import erase_dead, replace, users
from vdialects.transforms.rewriting.folding import identity_of
from vdialects.transforms.vectorize.body import Body
from vdialects.transforms.vectorize.carried.carried import Carried
from vdialects.transforms.vectorize.carried.recurrence import pass_on_last_lane

_STARTS_FROM_ZERO = (o.Add, o.Xor, o.Or, o.UMax)
_COMBINERS = (*_STARTS_FROM_ZERO, o.And, o.SMin, o.SMax, o.UMin)
_MOST_STEPS = 16


@dataclass(frozen=True)
class Scan(Carried):
    name, holds_up = "scan", True

    addition: Primitive
    addend: SSAValue

    @property
    def source(self) -> SSAValue:
        return self.addend

    def step(self, body: Body) -> None:
        b, combiner = body.builder_after(body.incoming(self.position)), self.addition.opcode
        addend, before = body.vectors[self.addend], body.loop.carried[self.position]
        current = b(combiner(running_totals(b, body, combiner, addend), body.splat(b, before)))
        pass_on_last_lane(b, body, self.position, current)
        body.replace(self.addition.result, current)
        previous = o.Sub(current, addend) if combiner is o.Add else o.SlideIn(current, before)
        body.set_incoming(self.position, b(previous))


def find_scan(position: int, carried: BlockArgument, following: SSAValue) -> Scan | None:
    addition = producer(following, *_COMBINERS)
    if addition is None or addition.inputs.count(carried) != 1 or addition.kind.bits == 1:
        return None
    return Scan(position, addition, addition.inputs[addition.inputs[0] is carried])


def running_totals(b: Builder, body: Body, combiner: o.Opcode, vector: SSAValue) -> SSAValue:
    """Combines the vector with itself, moved up by 1, 2, 4 and so on. A loop serves longer ones."""
    kind, counter = kind_of(vector), kind_of(body.loop.index)
    likely_lanes = kind.vector_lanes.at(body.target.core.vscale)
    distances = [1 << step for step in range(likely_lanes.bit_length() - 1)]
    if not body.target.vectors.permutes:
        identity = b.pattern(identity_of(combiner, kind), kind.element)
        for distance in distances:
            moved = vector
            for _ in range(distance):
                moved = b(o.SlideIn(moved, identity))
            vector = b(combiner(vector, moved))
        return vector
    if kind.bits < 16:
        # Byte lanes could not name each other in the longest vectors.
        wide = b.resize(vector, 16, signed=combiner.reads_as == "signed")
        return b(o.Trunc(running_totals(b, body, combiner, wide)), kind)

    def add_moved(totals: SSAValue, distance: SSAValue) -> SSAValue:
        # An index below zero wraps to one past the last lane, which gives 0. The other combiners
        # take lane 0 again, which changes nothing.
        moved = b(o.Splat(b.resize(distance, kind.bits, signed=False), mask=None), kind)
        subtract = o.Sub if combiner in _STARTS_FROM_ZERO else o.USubSat
        sources = subtract(b(o.Step(mask=None), kind), moved, mask=None)
        return b(combiner(totals, o.Permute(totals, sources)))

    for distance in distances:
        vector = add_moved(vector, b(distance, counter))
    if not kind.vector_lanes.scalable:
        return vector
    lanes = b.lane_count(kind.vector_lanes, counter)
    loop = b.insert(vloop.LoopOp([vector, b(likely_lanes, counter)], [vector.type]))
    totals, distance = loop.carried
    with b.inside(loop.body):
        b.insert(vloop.ExitOp(b(o.ULe(lanes, distance)), totals))
        b.insert(vloop.YieldOp(add_moved(totals, distance), b(o.Add(distance, distance))))
    return loop.results[0]


def add_in_one_step(loop: vloop.ForOp, position: int) -> None:
    """For a flat body. Only a value that is also read needs that, to be a scan."""
    counter, last = loop.carried[position], producer(loop.terminator.operands[position])
    if last is None or not last.kind.is_integer or last.kind.bits == 1:
        return
    moved = dependents([counter], loop.body.ops)
    steps = _steps_to(last.result, counter, moved)
    readers = [user for value in (counter, *(op.result for op in steps)) for user in users(value)]
    is_read = sum(user not in steps for user in readers) > 1
    if is_read and (len(steps) > 1 or (steps and last.opcode is not o.Add)):
        b = Builder.before(last)
        replace(last, [b(o.Add(counter, _added(b, last.result, counter, moved)))])
        erase_dead(reversed(steps))


def _steps_to(value: SSAValue, counter: SSAValue, moved: set[SSAValue]) -> list[Primitive]:
    """The selects, sums and differences that make `value` of `counter`, or none."""
    steps, pending = list[Primitive](), [value]
    while pending:
        if (value := pending.pop()) is counter:
            continue
        op = producer(value, o.Select, o.Add, o.Sub)
        if op is None or len(steps) == _MOST_STEPS:
            return []
        shapes = {o.Select: [[1, 2]], o.Add: [[0], [1]], o.Sub: [[0]]}[op.opcode]
        if (links := [at for at, each in enumerate(op.inputs) if each in moved]) not in shapes:
            return []
        steps.append(op)
        pending += (op.inputs[at] for at in links)
    return steps


def _added(b: Builder, value: SSAValue, counter: SSAValue, moved: set[SSAValue]) -> SSAValue:
    if (op := producer(value)) is None or value is counter:
        return b(0, kind_of(counter))
    return b(op.opcode(*(_added(b, v, counter, moved) if v in moved else v for v in op.inputs)))
