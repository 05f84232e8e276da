"""Takes a trip that has been peeled off a hardware loop out of the hardware's hands."""

from __future__ import annotations

from xdsl.ir import Block

from vdialects.dialects.builder import Builder
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.t32 import R, t32
from vdialects.transforms.analysis.flow import terminator_of
from vdialects.transforms.rewriting.editing import replace, users


def start_later(first: Block, onward: Block) -> None:
    end, jump = terminator_of(first), terminator_of(onward)
    if not isinstance(end, MachineOp) or end.row is not t32.loop_end:
        return
    step, code = end.operands[0].owner, "z" if end.field("cc") == "eq" else "nz"
    if not isinstance(step, MachineOp) or step.row is not t32.loop_step:
        return
    counters = (argument for argument in first.args if argument is step.operands[0])
    for start in [entry.operands[each.index].owner for each in counters for entry in users(first)]:
        if isinstance(start, MachineOp) and start.row is t32.loop_start:
            replace(start, start.operands)
    plain = MachineOp.make(t32.sub_imm, {"a": step.operands[0], "imm": 1}, [R.type])
    replace(step, Builder.before(step).insert(plain).results)
    left = plain.results[0]
    Builder.before(end).insert(MachineOp.make(t32.cb, {"a": left, "cc": code}, (), end.successors))
    replace(end, [])
    again = Builder.before(jump).insert(MachineOp.make(t32.loop_start, {"a": left}, [R.type]))
    left.replace_uses_with_if(again.results[0], lambda use: use.operation is jump)
