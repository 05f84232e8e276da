"""The `vd-legalize` pass."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute, Operation

from vdialects.dialects import gmir
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, options_of
from vdialects.dialects.functions import Form, update_signature
from vdialects.dialects.kinds import i64, kind_of, kind_of_type, low_level
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.loops.simplify.pinning import pin_vscale
from vdialects.transforms.machine.legalize.lane_numbers import widen_lane_numbers
from vdialects.transforms.machine.translate.translate import Translate
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.driver import rewrite
from vdialects.transforms.rewriting.editing import (
    erase,
    is_dead,
    nested_ops,
    replace,
    retype,
    values_in,
)
from vdialects.transforms.rewriting.patterns import builder_for, built
from vdialects.transforms.rewriting.xdsl_patterns import Replacement, Replacing
from vdialects.transforms.target.legality import Unsupported, refuse
from vdialects.transforms.target.target import Target


@dataclass(frozen=True)
class Legalize(FunctionPass):
    """Turns pointers into integers, and each op that the target lacks into ops that it has.

    Vectors are padded and split until registers hold them.
    """

    name = "vd-legalize"
    takes = Form.GENERIC

    def advance(self, function: FuncOp, target: Target) -> None:
        """Also the helpers that legalizing it adds to the module."""
        added = (function.parent and function.parent.last_op) or function
        super().advance(function, target)
        while added := added.next_op:
            if isinstance(added, FuncOp) and added.body.blocks:
                Translate().advance(added, target)
                super().advance(added, target)

    def run(self, function: FuncOp, target: Target) -> None:
        _lower_pointers(function)
        pin_vscale(function, target.vectors)
        widen_lane_numbers(function)
        _check_carriers(function, target)
        fits = all(target.legality.holds(kind_of(value)) for value in values_in(function))
        while not (fits and _legalize_ops(function, target)):
            from vdialects.transforms.machine.vector_types.fitting import fit_vectors

            fit_vectors(function, target)
            fits = True
        if target.convention.is_pair(i64):
            from vdialects.transforms.machine.legalize.pairs import dissolve_pairs

            dissolve_pairs(function)


class LegalizeOp(Replacing):
    """Turns one `gmir` op that the target lacks into others, by the target's rule for it.

    It leaves to `vd-legalize` the ops whose types must change first: pointers, and vectors that no
    register holds. A rule may add a structured helper function to the module.
    """

    def __init__(self, target: Target) -> None:
        self.legality = target.legality
        self._settled = set[Operation]()
        """What makes an op legal, such as its input's range, may not show once that is lowered."""

    def replacement(self, op: Operation) -> Replacement | None:
        if not (isinstance(op, Primitive) and op.low_level) or op in self._settled:
            return None
        kinds = [*map(kind_of_type, (*op.operand_types, *op.result_types))]
        if any(kind is None or kind.is_pointer for kind in kinds):
            return None
        if (action := self.legality.action_for(op)) is None or action is refuse:
            self._settled.add(op)
            return None
        return built(b := builder_for(op), action(b, op), op)


def _legalize_ops(function: FuncOp, target: Target) -> bool:
    """False if ops are left that need other types. An action may make such ops."""
    legality, is_done = target.legality, True
    # Users come first, so each sees its operands as the source wrote them.
    pending = [op for op in nested_ops(function) if isinstance(op, Primitive)]
    while pending:
        op = pending.pop()
        if is_dead(op):
            erase(op)
        elif (action := legality.action_for(op)) is None:
            continue
        elif legality.needs_other_types(op):
            is_done = False
        elif action is refuse:
            from vdialects.transforms.machine.vector_types.last_resorts import last_resort

            pending += rewrite(op, last_resort(op, target))
        else:
            pending += rewrite(op, action)
    return is_done


def _without_pointers(type: Attribute) -> Attribute:
    kind = kind_of_type(type)
    assert kind is not None
    return low_level(kind.as_integer if kind.is_pointer else kind)


def _lower_pointers(function: FuncOp) -> None:
    """Also forgets any register banks, which the new ops would lack."""
    ops = list(nested_ops(function))
    for value in values_in(function):
        retype(value, _without_pointers(value.type))
    update_signature(function, [*map(_without_pointers, function.function_type.outputs)])
    for op in ops:
        if not isinstance(op, Primitive):
            continue
        if op.opcode is o.PtrAdd:
            replace(op, [Builder.before(op)(o.Add(*op.inputs, **options_of(op)))])
        elif op.opcode in (o.Bitcast, o.Copy) and [*map(kind_of, op.operands)] == [op.kind]:
            replace(op, op.inputs)


def _check_carriers(function: FuncOp, target: Target) -> None:
    for op in (function, *nested_ops(function)):
        if isinstance(op, FuncOp | gmir.CallOp | gmir.ReturnOp):
            values = function.body.blocks[0].args if op is function else (*op.operands, *op.results)
            if not all(target.legality.holds(kind_of(value)) for value in values):
                raise Unsupported(
                    "no register holds this argument or result; vd-translate splits it", op
                )
