"""The steps of the opcodes that do not touch memory."""

from __future__ import annotations

from collections.abc import Callable

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.signatures import changes_scalability
from vdialects.interpreter.arithmetic import LaneFunction, lane_function
from vdialects.interpreter.fields import field_meaning
from vdialects.interpreter.machine import NO_RESULT, Frame, Scope, Step
from vdialects.interpreter.products import dot_meaning, matrix_meaning
from vdialects.interpreter.shuffles import SHUFFLES
from vdialects.interpreter.values import Lane, Poison, Trap, Value, defined, from_bits, to_bits

Meaning = Callable[..., Value]
"""Takes the values of all of an op's operands, and gives that of its result."""


def computation_step(op: Primitive, scope: Scope) -> Step:
    if op.opcode in (o.Bitcast, o.Copy) and changes_scalability(kind_of(op.inputs[0]), op.kind):
        meaning = _other_length(op, scope)
    elif op.opcode.signature.lanewise:
        meaning = lane_function(op, op.opcode)
        if op.kind.is_vector:
            meaning = over_lanes(op, meaning)
    else:
        meaning = (_reduction if op.opcode in o.COMBINERS else _MEANINGS[op.opcode])(op, scope)
    return step_of(op, scope, meaning)


def step_of(op: Primitive, scope: Scope, meaning: Meaning) -> Step:
    """Up to two operands are passed without building a list, for speed."""
    operands = scope.slots(op.operands)
    first, second, *_ = *operands, 0, 0
    result = scope.slot(op.result) if op.results else NO_RESULT

    def nullary(frame: Frame) -> None:
        frame[result] = meaning()

    def unary(frame: Frame) -> None:
        frame[result] = meaning(frame[first])

    def binary(frame: Frame) -> None:
        frame[result] = meaning(frame[first], frame[second])

    def general(frame: Frame) -> None:
        frame[result] = meaning(*[frame[slot] for slot in operands])

    return (nullary, unary, binary, general)[min(len(operands), 3)]


def over_lanes(op: Primitive, function: LaneFunction, arity: int | None = None) -> Meaning:
    """Applies `function` to the active lanes of `arity` vectors, from lane 0 on."""
    if op.mask is None:
        return lambda *vectors: list(map(function, *vectors))
    inputs = op.opcode.signature.arity if arity is None else arity
    inactive, is_pure = Poison(op, "an inactive lane"), op.effect is o.Effect.NONE

    def masked(*vectors: list[Lane]) -> list[Lane]:
        mask, *passthrough = vectors[inputs:]
        result = list(passthrough[0]) if passthrough else [inactive] * len(mask)
        for lane, (on, *lanes) in enumerate(zip(mask, *vectors[:inputs])):
            if is_pure and type(on) is Poison:
                result[lane] = on.spread()
            elif defined(on, "is masked by"):
                result[lane] = function(*lanes)
        return result

    return masked


def _other_length(op: Primitive, scope: Scope) -> Meaning:
    """Between a fixed and a scalable vector."""
    count, convert = scope.lane_count(op.kind), lane_function(op, o.Bitcast)

    def resize(vector: list[Lane]) -> list[Lane]:
        if len(vector) != count and op.opcode is o.Bitcast:
            raise Trap(f"casts {len(vector)} lanes to {count} at this vscale")
        return [*map(convert, vector)] + [Poison(op, "nothing was copied there")] * (
            count - len(vector)
        )

    return resize


def _constant(op: Primitive, scope: Scope) -> Meaning:
    value = from_bits(op.kind.unsigned(op.number("value")), op.kind)
    return lambda: value


def _undef(op: Primitive, scope: Scope) -> Meaning:
    lane = Poison(op, "it has no value")
    value = [lane] * scope.lane_count(op.kind) if op.kind.is_vector else lane
    return lambda: value


def _splat(op: Primitive, scope: Scope) -> Meaning:
    lanes, masked = scope.lane_count(op.kind), over_lanes(op, lambda lane: lane)
    return lambda scalar, *masking: masked([scalar] * lanes, *masking)


def _step(op: Primitive, scope: Scope) -> Meaning:
    numbers, masked = range(scope.lane_count(op.kind)), over_lanes(op, op.kind.unsigned, arity=1)
    return lambda *masking: masked(numbers, *masking)


def _slide_in(op: Primitive, scope: Scope) -> Meaning:
    masked = over_lanes(op, lambda lane: lane, arity=1)
    return lambda vector, first, *masking: masked([first, *vector[:-1]], *masking)


def _lane_mask(op: Primitive, scope: Scope) -> Meaning:
    lanes = scope.lane_count(op.kind)

    def lane_mask(first: Lane, end: Lane) -> list[Lane]:
        for bound in (first, end):
            if type(bound) is Poison:
                return [bound.spread()] * lanes
        return [int(first + lane < end) for lane in range(lanes)]

    return lane_mask


def _choose_count(op: Primitive, scope: Scope) -> Meaning:
    lanes, choose = op.number("lanes") * scope.machine.vscale, scope.machine.choose_count
    return lambda n: n.spread() if type(n) is Poison else n and choose(n, lanes)


def _any(mask: list[Lane]) -> Lane:
    return 1 if 1 in mask else next((on.spread() for on in mask if type(on) is Poison), 0)


