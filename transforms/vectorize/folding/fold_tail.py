"""The `vd-fold-tail` pass."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.builtin import IntAttr
from xdsl.dialects.func import FuncOp

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.fields import RECORD_SIZES
from vdialects.dialects.functions import Form
from vdialects.dialects.kinds import i32, kind_of
from vdialects.transforms.loops.simplify.control import remove_unused
from vdialects.transforms.loops.surgery import loops_inside_out, move_body
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import replace
from vdialects.transforms.target.target import Target
from vdialects.transforms.target.vectors import Vectors
from vdialects.transforms.vectorize.folding.elements import count_elements
from vdialects.transforms.vectorize.folding.known_counts import fold_known_count

FIELDS = "vd.fields"
"""On a vector loop: its values have this many lanes for each index. Their count cannot wrap."""


@dataclass(frozen=True)
class FoldTail(FunctionPass):
    """Gives each `vloop.vector` the target's way to run fewer lanes at the end of its range."""

    name = "vd-fold-tail"
    takes = Form.STRUCTURED

    def run(self, function: FuncOp, target: Target) -> None:
        for loop in loops_inside_out(function):
            if isinstance(loop, vloop.VectorLoopOp):
                _fold(_in_elements(_with_wide_index(loop), target), target.vectors)
        remove_unused(function)


def _fold(loop: vloop.VectorLoopOp, vectors: Vectors) -> None:
    vscale = vectors.known_vscale if vectors.are_scalable else None
    if vscale is None or not fold_known_count(loop, vscale):
        vectors.tail.fold(loop)


def _with_wide_index(loop: vloop.VectorLoopOp) -> vloop.VectorLoopOp:
    """A narrow one may not even hold the number of lanes."""
    kind, b = kind_of(loop.index), Builder.before(loop)
    if kind.bits >= i32.bits:
        return loop
    start, end = (b(o.ZExt(bound), i32) for bound in (loop.start, loop.end))
    wide = b.insert(vloop.VectorLoopOp(start, end, loop.lanes, loop.inits))
    wide.attributes |= loop.attributes
    with b.inside(wide.body):
        index, count = (b(o.Trunc(each, flags={"nuw"}), kind) for each in (wide.index, wide.count))
    move_body(loop.body, wide.body, [index, count, wide.active, *wide.carried])
    replace(loop, wide.results)
    return wide


def _in_elements(loop: vloop.VectorLoopOp, target: Target) -> vloop.VectorLoopOp:
    count = next((n for n in RECORD_SIZES if loop.attributes.get(FIELDS) == IntAttr(n)), None)
    if count is None or not target.vectors.tail.fills_trips:
        return loop
    return count_elements(loop, count)
