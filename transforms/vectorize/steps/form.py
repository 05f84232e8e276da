"""The vector loop of some facts at any lanes: the base plan, and then each step in turn."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from xdsl.ir import Block, SSAValue

from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Lanes, kind_of
from vdialects.dialects.quick_ops import operands_of
from vdialects.transforms.loops.surgery import Values, clone_op
from vdialects.transforms.rewriting.editing import erase_dead, nested_ops
from vdialects.transforms.target.target import Target
from vdialects.transforms.vectorize.body import Body
from vdialects.transforms.vectorize.facts.facts import Facts
from vdialects.transforms.vectorize.records import group_fields
from vdialects.transforms.vectorize.steps.widen import widen
from vdialects.transforms.vectorize.transposes import transpose_rows

if TYPE_CHECKING:
    from vdialects.transforms.vectorize.slp.packing import Packing


@dataclass
class Form:
    facts: Facts
    target: Target
    scratch: Callable[[], Block]
    packing: Packing | None = None
    """What turns its interleaved loops into compound or partial ones."""
    _bodies: dict[Lanes, Body] = field(default_factory=dict[Lanes, Body], init=False)

    def steps(self, lanes: Lanes) -> Iterator[tuple[str, Body]]:
        """Builds it, and pauses after each step. Raises `Unsupported`."""
        b, facts = Builder(self.scratch()), self.facts
        b.location = facts.loop.location
        body = widen(b, facts, lanes, self.target)
        yield "widen", body
        before = Builder.before(body.loop)
        for each in facts.carried:
            for position, init in each.start(before, facts.loop.inits, lanes).items():
                body.start_with(position, init)
            each.step(body)
            yield each.name, body
        for record in (each for each in facts.records if each.is_one_access):
            group_fields(body, record)
            yield "records", body
        for row in (each for each in facts.records if each.is_a_row):
            transpose_rows(body, row)
            yield "transpose", body
        erase_dead(nested_ops(body.loop))
        if self.packing:
            self.packing.apply(body.loop, self.packing.start_accumulators(before, body.loop.inits))
            yield "pack", body

    def at(self, lanes: Lanes) -> Body:
        """Made once. Each loop of a plan is a copy of it, or is derived from it."""
        if lanes not in self._bodies:
            *_, (_, self._bodies[lanes]) = self.steps(lanes)
        return self._bodies[lanes]

    def lanes(self, choices: Sequence[Lanes]) -> list[Lanes]:
        """Those for which it would use vectors of these lanes."""
        if rows := self.facts.approach.rows:
            return [rows]
        return self.packing.lanes(choices) if self.packing else list(choices)

    @cached_property
    def has_accumulators(self) -> bool:
        inits = self.at(self.lanes(self.target.vectors.lanes)[0]).loop.inits
        return tuple(inits) != tuple(self.facts.loop.inits)

    def start(self, b: Builder, scalars: Values, lanes: Lanes) -> list[SSAValue]:
        """What its loops carry, from the scalars before them."""
        values = dict(enumerate(scalars))
        for each in self.facts.carried:
            values |= each.start(b, scalars, lanes)
        starts = list(values.values())
        return self.packing.start_accumulators(b, starts) if self.packing else starts

    def finish(self, b: Builder, scalars: Values, carried: Values) -> list[SSAValue]:
        """The scalars after its loops, from those before them and from what they ended with."""
        if self.packing:
            carried = self.packing.separate_accumulators(b, scalars, carried)
        values = dict(enumerate(carried))
        for each in self.facts.carried:
            values |= each.finish(b, scalars, carried, kind_of(self.facts.loop.index))
        return list(values.values())

    def among_cells(self, b: Builder, build: Callable[[list[SSAValue]], Values]) -> Values:
        """Builds what stands for the loop, between the loads and stores of its cells."""
        mapping, loop = dict[SSAValue, SSAValue](), self.facts.loop
        for op in loop.parent.ops if loop.parent else ():
            if op is loop:
                inits = [mapping.get(value, value) for value in loop.inits]
                mapping |= zip(op.results, build(inits))
            else:
                clone_op(b, op, mapping)
        # The vector loops still read the private copy's own loads of its cells.
        for op in nested_ops(b.block) if self.facts.has_cells else ():
            if not mapping.keys().isdisjoint(operands_of(op)):
                op.operands = [mapping.get(value, value) for value in op.operands]
        return [mapping[result] for result in loop.results]
