"""Values that an iteration replaces under a condition: the last match, or the best with its index.

Each lane keeps its own choice, and the iteration that made it. After the loop these tell which
lane's choice the scalar loop would have ended with.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from xdsl.ir import BlockArgument, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, Lanes, i1, integer, kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.surgery import Values
from vdialects.transforms.rewriting.editing import users
from vdialects.transforms.vectorize.body import Body
from vdialects.transforms.vectorize.carried.carried import Carried, Changes

_ORDERS = {
    o.SLt: (o.SMin, o.SMax, True), o.SLe: (o.SMin, o.SMax, False),
    o.ULt: (o.UMin, o.UMax, True), o.ULe: (o.UMin, o.UMax, False),
    o.FLt: (o.MinNum, o.MaxNum, True), o.FLe: (o.MinNum, o.MaxNum, False),
}  # fmt: skip
"""For each comparison: the minimum, the maximum, and whether it is strict."""


@dataclass(frozen=True)
class Key:
    """The carried value that the condition compares with."""

    position: int
    best: o.Opcode
    first_wins: bool


@dataclass(frozen=True)
class Selection(Carried):
    """Carried values that change under one condition.

    Its own position is that of an added one: one more than the index of the last change, or 0.
    """

    name, holds_up = "selection", True

    members: tuple[int, ...]
    indices: tuple[int, ...]
    """Those that take the loop's index. They stay scalars, since the added one says the same."""
    key: Key | None

    def start(self, b: Builder, scalars: Values, lanes: Lanes) -> Changes:
        return {
            at: b(o.Splat(scalars[at]), kind_of(scalars[at]).with_lanes(lanes))
            for at in sorted((*self.members, self.position))
        }

    def step(self, body: Body) -> None:
        for position in (*self.members, self.position):
            body.accumulate(position)

    def finish(self, b: Builder, scalars: Values, lanes: Values, counter: Kind) -> Changes:
        when, kind = lanes[self.position], kind_of(scalars[self.position])
        rivals, key = when, self.key
        if key is not None:
            keys = lanes[key.position]
            best = b(o.REDUCTIONS[key.best](scalars[key.position], keys))
            equal = o.FEq if kind_of(best).is_float else o.Eq
            rivals = b(o.Select(equal(keys, b(o.Splat(best), kind_of(keys))), when, 0))
        if key is not None and key.first_wins:
            winner = b(o.Add(o.REDUCTIONS[o.UMin](b(-1, kind), b(o.Add(rivals, -1))), 1))
        else:
            winner = b(o.REDUCTIONS[o.UMax](b(0, kind), rivals))
        won = b(o.Eq(when, b(o.Splat(winner), kind_of(when))))
        results = {at: _pick(b, won, lanes[at], kind) for at in self.members}
        for at in self.indices:
            index = b(o.Add(b.resize(winner, kind_of(scalars[at]).bits, signed=False), -1))
            results[at] = b(o.Select(o.Eq(winner, 0), scalars[at], index))
        return results | {self.position: b(0, kind)}


def find_selections(
    loop: vloop.ForOp, open: Collection[int], guards: Collection[SSAValue]
) -> list[Selection]:
    """Among the `open` positions of a flat body. Adds a carried value to the loop for each."""
    updates: dict[SSAValue, dict[int, Primitive]] = {}
    for position in open:
        select = producer(loop.terminator.operands[position], o.Select)
        if select and loop.carried[position] in select.inputs[1:] and select.result.has_one_use():
            updates.setdefault(select.inputs[0], {})[position] = select
    found = (_selection(loop, test, selects, guards) for test, selects in updates.items())
    return [each for each in found if each is not None]


def _selection(
    loop: vloop.ForOp, test: SSAValue, selects: dict[int, Primitive], guards: Collection[SSAValue]
) -> Selection | None:
    sides = {select.inputs.index(loop.carried[at], 1) for at, select in selects.items()}
    key = _key(loop, test, selects, guards) if sides == {2} else None
    others = [at for at in selects if key is None or at != key.position]
    if len(sides) > 1 or not all(loop.carried[at].has_one_use() for at in others):
        return None
    new_side = 3 - sides.pop()
    indices = [at for at in others if _is_index(selects[at].inputs[new_side], loop)]
    members = [at for at in (*others, *([key.position] if key else [])) if at not in indices]
    widest = max([32, *(kind_of(loop.carried[at]).bits for at in members)])
    kind, b = integer(min(widest, kind_of(loop.index).bits)), Builder.before(loop.terminator)
    when = surgery.add_carried(loop, Builder.before(loop)(0, kind))
    now = b.resize(b(o.Add(loop.index, 1)), kind.bits, signed=False)
    arms = (now, when) if new_side == 1 else (when, now)
    surgery.set_next(loop, when, b(o.Select(test, *arms)))
    for at in indices:
        surgery.set_next(loop, loop.carried[at], loop.carried[at])
    return Selection(len(loop.carried) - 1, tuple(members), tuple(indices), key)


def _is_index(value: SSAValue, loop: vloop.ForOp) -> bool:
    narrowed = producer(value, o.Trunc)
    return (narrowed.inputs[0] if narrowed and narrowed.kind.bits > 1 else value) is loop.index


def _key(
    loop: vloop.ForOp, test: SSAValue, selects: dict[int, Primitive], guards: Collection[SSAValue]
) -> Key | None:
    """A lane's test differs from the scalar loop's, so it may decide nothing but the choice."""
    both = producer(test, o.And)
    for part in both.inputs if both else (test,):
        compare = producer(part, *_ORDERS)
        if compare is None or (both and not part.has_one_use()) or {test, part} & set(guards):
            continue
        smallest, largest, strict = _ORDERS[compare.opcode]
        for old, new, best in ((*compare.inputs, largest), (*compare.inputs[::-1], smallest)):
            if not isinstance(old, BlockArgument) or old not in loop.carried:
                continue
            at = surgery.position_of(loop, old)
            update = producer(loop.terminator.operands[at])
            if update is None or not _takes(update, test, old, new, best):
                continue
            if set(users(old)) == {compare, update} and set(users(test)) <= set(selects.values()):
                return Key(at, best, strict)
    return None


def _takes(update: Primitive, test: SSAValue, old: SSAValue, new: SSAValue, best: o.Opcode) -> bool:
    if update.opcode is o.Select or not update.result.has_one_use():
        return update.inputs == (test, new, old) and update.result.has_one_use()
    compare = producer(test, *_ORDERS)
    is_plain = compare is not None and (update.kind.is_integer or compare.flags >= {"nnan", "nsz"})
    return is_plain and update.opcode is best and set(update.inputs) == {old, new}


def _pick(b: Builder, mask: SSAValue, vector: SSAValue, counter: Kind) -> SSAValue:
    """All the lanes of the mask hold the same value."""
    kind = kind_of(vector)
    if kind.is_mask:
        return b(o.AnyLane(b(o.And(mask, vector))), i1)
    if kind.vector_lanes.scalable:
        return b(o.Extract(vector, b(o.FirstLane(mask), counter)), kind.element)
    bits = b(o.Select(mask, b(o.Bitcast(vector), kind.as_integer), 0))
    return b(o.Bitcast(b(o.REDUCTIONS[o.UMax](b(0, kind.element.as_integer), bits))), kind.element)
