"""Unrolls a loop by a short period of its index, so that each copy knows its place in it."""

from __future__ import annotations

from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.analysis.ranges import is_nonnegative
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.index_functions import offset_from_index
from vdialects.transforms.loops.surgery import Copy, Values
from vdialects.transforms.rewriting.editing import nested_ops, primitives_in, replace, users

_LONGEST_PERIOD, _UNROLLED_OPS = 4, 160
_REMAINDERS, _QUOTIENTS = (o.And, o.URem, o.SRem), (o.LShr, o.AShr, o.UDiv, o.SDiv)
_EXACT = {"flags": o.WRAP_FLAGS}


class _Division(NamedTuple):
    """Of the index plus an offset, which does not wrap."""

    op: Primitive
    offset: int
    divisor: int


def unroll_by_period(loop: vloop.ForOp) -> bool:
    """If a remainder of the index is tested, or goes with a quotient, which becomes linear."""
    divisions = _divisions(loop)
    halved = {each.divisor for each in divisions if each.op.opcode in _QUOTIENTS}
    remainders = (each for each in divisions if each.op.opcode in _REMAINDERS)
    periods = [each.divisor for each in remainders if each.divisor in halved or _is_tested(each.op)]
    if not periods or loop.exits or vloop.SCHEDULE in loop.attributes:
        return False
    period = max(periods)
    if period * sum(1 for _ in nested_ops(loop)) > _UNROLLED_OPS:
        return False
    b, kind = Builder.before(loop), kind_of(loop.index)
    whole = b.insert(vloop.ForOp(loop.start, b(o.UDiv(loop.end, period)), loop.step, loop.inits))
    known = [each for each in divisions if period % each.divisor == 0]
    values: Values = whole.carried
    with b.inside(whole.body):
        for place in range(period):
            values = _copy(b, loop, whole.index, place, period, known, values)
        b.insert(vloop.YieldOp(*values))
    start = b(o.Mul(whole.end, period), kind)
    replace(loop, surgery.scalar_rest(b, loop, start, *whole.results))
    return True


def _divisions(loop: vloop.ForOp) -> list[_Division]:
    found, polynomials = list[_Division](), Polynomials()
    for op in primitives_in(loop, *_REMAINDERS, *_QUOTIENTS):
        number = constant_of(op.inputs[1])
        if number is None or not 0 < number <= _LONGEST_PERIOD or op.kind.bits == 1:
            continue
        is_shift = op.opcode in (o.LShr, o.AShr)
        divisor = 1 << number if is_shift else number + (op.opcode is o.And)
        if not 1 < divisor <= _LONGEST_PERIOD or (op.opcode is o.And and number & divisor):
            continue
        if (offset := _offset(op, loop, polynomials)) is not None and offset >= 0:
            found.append(_Division(op, offset, divisor))
    return found


def _offset(op: Primitive, loop: vloop.ForOp, polynomials: Polynomials) -> int | None:
    value = op.inputs[0]
    if op.opcode is o.And:
        # The low bits are right even if it wraps. No mask here has more than two.
        difference = polynomials.of(value) - polynomials.extended(loop.index, op.kind, "unsigned")
        return None if difference.constant is None else difference.constant % _LONGEST_PERIOD
    is_signed = op.opcode.reads_as == "signed"
    if is_signed and not is_nonnegative(value):
        return None
    return offset_from_index(value, loop, is_signed)


def _is_tested(op: Primitive) -> bool:
    readers = (user for user in users(op.result) if isinstance(user, Primitive))
    return any(user.opcode.signature.compares for user in readers)


def _copy(
    b: Builder,
    loop: vloop.ForOp,
    number: SSAValue,
    place: int,
    period: int,
    divisions: list[_Division],
    carried: Values,
) -> Values:
    """The iteration at this place of the period with this number."""
    index = b(o.Add(o.Mul(number, period, flags={"nuw"}), place, flags={"nuw"}))
    copies = Copy(zip(loop.body.args, (index, *carried)))
    for op in ops_of(loop.body)[:-1]:
        surgery.clone_op(b, op, copies)
    for op, offset, divisor in divisions:
        copy, (more, remainder) = copies[op.result].owner, divmod(place + offset, divisor)
        assert isinstance(copy, Operation)
        there = Builder.before(copy)
        if op.opcode in _REMAINDERS:
            copies[op.result] = there(remainder, op.kind)
        else:
            # Half of any number or less fits, with a sign or without.
            quotient = o.Add(o.Mul(number, period // divisor, **_EXACT), more, **_EXACT)
            if op.kind is not kind_of(number):
                quotient = o.Trunc(there(quotient), **_EXACT)
            copies[op.result] = there(quotient, op.kind)
        replace(copy, [copies[op.result]])
    return [copies.get(value, value) for value in loop.terminator.values]
