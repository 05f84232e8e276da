"""Builds one use of an intrinsic: hands the arguments to its formula, and shapes the result."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, i1, i64, kind_of, scalable
from vdialects.dialects.opcodes import Term
from vdialects.frontend.c.sve.rows import Element, Formula, Intrinsic, Slot, row

SEGMENT_BITS = 128
"""Indexed and replicating intrinsics work within blocks of this size."""


class Site:
    """What a formula builds with. Calling it gives the value of a term."""

    ffr: SSAValue
    """The first-fault register, for a row that has it."""

    def __init__(
        self, builder: Builder, intrinsic: Intrinsic, vscale_bits: int, pointer: Kind
    ) -> None:
        self.pointer = pointer
        self.builder, self._intrinsic, self._vscale_bits = builder, intrinsic, vscale_bits
        self.element, self.other = intrinsic.element, intrinsic.other
        self.kind = self.vector_of(self.element)
        self.integers = self.kind.as_integer
        self.bits, self.is_signed = self.element.bits, self.element.is_signed
        self.has_splat = any(it.shape == "splat" for it in intrinsic.parameters)
        self.svbool = self._mask_for(8)

    def __call__(self, expression: Expression, kind: Kind | None = None) -> SSAValue:
        return self.builder(expression, kind)

    def vector_of(self, element: Element) -> Kind:
        return element.kind.with_lanes(scalable(self._vscale_bits // element.bits))

    def _mask_for(self, bits: int) -> Kind:
        return i1.with_lanes(scalable(self._vscale_bits // bits))

    def by_type(self, signed: Any, unsigned: Any, floating: Any = None) -> Any:
        return floating if self.kind.is_float else signed if self.is_signed else unsigned

    def count(self, kind: Kind | None = None) -> SSAValue:
        """The number of lanes."""
        return self.builder.lane_count((kind or self.kind).vector_lanes, i64)

    def splat(self, scalar: Expression) -> SSAValue:
        value = self(scalar)
        return self(o.Splat(value, mask=None), kind_of(value).with_lanes(self.kind.lanes))

    def steps(self, kind: Kind | None = None) -> SSAValue:
        return self(o.Step(mask=None), (kind or self.kind).as_integer)

    def first_lanes(self, count: Expression, kind: Kind | None = None) -> SSAValue:
        return self(o.LaneMask(0, self(count, i64)), (kind or self.kind).condition)

    def resize(self, value: Expression, bits: int, *, signed: bool = False) -> SSAValue:
        return self.builder.resize(self(value), bits, signed=signed)

    def view(self, value: Expression, kind: Kind) -> SSAValue:
        """The same register with other lanes."""
        value = self(value, kind)
        if kind.is_mask and kind_of(value) is not kind:
            return self(o.RescaleMask(value), kind)
        return self.builder.reinterpret(value, kind)

    def on_whole_segments(self, term: Callable[..., Term], *vectors: SSAValue) -> Expression:
        """For an op whose types must show whole segments. The result is like the first vector."""
        if self._vscale_bits == SEGMENT_BITS:
            return term(*vectors)
        doubled = (
            (it, kind_of(it).with_lanes(kind_of(it).vector_lanes.times(2))) for it in vectors
        )
        return o.SplitLow(self(term(*(self(o.Concat(it, it), kind) for it, kind in doubled))))

    def build(self, arguments: Sequence[Any]) -> list[SSAValue]:
        """An argument is a number, or the list of its values. Any past the parameters are added."""
        intrinsic = self._intrinsic
        given = [*map(self._given, intrinsic.parameters, arguments)]
        result = intrinsic.row.formula(self, *given, *(it[0] for it in arguments[len(given) :]))
        match slot := intrinsic.result:
            case Slot("void"):
                if result is not None:
                    self.builder.op(result)
                return []
            case Slot("vector", Element() as element):
                parts = result if slot.parts > 1 else [result]
                return [self.view(part, self.vector_of(element)) for part in parts]
            case Slot("pg"):
                return [self.view(self(result, self._mask_for(intrinsic.lane_bits)), self.svbool)]
            case Slot("svbool"):
                return [self.view(result, self.svbool)]
            case _:
                return [self(result, slot.element.kind if slot.element else i1)]

    def _given(self, slot: Slot, argument: Any) -> Any:
        if slot.shape == "#" or slot.parts > 1:
            return argument
        if slot.shape == "splat" and slot.element:
            return self(o.Splat(argument[0]), self.vector_of(slot.element))
        if slot.shape == "pg":
            return self.view(argument[0], self._mask_for(self._intrinsic.lane_bits))
        return argument[0]


def predicated(name: str, elements: Any, signature: str, formula: Formula, **options: Any) -> None:
    """The `_x`, `_z` and `_m` forms of a formula, which runs under their predicate.

    The last keeps the first operand in the inactive lanes, or has one more for that if it is unary.
    """
    result, _, parameters = signature.partition("(")

    def active(s: Site, pg: SSAValue, *operands: Any) -> SSAValue:
        s.builder.mask = pg
        value = s(formula(s, *operands), s.kind)
        s.builder.mask = None
        return value

    def merged(s: Site, old: Expression, pg: SSAValue, *operands: Any) -> Expression:
        new = active(s, pg, *operands)
        return o.Select(pg, new, s.view(old, kind_of(new)))

    def add(form: str, leading: str, whole: Formula) -> None:
        row(f"{name}_{form}", elements, f"{result}({leading}, {parameters}", whole, **options)

    def unspecified(s: Site, pg: SSAValue, *operands: Any) -> Expression:
        """Beside a scalar, other compilers keep the float operand. Arm's own library needs that."""
        if s.kind.is_float and len(operands) == 2 and s.has_splat:
            return merged(s, operands[0], pg, *operands)
        return active(s, pg, *operands)

    add("x", "pg", unspecified)
    add("z", "pg", lambda s, *operands: merged(s, 0, *operands))
    if "," in parameters:
        add("m", "pg", lambda s, pg, first, *others: merged(s, first, pg, first, *others))
    else:
        add("m", f"{result}, pg", merged)


def by_opcode(*opcodes: Any) -> Formula:
    """One for all elements, or else those for signed, unsigned and floating ones."""
    return lambda s, *operands: (s.by_type(*opcodes) if opcodes[1:] else opcodes[0])(*operands)


def in_each_segment(s: Site, vector: SSAValue, index: int) -> Expression:
    """Each lane gets that lane of its own segment."""
    kind = kind_of(vector)
    return o.Permute(vector, s(o.Or(o.And(s.steps(kind), -SEGMENT_BITS // kind.bits), index)))


def segment_lanes(element: Element) -> range:
    return range(SEGMENT_BITS // element.bits)
