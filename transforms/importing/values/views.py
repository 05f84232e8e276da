"""Memrefs as a base address, an offset, sizes and strides."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    AffineMapAttr,
    MemRefType,
    NoneAttr,
    StridedLayoutAttr,
)
from xdsl.ir import Attribute, SSAValue
from xdsl.ir.affine import AffineMap

from vdialects.diagnostics import CompileError
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, i1, i8, kind_of
from vdialects.dialects.opcodes import Add, Load, Mul, Ne, PtrAdd, Store, VScale, ZExt
from vdialects.dialects.upstream_types import Cell, cell_of

Index = SSAValue | int
"""A pointer-wide integer. It stays a Python number while it is known."""


def add(b: Builder, left: Index, right: Index) -> Index:
    if isinstance(left, int) and isinstance(right, int):
        return left + right
    return right if left == 0 else left if right == 0 else b(Add(left, right))


def multiply(b: Builder, left: Index, right: Index) -> Index:
    if isinstance(left, int) and isinstance(right, int):
        return left * right
    if left == 0 or right == 0:
        return 0
    return right if left == 1 else left if right == 1 else b(Mul(left, right))


def product(b: Builder, factors: Sequence[Index]) -> Index:
    return reduce(lambda left, right: multiply(b, left, right), factors, 1)


def row_major_strides(b: Builder, sizes: Sequence[Index], innermost: Index = 1) -> list[Index]:
    strides = [innermost] if sizes else []
    for size in reversed(sizes[1:]):
        strides.append(multiply(b, strides[-1], size))
    return strides[::-1]


def compound_cell(element: Attribute) -> Cell | None:
    cell = cell_of(element)
    return cell if cell and cell.sizes else None


def cell_sizes(b: Builder, cell: Cell | None, index: Kind) -> list[Index]:
    if cell is None or not cell.is_scalable:
        return [*cell.sizes] if cell else []
    return [*cell.sizes[:-1], multiply(b, b(VScale(), index), cell.sizes[-1])]


@dataclass(frozen=True)
class Layout:
    """What a memref type says, in elements. None stands for a dynamic number."""

    sizes: tuple[int | None, ...]
    offset: int | None
    strides: tuple[int | None, ...]
    is_row_major: bool
    """The strides follow from the sizes, so nobody passes them."""
    cell: Cell | None
    """That of elements which are no scalars."""

    @classmethod
    def of(cls, type: MemRefType) -> Self:
        sizes = tuple(None if size == DYNAMIC_INDEX else size for size in type.get_shape())
        cell = compound_cell(type.element_type)
        match type.layout:
            case StridedLayoutAttr() as strided if len(strided.strides) == len(sizes):
                return cls(sizes, strided.get_offset(), tuple(strided.get_strides()), False, cell)
            case AffineMapAttr() as mapped if mapped.data == AffineMap.identity(len(sizes)):
                pass
            case NoneAttr():
                pass
            case _:
                raise CompileError(f"the layout of {type} is not strided<[...]> of its rank")
        return cls(sizes, 0, type.strides_for_shape(type.get_shape()), True, cell)

    @property
    def passed(self) -> tuple[int | None, ...]:
        """The numbers whose dynamic ones follow the pointer, in the calling convention's order."""
        return self.sizes if self.is_row_major else (*self.sizes, self.offset, *self.strides)


@dataclass(frozen=True)
class View:
    """Element `i` is `offset + sum(i[d] * strides[d])` elements after `base`."""

    base: SSAValue
    element: Kind
    """That of the scalars in memory."""
    sizes: Sequence[Index]
    offset: Index
    strides: Sequence[Index]
    allocation: SSAValue
    """What to free."""
    cell: Cell | None
    """That of elements which are no scalars."""

    @classmethod
    def assemble(
        cls, b: Builder, base: SSAValue, element: Kind, layout: Layout, dynamic: Iterator[SSAValue]
    ) -> Self:
        """Takes from `dynamic` the numbers that `layout` leaves open."""
        numbers = [next(dynamic) if number is None else number for number in layout.passed]
        if layout.is_row_major:
            return cls(base, element, numbers, 0, row_major_strides(b, numbers), base, layout.cell)
        rank = len(layout.sizes)
        return cls(
            base, element, numbers[:rank], numbers[rank], numbers[rank + 1 :], base, layout.cell
        )

    def take_apart(self, b: Builder, layout: Layout) -> list[SSAValue]:
        """The base, then the numbers that `layout` leaves open."""
        numbers = zip((*self.sizes, self.offset, *self.strides), layout.passed)
        return [self.base, *(b(n, self._index) for n, static in numbers if static is None)]

    @classmethod
    def described(cls, element: Kind, layout: Layout, fields: Iterator[SSAValue]) -> Self:
        """Takes the fields of one of upstream's descriptors."""
        allocation, base, rank = next(fields), next(fields), len(layout.sizes)
        pairs = zip((layout.offset, *layout.sizes, *layout.strides), fields)
        offset, *numbers = (field if static is None else static for static, field in pairs)
        return cls(base, element, numbers[:rank], offset, numbers[rank:], allocation, layout.cell)

    def descriptor(self, b: Builder) -> list[SSAValue]:
        numbers = (b(n, self._index) for n in (self.offset, *self.sizes, *self.strides))
        return [self.allocation, self.base, *numbers]

    def element_offset(self, b: Builder, indices: Sequence[Index]) -> Index:
        if len(indices) != len(self.sizes):
            raise CompileError(f"this memref needs {len(self.sizes)} indices, not {len(indices)}")
        offset = self.offset
        for index, stride in zip(indices, self.strides):
            offset = add(b, offset, multiply(b, index, stride))
        return offset

    def of_scalars(self, b: Builder) -> Self:
        """The same memory, with the dimensions of each element after its own."""
        if self.cell is None:
            return self
        inner = cell_sizes(b, self.cell, self._index)
        unit = product(b, inner)
        strides = [*(multiply(b, n, unit) for n in self.strides), *row_major_strides(b, inner)]
        sizes, offset = [*self.sizes, *inner], multiply(b, self.offset, unit)
        return replace(self, sizes=sizes, offset=offset, strides=strides, cell=None)

    def address(self, b: Builder, indices: Sequence[Index]) -> SSAValue:
        """Of a scalar."""
        if self.cell is not None:
            raise CompileError(f"this op is not supported on a memref of {self.cell.type}")
        offset = multiply(b, self.element_offset(b, indices), self.element.element_bytes)
        return b(PtrAdd(self.base, offset))

    def load(self, b: Builder, indices: Sequence[Index]) -> SSAValue:
        address = self.address(b, indices)
        if self.element is i1:
            return b(Ne(b(Load(address), i8), 0))
        return b(Load(address), self.element)

    def store(self, b: Builder, value: SSAValue, indices: Sequence[Index]) -> None:
        stored = b(ZExt(value), i8) if self.element is i1 else value
        b.op(Store(stored, self.address(b, indices)))

    @property
    def _index(self) -> Kind:
        return kind_of(self.base).as_integer
