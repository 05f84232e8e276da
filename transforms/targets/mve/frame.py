"""Thumb-2's frame code. In a large frame, r12 holds an address or an offset."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import Block

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.mve import P, mve
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.rows import Symbol
from vdialects.dialects.isa.t32 import FLAGS, FP, LR, SCRATCH, SP, D, Q, R, S, t32
from vdialects.transforms.rewriting.editing import erase
from vdialects.transforms.target.frame_code import Frame, FrameCode, JumpTables, Offset, Spare
from vdialects.transforms.targets.mve import immediates
from vdialects.transforms.targets.mve.scalar_rules import OPPOSITE


def _span(registers: Sequence[Register]) -> dict[str, int | None]:
    numbers = [register.number // register.cls.width for register in registers]
    return {"first": min(numbers), "last": max(numbers) if len(numbers) > 1 else None}


def _saved(frame: Frame) -> tuple[list[Register], list[Register]]:
    """The general registers but for the link register, and the doubles."""
    saved = [register for register, _ in frame.saves if register is not LR]
    return [r for r in saved if r.cls is R], [r for r in saved if r.cls is D]


class T32FrameCode(FrameCode):
    stack_pointer, frame_pointer, link = SP, FP, LR
    jump_tables = JumpTables(t32.b_table, "b.w")
    spare = Spare(SCRATCH, R["r3"], 1000, (R, S, D, FLAGS))
    pointer_depth = 8
    opposite = OPPOSITE
    jump_out = t32.b_out
    thread_look_up = t32.look_up_thread_address
    branch_reach = (1 << 20) - 8

    @classmethod
    def registers_to_save(cls, needed: list[Register]) -> list[Register]:
        """One `push` takes the link register and an odd number of others, one `vpush` the rest."""
        general = [each.number for each in needed if each.cls is R and each is not LR]
        floats = [each.number // 2 for each in needed if each.cls is D]
        saved: list[Register] = []
        if general or LR in needed:
            first, last = min(general, default=7), max(general, default=7)
            if (last - first) % 2:
                first -= 1
            saved = [LR, *R.numbered(range(last, first - 1, -1))]
        return [*saved, *D.numbered(range(max(floats), min(floats) - 1, -1) if floats else ())]

    def move(self, to: Register, source: Register) -> None:
        if to.cls is Q:
            self.emit(mve.vorr_copy(to, source, e=0))
        elif to.cls is R:
            self.emit(t32.mov(to, source))
        else:
            self.emit(t32.vmov(to, source, f=8 * to.cls.size))

    def add(self, to: Register, base: Register, offset: Offset) -> None:
        size = offset.fixed
        if to is SP and base is not SP:
            self.add(SCRATCH, base, offset)
            self.emit(t32.mov_sp(SP, SCRATCH))
        elif size == 0:
            self.emit(t32.mov(to, base))
        elif immediates.fits_add(abs(size)):
            self.emit((t32.add_imm if size > 0 else t32.sub_imm)(to, base, imm=abs(size)))
        else:
            far = SCRATCH if to in (SP, base) else to
            self.emit(immediates.move_constant(size, d=far))
            self.emit(t32.add(to, base, far))

    def _at(self, register: Register, base: Register, offset: Offset) -> dict[str, object]:
        is_vector = register.cls in (Q, P)
        fields: dict[str, object] = {"slot": offset.fixed} if is_vector else {}
        if is_vector:
            fits = immediates.fits_vector_access(offset.fixed, 4)
        elif register.cls is R:
            fits = immediates.fits_integer_access(offset.fixed)
        else:
            fits = immediates.fits_float_access(offset.fixed)
        if register.cls is Q:
            fields |= {"size": "w", "e": 32}
        if fits:
            return {"base": base, "offset": offset.fixed, **fields}
        self.add(SCRATCH, base, offset)
        return {"base": SCRATCH, **fields}

    def load(self, to: Register, base: Register, offset: Offset) -> None:
        row = {R: t32.ldr, Q: mve.vldr, P: mve.vldr_p}.get(to.cls, t32.vldr)
        self.emit(row(to, **self._at(to, base, offset), t="u" if to.cls is Q else None))

    def store(self, source: Register, base: Register, offset: Offset) -> None:
        row = {R: t32.str, Q: mve.vstr, P: mve.vstr_p}.get(source.cls, t32.vstr)
        self.emit(row(source, **self._at(source, base, offset)))

    def keep(self, registers: Sequence[Register]) -> None:
        for register in registers:
            self.emit(t32.keep(register))

    def call_symbol(self, symbol: Symbol) -> None:
        self.emit(t32.bl(symbol=symbol))

    def call_register(self, address: Register) -> None:
        self.emit(t32.blx(address))

    def jump_to_register(self, address: Register) -> None:
        self.emit(t32.bx_out(address))

    def jump(self, destination: Block) -> None:
        self.emit(t32.b(successors=[destination]))

    def leave(self) -> None:
        last = self.anchor.prev_op if self.anchor else None
        if isinstance(last, MachineOp) and last.row is t32.pop:
            self.emit(t32.pop_return(**last.fields))
            erase(last)
        else:
            self.emit(t32.bx())

    def _describe(self, frame: Frame, cls: object) -> None:
        own = [(register, depth) for register, depth in frame.saves if register.cls is cls]
        self.unwind(f"def_cfa_offset {own[-1][1]}")
        for register, depth in own:
            self.unwind(f"offset {register}, {-depth}")

    def prologue(self, frame: Frame) -> None:
        general, doubles = _saved(frame)
        if frame.argument_bytes:
            self.add(SP, SP, Offset(-frame.argument_bytes))
            self.unwind(f"def_cfa_offset {frame.argument_bytes}")
        if general:
            self.emit(t32.push(**_span(general)))
            self._describe(frame, R)
        if doubles:
            self.emit(t32.vpush(**_span(doubles)))
            self._describe(frame, D)
        if frame.has_pointer:
            self.add(FP, SP, Offset(frame.save_bytes - self.pointer_depth))
            self.unwind(f"def_cfa {FP}, {self.pointer_depth}")
        self.allocate(frame, frame.body)

    def epilogue(self, frame: Frame) -> None:
        general, doubles = _saved(frame)
        if frame.has_pointer:
            self.add(SP, FP, Offset(self.pointer_depth - frame.save_bytes))
        elif frame.body:
            self.add(SP, SP, frame.body)
        if frame.has_pointer or frame.body:
            self.unwind(f"def_cfa sp, {frame.save_bytes}")
        if doubles:
            self.emit(t32.vpop(**_span(doubles)))
            self.unwind(f"def_cfa_offset {frame.save_bytes - 8 * len(doubles)}")
            for register in doubles:
                self.unwind(f"restore {register}")
        if general:
            self.emit(t32.pop(**_span(general)))
        if frame.argument_bytes:
            self.unwind(f"def_cfa_offset {frame.argument_bytes}")
            for register in (LR, *general) if general else ():
                self.unwind(f"restore {register}")
            self.add(SP, SP, Offset(frame.argument_bytes))
            self.unwind("def_cfa_offset 0")
