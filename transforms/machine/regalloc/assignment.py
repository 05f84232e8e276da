"""Gives registers to bundles with a wish, then to wide and long ones. The heavy evict the light."""

from __future__ import annotations

import math
from functools import reduce
from heapq import heapify, heappop, heappush
from operator import or_

from vdialects.dialects.isa.registers import Register
from vdialects.transforms.machine.regalloc.bundles import Bundle, Bundles


def assign_registers(bundles: Bundles, file: RegisterFile) -> list[Bundle]:
    """Gives the bundles that got none."""
    everything, failed = list(bundles), list[Bundle]()
    entries = {bundle: (*_priority(bundle), index) for index, bundle in enumerate(everything)}
    for bundle in everything:
        if bundle.register is not None:
            file.take(bundle, bundle.register)
    queue = [entry for bundle, entry in entries.items() if not bundle.is_fixed]
    heapify(queue)
    while queue:
        bundle = everything[heappop(queue)[-1]]
        if (register := file.place_for(bundle)) is None:
            failed.append(bundle)
            continue
        for rival in file.rivals(bundle, register):
            file.release(rival)
            heappush(queue, entries[rival])
        file.take(bundle, register)
    return failed


def _priority(bundle: Bundle) -> tuple[bool, int, int]:
    has_wish = any(partner.is_fixed for _, partner, _ in bundle.partners)
    return not has_wish, -bundle.cls.width, -bundle.points.bit_count()


class RegisterFile:
    def __init__(self, bundles: Bundles) -> None:
        self.clobbered = bundles.clobbered
        self.busy = dict(bundles.clobbered)
        self.holders: dict[str, list[Bundle]] = {}

    def take(self, bundle: Bundle, register: Register) -> None:
        bundle.register = register
        for unit in register.units:
            self.busy[unit] = self.busy.get(unit, 0) | bundle.points
            self.holders.setdefault(unit, []).append(bundle)

    def release(self, bundle: Bundle) -> None:
        assert bundle.register is not None
        for unit in bundle.register.units:
            self.holders[unit].remove(bundle)
            points = (holder.points for holder in self.holders[unit])
            self.busy[unit] = reduce(or_, points, self.clobbered.get(unit, 0))
        bundle.register = None

    def _is_clobbered(self, bundle: Bundle, register: Register) -> bool:
        return any(self.clobbered.get(unit, 0) & bundle.points for unit in register.units)

    def _is_busy(self, bundle: Bundle, register: Register) -> bool:
        points = 0
        for unit in register.units:
            points |= self.busy.get(unit, 0)
        return points & bundle.points != 0

    def rivals(self, bundle: Bundle, register: Register) -> list[Bundle]:
        """Those in the way. A copy of the same value in that very register is not."""
        if not self._is_busy(bundle, register):
            return []
        holders = (holder for unit in register.units for holder in self.holders.get(unit, ()))
        meeting = dict.fromkeys(holder for holder in holders if holder.points & bundle.points)
        for _, partner, origin in bundle.partners:
            if partner.register is register and not bundle.overlap(partner, origin):
                meeting.pop(partner, None)
        return list(meeting)

    def place_for(self, bundle: Bundle) -> Register | None:
        return self._free_for(bundle) or self._cheapest_to_clear(bundle)

    def reserve(self, bundle: Bundle) -> bool:
        """Gives it a register if one is free."""
        if register := self._free_for(bundle):
            self.take(bundle, register)
        return register is not None

    def _free_for(self, bundle: Bundle) -> Register | None:
        return self._free_among(bundle, bundle.allowed) or self._free_among(bundle, bundle.saveable)

    def _free_among(self, bundle: Bundle, allowed: tuple[Register, ...]) -> Register | None:
        wishes: dict[Register, float] = {}
        for frequency, partner, _ in bundle.partners:
            # A partner without a register yet passes on the wishes of its own partners.
            others = [partner] if partner.register else [each for _, each, _ in partner.partners]
            for other in others:
                if other.register in allowed and other.register is not None:
                    share = frequency if other is partner else frequency / 2
                    wishes[other.register] = wishes.get(other.register, 0) + share
        for register in sorted(wishes, key=lambda wish: -wishes[wish]):
            if not self._is_clobbered(bundle, register) and not self.rivals(bundle, register):
                return register
        for register in allowed:
            if not self._is_busy(bundle, register):
                return register
        return None

    def _cheapest_to_clear(self, bundle: Bundle) -> Register | None:
        best, lowest = None, bundle.weight
        for register in (*bundle.allowed, *bundle.saveable):
            weights = (math.inf if r.is_fixed else r.weight for r in self.rivals(bundle, register))
            if (cost := max(weights, default=0)) < lowest and not self._is_clobbered(
                bundle, register
            ):
                best, lowest = register, cost
        return best
