"""Atomic operations, on one thread, and the inline assembly that has no instructions."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial

from vdialects.dialects.assembly import AssemblyBase
from vdialects.dialects.atomics import AtomicBase
from vdialects.dialects.kinds import kind_of
from vdialects.interpreter.control import step_for
from vdialects.interpreter.library import External
from vdialects.interpreter.machine import Frame, Scope, Step, assign
from vdialects.interpreter.memory import Memory
from vdialects.interpreter.values import (
    Poison,
    Trap,
    Value,
    defined,
    from_bits,
    to_bits,
)

_UPDATES: dict[str, Callable[..., int]] = {
    **dict.fromkeys(("store", "exchange"), lambda old, value: value),
    **{"add": operator.add, "and": operator.and_, "or": operator.or_, "xor": operator.xor},
    "compare_exchange": lambda old, expected, value: value if old == expected else old,
}


def _access(memory: Memory, operation: str, size: int, address: int, *values: int) -> int | None:
    """Gives what was there, or None if that was never written."""
    if (address := address % (1 << memory.pointer_bits)) % size:
        raise Trap(f"accesses {size} bytes at {address:#x}, which is not aligned")
    data, undefined = memory.read(address, size)
    old, limit = int.from_bytes(data, "little"), 1 << 8 * size
    if undefined and operation not in ("load", "store", "exchange"):
        raise Trap("updates memory that was never written")
    if operation != "load":
        new = _UPDATES[operation](old, *(value % limit for value in values))
        memory.write(address, (new % limit).to_bytes(size, "little"))
    return None if undefined else old


@step_for.register
def _atomic(op: AtomicBase, scope: Scope) -> Step:
    if (kind := op.kind) is None:
        return lambda frame: None
    access = partial(_access, scope.machine.memory, op.operation, kind.element_bytes)
    operands, results = scope.slots(op.operands), scope.slots(op.results)
    never_written = Poison(op, "the memory was never written")

    def step(frame: Frame) -> None:
        old = access(*(defined(frame[slot], "takes") for slot in operands))
        assign(frame, results, [never_written if old is None else old])

    return step


@step_for.register
def _assembly(op: AssemblyBase, scope: Scope) -> Step:
    passed, unset = op.passed_through(), Poison(op, "no instruction sets it")
    operands, results = scope.slots(op.operands), scope.slots(op.results)

    def result(frame: Frame, index: int) -> Value:
        kind = kind_of(op.results[index])
        if op.labels and index == len(results) - 1:
            return 0
        if index not in passed:
            return [unset] * scope.lane_count(kind) if kind.is_vector else unset
        value, given = frame[operands[passed[index]]], kind_of(op.operands[passed[index]])
        if given is kind or type(value) is Poison:
            return value
        return from_bits(kind.unsigned(to_bits(value, given)), kind)

    def step(frame: Frame) -> None:
        if not op.is_blank:
            raise Trap("holds instructions, which only the target itself can run")
        assign(frame, results, [result(frame, index) for index in range(len(results))])

    return step


def libatomic(memory: Memory) -> dict[str, External]:
    """The functions for any size, and those for 8 bytes. Orders mean nothing on one thread."""

    def copy(size: int, source: int, to: int, *order: int) -> None:
        limit = 1 << memory.pointer_bits
        memory.write(to % limit, *memory.read(source % limit, size))

    def exchange(size: int, address: int, value: int, old: int, order: int) -> None:
        new = memory.read(value % (1 << memory.pointer_bits), size)
        copy(size, address, old)
        memory.write(address % (1 << memory.pointer_bits), *new)

    def is_expected(size: int, address: int, expected: int) -> bool:
        held, wanted = (
            memory.read(it % (1 << memory.pointer_bits), size)[0] for it in (address, expected)
        )
        if held != wanted:
            copy(size, address, expected)
        return held == wanted

    def compare_exchange(size: int, address: int, expected: int, value: int, *orders: int) -> bool:
        if is_stored := is_expected(size, address, expected):
            copy(size, value, address)
        return is_stored

    def compare_exchange_8(address: int, expected: int, value: int, *orders: int) -> bool:
        if is_stored := is_expected(8, address, expected):
            _access(memory, "store", 8, address, value)
        return is_stored

    def sized(operation: str) -> External:
        return lambda *arguments: _access(memory, operation, 8, *arguments[:-1])

    functions: dict[str, External] = {
        "load": copy,
        "store": lambda size, address, value, order: copy(size, value, address),
        "exchange": exchange,
        "compare_exchange": compare_exchange,
        "compare_exchange_8": compare_exchange_8,
        **{f"{name}_8": sized(name) for name in ("load", "store", "exchange")},
        **{f"fetch_{name}_8": sized(name) for name in ("add", "and", "or", "xor")},
    }
    return {f"__atomic_{name}": function for name, function in functions.items()}
