"""Turns a general loop that compares inductions with bounds in one place into a counted loop.

A loop without calls or volatile accesses ends, as in C, unless it is marked `vd.may_not_end`. A
counter with a step of a power of two would come back to its first value if it wrapped before the
exit, so in a loop that ends it does not wrap.
"""

from __future__ import annotations

from dataclasses import dataclass
from dataclasses import replace as replace_fields
from functools import reduce

from xdsl.ir import Block, BlockArgument, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, integer, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import (
    has_unknown_effects,
    is_invariant,
    loop_around,
    may_not_end,
)
from vdialects.transforms.analysis.conditions import ORDERS
from vdialects.transforms.analysis.polynomial import Extension, Polynomial, Polynomials
from vdialects.transforms.analysis.ranges import (
    signed_limits,
    signed_range,
    unsigned_limits,
    unsigned_range,
)
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.simplify.inductions import close_inductions, step_of
from vdialects.transforms.rewriting.editing import effect_of, erase, replace

_SMALL_STEP = 4096


@dataclass(frozen=True)
class _Test:
    """The loop goes on while `counter` has not reached `bound`, or passed it if `inclusive`."""

    carried: BlockArgument
    counter: SSAValue
    """The carried value plus something invariant, perhaps extended."""
    bound: SSAValue
    step: Polynomial
    order: Extension
    """How the two are compared; None is by inequality."""
    rises: bool
    inclusive: bool
    other: BlockArgument | None = None
    """What moves the bound, if anything does. Then `step` is that of the counter relative to it."""


def prove_end(loop: vloop.LoopOp) -> bool:
    """Drops `vd.may_not_end` if a counter is sure to take an exit."""
    if not may_not_end(loop):
        return False
    conditions = [exit.condition for exit in loop.exits]
    for condition in conditions:
        if either := producer(condition, o.Or):
            conditions += (each for each in either.inputs if each not in conditions)
        elif _find_test(loop, condition, trusts_end=False):
            del loop.attributes[vloop.MAY_NOT_END]
            return True
    return False


def count_loop(loop: vloop.LoopOp, pointer_bits: int, never_wraps: bool = False) -> bool:
    """With `never_wraps`, the condition of `never_wraps_if` is known to hold."""
    exits, ops = loop.exits, ops_of(loop.body)[:-1]
    if not exits or may_not_end(loop) or not _act_as_one(exits, ops):
        return False
    trusts_end = len(exits) == 1 and not has_unknown_effects(loop)
    found = (_find_test(loop, each.condition, trusts_end=trusts_end) for each in exits)
    if never_wraps:
        found = (_compared(loop, each.condition) for each in exits)
    if len(tests := [test for test in found if test]) < len(exits):
        return False
    if len(tests) > 1 and not all(map(_cannot_miss_bound, tests)):
        return False
    exit = exits[-1]
    before = [op for op in ops[: ops.index(exit)] if op not in exits]
    after = ops[ops.index(exit) + 1 :]
    kind = integer(max(pointer_bits, *(kind_of(test.counter).bits for test in tests)))
    has_room = never_wraps or any(_has_room(loop, test, kind) for test in tests)
    may_test_last = has_room and all(map(_is_pure, after))
    tests_first = all(map(_is_pure if may_test_last else _is_harmless, before))
    if not (tests_first or may_test_last):
        return False
    b = Builder.before(loop)
    limits = (b.resize(_passes(b, loop, test), kind.bits, signed=False) for test in tests)
    passes = reduce(lambda one, other: b(o.UMin(one, other)), limits)
    trips = passes if tests_first else b(o.Add(passes, 1))
    counted = b.insert(vloop.ForOp(b(0, kind), trips, b(1, kind), loop.inits))
    counted.attributes |= loop.attributes
    counted.index.name_hint = "i"
    # The test runs once more than the rest of the body, so its part is repeated after the loop.
    last: dict[SSAValue, SSAValue] = dict(zip(loop.carried, counted.results))
    for op in before if tests_first else ():
        surgery.clone_op(b, op, last)
    known = (_known_not_to_wrap(loop, test) for test in tests if tests_first)
    exact = dict[int, Extension](pair for each in known for pair in each.items())
    results = [last.get(value, value) for value in exit.values]
    surgery.move_body(loop.body, counted.body, counted.carried)
    leaving = list(exit.values)
    for each in exits:
        erase(each)
    if not tests_first:
        results = [_last_value(counted, value) for value in leaving]
    replace(loop, results)
    close_inductions(counted, exact)
    return True


