"""The numbers among the properties and attributes of our ops."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from xdsl.dialects.builtin import IntAttr, IntegerAttr, i64, i128

NumberAttr = IntegerAttr | IntAttr
"""We write `4 : i64`, which MLIR reads too. Saved IR of format 1 has `#builtin.int<4>`."""
NUMBER_TYPES = (IntegerAttr, IntAttr)


@lru_cache(maxsize=4096)
def int_attr(number: int) -> IntegerAttr:
    return IntegerAttr(number, i64 if -(1 << 63) <= number < 1 << 63 else i128)


def number_of(attribute: Any) -> int:
    return attribute.data if type(attribute) is IntAttr else attribute.value.data
