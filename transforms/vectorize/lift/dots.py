"""Finds sums of narrow values or of their products, which targets may add in groups of lanes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from xdsl.ir import BlockArgument, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import bf16, f32, kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.accumulation import accumulation_of
from vdialects.transforms.analysis.ranges import (
    Known,
    Range,
    is_nonnegative,
    never_wraps,
    signed_range,
)
from vdialects.transforms.rewriting.editing import replace
from vdialects.transforms.target.dots import ONE, DotShape
from vdialects.transforms.target.vectors import Vectors


@dataclass(frozen=True)
class _Term:
    link: Primitive
    total_position: int
    factors: tuple[SSAValue, ...]
    """One or two."""
    ranges: tuple[Range, ...]

    def is_coarse(self, vectors: Vectors) -> bool:
        return vectors.may_flush and "afn" in self.link.flags

    def order_for(self, shape: DotShape, vectors: Vectors) -> tuple[int, int] | None:
        """In which order the row takes the factors, if it does. One that is missing is 1."""
        if (shape.opcode is o.FDot) != self.link.kind.is_float:
            return None
        if shape.opcode is o.FDot:
            return (0, 1) if shape.takes((), self.is_coarse(vectors)) else None
        return shape.order_of([*self.ranges, ONE])

    def row_like(self, like: DotShape, vectors: Vectors) -> tuple[DotShape, tuple[int, int]] | None:
        """The first row that takes it and has the same sums, and the order of its factors."""
        for shape in vectors.dots:
            if shape.has_sums_of(like) and (order := self.order_for(shape, vectors)):
                return shape, order
        return None


@dataclass(frozen=True)
class Sum:
    """A carried value that nothing but a row of additions reads."""

    terms: tuple[_Term, ...]
    wide_ops: tuple[Operation, ...]
    """Those that a dot product would make unnecessary."""

    def shape_for(self, vectors: Vectors, input_bits: int) -> DotShape | None:
        bits = self.terms[0].link.kind.bits
        multiplies = all(len(term.factors) == 2 for term in self.terms)
        for shape in (each for each in vectors.dots if each.input_bits in (1, input_bits)):
            is_level = multiplies and shape.input_bits == shape.sum_bits == bits
            suits = is_level or shape.input_bits < bits <= shape.sum_bits
            rows = (term.row_like(shape, vectors) for term in self.terms)
            if suits and not shape.is_matrix and all(rows):
                return shape
        return None

    def rewrite(self, like: DotShape, vectors: Vectors) -> None:
        for term in self.terms:
            b, found = Builder.before(term.link), term.row_like(like, vectors)
            assert found is not None
            shape, order = found
            factors = list(term.factors)
            if shape.opcode is not o.FDot:
                factors = [b.resize(v, shape.input_bits, signed=False) for v in factors]
            if len(factors) == 1:
                factors.append(b(1, kind_of(factors[0])))
            flags = term.link.flags | ({"coarse"} if shape.is_coarse else set[str]())
            inputs = (term.link.inputs[term.total_position], *(factors[at] for at in order))
            replace(term.link, [b(shape.opcode(*inputs, flags=flags))])


def shapes_for(sums: Mapping[int, Sum], vectors: Vectors, widest: int) -> dict[int, DotShape]:
    """For all of the sums or none. The inputs fill the lanes, so none is narrower than `widest`."""
    widths = {shape.input_bits for shape in vectors.dots if shape.input_bits >= widest}
    for bits in (1, *sorted(widths)):
        found = {at: shape for at, each in sums.items() if (shape := each.shape_for(vectors, bits))}
        if len(found) == len(sums):
            return found
    return {}


def find_sum(loop: vloop.LoopBase, carried: BlockArgument, known: Known) -> Sum | None:
    found, terms, wide = accumulation_of(loop, carried), list[_Term](), list[Operation]()
    if found is None or len(found.values) > len(found.steps) + 1:
        return None
    for link in found.steps:
        (position,) = (at for at, value in enumerate(link.inputs) if value in found.values)
        addends = [value for at, value in enumerate(link.inputs) if at != position]
        if link.opcode is o.Add:
            factors, product = _factors(*addends)
        elif narrow := _float_factors(link, addends):
            factors, product = narrow
        else:
            return None
        terms.append(
            _Term(link, position, factors, tuple(signed_range(e, known=known) for e in factors))
        )
        wide += [link, *product]
    return Sum(tuple(terms), tuple(wide))


def _float_factors(
    link: Primitive, addends: Sequence[SSAValue]
) -> tuple[tuple[SSAValue, ...], list[Operation]] | None:
    """Those of bf16, if the op may add their product in any order, and without rounding it."""
    if link.opcode not in (o.FAdd, o.Fma) or link.kind is not f32 or "reassoc" not in link.flags:
        return None
    product = producer(addends[0], o.FMul) if link.opcode is o.FAdd else None
    if product and not (product.result.has_one_use() and "contract" in product.flags & link.flags):
        return None
    wide = product.inputs if product else addends
    extensions = [op for value in wide if (op := producer(value, o.FExt))]
    factors = tuple(op.inputs[0] for op in extensions if kind_of(op.inputs[0]) is bf16)
    ops = [*filter(None, [product]), *extensions]
    is_observed = any(op.flags & o.ENVIRONMENT_FLAGS for op in (link, *ops))
    return None if len(factors) < len(wide) or is_observed else (factors, [*ops])


def _factors(addend: SSAValue) -> tuple[tuple[SSAValue, ...], list[Operation]]:
    widened = producer(addend, o.SExt, o.ZExt)
    product = producer(widened.inputs[0] if widened else addend, o.Mul)
    if product is None or not product.result.has_one_use():
        return (addend,), []
    keeps_sign = widened and (widened.opcode is o.SExt or is_nonnegative(product.result))
    is_exact = widened is None or (keeps_sign and never_wraps(product, signed=True))
    return (product.inputs, [product]) if is_exact else ((addend,), [])
