"""Atomic accesses to objects of any type: by instructions, or else by calls to libatomic."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as op
from vdialects.frontend.c.check import operators
from vdialects.frontend.c.check.punning import bits_of, from_bits, new_object
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.check.values import (
    address_of,
    after,
    bind,
    choose,
    compute,
    constant,
    convert,
    convert_implicitly,
    nothing,
    place_of,
    rvalue,
)
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import (
    Assign,
    Atomic,
    Block,
    Call,
    Evaluate,
    Expression,
    Function,
    If,
    Jump,
    Label,
    Loop,
    Place,
    Run,
)
from vdialects.frontend.c.types import (
    BOOL,
    INT,
    UNSIGNED_BY_SIZE,
    VOID,
    CType,
    FunctionType,
    Integer,
    Pointer,
)

RELAXED, ACQUIRE, RELEASE, SEQ_CST = 0, 2, 3, 5
OPERATORS = {"add": "+", "sub": "-", "and": "&", "or": "|", "xor": "^"}
_OPCODES = {"add": op.Add, "sub": op.Sub, "and": op.And, "or": op.Or, "xor": op.Xor}
Use = Callable[[Expression, Expression], Expression]
"""Gives a result from the value that an object had, and the one that it got."""


def order(number: int) -> Expression:
    return constant(INT, number)


def is_lock_free(scope: Scope, size: int) -> bool:
    return size in UNSIGNED_BY_SIZE and 8 * size <= scope.model.pointer_bits


def library_call(
    scope: Scope, name: str, result: CType, arguments: Sequence[Expression], at: Token
) -> Expression:
    """`__atomic_NAME` of libatomic. The arguments have the types that it takes."""
    type, name = FunctionType(result, tuple(it.type for it in arguments)), f"__atomic_{name}"
    function = scope.unit.symbols.setdefault(name, Function(name, type, at, is_static=False))
    address = rvalue(place_of(function, scope.model.pointer_bits))
    return Call(result, address, arguments, type, None)


def with_cell(
    scope: Scope, place: Place, at: Token, use: Callable[[Cell], Expression]
) -> Expression:
    """Computes the place's address once."""
    if place.bits:
        raise CompileError("a bit-field cannot be atomic")
    return bind(address_of(place), lambda address: use(Cell(scope, address, place.type, at)))


