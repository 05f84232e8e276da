"""The `vd-fold-tail` pass."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.func import FuncOp

from vdialects.dialects import vloop
from vdialects.dialects.functions import Form
from vdialects.transforms.loops.control import remove_unused
from vdialects.transforms.loops.surgery import loops_inside_out
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.targets.target import Target


@dataclass(frozen=True)
class FoldTail(FunctionPass):
    """Gives each `vloop.vector` the target's way to run fewer lanes at the end of its range."""

    name = "vd-fold-tail"
    takes = Form.STRUCTURED

    def run(self, function: FuncOp, target: Target) -> None:
        for loop in loops_inside_out(function):
            if isinstance(loop, vloop.VectorLoopOp):
                target.vectors.tail.fold(loop)
        remove_unused(function)
