"""Upstream's vectors of any rank, as rows of `svec` values.

One dimension, the axis, runs along the lanes, and the others are unrolled. Without an axis, each
row is a scalar. A scalable dimension is always the axis.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Self

from xdsl.dialects.builtin import VectorType
from xdsl.ir import Attribute, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, Lanes, fixed, i32, kind_of, scalable
from vdialects.dialects.primitive import constant_of, producer

Axis = int | None
Position = tuple[int, ...]
"""An index for each dimension. That of a row has 0 on its axis."""

_MOST_ROWS = 4096


@dataclass(frozen=True)
class Shape:
    dims: tuple[Lanes, ...]

    @classmethod
    def of(cls, type: Attribute) -> Self:
        """A scalar has no dimensions."""
        if not isinstance(type, VectorType):
            return cls(())
        pairs = [*zip(type.get_shape(), type.get_scalable_dims())]
        if type.get_num_scalable_dims() > 1 or any(size < 1 for size, _ in pairs):
            raise CompileError(f"{type} must have lanes, and one scalable dimension at most")
        return cls(tuple((scalable if grows else fixed)(size) for size, grows in pairs))

    def __len__(self) -> int:
        return len(self.dims)

    @property
    def sizes(self) -> list[int]:
        return [dim.minimum for dim in self.dims]

    @property
    def scalable_axis(self) -> Axis:
        return next((d for d, dim in enumerate(self.dims) if dim.scalable), None)

    @property
    def natural_axis(self) -> Axis:
        """The scalable dimension, or else the last that has several elements."""
        return self.settle(max((d for d, size in enumerate(self.sizes) if size > 1), default=None))

    @property
    def passing_axis(self) -> Axis:
        """The axis at calls and at the edges of regions, where one dimension is one `svec` type."""
        return 0 if len(self) == 1 else self.natural_axis

    def settle(self, wanted: Axis) -> Axis:
        """The axis to use where `wanted` would suit."""
        if self.scalable_axis is not None:
            return self.scalable_axis
        return None if wanted is None or self.sizes[wanted] == 1 else wanted

    def lanes(self, axis: Axis) -> Lanes | None:
        return None if axis is None else self.dims[axis]

    def positions(self, axis: Axis) -> Iterator[Position]:
        """Those of the rows, in row-major order."""
        if self.scalable_axis not in (None, axis):
            raise CompileError("this would take a scalable dimension apart")
        counts = [1 if d == axis else size for d, size in enumerate(self.sizes)]
        if prod(counts) > _MOST_ROWS:
            raise CompileError(f"this vector unrolls into over {_MOST_ROWS} parts; tile it first")
        return product(*map(range, counts))

    def only(self, kept: Sequence[int]) -> Shape:
        return Shape(tuple(self.dims[d] for d in kept))


def moved(at: Position, dimension: int, index: int) -> Position:
    return (*at[:dimension], index, *at[dimension + 1 :])


@dataclass(frozen=True)
class Rows:
    """A vector that builds each row where it is asked for, so a mere reshaping builds nothing."""

    shape: Shape
    element: Kind
    row: Callable[[Position, Axis], SSAValue]

    def kind(self, axis: Axis) -> Kind:
        return self.element.with_lanes(self.shape.lanes(axis))

    def parts(self, axis: Axis) -> dict[Position, SSAValue]:
        return {at: self.row(at, axis) for at in self.shape.positions(axis)}

    @property
    def scalar(self) -> SSAValue:
        """The first element."""
        return self.row((0,) * len(self.shape), None)


def stored(b: Builder, shape: Shape, axis: Axis, parts: Mapping[Position, SSAValue]) -> Rows:
    """A vector whose rows along `axis` are built."""

    def row(at: Position, wanted: Axis) -> SSAValue:
        if wanted == axis:
            return parts[at]
        if wanted is not None:
            return by_elements(b, rows, at, wanted)
        assert axis is not None
        return b(o.Extract(parts[moved(at, axis, 0)], b(at[axis], i32)), rows.element)

    rows = Rows(shape, kind_of(next(iter(parts.values()))).element, row)
    return rows


def computed(b: Builder, shape: Shape, axis: Axis, row: Callable[[Position], SSAValue]) -> Rows:
    """A vector whose rows are built here and now."""
    return stored(b, shape, axis, {at: row(at) for at in shape.positions(axis)})


def reindexed(
    b: Builder,
    source: Rows,
    shape: Shape,
    picks: Sequence[int | None],
    start: Sequence[int] | None = None,
) -> Rows:
    """Transposes, broadcasts and slices.

    The index of `source` in dimension d is `start[d]`, plus the new index in dimension `picks[d]`.
    """
    offsets = start or [0] * len(picks)
    if len(picks) != len(source.shape):
        raise CompileError(f"this needs a vector of {len(picks)} dimensions")
    for whole, pick, offset in zip(source.shape.dims, picks, offsets):
        part = fixed(1) if pick is None else shape.dims[pick]
        fits = 0 <= offset <= whole.minimum - part.minimum and not part.scalable
        if not (fits or (part is whole and offset == 0)):
            raise CompileError("the shapes of these vectors do not go together")

    def row(at: Position, axis: Axis) -> SSAValue:
        place = tuple(n + (0 if pick is None else at[pick]) for pick, n in zip(picks, offsets))
        if axis is None:
            return source.row(place, None)
        if axis not in picks:
            return b(o.Splat(source.row(place, None)), rows.kind(axis))
        if source.shape.dims[own := picks.index(axis)] is shape.dims[axis]:
            return source.row(place, own)
        return by_elements(b, rows, at, axis)

    rows = Rows(shape, source.element, row)
    return rows


def filled(b: Builder, shape: Shape, scalar: SSAValue) -> Rows:
    return reindexed(b, stored(b, Shape(()), None, {(): scalar}), shape, [])


def chosen(b: Builder, mask: Rows, taken: Rows, other: Rows, axis: Axis) -> Rows:
    if not mask.shape == taken.shape == other.shape:
        raise CompileError("the shapes of these vectors do not go together")

    def row(at: Position) -> SSAValue:
        return b(o.Select(*(each.row(at, axis) for each in (mask, taken, other))))

    return computed(b, taken.shape, axis, row)


def of_elements(b: Builder, shape: Shape, kind: Kind, get: Callable[[Position], SSAValue]) -> Rows:
    def row(at: Position, axis: Axis) -> SSAValue:
        return get(at) if axis is None else by_elements(b, rows, at, axis)

    rows = Rows(shape, kind, row)
    return rows


def by_elements(b: Builder, rows: Rows, at: Position, axis: int) -> SSAValue:
    """Puts a row together from its elements, and moves those in one piece that lie in one."""
    kind = rows.kind(axis)
    if kind.vector_lanes.scalable:
        raise CompileError("this would put a scalable dimension together from its elements")
    scalars = [rows.row(moved(at, axis, k), None) for k in range(kind.vector_lanes.minimum)]
    origins = [*map(_origin, scalars)]
    if len(set(origins)) == 1:
        return b(o.Splat(scalars[0]), kind)
    row, first = b(o.Undef(), kind), 0
    while first < len(scalars):
        vector, lane = origins[first]
        count = 1
        while vector and origins[first + count : first + count + 1] == [(vector, lane + count)]:
            count += 1
        if vector and count > 1:
            piece = _lanes_of(b, vector, lane, count)
            row = piece if count == len(scalars) else b(o.InsertVector(row, piece, b(first, i32)))
        else:
            row = b(o.Insert(row, scalars[first], b(first, i32)))
        first += count
    return row


def _origin(scalar: SSAValue) -> tuple[SSAValue | None, int]:
    """The vector and the lane that a scalar comes from. Other scalars differ in the number."""
    if (extract := producer(scalar, o.Extract)) and (
        lane := constant_of(extract.inputs[1])
    ) is not None:
        return extract.inputs[0], lane
    return None, id(scalar)


def _lanes_of(b: Builder, vector: SSAValue, first: int, count: int) -> SSAValue:
    kind = kind_of(vector).with_lanes(fixed(count))
    return vector if kind is kind_of(vector) else b(o.ExtractVector(vector, b(first, i32)), kind)


def for_each_lane(
    b: Builder,
    vectors: Sequence[SSAValue],
    start: SSAValue,
    step: Callable[[SSAValue, SSAValue, list[SSAValue]], SSAValue],
    index: Kind,
) -> SSAValue:
    """A loop in which `step` takes the carried value, the lane's number and its elements."""
    count = b.lane_count(kind_of(vectors[0]).vector_lanes, index)
    loop = b.insert(vloop.ForOp(b(0, index), count, b(1, index), [start]))
    with b.inside(loop.body):
        elements = [b(o.Extract(each, loop.index), kind_of(each).element) for each in vectors]
        b.insert(vloop.YieldOp(step(loop.carried[0], loop.index, elements)))
    return loop.results[0]


def only_if(
    b: Builder,
    condition: SSAValue | None,
    work: Callable[[], Sequence[SSAValue]],
    otherwise: Sequence[SSAValue] = (),
) -> Sequence[SSAValue]:
    """What `work` gives where the condition holds. No condition always holds."""
    if condition is None or constant_of(condition):
        return work()
    branch = b.insert(vloop.IfOp(condition, [value.type for value in otherwise]))
    for arm, values in zip(branch.arms, (work, lambda: otherwise)):
        with b.inside(arm):
            b.insert(vloop.YieldOp(*values()))
    return branch.results
