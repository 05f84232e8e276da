"""Proves that a loop computes the same with implicit tail predication as without.

Only the last iteration has lanes that are off. For such a lane, this follows what each register and
spill slot would hold in the code as written, and what it holds if every vector instruction skips
the lane. The two may differ as long as nothing outside of that lane gets to see it.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.mve import P0, mve
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.t32 import LR, Q, R
from vdialects.dialects.opcodes import Effect
from vdialects.transforms.targets.mve.liveness import units

Place = str | int
"""A register unit, or the offset of a spill slot."""
_OFF = "off"
"""What the predicate register holds for a lane that is known to be off."""


class _Contents(dict[Place, Hashable]):
    def __missing__(self, place: Place) -> Hashable:
        return place


def spill_places(op: MachineOp) -> list[Place]:
    """One place for each word of the slot that it accesses."""
    if "slot" not in op.properties:
        return []
    words = 1 if op.row in (mve.vldr_p, mve.vstr_p) else 4
    return [op.number("slot") + 4 * word for word in range(words)]


def obstacle(body: Sequence[MachineOp], bits: int, outlive: Collection[Place]) -> str | None:
    """What stands against it, for lanes of `bits`. `outlive` is what is read after the loop."""
    lane = _InactiveLane(bits)
    for op in body:
        if problem := lane.step(op):
            return problem
    if changed := [place for place in outlive if lane.differs(place)]:
        what = "a spill" if any(isinstance(place, int) for place in changed) else "a vector"
        return f"it would change the inactive lanes of {what} that outlives the loop"
    return None


class _InactiveLane:
    def __init__(self, bits: int) -> None:
        self.bits, self.written, self.implicit = bits, _Contents(), _Contents()

    def differs(self, place: Place) -> bool:
        return self.written[place] != self.implicit[place]

    def any_differs(self, registers: Sequence[Register]) -> bool:
        return any(map(self.differs, units(registers)))

    def define(self, registers: Sequence[Register], alike: bool) -> None:
        for unit in units(registers):
            self.written[unit] = object()
            self.implicit[unit] = self.written[unit] if alike else object()

    def step(self, op: MachineOp) -> str | None:
        if op.row is mve.hold:
            return None
        if op.row is mve.asm:
            return "it has inline assembly"
        if slot := spill_places(op):
            self.spill(op, slot)
        elif op.row.table is mve and "e" in op.properties:
            return self.vector(op)
        elif "bitwise" in op.row.traits and "shift" not in op.properties:
            self.define(op.writes, alike=not self.any_differs(op.reads))
        elif self.any_differs(op.reads):
            return "a cross-lane operation reads lanes that it would leave out"
        else:
            self.define(op.writes, alike=True)
        return None

    def spill(self, op: MachineOp, slot: list[Place]) -> None:
        register = (op.writes or op.reads)[0]
        ends = (register.units, slot) if op.writes else (slot, register.units)
        for to, source in zip(*ends):
            self.written[to] = self.written[source]
            if register is P0:
                self.implicit[to] = self.implicit[source]
            elif op.writes:
                self.implicit[to] = object()

    def vector(self, op: MachineOp) -> str | None:
        may_look_beyond = "within records" in op.row.traits and op.field("tail") is not LR
        if "across lanes" in op.row.traits or may_look_beyond:
            return "it has a cross-lane operation"
        # A copy of a whole register has no element size.
        bits = op.number("container") or op.number("e")
        if bits not in (0, self.bits) and not self.divides_lanes(op):
            return "it mixes element sizes"
        if self.any_differs([register for register in op.reads if register.cls is R]):
            return "a cross-lane operation reads lanes that it would leave out"
        is_off = op.field("tail") is LR or (op.row is mve.vctp and op.field("a") is LR)
        is_off |= "pg" in op.properties and self.written[P0.units[0]] == _OFF
        if not is_off and op.row.effect is Effect.WRITES:
            return "a store also writes lanes beyond the count"
        if not is_off and "reduces" in op.row.traits:
            return "a cross-lane operation reads lanes that it would leave out"
        for register in op.writes:
            if register.cls is R:
                self.define([register], alike=True)
            elif register is P0 or op.row.effect is Effect.READS:
                self.define([register], alike=False)
                if register is P0 and is_off:
                    self.written[P0.units[0]] = _OFF
            elif not is_off:
                self.overwrite(op, register)
        return None

    def divides_lanes(self, op: MachineOp) -> bool:
        """Whether it only computes smaller elements, which are off wherever their lane is."""
        is_plain = op.row.effect is Effect.NONE and not {"pg", "tail"} & op.properties.keys()
        return is_plain and op.number("e") < self.bits and all(e.cls is Q for e in op.writes)

    def overwrite(self, op: MachineOp, register: Register) -> None:
        assert register.cls is Q
        is_copy = op.row is mve.vorr_copy and not {"pg", "tail"} & op.properties.keys()
        for to, source in zip(register.units, (op.reads[0] if is_copy else register).units):
            self.written[to] = self.written[source] if is_copy else object()
