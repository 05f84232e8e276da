"""A vector loop on its way from the base plan to its last form."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.editing import erase, retype
from vdialects.transforms.target.target import Target

Guards = dict[Operation, SSAValue]
"""The condition under which each access, trapping op or inner loop runs, where it has one."""


@dataclass
class Body:
    """In the base plan, a carried value is a splat that passes on unchanged, until its own step."""

    source: vloop.ForOp
    loop: vloop.VectorLoopOp
    target: Target
    vectors: dict[SSAValue, SSAValue]
    """For the values of the source's body."""
    accesses: dict[Operation, Primitive]
    """For its loads and stores, in inner loops too."""

    def incoming(self, position: int) -> SSAValue:
        """In each lane, the carried value at the start of that iteration."""
        return self.vectors[self.source.carried[position]]

    def outgoing(self, position: int) -> SSAValue:
        return self.vectors[self.source.terminator.operands[position]]

    def builder_after(self, vector: SSAValue) -> Builder:
        assert isinstance(vector.owner, Operation)
        b = Builder.after(vector.owner)
        b.mask = self.loop.active
        return b

    def splat(self, b: Builder, scalar: SSAValue) -> SSAValue:
        return b(o.Splat(scalar, mask=None), kind_of(scalar).with_lanes(self.loop.lanes))

    def replace(self, value: SSAValue, vector: SSAValue) -> None:
        """Gives a value of the source another vector."""
        self.vectors[value].replace_all_uses_with(vector)
        vector.name_hint, self.vectors[value] = vector.name_hint or value.name_hint, vector

    def set_incoming(self, position: int, vector: SSAValue) -> None:
        splat = self.incoming(position).owner
        assert isinstance(splat, Operation)
        self.replace(self.source.carried[position], vector)
        erase(splat)

    def forget_incoming(self, position: int, identity: int | float = 0) -> None:
        """Each lane starts from the identity, and so gives just what its iteration adds."""
        splat = self.incoming(position)
        self.set_incoming(position, self.builder_after(splat)(identity, kind_of(splat)))

    def pass_on(self, position: int, value: SSAValue) -> None:
        self.loop.terminator.operands[position] = value

    def start_with(self, position: int, init: SSAValue) -> None:
        """The loop carries a value of another type there."""
        self.loop.operands[self.loop.CONTROL_OPERANDS + position] = init
        retype(self.loop.carried[position], init.type)
        retype(self.loop.results[position], init.type)

    def accumulate(self, position: int) -> None:
        """Each lane carries its own value, and keeps it while it is inactive."""
        own, following = self.loop.carried[position], self.outgoing(position)
        b = self.builder_after(following)
        self.pass_on(position, b(o.Select(self.loop.active, following, own, mask=None)))
        self.set_incoming(position, own)
