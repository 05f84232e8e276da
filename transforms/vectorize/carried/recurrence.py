"""A value of the previous iteration that does not depend on itself."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.vectorize.body import Body
from vdialects.transforms.vectorize.carried.carried import Carried


@dataclass(frozen=True)
class Recurrence(Carried):
    """One that does depend on itself is found when the body is put in order."""

    name = "recurrence"

    following: SSAValue

    @property
    def source(self) -> SSAValue:
        return self.following

    def step(self, body: Body) -> None:
        b, current = body.builder_after(body.incoming(self.position)), body.outgoing(self.position)
        pass_on_last_lane(b, body, self.position, current)
        body.set_incoming(self.position, b(o.SlideIn(current, body.loop.carried[self.position])))


def pass_on_last_lane(b: Builder, body: Body, position: int, vector: SSAValue) -> None:
    last = b(o.Add(body.loop.count, -1))
    body.pass_on(position, b(o.Extract(vector, last), kind_of(vector).element))
