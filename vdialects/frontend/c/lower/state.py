"""What is known at a point of a function while it is lowered."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.ir import Block, SSAValue

from vdialects.frontend.c.tree import Label, Variable
from vdialects.frontend.c.types import Piece


class LocalAddress(NamedTuple):
    """An address in a variable that is kept in SSA values, and so has no address at run time."""

    variable: Variable
    offset: int = 0


class Slot(NamedTuple):
    """One scalar of a variable."""

    variable: Variable
    piece: Piece


Value = SSAValue | LocalAddress
Values = Sequence[Value]
"""None for `void`, two for a complex number, and otherwise one: for an aggregate, its address."""


class State:
    def __init__(
        self,
        values: dict[Slot, Value | None],
        pending: dict[Label, SSAValue],
        live: bool,
    ) -> None:
        self.values = values
        """None where nothing has been assigned yet."""
        self.pending = pending
        """For each label ahead, whether a jump is on its way there. At most one is true."""
        self.live = live
        """Control may get here without a jump on its way."""

    def copy(self) -> State:
        return State(dict(self.values), dict(self.pending), self.live)

    @property
    def is_reachable(self) -> bool:
        return self.live or bool(self.pending)


def is_defined_in(value: Value | None, block: Block) -> bool:
    if not isinstance(value, SSAValue):
        return False
    owner = value.owner
    return (owner if isinstance(owner, Block) else owner.parent) is block


def name_after(variable: Variable, value: Value) -> None:
    name = variable.name
    if isinstance(value, SSAValue) and name and name.isascii() and not value.name_hint:
        # xDSL drops a suffix such as `_1`, which must leave something.
        value.name_hint = name if name.strip("_0123456789") else None
