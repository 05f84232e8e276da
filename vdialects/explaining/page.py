"""One self-contained page. What comes from the user reaches it only as JSON, shown as text."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from string import Template

from vdialects.diagnostics import Remark
from vdialects.explaining.as_text import CHOICE_NOTE, by_location, model_note
from vdialects.explaining.changes import compared
from vdialects.explaining.colors import ASSEMBLY, IR, colored, lexer_for
from vdialects.explaining.listings import Line
from vdialects.transforms.target.target import Target


def page_of(
    target: Target,
    sources: Mapping[str, Sequence[str]],
    stages: Sequence[tuple[str, Sequence[Line]]],
    assembly: Sequence[Line],
    remarks: Sequence[Remark],
) -> str:
    """The first of the `sources` is the input. The others are shown if some code came from them."""
    links: dict[tuple[str, int], int] = {}
    ir_texts: dict[str, int] = {}  # Most lines are in many stages.

    def link(place: tuple[str, int] | None) -> int:
        return links.setdefault(place, len(links) + 1) if place else 0

    shown: list[dict[str, object]] = []
    for position, (name, lines) in enumerate(stages):
        before = stages[max(position - 1, 0)][1]
        rows = (
            (ir_texts.setdefault(text, len(ir_texts)), link(at), change)
            for (text, at), change in compared(before, lines)
        )
        shown.append({"name": name, "lines": None if position and lines == before else [*rows]})
    texts = [text for text, _ in assembly]
    instructions = [*zip(colored(texts, ASSEMBLY), (link(at) for _, at in assembly))]
    loops = [
        {
            "where": str(where or "(no location)"),
            "link": link(where and (where.file, where.line)),
            "remarks": [*map(asdict, group)],
        }
        for where, group in by_location(remarks).items()
    ]
    first = next(iter(sources))
    used, lexer = {first, *(file for file, _ in links)}, lexer_for(first)
    data = {
        "target": target.name,
        "model": f"{model_note(target)} {CHOICE_NOTE}",
        "vscale": target.core.vscale,
        "vscaleBits": target.vscale_bits,
        "sources": [
            {
                "name": file,
                "lines": [
                    (it, links.get((file, n), 0)) for n, it in enumerate(colored(lines, lexer), 1)
                ],
            }
            for file, lines in sources.items()
            if file in used
        ],
        "ir": [colored([text], IR)[0] for text in ir_texts],
        "stages": shown,
        "assembly": instructions,
        "loops": loops,
    }
    html, style, script = (
        Path(__file__).with_name(f"page.{ending}").read_text(encoding="utf-8")
        for ending in ("html", "css", "js")
    )
    return Template(html).substitute(
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
