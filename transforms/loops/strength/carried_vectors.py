"""Keeps in vector registers what a loop would otherwise move into one on every trip."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import affine_in, is_invariant
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.simplify.forwarding import forward_stores, forwardings
from vdialects.transforms.rewriting.editing import replace, users


def index_step(b: Builder, loop: vloop.ForOp | vloop.VectorLoopOp, bits: int) -> SSAValue:
    """A step may be negative, but a count may not."""
    if isinstance(loop, vloop.ForOp):
        return b.resize(loop.step, bits, signed=True)
    return b.resize(loop.count, bits, signed=False)


def carry_ramps(loop: vloop.ForOp | vloop.VectorLoopOp, takes_scalars: bool) -> None:
    """An invariant vector plus a splat that grows with the index becomes a vector that grows.

    Where an addition `takes_scalars`, that only pays if it spares a multiplication.
    """
    polynomials, ramps = Polynomials(), dict[object, tuple[Polynomial, SSAValue]]()
    for op in ops_of(loop.body):
        if not isinstance(op, Primitive) or op.opcode is not o.Add or op.passthrough is not None:
            continue
        for fixed, moving in (op.inputs, op.inputs[::-1]):
            splat = producer(moving, o.Splat)
            affine = affine_in(loop, polynomials.of(splat.inputs[0])) if splat else None
            if affine is None or not affine.stride.terms or not is_invariant(fixed, loop):
                continue
            if takes_scalars and affine.stride.constant:
                continue
            if (fixed, affine.stride) not in ramps:
                made = _ramp(loop, fixed, affine.base, affine.stride)
                ramps[fixed, affine.stride] = affine.base, made
            base, ramp = ramps[fixed, affine.stride]
            if (ahead := affine.base - base).terms:
                outside = Builder.before(loop)
                ramp = Builder.before(op)(
                    o.Add(ramp, outside(o.Splat(ahead.build(outside)), op.kind))
                )
            replace(op, [ramp])
            break


def _ramp(
    loop: vloop.ForOp | vloop.VectorLoopOp, fixed: SSAValue, base: Polynomial, stride: Polynomial
) -> SSAValue:
    b, kind = Builder.before(loop), kind_of(fixed)
    step = stride.build(b)
    first = b(o.Add(base.build(b), o.Mul(b.resize(loop.start, kind.bits, signed=False), step)))
    ramp = surgery.add_carried(loop, b(o.Add(fixed, b(o.Splat(first), kind))))
    b = Builder.before(loop.terminator)
    distance = b(o.Mul(index_step(b, loop, kind.bits), step))
    surgery.set_next(loop, ramp, b(o.Add(ramp, b(o.Splat(distance), kind))))
    return ramp


def carry_previous_vectors(loop: vloop.ForOp) -> None:
    """A lane that the next trip slides into a vector stays in the vector that it comes from."""
    for position, (carried, following) in enumerate(zip(loop.carried, loop.terminator.values)):
        lane, readers = producer(following, o.Extract), users(carried)
        if lane is None or not is_invariant(lane.inputs[1], loop) or loop.exits:
            continue
        if readers and all(
            producer(op.results[0] if op.results else None, o.SlideIn) for op in readers
        ):
            (vector, last), kind = lane.inputs, kind_of(carried)
            first = Builder.before(loop)(o.Splat(loop.inits[position]), kind_of(vector))
            previous = surgery.add_carried(loop, first)
            surgery.set_next(loop, previous, vector)
            inside, after = Builder(loop.body, loop.body.first_op), Builder.after(loop)
            carried.replace_all_uses_with(inside(o.Extract(previous, last), kind))
            loop.results[position].replace_all_uses_with(
                after(o.Extract(loop.results[-1], last), kind)
            )


def carry_stored_vectors(loop: vloop.ForOp) -> None:
    """A vector that the next trip would load again does not wait for its store."""
    if constant_of(loop.step) in (None, 1):
        return
    if pairs := [pair for pair in forwardings(loop) if pair[0].op.kind.is_vector]:
        surgery.guard(loop)
        forward_stores(loop, pairs)
