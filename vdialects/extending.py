"""What another package needs to build and rewrite our IR, and to add ops, rules and targets.

The names in `__all__` are public. The fields of `Target` follow the back end, so a package that
fills them in should pin the minor version of vdialects.
"""

from vdialects import xdsl_licm  # noqa: F401
from vdialects.dialects import gmir, hwloop, kinds, opcodes, svec, vloop
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.isa.table import Shape, Table, slot
from vdialects.dialects.lanewise import LanewiseOp
from vdialects.transforms.canonicalize import Canonicalize
from vdialects.transforms.hardware_loops.lower import LowerHardwareLoop
from vdialects.transforms.importing.patterns import ImportModule, ImportOp
from vdialects.transforms.machine.legalize.legalize import LegalizeOp
from vdialects.transforms.machine.select.select import selecting
from vdialects.transforms.passes import target_of
from vdialects.transforms.rewriting.patterns import Rules, c, d, w, x, y, z
from vdialects.transforms.stage_pattern import RunStage
from vdialects.transforms.target.registry import (
    load_target,
    register_rules,
    register_target,
    with_rules,
)
from vdialects.transforms.target.target import Target
from vdialects.transforms.vectorize.folding.fold_tail import FoldLoopTail

__all__ = [
    "Builder",
    "Canonicalize",
    "Expression",
    "FoldLoopTail",
    "ImportModule",
    "ImportOp",
    "LanewiseOp",
    "LegalizeOp",
    "LowerHardwareLoop",
    "Rules",
    "RunStage",
    "Shape",
    "Table",
    "Target",
    "c",
    "d",
    "gmir",
    "hwloop",
    "kinds",
    "load_target",
    "opcodes",
    "register_rules",
    "register_target",
    "selecting",
    "slot",
    "svec",
    "target_of",
    "vloop",
    "w",
    "with_rules",
    "x",
    "y",
    "z",
]
