"""Internal: gives xDSL's own classes the shortcuts that our quick ops have.

Only a process that is all ours may ask for this, and before it has any IR: it changes hash values.
"""

from __future__ import annotations

from operator import attrgetter
from typing import Any

from xdsl.ir import (
    Attribute,
    Block,
    BlockArgument,
    Data,
    IRWithName,
    Operation,
    OpResult,
    ParametrizedAttribute,
    Region,
    SSAValue,
    TypeAttribute,
    Use,
)
from xdsl.irdl import IRDLOperation

from vdialects.dialects.quick_checks import QuickChecks

COMPARED_BY_IDENTITY: tuple[Any, ...] = (Operation, IRDLOperation, Block, Region, SSAValue, Use)
GETTERS: dict[Any, dict[str, str]] = {
    Use: {"operation": "_operation", "index": "_index"},
    IRWithName: {"name_hint": "_name"},
    SSAValue: {"type": "_type"},
    OpResult: {"owner": "op"},
    BlockArgument: {"owner": "block"},
    Operation: {"next_op": "_next_op", "prev_op": "_prev_op", "parent_node": "parent"},
    Block: {
        "args": "_args",
        "first_op": "_first_op",
        "last_op": "_last_op",
        "next_block": "_next_block",
        "parent_node": "parent",
    },
    Region: {"first_block": "_first_block", "parent_node": "parent"},
}
"""The properties that only read a field, and that field."""
_ASKED_ABOUT = (
    *(Operation, IRDLOperation, Block, SSAValue, OpResult, BlockArgument),
    *(Attribute, Data, ParametrizedAttribute, TypeAttribute),
)
"""By `isinstance`. Their subclasses that are made later inherit the quick way."""


def shorten_xdsl_calls() -> None:
    """Each of these then runs without a call of Python code."""
    for cls in COMPARED_BY_IDENTITY:
        cls.__hash__, cls.__eq__ = object.__hash__, object.__eq__
    for cls, fields in GETTERS.items():
        for name, field in fields.items():
            setattr(cls, name, vars(cls)[name].getter(attrgetter(field)))
    for cls in _ASKED_ABOUT:
        cls.__class__ = QuickChecks  # pyright: ignore[reportAttributeAccessIssue]
