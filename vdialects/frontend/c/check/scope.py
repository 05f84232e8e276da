"""What names mean at a point of the program."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from vdialects.diagnostics import CompileWarning
from vdialects.frontend.c.options import COptions
from vdialects.frontend.c.parser import Node, Parser
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import (
    Body,
    Constant,
    Expression,
    Function,
    Global,
    Label,
    OpenLabel,
    Symbol,
    Variable,
)
from vdialects.frontend.c.types import CType, DataModel


class Grammar(NamedTuple):
    """C's constructs hold each other. These lead from the checker of a part to that of a whole."""

    type: Callable[[Scope, Node], CType]
    tag: Callable[[Scope, Node], CType]
    call: Callable[[Scope, Node], Expression]
    compound_literal: Callable[[Scope, Node], Expression]
    statement_expression: Callable[[Scope, Node], Expression]
    function_body: Callable[[Scope, Function, Node], Body]


class Unit:
    """A translation unit."""

    def __init__(self, parser: Parser, options: COptions, grammar: Grammar) -> None:
        self.grammar, self.parser, self.options = grammar, parser, options
        self.dialect, self.short_enums = options.dialect, options.short_enums
        self.model = DataModel(options.dialect)
        self.has_stand_ins = False
        """It includes our own C library headers, which leave the functions undeclared."""
        self.warnings: list[CompileWarning] = []
        self.needs_constant = False
        """An integer constant expression is being checked."""
        self.symbols: dict[str, Symbol] = {}
        self.strings: dict[tuple[CType, tuple[int, ...]], Global] = {}
        self.tag_types: dict[Node, CType] = {}
        """The declarators of one declaration share its struct or enum, which is defined once."""
        self.assembly: list[str] = []
        """What stands outside of functions."""
        self._made_up_names = Counter[str]()

    def add_private(self, stem: str, type: CType, at: Token) -> Global:
        """A new object whose name no identifier can spell."""
        name = f"{stem}.{self._made_up_names[stem]}"
        self._made_up_names[stem] += 1
        symbol = self.symbols[name] = Global(name, type, at, is_static=True)
        symbol.has_storage = True
        return symbol


class FunctionContext:
    """What is gathered while a function's body is checked."""

    def __init__(self, function: Function, result: Variable | None) -> None:
        self.function, self.result = function, result
        self.end = Label()
        self.labels: dict[tuple[Scope | None, str], OpenLabel] = {}
        """By name, and by the scope of a `__label__`."""
        self.mentions: dict[OpenLabel, tuple[str, Token]] = {}
        self.defined: set[OpenLabel] = set()
        self.label_numbers: dict[OpenLabel, int] = {}
        """Of those whose address is taken."""
        self.computed_goto: tuple[Variable, OpenLabel] | None = None
        """What holds the address to go to, and where the dispatch on it is."""
        self.tangles = 0
        """Counts the labels and dispatches, which `gotos.structure` must see to."""
        self.open_runs = 0
        """Counts the statement expressions that are still to be lifted."""
        self.is_strict = False
        """A label is named where the program uses the floating-point environment."""
        self.size = 0
        self.callees: list[Function] = []
        self.has_loop = False


class Case(NamedTuple):
    low: int
    high: int
    label: OpenLabel


class Switch:
    def __init__(self, type: CType, at: Token) -> None:
        self.type, self.at = type, at
        self.labels: list[OpenLabel] = []
        self.cases: list[Case] = []
        self.default: OpenLabel | None = None


class DynamicArray(NamedTuple):
    """A local array of variable length."""

    type: CType
    start: Variable


Meaning = Variable | Symbol | DynamicArray | Constant | CType


class Scope:
    def __init__(self, unit: Unit, parent: Scope | None = None) -> None:
        self.unit, self.model, self.parent = unit, unit.model, parent
        self.grammar = unit.grammar
        self.names: dict[str, Meaning] = {}
        self.tags: dict[str, CType] = {}
        self.variables: list[Variable] = []
        self.grows_stack = False
        self.holds_alloca = False
        """Its memory lasts until the function returns, and so must any array's below it."""
        self.lengths: list[Expression] = []
        """What computes the lengths of the variable-length array types that were just named."""
        self.function: FunctionContext | None = parent.function if parent else None
        self.break_to: Label | None = parent.break_to if parent else None
        self.continue_to: Label | None = parent.continue_to if parent else None
        self.switch: Switch | None = parent.switch if parent else None
        self.reductions: frozenset[Meaning | None] = parent.reductions if parent else frozenset()

    def inner(self) -> Scope:
        return Scope(self.unit, self)

    def lookup(self, name: str) -> Meaning | None:
        scope = self
        while name not in scope.names and scope.parent:
            scope = scope.parent
        return scope.names.get(name)

    def lookup_tag(self, name: str) -> CType | None:
        scope = self
        while name not in scope.tags and scope.parent:
            scope = scope.parent
        return scope.tags.get(name)

    def define(self, name: str, meaning: Meaning, at: Token) -> None:
        if self.names.setdefault(name, meaning) is not meaning:
            raise at.error(f"'{name}' is defined twice")

    def new_variable(self, name: str | None, type: CType, align: int | None = None) -> Variable:
        self.variables.append(Variable(name, type, align))
        return self.variables[-1]

    def take_lengths(self) -> list[Expression]:
        lengths, self.lengths = self.lengths, []
        return lengths
