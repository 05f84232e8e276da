"""The typed tree between checking and lowering.

Every conversion is explicit, operators are opcodes, and all control flow is `If`, `Loop` and
forward `Jump`. An expression of struct or array type evaluates to its address, and a complex one
to its two parts.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from xdsl.ir import SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects.opcodes import Opcode, Term
from vdialects.frontend.c.float_pragmas import FloatRules, Settings, rules_in_force
from vdialects.frontend.c.loop_pragmas import LoopHints
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.types import BitRange, CType, FunctionType, HeldLength, Integer


class Variable(HeldLength):
    """An object with automatic storage."""

    def __init__(self, name: str | None, type: CType, align: int | None = None) -> None:
        self.name, self.type, self.align = name, type, align
        self.changes = False
        """It may be written after its initialization."""
        self.is_addressed = False
        self.register: str | None = None
        """Where it is as an operand of inline assembly."""
        self.constant: Constant | None = None
        """The value of a `const` scalar, if that is a constant."""
        self.length: Expression | None = None
        """What it is set to, if it holds the length of an array."""
        self.least_length: int | HeldLength | None = None
        """The N of a parameter that is declared as `x[static N]`."""


class Symbol:
    """A function or an object with static storage."""

    def __init__(self, name: str, type: CType, at: Token, *, is_static: bool) -> None:
        self.name, self.type, self.at, self.is_static = name, type, at, is_static
        self.identifier = name
        """As C spells it. `name` is the linker's, which `asm("name")` sets."""
        self.attributes: set[str] = set()
        self.section: str | None = None
        self.visibility: str | None = None
        self.target: str | None = None
        """The linker's name of what it is an alias or a `weakref` of."""
        self.align: int | None = None
        self.problem: CompileError | None = None
        """Why it can be declared but not used."""

    @property
    def is_defined(self) -> bool:
        """In this file, perhaps as an alias."""
        return self.target is not None and "weakref" not in self.attributes


class Global(Symbol):
    has_storage = False
    """A declaration defines it, at least tentatively."""
    is_read_only = False
    is_literal = False
    is_thread_local = False
    is_common = False
    initializer: Callable[[], Sequence[Entry]] | None = None
    """Called only if the object is needed."""

    @property
    def is_defined(self) -> bool:
        return self.has_storage if self.target is None else super().is_defined


class Function(Symbol):
    definition: Callable[[], Body] | None = None
    """Called only if the function is needed."""
    is_library = False
    is_inline = False
    is_inline_only = True
    """No declaration asks for a definition that other files can call."""
    float_options: Settings = MappingProxyType({})
    """What its attributes say about floats, in place of the command line."""
    not_builtin: frozenset[str] = frozenset()
    """The library functions that it must really call; "*" is all of them."""
    priorities: Mapping[str, int | None] = MappingProxyType({})
    """As a "constructor" and as a "destructor", if it is one. None is the default."""

    @property
    def is_defined(self) -> bool:
        return self.definition is not None or super().is_defined

    @property
    def signature(self) -> FunctionType:
        assert isinstance(self.type, FunctionType)
        return self.type

    @cached_property
    def body(self) -> Body:
        assert self.definition is not None
        return self.definition()


class Body(NamedTuple):
    parameters: list[Variable]
    result: Variable | None
    block: Block
    size: int
    """The number of operators, as a measure for inlining."""
    callees: list[Function]
    has_loop: bool
    raises_doubt: bool
    """It holds a pragma that may limit the promises of a loop around its call."""


@dataclass(eq=False, repr=False)
class Expression:
    type: CType
    at: Token | None = field(default=None, kw_only=True)


@dataclass(eq=False, repr=False)
class Constant(Expression):
    pattern: int

    @property
    def value(self) -> int | float:
        kind = self.type.kind
        is_unsigned = isinstance(self.type, Integer) and not self.type.signed
        return kind.unsigned(self.pattern) if is_unsigned else kind.decode(self.pattern)


@dataclass(eq=False, repr=False)
class Address(Expression):
    target: Variable | Symbol


@dataclass(eq=False, repr=False)
class Place(Expression):
    """The object at an address. Evaluating a scalar one reads it."""

    address: Expression
    bits: BitRange | None = None
    is_typed: bool = False
    """The source names it by its type, and strict aliasing holds the source to that."""


@dataclass(eq=False, repr=False)
class Lane(Place):
    """A lane of a local vector. Reading it as `value` spares the vector an address."""

    value: Expression = field(kw_only=True)


@dataclass(eq=False, repr=False)
class Retype(Expression):
    """The same value as another C type, or thrown away as `void`."""

    operand: Expression


@dataclass(eq=False, repr=False)
class Compute(Expression):
    opcode: Opcode
    operands: Sequence[Expression]
    flags: tuple[str, ...] = ()
    swapped: bool = False
    """The operands are evaluated in order, but the opcode takes them the other way round."""
    rules: FloatRules = field(default_factory=rules_in_force, kw_only=True)


@dataclass(eq=False, repr=False)
class OnFields(Expression):
    """An op on records of lanes, such as `swizzle`. The term lacks only its inputs."""

    term: Callable[..., Term]
    operands: Sequence[Expression]


class Formula(Expression):
    """An intrinsic. `build` takes a `Builder` and the values of each operand, and gives its own.

    Any `state` is one more operand, and gets one more result.
    """

    def __init__(
        self,
        type: CType,
        build: Callable[..., Sequence[SSAValue]],
        operands: Sequence[Expression],
        state: Place | None,
    ) -> None:
        super().__init__(type)
        self.build, self.operands, self.state = build, operands, state
        self.rules = rules_in_force()


