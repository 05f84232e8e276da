"""Runs a loop's range piece by piece."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import constant_of
from vdialects.dialects.quick_ops import clone
from vdialects.transforms.analysis.nest import known_trips
from vdialects.transforms.loops import surgery
from vdialects.transforms.rewriting.editing import replace


def split_range(loop: vloop.ForOp, middle: SSAValue) -> tuple[vloop.ForOp, vloop.ForOp]:
    """Replaces a canonical loop with one up to `middle`, at most its end, and one from there."""
    b, values, parts = Builder.before(loop), loop.inits, list[vloop.ForOp]()
    known, first = known_trips(loop), constant_of(middle)
    rest = o.Sub(loop.end, middle) if known is None or first is None else known - first
    for trips in (middle, b(rest, kind_of(middle))):
        parts.append(part := b.place(clone(loop, {})))
        part.operands = [loop.start, trips, loop.step, *values]
        part.attributes.pop(surgery.ENTERED, None)
        values = part.results
    surgery.shift_index(parts[1], middle)
    replace(loop, values)
    return parts[0], parts[1]


def run_in_pieces(
    loop: vloop.ForOp,
    longest: Callable[[Builder, SSAValue], SSAValue],
    *,
    steps_between: bool = False,
) -> vloop.ForOp:
    """Replaces a canonical loop, and gives the canonical loop over one piece, which has its body.

    From the number of iterations that are done, `longest` says how many may come next: one or more.
    With `steps_between` it may say none, and a copy of the body runs once after each piece.
    """
    surgery.guard(loop)
    b = Builder.before(loop)
    pieces = b.insert(vloop.LoopOp([loop.start, *loop.inits], loop.result_types))
    done, *carried = pieces.carried
    with b.inside(pieces.body):
        length = b(o.UMin(o.Sub(loop.end, done), longest(b, done)))
        piece = b.insert(vloop.ForOp(loop.start, length, loop.step, carried))
        piece.attributes |= loop.attributes
        reached, values = b(o.Add(done, length)), piece.results
        b.insert(vloop.ExitOp(b(o.Eq(reached, loop.end)), *values))
        if steps_between:
            del piece.attributes[surgery.ENTERED]
            values = surgery.copy_body(b, loop, [reached, *values])
            reached = b(o.Add(reached, 1))
            b.insert(vloop.ExitOp(b(o.Eq(reached, loop.end)), *values))
        b.insert(vloop.YieldOp(reached, *values))
        with b.inside(piece.body):
            index = b(o.Add(done, piece.index))
        surgery.move_body(loop.body, piece.body, [index, *piece.carried])
    replace(loop, pieces.results)
    return piece
