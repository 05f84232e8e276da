"""Copies a struct or a vector to its place among the outgoing arguments."""

from __future__ import annotations

from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, low_level
from vdialects.transforms.analysis.flow import block_of

_MOST_UNROLLED = 16


def copy_out(call: Operation, source: SSAValue, place: int, size: int, word: Kind) -> None:
    """A long copy is a loop, after which the call begins a new block."""
    b, step = Builder.before(call), word.element_bytes

    def outgoing(offset: int) -> SSAValue:
        return b.insert(gmir.StackAddressOp("outgoing", place + offset, low_level(word))).result

    if size <= step * _MOST_UNROLLED:
        for offset in range(0, size, step):
            b.op(o.Store(b(o.Load(b(o.Add(source, offset))), word), outgoing(offset)))
        return
    starts, end = (b(o.Add(source, 0)), outgoing(0)), outgoing(size + -size % step)
    head, loop, latch = block_of(call), Block(arg_types=[low_level(word)] * 2), Block()
    rest, region = head.split_before(call), head.parent
    assert region is not None
    region.insert_block_after([loop, latch], head)
    b.block, b.anchor = head, None
    b.insert(gmir.JumpOp(loop, *starts))
    b.block = loop
    b.op(o.Store(b(o.Load(loop.args[0]), word), loop.args[1]))
    following = [b(o.Add(address, step)) for address in loop.args]
    b.insert(gmir.BranchOp(b(o.Eq(following[1], end)), rest, latch))
    b.block = latch
    b.insert(gmir.JumpOp(loop, *following))
