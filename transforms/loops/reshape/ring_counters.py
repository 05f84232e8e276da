"""Splits a loop where a ring counter jumps, so that it is an induction in each piece."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.accesses import has_unknown_effects, is_access, loop_around
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.pieces import run_in_pieces
from vdialects.transforms.loops.reshape.rings import Ring, find_ring, inputs_of, steps_within_type
from vdialects.transforms.loops.reshape.versioning import is_worth_copying
from vdialects.transforms.loops.simplify.inductions import advanced
from vdialects.transforms.rewriting.editing import nested_ops, replace, users

_LONGEST_RECORD = 4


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
    rings = [ring for each in loop.carried if (ring := find_ring(loop, each, kind.bits))]
    if not rings or loop.exits or has_unknown_effects(loop) or _walks_rows(loop, rings):
        return False
    counters = [_counter(loop, ring) for ring in rings]
    steps_between = any(counter.seen is None for counter in counters)
    if steps_between and not (may_copy and is_worth_copying(loop)):
        return False
    # For each counter: the value that is an induction in a piece, and all values at its start.
    starts: list[tuple[SSAValue, dict[SSAValue, SSAValue]]] = []

    def until_a_jump(b: Builder, done: SSAValue) -> SSAValue:
        counts: list[SSAValue] = []
        for counter in counters:
            ring, update, at = counter.ring, counter.ring.update, b.block.args[1 + counter.position]
            seen = update.counter if steps_between or counter.seen is None else counter.seen
            first = {seen: at} if seen is update.counter else update.build(b, at, {})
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


def _walks_rows(loop: vloop.ForOp, rings: list[Ring]) -> bool:
    """Whether an inner loop is the one to vectorize: the next iteration takes it to another row.

    Or it has no use for the split, because a ring gives its start or its bounds."""
    polynomials, moving = Polynomials(), {loop.index: 1}
    for ring in rings:
        moving |= dict.fromkeys((ring.update.counter, *ring.update.values), ring.step)
    for op in nested_ops(loop):
        if isinstance(op, vloop.LoopBase) and any(value in moving for value in op.operands):
            return True
        if isinstance(op, Primitive) and is_access(op) and loop_around(op) is not loop:
            for monomial, factor in polynomials.of(op.address).terms:
                step = next((moving[a.value] for a in monomial if a.value in moving), 0)
                is_far = abs(step * factor) > _LONGEST_RECORD * op.memory_bytes
                if step and (is_far or len(monomial) > 1):
                    return True
    return False
