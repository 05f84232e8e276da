"""The `vd-reduce-strength` pass."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import Form
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.dialects.quick_ops import blocks_of, ops_of
from vdialects.transforms.analysis.accesses import (
    Access,
    Affine,
    accesses_of,
    affine_in,
    is_innermost,
    is_invariant,
    loop_around,
)
from vdialects.transforms.analysis.nest import is_plain, known_trips, loops_in
from vdialects.transforms.analysis.polynomial import VSCALE, Polynomial, Polynomials
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.unroll import is_small
from vdialects.transforms.loops.simplify.control import remove_unused
from vdialects.transforms.loops.strength.carried_vectors import (
    carry_previous_vectors,
    carry_ramps,
    carry_stored_vectors,
    index_step,
)
from vdialects.transforms.loops.strength.handover import Handover, remaining
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import (
    erase_dead,
    nested_ops,
    primitives_in,
    replace,
    retype,
    users,
    vector_ops,
)
from vdialects.transforms.target.target import Target

_MOST_ROWS = 4
_MAX_POINTERS = 12
"""More moving pointers would spill; further addresses are computed from the index."""


@dataclass(frozen=True)
class ReduceStrength(FunctionPass):
    """Gives each affine address the cheapest form: base plus scaled index, or a moving pointer.

    Accesses a fixed distance apart share one pointer. An index that is left with no use gives way
    to a pointer, or counts down to zero. The next loop of a plan goes on with the same pointers.
    For speed, a few rows that an outer loop would load again and again stay in registers.
    """

    name = "vd-reduce-strength"
    takes = Form.STRUCTURED
    needs_loops = True

    optimize: Literal["speed", "size"] = "speed"

    def run(self, function: FuncOp, target: Target) -> None:
        polynomials, handover = Polynomials(), Handover()
        blocks: dict[vloop.ForOp, int] = {}
        for loop in _inner_first(function):
            if self.optimize == "speed" and is_plain(loop) and _goes_through_rows(loop):
                blocks[loop] = known_trips(loop) or 0
            if isinstance(loop, vloop.CountedLoop) and kind_of(loop.index).is_integer:
                _reduce(loop, target, polynomials, handover)
            elif isinstance(loop, vloop.LoopOp):
                _share_bases(loop, polynomials)
        for loop, trips in blocks.items():
            from vdialects.transforms.loops.strength.fixed_rows import keep_rows

            keep_rows(loop, trips, target)
        remove_unused(function)


def _goes_through_rows(loop: vloop.ForOp) -> bool:
    """A few of them, with one step of vector code for each."""
    if not (isinstance(loop.parent_op(), vloop.ForOp) and is_small(loop)):
        return False
    return not any(op.regions for op in ops_of(loop.body)) and bool(vector_ops(loop))


def _inner_first(parent: Operation) -> list[Operation]:
    """The ops with regions in order, but each after those inside it."""
    blocks = (block for region in parent.regions for block in blocks_of(region))
    holders = [op for block in blocks for op in ops_of(block) if op.regions]
    return [each for op in holders for each in (*_inner_first(op), op)]


_Rows = dict[tuple[Polynomial, Polynomial], tuple[Polynomial, SSAValue]]
"""By the variable part of its start, and its stride: a row's start, and its pointer."""


@dataclass
class _Stream:
    """Accesses that move together, each with its offset from `base`."""

    base: Polynomial
    stride: Polynomial
    members: list[tuple[Access, Polynomial]]


def _streams(loop: vloop.CountedLoop, polynomials: Polynomials) -> list[_Stream]:
    streams: dict[tuple[Polynomial, Polynomial], _Stream] = {}
    for access in accesses_of(loop, polynomials):
        if access.affine and access.stride != 0 and loop_around(access.op) is loop:
            base, stride = access.affine.base, access.affine.stride
            anchor = base.keeping(lambda monomial: monomial not in ((), (VSCALE,)))
            stream = streams.setdefault((anchor, stride), _Stream(base, stride, []))
            stream.members.append((access, base - stream.base))
    return list(streams.values())


def _only_ends_rows(stream: _Stream) -> bool:
    ops = (access.op for access, _ in stream.members)
    is_a_row = stream.stride.constant is None
    return is_a_row and all(op.kind.is_vector and _is_a_last_step(op) for op in ops)


