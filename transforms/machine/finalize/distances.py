"""How far apart instructions are at most, and branches that must go further than they can."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.ir import Block, Operation, Region

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.transforms.target.frame_code import FrameCode


class Distances:
    """For blocks in their final order. `size` bounds the bytes of an instruction from above."""

    def __init__(self, region: Region, size: Callable[[MachineOp], int]) -> None:
        self._start: dict[Block | Operation, int] = {}
        position = 0
        for block in region.blocks:
            self._start[block] = position
            for op in block.ops:
                self._start[op] = position
                position += size(op) if isinstance(op, MachineOp) else 0

    def between(self, first: Operation, second: Block) -> int:
        """From start to start; negative if it goes back."""
        return self._start[second] - self._start[first]


def relax_branches(region: Region, code: type[FrameCode]) -> None:
    """A conditional branch that may not reach skips a jump instead, on the opposite condition."""
    if (reach := code.branch_reach) is None:
        return
    while True:
        distances = Distances(region, code.size_of)
        far = [
            end
            for block in region.blocks
            if isinstance(end := block.last_op, MachineOp)
            and len(end.successors) == 2
            and abs(distances.between(end, end.successors[0])) > reach
        ]
        if not far:
            return
        for branch in far:
            (taken, other), block = branch.successors, branch.parent
            assert block is not None
            region.insert_block_after(bridge := Block(), block)
            code(bridge).jump(taken)
            branch.set_field("cc", code.opposite[str(branch.field("cc"))])
            branch.successors = [other, bridge]
