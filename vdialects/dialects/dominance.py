"""Dominators, and the check that xDSL's verifier leaves out: each use follows its definition."""

from __future__ import annotations

from functools import cached_property

from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.utils.exceptions import VerifyException

from vdialects.dialects.quick_ops import successors_of


def successors(block: Block) -> list[Block]:
    return [] if (last := block.last_op) is None else list(successors_of(last))


def reverse_postorder(region: Region) -> list[Block]:
    """The reachable blocks. A branch's first successor comes before its second where it can."""
    entry = region.first_block
    assert entry is not None
    seen, order = {entry}, list[Block]()
    stack = [(entry, successors(entry))]
    while stack:
        pending = stack[-1][1]
        if not pending:
            order.append(stack.pop()[0])
        elif (successor := pending.pop()) not in seen:
            seen.add(successor)
            stack.append((successor, successors(successor)))
    return order[::-1]


class Dominators:
    """The dominator tree of a region's reachable blocks, by Cooper, Harvey and Kennedy's method."""

    def __init__(self, region: Region) -> None:
        self.order = reverse_postorder(region)
        self.rank = {block: index for index, block in enumerate(self.order)}
        entry = self.order[0]
        self.parent = {entry: entry}
        self.predecessors: dict[Block, list[Block]] = {block: [] for block in self.order}
        """Those that are reachable, in order."""
        for block in self.order:
            for successor in successors(block):
                self.predecessors[successor].append(block)
        changed, joins = True, self.order[1:]
        while changed:
            changed = False
            for block in joins:
                first, *others = self.predecessors[block]
                for other in others:
                    first = self.common(first, other) if other in self.parent else first
                changed |= self.parent.get(block) is not first
                self.parent[block] = first
            joins = [block for block in joins if len(self.predecessors[block]) > 1]
        self.children: dict[Block, list[Block]] = {block: [] for block in self.order}
        for block in self.order[1:]:
            self.children[self.parent[block]].append(block)

    @cached_property
    def _span(self) -> dict[Block, range]:
        """The numbers of each block's subtree."""
        size = dict.fromkeys(self.order, 1)
        for block in reversed(self.order[1:]):
            size[self.parent[block]] += size[block]
        span = {self.order[0]: range(len(self.order))}
        for block in self.order:
            start = span[block].start + 1
            for child in self.children[block]:
                span[child] = range(start, start + size[child])
                start += size[child]
        return span

    def common(self, first: Block, second: Block) -> Block:
        """The nearest block that dominates both."""
        while first is not second:
            if self.rank[first] > self.rank[second]:
                first = self.parent[first]
            else:
                second = self.parent[second]
        return first

    def dominates(self, first: Block, second: Block) -> bool:
        return self._span[second].start in self._span[first]


class UseBeforeDefinition(VerifyException):
    def __init__(self, op: Operation) -> None:
        super().__init__(f"{op.name} uses a value whose definition does not dominate it")
        self.op = op


def verify_dominance(root: Operation) -> None:
    _verify_regions(root, set())


def _verify_regions(parent: Operation, visible: set[SSAValue]) -> None:
    for region in parent.regions:
        if not region.blocks:
            continue
        tree = Dominators(region)
        stack = [(tree.order[0], True)]
        while stack:
            block, entering = stack.pop()
            if not entering:
                visible.difference_update(block.args, *(op.results for op in block.ops))
                continue
            visible.update(block.args)
            for op in block.ops:
                if not visible.issuperset(op.operands):
                    raise UseBeforeDefinition(op)
                _verify_regions(op, visible)
                visible.update(op.results)
            stack += [(block, False), *((child, True) for child in tree.children[block])]
