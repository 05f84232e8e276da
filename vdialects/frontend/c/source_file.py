"""What a front end makes of a file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from xdsl.dialects.builtin import ModuleOp

from vdialects.diagnostics import CompileWarning

if TYPE_CHECKING:
    from vdialects.frontend.c.prototypes import Prototype
    from vdialects.frontend.c.types import CType


class SourceFile(NamedTuple):
    module: ModuleOp
    includes: tuple[str, ...] = ()
    """The paths of the other files that were read, but for the system's headers."""
    prototypes: Mapping[str, Prototype] = {}
    """For C, by function name."""
    variables: Mapping[str, CType] = {}
    """For C, the types of the globals."""
    missed_macros: Mapping[str, bool] = {}
    """For C, the predefined macros asked for in vain, and whether only built-in headers asked."""
    system_includes: tuple[str, ...] = ()
    undeclared: tuple[str, ...] = ()
    """For C, the symbols that have no declaration outside functions."""
    warnings: tuple[CompileWarning, ...] = ()
