"""The syntax tree. Each node's `coord` is the token that errors point to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, TypeVar, dataclass_transform

from vdialects.frontend.c.attributes import Attribute
from vdialects.frontend.c.tokens import Token

_T = TypeVar("_T")


@dataclass_transform(eq_default=False)
def _node(cls: type[_T]) -> type[_T]:
    return dataclass(eq=False, repr=False, match_args=False)(cls)


# Expressions


@_node
class Constant:
    """A "number" or a "char", whose value is its token, or a "string", with its adjacent tokens."""

    type: str
    value: Token | list[Token]
    coord: Token


@_node
class ID:
    """A name, or the `*` of `a[*]`."""

    name: str
    coord: Token


@_node
class UnaryOp:
    """Also `sizeof`, `_Alignof`, `__real__` and `__imag__`. "p++" and "p--" are postfix."""

    op: str
    expr: Expression | Typename
    coord: Token


@_node
class BinaryOp:
    """`left op right`"""

    op: str
    left: Expression
    right: Expression
    coord: Token


@_node
class Assignment:
    """`lvalue = rvalue`, `lvalue += rvalue` and so on."""

    op: str
    lvalue: Expression
    rvalue: Expression
    coord: Token


@_node
class TernaryOp:
    """`cond ? iftrue : iffalse`. GNU's `cond ?: iffalse` has no `iftrue`."""

    cond: Expression
    iftrue: Expression | None
    iffalse: Expression
    coord: Token


@_node
class ExprList:
    """The operands of commas, or the arguments of a call."""

    exprs: list[Expression | Typename]
    coord: Token


@_node
class Cast:
    """`(to_type) expr`"""

    to_type: Typename
    expr: Expression
    coord: Token


@_node
class ArrayRef:
    """`name[subscript]`"""

    name: Expression
    subscript: Expression
    coord: Token


@_node
class StructRef:
    """`name.field` or `name->field`, as `type` says."""

    name: Expression
    type: str
    field: ID
    coord: Token


@_node
class FuncCall:
    """`name(args)`. Any argument of a `__builtin_` may be a `Typename`.

    The second of `__builtin_offsetof` is an `ID` inside `StructRef`s and `ArrayRef`s.
    """

    name: Expression
    args: ExprList | None
    coord: Token


@_node
class CompoundLiteral:
    """`(type){init}`"""

    type: Typename
    init: InitList
    coord: Token


class GenericAssociation(NamedTuple):
    type: Typename | None
    """None for `default`."""
    expr: Expression


@_node
class GenericSelection:
    """`_Generic(expr, associations)`"""

    expr: Expression
    associations: list[GenericAssociation]
    coord: Token


@_node
class LabelAddress:
    """`&&name`"""

    name: str
    coord: Token


# Initializers


@_node
class InitList:
    """`{exprs}`"""

    exprs: list[Initializer | NamedInitializer]
    coord: Token


@_node
class ArrayDesignator:
    """`[expr]`, or `[expr ... last]`."""

    expr: Expression
    last: Expression | None
    coord: Token


@_node
class NamedInitializer:
    """`.field[index] = expr`, and the old spellings `field: expr` and `[index] expr`."""

    name: list[ID | ArrayDesignator]
    expr: Initializer
    coord: Token


# Type specifiers


@_node
class IdentifierType:
    """Keywords such as `unsigned long`, or one typedef name. An implicit `int` is spelled out."""

    names: list[str]
    coord: Token


@_node
class Struct:
    """`struct name {decls}`, where either may be missing."""

    name: str | None
    decls: list[Decl | StaticAssert] | None
    attributes: list[Attribute]
    coord: Token


class Union(Struct):
    """`union name {decls}`"""


class Enumerator(NamedTuple):
    name: str
    value: Expression | None
    coord: Token


@_node
class Enum:
    """`enum name : underlying {values}`"""

    name: str | None
    values: list[Enumerator] | None
    underlying: Typename | None
    attributes: list[Attribute]
    coord: Token
    definition: Enum | None = None
    """The next one with this name, since GNU C may name an enum before it is defined."""


@_node
class TypeOf:
    """`typeof(expr)` or `typeof_unqual(expr)`, as `op` says."""

    op: str
    expr: Expression | Typename
    coord: Token


@_node
class AtomicType:
    """`_Atomic(type)`. Without parentheses, `_Atomic` is among the qualifiers."""

    type: Typename
    coord: Token


@_node
class InferredType:
    """`__auto_type`"""

    coord: Token


# Declarators. Each one's `type` leads from the name towards the specifiers.


@_node
class TypeDecl:
    """The end of a declarator. It has all attributes of the specifiers and of the declarator."""

    declname: str | None
    quals: list[str]
    type: Specifier
    attributes: list[Attribute]
    coord: Token


@_node
class PtrDecl:
    """`* quals`"""

    quals: list[str]
    type: Declarator
    coord: Token


@_node
class ArrayDecl:
    """`[dim_quals dim]`. `static` counts among the `dim_quals`."""

    type: Declarator
    dim: Expression | None
    dim_quals: list[str]
    coord: Token


