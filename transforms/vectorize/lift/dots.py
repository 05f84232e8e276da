"""Finds sums of narrow values or of their products, which targets may add in groups of lanes."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.ir import BlockArgument, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.ranges import fits, is_nonnegative, never_wraps
from vdialects.transforms.loops.surgery import position_of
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
        fitting = (
            s
            for s in shapes
            if (widest <= s.input_bits or s is COUNT)
            and (
                s.input_bits < bits <= s.sum_bits
                or (multiplies and s.input_bits == s.sum_bits == bits)
            )
        )
        return next((s for s in fitting if all(term.opcode_for(s) for term in self.terms)), None)

    def rewrite(self, shape: DotShape) -> None:
        for term in self.terms:
            b, opcode = Builder.before(term.link), term.opcode_for(shape)
            assert opcode is not None
            signed = opcode is o.SDot
            first, *rest = (b.resize(v, shape.input_bits, signed=signed) for v in term.factors)
            second = rest[0] if rest else b(1, kind_of(first))
            replace(term.link, [b(opcode(term.link.operands[term.total_position], first, second))])


def find_sum(loop: vloop.ForOp, carried: BlockArgument) -> Sum | None:
    terms, wide = list[_Term](), list[Operation]()
    value: SSAValue = carried
    while (use := value.get_unique_use()) and use.operation is not loop.terminator:
        link = use.operation
        if (
            not isinstance(link, Primitive)
            or link.opcode is not o.Add
            or link.parent is not loop.body
        ):
            return None
        factors, product = _factors(link.operands[1 - use.index])
        terms.append(_Term(link, use.index, factors))
        wide += [link, *product]
        value = link.result
    is_closed = use is not None and use.index == position_of(loop, carried)
    return Sum(tuple(terms), tuple(wide)) if terms and is_closed else None


def _factors(addend: SSAValue) -> tuple[tuple[SSAValue, ...], list[Operation]]:
    widened = producer(addend, o.SExt, o.ZExt)
    product = producer(widened.inputs[0] if widened else addend, o.Mul)
    if product is None or not product.result.has_one_use():
        return (addend,), []
    is_exact = widened is None or (
        never_wraps(product, signed=True)
        and (widened.opcode is o.SExt or is_nonnegative(product.result))
    )
    return (product.inputs, [product]) if is_exact else ((addend,), [])
