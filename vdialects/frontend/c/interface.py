"""Describes the functions that a file defines to those who call them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from vdialects.diagnostics import CompileError
from vdialects.frontend.c import types
from vdialects.frontend.c.folding import fold
from vdialects.frontend.c.passing import is_aggregate
from vdialects.frontend.c.prototypes import Declared, Prototype
from vdialects.frontend.c.tree import (
    Address,
    Compute,
    Conditional,
    Constant,
    Expression,
    Function,
    Place,
    Retype,
    Variable,
)
from vdialects.frontend.c.types import (
    Array,
    Complex,
    CType,
    FunctionType,
    HeldLength,
    Integer,
    Pointer,
    Record,
)


def prototype_of(function: Function) -> Prototype:
    parameters, result = function.body.parameters, function.signature.result
    listed = ", ".join(_spelled(it.type.unqualified, it.name or "") for it in parameters)
    listed += ", ..." * function.signature.variadic
    passed = (result, *(it.type for it in parameters))
    declaration = _spelled(result.unqualified, f"{function.name}({listed or 'void'})")
    return Prototype(
        declaration if all(map(_has_name, passed)) else None,
        tuple(dict.fromkeys(tag for type in passed for tag in _tags(type))),
        tuple(_declared(it, parameters) for it in parameters),
        _declared(Variable(None, result), ()),
        any(map(is_aggregate, passed)),
    )


def _declared(variable: Variable, parameters: Sequence[Variable]) -> Declared:
    name, type = variable.name, variable.type
    if not isinstance(type, Pointer):
        return Declared(name, isinstance(type, Integer) and not type.signed)
    element, lengths = type.target, [variable.least_length]
    while isinstance(element, Array):
        lengths.append(element.length)
        element = element.element
    inner = element.element if isinstance(element, Complex | types.Vector) else element
    return Declared(
        name,
        unsigned=isinstance(inner, Integer) and not inner.signed,
        element=inner.kind
        if isinstance(inner, Integer | types.Floating) and not inner.is_wide
        else None,
        stride=_size(type.target),
        innermost=inner,
        element_bytes=_size(element),
        lengths=tuple(partial(_length, length, parameters) for length in lengths),
        is_static=variable.least_length is not None,
    )


def _size(type: CType) -> int | None:
    try:
        return type.size or None
    except CompileError:
        return None


def _length(
    length: int | HeldLength | None, parameters: Sequence[Variable], arguments: Sequence[int | None]
) -> int | None:
    given = dict(zip(parameters, arguments))

    def pattern(node: Expression) -> int | None:
        match node:
            case Constant():
                return node.pattern
            case Retype():
                return pattern(node.operand)
            case Place(address=Address(target=Variable() as variable), type=Integer()):
                number = pattern(variable.length) if variable.length else given.get(variable)
                return None if number is None else node.type.kind.encode(number)
            case Conditional() if (condition := pattern(node.condition)) is not None:
                return pattern(node.taken if condition else node.other)
            case Compute(operands=[first, *_]):
                known = [it for it in map(pattern, node.operands) if it is not None]
                if len(known) < len(node.operands):
                    return None
                in_order = known[::-1] if node.swapped else known
                return fold(node.opcode, node.type.kind, first.type.kind, in_order)
            case _:
                return None

    if isinstance(length, Variable):
        return pattern(length.length) if length.length else None
    return length if isinstance(length, int) else None


def _spelled(type: CType, declarator: str) -> str:
    """What a header cannot name, such as a struct without a tag, is `void` behind its pointer."""
    qualifiers = "".join(
        f"{it} " for it in ("const", "volatile", "_Atomic") if it in type.qualifiers
    )
    match type:
        case Pointer(target=Record() as record) if str(record) == types.VA_LIST_ELEMENT:
            return f"{types.VA_LIST} {declarator}".rstrip()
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
    is_foreign = isinstance(type, types.Unsupported | types.Sizeless)
    return not is_foreign and not str(type).endswith("(unnamed)")


def _tags(type: CType) -> Iterator[str]:
    match type:
        case Pointer(target=inner) | Array(element=inner):
            yield from _tags(inner)
        case FunctionType():
            yield from (tag for it in (type.result, *(type.parameters or ())) for tag in _tags(it))
        case Record() if _has_name(type) and str(type) not in (
            types.VA_LIST,
            types.VA_LIST_ELEMENT,
        ):
            yield str(type)
        case _:
            pass
