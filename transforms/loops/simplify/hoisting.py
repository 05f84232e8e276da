"""Moves what does not change out of loops: computations, loads, and values kept in memory."""

from __future__ import annotations

from itertools import takewhile

from xdsl.ir import Block, Operation, OpResult, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.quick_ops import operands_of, ops_of
from vdialects.transforms.analysis.accesses import (
    accesses_of,
    has_unknown_effects,
    is_invariant,
)
from vdialects.transforms.analysis.cells import Cell, cells_of, may_reach, rivals_of
from vdialects.transforms.analysis.conditions import Literal
from vdialects.transforms.analysis.extents import whole_size
from vdialects.transforms.analysis.nest import loops_in
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops import surgery
from vdialects.transforms.rewriting.editing import (
    effect_of,
    erase,
    may_trap,
    move_before,
    nested_ops,
    primitives_in,
    replace,
)


def hoist_invariants(function: Operation) -> bool:
    changed = False
    for loop in reversed(loops_in(function)):
        changed |= hoist_computations(loop, o.Effect.NONE)
        if isinstance(loop, vloop.LoopOp):
            changed |= hoist_computations(loop, o.Effect.TRAPS)
        if isinstance(loop, vloop.CountedLoop) and not (loop.exits or has_unknown_effects(loop)):
            changed |= hoist_computations(loop, o.Effect.TRAPS)
            for cell in invariant_cells(loop):
                surgery.guard(loop)
                keep_in_register(loop, cell)
                changed = True
            changed |= _hoist_guarded_loads(loop) | _hoist_guarded_divisions(loop)
        elif isinstance(loop, vloop.ForOp):
            changed |= _hoist_leading_loads(loop)
    return changed


def fixed_guards(op: Operation, loop: vloop.LoopBase) -> list[Literal] | None:
    """The conditions between an op and the loop's body, innermost first, if all are invariant."""
    guards: list[Literal] = []
    while (parent := op.parent_op()) is not loop:
        if not (isinstance(parent, vloop.IfOp) and is_invariant(parent.condition, loop)):
            return None
        guards.append((parent.condition, op.parent is parent.arms[0]))
        op = parent
    return guards


def move_out(op: Primitive, loop: vloop.LoopBase, guards: list[Literal]) -> SSAValue:
    """Before the loop, under the same conditions. Gives what its users then read."""
    move_before(op, loop)
    value: OpResult = op.result
    for condition, holds in guards:
        b = Builder.before(inner := value.op)
        nothing, choice = b(0, op.kind), b.insert(vloop.IfOp(condition, [value.type]))
        value.replace_all_uses_with(choice.results[0])
        choice.arms[not holds].add_op(end := vloop.YieldOp(value))
        choice.arms[holds].add_op(vloop.YieldOp(nothing))
        move_before(inner, end)
        value = choice.results[0]
    return value


def _hoist_guarded_loads(loop: vloop.CountedLoop) -> bool:
    """Of the pointers that inner loops go through, so that their addresses become affine."""
    pointers = (op for op in primitives_in(loop, o.Load) if op.kind.is_pointer)
    loads = [op for op in pointers if is_invariant(op.address, loop)]
    polynomials, changed = Polynomials(), False
    stores = [each for each in accesses_of(loop, polynomials) if each.writes] if loads else []
    for load in loads:
        is_steady = not any(may_reach(store, load, polynomials) for store in stores)
        if is_steady and not load.kind.is_vector and (guards := fixed_guards(load, loop)):
            surgery.guard(loop)
            move_out(load, loop, guards)
            changed = True
    return changed


def _hoist_guarded_divisions(loop: vloop.CountedLoop) -> bool:
    changed = False
    for op in primitives_in(loop, o.SDiv, o.UDiv, o.SRem, o.URem):
        is_fixed = all(is_invariant(value, loop) for value in op.operands)
        if is_fixed and (guards := fixed_guards(op, loop)):
            surgery.guard(loop)
            move_out(op, loop, guards)
            changed = True
    return changed


def _hoist_leading_loads(loop: vloop.ForOp) -> bool:
    """Those above the first exit of a loop that writes nothing."""
    writes = any(effect_of(op) is o.Effect.WRITES for op in nested_ops(loop))
    if writes or has_unknown_effects(loop):
        return False
    loads = [
        op
        for op in takewhile(lambda op: not isinstance(op, vloop.ExitOp), loop.body.ops)
        if isinstance(op, Primitive) and op.opcode is o.Load
        if all(is_invariant(value, loop) for value in op.operands)
    ]
    for load in loads:
        surgery.guard(loop)
        move_before(load, loop)
    return bool(loads)


