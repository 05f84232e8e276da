"""Answers the ops that ask about the frame and the variadic arguments."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.data_model import SAVED_FLOAT_BYTES
from vdialects.dialects import gmir
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import low_level
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.machine.frame.needs import FrameNeeds
from vdialects.transforms.target.convention import Convention, Placement


def answer(op: Primitive, named: Placement, needs: FrameNeeds, convention: Convention) -> SSAValue:
    """`named` has placed the function's own arguments."""
    b, word = Builder.before(op), convention.word

    def address(area: str, offset: int = 0) -> SSAValue:
        return b.insert(gmir.StackAddressOp(area, offset, low_level(word))).result

    if op.opcode in (o.FrameAddress, o.ReturnAddress):
        needs.grows = True
        return address("frame") if op.opcode is o.FrameAddress else b(o.Load(address("link")), word)
    if op.opcode in (o.WordsLeft, o.FloatsLeft):
        return b(len(named.integers if op.opcode is o.WordsLeft else named.floats), op.kind)
    if not convention.calls.saved_integers:
        needs.saved_words = len(named.integers)
        return address("incoming", named.stack - word.element_bytes * needs.saved_words)
    if op.opcode is o.VariadicArguments:
        return address("incoming", named.stack)
    if not (needs.saved_words or needs.saved_floats):
        needs.saved_words, needs.saved_floats = len(named.integers), len(named.floats)
        size = word.element_bytes * len(convention.integer_arguments)
        size += SAVED_FLOAT_BYTES * len(convention.float_arguments)
        needs.save_area = needs.add_local(size, SAVED_FLOAT_BYTES)
    return address("local", needs.save_area)
