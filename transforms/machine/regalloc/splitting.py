"""Splits off the parts of a bundle that can have a register, when the whole of it cannot."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.builder import Builder
from vdialects.dialects.dominance import successors
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.rows import RESTART
from vdialects.transforms.analysis.flow import Flow, Loop, block_of
from vdialects.transforms.machine.regalloc.assignment import RegisterFile
from vdialects.transforms.machine.regalloc.bundles import Bundle, Bundles
from vdialects.transforms.rewriting.editing import copy_to, is_copy, users


def loops_with_room(bundle: Bundle, bundles: Bundles, file: RegisterFile) -> list[Loop]:
    """The outermost that use it, and where its part alone could have a register."""
    flow, found = bundles.flow, list[Loop]()
    ops = bundle.ops
    using = {around for op in ops for around in _loops_around(flow, block_of(op))}
    for loop in (each for each in flow.loops if each in using):
        if any(flow.contains(outer, loop.header) for outer in found):
            continue
        points = sum(bundles.block_points[block] for block in loop.blocks)
        inside = (op for op in ops if flow.contains(loop, block_of(op)))
        part = bundles.part_of(bundle, points, inside)
        pays = part.spill_cost > 2 * bundles.frequency[flow.parent[loop.header]]
        if part.points != bundle.points and pays and _entry_of(flow, loop) and file.reserve(part):
            found.append(loop)
    return found


def idle_rival(bundle: Bundle, bundles: Bundles, file: RegisterFile) -> Bundle | None:
    """One that keeps a register through the bundle's hottest loop, for the sake of other loops."""
    flow, blocks = bundles.flow, [*map(block_of, bundle.ops)]
    if (loop := flow.loop_of.get(max(blocks, key=flow.depth, default=flow.order[0]))) is None:
        return None
    points = bundles.block_points[loop.header]
    for register in bundle.allowed:
        for rival in file.rivals(bundle, register):
            if rival.points & points and not rival.is_fixed:
                homes = [it for it in map(block_of, rival.ops) if it in flow.loop_of]
                if homes and not any(flow.contains(loop, block) for block in homes):
                    return rival
    return None


def _loops_around(flow: Flow, block: Block) -> Iterable[Loop]:
    loop = flow.loop_of.get(block)
    while loop is not None:
        yield loop
        loop = loop.parent


def _entry_of(flow: Flow, loop: Loop) -> gmir.JumpOp | None:
    """The one way in."""
    first, *others = (it for it in flow.predecessors[loop.header] if not flow.contains(loop, it))
    return first.last_op if isinstance(first.last_op, gmir.JumpOp) and not others else None


def split_at(loop: Loop, values: list[SSAValue], flow: Flow) -> list[SSAValue]:
    """Gives the copies on the loop's border, which must not be coalesced."""
    entry, border = _entry_of(flow, loop), list[SSAValue]()
    assert entry is not None

    def is_inside(block: Block) -> bool:
        return flow.contains(loop, block)

    targets = dict.fromkeys(each for block in loop.blocks for each in successors(block))
    exits = [it for it in targets if not is_inside(it) and len(flow.predecessors[it]) == 1]
    for value in values:
        if value in entry.arguments:
            border += [value] if is_copy(value.owner) else []
        elif not is_inside(block_of(value)):
            border += copy_for(value, entry, is_inside)
        else:
            for exit in exits:
                border += copy_below(exit, value, flow)
    return border


def split_runs(bundle: Bundle, bundles: Bundles, file: RegisterFile) -> list[SSAValue]:
    """Before it is spilled: gives a copy to each run of its users in a block, to load it once."""
    copies: list[SSAValue] = []
    for value in bundle.values:
        own = {op for op in users(value) if isinstance(op, MachineOp) and op in bundles.numbers}
        for _, ops in groupby(sorted(own, key=bundles.numbers.__getitem__), block_of):
            parts = _between_restarts(list(ops))
            for run in (each for e in parts for each in _runs_with_room(e, bundle, bundles, file)):
                copies.append(copy := copy_to(Builder.before(run[0]), value, value.type))
                value.replace_uses_with_if(copy, lambda use, run=run: use.operation in run)
    return copies


def _between_restarts(ops: Sequence[Operation]) -> Iterator[Sequence[Operation]]:
    """A copy from before such a place could be gone by the time that the code runs again."""
    first, op = 0, ops[0]
    for at, user in enumerate(ops):
        while op is not user and op is not None:
            if isinstance(op, MachineOp) and RESTART in op.row.traits:
                yield ops[first:at]
                first = at
            op = op.next_op
    yield ops[first:]


def _runs_with_room(
    ops: Sequence[Operation], bundle: Bundle, bundles: Bundles, file: RegisterFile
) -> Iterator[Sequence[Operation]]:
    if len(ops) < 2:
        return
    if file.reserve(bundles.part_of(bundle, bundles.points_of(ops[0], ops[-1]), ops)):
        yield ops
    else:
        for half in (ops[: len(ops) // 2], ops[len(ops) // 2 :]):
            yield from _runs_with_room(half, bundle, bundles, file)


def copy_below(block: Block, value: SSAValue, flow: Flow) -> list[SSAValue]:
    """For the block and those that it dominates."""
    assert block.first_op is not None
    return copy_for(value, block.first_op, lambda user: flow.dominates(block, user))


def copy_for(
    value: SSAValue, before: Operation, is_served: Callable[[Block], bool]
) -> list[SSAValue]:
    """The copy that the ops of some blocks then use, if they use the value at all."""
    served = {user for user in users(value) if is_served(block_of(user))}
    if not served:
        return []
    copy = copy_to(Builder.before(before), value, value.type)
    value.replace_uses_with_if(copy, lambda use: use.operation in served)
    return [copy]
