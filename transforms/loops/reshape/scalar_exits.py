"""Reshapes the loops with exits that stay scalar."""

from __future__ import annotations

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import integer, kind_of
from vdialects.dialects.quick_ops import clone
from vdialects.transforms.analysis.accesses import is_innermost, is_invariant
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.simplify.counting import exact_passes_of
from vdialects.transforms.loops.simplify.inductions import advanced, step_of
from vdialects.transforms.rewriting.editing import effect_of, erase, nested_ops, replace

_UNROLLED_OPS = 12


def count_limit(loop: vloop.LoopOp, pointer_bits: int) -> bool:
    """A first exit that compares a counter becomes the end of a counted loop.

    Its addresses can then move by themselves, and the hardware may count it.
    """
    if len(loop.exits) < 2 or not _is_plain_limit(loop, limit := loop.exits[0]):
        return False
    b = Builder.before(loop)
    if (passes := exact_passes_of(b, loop, limit)) is None:
        return False
    kind = integer(max(kind_of(passes).bits, pointer_bits))
    trips = b.resize(passes, kind.bits, signed=False)
    steps = [step_of(loop, value, kind_of(value).as_integer) for value in loop.carried]
    strides = [step and step.build(b) for step in steps]

    def at_limit(value: SSAValue) -> SSAValue:
        """What it gives if the loop never runs, or runs to its end if that is known before."""
        if value not in loop.carried:
            return value
        position = loop.carried.index(value)
        init, stride = loop.inits[position], strides[position]
        return advanced(b, init, stride, trips) if stride else init

    # The results come first among the carried values, since an exit gives one value for each.
    inits = [*map(at_limit, limit.values), *loop.inits]
    counted = b.insert(vloop.ForOp(b(0, kind), trips, b(1, kind), inits))
    counted.attributes |= loop.attributes
    results, carried = counted.carried[: len(loop.results)], counted.carried[len(loop.results) :]
    following: dict[SSAValue, SSAValue] = dict(zip(loop.carried, loop.terminator.values))
    varying = {value for value, stride in zip(loop.carried, strides) if not stride}
    leaving = [following[v] if v in varying else own for v, own in zip(limit.values, results)]
    loop.terminator.operands = [
        *leaving,
        *(following[v] if v in varying else own for v, own in zip(loop.carried, carried)),
    ]
    erase(limit)
    for exit in loop.exits:
        surgery.append_operands(exit, *carried)
    with b.inside(counted.body):
        current = [
            advanced(b, init, stride, counted.index) if stride else own
            for init, stride, own in zip(loop.inits, strides, carried)
        ]
    surgery.move_body(loop.body, counted.body, current)
    replace(loop, counted.results[: len(loop.results)])
    return True


def _is_plain_limit(loop: vloop.LoopOp, exit: vloop.ExitOp) -> bool:
    above: Operation | None = exit.prev_op
    while above is not None and effect_of(above) is o.Effect.NONE:
        above = above.prev_op
    gives_carried = all(v in loop.carried or is_invariant(v, loop) for v in exit.values)
    return above is None and gives_carried


def unroll_if_rotating(loop: vloop.LoopOp) -> bool:
    """Where one carried value becomes another, a second copy of the body saves the moves."""
    pairs = zip(loop.carried, loop.terminator.values)
    rotates = any(new is not old and new in loop.carried for old, new in pairs)
    if not (rotates and is_innermost(loop)) or sum(1 for _ in nested_ops(loop)) > _UNROLLED_OPS:
        return False
    copy = clone(loop, {})
    loop.terminator.operands = surgery.copy_body(
        Builder.before(loop.terminator), copy, loop.terminator.values
    )
    copy.drop_all_references()
    return True
