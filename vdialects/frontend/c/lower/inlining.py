"""Decides which calls are replaced by the callee's body."""

from __future__ import annotations

from vdialects.diagnostics import CompileError
from vdialects.dialects.functions import library_returns_twice
from vdialects.frontend.c.passing import is_aggregate
from vdialects.frontend.c.tree import Function

# Sizes count operators and operands, with those of the calls that are inlined in turn.
_SMALL, _SMALL_IF_LOCAL, _LARGEST = 60, 400, 20_000


class InliningPolicy:
    def __init__(self) -> None:
        self._sizes: dict[Function, int | None] = {}
        """None for a function that stays a call."""

    def inlines(self, function: Function) -> bool:
        return self._size(function) is not None

    def _size(self, function: Function) -> int | None:
        if function not in self._sizes:
            self._sizes[function] = None  # Ends recursion.
            self._sizes[function] = self._measure(function)
        return self._sizes[function]

    def _measure(self, function: Function) -> int | None:
        if function.problem or not function.definition or _stays_apart(function):
            return None
        try:
            body = function.body
        except CompileError as error:
            function.problem = error  # It counts only if a call is emitted.
            return None
        if _stays_apart(function):  # Checking the body may have found a reason.
            return None
        # Inlined, its caller's variables would lose what they got before a `longjmp`.
        if function in body.callees or any(map(_returns_twice, (function, *body.callees))):
            return None
        size = body.size + sum(self._size(callee) or 0 for callee in body.callees)
        is_local = function.is_static or function.is_inline
        if "always_inline" in function.attributes or (is_local and _passes_aggregates(function)):
            return size if size <= _LARGEST else None
        # Inlining loses `restrict`, which is worth more to a loop than a call costs.
        if body.has_loop and any("restrict" in it.type.qualifiers for it in body.parameters):
            return None
        limit = _SMALL_IF_LOCAL if is_local else _SMALL
        return size if size <= limit and not function.section else None


def _returns_twice(function: Function) -> bool:
    return "returns_twice" in function.attributes or library_returns_twice(function.name)


def _stays_apart(function: Function) -> bool:
    return function.signature.variadic or not function.attributes.isdisjoint(("weak", "noinline"))


def _passes_aggregates(function: Function) -> bool:
    signature = function.signature
    return any(map(is_aggregate, (signature.result, *(signature.parameters or ()))))
