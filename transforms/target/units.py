"""A processor with two vector units is two targets, of which each function uses one."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from xdsl.dialects.builtin import StringAttr
from xdsl.dialects.func import FuncOp

from vdialects.diagnostics import CompileError
from vdialects.dialects.functions import UNIT
from vdialects.transforms.target.features import with_features
from vdialects.transforms.target.registry import load_target
from vdialects.transforms.target.target import Target


def target_for(function: FuncOp, target: Target) -> Target:
    """That of the unit which the function names, or else the module's."""
    if (named := function.attributes.get(UNIT)) is None or named == StringAttr(target.name):
        return target
    if target.other_unit is None or named != StringAttr(target.other_unit.target):
        raise CompileError(f"the target {target.name} has no vector unit {named}", function)
    return on_other_unit(target)


def on_other_unit(target: Target) -> Target:
    unit = target.other_unit
    assert unit is not None
    return _loaded(unit.target, unit.features, target.core.name, target.vectors.may_flush)


@cache
def _loaded(name: str, features: tuple[str, ...], core: str, may_flush: bool) -> Target:
    loaded = with_features(load_target(name).tuned_for(core), features)
    return replace(loaded, vectors=replace(loaded.vectors, may_flush=may_flush))