class Cell:
    """An object that is accessed atomically. The operands of its methods must have no effects."""

    def __init__(self, scope: Scope, address: Expression, type: CType, at: Token) -> None:
        self._scope, self._at, self.type = scope, at, replace(type.unqualified, placed=None)
        self._address = convert(address, scope.model.pointer(VOID))
        self._bits = UNSIGNED_BY_SIZE.get(type.size) if type.align >= type.size else None
        """The integer that holds it. Without one, libatomic moves it between objects."""

    def _on_bits(
        self, operation: str, values: Sequence[Expression], *orders: Expression
    ) -> Expression:
        assert self._bits is not None
        result, operands = VOID if operation == "store" else self._bits, [self._address, *values]
        if is_lock_free(self._scope, self._bits.size):
            return Atomic(result, operation, operands, orders)
        name = f"{'fetch_' * (operation in OPERATORS)}{operation}_{self._bits.size}"
        return library_call(self._scope, name, result, [*operands, *orders], self._at)

    def _on_objects(
        self, operation: str, objects: Sequence[Place], *orders: Expression
    ) -> Expression:
        size = constant(self._scope.model.size_t, self.type.size)
        pointers = (convert(address_of(it), self._address.type) for it in objects)
        result = BOOL if operation == "compare_exchange" else VOID
        arguments = [size, self._address, *pointers, *orders]
        return library_call(self._scope, operation, result, arguments, self._at)

    def access(self, operation: str, values: Sequence[Expression], order: Expression) -> Expression:
        """A "load", or a "store" or an "exchange" of one value."""
        scope = self._scope
        if self._bits:
            old = self._on_bits(operation, [bits_of(scope, it) for it in values], order)
            return old if operation == "store" else from_bits(scope, old, self.type)
        given = [new_object(scope, self.type) for _ in values]
        taken = [] if operation == "store" else [new_object(scope, self.type)]
        effects = [Assign(self.type, place, value) for place, value in zip(given, values)]
        call = self._on_objects(operation, given + taken, order)
        return after([*effects, call], taken[0] if taken else nothing())

    def compare_exchange(
        self, expected: Place, value: Expression, orders: Sequence[Expression]
    ) -> Expression:
        """Whether it stored the value. If not, `expected` gets what the object holds."""
        scope = self._scope
        if not self._bits:
            held = new_object(scope, self.type)
            call = self._on_objects("compare_exchange", [expected, held], *orders)
            return after([Assign(self.type, held, value)], call)
        if not is_lock_free(scope, self._bits.size):
            pointer = convert(address_of(expected), self._address.type)
            arguments = [self._address, pointer, bits_of(scope, value), *orders]
            name = f"compare_exchange_{self._bits.size}"
            return library_call(scope, name, BOOL, arguments, self._at)
        bits = Place(self._bits.placed_at(expected.type.align), expected.address)

        def attempt(wanted: Expression) -> Expression:
            def report(old: Expression) -> Expression:
                failure = after([Assign(old.type, bits, old)], constant(BOOL, 0))
                return choose(compute(BOOL, op.Eq, old, wanted), constant(BOOL, 1), failure)

            operands = [wanted, bits_of(scope, value)]
            return bind(self._on_bits("compare_exchange", operands, *orders), report)

        return bind(bits, attempt)

    def update(
        self, change: Callable[[Expression], Expression], ordering: Expression, use: Use
    ) -> Expression:
        """Tries again until no other thread has come between the load and the store."""
        old, new, done = *(new_object(self._scope, self.type) for _ in range(2)), Label()
        start = Assign(self.type, old, self.access("load", [], order(RELAXED)))
        step = Assign(self.type, new, convert_implicitly(change(old), self.type))
        is_stored = self.compare_exchange(old, new, [ordering, order(RELAXED)])
        trip = Block([Evaluate(step), If(is_stored, Jump(done), None, self._at)])
        loop = Loop(trip, self._at, None, may_not_end=True)
        return after([start, Run(VOID, Block([loop, done]))], use(old, new))

    def combine(
        self, operation: str, value: Expression, ordering: Expression, use: Use
    ) -> Expression:
        """One of `OPERATORS` on an integer or a pointer. It wraps, and counts in bytes."""
        if not self._bits:
            symbol = OPERATORS[operation]
            if isinstance(self.type, Pointer):
                raise CompileError("atomic arithmetic on a misaligned pointer is not supported")
            return self.update(lambda old: operators.binary(symbol, old, value), ordering, use)
        bits = self._bits

        def apply(operand: Expression) -> Expression:
            def finish(old: Expression) -> Expression:
                new = compute(bits, _OPCODES[operation], old, operand)
                return use(convert(old, self.type), convert(new, self.type))

            if operation != "sub":
                return bind(self._on_bits(operation, [operand], ordering), finish)
            negated = compute(bits, op.Sub, constant(bits, 0), operand)
            return bind(self._on_bits("add", [negated], ordering), finish)

        return bind(convert(value, bits), apply)

    def scaled(self, count: Expression) -> Expression:
        """The bytes that a pointer moves by for that many elements. An integer's own count."""
        if not isinstance(self.type, Pointer):
            return count
        return operators.binary("+", constant(self.type, 0), count)


def load(scope: Scope, place: Place, at: Token) -> Expression:
    return with_cell(scope, place, at, lambda cell: cell.access("load", [], order(SEQ_CST)))


def assign(
    scope: Scope, symbol: str, place: Place, value: Expression, *, gives_old: bool = False
) -> Expression:
    """`=` or a compound assignment."""
    ordering, symbol = order(SEQ_CST), symbol[:-1]
    if (at := place.at) is None:
        raise CompileError("this use of an atomic object is not supported")

    def use(old: Expression, new: Expression) -> Expression:
        return old if gives_old else new

    def apply(cell: Cell, value: Expression) -> Expression:
        if not symbol:
            return after([cell.access("store", [value], ordering)], value)
        allowed = ("+", "-") if isinstance(cell.type, Pointer) else OPERATORS.values()
        is_counted = isinstance(cell.type, Integer | Pointer) and cell.type != BOOL
        if is_counted and isinstance(value.type, Integer) and symbol in allowed:
            operation = next(name for name, it in OPERATORS.items() if it == symbol)
            return cell.combine(operation, cell.scaled(value), ordering, use)
        return cell.update(lambda old: operators.binary(symbol, old, value), ordering, use)

    value = value if symbol else convert_implicitly(value, place.type)
    return bind(value, lambda it: with_cell(scope, place, at, lambda cell: apply(cell, it)))
