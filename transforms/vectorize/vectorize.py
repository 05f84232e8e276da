"""The `vd-vectorize` pass."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as replace_fields
from typing import Literal

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation

from vdialects.diagnostics import remark
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import Form
from vdialects.dialects.kinds import Lanes
from vdialects.dialects.opcodes import Mul, Store
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.accesses import (
    accesses_of,
    is_access,
    is_canonical,
    is_innermost,
    loop_around,
)
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.scalar_exits import count_limit, unroll_if_rotating
from vdialects.transforms.loops.simplify.forwarding import forward_stores, forwardings
from vdialects.transforms.loops.surgery import SCALAR
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import nested_ops, replace
from vdialects.transforms.targets.target import Target
from vdialects.transforms.vectorize import decisions, plans
from vdialects.transforms.vectorize.costs import TimedPlan, score_of, time_part
from vdialects.transforms.vectorize.distribution import distribute
from vdialects.transforms.vectorize.emission import emit
from vdialects.transforms.vectorize.legality import Approach, Candidate, analyze
from vdialects.transforms.vectorize.plans import describe
from vdialects.transforms.vectorize.records import has_records
from vdialects.transforms.vectorize.refusal import Refusal
from vdialects.transforms.vectorize.search import steady_cost, vector_plans
from vdialects.transforms.vectorize.timed_parts import known_trips, scalar_plans


@dataclass(frozen=True)
class Vectorize(FunctionPass):
    """Replaces each innermost counted loop with its cheapest plan, behind any checks that it needs.

    A nest may first get a plan as a whole, with another loop in the lanes or in another order.
    Needs the canonical loops of `vd-simplify`. A remark gives the plan, or why there is none.
    """

    name = "vd-vectorize"
    takes = Form.STRUCTURED

    vectorize: Literal["auto", "always", "never"] = "auto"
    optimize: Literal["speed", "size"] = "speed"

    def run(self, function: FuncOp, target: Target) -> None:
        if self.vectorize != "never" and not all(
            map(is_innermost, surgery.loops_inside_out(function))
        ):
            from vdialects.transforms.vectorize.nests.planning import Vectorizer, plan_nests

            vectorizer = Vectorizer(
                target,
                for_speed=self.optimize == "speed",
                always=self.vectorize == "always",
                price=lambda loop: self._price(loop, target),
                run=lambda copy: self._plan_innermost(copy, target),
            )
            plan_nests(function, vectorizer)
        self._plan_innermost(function, target)
        for loop in surgery.loops_inside_out(function):
            if isinstance(loop, vloop.LoopOp) and not _has_vectors(loop):
                counts = count_limit(loop, target.pointer_bits)
                if not counts and self.optimize == "speed" and target.core.in_order:
                    unroll_if_rotating(loop)

    def _price(self, loop: vloop.LoopBase, target: Target) -> TimedPlan:
        """The plan that an innermost loop would get. One with exits is timed as scalar code."""
        if not isinstance(loop, vloop.ForOp) or not is_canonical(loop) or loop.exits:
            timing = time_part(lambda b: b.place(loop.clone()).results, loop, target)
            return TimedPlan(((plans.Part(None), timing),), 1)
        scratch: list[Block] = []
        try:
            best = self._cheapest(loop, self._search(loop, scratch, target)[1])
            if self.vectorize == "auto":
                _require_gain(loop, best, target, self.optimize == "speed")
            return best
        except Refusal:
            return next(scalar_plans(loop, target, unroll=False))
        finally:
            for block in scratch:
                block.drop_all_references()

    def _plan_innermost(self, function: FuncOp, target: Target) -> None:
        for loop in reversed(surgery.loops_inside_out(function)):
            if SCALAR in loop.attributes or _has_vectors(loop):
                continue
            if isinstance(loop, vloop.ForOp) and not loop.exits:
                if is_innermost(loop) and is_canonical(loop):
                    self._plan(loop, target)
            elif self.vectorize != "never" and isinstance(loop, vloop.ForOp | vloop.LoopOp):
                from vdialects.transforms.vectorize.exits.planning import vectorize_with_exits

                always = self.vectorize == "always"
                vectorize_with_exits(loop, target, always, lambda run: self._plan(run, target))
        if self.vectorize != "never":
            self._pack_statements(function, target)

    def _pack_statements(self, function: FuncOp, target: Target) -> None:
        blocks = [function.body.block]
        for block in blocks:
            holders = (op for op in block.ops if not _is_innermost_loop(op))
            blocks += (region.block for op in holders for region in op.regions)
        if blocks := [each for each in blocks if sum(map(_is_scalar_store, each.ops)) > 1]:
            from vdialects.transforms.vectorize.slp.straight_line import StraightLine

            packer = StraightLine(target, self.vectorize == "always", self.optimize == "size")
            for block in blocks:
                packer.run(block)

    def _plan(self, loop: vloop.ForOp, target: Target, may_split: bool = True) -> None:
        scratch: list[Block] = []
        choices: list[TimedPlan] = []
        try:
            if self.vectorize == "never":
                raise Refusal("vectorization is turned off", "leave out --vectorize never")
            candidate, choices = self._search(loop, scratch, target)
            best = self._cheapest(loop, choices)
            if self.vectorize == "auto":
                _require_gain(loop, best, target, self.optimize == "speed")
        except Refusal as refusal:
            if not (may_split and self._split(loop, scratch, target)):
                decision = decisions.refused(loop, target, refusal, choices)
                remark(loop, f"loop not vectorized: {refusal}", decision)
                self._keep_scalar(loop, target)
        else:
            checks = f", behind {n} run-time checks" if (n := len(candidate.checks)) else ""
            cost = f"{best.per_element:.2f} cycles an element, modelled"
            cost += f"; {candidate.layout}" if candidate.layout else ""
            decision = decisions.vectorized(loop, target, choices, best, candidate.checks)
            remark(loop, f"loop vectorized: {describe(best.plan)}{checks} ({cost})", decision)
            masked = _fewest_masked_lanes(choices) if self.optimize == "speed" else None
            emit(loop, candidate, best.plan, masked)
        finally:
            for block in scratch:
                block.drop_all_references()

    def _search(
        self, loop: vloop.ForOp, scratch: list[Block], target: Target
    ) -> tuple[Candidate, list[TimedPlan]]:
        """The first approach that gives a plan. If none does, the plainest one says why."""
        plain = replace_fields(target.vectors, dots=(), record_sizes=(), spreads_loads=False)
        approaches = [
            Approach(vectors, target.core.vscale)
            for vectors in dict.fromkeys((target.vectors, plain))
        ]
        if forwardings(loop):
            # A vector load of what two stores have just written stalls a core that reorders.
            place = len(approaches) if target.core.in_order else 0
            approaches.insert(place, Approach(plain, target.core.vscale, forwards=True))
        reason, unroll = None, self.optimize == "speed"

        def analyzed(approach: Approach) -> Candidate:
            scratch.append(Block())
            return analyze(loop, scratch[-1], approach)

        if has_records(accesses_of(loop, Polynomials())):
            from vdialects.transforms.vectorize.slp.layouts import cheapest_layout

            with suppress(Refusal):
                if candidate := cheapest_layout(loop, analyzed, approaches, target, unroll):
                    return candidate, vector_plans(loop, candidate, target, unroll)
        for approach in approaches:
            try:
                candidate = analyzed(approach)
                return candidate, vector_plans(loop, candidate, target, unroll)
            except Refusal as refusal:
                reason = reason if approach.forwards else refusal
        assert reason is not None
        raise reason

    def _split(self, loop: vloop.ForOp, scratch: list[Block], target: Target) -> bool:
        """Distributes a loop of which a part can be vectorized, and plans each piece."""
        if self.vectorize == "never" or (self.optimize == "size" and self.vectorize == "auto"):
            return False

        def vectorized(piece: vloop.ForOp) -> TimedPlan | None:
            try:
                return self._cheapest(piece, self._search(piece, scratch, target)[1])
            except Refusal:
                return None

        def has_plan(piece: vloop.ForOp) -> bool:
            """One timed loop often shows it, where a search would time several."""
            scratch.append(Block())
            with suppress(Refusal):
                candidate = analyze(
                    piece, scratch[-1], Approach(target.vectors, target.core.vscale)
                )
                if steady_cost(piece, candidate, target, unroll=False):
                    return True
            return vectorized(piece) is not None

        def cost(piece: vloop.ForOp, plan: TimedPlan | None) -> float:
            plan = plan or next(scalar_plans(piece, target, unroll=False))
            return plan.score(known_trips(piece))

        split = distribute(loop, scratch, has_plan)
        pieces = [piece.loop for piece in split.pieces] if split else []
        if split is None or (
            self.vectorize == "auto"
            and sum(cost(piece, vectorized(piece)) for piece in pieces) >= cost(loop, None)
        ):
            return False
        remark(loop, f"loop distributed into {len(pieces)} loops")
        split.apply(loop)
        for piece in pieces:
            self._plan(piece, target, may_split=False)
        return True

    def _cheapest(self, loop: vloop.ForOp, choices: list[TimedPlan]) -> TimedPlan:
        trips = known_trips(loop)
        is_nested = isinstance(loop_around(loop), vloop.ForOp)
        return min(choices, key=lambda plan: plan.priced_score(trips, is_nested))

    def _keep_scalar(self, loop: vloop.ForOp, target: Target) -> None:
        if pairs := forwardings(loop):
            surgery.guard(loop)
            forward_stores(loop, pairs)
        if self.optimize == "speed" and target.core.scalar_unrolling:
            plan = self._cheapest(loop, list(scalar_plans(loop, target, unroll=True))).plan
            replace(loop, plans.build_scalar_plan(Builder.before(loop), loop, plan))


def _has_vectors(loop: vloop.LoopBase) -> bool:
    is_vector_loop = isinstance(loop, vloop.VectorLoopOp)
    return is_vector_loop or any(op.dialect_name() == "svec" for op in nested_ops(loop))


def _is_innermost_loop(op: Operation) -> bool:
    return isinstance(op, vloop.LoopBase) and is_innermost(op)


def _is_address(op: Operation) -> bool:
    return isinstance(op, Primitive) and (op.kind.is_pointer or op.opcode is Mul)


def _is_scalar_store(op: Operation) -> bool:
    return isinstance(op, Primitive) and op.opcode is Store and not op.kind.is_vector


def _require_gain(loop: vloop.ForOp, vector: TimedPlan, target: Target, unroll: bool) -> None:
    # An access or three other ops take an issue slot at least, which often settles it at once.
    trips = known_trips(loop)
    work = 2 + sum(1 if is_access(op) else 1 / 3 for op in loop.body.ops if not _is_address(op))
    if vector.score(trips) < score_of(lambda n: n * work / target.core.issue_width, trips):
        return
    scalar = min(scalar_plans(loop, target, unroll), key=lambda plan: plan.score(trips))
    if scalar.score(trips) < vector.score(trips):
        raise Refusal(
            f"scalar code is cheaper ({scalar.per_element:.2f} cycles an element against "
            f"{vector.per_element:.2f} and a longer set-up, modelled)",
            "--vectorize always takes the vector plan anyway; vdc bench compares the two",
        )


def _fewest_masked_lanes(choices: list[TimedPlan]) -> Lanes | None:
    masked = (part.lanes for each in choices for part in each.plan if part.unroll is None)
    return min(filter(None, masked), key=lambda lanes: lanes.minimum, default=None)
