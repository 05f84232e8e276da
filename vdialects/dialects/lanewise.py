"""The interface through which another package's op can stay in our loops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from xdsl.ir import Operation, SSAValue
from xdsl.irdl import IRDLOperation, traits_def
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from vdialects.diagnostics import CompileError
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, Lanes, kind_of, kind_of_type
from vdialects.dialects.opcodes import Effect
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_checks import QuickChecks

_Hook = Callable[[Builder, Sequence[SSAValue]], Expression]


class LanewiseOp(IRDLOperation, metaclass=QuickChecks):
    """An op with one result, each lane of which depends on that lane of its operands alone.

    It has no effects and never traps, since it may run where the source would not run it.
    """

    traits = traits_def(Pure())

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for hook in ("widen", "lower"):
            if "name" in vars(cls) and getattr(cls, hook) is getattr(LanewiseOp, hook):
                raise TypeError(f"{cls.__name__} is a LanewiseOp, so it needs the method {hook}")

    def widen(self, b: Builder, operands: Sequence[SSAValue], /) -> Expression:
        """Builds its vector form, on a vector for each operand. That may be this op again."""
        raise NotImplementedError

    def lower(self, b: Builder, operands: Sequence[SSAValue], /) -> Expression:
        """Builds it from opcodes, on values that stand for its operands."""
        raise NotImplementedError

    @property
    def effect(self) -> Effect:
        return Effect.NONE

    def verify_(self) -> None:
        if len(self.results) != 1 or self.regions:
            raise VerifyException("a LanewiseOp has one result and no regions")
        for type in (*self.operand_types, *self.result_types):
            if kind_of_type(type) is None:
                raise VerifyException(f"a LanewiseOp does not work on the type {type}")


def widened(op: LanewiseOp, b: Builder, vectors: Sequence[SSAValue], lanes: Lanes) -> SSAValue:
    kind = kind_of(op.results[0]).with_lanes(lanes)
    return _checked(op, op.widen, b, vectors, kind, (Primitive, LanewiseOp))


def lowered(op: LanewiseOp, b: Builder, operands: Sequence[SSAValue]) -> SSAValue:
    return _checked(op, op.lower, b, operands, kind_of(op.results[0]), (Primitive,))


def _checked(
    op: LanewiseOp,
    hook: _Hook,
    b: Builder,
    operands: Sequence[SSAValue],
    kind: Kind,
    allowed: tuple[type[Operation], ...],
) -> SSAValue:
    """What the hook builds, if that is what it must build."""
    first, name = len(b.created), f"{type(op).__name__}.{hook.__name__}"
    try:
        value = b(hook(b, operands), kind)
        for new in b.created[first:]:
            if not isinstance(new, allowed) or getattr(new, "effect", None) is not Effect.NONE:
                raise VerifyException(f"it builds {new.name}, which is no plain computation")
            new.verify_()
    except (TypeError, ValueError, VerifyException) as error:
        raise CompileError(f"in {name}: {error}", op) from error
    if kind_of_type(value.type) is not kind:
        raise CompileError(f"{name} must give {kind.type}, not {value.type}", op)
    return value
