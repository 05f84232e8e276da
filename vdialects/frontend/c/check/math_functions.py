"""The functions of <math.h> that become ops, as far as `errno` and the exception flags allow."""

from __future__ import annotations

from collections.abc import Callable

from vdialects.dialects import opcodes as op
from vdialects.dialects.opcodes import Opcode
from vdialects.frontend.c.check.formulas import Formula, Steps
from vdialects.frontend.c.check.values import both, choose, compute, constant
from vdialects.frontend.c.float_pragmas import rules_in_force
from vdialects.frontend.c.tree import Expression
from vdialects.frontend.c.types import BOOL, FLOAT

_ON_DOUBLES = {
    **{"fabs": op.FAbs, "sqrt": op.Sqrt, "fma": op.Fma, "fmin": op.MinNum, "fmax": op.MaxNum},
    **{"copysign": op.CopySign, "floor": op.Floor, "ceil": op.Ceil, "trunc": op.FTrunc},
    **dict.fromkeys(("round", "lround", "llround"), op.Round),
    **dict.fromkeys(("rint", "nearbyint", "lrint", "llrint"), op.Rint),
    "roundeven": op.RoundEven,
}
OPCODES = {name + suffix: it for name, it in _ON_DOUBLES.items() for suffix in ("", "f")}
OPCODES |= {"fabsl": op.FAbs, "copysignl": op.CopySign}

LibraryCall = Callable[[list[Expression]], Expression | None]
"""Calls the library's own function, unless the file defines one with that name."""


def inline(name: str, arguments: list[Expression], call: LibraryCall) -> Expression:
    opcode, rules, type = OPCODES[name], rules_in_force(), arguments[0].type
    sets_errno = opcode is op.Sqrt and rules.sets_errno
    if not (rules.is_strict or sets_errno):
        return compute(type, opcode, *arguments)
    # Not every target can round to even in any mode, or without raising "inexact".
    if name.startswith(("nearbyint", "roundeven")) and (called := call(arguments)):
        return called
    let = Steps()
    x, *others = named = [let(Formula(it)).expression for it in arguments]
    result = compute(type, opcode, *named)
    if sets_errno and (called := call(named)):
        result = choose(compare_quietly(op.FLt, x, constant(type, 0)), called, result)
    elif opcode in (*op.ROUNDINGS, op.Rint):
        # What stands in for a missing instruction would raise exceptions for other numbers.
        whole = constant(type, 2.0 ** (23 if type == FLOAT else 52))
        result = choose(compare_quietly(op.FLt, compute(type, op.FAbs, x), whole), result, x)
    elif opcode in (op.MinNum, op.MaxNum):
        result = choose(_is_number(x), choose(_is_number(others[0]), result, x), others[0])
    return let.before(result)


def _is_number(value: Expression) -> Expression:
    return compute(BOOL, op.FEq, value, value)


def compare_quietly(opcode: Opcode, left: Expression, right: Expression) -> Expression:
    """Unlike `<`, it raises no exception for a NaN."""
    if not rules_in_force().is_strict:
        return compute(BOOL, opcode, left, right)
    let = Steps()
    left, right = (let(Formula(it)).expression for it in (left, right))
    ordered = both(_is_number(left), _is_number(right))
    return let.before(both(ordered, compute(BOOL, opcode, left, right)))
