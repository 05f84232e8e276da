"""Gives each of several unrelated inner loops its own copy of the loop around them."""

from __future__ import annotations

from itertools import combinations, product

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import Access
from vdialects.transforms.analysis.aliasing import in_different_objects
from vdialects.transforms.analysis.nest import Nest
from vdialects.transforms.rewriting.editing import effect_of, erase, erase_dead


def split_nest(nest: Nest) -> list[vloop.LoopBase]:
    """Only where one of them walks down columns, and so wants another plan. Gives the new nests."""
    root = nest.root
    ops = ops_of(root.body)[:-1]
    loops = [op for op in ops if isinstance(op, vloop.ForOp) and not op.results]
    others = (op for op in ops if op not in loops)
    if root.carried or len(loops) < 2 or any(effect_of(op) is not o.Effect.NONE for op in others):
        return []
    groups = [nest.accesses_in(loop) for loop in loops]
    pairs = (pair for first, second in combinations(groups, 2) for pair in product(first, second))
    if any((a.writes or b.writes) and not in_different_objects(a.op, b.op) for a, b in pairs):
        return []
    if not any(_is_in_a_column(access, root) for access in nest.accesses):
        return []
    copies: list[vloop.LoopBase] = [Builder.before(root).place(root.clone()) for _ in loops]
    for copy, kept in zip(copies, loops):
        for op, original in list(zip(copy.body.ops, ops)):
            if original in loops and original is not kept:
                erase(op)
        erase_dead(copy.body.ops)
    erase(root)
    return copies


def _is_in_a_column(access: Access, root: vloop.LoopBase) -> bool:
    across = access.strides.get(root)
    return access.writes and across is not None and across.constant == access.size
