"""Loads a module and calls its functions."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation

from vdialects.diagnostics import suggestion
from vdialects.dialects import opcodes
from vdialects.dialects.data import CONSTRUCTORS, GlobalOp, SymbolOp, aliases
from vdialects.dialects.functions import definitions
from vdialects.dialects.kinds import Kind, kind_of, kind_of_type
from vdialects.dialects.passing import VARIADIC
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.sizes import recorded_vscale
from vdialects.interpreter import arguments as passing
from vdialects.interpreter.arguments import Argument, Array
from vdialects.interpreter.barriers import libatomic
from vdialects.interpreter.control import function_runner
from vdialects.interpreter.counts import CountPolicy, LargestCounts
from vdialects.interpreter.library import LIBM, External, MemoryFunctions
from vdialects.interpreter.machine import Machine
from vdialects.interpreter.memory import Buffer, Memory
from vdialects.interpreter.printing import Printing, to_standard_output
from vdialects.interpreter.results import source_results, with_arrays
from vdialects.interpreter.runtime import call_routine, is_routine
from vdialects.interpreter.values import (
    InterpreterError,
    Number,
    Trap,
    Value,
    defined,
    to_lane,
    to_number,
)

STEP_LIMIT = 50_000_000
MEMORY_LIMIT = 1 << 28
CALL_DEPTH_LIMIT = 2000
_PYTHON_DEPTH = 100_000


class Interpreter:
    """Runs the functions of a module, at any stage from import to the choice of register banks.

    Globals and the heap last from call to call. `externals` supplies what the module only
    declares: an array for a variable, and for a function one that takes and returns numbers.
    The step limit counts the ops of each call. `pointer_bits` is read from the IR unless given.
    A module that was compiled for one vector length runs at that, whatever `vscale` says.
    """

    def __init__(
        self,
        module: ModuleOp,
        *,
        vscale: int = 1,
        counts: CountPolicy | None = None,
        externals: Mapping[str, External | Array] | None = None,
        pointer_bits: int | None = None,
        step_limit: int = STEP_LIMIT,
        memory_limit: int = MEMORY_LIMIT,
    ) -> None:
        vscale = recorded_vscale(module) or vscale
        if vscale < 1 or vscale.bit_count() != 1:
            raise InterpreterError(f"vscale must be a power of two, not {vscale}")
        self.pointer_bits = pointer_bits or _pointer_bits(module)
        self._memory = self._new_memory(memory_limit)
        self._functions = {function.sym_name.data: function for function in definitions(module)}
        self._runners: dict[str, Callable[[Sequence[Value]], list[Value]]] = {}
        self._depth = 0
        self._library = library = MemoryFunctions(self._memory)
        self._externals: dict[str, External | Array] = {
            **LIBM,
            **{name: getattr(library, name) for name in library.NAMES},
            **libatomic(self._memory),
            **(externals or {}),
        }
        self._printing = Printing(self._memory, self._print)
        self._symbols: dict[str, Buffer] = {}
        self._machine = Machine(
            self._memory, vscale, counts or LargestCounts(), step_limit, self._call, self._symbols
        )
        functions = ((name, self._functions.get(it)) for name, it in aliases(module).items())
        self._functions |= {name: function for name, function in functions if function}
        for name, function in self._functions.items():
            if VARIADIC in function.attributes:
                self._machine.variadic[name] = len(function.args)
        self._load_symbols(module)
        self._construct(module)

    def _new_memory(self, limit: int) -> Memory:
        return Memory(self.pointer_bits, limit)

    def _print(self, text: bytes) -> None:
        to_standard_output(text)

    def function(self, name: str) -> FuncOp:
        if name not in self._functions:
            hint = suggestion(name, self._functions)
            raise InterpreterError(f"no function '{name}' is defined{hint}")
        return self._functions[name]

    def call(self, name: str, *arguments: Argument) -> list[Any]:
        """Calls a function with one array for each memref or pointer, and gives its results.

        Arrays are changed in place, and views of one array alias. Integer results are signed,
        and a memref result is a new array, whose block on the heap is freed.
        A vector is a list of its lanes.
        """
        function = self.function(name)
        return self.call_as(function, *arguments)

    def call_as(self, function: FuncOp, *arguments: Argument) -> list[Any]:
        """Like `call`, with the signature of `function`, which may be from an earlier stage."""
        expanded = passing.expand_memrefs(function, arguments, self.pointer_bits)
        with self._calling(function.sym_name.data, expanded) as results:
            copies = with_arrays(function, results, self.read, self.pointer_bits)
            for first in (first for first, memref in source_results(function) if memref):
                self._library.free_if_allocated(int(results[first]))
            return copies

    def call_raw(self, name: str, *arguments: Argument) -> list[Number]:
        """Like `call`, with one value for each argument that the function has in the IR."""
        with self._calling(name, arguments) as results:
            return results

    @contextmanager
    def _calling(self, name: str, arguments: Sequence[Argument]) -> Iterator[list[Number]]:
        """Gives the results while the arrays are still in memory."""
        function = self.function(name)
        kinds = passing.parameter_kinds(function)
        passing.check_count(function, len(kinds), len(arguments))
        for position, (argument, kind) in enumerate(zip(arguments, kinds)):
            if problem := passing.problem_with(argument, kind, self.pointer_bits):
                raise passing.wrong_argument(function, position, problem)
            count = kind.lanes and kind.lanes.at(self._machine.vscale)
            if isinstance(argument, list) and len(argument) != count:
                raise passing.wrong_argument(function, position, f"needs {count} lanes")
        result_kinds = _result_kinds(function)
        if self._depth == 0:
            self._machine.steps = 0
        with _located(function), self._mapped(arguments) as numbers, _deep_recursion():
            values = [*map(_to_value, numbers, kinds)]
            yield [*map(_to_python, self._call(name, values, kinds, result_kinds), result_kinds)]

    @property
    def steps(self) -> int:
        """The number of ops in the blocks that the last call entered."""
        return self._machine.steps

    def address_of(self, symbol: str) -> int:
        if symbol not in self._symbols:
            raise InterpreterError(f"no symbol '{symbol}' is defined")
        return self._symbols[symbol].start

    def read(self, address: int, size: int) -> bytes:
        """Memory, for an external function or after a call. Undefined bytes are arbitrary."""
        with _located(None):
            return self._memory.read(address % (1 << self.pointer_bits), size)[0]

    def write(self, address: int, data: bytes) -> None:
        with _located(None):
            self._memory.write(address % (1 << self.pointer_bits), data)

    def _load_symbols(self, module: ModuleOp) -> None:
        for name, array in self._externals.items():
            if isinstance(array, np.ndarray):
                (extent,) = passing.extents_of([array])
                self._symbols[name] = self._map(f"'{name}'", extent)
        variables = [op for op in module.ops if isinstance(op, GlobalOp)]
        variables = [op for op in variables if op.linkage.data != "external"]
        for op in variables:
            name, size, align = op.sym_name.data, op.size.value.data, op.align.value.data
            with _located(op):
                self._symbols[name] = self._memory.allocate(f"'{name}'", size, align, zeroed=True)
        functions = [op.sym_name.data for op in module.ops if isinstance(op, FuncOp)]
        for name in (*functions, *self._externals):
            if name not in self._symbols:
                self._symbols[name] = code = self._memory.allocate(f"'{name}'", 0)
                self._machine.functions[code.start] = name
        for op in (op for op in module.ops if isinstance(op, SymbolOp)):
            name = op.sym_name.data
            if found := self._symbols.get(op.target.root_reference.data if op.target else name):
                self._symbols[name] = found
            elif op.may_be_null:
                self._symbols[name] = Buffer(f"'{name}'", 0, memoryview(b""))
        for op in variables:
            with _located(op):
                self._initialize(op)

    def _construct(self, module: ModuleOp) -> None:
        """Runs the constructors: those with a priority, from the lowest, and then the others."""
        tables = [
            (op.section.data, op) for op in module.ops if isinstance(op, GlobalOp) and op.section
        ]
        for section, op in sorted(tables, key=lambda it: (it[0] == CONSTRUCTORS, it[0])):
            for entry in op.relocations if section.startswith(CONSTRUCTORS) else ():
                self.call_raw(entry.symbol, *[0] * len(self.function(entry.symbol).args))

    def _initialize(self, op: GlobalOp) -> None:
        buffer = self._symbols[op.sym_name.data]
        self._memory.write(buffer.start, op.data)
        for offset, symbol, addend in op.relocations:
            size = self.pointer_bits // 8
            if symbol in self._symbols:
                address = (self._symbols[symbol].start + addend) % (1 << self.pointer_bits)
                self._memory.write(buffer.start + offset, address.to_bytes(size, "little"))
            else:
                self._memory.write(buffer.start + offset, bytes(size), b"\1" * size)
        buffer.writable = op.constant is None

    def _map(self, name: str, extent: passing.Extent) -> Buffer:
        buffer = self._memory.map(name, extent.data)
        buffer.writable = any(array.flags.writeable for array in extent.arrays)
        return buffer

    @contextmanager
    def _mapped(self, arguments: Sequence[Any]) -> Iterator[list[Any]]:
        """The arguments with addresses in place of arrays."""
        pointers = {k: p for k, p in enumerate(map(passing.as_pointer, arguments)) if p}
        numbers = [0 if argument is None else argument for argument in arguments]
        buffers: list[Buffer] = []
        try:
            for extent in passing.extents_of(pointer.array for pointer in pointers.values()):
                positions = [k for k, pointer in pointers.items() if extent.holds(pointer.array)]
                ordinal = list(pointers).index(positions[0]) + 1
                buffers.append(buffer := self._map(f"array {ordinal}", extent))
                for position in positions:
                    numbers[position] = buffer.start + pointers[position].host_address - extent.low
            yield numbers
        finally:
            for buffer in buffers:
                self._memory.release(buffer)

    def _call(
        self, name: str, values: Sequence[Value], kinds: Sequence[Kind], results: Sequence[Kind]
    ) -> Sequence[Value]:
        if (function := self._functions.get(name)) is None:
            return self._call_external(name, values, kinds, results)
        parameters = passing.parameter_kinds(function)
        if _layouts(kinds) != _layouts(parameters) or (
            results and _layouts(results) != _layouts(_result_kinds(function))
        ):
            raise Trap(f"does not match the type of '{name}'")
        if self._depth >= CALL_DEPTH_LIMIT:
            raise Trap(f"passes the interpreter's limit of {CALL_DEPTH_LIMIT} nested calls")
        if name not in self._runners:
            self._runners[name] = function_runner(function, self._machine)
        self._depth += 1
        try:
            return self._runners[name](values)
        finally:
            self._depth -= 1

    def _call_external(
        self, name: str, values: Sequence[Value], kinds: Sequence[Kind], results: Sequence[Kind]
    ) -> Sequence[Value]:
        if name not in self._externals and is_routine(name):
            arguments = [*zip(values, kinds)]
            return call_routine(name, arguments, results, self._memory, self._machine.vscale)
        external = (
            self._externals[name] if name in self._externals else self._printing.function(name)
        )
        if not callable(external):
            raise Trap(f"needs '{name}', which is defined outside the module")
        if any(kind.is_vector for kind in (*kinds, *results)):
            raise Trap(f"cannot exchange vectors with '{name}', which is outside the module")
        numbers = [to_number(defined(v, f"gives '{name}'"), k) for v, k in zip(values, kinds)]
        returned: Any = _apply(external, name, numbers)
        several = (
            returned if isinstance(returned, tuple) else () if returned is None else [returned]
        )
        if len(several) < len(results):
            raise Trap(f"needs {len(results)} results, but '{name}' gave {len(several)}")
        return [*map(to_lane, several, results)]


def _to_value(given: Any, kind: Kind) -> Value:
    return [to_lane(lane, kind) for lane in given] if kind.is_vector else to_lane(given, kind)


def _to_python(value: Value, kind: Kind) -> Any:
    if not kind.is_vector:
        return to_number(value, kind)
    return [to_number(defined(lane, "returns"), kind) for lane in value]


def _apply(external: External, name: str, numbers: Sequence[Number]) -> Any:
    try:
        return external(*numbers)
    except (TypeError, ValueError, AttributeError) as error:
        raise Trap(f"does not match the type of '{name}': {error}") from error


def _layouts(kinds: Iterable[Kind]) -> list[object]:
    """Kinds without the difference between pointers and integers, which legalization drops."""
    return [(kind.is_float, kind.bits, kind.lanes) for kind in kinds]


def _result_kinds(function: FuncOp) -> list[Kind]:
    kinds = [kind_of_type(type) for type in function.function_type.outputs]
    if None in kinds:
        raise InterpreterError("cannot run a function with such results; import it first", function)
    return [kind for kind in kinds if kind is not None]


def _pointer_bits(module: ModuleOp) -> int:
    """The width of the first address in the module."""
    for op in module.walk():
        if isinstance(op, Primitive):
            if op.opcode in (*opcodes.LOADS, *opcodes.STORES):
                return kind_of(op.address).bits
            if op.opcode in (opcodes.AddressOf, opcodes.Alloca, opcodes.DynamicAlloca):
                return op.kind.bits
        types = op.function_type.inputs if isinstance(op, FuncOp) else op.result_types
        for kind in map(kind_of_type, types):
            if kind is not None and kind.is_pointer:
                return kind.bits
    return 64


@contextmanager
def _located(op: Operation | None) -> Iterator[None]:
    try:
        yield
    except Trap as trap:
        raise InterpreterError(f"{op.name if op else 'the caller'} {trap}", op) from None


@contextmanager
def _deep_recursion() -> Iterator[None]:
    """Calls between Python functions use no C stack, so a high limit is safe."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _PYTHON_DEPTH))
    try:
        yield
    except RecursionError:
        raise Trap("nests its calls and regions too deeply for the interpreter") from None
    finally:
        sys.setrecursionlimit(before)
