"""Turns a vector loop into one that takes several whole vectors at a time."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.uniformity import Uniformity
from vdialects.transforms.loops.reshape.jam import Jam
from vdialects.transforms.loops.reshape.unroll import whole_range
from vdialects.transforms.loops.surgery import Copy, Values


def unroll_vectors(
    b: Builder, loop: vloop.VectorLoopOp, factor: int, start: SSAValue, inits: Sequence[Values]
) -> tuple[vloop.ForOp, list[list[SSAValue]]]:
    """A loop for as much of the range as that covers, and the parts of each of its results.

    A carried value has an init for each vector, or else just one, and passes from vector to vector.
    """
    lanes = b.lane_count(loop.lanes, kind_of(loop.index))
    stride, all_lanes = b(o.Mul(lanes, factor)), b(-1, kind_of(loop.active))
    counts, starts = [len(each) for each in inits], [init for each in inits for init in each]
    unrolled = b.insert(vloop.ForOp(start, whole_range(b, start, loop.end, stride), stride, starts))
    following = loop.terminator.values
    with b.inside(unrolled.body):
        indices = [b(o.Add(unrolled.index, o.Mul(lanes, part))) for part in range(factor)]
        copies = [Copy(zip(loop.body.args, (index, lanes, all_lanes))) for index in indices]
        for carried, own in zip(loop.carried, _grouped(unrolled.carried, counts)):
            for copy, argument in zip(copies, own):
                copy[carried] = argument
        passed = Copy((c, v) for c, v, n in zip(loop.carried, following, counts) if n < factor)
        Jam(b, Uniformity(loop), copies).in_step(loop.body, passed)
        ends = (copy.get(v, v) for v, count in zip(following, counts) for copy in copies[-count:])
        b.insert(vloop.YieldOp(*ends))
    return unrolled, _grouped(unrolled.results, counts)


def _grouped(values: Values, sizes: list[int]) -> list[list[SSAValue]]:
    remaining = iter(values)
    return [[next(remaining) for _ in range(size)] for size in sizes]
