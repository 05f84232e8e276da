"""Splits a loop where a ring counter jumps, so that it is an induction in each piece."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i1, integer, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.accesses import has_unknown_effects
from vdialects.transforms.analysis.nest import loops_in
from vdialects.transforms.analysis.overlap import all_of
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.pieces import run_in_pieces
from vdialects.transforms.loops.reshape.rings import (
    Ring,
    find_ring,
    inputs_of,
    short_laps,
    steps_within_type,
)
from vdialects.transforms.loops.reshape.versioning import assume, is_worth_copying
from vdialects.transforms.loops.reshape.windows import walks_rows
from vdialects.transforms.loops.simplify.counting import most_passes
from vdialects.transforms.loops.simplify.inductions import advanced
from vdialects.transforms.rewriting.editing import replace, users

_SHORTEST_LAP = 8
"""Scalar code is faster than pieces of fewer iterations."""


@dataclass(frozen=True)
class _Counter:
    ring: Ring
    position: int
    seen: SSAValue | None
    """All that the body sees of it follows from this value: the counter before its jump, or after.

    None if the body sees both, or the test."""
    is_signed: bool


def split_at_resets(loop: vloop.ForOp, *, may_copy: bool) -> bool:
    """A jump ends a piece or starts one. If the body can tell that there is one, that iteration
    runs on its own between two pieces."""
    kind = kind_of(loop.index)
    if loop.exits or not (rings := _rings_to_split(loop, kind.bits)):
        return False
    counters = [_counter(loop, ring) for ring in rings]
    steps_between = any(counter.seen is None for counter in counters)
    if steps_between and not (may_copy and is_worth_copying(loop)):
        return False
    if may_copy:
        _assume_long_laps(loop, rings, _SHORTEST_LAP)
    # For each counter: the value that is an induction in a piece, and all values at its start.
    starts: list[tuple[SSAValue, dict[SSAValue, SSAValue]]] = []

    def until_a_jump(b: Builder, done: SSAValue) -> SSAValue:
        counts: list[SSAValue] = []
        for counter in counters:
            ring, update, at = counter.ring, counter.ring.update, b.block.args[1 + counter.position]
            seen = update.counter if steps_between or counter.seen is None else counter.seen
            first: dict[SSAValue, SSAValue] = (
                {seen: at} if seen is update.counter else update.build(b, at, {})
            )
            starts.append((seen, first))
            counts.append(ring.plain_iterations(b, first.get(update.values[-1], at), kind))
            if kind_of(seen).bits < kind.bits:
                signed = counter.is_signed
                counts.append(steps_within_type(b, first[seen], ring.step, kind, signed=signed))
        least = reduce(lambda one, other: b(o.UMin(one, other)), counts)
        if steps_between:
            return least
        return b(o.Add(o.UMin(least, o.Add(o.Sub(loop.end, done), -1)), 1))

    piece = run_in_pieces(loop, until_a_jump, steps_between=steps_between)
    for counter, (seen, first) in zip(counters, starts):
        _make_induction(piece, counter, seen, first, steps_between)
    return True


def _make_induction(
    piece: vloop.ForOp,
    counter: _Counter,
    seen: SSAValue,
    first: dict[SSAValue, SSAValue],
    steps_between: bool,
) -> None:
    ring, carried = counter.ring, piece.carried[counter.position]
    update, is_before_jump = ring.update.moved_to(piece), seen is ring.update.counter
    b, start = Builder.after(piece), first[seen]
    step, last = b(ring.step, kind_of(start).as_integer), b(o.Add(piece.end, -1))
    if steps_between:
        reached = advanced(b, start, step, piece.end)
    elif is_before_jump:
        reached = update.build(b, advanced(b, start, step, last), {})[update.values[-1]]
    else:
        reached = advanced(b, first[update.values[-1]], step, last)
    piece.results[counter.position].replace_all_uses_with(reached)
    b, wide = Builder(piece.body, piece.body.first_op), kind_of(piece.index)
    start = b.resize(start, wide.bits, signed=counter.is_signed)
    current = advanced(b, start, b(ring.step, wide), piece.index)
    if kind_of(seen).bits < wide.bits:
        current = b(o.Trunc(current, flags={"nsw" if counter.is_signed else "nuw"}), kind_of(seen))
    for op, outcome in ring.plain.items() if steps_between else ():
        replace(op, [update.decided(Builder.before(op), op, op.inputs, outcome)])
    (carried if is_before_jump else seen).replace_all_uses_with(current)
    surgery.set_next(piece, carried, carried)


def _counter(loop: vloop.ForOp, ring: Ring) -> _Counter:
    update, position = ring.update, surgery.position_of(loop, ring.update.counter)
    own = {value.owner for value in update.values}
    used = [
        value
        for value in (update.counter, *update.values)
        for use in value.uses
        if use.operation not in own and (use.operation, use.index) != (loop.terminator, position)
    ]
    decided: set[SSAValue] = {op.result for op in update.decisions}
    decided.update(value for value in update.values if not decided.isdisjoint(inputs_of(value)))
    after = [update.values[-1]]
    while (added := producer(after[-1], o.Add, o.PtrAdd)) and constant_of(added.inputs[1]):
        after.append(added.inputs[0])
    if not all(isinstance(op, Primitive) and op.parent is loop.body for op in own):
        seen = None
    elif decided.isdisjoint(used):
        seen = update.counter
    else:
        seen = max(used, key=after.index) if set(used) <= set(after) else None
    readers = (op for value in (update.counter, *update.values) for op in users(value))
    is_signed = any(
        isinstance(op, Primitive) and (op.opcode is o.SExt or "nsw" in op.flags)
        for op in readers
        if op.operands and kind_of(op.operands[0]) is kind_of(update.counter)
    )
    return _Counter(ring, position, seen, is_signed)


def _rings_to_split(loop: vloop.LoopBase, bits: int) -> list[Ring]:
    """Not if an inner loop is the one to vectorize, or has its start or a bound from a ring."""
    rings = [ring for each in loop.carried if (ring := find_ring(loop, each, bits))]
    steps = {v: ring.step for ring in rings for v in (ring.update.counter, *ring.update.values)}
    if not rings or has_unknown_effects(loop) or walks_rows(loop, steps):
        return []
    starts = (value for inner in loops_in(loop) for value in inner.operands)
    return rings if steps.keys().isdisjoint(starts) else []


def _assume_long_laps(loop: vloop.LoopBase, rings: list[Ring], least: int) -> None:
    b, checks = Builder.before(loop), list[SSAValue]()
    for ring in rings:
        short = short_laps(ring.step, least)
        laps = (lap for lap in ring.laps if len(short) < 1 << lap.kind.bits)
        checks += (b(o.ULe(len(short), (lap - short.start).build(b))) for lap in laps)
    if checks and is_worth_copying(loop):
        assume(loop, all_of(b, checks)).attributes[surgery.SCALAR] = UnitAttr()


def skip_to_resets(loop: vloop.LoopOp, pointer_bits: int) -> bool:
    """For a loop with exits. Each trip starts with a copy that runs until a counter would jump."""
    if not (rings := _rings_to_split(loop, pointer_bits)) or not is_worth_copying(loop):
        return False
    if (most := most_passes(loop)) is not None and most <= 4 * _SHORTEST_LAP:
        return False
    _assume_long_laps(loop, rings, 2 * _SHORTEST_LAP)
    b, kind, copies = Builder.before(loop), integer(pointer_bits), dict[SSAValue, SSAValue]()
    nothing = [b(o.Undef(), kind_of(result)) for result in loop.results]
    zero, no, yes, copy = b(0, kind), b(0, i1), b(-1, i1), loop.clone(copies)
    uses = [list(value.uses) for value in loop.carried]
    b = Builder(loop.body, loop.body.first_op)
    counts = (ring.plain_iterations(b, ring.update.counter, kind) for ring in rings)
    count = reduce(lambda one, other: b(o.UMin(one, other)), counts)
    types = [*loop.result_types, *(value.type for value in loop.carried), i1.type]
    piece = b.insert(vloop.LoopOp([*loop.carried, zero], types))
    piece.attributes |= loop.attributes
    *carried, done = piece.carried
    with b.inside(piece.body):
        b.insert(vloop.ExitOp(b(o.Eq(done, count)), *nothing, *carried, no))
        following = b(o.Add(done, 1))
    for ring in rings:
        for op, outcome in ring.plain.items():
            own = producer(copies[op.result])
            assert own is not None
            replace(own, [ring.update.decided(Builder.before(own), op, own.inputs, outcome)])
    for exit in copy.exits:
        surgery.append_operands(exit, *carried, yes)
    surgery.move_body(copy.body, piece.body, carried)
    surgery.append_operands(piece.terminator, following)
    copy.drop_all_references()
    b.insert(vloop.ExitOp(piece.results[-1], *piece.results[: len(nothing)]))
    for value, own in zip(piece.results[len(nothing) :], uses):
        for use in own:
            use.operation.operands[use.index] = value
    return True
