"""Selects one instruction for all the `load_field` ops of the same records."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.ir import SSAValue

from vdialects.dialects.opcodes import Effect, LoadField, Term
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.editing import effect_of, retype
from vdialects.transforms.target.selector import Selector


def load_all_fields(
    s: Selector, load: Callable[[], Term], unpack: Callable[[SSAValue], SSAValue] = lambda v: v
) -> SSAValue:
    """`load` has a result for each field. It goes where the first of those ops is."""
    root, others = s.primitive, list[Primitive]()
    op = root.prev_op
    while op is not None and effect_of(op) not in (Effect.WRITES, Effect.UNKNOWN):
        if isinstance(op, Primitive) and op.opcode is LoadField and op.kind is root.kind:
            alike = op.operands == root.operands and op.number("fields") == root.number("fields")
            others += [op] if alike else []
        op = op.prev_op
    s.anchor = others[-1] if others else root
    fields = s.emit(load()).results
    for other in others:
        field = unpack(fields[other.number("field")])
        retype(field, other.result.type)  # Its users above the root are not selected yet.
        other.result.replace_all_uses_with(field)
    return unpack(fields[root.number("field")])
