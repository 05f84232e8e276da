"""Tells on standard error what a long run is doing."""

from __future__ import annotations

import math
import shutil
import sys
import time

from vdialects.cli.messages import printable

_REDRAW_SECONDS, _LOG_SECONDS = 0.1, 10
_QUIET_SECONDS = 2
"""A compilation that takes no longer than this shows nothing."""


class Progress:
    """A terminal gets one line that is redrawn. A log gets a line now and then."""

    def __init__(self) -> None:
        self.prefix, self._is_drawn = "", False
        self._is_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._last = time.monotonic()

    @staticmethod
    def of_compiling(name: str) -> Progress:
        """Only for a terminal: a build's log must hold nothing but errors."""
        progress = Progress()
        progress.prefix = f"{name}: "
        progress._last += _QUIET_SECONDS if progress._is_terminal else math.inf
        return progress

    def __call__(self, doing: str) -> None:
        if time.monotonic() - self._last < (_REDRAW_SECONDS if self._is_terminal else _LOG_SECONDS):
            return
        self._last, text = time.monotonic(), printable(self.prefix + doing)
        if self._is_terminal:
            text, self._is_drawn = f"\r\x1b[K{text[: shutil.get_terminal_size().columns - 1]}", True
        print(text, end="" if self._is_terminal else "\n", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._is_drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        self._is_drawn = False

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()
