"""Runs the stages, with the help of other processes where the module is large enough.

Workers take whole functions through the stages that look at one function at a time. This process
still goes through those stages in order, and itself compiles each function that a worker did not
finish. So errors, crashes and remarks come just as they do with no workers.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp

from vdialects.diagnostics import Remark, collect_remarks, repeat_remarks, wants_details
from vdialects.dialects import vloop
from vdialects.dialects.functions import Form, definitions, form_of
from vdialects.transforms.passes import FunctionPass, TargetPass
from vdialects.transforms.pipeline import STAGE_NAMES, Compile
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.target.target import Target

if TYPE_CHECKING:
    from vdialects.jobs.parcels import Parcel

ProgressHook = Callable[[str], None]

_FIRST_SHARED, _LAST_SHARED = "simplify", "lay-out-frame"
_LOOP_WEIGHT = 100
"""The search for a loop's plan takes about as long as compiling this many ops."""
LEAST_SHARED_WEIGHT = 1500
"""About half a second of work, beside the largest function. Less would not pay for a process."""


class StageRunner:
    def __init__(self, pipeline: Compile, jobs: int | None, progress: ProgressHook | None) -> None:
        self._pipeline, self._jobs = pipeline, jobs if hasattr(os, "fork") else 1
        self._progress = progress or (lambda _: None)
        self._finished: dict[FuncOp, Parcel] = {}

    def __call__(self, stage: str, module: ModuleOp, target: Target) -> None:
        if stage == _FIRST_SHARED and self._jobs != 1:
            self._share(module, target)
        if not isinstance(each := self._pipeline.stage(stage), FunctionPass):
            self._progress(stage)
            return each.run_on_module(module, target)
        functions = list(definitions(module))
        for number, function in enumerate(functions):
            if (parcel := self._finished.get(function)) is None:
                self._progress(f"{stage}, function {number + 1} of {len(functions)}")
                each.advance(function, target)
                continue
            repeat_remarks(parcel.remarks[stage])
            if stage == _LAST_SHARED:
                self._finished.pop(function).unpack_into(function)

    def _share(self, module: ModuleOp, target: Target) -> None:
        functions = [each for each in definitions(module) if form_of(each) is Form.STRUCTURED]
        weights = [*map(_weight, functions)] if functions[1:] else [0]
        if sum(weights) - max(weights) < LEAST_SHARED_WEIGHT:
            return
        import pickle

        from vdialects.jobs.slots import slots_for
        from vdialects.jobs.workers import share_out

        names = STAGE_NAMES[STAGE_NAMES.index(_FIRST_SHARED) : STAGE_NAMES.index(_LAST_SHARED) + 1]
        passes = {name: self._pipeline.stage(name) for name in names}

        def work(number: int) -> bytes:
            return _compile_alone(functions[number], module, passes, target)

        heaviest_first = sorted(range(len(functions)), key=lambda number: -weights[number])
        with slots_for(self._jobs) as slots:
            if slots.most == 1:
                return
            with closing(share_out(work, heaviest_first, slots)) as answers:
                for count, (number, answer) in enumerate(answers, 1):
                    self._progress(f"{count} of {len(functions)} functions compiled")
                    if answer:
                        self._finished[functions[number]] = pickle.loads(answer)


def _weight(function: FuncOp) -> int:
    return sum(_LOOP_WEIGHT if isinstance(op, vloop.LoopBase) else 1 for op in nested_ops(function))


def _compile_alone(
    function: FuncOp, module: ModuleOp, passes: dict[str, TargetPass], target: Target
) -> bytes:
    """In a worker. Gives nothing if it adds to the module, where the order of additions matters."""
    from vdialects.jobs.parcels import pack

    body, remarks = module.body.block, dict[str, Sequence[Remark]]()
    last, attributes = body.last_op, dict(module.attributes)
    for stage, each in passes.items():
        assert isinstance(each, FunctionPass)
        with collect_remarks(wants_details()) as remarks[stage]:
            each.advance(function, target)
        if body.last_op is not last or module.attributes != attributes:
            while (added := body.last_op) and added is not last:
                body.detach_op(added)
            module.attributes = attributes
            return b""
    return pack(function, remarks)