def hoist_computations(loop: vloop.LoopBase, effect: o.Effect) -> bool:
    """An op that may trap moves only if it is sure to run."""
    changed = False
    if effect is o.Effect.NONE:
        ops = list(nested_ops(loop))
    else:
        ops = ops_of(loop.body)
        if isinstance(loop, vloop.LoopOp):
            ops = list(takewhile(lambda op: effect_of(op) is not o.Effect.UNKNOWN, ops))
    # Values come before their users, so each is known by then to stay inside or not.
    inside = set[SSAValue](loop.body.args)
    for op in ops:
        if inside.isdisjoint(operands_of(op)) and _may_hoist(op, loop, effect):
            if isinstance(loop, vloop.CountedLoop) and effect is o.Effect.TRAPS:
                surgery.guard(loop)
            move_before(op, loop)
            changed = True
            continue
        inside.update(op.results)
        for region in op.regions:
            inside.update(region.block.args)
    return changed


def _may_hoist(op: Operation, loop: vloop.LoopBase, effect: o.Effect) -> bool:
    if not isinstance(op, Primitive):
        return effect is effect_of(op)
    if op.opcode is o.Load and effect is o.Effect.NONE:
        return op.kind.is_vector and _reads_a_constant(op)
    if effect is not op.effect and (op.effect is not o.Effect.TRAPS or may_trap(op)):
        return False
    return not ("dynamic" in op.flags and has_unknown_effects(loop))


def _reads_a_constant(load: Primitive) -> bool:
    """Whether a vector is surely within a constant global, and so can be read anywhere."""
    added, lanes = producer(load.address, o.PtrAdd), load.kind.vector_lanes
    table = producer(added.inputs[0] if added else load.address, o.AddressOf)
    offset = constant_of(added.inputs[1]) if added else 0
    if not (table and "constant" in table.flags) or offset is None or load.flags or lanes.scalable:
        return False
    return 0 <= offset <= (whole_size(table.result) or 0) - lanes.minimum * load.memory_bytes


def has_fixed_address(loop: vloop.CountedLoop) -> bool:
    """A quick test for cells, once their addresses have left the loop."""
    own = (op for op in ops_of(loop.body) if isinstance(op, Primitive) and op.opcode in o.ACCESSES)
    return any(not op.kind.is_vector and is_invariant(op.address, loop) for op in own)


def invariant_cells(loop: vloop.CountedLoop) -> list[Cell]:
    """Those that nothing else in the loop disturbs."""
    if not has_fixed_address(loop):
        return []
    polynomials = Polynomials()
    accesses = accesses_of(loop, polynomials)
    return [cell for cell in cells_of(accesses) if not any(rivals_of(cell, accesses, polynomials))]


def keep_in_register(loop: vloop.CountedLoop, cell: Cell, *, is_read: bool = False) -> None:
    """Loads the cell before the loop, which must be entered, and stores it afterwards.

    If it `is_read` through other addresses, the stores stay where they are instead.
    """
    first, b = cell[0], Builder.before(loop)
    assert first.affine is not None
    address, kind = first.affine.base.build_address(b), first.op.kind
    is_overwritten = first.writes and surgery.MAY_STOP_AT_ONCE not in loop.attributes
    initial = b(o.Undef() if is_overwritten else o.Load(address), kind)
    stores, ops = [access for access in cell if access.writes], {access.op for access in cell}
    if not stores:
        _forward(loop.body, ops, initial)
        return
    for access in stores if is_read else ():
        surgery.clone_op(Builder.before(access.op), access.op, {})
    carried = surgery.add_carried(loop, initial)
    surgery.set_next(loop, carried, _forward(loop.body, ops, carried))
    if is_read:
        return
    b, final = Builder.after(loop), loop.results[-1]

    def store() -> tuple[()]:
        b.op(o.Store(final, address))
        return ()

    if any(access.always for access in stores):
        store()
    else:
        # The memory may be read-only, or another thread's, if the loop never stored.
        differs = o.Ne(*(b(o.Bitcast(value), kind.as_integer) for value in (initial, final)))
        surgery.build_if(b, b(differs), store, lambda: (), ())


def _forward(block: Block, accesses: set[Primitive], current: SSAValue) -> SSAValue:
    """Removes the accesses. Takes the cell's value at the start, and gives that at the end."""
    for op in ops_of(block):
        if isinstance(op, vloop.IfOp):
            values = [_forward(arm, accesses, current) for arm in op.arms]
            current = current if values == [current] * 2 else surgery.add_result(op, values)
        elif op in accesses and op.results:
            replace(op, [current])
        elif op in accesses:
            current = op.operands[0]
            erase(op)
    return current
