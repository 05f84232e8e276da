"""Turns blocks and branches into nested loops and conditions. Each loop must have one entry.

A block is built inside the nearest block that dominates it in the same loop, so it sees that
block's values. The jumps that are under way meanwhile are data: for each target, whether control
is going there and with what. No block is copied.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce

from xdsl.dialects import cf
from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.dominance import Dominators, successors
from vdialects.dialects.kinds import i1, kind_of
from vdialects.transforms.importing.lowering import Lowering, Value, blaming, lowers
from vdialects.transforms.importing.values.properties import numbers
from vdialects.transforms.importing.values.rows import only_if

Target = Block | None
"""None is the end of the region."""


@dataclass(frozen=True)
class _Jump:
    is_taken: SSAValue
    values: Sequence[SSAValue]


Jumps = dict[Target, _Jump]
"""Exactly one of them is taken."""


@lowers("cf.assert")
def _assert(ctx: Lowering, op: cf.AssertOp) -> None:
    only_if(ctx.b, ctx.b(o.Not(ctx[op.arg])), lambda: ctx.call_library("abort", []).results)


def lower_blocks(
    ctx: Lowering,
    region: Region,
    arguments: Sequence[Value],
    gives: Sequence[Attribute],
) -> list[Value]:
    """Lowers a region at the builder's place, and returns what it yields or returns."""
    if region.blocks[0].predecessors():
        raise CompileError("nothing may branch to the first block of a region")
    structure = _Structure(ctx, region, gives)
    ctx.bind(region.blocks[0].args, arguments)
    jumps = structure.block(region.blocks[0])
    return ctx.unflatten(gives, (jumps.get(None) or structure.never(None)).values)


