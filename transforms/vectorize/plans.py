"""Plans: the ways to run one loop. Each is a sequence of loops that share out the iterations."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Lanes, fixed, kind_of
from vdialects.dialects.quick_ops import operands_of
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.unroll import unroll_scalar, unroll_vectors
from vdialects.transforms.loops.surgery import SCALAR
from vdialects.transforms.rewriting.editing import erase
from vdialects.transforms.vectorize import reductions
from vdialects.transforms.vectorize.carried import Reduction
from vdialects.transforms.vectorize.checks import Entered
from vdialects.transforms.vectorize.legality import Candidate
from vdialects.transforms.vectorize.steps import run_limited, run_once
from vdialects.transforms.vectorize.widening import widen


@dataclass(frozen=True)
class Part:
    """One loop of a plan."""

    lanes: Lanes | None
    """None for scalar code."""
    unroll: int | None = None
    """How many whole vectors or iterations it does at a time. None: it takes all that is left."""
    overlaps: bool = False
    """It is one whole vector that ends with the last iteration, and so repeats some."""
    at_most: int | SSAValue | None = None
    """A dependence lets only this many of its lanes be active."""

    @property
    def window(self) -> Lanes:
        """The most iterations that one trip covers."""
        if isinstance(self.at_most, int):
            return fixed(self.at_most)
        lanes = self.lanes or fixed(1)
        return lanes.times(self.unroll or 1)

    def __str__(self) -> str:
        if self.lanes is None:
            return f"scalar code unrolled {self.unroll} times" if self.unroll else "scalar code"
        if self.overlaps:
            return f"the last {self.lanes} lanes, overlapping"
        if isinstance(self.at_most, int):
            return f"{self.at_most} of {self.lanes} lanes"
        if self.unroll is None:
            return f"{self.lanes} lanes with the tail folded"
        return f"{self.unroll} x {self.lanes} lanes"


Plan = tuple[Part, ...]
Arm = Callable[[], Sequence[SSAValue]]


def runs_once(part: Part, previous: Part | None) -> bool:
    """Whether the part before leaves it one trip at most."""
    if previous is None or part.lanes is None or part.lanes.scalable or previous.unroll is None:
        return False
    trips = previous.window.minimum / part.window.minimum
    return trips <= (2 if part.unroll else 1)


def describe(plan: Plan) -> str:
    if any(part.overlaps for part in plan):
        return f"{', then '.join(map(str, plan[:-1]))}; {plan[-1]} for fewer"
    return ", then ".join(map(str, plan))


def build_scalar_plan(b: Builder, loop: vloop.ForOp, plan: Plan) -> Sequence[SSAValue]:
    start, values = loop.start, loop.inits
    for part in plan:
        if part.unroll is None:
            built = b.place(loop.clone())
            built.operands = [start, loop.end, loop.step, *values]
            if len(plan) > 1:
                built.attributes.pop(surgery.ENTERED, None)
        else:
            built = unroll_scalar(b, loop, part.unroll, values)
        built.attributes[SCALAR] = UnitAttr()
        start, values = built.end, built.results
    return values


def build_plan(
    b: Builder,
    loop: vloop.ForOp,
    candidate: Candidate,
    plan: Plan,
    is_safe: Callable[[], SSAValue] | None,
    otherwise: Arm | None = None,
) -> Sequence[SSAValue]:
    """Vector loops in place of `loop`. One copy of it does what they leave, or may not do.

    A plan without scalar code of its own may name other code for what it may not do.
    """
    rest = plan[-1].lanes is None
    parts = plan[:-1] if rest else plan

    def vectors() -> Sequence[SSAValue]:
        return build_vector_plan(b, candidate, parts, fills=rest)[: len(loop.results)]

    def scalar(start: SSAValue = loop.start, *inits: SSAValue) -> Sequence[SSAValue]:
        copy = b.place(loop.clone())
        if start is not loop.start:
            copy.operands = [start, loop.end, loop.step, *inits]
            copy.attributes.pop(surgery.ENTERED, None)
        copy.attributes[SCALAR] = UnitAttr()
        return copy.results

    def if_safe(run: Arm, otherwise: Arm, like: Sequence[SSAValue]) -> Sequence[SSAValue]:
        return surgery.build_if(b, is_safe(), run, otherwise, like).results if is_safe else run()

    if not rest:
        only_entered = candidate.checks == [Entered()] and not candidate.max_window
        otherwise = (lambda: loop.inits) if only_entered else otherwise
        return if_safe(vectors, otherwise or scalar, loop.results)
    window, untouched = parts[-1].window.minimum, (loop.start, *loop.inits)
    fills = b(o.ULe(window, loop.end))
    if parts[-1].overlaps and is_safe is None:
        return surgery.build_if(b, fills, vectors, scalar, loop.results).results

    def as_far_as_vectors_go() -> Sequence[SSAValue]:
        values = vectors()
        return loop.end if parts[-1].overlaps else b(o.And(loop.end, -window)), *values

    def checked() -> Sequence[SSAValue]:
        return if_safe(as_far_as_vectors_go, lambda: untouched, untouched)

    return scalar(*surgery.build_if(b, fills, checked, lambda: untouched, untouched).results)


def build_vector_plan(
    b: Builder, candidate: Candidate, plan: Plan, fills: bool = False
) -> Sequence[SSAValue]:
    """With `fills`, the range is known to fill the window of the last part."""
    is_entered = fills and plan[0].window is plan[-1].window
    return among_cells(
        b, candidate, lambda inits: _Chain(b, candidate, inits).run(plan, is_entered)
    )


def among_cells(
    b: Builder, candidate: Candidate, build: Callable[[list[SSAValue]], Sequence[SSAValue]]
) -> Sequence[SSAValue]:
    """Builds what stands for the candidate's loop, between the loads and stores of its cells."""
    mapping: dict[SSAValue, SSAValue] = {}
    first = len(b.created)
    for op in candidate.block.ops:
        if op is candidate.loop:
            inits = [mapping.get(value, value) for value in candidate.loop.inits]
            mapping |= zip(op.results, build(inits))
        else:
            surgery.clone_op(b, op, mapping)
    # The widened loops still read the candidate's own loads of its cells.
    for made in b.created[first:] if mapping else ():
        for op in made.walk():
            if not mapping.keys().isdisjoint(operands_of(op)):
                op.operands = [mapping.get(value, value) for value in op.operands]
    return [mapping[result] for result in candidate.loop.results]


