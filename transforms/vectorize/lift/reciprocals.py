"""Divides by a value that is the same in all lanes through its reciprocal, which is a scalar."""

from __future__ import annotations

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import constant_of
from vdialects.transforms.analysis.accesses import is_invariant
from vdialects.transforms.analysis.ranges import is_nonnegative
from vdialects.transforms.analysis.uniformity import Uniformity
from vdialects.transforms.rewriting.editing import primitives_in, replace

DIVISIONS = (o.UDiv, o.URem, o.SDiv, o.SRem)


def divide_by_reciprocals(loop: vloop.ForOp) -> None:
    ops = [op for op in primitives_in(loop, *DIVISIONS) if constant_of(op.inputs[1]) is None]
    varying = Uniformity(loop).varying if ops else set[SSAValue]()
    for op in ops:
        dividend, divisor = op.inputs
        if dividend not in varying or divisor in varying or op.kind.bits < 8 or "traps" in op.flags:
            continue
        # Outside of the division's own conditions, so that the reciprocal can leave the loop.
        if is_invariant(divisor, loop):
            early = Builder(loop.body, loop.body.first_op)
        elif isinstance(maker := divisor.owner, Operation):
            early = Builder.after(maker)
        else:
            early = Builder(maker, maker.first_op)
        made = by_reciprocal(early, Builder.before(op), op.opcode, dividend, divisor)
        varying.add(made)
        replace(op, [made])


def by_reciprocal(
    early: Builder, b: Builder, opcode: o.Opcode, dividend: SSAValue, divisor: SSAValue
) -> SSAValue:
    """What depends on the divisor alone is built `early`, and does not trap at zero.

    With m = (2^N - 1) / d, the upper half of n * m is the quotient or one less.
    """
    signed, kind = opcode.reads_as == "signed", kind_of(dividend)
    size = early(o.UMax(o.Abs(divisor) if signed else divisor, 1), kind)
    reciprocal = early(o.UDiv(-1, size))
    has_sign = signed and not is_nonnegative(dividend)
    number = b(o.Abs(dividend)) if has_sign else dividend
    estimate = b(o.UMulHigh(number, reciprocal))
    rest = b(o.Add(number, o.Mul(estimate, early(o.Neg(size)))))
    if opcode in (o.URem, o.SRem):
        result, signs = b(o.UMin(rest, o.Sub(rest, size))), [dividend] * has_sign
    else:
        result = b(o.Select(o.ULe(size, rest), o.Add(estimate, 1), estimate))
        signs = [dividend] * has_sign + [divisor] * (signed and not is_nonnegative(divisor))
    if not signs:
        return result
    sign = b(o.AShr(o.Xor(*signs) if signs[1:] else signs[0], kind.bits - 1))
    return b(o.Sub(o.Xor(result, sign), sign))
