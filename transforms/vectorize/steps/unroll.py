"""Turns a vector loop into one that takes several whole vectors at a time."""

from __future__ import annotations

from collections.abc import Collection

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.uniformity import Uniformity
from vdialects.transforms.loops.reshape.jam import Copy, Jam
from vdialects.transforms.loops.reshape.unroll import whole_range
from vdialects.transforms.loops.surgery import Values


def unroll_vectors(
    b: Builder,
    loop: vloop.VectorLoopOp,
    factor: int,
    start: SSAValue,
    inits: Values,
    further_inits: Values,
    splitting: Collection[int],
) -> tuple[vloop.ForOp, list[list[SSAValue]]]:
    """A loop for as much of the range as that covers, and the parts of each of its results.

    For the `splitting` positions, each vector has its own value, which after the first starts from
    `further_inits`. Any other carried value passes from vector to vector.
    """
    lanes = b.lane_count(loop.lanes, kind_of(loop.index))
    stride, all_lanes = b(o.Mul(lanes, factor)), b(-1, kind_of(loop.active))
    counts = [factor if position in splitting else 1 for position in range(len(inits))]
    starts = [
        further if part else init
        for init, further, count in zip(inits, further_inits, counts)
        for part in range(count)
    ]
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
