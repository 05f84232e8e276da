"""The stages of the compiler, in order."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from typing import Literal

from xdsl.dialects.builtin import ModuleOp

from vdialects.registry import PASSES
from vdialects.transforms.passes import TargetPass, choose_denormals
from vdialects.transforms.target.target import Target

_STAGES: dict[str, tuple[str, dict[str, bool]]] = {
    "import": ("vd-import", {}),
    "simplify": ("vd-simplify", {}),
    "restructure": ("vd-restructure", {}),
    "vectorize": ("vd-vectorize", {}),
    "simplify-vectors": ("vd-simplify", {}),
    "skip-idle-blocks": ("vd-skip-idle-blocks", {}),
    "reduce-strength": ("vd-reduce-strength", {}),
    "fold-tail": ("vd-fold-tail", {}),
    "hardware-loops": ("vd-hardware-loops", {}),
    "lower-hardware-loops": ("vd-lower-hardware-loops", {}),
    "translate": ("vd-translate", {}),
    "combine": ("vd-combine", {}),
    "confine-traps": ("vd-confine-traps", {}),
    "legalize": ("vd-legalize", {}),
    "combine-legal": ("vd-combine", {"legal": True}),
    "select-banks": ("vd-select-banks", {}),
    "select": ("vd-select", {}),
    "move-code": ("vd-move-code", {}),
    "fold-loads": ("vd-fold-loads", {}),
    "guard-denormals": ("vd-guard-denormals", {}),
    "schedule": ("vd-schedule", {}),
    "allocate": ("vd-allocate", {}),
    "check-allocation": ("vd-check-allocation", {}),
    "lay-out-frame": ("vd-lay-out-frame", {}),
    "pool-constants": ("vd-pool-constants", {}),
    "finalize": ("vd-finalize", {}),
}
STAGE_NAMES = tuple(_STAGES)
RunStage = Callable[[str, ModuleOp, Target], None]


@dataclass(frozen=True)
class Compile(TargetPass):
    """Runs every stage. Print the result with `-t vd-asm`."""

    name = "vd-compile"

    fp_contract: bool = False
    reassociate: bool = False
    fast_math: bool = False
    flush_denormals: bool = False
    keep_denormals: bool = False
    trapping_math: bool = False
    vectorize: Literal["auto", "always", "never"] = "auto"
    optimize: Literal["speed", "size"] = "speed"

    def run_on_module(self, module: ModuleOp, target: Target) -> None:
        for _ in self.run_stages(module, target):
            pass

    def run_stages(
        self, module: ModuleOp, target: Target, run: RunStage | None = None
    ) -> Iterator[str]:
        """Runs one stage for each step of the iterator, or has `run` do so, and yields its name."""
        flush = self.flush_denormals or self.fast_math
        target = choose_denormals(module, target, flush=flush, keep=self.keep_denormals)
        for stage in STAGE_NAMES:
            (run or self.run_stage)(stage, module, target)
            yield stage

    def run_stage(self, name: str, module: ModuleOp, target: Target) -> None:
        self.stage(name).run_on_module(module, target)

    def stage(self, name: str) -> TargetPass:
        """The pass of a stage, with those of these options that it also has."""
        pass_name, fixed = _STAGES[name]
        kind = PASSES[pass_name]()
        shared = {field.name for field in fields(kind)} & {field.name for field in fields(self)}
        return kind(**{option: getattr(self, option) for option in shared}, **fixed)
