"""What is known of the symbol that an op names."""

from __future__ import annotations

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation

from vdialects.dialects.calls import CallBase
from vdialects.dialects.data import GlobalOp, SymbolOp, is_definition, visibility_of
from vdialects.dialects.functions import WEAK, find_symbol, may_return_twice
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.rows import Symbol
from vdialects.dialects.opcodes import Effect
from vdialects.dialects.primitive import Primitive


def is_local(op: Primitive | CallBase) -> bool:
    """Any other symbol may be replaced at load time, so its address comes from the GOT."""
    found = find_symbol(op, op.symbol)
    if found is None or (isinstance(found, SymbolOp) and found.may_be_null):
        return False
    if visibility_of(found) in ("hidden", "internal"):
        return is_definition(found) or WEAK not in found.attributes
    if isinstance(found, FuncOp):
        visibility = found.sym_visibility
        return bool(found.body.blocks) and visibility is not None and visibility.data != "public"
    return isinstance(found, GlobalOp | SymbolOp) and found.linkage.data == "private"


def callee_of(op: Operation) -> str | None:
    """For a call that comes back, before or after frame layout."""
    if isinstance(op, MachineOp):
        symbol = op.field("symbol") if op.row.effect is Effect.UNKNOWN else None
        return symbol.name if isinstance(symbol, Symbol) else None
    return op.symbol if isinstance(op, CallBase) else None


def returns_twice(op: Operation) -> bool:
    """Whether it is a call that any later one may jump back to, with the frame as it then is."""
    if (name := callee_of(op)) is None:
        return False
    module = op.get_toplevel_object()
    return isinstance(module, ModuleOp) and may_return_twice(name, module)
