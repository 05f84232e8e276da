"""Copies a column that an inner loop reads again and again to a panel, where it is consecutive.

Such are the columns of a matrix product's second factor, the twiddles of an FFT pass, the phases
of an interpolating filter, and the kernel that a convolution reads backwards.
"""

from __future__ import annotations

from collections.abc import Hashable

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.accesses import Access, is_invariant
from vdialects.transforms.analysis.nest import Nest, is_plain
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.origins import repeat_like
from vdialects.transforms.loops.reshape.staging import new_buffer, place_in
from vdialects.transforms.loops.simplify.hoisting import fixed_guards
from vdialects.transforms.loops.surgery import Values
from vdialects.transforms.rewriting.editing import replace

Column = list[Access]
"""The loads of one record, by their addresses."""


def columns_of(nest: Nest, outer: vloop.LoopBase, inner: vloop.LoopBase) -> list[Column]:
    """Those that the innermost loop reads with gaps, and alike in each iteration of `outer`."""
    columns: dict[Hashable, Column] = {}
    if not (is_plain(inner) and is_invariant(inner.end, nest.root)):
        return []
    written = {each.base for each in nest.accesses if each.writes}
    for each in nest.accesses_in(inner):
        is_sure = each.op.parent is inner.body and "bits" not in each.op.properties
        if each.start and is_sure and each.base not in written and outer not in each.strides:
            key = each.start.keeping(bool), *each.strides.items(), each.op.kind
            columns.setdefault(key, []).append(each)
    moving = (column for column in columns.values() if inner in column[0].strides)
    gapped = (each for each in moving if each[0].strides[inner].constant != record_bytes(each))
    return [
        sorted(each, key=lambda load: load.start.factor_of() if load.start else 0)
        for each in gapped
    ]


def record_bytes(column: Column) -> int:
    return sum(load.size for load in column)


def pack_columns(outer: vloop.ForOp, inner: vloop.ForOp, most: int) -> None:
    """For a loop right inside `outer`, which runs `most` times at most.

    Nothing may write to the columns through another pointer.
    """
    columns = columns_of(Nest(outer), outer, inner)
    if not columns or (guards := fixed_guards(inner, outer)) is None:
        raise Refusal(Reason.NO_COLUMNS, outer)
    b, pointer = Builder.before(outer), kind_of(columns[0][0].op.address)
    panels = [new_buffer(b, most * record_bytes(column), pointer) for column in columns]
    places = [
        (load, b(o.PtrAdd(panel, field * load.size)), record_bytes(column))
        for column, panel in zip(columns, panels)
        for field, load in enumerate(column)
    ]
    surgery.guard(outer)
    b = Builder.before(outer)

    def copy(index: Values, _: Values) -> Values:
        at = b.resize(index[0], pointer.bits, signed=False)
        for load, first, stride in places:
            assert load.start is not None
            source = o.PtrAdd(load.start.build_address(b), o.Mul(at, load.strides[inner].build(b)))
            b.op(o.Store(b(o.Load(b(source)), load.op.kind), place_in(b, first, at, stride)))
        return ()

    def copy_all() -> Values:
        if not guards:
            return repeat_like(b, inner, inner.end, (), copy, is_aside=True)
        condition, holds = guards.pop()
        return surgery.only_if(b, condition if holds else o.Not(condition), copy_all, ())

    copy_all()
    for load, first, stride in places:
        b = Builder.before(load.op)
        replace(load.op, [b(o.Load(place_in(b, first, inner.index, stride)), load.op.kind)])
