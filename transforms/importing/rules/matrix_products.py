"""A `vector.contract` as matrix ops, one for each tile of its sum and each run of its depth."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import fixed, i32, kind_of
from vdialects.dialects.products import MATRIX_OP
from vdialects.transforms.expanding.halves import halves
from vdialects.transforms.expanding.products import unzip_runs, zip_runs
from vdialects.transforms.importing.lowering import Lowering
from vdialects.transforms.importing.values.rows import Position, Rows, moved, stored
from vdialects.transforms.importing.values.tiles import SIDE, Tiling


def _joined(b: Builder, parts: Sequence[SSAValue]) -> SSAValue:
    kind, (middle, is_odd) = kind_of(parts[0]), divmod(len(parts), 2)
    whole = kind.with_lanes(kind.vector_lanes.times(len(parts)))
    if not is_odd:
        return b(o.Concat(_joined(b, parts[:middle]), _joined(b, parts[middle:])), whole)
    made = b(o.Undef(), whole) if middle else parts[0]
    for at, part in enumerate(parts if middle else ()):
        made = b(o.InsertVector(made, part, b(at * kind.vector_lanes.minimum, i32)))
    return made


def _pieces(b: Builder, vector: SSAValue, size: int) -> list[SSAValue]:
    kind = kind_of(vector).with_lanes(fixed(size))
    if (count := kind_of(vector).vector_lanes.minimum // size) == 1:
        return [vector]
    if count % 2:
        return [b(o.ExtractVector(vector, b(at * size, i32)), kind) for at in range(count)]
    return [piece for part in halves(b, vector) for piece in _pieces(b, part, size)]


def _as_tiles(b: Builder, pair: Sequence[SSAValue], run: int) -> list[SSAValue]:
    """Each has a run of both rows."""
    if kind_of(pair[0]).vector_lanes.minimum % (SIDE * run):
        return [_joined(b, runs) for runs in zip(*(_pieces(b, row, run) for row in pair))]
    return [tile for part in zip_runs(b, pair, run) for tile in _pieces(b, part, SIDE * run)]


def _as_rows(b: Builder, tiles: Sequence[SSAValue]) -> list[SSAValue]:
    middle, is_odd = divmod(len(tiles), 2)
    if is_odd:
        return [_joined(b, runs) for runs in zip(*(halves(b, tile) for tile in tiles))]
    return unzip_runs(b, [_joined(b, tiles[:middle]), _joined(b, tiles[middle:])], SIDE)


def _place(axis: int, row: int) -> Position:
    return moved((0, 0), 1 - axis, row)


def contract_by_tiles(ctx: Lowering, tiling: Tiling, start: Rows) -> Rows:
    def tiles_of(rows: Rows, axis: int, run: int) -> list[list[SSAValue]]:
        own = [rows.row(_place(axis, at), axis) for at in range(rows.shape.sizes[1 - axis])]
        return [_as_tiles(b, pair, run) for pair in zip(own[::SIDE], own[1::SIDE])]

    b, opcode, rows = ctx.b, MATRIX_OP[tiling.shape.opcode], list[SSAValue]()
    options = {"rows": SIDE, "columns": SIDE, "flags": ["coarse"] * tiling.shape.is_coarse}
    lefts, rights = (
        tiles_of(ctx.rows(tiling.factors[at]), tiling.depth_axes[at], tiling.depth)
        for at in tiling.order
    )
    for left, sums in zip(lefts, tiles_of(start, tiling.sum_axis, SIDE)):
        for at, right in enumerate(rights):
            for factors in zip(left, right):
                sums[at] = b(opcode(sums[at], *factors, **options))
        rows += _as_rows(b, sums)
    parts = {_place(tiling.sum_axis, at): row for at, row in enumerate(rows)}
    return stored(b, start.shape, tiling.sum_axis, parts)
