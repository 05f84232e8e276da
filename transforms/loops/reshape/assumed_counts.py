"""Counts the loops of a nest whose counters might wrap, in a version for when none does.

A `do ... while (--n)` from zero would run once more often than a word can count. An unsigned
`for (i = 0; i < n; i += span)` could step over its bound.
"""

from __future__ import annotations

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.accesses import (
    affine_in,
    has_unknown_effects,
    is_innermost,
    is_invariant,
)
from vdialects.transforms.analysis.conditions import ORDERS
from vdialects.transforms.analysis.nest import children_of, is_plain, loops_in
from vdialects.transforms.analysis.overlap import all_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.index_functions import at_index, follows_from_index
from vdialects.transforms.loops.reshape.versioning import assume, is_worth_copying
from vdialects.transforms.loops.simplify.counting import count_loop, never_wraps_if
from vdialects.transforms.loops.simplify.hoisting import hoist_computations

_STRICT = (o.SLt, o.ULt)


def assume_counts(root: vloop.LoopBase, pointer_bits: int) -> bool:
    general = [loop for loop in (root, *loops_in(root)) if isinstance(loop, vloop.LoopOp)]
    is_alone = is_innermost(root) and not has_unknown_effects(root)
    if not (general and (is_alone or is_worth_copying(root))):
        return False
    tests = {loop: test for loop in general if (test := never_wraps_if(Builder.before(loop), loop))}
    if tests:
        hoist_computations(root, o.Effect.NONE)
    if not tests or not all(is_invariant(test, root) for test in tests.values()):
        return False
    surgery.keep_scalar(assume(root, all_of(Builder.before(root), [*tests.values()])))
    for loop in reversed(tests):
        count_loop(loop, pointer_bits, never_wraps=True)
    return True


def assume_equal_counts(outer: vloop.ForOp) -> bool:
    """An inner `for (i = k; i < n; i += span)` runs equally often for each `k`, as in an FFT pass.

    Its count never rises with `k`, so it is enough to compare the first and the last.
    """
    ends = (loop.end for loop in children_of(outer) if is_plain(loop))
    found = next(filter(None, (_strided_count(end, outer) for end in ends)), None)
    if found is None or outer.exits or not is_worth_copying(outer):
        return False
    (count, test), b = found, Builder.before(outer)
    indices = outer.start, b(o.Add(o.UMax(outer.end, 1), -1))
    counts = [at_index(b, count.result, outer, index) for index in indices]
    starts = [at_index(b, test.inputs[0], outer, index) for index in indices]
    for op in b.created:
        if isinstance(op, Primitive):
            op.flags -= o.WRAP_FLAGS  # The loop may not run.
    rises = (o.SLe if test.opcode.reads_as == "signed" else o.ULe)(*starts)
    is_short = o.ULt(indices[1], 1 << kind_of(starts[0]).bits - 1)
    copy = assume(outer, all_of(b, [*map(b, (o.Eq(*counts), rises, is_short))]))
    copy.attributes[surgery.SCALAR] = UnitAttr()
    count.result.replace_uses_with_if(counts[0], lambda use: outer.is_ancestor(use.operation))
    return True


def _is_positive(span: SSAValue) -> bool:
    least = producer(span, o.UMax)
    return least is not None and constant_of(least.inputs[1]) == 1


def _strided_count(end: SSAValue, outer: vloop.ForOp) -> tuple[Primitive, Primitive] | None:
    """In `end`: `low < high ? (high - low - 1) / span + 1 : 0` and its test, where `low` moves."""
    while (op := producer(end, o.ZExt, o.Add)) and (
        op.opcode is o.ZExt or constant_of(op.inputs[1])
    ):
        end = op.inputs[0]
    count = producer(end, o.Select)
    test = (
        producer(count.inputs[0], *ORDERS) if count and constant_of(count.inputs[2]) == 0 else None
    )
    more = producer(count.inputs[1], o.Add) if count and test else None
    quotient = (
        producer(more.inputs[0], o.UDiv) if more and constant_of(more.inputs[1]) == 1 else None
    )
    if not (count and test and quotient) or kind_of(test.inputs[0]) is not count.kind:
        return None
    polynomials, (low, high), (distance, span) = Polynomials(), test.inputs, quotient.inputs
    start = affine_in(outer, polynomials.of(low))
    taken = polynomials.of(high) - polynomials.of(low) - polynomials.of(distance)
    if not (start and start.stride.constant == 1 and taken.constant == (test.opcode in _STRICT)):
        return None
    is_fixed = is_invariant(high, outer) and is_invariant(span, outer)
    is_safe = _is_positive(span) and follows_from_index(distance, outer)
    is_wanted = constant_of(span) is None and follows_from_index(low, outer)
    return (count, test) if is_fixed and is_safe and is_wanted else None
