"""Rules: a pattern, what replaces it, and a condition.

    rule(Sub(Add(x, y), y), x)
    rule(Mul(x, c), lambda x, c: Shl(x, c.bit_length() - 1), when=lambda c: c.bit_count() == 1)

`x`, `y`, `z` and `w` match any value. `c` and `d` match constants and their splats, and bind the
number. Operands of an op that commutes match in both orders. A function receives the bindings that
its parameters name, and may also ask for `op`, `kind` and what the caller adds, such as `b`.

Options of a term in a pattern:
    bind="name"     binds the op          once=True      it has one use, in its own block
    flags={...}     the op has these      kind=i32       the kind of its elements
    mask=x          the op has this mask  passthrough=x  the root has this pass-through value
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import Any, TypeVar

from xdsl.ir import Operation

from vdialects.dialects.builder import Builder
from vdialects.dialects.opcodes import ENVIRONMENT_FLAGS, Opcode, Term
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import operands_of
from vdialects.transforms.rewriting.editing import erase
from vdialects.transforms.rewriting.matching import (
    Bindings,
    Variable,
    match_op,
    may_match,
    orders_of,
    substitute,
)
from vdialects.transforms.rewriting.rule_checks import check_rule
from vdialects.transforms.rewriting.xdsl_patterns import Replacement, Replacing

Accepts = Callable[[Primitive], bool]
Context = Mapping[str, Any]
"""What the caller adds to the bindings."""
NO_CONTEXT: Context = {}
_Shape = tuple[Any, ...]
"""An opcode, the kind of its elements, and the opcode that makes each operand, if one does."""
FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])


x, y, z, w = map(Variable, "xyzw")
c, d = Variable("c", constant=True), Variable("d", constant=True)


def builder_for(op: Primitive) -> Builder:
    """Builds in place of `op`, under its mask and with its ties to the float environment."""
    b = Builder.before(op)
    b.mask, b.flags = op.mask, op.flags & ENVIRONMENT_FLAGS
    return b


def built(b: Builder, result: Any, op: Primitive) -> Replacement:
    return Replacement([b(result, op.kind)] if op.results else b.op(result).results, b.created)


@cache
def _required(function: Any) -> tuple[str, ...]:
    code = function.__code__
    return code.co_varnames[: code.co_argcount - len(function.__defaults__ or ())]


def call_by_name(function: Any, bindings: Bindings) -> Any:
    """Calls `function` with the bindings that its parameters name. Defaults are left alone."""
    try:
        arguments = [*map(bindings.__getitem__, _required(function))]
    except KeyError as error:
        problem = f"{function.__qualname__} asks for {error}, which its rule does not bind"
        raise TypeError(f"{problem}; there are {', '.join(bindings)}") from None
    return function(*arguments)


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
        return orders_of(self.pattern)

    @cached_property
    def takes_builder(self) -> bool:
        return callable(self.result) and "b" in _required(self.result)

    def build(self, bindings: Bindings) -> Any:
        if callable(self.result):
            return call_by_name(self.result, bindings)
        return substitute(self.result, bindings)


class Rules(Replacing):
    """Rules in order of priority, indexed by the opcodes of their root and of its operands.

    Those that give opcodes, not instructions, are together a pattern for xDSL's walker.
    """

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
        check_rule(pattern, result)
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

    def replacement(
        self, op: Operation, accepts: Accepts | None = None, context: Context = NO_CONTEXT
    ) -> Replacement | None:
        """By the first rule that applies, and that makes only ops which `accepts` takes."""
        if not isinstance(op, Primitive) or not (candidates := self._candidates_for(op)):
            return None
        if op.properties and "strict" in op.flags:
            return None
        for rule, bindings in _matching(candidates, op, context):
            b = None
            if rule.takes_builder:
                b = bindings["b"] = builder_for(op)
            if (result := rule.build(bindings)) is not None:
                found = built(b := b or builder_for(op), result, op)
                made = (new for new in b.created if isinstance(new, Primitive))
                if accepts is None or all(map(accepts, made)):
                    return found
            for new in reversed(b.created) if b else ():
                erase(new)
        return None

    def matches(self, op: Primitive, **context: Any) -> Iterator[tuple[Rule, Bindings]]:
        return _matching(self._candidates_for(op), op, context)

    def _candidates_for(self, op: Primitive) -> Sequence[tuple[Term, Rule]]:
        if (opcode := op.opcode) not in self._rules:
            return ()
        shape: list[Any] = [opcode, op.kind.element]
        for value in operands_of(op):
            shape.append(getattr(value.owner, "opcode", None))
        if (found := self._candidates.get(key := tuple(shape))) is None:
            _, kind, *makers = shape
            found = self._candidates[key] = [
                (order, rule)
                for rule in self._rules[opcode]
                if rule.merges or not op.has_passthrough
                for order in rule.orders
                if may_match(order, kind, makers)
            ]
        return found


def _matching(
    candidates: Sequence[tuple[Term, Rule]], op: Primitive, context: Context
) -> Iterator[tuple[Rule, Bindings]]:
    for pattern, rule in candidates:
        bindings: Bindings = {}
        if match_op(pattern, op, bindings):
            if rule.only is not None and not rule.only(op):
                continue
            bindings = {"op": op, "kind": op.kind, **context, **bindings}
            if rule.when is None or call_by_name(rule.when, bindings):
                yield rule, bindings
