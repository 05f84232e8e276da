"""Moves a bundle to memory, or makes a constant again wherever it is used."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import count

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.builder import Builder
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import RegisterClass
from vdialects.transforms.machine.regalloc.bundles import Bundle, constant_maker, in_register
from vdialects.transforms.rewriting.editing import (
    copy_to,
    erase_dead,
    is_copy,
    retype,
    users,
)


class Spiller:
    def __init__(self) -> None:
        self.brief: set[SSAValue] = set()
        """The values between a reload or a store and the op that it serves."""
        self._slots = count()
        self._homes: dict[SSAValue, gmir.SlotType] = {}

    def new_slot(self) -> gmir.SlotType:
        return gmir.SlotType(next(self._slots))

    def share_slot(self, values: Sequence[SSAValue]) -> None:
        """Those of a bundle that was split need no copies between them, should they all spill."""
        self._homes.update(dict.fromkeys(values, self.new_slot()))

    def spill(self, bundles: list[Bundle]) -> None:
        makers = {bundle: constant_maker(bundle) for bundle in bundles}
        for bundle, maker in makers.items():
            if maker is not None:
                self._make_again(bundle, maker)
        stored = [bundle for bundle in bundles if makers[bundle] is None]
        for bundle in stored:
            home, *others = {self._homes.get(value) for value in bundle.values}
            slot = self.new_slot() if others or home is None else home
            for value in bundle.values:
                retype(value, slot)
        for bundle in stored:
            for value in bundle.values:
                self._go_through_registers(value, bundle.cls)

    def _make_again(self, bundle: Bundle, maker: Operation) -> None:
        own = set(bundle.values)
        for value in bundle.values:
            for user in dict.fromkeys(users(value)):
                if is_copy(user) and user.results[0] in own:
                    continue
                fresh = Builder.before(user).place(maker.clone_without_regions()).results[0]
                retype(fresh, bundle.cls.type)
                self.brief.add(fresh)
                user.operands = [
                    fresh if operand is value else operand for operand in user.operands
                ]
        _erase_unused(value.owner for value in bundle.values if isinstance(value.owner, Operation))

    def _go_through_registers(self, value: SSAValue, cls: RegisterClass) -> None:
        slot, maker = value.type, value.owner
        for user in dict.fromkeys(users(value)):
            is_direct = is_copy(user) and (
                in_register(user.results[0]) or user.results[0].type is slot
            )
            if not is_direct and not isinstance(user, gmir.JumpOp):
                self._reload(user, value, cls)
        if not isinstance(maker, Operation):
            return
        if is_copy(maker):
            source = maker.operands[0]
            if not in_register(source) and source.type is not slot:
                self._reload(maker, source, cls)
        else:
            retype(value, cls.type)
            stored = copy_to(Builder.after(maker), value, slot)
            value.replace_uses_with_if(stored, lambda use: use.operation is not stored.owner)
            self.brief.add(value)

    def _reload(self, user: Operation, value: SSAValue, cls: RegisterClass) -> None:
        """Operands share a reload, unless each has a demand of its own."""
        slots = user.operand_slots if isinstance(user, MachineOp) else None
        positions = [index for index, operand in enumerate(user.operands) if operand is value]
        free = [index for index in positions if slots and slots[index].is_free]
        reloaded = None
        for index in sorted(positions, key=free.__contains__):
            if reloaded is None or index not in free:
                reloaded = copy_to(Builder.before(user), value, cls.type)
                self.brief.add(reloaded)
            user.operands[index] = reloaded


def _erase_unused(ops: Iterable[Operation]) -> None:
    remaining = list(ops)
    while remaining:
        erase_dead(remaining)
        if len(left := [op for op in remaining if op.parent]) == len(remaining):
            return
        remaining = left
