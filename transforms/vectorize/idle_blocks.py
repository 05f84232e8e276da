"""The `vd-skip-idle-blocks` pass."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Literal

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import Form
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.aliasing import in_different_objects
from vdialects.transforms.analysis.conditions import literals
from vdialects.transforms.analysis.nest import loops_in
from vdialects.transforms.loops.surgery import build_if
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import effect_of, replace_elsewhere, users
from vdialects.transforms.target.target import Target

Lanes = frozenset[tuple[SSAValue, bool]]
"""The lanes in which each of some masks has the given value."""

_WEIGHTS = {
    **dict.fromkeys((o.SDiv, o.UDiv, o.SRem, o.URem, o.FDiv, o.Sqrt), 12),
    **dict.fromkeys((o.Gather, o.Scatter, o.StridedLoad, o.StridedStore), 6),
}
_WORTH_A_BRANCH = 24
_WORTH_A_RARE_BRANCH = 10
_MOST_CONDITIONS = 8


@dataclass(frozen=True)
class SkipIdleBlocks(FunctionPass):
    """Branches over costly vector code that only some lanes need, when none of them is active."""

    name = "vd-skip-idle-blocks"
    takes = Form.STRUCTURED

    optimize: Literal["speed", "size"] = "speed"

    def run(self, function: FuncOp, target: Target) -> None:
        # A branch may cost a hardware loop its tail predication.
        least = _WORTH_A_BRANCH * (2 if target.hardware_loops else 1)
        for loop in reversed(loops_in(function)) if self.optimize == "speed" else ():
            if _weight(ops_of(loop.body)) > _WORTH_A_BRANCH:
                _skip_in(loop.body, least)


def _weight(ops: Sequence[Operation]) -> int:
    vectors = (op for op in ops if isinstance(op, Primitive) and op.kind.is_vector)
    return sum(_WEIGHTS.get(op.opcode, 1) for op in vectors)


def _skip_in(body: Block, least: int) -> None:
    needed = _lanes_needed(body)
    conditions = [lanes for lanes in dict.fromkeys(needed.values()) if _depends_on_data(lanes)]
    for lanes in sorted(conditions, key=len)[:_MOST_CONDITIONS]:
        members = {op for op, own in needed.items() if own >= lanes}
        for group in list(_groups(body, members)):
            if _weight(group) >= (_WORTH_A_RARE_BRANCH if _holds_nan(lanes) else least):
                _branch_over(body, group, lanes)


def _where(mask: SSAValue | None, holds: bool = True) -> Lanes:
    return frozenset(literals(mask, holds) if mask and kind_of(mask).is_mask else ())


def _depends_on_data(lanes: Lanes) -> bool:
    return any(producer(mask) and not producer(mask, o.LaneMask, o.Splat) for mask, _ in lanes)


def _holds_nan(lanes: Lanes) -> bool:
    """Whether these are lanes with a NaN, which hardly any vector has."""
    tests = (producer(mask, o.FEq) for mask, holds in lanes if not holds)
    return any(test and test.inputs[0] is test.inputs[1] for test in tests)


def _lanes_needed(body: Block) -> dict[Operation, Lanes]:
    """For each op that works lane by lane, where its result is read or its effect happens."""
    needed: dict[Operation, Lanes] = {}

    def read_by(user: Operation, position: int) -> Lanes:
        if user not in needed or not isinstance(user, Primitive) or position >= len(user.inputs):
            return frozenset()
        chooses = user.opcode is o.Select and position > 0
        return needed[user] | _where(user.inputs[0] if chooses else None, position == 1)

    for op in reversed(body.ops):
        if not isinstance(op, Primitive) or not op.kind.is_vector or op.passthrough is not None:
            continue
        if op.opcode.signature.lanewise or op.opcode in (*o.LOADS, *o.STORES):
            reads = [read_by(use.operation, use.index) for each in op.results for use in each.uses]
            needed[op] = _where(op.mask) | frozenset.intersection(*reads or [frozenset()])
    return needed


def _groups(body: Block, members: set[Operation]) -> Iterator[list[Operation]]:
    """Runs of members that can all move down to the last of them."""
    group: dict[Operation, None] = {}
    accesses: list[Primitive] = []
    for op in body.ops:
        if op in members and isinstance(op, Primitive):
            group[op] = None
            accesses += [op] if _touches_memory(op) else []
        elif (
            not isinstance(op, Primitive)
            or any(value.owner in group for value in op.operands)
            or (_touches_memory(op) and any(_must_precede(each, op) for each in accesses))
        ):
            yield list(group)
            group, accesses = {}, []


def _touches_memory(op: Operation) -> bool:
    return effect_of(op) not in (o.Effect.NONE, o.Effect.TRAPS)


def _must_precede(access: Primitive, other: Primitive) -> bool:
    if other.opcode not in o.ACCESSES or other.effect is o.Effect.UNKNOWN:
        return True
    return not (access.results and other.results) and not in_different_objects(access, other)


def _branch_over(body: Block, group: list[Operation], lanes: Lanes) -> None:
    last, inside = group[-1], set(group)
    later = set(ops_of(body)[body.get_operation_index(last) :])
    if any(mask.owner in later or mask.owner in inside for mask, _ in lanes):
        return
    b, position = Builder.after(last), {op: index for index, op in enumerate(body.ops)}
    in_order = sorted(lanes, key=lambda each: (position.get(each[0].owner, -1), each[1]))  # pyright: ignore
    masks = [mask if holds else b(o.Not(mask)) for mask, holds in in_order]
    active = b(o.AnyLane(reduce(lambda one, other: b(o.And(one, other)), masks)), i1)
    results = [value for op in group for value in op.results if not inside.issuperset(users(value))]

    def work() -> Sequence[SSAValue]:
        for op in group:
            op.detach()
            b.place(op)
        return results

    def nothing() -> Sequence[SSAValue]:
        return [b(o.Undef(), kind_of(value)) for value in results]

    for old, new in zip(results, build_if(b, active, work, nothing, results).results):
        replace_elsewhere(old, new)
