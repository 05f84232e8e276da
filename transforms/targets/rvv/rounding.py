"""Sets vxrm for fixed-point instructions. Any function may change it."""

from __future__ import annotations

from collections.abc import Iterable

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.rvv import rvv
from vdialects.transforms.target.frame_code import Emitter
from vdialects.transforms.targets.rvv.configure import loses_state

NEAREST_UP, DOWN = 0, 2


def _events(blocks: Iterable[Block]) -> list[tuple[MachineOp, object]]:
    """Each op that needs a mode, with that mode, and each that may change it, with None."""
    ops = (op for block in blocks for op in block.ops if isinstance(op, MachineOp))
    return [(op, op.field("rounding")) for op in ops if loses_state(op) or _rounds(op)]


def _rounds(op: MachineOp) -> bool:
    return op.row.table is rvv and "rounding" in op.properties


def set_rounding_modes(function: FuncOp) -> None:
    events = _events(function.body.blocks)
    modes = {mode for _, mode in events}
    if len(modes) == 1 and None not in modes:
        first = function.body.blocks[0].first_op
        assert first is not None
        Emitter.before(first).emit(rvv.csrwi_vxrm(imm=modes.pop()))
        return
    for block in function.body.blocks:
        current = None
        for op, mode in _events([block]):
            if mode not in (None, current):
                Emitter.before(op).emit(rvv.csrwi_vxrm(imm=mode))
            current = mode
