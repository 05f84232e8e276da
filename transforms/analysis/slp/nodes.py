"""The nodes of an SLP graph. Each stands for a compound value, which has a lane for each field."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from xdsl.ir import SSAValue

from vdialects.dialects.fields import RECORD_SIZES
from vdialects.dialects.kinds import Kind
from vdialects.dialects.opcodes import Opcode
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.vloop import ForOp
from vdialects.transforms.analysis.slices import closure

Member = SSAValue | int | None
"""What a field holds: a value of the source, an integer constant, or anything at all."""
Bundle = tuple[Member, ...]
Picked = tuple[bool, ...]
Flags = frozenset[str]


@dataclass(eq=False)
class Node:
    members: Bundle
    kind: Kind
    """That of one element."""

    @property
    def sources(self) -> tuple[Node, ...]:
        """The nodes among its own attributes, in their order."""
        own = (each for name, each in vars(self).items() if name != "members")
        flat = (item for each in own for item in (each if type(each) is tuple else [each]))
        return tuple(item for item in flat if isinstance(item, Node))

    @property
    def values(self) -> list[SSAValue]:
        return [member for member in self.members if isinstance(member, SSAValue)]


@dataclass(eq=False)
class Leaf(Node):
    """Its members are made one by one, and then put together."""


@dataclass(eq=False)
class Picks(Node):
    """A mask that is true in these fields."""

    picks: Picked


@dataclass(eq=False)
class Fetch(Node):
    """Consecutive elements, the first of them `shift` elements from the address of `load`."""

    load: Primitive
    shift: int
    readable: Picked
    mask: Node | None


@dataclass(eq=False)
class Swizzled(Node):
    source: Node
    order: tuple[int, ...]


@dataclass(eq=False)
class Negated(Node):
    source: Node
    picks: Picked


@dataclass(eq=False)
class Apply(Node):
    opcode: Opcode
    operands: tuple[Node, ...]
    flags: frozenset[str] = frozenset()
    rotation: int | None = None
    mask: Node | None = None
    """Only an op that may trap has one."""
    properties: Mapping[str, int] | None = None
    """Those other than `rotation`."""


@dataclass(eq=False)
class Passed(Node):
    """What an inner loop carries."""

    loop: ForOp
    init: Node


@dataclass(eq=False)
class Final(Node):
    """What that loop ends with."""

    passed: Passed
    following: Node


def reachable(roots: Iterable[Node]) -> list[Node]:
    return closure(roots, lambda node: node.sources)


def repeating_picks(picks: Picked) -> Picked | None:
    """The shortest pattern of a record size that repeats to give `picks`."""
    for size in RECORD_SIZES:
        if picks[:size] * (len(picks) // size) == picks:
            return picks[:size]
    return None


def repeating_order(order: Sequence[int | None]) -> tuple[int, ...] | None:
    """The shortest swizzle that does what `order` asks for in each of its records."""
    for size in (each for each in RECORD_SIZES if len(order) % each == 0):
        wanted = {(at % size, to - at + at % size) for at, to in enumerate(order) if to is not None}
        found = dict(wanted)
        if len(found) == len(wanted) and all(0 <= source < size for source in found.values()):
            return tuple(found.get(field, field) for field in range(size))
    return None
