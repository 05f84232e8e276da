"""Whether a symbol's address is fixed when the object file is made."""

from __future__ import annotations

from xdsl.dialects.func import FuncOp
from xdsl.traits import SymbolTable

from vdialects.dialects.calls import CallBase
from vdialects.dialects.data import GlobalOp
from vdialects.dialects.primitive import Primitive


def is_local(op: Primitive | CallBase) -> bool:
    """Any other symbol may be replaced at load time, so its address comes from the GOT."""
    found = SymbolTable.lookup_symbol(op, op.symbol)
    if isinstance(found, FuncOp):
        visibility = found.sym_visibility
        return bool(found.body.blocks) and visibility is not None and visibility.data != "public"
    return isinstance(found, GlobalOp) and found.linkage.data == "private"
