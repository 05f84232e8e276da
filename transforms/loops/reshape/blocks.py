"""Unrolls the loops along the rows of a small block, so that each row can get a lane."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.accesses import Access, accesses_of, is_access, is_invariant
from vdialects.transforms.analysis.aliasing import base_of
from vdialects.transforms.analysis.nest import is_plain, known_trips
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops.reshape.unroll import unroll_fully
from vdialects.transforms.rewriting.editing import nested_ops

_LONGEST_ROW, _UNROLLED_OPS = 16, 400


def unroll_row(loop: vloop.ForOp, may_transpose: bool) -> bool:
    trips, outer = known_trips(loop), loop.parent_op()
    if not (trips and trips <= _LONGEST_ROW and outer and is_plain(outer)):
        return False
    if vloop.SCHEDULE in (*loop.attributes, *outer.attributes):
        return False
    if trips * sum(1 for _ in nested_ops(loop)) > _UNROLLED_OPS:
        return False
    accesses = [each for each in accesses_of(outer, Polynomials()) if loop in each.loops]
    uses_scratch = any(_is_in_scratch(each, outer) for each in accesses)
    if not (uses_scratch or (may_transpose and _transposes(accesses, outer, loop))):
        return False
    unroll_fully(loop)
    return True


def _is_in_scratch(access: Access, outer: vloop.ForOp) -> bool:
    """Whether it walks a local array that each row uses afresh, also element by element."""
    if not (
        producer(access.base, o.Alloca) and access.start and [*access.strides] == [access.loops[1]]
    ):
        return False
    others = (op for op in outer.body.ops if isinstance(op, Primitive) and is_access(op))
    return any(
        base_of(op.address) is access.base and is_invariant(op.address, outer) for op in others
    )


def _transposes(accesses: list[Access], outer: vloop.ForOp, inner: vloop.ForOp) -> bool:
    """Whether neither of two short loops can have all the accesses consecutive."""

    def goes_along(one: vloop.ForOp, other: vloop.ForOp) -> bool:
        moving = (each for each in accesses if each.start and each.strides.keys() >= {one, other})
        return any(e.strides[one].constant == e.size != e.strides[other].constant for e in moving)

    is_short = (known_trips(outer) or _LONGEST_ROW + 1) <= _LONGEST_ROW
    return is_short and goes_along(inner, outer) and goes_along(outer, inner)