def never_wraps_if(b: Builder, loop: vloop.LoopOp) -> SSAValue | None:
    """A condition under which a loop with one exit can be counted."""
    test = _compared(loop, loop.exits[0].condition) if len(loop.exits) == 1 else None
    if test is None or may_not_end(loop) or not kind_of(test.counter).is_integer:
        return None
    ops = ops_of(loop.body)[:-1]
    before, after = ops[: (at := ops.index(loop.exits[0]))], ops[at + 1 :]
    tests_last = all(map(_is_pure, after))
    if not (tests_last or all(map(_is_harmless, before))):
        return None
    if _meets_bound(test) and (test.step.constant == 1) == test.rises:
        return b(o.Ne(_passes(b, loop, test), -1)) if tests_last else None
    is_widened = producer(test.counter, o.SExt, o.ZExt) is not None
    if test.order != "unsigned" or not test.rises or is_widened or (test.step.constant or 0) < 0:
        return None
    half = 1 << test.step.kind.bits - 1
    return b(o.And(o.ULt((test.step - 1).build(b), half - 1), o.ULt(test.bound, half)))


def _act_as_one(exits: list[vloop.ExitOp], ops: list[Operation]) -> bool:
    """As the two of `i < n && i < m` do: it makes no difference which of them is taken."""
    between = ops[ops.index(exits[0]) : ops.index(exits[-1])]
    alike = all(exit.values == exits[0].values for exit in exits)
    return alike and all(op in exits or _is_pure(op) for op in between)


def _cannot_miss_bound(test: _Test) -> bool:
    """A counter may step over a bound, or never get past it, if another exit ends the loop."""
    if _meets_bound(test) or (test.order and (test.other or not test.inclusive)):
        return True
    return _stops_short_of_wrapping(test, test.step.constant or 0)


def passes_of(b: Builder, loop: vloop.LoopOp, exit: vloop.ExitOp) -> SSAValue | None:
    """How many iterations are sure to get past one of several exits, if it compares a counter."""
    # A counter that wraps moves away from its bound, so this holds in an endless loop too.
    test = _find_test(loop, exit.condition, trusts_end=True)
    return test and _passes(b, loop, test)


def most_passes(loop: vloop.LoopOp) -> int | None:
    """How many iterations its counters allow at most, if an exit compares one."""
    b = Builder(Block())
    limits = (passes_of(b, loop, exit) for exit in loop.exits)
    most = min((unsigned_range(limit).high for limit in limits if limit), default=None)
    b.block.drop_all_references()
    return most


def exact_passes_of(b: Builder, loop: vloop.LoopOp, exit: vloop.ExitOp) -> SSAValue | None:
    """The same, if the next iteration is sure to take that exit."""
    test = _find_test(loop, exit.condition, trusts_end=False)
    is_exact = test and (_meets_bound(test) or _just_passes_bound(test))
    return _passes(b, loop, test) if test and is_exact else None


def _just_passes_bound(test: _Test) -> bool:
    """As `j >= 0` ends at -1. Every count of passes then fits the counter's width."""
    if not test.inclusive or not _meets_bound(replace_fields(test, inclusive=False)):
        return False
    return _stops_short_of_wrapping(test, test.step.constant or 0)


def _meets_bound(test: _Test) -> bool:
    is_widened = producer(test.counter, o.SExt, o.ZExt) is not None
    return test.step.constant in (1, -1) and not (test.inclusive or is_widened or test.other)


def _is_pure(op: Operation) -> bool:
    return effect_of(op) is o.Effect.NONE


def _is_harmless(op: Operation) -> bool:
    return effect_of(op) in (o.Effect.NONE, o.Effect.TRAPS, o.Effect.READS)


def _has_room(loop: vloop.LoopOp, test: _Test, kind: Kind) -> bool:
    """Whether one more than the passes of the test fits: no loop runs 2**64 times, or that often
    with a moving pointer."""
    pointers = (value for value in loop.carried if kind_of(value).is_pointer)
    moves = any((step := step_of(loop, value, kind)) and step.constant for value in pointers)
    skips = test.other is not None and abs(test.step.constant or 0) > 1
    if kind.bits == 64 or kind_of(test.counter).bits < kind.bits or moves or skips:
        return True
    if (
        test.order != "unsigned"
        or test.other
        or not (test.rises and kind_of(test.bound).is_integer)
    ):
        return False
    return unsigned_range(test.bound).high + 2 <= kind.unsigned(-1)


