"""Brings a nest that slides a window into the form that the outer loop needs to vectorize.

A loop from `i` until `i + taps` runs `taps` times, and a pointer that goes back by `taps - 1` after
it has moved by one. That is so only if nothing wraps and `taps` is not negative, which is checked.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.algebra import ALGEBRA
from vdialects.transforms.analysis.accesses import (
    affine_in,
    is_access,
    is_innermost,
    is_invariant,
    loop_around,
)
from vdialects.transforms.analysis.overlap import all_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.versioning import assume, is_worth_copying
from vdialects.transforms.loops.simplify.inductions import step_of
from vdialects.transforms.rewriting.driver import apply_rules
from vdialects.transforms.rewriting.editing import nested_ops, replace

_LONGEST_RECORD = 4
_DEPTH = 10


def walks_rows(loop: vloop.LoopBase, more: Mapping[SSAValue, int] | None = None) -> bool:
    """Whether the next iteration takes an inner loop to another row, which makes that loop the one
    to vectorize. `more` has the steps of values that are not inductions."""
    polynomials, steps = Polynomials(), dict(more or {})
    if isinstance(loop, vloop.ForOp):
        steps[loop.index] = 1
    for value in loop.carried:
        if step := step_of(loop, value, kind_of(value).as_integer):
            steps[value] = step.constant or 1 << 30

    def moves_far(value: SSAValue, near: float) -> bool:
        for monomial, factor in polynomials.of(value).terms:
            for atom in monomial:
                if atom.value and atom.value in steps:
                    if len(monomial) > 1 or abs(steps[atom.value] * factor) > near:
                        return True
                elif atom.value and atom.extension and moves_far(atom.value, near / abs(factor)):
                    return True
        return False

    accesses = (op for op in nested_ops(loop) if isinstance(op, Primitive) and is_access(op))
    return any(
        loop_around(op) is not loop and moves_far(op.address, _LONGEST_RECORD * op.memory_bytes)
        for op in accesses
    )


def assume_usual_steps(loop: vloop.ForOp) -> bool:
    """A step of the outer loop that comes to one number for all the usual sizes is that number."""
    if is_innermost(loop) or not is_worth_copying(loop):
        return False
    guesses: dict[SSAValue, int] = {}
    for op in list(nested_ops(loop)):
        if isinstance(op, Primitive) and op.opcode is o.Mul and _is_index(op.inputs[0], loop):
            step = op.inputs[1]
            if is_invariant(step, loop) and _cancels(step):
                one, other = (_value_for_sizes_from(step, size) for size in (40, 71))
                guesses |= {step: one} if one is not None and one == other else {}
    if not guesses:
        return False
    b = Builder.before(loop)
    numbers = {step: b(guess, kind_of(step)) for step, guess in guesses.items()}
    surgery.keep_scalar(assume(loop, all_of(b, [b(o.Eq(*pair)) for pair in numbers.items()])))
    for step, number in numbers.items():
        step.replace_uses_with_if(number, lambda use: loop.is_ancestor(use.operation))
    return True


def _is_index(value: SSAValue, loop: vloop.ForOp) -> bool:
    cut = producer(value, o.Trunc)
    return (cut.inputs[0] if cut else value) is loop.index


def _value_for_sizes_from(value: SSAValue, size: int) -> int | None:
    """What it folds to if its unknown inputs are `size`, twice that, three times, and so on."""
    scratch = vloop.LoopOp([], [])
    b, copies, unknowns = Builder(scratch.body), dict[SSAValue, SSAValue](), list[SSAValue]()

    def copy(value: SSAValue, depth: int) -> SSAValue:
        op = producer(value)
        if value in copies:
            pass
        elif depth and op and op.effect is o.Effect.NONE:
            surgery.clone_op(b, op, {each: copy(each, depth - 1) for each in op.operands})
            copies[value] = b.created[-1].results[0]
        elif kind_of(value).is_integer:
            unknowns.append(value)
            copies[value] = b(size * len(unknowns), kind_of(value))
        return copies.get(value, value)

    end = b.insert(vloop.YieldOp(copy(value, _DEPTH)))
    apply_rules(scratch, ALGEBRA)
    found = constant_of(end.values[0])
    scratch.erase(safe_erase=False)
    return found


def _cancels(step: SSAValue) -> bool:
    """Whether it is a difference. A minimum or a mask loses its unknowns only for some sizes."""
    factors = [factor for monomial, factor in Polynomials().of(step).terms if monomial]
    return len(factors) > 1 and min(factors) < 0 < max(factors)


def assume_windows_do_not_wrap(loop: vloop.ForOp) -> bool:
    """Where an inner loop's two bounds move in step, its trip count is their distance."""
    if is_innermost(loop) or walks_rows(loop) or not is_worth_copying(loop):
        return False
    inner = (op for op in nested_ops(loop) if isinstance(op, vloop.ForOp))
    ops = dict.fromkeys(op for each in inner for op in _makers(each.end, loop, _DEPTH))
    b, checks, lengths = Builder.before(loop), list[SSAValue](), dict[Primitive, SSAValue]()
    for op in ops:
        if (found := _guard_of_count(op)) and (window := _window(b, loop, *found)):
            lengths[found[0]] = window[0]
            checks += window[1:]
    if not lengths:
        return False
    surgery.keep_scalar(assume(loop, all_of(b, checks)))
    for op in ops:
        if op.opcode is o.Sub and (found := _guard_of_count(op)) and found[0] in lengths:
            replace(op, [lengths[found[0]]])
        elif op.opcode is o.Sub:
            difference = affine_in(loop, Polynomials().of(op.result))
            if difference and not difference.stride.terms:
                replace(op, [difference.base.build(Builder.before(loop))])
        elif op in lengths and op.kind is i1:
            replace(op, [Builder.before(op)(op.opcode(0, lengths[op]))])
    return True


