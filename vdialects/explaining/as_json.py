"""Remarks for tools."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import asdict

from vdialects.diagnostics import Remark


def json_lines(remarks: Iterable[Remark]) -> str:
    """One object on each line, with the fields of `Remark`."""
    return "".join(json.dumps(asdict(remark)) + "\n" for remark in remarks)
