"""GCC's `__atomic` and `__sync` built-ins, and clang's `__c11_atomic` ones."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from vdialects.diagnostics import CompileError
from vdialects.frontend.c.check import atomics, operators
from vdialects.frontend.c.check.atomics import OPERATORS, Cell, order
from vdialects.frontend.c.check.punning import new_object
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.check.values import (
    after,
    bind,
    choose,
    constant,
    convert,
    convert_implicitly,
    is_null,
    nothing,
    truth,
)
from vdialects.frontend.c.library import ATOMIC_BUILTINS
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import Assembly, Assign, Atomic, Constant, Expression, Place
from vdialects.frontend.c.types import BOOL, INT, UCHAR, VOID, CType, Floating, Integer, Pointer


def call(scope: Scope, name: str, arguments: Sequence[Expression], at: Token) -> Expression:
    family, operation, count = ATOMIC_BUILTINS[name]
    if len(arguments) < count or (len(arguments) > count and family != "__sync"):
        raise CompileError(f"{name} takes {count} arguments, not {len(arguments)}")
    if "lock_free" in operation:
        return _is_lock_free(scope, operation, arguments, at)
    if operation == "signal_fence":
        return after(arguments, Assembly(VOID, "", [], [], ["memory"], [], []))
    if operation in ("thread_fence", "synchronize"):
        ordering = convert(arguments[0], INT) if count else order(atomics.SEQ_CST)
        return Atomic(VOID, "fence", [], [ordering])
    pointer, *rest = arguments[:count]
    place = _object_at(pointer, UCHAR if operation in ("test_and_set", "clear") else None)
    if "const" in place.type.qualifiers and not operation.startswith("load"):
        raise CompileError("cannot assign to something that is const")
    if operation == "init":
        type = place.type.unqualified
        store = Assign(type, Place(type, pointer), convert_implicitly(rest[0], type))
        return after([store], nothing())
    access = _legacy if family == "__sync" else _c11 if family == "__c11_atomic" else _gnu

    def with_arguments(cell: Cell) -> Expression:
        return _bind_all(rest, lambda bound: access(scope, cell, operation, bound))

    return atomics.with_cell(scope, place, at, with_arguments)


def _bind_all(
    values: Sequence[Expression], use: Callable[[list[Expression]], Expression]
) -> Expression:
    if not values:
        return use([])
    return bind(values[0], lambda it: _bind_all(values[1:], lambda rest: use([it, *rest])))


def _object_at(pointer: Expression, type: CType | None = None) -> Place:
    if not isinstance(pointer.type, Pointer):
        raise CompileError(f"an atomic operation needs a pointer, not '{pointer.type}'")
    return Place(type.placed_at(_align_of(pointer.type)) if type else pointer.type.target, pointer)


def _align_of(pointer: Pointer) -> int:
    return 1 if pointer.target == VOID else pointer.target.align


def _is_lock_free(
    scope: Scope, operation: str, arguments: Sequence[Expression], at: Token
) -> Expression:
    size, *pointers = arguments
    pointer = pointers[0] if pointers else constant(INT, 0)
    is_known = isinstance(size, Constant) and atomics.is_lock_free(scope, int(size.value))
    if isinstance(size, Constant) and isinstance(pointer.type, Pointer) and not is_null(pointer):
        known = int(pointer.value) if isinstance(pointer, Constant) else _align_of(pointer.type)
        is_known = is_known and known % size.value == 0
    if is_known or operation == "always_lock_free":
        return constant(BOOL, is_known)
    passed = convert(size, scope.model.size_t), convert(pointer, scope.model.pointer(VOID))
    return atomics.library_call(scope, "is_lock_free", BOOL, passed, at)


def _as_value(cell: Cell, value: Expression) -> Expression:
    is_scalar = isinstance(cell.type, Integer | Pointer)
    return convert(value, cell.type) if is_scalar else convert_implicitly(value, cell.type)


def _gnu(scope: Scope, cell: Cell, operation: str, arguments: list[Expression]) -> Expression:
    """Without `_n`, an access takes and gives its values through pointers."""
    *operands, ordering = arguments
    ordering, name = convert(ordering, INT), operation.removesuffix("_n")
    if "fetch" in operation:
        return _fetch(cell, operation, operands[0], ordering)
    if operation == "test_and_set":
        return truth(cell.access("exchange", [constant(UCHAR, 1)], ordering))
    if operation == "clear":
        return cell.access("store", [constant(UCHAR, 0)], ordering)

    def value(given: Expression) -> Expression:
        return _object_at(given, cell.type) if name == operation else _as_value(cell, given)

    if name == "compare_exchange":
        expected, desired, _, success = operands
        orders = [convert(success, INT), ordering]
        return cell.compare_exchange(_object_at(expected, cell.type), value(desired), orders)
    old = cell.access(name, [value(it) for it in operands[: name != "load"]], ordering)
    if name == operation != "store":
        return after([Assign(cell.type, _object_at(operands[-1], cell.type), old)], nothing())
    return old


def _c11(scope: Scope, cell: Cell, operation: str, arguments: list[Expression]) -> Expression:
    """These take values of any type, and count a pointer in elements."""
    if "fetch" in operation:
        return _gnu(scope, cell, operation, [cell.scaled(arguments[0]), arguments[1]])
    if operation.startswith("compare_exchange"):
        operation, arguments = "compare_exchange", [*arguments[:2], nothing(), *arguments[2:]]
    return _gnu(scope, cell, f"{operation}_n", arguments)


def _legacy(scope: Scope, cell: Cell, operation: str, arguments: list[Expression]) -> Expression:
    ordering = order(atomics.SEQ_CST)
    if "fetch" in operation:
        return _fetch(cell, operation.replace("_and_", "_", 1), arguments[0], ordering)
    values = [_as_value(cell, it) for it in arguments or [constant(INT, 0)]]
    if operation == "lock_release":
        return cell.access("store", values, order(atomics.RELEASE))
    if operation == "lock_test_and_set":
        return cell.access("exchange", values, ordering)
    old = new_object(scope, cell.type)
    is_stored = cell.compare_exchange(old, values[1], [ordering, ordering])
    result = is_stored if operation.startswith("bool") else after([is_stored], old)
    return after([Assign(cell.type, old, values[0])], result)


def _fetch(cell: Cell, name: str, value: Expression, ordering: Expression) -> Expression:
    """`fetch_OPERATION` gives the old value, and `OPERATION_fetch` the new one."""
    operation, type = name.removeprefix("fetch_").removesuffix("_fetch"), cell.type

    def use(old: Expression, new: Expression) -> Expression:
        return old if name.startswith("fetch") else new

    def change(old: Expression) -> Expression:
        operand = convert(value, type)
        if operation == "nand":
            return operators.unary("~", operators.binary("&", old, operand))
        if operation in OPERATORS:
            return operators.binary(OPERATORS[operation], old, operand)
        is_better = operators.binary("<" if operation == "min" else ">", operand, old)
        return choose(truth(is_better), operand, old)

    if isinstance(type, Integer | Pointer) and type != BOOL and operation in OPERATORS:
        return cell.combine(operation, value, ordering, use)
    if not isinstance(type, Integer | Floating):
        raise CompileError(f"an atomic '{operation}' does not work on '{type}'")
    return cell.update(change, ordering, use)
