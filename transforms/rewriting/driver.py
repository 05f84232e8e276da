"""Applies rules to a function until none matches."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from xdsl.ir import Operation, SSAValue

from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.opcodes import ENVIRONMENT_FLAGS
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import operands_of
from vdialects.transforms.rewriting.editing import erase, is_dead, nested_ops, replace, users
from vdialects.transforms.rewriting.folding import fold
from vdialects.transforms.rewriting.patterns import Rules

Accepts = Callable[[Primitive], bool]


def builder_for(op: Primitive) -> Builder:
    """Builds in place of `op`, under its mask and with its ties to the float environment."""
    b = Builder.before(op)
    b.mask, b.flags = op.mask, op.flags & ENVIRONMENT_FLAGS
    return b


def rewrite(
    op: Primitive, action: Callable[[Builder, Primitive], Expression | None]
) -> list[Primitive]:
    """Replaces `op` with what `action` gives, unless that is None. Gives the new ops."""
    b = builder_for(op)
    if (result := action(b, op)) is not None:
        replace(op, [b(result, op.kind)] if op.results else b.op(result).results)  # pyright: ignore[reportArgumentType]
    return [new for new in b.created if isinstance(new, Primitive)]


def apply_rules(
    root: Operation, rules: Rules, accepts: Accepts | None = None, **context: Any
) -> bool:
    """Folds, rewrites and removes dead ops. A rewrite is undone unless `accepts` all it made."""
    pending = dict.fromkeys(reversed(list(nested_ops(root))))
    changed = False
    while pending:
        op, _ = pending.popitem()
        if op.parent is None:
            continue
        operands = operands_of(op)
        if is_dead(op):
            erase(op)
        elif isinstance(op, Primitive) and (done := _rewrite(op, rules, accepts, context)):
            values, created = done
            affected = [user for result in op.results for user in users(result)]
            replace(op, values)
            for touched in (*affected, *reversed(created)):
                pending.setdefault(touched)
        else:
            continue
        changed = True
        for value in operands:
            if isinstance(source := value.owner, Operation) and is_dead(source):
                pending.setdefault(source)
    return changed


def _rewrite(
    op: Primitive, rules: Rules, accepts: Accepts | None, context: dict[str, Any]
) -> tuple[Sequence[SSAValue], list[Operation]] | None:
    if "strict" in op.flags:
        return None
    # Not every target has constants of the 16-bit floats.
    if (folded := fold(op)) is not None and not (accepts and op.kind.is_half):
        b = Builder.before(op)
        return [b.pattern(folded, op.kind)], b.created
    for rule, bindings in rules.matches(op, **context):
        b = bindings["b"] = builder_for(op)
        if (result := rule.build(bindings)) is not None:
            values = [b(result, op.kind)] if op.results else list(b.op(result).results)
            made = (new for new in b.created if isinstance(new, Primitive))
            if accepts is None or all(map(accepts, made)):
                return values, b.created
        for new in reversed(b.created):
            erase(new)
    return None
