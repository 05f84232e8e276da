"""The frame code for scalable registers and offsets."""

from __future__ import annotations

from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.sve import Z, sve
from vdialects.transforms.target.frame_code import Offset
from vdialects.transforms.target.scalable_saves import ScalableUnwinding
from vdialects.transforms.targets.aarch64.frame import A64FrameCode


class SveFrameCode(A64FrameCode):
    # An unwinder restores only d8 to d15, the low bits of z8 to z15. Register 46 is VG.
    scalable_unwinding = ScalableUnwinding({f"v{n}": 64 + n for n in range(8, 16)}, 46, 2)

    def move(self, to: Register, source: Register) -> None:
        if to.cls.scalable:
            self.emit((sve.mov if to.cls is Z else sve.mov_p)(to, source))
        else:
            super().move(to, source)

    def add(self, to: Register, base: Register, offset: Offset) -> None:
        if offset.fixed or not offset:
            super().add(to, base, Offset(offset.fixed))
            base = to
        vectors, predicates = divmod(offset.scalable // 2, 8)
        while vectors:
            step = max(-32, min(31, vectors))
            self.emit(sve.addvl(to, base, imm=step))
            base, vectors = to, vectors - step
        if predicates:
            self.emit(sve.addpl(to, base, imm=predicates))

    def _at(self, register: Register, base: Register, offset: Offset) -> dict[str, object]:
        if not register.cls.scalable:
            return super()._at(register, base, offset)
        vectors, rest = divmod(offset.scalable, register.cls.size)
        vectors *= not rest and -256 <= vectors < 256
        base = self._reach(base, offset + -Offset(0, vectors * register.cls.size))
        return {"base": base, "vectors": vectors}

    def load(self, to: Register, base: Register, offset: Offset) -> None:
        if to.cls.scalable:
            self.emit(sve.ldr(to, **self._at(to, base, offset)))
        else:
            super().load(to, base, offset)

    def store(self, source: Register, base: Register, offset: Offset) -> None:
        if source.cls.scalable:
            self.emit(sve.str(source, **self._at(source, base, offset)))
        else:
            super().store(source, base, offset)
