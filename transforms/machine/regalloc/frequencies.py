"""How often each block is taken to run, which is what a spill or a copy in it costs."""

from __future__ import annotations

from xdsl.ir import Block

from vdialects.dialects.dominance import successors
from vdialects.transforms.analysis.flow import Flow, Loop


def block_frequencies(flow: Flow) -> dict[Block, float]:
    """Branches go either way equally often, but a loop is hot however many tests lead to it."""
    found = dict.fromkeys(flow.order, 0.0)
    found[flow.order[0]] = 1
    entered: dict[Loop, float] = {}
    exits = {loop: _exit_count(flow, loop) for loop in flow.loops}
    for block in flow.order:
        loop = flow.loop_of.get(block)
        if loop is not None and loop.header is block:
            entered[loop], found[block] = found[block], flow.frequency(block)
        staying = [each for each in successors(block) if flow.contains(loop, each)]
        for each in successors(block):
            if flow.rank[each] <= flow.rank[block]:
                continue
            if each in staying:
                found[each] += found[block] / len(staying)
                continue
            left = loop
            while left is not None and not flow.contains(left.parent, each):
                left = left.parent
            assert left is not None
            found[each] += entered[left] / exits[left]
    return found


def _exit_count(flow: Flow, loop: Loop) -> int:
    return sum(not flow.contains(loop, each) for block in loop.blocks for each in successors(block))
