"""Turns a tree of branches on one value into jump tables, where its cases lie close together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from xdsl.ir import Block, Operation, Region, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.dominance import Dominators
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.dialects.quick_ops import blocks_of, ops_of
from vdialects.transforms.analysis.flow import block_of, terminator_of
from vdialects.transforms.analysis.ranges import Range, signed_range, unsigned_range
from vdialects.transforms.analysis.slices import closure
from vdialects.transforms.machine.combine.case_values import (
    LONGEST_SPAN,
    MOST_ENTRIES,
    Stretch,
    is_dense,
    selector_of,
)
from vdialects.transforms.rewriting.editing import erase, primitives_in, replace, users

_FEWEST_ARMS = 4
_FEWEST_TESTS = 3
"""A table takes about as long as this many tests, so the mean way to an arm must have as many."""
_LONGEST_COPY = 40
_STRETCHES_PER_TEST = 100
"""Each select on the way to a test can double them."""


class _Span(NamedTuple):
    """The selector's values from `low` to `high` come to a block, after so many tests."""

    low: int
    high: int
    block: Block
    tests: int
    outcomes: tuple[bool, ...] = ()
    """Of the selects in that block that depend on the selector alone."""

    @property
    def arm(self) -> tuple[Block, tuple[bool, ...]]:
        return self.block, self.outcomes

    @property
    def size(self) -> int:
        return self.high - self.low + 1


def make_jump_tables(region: Region, index_bits: int) -> bool:
    known: dict[SSAValue, SSAValue] = {}
    selectors = {
        block: selector_of(branch.condition, known)
        for block in blocks_of(region)
        if isinstance(branch := block.last_op, gmir.BranchOp)
    }
    counts = Counter(selectors.values())
    selectors = {block: v for block, v in selectors.items() if counts[v] >= _FEWEST_ARMS - 1}
    if not selectors:
        return False
    # A new table leaves the dominators of the blocks below its arms as they were.
    dominators, changed = Dominators(region), False
    for root in (block for block in dominators.order if block in selectors):
        tree = _Tree(root, selectors, dominators, known)
        if tables := [*filter(_pays, _clusters(spans := tree.spans()))]:
            tree.replace_with(tables, spans, index_bits)
            changed = True
        for block in tree.tests:
            del selectors[block]
    return changed


def _clusters(spans: list[_Span]) -> Iterator[list[_Span]]:
    run: list[_Span] = []
    for span in spans:
        if run and (span.size > LONGEST_SPAN or span.high - run[0].low >= MOST_ENTRIES):
            yield run
            run = []
        run += [span] if span.size <= LONGEST_SPAN else []
    if run:
        yield run


def _pays(spans: list[_Span]) -> bool:
    tests = {span.arm: span.tests for span in spans}
    saves_tests = sum(tests.values()) >= _FEWEST_TESTS * len(tests)
    return saves_tests and len(tests) >= _FEWEST_ARMS and is_dense([it.size for it in spans])


def _size(spans: list[_Span]) -> int:
    return spans[-1].high - spans[0].low + 1


