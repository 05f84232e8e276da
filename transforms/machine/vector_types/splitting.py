"""Splits the vectors that no register holds: into halves, and at last into scalars.

An op reads the halves of its operands through `split_low` and `split_high`, and gives its result as
a `concat`. Users come first, so each `concat` meets the splits that it cancels. Scalars do the same
with `extract` and `slide_in`. Only the shuffles between vectors that fit a register remain.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, BlockArgument, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, i32, kind_of, low_level
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.expanding import actions
from vdialects.transforms.expanding.halves import (
    SPLITS,
    can_halve,
    half,
    half_kind,
    halve,
    halves,
    has_cheap_halves,
)
from vdialects.transforms.expanding.lane_by_lane import lanes_of, vector_of
from vdialects.transforms.expanding.products import sum_products
from vdialects.transforms.machine.vector_types.last_resorts import last_resort
from vdialects.transforms.machine.vector_types.shuffles import (
    in_scratch,
    insert_by_select,
    through_memory,
)
from vdialects.transforms.rewriting.driver import rewrite
from vdialects.transforms.rewriting.editing import (
    erase,
    is_dead,
    nested_ops,
    replace,
    users,
    values_in,
)
from vdialects.transforms.target.legality import Action, Unsupported
from vdialects.transforms.target.target import Target


def split(function: FuncOp, target: Target) -> None:
    """Every number of lanes is that of a container."""
    splitter = _Splitter(target)
    for block in list(function.body.blocks)[1:]:
        while wide := next((v for v in block.args if not splitter.holds(kind_of(v))), None):
            splitter.split_argument(block, wide)
    pending = [op for op in nested_ops(function) if isinstance(op, Primitive)]
    while pending or (pending := splitter.reload_halves(function)):
        if (op := pending.pop()).parent is None:
            continue
        if op.opcode is o.Concat:
            for user in _splits_of(op.result):
                replace(user, [op.inputs[user.opcode is o.SplitHigh]])
        if is_dead(op):
            erase(op)
        elif action := splitter.action_for(op):
            pending += rewrite(op, action)


def _splits_of(value: SSAValue) -> list[Primitive]:
    return [op for op in users(value) if isinstance(op, Primitive) and op.opcode in SPLITS]


class _Splitter:
    def __init__(self, target: Target) -> None:
        self.target, self.holds = target, target.legality.holds

    def is_shortest(self, kind: Kind) -> bool:
        """For a kind that no register holds: whether it must become scalars."""
        return kind.vector_lanes.minimum <= self.target.vectors.lanes[0].minimum

    def split_argument(self, block: Block, old: BlockArgument) -> None:
        kind, jumps = kind_of(old), [use.operation for use in block.uses]
        to_scalars = self.is_shortest(kind)
        if to_scalars and not self.target.legality.has_last_resorts:
            raise Unsupported(f"the target has no register for {kind}", jumps[0])
        for jump in jumps:
            passed = list(jump.operands)
            parts = (lanes_of if to_scalars else halves)(
                Builder.before(jump), passed.pop(old.index)
            )
            jump.operands = [*passed, *parts]
        kinds = [kind.element] * kind.vector_lanes.minimum if to_scalars else [half_kind(kind)] * 2
        new = [block.insert_arg(low_level(each), len(block.args)) for each in kinds]
        b = Builder(block, block.first_op, generic=True)
        old.replace_all_uses_with(
            vector_of(b, new, kind) if to_scalars else b(o.Concat(*new), kind)
        )
        block.erase_arg(old)

    def is_better_in_halves(self, op: Primitive) -> bool:
        """For an op that fits a register. A load of each half can also extend it."""
        splits = _splits_of(op.result) if op.results else []
        if not splits or len(splits) < len(users(op.result)):
            return False
        if op.opcode.signature.compares:
            return not self.target.legality.is_legal(splits[0])
        is_plain_load = op.opcode is o.Load and "volatile" not in op.flags
        return is_plain_load and not self.target.vectors.resizes_halves

    def reload_halves(self, function: FuncOp) -> list[Primitive]:
        """Where no instruction splits a vector, all of its parts come from one copy in memory.

        A mask is split as bytes. Gives the new ops.
        """
        made: list[Primitive] = []
        for value in list(values_in(function)):
            splits = _splits_of(value)
            if not splits or producer(value, *SPLITS) or self.target.legality.is_legal(splits[0]):
                continue
            whole = self.made_again(value)
            for each in splits:
                each.operands[0] = whole.result
            made += rewrite(whole, halve)
        return made

    def made_again(self, value: SSAValue) -> Primitive:
        """A second op for the value: one whose halves need no shuffle of that value."""
        load, maker = producer(value, o.Load), value.owner
        b = (
            Builder(maker, maker.first_op, generic=True)
            if isinstance(maker, Block)
            else Builder.after(maker)
        )
        if kind_of(value).is_mask:
            return b.op(o.Ne(b.resize(value, 8, signed=False), 0))
        if load is not None and "volatile" not in load.flags:
            return b.op(o.Load(load.address, **options_of(load)))
        place = in_scratch(b, [value], self.target.convention.word)
        return b.op(o.Load(place, object=o.SCRATCH), kind_of(value))

    def action_for(self, op: Primitive) -> Action | None:
        kinds = [kind for kind in map(kind_of, (*op.inputs, *op.results)) if not self.holds(kind)]
        if op.opcode in SPLITS:
            is_cheap = has_cheap_halves(op.inputs[0])
            return (
                (lambda b, op: half(b, op.inputs[0], op.opcode is o.SplitHigh))
                if is_cheap
                else None
            )
        if not kinds:
            return halve if self.is_better_in_halves(op) else None
        if op.opcode is o.Insert:
            return insert_by_select
        if op.opcode in (o.LoadFirstFaulting, o.LoadedCount, o.BreakBefore, o.BreakAfter):
            return actions.expand if op.passthrough is None else actions.select_passthrough
        if any(map(self.is_shortest, kinds)):
            return self.scalar_action(op)
        if can_halve(op):
            return halve
        if op.opcode in o.MATRIX_OPS:
            return sum_products
        if op.passthrough is not None:
            return actions.select_passthrough
        return partial(through_memory, word=self.target.convention.word)

    def scalar_action(self, op: Primitive) -> Action | None:
        if not self.target.legality.has_last_resorts or op.passthrough is not None:
            return last_resort(op, self.target)
        if op.opcode is o.Extract:
            return _select_lane if constant_of(op.inputs[1]) is None else None
        if op.opcode in (o.SlideIn, o.Splat, o.Step, o.Undef):
            return _give_scalars
        return last_resort(op, self.target)


def _select_lane(b: Builder, op: Primitive) -> Expression:
    lane = b.resize(op.inputs[1], 32, signed=False)
    chosen, *others = lanes_of(b, op.inputs[0])
    for number, other in enumerate(others, 1):
        chosen = b(o.Select(o.Eq(lane, b(number, i32)), other, chosen))
    return chosen


def _give_scalars(b: Builder, op: Primitive) -> None:
    """Its users are all extractions of known lanes by now."""
    count, element = op.kind.vector_lanes.minimum, op.kind.element
    scalars: Sequence[SSAValue]
    if op.opcode is o.SlideIn:
        scalars = [op.inputs[1], *lanes_of(b, op.inputs[0])]
    elif op.opcode is o.Step:
        scalars = [b(lane, element) for lane in range(count)]
    else:
        scalars = [op.inputs[0] if op.inputs else b(o.Undef(), element)] * count
    for user in users(op.result):
        lane = constant_of(user.operands[1])
        assert lane is not None
        replace(user, [scalars[lane % count]])
    erase(op)
