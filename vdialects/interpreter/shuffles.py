"""The meanings of the opcodes that move lanes by a fixed pattern."""

from __future__ import annotations

from collections.abc import Callable

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.interpreter.machine import Scope
from vdialects.interpreter.values import Lane, Poison, Value

Lanes = list[Lane]
Shuffle = Callable[[Primitive, Scope], Callable[..., Value]]


def _plain(function: Callable[..., Lanes]) -> Shuffle:
    return lambda op, scope: function


def _zipped(first: Lanes, second: Lanes) -> Lanes:
    return [lane for pair in zip(first, second) for lane in pair]


def _at_a_lane(function: Callable[..., Lanes]) -> Shuffle:
    """The last input is the number of a lane. The result is cut or filled to its length."""

    def meaning(op: Primitive, scope: Scope) -> Callable[..., Value]:
        count, missing = scope.lane_count(op.kind), Poison(op, "there is no such lane")

        def shuffle(*inputs: Value) -> Lanes:
            if type(lane := inputs[-1]) is Poison:
                return [lane.spread()] * count
            return (function(*inputs) + [missing] * count)[:count]

        return shuffle

    return meaning


def _splice(first: Lanes, second: Lanes, offset: int) -> Lanes:
    return first[offset:] + second if offset <= len(first) else []


def _insert(vector: Lanes, part: Lanes, first: int) -> Lanes:
    return vector[:first] + part + vector[first + len(part) :]


def _reinterpret(op: Primitive, scope: Scope) -> Callable[..., Value]:
    old, new = kind_of(op.inputs[0]).bits, op.kind.bits

    def joined(*parts: Lane) -> Lane:
        poison = next((part.spread() for part in parts if type(part) is Poison), None)
        return poison or sum(part << old * place for place, part in enumerate(parts))

    def parted(lane: Lane) -> Lanes:
        if type(lane) is Poison:
            return [lane.spread()] * (old // new)
        return [op.kind.unsigned(lane >> shift) for shift in range(0, old, new)]

    if new < old:
        return lambda vector: [part for lane in vector for part in parted(lane)]
    return lambda vector: [*map(joined, *[iter(vector)] * (new // old))]


def _rescale_mask(op: Primitive, scope: Scope) -> Callable[..., Value]:
    old, new = kind_of(op.inputs[0]).minimum_bits, op.kind.minimum_bits
    if new < old:
        return lambda mask: mask[:: old // new]
    return lambda mask: [on for first in mask for on in (first, *[0] * (new // old - 1))]


SHUFFLES: dict[o.Opcode, Shuffle] = {
    o.Concat: _plain(lambda low, high: low + high),
    o.SplitLow: _plain(lambda vector: vector[: len(vector) // 2]),
    o.SplitHigh: _plain(lambda vector: vector[len(vector) // 2 :]),
    o.ZipLow: _plain(lambda a, b: _zipped(a, b)[: len(a)]),
    o.ZipHigh: _plain(lambda a, b: _zipped(a, b)[len(a) :]),
    o.UnzipEven: _plain(lambda a, b: (a + b)[::2]),
    o.UnzipOdd: _plain(lambda a, b: (a + b)[1::2]),
    o.Reinterpret: _reinterpret,
    o.RescaleMask: _rescale_mask,
    o.EvenLanes: _plain(lambda vector: vector[::2]),
    o.OddLanes: _plain(lambda vector: vector[1::2]),
    o.Interleave: _plain(_zipped),
    o.Splice: _at_a_lane(_splice),
    o.Insert: _at_a_lane(lambda vector, scalar, lane: _insert(vector, [scalar], lane)),
    o.InsertVector: _at_a_lane(_insert),
    o.ExtractVector: _at_a_lane(lambda vector, first: vector[first:]),
}
