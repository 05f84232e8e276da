"""Loads of floats that go straight to where a vector instruction takes its scalar."""

from __future__ import annotations

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.t32 import t32
from vdialects.transforms.targets.mve import immediates


def fold_load(load: MachineOp, user: MachineOp, slot: str) -> MachineOp | None:
    if load.row is not t32.vldr or user.row is not t32.vmov_out or load.number("bytes") != 4:
        return None
    if not immediates.fits_integer_access(load.number("offset")):
        return None
    return MachineOp.make(t32.ldr, load.named, user.result_types)
