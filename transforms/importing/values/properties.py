"""Reads the properties of upstream ops, whichever parser made them, and checks their form."""

from __future__ import annotations

import re
from typing import TypeVar, cast

from xdsl.dialects.builtin import (
    AffineMapAttr,
    ArrayAttr,
    DenseArrayBase,
    DenseIntOrFPElementsAttr,
    IntegerAttr,
)
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.ir.affine import AffineConstantExpr, AffineDimExpr, AffineMap
from xdsl.utils.hints import isa

from vdialects.diagnostics import CompileError

AttributeT = TypeVar("AttributeT", bound=Attribute)


def _lacks(op: Operation, name: str) -> CompileError:
    return CompileError(f"{op.name} needs a valid {name}", op)


def required(op: Operation, name: str, kind: type[AttributeT]) -> AttributeT:
    if not isinstance(found := op.get_attr_or_prop(name), kind):
        raise _lacks(op, name)
    return found


def numbers(op: Operation, name: str) -> list[int]:
    found = op.get_attr_or_prop(name)
    if isa(found, ArrayAttr[IntegerAttr]):
        return [each.value.data for each in found]
    if isinstance(found, DenseArrayBase | DenseIntOrFPElementsAttr):
        values = [*found.get_values()]
        if all(isinstance(value, int) for value in values):
            return cast(list[int], values)
    raise _lacks(op, name)


def enumerator(op: Operation, name: str) -> str | None:
    """The `add` of `#vector.kind<add>`."""
    found = re.search(r"<(\w+)>$", str(op.get_attr_or_prop(name)))
    return found[1] if found else None


def maps(op: Operation) -> list[AffineMap]:
    if not isa(found := op.get_attr_or_prop("indexing_maps"), ArrayAttr[AffineMapAttr]):
        raise _lacks(op, "indexing_maps")
    return [each.data for each in found]


def dimensions(map: AffineMap) -> list[int | None]:
    """The dimension that each result is. None stands for the constant 0."""
    picked = [each.position for each in map.results if isinstance(each, AffineDimExpr)]
    if len(set(picked)) + map.results.count(AffineConstantExpr(0)) != len(map.results):
        raise CompileError(f"each result of {map} must be 0 or a dimension of its own")
    return [each.position if isinstance(each, AffineDimExpr) else None for each in map.results]


def operand_groups(op: Operation, count: int) -> list[list[SSAValue]]:
    sizes, rest = numbers(op, "operandSegmentSizes"), iter(op.operands)
    if len(sizes) != count or min(sizes) < 0 or sum(sizes) != len(op.operands):
        raise _lacks(op, "operandSegmentSizes")
    return [[next(rest) for _ in range(size)] for size in sizes]
