"""Loops, block frequencies and liveness in a control-flow graph."""

from __future__ import annotations

from dataclasses import dataclass, field

from xdsl.ir import Block, BlockArgument, Operation, Region, SSAValue

from vdialects.dialects.dominance import Dominators, successors
from vdialects.dialects.quick_ops import blocks_of, is_value, operands_of, ops_of

_TRIPS = 10
"""How often a loop is taken to repeat."""


@dataclass(eq=False)
class Loop:
    header: Block
    blocks: list[Block] = field(default_factory=list[Block])
    """In reverse postorder, with those of inner loops."""
    parent: Loop | None = None
    depth: int = 1
    is_innermost: bool = True


class Flow(Dominators):
    def __init__(self, region: Region) -> None:
        super().__init__(region)
        self.loops: list[Loop] = []
        """Outer loops come before the loops inside them."""
        self.loop_of: dict[Block, Loop] = {}
        for header in self.order:
            later = (e for e in self.predecessors[header] if self.rank[e] >= self.rank[header])
            if latches := [block for block in later if self.dominates(header, block)]:
                self._add_loop(header, latches)

    def _add_loop(self, header: Block, latches: list[Block]) -> None:
        inside = {header}
        while latches:
            if (block := latches.pop()) not in inside:
                inside.add(block)
                latches += self.predecessors[block]
        parent = self.loop_of.get(header)
        loop = Loop(
            header, sorted(inside, key=self.rank.__getitem__), parent, self.depth(header) + 1
        )
        if parent:
            parent.is_innermost = False
        self.loops.append(loop)
        self.loop_of.update(dict.fromkeys(loop.blocks, loop))

    def depth(self, block: Block) -> int:
        return self.loop_of[block].depth if block in self.loop_of else 0

    def frequency(self, block: Block) -> float:
        return float(_TRIPS ** min(self.depth(block), 12))

    def contains(self, loop: Loop | None, block: Block) -> bool:
        """Whether `block` is in `loop`. None is the whole function."""
        around = self.loop_of.get(block)
        while around is not None and around is not loop:
            around = around.parent
        return around is loop


def block_of(item: SSAValue | Operation) -> Block:
    owner = item.owner if is_value(item) else item
    block = owner if type(owner) is Block else owner.parent
    assert type(block) is Block
    return block


def terminator_of(block: Block) -> Operation:
    assert block.last_op is not None
    return block.last_op


class Liveness:
    """The values live at the start and at the end of each block, in no particular order."""

    def __init__(self, region: Region) -> None:
        blocks = blocks_of(region)
        self.live_in: dict[Block, set[SSAValue]] = {block: set() for block in blocks}
        self.live_out: dict[Block, set[SSAValue]] = {block: set() for block in blocks}
        made: dict[Block, set[SSAValue]] = {}
        predecessors: dict[Block, list[Block]] = {block: [] for block in blocks}
        for block in blocks:
            made[block] = set(block.args)
            for op in ops_of(block):
                self.live_in[block].update(operands_of(op))
                made[block].update(op.results)
            self.live_in[block] -= made[block]
            for successor in successors(block):
                predecessors[successor].append(block)
        pending = dict.fromkeys(blocks)
        while pending:
            block, _ = pending.popitem()
            for predecessor in predecessors[block]:
                if new := self.live_in[block] - self.live_out[predecessor]:
                    self.live_out[predecessor] |= new
                    self.live_in[predecessor] |= new - made[predecessor]
                    pending.setdefault(predecessor)


def is_merged(value: SSAValue) -> bool:
    """Whether jumps pass it to its block, as they do a value that a loop carries."""
    return isinstance(value, BlockArgument) and value.block.first_use is not None