class _Tree:
    """Blocks that test one value. Those below the root write nothing, so a table can skip them."""

    def __init__(
        self,
        root: Block,
        selectors: dict[Block, SSAValue],
        dominators: Dominators,
        known: dict[SSAValue, SSAValue],
    ) -> None:
        self.root, self.selector, self.dominators = root, selectors[root], dominators
        self.kind, self.known = kind_of(self.selector), known
        found = [root]
        for block in found:
            found += (
                side
                for side in terminator_of(block).successors
                if selectors.get(side) is self.selector and _can_skip(side)
            )
        self.tests = dict.fromkeys(found)
        """From the root down."""
        for block in reversed(found[1:]):
            if not all(map(self._can_follow, primitives_in(block, o.Load))):
                self._cut_off(block)
        self._ways: dict[Block, list[_Span]] = {block: [] for block in self.tests}
        """Where each test sends the values that come to it."""
        self._stretches_left = _STRETCHES_PER_TEST * len(self.tests)
        self._selects: dict[Block, list[Primitive]] = {}
        self._copies: dict[tuple[Block, tuple[bool, ...]], Block] = {}

    def _can_follow(self, load: Operation) -> bool:
        """Whether only arms need it. Where arms have met again, memory may have changed."""

        def users_of(op: Operation) -> list[Operation]:
            return users(op.results[0]) if op.results and op.parent in self.tests else []

        return all(self._home_of(op).has_one_use() for op in closure([load], users_of))

    def _home_of(self, op: Operation) -> Block:
        """The test that holds it, or else the highest block above it that is no test."""
        block, parent = block_of(op), self.dominators.parent
        while block not in self.tests and parent[block] not in self.tests:
            block = parent[block]
        return block

    def _cut_off(self, top: Block) -> None:
        pending = [top]
        while pending:
            del self.tests[block := pending.pop()]
            sides = terminator_of(block).successors
            pending += (side for side in sides if side in self.tests and side is not self.root)

    def spans(self) -> list[_Span]:
        """The arm for each value that the selector can have, in order; or else nothing."""
        if len(self.tests) < _FEWEST_ARMS - 1:
            return []
        bounds: Range = min(
            unsigned_range(self.selector), signed_range(self.selector), key=lambda r: r.high - r.low
        )
        spans, pending = list[_Span](), [_Span(*bounds, self.root, 0)]
        while pending:
            span = pending.pop()
            if span.block in self.tests and (span.block is not self.root or not span.tests):
                pending += reversed(self._through_test(span))
            elif selects := self._selects_in(span.block):
                for part in self._divide(span, [op.inputs[0] for op in selects]):
                    _append(spans, part._replace(tests=span.tests + 1))
            else:
                _append(spans, span)
        if not self._stretches_left:
            return []
        if _size(spans) < (whole := 1 << self.kind.bits):
            return spans
        # The numbers form a ring. Open it at its longest span, so that -1 is next to 0.
        after = spans.index(max(spans, key=lambda span: span.size)) + 1
        below = [s._replace(low=s.low - whole, high=s.high - whole) for s in spans[after:]]
        return below + spans[:after]

    def _divide(self, span: _Span, conditions: list[SSAValue]) -> Iterator[_Span]:
        low = span.low
        while low <= span.high and self._stretches_left:
            self._stretches_left -= 1
            stretch = Stretch(self.selector, low, span.high)
            outcomes = tuple(map(stretch.holds, conditions))
            yield span._replace(low=low, high=stretch.high, outcomes=outcomes)
            low = stretch.high + 1

    def _through_test(self, span: _Span) -> list[_Span]:
        branch, parts = span.block.last_op, list[_Span]()
        assert isinstance(branch, gmir.BranchOp)
        for low, high, _, tests, (holds,) in self._divide(span, [branch.condition]):
            _append(parts, _Span(low, high, branch.taken if holds else branch.other, tests + 1))
        self._ways[span.block] += parts
        return parts

    def _selects_in(self, arm: Block) -> list[Primitive]:
        """Those that choose between cases, which were cheap enough to be merged."""
        if arm not in self._selects:
            selects = primitives_in(arm, o.Select) if _can_copy(arm) else []
            self._selects[arm] = [
                op for op in selects if selector_of(op.inputs[0], self.known) is self.selector
            ]
        return self._selects[arm]

    def replace_with(self, tables: list[list[_Span]], spans: list[_Span], index_bits: int) -> None:
        """The tests stay behind the tables, as far as the other spans still need them."""
        self._copy_into_arms()
        location, region = terminator_of(self.root).location, self.root.parent
        assert region is not None
        inside = {span for table in tables for span in table}
        outside = {span.arm: span for span in spans if span not in inside}
        for block in self.tests:
            if len(sides := self._sides_left(block, tables)) == 1:
                Builder.before(branch := terminator_of(block)).insert(gmir.JumpOp(sides.pop()))
                erase(branch)
        block, rest = self.root, self.root.split_before(terminator_of(self.root))
        for table in tables:
            b = Builder(block, generic=True)
            b.location = location
            offset = self._offset(b, table)
            if table is not tables[-1] or outside:
                region.insert_block_before(within := Block(), rest)
                region.insert_block_before(block := Block(), rest)
                b.insert(gmir.BranchOp(b(o.ULe(offset, _size(table) - 1)), within, block))
                b.block = within
            entries = [self._block_for(span) for span in table for _ in range(span.size)]
            b.insert(gmir.SwitchOp(b.resize(offset, index_bits, signed=False), entries))
        if outside:
            block.add_op(
                gmir.JumpOp(rest if len(outside) > 1 else self._block_for(*outside.values()))
            )

    def _offset(self, b: Builder, spans: list[_Span]) -> SSAValue:
        value, low = self.selector, self.kind.unsigned(spans[0].low)
        if self.kind.bits < 32 and low + _size(spans) <= 1 << self.kind.bits:
            value = b.resize(value, 32, signed=False)
        return b(o.Sub(value, kind_of(value).signed(low)))

    def _block_for(self, span: _Span) -> Block:
        """Cases that were merged come apart again, each in a copy of the block."""
        block = span.block
        if span.arm not in self._copies and span.outcomes and _can_copy(block):
            assert block.parent is not None
            block.parent.insert_block_after(copy := Block(), block)
            values: dict[SSAValue, SSAValue] = {}
            copy.add_ops(op.clone(values) for op in ops_of(block))
            for op, holds in zip(self._selects[block], span.outcomes):
                twin = producer(values[op.result])
                assert twin is not None
                replace(twin, [twin.inputs[1 if holds else 2]])
            self._copies[span.arm] = copy
        return self._copies.get(span.arm, block)

    def _sides_left(self, test: Block, tables: list[list[_Span]]) -> set[Block]:
        def is_in(way: _Span, table: list[_Span]) -> bool:
            return self.kind.unsigned(way.low - table[0].low) + way.size <= _size(table)

        return {way.block for way in self._ways[test] if not any(is_in(way, t) for t in tables)}

    def _copy_into_arms(self) -> None:
        """Gives each block below the tests what it takes from those that a table skips."""
        for block in reversed([*self.tests][1:]):
            for op in reversed(ops_of(block)[:-1]):
                copies: dict[Block, Operation] = {}
                for use in [use for result in op.results for use in result.uses]:
                    if (arm := self._home_of(use.operation)) in self.tests:
                        continue
                    if arm not in copies:
                        copies[arm] = Builder(arm, arm.first_op, generic=True).place(op.clone())
                    use.operation.operands[use.index] = copies[arm].results[0]


def _can_skip(block: Block) -> bool:
    return block.has_one_use() and all(
        isinstance(op, Primitive)
        and (op.effect is o.Effect.NONE or (op.opcode is o.Load and op.effect is o.Effect.READS))
        for op in ops_of(block)[:-1]
    )


def _can_copy(block: Block) -> bool:
    *ops, end = ops_of(block)
    if len(ops) > _LONGEST_COPY or not isinstance(end, gmir.JumpOp | gmir.ReturnOp):
        return False
    return all(
        isinstance(op, Primitive)
        and op.opcode is not o.Alloca
        and all(user.parent is block for result in op.results for user in users(result))
        for op in ops
    )


def _append(spans: list[_Span], span: _Span) -> None:
    if spans and spans[-1].arm == span.arm:
        span = span._replace(low=spans.pop().low)
    spans.append(span)
