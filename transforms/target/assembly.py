"""What a target says about inline assembly, and the sequences of its atomic operations.

The texts here are templates, in which `%k[0]` is operand 0 in the view `k`.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.rows import Instruction

Views = Mapping[str, Callable[[Register], str | None]]
"""How a register is written under each operand modifier. None where it has no such view."""


class Letter(NamedTuple):
    """The registers that a constraint allows."""

    is_float: bool
    """Those for floats and vectors, rather than the general ones."""
    numbers: Container[int] | None = None
    takes_masks: bool = False
    """They are the registers of scalable masks, which hold nothing else."""


class AtomicSequence(NamedTuple):
    """Its operands are `old`, the result, and those that `atomics.OPERANDS` names.

    Integers come extended as arguments do if they are unsigned. Any other name is a scratch
    register. Unless `constraints` says otherwise, no two share a register.
    """

    lines: list[str]
    constraints: Mapping[str, str] = {}


class Assembly(NamedTuple):
    row: Instruction
    letters: Mapping[str, Letter]
    """The first for floats is their usual one."""
    long_constraints: str
    """Matches each constraint of several letters, so that an unknown one is not taken apart."""
    immediates: Mapping[str, Callable[[int], bool]]
    register_named: Callable[[str], Register | None]
    """By any name that the assembler or GCC has for it."""
    unallocated: Container[str]
    """The names of state that may be clobbered, and in which no value ever lives."""
    scratch: tuple[Register, ...]
    """Reserved registers that hold nothing from one instruction's expansion to the next."""
    flags: tuple[Register, ...]
    """Taken to be clobbered always."""
    general_views: Views
    float_views: Views
    memory: Mapping[str, str]
    """By modifier: memory whose address is in the operand `{n}`. "" is the plain form."""
    constants: Mapping[str, Callable[[int], str]]
    """By modifier, beside `c` and `n`, which are the same everywhere."""
    set_number: str
    """Puts `{number}` in the operand `{n}`."""
    jump: str
    atomic: Callable[[str, int, str, bool], AtomicSequence]
    """Given the operation, the bits, the order, and whether the result is used."""
    usual_view: Callable[[bool, int], str] = lambda is_float, size: ""
    """Of a register without a modifier, given the operand's size in bytes."""
    scalable_views: tuple[str, ...] = ()
    """The usual ones of a scalable vector and of a scalable mask, if those can be operands."""
    rewritten: Mapping[str, Callable[[int, int], str]] = {}
    """The modifiers of a register that are no views. They get its operand's number and size."""
    constant_prefix: str = ""
    set_condition: str | None = None
    """For a flag output: puts 1 in the operand `{n}` if the condition `{cc}` holds, or else 0."""
    halves: Mapping[str, int] = {}
    """The modifiers that pick the low (0) or high (1) register of a pair."""
    has_dialects: bool = False
    """A template may have `{att|intel}`."""
