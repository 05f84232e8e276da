"""The `vd-finalize` pass."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation, Region

from vdialects.dialects import gmir
from vdialects.dialects.dominance import reverse_postorder, successors
from vdialects.dialects.functions import Form
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.flow import Flow, terminator_of
from vdialects.transforms.machine.branches import set_order
from vdialects.transforms.machine.finalize.distances import relax_branches
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import erase
from vdialects.transforms.target.frame_code import FrameCode
from vdialects.transforms.target.target import Target


@dataclass(frozen=True)
class Finalize(FunctionPass):
    """Runs the target's late pass, and orders the blocks so that most branches fall through.

    Afterwards a `gmir.jump`, and the second successor of a branch, is always the next block.
    """

    name = "vd-finalize"
    takes = Form.FRAMED
    gives = Form.FINAL

    def run(self, function: FuncOp, target: Target) -> None:
        target.late_pass(function)
        _skip_empty_blocks(function.body)
        set_order(function.body, _layout(function.body))
        above = set[Block]()
        for block in list(function.body.blocks):
            _fall_through(block, above, target.frame_code)
        target.last_pass(function)
        relax_branches(function.body, target.frame_code)
        _restore_unwind_state(function.body)


def _skip_empty_blocks(region: Region) -> None:
    # From the end, so that a chain of them passes each use on only once.
    for block in reversed(list(region.blocks)[1:]):
        if isinstance(jump := block.first_op, gmir.JumpOp) and jump.destination is not block:
            for use in list(block.uses):
                use.operation.successors[use.index] = jump.destination
    set_order(region, reverse_postorder(region))


def _layout(region: Region) -> list[Block]:
    """Reverse postorder, with the blocks of each loop together and its exit test at the bottom.

    Those that run without the frame come first, since unwind directives apply down the page.
    """
    flow = Flow(region)
    prologues = (it for it in flow.order if any(map(_defines_frame, it.ops)))
    framed = next(prologues, flow.order[0])

    def position(block: Block) -> list[int]:
        path, loop = [flow.rank[block]], flow.loop_of.get(block)
        while loop is not None:
            path, loop = [flow.rank[loop.header], *path], loop.parent
        return [flow.dominates(framed, block), *path]

    order = sorted(flow.order, key=position)
    for loop in flow.loops:
        last = max(loop.blocks, key=order.index)
        tests_first = any(not flow.contains(loop, block) for block in successors(loop.header))
        own = (block for block in loop.blocks if flow.loop_of[block] is loop)
        if table := next((block for block in own if len(successors(block)) > 2), None):
            # A table never falls through. With it at the bottom, the way back to the header does.
            top, cut, end = order.index(loop.header), order.index(table) + 1, order.index(last) + 1
            order[top:end] = order[cut:end] + order[top:cut]
        elif (
            tests_first
            and isinstance(last.last_op, gmir.JumpOp)
            and loop.header in successors(last)
        ):
            order.remove(loop.header)
            order.insert(order.index(last) + 1, loop.header)
    return order


def _defines_frame(op: Operation) -> bool:
    return isinstance(op, gmir.UnwindOp) and op.directive.data.startswith("def_cfa")


def _fall_through(block: Block, above: set[Block], code: type[FrameCode]) -> None:
    above.add(block)
    end, following = terminator_of(block), block.next_block
    if isinstance(end, gmir.JumpOp) and end.destination is not following:
        only = end.destination.first_op
        if isinstance(only, MachineOp) and only.row.successors == 0:
            code.at(end).place(only.clone())
        else:
            code.at(end).jump(end.destination)
        erase(end)
    elif isinstance(end, MachineOp) and len(end.successors) == 2:
        taken, other = end.successors
        # Of a branch and a jump, the branch is the one to close a loop.
        if taken is following or (other in above and taken not in above and "cc" in end.properties):
            end.set_field("cc", code.opposite[str(end.field("cc"))])
            end.successors = taken, other = [other, taken]
        if other is not following:
            assert block.parent is not None
            bridge = Block([gmir.JumpOp(other)])
            block.parent.insert_block_after(bridge, block)
            end.successors = [taken, bridge]
            _fall_through(bridge, above, code)


def _restore_unwind_state(region: Region) -> None:
    """Unwind directives apply down the page, so an epilogue's are undone for the code below it."""
    for block in region.blocks:
        for op in ops_of(block):
            if isinstance(op, gmir.UnwindOp) and op.directive.data == "remember_state":
                if (below := block.next_block) is None:
                    erase(op)
                else:
                    assert below.first_op is not None
                    below.insert_op_before(gmir.UnwindOp("restore_state"), below.first_op)
