"""Any stage that works on one function at a time, as a pattern for xDSL's walker."""

from __future__ import annotations

from typing import Any

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation

from vdialects.diagnostics import suggestion
from vdialects.dialects.functions import form_of
from vdialects.transforms.forms import check_form
from vdialects.transforms.passes import FunctionPass, target_of
from vdialects.transforms.pipeline import STAGE_NAMES, Compile
from vdialects.transforms.rewriting.xdsl_patterns import Restructuring


class RunStage(Restructuring):
    """Runs a stage once on each function in the form that it takes.

    `options` are those of `vd-compile`. The target is the one that the module names.
    """

    def __init__(self, name: str, **options: Any) -> None:
        if name not in STAGE_NAMES:
            raise ValueError(f"there is no stage '{name}'{suggestion(name, STAGE_NAMES)}")
        self._options = Compile(**options)
        if not isinstance(stage := self._options.stage(name), FunctionPass):
            raise ValueError(f"the stage '{name}' works on a whole module; run {stage.name}")
        self._stage, self._done = stage, set[Operation]()

    def matches(self, op: Operation) -> bool:
        if not isinstance(op, FuncOp) or op.is_declaration or op in self._done:
            return False
        return form_of(op) is self._stage.takes

    def restructure(self, op: Operation) -> None:
        module, given = op.parent_op(), self._options
        assert isinstance(op, FuncOp) and isinstance(module, ModuleOp)
        target = target_of(
            module, given.target, given.cpu, given.vector_bits, given.features, given.tune
        )
        check_form(op, target)
        self._stage.advance(op, target)
        self._done.add(op)
