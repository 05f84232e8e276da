"""Where each dialect, pass, input and output format lives. Everything loads on first use."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any


def _lazy(homes: dict[str, str]) -> dict[str, Callable[[], Any]]:
    def loader(home: str) -> Callable[[], Any]:
        module, name = home.split(":")
        return lambda: getattr(import_module(f"vdialects.{module}"), name)

    return {name: loader(home) for name, home in homes.items()}


@cache
def _instructions(name: str) -> Any:
    return getattr(import_module(f"vdialects.dialects.isa.{name}"), name).dialect()


_INSTRUCTION_TABLES = ("a64", "sve", "neon", "t32", "mve", "rv", "rvv", "x64", "avx")
DIALECTS = _lazy(
    {
        "vloop": "dialects.vloop:VLoop",
        "svec": "dialects.svec:SVec",
        "hwloop": "dialects.hwloop:HWLoop",
        "gmir": "dialects.gmir:GMIR",
    }
) | {name: partial(_instructions, name) for name in _INSTRUCTION_TABLES}
PASSES = _lazy(
    {
        "vd-compile": "transforms.pipeline:Compile",
        "vd-import": "transforms.importing.importer:Import",
        "vd-simplify": "transforms.loops.simplify.simplify:Simplify",
        "vd-restructure": "transforms.loops.reshape.restructure:Restructure",
        "vd-vectorize": "transforms.costing:CostedVectorize",
        "vd-skip-idle-blocks": "transforms.vectorize.idle_blocks:SkipIdleBlocks",
        "vd-reduce-strength": "transforms.loops.strength.strength:ReduceStrength",
        "vd-fold-tail": "transforms.vectorize.folding.fold_tail:FoldTail",
        "vd-hardware-loops": "transforms.hardware_loops.choose:MakeHardwareLoops",
        "vd-lower-hardware-loops": "transforms.hardware_loops.lower:LowerHardwareLoops",
        "vd-translate": "transforms.machine.translate.translate:Translate",
        "vd-combine": "transforms.machine.combine.combine:Combine",
        "vd-confine-traps": "transforms.machine.legalize.traps:ConfineTraps",
        "vd-legalize": "transforms.machine.legalize.legalize:Legalize",
        "vd-select-banks": "transforms.machine.select.banks:SelectBanks",
        "vd-select": "transforms.machine.select.select:Select",
        "vd-move-code": "transforms.machine.schedule.code_motion:MoveCode",
        "vd-fold-loads": "transforms.machine.select.load_folding:FoldLoads",
        "vd-guard-denormals": "transforms.machine.denormals.guard:GuardDenormals",
        "vd-schedule": "transforms.machine.schedule.schedule:Schedule",
        "vd-allocate": "transforms.machine.regalloc.allocate:Allocate",
        "vd-check-allocation": "transforms.machine.regalloc.check:CheckAllocation",
        "vd-lay-out-frame": "transforms.machine.frame.frame:LayOutFrame",
        "vd-pool-constants": "transforms.machine.finalize.constant_pool:PoolConstants",
        "vd-finalize": "transforms.machine.finalize.finalize:Finalize",
    }
)
OUTPUTS = _lazy(
    {
        "vd-asm": "transforms.machine.emit.emit:AssemblyOutput",
        "vd-mlir": "transforms.exporting.exporter:MLIROutput",
    }
)
FRONTENDS = _lazy(
    {"c": "frontend.c.plugin:CFrontend", "vd-mlir": "frontend.mlir.plugin:MLIRFrontend"}
)
