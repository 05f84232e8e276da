"""The routines of a compiler's runtime library, for `__int128` and floats wider than a double."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from vdialects.dialects.kinds import Kind, i32
from vdialects.dialects.wide_kinds import (
    FORMATS,
    MODES,
    Exact,
    divide,
    exactly,
    f80,
    is_finite,
    nearest,
)
from vdialects.interpreter.memory import Memory
from vdialects.interpreter.values import Trap, Value, defined, from_bits, to_bits

_KINDS = {mode: kind for kind, mode in MODES.items()}
_ARITHMETIC: dict[str, Callable[[Any, Any], Exact]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul")},
    "div": divide,
}
_WHEN_UNORDERED = {"eq": 1, "lt": 1, "le": 1, "gt": -1, "ge": -1}
_MODE = "|".join(_KINDS)
_NAME = re.compile(
    r"__(add|sub|mul|div|eq|[lg][te])(xf|tf)[23]|__(u?div|u?mod)(ti)3"
    rf"|__(extend|trunc|fix|fixuns|float|floatun)({_MODE})({_MODE})2?"
    r"|__(?:mul|div)[xt]c3|__powi[sdxt]f2"
)


def is_routine(name: str) -> bool:
    return name.startswith("__") and bool(_NAME.fullmatch(name))


def call_routine(
    name: str,
    arguments: Sequence[tuple[Value, Kind]],
    results: Sequence[Kind],
    memory: Memory,
    vscale: int,
) -> list[Value]:
    """The arguments and results are in the parts that the platform passes them as."""
    found = _NAME.fullmatch(name)
    if found is None or not any(found.groups()):
        raise Trap(f"needs '{name}', which is defined outside the module")
    operation, *modes = filter(None, found.groups())
    source, result = _KINDS[modes[0]], _KINDS[modes[-1]]
    patterns = [*_patterns(arguments, source, memory, f"gives '{name}'")]
    if len(patterns) != 3 - len(modes):
        raise Trap(f"does not match the type of '{name}'")
    if source.is_float:
        numbers = [FORMATS[source].decode(it) for it in patterns]
    else:
        is_unsigned = operation.startswith("u") or operation == "floatun"
        numbers = [it if is_unsigned else source.signed(it) for it in patterns]
    pattern = _compute(operation, result, *numbers)
    return [*_parts(pattern, results, vscale)]


def _patterns(
    arguments: Sequence[tuple[Value, Kind]], wanted: Kind, memory: Memory, use: str
) -> Iterator[int]:
    bits = filled = 0
    for value, kind in arguments:
        if wanted is f80:
            data, unwritten = memory.read(defined(value, use), f80.element_bytes)
            if unwritten and any(unwritten):
                raise Trap(f"{use} a number that was never written")
            yield int.from_bytes(data, "little")
            continue
        for lane in value[: wanted.bits // kind.bits] if kind.is_vector else [value]:
            bits |= to_bits(defined(lane, use), kind) << filled
            filled += kind.bits
        if filled >= wanted.bits:
            yield wanted.unsigned(bits)
            bits = filled = 0


def _parts(pattern: int, kinds: Sequence[Kind], vscale: int) -> Iterator[Value]:
    for kind in kinds:
        lanes: list[Value] = []
        for _ in range(kind.lanes.at(vscale) if kind.lanes else 1):
            lanes.append(from_bits(kind.unsigned(pattern), kind))
            pattern >>= kind.bits
        yield lanes if kind.is_vector else lanes[0]


def _compute(operation: str, result: Kind, a: Any, b: Any = None) -> int:
    if operation in _WHEN_UNORDERED:
        return i32.encode(_WHEN_UNORDERED[operation] if a != a or b != b else (a > b) - (a < b))
    if result.is_float:
        return nearest(a if b is None else exactly(_ARITHMETIC[operation], a, b), result)
    if b is None:
        wrap = result.unsigned if operation == "fixuns" else result.signed
        if not is_finite(a) or wrap(int(a)) != int(a):
            raise Trap("converts a float to an integer that cannot hold it")
        return int(a)
    if b == 0:
        raise Trap("divides by zero")
    quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
    return quotient if operation.endswith("div") else a - b * quotient
