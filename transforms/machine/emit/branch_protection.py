"""Landing pads for indirect branches, and the note that says an object has them.

A program keeps such protection only if each of its objects has the note. Both are added as the
assembly is printed, so that one is never without the other.
"""

from __future__ import annotations

import re

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from vdialects.dialects.data import GlobalOp, aliases
from vdialects.dialects.isa.inline import InlineOp
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.rows import Symbol
from vdialects.transforms.machine.symbols import callee_of, returns_twice
from vdialects.transforms.rewriting.editing import nested_ops


def addresses_taken(module: ModuleOp) -> set[str]:
    """The symbols that the module does more with than call."""
    taken = set(aliases(module).values())
    for op in nested_ops(module):
        if isinstance(op, GlobalOp):
            taken.update(each.symbol for each in op.relocations)
        elif isinstance(op, InlineOp):
            taken.update(re.findall(r"[\w.]+", op.template))
        elif isinstance(op, MachineOp) and isinstance(symbol := op.field("symbol"), Symbol):
            is_call = callee_of(op) is not None or op.row.successors == 0
            taken.update(() if is_call else [symbol.name])
    return taken


def is_resumed_by_jump(op: Operation) -> bool:
    """Whether the C library may come back from this call with an indirect jump."""
    return returns_twice(op) or callee_of(op) == "swapcontext"
