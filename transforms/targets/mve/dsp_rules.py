"""Selects the scalar instructions for signal processing: products of halves, long sums and shifts.

Each gives exactly what the ops that it stands for do. Some also set the Q flag, which C cannot see.
"""

from __future__ import annotations

from typing import NamedTuple

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.t32 import t32
from vdialects.dialects.kinds import i32, kind_of
from vdialects.dialects.opcodes import Add, AShr, LShr, Mul, Or, Shl, Sub, Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import fits, never_wraps
from vdialects.transforms.machine.legalize.pairs import halves
from vdialects.transforms.rewriting.editing import users
from vdialects.transforms.rewriting.patterns import Rules, x, y, z
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.mve.scalar_rules import (
    CARRY,
    adopt,
    is_zero_extended,
    serve_halves,
    twin_of,
)

RULES = rule = Rules(only=lambda op: op.kind is i32)


class _Half(NamedTuple):
    """A signed 16-bit number in the bottom or the top of a word."""

    word: SSAValue
    place: str


def _top_of(value: SSAValue, *shifts: o.Opcode) -> _Half | None:
    shift = producer(value, *shifts)
    if shift is None or shift.kind is not i32 or constant_of(shift.inputs[1]) != 16:
        return None
    return _Half(shift.inputs[0], "t")


def _half(value: SSAValue) -> _Half | None:
    extension = producer(value, o.SExt)
    if extension is None or kind_of(narrow := extension.inputs[0]).bits != 16:
        is_short = fits(value, 16, signed=True)
        return _top_of(value, AShr) or (_Half(value, "b") if is_short else None)
    cut = producer(narrow, o.Trunc)
    if cut is None or kind_of(cut.inputs[0]) is not i32:
        return _Half(narrow, "b")
    return _top_of(cut.inputs[0], AShr, LShr) or _Half(cut.inputs[0], "b")


def _of_halves(first: SSAValue, second: SSAValue) -> tuple[SSAValue, SSAValue, str] | None:
    """The words that hold two factors, and their places, if that saves extending either."""
    if not (one := _half(first)) or not (other := _half(second)):
        return None
    if one.word is first and other.word is second:
        return None
    return one.word, other.word, one.place + other.place


def _crossing(first: Primitive, second: Primitive) -> tuple[SSAValue, SSAValue, str | None] | None:
    """Two words, if `first` takes the bottom of one and `second` takes the halves that are left.

    With them comes "x" if the other word's halves change places.
    """
    factors = [_half(value) for value in (*first.inputs, *second.inputs)]
    if len(found := [each for each in factors if each]) < 4:
        return None
    one, other = sorted(found[:2], key=lambda half: half.place)
    rest = [_Half(one.word, "t"), _Half(other.word, "t" if other.place == "b" else "b")]
    if one.place != "b" or found[2:] not in (rest, rest[::-1]):
        return None
    return one.word, other.word, "x" if other.place == "t" else None


_FIRST, _SECOND = Mul(bind="first", once=True), Mul(bind="second", once=True)


@rule.on(Add(z, Add(_FIRST, _SECOND, once=True)), Add(Add(z, _FIRST, once=True), _SECOND))
def _add_two_products(z: SSAValue, first: Primitive, second: Primitive) -> Term | None:
    found = _crossing(first, second) or _crossing(second, first)
    return found and t32.smlad(*found[:2], z, halves=found[2])


@rule.on(Add(_FIRST, _SECOND), Sub(_FIRST, _SECOND))
def _two_products(op: Primitive, first: Primitive, second: Primitive) -> Term | None:
    if op.opcode is Add:
        row, found = t32.smuad, _crossing(first, second) or _crossing(second, first)
    else:
        row, found = t32.smusd, _crossing(first, second)
    return found and row(*found[:2], halves=found[2])


@rule.on(Add(z, Mul(x, y, once=True)))
def _add_product(x: SSAValue, y: SSAValue, z: SSAValue) -> Term | None:
    found = _of_halves(x, y)
    return found and t32.smla(*found[:2], z, halves=found[2])


@rule.on(Mul(x, y))
def _product(x: SSAValue, y: SSAValue) -> Term | None:
    found = _of_halves(x, y)
    return found and t32.smul(*found[:2], halves=found[2])


@rule.on(Or(LShr(Mul(x, y), 16), Shl(o.SMulHigh(x, y), 16)))
def _word_by_half(x: SSAValue, y: SSAValue) -> Term | None:
    word, half = (x, found) if (found := _half(y)) else (y, _half(x))
    return half and t32.smulw(word, half.word, halves=half.place)


class _LongSum(NamedTuple):
    """The halves of `start:total + product`, of which `low` makes the lower."""

    start: SSAValue
    total: SSAValue
    product: Primitive
    is_signed: bool
    low: Primitive


def _signedness(upper: SSAValue, product: Primitive) -> bool | None:
    """If `upper` is the high word of the whole product, whether that is a signed one."""
    if (high := producer(upper, o.SMulHigh, o.UMulHigh)) is not None:
        return high.opcode is o.SMulHigh if {*high.inputs} == {*product.inputs} else None
    sign = producer(upper, AShr)
    if sign is None or sign.inputs[0] is not product.result or constant_of(sign.inputs[1]) != 31:
        return None
    return never_wraps(product, signed=True) or None


