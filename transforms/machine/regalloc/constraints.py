"""Puts a copy wherever a value must be in a particular place, so that any demand can be met.

Coalescing then removes each copy that turns out not to be needed.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import cycle

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, BlockArgument, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.builder import Builder
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import Register, class_of
from vdialects.dialects.isa.table import Slot
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.flow import Liveness
from vdialects.transforms.machine.regalloc.bundles import constant_op
from vdialects.transforms.rewriting.editing import copy_to, replace, retype
from vdialects.transforms.target.convention import Convention


def isolate_constraints(function: FuncOp, convention: Convention) -> None:
    tuple_starts = cycle(convention.tuple_starts)
    live_out = Liveness(function.body).live_out
    for block in function.body.blocks:
        _choose_operand_orders(block, set(live_out[block]))
    for block in function.body.blocks:
        for op in ops_of(block):
            if isinstance(op, MachineOp):
                _isolate_slots(op, tuple_starts)
            elif isinstance(op, gmir.JumpOp):
                b = Builder.before(op)
                for index in range(len(op.arguments)):
                    op.operands[index] = _own_copy(b, op.operands[index])
        if block is not function.body.first_block:
            b = Builder(block, block.first_op)
            for argument in block.args:
                use_copy_instead(b, argument)


def _own_copy(b: Builder, value: SSAValue) -> SSAValue:
    """A shared constant is made again, so that it does not share the fate of one of its users."""
    if value.has_more_than_one_use() and (maker := constant_op(value)):
        return b.place(maker.clone_without_regions()).results[0]
    return copy_to(b, value, value.type)


def use_copy_instead(b: Builder, value: SSAValue) -> SSAValue:
    copy = copy_to(b, value, class_of(value).type)
    value.replace_uses_with_if(copy, lambda use: use.operation is not copy.owner)
    return copy


def _choose_operand_orders(block: Block, live: set[SSAValue]) -> None:
    """An instruction that overwrites an operand should take one that dies, best a carried one."""
    for op in reversed(ops_of(block)):
        operands, results = list(op.operands), list(op.results)
        if isinstance(op, MachineOp) and op.row.commutes and "keep" not in op.properties:
            other_row, first, second = op.row.commutes
            named = op.named

            def merit(value: object) -> int:
                return (value not in live) * (1 + isinstance(value, BlockArgument))

            if isinstance(named[second], SSAValue) and merit(named[second]) > merit(named[first]):
                named[first], named[second] = named[second], named[first]
                swapped = MachineOp.make(op.row.table[other_row], named, op.result_types)
                replace(op, Builder.before(op).insert(swapped).results)
        live.difference_update(results)
        live.update(operands)


def _isolate_slots(op: MachineOp, tuple_starts: Iterator[int]) -> None:
    """Tuples take turns among the places for them, so that neighbours need no copies."""
    is_tuple = any(slot.part is not None for slot in op.row.slots.values())
    start, b = next(tuple_starts) if is_tuple else 0, Builder.before(op)

    def required(slot: Slot, value: SSAValue) -> Register | None:
        if slot.part is not None:
            return class_of(value).registers[start // class_of(value).width + slot.part]
        return slot.only[0] if slot.only is not None and len(slot.only) == 1 else None

    pairs = list(enumerate(zip(op.operand_slots, op.operands)))
    # The tied copy comes last, where a target may be able to fuse it with the instruction.
    for index, (slot, value) in sorted(pairs, key=lambda pair: pair[1][0].tied):
        if (register := required(slot, value)) or slot.tied:
            op.operands[index] = copy_to(b, value, (register or class_of(value)).type)
            # Other readers take a tied copy too, so that a spilled value is loaded once.
            for other, (reader, read) in pairs if register is None else ():
                if read is value and reader.is_free:
                    op.operands[other] = op.operands[index]
    for slot, result in zip(op.result_slots, op.results):
        if register := required(slot, result):
            if result.uses:
                use_copy_instead(Builder.after(op), result)
            retype(result, register.type)
