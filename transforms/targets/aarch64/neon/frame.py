"""The frame code for whole vector registers."""

from __future__ import annotations

from vdialects.dialects.isa.neon import Q, neon
from vdialects.dialects.isa.registers import Register
from vdialects.transforms.target.frame_code import Offset
from vdialects.transforms.targets.aarch64.frame import A64FrameCode


class NeonFrameCode(A64FrameCode):
    branch_reach = 30_000  # `tbz` goes 32 KiB, of which padding may take some.

    def move(self, to: Register, source: Register) -> None:
        if to.cls is Q:
            self.emit(neon.mov(to, source, t="16b"))
        else:
            super().move(to, source)

    def load(self, to: Register, base: Register, offset: Offset) -> None:
        if to.cls is Q:
            self.emit(neon.ldr(to, **self._address(to, base, offset), size="q"))
        else:
            super().load(to, base, offset)

    def store(self, source: Register, base: Register, offset: Offset) -> None:
        if source.cls is Q:
            self.emit(neon.str(source, **self._address(source, base, offset), size="q"))
        else:
            super().store(source, base, offset)
