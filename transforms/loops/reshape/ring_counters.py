"""Splits a loop where a counter goes back to zero, as in `if (++at == size) at = 0`."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.accesses import has_unknown_effects, is_invariant
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.pieces import run_in_pieces
from vdialects.transforms.rewriting.patterns import Rules, x, y

_SHORTEST_PERIOD = 16

# Each gives a size such that the op leaves x as it is from 1 to size - 1, and the x.
_WRAPS = wrap = Rules()
for test in (o.Eq(x, y), o.ULe(y, x)):
    wrap(o.Select(test, 0, x), lambda x, y: (x, y, y))
for test in (o.Ne(x, y), o.ULt(x, y)):
    wrap(o.Select(test, x, 0), lambda x, y: (x, y, y))
wrap(o.URem(x, y), lambda x, y: (x, y, y))
for pattern in (o.Select(o.SLe(y, x), 0, x), o.Select(o.SLt(x, y), x, 0), o.SRem(x, y)):
    wrap(pattern, lambda x, y: (x, y, o.SMax(y, 0)))
wrap(o.And(x, y), lambda x, y: (x, y, o.Add(o.And(y, o.Not(o.Add(y, 1))), 1)))


@dataclass(frozen=True)
class _Counter:
    position: int
    increment: Primitive
    wrapping: Primitive
    size: SSAValue | o.Term


def _counter(loop: vloop.ForOp, position: int) -> _Counter | None:
    wrapping = producer(loop.terminator.operands[position])
    if wrapping is None or not wrapping.result.has_one_use() or wrapping.kind.bits == 1:
        return None
    for rule, bindings in _WRAPS.matches(wrapping):
        stepped, bound, size = rule.build(bindings)
        increment, known = producer(stepped, o.Add), constant_of(bound)
        if increment is None or increment.inputs[0] is not loop.carried[position]:
            continue
        is_long = is_invariant(bound, loop) and (known is None or known >= _SHORTEST_PERIOD)
        fits = wrapping.kind.bits <= kind_of(loop.index).bits and not wrapping.kind.is_vector
        if constant_of(increment.inputs[1]) == 1 and is_long and fits:
            return _Counter(position, increment, wrapping, size)
    return None


def split_at_resets(loop: vloop.ForOp) -> bool:
    found = (_counter(loop, position) for position in range(len(loop.carried)))
    if not (counters := [*filter(None, found)]) or loop.exits or has_unknown_effects(loop):
        return False
    bits = kind_of(loop.index).bits

    def until_a_reset(b: Builder, done: SSAValue) -> SSAValue:
        least = None
        for counter in counters:
            # A counter that starts outside of its ring takes one step at a time.
            at, size = b.block.args[1 + counter.position], b(counter.size)
            room = b.resize(b(o.Select(o.ULt(at, size), o.Sub(size, at), 1)), bits, signed=False)
            least = room if least is None else b(o.UMin(least, room))
        assert least is not None
        return least

    piece = run_in_pieces(loop, until_a_reset)
    for counter in counters:
        surgery.set_next(piece, piece.carried[counter.position], counter.increment.result)
        b, reached = Builder.after(piece), piece.results[counter.position]
        mapping: dict[SSAValue, SSAValue] = {counter.increment.result: reached}
        if counter.wrapping.opcode is o.Select:
            surgery.clone_op(b, counter.wrapping.inputs[0].owner, mapping)  # pyright: ignore[reportArgumentType]
        wrapped, made = surgery.clone_op(b, counter.wrapping, mapping).results[0], set(b.created)
        reached.replace_uses_with_if(wrapped, lambda use, made=made: use.operation not in made)
    return True
