"""The targets by name. Only the one that is asked for gets loaded."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from vdialects.diagnostics import CompileError
from vdialects.transforms.targets.host import host_target

if TYPE_CHECKING:
    from vdialects.transforms.targets.target import Target

_HOMES = {
    "sve": "sve.target:SVE",
    "rvv": "rvv.target:RVV",
    "mve": "mve.target:MVE",
    "avx512": "x86.target:AVX512",
    "avx2": "x86.target:AVX2",
}
TARGET_NAMES = tuple(_HOMES)
NATIVE = "native"
"""Stands for the best target that this machine can run."""


def load_target(name: str) -> Target:
    if name == NATIVE:
        name = host_target()
    if name not in _HOMES:
        raise CompileError(f"unknown target '{name}'; the targets are {', '.join(TARGET_NAMES)}")
    module, variable = _HOMES[name].split(":")
    return getattr(import_module(f"{__name__}.{module}"), variable)
