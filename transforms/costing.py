"""Hands the vectorizer the back end that prices its plans."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal

from xdsl.dialects.func import FuncOp

from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.pipeline import STAGE_NAMES, Compile
from vdialects.transforms.target.target import Target
from vdialects.transforms.vectorize.cost.timing import lowered_by
from vdialects.transforms.vectorize.vectorize import Vectorize


@cache
def _costly_passes(optimize: Literal["speed", "size"]) -> list[FunctionPass]:
    first, last = STAGE_NAMES.index("vectorize") + 1, STAGE_NAMES.index("schedule")
    passes = map(Compile(optimize=optimize).stage, STAGE_NAMES[first : last + 1])
    return [each for each in passes if isinstance(each, FunctionPass)]


def lower_for_timing(
    function: FuncOp, target: Target, optimize: Literal["speed", "size"] = "speed"
) -> None:
    """Takes a plan through the stages that decide what it costs."""
    target = replace(target, legality=target.legality.without_last_resorts())
    for each in _costly_passes(optimize):
        each.advance(function, target)


@dataclass(frozen=True)
class CostedVectorize(Vectorize):
    __doc__ = Vectorize.__doc__

    def run(self, function: FuncOp, target: Target) -> None:
        with lowered_by(partial(lower_for_timing, optimize=self.optimize)):
            super().run(function, target)
