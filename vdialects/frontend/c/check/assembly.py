"""Checks `asm`. What its constraints mean on a target is left to the back end."""

from __future__ import annotations

import re

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as op
from vdialects.dialects.assembly import ESCAPE
from vdialects.frontend.c import c_ast
from vdialects.frontend.c.check import assignments, constants, expressions, labels, values
from vdialects.frontend.c.check.punning import bits_of, from_bits, new_object
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.parser import token_of
from vdialects.frontend.c.tokens import decode
from vdialects.frontend.c.tree import (
    Assembly,
    Assign,
    Evaluate,
    Expression,
    If,
    Let,
    Place,
    Statement,
    Temporary,
    Variable,
)
from vdialects.frontend.c.types import (
    BOOL,
    INT,
    UNSIGNED_BY_SIZE,
    VOID,
    Array,
    Complex,
    CType,
    FunctionType,
    Integer,
    Record,
    Scalar,
    Sizeless,
)


def _text(scope: Scope, node: c_ast.Constant) -> str:
    assert isinstance(node.value, list)
    element, units = constants.string_contents(scope, node.value)
    if element.size != 1:
        raise token_of(node).error("assembly cannot be a wide string")
    return decode(bytes(units)).partition("\0")[0]


def at_file_scope(scope: Scope, node: c_ast.Asm) -> None:
    if not node.is_basic:
        raise token_of(node).error("assembly outside of a function has no operands")
    scope.unit.assembly.append(_text(scope, node.template))


def statement(scope: Scope, node: c_ast.Asm) -> list[Statement]:
    at, operands = token_of(node), _Operands(scope)
    for operand in (*node.outputs, *node.inputs):
        with expressions.located(token_of(operand.expr)):
            operands.add(operand, is_output=operand in node.outputs)
    for hidden in operands.hidden:
        operands.add_input(*hidden)
    first_label = len(operands.constraints)
    numbers = operands.numbers | {it.name: first_label + n for n, it in enumerate(node.labels)}

    def numbered(escape: re.Match[str]) -> str:
        if (name := escape["name"]) is not None and name not in numbers:
            raise at.error(f"this inline assembly has no operand '{name}'")
        return escape[0] if name is None else f"%{escape['view']}[{numbers[name]}]"

    text = _text(scope, node.template)
    text = re.sub(r"[%{|}]", r"%\g<0>", text) if node.is_basic else re.sub(ESCAPE, numbered, text)
    jumps = [labels.goto(scope, it.name, token_of(it)) for it in node.labels]
    taken = new_object(scope, INT) if jumps else None
    if taken:
        operands.results.append(which := Temporary(INT))
        operands.stores.append(Assign(INT, taken, which))
    clobbers = [_text(scope, it) for it in node.clobbers]
    parts = operands.constraints, operands.sizes, clobbers, operands.results, operands.inputs
    whole = values.after(
        [Assembly(VOID, text, *parts, len(jumps), at=at), *operands.stores], values.nothing()
    )
    for name, address in reversed(operands.addresses):
        whole = Let(VOID, name, address, whole)
    tests = [
        If(values.compute(BOOL, op.Eq, taken, values.constant(INT, n)), jump, None, at)
        for n, jump in enumerate(jumps, 1)
        if taken
    ]
    return [Evaluate(whole), *tests]


class _Operands:
    """Gathers the parts of an `Assembly`, and what goes before and after it."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.constraints: list[str] = []
        self.sizes: list[int] = []
        self.results: list[Temporary] = []
        self.inputs: list[Expression] = []
        self.numbers: dict[str, int] = {}
        self.addresses: list[tuple[Temporary, Expression]] = []
        """Of the outputs."""
        self.stores: list[Expression] = []
        self.hidden: list[tuple[str, Expression]] = []
        """The inputs that `+` stands for. They are numbered after the others."""

    def add(self, operand: c_ast.AsmOperand, *, is_output: bool) -> None:
        scope, at = self._scope, token_of(operand.constraint)
        written, given = _text(scope, operand.constraint), expressions.check(scope, operand.expr)
        if is_output != bool(re.match(r"&?[=+]", written)):
            raise at.error("the constraint of an output, and of no input, starts with '=' or '+'")
        if operand.name:
            self.numbers[operand.name] = len(self.constraints)
        constraint = re.sub(r"\[(\w+)\]", lambda it: str(self.numbers.get(it[1], "")), written)
        constraint = re.sub(r"#[^,]*|[=+*%?!^$\s]", "", constraint)
        variable = values.named_object(given)
        if self._is_in_memory(constraint, given):
            self._add_memory(constraint, given, is_output)
            self.hidden += [("i", values.constant(INT, 0))] * ("+" in written)
            return
        if isinstance(variable, Variable) and variable.register and not constraint.isdecimal():
            constraint = f"{'&' * ('&' in constraint)}{{{variable.register.lstrip('%#').lower()}}}"
        if is_output:
            self._add_output(constraint, given, is_read="+" in written)
        else:
            self.add_input(constraint, expressions.read(scope, given))

    def _is_in_memory(self, constraint: str, given: Expression) -> bool:
        """Where the constraint allows nothing else, or no register can hold the operand."""
        letters = "|".join(self._scope.unit.dialect.memory_constraints)
        if not re.sub(f"{letters}|[&,<>]", "", constraint):
            return True
        type = given.type
        return isinstance(type, Record | Complex | Scalar) and type.size not in UNSIGNED_BY_SIZE

    def _add_memory(self, constraint: str, given: Expression, is_output: bool) -> None:
        effects: list[Expression] = []
        if is_output and not isinstance(given.type, Array):
            given = assignments.writable(given)
        if not isinstance(given, Place) or given.bits:
            if is_output:
                raise CompileError("a bit-field has no address")
            value, given = given, new_object(self._scope, given.type)
            effects.append(Assign(given.type, given, value))
        has_size = not isinstance(given.type, Array | FunctionType | Record) and given.type != VOID
        self.constraints.append(f"*{constraint}")
        self.sizes.append(given.type.size if has_size else 0)
        self.inputs.append(values.after(effects, values.address_of(given)))

    def _add_output(self, constraint: str, given: Expression, *, is_read: bool) -> None:
        scope, place = self._scope, assignments.writable(given)
        self.addresses.append((address := Temporary(place.address.type), place.address))
        place, type = Place(place.type, address, place.bits, at=given.at), place.type.unqualified
        if is_read:
            self.hidden.append((str(len(self.constraints)), expressions.read(scope, place)))
        result = Temporary(UNSIGNED_BY_SIZE[type.size] if _is_punned(type) else type)
        value = from_bits(scope, result, type) if _is_punned(type) else result
        self.constraints.append(f"={constraint}")
        self.sizes.append(_size_in_registers(type))
        self.results.append(result)
        self.stores.append(assignments.assign(scope, "=", place, value))

    def add_input(self, constraint: str, value: Expression) -> None:
        self.constraints.append(constraint)
        self.sizes.append(_size_in_registers(value.type))
        if isinstance(value.type, Record | Complex):
            value = bits_of(self._scope, value)
        self.inputs.append(values.promote(value) if isinstance(value.type, Integer) else value)


def _size_in_registers(type: CType) -> int:
    return 0 if isinstance(type, Sizeless) and type.parts == 1 else type.size


def _is_punned(type: CType) -> bool:
    return isinstance(type, Record | Complex) or type == BOOL
