"""Decides whether a loop can have the lanes, and prepares a private copy of it for widening."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.builtin import IntegerAttr
from xdsl.ir import Block, Operation

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.kinds import Lanes, kind_of
from vdialects.dialects.lanewise import LanewiseOp
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import clone, operands_of
from vdialects.transforms.analysis.accesses import Access, Affine, may_not_end
from vdialects.transforms.analysis.assumptions import Assumption, Entered, TripsBelow
from vdialects.transforms.analysis.cells import cells_of
from vdialects.transforms.analysis.dependences import Dependences, rivals, within_its_table
from vdialects.transforms.analysis.nest import Nest
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.analysis.ranges import unsigned_range
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.analysis.uniformity import Uniformity
from vdialects.transforms.loops.simplify.forwarding import forward_stores, forwardings
from vdialects.transforms.loops.simplify.hoisting import keep_in_register
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.target.legality import Legality
from vdialects.transforms.target.vectors import Vectors
from vdialects.transforms.vectorize.body import Guards
from vdialects.transforms.vectorize.cache_lines import slide_neighbors
from vdialects.transforms.vectorize.carried.carried import Carried
from vdialects.transforms.vectorize.carried.classify import classify
from vdialects.transforms.vectorize.carried.cursor import Cursor, find_cursor, with_cursor_bounds
from vdialects.transforms.vectorize.carried.selection import Selection
from vdialects.transforms.vectorize.copies import recut_copies
from vdialects.transforms.vectorize.facts.if_conversion import flatten
from vdialects.transforms.vectorize.facts.ordering import put_in_order
from vdialects.transforms.vectorize.lift import inner_loops
from vdialects.transforms.vectorize.lift.context import Lifting
from vdialects.transforms.vectorize.lift.lift import lift, split_chosen_addresses
from vdialects.transforms.vectorize.lift.lookups import pair_lookups
from vdialects.transforms.vectorize.lift.reciprocals import divide_by_reciprocals
from vdialects.transforms.vectorize.records import Record, find_records
from vdialects.transforms.vectorize.transposes import find_rows

_BLOCK_OF_SUMS = 16
"""Fewer dot products gain nothing from matrix ops."""
_STRUCTURE = vloop.IfOp, vloop.YieldOp, vloop.ExitOp, vloop.ForOp, vloop.LoopOp
INDEPENDENT = "vd.independent"
"""On a loop: its author promises that accesses which may overlap do not hinder vectorization."""
SAFE_LANES = "vd.safe_lanes"
"""On a loop: that promise holds for this many iterations at a time."""
PROVEN = "vd.proven"
"""On a loop of a reshaped copy: its dependences were tested in the source, which shows more."""


@dataclass(frozen=True)
class Approach:
    """What to try for a loop."""

    vectors: Vectors
    forwards: bool = False
    """A value that one iteration stores and the next loads becomes a carried value."""
    slides: bool = False
    """So does a value that one iteration loads and the next loads again."""
    groups: bool = False
    """The accesses to each record stay together, so that its fields can be packed."""
    rows: Lanes | None = None
    """With just these lanes, and whole vectors, short rows are transposed in registers."""


@dataclass
class Facts:
    """The flat copy of a loop. Its block also holds the loads and stores of its cells."""

    loop: vloop.ForOp
    nest: Nest
    uniformity: Uniformity
    guards: Guards
    accesses: dict[Operation, Access]
    """In the order of the source."""
    carried: list[Carried]
    records: list[Record]
    assumptions: list[Assumption]
    max_window: int | None
    """The most iterations that may run at once, if that is limited."""
    approach: Approach

    @property
    def has_cells(self) -> bool:
        return bool(self.loop.prev_op or self.loop.next_op)

    @property
    def has_inner_loops(self) -> bool:
        return len(self.nest.loops) > 1


def analyze(
    original: vloop.ForOp, block: Block, approach: Approach, legality: Legality, for_speed: bool
) -> Facts:
    """Works on a copy in `block`, which the caller must dispose of, also after a `Refusal`."""
    check_ops(original)
    block.add_op(loop := clone(original, {}))
    forward_stores(loop, forwardings(loop) if approach.forwards else [])
    inner_loops.forward_inner_stores(loop)
    split_chosen_addresses(loop)
    if approach.vectors.gathers_pairs:
        pair_lookups(loop)
    recut_copies(loop)
    dependences = _keep_cells_and_find_dependences(loop)
    if (approach.slides and slide_neighbors(loop, dependences)) or approach.forwards:
        dependences.assume(Entered())
    inner_loops.detach_accumulations(loop)
    inner_loops.spell_out_exits(loop)
    lifting = Lifting(loop, approach.vectors, legality, packs=approach.groups, bets=for_speed)
    dots, polynomials = lift(loop, lifting), Polynomials()
    divide_by_reciprocals(loop)
    cursors = [found for value in loop.carried if (found := find_cursor(loop, value, polynomials))]
    guards = flatten(loop.body)
    carried = classify(loop, set(guards.values()), dots, cursors, approach.vectors)
    if len(dots) >= _BLOCK_OF_SUMS:
        from vdialects.transforms.vectorize.carried.tiles import with_tiles

        carried = with_tiles(carried, approach.vectors.dots)
    for selection in (each for each in carried if isinstance(each, Selection)):
        limit = kind_of(loop.carried[selection.position]).unsigned(-1)
        if unsigned_range(loop.end).high > limit:
            dependences.assume(TripsBelow(limit))
    nest = Nest(loop)
    # With no loop to amortize it, a branch around a scalar costs more than a masked vector does.
    guarded = (value for op in guards for value in op.results) if len(nest.loops) == 1 else ()
    uniformity = Uniformity(loop, guarded)
    addresses = _addresses(nest, uniformity, cursors if approach.vectors.permutes else [])
    records = _records(addresses, guards, approach)
    ops: dict[Operation, Access] = {access.op: access for access in nest.accesses}
    limits = put_in_order(dependences, guards, carried, records)
    if adjacent := next((backward for backward in limits if backward.distance == 1), None):
        raise Refusal(Reason.DEPENDS, adjacent.earlier.op, adjacent.later.op)
    promised = loop.attributes.get(SAFE_LANES)
    windows = [promised.value.data] if isinstance(promised, IntegerAttr) else []
    window = min([*windows, *(backward.distance for backward in limits)], default=None)
    assumed = [*dependences.assumptions, *lifting.assumptions.values()]
    return Facts(loop, nest, uniformity, guards, ops, carried, records, assumed, window, approach)


def check_ops(loop: vloop.LoopBase) -> None:
    for op in (loop, *nested_ops(loop)):
        if any(kind_of(value).is_vector for value in (*operands_of(op), *op.results)):
            raise Refusal(Reason.HAS_VECTORS, op)
        if isinstance(op, vloop.CallOp):
            raise Refusal(Reason.CALL, op)
        if isinstance(op, LanewiseOp):
            continue
        if not isinstance(op, Primitive):
            if not isinstance(op, _STRUCTURE) or (op is not loop and may_not_end(op)):
                raise Refusal(Reason.NO_VECTOR_FORM, op)
        elif op.effect is o.Effect.UNKNOWN or op.opcode is o.Alloca or "bits" in op.properties:
            raise Refusal(Reason.ONCE_EACH, op)
        elif not (op.opcode.signature.lanewise or op.opcode in (o.Load, o.Store)) and op.operands:
            raise Refusal(Reason.NO_VECTOR_FORM, op)


def _keep_cells_and_find_dependences(loop: vloop.ForOp) -> Dependences:
    found = Dependences(nest := Nest(loop), in_place=True)
    accesses = [within_its_table(access, nest) for access in with_cursor_bounds(nest)]
    if PROVEN in loop.attributes:
        for pair in rivals(accesses):
            found.keep_order(*pair)
        return found
    cells = cells_of(accesses)
    found.add_all(accesses, cells, INDEPENDENT in loop.attributes or SAFE_LANES in loop.attributes)
    for cell in cells:
        keep_in_register(loop, cell)
        found.assume(Entered())
    return found


def _records(
    addresses: dict[Primitive, Affine], guards: Guards, approach: Approach
) -> list[Record]:
    sizes, rows = approach.vectors.record_sizes, list[Record]()
    if approach.rows:
        rows = find_rows({op: each for op, each in addresses.items() if op not in guards}, sizes)
    others = {op: each for op, each in addresses.items() if not any(op in e.fields for e in rows)}
    return rows + find_records(others, guards, sizes, approach.groups)


def _addresses(
    nest: Nest, uniformity: Uniformity, cursors: list[Cursor]
) -> dict[Primitive, Affine]:
    """Those that go up evenly from lane to lane, or from each lane that passes to the next."""
    linear = {a.op: uniformity.linear(nest.polynomials.of(a.op.address)) for a in nest.accesses}
    for cursor in cursors:
        for op, base, scale in cursor.streams:
            own = nest.polynomials.of(op.address).keeping(bool) + base.factor_of()
            linear[op] = Affine(own, own * 0 + scale * cursor.advance)
    return {op: address for op, address in linear.items() if address}
