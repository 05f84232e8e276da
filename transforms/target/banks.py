"""Which registers of a target hold which values."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from xdsl.ir import SSAValue

from vdialects.dialects.isa.registers import RegisterClass
from vdialects.dialects.kinds import Kind, bank_of, kind_of
from vdialects.dialects.primitive import Primitive

RESULT = -1


@dataclass(frozen=True)
class Banks:
    usual: Callable[[Kind], str]
    """Where a kind lives unless an op says otherwise. Calls and returns use it too."""
    choices: Callable[[Primitive], Mapping[int, Sequence[str]]]
    """The banks that an op allows for an operand or its `RESULT`, if not just the usual one."""
    register_class: Callable[[Kind, str], RegisterClass]
    like_result: Callable[[Primitive], Sequence[int]] = lambda op: ()
    """The operands of an op that works in any bank, as long as they and its result share it."""

    def class_of(self, value: SSAValue) -> RegisterClass:
        kind = kind_of(value)
        return self.register_class(kind, bank_of(value) or self.usual(kind))
