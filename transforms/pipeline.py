"""The stages of the compiler, in order."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from xdsl.dialects.builtin import ModuleOp

from vdialects.registry import PASSES
from vdialects.transforms.passes import TargetPass
from vdialects.transforms.targets.target import Target

# Each stage: its name, its pass, the options of `Compile` that it takes, and fixed options.
_STAGES: tuple[tuple[str, str, tuple[str, ...], dict[str, Any]], ...] = (
    ("import", "vd-import", ("fp_contract", "reassociate", "fast_math"), {}),
)
STAGE_NAMES = tuple(name for name, *_ in _STAGES)


@dataclass(frozen=True)
class Compile(TargetPass):
    """Runs every stage. Print the result with `-t vd-asm`."""

    name = "vd-compile"

    fp_contract: bool = False
    reassociate: bool = False
    fast_math: bool = False
    vectorize: Literal["auto", "always", "never"] = "auto"
    optimize: Literal["speed", "size"] = "speed"

    def run_on_module(self, module: ModuleOp, target: Target) -> None:
        for _ in self.run_stages(module, target):
            pass

    def run_stages(self, module: ModuleOp, target: Target) -> Iterator[str]:
        """Runs one stage for each step of the iterator, and yields its name."""
        for stage, pass_name, passed_on, fixed in _STAGES:
            options = {option: getattr(self, option) for option in passed_on}
            PASSES[pass_name]()(**options, **fixed).run_on_module(module, target)
            yield stage
