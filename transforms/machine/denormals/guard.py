"""The `vd-guard-denormals` pass."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.builtin import UnitAttr
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation

from vdialects.dialects.functions import Form
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.target.flush_guard import GUARDED
from vdialects.transforms.target.target import Target


@dataclass(frozen=True)
class GuardDenormals(FunctionPass):
    """Puts vector instructions that flush denormals in stretches that can run a second time.

    A stretch writes no memory, and keeps its inputs. It ends with a test of whether anything was
    flushed, before a store, an address or a branch depends on that. A loop without stores is one
    stretch.
    """

    name = "vd-guard-denormals"
    takes = Form.SELECTED

    def run(self, function: FuncOp, target: Target) -> None:
        guard = target.flush_guard
        if guard is None or target.may_flush or GUARDED in function.attributes:
            return
        instructions = (op for op in nested_ops(function) if isinstance(op, MachineOp))
        if flushing := set[Operation](filter(guard.flushes, instructions)):
            from vdialects.transforms.machine.denormals.stretches import form_stretches
            from vdialects.transforms.machine.denormals.watching import watch_status

            within = form_stretches(function.body, flushing, guard)
            watch_status(function.body, within, guard)
            function.attributes[GUARDED] = UnitAttr()
