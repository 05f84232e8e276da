"""Cuts a module down to one function."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from xdsl.dialects.builtin import ArrayAttr, ModuleOp, StringAttr, SymbolRefAttr
from xdsl.ir import Attribute, Operation

from vdialects.diagnostics import CompileError, suggestion


def keep_only(module: ModuleOp, function: str, file: str) -> None:
    """Removes the functions and globals that `function` does not reach."""
    symbols = {
        name.data: op
        for op in module.ops
        if isinstance(name := op.get_attr_or_prop("sym_name"), StringAttr)
    }
    defined = [n for n, op in symbols.items() if op.name == "func.func" and op.regions[0].blocks]
    if function not in defined:
        others = (", ".join(defined) or "none") + suggestion(function, defined)
        raise CompileError(f"{file} defines no function '{function}'; it defines {others}")
    pending = [symbols.pop(function)]
    while pending:
        pending += [symbols.pop(name) for name in _references(pending.pop()) if name in symbols]
    for unreached in symbols.values():
        module.body.block.erase_op(unreached)


def _references(root: Operation) -> Iterator[str]:
    pending = [value for op in root.walk() for value in op.properties.values()]
    while pending:
        if isinstance(attribute := pending.pop(), SymbolRefAttr):
            yield attribute.root_reference.data
        elif isinstance(attribute, ArrayAttr):
            pending += cast(ArrayAttr[Attribute], attribute).data
