"""What a target whose vector unit flushes denormals gives to `vd-guard-denormals`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.table import Instruction

GUARDED = "vd.guarded"
"""On a function: it has guarded stretches, which no instruction may enter or leave."""


@dataclass(frozen=True)
class FlushGuard:
    """The unit must record each flush in a status register.

    The target's last pass gives each stretch its cold path: that takes back what the stretch did
    to the status, and runs it again with scalar instructions for those that flush.
    """

    flushes: Callable[[MachineOp], bool]
    sets_status: Callable[[MachineOp], bool]
    watch: Instruction
    """Takes the records of flushes out of the status. Its first result is the state."""
    unwatch: Instruction
    """Puts them back, given the state."""
    start: Instruction
    end: Instruction
    """Tests the status. It takes the state, and its first result is the next state."""
    hold: Instruction
    """Reads `a`, which so stays where it is for the cold path."""
    counter_start: Instruction
    counter_end: Instruction
    """These two begin and end a hardware loop."""
