"""Makes a loop over compound values count their elements, so that its own mask covers them."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.loops.surgery import move_body
from vdialects.transforms.rewriting.editing import erase_dead, nested_ops, replace


def count_elements(loop: vloop.VectorLoopOp, fields: int) -> vloop.VectorLoopOp:
    """The new loop is right only under a tail that fills every trip but the last."""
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
