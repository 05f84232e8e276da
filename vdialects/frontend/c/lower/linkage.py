"""The names that the linker sees: what stands behind each, and what it is told about them."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from xdsl.dialects.builtin import IntegerAttr, StringAttr, UnitAttr, i64
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation

from vdialects.diagnostics import CompileError
from vdialects.dialects.data import (
    CONSTRUCTORS,
    DESTRUCTORS,
    THREAD_LOCAL,
    VISIBILITY,
    GlobalOp,
    Relocation,
    SymbolOp,
)
from vdialects.dialects.functions import ALIGN, SECTION, WEAK
from vdialects.frontend.c.tree import Function, Global, Symbol


class LinkedNames(dict[str, Symbol]):
    """Assembler names let several declarations share a name. A definition among them counts."""

    def __init__(self, declared: dict[str, Symbol], is_pic: bool) -> None:
        self._is_pic = is_pic
        self._declared = declared
        """By their C names. It grows as bodies are checked."""
        relabeled = {it.name: it for it in declared.values() if it.name != it.identifier}
        for it in declared.values():
            # Such a body wraps the library's function, which it calls by another C name.
            is_wrapper = isinstance(it, Function) and it.definition and it.is_inline_only
            if is_wrapper and relabeled.get(it.name, it) is not it:
                it.name = f"{it.identifier}.inline"

    def declare(self, symbol: Symbol) -> Symbol:
        """For one that the compiler calls by itself. The file's own of that name comes first."""
        is_known = symbol.name in self or any(
            it.name == symbol.name for it in self._declared.values()
        )
        return self[symbol.name] if is_known else self.setdefault(symbol.name, symbol)

    def __missing__(self, name: str) -> Symbol:
        own = self._declared.get(name)
        if own is None or own.name != name or not own.is_defined:
            sharing = [it for it in self._declared.values() if it.name == name]
            own = max(sharing, key=lambda it: it.is_defined)
        self[name] = own
        return own

    def is_declared(self, name: str) -> bool:
        return any(it.name == name for it in self._declared.values())

    def address_flags(self, symbol: Symbol) -> list[str]:
        flags = ["aliased"] * (symbol.target is not None)
        if isinstance(symbol, Global) and symbol.is_thread_local:
            is_far = self._is_pic and "initial-exec" not in symbol.attributes
            flags += ["thread_local", *["looked_up"] * is_far]
        return flags


def lower_name(symbol: Symbol, symbols: LinkedNames) -> SymbolOp | None:
    """For an alias, and for an undefined symbol that the linker must hear about."""
    is_weak = "weak" in symbol.attributes
    if symbol.target is None:
        if symbol.is_defined:
            return None
        if is_weak:
            return SymbolOp(symbol.name, "weak")
        is_marked = isinstance(symbol, Function) and symbol.visibility not in (None, "default")
        return SymbolOp(symbol.name, "external") if is_marked else None
    last, passed = symbol, {symbol}
    while last.target is not None and symbols.is_declared(last.target):
        if (last := symbols[last.target]) in passed:
            raise CompileError(f"'{symbol.identifier}' is an alias of itself")
        passed.add(last)
    if last.target is None and last.is_defined:
        linkage = "private" if symbol.is_static else "weak" if is_weak else "public"
        return SymbolOp(symbol.name, linkage, last.name)
    if "weakref" not in symbol.attributes:
        raise CompileError(f"'{last.target or last.name}' is not defined in this file")
    return SymbolOp(symbol.name, "weakref", last.target or last.name)


def weak_targets(ops: list[Operation], used: Collection[str]) -> list[SymbolOp]:
    """What only weakrefs lead to may be missing."""
    targets = (op.target for op in ops if isinstance(op, SymbolOp))
    names = dict.fromkeys(target.root_reference.data for target in targets if target)
    return [SymbolOp(name, "weak") for name in names if name not in used]


def add_attributes(made: Operation, symbol: Symbol, is_exported: bool) -> None:
    if is_exported and symbol.visibility and symbol.visibility != "default":
        made.attributes[VISIBILITY] = StringAttr(symbol.visibility)
    if isinstance(made, GlobalOp) and isinstance(symbol, Global) and symbol.is_thread_local:
        made.attributes[THREAD_LOCAL] = UnitAttr()
    if not isinstance(made, FuncOp):
        return
    if is_exported and "weak" in symbol.attributes:
        made.attributes[WEAK] = UnitAttr()
    if symbol.section:
        made.attributes[SECTION] = StringAttr(symbol.section)
    if symbol.align:
        made.attributes[ALIGN] = IntegerAttr(symbol.align, i64)


def start_up_entries(function: Function, pointer_bytes: int) -> Iterator[GlobalOp]:
    """The pointers through which a constructor or a destructor is run."""
    for role, priority in function.priorities.items():
        section = CONSTRUCTORS if role == "constructor" else DESTRUCTORS
        yield GlobalOp(
            f"{function.name}.{role}",
            pointer_bytes,
            pointer_bytes,
            relocations=[Relocation(0, function.name)],
            section=section if priority is None else f"{section}.{priority:05}",
        )
