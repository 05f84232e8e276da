"""Rules: a pattern, what replaces it, and a condition.

    rule(Sub(Add(x, y), y), x)
    rule(Mul(x, c), lambda x, c: Shl(x, c.bit_length() - 1), when=lambda c: c.bit_count() == 1)

`x`, `y`, `z` and `w` match any value. `c` and `d` match constants and their splats, and bind the
number. Operands of an op that commutes match in both orders. A function receives the bindings that
its parameters name, and may also ask for `op`, `kind` and what the caller adds, such as `b`.

Options of a term in a pattern:
    bind="name"     binds the op          once=True      it has one use, in its own block
    flags={...}     the op has these      kind=i32       the kind of its elements
    passthrough=x   the root has this pass-through value
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, product
from typing import Any, TypeVar

from xdsl.ir import SSAValue

from vdialects.dialects.kinds import kind_of
from vdialects.dialects.opcodes import Opcode, Term
from vdialects.dialects.primitive import CONSTANT_MAKERS, Primitive, constant_of, producer
from vdialects.dialects.quick_ops import operands_of

Bindings = dict[str, Any]
_Shape = tuple[Opcode, tuple[Opcode | None, ...]]
FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])


@dataclass(frozen=True)
class Variable:
    name: str
    constant: bool = False


x, y, z, w = map(Variable, "xyzw")
c, d = Variable("c", constant=True), Variable("d", constant=True)


def _match_value(pattern: Any, value: SSAValue, bindings: Bindings) -> bool:
    if type(pattern) is Variable and not pattern.constant:
        return bindings.setdefault(pattern.name, value) is value
    if type(pattern) is Term:
        op = producer(value, pattern.head)
        return op is not None and _match_op(pattern, op, bindings)
    if (bits := constant_of(value)) is None:
        return False
    if isinstance(pattern, Variable):
        number = kind_of(value).decode(bits)
        known = bindings.setdefault(pattern.name, number)
        return known is number or known == number
    return bits == kind_of(value).encode(pattern)


def _match_op(pattern: Term, op: Primitive, bindings: Bindings) -> bool:
    for argument, operand in zip(pattern.arguments, operands_of(op)):
        if not _match_value(argument, operand, bindings):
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
                old = op.passthrough
                holds = old is not None and _match_value(wanted, old, bindings)
        if not holds:
            return False
    return True


def _may_match(pattern: Any, maker: Opcode | None) -> bool:
    """Whether a value from an op with this opcode can match."""
    if isinstance(pattern, Term):
        return pattern.head is maker
    return maker in CONSTANT_MAKERS or (isinstance(pattern, Variable) and not pattern.constant)


def _orders(pattern: Any) -> list[Any]:
    """The pattern with the operands of its commuting ops in each order."""
    if not isinstance(pattern, Term):
        return [pattern]
    orders = list(product(*map(_orders, pattern.arguments)))
    operands = pattern.arguments
    if pattern.head.commutes and len(operands) > 1 and operands[0] is not operands[1]:
        orders += [(second, first, *rest) for first, second, *rest in orders]
    return [Term(pattern.head, arguments, pattern.options) for arguments in orders]


def _substitute(template: Any, bindings: Bindings) -> Any:
    if isinstance(template, Variable):
        return bindings[template.name]
    if not isinstance(template, Term):
        return template
    arguments = tuple(_substitute(argument, bindings) for argument in template.arguments)
    options = {name: _substitute(value, bindings) for name, value in template.options.items()}
    return Term(template.head, arguments, options)


@cache
def _required(function: Any) -> tuple[str, ...]:
    code = function.__code__
    return code.co_varnames[: code.co_argcount - len(function.__defaults__ or ())]


def call_by_name(function: Any, bindings: Bindings) -> Any:
    """Calls `function` with the bindings that its parameters name. Defaults are left alone."""
    return function(*map(bindings.__getitem__, _required(function)))


@dataclass(frozen=True)
class Rule:
    pattern: Term
    result: Any
    when: Callable[..., Any] | None
    merges: bool
    """The rule keeps the pass-through value of its root, if there is one."""
    only: Callable[[Primitive], bool] | None

    @cached_property
    def orders(self) -> list[Term]:
        return _orders(self.pattern)

    def build(self, bindings: Bindings) -> Any:
        if callable(self.result):
            return call_by_name(self.result, bindings)
        return _substitute(self.result, bindings)


class Rules:
    """Rules in order of priority, indexed by the opcodes of their root and of its operands."""

    def __init__(self, *included: Rules, only: Callable[[Primitive], bool] | None = None) -> None:
        """`only` is a condition on the root, for every rule that is added later."""
        self._only = only
        self._rules: dict[Opcode, list[Rule]] = {}
        self._candidates: dict[_Shape, list[tuple[Term, Rule]]] = {}
        for other in included:
            for opcode, rules in other._rules.items():
                self._rules.setdefault(opcode, []).extend(rules)

    def __call__(
        self,
        pattern: Term,
        result: Any,
        when: Callable[..., Any] | None = None,
        merges: bool = False,
    ) -> None:
        merges = merges or "passthrough" in pattern.options
        self._rules.setdefault(pattern.head, []).append(
            Rule(pattern, result, when, merges, self._only)
        )
        self._candidates.clear()

    def __iter__(self) -> Iterator[Rule]:
        return chain.from_iterable(self._rules.values())

    def on(self, *patterns: Term, **options: Any) -> Callable[[FunctionT], FunctionT]:
        """Makes a rule of a function. It declines by returning None before it builds anything."""

        def register(function: FunctionT) -> FunctionT:
            for pattern in patterns:
                self(pattern, function, **options)
            return function

        return register

    def matches(self, op: Primitive, **context: Any) -> Iterator[tuple[Rule, Bindings]]:
        if op.opcode not in self._rules:
            return
        shape = (
            op.opcode,
            tuple([getattr(value.owner, "opcode", None) for value in operands_of(op)]),
        )
        if (candidates := self._candidates.get(shape)) is None:
            candidates = self._candidates[shape] = self._fitting(*shape)
        if not candidates:
            return
        is_plain, given = not op.has_passthrough, {"op": op, "kind": op.kind, **context}
        for pattern, rule in candidates:
            bindings: Bindings = {}
            if (is_plain or rule.merges) and _match_op(pattern, op, bindings):
                if rule.only is not None and not rule.only(op):
                    continue
                bindings = given | bindings
                if rule.when is None or call_by_name(rule.when, bindings):
                    yield rule, bindings

    def _fitting(self, opcode: Opcode, makers: Sequence[Opcode | None]) -> list[tuple[Term, Rule]]:
        return [
            (order, rule)
            for rule in self._rules[opcode]
            for order in rule.orders
            if all(map(_may_match, order.arguments, makers))
        ]
