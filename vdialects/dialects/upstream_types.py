"""How the types of upstream MLIR that have no `Kind` are held in those that have one."""

from __future__ import annotations

from math import prod
from typing import Any, NamedTuple, cast

from xdsl.dialects.builtin import ComplexType, IntegerType, VectorType
from xdsl.ir import Attribute

from vdialects.dialects.kinds import Kind, i1, i8, integer, kind_of_type


def element_type_of(type: Attribute) -> Attribute:
    """The scalar in a vector, a memref, a complex number or a nest of those."""
    while (inner := getattr(type, "element_type", None)) is not None:
        type = inner
    return type


def _power_of_two_from(number: int) -> int:
    return 1 << (number - 1).bit_length()


def holder_of(type: Attribute) -> Kind | None:
    """The kind of a scalar. An integer of any sign and width is in the low bits of one of ours."""
    if isinstance(type, IntegerType):
        width = type.bitwidth
        if not 1 <= width <= 64:
            return None
        return i1 if width == 1 else integer(max(_power_of_two_from(width), 8))
    kind = kind_of_type(type)
    return None if kind is None or kind.is_vector else kind


def odd_width_of(type: Attribute) -> int | None:
    """The width of its integers, if they do not fill their holders."""
    if isinstance(element := element_type_of(type), IntegerType):
        holder = holder_of(element)
        return element.bitwidth if holder and holder.bits != element.bitwidth else None
    return None


class Cell(NamedTuple):
    """An element of a memref, as a row-major array of scalars. It is laid out as upstream's is."""

    scalar: Kind
    sizes: tuple[int, ...] = ()
    """A row of a vector is padded to a power of two. That of a mask counts bytes of bits."""
    is_scalable: bool = False
    """The last size grows with vscale."""
    type: Attribute | None = None
    """That of a vector or a complex number."""

    @property
    def is_complex(self) -> bool:
        return isinstance(self.type, ComplexType)

    @property
    def scalars(self) -> int:
        return prod(self.sizes)


def cell_of(type: Attribute) -> Cell | None:
    """None if no memref of that is supported."""
    if not isinstance(type, ComplexType | VectorType):
        return (scalar := holder_of(type)) and Cell(scalar)
    whole = cast(Any, type)
    if (scalar := holder_of(whole.element_type)) is None:
        return None
    if isinstance(type, ComplexType):
        return Cell(scalar, (2,), False, whole) if scalar.is_float else None
    *rows, lanes = whole.get_shape() or [1]
    *scalable_rows, is_scalable = whole.get_scalable_dims() or [False]
    if any(scalable_rows) or odd_width_of(whole) or min([*rows, lanes]) < 1:
        return None
    if scalar is i1:
        scalar, lanes = i8, (lanes + 7) // 8
    return Cell(scalar, (*rows, _power_of_two_from(lanes)), bool(is_scalable), whole)
