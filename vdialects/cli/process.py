"""Tunes Python for a short run of the compiler. Only our own programs do this, never the API."""

from __future__ import annotations

import atexit
import dataclasses
import gc
import re
import signal
from collections.abc import Callable, Sequence
from functools import cache
from types import CodeType, FrameType
from typing import Any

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
    _defer_dataclass_methods()

    from vdialects.dialects.quick_xdsl import shorten_xdsl_calls

    shorten_xdsl_calls()


def _defer_dataclass_methods() -> None:
    """Has each generated method compiled at its first call, which for most of them never comes.

    Up to Python 3.12, compiling the 2000 methods of xDSL's dataclasses and ours is a third of
    start-up. Later versions compile a class at a time, and are left as they are.
    """
    internals = vars(dataclasses)
    if "_create_fn" not in internals or (process := internals.get("_process_class")) is None:
        return

    def process_with_doc(cls: type, *options: Any) -> type:
        """A class without a docstring would get its signature as one, which is slow to find."""
        cls.__doc__ = cls.__doc__ or cls.__name__
        return process(cls, *options)

    internals.update(_create_fn=_deferred_method, _process_class=process_with_doc)


@cache
def _compiled(text: str) -> CodeType:
    return compile(text, "<dataclass>", "exec")


def _deferred_method(
    name: str, parameters: Sequence[str], body: Sequence[str], **scope: Any
) -> Callable[..., Any]:
    """The text is what `dataclasses` wrote. Its annotations are dropped, as nothing reads them."""
    method = None

    def stand_in(self: object, /, *arguments: Any, **named: Any) -> Any:
        nonlocal method
        if method is None:
            listed, names = re.sub(r":\w+", "", ",".join(parameters)), {**scope.get("locals", {})}
            exec(_compiled("\n ".join([f"def {name}({listed}):", *body])), names)
            method = names[name]
            method.__qualname__ = stand_in.__qualname__
            for owner in type(self).__mro__:
                if vars(owner).get(name) is stand_in:
                    setattr(owner, name, method)
        return method(self, *arguments, **named)

    stand_in.__name__ = name
    return stand_in
