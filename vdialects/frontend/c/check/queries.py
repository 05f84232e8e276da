"""The builtins that ask about their arguments, or about the source, and evaluate nothing."""

from __future__ import annotations

from vdialects.diagnostics import CompileError
from vdialects.dialects.opcodes import Effect
from vdialects.frontend.c import c_ast
from vdialects.frontend.c.check import constants, expressions, operators, values
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.parser import Node
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import (
    Address,
    Compute,
    Constant,
    Expression,
    IsConstant,
    Place,
    Retype,
    Variable,
)
from vdialects.frontend.c.types import (
    BOOL,
    INT,
    VOID,
    Complex,
    CType,
    Floating,
    Integer,
    Pointer,
    Record,
    Scalar,
    compatible,
)

_TYPE_CLASSES = {Integer: 1, Pointer: 5, Floating: 8, Complex: 9, Record: 12}
"""As in GCC's typeclass.h."""


def answer(scope: Scope, name: str, arguments: list[Node], at: Token) -> Expression:
    """The builtin `__builtin_<name>`."""
    match name, arguments:
        case "offsetof", [c_ast.Typename() as type, designator]:
            return _offset_of(scope, expressions.named_type(scope, type)[0], designator)
        case "types_compatible_p", [c_ast.Typename(), c_ast.Typename()]:
            first, second = (expressions.named_type(scope, it)[0] for it in arguments)
            return values.constant(INT, compatible(first, second))
        case "choose_expr", [test, taken, other]:
            is_taken = expressions.integer_constant(scope, test)
            return expressions.check(scope, taken if is_taken else other)
        case "constant_p", [operand]:
            return _is_constant(scope, operand)
        case "classify_type", [operand]:
            return values.constant(INT, _class_of(expressions.value(scope, operand).type))
        case "object_size" | "dynamic_object_size", [pointer, bound]:
            expressions.value(scope, pointer)
            # These are the answers for an object that is not known, which is always allowed.
            is_lower = expressions.integer_constant(scope, bound) & 2
            return values.constant(scope.model.size_t, 0 if is_lower else -1)
        case "LINE", []:
            return values.constant(INT, at.location.line)
        case "FILE" | "FUNCTION", []:
            function = scope.function.function.identifier if scope.function else ""
            text = (at.location.file if name == "FILE" else function).encode(errors="replace")
            return values.rvalue(constants.string(scope, scope.model.char, list(text), at))
        case _:
            raise CompileError(f"__builtin_{name} does not take these arguments")


def _is_constant(scope: Scope, node: Node) -> Expression:
    """Locals and the parameters of an inlined function have known values only in lowering."""
    value = expressions.value(scope, node)
    if isinstance(value, Constant) or isinstance(node, c_ast.Constant):
        return values.constant(INT, 1)
    if scope.function and not scope.unit.needs_constant and _reads_only_locals(value):
        return IsConstant(INT, value)
    return values.constant(INT, 0)


def _reads_only_locals(value: Expression) -> bool:
    """If so, evaluating it can do no harm."""
    match value:
        case Retype(type=Scalar()):
            return _reads_only_locals(value.operand)
        case Compute(type=Integer(), opcode=opcode):
            is_pure = opcode.effect is Effect.NONE and "strict" not in opcode.flags
            return is_pure and all(map(_reads_only_locals, value.operands))
        case Place(type=Scalar(), address=Address(target=Variable())):
            return value.type.qualifiers <= {"const", "restrict"}
        case _:
            return isinstance(value, Constant)


def _class_of(of: CType) -> int:
    if of in (VOID, BOOL):
        return 4 * (of == BOOL)
    return _TYPE_CLASSES.get(type(of), -1) + (isinstance(of, Record) and of.layout.is_union)


def _offset_of(scope: Scope, type: CType, designator: Node) -> Expression:
    def follow(node: Node) -> Place:
        match node:
            case c_ast.ID():
                whole = Place(type, Constant(scope.model.pointer(type), 0))
                return expressions.member(scope, whole, node)
            case c_ast.StructRef(type="."):
                return expressions.member(scope, follow(node.name), node.field)
            case c_ast.ArrayRef():
                first = values.rvalue(follow(node.name))
                address = operators.binary("+", first, expressions.value(scope, node.subscript))
                if not isinstance(address.type, Pointer):
                    raise CompileError(f"expected an array, not '{first.type}'")
                return Place(address.type.target, address)
            case _:
                raise CompileError("expected the name of a member")

    return values.convert(follow(designator).address, scope.model.size_t)
