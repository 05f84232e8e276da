"""A value that only some iterations replace, and that the loop also reads: `if (c) s = x`."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.slices import dependents
from vdialects.transforms.analysis.uniformity import Uniformity
from vdialects.transforms.vectorize.body import Body
from vdialects.transforms.vectorize.carried.carried import Carried
from vdialects.transforms.vectorize.carried.recurrence import pass_on_last_lane
from vdialects.transforms.vectorize.carried.scan import running_totals

_LANE_NUMBER_BITS = 16
"""Byte lanes could not name each other in the longest vectors."""


@dataclass(frozen=True)
class Held(Carried):
    """Each lane takes its value from the nearest lane up to it that has a new one."""

    name, holds_up = "held", True

    update: Primitive
    offer: Primitive
    """Like `update`, but it gives zero where that keeps the old value."""
    replaces_if: bool

    @property
    def source(self) -> SSAValue:
        return self.offer.result

    def step(self, body: Body) -> None:
        b, before = (
            body.builder_after(body.incoming(self.position)),
            body.loop.carried[self.position],
        )
        test, offered = body.vectors[self.offer.inputs[0]], body.vectors[self.offer.result]
        kind = kind_of(offered)
        is_narrow = kind.bits < _LANE_NUMBER_BITS
        data = b.resize(offered, _LANE_NUMBER_BITS, signed=False) if is_narrow else offered
        numbers = b(o.Add(b(o.Step(mask=None), kind_of(data).as_integer), 1, mask=None))
        marks = b(o.Select(test, numbers, 0) if self.replaces_if else o.Select(test, 0, numbers))
        latest = running_totals(b, body, o.UMax, marks)
        taken = b(o.Permute(data, b(o.Add(latest, -1))))
        taken = b(o.Trunc(taken), kind) if is_narrow else taken
        current = b(o.Select(o.Eq(latest, 0), body.splat(b, before), taken))
        pass_on_last_lane(b, body, self.position, current)
        body.replace(self.update.result, current)
        body.set_incoming(self.position, b(o.SlideIn(current, before)))


def find_held(loop: vloop.ForOp, position: int) -> Held | None:
    """For a flat body, to which it adds an op."""
    carried, update = loop.carried[position], producer(loop.terminator.operands[position], o.Select)
    if update is None or update.inputs[1:].count(carried) != 1:
        return None
    test, *sides = update.inputs
    new = sides[sides[0] is carried]
    is_number = update.kind.bits > 1 and not update.kind.is_pointer
    if not is_number or not dependents([carried], loop.body.ops).isdisjoint((test, new)):
        return None
    if Uniformity(loop).varying.isdisjoint((test, new)):
        return None
    b = Builder.before(update)
    offer = b.op(o.Select(test, *(new if side is new else b(0, update.kind) for side in sides)))
    return Held(position, update, offer, replaces_if=sides[0] is new)
