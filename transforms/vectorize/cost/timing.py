"""Takes one loop of a plan through the real back end, and times the result."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from xdsl.dialects.func import FuncOp, ReturnOp
from xdsl.ir import Block, Operation, SSAValue

from vdialects.diagnostics import collect_remarks
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.aliasing import SHARED, object_of
from vdialects.transforms.loops.reshape.outline import Outline
from vdialects.transforms.loops.surgery import ENTERED
from vdialects.transforms.machine.estimate import Estimate, Shape, estimate
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.target.legality import Unsupported
from vdialects.transforms.target.target import Target

Build = Callable[[Builder], Sequence[SSAValue]]
_REMEMBERED_TIMINGS = 256
_timings: dict[Hashable, tuple[Target, Estimate]] = {}
"""A loop is often weighed more than once, as a part of several plans for its nest."""
Lowering = Callable[[FuncOp, Target], None]
_lowering = ContextVar[Lowering]("lowering")


@contextmanager
def lowered_by(lowering: Lowering) -> Iterator[None]:
    """Names the back end whose code `time_part` times."""
    token = _lowering.set(lowering)
    try:
        yield
    finally:
        _lowering.reset(token)


def time_part(build: Build, origin: Operation, target: Target, inside: Shape = ()) -> Estimate:
    """Raises `Unsupported` if the target has no code for something in it."""
    outline = _outline(build, origin, target)
    key = (id(target), inside, _shape(outline.function))
    if key not in _timings:
        if len(_timings) == _REMEMBERED_TIMINGS:
            _timings.clear()
        with collect_remarks():
            _lowering.get()(outline.function, target)
        _timings[key] = target, estimate(outline.function, target, inside)
    return _timings[key][1]


def _shape(function: FuncOp) -> Hashable:
    """Equal for functions that differ only in names and source locations."""
    numbers = dict[SSAValue, int](zip(function.args, itertools.count()))
    shape: list[Hashable] = [function.function_type, function.arg_attrs]
    for op in nested_ops(function):
        made = (*op.results, *(value for region in op.regions for value in region.block.args))
        operands, types = tuple(numbers[v] for v in op.operands), tuple(v.type for v in made)
        shape.append((op.name, operands, types, *op.properties.items(), ENTERED in op.attributes))
        numbers.update(zip(made, itertools.count(len(numbers))))
    return tuple(shape)


def _outline(build: Build, origin: Operation, target: Target) -> Outline:
    b = Builder(block := Block([ReturnOp()]), block.last_op)
    b.location = origin.location
    try:
        results = build(b)
    except Unsupported:
        block.drop_all_references()
        raise
    sink = block.insert_arg(target.pointer.type, 0)
    for position, result in enumerate(results):
        kept = b(o.ZExt(result), target.pointer.as_integer) if kind_of(result).bits == 1 else result
        b.op(o.Store(kept, b(o.PtrAdd(sink, 8 * position))))
    return Outline(block, lambda pointer: object_of(pointer) not in (None, SHARED))
