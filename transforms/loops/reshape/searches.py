"""Brings spellings of a search for the best or the first element into forms that vectorize."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from xdsl.ir import Operation, OpResult, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.quick_ops import clone
from vdialects.transforms.analysis.accesses import has_unknown_effects, is_access, is_invariant
from vdialects.transforms.analysis.aliasing import in_different_objects
from vdialects.transforms.analysis.nest import loops_in
from vdialects.transforms.analysis.overlap import all_of
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.selections import Selection, selections_of
from vdialects.transforms.loops.reshape.windows import walks_rows
from vdialects.transforms.loops.simplify.control import needed_by
from vdialects.transforms.rewriting.editing import effect_of, nested_ops, replace, users


def _only_reads(loop: vloop.ForOp) -> bool:
    ops = (op for op in nested_ops(loop) if not isinstance(op, vloop.IfOp | vloop.YieldOp))
    return all(effect_of(op) not in (o.Effect.WRITES, o.Effect.UNKNOWN) for op in ops)


def carry_best_element(loop: vloop.ForOp) -> bool:
    """In `if (a[i] < a[best]) best = i`, the element at `best` is one that the loop has read."""
    loads = [op for op in loop.body.ops if isinstance(op, Primitive) and op.opcode is o.Load]
    polynomials = Polynomials()
    for position, (best, following) in enumerate(zip(loop.carried, loop.terminator.values)):
        choice = producer(following, o.Select)
        if choice is None or choice.inputs[1:].count(best) != 1 or not _only_reads(loop):
            continue
        rival = choice.inputs[1 + (choice.inputs[1] is best)]
        for old in loads:
            address = polynomials.of(old.address)
            at_rival = _with_value(address, best, rival, loop, polynomials)
            same = (op for op in loads if op.kind is old.kind and op.properties == old.properties)
            new = next((op for op in same if polynomials.of(op.address) == at_rival), None)
            at_first = _with_value(address, best, loop.inits[position], loop, polynomials)
            if new is None or at_first is None or old.kind.is_vector:
                continue
            surgery.guard(loop)
            b = Builder.before(loop)
            first = surgery.clone_op(b, old, {old.address: at_first.build_address(b)})
            element = surgery.add_carried(loop, first.results[0])
            sides = (element if side is best else new.result for side in choice.inputs[1:])
            chosen = Builder.before(loop.terminator)(o.Select(choice.inputs[0], *sides))
            surgery.set_next(loop, element, chosen)
            replace(old, [element])
            return True
    return False


def _with_value(
    address: Polynomial, old: SSAValue, new: SSAValue, loop: vloop.ForOp, polynomials: Polynomials
) -> Polynomial | None:
    """The address with `new` for `old`, if `old` is all that varies in it."""
    fixed = address.keeping(lambda m: all(a.value and is_invariant(a.value, loop) for a in m))
    match (address - fixed).terms:
        case (((atom,), scale),) if atom.value is old:
            return fixed + polynomials.extended(new, address.kind, atom.extension) * scale
        case _:
            return None


def assume_no_nan(loop: vloop.ForOp) -> bool:
    """`m = m > x ? m : x` starts afresh at a NaN. Without one it is `m <= x ? x : m`, which lanes
    can do on their own. The loop runs again as it was if it met a NaN."""
    keys = [each.old for each, _ in _negated_comparisons(loop)]
    if not keys or loop.exits or walks_rows(loop) or not _can_run_twice(loop, keys):
        return False
    b = Builder.before(loop)
    fast = b.place(clone(loop, {}))
    found, before, end = (
        _negated_comparisons(fast),
        Builder.before(fast),
        Builder.before(fast.terminator),
    )
    inits = [fast.inits[surgery.position_of(fast, each.old)] for each, _ in found]
    ordered = still = surgery.add_carried(
        fast, all_of(before, [before(o.FEq(v, v)) for v in inits])
    )
    for each, tests in found:
        still = end(o.And(still, o.FEq(each.new, each.new)))
        for test in tests:
            opposite = (o.FLe if test.opcode is o.FLt else o.FLt)(*test.inputs[::-1])
            replace(test, [Builder.before(test)(o.Not(opposite))])
    surgery.set_next(fast, ordered, still)
    surgery.keep_scalar(loop)
    *results, is_right = fast.results
    again = surgery.build_if(
        b, is_right, lambda: results, lambda: b.place(clone(loop, {})).results, results
    )
    replace(loop, again.results)
    return True


def _negated_comparisons(loop: vloop.ForOp) -> list[tuple[Selection, list[Primitive]]]:
    """The floats that are replaced where a comparison fails, with the ops that make it."""
    found: list[tuple[Selection, list[Primitive]]] = []
    for each in selections_of(loop):
        fact, is_at_hand = each.comparison, each.new.owner.parent_op() is loop
        if fact and not fact.holds and is_at_hand:
            tests = (
                op for op in users(each.old) if isinstance(op, Primitive) and op.opcode is fact.test
            )
            found.append((each, [op for op in tests if op.inputs == fact.sides]))
    return found


def _can_run_twice(loop: vloop.ForOp, keys: Sequence[SSAValue]) -> bool:
    """Whether a run in which these values go wrong does nothing but what a second run does too."""
    ops = [op for op in nested_ops(loop) if isinstance(op, Primitive)]
    stores, loads = (
        [op for op in ops if op.effect is e] for e in (o.Effect.WRITES, o.Effect.READS)
    )
    risky = [op for op in ops if op.effect is not o.Effect.NONE or "traps" in op.flags]
    return (
        not has_unknown_effects(loop)
        and all(
            is_access(s) and is_access(op) and in_different_objects(s, op)
            for s in stores
            for op in loads
        )
        and needed_by([*risky, *loops_in(loop)], given={*_around(loop)}).isdisjoint(keys)
    )


def _around(op: Operation | None) -> Iterator[Operation]:
    while op is not None:
        yield op
        op = op.parent_op()


def leave_once_settled(loop: vloop.ForOp) -> bool:
    """In `ok = ok && a[i] == b[i]`, nothing changes once `ok` is false, so the loop may end."""
    if loop.exits or not loop.carried or not _only_reads(loop):
        return False
    for choice in (op for op in loop.body.ops if isinstance(op, vloop.IfOp)):
        test = producer(choice.condition)
        inputs = test.operands if test and test.effect is o.Effect.NONE else (choice.condition,)
        if not all(value in loop.carried or is_invariant(value, loop) for value in inputs):
            continue
        for holds in (False, True):
            pairs = zip(loop.carried, loop.terminator.values)
            if all(
                _stays(carried, following, choice.condition, holds) for carried, following in pairs
            ):
                _leave_when(loop, choice.condition, holds)
                return True
    return False


def _leave_when(loop: vloop.ForOp, condition: SSAValue, holds: bool) -> None:
    """Tests before the loop and at the end of its body, so that the body knows the outcome."""

    def is_settled(b: Builder, values: Sequence[SSAValue]) -> SSAValue:
        mapping = dict[SSAValue, SSAValue](zip(loop.carried, values))
        if (test := producer(condition)) is not None and not is_invariant(condition, loop):
            surgery.clone_op(b, test, mapping)
        return b(o.Xor(mapping.get(condition, condition), 0 if holds else -1))

    following, b = list(loop.terminator.values), Builder.before(loop.terminator)
    changes = [
        (producer(new, o.Select), old)
        for new, old in zip(following, loop.carried)
        if new is not old
    ]
    match changes:
        case [(Primitive() as change, old)] if change.inputs[2] is old:
            # Only a change can settle it.
            changed = [change.inputs[1] if value is change.result else value for value in following]
            leaves = b(o.And(change.inputs[0], is_settled(b, changed)))
            stays = b(
                o.Select(o.And(change.inputs[0], o.Not(is_settled(b, changed))), *change.inputs[1:])
            )
            surgery.set_next(loop, old, stays)
        case _:
            leaves = is_settled(b, following)
    b.insert(vloop.ExitOp(leaves, *following))
    b = Builder.before(loop)
    at_once, known = is_settled(b, loop.inits), b(not holds, i1)
    condition.replace_uses_with_if(known, lambda use: loop.is_ancestor(use.operation))
    loop.attributes.pop(surgery.ENTERED, None)
    loop.operands[1] = b(o.Select(at_once, loop.start, loop.end))


def _stays(carried: SSAValue, following: SSAValue, condition: SSAValue, holds: bool) -> bool:
    def settled(value: SSAValue, depth: int = 6) -> SSAValue | bool:
        """What the value is, given the condition."""
        if value is condition or (kind_of(value) is i1 and constant_of(value) is not None):
            return holds if value is condition else bool(constant_of(value))
        owner = value.owner
        if depth and isinstance(value, OpResult) and isinstance(owner, vloop.IfOp):
            if isinstance(known := settled(owner.condition, depth - 1), bool):
                return settled(vloop.yield_of(owner.arms[not known]).values[value.index], depth - 1)
        elif depth and (op := producer(value, o.Select, o.And, o.Or)):
            first, second, *rest = (settled(each, depth - 1) for each in op.inputs)
            if op.opcode is o.Select and isinstance(first, bool):
                return second if first else rest[0]
            if op.opcode is not o.Select and any(
                each is (op.opcode is o.Or) for each in (first, second)
            ):
                return op.opcode is o.Or
        return value

    return settled(following) is settled(carried)
