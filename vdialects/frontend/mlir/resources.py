"""Reads the dense constants that are written as bytes, and that xDSL does not make elements of."""

from __future__ import annotations

import re
from typing import Any

from xdsl.dialects.builtin import BytesAttr, DenseIntOrFPElementsAttr, i1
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


_HEXADECIMAL = re.compile(r'<\s*"0x((?:[0-9A-Fa-f]{2})*+)"\s*>(\s*:\s*\w+<[^<>]*\b(?:\d+x)*i1>)?')


def parse_packed_bits(parser: Parser, type: Any) -> DenseIntOrFPElementsAttr | None:
    """Starts after `dense`. Upstream prints many `i1` as a string of bits, and one byte repeats."""
    start, found = parser.pos, _HEXADECIMAL.match(parser.lexer.input.content, parser.pos)
    if found is None or not (type.element_type == i1 if type else found[2]):
        return None
    with parser.in_angle_brackets():
        parser._consume_token()
    if type is None:
        parser.parse_punctuation(":")
        type = parser._parse_dense_literal_type()
    data, count = bytes.fromhex(found[1]), type.element_count()
    if len(data) != (count + 7) // 8 and data not in (b"\0", b"\xff"):
        parser.raise_error(f"these bits do not have the size of {type}", start)
    bits = [data[k // 8 % len(data)] >> k % 8 & 1 for k in range(count)]
    return DenseIntOrFPElementsAttr.from_list(type, bits)
