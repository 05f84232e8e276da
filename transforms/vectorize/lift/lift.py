"""Finds the idioms, the dot products and the narrowest lanes of a loop."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.algebra import ALGEBRA
from vdialects.transforms.analysis.accesses import loop_around
from vdialects.transforms.analysis.contents import loaded_ranges
from vdialects.transforms.loops.surgery import build_if
from vdialects.transforms.rewriting.driver import apply_rules
from vdialects.transforms.rewriting.editing import nested_ops, primitives_in, replace
from vdialects.transforms.rewriting.patterns import Rules, x, y, z
from vdialects.transforms.target.dots import DotShape
from vdialects.transforms.vectorize.lift.bit_fields import BIT_FIELDS
from vdialects.transforms.vectorize.lift.branches import flatten_arithmetic
from vdialects.transforms.vectorize.lift.context import Lifting
from vdialects.transforms.vectorize.lift.dots import find_sum, shapes_for
from vdialects.transforms.vectorize.lift.idioms import IDIOMS, WITHOUT_WIDE_SUMS
from vdialects.transforms.vectorize.lift.narrowing import Widths, address_arithmetic
from vdialects.transforms.vectorize.lift.normal_forms import normalize
from vdialects.transforms.vectorize.lift.products import BETS, PRODUCTS
from vdialects.transforms.vectorize.lift.saturation import NARROWING, SATURATION
from vdialects.transforms.vectorize.lift.weighted_sums import regroup_sums

_RULES = rule = Rules(BIT_FIELDS, ALGEBRA, IDIOMS, PRODUCTS, SATURATION)


@rule.on(o.Select(x, o.Add(z, y, once=True), z))
def _add_always(b: Builder, x: SSAValue, y: SSAValue, z: SSAValue, kind: Kind) -> Expression | None:
    """A conditional count or sum of narrow values is an unconditional one of narrow values."""
    is_narrow = constant_of(y) == 1 or producer(y, o.SExt, o.ZExt) is not None
    return o.Add(z, o.Select(x, y, 0)) if is_narrow else None


_HALVING_RULES = Rules(_RULES, WITHOUT_WIDE_SUMS)
_LAST_RULES = Rules(_RULES, BETS, NARROWING)


def lift(loop: vloop.ForOp, lifting: Lifting) -> dict[int, DotShape]:
    """Gives the shape of each carried value, by position, that has become a sum of dot products."""
    vectors = lifting.vectors
    flatten_arithmetic(loop)
    normalize(lifting)
    apply_rules(loop, _RULES, lifting=lifting)
    known = loaded_ranges(loop) if loop.carried else {}
    sums = {at: e for at, value in enumerate(loop.carried) if (e := find_sum(loop, value, known))}
    shapes: dict[int, DotShape] = {}
    if sums and vectors.dots:
        wide = {op for found in sums.values() for op in found.wide_ops}
        widest = Widths(loop, 8, ignored=wide).widest
        if shapes := shapes_for(sums, vectors, widest):
            for at, found in sums.items():
                found.rewrite(shapes[at], vectors)
            apply_rules(loop, _RULES, lifting=lifting)
    regroup_sums(loop, address_arithmetic(loop))
    # Where no access resizes, lanes narrower than the narrowest in memory would only add steps.
    accessed = (op.kind.bits for op in primitives_in(loop, o.Load, o.Store))
    least = max(min(accessed, default=8), 8) if vectors.resizes_halves else 8
    widths = Widths(loop, least)
    if widths.widest == 64 and apply_rules(loop, _HALVING_RULES, lifting=lifting):
        widths = Widths(loop, least)
    if not (vectors.has_groups or vectors.resizes_halves):
        # Lanes narrower than the widest would save nothing here, and would need extending.
        widths = Widths(loop, widths.widest)
    widths.apply()
    apply_rules(loop, _LAST_RULES, lifting=lifting)
    if widths.widest == 64 and not lifting.has(o.Add, 64):
        from vdialects.transforms.vectorize.lift.word_pairs import split_into_words

        split_into_words(loop)
        apply_rules(loop, _LAST_RULES, lifting=lifting)
    return shapes


def split_chosen_addresses(loop: vloop.ForOp) -> None:
    for op in list(nested_ops(loop)):
        if isinstance(op, Primitive) and op.opcode in (o.Load, o.Store):
            _split_chosen_address(op)


def _split_chosen_address(op: Primitive) -> None:
    """An access through one of two pointers becomes two accesses, each under its condition."""
    added = producer(op.address, o.PtrAdd)
    choice = producer(added.inputs[0] if added else op.address, o.Select)
    # A choice made outside of the loop is just another invariant pointer.
    if not (choice and (loop := loop_around(op)) and loop.is_ancestor(choice)):
        return
    b = Builder.before(op)

    def access(base: SSAValue) -> list[SSAValue]:
        address = b(o.PtrAdd(base, added.inputs[1])) if added else base
        return list(b.op(op.opcode(*op.inputs[:-1], address), op.kind).results)

    condition, first, second = choice.inputs
    branches = build_if(b, condition, lambda: access(first), lambda: access(second), op.results)
    replace(op, branches.results)
