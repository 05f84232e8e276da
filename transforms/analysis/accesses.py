"""How the address of each load and store moves from one iteration of a loop to the next."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.dialects.quick_ops import ops_with_regions
from vdialects.transforms.analysis.aliasing import base_of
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
    """It goes to `start` plus, for each loop around it, a stride times that loop's index."""

    op: Primitive
    loops: tuple[vloop.LoopBase, ...]
    """From the one that is being looked at, inwards."""
    start: Polynomial | None
    """None if the address is not of that form."""
    strides: dict[vloop.LoopBase, Polynomial]
    """Without those that are zero."""
    always: bool
    """It happens once in every iteration of the outermost of these loops."""
    cursor: SSAValue | None = None
    """The carried value that it follows, and so falls behind with each iteration that skips it."""
    table: tuple[Polynomial, int] | None = None
    """If it has no `start`: the first address and the size of all that its index can reach."""

    @cached_property
    def affine(self) -> Affine | None:
        """In the outermost loop, if no other moves it."""
        if self.start is None or self.strides.keys() - self.loops[:1]:
            return None
        return Affine(self.start, self.strides.get(self.loops[0]) or self.start * 0)

    @property
    def is_nested(self) -> bool:
        return len(self.loops) > 1

    @property
    def base(self) -> SSAValue:
        """The pointer that it adds to."""
        return base_of(self.op.address)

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
            loops, start = loops_down_to(op, loop), polynomials.of(op.address)
            strides: dict[vloop.LoopBase, Polynomial] = {}
            for each in loops:
                counts = each is loop or (isinstance(each, vloop.ForOp) and is_canonical(each))
                if counts and (parts := start.split_on(each.body.args[0])) and parts[1].terms:
                    start, strides[each] = parts
            varies = any(is_inside(v, loop) for p in (start, *strides.values()) for v in p.values)
            found.append(Access(op, loops, None if varies else start, strides, always))
    return found


def loops_down_to(op: Operation, outermost: vloop.LoopBase) -> tuple[vloop.LoopBase, ...]:
    """Those around `op`, from `outermost` inwards."""
    loop = loop_around(op)
    assert isinstance(loop, vloop.LoopBase)
    return (loop,) if loop is outermost else (*loops_down_to(loop, outermost), loop)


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
    return not any(isinstance(op, vloop.LoopBase) for op in ops_with_regions(loop))


def is_invariant(value: SSAValue, loop: vloop.LoopBase) -> bool:
    return not is_inside(value, loop)
