"""Splits lines of C, IR and assembly into pieces of one color, which `page.css` defines."""

from __future__ import annotations

from collections.abc import Sequence

from pygments.lexer import Lexer, RegexLexer
from pygments.lexers.asm import GasLexer
from pygments.lexers.c_cpp import CLexer
from pygments.token import Comment, Keyword, Name, Number, String, Text

Piece = tuple[str, str]
"""Text, and the name of its color or ""."""

_COLORS = {
    Comment.Preproc: "keyword",
    Comment: "comment",
    Keyword.Type: "type",
    Keyword: "keyword",
    Name.Attribute: "keyword",
    Name.Function: "op",
    Name.Label: "label",
    Name.Variable: "value",
    Name.Constant: "value",
    Number: "literal",
    String: "literal",
}
"""The first that a token belongs to counts."""
_LONGEST_LINE, _LONGEST_TEXT = 2000, 1 << 20
"""Anything longer stays plain, since a lexer may take time in the square of its length."""


class _MLIRLexer(RegexLexer):
    tokens = {  # noqa: RUF012
        "root": [
            (r"//.*", Comment),
            (r'"(?:[^"\\\n]|\\.)*"', String),
            (r"%[\w$.-]+", Name.Variable),
            (r"[@^][\w$.-]*", Name.Label),
            (r"(?:![\w.]+|vector|memref)<[^<>\n]*>|![\w.]+", Keyword.Type),
            (r"(?:(?:nxv|v)\d+)?(?:[ifp]\d+|bf16)\b|index\b(?! =)", Keyword.Type),
            (r"(?:mask|else|until|to|step|lanes|carry|if|with|attributes)\b(?! =)", Keyword),
            (r"-?\d[\w.+]*|(?:true|false)\b", Number),
            (r"[a-z]\w*\.[\w.]+\b(?! =)", Name.Function),
            (r"[\w.]+|\s+|.", Text),
        ]
    }


IR: Lexer = _MLIRLexer()
ASSEMBLY: Lexer = GasLexer()


def lexer_for(file: str) -> Lexer:
    return CLexer() if file.lower().endswith((".c", ".h", ".i")) else IR


def colored(lines: Sequence[str], lexer: Lexer) -> list[list[Piece]]:
    """The pieces of a line, joined, are that line."""
    if sum(map(len, lines)) > _LONGEST_TEXT:
        return [[(line, "")] for line in lines]
    rows: list[list[Piece]] = [[]]
    text = "".join(f"{line if len(line) <= _LONGEST_LINE else ''}\n" for line in lines)
    for _, token, part in lexer.get_tokens_unprocessed(text):
        color = next((name for kind, name in _COLORS.items() if token in kind), "")
        for number, piece in enumerate(part.split("\n")):
            if number:
                rows.append([])
            if rows[-1] and rows[-1][-1][1] == color:
                piece = rows[-1].pop()[0] + piece
            if piece:
                rows[-1].append((piece, color))
    return [row or [(line, "")] for row, line in zip(rows, lines)]