def _last_value(loop: vloop.ForOp, value: SSAValue) -> SSAValue:
    following = list(loop.terminator.operands)
    if value in following:
        return loop.results[following.index(value)]
    if is_invariant(value, loop):
        return value
    carried = surgery.add_carried(loop, Builder.before(loop)(o.Undef(), kind_of(value)))
    surgery.set_next(loop, carried, value)
    return loop.results[-1]


def _known_not_to_wrap(loop: vloop.LoopOp, test: _Test) -> dict[int, Extension]:
    known: dict[int, Extension] = {}
    for value, carried in ((test.counter, test.carried), (test.bound, test.other)):
        widened = producer(value, o.SExt, o.ZExt)
        if carried and (widened.inputs[0] if widened else value) is carried:
            position = surgery.position_of(loop, carried)
            known[position] = widened.opcode.reads_as if widened else test.order
    return known


def _find_test(loop: vloop.LoopOp, condition: SSAValue, *, trusts_end: bool) -> _Test | None:
    if test := _compared(loop, condition):
        return test if _reaches_bound_in_time(loop, test, trusts_end) else None
    leaves = producer(condition, o.Eq, *ORDERS)
    return leaves and _find_meeting(loop, leaves, _order_of(leaves), trusts_end)


def _order_of(leaves: Primitive) -> Extension:
    return None if leaves.opcode is o.Eq else leaves.opcode.reads_as


def _compared(loop: vloop.LoopOp, condition: SSAValue) -> _Test | None:
    """If it compares an induction with an invariant, whether or not that wraps first."""
    if (leaves := producer(condition, o.Eq, *ORDERS)) is None:
        return None
    (low, high), order = leaves.inputs, _order_of(leaves)
    for counter, bound in ((high, low), (low, high)):
        if found := _induction_in(loop, counter) if is_invariant(bound, loop) else None:
            carried, step = found
            rises = counter is high if order else (step.constant or 0) > 0
            inclusive = leaves.opcode in (o.SLt, o.ULt)
            return _Test(carried, counter, bound, step, order, rises, inclusive)
    return None


def _find_meeting(
    loop: vloop.LoopOp, leaves: Primitive, order: Extension, trusts_end: bool
) -> _Test | None:
    """Two inductions that close in on each other, as in `while (lo < hi) lo++, hi--;`."""
    bound, counter = leaves.inputs
    if not ((own := _induction_in(loop, counter)) and (other := _induction_in(loop, bound))):
        return None
    widenings = [producer(each, o.SExt, o.ZExt) for each in (counter, bound)]
    forms = {op and (op.opcode, kind_of(op.inputs[0])) for op in widenings}
    steps = own[1].constant, other[1].constant
    if len(forms) > 1 or None in steps or not (closing := (own[1] - other[1]).constant):
        return None
    inclusive, widened = leaves.opcode in (o.SLt, o.ULt), widenings[0]
    if order is None:
        meets = abs(closing) == 1 or (abs(closing).bit_count() == 1 and trusts_end)
        is_sure = meets and not widened
    elif widened and widened.opcode is o.SExt and order == "unsigned":
        is_sure = False
    elif kind_of(counter).is_pointer or (steps == (1, -1) and not inclusive):
        is_sure = True  # In steps of one, each goes no further than where the other was.
    else:
        is_sure = order == "signed" and _is_exact(loop, counter) and _is_exact(loop, bound)
    # The steps of pointers and of exact sums are small, so that their difference has not wrapped.
    is_small = all(abs(step or 0) < 1 << own[1].kind.bits - 2 for step in steps)
    if not (is_sure and is_small) or (order and closing < 0):
        return None
    return _Test(own[0], counter, bound, own[1] - other[1], order, closing > 0, inclusive, other[0])


def _is_exact(loop: vloop.LoopOp, value: SSAValue) -> bool:
    """Whether it is an induction plus something invariant, and neither sum can overflow."""
    wide = integer(2 * kind_of(value).bits)
    exact = Polynomials().extended(value, wide, "signed").keeping(bool)
    match (exact - exact.over(lambda each: is_invariant(each, loop))).terms:
        case ((((_, BlockArgument() as carried, "signed"),), 1),):
            return step_of(loop, carried, wide, "signed") is not None
        case _:
            return False


