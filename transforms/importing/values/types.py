"""What each type becomes on a target."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeGuard

from xdsl.dialects.builtin import (
    ComplexType,
    FunctionType,
    MemRefType,
    TensorType,
    UnrankedMemRefType,
    VectorType,
)
from xdsl.ir import Attribute, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects.kinds import Kind, LowLevelType, integer, kind_of_type, pointer
from vdialects.dialects.upstream import BUFFERIZE
from vdialects.dialects.upstream_types import cell_of, holder_of
from vdialects.transforms.importing.values.rows import Shape
from vdialects.transforms.importing.values.views import Layout


def is_memref(type: Attribute) -> TypeGuard[MemRefType]:
    return isinstance(type, MemRefType)


def ranked_type(value: SSAValue) -> MemRefType:
    if not is_memref(value.type):
        raise CompileError(f"expected a ranked memref, not {value.type}")
    return value.type


def is_unranked(type: Attribute) -> TypeGuard[UnrankedMemRefType]:
    return isinstance(type, UnrankedMemRefType)


def is_any_memref(type: Attribute) -> bool:
    return isinstance(type, MemRefType | UnrankedMemRefType)


def is_complex(type: Attribute) -> TypeGuard[ComplexType]:
    return isinstance(type, ComplexType)


class TypeConverter:
    def __init__(self, pointer_bits: int) -> None:
        self.index, self.pointer = integer(pointer_bits), pointer(pointer_bits)

    def kind(self, type: Attribute) -> Kind:
        """The kind of a type that is one value."""
        if isinstance(type, FunctionType):
            return self.pointer
        kind = kind_of_type(type) or holder_of(type)
        if kind is None and isinstance(type, VectorType) and len(shape := Shape.of(type)) == 1:
            return self.scalar(type).with_lanes(shape.dims[0])
        if isinstance(type, TensorType):
            raise CompileError(f"{type} is a tensor; {BUFFERIZE}")
        if kind is None or isinstance(type, LowLevelType):
            raise CompileError(
                f"the type {type} is not supported here;"
                " the scalar types are the integers of up to 64 bits, index, f16, bf16, f32 and f64"
            )
        if kind.portable:
            return kind.with_bits(self.index.bits)
        if kind.is_pointer and kind.element is not self.pointer:
            raise CompileError(f"this target's pointers have {self.pointer.bits} bits, not {type}")
        return kind

    def scalar(self, type: Attribute) -> Kind:
        """The kind of a scalar, or of the elements of a vector."""
        return self.kind(type.element_type if isinstance(type, VectorType) else type)

    def element(self, type: MemRefType | UnrankedMemRefType) -> Kind:
        """The kind of the scalars in its memory."""
        if (cell := cell_of(type.element_type)) is not None:
            return self.kind(cell.scalar.type)
        self.flat([type.element_type])
        raise CompileError(f"a memref of {type.element_type} is not supported")

    def parts(self, type: Attribute) -> list[Kind]:
        """Of a complex number, or of an unranked memref. Any other type has none."""
        if is_unranked(type):
            self.element(type)
            return [self.index, self.pointer]
        if not is_complex(type):
            return []
        if not (part := self.kind(type.element_type)).is_float:
            raise CompileError(f"the parts of a complex number must be floats: {type}")
        return [part, part]

    def layout(self, type: MemRefType) -> Layout:
        layout = Layout.of(type)
        for number in (*layout.sizes, layout.offset, *layout.strides):
            if number is not None and self.index.signed(number) != number:
                raise CompileError(f"{type} is too large for {self.index.bits}-bit addresses")
        return layout

    def flat(self, types: Iterable[Attribute]) -> list[Attribute]:
        """The types of the arguments that stand for `types`. A memref or a vector takes several."""
        kinds: list[Kind] = []
        for type in types:
            if is_memref(type):
                self.element(type)
                kinds += [self.pointer, *[self.index] * self.layout(type).passed.count(None)]
            elif isinstance(type, VectorType):
                shape = Shape.of(type)
                row = self.scalar(type).with_lanes(shape.lanes(shape.passing_axis))
                kinds += [row for _ in shape.positions(shape.passing_axis)]
            else:
                kinds += self.parts(type) or [self.kind(type)]
        return [kind.type for kind in kinds]

    def carried(self, types: Iterable[Attribute]) -> list[Attribute]:
        """The same across a region's edge, where a memref ends with the address to free."""
        return [
            each
            for type in types
            for each in (*self.flat([type]), *[self.pointer.type] * is_memref(type))
        ]

    def returned(self, types: Iterable[Attribute]) -> list[Attribute]:
        """The same for the results of a function, where a memref is its whole descriptor."""
        flat: list[Attribute] = []
        for type in types:
            own = self.flat([type])
            flat += [kind.type for kind in self.descriptor(type)] if is_memref(type) else own
        return flat

    def descriptor(self, type: MemRefType) -> list[Kind]:
        """The address to free, that of the data, the offset, the sizes and the strides."""
        return [self.pointer] * 2 + [self.index] * (1 + 2 * type.get_num_dims())
