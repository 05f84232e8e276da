"""The EABI's build attributes, which let a linker warn of objects that do not go together."""

from __future__ import annotations

from collections.abc import Iterator

from xdsl.dialects.builtin import IntegerAttr, ModuleOp, i64

from vdialects.dialects.functions import LEAST_ENUM_BYTES, MAY_FLUSH

_EIGHT_BYTES = _IN_FLOAT_REGISTERS = _IEEE_HALVES = _DIRECT = 1
_ALL_IEEE_NUMBERS = 3
_KEPT, _FLUSHED = 1, 2
_SMALLEST, _INT = 1, 2


def build_attributes(module: ModuleOp) -> Iterator[str]:
    """Code that is not from C has no enums and no `wchar_t`, and so links with any."""
    tags = {
        "VFP_args": _IN_FLOAT_REGISTERS,
        "align_needed": _EIGHT_BYTES,
        "align_preserved": _EIGHT_BYTES,
        "PCS_GOT_use": _DIRECT,
        "FP_number_model": _ALL_IEEE_NUMBERS,
        "FP_16bit_format": _IEEE_HALVES,
        "FP_denormal": _FLUSHED if MAY_FLUSH in module.attributes else _KEPT,
    }
    if (least := module.attributes.get(LEAST_ENUM_BYTES)) is not None:
        tags |= {"enum_size": _SMALLEST if least == IntegerAttr(1, i64) else _INT, "PCS_wchar_t": 4}
    return (f".eabi_attribute Tag_ABI_{name}, {value}" for name, value in tags.items())
