"""The `vd-confine-traps` pass."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.func import FuncOp

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, options_of
from vdialects.dialects.functions import Form
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import erase, nested_ops, replace
from vdialects.transforms.target.legality import Unsupported
from vdialects.transforms.target.target import Target


@dataclass(frozen=True)
class ConfineTraps(FunctionPass):
    """Keeps the inactive lanes of float ops flagged `traps` from raising an exception.

    Selection ignores a mask that only makes lanes poison. So an op gets a pass-through value where
    the target can keep one, and otherwise harmless inputs in its inactive lanes.
    """

    name = "vd-confine-traps"
    takes = Form.GENERIC

    def run(self, function: FuncOp, target: Target) -> None:
        for op in list(nested_ops(function)):
            # An integer division heeds its mask anyway.
            if not isinstance(op, Primitive) or op.opcode.effect is o.Effect.TRAPS:
                continue
            if "traps" in op.flags and op.kind.is_vector:
                _confine(op, target)


def _confine(op: Primitive, target: Target) -> None:
    widest = max(kind_of(value).minimum_bits for value in (*op.inputs, op.result))
    if widest < target.vectors.fewest_computed_bits:
        raise Unsupported(f"the spare lanes of a {op.opcode} on {op.kind} could trap", op)
    if op.mask is None:
        return
    b, first = Builder.before(op), op.inputs[2 if op.opcode is o.Fma else 0]
    if kind_of(first) is op.kind:
        merging = b.op(op.opcode(*op.inputs, **options_of(op, passthrough=op.passthrough or first)))
        if target.legality.is_legal(merging):
            replace(op, merging.results)
            return
        erase(merging)
    harmless = 1 if op.opcode is o.FDiv else 0
    inputs = [b(o.Select(op.mask, value, b(harmless, kind_of(value)))) for value in op.inputs]
    plain = b(op.opcode(*inputs, **options_of(op, mask=None, passthrough=None)))
    replace(op, [b(o.Select(op.mask, plain, op.passthrough)) if op.passthrough else plain])
