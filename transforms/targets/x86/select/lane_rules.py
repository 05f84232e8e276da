"""Selects what makes vectors, takes them apart, reduces them, and moves them to and from memory."""

from __future__ import annotations

from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.avx import avx
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.rewriting.patterns import Rules, c, x, y
from vdialects.transforms.target.legality import on_vectors
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.x86.arithmetic import Operand, combine, constant, merging
from vdialects.transforms.targets.x86.select import lanes, mask_lanes, mask_registers, shuffles
from vdialects.transforms.targets.x86.select.addresses import address_of
from vdialects.transforms.targets.x86.views import (
    ELEMENTS,
    fills_register,
    has_avx512,
    lane_count,
    packed,
    view,
)

RULES = rule = Rules(only=on_vectors)


@rule.on(o.Splat(x))
def _splat(s: Selector, x: SSAValue, kind: Kind) -> Term:
    pattern = constant_of(x)
    return lanes.broadcast(s, x, kind) if pattern is None else constant(s, pattern, kind)


@rule.on(o.SlideIn(x, y))
def _slide_in(s: Selector, op: Primitive, x: SSAValue, y: SSAValue, kind: Kind) -> Operand:
    """As many slides as lanes are a vector made of scalars."""
    scalars, link = list[SSAValue](), op
    while link is not None and len(scalars) < lane_count(kind):
        scalars.append(link.inputs[1])
        link = producer(link.inputs[0], o.SlideIn)
    if len(scalars) == lane_count(kind):
        return lanes.build(s, scalars, kind)
    lane = producer(y, o.Extract)
    is_last = lane is not None and constant_of(lane.inputs[1]) == lane_count(kind) - 1
    if lane and is_last and kind_of(lane.inputs[0]) is kind and fills_register(kind):
        return lanes.slide_in(s, x, lane.inputs[0], kind)
    return lanes.slide_in(s, x, lanes.broadcast(s, y, kind), kind)


rule(o.Permute(x, y), lambda s, x, y, kind: lanes.permute(s, x, y, kind))
rule(o.Reverse(x), lambda s, x, kind: shuffles.in_order(s, x, range(lane_count(kind))[::-1], kind))
rule(o.Compress(x, y), avx.vpcompress(x, k=y, zero="z"), when=lambda s: has_avx512(s))
rule(o.Expand(x, y), avx.vpexpand(x, k=y, zero="z"))
rule(o.Extract(x, c), lambda s, x, c: lanes.extract(s, x, kind_of(x), c % lane_count(kind_of(x))))
rule(o.Extract(x, y), lambda s, x, y: lanes.extract_any(s, x, kind_of(x), _as_byte(s, y)))


def _as_byte(s: Selector, lane: SSAValue) -> SSAValue:
    return s.resize(lane, max(kind_of(lane).bits, 8), signed=False)


@rule.on(*(reduction(x, y) for reduction in o.COMBINERS))
def _reduce(s: Selector, op: Primitive, y: SSAValue) -> Term:
    """It starts from its identity and has no mask. The upper half folds onto the lower."""
    kind, vector = kind_of(y), y
    while lane_count(kind) > 1:
        bits = kind.minimum_bits // 2
        if bits >= 128:
            upper = lanes.take_part(s, vector, kind, bits, 1)
        elif bits >= 32:
            upper = (avx.vpermilps if kind.is_float else avx.vpshufd)(
                vector, imm=0xE if bits == 64 else 1
            )
        else:
            upper = avx.vpsrldq(vector, imm=bits // 8)
        kind = lanes.part_of(kind, bits)
        vector = s(combine(s, o.COMBINERS[op.opcode], vector, s(upper, kind), kind))
    return lanes.extract(s, vector, kind, 0)


def _whole(kind: Kind) -> str:
    return {32: "d", 64: "q"}.get(kind.minimum_bits, "ups")


@rule.on(o.Load(), merges=True)
def _load(s: Selector, op: Primitive, kind: Kind) -> Term:
    address = address_of(s, op.address)
    if "bits" in op.properties:
        row = avx.vpmovsx_m if "signed" in op.flags else avx.vpmovzx_m
        return row(**address, how=ELEMENTS[op.number("bits")] + ELEMENTS[kind.bits])
    if op.mask is None:
        return avx.vmov_m(**address, t=_whole(kind))
    if has_avx512(s):
        masking = merging(op) or {"k": op.mask, "zero": "z"}
        return avx.vmov_m(**address, **masking, t=f"dqu{kind.bits}")
    return avx.vmaskmov_m(mask_lanes.only_own_lanes(op.mask, kind), **address, t=packed(kind))


@rule.on(o.Store(x))
def _store(s: Selector, op: Primitive, x: SSAValue, kind: Kind) -> Term:
    address = address_of(s, op.address)
    if op.mask is None:
        return avx.vmov_store(x, **address, t=_whole(kind))
    if has_avx512(s):
        return avx.vmov_store(x, **address, k=op.mask, t=f"dqu{kind.bits}")
    mask = mask_lanes.only_own_lanes(op.mask, kind)
    return avx.vmaskmov_store(x, mask, **address, t=packed(kind))


def _each(s: Selector, op: Primitive) -> dict[str, Any]:
    kind, indices = op.kind, op.inputs[-1]
    if has_avx512(s):
        mask = op.mask or mask_registers.all_lanes(kind)
    else:
        mask = mask_lanes.only_own_lanes(op.mask or constant(s, -1, kind), kind)
    return {
        "c": mask,
        "base": op.address,
        "index": indices,
        "scale": op.number("scale"),
        "source": view(kind_of(indices)),
        "how": ELEMENTS[kind_of(indices).bits] + ELEMENTS[kind.bits],
    }


@rule.on(o.Gather(), merges=True)
def _gather(s: Selector, op: Primitive, kind: Kind) -> Term:
    row = avx.vpgather_k if has_avx512(s) else avx.vpgather
    return row(op.passthrough or constant(s, 0, kind), **_each(s, op))


rule(o.Scatter(x), lambda s, op, x: avx.vpscatter(x, **_each(s, op)))
