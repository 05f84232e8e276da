"""Reduces an angle of any size to one between -pi/2 and pi/2 that has the wanted sine."""

from __future__ import annotations

import math
from itertools import pairwise

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.data import GlobalOp
from vdialects.dialects.kinds import i1
from vdialects.transforms.importing.inline_math.coefficients import INVERSE_PI, PI
from vdialects.transforms.importing.inline_math.floats import Floats
from vdialects.transforms.importing.lowering import Lowering
from vdialects.transforms.importing.values.rows import only_if


def reduce_angle(ctx: Lowering, f: Floats, size: SSAValue, is_cosine: bool) -> SSAValue:
    """The result's sine is the sine, or the cosine, of `size`, which is not negative."""
    b, near = f.b, _reduce_small(f, size, is_cosine)
    is_large = b(o.FLe(2.0 ** (15 if f.width == 32 else 23), size))

    def reduce_all() -> list[SSAValue]:
        far = _reduce_large(ctx, f, size, is_cosine)
        return [f.select(is_large, far, near) if f.kind.is_vector else far]

    is_needed = b(o.AnyLane(is_large), i1) if f.kind.is_vector else is_large
    return only_if(b, is_needed, reduce_all, [near])[0]


def _reduce_small(f: Floats, size: SSAValue, is_cosine: bool) -> SSAValue:
    """Subtracts n pi, or (n - 1/2) pi for the cosine, and changes the sign if n is odd."""
    if is_cosine:
        rounded = f(o.FAdd(f.fma(size, 1 / math.pi, 0.5), f.rounder))
    else:
        rounded = f.fma(size, 1 / math.pi, f.rounder)
    count = f(o.FSub(rounded, f.rounder))
    r = f.less_multiple(size, f(o.FSub(count, 0.5)) if is_cosine else count, PI)
    return f.from_bits(o.Xor(f.bits(r), o.Shl(f.bits(rounded), f.width - 1)))


def _reduce_large(ctx: Lowering, f: Floats, size: SSAValue, is_cosine: bool) -> SSAValue:
    """Payne and Hanek's method: size / pi modulo 2, in two words with one bit before the point."""
    b, width, bits = f.b, f.width, f.bits(size)
    significand = b(o.Or(o.And(bits, (1 << f.fraction_bits) - 1), 1 << f.fraction_bits))
    first, second, third = _digits_that_matter(ctx, f, b(o.LShr(bits, f.fraction_bits)))
    carried = b(o.UMulHigh(significand, third))
    low = b(o.Add(o.Mul(significand, second), carried))
    carry = b.resize(b(o.ULt(low, carried)), width, signed=False)
    high = b(o.Add(o.Add(o.Mul(significand, first), o.UMulHigh(significand, second)), carry))
    if is_cosine:
        high = b(o.Add(high, 1 << width - 2))
    # The distance to the nearest whole number: the fraction's bits, inverted from one half on.
    flip = b(o.AShr(o.Shl(high, 1), width - 1))
    upper = b(o.And(o.Xor(high, flip), f.sign_bit - 1))
    # A float holds `head` exactly, so only the small `tail` is rounded.
    spare = (1 << width - f.fraction_bits - 3) - 1
    head, middle, last = (
        f(o.SIToFP(b(part)))
        for part in (o.And(upper, ~spare), o.And(upper, spare), o.LShr(o.Xor(low, flip), 1))
    )
    unit = 2.0 ** (1 - width)
    tail, (pi, pi_rest, _) = f.fma(last, unit, middle), PI[width]
    r = f.fma(head, pi * unit, f.fma(tail, pi * unit, o.FMul(head, pi_rest * unit)))
    signed = f.from_bits(o.Or(f.bits(r), o.And(high, f.sign_bit)))
    return f.select(o.FLt(size, math.inf), signed, math.nan)


def _digits_that_matter(ctx: Lowering, f: Floats, exponent: SSAValue) -> list[SSAValue]:
    """Three words of 1 / pi. The digits before them add only multiples of 2 to the product."""
    b, width, word = f.b, f.width, f.kind.as_integer
    # The table starts with a word of zeros, and its first bit of 1 / pi counts one half.
    lowest = f.bias + f.fraction_bits - (width - 1)
    start = b(o.Sub(o.UMax(exponent, lowest), lowest))
    index, shift = b(o.LShr(start, width.bit_length() - 1)), b(o.And(start, width - 1))
    table, size = _table(ctx, f), word.element_bytes
    if not word.is_vector:
        offset = b.resize(b(o.Mul(index, size)), ctx.types.index.bits, signed=False)
        table = b(o.PtrAdd(table, offset))
    places = (b(o.PtrAdd(table, k * size)) for k in range(4))
    words = [
        b(o.Gather(at, index, scale=size) if word.is_vector else o.Load(at), word) for at in places
    ]
    back = b(o.Xor(shift, width - 1))
    return [b(o.Or(o.Shl(x, shift), o.LShr(o.LShr(y, 1), back))) for x, y in pairwise(words)]


def _table(ctx: Lowering, f: Floats) -> SSAValue:
    name, size = f"vd.inverse_pi.{f.width}", f.width // 8
    if name not in ctx.symbols:
        count = (f.bias - f.fraction_bits) // f.width + 5
        digits = bytes(size) + bytes.fromhex(INVERSE_PI)
        data = b"".join(digits[k * size : (k + 1) * size][::-1] for k in range(count))
        ctx.symbols[name] = GlobalOp(name, len(data), size, data, linkage="private", constant=True)
    return f.b(o.AddressOf(symbol=name, flags=["constant"]), ctx.types.pointer)
