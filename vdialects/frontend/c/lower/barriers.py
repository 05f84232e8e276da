"""Lowers inline assembly and atomic operations, which no access moves across."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import ArrayAttr, StringAttr
from xdsl.ir import Attribute, SSAValue

from vdialects.dialects import vloop
from vdialects.dialects.atomics import orders_of
from vdialects.dialects.numbers import int_attr
from vdialects.dialects.primitive import constant_of
from vdialects.frontend.c.lower.emitter import Emitter
from vdialects.frontend.c.passing import passed_kind
from vdialects.frontend.c.tree import Assembly, Atomic
from vdialects.frontend.c.types import VOID

_ORDERS = dict(enumerate(("relaxed", "acquire", "acquire", "release", "acq_rel")))
"""By C's numbers. Any other, or one that is known only at run time, is `seq_cst`."""


def lower_assembly(emit: Emitter, node: Assembly, inputs: Sequence[SSAValue]) -> Sequence[SSAValue]:
    properties: dict[str, Attribute] = {"template": StringAttr(node.template)}
    if node.constraints:
        properties["constraints"] = ArrayAttr(map(StringAttr, node.constraints))
        properties["sizes"] = ArrayAttr(map(int_attr, node.sizes))
    if node.clobbers:
        properties["clobbers"] = ArrayAttr(map(StringAttr, node.clobbers))
    if node.labels:
        properties["labels"] = int_attr(node.labels)
    types = [passed_kind(result.type).type for result in node.results]
    made = vloop.AssemblyOp.create(operands=inputs, result_types=types, properties=properties)
    return emit.insert(made).results


def lower_atomic(
    emit: Emitter, node: Atomic, operands: Sequence[SSAValue], orders: Sequence[SSAValue]
) -> Sequence[SSAValue]:
    """A comparison that fails may ask for another order. It gets one that serves for both."""
    numbers = (constant_of(it) for it in orders)
    asked = {"seq_cst" if it is None else _ORDERS.get(it, "seq_cst") for it in numbers}
    asked = asked - {"relaxed"} or asked
    order = asked.pop() if len(asked) == 1 else "seq_cst" if "seq_cst" in asked else "acq_rel"
    order = order if order in orders_of(node.operation) else "seq_cst"
    made = vloop.AtomicOp.create(
        operands=operands,
        result_types=[] if node.type == VOID else [node.type.kind.type],
        properties=vloop.AtomicOp.properties_for(node.operation, order),
    )
    return emit.insert(made).results
