"""Puts the constant in place of vscale, where that is known."""

from __future__ import annotations

from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute, Operation

from vdialects.diagnostics import CompileError
from vdialects.dialects import hwloop
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import update_signature
from vdialects.dialects.kinds import LowLevelType, fixed, i32, kind_of, kind_of_type, low_level
from vdialects.dialects.numbers import int_attr
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.signatures import changes_scalability
from vdialects.transforms.rewriting.editing import (
    nested_ops,
    primitives_in,
    replace,
    retype,
    values_in,
)
from vdialects.transforms.target.vectors import Vectors

_LENGTHS = frozenset(("lanes", "scalable", "size"))
"""The properties that may count in multiples of vscale."""


def pin_vscale(function: FuncOp, vectors: Vectors) -> None:
    """Without scalable registers, each scalable vector also becomes a fixed one."""
    vscale = vectors.known_vscale
    for op in primitives_in(function, o.VScale, o.Bitcast, o.Copy):
        if op.opcode is o.VScale and vscale is not None:
            replace(op, [Builder.before(op)(vscale, op.kind)])
        elif _changes_length(op):
            _change_length(op, vscale)
    if vscale is not None and not vectors.are_scalable:
        _fix_lengths(function, vscale)


def _changes_length(op: Primitive) -> bool:
    return op.opcode in (o.Bitcast, o.Copy) and changes_scalability(kind_of(op.inputs[0]), op.kind)


def needs_vscale(module: Operation) -> bool:
    """Whether it casts between fixed and scalable vectors."""
    casts = (
        op for op in nested_ops(module) if isinstance(op, Primitive) and op.opcode is o.Bitcast
    )
    return any(map(_changes_length, casts))


def _change_length(op: Primitive, vscale: int | None) -> None:
    b, source = Builder.before(op), kind_of(op.inputs[0])
    if op.opcode is o.Bitcast and vscale is None:
        raise CompileError(f"a cast from {source} to {op.kind} needs --vector-bits", op)
    given, wanted = (kind.bit_size.at(vscale or 1) for kind in (source, op.kind))
    if op.opcode is o.Bitcast and given != wanted:
        raise CompileError(f"{source} has {given} bits here, and {op.kind} has {wanted}", op)
    moved = b(o.ExtractVector(op.inputs[0], b(0, i32)), source.with_lanes(op.kind.lanes))
    replace(op, [moved if kind_of(moved) is op.kind else b(o.Bitcast(moved), op.kind)])


def _fix_lengths(function: FuncOp, vscale: int) -> None:
    def pinned(type: Attribute) -> Attribute:
        kind = kind_of_type(type)
        if kind is None or kind.lanes is None or not kind.lanes.scalable:
            return type
        kind = kind.with_lanes(fixed(kind.lanes.at(vscale)))
        return low_level(kind) if isinstance(type, LowLevelType) else kind.type

    for value in values_in(function):
        if (kind := kind_of_type(value.type)) and kind.lanes and kind.lanes.scalable:
            retype(value, pinned(value.type))
    update_signature(function, [*map(pinned, function.function_type.outputs)])
    for op in [op for op in nested_ops(function) if not _LENGTHS.isdisjoint(op.properties)]:
        _fix_properties(op, vscale)


def _fix_properties(op: Operation, vscale: int) -> None:
    if isinstance(op, hwloop.SetCounter) and op.step.scalable:
        op.properties["lanes"] = int_attr(op.step.at(vscale))
        del op.properties["scalable"]
    elif isinstance(op, Primitive) and op.opcode is o.ChooseCount:
        most = min(op.number("lanes") * vscale, op.kind.unsigned(-1))
        replace(op, [Builder.before(op)(o.UMin(op.inputs[0], most))])
    elif isinstance(op, Primitive) and op.opcode is o.Alloca and "scalable" in op.flags:
        op.properties["size"], op.flags = int_attr(op.number("size") * vscale), ()
