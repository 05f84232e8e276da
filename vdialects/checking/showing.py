"""Prints the input of a call."""

from __future__ import annotations

from collections.abc import Iterator

from vdialects.checking.cases import Case
from vdialects.checking.comparison import decoded, shown
from vdialects.toolchain.driver import Address

_MOST_SHOWN = 300


def input_lines(case: Case) -> Iterator[str]:
    """One for each parameter, then one for each other buffer."""
    arguments, listed = iter(case.call.arguments), set[int]()
    for parameter in case.signature.parameters:
        first, *passed = (next(arguments) for _ in parameter.values)
        if not isinstance(first, Address):
            text = shown(parameter.kind, first, parameter.is_unsigned)
        elif first.buffer in listed:
            layout = case.layouts[first.buffer]
            text = f"{layout.name} + {first.offset - layout.origin} bytes"
        else:
            listed.add(first.buffer)
            text = _contents(case, first.buffer)
        names = (value.name_hint or "then" for value in parameter.values[1:])
        more = ", ".join(f"{name} = {number}" for name, number in zip(names, passed))
        yield f"{parameter.label} = {text}{f'  ({more})' if more else ''}"
    for number, layout in enumerate(case.layouts):
        if number not in listed and not case.call.buffers[number].behind_result:
            yield f"{layout.name} = {_contents(case, number)}"


def number_lines(case: Case) -> Iterator[str]:
    """The integers among the arguments, or else the sizes of the arrays."""
    given = zip(case.signature.function.args, case.call.arguments)
    numbers = [(it.name_hint, n) for it, n in given if it.name_hint and isinstance(n, int)]
    yield from (f"{name} = {number}" for name, number in numbers)
    if not numbers:
        yield ", ".join(
            f"{it.name}: {len(b.data)} bytes" for it, b in zip(case.layouts, case.call.buffers)
        )


def _contents(case: Case, number: int) -> str:
    layout, buffer = case.layouts[number], case.call.buffers[number]
    if kind := layout.element:
        size, unsigned = kind.element_bytes, case.is_unsigned(layout)
        offsets = range(0, len(buffer.data) - size + 1, size)
        items = [
            shown(kind, decoded(kind, buffer.data, at), unsigned) for at in offsets[:_MOST_SHOWN]
        ]
        start = f", from index {-layout.origin // size}" if layout.origin else ""
        return f"[{', '.join([*items, *['...'] * (len(offsets) > _MOST_SHOWN)])}]{start}"
    pointers = {at: f"&{case.layouts[to.buffer].name}" for at, to in buffer.pointers}
    fields = [
        f"{at - layout.origin}: {pointers.get(at) or shown(kind, decoded(kind, buffer.data, at))}"
        for at, kind in sorted(layout.kinds.items())[:_MOST_SHOWN]
    ]
    return (
        f"{{{', '.join(fields)}}}, by byte offset" if fields else f"{len(buffer.data)} unused bytes"
    )
