"""Spares Python's library the work on classes that a run has no use for."""

from __future__ import annotations

import dataclasses
import re
import sys
import typing
from collections import namedtuple
from collections.abc import Callable, Sequence
from functools import cache, partial
from types import CodeType
from typing import Any

Method = Callable[..., Any]
_MAKERS = {"_init_fn": "__init__", "_repr_fn": "__repr__", "_hash_fn": "__hash__"}
"""Functions of `dataclasses`, and the method that each makes."""
_OTHERS = ("_create_fn", "_cmp_fn", "_frozen_get_del_attr", "_is_type", "_process_class")


def defer_dataclass_methods() -> None:
    """Has each method made at its first call, which for most of them never comes.

    Up to Python 3.12, making the 2000 methods of xDSL's dataclasses and ours is a third of
    start-up. Later versions make them a class at a time, and are left as they are.
    """
    internals: Any = vars(dataclasses)
    if not internals.keys() >= {*_MAKERS, *_OTHERS}:
        return
    _, compare, freeze, is_type, process = map(internals.__getitem__, _OTHERS)

    def later(name: str, make: Method, *arguments: Any, **named: Any) -> Method:
        return _stand_in(name, partial(make, *arguments, **named))

    def freeze_later(*arguments: Any) -> list[Method]:
        names = enumerate(("__setattr__", "__delattr__"))
        return [_stand_in(name, lambda at=at: freeze(*arguments)[at]) for at, name in names]

    def is_marker(annotation: str, *more: Any) -> bool:
        """Only these three annotations mean anything to a dataclass."""
        is_named = "ClassVar" in annotation or "InitVar" in annotation or "KW_ONLY" in annotation
        return is_named and is_type(annotation, *more)

    def process_with_doc(cls: type, *options: Any) -> type:
        """A class without a docstring would get its signature as one, which is slow to find."""
        cls.__doc__ = cls.__doc__ or cls.__name__
        return process(cls, *options)

    internals.update(
        {maker: partial(later, name, internals[maker]) for maker, name in _MAKERS.items()},
        _cmp_fn=lambda name, *more, **named: later(name, compare, name, *more, **named),
        _frozen_get_del_attr=freeze_later,
        _create_fn=_from_text,
        _is_type=is_marker,
        _process_class=process_with_doc,
    )


def skip_checks_of_named_tuples() -> None:
    """`typing` compiles the annotation of each field, only to see that it can."""

    def make(name: str, types: Any, module: str, defaults: Any = ()) -> type:
        return namedtuple(name, [field for field, _ in types], defaults=defaults, module=module)

    if sys.version_info < (3, 14):
        typing._make_nmtuple = make  # pyright: ignore[reportAttributeAccessIssue]


def _stand_in(name: str, make: Callable[[], Method]) -> Method:
    method = None

    def stand_in(self: object, /, *arguments: Any, **named: Any) -> Any:
        nonlocal method
        if method is None:
            method = make()
            method.__qualname__ = stand_in.__qualname__
            for owner in type(self).__mro__:
                if vars(owner).get(name) is stand_in:
                    setattr(owner, name, method)
        return method(self, *arguments, **named)

    stand_in.__name__ = name
    return stand_in


def _from_text(name: str, parameters: Sequence[str], body: Sequence[str], **scope: Any) -> Method:
    """The text is what `dataclasses` wrote. Its annotations are dropped, as nothing reads them."""
    listed, names = re.sub(r":\w+", "", ",".join(parameters)), {**scope.get("locals", {})}
    exec(_compiled("\n ".join([f"def {name}({listed}):", *body])), names)
    return names[name]


@cache
def _compiled(text: str) -> CodeType:
    return compile(text, "<dataclass>", "exec")
