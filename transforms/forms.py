"""What a function of each form may hold, beyond what the verifiers of its ops can tell.

The passes rely on this. It is checked where IR comes from outside, not between the stages.
"""

from __future__ import annotations

from collections.abc import Iterator

from xdsl.dialects.func import FuncOp, ReturnOp
from xdsl.ir import Attribute, Block, Operation

from vdialects.diagnostics import CompileError
from vdialects.dialects import gmir
from vdialects.dialects.dominance import UseBeforeDefinition, reverse_postorder, verify_dominance
from vdialects.dialects.functions import Form, form_of
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import RegisterType, register_of
from vdialects.dialects.kinds import LowLevelType, kind_of, kind_of_type
from vdialects.dialects.lanewise import LanewiseOp
from vdialects.dialects.opcodes import ACCESSES
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.vloop import GlobalOp, SymbolOp
from vdialects.limits import VECTOR_LANES
from vdialects.transforms.analysis.flow import terminator_of
from vdialects.transforms.rewriting.editing import is_copy, nested_ops
from vdialects.transforms.target.target import Target
from vdialects.transforms.target.units import target_for

_MADE_BY = {
    Form.GENERIC: "vd-translate",
    Form.SELECTED: "vd-select",
    Form.ALLOCATED: "vd-allocate",
    Form.FRAMED: "vd-lay-out-frame",
    Form.FINAL: "vd-finalize",
}
_IN_REGISTERS = (Form.SELECTED, Form.ALLOCATED)
_BESIDE_INSTRUCTIONS = ("jump", "call", "return", "copy", "undef", "stack_address")


def require_form(function: FuncOp, wanted: Form, user: str) -> None:
    """Refuses a function that has not come as far as `wanted`."""
    forms, form = list(Form), form_of(function)
    if missing := forms[forms.index(form) + 1 : forms.index(wanted) + 1]:
        raise CompileError(
            f"{user} takes {wanted.value} functions, and @{function.sym_name.data} is "
            f"{form.value}: it needs {_MADE_BY[missing[0]]} first",
            function,
        )


def check_form(function: FuncOp, target: Target) -> None:
    form = form_of(function)
    for problem, op in _problems(function, form, target_for(function, target)):
        hint = "; it needs vd-import first" if form is Form.STRUCTURED else ""
        name = function.sym_name.data
        raise CompileError(f"in the {form.value} function @{name}, {problem}{hint}", op)
    try:
        verify_dominance(function)
    except UseBeforeDefinition as error:
        raise CompileError(f"in @{function.sym_name.data}, {error}", error.op) from None


def _problems(function: FuncOp, form: Form, target: Target) -> Iterator[tuple[str, Operation]]:
    ops, blocks = list(nested_ops(function)), function.body.blocks
    for op in ops:
        if not _holds_op(form, op, target):
            yield f"{op.name} has no place", op
        elif isinstance(op, Primitive) and op.opcode in ACCESSES:
            address = kind_of_type(op.address.type)
            if address and not address.is_pointer and address.bits != target.pointer_bits:
                yield f"an address has {target.pointer_bits} bits, so {address} has no place", op
        elif isinstance(op, gmir.SwitchOp) and kind_of(op.index).bits != target.pointer_bits:
            yield f"the index of {op.name} must have {target.pointer_bits} bits", op
    for op in (function, *ops):
        arguments = (block.arg_types for region in op.regions for block in region.blocks)
        for type in (*op.result_types, *(type for types in arguments for type in types)):
            if not _holds_type(form, type, target):
                yield f"the type {type} has no place", op
    if form is Form.STRUCTURED and len(blocks) > 1:
        yield "there is more than one block", function
    if any(block.is_empty for block in blocks):
        yield "a block is empty", function
    if blocks[0].uses:
        yield "a branch goes to the entry block", function
    if form is not Form.GENERIC and len(reverse_postorder(function.body)) < len(blocks):
        yield "a block cannot be reached", function
    if form in _IN_REGISTERS:
        yield from ((problem, op) for op in ops if (problem := _register_problem(op)))
    for block in blocks:
        end = terminator_of(block)
        code = end.field("cc") if isinstance(end, MachineOp) and end.successors else None
        if code is not None and code not in target.frame_code.opposite:
            yield f"{end.name} has no condition '{code}'", end
        if form is Form.FINAL and _falls_to(end) not in (None, block.next_block):
            yield f"{end.name} must fall through to the next block", end


def _holds_op(form: Form, op: Operation, target: Target) -> bool:
    dialect, _, name = op.name.partition(".")
    if form is Form.STRUCTURED:
        is_own = dialect in ("vloop", "svec", "hwloop") and not isinstance(op, GlobalOp | SymbolOp)
        return is_own or isinstance(op, ReturnOp | LanewiseOp)
    if form is Form.GENERIC:
        return dialect == "gmir" and not isinstance(op, gmir.UnwindOp)
    if isinstance(op, MachineOp):
        own = {cls.type_class for cls in target.convention.allocatable}
        return not own.isdisjoint(op.row.table.register_types)
    others = _BESIDE_INSTRUCTIONS if form in _IN_REGISTERS else ("jump", "cfi")
    return dialect == "gmir" and name in others


def _holds_type(form: Form, type: Attribute, target: Target) -> bool:
    if form in (Form.STRUCTURED, Form.GENERIC):
        kind = kind_of_type(type)
        if kind is None or kind.portable or (kind.is_pointer and kind.bits != target.pointer_bits):
            return False
        if kind.lanes and kind.lanes.minimum > VECTOR_LANES:
            return False
        return isinstance(type, LowLevelType) == (form is Form.GENERIC)
    if isinstance(type, RegisterType):
        return form in _IN_REGISTERS and type.cls in target.convention.allocatable
    return form is Form.ALLOCATED and isinstance(type, gmir.SlotType)


def _register_problem(op: Operation) -> str | None:
    types = (*op.operand_types, *op.result_types)
    classes = [type.cls for type in types if isinstance(type, RegisterType)]
    if is_copy(op) and len({cls.file for cls in classes}) > 1:
        return "a copy must stay within one register file"
    if is_copy(op) and any(cls.size == 0 for cls in classes) and types[0] != types[1]:
        return f"a value of class {classes[0]} cannot be copied"
    is_call = isinstance(op, gmir.CallOp | gmir.ReturnOp)
    if is_call and not all(map(register_of, (*op.operands, *op.results))):
        return f"{op.name} must name its registers"
    return None


def _falls_to(end: Operation) -> Block | None:
    falls = isinstance(end, gmir.JumpOp) or len(end.successors) == 2
    return end.successors[-1] if falls else None
