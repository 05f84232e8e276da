"""The `vd-check-allocation` pass. It shares no analysis with the allocator."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import gmir
from vdialects.dialects.dominance import reverse_postorder, successors
from vdialects.dialects.functions import Form
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import Register, register_of
from vdialects.dialects.quick_ops import operands_of, ops_of
from vdialects.transforms.machine.regalloc.spare import with_spare
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import is_copy
from vdialects.transforms.target.convention import Convention
from vdialects.transforms.target.target import Target

Contents = dict[object, tuple[object, SSAValue]]
"""For each register unit and spill slot: the whole place that was written, and the value there."""


@dataclass(frozen=True)
class CheckAllocation(FunctionPass):
    """Follows what each register and slot holds, and proves that every op finds its operands.

    It also checks the constraints that an assembler would let pass.
    """

    name = "vd-check-allocation"
    takes = Form.ALLOCATED

    def run(self, function: FuncOp, target: Target) -> None:
        blocks = reverse_postorder(function.body)
        on_entry: dict[Block, Contents] = {blocks[0]: {}}
        changed = True
        while changed:
            changed = False
            for block in blocks:
                contents = _run_block(block, dict(on_entry[block]), target.convention)
                for successor in successors(block):
                    known = on_entry.get(successor)
                    agreed = {
                        k: v for k, v in contents.items() if known is None or known.get(k) == v
                    }
                    changed |= agreed != known
                    on_entry[successor] = agreed
        convention = with_spare(target.convention, function, target)
        for op in (op for block in blocks for op in ops_of(block)):
            _check_constraints(op, convention)


def _fail(op: Operation | None, problem: str) -> CompileError:
    return CompileError(f"wrong register allocation: {op.name if op else 'a block'} {problem}", op)


def _place(value: SSAValue, op: Operation | None) -> tuple[object, tuple[object, ...]]:
    if isinstance(value.type, gmir.SlotType):
        return value.type, (value.type,)
    if (register := register_of(value)) is None:
        raise _fail(op, "has a value without a register")
    return register, register.units


def _identity(value: SSAValue) -> SSAValue:
    while isinstance(value.owner, Operation) and is_copy(value.owner):
        value = value.owner.operands[0]
    return value


def _run_block(block: Block, contents: Contents, convention: Convention) -> Contents:
    """What is known only shrinks from round to round, so a fault found early is a real one."""

    def write(values: tuple[SSAValue, ...], op: Operation | None) -> None:
        parts = [part for value in values for part in _place(value, op)[1]]
        if len(parts) != len(set(parts)):
            raise _fail(op, "defines two values in one place")
        for value in values:
            place, parts = _place(value, op)
            contents.update(dict.fromkeys(parts, (place, _identity(value))))

    write(block.args, None)
    for op in ops_of(block):
        for position, value in enumerate(operands_of(op)):
            place, parts = _place(value, op)
            if set(map(contents.get, parts)) != {(place, _identity(value))}:
                raise _fail(op, f"reads operand {position} from {place}, which does not hold it")
        if isinstance(op, gmir.CallOp):
            for part, (place, _) in list(contents.items()):
                if isinstance(place, Register) and place not in convention.kept_by(op):
                    del contents[part]
        for register in op.row.clobbers if isinstance(op, MachineOp) else ():
            for unit in register.units:
                contents.pop(unit, None)
        write(tuple(op.results), op)
    return contents


def _check_constraints(op: Operation, convention: Convention) -> None:
    results = [register for value in op.results if (register := register_of(value))]
    for register in results:
        if register not in convention.allocatable.get(register.cls, ()):
            raise _fail(op, f"writes the reserved register {register}")
    if isinstance(op, gmir.JumpOp) and tuple(op.operand_types) != tuple(op.destination.arg_types):
        raise _fail(op, "passes a value in another place than its destination expects")
    ends = {*op.operand_types, *op.result_types} if is_copy(op) else ()
    if len(ends) > 1 and all(isinstance(end, gmir.SlotType) for end in ends):
        raise _fail(op, "goes from one spill slot to another")
    if not isinstance(op, MachineOp):
        return
    starts: set[int] = set()
    for slot, value in zip((*op.operand_slots, *op.result_slots), (*operands_of(op), *op.results)):
        register = register_of(value)
        if register is None or register not in (slot.only or (register,)):
            raise _fail(op, f"cannot have {register or 'a spill slot'} as its {slot.name}")
        if slot.part is not None:
            starts.add(register.number - slot.part * register.cls.width)
        if len(starts) > 1:
            raise _fail(op, f"needs its {slot.name} right after the register before it")
        if slot.tied and register is not results[slot.tied_to]:
            raise _fail(op, f"must overwrite its {slot.name}")
        if slot.late and any(map(register.overlaps, results)):
            raise _fail(op, f"must not overwrite its {slot.name}")
