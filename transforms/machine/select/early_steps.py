"""Steps a counter right after its last use, where that fills a wait or joins an access."""

from __future__ import annotations

from xdsl.ir import BlockArgument, Region

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.flow import Flow, Loop, block_of, terminator_of
from vdialects.transforms.machine.threading import jumps_to
from vdialects.transforms.rewriting.editing import move_before, users


def step_early(region: Region) -> None:
    """An exit takes the step back. Simplifying would undo that, so this belongs to selection."""
    flow = Flow(region)
    for loop in flow.loops:
        for counter in loop.header.args if loop.is_innermost else ():
            if step := _step_of(counter, loop, flow):
                _move_up(step, counter, loop, flow)


def _step_of(counter: BlockArgument, loop: Loop, flow: Flow) -> Primitive | None:
    jumps = jumps_to(loop.header)
    following = {
        jump.operands[counter.index] for jump in jumps if flow.contains(loop, block_of(jump))
    }
    step = producer(following.pop(), o.Add) if len(following) == 1 else None
    if step is None or step.kind.is_vector or step.inputs[0] is not counter:
        return None
    return step if constant_of(step.inputs[1]) is not None else None


def _move_up(step: Primitive, counter: BlockArgument, loop: Loop, flow: Flow) -> None:
    blocks = {block_of(user) for user in users(counter) if user is not step}
    inside = [block for block in blocks if flow.contains(loop, block)]
    last = max(inside, key=flow.rank.__getitem__, default=None)
    if last is None or last is step.parent or not flow.dominates(last, block_of(step)):
        return
    if not any(isinstance(op, Primitive) and op.opcode is o.Load for op in last.ops):
        return
    end, size = terminator_of(last), constant_of(step.inputs[1]) or 0
    step.operands[1], step.flags = Builder.before(end)(size, step.kind), frozenset()
    move_before(step, end)
    for block in flow.order:
        if block in blocks and block not in inside and flow.dominates(last, block):
            before = Builder(block, block.first_op, generic=True)(o.Add(step.result, -size))
            counter.replace_uses_with_if(
                before, lambda use, block=block: use.operation.parent is block
            )
