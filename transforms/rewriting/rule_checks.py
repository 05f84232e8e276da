"""Finds the mistakes in a rule when it is written down, not when it first matches."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from vdialects.diagnostics import suggestion
from vdialects.dialects.builder import TERM_OPTIONS, arity_problem
from vdialects.dialects.opcodes import Opcode, Term
from vdialects.transforms.rewriting.matching import PATTERN_OPTIONS, Variable


def check_rule(pattern: object, result: object) -> None:
    if not (isinstance(pattern, Term) and isinstance(pattern.head, Opcode)):
        raise TypeError(f"a pattern is a term such as Add(x, y), not {pattern!r}")
    bound: set[str] = set()
    if problem := _pattern_problem(pattern, bound) or _result_problem(result, bound):
        raise TypeError(f"in a rule for {pattern.head}: {problem}")


def terms_in(expression: Any) -> Iterator[Term]:
    if isinstance(expression, Term):
        yield expression
        for part in (*expression.arguments, *expression.options.values()):
            yield from terms_in(part)


def _pattern_problem(pattern: Any, bound: set[str]) -> str | None:
    """A pattern may leave out the last inputs."""
    if type(pattern) is Variable:
        bound.add(pattern.name)
        return None
    if type(pattern) is not Term:
        return None if isinstance(pattern, int | float) else f"{pattern!r} cannot be matched"
    if not isinstance(opcode := pattern.head, Opcode):
        return f"a pattern matches opcodes, and {opcode} is none"
    if len(pattern.arguments) > opcode.signature.arity:
        return arity_problem(pattern)
    parts = pattern.arguments
    for option, wanted in pattern.options.items():
        if option not in PATTERN_OPTIONS:
            return f"a pattern has no option '{option}'{suggestion(option, PATTERN_OPTIONS)}"
        if option == "flags" and (unknown := {*wanted} - opcode.flags):
            return f"{opcode} has no flag '{wanted if isinstance(wanted, str) else min(unknown)}'"
        parts += (wanted,) if option in ("mask", "passthrough") else ()
    for part in parts:
        if problem := _pattern_problem(part, bound):
            return problem
    return None


def _result_problem(result: Any, bound: set[str]) -> str | None:
    if type(result) is Variable:
        return None if result.name in bound else f"its pattern does not bind {result.name}"
    if type(result) is not Term:
        return None
    if isinstance(opcode := result.head, Opcode):
        if len(result.arguments) != opcode.signature.arity:
            return arity_problem(result)
        for option in result.options:
            if option not in TERM_OPTIONS and option not in opcode.properties:
                return f"{opcode} has no option '{option}'"
    for part in (*result.arguments, *result.options.values()):
        if problem := _result_problem(part, bound):
            return problem
    return None