def _reduce(
    loop: vloop.CountedLoop, target: Target, polynomials: Polynomials, handover: Handover
) -> None:
    if isinstance(loop, vloop.ForOp | vloop.VectorLoopOp) and target.vectors.tail.fills_trips:
        carry_ramps(loop, takes_scalars=not target.vectors.tail.counts_up)
    if isinstance(loop, vloop.ForOp) and target.vectors.tail.counts_up:
        carry_previous_vectors(loop)
        carry_stored_vectors(loop)
    streams, end, block = _streams(loop, polynomials), loop.end, loop.parent
    if shares := target.vectors.prefers_whole and not is_innermost(loop):
        streams = [each for each in streams if not _only_ends_rows(each)]
    keeps_index = isinstance(loop, vloop.VectorLoopOp) and target.vectors.tail.counts_up
    indexed = [stream for stream in streams if _is_indexable(loop, stream, target, keeps_index)]
    # A lone pointer that starts at its base costs no more to set up than an index does.
    is_lone = len(streams) == 1 and constant_of(loop.start) == 0
    if not keeps_index and (len(indexed) < len(streams) or is_lone):
        indexed = []
    if (
        keeps_index
        and isinstance(loop.start.owner, vloop.IfOp)
        and not target.vectors.prefers_whole
    ):
        _count_from_zero(loop, streams, handover)
        return
    pointers: list[tuple[_Stream, SSAValue]] = []
    rows: _Rows = {}
    for stream in streams:
        if not is_innermost(loop) and (row := _next_row(loop, stream.base, stream.stride, rows)):
            for access, offset in stream.members:
                _set_address(access, row, offset)
        elif keeps_index or stream in indexed or len(pointers) == _MAX_POINTERS:
            _address_by_index(loop, stream, share_base=not keeps_index)
        else:
            pointers.append((stream, _address_by_pointer(loop, stream, handover)))
            rows[stream.base.keeping(bool), stream.stride] = stream.base, pointers[-1][1]
    if isinstance(loop, vloop.ForOp) and not is_innermost(loop):
        _carry_rows(loop, polynomials, _MAX_POINTERS - len(pointers), shares)
    erase_dead(nested_ops(loop))
    if isinstance(loop, vloop.VectorLoopOp) and not keeps_index:
        _carry_shifted_index(loop)
    if isinstance(loop, vloop.ForOp) and target.hardware_loops and _calls(loop):
        _count_beside_index(loop)
    if isinstance(loop, vloop.ForOp) and not loop.index.uses:
        # A hardware loop wants the trip count, not the last address.
        _replace_index(loop, [] if target.hardware_loops else pointers)
    elif isinstance(loop, vloop.VectorLoopOp) and not (loop.index.uses or keeps_index):
        b = Builder.before(loop)
        loop.operands = [b(0, kind_of(end)), remaining(b, loop), *loop.inits]
    guarded = loop if loop.parent is block else loop.parent_op()
    if guarded is None or loop.exits:
        return
    for stream, pointer in pointers:
        final = guarded.results[loop.carried.index(pointer)]
        handover.leave((stream.base, stream.stride), end, final)


def _share_bases(loop: vloop.LoopOp, polynomials: Polynomials) -> None:
    """In a loop with no count, accesses that move together still share what moves them."""
    groups: dict[Polynomial, list[tuple[Primitive, Polynomial]]] = {}
    for op in (each for each in primitives_in(loop, o.Load, o.Store) if loop_around(each) is loop):
        address = polynomials.of(op.address)
        fixed = address.over(lambda value: is_invariant(value, loop))
        groups.setdefault(address - fixed, []).append((op, fixed))
    for moving, members in groups.items():
        is_plain_sum = all(len(monomial) == 1 for monomial, _ in moving.terms)
        is_offset = moving.terms and not any(kind_of(each).is_pointer for each in moving.values)
        for op, fixed in members if is_plain_sum and is_offset and members[1:] else ():
            base, b = fixed.keeping(bool).build_address(Builder.before(loop)), Builder.before(op)
            moved = o.PtrAdd(base, moving.build(b))
            op.operands[op.address_position] = b(o.PtrAdd(moved, fixed.factor_of()))
    erase_dead(nested_ops(loop))


