"""Finds sums of narrow values or of their products, which targets may add in groups of lanes."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.ir import BlockArgument, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.accumulation import accumulation_of
from vdialects.transforms.analysis.ranges import fits, is_nonnegative, never_wraps
from vdialects.transforms.rewriting.editing import replace
from vdialects.transforms.target.vectors import COUNT, DotShape


@dataclass(frozen=True)
class _Term:
    link: Primitive
    total_position: int
    factors: tuple[SSAValue, ...]
    """One or two."""

    def opcode_for(self, shape: DotShape) -> o.Opcode | None:
        for opcode in shape.opcodes:
            if all(fits(v, shape.input_bits, signed=opcode is o.SDot) for v in self.factors):
                return opcode
        return None


@dataclass(frozen=True)
class Sum:
    """A carried value that nothing but a row of additions reads."""

    terms: tuple[_Term, ...]
    wide_ops: tuple[Operation, ...]
    """Those that a dot product would make unnecessary."""

    def shape_for(self, shapes: tuple[DotShape, ...], widest: int) -> DotShape | None:
        """The inputs must fill the lanes, so they are no narrower than the rest of the loop."""
        bits = self.terms[0].link.kind.bits
        multiplies = all(len(term.factors) == 2 for term in self.terms)
        for shape in (each for each in shapes if widest <= each.input_bits or each is COUNT):
            is_level = multiplies and shape.input_bits == shape.sum_bits == bits
            suits = is_level or shape.input_bits < bits <= shape.sum_bits
            if suits and all(term.opcode_for(shape) for term in self.terms):
                return shape
        return None

    def rewrite(self, shape: DotShape) -> None:
        for term in self.terms:
            b, opcode = Builder.before(term.link), term.opcode_for(shape)
            assert opcode is not None
            signed = opcode is o.SDot
            first, *rest = (b.resize(v, shape.input_bits, signed=signed) for v in term.factors)
            second = rest[0] if rest else b(1, kind_of(first))
            replace(term.link, [b(opcode(term.link.operands[term.total_position], first, second))])


def find_sum(loop: vloop.ForOp, carried: BlockArgument) -> Sum | None:
    found, terms, wide = accumulation_of(loop, carried), list[_Term](), list[Operation]()
    if found is None or len(found.values) > len(found.steps) + 1:
        return None
    for link in found.steps:
        if link.opcode is not o.Add:
            return None
        position = link.operands[1] in found.values
        factors, product = _factors(link.operands[not position])
        terms.append(_Term(link, position, factors))
        wide += [link, *product]
    return Sum(tuple(terms), tuple(wide))


def _factors(addend: SSAValue) -> tuple[tuple[SSAValue, ...], list[Operation]]:
    widened = producer(addend, o.SExt, o.ZExt)
    product = producer(widened.inputs[0] if widened else addend, o.Mul)
    if product is None or not product.result.has_one_use():
        return (addend,), []
    keeps_sign = widened and (widened.opcode is o.SExt or is_nonnegative(product.result))
    is_exact = widened is None or (keeps_sign and never_wraps(product, signed=True))
    return (product.inputs, [product]) if is_exact else ((addend,), [])
