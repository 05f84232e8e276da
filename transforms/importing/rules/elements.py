"""Loads and stores one element of a memref: a scalar, a complex number or a vector."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import fixed, i1, kind_of
from vdialects.dialects.upstream_types import Cell, element_type_of, holder_of
from vdialects.transforms.importing.lowering import Complex, Lowering, Value
from vdialects.transforms.importing.rules.vector_accesses import Transfer
from vdialects.transforms.importing.values.rows import Position, Shape, computed, reindexed
from vdialects.transforms.importing.values.views import Index, View


def load_element(ctx: Lowering, view: View, indices: Sequence[Index]) -> Value:
    b, scalars = ctx.b, view.of_scalars(ctx.b)
    if view.cell is None:
        return view.load(b, indices)
    if view.cell.is_complex:
        return Complex(*(scalars.load(b, [*indices, part]) for part in range(2)))
    shape, transfer = _shape(view.cell), _transfer(ctx, view.cell, scalars, indices)
    if not _is_mask(view.cell):
        rows = transfer.read(transfer.shape.natural_axis, None)
    else:
        kind = i1.with_lanes(transfer.shape.dims[-1])

        def row(at: Position) -> SSAValue:
            return b(o.LoadMask(scalars.address(b, [*indices, *at])), kind)

        rows = computed(b, transfer.shape, len(transfer.shape) - 1, row)
    return rows if shape else reindexed(b, rows, shape, [None])


def store_element(ctx: Lowering, view: View, value: Value, indices: Sequence[Index]) -> None:
    b, scalars = ctx.b, view.of_scalars(ctx.b)
    misfit = CompileError("this value does not have the type of the memref's elements")
    if view.cell is None:
        if not isinstance(value, SSAValue):
            raise misfit
        return view.store(b, value, indices)
    if view.cell.is_complex:
        if not isinstance(value, Complex) or kind_of(value.real) is not view.element:
            raise misfit
        for number, part in enumerate(value):
            scalars.store(b, part, [*indices, number])
        return None
    rows, transfer = ctx.as_rows(value), _transfer(ctx, view.cell, scalars, indices)
    if (rows.shape, rows.element) != (
        _shape(view.cell),
        i1 if _is_mask(view.cell) else view.element,
    ):
        raise misfit
    rows = reindexed(b, rows, transfer.shape, range(len(rows.shape)))
    if not _is_mask(view.cell):
        return transfer.write(rows, transfer.shape.natural_axis)
    for at, row in rows.parts(len(rows.shape) - 1).items():
        b.op(o.StoreMask(row, scalars.address(b, [*indices, *at])))
    return None


def _shape(cell: Cell) -> Shape:
    assert cell.type is not None
    return Shape.of(cell.type)


def _is_mask(cell: Cell) -> bool:
    return cell.type is not None and holder_of(element_type_of(cell.type)) is i1


def _transfer(ctx: Lowering, cell: Cell, scalars: View, indices: Sequence[Index]) -> Transfer:
    """A vector without dimensions has one lane."""
    shape = _shape(cell) or Shape((fixed(1),))
    along = range(len(indices), len(indices) + len(shape))
    return Transfer(ctx, scalars, [*indices, *[0] * len(shape)], shape, along)
