"""The `vd-fold-tail` pass."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.fields import RECORD_SIZES
from vdialects.dialects.functions import Form
from vdialects.dialects.kinds import i32, kind_of
from vdialects.dialects.numbers import NUMBER_TYPES, number_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.nest import loops_in
from vdialects.transforms.loops.simplify.control import remove_unused
from vdialects.transforms.loops.surgery import move_body
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import erase_dead, nested_ops, replace
from vdialects.transforms.rewriting.xdsl_patterns import Restructuring
from vdialects.transforms.target.target import Target
from vdialects.transforms.vectorize.folding.tail_forms import fold_known_count, fold_single_trip

FIELDS = "vd.fields"
"""On a vector loop: its values have this many lanes for each index. Their count cannot wrap."""


@dataclass(frozen=True)
class FoldTail(FunctionPass):
    """Gives each `vloop.vector` the target's way to run fewer lanes at the end of its range."""

    name = "vd-fold-tail"
    takes = Form.STRUCTURED
    needs_loops = True

    def run(self, function: FuncOp, target: Target) -> None:
        pattern = FoldLoopTail(target)
        for loop in filter(pattern.matches, reversed(loops_in(function))):
            pattern.restructure(loop)
        remove_unused(function)


class FoldLoopTail(Restructuring):
    """Turns one `vloop.vector` into the loops that the target runs it as."""

    def __init__(self, target: Target) -> None:
        self.target = target

    def matches(self, op: Operation) -> bool:
        return isinstance(op, vloop.VectorLoopOp)

    def restructure(self, op: Operation) -> None:
        assert isinstance(op, vloop.VectorLoopOp)
        vectors, loop = self.target.vectors, _in_elements(_with_wide_index(op), self.target)
        if vectors.are_scalable and fold_known_count(loop, vectors):
            return
        if not (vectors.prefers_whole and fold_single_trip(loop, vectors)):
            vectors.tail.fold(loop)


def _with_wide_index(loop: vloop.VectorLoopOp) -> vloop.VectorLoopOp:
    """A narrow one may not even hold the number of lanes."""
    kind, b = kind_of(loop.index), Builder.before(loop)
    if kind.bits >= i32.bits:
        return loop
    start, end = (b(o.ZExt(bound), i32) for bound in (loop.start, loop.end))
    wide = b.insert(vloop.VectorLoopOp(start, end, loop.lanes, loop.inits))
    wide.attributes |= loop.attributes
    with b.inside(wide.body):
        index, count = (b(o.Trunc(each, flags={"nuw"}), kind) for each in (wide.index, wide.count))
    move_body(loop.body, wide.body, [index, count, wide.active, *wide.carried])
    replace(loop, wide.results)
    return wide


def _in_elements(loop: vloop.VectorLoopOp, target: Target) -> vloop.VectorLoopOp:
    """A loop over compound values counts their elements, so that its own mask covers them."""
    given = loop.attributes.get(FIELDS)
    fields = number_of(given) if isinstance(given, NUMBER_TYPES) else 0
    if fields not in RECORD_SIZES or not target.vectors.tail.fills_trips:
        return loop
    b = Builder.before(loop)
    start, end = (_scaled(b, bound, fields) for bound in (loop.start, loop.end))
    scaled = b.insert(vloop.VectorLoopOp(start, end, loop.lanes.times(fields), loop.inits))
    scaled.attributes |= loop.attributes
    in_elements: dict[SSAValue, SSAValue] = {loop.index: scaled.index, loop.count: scaled.count}
    ops = [op for op in nested_ops(loop) if isinstance(op, Primitive)]
    for op in reversed(ops):
        if op.opcode is o.LaneMask and op.kind is kind_of(scaled.active):
            if constant_of(op.inputs[0]) == 0 and _factors(op.inputs[1]) == (loop.count, fields):
                replace(op, [scaled.active])
        elif op.opcode is o.Mul and (product := _factors(op.result)):
            value, factor = product
            if value in in_elements and factor % fields == 0:
                replace(op, [_scaled(Builder.before(op), in_elements[value], factor // fields)])
    with b.inside(scaled.body):
        index, count = (b(o.LShr(each, fields.bit_length() - 1)) for each in in_elements.values())
        active = b(o.LaneMask(0, count), kind_of(loop.active))
    move_body(loop.body, scaled.body, [index, count, active, *scaled.carried])
    replace(loop, scaled.results)
    erase_dead(nested_ops(scaled))
    return scaled


def _scaled(b: Builder, value: SSAValue, factor: int) -> SSAValue:
    if (number := constant_of(value)) is not None:
        return b(number * factor, kind_of(value))
    return value if factor == 1 else b(o.Mul(value, factor))


def _factors(value: SSAValue) -> tuple[SSAValue, int] | None:
    product = producer(value, o.Mul)
    factor = constant_of(product.inputs[1]) if product else None
    return (product.inputs[0], factor) if product and factor else None
