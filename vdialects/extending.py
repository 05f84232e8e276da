"""What another package needs to build our IR, and to add instructions, rules and targets.

The names in `__all__` are public. The fields of `Target` follow the back end, so a package that
fills them in should pin the minor version of vdialects.
"""

from vdialects.dialects import kinds, opcodes, vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.isa.table import Shape, Table, slot
from vdialects.transforms.rewriting.patterns import Rules, c, d, w, x, y, z
from vdialects.transforms.target.registry import (
    load_target,
    register_rules,
    register_target,
    with_rules,
)
from vdialects.transforms.target.target import Target

__all__ = [
    "Builder",
    "Rules",
    "Shape",
    "Table",
    "Target",
    "c",
    "d",
    "kinds",
    "load_target",
    "opcodes",
    "register_rules",
    "register_target",
    "slot",
    "vloop",
    "w",
    "with_rules",
    "x",
    "y",
    "z",
]
