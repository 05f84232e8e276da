"""What a lifting rule may ask: which ops the target has, and to bet on an invariant's range."""

from __future__ import annotations

from functools import lru_cache

from xdsl.ir import Block, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, integer, kind_of
from vdialects.dialects.primitive import constant_of, producer
from vdialects.transforms.analysis.assumptions import Within
from vdialects.transforms.analysis.ranges import Range, signed_range
from vdialects.transforms.rewriting.editing import is_inside
from vdialects.transforms.target.legality import Legality
from vdialects.transforms.target.vectors import Vectors

_DEPTH = 4


class Lifting:
    def __init__(
        self, loop: vloop.ForOp, vectors: Vectors, legality: Legality, *, packs: bool, bets: bool
    ) -> None:
        """`packs` says that the fields of records will stay together."""
        self.loop, self.vectors, self.packs = loop, vectors, packs
        self._legality, self._bets = legality, bets
        self.assumptions: dict[SSAValue, Within] = {}

    def has(self, opcode: o.Opcode, bits: int) -> bool:
        """Whether the target has it for a whole register of such integers."""
        whole = (e for e in self.vectors.lanes if e.minimum * bits == self.vectors.register_bits)
        return any(_has(self._legality, opcode, integer(bits).with_lanes(each)) for each in whole)

    def assume(self, value: SSAValue, bounds: Range) -> bool:
        """Whether a rule may rely on these bounds. If they need a test, the plan gets one."""
        if signed_range(value).within(bounds):
            return True
        if not self._bets or (before := self._before_loop(value, _DEPTH)) is None:
            return False
        low, high = self.assumptions[value].bounds if value in self.assumptions else bounds
        self.assumptions[value] = Within(
            before, Range(max(low, bounds.low), min(high, bounds.high))
        )
        return True

    def _before_loop(self, value: SSAValue, depth: int) -> Expression | None:
        """The same value, for a test that stands before the loop and the loads of its cells."""
        op = producer(value)
        if not (is_inside(value, self.loop) or (op and op.parent is self.loop.parent)):
            return value
        if (number := constant_of(value)) is not None:
            return o.Const(value=number, kind=kind_of(value))
        if not (op and depth and op.opcode.signature.lanewise and op.effect is o.Effect.NONE):
            return None
        inputs = [self._before_loop(each, depth - 1) for each in op.inputs]
        return None if None in inputs else op.opcode(*inputs, kind=op.kind)


@lru_cache(maxsize=256)
def _has(legality: Legality, opcode: o.Opcode, kind: Kind) -> bool:
    b = Builder(block := Block(), generic=True)
    inputs = [block.insert_arg(b.type(kind), at) for at in range(opcode.signature.arity)]
    return legality.is_legal(b.op(opcode(*inputs, **dict.fromkeys(opcode.required, 0))))