class _Structure:
    def __init__(self, ctx: Lowering, region: Region, gives: Sequence[Attribute]) -> None:
        self.ctx, self.b, self.gives, self.region = ctx, ctx.b, gives, region
        self.tree = Dominators(region)
        self.loops = self._find_loops()
        """The blocks of each loop, by its header."""
        self.inputs = {block: list[SSAValue](block.args) for block in self.tree.order}
        """What a jump brings to a block: its arguments, and the values of loops that have ended."""
        self.children: dict[tuple[Block, bool], list[Block]] = {}
        """The blocks to build after a block, or if the flag is set after the loop that it heads."""
        for block in self.tree.order[1:]:
            parent = self.tree.parent[block]
            left = [
                h for h, inside in self.loops.items() if parent in inside and block not in inside
            ]
            self.children.setdefault((left[0], True) if left else (parent, False), []).append(block)
        self._pass_values_out_of_loops()
        self.open_loops: list[tuple[Block, vloop.LoopOp, list[Target]]] = []

    def _find_loops(self) -> dict[Block, set[Block]]:
        """Outer loops come first."""
        loops: dict[Block, set[Block]] = {}
        for header in self.tree.order:
            rank = self.tree.rank
            pending = [p for p in header.predecessors() if rank.get(p, -1) >= rank[header]]
            for latch in pending:
                if not self.tree.dominates(header, latch):
                    problem = (
                        "this branch enters a loop that has another entry, which is not supported"
                    )
                    raise CompileError(problem, latch.last_op)
            while pending:
                inside = loops.setdefault(header, {header})
                if (block := pending.pop()) not in inside and block in rank:
                    inside.add(block)
                    pending += block.predecessors()
        return loops

    def _pass_values_out_of_loops(self) -> None:
        for home in self.tree.order:
            around = [inside for inside in self.loops.values() if home in inside]
            for value in (*home.args, *(result for op in home.ops for result in op.results)):
                users = {
                    self.region.find_ancestor_block_in_region(u.operation.parent)
                    for u in value.uses
                    if u.operation.parent
                }
                if around and not users <= around[-1]:
                    for block in self.tree.order:
                        if block not in around[-1] and self.tree.dominates(home, block):
                            self.inputs[block].append(value)

    def _types(self, target: Target) -> Sequence[Attribute]:
        return self.gives if target is None else [value.type for value in self.inputs[target]]

    def never(self, target: Target) -> _Jump:
        kinds = map(self.ctx.types.kind, self.ctx.types.carried(self._types(target)))
        return _Jump(self.b(False, i1), [self.b(o.Undef(), kind) for kind in kinds])

    def _flatten(self, jumps: Jumps, targets: Sequence[Target]) -> list[SSAValue]:
        each = (jumps.get(target) or self.never(target) for target in targets)
        return [value for jump in each for value in (jump.is_taken, *jump.values)]

    def _flat_types(self, targets: Sequence[Target]) -> list[Attribute]:
        return [
            t for target in targets for t in self.ctx.types.carried([i1.type, *self._types(target)])
        ]

    def _unflatten(self, flat: Sequence[SSAValue], targets: Sequence[Target]) -> Jumps:
        rest = iter(flat)
        return {
            target: _Jump(next(rest), [next(rest) for _ in self._flat_types([target])[1:]])
            for target in targets
        }

    def _choose(
        self, condition: SSAValue, taken: Callable[[], Jumps], other: Callable[[], Jumps]
    ) -> Jumps:
        b, arms, outcomes = self.b, [Block(), Block()], list[Jumps]()
        for arm, build in zip(arms, (taken, other)):
            with b.inside(arm):
                outcomes.append(build())
        targets = [*(outcomes[0] | outcomes[1])]
        for arm, jumps in zip(arms, outcomes):
            with b.inside(arm):
                b.insert(vloop.YieldOp(*self._flatten(jumps, targets)))
        branch = vloop.IfOp.create(
            operands=[condition],
            result_types=self._flat_types(targets),
            regions=[*map(Region, arms)],
        )
        return self._unflatten(b.insert(branch).results, targets)

    def _enter(self, block: Block, values: Sequence[SSAValue]) -> Jumps:
        """Builds a block, or the loop that it heads, and all that they dominate."""
        ctx, inputs = self.ctx, self.inputs[block]
        ctx.bind(inputs, ctx.unflatten(self._types(block), values))
        if block not in self.loops:
            return self.block(block)
        return self._follow(self._loop(block), self.children.get((block, True), []))

    def _loop(self, header: Block) -> Jumps:
        ctx, b, inside = self.ctx, self.b, self.loops[header]
        blocks = [block for block in self.tree.order if block in inside]
        exits: list[Target] = [
            *{s: 0 for each in blocks for s in successors(each) if s not in inside}
        ]
        loop = b.insert(vloop.LoopOp(ctx.flatten(header.args), self._flat_types(exits)))
        loop.attributes[vloop.MAY_NOT_END] = UnitAttr()
        self.open_loops.append((header, loop, exits))
        may_escape, ctx.allocas_may_escape = ctx.allocas_may_escape, True
        with b.inside(loop.body):
            ctx.bind(header.args, ctx.unflatten(header.arg_types, loop.carried))
            b.insert(vloop.YieldOp(*self.block(header)[header].values[: len(loop.carried)]))
        ctx.allocas_may_escape = may_escape
        self.open_loops.pop()
        return self._unflatten(loop.results, exits)

    def block(self, block: Block) -> Jumps:
        terminator = self.ctx.lower_body(block)
        with blaming(terminator):
            jumps = self._jumps_of(terminator)
        return self._follow(jumps, self.children.get((block, False), []))

    def _follow(self, jumps: Jumps, blocks: Sequence[Block]) -> Jumps:
        """Builds those of `blocks` that the jumps lead to, and gives the jumps that remain."""
        for position, block in enumerate(blocks):
            self._leave_loop(jumps)
            if block not in jumps:
                continue
            jump = jumps.pop(block)
            if not jumps:
                jumps = self._enter(block, jump.values)
                continue
            # Those that nothing else leads to belong in the other arm.
            rivals = [each for each in blocks[position + 1 :] if self._has_one_way_in(each)]
            jumps = self._choose(
                jump.is_taken,
                partial(self._enter, block, jump.values),
                partial(self._follow, jumps, rivals),
            )
        self._leave_loop(jumps)
        return jumps

    def _has_one_way_in(self, block: Block) -> bool:
        rank = self.tree.rank
        sources = {p for p in block.predecessors() if rank.get(p, len(rank)) < rank[block]}
        return len(sources) == 1

    def _leave_loop(self, jumps: Jumps) -> None:
        """Takes the jumps out of the loop, if an exit may stand here."""
        if self.open_loops and self.b.block is self.open_loops[-1][1].body:
            exits = self.open_loops[-1][2]
            for target in (target for target in exits if target in jumps):
                jump = jumps.pop(target)
                certain = {target: _Jump(self.b(True, i1), jump.values)}
                self.b.insert(vloop.ExitOp(jump.is_taken, *self._flatten(certain, exits)))
        if len(jumps) == 1:
            [(target, jump)] = jumps.items()
            jumps[target] = _Jump(self.b(True, i1), jump.values)

    def _jumps_of(self, terminator: Operation) -> Jumps:
        ctx, b = self.ctx, self.b
        if terminator.name == "ub.unreachable":
            return {}
        if not terminator.successors:
            return {
                None: _Jump(b(True, i1), ctx.yielded(terminator, terminator.operands, self.gives))
            }
        jumps: Jumps = {}
        for target, (condition, passed) in zip(terminator.successors, self._edges(terminator)):
            live = self.inputs[target][len(target.args) :]
            values = ctx.yielded(terminator, passed, target.arg_types) + ctx.flatten(live)
            if (earlier := jumps.get(target)) is not None:
                values = [ctx.select(condition, *pair) for pair in zip(values, earlier.values)]
                condition = b(o.Or(condition, earlier.is_taken))
            jumps[target] = _Jump(condition, values)
        return jumps

    def _edges(self, op: Operation) -> list[tuple[SSAValue, Sequence[SSAValue]]]:
        """For each successor, whether it is taken and its arguments."""
        ctx, b = self.ctx, self.b
        match op:
            case cf.BranchOp():
                return [(b(True, i1), op.arguments)]
            case cf.ConditionalBranchOp():
                holds = ctx[op.cond]
                return [(holds, op.then_arguments), (b(o.Not(holds)), op.else_arguments)]
            case cf.SwitchOp():
                values = numbers(op, "case_values") if op.case_blocks else []
                if len(set(values)) != len(op.case_blocks):
                    raise CompileError("each case needs a value of its own")
                flag = ctx.as_rows(ctx.extended(op.flag, signed=True)).scalar
                rest = iter(op.case_operands)
                tests = [b(o.Eq(flag, ctx.constant(n, kind_of(flag)))) for n in values]
                passed = [
                    [next(rest) for _ in range(n)] for n in numbers(op, "case_operand_segments")
                ]
                none = reduce(lambda rest, test: b(o.And(rest, o.Not(test))), tests, b(True, i1))
                return [(none, op.default_operands), *zip(tests, passed)]
            case _:
                raise CompileError(f"the op {op.name} is not supported")
