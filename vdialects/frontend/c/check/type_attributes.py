"""The attributes that make another type of the one that is named, such as `vector_size`."""

from __future__ import annotations

import re

from vdialects import limits
from vdialects.dialects.wide_kinds import MODES
from vdialects.frontend.c.types import (
    BOOL,
    Complex,
    CType,
    DataModel,
    Floating,
    Integer,
    Pointer,
    Unsupported,
    Vector,
)

_INTEGER_BYTES = {"QI": 1, "byte": 1, "HI": 2, "SI": 4, "DI": 8, "TI": 16}
_WORDS = ("word", "pointer", "unwind_word", "libgcc_cmp_return", "libgcc_shift_count")


def with_vector_size(model: DataModel, element: CType, size: int) -> CType:
    if not isinstance(element, Integer | Floating) or element == BOOL or element.is_wide:
        return Unsupported(f"a vector of '{element}'")
    length, rest = divmod(size, element.size)
    if rest or not 0 < length <= limits.C_VECTOR_LANES or length.bit_count() != 1:
        return Unsupported(f"a vector of {size} bytes of '{element}'")
    return Vector(element, length, model.vector_alignment).of(element).qualified(element.qualifiers)


def as_sizeless(model: DataModel, element: CType, parts: int) -> CType:
    """Our `<arm_sve.h>` makes its types so."""
    is_number = isinstance(element, Integer | Floating) and not element.is_wide
    if not is_number or not 0 < parts <= (1 if element == BOOL else 4):
        return Unsupported(f"a tuple of {parts} sizeless vectors of '{element}'")
    assert isinstance(element, Integer | Floating)
    return model.sizeless(element, parts)


def with_mode(model: DataModel, type: CType, mode: str) -> CType:
    mode = mode.strip("_")
    if vector := re.fullmatch(r"V([0-9]{1,4})(\w\w)", mode):
        element = with_mode(model, type, vector[2])
        if isinstance(element, Unsupported):
            return element
        return with_vector_size(model, element, int(vector[1]) * element.size)
    found: CType | None = None
    size = model.pointer_bits // 8 if mode in _WORDS else _INTEGER_BYTES.get(mode)
    if isinstance(type, Pointer):
        found = type if size == type.size else None
    elif isinstance(type, Integer):
        found = next((it for it in model.integers(type.signed) if it.size == size), None)
    elif isinstance(type, Floating) or (isinstance(type, Complex) and mode.endswith("C")):
        real = mode.lower() if isinstance(type, Floating) else f"{mode[:-1].lower()}f"
        element = next((it for it in model.floats.values() if MODES[it.kind] == real), None)
        found = element if isinstance(type, Floating) else element and Complex(element)
    if found is None:
        return Unsupported(f"the mode '{mode}' of '{type}'")
    return found.qualified(type.qualifiers)