def _long_sum(upper: SSAValue, low: Primitive) -> _LongSum | None:
    """`upper` is what the carry of `low` is added to. A product's upper word may have been 0."""
    highs = producer(upper, Add) if upper.has_one_use() else None
    terms = [
        (a, product) for a, b in (low.inputs, low.inputs[::-1]) if (product := producer(b, Mul))
    ]
    for start, product in terms:
        for total, high in (highs.inputs, highs.inputs[::-1]) if highs else ():
            if (is_signed := _signedness(high, product)) is not None:
                return _LongSum(start, total, product, is_signed, low)
    for start, product in terms:
        if product.result.has_one_use() and never_wraps(product, signed=False):
            return _LongSum(start, upper, product, False, low)
    return None


_SUMS = Rules()
_SUMS(Add(x, CARRY), lambda x, low: _long_sum(x, low))


def _with_previous(outer: _LongSum, inner: _LongSum | None) -> Term | None:
    """Two sums in one, if nothing but their carries reads what lies between them."""
    if inner is None or not inner.is_signed or inner.low.result is not outer.start:
        return None
    others = [user for user in users(outer.start) if user is not outer.low]
    are_carries = all(isinstance(op, Primitive) and op.opcode is o.ULt for op in others)
    if not (are_carries and outer.total.has_one_use()):
        return None
    both = _crossing(outer.product, inner.product) or _crossing(inner.product, outer.product)
    return both and t32.smlald(inner.start, inner.total, *both[:2], halves=both[2])


def _first_of_two(upper: SSAValue) -> tuple[Primitive, Primitive] | None:
    """If it is the high word of an unsigned product plus a word: that product and the low sum."""
    added = producer(upper, Add) if upper.has_one_use() else None
    for high, carry in (added.inputs, added.inputs[::-1]) if added else ():
        extension = producer(carry, o.ZExt)
        test = producer(extension.inputs[0], o.ULt) if extension else None
        low = producer(test.inputs[0], Add) if test else None
        if test and low and test.inputs[1] in low.inputs:
            for product in filter(None, (producer(each, Mul) for each in low.inputs)):
                if _signedness(high, product) is False:
                    return product, low
    return None


@rule.on(Add(x, CARRY))
def _add_two_words(s: Selector, x: SSAValue, low: Primitive) -> SSAValue | None:
    """The step of a long multiplication."""
    if (found := _first_of_two(x)) is None or found[1].result not in low.inputs:
        return None
    product, inner = found
    first = inner.inputs[inner.inputs[0] is product.result]
    made = s.emit(t32.umaal(first, low.inputs[low.inputs[0] is inner.result], *product.inputs))
    adopt(s, low, made.results[0])
    return made.results[1]


@rule.on(Add(x, CARRY))
def _accumulate(s: Selector, x: SSAValue, low: Primitive) -> SSAValue | None:
    if kind_of(low.result) is not i32 or (own := _long_sum(x, low)) is None:
        return None
    start, total, product = own[:3]
    term = (t32.smlal if own.is_signed else t32.umlal)(start, total, *product.inputs)
    if own.is_signed and (found := _of_halves(*product.inputs)):
        term = t32.smlal(start, total, *found[:2], halves=found[2])
        term = _with_previous(own, s.choose(_SUMS, total)) or term
    made = s.emit(term)
    adopt(s, low, made.results[0])
    return made.results[1]


rule(
    Add(z, o.SMulHigh(x, y, once=True)),
    t32.smmla(x, y, z),
    when=lambda x, y: twin_of(Mul, x, y) is None,
)


@rule.on(Add(x, o.SExt(y, once=True, bind="wide")), Add(x, o.ZExt(y, once=True, bind="wide")))
def _add_extended(op: Primitive, wide: Primitive, x: SSAValue, y: SSAValue) -> Term | None:
    size, is_signed = {8: "b", 16: "h"}.get(kind_of(y).bits), wide.opcode is o.SExt
    if size is None or wide.parent is not op.parent or constant_of(x) is not None:
        return None
    if not is_signed and is_zero_extended(y):
        return None
    return (t32.sxta if is_signed else t32.uxta)(x, y, size=size)


rule(o.SAddSat(x, y), t32.qadd(x, y))
rule(o.SSubSat(x, y), t32.qsub(x, y))


@rule.on(*(h(op(bind="shift")) for h in (o.LowHalf, o.HighHalf) for op in (Shl, LShr, AShr)))
def _half_of_long_shift(s: Selector, op: Primitive, shift: Primitive) -> SSAValue:
    """A negative count goes the other way."""

    def term() -> Term:
        value, count = halves(s, shift.inputs[0]), halves(s, shift.inputs[1])[0]
        row = t32.asrl if shift.opcode is AShr else t32.lsll
        return row(*value, t32.rsb_imm(count, imm=0) if shift.opcode is LShr else count)

    return serve_halves(s, op, shift, term)
