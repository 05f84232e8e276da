"""Turns the nodes of a graph into vector ops."""

from __future__ import annotations

from abc import ABC, abstractmethod

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.fields import field_mask, negate_fields, swizzle
from vdialects.dialects.kinds import Lanes, i1, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.slp import nodes
from vdialects.transforms.analysis.slp.nodes import Leaf, Node, Picked, repeating_picks


def _regular(picks: Picked, lanes: Lanes) -> Picked | None:
    pattern = repeating_picks(picks)
    return pattern if pattern and lanes.minimum % len(pattern) == 0 else None


def picked_lanes(b: Builder, picks: Picked, lanes: Lanes) -> SSAValue | None:
    """The mask of these fields, if they lie alike in each vector."""
    if all(picks):
        return b(-1, i1.with_lanes(lanes))
    pattern = _regular(picks, lanes)
    return b(field_mask(pattern), i1.with_lanes(lanes)) if pattern else None


class NodeBuilder(ABC):
    """A compound value is one or more pieces: vectors of `lanes` that follow each other."""

    def __init__(self, lanes: Lanes) -> None:
        self.lanes = lanes
        self._built: dict[tuple[Node, int], SSAValue] = {}

    @abstractmethod
    def builder_for(self, node: Node, piece: int) -> Builder:
        """Builds where its sources and its members exist, under the piece's active lanes."""

    @abstractmethod
    def leaf(self, b: Builder, node: Leaf, piece: int) -> SSAValue: ...

    @abstractmethod
    def mask(self, b: Builder, picks: Picked, piece: int) -> SSAValue: ...

    def vector(self, node: Node, piece: int) -> SSAValue:
        if (node, piece) not in self._built:
            sources = [self.vector(source, piece) for source in node.sources]
            b = self.builder_for(node, piece)
            self._built[node, piece] = self.build(b, node, piece, sources)
        return self._built[node, piece]

    def address(self, b: Builder, access: Primitive, shift: int, piece: int) -> SSAValue:
        """That of a piece, if the first is `shift` elements from the address of `access`."""
        size, kind = access.memory_bytes, kind_of(access.address).as_integer
        address = b(o.PtrAdd(access.address, shift * size)) if shift else access.address
        if piece == 0:
            return address
        return b(o.PtrAdd(address, b.lane_count(self.lanes.times(piece * size), kind)))

    def build(self, b: Builder, node: Node, piece: int, sources: list[SSAValue]) -> SSAValue:
        kind = node.kind.with_lanes(self.lanes)
        match node:
            case Leaf():
                return self.leaf(b, node, piece)
            case nodes.Picks():
                return self.mask(b, node.picks, piece)
            case nodes.Fetch():
                mask = sources[0] if sources else None
                if not all(node.readable):
                    picked = self.mask(b, node.readable, piece)
                    mask = b(o.And(mask, picked, mask=None)) if mask else picked
                address = self.address(b, node.load, node.shift, piece)
                return b(o.Load(address, mask=mask), kind)
            case nodes.Swizzled():
                return b(swizzle(sources[0], node.order))
            case nodes.Negated():
                if not all(node.picks) and (pattern := _regular(node.picks, self.lanes)):
                    return b(negate_fields(sources[0], pattern))
                negated = (o.FNeg if kind.is_float else o.Neg)(sources[0])
                return b(o.Select(self.mask(b, node.picks, piece), negated, sources[0]))
            case _:
                assert isinstance(node, nodes.Apply)
                # Logic on masks must give false, not poison, in the inactive lanes.
                is_logic = node.kind is i1 and not node.opcode.signature.compares
                mask = sources.pop() if node.mask else None if is_logic else b.mask
                flags, numbers = node.flags - o.WRAP_FLAGS, node.properties or {}
                term = node.opcode(
                    *sources, flags=flags, rotation=node.rotation, mask=mask, **numbers
                )
                return b(term, kind)
