"""A sum of narrow products that the target adds in groups of lanes."""

from __future__ import annotations

from dataclasses import dataclass

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, Lanes, fixed, integer, kind_of, scalable
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.target.vectors import DotShape
from vdialects.transforms.vectorize.body import Body
from vdialects.transforms.vectorize.carried.carried import Changes, Values
from vdialects.transforms.vectorize.carried.reduction import Reduction


@dataclass(frozen=True)
class Dot(Reduction):
    name = "dot"

    shape: DotShape
    links: tuple[Primitive, ...]
    """Its `sdot` and `udot` ops, in order."""

    def start(self, b: Builder, scalars: Values, lanes: Lanes) -> Changes:
        kind = integer(self.shape.sum_bits)
        if self.shape.lanes_per_sum is not None:
            count = max(lanes.minimum // self.shape.lanes_per_sum, 1)
            kind = kind.with_lanes((scalable if lanes.scalable else fixed)(count))
        return {self.position: b(0, kind)}

    def step(self, body: Body) -> None:
        total, active = body.loop.carried[self.position], body.loop.active
        for link in self.links:
            b = body.builder_after(body.vectors[link.result])
            factors = [body.vectors[factor] for factor in link.inputs[1:]]
            if self.shape.input_bits == 1:
                counted = b(o.And(active, o.And(*factors, mask=None), mask=None))
                total = b(o.Add(total, b(o.CountLanes(counted), kind_of(total))))
            else:
                total = b(link.opcode(total, *factors, mask=active))
        body.pass_on(self.position, total)
        splat = body.incoming(self.position)
        body.set_incoming(self.position, body.builder_after(splat)(0, kind_of(splat)))

    def finish(self, b: Builder, scalars: Values, lanes: Values, counter: Kind) -> Changes:
        start, total = scalars[self.position], lanes[self.position]
        if kind_of(total).is_vector:
            total = b(o.REDUCTIONS[o.Add](b(0, kind_of(total).element), total))
        return {self.position: b(o.Add(start, b.resize(total, kind_of(start).bits, signed=False)))}