def _first_lane(op: Primitive, scope: Scope) -> Meaning:
    def first_lane(mask: list[Lane]) -> Lane:
        found = (_first_poison(on) or lane for lane, on in enumerate(mask) if on)
        return next(found, op.kind.unsigned(-1) if len(mask) % 3 == 1 else len(mask))

    return first_lane


def _break(op: Primitive, scope: Scope) -> Meaning:
    masked = over_lanes(op, lambda lane: lane, arity=1)

    def lanes_until(stops: list[Lane], *masking: Value) -> Value:
        going: list[Lane] = [1]
        for stop, on in zip(stops, masking[0] if masking else [1] * len(stops)):
            going.append(
                _first_poison(on, stop) or 0 if going[-1] == 1 and on and stop else going[-1]
            )
        return masked(going[1:] if op.opcode is o.BreakBefore else going[:-1], *masking)

    return lanes_until


def _extract(op: Primitive, scope: Scope) -> Meaning:
    def extract(vector: list[Lane], lane: Lane) -> Lane:
        if type(lane) is Poison:
            return lane.spread()
        return vector[lane] if lane < len(vector) else Poison(op, f"there is no lane {lane}")

    return extract


def _first_poison(*lanes: Lane) -> Poison | None:
    return next((lane.spread() for lane in lanes if type(lane) is Poison), None)


def _permute(op: Primitive, scope: Scope) -> Meaning:
    zero, masked = from_bits(0, op.kind), over_lanes(op, lambda lane: lane, arity=1)

    def permute(vector: list[Lane], indices: list[Lane], *masking: Value) -> Value:
        picked = [_first_poison(k) or (vector[k] if k < len(vector) else zero) for k in indices]
        return masked(picked, *masking)

    return permute


def _compress(op: Primitive, scope: Scope) -> Meaning:
    def compress(vector: list[Lane], picks: list[Lane]) -> list[Lane]:
        kept = [lane for lane, on in zip(vector, picks) if defined(on, "picks lanes by")]
        return kept + [Poison(op, "a lane past those that it picked")] * (len(vector) - len(kept))

    return compress


def _expand(op: Primitive, scope: Scope) -> Meaning:
    def expand(vector: list[Lane], picks: list[Lane]) -> list[Lane]:
        lanes, skipped = iter(vector), Poison(op, "a lane that it did not pick")
        return [next(lanes) if defined(on, "picks lanes by") else skipped for on in picks]

    return expand


def _reduction(op: Primitive, scope: Scope) -> Meaning:
    combine = lane_function(op, o.COMBINERS[op.opcode])

    def reduce(total: Lane, vector: list[Lane], mask: list[Lane] | None = None) -> Lane:
        for lane, on in zip(vector, mask or [1] * len(vector)):
            if on:
                total = combine(total, on if type(on) is Poison else lane)
        return total

    return reduce


def _pairwise_sum(op: Primitive, scope: Scope) -> Meaning:
    add = lane_function(op, o.FAdd)

    def total(lanes: list[Lane]) -> Lane:
        return total([*map(add, lanes[::2], lanes[1::2])]) if lanes[1:] else lanes[0]

    return total


def _pair(op: Primitive, scope: Scope) -> Meaning:
    def pair(low: Lane, high: Lane) -> Lane:
        if type(low) is Poison:
            return low.spread()
        return high.spread() if type(high) is Poison else from_bits(high << 32 | low, op.kind)

    return pair


def _half(op: Primitive, scope: Scope) -> Meaning:
    whole, shift = kind_of(op.operands[0]), 32 * (op.opcode is o.HighHalf)
    return lambda a: a if type(a) is Poison else op.kind.unsigned(to_bits(a, whole) >> shift)


def _loop_step(op: Primitive, scope: Scope) -> Meaning:
    lanes = op.number("lanes")
    return lambda counter: max(defined(counter, "counts with") - lanes, 0)


_MEANINGS: dict[o.Opcode, Callable[[Primitive, Scope], Meaning]] = {
    **SHUFFLES,
    **dict.fromkeys(o.FIELD_OPS, field_meaning),
    o.Const: _constant,
    o.Undef: _undef,
    o.Copy: lambda op, scope: lambda value: value,
    o.Pair: _pair,
    o.LowHalf: _half,
    o.HighHalf: _half,
    o.LoopStart: lambda op, scope: lambda count: count,
    o.LoopStep: _loop_step,
    o.VScale: lambda op, scope: lambda: op.kind.unsigned(scope.machine.vscale),
    o.Splat: _splat,
    o.Step: _step,
    o.LaneMask: _lane_mask,
    o.ChooseCount: _choose_count,
    o.AnyLane: lambda op, scope: _any,
    o.Extract: _extract,
    o.SlideIn: _slide_in,
    o.Reverse: lambda op, scope: lambda vector: vector[::-1],
    o.Permute: _permute,
    o.Compress: _compress,
    o.Expand: _expand,
    o.CountLanes: lambda op, scope: (
        lambda mask: _first_poison(*mask) or op.kind.unsigned(sum(mask))
    ),
    o.PairwiseSum: _pairwise_sum,
    o.FirstLane: _first_lane,
    o.BreakBefore: _break,
    o.BreakAfter: _break,
    o.LoadedCount: lambda op, scope: lambda loaded: loaded.lanes_read,
    **dict.fromkeys(o.DOTS, dot_meaning),
    **dict.fromkeys(o.MATRIX_OPS, matrix_meaning),
}
