"""Checks calls of the intrinsics of `<arm_sve.h>`, which the header does not declare."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import kinds
from vdialects.dialects.builder import Builder
from vdialects.frontend.c.check import constants, expressions, values
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.parser import Node, token_of
from vdialects.frontend.c.sve.rows import Element, Intrinsic, Slot
from vdialects.frontend.c.sve.site import Site
from vdialects.frontend.c.sve.table import named
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import Constant, Expression, Formula, Place
from vdialects.frontend.c.types import (
    BF16,
    BOOL,
    DOUBLE,
    FLOAT,
    FP16,
    VOID,
    CType,
    DataModel,
    Floating,
    Integer,
    Pointer,
    Sizeless,
)


def call(scope: Scope, name: str, nodes: list[Node], at: Token) -> Expression:
    if not (candidates := named(name)):
        raise CompileError(f"the intrinsic '{name}' is not supported")
    written = [expressions.value(scope, it) for it in nodes]
    intrinsic = _choose(scope.model, name, candidates, written)
    operands, numbers = list[Expression](), dict[int, int]()
    for position, (slot, argument) in enumerate(zip(intrinsic.parameters, written)):
        with expressions.located(token_of(nodes[position])):
            if slot.shape == "#":
                numbers[position] = _constant(name, intrinsic, argument)
            else:
                operands.append(values.convert_implicitly(argument, _type_of(scope.model, slot)))
    if table := intrinsic.row.table:
        entry = _scalar(scope.model, Element("u", intrinsic.element.bits))
        assert isinstance(entry, Integer)
        operands.append(
            values.rvalue(constants.string(scope, entry, [*table(intrinsic.element)], at))
        )
    ffr = _first_fault_register(scope, name, intrinsic) if intrinsic.row.ffr else None

    def build(builder: Builder, given: list[Sequence[SSAValue]]) -> list[SSAValue]:
        model, arguments = scope.model, list[object](given)
        site = Site(builder, intrinsic, model.vscale_bits, kinds.pointer(model.pointer_bits))
        if ffr:
            site.ffr = given[len(operands)][0]
            arguments.pop()
        for position, number in numbers.items():
            arguments.insert(position, number)
        return [*site.build(arguments), *([site.ffr] if ffr else [])]

    return Formula(_type_of(scope.model, intrinsic.result), build, operands, ffr)


def _scalar(model: DataModel, element: Element) -> Integer | Floating:
    if element.kind.is_float:
        return next(it for it in (FP16, BF16, FLOAT, DOUBLE) if it.kind is element.kind)
    return next(it for it in model.integers(element.is_signed) if it.bits == element.bits)


def _type_of(model: DataModel, slot: Slot) -> CType:
    element = slot.element and _scalar(model, slot.element)
    if slot.shape in ("pg", "svbool", "vector"):
        return model.sizeless(element or BOOL, slot.parts)
    if slot.shape.endswith("pointer"):
        return model.pointer(element or VOID)
    return element or (BOOL if slot.shape == "bool" else VOID)


def _are_alike(first: CType, second: CType) -> bool:
    """Whether they are the same element, as `long` and `long long` may be."""
    if isinstance(first, Integer) and isinstance(second, Integer):
        return (first.bits, first.signed) == (second.bits, second.signed)
    return (
        isinstance(first, Floating) and isinstance(second, Floating) and first.kind is second.kind
    )


def _choose(
    model: DataModel, name: str, candidates: list[Intrinsic], arguments: list[Expression]
) -> Intrinsic:
    """Vectors decide first, then what pointers point to, then the types of scalars."""
    counts = sorted({len(it.parameters) for it in candidates})
    if len(arguments) not in counts:
        raise CompileError(
            f"{name} takes {' or '.join(map(str, counts))} arguments, not {len(arguments)}"
        )

    def fits(slot: Slot, given: CType, strictness: int) -> bool:
        wanted = _type_of(model, slot)
        if isinstance(wanted, Sizeless) or isinstance(given, Sizeless):
            return wanted == given
        if isinstance(wanted, Pointer) and strictness > 0:
            return isinstance(given, Pointer) and _are_alike(wanted.target, given.target)
        is_exact = _are_alike(wanted, values.promoted(given))
        return strictness < 2 or slot.shape != "scalar" or is_exact

    candidates = [it for it in candidates if len(it.parameters) == len(arguments)]
    for strictness in range(3):
        candidates = [
            it
            for it in candidates
            if all(fits(slot, own.type, strictness) for slot, own in zip(it.parameters, arguments))
        ]
        if len(candidates) == 1:
            return candidates[0]
    raise CompileError(f"no form of {name} takes ({', '.join(str(it.type) for it in arguments)})")


def _constant(name: str, intrinsic: Intrinsic, argument: Expression) -> int:
    assert intrinsic.row.constants is not None
    allowed = intrinsic.row.constants(intrinsic.element)
    is_integer = isinstance(argument.type, Integer)
    if isinstance(argument, Constant) and is_integer and argument.value in allowed:
        return int(argument.value)
    if isinstance(allowed, range):
        raise CompileError(f"{name} needs a constant from {allowed[0]} to {allowed[-1]} here")
    raise CompileError(f"{name} needs one of the constants {', '.join(map(str, allowed))} here")


def _first_fault_register(scope: Scope, name: str, intrinsic: Intrinsic) -> Place:
    """It is a local variable. The platform does not keep the register across calls either."""
    while scope.parent and scope.parent.function:
        scope = scope.parent
    variable = next((it for it in scope.variables if it.name == "ffr."), None)
    if variable is None and intrinsic.row.ffr == "needs":
        raise CompileError(f"{name} needs an earlier svsetffr or svwrffr in the same function")
    variable = variable or scope.new_variable("ffr.", scope.model.sizeless(BOOL, 1))
    variable.changes = True
    return values.place_of(variable, scope.model.pointer_bits)