@_node
class EllipsisParam:
    """`...`"""

    coord: Token


class ParamList(NamedTuple):
    params: list[Decl | ID | EllipsisParam]
    """An old-style list holds only `ID`s."""


@_node
class FuncDecl:
    """`(args)`"""

    args: ParamList | None
    type: Declarator
    coord: Token


# Declarations


@_node
class Typename:
    """A type as a cast names it."""

    type: Declarator
    coord: Token


@_node
class Decl:
    """One declarator with its specifiers. A tag that stands alone is its own `type`."""

    name: str | None
    type: Declarator | Specifier
    storage: list[str]
    funcspec: list[str]
    align: list[Expression | Typename]
    """The operands of `_Alignas`."""
    coord: Token
    init: Initializer | None = None
    bitsize: Expression | None = None


@_node
class Typedef:
    """One declarator of a `typedef`."""

    name: str
    type: Declarator
    coord: Token


@_node
class StaticAssert:
    """`_Static_assert(cond, message)`"""

    cond: Expression
    message: Constant | None
    coord: Token


class DeferredBody(NamedTuple):
    """The positions of a function's braces, for `Parser.parse_body`."""

    start: int
    end: int
    parameters: list[str]


@_node
class FuncDef:
    """`decl param_decls {body}`. Only an old-style definition has `param_decls`."""

    decl: Decl
    param_decls: list[Declaration]
    body: DeferredBody
    coord: Token


# Statements


@_node
class Compound:
    """`{block_items}`"""

    block_items: list[Statement]
    coord: Token


class StatementExpression(Compound):
    """`({block_items})`"""


@_node
class EmptyStatement:
    """`;`, and what a label marks before a declaration or at the end of a block."""

    coord: Token


@_node
class If:
    """`if (cond) iftrue else iffalse`"""

    cond: Expression
    iftrue: Statement
    iffalse: Statement | None
    coord: Token


@_node
class While:
    """`while (cond) stmt`"""

    cond: Expression
    stmt: Statement
    coord: Token


@_node
class DoWhile:
    """`do stmt while (cond);`"""

    cond: Expression
    stmt: Statement
    coord: Token


@_node
class DeclList:
    """The declaration that starts a `for`."""

    decls: list[Declaration]
    coord: Token


@_node
class For:
    """`for (init; cond; next) stmt`"""

    init: DeclList | Expression | None
    cond: Expression | None
    next: Expression | None
    stmt: Statement
    coord: Token


@_node
class Switch:
    """`switch (cond) stmt`"""

    cond: Expression
    stmt: Statement
    coord: Token


@_node
class Case:
    """`case expr: stmts`, or `case expr ... last: stmts`."""

    expr: Expression
    last: Expression | None
    stmts: list[Statement]
    coord: Token


@_node
class Default:
    """`default: stmts`"""

    stmts: list[Statement]
    coord: Token


@_node
class Label:
    """`name: stmt`"""

    name: str
    stmt: Statement | None
    coord: Token


@_node
class LabelDeclaration:
    """`__label__ names;`, which makes them local to the block."""

    names: list[ID]
    coord: Token


@_node
class Goto:
    """`goto name;`"""

    name: str
    coord: Token


@_node
class ComputedGoto:
    """`goto *expr;`"""

    expr: Expression
    coord: Token


@_node
class Break:
    """`break;`"""

    coord: Token


@_node
class Continue:
    """`continue;`"""

    coord: Token


@_node
class Return:
    """`return expr;`"""

    expr: Expression | None
    coord: Token


class AsmOperand(NamedTuple):
    """`[name] "constraint" (expr)`"""

    name: str | None
    constraint: Constant
    expr: Expression


@_node
class Asm:
    """`asm qualifiers (template : outputs : inputs : clobbers : labels);`, also at file scope."""

    qualifiers: list[str]
    """Of "volatile", "inline" and "goto"."""
    template: Constant
    is_basic: bool
    """It has no colon, so `%` means nothing in the template."""
    outputs: list[AsmOperand]
    inputs: list[AsmOperand]
    clobbers: list[Constant]
    labels: list[ID]
    coord: Token


Expression = (
    Constant
    | ID
    | UnaryOp
    | BinaryOp
    | Assignment
    | TernaryOp
    | ExprList
    | Cast
    | ArrayRef
    | StructRef
    | FuncCall
    | CompoundLiteral
    | GenericSelection
    | LabelAddress
    | StatementExpression
)
Initializer = Expression | InitList
Specifier = IdentifierType | Struct | Enum | TypeOf | AtomicType | InferredType
Declarator = TypeDecl | PtrDecl | ArrayDecl | FuncDecl
Declaration = Decl | Typedef | StaticAssert
Statement = (
    Expression
    | Declaration
    | Compound
    | EmptyStatement
    | If
    | While
    | DoWhile
    | For
    | Switch
    | Case
    | Default
    | Label
    | LabelDeclaration
    | Goto
    | ComputedGoto
    | Break
    | Continue
    | Return
    | Asm
)
External = Declaration | FuncDef | Asm
