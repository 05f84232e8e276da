"""What upstream's ops ask of the shapes of their memrefs. The code trusts that it holds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import prod
from typing import Any

import numpy as np
from xdsl.dialects import memref
from xdsl.dialects.builtin import DYNAMIC_INDEX
from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineExpr, AffineMap

from vdialects.dialects.upstream_types import cell_of
from vdialects.transforms.importing.rules.linalg_names import indexing_maps
from vdialects.transforms.importing.values import properties
from vdialects.transforms.importing.values.types import is_memref, is_unranked
from vdialects.transforms.importing.values.views import Layout

Numbers = Mapping[SSAValue, Sequence[int]]
"""For an op's operands and results: the shape of each memref, and the one value of each index."""
Rule = Callable[[Any, Numbers], Iterator[str]]
"""Gives what does not fit."""

_MOST_POINTS = 1 << 18


def rule_for(op: Operation) -> Rule | None:
    if op.name in _RULES and any(map(is_unranked, (*op.operand_types, *op.result_types))):
        return None
    if op.dialect_name() == "linalg" and op.name not in _RULES:
        return _structured if any(is_memref(type) for type in op.operand_types) else None
    return _RULES.get(op.name)


def _named(op: Operation, value: SSAValue) -> str:
    return f"%{value.name_hint}" if value.name_hint else f"operand {op.operands.index(value) + 1}"


def _structured(op: Operation, numbers: Numbers) -> Iterator[str]:
    shapes = [numbers[it] if is_memref(it.type) else () for it in op.operands]
    maps = indexing_maps(op, [len(shape) for shape in shapes])
    axes = [
        (subscript, size, f"dimension {axis} of {_named(op, operand)}")
        for operand, shape, map in zip(op.operands, shapes, maps)
        for axis, (subscript, size) in enumerate(zip(map.results, shape))
    ]
    loops: dict[int, tuple[int, str]] = {}
    for subscript, size, name in axes:
        if isinstance(subscript, AffineDimExpr):
            trips, first = loops.setdefault(subscript.position, (size, name))
            if size != trips:
                yield f"{name} is {size}, but {first} is {trips}"
    counts = [loops[position][0] for position in sorted(loops)]
    for subscript, size, name in axes if all(counts) else ():
        for index in _extremes(subscript, counts):
            if not 0 <= index < size:
                yield f"{name} is {size}, but it is accessed at {index}"


def _extremes(subscript: AffineExpr, counts: Sequence[int]) -> tuple[int, int]:
    """The least and the greatest value. Of a very large nest, it tries the ends of each loop."""
    used = sorted(subscript.used_dims())
    tried = [range(counts[position]) for position in used]
    if prod(map(len, tried)) > _MOST_POINTS:
        end = max(int(_MOST_POINTS ** (1 / len(used))) // 2, 1)
        tried = [[*indices[:end], *indices[-end:]] for indices in tried]
    grid = dict(zip(used, np.ix_(*tried)))
    point: Any = [grid.get(position, 0) for position in range(len(counts))]
    values = np.asarray(AffineMap(len(counts), 0, (subscript,)).eval(point, ())[0])
    return int(values.min()), int(values.max())


def _copy(op: Operation, numbers: Numbers) -> Iterator[str]:
    (first, one), (second, other) = ((_named(op, it), [*numbers[it]]) for it in op.operands)
    if one != other:
        yield f"{second} has the shape {other}, but {first} has {one}"


def _cast(op: Operation, numbers: Numbers) -> Iterator[str]:
    source, (result,) = op.operands[0], op.results
    if (shape := [*numbers[source]]) != (wanted := [*numbers[result]]):
        yield f"{_named(op, source)} has the shape {shape}, not {wanted}"


def _mixed(static: Sequence[int], dynamic: Sequence[SSAValue], numbers: Numbers) -> list[int]:
    rest = iter(dynamic)
    return [numbers[next(rest)][0] if number == DYNAMIC_INDEX else number for number in static]


def _window(op: Operation, numbers: Numbers) -> list[list[int]]:
    """The offsets, the sizes and the strides."""
    names, groups = (
        ("static_offsets", "static_sizes", "static_strides"),
        properties.operand_groups(op, 4)[1:],
    )
    return [_mixed(properties.numbers(op, n), own, numbers) for n, own in zip(names, groups)]


def _subview(op: memref.SubviewOp, numbers: Numbers) -> Iterator[str]:
    offsets, sizes, steps = _window(op, numbers)
    for axis, size in enumerate(numbers[op.source] if all(sizes) else ()):
        name = f"dimension {axis} of {_named(op, op.source)}"
        if sizes[axis] < 0:
            yield f"it takes {sizes[axis]} elements from {name}"
        for index in (offsets[axis], offsets[axis] + (sizes[axis] - 1) * steps[axis]):
            if not 0 <= index < size:
                yield f"{name} is {size}, but the view goes to {index}"


def _reinterpret_cast(op: Operation, numbers: Numbers) -> Iterator[str]:
    """It may reach all of its source's buffer, whose size only a plain argument tells."""
    source, ((offset,), sizes, strides) = op.operands[0], _window(op, numbers)
    is_argument = isinstance(source.owner, Block) and isinstance(source.owner.parent_op(), FuncOp)
    is_plain = is_memref(source.type) and Layout.of(source.type).is_row_major
    if is_argument and is_plain and numbers[source] and all(sizes):
        last = offset + sum(max((size - 1) * step, 0) for size, step in zip(sizes, strides))
        if last >= (count := prod(numbers[source])):
            yield f"{_named(op, source)} has {count} elements, but the view goes to {last}"


def _expand_shape(op: memref.ExpandShapeOp, numbers: Numbers) -> Iterator[str]:
    sizes = numbers[op.results[0]]
    for axis, (group, size) in enumerate(zip(op.reassociation, numbers[op.src])):
        if prod(parts := [sizes[each.value.data] for each in group]) > size:
            yield f"dimension {axis} of {_named(op, op.src)} is {size}, too few for {parts}"


def _reshape(op: Operation, numbers: Numbers) -> Iterator[str]:
    source, shape = op.operands[0], [*numbers[op.results[0]]]
    if (count := prod(numbers[source])) < prod(shape):
        yield f"{_named(op, source)} has {count} elements, too few for {shape}"


def _view(op: memref.ViewOp, numbers: Numbers) -> Iterator[str]:
    type = op.results[0].type
    if is_memref(type) and (cell := cell_of(type.element_type)) and not cell.scalar.portable:
        scalars = prod(numbers[op.results[0]]) * cell.scalars
        end = numbers[op.byte_shift][0] + scalars * cell.scalar.element_bytes
        if end > (size := prod(numbers[op.source])):
            yield f"{_named(op, op.source)} has {size} bytes, but the view needs {end}"


_RULES: dict[str, Rule] = {
    "linalg.softmax": _copy,
    "memref.copy": _copy,
    "memref.cast": _cast,
    "memref.subview": _subview,
    "memref.reinterpret_cast": _reinterpret_cast,
    "memref.expand_shape": _expand_shape,
    "memref.reshape": _reshape,
    "memref.view": _view,
}