def _carry_rows(loop: vloop.ForOp, polynomials: Polynomials, most: int, shares: bool) -> None:
    """Pointers that the loops inside start from move by a stride too, and need no product.

    If it `shares` them, the last steps of a row add an offset to the pointer of its start.
    """
    inner = (op for op in nested_ops(loop) if isinstance(op, Primitive) and op.opcode is o.PtrAdd)
    rows: _Rows = {}
    for op in [op for op in inner if not op.kind.is_vector]:
        affine = affine_in(loop, polynomials.of(op.result)) if op.result.uses else None
        if affine is None or affine.stride.constant is not None or loop.exits:
            continue
        key = affine.base.keeping(bool), affine.stride
        if key not in rows and shares and _is_a_last_step(op):
            key = next((each for each in rows if _is_in_row(affine, *each)), key)
        if key not in rows:
            _next_row(loop, affine.base, affine.stride, rows)
        if key not in rows and len(rows) < most:
            stream = _Stream(affine.base, affine.stride, [])
            rows[key] = affine.base, _address_by_pointer(loop, stream, Handover())
        if key in rows:
            base, pointer = rows[key]
            offset = (affine.base - base).build(Builder.before(loop))
            replace(op, [Builder.before(op)(o.PtrAdd(pointer, offset))])


def _next_row(
    loop: vloop.CountedLoop, base: Polynomial, stride: Polynomial, rows: _Rows
) -> SSAValue | None:
    """Adds a row of a block as a step from the one before, which spares it a register."""
    for (_, own), (start, pointer) in reversed(rows.items()):
        pitch = base - start
        if own == stride and any(pitch * count == stride for count in range(2, _MOST_ROWS + 1)):
            maker = pointer.owner
            first = maker.next_op if isinstance(maker, Operation) else loop.body.first_op
            row = Builder(loop.body, first)(o.PtrAdd(pointer, pitch.build(Builder.before(loop))))
            rows[base.keeping(bool), stride] = base, row
            return row
    return None


def _is_in_row(address: Affine, base: Polynomial, stride: Polynomial) -> bool:
    distance = address.base - base
    return address.stride == stride and not any(kind_of(v).is_pointer for v in distance.values)


def _is_a_last_step(op: Operation) -> bool:
    """Whether it is under a condition with no loop, as the narrower vectors that end a row are."""
    choice = op.parent_op()
    return isinstance(choice, vloop.IfOp) and not loops_in(choice)


def _calls(loop: vloop.ForOp) -> bool:
    return any(isinstance(op, vloop.CallOp) for op in ops_of(loop.body))


def _count_beside_index(loop: vloop.ForOp) -> None:
    """Without the hardware's counter, a count down to zero still spares the comparison.

    The count takes the register of the end, so this is for an end that nothing else needs.
    """
    is_last_use = constant_of(loop.end) is None and users(loop.end) == [loop]
    if loop.index.uses and is_last_use and constant_of(loop.step):
        index = surgery.add_carried(loop, loop.start)
        loop.index.replace_all_uses_with(index)
        surgery.set_next(loop, index, Builder.before(loop.terminator)(o.Add(index, loop.step)))


def _carry_shifted_index(loop: vloop.VectorLoopOp) -> None:
    """An index that only serves to have an invariant added gives way to that sum."""
    user = loop.index.get_user_of_unique_use()
    if not isinstance(user, Primitive) or user.opcode is not o.Add:
        return
    shift = user.inputs[user.inputs[0] is loop.index]
    if is_invariant(shift, loop):
        carried = surgery.add_carried(loop, Builder.before(loop)(o.Add(loop.start, shift)))
        surgery.set_next(loop, carried, Builder.before(loop.terminator)(o.Add(carried, loop.count)))
        replace(user, [carried])


def _is_indexable(
    loop: vloop.CountedLoop, stream: _Stream, target: Target, keeps_index: bool
) -> bool:
    stride = stream.stride.constant
    return (
        stride is not None
        and kind_of(loop.index).bits == target.pointer_bits
        and all(
            target.has_indexed_address(access.op, stride, bool(offset.terms) and not keeps_index)
            for access, offset in stream.members
        )
    )


def _scaled(b: Builder, count: SSAValue, stride: SSAValue) -> SSAValue:
    return b(o.Mul(b.resize(count, kind_of(stride).bits, signed=False), stride))


