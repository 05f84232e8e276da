"""Brings the sums of quantized code to the form of dot products."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from xdsl.ir import BlockArgument, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.quick_ops import clone
from vdialects.transforms.analysis.accesses import (
    accesses_of,
    has_unknown_effects,
    is_invariant,
)
from vdialects.transforms.analysis.accumulation import accumulation_of
from vdialects.transforms.analysis.polynomial import Monomial, Polynomial, Polynomials
from vdialects.transforms.analysis.ranges import (
    Range,
    fits,
    never_wraps,
    signed_limits,
    signed_range,
    unsigned_range,
)
from vdialects.transforms.loops import surgery
from vdialects.transforms.rewriting.editing import replace, users
from vdialects.transforms.target.scalar_sums import fit_in_scalars
from vdialects.transforms.target.target import Target

_WIDEST_FACTOR = 16

_Parts = dict[Monomial, Polynomial]
"""Products of values that vary, each with its invariant weight."""


def _steps_of(loop: vloop.ForOp, carried: BlockArgument) -> list[Primitive]:
    """The additions and subtractions that make up an integer sum, if nothing else reads it."""
    is_integer = kind_of(carried).is_integer and not (kind_of(carried).is_vector or loop.exits)
    found = accumulation_of(loop, carried) if is_integer else None
    if found is None or len(found.values) > len(found.steps) + 1:
        return []
    return found.steps if all(step.opcode in (o.Add, o.Sub) for step in found.steps) else []


def terms_of(loop: vloop.ForOp, carried: BlockArgument) -> list[SSAValue]:
    """What each iteration adds to it, if it subtracts nothing."""
    steps = _steps_of(loop, carried)
    if any(step.opcode is not o.Add for step in steps):
        return []
    sums = {carried, *(step.result for step in steps)}
    return [value for step in steps for value in step.inputs if value not in sums]


def _is_dense(loop: vloop.ForOp, polynomials: Polynomials) -> bool:
    return all(abs(each.stride or 0) == each.size for each in accesses_of(loop, polynomials))


def separate_differences(loop: vloop.ForOp) -> bool:
    """Makes each narrow product a step of its own, and sums those that are subtracted apart."""
    changed = False
    for position, carried in enumerate([*loop.carried]):
        if not (steps := _steps_of(loop, carried)) or any(e.parent is not loop.body for e in steps):
            continue
        terms = [*_signed_terms(loop.terminator.values[position], 1, {op.result for op in steps})]
        terms.remove((carried, 1))
        is_plain = len(terms) == len(steps) and all(sign > 0 for _, sign in terms)
        if is_plain or not all(_is_a_narrow_product(value, carried) for value, _ in terms):
            continue
        b, kind = Builder.before(loop.terminator), kind_of(carried)
        taken = surgery.add_carried(loop, Builder.before(loop)(0, kind))
        for total, wanted in ((carried, 1), (taken, -1)):
            own = (b.resize(v, kind.bits, signed=True) for v, sign in terms if sign == wanted)
            surgery.set_next(loop, total, reduce(lambda s, v, b=b: b(o.Add(s, v)), own, total))
        result = loop.results[position]
        difference = Builder.after(loop).op(o.Sub(result, loop.results[-1]))
        result.replace_uses_with_if(difference.result, lambda e, d=difference: e.operation is not d)
        changed = True
    return changed


def _signed_terms(
    value: SSAValue, sign: int, steps: set[SSAValue], is_widened: bool = False
) -> Iterator[tuple[SSAValue, int]]:
    """Each is to be extended with its sign."""
    op = producer(value, o.Add, o.Sub, o.SExt) if value in steps or value.has_one_use() else None
    if op and op.opcode is o.SExt:
        yield from _signed_terms(op.inputs[0], sign, steps, is_widened=True)
    elif op and (not is_widened or never_wraps(op, signed=True)):
        for each, own in zip(op.inputs, (sign, sign if op.opcode is o.Add else -sign)):
            yield from _signed_terms(each, own, steps, is_widened)
    else:
        yield value, sign


def _is_a_narrow_product(value: SSAValue, total: SSAValue) -> bool:
    product, half = producer(value, o.Mul), kind_of(total).bits // 2
    return product is not None and all(fits(each, half, signed=True) for each in product.inputs)


def fold_zero_points(loop: vloop.ForOp) -> bool:
    """Sums `(x + a) * (w + b)` as `x * w`, `x` and `w`, which are narrow, and scales those after.

    That is exact, since sums and products wrap alike.
    """
    polynomials, totals, folded = Polynomials(), dict[Polynomial, int](), dict[int, _Parts]()
    for position, carried in enumerate(loop.carried):
        terms = terms_of(loop, carried)
        added = sum(map(polynomials.of, terms[1:]), polynomials.of(terms[0])) if terms else None
        if added and (parts := _parts_of(added, loop)):
            folded[position] = parts
    if not folded or not _is_dense(loop, polynomials):
        return False
    inside, after = Builder.before(loop.terminator), Builder.after(loop)
    for position, parts in folded.items():
        total, kind = loop.inits[position], kind_of(loop.inits[position])
        for varying, weight in parts.items():
            if not varying:
                own = after.resize(loop.end, kind.bits, signed=False)
            else:
                if (term := Polynomial(((varying, 1),), kind)) not in totals:
                    totals[term] = len(loop.carried)
                    carried = surgery.add_carried(loop, Builder.before(loop)(0, kind))
                    surgery.set_next(loop, carried, inside(o.Add(carried, term.build(inside))))
                own = loop.results[totals[term]]
            total = after(o.Add(total, o.Mul(own, weight.build(after))))
        loop.results[position].replace_all_uses_with(total)
    return True


def _parts_of(added: Polynomial, loop: vloop.ForOp) -> _Parts | None:
    """The invariant weight of one product of narrow values, and of those of its factors."""
    parts = _Parts()
    for monomial, factor in added.terms:
        varying = tuple(a for a in monomial if a.value and not is_invariant(a.value, loop))
        weight = Polynomial(((tuple(a for a in monomial if a not in varying), factor),), added.kind)
        parts[varying] = weight + parts.get(varying, 0)
    product = max(parts, key=len)
    atoms = {atom for varying in parts for atom in varying}
    if len(product) != 2 or atoms != {*product} or sum(len(each) > 1 for each in parts) > 1:
        return None
    loads = [producer(atom.value, o.Load) for atom in product if atom.value and atom.extension]
    are_narrow = len(loads) == 2 and all(op and op.kind.bits <= _WIDEST_FACTOR for op in loads)
    # A constant offset leaves the factors narrow enough as they are.
    has_offsets = any(len(key) == 1 and weight.constant is None for key, weight in parts.items())
    return parts if are_narrow and has_offsets else None


def split_crowded_sums(loop: vloop.ForOp, target: Target) -> bool:
    """Gives each half of the sums a loop of its own, if as scalars they would not fit together."""
    if len(loop.carried) < 2 or not all(terms_of(loop, each) for each in loop.carried):
        return False
    accesses = accesses_of(loop, polynomials := Polynomials())
    if any(each.writes for each in accesses) or not _is_dense(loop, polynomials):
        return False
    streams = {each.start.keeping(bool) for each in accesses if each.start}
    if fit_in_scalars([*map(kind_of, loop.carried)], len(streams), target):
        return False
    if has_unknown_effects(loop):
        return False
    second, half = Builder.after(loop).place(clone(loop, {})), len(loop.carried) // 2
    for old, new in zip(loop.results[half:], second.results[half:]):
        old.replace_all_uses_with(new)
    return True


def narrow_scaled_sums(loop: vloop.ForOp, word_bits: int) -> bool:
    """Says where a sum that takes two words fits one, once it is shifted down.

    That follows from the trip count, which is hard to see after the loop has become several.
    """
    changed, trips = False, unsigned_range(loop.end).high
    for position, (carried, result) in enumerate(zip(loop.carried, loop.results)):
        if kind_of(carried).bits <= word_bits or not (terms := terms_of(loop, carried)):
            continue
        changed |= _start_with_addend(loop, position)
        lows, highs = zip(*map(signed_range, terms))
        start = signed_range(loop.inits[position])
        bounds = Range(
            start.low + trips * min(sum(lows), 0), start.high + trips * max(sum(highs), 0)
        )
        changed |= _narrow_shifts_of(result, bounds, word_bits)
    return changed


def _start_with_addend(loop: vloop.ForOp, position: int) -> bool:
    """A constant that rounds the sum afterwards costs nothing as its start."""
    result = loop.results[position]
    added, start = result.get_user_of_unique_use(), constant_of(loop.inits[position])
    if start is None or not (isinstance(added, Primitive) and added.opcode is o.Add):
        return False
    found = accumulation_of(loop, loop.carried[position])
    if found is None or (addend := constant_of(added.inputs[1])) is None:
        return False
    for step in found.steps:
        step.flags -= o.WRAP_FLAGS
    loop.operands[loop.CONTROL_OPERANDS + position] = Builder.before(loop)(
        start + addend, added.kind
    )
    replace(added, [result])
    return True


def _narrow_shifts_of(value: SSAValue, bounds: Range, bits: int) -> bool:
    changed = False
    for op in users(value) if bounds.within(signed_limits(kind_of(value).bits)) else ():
        if not (isinstance(op, Primitive) and op.opcode in (o.Add, o.AShr)):
            continue
        if op.inputs[0] is not value or (number := constant_of(op.inputs[1])) is None:
            continue
        if op.opcode is o.Add:
            moved = Range(bounds.low + number, bounds.high + number)
            changed |= _narrow_shifts_of(op.result, moved, bits)
        elif 0 < number < bits and bounds.within(signed_limits(bits + number)):
            if all(getattr(user, "opcode", None) is o.Trunc for user in users(op.result)):
                continue
            b = Builder.before(op)
            # Made of the two words, it stays apart from other truncations of the sum.
            low, high = (b.resize(v, bits, signed=False) for v in (value, b(o.LShr(value, bits))))
            word = b(o.Or(o.LShr(low, number), o.Shl(high, bits - number)))
            replace(op, [b(o.SExt(word), op.kind)])
            changed = True
    return changed