class _Chain:
    """Builds loop after loop. Accumulators stay vectors between two loops of the same lanes."""

    def __init__(self, b: Builder, candidate: Candidate, inits: list[SSAValue]) -> None:
        self.b, self.candidate = b, candidate
        self.values: list[SSAValue] = inits
        self.start = candidate.loop.start
        self.reductions = {
            position: kind
            for position, kind in enumerate(candidate.carried)
            if isinstance(kind, Reduction)
        }

    def run(self, plan: Plan, is_entered: bool) -> list[SSAValue]:
        scalars = list(self.values)
        for previous, part, following in zip((None, *plan), plan, (*plan[1:], None)):
            assert part.lanes is not None
            if previous is None or previous.lanes is not part.lanes:
                scalars = list(self.values)
                self.values = reductions.start_accumulators(
                    self.b, self.candidate, scalars, part.lanes
                )
            if part.overlaps:
                self.start = self.b(o.Sub(self.candidate.loop.end, part.lanes.minimum))
            self.add_loop(part, scalars, runs_once(part, previous), is_entered and previous is None)
            if following is None or following.lanes is not part.lanes:
                self.values = reductions.finish_accumulators(
                    self.b, self.candidate, scalars, self.values
                )
        return self.values

    def add_loop(self, part: Part, scalars: list[SSAValue], once: bool, is_entered: bool) -> None:
        b, lanes, unroll = self.b, part.lanes, part.unroll
        assert lanes is not None
        folded = widen(b, self.candidate, lanes, self.start, self.values)
        if part.at_most is not None:
            self.values = list(run_limited(b, folded, part.at_most))
            return
        if unroll is None:
            self.values = list(run_once(b, folded) if once else folded.results)
            return
        further = reductions.start_accumulators(b, self.candidate, scalars, lanes)
        whole, parts = unroll_vectors(b, folded, unroll, self.reductions, self.values, further)
        erase(folded)
        whole.attributes[SCALAR] = UnitAttr()
        if not lanes.scalable and not part.overlaps:
            # Each window divides those before it, so the end does not depend on the start.
            whole.operands[1] = Builder.before(whole)(
                o.And(self.candidate.loop.end, -part.window.minimum)
            )
        skipped, self.start = self.values, whole.end
        if once and unroll == 1:
            self.values = list(run_once(b, whole, surely=part.overlaps))
            return
        is_first = whole.start is self.candidate.loop.start
        is_first &= not self.candidate.approach.vectors.prefers_whole
        if not is_first and (unroll == 1 or not self.reductions):
            if is_entered:
                whole.attributes[surgery.ENTERED] = UnitAttr()
            self.values = [own[0] for own in parts]
            return
        # A short run skips the merging of accumulators along with the loop. If the next loop takes
        # over its pointers, it also skips working out where this one ends.
        whole.attributes[surgery.ENTERED] = UnitAttr()

        def run_and_merge() -> list[SSAValue]:
            whole.detach()
            b.place(whole)
            return [whole.end] + [
                reductions.merge_accumulators(b, self.reductions[position], own)
                if position in self.reductions
                else own[0]
                for position, own in enumerate(parts)
            ]

        runs = (
            o.ULe(whole.step, self.candidate.loop.end) if is_first else o.Ne(whole.end, whole.start)
        )
        skipped = [whole.start, *skipped]
        merged = surgery.build_if(b, b(runs), run_and_merge, lambda: skipped, skipped).results
        self.values = list(merged[1:])
        self.start = merged[0] if is_first else whole.end


def window_of(b: Builder, plan: Plan, index: SSAValue) -> SSAValue:
    """The most iterations that the plan does at once. Its first loop has the widest window."""
    return b.lane_count(plan[0].window, kind_of(index))
