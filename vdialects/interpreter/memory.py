"""One flat address space of separate buffers, with unmapped room between them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from vdialects.dialects.primitive import Primitive
from vdialects.interpreter.values import Trap

_PAGE_BITS = 12
_GUARD_PAGES = 16
# High addresses expose code that truncates a pointer or compares it as signed.
_ADDRESSES = {32: (0x7FF0_0000, 0xFFF0_0000), 64: (0x7F00_0000_0000, 0x7FFF_0000_0000)}


@dataclass(eq=False, slots=True)
class Buffer:
    name: str
    start: int
    data: memoryview
    writable: bool = True
    undefined: bytearray | None = None
    """One for each byte that holds no value. None if all do."""

    @property
    def pages(self) -> range:
        """Includes the page of the address just past the end."""
        return range(self.start >> _PAGE_BITS, (self.start + len(self.data) >> _PAGE_BITS) + 1)


class Memory:
    def __init__(self, pointer_bits: int, limit: int) -> None:
        self.pointer_bits = pointer_bits
        self._limit = limit
        self._owned: dict[Buffer, int] = {}
        self._owned_bytes = 0
        self._pages: dict[int, Buffer] = {}
        self._first_page, self._end_page = (at >> _PAGE_BITS for at in _ADDRESSES[pointer_bits])
        self._next_page = self._first_page

    def watch(self, op: Primitive, step: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """The step of an op that uses memory. A subclass may wrap it, to know who is accessing."""
        return step

    def map(self, name: str, data: memoryview, align: int = 1) -> Buffer:
        """Gives an address to bytes that exist already."""
        buffer = Buffer(name, self._find_room(len(data), align), data)
        self._pages.update(dict.fromkeys(buffer.pages, buffer))
        return buffer

    def allocate(self, name: str, size: int, align: int = 1, *, zeroed: bool = False) -> Buffer:
        if self._owned_bytes + size > self._limit:
            raise Trap(f"passes the interpreter's limit of {self._limit} bytes of memory")
        buffer = self.map(name, memoryview(bytearray(size)), align)
        buffer.undefined = None if zeroed else bytearray(b"\1") * size
        self._owned[buffer] = size
        self._owned_bytes += size
        return buffer

    def release(self, buffer: Buffer) -> None:
        self._owned_bytes -= self._owned.pop(buffer, 0)
        for page in buffer.pages:
            del self._pages[page]

    def _find_room(self, size: int, align: int) -> int:
        """Goes once round the address space before reusing any, so stale pointers are caught."""
        needed, stride = (size >> _PAGE_BITS) + 1 + _GUARD_PAGES, max(align >> _PAGE_BITS, 1)
        for page in (self._next_page, self._first_page):
            while (page := page + -page % stride) + needed <= self._end_page:
                taken = next((p for p in range(page, page + needed) if p in self._pages), None)
                if taken is None:
                    self._next_page = page + needed
                    return page << _PAGE_BITS
                page = self._pages[taken].pages.stop + _GUARD_PAGES
        raise Trap(f"finds no room for {size} bytes among {self.pointer_bits}-bit addresses")

    def _locate(self, address: int, size: int, verb: str) -> tuple[Buffer, int]:
        buffer = self._pages.get(address >> _PAGE_BITS)
        if buffer is not None and address - buffer.start + size <= len(buffer.data):
            return buffer, address - buffer.start
        distances = sorted(range(-_GUARD_PAGES, _GUARD_PAGES), key=abs)
        around = (self._pages.get((address >> _PAGE_BITS) + distance) for distance in distances)
        if (near := next(filter(None, around), None)) is None:
            raise Trap(f"{verb} {size} bytes at {address:#x}, which is in no live buffer")
        place = f"offset {address - near.start} of {near.name}"
        raise Trap(f"{verb} {size} bytes at {place}, which has {len(near.data)} bytes")

    def read(self, address: int, size: int) -> tuple[bytes, bytes | None]:
        """Some bytes, and which of them are undefined if any is."""
        buffer, at = self._locate(address, size, "reads")
        data = buffer.data[at : at + size].tobytes()
        if buffer.undefined is None or buffer.undefined.find(1, at, at + size) < 0:
            return data, None
        return data, bytes(buffer.undefined[at : at + size])

    def write(self, address: int, data: bytes, undefined: bytes | None = None) -> None:
        size = len(data)
        buffer, at = self._locate(address, size, "writes")
        if not buffer.writable:
            raise Trap(f"writes to {buffer.name}, which is read-only")
        buffer.data[at : at + size] = data
        if undefined is not None and buffer.undefined is None:
            buffer.undefined = bytearray(len(buffer.data))
        if buffer.undefined is not None:
            buffer.undefined[at : at + size] = undefined or bytes(size)

    def check(self, address: int, size: int) -> None:
        """Traps unless these bytes lie in one buffer."""
        self._locate(address, size, "touches")
