"""RISC-V's frame code. t6 holds an offset or an address, and t5 a factor."""

from __future__ import annotations

from itertools import pairwise

from xdsl.ir import Block

from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.rows import Symbol
from vdialects.dialects.isa.rv import FP, RA, SP, F, X, rv
from vdialects.dialects.isa.rvv import rvv
from vdialects.transforms.target.frame_code import FrameCode, JumpTables, Offset, Probes
from vdialects.transforms.target.scalable_saves import ScalableUnwinding
from vdialects.transforms.targets.rvv.configure import SCRATCH
from vdialects.transforms.targets.rvv.scalar_rules import OPPOSITE, fits_immediate

_FACTOR = X["t5"]


class RiscvFrameCode(FrameCode):
    stack_pointer, frame_pointer, link = SP, FP, RA
    jump_tables = JumpTables(rv.jr_table, "j", after=".option pop")
    pointer_depth = 0
    opposite = OPPOSITE
    jump_out = rv.tail
    thread_look_up = rv.look_up_thread_address
    probes = Probes(rv.grow_stack, rv.touch_stack, SCRATCH, 1024)
    # The control registers count from 4096, and 0xC22 is vlenb.
    scalable_unwinding = ScalableUnwinding({f"v{n}": 96 + n for n in range(32)}, 4096 + 0xC22, 8)

    def move(self, to: Register, source: Register) -> None:
        if to.cls.scalable:
            self.emit(rvv.vmv_whole(to, source, count=to.cls.width))
        else:
            self.emit(rv.mv(to, source) if to.cls is X else rv.fmv(to, source, f="d"))

    def add(self, to: Register, base: Register, offset: Offset) -> None:
        if registers := abs(offset.scalable) // 8:
            self.emit(rvv.csrr_vlenb(SCRATCH))
            self._multiply_scratch(registers)
            self.emit((rv.add if offset.scalable > 0 else rv.sub)(to, base, SCRATCH))
            base = to
        if not fits_immediate(offset.fixed):
            self.emit(rv.li(_FACTOR, imm=offset.fixed))
            self.emit(rv.add(to, base, _FACTOR))
        elif offset.fixed or to is not base:
            self.emit(rv.addi(to, base, imm=offset.fixed))

    def _multiply_scratch(self, factor: int) -> None:
        """By shifts and adds, which are quicker than one multiplication for the usual factors."""
        shifts = [bit for bit in range(factor.bit_length()) if factor >> bit & 1]
        if shifts[0]:
            self.emit(rv.slli(SCRATCH, SCRATCH, imm=shifts[0]))
        for position, (lower, higher) in enumerate(pairwise(shifts)):
            self.emit(rv.slli(_FACTOR, _FACTOR if position else SCRATCH, imm=higher - lower))
            self.emit(rv.add(SCRATCH, SCRATCH, _FACTOR))

    def _at(self, register: Register, base: Register, offset: Offset) -> dict[str, object]:
        scalable = register.cls.scalable
        folded = offset.fixed if fits_immediate(offset.fixed) and not scalable else 0
        if rest := offset + Offset(-folded):
            self.add(SCRATCH, base, rest)
            base = SCRATCH
        return {"base": base, **({"count": register.cls.width} if scalable else {"offset": folded})}

    def load(self, to: Register, base: Register, offset: Offset) -> None:
        self.emit({X: rv.ld, F: rv.fld}.get(to.cls, rvv.vl_whole)(to, **self._at(to, base, offset)))

    def store(self, source: Register, base: Register, offset: Offset) -> None:
        row = {X: rv.sd, F: rv.fsd}.get(source.cls, rvv.vs_whole)
        self.emit(row(source, **self._at(source, base, offset)))

    def call_symbol(self, symbol: Symbol) -> None:
        self.emit(rv.call(symbol=symbol))

    def call_register(self, address: Register) -> None:
        self.emit(rv.jalr(address))

    def jump_to_register(self, address: Register) -> None:
        self.emit(rv.jr_out(address))

    def jump(self, destination: Block) -> None:
        self.emit(rv.j(successors=[destination]))

    def leave(self) -> None:
        self.emit(rv.ret())
