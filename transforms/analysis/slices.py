"""What some values are made from, and what is made from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

from xdsl.ir import Block, Operation, SSAValue

from vdialects.transforms.rewriting.editing import inputs_of

T = TypeVar("T")


def closure(roots: Iterable[T], successors: Callable[[T], Iterable[T]]) -> list[T]:
    """The roots, and all that can be reached from them, the nearest first."""
    found = list(seen := dict.fromkeys(roots))
    for item in found:
        for each in successors(item):
            if each not in seen:
                seen[each] = None
                found.append(each)
    return found


def makers(roots: Iterable[Operation | Block], block: Block) -> list[Operation]:
    """The ops of the block that are roots, or that those need, in its order."""

    def sources(op: Operation | Block) -> list[Operation | Block]:
        inputs = inputs_of(op) if isinstance(op, Operation) and op.parent is block else ()
        return [value.owner for value in inputs]

    found = set(closure(roots, sources))
    return [op for op in block.ops if op in found]


def dependents(values: Iterable[SSAValue], ops: Iterable[Operation]) -> set[SSAValue]:
    """The values, and all that the ops in turn compute from them."""
    found = set(values)
    for op in ops:
        found.update(() if found.isdisjoint(inputs_of(op)) else op.results)
    return found
