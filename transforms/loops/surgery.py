"""Rebuilding loops and conditions with other carried values, bounds or results."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TypeVar

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Block, BlockArgument, Operation, OpResult, SSAValue

from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.opcodes import Add, Eq, Ne, PtrAdd
from vdialects.dialects.primitive import constant_of, producer
from vdialects.dialects.quick_ops import clone, detach, insert, ops_of
from vdialects.transforms.analysis.nest import loops_in
from vdialects.transforms.rewriting.editing import (
    append_result,
    remove_results,
    replace,
    replace_elsewhere,
)

MAY_STOP_AT_ONCE = "vd.may_stop_at_once"
"""On the counted copy of a loop with exits: its results may be its first values."""
ENTERED = "vd.entered"
"""On a counted loop: it runs at least once."""
SCALAR = "vd.scalar"
"""On a loop: leave it as it is."""
T = TypeVar("T")
Values = Sequence[SSAValue]
Copy = dict[SSAValue, SSAValue]


def without(items: Iterable[T], positions: Collection[int]) -> list[T]:
    return [item for position, item in enumerate(items) if position not in positions]


def keep_scalar(loop: vloop.LoopBase) -> None:
    """And the loops inside it."""
    for each in (loop, *loops_in(loop)):
        each.attributes[SCALAR] = UnitAttr()


def append_operands(op: Operation, *values: SSAValue) -> None:
    op.operands = [*op.operands, *values]


def add_carried(loop: vloop.LoopBase, init: SSAValue) -> BlockArgument:
    """Adds a carried value that stays as it is until `set_next` says otherwise."""
    argument = loop.body.insert_arg(init.type, len(loop.body.args))
    append_operands(loop, init)
    append_operands(loop.terminator, argument)
    if isinstance(loop, vloop.CountedLoop):
        append_result(loop, init.type)
        for exit in loop.exits:
            append_operands(exit, argument)
    return argument


def add_result(choice: vloop.IfOp, values: Sequence[SSAValue]) -> OpResult:
    """`values` has what each arm gives for it."""
    result = append_result(choice, values[0].type)
    for arm, value in zip(choice.arms, values):
        append_operands(vloop.yield_of(arm), value)
    return result


def shift_index(loop: vloop.CountedLoop, by: SSAValue | int) -> None:
    """The body sees an index that is this much higher, which must not wrap."""
    shifted = Builder(loop.body, loop.body.first_op)(Add(loop.index, by, flags={"nuw"}))
    replace_elsewhere(loop.index, shifted)


def position_of(loop: vloop.LoopBase, carried: BlockArgument) -> int:
    return carried.index - loop.CONTROL_ARGUMENTS


def set_next(loop: vloop.LoopBase, carried: BlockArgument, value: SSAValue) -> None:
    loop.terminator.operands[position_of(loop, carried)] = value


def drop_results(op: vloop.LoopBase | vloop.IfOp, positions: Collection[int]) -> None:
    """Drops unused results, and what the yields of an `if` or the exits of a loop give for them."""
    if isinstance(op, vloop.IfOp):
        for arm in op.arms:
            vloop.yield_of(arm).operands = without(vloop.yield_of(arm).operands, positions)
    else:
        for exit in op.exits:
            exit.operands = [exit.condition, *without(exit.values, positions)]
    remove_results(op, positions)


def drop_carried(loop: vloop.LoopBase, positions: Collection[int]) -> None:
    """Drops carried values. Any op that still uses one must be erased afterwards."""
    if isinstance(loop, vloop.CountedLoop):
        drop_results(loop, positions)
    loop.terminator.operands = without(loop.terminator.operands, positions)
    loop.operands = [*loop.operands[: loop.CONTROL_OPERANDS], *without(loop.inits, positions)]
    for argument in [loop.carried[position] for position in positions]:
        loop.body.erase_arg(argument, safe_erase=False)


def move_body(source: Block, destination: Block, arguments: Sequence[SSAValue]) -> None:
    """Moves every op to the end of `destination`, with `arguments` for those of `source`."""
    for old, new in zip(source.args, arguments, strict=True):
        old.replace_all_uses_with(new)
    for op in ops_of(source):
        detach(op)
        insert(op, destination, None)


def clone_op(b: Builder, op: Operation, mapping: dict[SSAValue, SSAValue]) -> Operation:
    return b.place(clone(op, mapping))


def copy_body(b: Builder, loop: vloop.LoopBase, arguments: Sequence[SSAValue]) -> list[SSAValue]:
    """Builds one iteration, and gives what it yields."""
    mapping = dict[SSAValue, SSAValue](zip(loop.body.args, arguments))
    for op in ops_of(loop.body)[:-1]:
        clone_op(b, op, mapping)
    return [mapping.get(value, value) for value in loop.terminator.values]


def scalar_rest(b: Builder, loop: vloop.ForOp, start: SSAValue, *inits: SSAValue) -> Values:
    """A copy of the loop from `start` on, which stays as it is."""
    copy = b.place(clone(loop, {}))
    copy.operands = [start, loop.end, loop.step, *inits]
    if start is not loop.start:
        copy.attributes.pop(ENTERED, None)
    keep_scalar(copy)
    return copy.results


def build_if(
    b: Builder,
    condition: SSAValue,
    then: Callable[[], Sequence[SSAValue]],
    otherwise: Callable[[], Sequence[SSAValue]],
    like: Sequence[SSAValue],
) -> vloop.IfOp:
    """Each function builds its arm with `b`, and gives values with the types of `like`."""
    choice = b.insert(vloop.IfOp(condition, [value.type for value in like]))
    for arm, build in zip(choice.arms, (then, otherwise)):
        with b.inside(arm):
            b.insert(vloop.YieldOp(*build()))
    return choice


def only_if(
    b: Builder, condition: Expression, build: Callable[[], Values], otherwise: Values
) -> Values:
    """What `build` gives where the condition holds, and elsewhere the values `otherwise`."""
    return build_if(b, b(condition, i1), build, lambda: otherwise, otherwise).results


def _follows_an_index(value: SSAValue) -> bool:
    """Whether it is one more than the index of a loop from 0 by 1, which is below its end."""
    added = producer(value, Add)
    if added is None or constant_of(added.inputs[1]) != 1:
        return False
    index = added.inputs[0]
    loop = index.block.parent_op() if isinstance(index, BlockArgument) else None
    if not isinstance(loop, vloop.ForOp) or index is not loop.index:
        return False
    return constant_of(loop.start) == 0 and constant_of(loop.step) == 1


def guard(loop: vloop.CountedLoop) -> None:
    """Makes sure that code placed right before or after the loop runs only if its body does."""
    if ENTERED in loop.attributes:
        return
    loop.attributes[ENTERED] = UnitAttr()
    if constant_of(loop.start) == 0 and _follows_an_index(loop.end):
        return
    b = Builder.before(loop)
    runs = b(Ne(loop.end, loop.start))
    choice = build_if(b, runs, lambda: loop.inits, lambda: loop.inits, like=loop.results)
    move_into(loop, choice, choice.arms[0])


def move_into(loop: vloop.LoopBase, choice: vloop.IfOp, arm: Block) -> None:
    """The arm then yields the loop's results, and their users get those of the `if`."""
    for old, new in zip(loop.results, choice.results):
        old.replace_all_uses_with(new)
    end = vloop.yield_of(arm)
    loop.detach()
    arm.insert_op_before(loop, end)
    end.operands = loop.results


def as_general(loop: vloop.ForOp, most_bits: int | None = None) -> vloop.LoopOp:
    """Replaces it with a loop whose first exit is the end of its range, tested in `most_bits`."""
    b = Builder.before(loop)
    general = b.insert(vloop.LoopOp([loop.start, *loop.inits], loop.result_types))
    general.attributes |= loop.attributes
    (index, *carried), kind = general.carried, kind_of(loop.index)
    bits = min(most_bits or kind.bits, kind.bits)
    with b.inside(general.body):
        ends = [b.resize(each, bits, signed=False) for each in (index, loop.end)]
        b.insert(vloop.ExitOp(b(Eq(*ends)), *carried))
    move_body(loop.body, general.body, general.carried)
    end = general.terminator
    following = Builder.before(end)((PtrAdd if kind.is_pointer else Add)(index, loop.step))
    end.operands = [following, *end.operands]
    replace(loop, general.results)
    return general
