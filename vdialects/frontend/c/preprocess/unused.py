"""Drops the declarations of system headers that a file does not use, before they are parsed.

A header declares hundreds of names for each that is used, some with types that we lack. What is
dropped here costs no time, and is no reason to refuse a file. In doubt, a declaration stays.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from vdialects.frontend.c import library
from vdialects.frontend.c.attributes import KEEPING
from vdialects.frontend.c.tokens import NESTING, Token

_TAGGED = ("struct", "union", "enum")
_DECORATIONS = ("__attribute__", "__attribute", "__asm__", "__asm", "asm")
_TYPE_WORDS = ("void", "char", "short", "int", "long", "unsigned", "float", "double")
_WITH_EFFECT = frozenset(f"{frame}{name}{frame}" for name in KEEPING for frame in ("", "__"))
_GNU_INLINE = frozenset({"gnu_inline", "__gnu_inline__"})


def without_unused(tokens: list[Token]) -> list[Token]:
    used: set[str] = set()
    kept: list[tuple[int, int]] = []
    declaring: dict[str, list[tuple[int, int]]] = {}
    start = 0
    for end, outline in _system_declarations(tokens):
        words = {it.value for it in tokens[start:end]}
        if outline is None or (names := _declared(outline, tokens[start:end], words)) is None:
            used |= words
            kept.append((start, end))
        elif not (names[0] in declaring and _is_better_called(names[0], outline, words)):
            for name in names:
                declaring.setdefault(name, []).append((start, end))
        start = end
    needed, spans = list(used), set(kept)
    while needed:
        for start, end in declaring.pop(needed.pop(), ()):
            spans.add((start, end))
            needed += (it.value for it in tokens[start:end])
    return [token for start, end in sorted(spans) for token in tokens[start:end]]


def _system_declarations(tokens: list[Token]) -> Iterator[tuple[int, list[Token] | None]]:
    """The end of each declaration and, for one that lies in system headers, its outline.

    That has the tokens outside brackets and each first bracket, but no attributes.
    """
    outline: list[Token] = []
    depth, is_system, is_body, has_value = 0, True, False, False
    after = next((at for at, it in enumerate(reversed(tokens)) if it.source.is_system), len(tokens))
    for end, token in enumerate(islice(tokens, len(tokens) - after), 1):
        type = token.type
        if type == "PRAGMA" or not token.source.is_system:
            is_system = False
        if depth == 0 and token.value != "__extension__":
            if type == "LPAREN" and outline and outline[-1].value in _DECORATIONS:
                outline.pop()
            else:
                has_value |= type == "EQUALS"
                follows = outline[-1].type if outline else None
                is_body = type == "LBRACE" and follows in ("LPAREN", None) and not has_value
                outline.append(token)
        if type in NESTING:
            depth += NESTING[type]
        is_alone = type == "PRAGMA" and len(outline) == 1
        if depth == 0 and (type == "SEMI" or is_alone or (is_body and type == "RBRACE")):
            yield end, outline if is_system and not has_value else None
            outline, is_system, is_body, has_value = [], True, False, False
    yield len(tokens), None


def _declared(outline: list[Token], tokens: list[Token], words: set[str]) -> list[str] | None:
    """The names that it declares, or None if it may do more than that."""
    first, is_body = outline[0].value, outline[-1].type == "LBRACE"
    types = [it.type for it in outline[:-1]]
    if len(types) < 2 or "COMMA" in types or not words.isdisjoint(_WITH_EFFECT):
        return None
    if is_body and first != "static" and not (first == "extern" and words & _GNU_INLINE):
        return None
    if first in _TAGGED and (types[-1] == "LBRACE" or len(types) == 2):
        return list(_tags_and_enumerators(tokens)) or None
    at = next((at for at, it in enumerate(types) if it in ("LPAREN", "LBRACKET")), len(types))
    if at < 2 or types[at - 1] not in ("ID", "TIMES"):
        return None
    name, allocates = outline[at - 1].value, first not in ("typedef", "extern")
    if at == len(types) or types[at] == "LBRACKET":
        return None if allocates or name == "*" else [name, *_tags_and_enumerators(tokens)]
    inside = tokens[(opening := tokens.index(outline[at])) + 1 : opening + 4]
    if [it.type for it in inside] == ["TIMES", "ID", "RPAREN"] and "{" not in words:
        return None if allocates else [inside[1].value]
    is_function = at + 1 == len(types) and inside[0].type in ("ID", "RPAREN") and name != "*"
    if not is_function or ("{" in words and not is_body):
        return None
    # The brackets may also be around the name, as in `extern int (x)`.
    may_be_name = inside[0].value not in _TYPE_WORDS and inside[1].value in (")", "(", "[")
    return [name, *[inside[0].value] * may_be_name]


def _tags_and_enumerators(tokens: list[Token]) -> Iterator[str]:
    """Also some other names, which can only make a declaration stay."""
    wants_tag = in_enum = False
    depth = 0
    for token in tokens:
        if token.value in _TAGGED:
            wants_tag, depth = True, 0
            in_enum |= token.value == "enum"
        elif wants_tag and token.type in ("LPAREN", "RPAREN"):
            depth += NESTING[token.type]
        elif depth == 0 and token.value not in _DECORATIONS:
            if token.type == "ID" and (wants_tag or in_enum):
                yield token.value
            wants_tag = False


def _is_better_called(name: str, outline: list[Token], words: set[str]) -> bool:
    """A body that is only for inlining, of a function that we know or cannot inline."""
    if outline[-1].type != "LBRACE" or outline[0].value != "extern":
        return False
    return name in library.prototypes() or "__builtin_va_arg_pack" in words
