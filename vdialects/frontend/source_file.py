"""What a front end makes of a file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp

from vdialects.prototypes import Prototype


class SourceFile(NamedTuple):
    module: ModuleOp
    includes: tuple[str, ...] = ()
    """The paths of the other files that were read."""
    prototypes: Mapping[str, Prototype] = {}
    """For C, by function name."""
