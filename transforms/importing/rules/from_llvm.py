"""The intrinsics of `llvm` that upstream's vector code uses. Matrices are column-major."""

from __future__ import annotations

from functools import reduce

from xdsl.dialects.builtin import IntegerAttr
from xdsl.ir import Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import fixed
from vdialects.transforms.importing.lowering import Lowering, lowers
from vdialects.transforms.importing.values.properties import required
from vdialects.transforms.importing.values.rows import Position, Rows, Shape, of_elements


def _sizes(op: Operation, *names: str) -> list[int]:
    return [required(op, name, IntegerAttr).value.data for name in names]


def _matrix(ctx: Lowering, old: SSAValue, rows: int, columns: int) -> Rows:
    if min(rows, columns) < 1 or Shape.of(old.type).dims != (fixed(rows * columns),):
        raise CompileError(f"{old.type} is no matrix of {rows} by {columns} elements")
    return ctx.rows(old)


@lowers("llvm.intr.stepvector")
def _step(ctx: Lowering, op: Operation) -> SSAValue:
    return ctx.b(o.Step(), ctx.result_kind(op))


@lowers("llvm.intr.matrix.transpose")
def _transpose(ctx: Lowering, op: Operation) -> Rows:
    rows, columns = _sizes(op, "rows", "columns")
    source = _matrix(ctx, op.operands[0], rows, columns)

    def element(at: Position) -> SSAValue:
        return source.row((at[0] % columns * rows + at[0] // columns,), None)

    return of_elements(ctx.b, source.shape, source.element, element)


@lowers("llvm.intr.matrix.multiply")
def _multiply(ctx: Lowering, op: Operation) -> Rows:
    """A whole matrix of products for each step of the sum."""
    b, (rows, inner, columns) = ctx.b, _sizes(op, "lhs_rows", "lhs_columns", "rhs_columns")
    left = _matrix(ctx, op.operands[0], rows, inner)
    right = _matrix(ctx, op.operands[1], inner, columns)
    shape = Shape((fixed(rows * columns),))
    times, plus = (o.FMul, o.FAdd) if left.element.is_float else (o.Mul, o.Add)

    def products(k: int) -> SSAValue:
        factors = (
            of_elements(
                b, shape, left.element, lambda at: left.row((k * rows + at[0] % rows,), None)
            ),
            of_elements(
                b, shape, right.element, lambda at: right.row((at[0] // rows * inner + k,), None)
            ),
        )
        return b(times(*(each.row((0,), 0) for each in factors)))

    return ctx.as_rows(
        reduce(lambda total, term: b(plus(total, term)), map(products, range(inner)))
    )
