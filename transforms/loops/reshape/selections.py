"""Gives one form to the search for the best element, and to what is noted with it.

Whatever nest of conditions, selects, minima and maxima spells it, a carried value that is kept or
replaced becomes `select(guards and comparison, new, old)`.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce

from xdsl.ir import BlockArgument, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import producer
from vdialects.transforms.analysis.accesses import has_unknown_effects
from vdialects.transforms.analysis.conditions import Fact, choice_of, facts_of
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.index_functions import at_index, follows_from_index
from vdialects.transforms.rewriting.editing import users

_STRICT = {o.SLt: o.SLt, o.SLe: o.SLt, o.ULt: o.ULt, o.ULe: o.ULt, o.FLt: o.FLt, o.FLe: o.FLe}
"""A tie between integers changes nothing. Between floats it may change the sign of a zero."""
_EXTREMES = {o.SMin: (o.SLt, -1), o.SMax: (o.SLt, 1), o.UMin: (o.ULt, -1), o.UMax: (o.ULt, 1)}
_DEPTH = 6


@dataclass(frozen=True)
class Selection:
    """`old` becomes `new` if all the facts hold."""

    old: BlockArgument
    new: SSAValue
    facts: tuple[Fact, ...]

    @property
    def comparison(self) -> Fact | None:
        """That of the two, which makes `old` the best so far."""
        pair = {self.old, self.new}
        return next((f for f in self.facts if f.test in _STRICT and set(f.sides) == pair), None)


def selections_of(loop: vloop.LoopBase) -> list[Selection]:
    found = map(_selection, loop.carried, loop.terminator.values)
    return [each for each in found if each.facts and not kind_of(each.old).is_vector]


def _selection(old: BlockArgument, value: SSAValue, depth: int = _DEPTH) -> Selection:
    if (extreme := producer(value, *_EXTREMES)) and old in extreme.inputs:
        new, (test, order) = extreme.inputs[extreme.inputs[0] is old], _EXTREMES[extreme.opcode]
        return Selection(old, new, (Fact(test, (old, new)[::order]),))
    if depth and (choice := choice_of(value)) and choice[1:].count(old) == 1:
        changes_if = choice[2] is old
        inner = _selection(old, choice[1 if changes_if else 2], depth - 1)
        return Selection(old, inner.new, (*facts_of(choice[0], changes_if), *inner.facts))
    return Selection(old, value, ())


def flatten_selections(loop: vloop.LoopBase) -> bool:
    selections, changed = selections_of(loop), False
    if not selections or has_unknown_effects(loop):
        return False
    following = dict(zip(loop.carried, loop.terminator.values))
    for key in selections:
        if (comparison := key.comparison) is None or not _ends_there(following[key.old]):
            continue
        guards, notes = [fact for fact in key.facts if fact != comparison], list[Selection]()
        for other in selections:
            own = set(other.facts).difference(guards)
            if other is key or len(own) != 1 or not set(guards) <= set(other.facts):
                continue
            (fact,) = own
            if fact == comparison or (not notes and _strictly(fact) == _strictly(comparison)):
                comparison = fact
                notes.append(other)
        is_reduction = not notes and kind_of(key.old).is_integer
        if (is_reduction and not guards) or (
            not is_reduction and _is_flat([key, *notes], following, bool(guards))
        ):
            continue
        b = Builder.before(loop.terminator)
        tests = [_build(b, fact) for fact in guards]
        if is_reduction:
            order = 1 if comparison.sides[0] is key.old else -1
            extreme = next(
                k for k, v in _EXTREMES.items() if v == (_STRICT[comparison.test], order)
            )
            best = b(extreme(key.old, _outside(b, key.new)))
            surgery.set_next(loop, key.old, b(o.Select(_all(b, tests), best, key.old)))
        else:
            test = _all(b, [*tests, _build(b, comparison)])
            for each in (key, *notes):
                surgery.set_next(loop, each.old, b(o.Select(test, _outside(b, each.new), each.old)))
        changed = True
    return changed


def _strictly(fact: Fact) -> Fact:
    return fact._replace(test=fact.test and _STRICT.get(fact.test))


def _all(b: Builder, tests: list[SSAValue]) -> SSAValue:
    return reduce(lambda one, other: b(o.And(one, other)), tests)


def _ends_there(value: SSAValue) -> bool:
    return all(isinstance(op, vloop.YieldOp | vloop.ExitOp) for op in users(value))


def _is_flat(
    group: list[Selection], following: dict[BlockArgument, SSAValue], is_guarded: bool
) -> bool:
    updates = [(each, producer(following[each.old], o.Select, *_EXTREMES)) for each in group]
    return not is_guarded and all(
        op and (op.opcode is not o.Select or op.inputs[1:] == (each.new, each.old))
        for each, op in updates
    )


def _build(b: Builder, fact: Fact) -> SSAValue:
    sides = [_outside(b, side) for side in fact.sides]
    value = b(fact.test(*sides)) if fact.test else sides[0]
    return value if fact.holds else b(o.Not(value))


def _outside(b: Builder, value: SSAValue) -> SSAValue:
    """The value where `b` builds. If it was made under a condition that failed, it is zero."""
    loop, kind = b.block.parent_op(), kind_of(value)
    assert loop is not None
    if isinstance(loop, vloop.ForOp) and follows_from_index(value, loop):
        return at_index(b, value, loop, loop.index)
    while isinstance(choice := value.owner.parent_op(), vloop.IfOp) and loop.is_ancestor(choice):
        own = next(arm for arm in choice.arms if value.owner.parent is arm)
        if value in (given := vloop.yield_of(own).values) and _is_filled(
            choice, given.index(value)
        ):
            value = choice.results[given.index(value)]
            continue
        zero = Builder.before(choice)(o.Undef() if kind.is_pointer else 0, kind)
        value = surgery.add_result(choice, [value if arm is own else zero for arm in choice.arms])
    return value


def _is_filled(choice: vloop.IfOp, position: int) -> bool:
    given = (vloop.yield_of(arm).values[position] for arm in choice.arms)
    return any(producer(value, o.Const, o.Undef) for value in given)


def note_index_instead(loop: vloop.ForOp) -> bool:
    """Where `best = p` notes what follows from the index, the rest can wait for the loop's end."""
    changed = False
    for position, (old, following) in enumerate(zip(loop.carried, loop.terminator.values)):
        select = producer(following, o.Select)
        if not (
            select and old in select.inputs[1:] and old.has_one_use() and following.has_one_use()
        ):
            continue
        new = select.inputs[1 + (select.inputs[1] is old)]
        cut = producer(new, o.Trunc)
        is_plain = (cut.inputs[0] if cut else new) is loop.index or not loop.is_ancestor(new.owner)
        if is_plain or loop.exits or not follows_from_index(new, loop):
            continue
        noted = surgery.add_carried(loop, Builder.before(loop)(-1, kind_of(loop.index)))
        sides = (noted if side is old else loop.index for side in select.inputs[1:])
        surgery.set_next(loop, noted, Builder.before(select)(o.Select(select.inputs[0], *sides)))
        b, last = Builder.after(loop), loop.results[-1]
        result = b(o.Select(o.Eq(last, -1), loop.inits[position], at_index(b, new, loop, last)))
        loop.results[position].replace_all_uses_with(result)
        changed = True
    return changed