def _induction_in(loop: vloop.LoopOp, counter: SSAValue) -> tuple[BlockArgument, Polynomial] | None:
    widened = producer(counter, o.SExt, o.ZExt)
    narrow = widened.inputs[0] if widened else counter
    polynomial = Polynomials().of(narrow)
    varying = [value for value in polynomial.values if not is_invariant(value, loop)]
    carried = varying[0] if len(varying) == 1 else None
    if not isinstance(carried, BlockArgument) or kind_of(carried).bits != polynomial.kind.bits:
        return None
    parts = polynomial.split_on(carried)
    step = step_of(loop, carried, polynomial.kind) if carried.block is loop.body else None
    return (carried, step) if step and parts and parts[1].constant == 1 else None


def _reaches_bound_in_time(loop: vloop.LoopOp, test: _Test, trusts_end: bool) -> bool:
    """Whether the counter meets the bound before it wraps."""
    step, widened = test.step.constant, producer(test.counter, o.SExt, o.ZExt)
    if step is not None and (step > 0) != test.rises:
        return False
    if _meets_bound(test):
        return True
    following = loop.terminator.operands[surgery.position_of(loop, test.carried)]
    increment = producer(following, o.Add, o.Sub)
    direct = (widened.inputs[0] if widened else test.counter) in (test.carried, following)
    sign_extends = widened is not None and widened.opcode is o.SExt
    cannot_overflow = direct and _is_exact_increment(increment, test.carried)
    if cannot_overflow and test.order == "signed" and (sign_extends or not widened):
        return step is not None or trusts_end
    if step is None or (widened and test.order is None):
        return False
    if kind_of(test.counter).is_pointer:
        return True
    if sign_extends and test.order == "unsigned" and not cannot_overflow:
        return False
    if trusts_end and (abs(step).bit_count() == 1 or _cannot_go_round(loop, test)):
        return True
    return _stops_short_of_wrapping(test, step)


def _cannot_go_round(loop: vloop.LoopOp, test: _Test) -> bool:
    """A counter that steps over its bound and wraps must cross its whole range to reach it again.

    An address that follows it in small steps would then cross all of memory.
    """
    if test.order is None or kind_of(test.counter) is not kind_of(test.carried):
        return False
    polynomials, step = Polynomials(), test.step.constant or 0
    for op in ops_of(loop.body):
        if isinstance(op, Primitive) and op.opcode in (o.Load, o.Store) and op.mask is None:
            address = polynomials.of(op.address)
            found = address.split_on(test.carried) if address.kind is test.step.kind else None
            is_steady = found and all(is_invariant(value, loop) for value in found[0].values)
            if found and is_steady and 0 < abs((found[1].constant or 0) * step) <= _SMALL_STEP:
                return True
    return False


def _stops_short_of_wrapping(test: _Test, step: int) -> bool:
    """Whether the last value that passes the test, plus a step, fits the counter's own type."""
    if test.order is None:
        return False
    widened = producer(test.counter, o.SExt, o.ZExt)
    bits = kind_of(widened.inputs[0] if widened else test.counter).bits
    is_signed = (widened.opcode.reads_as if widened else test.order) == "signed"
    if is_signed and test.order == "unsigned":
        return False
    own = (signed_limits if is_signed else unsigned_limits)(bits)
    bound = (signed_range if test.order == "signed" else unsigned_range)(test.bound)
    beyond = abs(step) - (not test.inclusive)
    return bound.high + beyond <= own.high if test.rises else bound.low - beyond >= own.low


def _is_exact_increment(op: Primitive | None, carried: SSAValue) -> bool:
    return op is not None and "nsw" in op.flags and carried in op.inputs


