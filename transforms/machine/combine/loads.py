"""Spares scalar loads whose value is at hand, and the extensions of those that stay."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from xdsl.ir import Block, Operation, Region, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, options_of
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.quick_ops import blocks_of, clone, ops_of
from vdialects.transforms.analysis.flow import block_of, terminator_of
from vdialects.transforms.loops.surgery import append_operands
from vdialects.transforms.rewriting.editing import MAY_WRITE, effect_of, erase, replace, users

_FURTHEST = 80
"""How many ops are searched for one load. From further away, its value costs a register."""


class _Place(NamedTuple):
    base: SSAValue
    offset: int
    kind: Kind


def _place_of(op: Operation) -> _Place | None:
    if not isinstance(op, Primitive) or op.opcode not in (o.Load, o.Store):
        return None
    if op.kind.is_vector or op.effect is o.Effect.UNKNOWN or "bits" in op.properties:
        return None
    base, offset = op.address, 0
    while (added := producer(base, o.PtrAdd)) and (by := constant_of(added.inputs[1])) is not None:
        base, offset = added.inputs[0], offset + by
    return _Place(base, offset, op.kind)


def forward_loads(region: Region) -> bool:
    """A load gives way to what each path to it has stored or loaded there.

    Where paths join, and only the first of them has not, the load moves into that one.
    """
    ops = (op for block in blocks_of(region) for op in ops_of(block))
    places = {op: place for op in ops if (place := _place_of(op))}
    counts, changed = Counter(places.values()), False
    for op, place in places.items():
        if op.results and counts[place] > 1 and isinstance(op, Primitive):
            changed |= _Search(op).forward()
    return changed


class _Search:
    """Goes back from a load, as far as the definition of its base."""

    def __init__(self, load: Primitive) -> None:
        place = _place_of(load)
        assert place is not None
        self.load, self.place, self.budget = load, place, _FURTHEST
        self.at_end: dict[Block, SSAValue | None] = {}
        """None where a block passes on what it gets."""
        self.at_start: dict[Block, SSAValue] = {}

    def forward(self) -> bool:
        load, block = self.load, block_of(self.load)
        if (found := self._above(load)) is False:
            return False
        if found is not True:
            replace(load, [found])
            return True
        ways = self._ways_into(block)
        lacking = [way for way in ways if not self._is_known_after(way)]
        if not ways or len(lacking) >= min(len(ways), 2):
            return False
        for way in lacking:
            if _closes_a_loop(way, block):
                return False
            b = Builder.before(terminator_of(way))
            address = b(o.PtrAdd(self.place.base, self.place.offset))
            self.at_end[way] = b.place(clone(load, {load.address: address})).result
        replace(load, [self._value_at_start(block)])
        return True

    def _above(self, op: Operation) -> SSAValue | bool:
        """The value that its block has left there, or else whether the block leaves it alone."""
        while (above := op.prev_op) is not None:
            op, self.budget = above, self.budget - 1
            if (place := _place_of(op)) == self.place:
                return op.results[0] if op.results else op.operands[0]
            if self.budget < 0 or op is self.place.base.owner or self._is_changed_by(op, place):
                return False
        return op.parent is not self.place.base.owner

    def _is_changed_by(self, op: Operation, place: _Place | None) -> bool:
        if effect_of(op) not in MAY_WRITE:
            return False
        if effect_of(op) is o.Effect.UNKNOWN:
            return not (isinstance(op, Primitive) and op.opcode in (o.LoopStart, o.LoopStep))
        if place is not None and place.base is self.place.base:
            distance = place.offset - self.place.offset
            return -place.kind.element_bytes < distance < self.place.kind.element_bytes
        objects = op.properties.get("object"), self.load.properties.get("object")
        return None in objects or objects[0] == objects[1]

    def _ways_into(self, block: Block) -> list[Block]:
        """None if it could not take an argument from each."""
        ends = users(block)
        takes_one = len(ends) == 1 or all(isinstance(end, gmir.JumpOp) for end in ends)
        return [*map(block_of, ends)] if takes_one else []

    def _is_known_after(self, block: Block) -> bool:
        known, pending = dict(self.at_end), [block]
        while pending:
            if (block := pending.pop()) in known:
                continue
            self.budget -= 1
            found = self._above(terminator_of(block))
            ways = self._ways_into(block) if found is True else []
            if isinstance(found, bool) and not ways:
                return False
            known[block] = None if isinstance(found, bool) else found
            pending += ways
        self.at_end = known
        return True

    def _value_at_start(self, block: Block) -> SSAValue:
        def after(way: Block) -> SSAValue:
            return self.at_end[way] or self._value_at_start(way)

        if len(ends := users(block)) == 1:
            return after(block_of(ends[0]))
        if block not in self.at_start:
            self.at_start[block] = block.insert_arg(self.load.result.type, len(block.args))
            for jump in ends:
                append_operands(jump, after(block_of(jump)))
        return self.at_start[block]


def _closes_a_loop(way: Block, header: Block) -> bool:
    """The blocks are in reverse postorder."""
    assert header.parent is not None
    return header.parent.get_block_index(way) >= header.parent.get_block_index(header)


def extend_shared_loads(region: Region, is_legal: Callable[[Primitive], bool]) -> None:
    """A narrow load that has other users too still takes over an extension."""
    for load in [op for block in blocks_of(region) for op in ops_of(block)]:
        if not isinstance(load, Primitive) or load.opcode is not o.Load or not _place_of(load):
            continue
        if not load.kind.is_integer or load.kind.bits not in (8, 16) or load.result.has_one_use():
            continue
        own = (op for op in users(load.result) if isinstance(op, Primitive))
        if extension := next((op for op in own if op.opcode in (o.SExt, o.ZExt)), None):
            b, flags = Builder.before(load), {"signed"} if extension.opcode is o.SExt else set()
            options = options_of(
                load, kind=extension.kind, bits=load.kind.bits, flags=load.flags | flags
            )
            wide = b.op(o.Load(load.address, **options))
            if is_legal(wide):
                replace(extension, wide.results)
                replace(load, [b(o.Trunc(wide.result), kind_of(load.result))])
            else:
                erase(wide)
