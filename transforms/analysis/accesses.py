"""How the address of each load and store moves from one iteration of a loop to the next."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials
from vdialects.transforms.rewriting.editing import effect_of, is_inside, nested_ops


@dataclass(frozen=True)
class Affine:
    """base + stride * index, where both are the same in every iteration."""

    base: Polynomial
    stride: Polynomial


def affine_in(loop: vloop.CountedLoop, polynomial: Polynomial) -> Affine | None:
    if (parts := polynomial.split_on(loop.index)) is None:
        return None
    varies = any(is_inside(value, loop) for part in parts for value in part.values)
    return None if varies else Affine(*parts)


@dataclass(frozen=True, eq=False)
class Access:
    op: Primitive
    affine: Affine | None
    always: bool
    """It happens in every iteration."""
    lags: bool = False
    """Its address starts as `affine` says, but falls behind with each iteration that skips it."""
    table: tuple[Polynomial, int] | None = None
    """If it is not affine: the start and the size of all that its index can reach."""

    @property
    def writes(self) -> bool:
        return not self.op.results

    @property
    def size(self) -> int:
        return self.op.memory_bytes

    @property
    def stride(self) -> int | None:
        return self.affine.stride.constant if self.affine else None


def is_access(op: Operation) -> bool:
    return isinstance(op, Primitive) and op.opcode in o.ACCESSES


def accesses_of(loop: vloop.CountedLoop, polynomials: Polynomials) -> list[Access]:
    """The accesses in the loop, inner loops included, in order."""
    found: list[Access] = []
    has_exits = bool(loop.exits)
    for op in nested_ops(loop):
        if isinstance(op, Primitive) and is_access(op):
            always = op.parent is loop.body and not has_exits and op.mask is None
            found.append(Access(op, affine_in(loop, polynomials.of(op.address)), always))
    return found


def may_not_end(op: Operation) -> bool:
    return isinstance(op, vloop.LoopOp) and vloop.MAY_NOT_END in op.attributes


def has_unknown_effects(parent: Operation) -> bool:
    """Whether it holds a call, a volatile access or a change to the stack, or may never end."""
    structure = (vloop.LoopBase, vloop.IfOp, vloop.YieldOp, vloop.ExitOp)
    return may_not_end(parent) or any(
        may_not_end(op) if isinstance(op, structure) else effect_of(op) is o.Effect.UNKNOWN
        for op in nested_ops(parent)
    )


def loop_around(op: Operation) -> Operation | None:
    """The nearest op around it that is not a condition."""
    parent = op.parent_op()
    while isinstance(parent, vloop.IfOp):
        parent = parent.parent_op()
    return parent


def is_canonical(loop: vloop.ForOp) -> bool:
    """Whether it counts iterations: from zero, in steps of one."""
    return constant_of(loop.start) == 0 and constant_of(loop.step) == 1


def is_innermost(loop: vloop.LoopBase) -> bool:
    return not any(isinstance(op, vloop.LoopBase) for op in nested_ops(loop))


def is_invariant(value: SSAValue, loop: vloop.LoopBase) -> bool:
    return not is_inside(value, loop)
