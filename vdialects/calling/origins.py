"""Where values come from, through loops, conditions and the calls within a module."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp, ReturnOp
from xdsl.ir import BlockArgument, Operation, OpResult, SSAValue

from vdialects.dialects import gmir, vloop
from vdialects.dialects import opcodes as o
from vdialects.dialects.assembly import AssemblyBase
from vdialects.dialects.atomics import AtomicBase
from vdialects.dialects.calls import CallBase
from vdialects.dialects.data import GlobalOp
from vdialects.dialects.functions import definitions
from vdialects.dialects.kinds import i1, kind_of_type
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.editing import nested_ops

_COPIES = ("memcpy", "memmove")


def is_load(op: object) -> bool:
    return isinstance(op, Primitive) and op.opcode in o.ACCESSES and bool(op.results)


def is_pointer(value: SSAValue) -> bool:
    return (kind := kind_of_type(value.type)) is not None and kind.is_pointer


class Origins:
    def __init__(self, module: ModuleOp) -> None:
        self._module = module
        self.functions = {function.sym_name.data: function for function in definitions(module)}
        self.ops = {name: list(nested_ops(function)) for name, function in self.functions.items()}
        self._calls: dict[str, list[CallBase]] = {}
        for op in (op for ops in self.ops.values() for op in ops if isinstance(op, CallBase)):
            self._calls.setdefault(op.symbol, []).append(op)

    @cached_property
    def pointed_to(self) -> list[str]:
        """The symbols whose address is taken, which an indirect call may reach."""
        ops = (op for ops in self.ops.values() for op in ops if isinstance(op, Primitive))
        held = (it for op in self._module.ops if isinstance(op, GlobalOp) for it in op.relocations)
        return [*(op.symbol for op in ops if op.opcode is o.AddressOf), *(it.symbol for it in held)]

    def run_by(self, name: str) -> list[Operation]:
        """The ops of a function and of all that it calls."""
        names = [name]
        for caller in names:
            calls = [op for op in self.ops[caller] if isinstance(op, CallBase)]
            callees = (it for op in calls for it in ([op.symbol] if op.callee else self.pointed_to))
            names += (it for it in dict.fromkeys(callees) if it in self.ops and it not in names)
        return [op for each in names for op in self.ops[each]]

    def behind(
        self, values: Iterable[SSAValue], stops: Callable[[SSAValue], bool] = lambda value: False
    ) -> set[SSAValue]:
        """These values and all that they are computed from, back to loads and arguments."""
        return _closure(values, lambda value: () if stops(value) else self._inputs(value))

    def bases(self, pointers: Iterable[SSAValue]) -> set[SSAValue]:
        """Like `behind`, without the offsets and the conditions of pointers."""

        def inputs(value: SSAValue) -> Sequence[SSAValue]:
            found = self._inputs(value)
            return [*filter(is_pointer, found)] or found if is_pointer(value) else found

        return _closure(pointers, inputs)

    @cached_property
    def written(self) -> set[SSAValue]:
        """The pointers that a store may go through. One that escapes counts."""
        roots: list[SSAValue] = []
        for op in (op for ops in self.ops.values() for op in ops):
            if isinstance(op, Primitive) and op.opcode in o.ACCESSES and not op.results:
                roots += (op.address, *filter(is_pointer, op.operands))
            elif isinstance(op, CallBase) and op.symbol not in self.functions:
                roots += filter(is_pointer, op.operands[: 1 if op.symbol in _COPIES else None])
            elif isinstance(op, AssemblyBase | AtomicBase):
                roots += filter(is_pointer, op.operands)
        return self.bases(roots)

    def _inputs(self, value: SSAValue) -> Sequence[SSAValue]:
        if isinstance(value, BlockArgument):
            return self._passed_to(value)
        assert isinstance(value, OpResult)
        op, k = value.op, value.index
        if isinstance(op, vloop.IfOp):
            chooser = [op.condition] if value.type == i1.type else []
            return [*chooser, *(vloop.yield_of(arm).values[k] for arm in op.arms)]
        if isinstance(op, vloop.LoopBase):
            last = op.carried[k : k + 1] if isinstance(op, vloop.CountedLoop) else ()
            return [*last, *(exit.values[k] for exit in op.exits)]
        if isinstance(op, CallBase) and op.symbol in self.ops:
            ends = (it for it in self.ops[op.symbol] if isinstance(it, ReturnOp | gmir.ReturnOp))
            return [result for end in ends for result in end.operands[k : k + 1]]
        return () if is_load(op) else op.operands

    def _passed_to(self, argument: BlockArgument) -> Sequence[SSAValue]:
        owner, k = argument.block.parent_op(), argument.index
        if isinstance(owner, vloop.LoopBase):
            if (k := k - owner.CONTROL_ARGUMENTS) < 0:
                return owner.operands[: owner.CONTROL_OPERANDS]
            return owner.inits[k], owner.terminator.values[k]
        if isinstance(owner, FuncOp) and argument.block is owner.body.first_block:
            senders: Iterable[Operation] = self._calls.get(owner.sym_name.data, ())
        else:
            senders = (use.operation for use in argument.block.uses)
        return [value for sender in senders for value in sender.operands[k : k + 1]]


def _closure(
    values: Iterable[SSAValue], inputs: Callable[[SSAValue], Iterable[SSAValue]]
) -> set[SSAValue]:
    found = set(values)
    pending = list(found)
    while pending:
        new = set(inputs(pending.pop())) - found
        found |= new
        pending += new
    return found
