"""AArch64's frame code. x16 holds an address, and x17 a large offset."""

from __future__ import annotations

from xdsl.ir import Block

from vdialects.dialects.isa.a64 import FP, LR, SP, V, X, a64
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.rows import Symbol
from vdialects.transforms.target.frame_code import FrameCode, JumpTables, Offset, Probes
from vdialects.transforms.targets.aarch64.immediates import move_steps
from vdialects.transforms.targets.aarch64.scalar_rules import OPPOSITE, fits_offset

_ADDRESS, _OFFSET = X.named("x16 x17")


class A64FrameCode(FrameCode):
    stack_pointer, frame_pointer, link = SP, FP, LR
    jump_tables = JumpTables(a64.br_table)
    pointer_depth = 16
    opposite, jump_out = OPPOSITE, a64.b_out
    thread_look_up = a64.look_up_thread_address
    probes = Probes(a64.grow_stack, a64.touch_stack, _ADDRESS, 1024)

    def unwind_name(self, register: Register) -> str:
        return f"d{register.number}" if register.cls is V else register.name

    def move(self, to: Register, source: Register) -> None:
        self.emit(a64.mov(to, source, r="x") if to.cls is X else a64.fmov(to, source, f="d"))

    def add(self, to: Register, base: Register, offset: Offset) -> None:
        if not offset.fixed and to is not base:
            self.emit(a64.mov_sp(to, base))
        size = abs(offset.fixed)
        row = a64.add_imm if offset.fixed > 0 else a64.sub_imm
        # Between two steps of the stack pointer, no unwind directive would be right.
        if size >> 24 or (to is base is SP and size >> 12 and size & 0xFFF):
            first, rest = move_steps(offset.fixed, 64)
            self.emit(a64.mov_imm(_OFFSET, imm=first, r="x"))
            for half, shift in rest:
                self.emit(a64.movk(_OFFSET, _OFFSET, imm=half, amount=shift, r="x"))
            self.emit(a64.add(to, base, _OFFSET, r="x"))
            base, size = to, 0
        for part in filter(None, (size & ~0xFFF, size & 0xFFF)):
            self.emit(row(to, base, imm=part, r="x"))
            base = to

    def _reach(self, base: Register, offset: Offset) -> Register:
        """A register that holds this address."""
        if offset:
            self.add(_ADDRESS, base, offset)
        return _ADDRESS if offset else base

    def _address(self, register: Register, base: Register, offset: Offset) -> dict[str, object]:
        folded = offset.fixed * fits_offset(offset.fixed, register.cls.size)
        return {"base": self._reach(base, offset + -Offset(folded)), "offset": folded}

    def _at(self, register: Register, base: Register, offset: Offset) -> dict[str, object]:
        view = {"r": "x"} if register.cls is X else {"f": "d"}
        return self._address(register, base, offset) | view

    def load(self, to: Register, base: Register, offset: Offset) -> None:
        self.emit((a64.ldr if to.cls is X else a64.ldr_v)(to, **self._at(to, base, offset)))

    def store(self, source: Register, base: Register, offset: Offset) -> None:
        row = a64.str if source.cls is X else a64.str_v
        self.emit(row(source, **self._at(source, base, offset)))

    def store_whole_float(self, source: Register, base: Register, offset: Offset) -> None:
        self.emit(a64.str_v(source, **self._at(source, base, offset) | {"f": "q"}))

    def call_symbol(self, symbol: Symbol) -> None:
        self.emit(a64.bl(symbol=symbol))

    def call_register(self, address: Register) -> None:
        self.emit(a64.blr(address))

    def jump_to_register(self, address: Register) -> None:
        """A function's landing pad accepts a jump only through x16 or x17."""
        self.move(_ADDRESS, address)
        self.emit(a64.br_out(_ADDRESS))

    def jump(self, destination: Block) -> None:
        self.emit(a64.b(successors=[destination]))

    def leave(self) -> None:
        self.emit(a64.ret())
