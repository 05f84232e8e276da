"""Finds the loops over small blocks whose vectors leave most of a register empty."""

from __future__ import annotations

from contextlib import suppress

from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation

from vdialects.diagnostics import remark
from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import fixed, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import clone, ops_of
from vdialects.transforms.analysis.accesses import Access, has_unknown_effects, is_invariant
from vdialects.transforms.analysis.assumptions import Extent, all_hold
from vdialects.transforms.analysis.dependences import Dependences
from vdialects.transforms.analysis.nest import Nest, is_plain, known_trips, loops_in
from vdialects.transforms.analysis.refusal import Refusal
from vdialects.transforms.analysis.slices import dependents
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.versioning import unswitch_on
from vdialects.transforms.loops.simplify.simplify import Simplify
from vdialects.transforms.loops.surgery import Values
from vdialects.transforms.rewriting.editing import replace, vector_ops
from vdialects.transforms.target.legality import Unsupported
from vdialects.transforms.target.target import Target
from vdialects.transforms.vectorize.cost.timing import time_part
from vdialects.transforms.vectorize.steps.stacking import stacked_loop

_SEGMENT_BITS = 128
_LEAST_GAIN = 1.2


class _WholeAccess(Access):
    @property
    def size(self) -> int:
        return self.op.memory_bytes * (self.op.kind.lanes or fixed(1)).minimum


def stack_blocks(function: FuncOp, target: Target, loops: list[vloop.ForOp]) -> None:
    """The loops inside these had constant counts, and may now come down to plain code."""
    if not (loops := [each for each in loops if _counts(each, target)]):
        return
    Simplify().run(function, target)
    choices = [(loop, op) for loop in loops for op in loop.body.ops if isinstance(op, vloop.IfOp)]
    checks = {loop: op.condition for loop, op in choices if is_invariant(op.condition, loop)}
    for loop, condition in checks.items():
        unswitch_on(loop, condition)
    if checks:
        Simplify().run(function, target)
    for loop in loops_in(function):
        if is_plain(loop) and loop in loops and _is_straight(loop):
            with suppress(Refusal, Unsupported):
                _stack(loop, target)


def _counts(loop: vloop.ForOp, target: Target) -> list[int]:
    """Of iterations: with which the narrower vectors fill a register, and with which all fit."""
    sizes = [op.kind.minimum_bits for op in vector_ops(loop) if op.kind.bits > 1]
    if not sizes or any(op.kind.vector_lanes.scalable for op in vector_ops(loop)):
        return []
    counts = (target.vectors.register_bits // max(bits, _SEGMENT_BITS) for bits in (0, max(sizes)))
    trips = known_trips(loop) or target.vectors.register_bits
    is_short = min(sizes) <= _SEGMENT_BITS and max(sizes) <= 2 * _SEGMENT_BITS
    return [count for count in dict.fromkeys(counts) if 1 < count <= trips // 2 and is_short]


def _is_straight(loop: vloop.ForOp) -> bool:
    ops = ops_of(loop.body)[:-1]
    waiting = dependents(loop.carried, ops)
    return all(
        isinstance(op, Primitive)
        and op.opcode is not o.Alloca
        and (
            op.effect is o.Effect.NONE
            or (
                op.opcode in (o.Load, o.Store) and op.mask is None and waiting.isdisjoint(op.inputs)
            )
        )
        for op in ops
    ) and not has_unknown_effects(loop)


def _stack(loop: vloop.ForOp, target: Target) -> None:
    found = Dependences(nest := Nest(loop))
    accesses = [_WholeAccess(e.op, e.loops, e.start, e.strides, e.always) for e in nest.accesses]
    found.add_all([*accesses], [], trusted=False)
    strides = dict[Operation, int | None]((each.op, each.stride) for each in accesses)

    def cycles(count: int) -> float:
        def build(b: Builder) -> Values:
            made = stacked_loop(b, loop, count, strides) if count > 1 else b.place(clone(loop, {}))
            return made.results

        timed = time_part(build, loop, target)
        return (timed.per_trip + timed.spills) / count

    counts = (n for n in _counts(loop, target) if all(n <= e.distance for e in found.backward))
    if not (times := {count: cycles(count) for count in counts}):
        return
    count = min(times, key=times.__getitem__)
    # A loop that folds away has no time.
    if not times[count] or (gain := cycles(1) / times[count]) < _LEAST_GAIN:
        return
    b = Builder.before(loop)
    holds = all_hold(b, found.assumptions, Extent(loop.end, b(count, kind_of(loop.index))))

    def stacks() -> Values:
        made = stacked_loop(b, loop, count, strides)
        surgery.keep_scalar(made)
        return [made.end, *made.results]

    before = [loop.start, *loop.inits]
    done, *values = surgery.build_if(b, holds, stacks, lambda: before, before).results
    remark(loop, f"{count} iterations share each vector ({gain:.1f} times as fast, modelled)")
    replace(loop, surgery.scalar_rest(b, loop, done, *values))
