"""The atomic sequences that AArch64 and Armv8-M share: loops of an exclusive load and store."""

from __future__ import annotations

from typing import NamedTuple

from vdialects.dialects.atomics import ACQUIRING, RELEASING
from vdialects.transforms.target.assembly import AtomicSequence

_OPERATIONS = {"add": "add", "and": "and", "or": "orr", "xor": "eor"}


class ExclusivePairs(NamedTuple):
    """Each pair of mnemonics has the relaxed one first."""

    loads: tuple[str, str]
    stores: tuple[str, str]
    exclusive_loads: tuple[str, str]
    exclusive_stores: tuple[str, str]
    fences: tuple[str, str]
    """For acquiring alone, and for the other orders."""
    retry: list[str]
    """Goes back to `1` unless `status` is zero."""
    views: tuple[str, str] = ("", "")
    """Of up to 32 bits, and of an address."""

    def __call__(self, operation: str, bits: int, order: str, is_used: bool) -> AtomicSequence:
        if operation == "fence":
            return AtomicSequence([self.fences[order != "acquire"]] * (order != "relaxed"))
        size, acquires, releases = (
            {8: "b", 16: "h"}.get(bits, ""),
            order in ACQUIRING,
            order in RELEASING,
        )
        old, new, value, expected = (
            f"%{self.views[bits == 64]}[{name}]" for name in ("old", "new", "value", "expected")
        )
        at = f"[%{self.views[1]}[address]]"
        if operation == "load":
            return AtomicSequence([f"{self.loads[acquires]}{size} {old}, {at}"], {"old": "=r"})
        if operation == "store":
            return AtomicSequence([f"{self.stores[releases]}{size} {value}, {at}"])
        work, stored, ending = list[str](), value, list[str]()
        if operation == "compare_exchange":
            work, ending = [f"cmp {old}, {expected}", "bne 2f"], ["b 3f", "2: clrex", "3:"]
        elif operation != "exchange":
            work, stored = [f"{_OPERATIONS[operation]} {new}, {old}, {value}"], new
        load = f"1: {self.exclusive_loads[acquires]}{size} {old}, {at}"
        store = f"{self.exclusive_stores[releases]}{size} %{self.views[0]}[status], {stored}, {at}"
        return AtomicSequence([load, *work, store, *self.retry, *ending])
