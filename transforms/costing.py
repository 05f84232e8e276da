"""Hands the vectorizer the back end that prices its plans."""

from __future__ import annotations

from dataclasses import dataclass, replace

from xdsl.dialects.builtin import ModuleOp

from vdialects.transforms.pipeline import STAGE_NAMES, Compile
from vdialects.transforms.target.target import Target
from vdialects.transforms.vectorize.cost.timing import lowered_by
from vdialects.transforms.vectorize.vectorize import Vectorize


def lower_for_timing(module: ModuleOp, target: Target) -> None:
    """Takes a plan through the stages that decide what it costs."""
    target = replace(target, legality=target.legality.without_last_resorts())
    first, last = STAGE_NAMES.index("vectorize") + 1, STAGE_NAMES.index("schedule")
    for name in STAGE_NAMES[first : last + 1]:
        Compile().stage(name).run_on_module(module, target)


@dataclass(frozen=True)
class CostedVectorize(Vectorize):
    __doc__ = Vectorize.__doc__

    def run_on_module(self, module: ModuleOp, target: Target) -> None:
        with lowered_by(lower_for_timing):
            super().run_on_module(module, target)
