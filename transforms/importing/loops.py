"""Builds counted loops in the one form that later passes take: from 0 to a trip count, by 1."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xdsl.ir import SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import Add, SMax, Sub, Trunc, UDiv, UMax, UMin
from vdialects.dialects.primitive import constant_of
from vdialects.transforms.importing.lowering import Lowering
from vdialects.transforms.importing.values.views import Index, add, multiply

Body = Callable[[Sequence[SSAValue], Sequence[SSAValue]], Sequence[SSAValue]]
"""Takes the induction variables and the carried values, and gives the next carried values."""


@dataclass(frozen=True)
class Range:
    """The values `start`, `start + step` and so on, `count` of them, computed in a wide type."""

    count: SSAValue
    start: Index = 0
    step: Index = 1
    narrow: tuple[Kind, str] | None = None
    """The induction variable's kind if it is narrower, and the flag that its truncation earns."""

    def at(self, b: Builder, position: SSAValue) -> SSAValue:
        value = b(add(b, multiply(b, position, self.step), self.start), kind_of(position))
        if self.narrow is None:
            return value
        return b(Trunc(value, flags=[self.narrow[1]]), self.narrow[0])


def range_between(
    ctx: Lowering, lower: SSAValue, upper: SSAValue, step: SSAValue, *, signed: bool = True
) -> Range:
    """From `lower` while below `upper`. The distance between them may exceed the signed range."""
    b, kind = ctx.b, kind_of(lower)
    wide = max(kind, ctx.types.index, key=lambda kind: kind.bits)

    def widen(value: SSAValue) -> Index:
        if (known := constant_of(value)) is not None:
            return known if signed else kind.unsigned(known)
        return b.resize(value, wide.bits, signed=signed)

    start, end, stride = widen(lower), b(widen(upper), wide), widen(step)
    if isinstance(stride, int) and stride <= 0:
        raise CompileError(f"a loop's step must be positive, not {stride}")
    count = b((SMax if signed else UMax)(end, start))
    if start != 0:
        count = b(Sub(count, start))
    if stride != 1:
        has_headroom = kind is not wide or (signed and isinstance(start, int) and start >= 0)
        count = _divide_upwards(b, count, stride, has_headroom)
    return Range(count, start, stride, None if kind is wide else (kind, "nsw" if signed else "nuw"))


def _divide_upwards(b: Builder, distance: SSAValue, step: Index, has_headroom: bool) -> SSAValue:
    # A loop that does not run must not trap on a step of zero.
    divisor = step if isinstance(step, int) else b(UMax(step, 1))
    if has_headroom:
        return b(UDiv(Add(distance, add(b, divisor, -1)), divisor))
    runs = b(UMin(distance, 1))
    return b(Add(UDiv(Sub(distance, runs), divisor), runs))


def loop_nest(
    ctx: Lowering,
    ranges: Sequence[Range],
    inits: Sequence[SSAValue],
    body: Body,
    *,
    passes_memrefs: bool = False,
) -> Sequence[SSAValue]:
    """One loop for each range, the first outermost. Returns the last carried values."""
    b = ctx.b

    def nest(indices: Sequence[SSAValue], carried: Sequence[SSAValue]) -> Sequence[SSAValue]:
        if len(indices) == len(ranges):
            with ctx.stack_scope(passes_memrefs=passes_memrefs):
                return body(indices, carried)
        values = ranges[len(indices)]
        kind = kind_of(values.count)
        loop = b.insert(vloop.ForOp(b(0, kind), values.count, b(1, kind), carried))
        with b.inside(loop.body):
            b.insert(vloop.YieldOp(*nest([*indices, values.at(b, loop.index)], loop.carried)))
        return loop.results

    return nest([], inits)


def for_each_index(
    ctx: Lowering, sizes: Sequence[Index], body: Callable[[Sequence[SSAValue]], None]
) -> None:
    """Visits every index of a shape in row-major order."""
    ranges = [Range(ctx.b(size, ctx.types.index)) for size in sizes]
    loop_nest(ctx, ranges, (), lambda indices, _: body(indices) or ())