def _guard_of_count(op: Primitive) -> tuple[Primitive, SSAValue, SSAValue] | None:
    """The op that makes a trip count zero if the bounds are the wrong way round, and those."""
    if op.opcode is o.Sub and (larger := producer(op.inputs[0], o.SMax, o.UMax)):
        high, low = larger.inputs
        return (larger, low, high) if low is op.inputs[1] else None
    if op.opcode is o.Select and constant_of(op.inputs[2]) == 0:
        test = producer(op.inputs[0], o.SLt, o.SLe, o.ULt, o.ULe)
        return test and (test, test.inputs[0], test.inputs[1])
    return None


def _window(
    b: Builder, loop: vloop.ForOp, guard: Primitive, low: SSAValue, high: SSAValue
) -> list[SSAValue]:
    """The distance between bounds that move in step, then the checks that neither of them wraps."""
    polynomials, bits = Polynomials(), kind_of(low).bits
    start, end = (affine_in(loop, polynomials.of(bound)) for bound in (low, high))
    stride = start.stride.constant if start and end and start.stride == end.stride else None
    if not (start and end and stride and 0 < stride <= _LONGEST_RECORD):
        return []
    if not 32 <= bits <= kind_of(loop.index).bits:
        return []
    small, length = 1 << bits - 3, (end.base - start.base).build(b)
    below_zero = small * (guard.opcode.reads_as == "signed")
    starts_low = o.ULt(o.Add(start.base.build(b), below_zero), small + below_zero)
    return [length, *map(b, (starts_low, o.ULt(length, small), o.ULe(loop.end, small // stride)))]


def _makers(value: SSAValue, loop: vloop.ForOp, depth: int) -> Iterator[Primitive]:
    if depth and (op := producer(value)) and not is_invariant(value, loop):
        yield op
        for each in op.inputs:
            yield from _makers(each, loop, depth - 1)
