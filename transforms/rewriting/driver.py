"""Applies rules to a function until none matches, as xDSL's walker would, but faster."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from xdsl.ir import Operation

from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import operands_of
from vdialects.transforms.rewriting.editing import erase, is_dead, nested_ops, replace, users
from vdialects.transforms.rewriting.folding import fold
from vdialects.transforms.rewriting.patterns import (
    NO_CONTEXT,
    Accepts,
    Context,
    Rules,
    builder_for,
    built,
)
from vdialects.transforms.rewriting.xdsl_patterns import Replacement


def rewrite(
    op: Primitive, action: Callable[[Builder, Primitive], Expression | None]
) -> list[Primitive]:
    """Replaces `op` with what `action` gives, unless that is None. Gives the new ops."""
    b = builder_for(op)
    if (result := action(b, op)) is not None:
        replace(op, built(b, result, op).values)
    return [new for new in b.created if isinstance(new, Primitive)]


def simplified(
    op: Primitive, rules: Rules, accepts: Accepts | None = None, context: Context = NO_CONTEXT
) -> Replacement | None:
    """Its constant value, or else what the first rule that applies makes of it."""
    # Not every target has constants of the 16-bit floats.
    if (folded := fold(op)) is not None and not (accepts and op.kind.is_half):
        b = Builder.before(op)
        return Replacement([b.pattern(folded, op.kind)], b.created)
    return rules.replacement(op, accepts, context)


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
        elif isinstance(op, Primitive) and (done := simplified(op, rules, accepts, context)):
            affected = [user for result in op.results for user in users(result)]
            replace(op, done.values)
            for touched in (*affected, *reversed(done.created)):
                pending.setdefault(touched)
        else:
            continue
        changed = True
        for value in operands:
            if isinstance(source := value.owner, Operation) and is_dead(source):
                pending.setdefault(source)
    return changed
