"""The meanings of the dot products and of the matrix ops."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.products import matrix_map, signs_of
from vdialects.interpreter.floats import fma
from vdialects.interpreter.machine import Scope
from vdialects.interpreter.values import Lane, Poison, Value, defined


def _adding(op: Primitive) -> Callable[[Lane, Lane, Lane], Lane]:
    """Adds one product to one sum."""
    narrow, wide = kind_of(op.inputs[1]), op.kind
    left, right = (narrow.signed if signed else narrow.unsigned for signed in signs_of(op))

    def add(total: Any, a: Any, b: Any) -> Lane:
        if poison := next((lane for lane in (total, a, b) if type(lane) is Poison), None):
            return poison.spread()
        return (
            fma(a, b, total, wide) if wide.is_float else wide.unsigned(total + left(a) * right(b))
        )

    return add


def dot_meaning(op: Primitive, scope: Scope) -> Callable[..., Value]:
    add = _adding(op)

    def dot(total: Value, left: Value, right: Value, mask: list[Lane] | None = None) -> Value:
        sums, left, right = (list(v) if type(v) is list else [v] for v in (total, left, right))
        for lane, (a, b) in enumerate(zip(left, right)):
            if mask is None or defined(mask[lane], "is masked by"):
                at = lane * len(sums) // len(left)
                sums[at] = add(sums[at], a, b)
        return sums if op.kind.is_vector else sums[0]

    return dot


def matrix_meaning(op: Primitive, scope: Scope) -> Callable[..., Value]:
    add, lanes = _adding(op), matrix_map(op)

    def mma(total: list[Lane], left: list[Lane], right: list[Lane]) -> Value:
        sums = list(total)
        for at in range(len(sums)):
            for a, b in lanes.feeds(at):
                sums[at] = add(sums[at], left[a], right[b])
        return sums

    return mma
