"""Puts the constant in place of vscale, where a target has only one."""

from __future__ import annotations

from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute

from vdialects.dialects import hwloop
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import update_signature
from vdialects.dialects.kinds import LowLevelType, fixed, kind_of_type, low_level
from vdialects.dialects.primitive import Primitive, int_attr
from vdialects.transforms.rewriting.editing import nested_ops, replace, retype, values_in
from vdialects.transforms.targets.target import Vectors


def pin_vscale(function: FuncOp, vectors: Vectors) -> None:
    """Without scalable registers, each scalable vector also becomes a fixed one."""
    if (vscale := vectors.known_vscale) is None:
        return

    def pinned(type: Attribute) -> Attribute:
        kind = kind_of_type(type)
        if kind is None or kind.lanes is None or not kind.lanes.scalable:
            return type
        kind = kind.with_lanes(fixed(kind.lanes.at(vscale)))
        return low_level(kind) if isinstance(type, LowLevelType) else kind.type

    for value in values_in(function):
        retype(value, pinned(value.type))
    update_signature(function, [*map(pinned, function.function_type.outputs)])
    for op in list(nested_ops(function)):
        if isinstance(op, hwloop.SetCounter) and op.step.scalable:
            op.properties["lanes"] = int_attr(op.step.at(vscale))
            del op.properties["scalable"]
        if not isinstance(op, Primitive):
            continue
        if op.opcode is o.VScale:
            replace(op, [Builder.before(op)(vscale, op.kind)])
        elif op.opcode is o.ChooseCount:
            most = min(op.number("lanes") * vscale, op.kind.unsigned(-1))
            replace(op, [Builder.before(op)(o.UMin(op.inputs[0], most))])
        elif op.opcode is o.Alloca and "scalable" in op.flags:
            op.properties["size"], op.flags = int_attr(op.number("size") * vscale), ()
