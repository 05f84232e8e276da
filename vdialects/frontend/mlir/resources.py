"""Reads the dense constants that are written as bytes, and that xDSL does not make elements of."""

from __future__ import annotations

import re
from typing import Any

from xdsl.dialects.builtin import BytesAttr, DenseIntOrFPElementsAttr
from xdsl.parser import Parser

_ALIGNMENT_BYTES = 4
"""A blob starts with its alignment."""


def parse_resource(parser: Parser, type: Any = None) -> DenseIntOrFPElementsAttr:
    """Starts after `dense_resource`, and reads the type too unless it is given."""
    start, text = parser.pos, parser.lexer.input.content
    with parser.in_angle_brackets():
        name = parser.parse_identifier_or_str_literal()
    if type is None:
        parser.parse_punctuation(":")
        type = parser._parse_dense_literal_type()
    entry = re.compile(rf'[\s{{,]"?{re.escape(name)}"? *: *"0x([0-9A-Fa-f]*)"')
    if (blob := entry.search(text, max(text.find("{-#", start), start))) is None:
        parser.raise_error(f"the file does not hold the resource {name}; it may be elided", start)
    digits = blob[1][2 * _ALIGNMENT_BYTES :]
    if len(digits) != 2 * type.element_count() * type.element_type.compile_time_size:
        parser.raise_error(f"the resource {name} does not have the size of {type}", start)
    return DenseIntOrFPElementsAttr(type, BytesAttr(bytes.fromhex(digits)))
