"""The steps with buffers that are worth timing for a nest whose innermost loop has the lanes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from vdialects.dialects import vloop
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.nest import Nest, is_plain, known_trips
from vdialects.transforms.analysis.refusal import Refusal
from vdialects.transforms.loops.reshape.panels import columns_of, record_bytes
from vdialects.transforms.loops.reshape.staging import Stages
from vdialects.transforms.rewriting.editing import writes
from vdialects.transforms.target.vectors import Vectors
from vdialects.transforms.vectorize.lift.dots import find_sum
from vdialects.transforms.vectorize.reshaping import Pack, Split, Step
from vdialects.transforms.vectorize.schedule import Schedule

_STAGED_RESULTS = 48
"""Whole blocks of two to four rows, and whole vectors."""
_LONG_FINISH = 8
"""With this many ops for each store after the inner loops, they pay for a loop of their own."""
_PANEL_BYTES = 2048


def buffered(nest: Nest, vectors: Vectors) -> Iterator[Schedule]:
    """The most promising first."""
    *outer, innermost = nest.spine
    splits = next(filter(None, (_splits(nest, loop, vectors) for loop in reversed(outer))), [])
    if pack := next(filter(None, (_pack(nest, loop) for loop in reversed(outer))), None):
        # A loop can move in only past one that has nothing after it.
        stays = pack.named(nest) == outer[-1:]
        fitting = (
            each for each in splits if each.loops <= pack.loops and (stays or not each.factor)
        )
        choices = [*((split, pack) for split in fitting), (pack,)]
    else:
        choices = [(split,) for split in splits]
    return (Schedule(steps, nest.loops.index(innermost)) for steps in choices)


def may_use_dots(nest: Nest, vectors: Vectors) -> bool:
    """Whether the innermost loop only sums numbers that are narrower than the sums."""
    innermost = nest.spine[-1]
    sums, accesses = [*map(kind_of, innermost.carried)], nest.accesses_in(innermost)
    floats = (
        find_sum(innermost, each, {}) for each in innermost.carried if not kind_of(each).is_integer
    )
    if not (vectors.dots and sums and all(each and each.shape_for(vectors, 16) for each in floats)):
        return False
    return all(not each.writes and each.op.kind.bits < sums[0].bits for each in accesses)


def _splits(nest: Nest, loop: vloop.LoopBase, vectors: Vectors) -> list[Step]:
    found, number = list[Step](), (nest.loops.index(loop),)
    with suppress(Refusal):
        if is_plain(loop):
            stages = Stages(loop)
            sizes = [kind_of(value).bits for value in stages.handed_over]
            fits = sizes and max(sizes) * vectors.lanes[0].minimum <= vectors.group_bits
            if fits and stages.finishing_ops >= _LONG_FINISH * max(
                sum(map(writes, stages.tail)), 1
            ):
                found.append(Split(number, _STAGED_RESULTS))
            if stages.has_early_stores:
                found.append(Split(number))
    return found


def _pack(nest: Nest, loop: vloop.LoopBase) -> Step | None:
    if not (columns := columns_of(nest, loop, nest.spine[-1]) if is_plain(loop) else []):
        return None
    most = _PANEL_BYTES // sum(map(record_bytes, columns))
    trips = known_trips(nest.spine[-1]) or most
    return Pack((nest.loops.index(loop),), trips) if 1 < trips <= most else None