def _set_address(access: Access, pointer: SSAValue, offset: Polynomial) -> None:
    """Bytes come first, so that accesses whole vectors apart share that sum."""
    b = Builder.before(access.op)
    for part in (offset.keeping(lambda m: not m), offset.keeping(bool)):
        if part.terms:
            pointer = b(o.PtrAdd(pointer, part.build(b)))
    access.op.operands[access.op.address_position] = pointer


def _address_by_index(loop: vloop.CountedLoop, stream: _Stream, share_base: bool) -> None:
    outside = Builder.before(loop)
    stride = stream.stride.build(outside)
    for access, offset in stream.members:
        kept = offset if share_base else offset * 0
        base, b = (stream.base + offset - kept).build_address(outside), Builder.before(access.op)
        _set_address(access, b(o.PtrAdd(base, _scaled(b, loop.index, stride))), kept)


def _base_within(b: Builder, base: Polynomial, around: Operation | None) -> SSAValue:
    """What stays the same in the loop around it is summed up first, so that it can leave that."""
    if not isinstance(around, vloop.LoopBase):
        return base.build_address(b)
    fixed = base.over(lambda value: is_invariant(value, around))
    if not (fixed.keeping(bool).terms[1:] and any(kind_of(v).is_pointer for v in fixed.values)):
        return base.build_address(b)
    return b(o.PtrAdd(fixed.build_address(b), (base - fixed).build(b)))


def _first_address(loop: vloop.CountedLoop, stream: _Stream, handover: Handover) -> SSAValue:
    def at(b: Builder, index: SSAValue) -> SSAValue:
        offset = _scaled(b, index, stream.stride.build(b))
        return b(o.PtrAdd(_base_within(b, stream.base, loop_around(loop)), offset))

    return handover.take(Builder.before(loop), (stream.base, stream.stride), loop.start, at)


def _count_from_zero(loop: vloop.CountedLoop, streams: list[_Stream], handover: Handover) -> None:
    """The loop indexes from where the one before it stopped, so a short run waits for nothing."""
    surgery.shift_index(loop, loop.start)
    outside = Builder.before(loop)
    for stream in streams:
        first, stride = _first_address(loop, stream, handover), stream.stride.build(outside)
        for access, offset in stream.members:
            base, b = outside(o.PtrAdd(first, offset.build(outside))), Builder.before(access.op)
            _set_address(access, b(o.PtrAdd(base, _scaled(b, loop.index, stride))), offset * 0)
    loop.operands = [outside(0, kind_of(loop.end)), remaining(outside, loop), *loop.inits]
    erase_dead(nested_ops(loop))


def _address_by_pointer(loop: vloop.CountedLoop, stream: _Stream, handover: Handover) -> SSAValue:
    stride = stream.stride.build(Builder.before(loop))
    pointer = surgery.add_carried(loop, _first_address(loop, stream, handover))
    for access, offset in stream.members:
        _set_address(access, pointer, offset)
    b = Builder.before(loop.terminator)
    assert isinstance(loop, vloop.ForOp | vloop.VectorLoopOp)
    step = b(o.Mul(index_step(b, loop, kind_of(stride).bits), stride))
    surgery.set_next(loop, pointer, b(o.PtrAdd(pointer, step)))
    return pointer


def _replace_index(loop: vloop.ForOp, pointers: list[tuple[_Stream, SSAValue]]) -> None:
    b = Builder.before(loop)
    span = remaining(b, loop)
    # A pointer that is really accessed each time cannot go round the address space.
    sure = (
        (stream, pointer)
        for stream, pointer in pointers
        if stream.stride.constant and any(access.always for access, _ in stream.members)
    )
    stream, pointer = next(sure, (None, None))
    if stream is None or pointer is None or kind_of(loop.index).bits != stream.stride.kind.bits:
        if constant_of(loop.end) != 0:
            loop.operands = [span, b(0, kind_of(span)), b(o.Neg(loop.step)), *loop.inits]
        return
    if surgery.ENTERED not in loop.attributes:
        # Testing the trip count is cheaper than computing the last address and testing that.
        surgery.guard(loop)
        b = Builder.before(loop)
    position, stride = loop.carried.index(pointer), stream.stride.build(b)
    first = loop.inits[position]
    bounds = [first, b(o.PtrAdd(first, o.Mul(span, stride))), b(o.Mul(loop.step, stride))]
    loop.operands = [*bounds, *loop.inits]
    retype(loop.index, pointer.type)
    pointer.replace_all_uses_with(loop.index)
