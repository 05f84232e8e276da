"""Conditions in the flags. Each use sets them anew, so they never live past another instruction."""

from __future__ import annotations

from typing import Any

from xdsl.ir import Block, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.avx import avx
from vdialects.dialects.isa.x64 import x64
from vdialects.dialects.kinds import bank_of, i8, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.rewriting.patterns import Rules, x, y
from vdialects.transforms.target.selector import Selector, signals
from vdialects.transforms.targets.x86.select import mask_lanes, mask_registers
from vdialects.transforms.targets.x86.views import SIZES, fits_immediate, has_avx512

OPPOSITE = {"e": "ne", "l": "ge", "le": "g", "b": "ae", "be": "a", "p": "np"}
OPPOSITE |= {second: first for first, second in OPPOSITE.items()}
_CODES = {
    o.Eq: ("e", "e"),
    o.Ne: ("ne", "ne"),
    o.SLt: ("l", "g"),
    o.SLe: ("le", "ge"),
    o.ULt: ("b", "a"),
    o.ULe: ("be", "ae"),
}
"""For the operands in their order, and exchanged."""

Test = tuple[SSAValue, str]
_CONDITIONS = condition = Rules()


def sets_flags(value: SSAValue) -> bool:
    """Whether the op that makes this i1 gives it in the flags first."""
    op = producer(value, o.AnyLane, o.FLt, o.FLe, o.FEq, *_CODES)
    return op is not None and (op.opcode is not o.FEq or op.inputs[0] is op.inputs[1])


def _test(s: Selector, value: SSAValue) -> Test:
    return s.choose(_CONDITIONS, value) or (s(x64.test_imm(value, imm=1, r="b"), i8), "ne")


def flags_for(s: Selector, value: SSAValue) -> dict[str, Any]:
    flags, code = _test(s, value)
    return {"flags": flags, "cc": code}


def branch(s: Selector, value: SSAValue, *successors: Block) -> o.Term:
    return x64.j(**flags_for(s, value), successors=successors)


def carry_for(s: Selector, below: Primitive) -> SSAValue:
    """Flags whose carry is the result of an unsigned `less than`."""
    first, second = below.inputs
    size, number = SIZES[kind_of(first).bits], constant_of(second)
    if number is not None and fits_immediate(number):
        return s(x64.cmp_imm(first, imm=number, r=size))
    return s(x64.cmp(first, second, r=size))


@condition.on(o.Not(x))
def _negated(s: Selector, x: SSAValue) -> Test:
    flags, code = _test(s, x)
    return flags, OPPOSITE[code]


def _against_zero(s: Selector, op: Primitive, value: SSAValue, size: str) -> SSAValue:
    both = producer(value, o.And) if op.opcode in (o.Eq, o.Ne) and value.has_one_use() else None
    if both is None:
        return s(x64.cmp_imm(value, imm=0, r=size))
    if (bits := constant_of(both.inputs[1])) is not None and fits_immediate(bits):
        return s(x64.test_imm(both.inputs[0], imm=bits, r=size))
    return s(x64.test(*both.inputs, r=size))


@condition.on(*(opcode(x, y) for opcode in _CODES))
def _compare(s: Selector, op: Primitive, x: SSAValue, y: SSAValue) -> Test:
    size, (code, exchanged) = SIZES[kind_of(x).bits], _CODES[op.opcode]
    for own, value, other in ((code, x, y), (exchanged, y, x)):
        if (number := constant_of(other)) == 0:
            return _against_zero(s, op, value, size), own
        if number is not None and fits_immediate(number):
            return s(x64.cmp_imm(value, imm=number, r=size)), own
    if producer(x, o.Load):
        return s(x64.cmp(y, x, r=size)), exchanged
    return s(x64.cmp(x, y, r=size)), code


def _order(s: Selector, op: Primitive, x: SSAValue, y: SSAValue) -> SSAValue:
    return s((avx.vcomi if signals(op) else avx.vucomi)(y, x), kind_of(x))


# An unordered pair sets the carry, so only "above" and "above or equal" are false for a NaN.
condition(o.FLt(x, y), lambda s, op, x, y: (_order(s, op, x, y), "a"))
condition(o.FLe(x, y), lambda s, op, x, y: (_order(s, op, x, y), "ae"))
condition(o.FEq(x, x), lambda s, x: (s(avx.vucomi(x, x), kind_of(x)), "np"))
condition(
    o.AnyLane(x),
    lambda s, x: ((mask_registers if has_avx512(s) else mask_lanes).test_any(s, x), "ne"),
)
condition(o.Copy(x), lambda s, x: _test(s, x), when=lambda x: sets_flags(x) and bank_of(x) != "gpr")
