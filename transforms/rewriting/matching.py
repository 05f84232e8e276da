"""Matches the pattern of a rule against an op, and fills in its result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import Opcode, Term
from vdialects.dialects.primitive import CONSTANT_MAKERS, Primitive, constant_of, producer
from vdialects.dialects.quick_ops import operands_of

Bindings = dict[str, Any]
PATTERN_OPTIONS = ("bind", "once", "flags", "kind", "mask", "passthrough")


@dataclass(frozen=True)
class Variable:
    name: str
    constant: bool = False


def _match_value(pattern: Any, value: SSAValue, bindings: Bindings) -> bool:
    if type(pattern) is Variable and not pattern.constant:
        return bindings.setdefault(pattern.name, value) is value
    if type(pattern) is Term:
        op = producer(value, pattern.head)
        return op is not None and match_op(pattern, op, bindings)
    if (bits := constant_of(value)) is None:
        return False
    if isinstance(pattern, Variable):
        number = kind_of(value).decode(bits)
        known = bindings.setdefault(pattern.name, number)
        return known is number or known == number
    return bits == kind_of(value).encode(pattern)


def match_op(pattern: Term, op: Primitive, bindings: Bindings) -> bool:
    for argument, operand in zip(pattern.arguments, operands_of(op)):
        if type(argument) is Variable and not argument.constant:
            if bindings.setdefault(argument.name, operand) is not operand:
                return False
        elif not _match_value(argument, operand, bindings):
            return False
    for option, wanted in pattern.options.items():
        match option:
            case "bind":
                holds = bindings.setdefault(wanted, op) is op
            case "once":
                user = op.result.get_user_of_unique_use()
                holds = user is not None and user.parent is op.parent
            case "flags":
                holds = op.flags.issuperset(wanted)
            case "kind":
                holds = op.kind.element is wanted
            case _:
                old = op.mask if option == "mask" else op.passthrough
                holds = old is not None and _match_value(wanted, old, bindings)
        if not holds:
            return False
    return True


def may_match(pattern: Term, kind: Kind, makers: Sequence[Opcode | None]) -> bool:
    """Whether it can match an op on such elements, with operands from ops with these opcodes."""
    options = pattern.options
    needed = pattern.head.signature.arity + (2 if "passthrough" in options else "mask" in options)
    if len(makers) < needed or options.get("kind", kind) is not kind:
        return False
    for argument, maker in zip(pattern.arguments, makers):
        if type(argument) is Term:
            if argument.head is not maker:
                return False
        elif maker not in CONSTANT_MAKERS and (type(argument) is not Variable or argument.constant):
            return False
    return True


def orders_of(pattern: Any) -> list[Any]:
    """The pattern with the operands of its commuting ops in each order."""
    if not isinstance(pattern, Term):
        return [pattern]
    orders = list(product(*map(orders_of, pattern.arguments)))
    operands = pattern.arguments
    if pattern.head.commutes and len(operands) > 1 and operands[0] is not operands[1]:
        orders += [(second, first, *rest) for first, second, *rest in orders]
    return [Term(pattern.head, arguments, pattern.options) for arguments in orders]


def substitute(template: Any, bindings: Bindings) -> Any:
    if isinstance(template, Variable):
        return bindings[template.name]
    if not isinstance(template, Term):
        return template
    arguments = tuple(substitute(argument, bindings) for argument in template.arguments)
    options = {name: substitute(value, bindings) for name, value in template.options.items()}
    return Term(template.head, arguments, options)
