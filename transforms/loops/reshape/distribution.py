"""Splits a loop into several, so that what must stay scalar does not hold back the rest."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from xdsl.ir import Block, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.quick_ops import clone, ops_of
from vdialects.transforms.analysis.accesses import Access, accesses_of, has_unknown_effects
from vdialects.transforms.analysis.assumptions import Assumption, FarEnough, TripsBelow
from vdialects.transforms.analysis.dependences import Dependences, rivals
from vdialects.transforms.analysis.nest import Nest
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.analysis.refusal import Refusal
from vdialects.transforms.analysis.slices import closure
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.versioning import assume_all
from vdialects.transforms.loops.simplify.control import Item, keep_only, needed_by
from vdialects.transforms.rewriting.editing import inputs_of, is_inside, replace

_MAX_OUTPUTS, _MAX_CHECKS = 16, 12

Outputs = frozenset[int]
"""Some of a loop's outputs, by position: its stores come first, and then its results."""


@dataclass(frozen=True)
class Distribution:
    pieces: dict[vloop.ForOp, Mapping[int, SSAValue]]
    """Loops in blocks of their own, and the results of the original that each gives."""
    assumptions: list[Assumption]

    def apply(self, original: vloop.ForOp) -> None:
        def one_after_another(b: Builder) -> Sequence[SSAValue]:
            results = dict[int, SSAValue](enumerate(original.inits))
            for piece, own in self.pieces.items():
                piece.detach()
                b.place(piece)
                results |= own
            return list(results.values())

        if self.assumptions:
            surgery.guard(original)
            assume_all(original, self.assumptions)
        replace(original, one_after_another(Builder.before(original)))


def distribute(
    original: vloop.ForOp, scratch: Callable[[], Block], sort_of: Callable[[vloop.ForOp], bool]
) -> Distribution | None:
    """Pieces of a sort stay together. The caller must dispose of the blocks from `scratch`."""
    used = [position for position, result in enumerate(original.results) if result.uses]
    count = len(_stores(original))
    if original.exits or has_unknown_effects(original) or not 1 < count + len(used) <= _MAX_OUTPUTS:
        return None
    scratch().add_op(loop := original.clone())
    _reload_stored_values(loop)
    graph = _Graph(loop, [*range(count), *(count + position for position in used)])

    def piece(outputs: Outputs) -> tuple[vloop.ForOp, Mapping[int, SSAValue]]:
        (block := scratch()).add_op(copy := clone(loop, {}))
        results = {at - count: copy.results[at - count] for at in outputs if at >= count}
        keep_only(block, _slice(copy, outputs))
        return copy, results

    if len(cycles := graph.cycles()) < 2:
        return None
    groups = graph.grouped({cycle: sort_of(piece(cycle)[0]) for cycle in cycles})
    checks = graph.checks_between(groups)
    if len(groups) < 2 or len(checks) > _MAX_CHECKS:
        return None
    return Distribution(dict(map(piece, groups)), checks)


def _stores(loop: vloop.ForOp) -> list[Item]:
    return [access.op for access in accesses_of(loop, Polynomials()) if access.writes]


def _slice(loop: vloop.ForOp, outputs: Outputs) -> set[Item]:
    every = [*_stores(loop), *loop.results]
    return needed_by((every[position] for position in outputs), {loop, *inputs_of(loop)})


def _reload_stored_values(loop: vloop.ForOp) -> None:
    """A later loop can then read a value back, and need not compute it again."""
    for store in accesses_of(loop, Polynomials()):
        op, value = store.op, store.op.operands[0]
        is_plain = store.always and store.stride and "bits" not in op.properties
        if not (store.writes and is_plain and is_inside(value, loop)):
            continue
        later = ops_of(loop.body)[loop.body.get_operation_index(op) + 1 : -1]
        readers = {inner for each in later for inner in each.walk()}
        if any(use.operation in readers for use in value.uses):
            again = Builder.after(op)(o.Load(op.address), op.kind)
            value.replace_uses_with_if(again, lambda use, readers=readers: use.operation in readers)


class _Graph:
    """Which outputs of a loop must come before which."""

    def __init__(self, loop: vloop.ForOp, outputs: list[int]) -> None:
        slices = {output: _slice(loop, frozenset([output])) for output in outputs}
        self.reach = {output: {output} for output in outputs}
        self.checks: list[tuple[int, int, Assumption]] = []
        self.counter, self.nest = kind_of(loop.index), Nest(loop)
        for pair in rivals(self.nest.accesses):
            users = ([output for output in outputs if each.op in slices[output]] for each in pair)
            for first, second in product(*users):
                self._relate(first, second, *pair)
        self.reach = {each: set(closure([each], self.reach.__getitem__)) for each in outputs}

    def _relate(self, first: int, second: int, earlier: Access, later: Access) -> None:
        try:
            (found := Dependences(self.nest)).add(earlier, later)
            forward, backward, checks = found.ordered, found.backward, found.assumptions
        except Refusal:
            forward, backward, checks = True, True, ()
        if forward:
            self.reach[first].add(second)
        if backward:
            self.reach[second].add(first)
        self.checks += ((first, second, check) for check in checks)

    def cycles(self) -> list[Outputs]:
        """The sets of outputs that must share a loop."""
        reach = self.reach
        return [*dict.fromkeys(frozenset(b for b in reach[a] if a in reach[b]) for a in reach)]

    def grouped(self, kinds: dict[Outputs, bool]) -> list[Outputs]:
        """The cycles in an order that they allow, those of a kind together if they can be."""
        groups: list[Outputs] = []
        waiting, last = list(kinds), None
        while waiting:
            held = {output for cycle in waiting for output in self.reach[min(cycle)] - cycle}
            ready = [cycle for cycle in waiting if held.isdisjoint(cycle)]
            cycle = next((each for each in ready if kinds[each] is last), ready[0])
            groups.append(groups.pop() | cycle if kinds[cycle] is last else cycle)
            waiting.remove(cycle)
            last = kinds[cycle]
        return groups

    def checks_between(self, groups: list[Outputs]) -> list[Assumption]:
        crossing = [c for *pair, c in self.checks if not any(group >= {*pair} for group in groups)]
        if reaches := [check for check in crossing if isinstance(check, FarEnough)]:
            # The bytes that all iterations cover must not go round the address space.
            bits = min(self.counter.bits, reaches[0].distance.kind.bits)
            crossing.append(TripsBelow((1 << bits - 1) // max(check.stride for check in reaches)))
        return list(dict.fromkeys(crossing))
