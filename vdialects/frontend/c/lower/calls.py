"""Lowers the calls that are not inlined."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import ArrayAttr, StringAttr, SymbolRefAttr
from xdsl.ir import Attribute, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import vloop
from vdialects.dialects.kinds import Kind
from vdialects.dialects.numbers import int_attr
from vdialects.dialects.primitive import FORBIDS
from vdialects.frontend.c import tree
from vdialects.frontend.c.lower.emitter import Emitter
from vdialects.frontend.c.lower.state import Values
from vdialects.frontend.c.lower.storage import Storage
from vdialects.frontend.c.tree import Function
from vdialects.frontend.c.types import INT, VOID, Complex, CType, Integer, Record, Scalar


def passed_kind(type: CType) -> Kind:
    """The kind of an argument or result that crosses a real call."""
    if isinstance(type, Record | Complex):
        noun = "complex number" if isinstance(type, Complex) else "struct or union"
        raise CompileError(f"passing a {noun} by value is supported only in calls that are inlined")
    return type.kind


def extension_of(type: CType) -> str:
    if not isinstance(type, Integer) or type.bits >= INT.bits:
        return ""
    return "signext" if type.signed else "zeroext"


def fits(function: Function, call: tree.Call) -> bool:
    """Whether a call, perhaps through a cast or an old-style declaration, passes what is taken.

    One that does not is left to the machine, as a call through a pointer.
    """
    if not function.definition:
        return True
    signature = function.signature
    taken = (signature.result, *(signature.parameters or ()))
    given = (call.type, *(argument.type for argument in call.arguments))
    return (signature.variadic or len(taken) == len(given)) and all(
        a == b or (isinstance(a, Scalar) and isinstance(b, Scalar) and a.kind is b.kind)
        for a, b in zip(taken, given)
    )


class Caller:
    def __init__(self, emit: Emitter, storage: Storage) -> None:
        self._emit, self._storage = emit, storage

    def call(
        self, node: tree.Call, callee: Function | SSAValue, arguments: Sequence[Values]
    ) -> Values:
        passed = [argument.type for argument in node.arguments]
        operands = [
            self._storage.materialize(values[0], passed_kind(type))
            for values, type in zip(arguments, passed)
        ]
        properties: dict[str, Attribute] = {}
        if isinstance(callee, Function):
            properties["callee"] = SymbolRefAttr(callee.name)
        else:
            operands.append(callee)
        if any(extensions := [extension_of(type) for type in passed]):
            properties["extensions"] = ArrayAttr([StringAttr(it) for it in extensions])
        if node.signature.variadic:
            properties["named"] = int_attr(len(node.signature.parameters or ()))
        results = [] if node.type == VOID else [passed_kind(node.type).type]
        call = vloop.CallOp.create(operands=operands, result_types=results, properties=properties)
        self._emit.uses_environment |= self._emit.is_strict or node.rules.is_strict
        is_library = isinstance(callee, Function) and callee.is_library
        if is_library and (node.rules.sets_errno or "afn" in node.rules.forbidden):
            call.attributes[FORBIDS] = StringAttr("afn")
        return self._emit.insert(call).results
