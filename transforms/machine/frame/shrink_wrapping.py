"""Finds where a function's frame can begin, so that its quick paths need none."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce

from xdsl.ir import Block, Operation

from vdialects.dialects.dominance import successors
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.opcodes import Effect
from vdialects.transforms.analysis.flow import Flow
from vdialects.transforms.rewriting.editing import effect_of


def is_opaque(op: Operation) -> bool:
    """An instruction that may call, or begin code that runs twice, belongs after the prologue."""
    is_inner = isinstance(op, MachineOp) and op.row.successors is None
    return is_inner and effect_of(op) is Effect.UNKNOWN


def frame_start(
    flow: Flow, needing: Iterable[Block], is_shareable: Callable[[Block], bool] = lambda _: False
) -> Block:
    """The last block above all that need it which runs once, and whose paths join no others.

    They may join in a shareable block, which the caller must then copy.
    """
    start, entry = reduce(flow.common, needing), flow.order[0]
    while start is not entry:
        joined = [each for each in blocks_joined(flow, start) if not is_shareable(each)]
        if not joined and not _repeats(flow, start):
            break
        start = reduce(flow.common, joined, flow.parent[start])
    return start


def blocks_joined(flow: Flow, start: Block) -> list[Block]:
    """Those that follow the blocks that it dominates, and can be reached without it."""
    below = (block for block in flow.order if flow.dominates(start, block))
    following = dict.fromkeys(each for block in below for each in successors(block))
    return [block for block in following if not flow.dominates(start, block)]


def _repeats(flow: Flow, block: Block) -> bool:
    return any(flow.dominates(block, each) for each in flow.predecessors[block])
