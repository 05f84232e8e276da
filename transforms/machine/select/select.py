"""The `vd-select` pass."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter

from vdialects.diagnostics import CompileError
from vdialects.dialects import gmir
from vdialects.dialects.dominance import reverse_postorder
from vdialects.dialects.functions import Form, set_form
from vdialects.dialects.kinds import LowLevelType
from vdialects.dialects.opcodes import Copy, Undef
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import operands_of
from vdialects.transforms.machine.branches import set_order
from vdialects.transforms.machine.select.calls import lower_calls
from vdialects.transforms.machine.select.early_steps import step_early
from vdialects.transforms.machine.select.short_circuits import split_conditions
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import erase, is_dead, nested_ops, replace, retype
from vdialects.transforms.rewriting.xdsl_patterns import Replacement, Replacing
from vdialects.transforms.target.legality import Unsupported
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.target.target import Target
from vdialects.transforms.target.units import target_for


@dataclass(frozen=True)
class Select(FunctionPass):
    """Applies the calling convention, and turns legal `gmir` into instructions, still in SSA form.

    It works from the last use up, so an op that its users have folded in is dead by its turn.
    """

    name = "vd-select"
    takes = Form.GENERIC
    gives = Form.SELECTED

    def check_input(self, module: ModuleOp, target: Target) -> None:
        super().check_input(module, target)
        for op in nested_ops(module):
            if any(isinstance(type, LowLevelType) and not type.bank for type in op.operand_types):
                raise CompileError(f"{op.name} needs vd-select-banks first", op)

    def run(self, function: FuncOp, target: Target) -> None:
        with selecting(function, target) as pattern:
            for block in reversed(function.body.blocks):
                op = block.last_op
                while op is not None:
                    op = _select(op, pattern)


class SelectInstruction(Replacing):
    """Turns one legal `gmir` op into instructions, and into `gmir` ops that come later."""

    def __init__(self, target: Target) -> None:
        self.target = target

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        rewriter.erase(op) if is_dead(op) else super().match_and_rewrite(op, rewriter)

    def replacement(self, op: Operation) -> Replacement | None:
        if isinstance(op, gmir.BranchOp):
            s = Selector(op, self.target)
            s.emit(self.target.selection.branch(s, op.condition, op.taken, op.other))
            return Replacement([], s.created)
        if isinstance(op, gmir.SwitchOp) and (tables := self.target.frame_code.jump_tables):
            s = Selector(op, self.target)
            s.emit(tables.jump(op.index, successors=op.entries))
            return Replacement([], s.created)
        if isinstance(op, gmir.AssemblyOp | gmir.AtomicOp):
            from vdialects.transforms.machine.select.assembly import select_assembly

            s = Selector(op, self.target)
            return Replacement([*select_assembly(s, op, self.target)], s.created)
        if not isinstance(op, Primitive) or _stays(op):
            return None
        return Replacement(_apply_rule(s := Selector(op, self.target), op), s.created)


@contextmanager
def selecting(function: FuncOp, target: Target) -> Generator[SelectInstruction]:
    """All of `vd-select` but the walk, which must go from the last op up."""
    target = target_for(function, target)
    split_conditions(function.body)
    if target.core.in_order:
        step_early(function.body)
    set_order(function.body, reverse_postorder(function.body))
    lower_calls(function, target.convention)
    yield SelectInstruction(target)
    arguments = (argument for block in function.body.blocks for argument in block.args)
    for value in (*arguments, *(v for op in nested_ops(function) for v in op.results)):
        if isinstance(value.type, LowLevelType):
            retype(value, target.banks.class_of(value).type)
    set_form(function, Form.SELECTED)


def _select(op: Operation, pattern: SelectInstruction) -> Operation | None:
    """Gives the op above it, which may be one that its rule made."""
    if is_dead(op):
        above = op.prev_op
        erase(op)
        return above
    found, above = pattern.replacement(op), op.prev_op
    if found is not None:
        replace(op, found.values)
    return above


def _stays(op: Primitive) -> bool:
    """A copy to or from a named register is left to the allocator."""
    if op.opcode is not Copy:
        return op.opcode is Undef
    return any(not isinstance(v.type, LowLevelType) for v in (*operands_of(op), *op.results))


def _apply_rule(s: Selector, op: Primitive) -> list[SSAValue]:
    for rule, bindings in s.target.selection.rules.matches(op, s=s):
        if (result := rule.build(bindings)) is not None:
            return [s(result, op.kind)] if op.results else list(s.emit(result).results)
    raise Unsupported(f"no instruction for {op.name} on {op.kind}; it needs vd-legalize first", op)
