"""Which C declaration stands behind each name that the linker sees."""

from __future__ import annotations

from vdialects.frontend.c.tree import Function, Global, Symbol


def is_defined(symbol: Symbol) -> bool:
    if isinstance(symbol, Function):
        return symbol.definition is not None
    return isinstance(symbol, Global) and symbol.is_defined


class LinkedNames(dict[str, Symbol]):
    """Assembler names let several declarations share a name. A definition among them counts."""

    def __init__(self, declared: dict[str, Symbol]) -> None:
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
        if own is None or own.name != name or not is_defined(own):
            sharing = [it for it in self._declared.values() if it.name == name]
            own = max(sharing, key=is_defined)
        self[name] = own
        return own
