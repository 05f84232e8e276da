"""The `vd-fold-loads` pass."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation

from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import Form
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.opcodes import Effect
from vdialects.dialects.quick_ops import operands_of, ops_of
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import effect_of, erase, replace
from vdialects.transforms.target.selector import LoadFolder
from vdialects.transforms.target.target import Target


@dataclass(frozen=True)
class FoldLoads(FunctionPass):
    """Makes a load a memory operand of its only user, if nothing is written between the two.

    It runs after `vd-move-code`, so a constant that a loop needs has left the loop and stays apart.
    """

    name = "vd-fold-loads"
    takes = Form.SELECTED

    def run(self, function: FuncOp, target: Target) -> None:
        if (fold := target.selection.fold_load) is not None:
            for block in function.body.blocks:
                _fold_in(block, fold)


def _fold_in(block: Block, fold: LoadFolder) -> None:
    loads: set[Operation] = set()
    for op in ops_of(block):
        if isinstance(op, MachineOp) and op.effect is Effect.NONE:
            op = _fold_into(op, loads, fold)
        if effect_of(op) is Effect.READS:
            loads.add(op)
        elif effect_of(op) in (Effect.WRITES, Effect.UNKNOWN):
            loads.clear()


def _fold_into(user: MachineOp, loads: set[Operation], fold: LoadFolder) -> MachineOp:
    for slot, value in reversed(list(zip(user.operand_slots, operands_of(user)))):
        load = value.owner
        if not isinstance(load, MachineOp) or not value.has_one_use():
            continue
        may_move = load in loads or ("literal" in load.properties and load.parent is user.parent)
        if may_move and (folded := fold(load, user, slot.name)) is not None:
            replace(user, Builder.before(user).insert(folded).results)
            erase(load)
            return folded
    return user
