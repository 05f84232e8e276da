"""Widens a loop once, to learn which lanes suit it."""

from __future__ import annotations

from typing import NamedTuple

from xdsl.ir import Block

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Lanes
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.known_lanes import known_lanes
from vdialects.transforms.machine.legality import Unsupported
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.targets.target import Target
from vdialects.transforms.vectorize.legality import Candidate
from vdialects.transforms.vectorize.reductions import start_accumulators
from vdialects.transforms.vectorize.refusal import Refusal
from vdialects.transforms.vectorize.widening import widen


class Trial(NamedTuple):
    """What a widening at the fewest lanes shows."""

    widest: int
    can_mask: bool
    """Whether the target has each of the consecutive accesses under a mask."""
    narrowest_field: int
    stored: int
    """The bits of the narrowest elements that it stores side by side."""
    ops: int


def try_widening(candidate: Candidate, target: Target) -> Trial:
    block = Block()
    choices, packing = target.vectors.lanes, candidate.packing
    b, lanes = Builder(block), (packing.lanes(choices) if packing else choices)[0]
    inits = start_accumulators(b, candidate, candidate.loop.inits, lanes)
    try:
        trial = widen(b, candidate, lanes, candidate.loop.start, inits)
    except Unsupported as lack:
        block.drop_all_references()
        raise Refusal(lack.message, "give its fields the same operations") from None
    ops = [op for op in nested_ops(trial) if isinstance(op, Primitive) and op.kind.is_vector]
    # The constants that pick fields are made as narrow as the lanes of each plan need.
    data = (op for op in ops if not (packing and op.results and known_lanes(op.result)))
    widest = max((op.kind.bits for op in data if op.opcode not in (o.SDot, o.UDot)), default=8)
    can_mask = all(target.legality.is_legal(op) for op in ops if op.opcode in (o.Load, o.Store))
    fields = [op.kind.bits for op in ops if op.opcode in (o.LoadField, *o.STORE_FIELDS.values())]
    stored = min((op.kind.bits for op in ops if op.opcode is o.Store), default=widest)
    block.drop_all_references()
    return Trial(widest, can_mask, min(fields, default=widest), stored, len(ops))


def lane_choices(widest: int, target: Target) -> tuple[list[Lanes], list[Lanes]]:
    """The lanes that fill registers, from few to many; then the others, from many to few."""
    vectors = target.vectors
    fitting = [each for each in vectors.lanes if each.minimum * widest <= vectors.group_bits]
    full = [each for each in fitting if each.minimum * widest >= vectors.register_bits]
    return full, [each for each in reversed(fitting) if each not in full]
