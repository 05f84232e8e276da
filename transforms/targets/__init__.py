"""The targets by name. Only the one that is asked for gets loaded."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from vdialects.diagnostics import CompileError

if TYPE_CHECKING:
    from vdialects.transforms.targets.target import Target

_HOMES = {
    "sve": "sve.target:SVE",
    "rvv": "rvv.target:RVV",
}
TARGET_NAMES = tuple(_HOMES)


def load_target(name: str) -> Target:
    if name not in _HOMES:
        raise CompileError(f"unknown target '{name}'; the targets are {', '.join(TARGET_NAMES)}")
    module, variable = _HOMES[name].split(":")
    return getattr(import_module(f"{__name__}.{module}"), variable)
