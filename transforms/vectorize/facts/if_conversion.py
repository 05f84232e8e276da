"""Flattens a loop body. The result is only fit for widening: its guards are kept beside the IR."""

from __future__ import annotations

from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.conditions import ORDERS, fact_of
from vdialects.transforms.rewriting import editing
from vdialects.transforms.rewriting.editing import effect_of, nested_ops
from vdialects.transforms.vectorize.body import Guards
from vdialects.transforms.vectorize.lift.branches import select_results


def flatten(body: Block) -> Guards:
    """The guards in an inner loop say nothing of the conditions around that loop."""
    markers: dict[Operation, Operation] = {}
    _flatten(body, None, markers)
    needed, pure = set(markers.values()), o.Effect.NONE
    editing.erase_dead(op for op in nested_ops(body) if op not in needed and effect_of(op) is pure)
    return {op: marker.results[0] for op, marker in markers.items()}


def _within(condition: SSAValue, guard: Primitive | None) -> o.Term:
    """After `a != b`, an order of the two says as much, and needs no mask of its own."""
    if guard is None:
        return o.And(condition, -1)
    own, outer = fact_of(condition, True), fact_of(guard.inputs[0], True)
    differ = outer.test is o.Eq and not outer.holds and {*own.sides} == {*outer.sides}
    if differ and own.test in ORDERS:
        strict = o.SLt if own.test.reads_as == "signed" else o.ULt
        return o.And(strict(*own.sides), guard.inputs[1])
    return o.And(condition, guard.result)


def _flatten(block: Block, guard: Primitive | None, guards: dict[Operation, Operation]) -> None:
    for op in ops_of(block)[:-1]:
        if not isinstance(op, vloop.IfOp):
            if guard is not None and effect_of(op) is not o.Effect.NONE:
                guards[op] = guard
            if isinstance(op, vloop.LoopBase):
                _flatten(op.body, None, guards)
            continue
        b = Builder.before(op)
        for arm, holds in zip(op.arms, (op.condition, o.Not(op.condition))):
            # Always a new op, so that replacing the results of other ifs cannot leave it stale.
            _flatten(arm, b.op(_within(b(holds), guard)), guards)
            editing.inline_before(arm, op)
        select_results(op)
