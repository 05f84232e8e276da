"""Finds the mistakes in another package's rules or target, when it hands them over."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from vdialects.diagnostics import suggestion
from vdialects.dialects.isa.rows import Instruction
from vdialects.transforms.rewriting.patterns import Rules
from vdialects.transforms.rewriting.rule_checks import terms_in
from vdialects.transforms.target.target import Target


def check_selection_rules(rules: Rules, target: Target) -> None:
    """What a function builds is checked when it does."""
    for rule in rules:
        for term in terms_in(rule.result):
            if not isinstance(row := term.head, Instruction):
                continue
            problem, known = target.selection.problem_with(term), target.core.timings
            if problem is None and row.cost not in known:
                hint = suggestion(row.cost, known)
                problem = f"{target.core.name} has no timing '{row.cost}' for {row}{hint}"
            if problem:
                raise TypeError(f"in a rule for {rule.pattern.head}: {problem}")


def checked_target(name: str, made: object) -> Target:
    if not isinstance(made, Target):
        raise TypeError(f"the function that makes the target '{name}' gave {made!r}, not a Target")
    if missing := ", ".join(_missing_hooks(made)):
        raise TypeError(f"the target '{name}' lacks {missing}")
    check_selection_rules(made.selection.rules, made)
    return made


def _missing_hooks(part: Any, prefix: str = "") -> Iterator[str]:
    for field in fields(part):
        value, path = getattr(part, field.name), f"{prefix}{field.name}"
        if value is None and not str(field.type).endswith("| None") and field.default is not None:
            yield path
        elif isinstance(value, type):
            yield from (f"{path}.{it}" for it in sorted(getattr(value, "__abstractmethods__", ())))
        elif is_dataclass(value) and not prefix:
            yield from _missing_hooks(value, f"{path}.")
