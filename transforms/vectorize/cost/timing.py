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
from vdialects.dialects.functions import NO_ALIAS, SIZE, argument_attribute
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.quick_ops import operands_of
from vdialects.transforms.analysis.aliasing import SHARED, object_of
from vdialects.transforms.loops.reshape.outline import Outline
from vdialects.transforms.loops.surgery import ENTERED
from vdialects.transforms.machine.estimate import Estimate, Shape, estimate
from vdialects.transforms.rewriting.editing import nested_ops, primitives_in
from vdialects.transforms.rewriting.numbering import plain_key
from vdialects.transforms.target.legality import Unsupported
from vdialects.transforms.target.target import Target

Build = Callable[[Builder], Sequence[SSAValue]]
Lowering = Callable[[FuncOp, Target], None]
_Timings = dict[Hashable, tuple[Target, Estimate]]
"""A loop is often weighed more than once, as a part of several plans for its nest."""
_back_end = ContextVar[tuple[Lowering, _Timings]]("back_end")


@contextmanager
def lowered_by(lowering: Lowering) -> Iterator[None]:
    """Names the back end whose code `time_part` times, for the plans of one function."""
    token = _back_end.set((lowering, {}))
    try:
        yield
    finally:
        _back_end.reset(token)


def time_part(build: Build, origin: Operation, target: Target, inside: Shape = ()) -> Estimate:
    """Raises `Unsupported` if the target has no code for something in it."""
    outline = _outline(build, origin, target)
    key = (id(target), inside, _promises(outline.function, target), _shape(outline.function))
    lower, timings = _back_end.get()
    if (known := timings.get(key)) is None:
        with collect_remarks():
            lower(outline.function, target)
        known = timings[key] = target, estimate(outline.function, target, inside)
    return known[1]


def _promises(function: FuncOp, target: Target) -> Hashable:
    """Those that change its time. `noalias` serves to schedule, and to spare scalar loads."""
    loads = primitives_in(function, o.Load)
    heeds_aliases = target.core.in_order or not all(op.kind.is_vector for op in loads)
    names = (SIZE, NO_ALIAS) if heeds_aliases else (SIZE,)
    return tuple(argument_attribute(e, name) is None for e in function.args for name in names)


def _shape(function: FuncOp) -> Hashable:
    """Equal for functions that differ only in names, source locations and promises."""
    numbers = dict[SSAValue, int](zip(function.args, itertools.count()))
    shape: list[Hashable] = [*map(kind_of, function.args)]
    for op in nested_ops(function):
        shape += (op.name, *map(numbers.__getitem__, operands_of(op)))
        for name, value in op.properties.items():
            shape += (name, plain_key(value))
        shape += (ENTERED,) if ENTERED in op.attributes else ()
        for value in itertools.chain(op.results, *[each.block.args for each in op.regions]):
            numbers[value] = len(numbers)
            shape.append(plain_key(value.type))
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
