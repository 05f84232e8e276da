"""What each type becomes on a target."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeGuard

from xdsl.dialects.builtin import MemRefType, TensorType
from xdsl.ir import Attribute

from vdialects.diagnostics import CompileError
from vdialects.dialects.kinds import Kind, LowLevelType, integer, kind_of_type, pointer
from vdialects.transforms.importing.views import Layout

_BUFFERIZE = (
    "mlir-opt --one-shot-bufferize='bufferize-function-boundaries"
    " function-boundary-type-conversion=identity-layout-map' --buffer-results-to-out-params"
)


def is_memref(type: Attribute) -> TypeGuard[MemRefType]:
    return isinstance(type, MemRefType)


class TypeConverter:
    def __init__(self, pointer_bits: int) -> None:
        self.index, self.pointer = integer(pointer_bits), pointer(pointer_bits)

    def kind(self, type: Attribute) -> Kind:
        """The kind of a type that is one value."""
        kind = kind_of_type(type)
        if isinstance(type, TensorType):
            raise CompileError(f"{type} is a tensor; bufferize first, with {_BUFFERIZE}")
        if kind is None or isinstance(type, LowLevelType):
            raise CompileError(
                f"the type {type} is not supported here;"
                " the scalar types are i1, i8, i16, i32, i64, index, f32 and f64"
            )
        if kind.portable:
            return kind.with_bits(self.index.bits)
        if kind.is_pointer and kind.element is not self.pointer:
            raise CompileError(f"this target's pointers have {self.pointer.bits} bits, not {type}")
        return kind

    def element(self, type: MemRefType) -> Kind:
        kind = self.kind(type.element_type)
        if kind.is_vector:
            raise CompileError(f"a memref of vectors is not supported: {type}")
        return kind

    def layout(self, type: MemRefType) -> Layout:
        layout = Layout.of(type)
        for number in (*layout.sizes, layout.offset, *layout.strides):
            if number is not None and self.index.signed(number) != number:
                raise CompileError(f"{type} is too large for {self.index.bits}-bit addresses")
        return layout

    def flat(self, types: Iterable[Attribute]) -> list[Attribute]:
        """The types of the values that stand for `types`; a memref takes several."""
        kinds: list[Kind] = []
        for type in types:
            if is_memref(type):
                self.element(type)
                kinds += [self.pointer, *[self.index] * self.layout(type).passed.count(None)]
            else:
                kinds.append(self.kind(type))
        return [kind.type for kind in kinds]
