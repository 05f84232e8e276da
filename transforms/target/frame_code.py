"""The shape of a frame, and the few instructions that a target must give for building one.

From high addresses to low:

    incoming arguments
    argument registers    of a variadic function, where its `va_list` is one pointer
    saved registers       the return address, the frame pointer, then the others
    locals and spills
    scalable area         saved vector registers, spills and locals
    dynamic allocas
    outgoing arguments    at the stack pointer

There is a frame pointer if the size is not a constant, so finding the frame never needs vscale.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from xdsl.ir import Block, Operation

from vdialects.dialects import gmir
from vdialects.dialects.builder import Builder
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import Register, RegisterClass
from vdialects.dialects.isa.rows import Symbol
from vdialects.dialects.isa.table import Instruction
from vdialects.dialects.opcodes import PAGE_BYTES, Term
from vdialects.dialects.sizes import Size
from vdialects.transforms.analysis.flow import block_of
from vdialects.transforms.target.scalable_saves import ScalableUnwinding

Offset = Size
"""In bytes."""


@dataclass(frozen=True)
class Frame:
    saves: tuple[tuple[Register, int], ...]
    """Each with its distance below the incoming arguments."""
    save_bytes: int
    body: Offset
    """All that lies below the saved registers."""
    has_pointer: bool
    most_bytes: int
    """Of the body, at the greatest vscale."""
    argument_bytes: int = 0
    """The first of the `save_bytes`, which are for argument registers."""


@dataclass(frozen=True)
class Probes:
    """How a frame gets no further than the guard page below the stack."""

    grow: Instruction
    """Lowers the stack pointer to a register, and touches each page."""
    touch: Instruction
    limit: Register
    """Free in the prologue."""
    allowance: int
    """The bytes above the stack pointer that a caller may leave untouched."""


ONE_STEP = PAGE_BYTES - 16
"""The most that cannot pass a page. The last saved register may have padding below it."""


class Emitter(Builder):
    """Builds instructions whose slots all name registers. The results come first in a term."""

    def emit(self, term: Term) -> MachineOp:
        named = dict(zip(term.head.slots, term.arguments)) | term.options
        successors = named.pop("successors", ())
        return self.insert(MachineOp.make(term.head, named, (), successors))


class JumpTables(NamedTuple):
    jump: Instruction
    """Takes the number of an entry, which is as wide as a pointer."""
    entry: str | None = None
    """The mnemonic of the jumps that follow it. Without one, 32-bit offsets are read-only data."""
    after: str | None = None
    """A directive below those jumps."""
    needs_pads: bool = True

    def text(self, label: str, entries: Sequence[str], section: str) -> list[str]:
        if self.entry:
            return [
                f"	{it}" for it in (*(f"{self.entry} {e}" for e in entries), self.after) if it
            ]
        start = [f'	.pushsection {section},"a",%progbits', "	.p2align 2", f"{label}:"]
        return [*start, *(f"	.4byte {entry}-{label}" for entry in entries), "	.popsection"]


class Spare(NamedTuple):
    """A scratch register that the allocator may have where nothing else can need it."""

    register: Register
    after: Register
    """Its place in the order of preference."""
    most_frame_bytes: int
    classes: tuple[RegisterClass, ...]
    """The function may have values of these alone."""


class FrameCode(Emitter, ABC):
    stack_pointer: ClassVar[Register]
    frame_pointer: ClassVar[Register]
    link: ClassVar[Register | None]
    """Holds the return address, if that is not on the stack."""
    pointer_depth: ClassVar[int]
    """How far below the incoming arguments the frame pointer points."""
    entry_depth: ClassVar[int] = 0
    """How far below them the stack pointer is on entry."""
    opposite: ClassVar[dict[str, str]]
    """For each `cc` of a conditional branch, the one that holds when it does not."""
    spare: ClassVar[Spare | None] = None
    scalable_unwinding: ClassVar[ScalableUnwinding]
    jump_out: ClassVar[Instruction | None] = None
    """Goes to a `symbol` for good, which makes a call that comes last a jump."""
    thread_look_up: ClassVar[Instruction]
    """A call that gives the address of this thread's `symbol`."""
    probes: ClassVar[Probes | None] = None
    """None where the stack has no guard page."""
    branch_reach: ClassVar[int | None] = None
    """The bytes that a conditional branch can cover, unless the assembler sees to that."""
    jump_tables: ClassVar[JumpTables | None] = None

    @classmethod
    def size_of(cls, op: MachineOp) -> int:
        """The most bytes that it takes."""
        return 4 * op.most_instructions

    @classmethod
    def registers_to_save(cls, needed: list[Register]) -> list[Register]:
        """What the prologue stores in order to keep these, from high addresses to low."""
        return needed

    @classmethod
    def needs_probes(cls, size: int) -> bool:
        return cls.probes is not None and size > cls.probes.allowance

    @classmethod
    def at(cls, op: Operation) -> FrameCode:
        return cls(block_of(op), op)

    @abstractmethod
    def move(self, to: Register, source: Register) -> None: ...

    @abstractmethod
    def add(self, to: Register, base: Register, offset: Offset) -> None:
        """Like the two below, it may use reserved registers, but must leave the flags alone."""

    @abstractmethod
    def load(self, to: Register, base: Register, offset: Offset) -> None: ...

    @abstractmethod
    def store(self, source: Register, base: Register, offset: Offset) -> None: ...

    def store_whole_float(self, source: Register, base: Register, offset: Offset) -> None:
        """With the bits above a double's, where a variadic argument may use those."""
        self.store(source, base, offset)

    @abstractmethod
    def call_symbol(self, symbol: Symbol) -> None: ...

    @abstractmethod
    def call_register(self, address: Register) -> None: ...

    @abstractmethod
    def jump_to_register(self, address: Register) -> None:
        """Goes to another function for good."""

    @abstractmethod
    def jump(self, destination: Block) -> None: ...

    @abstractmethod
    def leave(self) -> None: ...

    def jump_to_symbol(self, symbol: Symbol) -> None:
        assert self.jump_out is not None
        self.emit(self.jump_out(symbol=symbol))

    def keep(self, registers: Sequence[Register]) -> None:
        """Hears which registers the next call or return reads, for a late pass that must know."""

    def unwind(self, directive: str) -> None:
        self.insert(gmir.UnwindOp(directive))

    def unwind_name(self, register: Register) -> str:
        return register.spelling

    def prologue(self, frame: Frame) -> None:
        sp = self.stack_pointer
        if frame.save_bytes > self.entry_depth:
            self.add(sp, sp, Offset(self.entry_depth - frame.save_bytes))
            self.unwind(f"def_cfa_offset {frame.save_bytes}")
        for register, depth in reversed(frame.saves):
            self.store(register, sp, Offset(frame.save_bytes - depth))
        for register, depth in frame.saves:
            self.unwind(f"offset {self.unwind_name(register)}, {-depth}")
        if frame.has_pointer:
            self.add(self.frame_pointer, sp, Offset(frame.save_bytes - self.pointer_depth))
            self.unwind(f"def_cfa {self.unwind_name(self.frame_pointer)}, {self.pointer_depth}")
        self.allocate(frame, frame.body)

    def allocate(self, frame: Frame, size: Offset) -> None:
        """Ends the prologue: lowers the stack pointer by `size` from the saved registers."""
        sp, probes, depth = self.stack_pointer, self.probes, frame.save_bytes + frame.body.fixed

        def describe(directive: str) -> None:
            if not frame.has_pointer:
                self.unwind(directive)

        if probes and frame.most_bytes > ONE_STEP:
            self.add(probes.limit, sp, -size)
            describe(f"def_cfa {self.unwind_name(probes.limit)}, {depth}")
            self.emit(probes.grow(probes.limit))
            describe(f"def_cfa_register {self.unwind_name(sp)}")
        elif size:
            self.add(sp, sp, -size)
            describe(f"def_cfa_offset {depth}")
            if probes and self.needs_probes(frame.most_bytes):
                self.emit(probes.touch())

    def epilogue(self, frame: Frame) -> None:
        sp = self.stack_pointer
        if frame.has_pointer:
            self.add(sp, self.frame_pointer, Offset(self.pointer_depth - frame.save_bytes))
        elif frame.body:
            self.add(sp, sp, frame.body)
        if frame.has_pointer or frame.body:
            self.unwind(f"def_cfa {self.unwind_name(sp)}, {frame.save_bytes}")
        for register, depth in reversed(frame.saves):
            self.load(register, sp, Offset(frame.save_bytes - depth))
        if frame.save_bytes > self.entry_depth:
            self.add(sp, sp, Offset(frame.save_bytes - self.entry_depth))
            self.unwind(f"def_cfa_offset {self.entry_depth}")
        for register, _ in frame.saves:
            self.unwind(f"restore {self.unwind_name(register)}")
