"""The targets by name. Only the one that is asked for gets loaded."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

from vdialects.diagnostics import CompileError, suggestion
from vdialects.transforms.target.host import host_target

# Listing the names must not load xDSL.
if TYPE_CHECKING:
    from vdialects.transforms.rewriting.patterns import Rules
    from vdialects.transforms.target.target import Target

_HOMES = {
    "sve": "aarch64.sve.target:SVE",
    "rvv": "rvv.target:RVV",
    "mve": "mve.target:MVE",
    "avx512": "x86.target:AVX512",
    "avx2": "x86.target:AVX2",
    "neon": "aarch64.neon.target:NEON",
}
TARGET_NAMES = tuple(_HOMES)
NATIVE = "native"
"""Stands for the best target that this machine can run."""
_ENTRY_POINTS = "vdialects.targets"

_registered: dict[str, Callable[[], Target]] = {}
_loaded: dict[str, Target] = {}
_parents: dict[str, str] = {}


def register_target(name: str, make: Callable[[], Target]) -> None:
    """Adds a target. `make` is called when the target is first asked for."""
    if name in (*_HOMES, *_registered, NATIVE):
        raise ValueError(f"there is already a target '{name}'")
    _registered[name] = make


def register_rules(target: str, rules: Rules) -> None:
    """Puts selection rules ahead of a target's own, for the rest of this process."""
    loaded = load_target(target)
    _loaded[loaded.name] = replace(with_rules(loaded, rules), other_unit=None)


def with_rules(target: Target, rules: Rules) -> Target:
    """A copy of the target that tries these selection rules first."""
    from vdialects.transforms.rewriting.patterns import Rules
    from vdialects.transforms.target.checks import check_selection_rules

    check_selection_rules(rules, target)
    selection = replace(target.selection, rules=Rules(rules, target.selection.rules))
    return replace(target, selection=selection)


def ancestor_of(name: str) -> str:
    """The built-in target that a loaded one was made from, or else its own name."""
    return _parents.get(name, name)


def check_target_name(name: str) -> None:
    if name in (*_HOMES, *_registered, NATIVE):
        return
    # Reading the installed packages' metadata takes long, so only an unknown name leads here.
    from importlib.metadata import entry_points

    for entry in entry_points(group=_ENTRY_POINTS):
        _registered.setdefault(entry.name, lambda entry=entry: entry.load()())
    if name not in _registered:
        known = (*_HOMES, *_registered, NATIVE)
        listed = f"the targets are {', '.join(known)}{suggestion(name, known)}"
        raise CompileError(f"unknown target '{name}'; {listed}")


def load_target(name: str) -> Target:
    if name == NATIVE:
        name = host_target()
    check_target_name(name)
    if name in _registered and name not in _loaded:
        from vdialects.transforms.target.checks import checked_target

        made = checked_target(name, _registered[name]())
        # Another unit would know nothing of the rules and cores that were added.
        _loaded[name] = replace(made, name=name, other_unit=None)
        _parents[name] = ancestor_of(made.name)
    return _loaded[name] if name in _loaded else load_part(_HOMES[name])


def load_part(home: str) -> Any:
    """What "module:NAME" names in the targets' own code."""
    module, variable = home.split(":")
    return getattr(import_module(f"vdialects.transforms.targets.{module}"), variable)
