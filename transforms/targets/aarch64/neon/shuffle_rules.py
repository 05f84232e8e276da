"""Selects what makes vectors, takes them apart and moves their lanes."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.fields import pattern_of
from vdialects.dialects.isa.neon import neon
from vdialects.dialects.kinds import Kind, bank_of, i8, integer, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.known_lanes import KNOWABLE, known_lanes
from vdialects.transforms.rewriting.patterns import Rules, c, x, y
from vdialects.transforms.target.lane_masks import as_data
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.aarch64.neon.constants import constant, splat
from vdialects.transforms.targets.aarch64.neon.views import (
    as_bytes,
    filled,
    fills_register,
    lane_count,
    on_lanes,
    register_bits,
)

CONSTANTS = rule = Rules(only=on_lanes)


@rule.on(*(opcode() for opcode in KNOWABLE), when=lambda kind: kind.is_vector)
def _known(op: Primitive) -> Term | None:
    lanes = known_lanes(op.result)
    return None if lanes is None else constant(lanes, as_data(op.result))


RULES = rule = Rules(only=on_lanes)
rule(o.FieldMask(), lambda op: constant([-on for on in pattern_of(op)], as_data(op.result)))
rule(o.Splat(o.Extract(x, c)), neon.dup_lane(x, lane=c))
rule(o.Splat(x), lambda op, x: splat(x, as_data(op.result)))


def _is_general(scalar: SSAValue) -> bool:
    return kind_of(scalar).is_integer and bank_of(scalar) != "fpr"


@rule.on(o.Extract(x, c))
def _extract(op: Primitive, x: SSAValue, c: int) -> Term:
    return (neon.umov if _is_general(op.result) else neon.dup_out)(x, lane=c, kind=kind_of(x))


def _inserted(vector: SSAValue | Term, scalar: SSAValue, lane: int) -> Term:
    return (neon.ins if _is_general(scalar) else neon.ins_lane)(vector, scalar, lane=lane)


rule(o.Insert(x, y, c), lambda x, y, c: _inserted(x, y, c))


@rule.on(o.SlideIn())
def _from_scalars(op: Primitive, kind: Kind) -> Term | None:
    """Scalars that slide into nothing go straight to their lanes."""
    scalars = [op.inputs[1]]
    while link := producer(op.inputs[0], o.SlideIn):
        scalars.append((op := link).inputs[1])
    if not producer(op.inputs[0], o.Undef):
        return None
    vector = splat(scalars[0], kind)
    for lane, scalar in enumerate(scalars[1 : lane_count(kind)], 1):
        vector = vector if producer(scalar, o.Undef) else _inserted(vector, scalar, lane)
    return vector


def _spliced(first: SSAValue | Term, second: SSAValue, skipped: int, kind: Kind) -> Term:
    return neon.ext(first, second, imm=skipped * kind.element_bytes, kind=as_bytes(kind))


@rule.on(o.SlideIn(x, y))
def _slide_in(x: SSAValue, y: SSAValue, kind: Kind) -> Term:
    last, taken = register_bits(kind) // kind.bits - 1, producer(y, o.Extract)
    is_last = taken and kind_of(taken.inputs[0]) is kind and constant_of(taken.inputs[1]) == last
    return _spliced(taken.inputs[0] if taken and is_last else splat(y, kind), x, last, kind)


rule(o.Splice(x, y, c), lambda x, y, c, kind: _spliced(x, y, c, kind))
for opcode, name in {
    o.ZipLow: "zip1",
    o.ZipHigh: "zip2",
    o.UnzipEven: "uzp1",
    o.UnzipOdd: "uzp2",
}.items():
    rule(opcode(x, y), neon[name](x, y))


def _halves_as_lanes(whole: SSAValue) -> Kind:
    bits = as_data(whole).minimum_bits
    return filled(integer(bits // 2), max(bits, 64))


rule(o.SplitLow(x), x)
rule(o.SplitHigh(x), lambda x: neon.dup_lane(x, lane=1, kind=_halves_as_lanes(x)))
rule(o.Concat(x, o.Undef()), x)
rule(o.Concat(x, y), lambda op, x, y: neon.zip1(x, y, kind=_halves_as_lanes(op.result)))


def _in_order(x: SSAValue, order: Sequence[int], kind: Kind) -> SSAValue | Term:
    """A lane that the vector lacks gives zero."""
    count, size = lane_count(kind), kind.element_bytes
    lanes, order = range(count), list(order)
    if order == list(lanes):
        return x
    for bits, row in ((16, neon.rev16), (32, neon.rev32), (64, neon.rev64)):
        if bits > kind.bits and order == [lane ^ bits // kind.bits - 1 for lane in lanes]:
            return row(x)
    for odd, row in enumerate((neon.trn1, neon.trn2)):
        if order == [lane & ~1 | odd for lane in lanes]:
            return row(x, x)
    if order[0] in lanes and order == order[:1] * count:
        return neon.dup_lane(x, lane=order[0])
    if fills_register(kind) and order == [(order[0] + lane) % count for lane in lanes]:
        return _spliced(x, x, order[0], kind)
    sources = [lane * size + at if lane in lanes else -1 for lane in order for at in range(size)]
    return neon.tbl(x, constant(sources, i8), kind=as_bytes(kind))


rule(o.Reverse(x), lambda x, kind: _in_order(x, range(lane_count(kind))[::-1], kind))


@rule.on(o.Swizzle(x))
def _swizzle(op: Primitive, x: SSAValue, kind: Kind) -> SSAValue | Term:
    order = pattern_of(op)
    starts = range(0, lane_count(kind), len(order))
    return _in_order(x, [start + field for start in starts for field in order], kind)


@rule.on(o.Permute(x, y))
def _permute(s: Selector, x: SSAValue, y: SSAValue, kind: Kind) -> SSAValue | Term:
    """The table takes bytes, so each index becomes the numbers of its lane's bytes."""
    if (order := known_lanes(y)) is not None:
        return _in_order(x, order, kind)
    if (size := kind.element_bytes) > 1:
        words = filled(integer(min(kind.bits, 32)), register_bits(kind))
        repeated = neon.trn1(y, y, kind=words) if size == 8 else y
        y = s(neon.mla(constant(range(size), i8), repeated, constant([size], i8)), words)
    return neon.tbl(x, y, kind=as_bytes(kind))
