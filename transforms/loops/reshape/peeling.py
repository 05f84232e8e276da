"""Takes the first iteration out of a loop, where it alone is special."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.accesses import accesses_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.analysis.ranges import unsigned_range
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.index_functions import at_index, follows_from_index
from vdialects.transforms.loops.reshape.versioning import is_worth_copying
from vdialects.transforms.loops.simplify.hoisting import has_fixed_address
from vdialects.transforms.rewriting.editing import nested_ops, replace


def _trails_the_index(loop: vloop.ForOp, polynomials: Polynomials) -> list[int]:
    """The carried values in addresses that the previous index gave, as in `last = i`."""
    irregular = (a.op.address for a in accesses_of(loop, polynomials) if a.affine is None)
    in_addresses = {value for address in irregular for value in polynomials.of(address).values}
    return [
        position
        for position, (carried, following) in enumerate(zip(loop.carried, loop.terminator.values))
        if carried in in_addresses and follows_from_index(following, loop, linearly=True)
    ]


def _tests_for_the_first(op: object, loop: vloop.ForOp) -> bool | None:
    """What a comparison gives in all iterations but the first, if it tells them from that one."""
    if not isinstance(op, Primitive) or op.opcode not in (o.Eq, o.Ne, o.ULt, o.SLt):
        return None
    zero, counter = op.inputs if op.opcode in (o.ULt, o.SLt) else op.inputs[::-1]
    if cut := producer(counter, o.Trunc):
        counter = cut.inputs[0]
    fits = unsigned_range(loop.end).high <= 1 << kind_of(zero).bits - (op.opcode is o.SLt)
    return (
        op.opcode is not o.Eq if counter is loop.index and constant_of(zero) == 0 and fits else None
    )


def _meets_a_cell_at_first(loop: vloop.ForOp) -> bool:
    """Whether a store starts out at a fixed address that the loop reads, as in `a[i] /= a[0]`."""
    accesses = accesses_of(loop, Polynomials()) if has_fixed_address(loop) else []
    cells = {each.start for each in accesses if each.stride == 0 and not each.writes}
    return any(each.writes and each.stride and each.start in cells for each in accesses)


def peel_first_iteration(loop: vloop.ForOp) -> bool:
    if loop.exits or not is_worth_copying(loop):
        return False
    trailing = _trails_the_index(loop, Polynomials())
    tests = {op: _tests_for_the_first(op, loop) for op in nested_ops(loop)}
    if not (trailing or _meets_a_cell_at_first(loop)) and all(
        outcome is None for outcome in tests.values()
    ):
        return False
    surgery.guard(loop)
    b = Builder.before(loop)
    inits = surgery.copy_body(b, loop, (loop.start, *loop.inits))
    loop.operands = [loop.start, b(o.Add(loop.end, -1)), loop.step, *inits]
    del loop.attributes[surgery.ENTERED]
    for op, outcome in tests.items():
        if outcome is not None:
            replace(op, [Builder.before(op)(outcome, i1)])
    b = Builder(loop.body, loop.body.first_op)
    # The new index is the old one of the previous iteration.
    before = {at: at_index(b, loop.terminator.values[at], loop, loop.index) for at in trailing}
    shifted, made = b(o.Add(loop.index, 1, flags={"nuw"})), set(b.created)
    loop.index.replace_uses_with_if(shifted, lambda use: use.operation not in made)
    for position, value in before.items():
        loop.carried[position].replace_all_uses_with(value)
    return True
