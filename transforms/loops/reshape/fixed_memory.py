"""Gives a loop that reads its bound or its pointers from memory a version that reads them once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import clone, ops_of
from vdialects.transforms.analysis.accesses import accesses_of, is_innermost, is_invariant
from vdialects.transforms.analysis.aliasing import base_of
from vdialects.transforms.analysis.assumptions import Apart, Assumption, Extent, all_hold
from vdialects.transforms.analysis.bounds import Bounds
from vdialects.transforms.analysis.cells import may_reach
from vdialects.transforms.analysis.nest import Nest, loops_in
from vdialects.transforms.analysis.overlap import Span
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.analysis.refusal import Refusal
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.versioning import is_worth_copying
from vdialects.transforms.loops.simplify.counting import count_loop
from vdialects.transforms.loops.simplify.hoisting import fixed_guards, hoist_computations, move_out
from vdialects.transforms.loops.simplify.inductions import close_inductions
from vdialects.transforms.rewriting import editing
from vdialects.transforms.rewriting.editing import (
    effect_of,
    move_before,
    nested_ops,
    primitives_in,
    users,
)

_MAX_CHECKS, _LARGEST_STRUCT = 8, 256


def assume_fixed_memory(loop: vloop.ForOp | vloop.LoopOp, pointer_bits: int) -> bool:
    """That version runs if the loop's stores miss what was read."""
    is_counted = isinstance(loop, vloop.ForOp)
    if len(loop.exits) != (not is_counted) or not _rereads(loop) or not is_worth_copying(loop):
        return False
    scratch = Block([copy := clone(loop, {}), vloop.YieldOp(*copy.results)])
    try:
        early: list[Operation] = []
        if isinstance(copy, vloop.LoopOp):
            early = _hoist(copy, until=copy.exits[0])
            if not _loads(early) or not count_loop(copy, pointer_bits):
                return False
        counted = next(op for op in scratch.ops if isinstance(op, vloop.ForOp))
        irregular = _irregular_accesses(counted)
        late = _hoist(counted, until=counted.terminator) if irregular else []
        if not is_innermost(counted) and _loads([*early, *late]):
            late += _settle(counted, _loads([*early, *late]), _loads_before(loop), pointer_bits)
        checks = _checks(counted, _loads([*early, *late]))
        # What a guarded pointer gains shows only once its empty condition is gone.
        is_guarded = any(op.regions and kind_of(op.results[0]).is_pointer for op in late)
        # And what the start of an inner loop's pointer gains, once that is an induction.
        pointers = (op.result for op in _loads(late) if op.kind.is_pointer)
        starts = any(isinstance(op, vloop.LoopBase) for each in pointers for op in users(each))
        gains = not is_counted or is_guarded or starts or _irregular_accesses(counted) < irregular
        if checks is None or not gains:
            return False
        _install(loop, scratch, counted, late, checks)
        return True
    finally:
        scratch.drop_all_references()


def _settle(
    nest: vloop.ForOp, loads: list[Primitive], earlier: list[Primitive], pointer_bits: int
) -> list[Operation]:
    """Has the inner loops use what was loaded, and counts them. Gives the new ops before it."""
    sure, last = [op for op in loads if op.parent is nest.parent], nest.prev_op
    known, polynomials = {(op.address, op.kind): op.result for op in sure}, Polynomials()
    written = {op.address for op in primitives_in(nest, o.Store)}
    bases = {base_of(op.address) for op in sure}
    fields = [op for op in (*sure, *earlier) if base_of(op.address) in bases]
    for op in primitives_in(nest, o.Load):
        is_fixed = is_invariant(op.address, nest) and op.address not in written
        if same := known.get((op.address, op.kind)):
            editing.replace(op, [same])
        elif is_fixed and _lies_between(op, fields, polynomials):
            move_before(op, nest)
            known[op.address, op.kind] = op.result
    for inner in reversed(loops_in(nest)):
        hoist_computations(inner, o.Effect.NONE)
        if isinstance(inner, vloop.LoopOp):
            count_loop(inner, pointer_bits)
    hoist_computations(nest, o.Effect.NONE)
    close_inductions(nest)
    return _ops_since(last, nest)


def _loads_before(op: Operation) -> list[Primitive]:
    """Those that are sure to have run when it does."""
    parent = op.parent_op()
    own = (each for each in _ops_since(None, op) if isinstance(each, Primitive))
    further = _loads_before(parent) if isinstance(parent, vloop.LoopBase | vloop.IfOp) else []
    return [*(each for each in own if each.opcode is o.Load), *further]


def _lies_between(load: Primitive, others: list[Primitive], polynomials: Polynomials) -> bool:
    """Whether it reads a field between two of those, which is then just as readable."""
    address = polynomials.of(load.address)
    alike = (each for each in others if base_of(each.address) is base_of(load.address))
    offsets = [polynomials.of(each.address).distance_from(address) for each in alike]
    near = [each for each in offsets if each is not None and abs(each) <= _LARGEST_STRUCT]
    return not load.kind.is_vector and min(near, default=1) <= 0 <= max(near) - load.memory_bytes