def _passes(b: Builder, loop: vloop.LoopOp, test: _Test) -> SSAValue:
    """How often the test lets the loop go on."""
    kind = kind_of(test.counter).as_integer
    first = _first_value(b, loop, test.counter)
    bound = _first_value(b, loop, test.bound) if test.other else test.bound
    first, bound = (_as_number(b, value) for value in (first, bound))
    low, high = (first, bound) if test.rises else (bound, first)
    size = b.resize((test.step * (1 if test.rises else -1)).build(b), kind.bits, signed=False)
    if test.step.constant is None:
        size = b(o.UMax(size, 1))
    if test.order is None:
        return b(o.UDiv(o.Sub(high, low), size))
    signed = test.order == "signed"
    if (distance := _distance_within_object(loop, test)) is not None:
        low, high, signed = b(0, kind), distance.build(b), True
    if not test.inclusive and abs(test.step.constant or 0) == 1:
        return b(o.Sub((o.SMax if signed else o.UMax)(high, low), low))
    enters = {(True, True): o.SLe, (True, False): o.SLt, (False, True): o.ULe}.get(
        (signed, test.inclusive), o.ULt
    )
    span = b(o.Sub(o.Sub(high, low), 0 if test.inclusive else 1))
    return b(o.Select(enters(low, high), o.Add(o.UDiv(span, size), 1), 0), kind)


def _distance_within_object(loop: vloop.LoopOp, test: _Test) -> Polynomial | None:
    """How far a pointer has to go, if its start and its bound are offsets from one that varies.

    That is the same each time that the loop runs, though the two are not.
    """
    if not kind_of(test.counter).is_pointer or test.counter is not test.carried or test.other:
        return None
    polynomials, around = Polynomials(), loop_around(loop)
    first = loop.inits[surgery.position_of(loop, test.carried)]
    if not isinstance(around, vloop.LoopBase) or is_invariant(first, around):
        return None
    distance = (polynomials.of(test.bound) - polynomials.of(first)) * (1 if test.rises else -1)
    return None if any(kind_of(value).is_pointer for value in distance.values) else distance


def carry_distances(loop: vloop.LoopOp) -> bool:
    """In `while (end - p >= 4)`, the distance between the pointers becomes an induction."""
    for exit in loop.exits:
        test = producer(exit.condition, o.SLt, o.SLe)
        for side, value in enumerate(test.inputs if test else ()):
            has_bound = test is not None and is_invariant(test.inputs[1 - side], loop)
            if has_bound and _carry_distance(loop, value, rises=side == 1):
                return True
    return False


def _carry_distance(loop: vloop.LoopOp, value: SSAValue, *, rises: bool) -> bool:
    """It must move towards its bound, where it stops before it could wrap."""
    scaled = producer(value, o.AShr)
    shift = constant_of(scaled.inputs[1]) if scaled else 0
    difference = producer(scaled.inputs[0] if scaled else value, o.Sub)
    casts = [producer(each, o.Bitcast) for each in difference.inputs] if difference else []
    pointers = [cast.inputs[0] for cast in casts if cast and kind_of(cast.inputs[0]).is_pointer]
    if len(pointers) != 2 or shift is None or not 0 <= shift < 16:
        return False
    kind, polynomials, steps, starts = kind_of(value), Polynomials(), [0, 0], list[Polynomial]()
    for number, pointer in enumerate(pointers):
        starts.append(polynomials.of(pointer))
        if is_invariant(pointer, loop):
            continue
        if (found := _induction_in(loop, pointer)) is None or found[1].constant is None:
            return False
        steps[number], init = found[1].constant, loop.inits[surgery.position_of(loop, found[0])]
        starts[-1] = starts[-1].substituting({found[0]: init})
    step, rest = divmod(steps[0] - steps[1], 1 << shift)
    if rest or not step or (step > 0) is not rises:
        return False
    b = Builder.before(loop)
    distance = surgery.add_carried(
        loop, b(o.AShr(o.Sub(*(each.build(b) for each in starts)), shift), kind)
    )
    following = Builder.before(loop.terminator)(o.Add(distance, step, flags={"nsw"}))
    surgery.set_next(loop, distance, following)
    value.replace_all_uses_with(distance)
    return True


def _as_number(b: Builder, value: SSAValue) -> SSAValue:
    """An integer stays as it is, and so keeps its range."""
    kind = kind_of(value)
    return b(o.Bitcast(value), kind.as_integer) if kind.is_pointer else value


def _first_value(b: Builder, loop: vloop.LoopOp, counter: SSAValue) -> SSAValue:
    if widened := producer(counter, o.SExt, o.ZExt):
        narrow = _first_value(b, loop, widened.inputs[0])
        return b(widened.opcode(narrow), widened.kind)
    polynomial = Polynomials().of(counter)
    carried = next(value for value in loop.carried if value in polynomial.values)
    parts, init = polynomial.split_on(carried), loop.inits[surgery.position_of(loop, carried)]
    assert parts is not None
    return b(o.Add(_as_number(b, init), parts[0].build(b)))
