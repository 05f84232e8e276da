"""Chooses the dimension of an upstream vector that runs along the lanes: the one its users want."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import VectorType
from xdsl.ir import Operation, SSAValue

from vdialects.transforms.importing.values.properties import dimensions, maps, numbers
from vdialects.transforms.importing.values.rows import Axis, Shape
from vdialects.transforms.importing.values.tiles import tiling_of
from vdialects.transforms.target.dots import DotShape


def is_elementwise(op: Operation) -> bool:
    return bool(op.operands) and (op.dialect_name() in ("arith", "math") or op.name == "vector.fma")


def on_vectors(op: Operation) -> bool:
    return any(isinstance(type, VectorType) for type in (*op.operand_types, *op.result_types))


class Axes:
    """Any choice is correct. A poor one moves the elements one by one."""

    def __init__(self) -> None:
        self.matrices: Sequence[DotShape] = ()
        """The matrix instructions that a `vector.contract` may use."""
        self._chosen: dict[SSAValue, Axis] = {}

    def of(self, value: SSAValue) -> Axis:
        """None if its users want scalars."""
        if value not in self._chosen:
            shape = Shape.of(value.type)
            self._chosen[value] = shape.natural_axis
            wanted = {self._wanted(use.operation, use.index, shape) for use in value.uses}
            if len(wanted) == 1 and (axis := wanted.pop()) in (None, *range(len(shape))):
                self._chosen[value] = shape.settle(axis)
        return self._chosen[value]

    def for_computing(self, value: SSAValue) -> Axis:
        """Arithmetic stays on vectors, even if only scalars are taken from its result."""
        axis = self.of(value)
        return Shape.of(value.type).natural_axis if axis is None else axis

    def _wanted(self, user: Operation, operand: int, shape: Shape) -> Axis:
        around = user.parent_op()
        if user.name == "vector.yield" and around and operand < len(around.results):
            return self.of(around.results[operand])
        if len(user.results) != 1:
            return shape.natural_axis
        result = user.results[0]
        if is_elementwise(user):
            return self.for_computing(result)
        axis, growth = self.of(result), len(Shape.of(result.type)) - len(shape)
        match user.name:
            case "vector.transpose":
                return (
                    None
                    if axis is None
                    else dict(enumerate(numbers(user, "permutation"))).get(axis)
                )
            case "vector.broadcast" | "vector.extract" | "vector.extract_strided_slice":
                return None if axis is None else axis - growth if axis >= growth else None
            case "vector.outerproduct" if operand == 0 and growth:
                return None
            case "vector.contract" if tiling := tiling_of(user, self.matrices):
                return (*tiling.depth_axes, tiling.sum_axis)[operand]
            case "vector.contract" if axis is not None and len(all := maps(user)) == 3:
                own, along = dimensions(all[operand]), dimensions(all[2])[axis : axis + 1]
                return own.index(along[0]) if along and along[0] in own else None
            case "vector.multi_reduction" if operand == 0 and axis is not None:
                # A sum along rows is best left on them, but a product of matrices is not.
                kept = [d for d in range(len(shape)) if d not in numbers(user, "reduction_dims")]
                return kept[axis] if len(kept) > max(axis, 1) else shape.natural_axis
            case _:
                return shape.natural_axis