@dataclass(eq=False, repr=False)
class Pair(Expression):
    """A complex number."""

    real: Expression
    imaginary: Expression


@dataclass(eq=False, repr=False)
class Part(Expression):
    number: Expression
    is_imaginary: bool


@dataclass(eq=False, repr=False)
class Assign(Expression):
    target: Place
    value: Expression


@dataclass(eq=False, repr=False)
class Fill(Expression):
    """Sets each byte of an object."""

    target: Place
    byte: Expression


@dataclass(eq=False, repr=False)
class Conditional(Expression):
    condition: Expression
    taken: Expression
    other: Expression


@dataclass(eq=False, repr=False)
class IsConstant(Expression):
    """1 if the operand's value turns out to be known, and otherwise 0."""

    operand: Expression


class Temporary(Expression):
    """The value that a `Let` gave this node."""


@dataclass(eq=False, repr=False)
class Let(Expression):
    """Evaluates `value` once, then gives `result`, which may use it through `name`."""

    name: Temporary | None
    value: Expression
    result: Expression


@dataclass(eq=False, repr=False)
class Call(Expression):
    callee: Expression
    arguments: Sequence[Expression]
    signature: FunctionType
    result: Place | None
    """Where a struct result goes."""
    rules: FloatRules = field(default_factory=rules_in_force, kw_only=True)


@dataclass(eq=False, repr=False)
class Routine(Expression):
    """Calls a function of the compiler's runtime library."""

    name: str
    arguments: Sequence[Expression]


@dataclass(eq=False, repr=False)
class Atomic(Expression):
    """What a `vloop.atomic` does. A comparison has a second order, for when it fails."""

    operation: str
    operands: Sequence[Expression]
    orders: Sequence[Expression]


@dataclass(eq=False, repr=False)
class Assembly(Expression):
    """What a `vloop.asm` does. It gives each of `results` its value, as a `Let` would."""

    template: str
    constraints: Sequence[str]
    sizes: Sequence[int]
    clobbers: Sequence[str]
    results: Sequence[Temporary]
    inputs: Sequence[Expression]
    labels: int = 0


class Entry(NamedTuple):
    """A part of an initializer."""

    offset: int
    value: Expression
    bits: BitRange | None = None


@dataclass(eq=False, repr=False)
class Initialize(Expression):
    """Gives a variable the entries and zeros elsewhere, and evaluates to its address."""

    variable: Variable
    entries: Sequence[Entry]


@dataclass(eq=False, repr=False)
class Run(Expression):
    """Runs a block that no jump leaves."""

    block: Block


class OpenRun(Run):
    """One that jumps may enter or leave. It is moved out of its statement once that is checked."""


class Statement:
    jumps: frozenset[Label] = frozenset()
    """The labels outside of it that it may jump to."""
    completes = True
    """Control may reach its end."""
    children: Sequence[Statement] = ()

    def with_children(self, children: Sequence[Statement]) -> Statement:
        return self


class Evaluate(Statement):
    def __init__(self, expression: Expression) -> None:
        self.expression = expression


class Label(Statement):
    """Only jumps from earlier in its block, at any depth, lead here."""


class OpenLabel(Label):
    """Until the function's body is checked to its end, any jump may lead here."""

    def __init__(self, at: Token) -> None:
        self.at = at


class Jump(Statement):
    completes = False

    def __init__(self, label: Label) -> None:
        self.label, self.jumps = label, frozenset({label})


class Block(Statement):
    def __init__(
        self,
        items: Sequence[Statement] = (),
        variables: Sequence[Variable] = (),
        *,
        grows_stack: bool = False,
    ) -> None:
        self.items, self.variables, self.grows_stack = items, variables, grows_stack
        jumps: set[Label] = set()
        for item in items:
            if isinstance(item, Label):
                self.completes |= item in jumps
                jumps.discard(item)
            else:
                self.completes &= item.completes
                jumps |= item.jumps
        self.jumps, self.children = frozenset(jumps), items

    def with_children(self, children: Sequence[Statement]) -> Block:
        return Block(children, self.variables, grows_stack=self.grows_stack)


class If(Statement):
    def __init__(
        self, condition: Expression, taken: Statement, other: Statement | None, at: Token
    ) -> None:
        self.condition, self.taken, self.other, self.at = condition, taken, other or Block(), at
        self.jumps = taken.jumps | self.other.jumps
        self.completes = taken.completes or self.other.completes
        self.children = taken, self.other

    def with_children(self, children: Sequence[Statement]) -> If:
        return If(self.condition, children[0], children[1], self.at)


class Loop(Statement):
    """Repeats its body until a jump leaves it."""

    completes = False

    def __init__(
        self,
        body: Block,
        at: Token,
        hints: LoopHints | None,
        private: Sequence[Variable] = (),
        *,
        may_not_end: bool = False,
    ) -> None:
        self.body, self.at, self.hints, self.private = body, at, hints, private
        self.jumps, self.may_not_end, self.children = body.jumps, may_not_end, [body]

    def with_children(self, children: Sequence[Statement]) -> Loop:
        (body,) = children
        assert isinstance(body, Block)
        return Loop(body, self.at, self.hints, self.private, may_not_end=self.may_not_end)
