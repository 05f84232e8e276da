"""Filters and their reverse: accesses at a position that advances under a condition."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from xdsl.ir import Block, BlockArgument, OpResult, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import Access, is_access, is_invariant
from vdialects.transforms.analysis.conditions import choice_of
from vdialects.transforms.analysis.nest import Nest
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials
from vdialects.transforms.analysis.slices import closure
from vdialects.transforms.loops.surgery import position_of
from vdialects.transforms.rewriting.editing import erase
from vdialects.transforms.vectorize.addresses import strided
from vdialects.transforms.vectorize.body import Body
from vdialects.transforms.vectorize.carried.carried import Carried
from vdialects.transforms.vectorize.carried.scan import running_totals

_ADDRESS_ARITHMETIC = (o.Add, o.Mul, o.Shl, o.PtrAdd, o.SExt)


class Stream(NamedTuple):
    """An access at a cursor."""

    op: Primitive
    base: Polynomial
    """Its address when the cursor is 0."""
    scale: int
    """The bytes for each unit of the cursor."""


@dataclass(frozen=True)
class Cursor(Carried):
    """The lanes that pass are next to each other in memory, and the cursor advances by as many."""

    name = "cursor"

    advance: int
    streams: tuple[Stream, ...]

    def step(self, body: Body) -> None:
        at, ops = body.loop.carried[self.position], ops_of(body.loop.body)
        earliest = min((body.accesses[each.op] for each in self.streams), key=ops.index)
        b, mask, word = Builder.before(earliest), earliest.mask, self.streams[0].base.kind
        assert mask is not None
        count = b(o.CountLanes(mask), word)
        moved = o.Mul(b.resize(count, kind_of(at).bits, signed=False), self.advance)
        body.pass_on(self.position, b((o.PtrAdd if kind_of(at).is_pointer else o.Add)(at, moved)))
        if permutes := body.target.vectors.permutes:
            places = b(o.LaneMask(0, count), kind_of(mask))
        else:
            ones = b(o.ZExt(mask), kind_of(mask).with_bits(word.bits))
            places = b(o.Sub(running_totals(b, body, o.Add, ones), ones))
        for op, base, scale in self.streams:
            b, stride = Builder.before(old := body.accesses[op]), scale * self.advance
            if kind_of(at).is_pointer:
                address = b(o.PtrAdd(at, base.build(b)))
            else:
                offset = o.Mul(b.resize(at, word.bits, signed=True), scale)
                address = b(o.PtrAdd(base.build_address(b), offset))
            stored = () if old.results else old.inputs[:1]
            if permutes:
                packed = [b(o.Compress(value, mask)) for value in stored]
                term = strided(b, packed, address, stride, old.memory_bytes, places)
            else:
                opcode = o.Scatter if stored else o.Gather
                term = opcode(*stored, address, b(o.Mul(places, stride)), scale=1, mask=mask)
            body.accesses[op] = new = b.op(term, old.kind)
            if not stored:
                body.replace(op.result, b(o.Expand(new.result, mask)) if permutes else new.result)
            erase(old)


def with_cursor_bounds(nest: Nest) -> list[Access]:
    """Gives each access at a cursor the addresses that it would have if it never paused."""
    loop, accesses = nest.root, {access.op: access for access in nest.accesses}
    for carried, init in zip(loop.carried, loop.inits):
        cursor = find_cursor(loop, carried, nest.polynomials)
        for op, base, scale in cursor.streams if cursor else ():
            start = base + nest.polynomials.extended(init, base.kind, "signed") * scale
            strides = {loop: start * 0 + scale * cursor.advance} if cursor else {}
            accesses[op] = Access(op, (loop,), start, strides, always=False, cursor=carried)
    return list(accesses.values())


def find_cursor(
    loop: vloop.LoopBase, carried: BlockArgument, polynomials: Polynomials
) -> Cursor | None:
    """For a body that still has its conditions."""
    position = position_of(loop, carried)
    increment = _increment(following := loop.terminator.operands[position], carried)
    if increment is None or increment.parent is loop.body or increment.parent is None:
        return None
    advance = constant_of(increment.inputs[1])
    accesses = _accesses_at(carried, following, increment.parent)
    found = [_stream(op, polynomials.of(op.address), increment) for op in accesses or ()]
    streams = [s for s in found if s and advance and s.scale * advance >= s.op.memory_bytes]
    is_fixed = all(is_invariant(value, loop) for each in streams for value in each.base.values)
    is_cursor = is_fixed and found == streams != []
    return Cursor(position, advance, tuple(streams)) if advance and is_cursor else None


def _increment(value: SSAValue, carried: SSAValue) -> Primitive | None:
    """The op that makes `value` in one arm of a nest of conditions, if the rest give `carried`."""
    if not value.has_one_use() and not producer(value):
        return None
    if isinstance(value, OpResult) and isinstance(choice := value.op, vloop.IfOp):
        given = [(arm, vloop.yield_of(arm).operands[value.index]) for arm in choice.arms]
        changed = [(arm, each) for arm, each in given if each is not carried]
        if len(changed) != 1 or getattr(changed[0][1].owner, "parent", None) is not changed[0][0]:
            return None
        return _increment(changed[0][1], carried)
    op = producer(value, o.Add, o.PtrAdd)
    return op if op is not None and op.inputs[0] is carried else None


def _accesses_at(carried: SSAValue, following: SSAValue, arm: Block) -> list[Primitive] | None:
    """The accesses in `arm` whose addresses depend on the cursor, if nothing else does."""
    accesses: dict[Primitive, None] = {}
    pending, passed_on = list[SSAValue]([carried]), set[SSAValue]()
    while pending:
        for use in pending.pop().uses:
            op, parent = use.operation, use.operation.parent_op()
            if isinstance(op, vloop.YieldOp) and isinstance(parent, vloop.IfOp):
                passed_on.add(parent.results[use.index])
            elif not isinstance(op, Primitive):
                return None
            elif op.opcode in _ADDRESS_ARITHMETIC:
                pending.append(op.result)
            elif is_access(op) and op.parent is arm and use.index == op.address_position:
                accesses[op] = None
            else:
                return None
    chain = closure([following], lambda value: (choice_of(value) or ())[1:])
    return list(accesses) if passed_on.issubset(chain) else None


def _stream(op: Primitive, address: Polynomial, increment: Primitive) -> Stream | None:
    carried = increment.inputs[0]
    base = address.over(lambda value: value is not carried)
    match (address - base).terms:
        case (((atom,), factor),):
            is_signed = atom.extension == "signed" and "nsw" in increment.flags
            is_exact = is_signed or kind_of(carried).bits == address.kind.bits
            return Stream(op, base, factor) if is_exact else None
    return None
