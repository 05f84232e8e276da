"""What xDSL's tools find through the `xdsl.universe` entry point.

A plugin can add neither loops to `licm` nor ops to `xdsl-run`, so those two are wrapped here.
"""

from __future__ import annotations

import sys
from importlib import import_module
from typing import Any

from xdsl.universe import XDSL_UNIVERSE, Universe

from vdialects import xdsl_corrections  # noqa: F401
from vdialects.registry import DIALECTS, FRONTENDS, OUTPUTS, PASSES

UNIVERSE = Universe(
    all_dialects=DIALECTS, all_passes=PASSES, all_targets=OUTPUTS, all_frontends=FRONTENDS
)

XDSL_UNIVERSE.all_passes["licm"] = lambda: import_module("vdialects.xdsl_licm").Pass


def _extend_runner(runner: Any) -> None:
    register_xdsl = runner.register_implementations

    def register(self: Any, interpreter: Any) -> None:
        register_xdsl(self, interpreter)
        if any(op.dialect_name() in DIALECTS for op in interpreter.module.walk()):
            import_module("vdialects.interpreter").register_dialects(interpreter)

    runner.register_implementations = register


if _tool := sys.modules.get("xdsl.tools.xdsl_run"):
    _extend_runner(_tool.xDSLRunMain)
