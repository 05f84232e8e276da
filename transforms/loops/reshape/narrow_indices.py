"""Gives a nest with `uint32_t` or `uint16_t` subscripts a version in which those do not wrap."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.accesses import is_invariant, loops_down_to
from vdialects.transforms.analysis.nest import Nest, is_plain
from vdialects.transforms.analysis.overlap import all_of
from vdialects.transforms.analysis.polynomial import Atom, Polynomial
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.versioning import assume, is_worth_copying
from vdialects.transforms.rewriting.editing import primitives_in

_FEWEST_BITS = 16
"""A byte is often meant to wrap."""

Strides = dict[vloop.LoopBase, Polynomial]


def widen_subscripts(root: vloop.LoopBase) -> bool:
    """Only for subscripts that reach all corners of the nest, so that a failed test is a wrap."""
    if not (is_plain(root) and primitives_in(root, o.ZExt)):
        return False
    nest, wide, found = (
        Nest(root),
        kind_of(root.index),
        dict[Primitive, tuple[Polynomial, Strides]](),
    )
    for address in primitives_in(root, o.PtrAdd):
        for monomial, _ in nest.polynomials.of(address.result).terms:
            for atom in (each for each in monomial if each.extension == "unsigned"):
                op = producer(atom.value) if atom.value else None
                if op and _FEWEST_BITS <= op.kind.bits <= wide.bits // 2:
                    found |= {op: form} if (form := _form_of(op, nest)) else {}
    if not (found and is_worth_copying(root)):
        return False
    b, checks, exact = Builder.before(root), list[SSAValue](), dict[Primitive, list[SSAValue]]()
    for op, (start, strides) in found.items():
        exact[op] = [_widened(b, each, wide) for each in (start, *strides.values())]
        checks += _within(b, op.kind.bits, strides, *exact[op])
    counts = {loop: count for loop in nest.loops if (count := _count_from_one(loop, root))}
    checks += (b(o.Ne(count, 0)) for count in counts.values())
    surgery.keep_scalar(assume(root, all_of(b, checks)))
    for loop, count in counts.items():
        loop.operands[1] = Builder.before(root)(o.ZExt(count), kind_of(loop.operands[1]))
    for op, (total, *steps) in exact.items():
        b = Builder.before(op)
        for loop, step in zip(found[op][1], steps):
            total = b(o.Add(total, o.Mul(loop.body.args[0], step)))
        op.result.replace_all_uses_with(b(o.Trunc(total, flags={"nuw"}), op.kind))
    return True


def _count_from_one(loop: vloop.LoopBase, root: vloop.ForOp) -> SSAValue | None:
    """The narrow `n` of a `do ... while (--n)`, which is its trip count unless it is zero."""
    more = producer(loop.end, o.Add) if is_plain(loop) and is_invariant(loop.end, root) else None
    widened = (
        producer(more.inputs[0], o.ZExt) if more and constant_of(more.inputs[1]) == 1 else None
    )
    less = producer(widened.inputs[0], o.Add) if widened else None
    return less.inputs[0] if less and constant_of(less.inputs[1]) == -1 else None


def _form_of(op: Primitive, nest: Nest) -> tuple[Polynomial, Strides] | None:
    """Its first value and its strides, in its own width."""
    if is_invariant(op.result, nest.root) or not nest.is_dense(op):
        return None
    start, strides = nest.polynomials.of(op.result), Strides()
    for loop in loops_down_to(op, nest.root):
        index = loop.body.args[0]
        if kind_of(index) is not kind_of(nest.root.body.args[0]):
            return None
        if (parts := start.split_on(index)) and parts[1].terms:
            start, strides[loop] = parts
    values = (value for each in (start, *strides.values()) for value in each.values)
    return (start, strides) if all(is_invariant(value, nest.root) for value in values) else None


def _widened(b: Builder, number: Polynomial, wide: Kind) -> SSAValue:
    """With the same low bits. Term by term, so that the subscripts stay comparable."""

    def unsigned(atom: Atom) -> Atom:
        is_narrow = atom.value is not None and kind_of(atom.value).bits < wide.bits
        return atom._replace(extension=atom.extension or "unsigned") if is_narrow else atom

    return Polynomial(tuple(((*map(unsigned, m),), f) for m, f in number.terms), wide).build(b)


def _goes_down(stride: Polynomial) -> bool:
    return all(factor < 0 for _, factor in stride.terms)


def _within(
    b: Builder, bits: int, strides: Strides, start: SSAValue, *steps: SSAValue
) -> list[SSAValue]:
    """The tests that it keeps to `bits`. Each number is that narrow, so no product or sum wraps."""
    limit, checks, low, high = 1 << bits, list[SSAValue](), start, start
    for (loop, stride), step in zip(strides.items(), steps):
        last = b(o.Add(o.UMax(loop.operands[1], 1), -1))
        size = b(o.Neg(step)) if _goes_down(stride) else step
        reach = b(o.Mul(last, size))
        checks += (b(o.ULt(each, limit)) for each in (last, size, reach))
        low, high = (
            (b(o.Sub(low, reach)), high) if _goes_down(stride) else (low, b(o.Add(high, reach)))
        )
    return [*checks, *(b(o.ULt(each, limit)) for each in (start, low, high))]