def _ops_since(last: Operation | None, loop: Operation) -> list[Operation]:
    ops = ops_of(loop.parent) if loop.parent else []
    return ops[ops.index(last) + 1 if last else 0 : ops.index(loop)]


def _loads(ops: Sequence[Operation]) -> list[Primitive]:
    inside = (op for outer in ops for op in outer.walk())
    return [op for op in inside if isinstance(op, Primitive) and op.opcode is o.Load]


def _rereads(loop: vloop.LoopBase) -> bool:
    return any(is_invariant(op.address, loop) for op in _loads(ops_of(loop.body)))


def _irregular_accesses(loop: vloop.ForOp) -> int:
    return sum(access.start is None for access in accesses_of(loop, Polynomials()))


def _hoist(loop: vloop.LoopBase, until: Operation) -> list[Operation]:
    """Moves invariant computations out, and the loads of integers and pointers above `until`."""
    stores = (op for op in nested_ops(loop) if effect_of(op) is o.Effect.WRITES)
    written = {op.address for op in stores if isinstance(op, Primitive)}
    first = loop.prev_op
    loaded: set[SSAValue] = set()
    is_reached, has_stored = True, False
    for op in list(nested_ops(loop)):
        is_reached &= op is not until
        has_stored |= effect_of(op) is o.Effect.WRITES
        if not isinstance(op, Primitive) or not all(is_invariant(v, loop) for v in op.operands):
            continue
        guards = fixed_guards(op, loop) if op.opcode is o.Load else []
        is_chained = not loaded.isdisjoint([*op.operands, *(test for test, _ in guards or ())])
        # A store may yet change the pointer that a chained load goes through.
        is_sure = is_reached and guards is not None and not (is_chained and has_stored)
        is_cell = op.opcode is o.Load and op.address not in written and not op.kind.is_float
        if op.effect is o.Effect.NONE or (is_cell and is_sure and not op.kind.is_vector):
            value = move_out(op, loop, guards or [])
            loaded.update([value] if is_chained or is_cell else ())
    return _ops_since(first, loop)


def _checks(loop: vloop.ForOp, loads: list[Primitive]) -> list[Assumption] | None:
    """That the stores miss these loads. Neighbouring fields share one."""
    bounds = Bounds(nest := Nest(loop))
    stores = [access for access in nest.accesses if access.writes]
    for load in loads:
        cell = Span.at(nest.polynomials.of(load.address), load.memory_bytes)
        for store in (each for each in stores if may_reach(each, load, nest.polynomials)):
            if store.start is None:
                return None
            try:
                # The stores may not all happen, so their range proves nothing.
                bounds.keep_apart(cell, replace(bounds.span(store), always=False))
            except Refusal:
                return None
    checks = list(bounds.assumptions)
    return checks if sum(isinstance(each, Apart) for each in checks) <= _MAX_CHECKS else None


def _install(
    loop: vloop.LoopBase,
    scratch: Block,
    counted: vloop.ForOp,
    late: list[Operation],
    checks: list[Assumption],
) -> None:
    """`late` are the ops above `counted` that may only run if it does."""
    ops = ops_of(scratch)
    if isinstance(loop, vloop.ForOp) and _loads(late):
        surgery.guard(loop)
        counted.attributes[surgery.ENTERED] = UnitAttr()
    for op in ops[: ops.index(counted) - len(late)]:
        move_before(op, loop)
    b, values = Builder.before(loop), [value for op in late for value in op.results]

    def check() -> Sequence[SSAValue]:
        for op in late:
            op.detach()
            b.place(op)
        return [all_hold(b, checks, Extent(counted.end, counted.end)), *values]

    def no_trips() -> Sequence[SSAValue]:
        return [b(0, i1), *(b(0, kind_of(value)) for value in values)]

    if _loads(late) and not isinstance(loop, vloop.ForOp):
        runs = b(o.Ne(counted.end, 0))
        first = surgery.build_if(b, runs, check, no_trips, [runs, *values])
        is_safe, *known = first.results
        copies = dict[SSAValue, SSAValue](zip(values, known))
        # Done again, constants and bounds stay visible.
        for op in (each for each in late if effect_of(each) is o.Effect.NONE):
            surgery.clone_op(Builder.before(counted), op, copies)
        for old, new in copies.items():
            old.replace_uses_with_if(new, lambda use: not first.is_ancestor(use.operation))
        counted.attributes[surgery.ENTERED] = UnitAttr()
    else:
        is_safe = check()[0]
    choice = surgery.build_if(b, is_safe, lambda: (), lambda: (), loop.results)
    for old, new in zip(loop.results, choice.results):
        old.replace_all_uses_with(new)
    surgery.keep_scalar(loop)
    *fast, ending = scratch.ops
    for arm, ops, results in zip(choice.arms, (fast, [loop]), (ending.operands, loop.results)):
        for op in ops:
            move_before(op, vloop.yield_of(arm))
        vloop.yield_of(arm).operands = list(results)
