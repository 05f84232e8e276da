"""Memory that makes up its contents as the scalar code reads them.

One run on it shows which bytes a call touches and what they hold, whatever the access pattern.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from vdialects.calling.invocations import Invoker
from vdialects.checking.data import Data, Range
from vdialects.dialects.kinds import Kind, i8
from vdialects.dialects.primitive import Primitive
from vdialects.interpreter.memory import Buffer, Memory
from vdialects.interpreter.values import Trap

_SPACING_BITS, _MOST_REGIONS = 23, 250
"""Regions lie below the addresses that the interpreter hands out."""
REACH = (1 << _SPACING_BITS - 1) - 1
"""How far from its origin a region can go."""


@dataclass(eq=False)
class Region:
    """An array whose size is not known yet. Offsets count from `origin`, and may be negative."""

    name: str
    origin: int
    allowed: range
    limits: Range | None = None
    symbol: str | None = None
    given: bytes | None = None
    """The contents, if they are not to be made up."""
    before: dict[int, int] = field(default_factory=dict[int, int])
    """The bytes that were read before they were written."""
    now: dict[int, int] = field(default_factory=dict[int, int])
    read: dict[int, Kind] = field(default_factory=dict[int, Kind])
    stored: dict[int, Kind] = field(default_factory=dict[int, Kind])
    pointers: dict[int, Region] = field(default_factory=dict[int, "Region"])
    unspecified: set[int] = field(default_factory=set[int])
    """Bytes that were copied from padding."""

    @property
    def touched(self) -> range:
        return range(min(self.now, default=0), max(self.now, default=-1) + 1)


class ProbingMemory(Memory):
    data: Data
    reach: int

    def __init__(self, pointer_bits: int, limit: int) -> None:
        super().__init__(pointer_bits, limit)
        self.regions: list[Region] = []
        self._variables: dict[int, Region] = {}
        self._op: Primitive | None = None

    def start(self, data: Data, reach: int) -> None:
        self.data, self.reach, self.regions, self._variables = data, reach, [], {}

    def add(self, name: str, limits: Range | None = None) -> Region:
        if len(self.regions) >= _MOST_REGIONS:
            raise Trap(f"follows more than {_MOST_REGIONS} pointers")
        origin = (2 * len(self.regions) + 3) << _SPACING_BITS - 1
        self.regions.append(Region(name, origin, range(-self.reach, self.reach), limits))
        return self.regions[-1]

    def add_variable(self, region: Region) -> None:
        self.regions.append(region)
        self._variables[region.origin] = region

    def watch(self, op: Primitive, step: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def watched(frame: Any) -> Any:
            self._op = op
            try:
                return step(frame)
            finally:
                self._op = None

        return watched

    def _region(self, address: int, size: int, verb: str) -> tuple[Region | None, int]:
        number = (address >> _SPACING_BITS) - 1
        if not 0 <= number < len(self.regions) or (region := self.regions[number]).symbol:
            buffer, at = self._locate(address, size, verb)
            return self._variables.get(buffer.start), at
        at = address - region.origin
        if at < region.allowed.start or at + size > region.allowed.stop:
            raise Trap(f"{verb} {size} bytes at offset {at} of {region.name}, which is too far")
        return region, at

    def _kind(self, size: int) -> Kind | None:
        if self._op is None or size != self._op.memory_bytes or self._op.kind.bits == 1:
            return None
        return self._op.kind.element.with_bits(8 * size)

    def read(self, address: int, size: int) -> tuple[bytes, bytes | None]:
        region, at = self._region(address, size, "reads")
        if region is None:
            return super().read(address, size)
        offsets = range(at, at + size)
        if not all(offset in region.now for offset in offsets):
            for offset, byte in zip(offsets, self._make_up(region, at, size)):
                if offset not in region.now:
                    region.before[offset] = region.now[offset] = byte
        return bytes(map(region.now.__getitem__, offsets)), None

    def _make_up(self, region: Region, at: int, size: int) -> bytes:
        if self._op is None or (kind := self._kind(size)) is None:
            return (
                region.given[at : at + size] if region.given else self.data.random.randbytes(size)
            )
        region.read.setdefault(at, kind)
        if region.given:
            return region.given[at : at + size]
        if not kind.is_pointer:
            return encoded(kind, self.data.number(self._op.result, kind, region.limits))
        if self.data.ends_list(self._op.result):
            return bytes(size)
        target = region.pointers[at] = self.add(f"*({region.name}{f' + {at} bytes' * bool(at)})")
        return target.origin.to_bytes(size, "little")

    def write(self, address: int, data: bytes, undefined: bytes | None = None) -> None:
        region, at = self._region(address, len(data), "writes")
        if region is None:
            return super().write(address, data, undefined)
        offsets = range(at, at + len(data))
        region.now.update(zip(offsets, data))
        region.stored[at] = self._kind(len(data)) or i8
        region.unspecified.difference_update(offsets)
        region.unspecified.update(
            offset for offset, lacks in zip(offsets, undefined or ()) if lacks
        )

    def block_at(self, address: int) -> Buffer | None:
        """The heap block or the constant that an address is in."""
        with suppress(Trap):
            block = self._locate(address, 1, "")[0]
            return None if block.start in self._variables else block
        return None

    def check(self, address: int, size: int) -> None:
        self._region(address, size, "touches")


class Prober(Invoker):
    memory: ProbingMemory

    def _new_memory(self, limit: int) -> Memory:
        self.memory = ProbingMemory(self.pointer_bits, limit)
        return self.memory


def encoded(kind: Kind, number: int | float) -> bytes:
    return kind.unsigned(kind.encode(number)).to_bytes(kind.element_bytes, "little")


def uniform_kind(kinds: Mapping[int, Kind], start: int) -> Kind | None:
    """The element of an array that starts at `start`, if all the accesses agree on one."""
    found = set(kinds.values())
    if len(found) != 1 or (kind := found.pop()).is_pointer:
        return None
    return None if any((offset - start) % kind.element_bytes for offset in kinds) else kind
