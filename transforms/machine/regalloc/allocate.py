"""The `vd-allocate` pass."""

from __future__ import annotations

import math
from dataclasses import dataclass

from xdsl.dialects.func import FuncOp

from vdialects.diagnostics import CompileError
from vdialects.dialects.functions import Form
from vdialects.transforms.analysis.flow import Flow
from vdialects.transforms.machine.frame.needs import FrameNeeds
from vdialects.transforms.machine.regalloc.assignment import assign_registers
from vdialects.transforms.machine.regalloc.bundles import Bundles
from vdialects.transforms.machine.regalloc.constraints import isolate_constraints
from vdialects.transforms.machine.regalloc.spilling import Spiller
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import is_copy, nested_ops, replace, retype
from vdialects.transforms.target.convention import VECTOR_CALL
from vdialects.transforms.target.target import Target


@dataclass(frozen=True)
class Allocate(FunctionPass):
    """Names a register or a spill slot in the type of every value. The code stays in SSA form.

    It assigns, spills what did not fit, and starts again until everything does.
    """

    name = "vd-allocate"
    takes = Form.SELECTED
    gives = Form.ALLOCATED

    def run(self, function: FuncOp, target: Target) -> None:
        isolate_constraints(function, target.convention)
        flow, spiller = Flow(function.body), Spiller()
        convention = target.convention
        if FrameNeeds.of(function).grows:
            convention = convention.reserving(target.frame_code.frame_pointer)
        if VECTOR_CALL in function.attributes:
            convention = convention.sparing(convention.vectors.preserved)
        while True:
            bundles = Bundles(function, flow, convention, spiller.brief)
            if not (failed := assign_registers(bundles)):
                break
            if stuck := next((each for each in failed if each.weight == math.inf), None):
                raise CompileError(
                    f"too many values of class {stuck.cls} are needed at once", function
                )
            spiller.spill(failed)
        for value, bundle in bundles.of.items():
            assert bundle.register is not None
            retype(value, bundle.register.type)
        for op in list(nested_ops(function)):
            if is_copy(op) and op.operands[0].type is op.results[0].type:
                replace(op, op.operands)
