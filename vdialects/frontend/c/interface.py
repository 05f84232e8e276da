"""Describes the functions that a file defines to those who call them."""

from __future__ import annotations

from collections.abc import Iterator

from vdialects.diagnostics import CompileError
from vdialects.frontend.c import types
from vdialects.frontend.c.tree import Function
from vdialects.frontend.c.types import Array, Complex, CType, FunctionType, Integer, Pointer, Record
from vdialects.prototypes import Declared, Prototype


def prototype_of(function: Function) -> Prototype:
    parameters, result = function.body.parameters, function.signature.result
    listed = ", ".join(_spelled(it.type.unqualified, it.name or "") for it in parameters)
    tags = (tag for type in (result, *(it.type for it in parameters)) for tag in _tags(type))
    return Prototype(
        _spelled(result.unqualified, f"{function.name}({listed or 'void'})"),
        tuple(dict.fromkeys(tags)),
        tuple(_declared(it.name, it.type) for it in parameters),
        _declared(None, result),
    )


def _declared(name: str | None, type: CType) -> Declared:
    if not isinstance(type, Pointer):
        return Declared(name, isinstance(type, Integer) and not type.signed)
    element = type.target
    try:
        stride = element.size or None
    except CompileError:
        stride = None
    while isinstance(element, Array | Complex):
        element = element.element
    if isinstance(element, Integer):
        return Declared(name, not element.signed, element.kind, stride, element.name == "char")
    return Declared(
        name, False, element.kind if isinstance(element, types.Floating) else None, stride
    )


def _spelled(type: CType, declarator: str) -> str:
    """What a header cannot name, such as a struct without a tag, is `void` behind its pointer."""
    qualifiers = "".join(f"{it} " for it in ("const", "volatile") if it in type.qualifiers)
    match type:
        case Pointer(target=Array() | FunctionType() as target) if _has_name(target):
            return _spelled(target, f"(*{qualifiers}{declarator})")
        case Pointer(target=target):
            known = target if _has_name(target) else types.VOID.qualified(target.qualifiers)
            return _spelled(known, f"*{qualifiers}{declarator}")
        case Array(element=element, length=length):
            return _spelled(element, f"{declarator}[{length if isinstance(length, int) else ''}]")
        case FunctionType(parameters=parameters):
            listed = [*(_spelled(it, "") for it in parameters or ()), *["..."] * type.variadic]
            nothing = "" if parameters is None else "void"
            return _spelled(type.result, f"{declarator}({', '.join(listed) or nothing})")
        case _:
            name = "bool" if type == types.BOOL else type.standard_name or str(type)
            return f"{qualifiers}{name} {declarator}".rstrip()


def _has_name(type: CType) -> bool:
    if isinstance(type, Array):
        inner = type.element
        is_complete = not (isinstance(inner, Record) or types.has_variable_size(inner))
        return is_complete and _has_name(inner)
    if isinstance(type, FunctionType):
        return all(map(_has_name, (type.result, *(type.parameters or ()))))
    return not isinstance(type, types.Unsupported) and not str(type).endswith("(unnamed)")


def _tags(type: CType) -> Iterator[str]:
    match type:
        case Pointer(target=inner) | Array(element=inner):
            yield from _tags(inner)
        case FunctionType():
            yield from (tag for it in (type.result, *(type.parameters or ())) for tag in _tags(it))
        case Record() if _has_name(type):
            yield str(type)
        case _:
            pass
