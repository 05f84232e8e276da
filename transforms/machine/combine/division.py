"""Division by a constant as a multiplication, after Granlund and Montgomery."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind
from vdialects.dialects.opcodes import (
    Add,
    AShr,
    LShr,
    Mul,
    Neg,
    SDiv,
    SMulHigh,
    SRem,
    Sub,
    UDiv,
    UMulHigh,
    URem,
)
from vdialects.transforms.analysis.ranges import unsigned_range
from vdialects.transforms.rewriting.patterns import Rules, c, x

DIVISION = rule = Rules()


def _reciprocal(divisor: int, bits: int, highest: int) -> tuple[int, int]:
    """A factor and a shift with n * factor >> bits + shift == n // divisor, for n <= `highest`."""
    shift = 0
    while True:
        scale = 1 << bits + shift
        factor = -(-scale // divisor)
        if (factor * divisor - scale) * highest < scale:
            return factor, shift
        shift += 1


@rule.on(UDiv(x, c), when=lambda c, kind: c != 0 and kind.bits > 1)
def _unsigned(b: Builder, x: SSAValue, c: int, kind: Kind) -> Expression:
    factor, shift = _reciprocal(kind.unsigned(c), kind.bits, unsigned_range(x).high)
    high = b(UMulHigh(x, factor))
    if factor >> kind.bits == 0:
        return LShr(high, shift) if shift < kind.bits else 0
    # The factor has one bit too many: add x back in, halved so that the sum cannot overflow.
    return LShr(Add(LShr(Sub(x, high), 1), high), shift - 1)


@rule.on(SDiv(x, c), when=lambda c, kind: c != 0 and kind.bits > 1)
def _signed(b: Builder, x: SSAValue, c: int, kind: Kind) -> Expression:
    divisor, top = abs(c), kind.bits - 1
    if divisor == 1:
        quotient = x
    elif divisor.bit_count() == 1:
        shift = divisor.bit_length() - 1
        quotient = b(AShr(Add(x, LShr(AShr(x, top), kind.bits - shift)), shift))
    else:
        factor, shift = _reciprocal(divisor, kind.bits, 1 << top)
        high = b(SMulHigh(x, factor))
        high = b(Add(high, x)) if factor >> top else high
        quotient = b(Add(AShr(high, shift), LShr(x, top)))
    return Neg(quotient) if c < 0 else quotient


rule(URem(x, c), Sub(x, Mul(UDiv(x, c), c)), when=lambda c: c != 0)
rule(SRem(x, c), Sub(x, Mul(SDiv(x, c), c)), when=lambda c: c != 0)
