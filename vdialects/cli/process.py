"""Tunes Python for a short run of the compiler. Only our own programs do this, never the API."""

from __future__ import annotations

import atexit
import gc
import signal
from types import FrameType

from vdialects.cli.deferring import defer_dataclass_methods, skip_checks_of_named_tuples
from vdialects.cli.importing import import_directly


def set_up_process() -> None:
    """Call this before anything imports xDSL."""

    def exit_through_cleanups(number: int, _: FrameType | None) -> None:
        raise SystemExit(128 + number)

    signal.signal(signal.SIGTERM, exit_through_cleanups)
    # Imports and IR make many objects that stay alive, so frequent collections find nothing.
    gc.set_threshold(1_000_000, 20, 20)
    # Nor is there any point in the collections that Python makes as it exits.
    atexit.register(gc.freeze)
    import_directly()
    defer_dataclass_methods()
    skip_checks_of_named_tuples()

    from vdialects.dialects.quick_xdsl import shorten_xdsl_calls

    shorten_xdsl_calls()
