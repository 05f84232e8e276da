"""Filters and their reverse: accesses at a position that advances under a condition."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.ir import Block, BlockArgument, OpResult, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.accesses import Access, Affine, is_invariant
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials
from vdialects.transforms.loops.surgery import position_of

_ADDRESS_ARITHMETIC = (o.Add, o.Mul, o.Shl, o.PtrAdd, o.SExt)


@dataclass(frozen=True)
class Cursor:
    step: int
    accesses: tuple[tuple[Primitive, Polynomial, int], ...]
    """Each with its address when the cursor is 0, and the bytes for each unit of the cursor."""


def with_cursor_bounds(
    loop: vloop.ForOp, accesses: list[Access], polynomials: Polynomials
) -> list[Access]:
    """Gives each access at a cursor the addresses that it would have if it never paused."""
    bounded: dict[Primitive, Access] = {}
    for carried, init in zip(loop.carried, loop.inits):
        cursor = find_cursor(loop, carried, polynomials)
        for op, base, scale in cursor.accesses if cursor else ():
            first = base + polynomials.extended(init, base.kind, "signed") * scale
            bound = Affine(first, first * 0 + op.memory_bytes)
            bounded[op] = Access(op, bound, always=False, lags=True)
    return [bounded.get(access.op, access) for access in accesses]


def find_cursor(
    loop: vloop.ForOp, carried: BlockArgument, polynomials: Polynomials | None = None
) -> Cursor | None:
    """For a body that still has its conditions."""
    increment = _increment(loop.terminator.operands[position_of(loop, carried)], carried)
    if increment is None or increment.parent is loop.body or increment.parent is None:
        return None
    step = constant_of(increment.inputs[1])
    accesses, polynomials = (
        _accesses_at(carried, increment.parent, loop),
        polynomials or Polynomials(),
    )
    found = [_address(loop, carried, increment, op, polynomials) for op in accesses or ()]
    if (
        not step
        or not found
        or not all(each and each[2] * step == each[0].memory_bytes for each in found)
    ):
        return None
    return Cursor(step, tuple(each for each in found if each))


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


def _accesses_at(carried: BlockArgument, arm: Block, loop: vloop.ForOp) -> list[Primitive] | None:
    """The accesses in `arm` whose addresses depend on the cursor, if nothing else does."""
    accesses: dict[Primitive, None] = {}
    pending, passed_on = list[SSAValue]([carried]), set[SSAValue]()
    following = loop.terminator.operands[position_of(loop, carried)]
    while pending:
        for use in pending.pop().uses:
            op, parent = use.operation, use.operation.parent_op()
            if isinstance(op, vloop.YieldOp) and isinstance(parent, vloop.IfOp):
                passed_on.add(parent.results[use.index])
            elif isinstance(op, Primitive) and op.opcode in _ADDRESS_ARITHMETIC:
                pending.append(op.result)
            elif (
                isinstance(op, Primitive)
                and op.opcode in (o.Load, o.Store)
                and op.parent is arm
                and use.index == op.address_position
            ):
                accesses[op] = None
            else:
                return None
    chain = _results_up_to(following)
    return list(accesses) if passed_on <= chain else None


def _results_up_to(value: SSAValue) -> set[SSAValue]:
    if not (isinstance(value, OpResult) and isinstance(value.op, vloop.IfOp)):
        return set()
    given = (vloop.yield_of(arm).operands[value.index] for arm in value.op.arms)
    return {value}.union(*(_results_up_to(each) for each in given))


def _address(
    loop: vloop.ForOp,
    carried: BlockArgument,
    increment: Primitive,
    op: Primitive,
    polynomials: Polynomials,
) -> tuple[Primitive, Polynomial, int] | None:
    address = polynomials.of(op.address)
    base = address.keeping(lambda monomial: all(atom.value is not carried for atom in monomial))
    match (address - base).terms:
        case (((atom,), factor),) if all(is_invariant(value, loop) for value in base.values):
            is_exact = kind_of(carried).bits == address.kind.bits or (
                atom.extension == "signed" and "nsw" in increment.flags
            )
            return (op, base, factor) if is_exact else None
        case _:
            return None
