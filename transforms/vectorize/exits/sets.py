"""An inner loop that looks a value up in a set, and makes the outer loop leave on a hit.

Its walk over the set is the same in every outer iteration, so it can test a whole vector against
each member. One iteration that has missed has shown that all of the set is readable.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from xdsl.ir import Operation, OpResult, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.analysis.aliasing import in_different_objects
from vdialects.transforms.loops.surgery import Copy, clone_op, keep_scalar
from vdialects.transforms.rewriting import editing
from vdialects.transforms.rewriting.editing import is_inside, nested_ops, users, writes


@dataclass(frozen=True)
class SetWalk:
    """`loop` is no part of any code. The outer loop's test for one member uses its values."""

    loop: vloop.LoopOp
    hit: vloop.ExitOp

    def fold(
        self, b: Builder, start: SSAValue, step: Callable[[SSAValue, Copy], SSAValue]
    ) -> SSAValue:
        """Builds the walk. `step` gets the result so far, and the values for one member."""
        walk = b.insert(vloop.LoopOp([*self.loop.inits, start], [start.type]))
        keep_scalar(walk)
        values, result = Copy(zip(self.loop.carried, walk.carried)), walk.carried[-1]
        with b.inside(walk.body):
            for op in self.loop.body.ops:
                if op is self.hit:
                    result = step(result, values)
                elif isinstance(op, vloop.ExitOp):
                    b.insert(vloop.ExitOp(values.get(op.condition, op.condition), result))
                elif isinstance(op, vloop.YieldOp):
                    b.insert(vloop.YieldOp(*(values.get(v, v) for v in op.values), result))
                else:
                    clone_op(b, op, values)
        return walk.results[0]


def take_out_set(outer: vloop.LoopOp) -> SetWalk | None:
    """Leaves the test for one member in place of the inner loop. None if there is no such loop."""
    inner = [op for op in nested_ops(outer) if isinstance(op, vloop.LoopBase)]
    walk = inner[0] if len(inner) == 1 else None
    if not isinstance(walk, vloop.LoopOp) or walk.parent is not outer.body:
        return None
    found = [result for result in walk.results if result.uses]
    hit = _hit(walk, found[0]) if len(found) == 1 else None
    test = _varying_ops(walk, hit, outer) if hit else None
    if hit is None or test is None:
        return None
    for op in test:
        editing.move_before(op, walk)
    found[0].replace_all_uses_with(hit.condition)
    walk.detach()
    return SetWalk(walk, hit)


def _hit(walk: vloop.LoopOp, found: OpResult) -> vloop.ExitOp | None:
    """The one exit after which the outer loop leaves too."""
    answers = [constant_of(exit.values[found.index]) for exit in walk.exits]
    only_decides = all(isinstance(user, vloop.ExitOp) for user in users(found))
    is_test = only_decides and answers.count(-1) == 1 and set(answers) == {0, -1}
    return walk.exits[answers.index(-1)] if is_test else None


def _varying_ops(
    walk: vloop.LoopOp, hit: vloop.ExitOp, outer: vloop.LoopOp
) -> list[Operation] | None:
    """Those that depend on the outer iteration, if they serve only to decide the hit."""
    varying: list[Operation] = []
    stores = [op for op in nested_ops(outer) if writes(op)]

    def varies(value: SSAValue) -> bool:
        return value.owner in varying or (is_inside(value, outer) and not is_inside(value, walk))

    if any(map(varies, walk.inits)):
        return None
    for op in walk.body.ops:
        if not isinstance(op, Primitive):
            reads = op.operands[:1] if isinstance(op, vloop.ExitOp) else op.operands
            if op.regions or (op is not hit and any(map(varies, reads))):
                return None
        elif op.effect is o.Effect.WRITES:
            return None
        elif any(map(varies, op.operands)):
            is_once = not any(is_inside(value, walk) for value in op.operands)
            if hit.is_before_in_block(op) or not (op.effect is o.Effect.NONE or is_once):
                return None
            varying.append(op)
        elif op.opcode is o.Load and not all(in_different_objects(op, s) for s in stores):  # pyright: ignore
            return None
    return varying if hit.condition.owner in varying else None
