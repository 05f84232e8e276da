"""What a stage did to the lines of the IR."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal

from vdialects.explaining.listings import Line

Change = Literal["", "added", "removed"]


def _essence(line: Line) -> str:
    """One new op renumbers all values and blocks below it, and a new loop indents its body."""
    return re.sub(r"(%|\^bb)\d+|(?<=\w)_\d+\b", r"\1", line[0].strip())


def compared(before: Sequence[Line], after: Sequence[Line]) -> Iterator[tuple[Line, Change]]:
    """The lines of `after`, with those that are gone from `before` in between."""
    matcher = SequenceMatcher(None, [*map(_essence, before)], [*map(_essence, after)])
    for tag, old_start, old_end, start, end in matcher.get_opcodes():
        if tag != "equal":
            for text, _ in before[old_start:old_end]:
                yield (text, None), "removed"
        for line in after[start:end]:
            yield line, "" if tag == "equal" else "added"
