"""The `vd-schedule` pass."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.functions import Form
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import class_of
from vdialects.dialects.opcodes import Effect
from vdialects.dialects.quick_ops import operands_of, ops_of
from vdialects.transforms.analysis.flow import Flow, Liveness
from vdialects.transforms.machine.schedule.code_motion import is_flags, is_movable
from vdialects.transforms.machine.schedule.list_scheduling import WINDOW, improve
from vdialects.transforms.machine.schedule.pipelining import pipeline_loops
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import move_before
from vdialects.transforms.target.flush_guard import GUARDED
from vdialects.transforms.target.target import Target


@dataclass(frozen=True)
class Schedule(FunctionPass):
    """Reorders each block so that an in-order core stalls less, without running out of registers.

    For speed, a loop that still stalls is pipelined: a trip loads what the next will need.
    A core that reorders for itself keeps the order of the source, but for a loop's first mask.
    """

    name = "vd-schedule"
    takes = Form.SELECTED

    optimize: Literal["speed", "size"] = "speed"

    def run(self, function: FuncOp, target: Target) -> None:
        if not target.core.in_order:
            for block in function.body.blocks:
                _start_loop_first(block)
            return
        flow, live_out = Flow(function.body), Liveness(function.body).live_out
        for block in function.body.blocks:
            loop = flow.loop_of.get(block)
            is_whole_loop = loop is not None and loop.header is block and len(loop.blocks) <= 2
            trip = loop.blocks if loop and is_whole_loop else []
            for ops, live in _regions(block, live_out[block]):
                improve(ops, live, trip, target)
        if self.optimize == "speed" and GUARDED not in function.attributes:
            pipeline_loops(function.body, flow, live_out, target)


def _start_loop_first(block: Block) -> None:
    """The oldest instruction gets a unit first, and a loop's loads wait for its first mask."""
    jump = block.last_op
    if any(is_flags(value) for op in ops_of(block) for value in operands_of(op)):
        return
    for value in jump.arguments if isinstance(jump, gmir.JumpOp) else ():
        op = value.owner
        if not isinstance(op, MachineOp) or op.parent is not block or not operands_of(op):
            continue
        if not is_movable(op):
            continue
        if class_of(value).scalable and not any(class_of(each).scalable for each in op.operands):
            first = op
            while (above := first.prev_op) and is_movable(above):
                if not set(above.results).isdisjoint(operands_of(op)):
                    break
                first = above
            if first is not op:
                move_before(op, first)


def _regions(
    block: Block, live_out: set[SSAValue]
) -> Iterator[tuple[list[Operation], set[SSAValue]]]:
    """Runs of instructions that may be reordered, from the last, and what is live after each."""
    live, ops = set(live_out), list[Operation]()
    after = live
    for op in reversed(ops_of(block)):
        is_barrier = not isinstance(op, MachineOp) or op.effect is Effect.UNKNOWN
        if ops and (is_barrier or (len(ops) >= WINDOW and not any(map(is_flags, op.results)))):
            yield ops[::-1], after
            ops = []
        if not is_barrier:
            after = after if ops else set(live)
            ops.append(op)
        live.difference_update(op.results)
        live.update(operands_of(op))
    if ops:
        yield ops[::-1], after
