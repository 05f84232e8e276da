"""Does the work of a vector instruction on f32 in the scalar unit, which flushes nothing.

Each lane is a float register. The instruction's registers are final, so any other that this needs
is borrowed, and kept on the stack meanwhile.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from xdsl.ir import Block

from vdialects.dialects import gmir
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.mve import P0, mve
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.t32 import APSR, ZR, Q, R, S, t32
from vdialects.dialects.opcodes import Term
from vdialects.transforms.analysis.flow import block_of
from vdialects.transforms.rewriting.editing import erase
from vdialects.transforms.target.frame_code import Emitter
from vdialects.transforms.targets.mve.scalar_rules import OPPOSITE

_LANES = 4


def computes_in_f32(op: MachineOp) -> bool:
    if op.row.table is not mve or op.row in (mve.vneg, mve.vabs):
        return False
    return op.field("source") == "f32" or (op.field("t") == "f" and op.number("e") == 32)


def run_lane_by_lane(
    op: MachineOp, count: Register | None, needs_flags: bool, has_frame_pointer: bool
) -> None:
    """`count` has the lanes that tail predication leaves on. The flags stay if they are needed."""
    lanes, compares = _Lanes(op), op.row is mve.vcmp
    counts = [each for each in (count, op.field("tail")) if isinstance(each, Register)]
    is_masked = "pg" in op.properties
    parks_flags = needs_flags and (compares or is_masked or bool(counts))
    needs_general = compares or is_masked or parks_flags
    with ExitStack() as borrowed:
        if needs_general or lanes.scalar:
            borrowed.enter_context(lanes.floats_borrowed(has_frame_pointer))
        if needs_general:
            borrowed.enter_context(lanes.general_borrowed(parks_flags))
        if lanes.scalar:
            lanes.emit(t32.vmov_in(lanes.splat, lanes.scalar))
        if is_masked:
            lanes.emit(mve.vmrs(lanes.bits, P0))
        elif compares:
            lanes.emit(t32.movw(lanes.bits, imm=0xFFFF))
        for lane in range(_LANES):
            tests = [(t32.cmp_imm(APSR, each, imm=lane), "ls") for each in counts]
            del tests[: count is not None and lane == 0]  # A trip has a lane.
            tests += [(t32.tst_imm(APSR, lanes.bits, imm=1 << 4 * lane), "eq")] * is_masked
            with lanes.skipped_if(tests):
                lanes.emit(*lanes.terms(lane))
        if compares:
            lanes.emit(mve.vmsr(P0, lanes.bits))
            lanes.emit(*(mve.vctp(P0, each, e=32, pg=P0) for each in counts))
    erase(op)


class _Lanes:
    """Builds above the instruction."""

    def __init__(self, op: MachineOp) -> None:
        self.op, taken = op, (*op.reads, *op.writes)
        self.spare = next(each for each in Q.registers if each not in taken)
        self.bits = next(each for each in R.registers if each not in taken)
        self.splat, self.sum, self.parked_bits, self.parked_flags = _floats(self.spare)
        operands = op.registers([op.row.slots[name] for name in "bc" if name in op.row.slots])
        self.scalar = next((each for each in operands if each.cls is R and each is not ZR), None)

    def emit(self, *terms: Term) -> None:
        for term in terms:
            Emitter.before(self.op).emit(term)

    @contextmanager
    def floats_borrowed(self, has_frame_pointer: bool) -> Iterator[None]:
        def move_stack(term: Term, by: int) -> None:
            self.emit(term)
            if not has_frame_pointer:
                Emitter.before(self.op).insert(gmir.UnwindOp(f"adjust_cfa_offset {by}"))

        span = {"first": self.spare.number // 2, "last": self.spare.number // 2 + 1}
        self.emit(t32.keep(self.spare))
        move_stack(t32.vpush(**span), Q.size)
        yield
        move_stack(t32.vpop(**span), -Q.size)

    @contextmanager
    def general_borrowed(self, parks_flags: bool) -> Iterator[None]:
        self.emit(t32.vmov_in(self.parked_bits, self.bits))
        if parks_flags:
            self.emit(t32.mrs(self.bits, APSR), t32.vmov_in(self.parked_flags, self.bits))
        yield
        if parks_flags:
            self.emit(t32.vmov_out(self.bits, self.parked_flags), t32.msr(APSR, self.bits))
        self.emit(t32.vmov_out(self.bits, self.parked_bits))

    @contextmanager
    def skipped_if(self, tests: Sequence[tuple[Term, str]]) -> Iterator[None]:
        """Branches, since an IT block cannot hold every float instruction."""
        branches: list[tuple[Block, str, Block]] = []
        for test, code in tests:
            self.emit(test)
            above = block_of(self.op)
            branches.append((above, code, above.split_before(self.op)))
        yield
        if branches:
            last = block_of(self.op)
            last.add_op(gmir.JumpOp(join := last.split_before(self.op)))
            for above, code, below in branches:
                Emitter(above).emit(t32.b_if(APSR, cc=code, successors=[join, below]))

    def at(self, slot: str, lane: int) -> Register:
        register = self.op.field(slot)
        assert isinstance(register, Register)
        return _floats(register)[lane] if register.cls is Q else self.splat

    def terms(self, lane: int) -> list[Term]:
        op, name = self.op, self.op.row.name.removesuffix("_apart")
        if name == "vcmp":
            a, is_zero = self.at("a", lane), op.field("b") is ZR
            rest = () if is_zero else (self.at("b", lane),)
            fails = OPPOSITE[str(op.field("cc"))]
            clear = t32.bic_imm(self.bits, self.bits, imm=15 << 4 * lane, it=fails)
            return [(t32.vcmp_zero if is_zero else t32.vcmp)(APSR, a, *rest, f=32), clear]
        if "rotation" in op.properties:
            return self._complex_terms(name, lane)
        d, *inputs = (self.at(slot, lane) for slot in "dabc" if slot in op.row.slots)
        if name == "vfmas":
            total, (a, b, c) = self.sum, inputs
            moves = t32.vmov(total, c, f=32), t32.vmov(d, total, f=32)
            return [moves[0], t32.vfma(total, total, a, b, f=32), moves[1]]
        if "source" in op.properties:
            to = op.field("to") or f"{op.field('t')}32"
            return [t32[name](d, *inputs, to=to, source=op.field("source"))]
        return [t32[name](d, *inputs, f=32)]

    def _complex_terms(self, name: str, lane: int) -> list[Term]:
        """Multiplying by i swaps the parts, and negates the one that becomes real."""
        turns, d = self.op.number("rotation") // 90, self.at("d", lane)
        swaps, is_negated = turns % 2, turns in ((1, 2), (2, 3))[lane % 2]
        rotated = self.at("c" if name == "vcmla" else "b", lane ^ swaps)
        if name == "vcadd":
            return [(t32.vsub if is_negated else t32.vadd)(d, self.at("a", lane), rotated, f=32)]
        part = self.at("b" if name == "vcmla" else "a", lane & ~1 | swaps)
        if name == "vcmla":
            return [(t32.vfms if is_negated else t32.vfma)(d, d, part, rotated, f=32)]
        return [t32.vmul(d, part, rotated, f=32), *[t32.vneg(d, d, f=32)] * is_negated]


def _floats(vector: Register) -> tuple[Register, ...]:
    return S.numbered(range(vector.number, vector.number + _LANES))
