"""x86-64's frame code. It needs no register of its own, and `lea` leaves the flags alone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Block

from vdialects.diagnostics import CompileError
from vdialects.dialects.isa.avx import F, K, Y, Z, avx
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.rows import Symbol
from vdialects.dialects.isa.x64 import RBP, RSP, R, x64
from vdialects.transforms.target.frame_code import (
    ONE_STEP,
    Frame,
    FrameCode,
    JumpTables,
    Offset,
    Probes,
)
from vdialects.transforms.targets.x86.select.conditions import OPPOSITE
from vdialects.transforms.targets.x86.views import fits_immediate


def _view(register: Register) -> str:
    return "x" if register.cls is F else "y" if register.cls is Y else "z"


class X86FrameCode(FrameCode):
    stack_pointer, frame_pointer, link = RSP, RBP, None
    jump_tables = JumpTables(x64.jmp_table, needs_pads=False)
    pointer_depth, entry_depth = 16, 8
    opposite = OPPOSITE
    jump_out = x64.jmp_out
    thread_look_up = x64.look_up_thread_address
    # A call touches the stack itself.
    probes = Probes(x64.grow_stack, x64.touch_stack, R["r11"], ONE_STEP)
    _passes_vectors = False

    def _at(self, base: Register, offset: Offset) -> dict[str, Any]:
        if not fits_immediate(offset.fixed):
            raise CompileError("this function needs more than 2 GiB of stack", self.anchor)
        return {"base": base, "offset": offset.fixed}

    def move(self, to: Register, source: Register) -> None:
        if to.cls is R:
            self.emit(x64.mov(to, source, r="q"))
        elif to.cls is K:
            self.emit(avx.kmov(to, source, m="q"))
        else:
            self.emit(avx.vmov(to, source, t="aps", w=_view(to)))

    def add(self, to: Register, base: Register, offset: Offset) -> None:
        if offset:
            self.emit(x64.lea(to, **self._at(base, offset), r="q"))
        elif to is not base:
            self.move(to, base)

    def _transfer(self, register: Register) -> dict[str, str]:
        if register.cls in (R, K):
            return {"r" if register.cls is R else "m": "q"}
        return {"t": "sd" if register.cls is F else "ups", "w": _view(register)}

    def load(self, to: Register, base: Register, offset: Offset) -> None:
        row = {R: x64.mov_m, K: avx.kmov_m}.get(to.cls, avx.vmov_m)
        self.emit(row(to, **self._at(base, offset), **self._transfer(to)))

    def store(self, source: Register, base: Register, offset: Offset) -> None:
        row = {R: x64.mov_store, K: avx.kmov_store}.get(source.cls, avx.vmov_store)
        self.emit(row(source, **self._at(base, offset), **self._transfer(source)))

    def store_whole_float(self, source: Register, base: Register, offset: Offset) -> None:
        self.emit(avx.vmov_store(source, **self._at(base, offset), t="ups", w="x"))

    def keep(self, registers: Sequence[Register]) -> None:
        self._passes_vectors = any(register.cls in (Y, Z) for register in registers)

    def _mark(self, transfer: MachineOp) -> None:
        if self._passes_vectors:
            transfer.attributes["vectors"] = UnitAttr()

    def call_symbol(self, symbol: Symbol) -> None:
        self._mark(self.emit(x64.call(symbol=symbol)))

    def jump_to_symbol(self, symbol: Symbol) -> None:
        self._mark(self.emit(x64.jmp_out(symbol=symbol)))

    def call_register(self, address: Register) -> None:
        self._mark(self.emit(x64.call_to(address)))

    def jump_to_register(self, address: Register) -> None:
        self._mark(self.emit(x64.jmp_out_to(address)))

    def jump(self, destination: Block) -> None:
        self.emit(x64.jmp(successors=[destination]))

    def leave(self) -> None:
        self._mark(self.emit(x64.ret()))

    def _below_saves(self, frame: Frame) -> Offset:
        return frame.body + Offset(frame.save_bytes - self.entry_depth - 8 * len(frame.saves))

    def prologue(self, frame: Frame) -> None:
        for register, depth in frame.saves:
            self.emit(x64.push(register))
            if register is RBP or not frame.has_pointer:
                self.unwind(f"def_cfa_offset {depth}")
            self.unwind(f"offset {register.spelling}, {-depth}")
            if register is RBP and frame.has_pointer:
                self.move(RBP, RSP)
                self.unwind(f"def_cfa_register {RBP.spelling}")
        self.allocate(frame, self._below_saves(frame))

    def epilogue(self, frame: Frame) -> None:
        pushed = self.entry_depth + 8 * len(frame.saves)
        if frame.has_pointer:
            self.add(RSP, RBP, Offset(self.pointer_depth - pushed))
        else:
            self.add(RSP, RSP, self._below_saves(frame))
        if frame.has_pointer or self._below_saves(frame):
            self.unwind(f"def_cfa {RSP.spelling}, {pushed}")
        for register, depth in reversed(frame.saves):
            self.emit(x64.pop(register))
            self.unwind(f"def_cfa_offset {depth - 8}")
