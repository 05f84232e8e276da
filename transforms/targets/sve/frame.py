"""AArch64's frame code. x16 holds an address, and x17 a large offset."""

from __future__ import annotations

from xdsl.ir import Block

from vdialects.dialects.isa.a64 import FP, LR, SP, V, X, a64
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.rows import Symbol
from vdialects.dialects.isa.sve import P, Z, sve
from vdialects.transforms.target.frame_code import FrameCode, JumpTables, Offset, Probes
from vdialects.transforms.target.scalable_saves import ScalableUnwinding
from vdialects.transforms.targets.sve.immediates import move_steps
from vdialects.transforms.targets.sve.scalar_rules import OPPOSITE, fits_offset

_ADDRESS, _OFFSET = X.named("x16 x17")


class A64FrameCode(FrameCode):
    stack_pointer, frame_pointer, link = SP, FP, LR
    jump_tables = JumpTables(a64.br_table)
    pointer_depth = 16
    opposite, jump_out = OPPOSITE, a64.b_out
    thread_look_up = a64.look_up_thread_address
    probes = Probes(a64.grow_stack, a64.touch_stack, _ADDRESS, 1024)
    # An unwinder restores only d8 to d15, the low bits of z8 to z15. Register 46 is VG.
    scalable_unwinding = ScalableUnwinding({f"v{n}": 64 + n for n in range(8, 16)}, 46, 2)

    def unwind_name(self, register: Register) -> str:
        return f"d{register.number}" if register.cls is V else register.name

    def move(self, to: Register, source: Register) -> None:
        row, view = {
            X: (a64.mov, {"r": "x"}),
            V: (a64.fmov, {"f": "d"}),
            Z: (sve.mov, {}),
            P: (sve.mov_p, {}),
        }[to.cls]
        self.emit(row(to, source, **view))

    def add(self, to: Register, base: Register, offset: Offset) -> None:
        if not offset and to is not base:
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
        vectors, predicates = divmod(offset.scalable // 2, 8)
        while vectors:
            step = max(-32, min(31, vectors))
            self.emit(sve.addvl(to, base, imm=step))
            base, vectors = to, vectors - step
        if predicates:
            self.emit(sve.addpl(to, base, imm=predicates))

    def _at(self, register: Register, base: Register, offset: Offset) -> dict[str, object]:
        size, scalable = register.cls.size, register.cls.scalable
        folded = offset.scalable if scalable else offset.fixed
        fits = (
            folded % size == 0 and -256 <= folded // size < 256
            if scalable
            else fits_offset(folded, size)
        )
        folded *= fits
        if rest := offset + -(Offset(0, folded) if scalable else Offset(folded)):
            self.add(_ADDRESS, base, rest)
            base = _ADDRESS
        if scalable:
            return {"base": base, "vectors": folded // size}
        return {"base": base, "offset": folded, **({"r": "x"} if register.cls is X else {"f": "d"})}

    def load(self, to: Register, base: Register, offset: Offset) -> None:
        row = {X: a64.ldr, V: a64.ldr_v}.get(to.cls, sve.ldr)
        self.emit(row(to, **self._at(to, base, offset)))

    def store(self, source: Register, base: Register, offset: Offset) -> None:
        row = {X: a64.str, V: a64.str_v}.get(source.cls, sve.str)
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
