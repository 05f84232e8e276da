"""Parts a function's quick paths from the rest, so that they need no saved register."""

from __future__ import annotations

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.opcodes import Effect
from vdialects.transforms.analysis.flow import Flow, Liveness, block_of, terminator_of
from vdialects.transforms.machine.frame.shrink_wrapping import blocks_joined, frame_start, is_opaque
from vdialects.transforms.machine.regalloc.splitting import copy_below
from vdialects.transforms.rewriting.editing import effect_of

_COPIED_OPS = 8
_QUICK_OPS = 24
"""A longer block may well want saved registers."""


def part_quick_paths(function: FuncOp, flow: Flow) -> list[SSAValue] | None:
    """Gives the copies where the rest begins, unless there is nothing to gain."""
    calling = [it for it in flow.order if any(isinstance(op, gmir.CallOp) for op in it.ops)]
    heavy = [it for it in flow.order if it in flow.loop_of or len(it.ops) > _QUICK_OPS]
    heavy += (it for it in flow.order if any(map(is_opaque, it.ops)))
    if not calling + heavy:
        return None
    start = frame_start(flow, calling + heavy, _is_short_end)
    quick = [block for block in flow.order if not flow.dominates(start, block)]
    # Without an access or a call outside the loops, they are only the test that a loop runs at all.
    accesses = (effect_of(op) in (Effect.READS, Effect.WRITES) for it in quick for op in it.ops)
    if not quick or not (any(it not in flow.loop_of for it in calling) or any(accesses)):
        return None
    for end in blocks_joined(flow, start):
        _copy_end(end, [it for it in flow.predecessors[end] if flow.dominates(start, it)])
    flow, live = Flow(function.body), Liveness(function.body).live_in[start]
    made = (value for block in quick for op in block.ops for value in op.results)
    crossing = [value for value in made if value in live and block_of(value) is not start]
    return [copy for value in crossing for copy in copy_below(start, value, flow)]


def _is_short_end(block: Block) -> bool:
    is_short = isinstance(block.last_op, gmir.ReturnOp) and len(block.ops) <= _COPIED_OPS
    return is_short and not any(map(is_opaque, block.ops))


def _copy_end(end: Block, predecessors: list[Block]) -> None:
    assert end.parent is not None
    copy = Block(arg_types=end.arg_types)
    values = dict[SSAValue, SSAValue](zip(end.args, copy.args))
    copy.add_ops(op.clone(values) for op in end.ops)
    end.parent.add_block(copy)
    for branch in map(terminator_of, predecessors):
        branch.successors = [copy if each is end else each for each in branch.successors]
