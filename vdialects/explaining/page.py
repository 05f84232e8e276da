"""One self-contained page. What comes from the user reaches it only as JSON, shown as text."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from string import Template

from vdialects.diagnostics import Remark
from vdialects.explaining.as_text import CHOICE_NOTE, by_location, model_note
from vdialects.explaining.listings import Line
from vdialects.transforms.target.target import Target


def page_of(
    target: Target,
    sources: Mapping[str, Sequence[str]],
    stages: Sequence[tuple[str, Sequence[Line]]],
    assembly: Iterable[Line],
    remarks: Sequence[Remark],
) -> str:
    """The first of the `sources` is the input. The others are shown if some code came from them."""
    links: dict[tuple[str, int], int] = {}

    def linked(lines: Iterable[Line]) -> list[tuple[str, int]]:
        return [(text, links.setdefault(at, len(links) + 1) if at else 0) for text, at in lines]

    shown: list[dict[str, object]] = []
    for position, (name, lines) in enumerate(stages):
        is_same = position > 0 and lines == stages[position - 1][1]
        shown.append({"name": name, "lines": None if is_same else linked(lines)})
    instructions = linked(assembly)
    loops = [
        {
            "where": str(where or "(no location)"),
            "link": linked([("", where and (where.file, where.line))])[0][1],
            "remarks": [*map(asdict, group)],
        }
        for where, group in by_location(remarks).items()
    ]
    used = {next(iter(sources)), *(file for file, _ in links)}
    data = {
        "target": target.name,
        "model": f"{model_note(target)} {CHOICE_NOTE}",
        "vscale": target.core.vscale,
        "vscaleBits": target.vscale_bits,
        "sources": [
            {
                "name": file,
                "lines": [(it, links.get((file, n), 0)) for n, it in enumerate(lines, 1)],
            }
            for file, lines in sources.items()
            if file in used
        ],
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
