"""Makes one loop of two, where each run of the inner one goes on from where the last one ended."""

from __future__ import annotations

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import producer
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import Access, is_innermost, is_invariant
from vdialects.transforms.analysis.nest import (
    Nest,
    children_of,
    if_positive,
    is_plain,
    known_trips,
)
from vdialects.transforms.analysis.polynomial import Polynomial
from vdialects.transforms.analysis.slices import dependents
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.unroll import unroll_fully
from vdialects.transforms.loops.reshape.versioning import assume, is_worth_copying
from vdialects.transforms.rewriting.editing import effect_of, inputs_of


def _only_child(outer: vloop.ForOp) -> vloop.ForOp | None:
    match children_of(outer):
        case [inner] if is_plain(outer) and is_plain(inner) and is_invariant(inner.end, outer):
            return None if vloop.SCHEDULE in (*outer.attributes, *inner.attributes) else inner
        case _:
            return None


def _goes_on(access: Access, nest: Nest, inner: vloop.ForOp) -> bool:
    if access.start is None or (stride := access.strides.get(inner)) is None:
        return False
    return access.strides.get(nest.root) == stride * _trips(inner.end, stride.kind, nest)


def _trips(end: SSAValue, kind: Kind, nest: Nest) -> Polynomial:
    """Of a loop that runs. It may have been two."""
    if kind_of(end) is kind and (product := producer(end, o.Mul)):
        return _trips(product.inputs[0], kind, nest) * _trips(product.inputs[1], kind, nest)
    return if_positive(end, kind, nest.polynomials)


def collapse(outer: vloop.ForOp) -> bool:
    """For two whose indices serve only in addresses, as over the rows of a dense image."""
    inner = _only_child(outer)
    if inner is None or inner.parent is not outer.body or not is_innermost(inner):
        return False
    if known_trips(inner) or not _only_repeats(outer, inner):
        return False
    nest = Nest(outer)
    moving = [each for each in nest.accesses if each.strides or each.start is None]
    # Each iteration then reaches other bytes, so that their number fits an index.
    is_bounded = any(e.op.parent is inner.body and inner in e.strides for e in moving) and all(
        _goes_on(each, nest, inner) and each.strides[inner].constant for each in moving
    )
    if not is_bounded or _reads_indices(outer, inner, moving):
        return False
    for access in moving:
        assert access.start is not None
        base, b = access.start.build_address(Builder.before(outer)), Builder.before(access.op)
        offset = o.Mul(inner.index, access.strides[inner].build(b))
        access.op.operands[access.op.address_position] = b(o.PtrAdd(base, offset))
    b = Builder.before(outer)
    inner.operands[1] = b(o.Mul(outer.end, inner.end))
    inner.attributes.pop(surgery.ENTERED, None)
    outer.operands[1] = b(1, kind_of(outer.end))
    unroll_fully(outer)
    return True


def _only_repeats(outer: vloop.ForOp, inner: vloop.ForOp) -> bool:
    """Whether all that the outer loop does is to hand each run what the last one gave."""
    others = (op for op in ops_of(outer.body)[:-1] if op is not inner)
    hands_on = [*outer.carried] == [*inner.inits] and [*inner.results] == [*outer.terminator.values]
    is_private = all(value.has_one_use() for value in (*outer.carried, *inner.results))
    is_word = kind_of(inner.index) is kind_of(outer.index)
    return (
        hands_on and is_private and is_word and all(effect_of(e) is o.Effect.NONE for e in others)
    )


def _reads_indices(outer: vloop.ForOp, inner: vloop.ForOp, moving: list[Access]) -> bool:
    """Other than for the addresses of these accesses."""
    addressed = dict[Operation, int]((each.op, each.op.address_position) for each in moving)
    ops = [op for op in outer.walk() if not op.regions]
    pure = [op for op in ops if op.results and effect_of(op) is o.Effect.NONE]
    counted: set[SSAValue] = dependents([outer.index, inner.index], pure)
    uses = (use for value in counted for use in value.uses)
    return any(e.operation not in pure and addressed.get(e.operation) != e.index for e in uses)


def assume_no_multiplier(outer: vloop.ForOp) -> bool:
    """Gives `out[c * multiplier + m] = f(in[c])` a version with consecutive channels."""
    inner = _only_child(outer)
    if inner is None or is_innermost(inner) or known_trips(inner) or not is_worth_copying(outer):
        return False
    nest, end = Nest(outer), inner.end
    own = [each for each in nest.accesses if inner in each.strides]
    shared = (each for each in nest.accesses if outer in each.strides and each not in own)
    has_channels = any(each.strides[outer].constant == each.size for each in shared)
    if not (own and has_channels and all(_goes_on(each, nest, inner) for each in own)):
        return False
    assume(outer, Builder.before(outer)(o.Eq(end, 1)))
    for value in [each for each in inputs_of(outer) if kind_of(each).is_integer]:
        count = if_positive(end, kind_of(value), nest.polynomials)
        if value is end or nest.polynomials.of(value) == count:
            one = Builder.before(outer)(1, kind_of(value))
            value.replace_uses_with_if(one, lambda use: outer.is_ancestor(use.operation))
    unroll_fully(inner)
    return True
