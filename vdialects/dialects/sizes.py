"""Sizes that may depend on vscale."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.builtin import IntegerAttr
from xdsl.ir import Operation


@dataclass(frozen=True)
class Size:
    """`fixed + scalable * vscale` bits, bytes or lanes.

    `<` and its kin raise a `TypeError` unless the answer is the same for every vscale, and so does
    a comparison with a plain number. The `known_` methods give False instead.
    """

    fixed: int = 0
    scalable: int = 0

    def __str__(self) -> str:
        terms = [str(self.fixed)] if self.fixed or not self.scalable else []
        return " + ".join(terms + [f"{self.scalable} x vscale"] * bool(self.scalable))

    def __add__(self, other: Size) -> Size:
        return Size(self.fixed + other.fixed, self.scalable + other.scalable)

    def __neg__(self) -> Size:
        return self * -1

    def __sub__(self, other: Size) -> Size:
        return self + -other

    def __mul__(self, factor: int) -> Size:
        return Size(self.fixed * factor, self.scalable * factor)

    def __bool__(self) -> bool:
        return bool(self.fixed or self.scalable)

    def __int__(self) -> int:
        if self.scalable:
            raise TypeError(f"{self} is no fixed size")
        return self.fixed

    def at(self, vscale: int) -> int:
        return self.fixed + self.scalable * vscale

    def known_at_most(self, other: Size, least_vscale: int = 1) -> bool:
        """Whether that holds for each vscale from `least_vscale` on."""
        room = other - self
        return room.scalable >= 0 and room.at(least_vscale) >= 0

    def known_below(self, other: Size, least_vscale: int = 1) -> bool:
        return (self + Size(1)).known_at_most(other, least_vscale)

    def __le__(self, other: object) -> bool:
        if not isinstance(other, Size):
            return NotImplemented
        if not (self.known_at_most(other) or other.known_below(self)):
            raise TypeError(f"the order of {self} and {other} depends on vscale")
        return self.known_at_most(other)

    def __lt__(self, other: object) -> bool:
        return not other <= self if isinstance(other, Size) else NotImplemented


VSCALE = "vd.vscale"
"""On a module: the one vscale that its code is for."""


def recorded_vscale(module: object) -> int | None:
    found = module.attributes.get(VSCALE) if isinstance(module, Operation) else None
    return found.value.data if isinstance(found, IntegerAttr) else None
