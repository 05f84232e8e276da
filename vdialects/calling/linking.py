"""Fits a module's symbols to the programs that run it for a test."""

from __future__ import annotations

from xdsl.dialects.builtin import ModuleOp, SymbolRefAttr

from vdialects.dialects.calls import CallBase
from vdialects.dialects.data import THREAD_LOCAL, aliases
from vdialects.dialects.opcodes import AddressOf
from vdialects.dialects.primitive import Primitive


def follow_aliases(module: ModuleOp) -> None:
    """No other file replaces them there, so the code may as well name their targets."""
    targets = aliases(module)
    for op in module.walk() if targets else ():
        if isinstance(op, CallBase) and op.symbol in targets:
            op.callee = SymbolRefAttr(targets[op.symbol])
        elif isinstance(op, Primitive) and op.opcode is AddressOf and op.symbol in targets:
            op.properties["symbol"] = SymbolRefAttr(targets[op.symbol])


def settle_threads(module: ModuleOp, is_library: bool) -> None:
    """A test program has one thread and no storage for it. A library is loaded late."""
    variables = [op for op in module.ops if THREAD_LOCAL in op.attributes]
    for op in module.walk() if variables else ():
        if isinstance(op, Primitive) and "thread_local" in op.flags:
            others = op.flags - {"thread_local", "looked_up"}
            op.flags = op.flags | {"looked_up"} if is_library else others
    for op in () if is_library else variables:
        del op.attributes[THREAD_LOCAL]
