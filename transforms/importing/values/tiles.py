"""Finds the `vector.contract` ops that a target's matrix instructions cover exactly."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import VectorType
from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import Kind, bf16, integer, kind_of_type
from vdialects.dialects.primitive import forbidden_flags
from vdialects.dialects.products import SIGNS
from vdialects.transforms.importing.values.properties import dimensions, enumerator, maps
from vdialects.transforms.importing.values.rows import Shape
from vdialects.transforms.target.dots import DotShape

SIDE = 2
_EXTENSIONS = {"arith.extsi": True, "arith.extui": False, "arith.extf": True}


class Tiling(NamedTuple):
    """For a sum of M x N, and factors of M x K and N x K in any order of their dimensions."""

    shape: DotShape
    depth: int
    """That of one instruction."""
    factors: tuple[SSAValue, SSAValue]
    """Before any extension, in the order of the op's operands."""
    depth_axes: tuple[int, int]
    """Where each has K."""
    sum_axis: int
    """Where the sum has the other dimension of the instruction's second factor."""
    order: tuple[int, int]
    """In which the instruction takes them."""


def _narrow(factor: SSAValue) -> tuple[SSAValue, bool]:
    """And whether it is signed, as the op itself takes one that is narrower than its sum."""
    op = factor.owner
    if isinstance(op, Operation) and op.name in _EXTENSIONS:
        return op.operands[0], _EXTENSIONS[op.name]
    return factor, True


def _element(value: SSAValue) -> Kind | None:
    return kind_of_type(value.type.element_type) if isinstance(value.type, VectorType) else None


def _takes(shape: DotShape, total: Kind | None, *factors: Kind | None) -> bool:
    narrow = bf16 if shape.opcode is o.FDot else integer(shape.input_bits)
    return total is narrow.with_bits(shape.sum_bits) and {*factors} == {narrow}


def tiling_of(op: Operation, shapes: Sequence[DotShape]) -> Tiling | None:
    around = op.parent_op()
    if not shapes or len(op.operands) != 3 or (around and around.name == "vector.mask"):
        return None
    picks, sizes = [*map(dimensions, maps(op))], [Shape.of(v.type) for v in op.operands]
    if [*map(len, picks)] != [2] * 3 or [*map(len, sizes)] != [2] * 3 or forbidden_flags(op):
        return None
    shared = {*picks[0]} & {*picks[1]}
    if {*picks[0], *picks[1]} != {0, 1, 2} or {*picks[2]} != {0, 1, 2} - shared:
        return None
    if enumerator(op, "kind") not in (None, "add") or any(
        e.scalable_axis is not None for e in sizes
    ):
        return None
    (depth,), (left, right) = shared, map(_narrow, op.operands[:2])
    axes = picks[0].index(depth), picks[1].index(depth)
    sum_axes = picks[2].index(picks[0][1 - axes[0]]), picks[2].index(picks[1][1 - axes[1]])
    counts = [sizes[2].sizes[axis] for axis in sum_axes]
    depths = {own.sizes[axis] for own, axis in zip(sizes, axes)}
    if len(depths) > 1 or counts != [own.sizes[1 - axis] for own, axis in zip(sizes, axes)]:
        return None
    factors, signs = (left[0], right[0]), (left[1], right[1])
    elements = [*map(_element, (op.operands[2], *factors))]
    for shape in (each for each in shapes if _takes(each, *elements)):
        run = shape.square_depth(SIDE)
        is_covered = run and all(count % SIDE == 0 for count in counts) and min(depths) % run == 0
        for first, second in ((0, 1), (1, 0)) if is_covered else ():
            if run and SIGNS.get(shape.opcode, (True, True)) == (signs[first], signs[second]):
                return Tiling(shape, run, factors, axes, sum_axes[second], (first, second))
    return None
