"""Functions of a source file as Python callables on NumPy arrays."""

from __future__ import annotations

import ctypes
import ctypes.util
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from vdialects import compiling
from vdialects.calling.fitting import require_fit
from vdialects.calling.ownership import allocation_fields, free_blocks
from vdialects.calling.shapes import Shapes
from vdialects.calling.signatures import Imported, Signature, assembly_exporting, passed
from vdialects.diagnostics import ArgumentError, CompileError, Remark, suggestion
from vdialects.dialects.kinds import Kind
from vdialects.interpreter import Argument, Interpreter
from vdialects.interpreter import arguments as passing
from vdialects.interpreter.results import with_arrays
from vdialects.toolchain.platforms import platform_of
from vdialects.toolchain.program import assemble
from vdialects.toolchain.tools import MissingTool, ToolError, run_tool, scratch_folder

_Runner = Callable[[Sequence[Argument]], Sequence[int | float]]


class Function:
    """Takes a number or a NumPy array for each parameter of the source, by position or by name.

    Arrays change in place. It returns None, the result, or a tuple of several.
    """

    def __init__(
        self, signature: Signature, shapes: Shapes, pointer_bits: int, run: _Runner
    ) -> None:
        self._signature, self._pointer_bits, self._run = signature, pointer_bits, run
        self._shapes, self.__name__ = shapes, signature.name

    def __repr__(self) -> str:
        names = ", ".join(parameter.label for parameter in self._signature.parameters)
        return f"<vdialects function {self.__name__}({names})>"

    def __call__(self, *arguments: Argument, **named: Argument) -> Any:
        values = self._in_order(arguments, named)
        require_fit(self._signature, self._shapes, values, self._pointer_bits)
        results = self._signature.as_declared(self._run(values))
        return tuple(results) if len(results) > 1 else results[0] if results else None

    def _in_order(self, given: Sequence[Argument], named: Mapping[str, Argument]) -> list[Argument]:
        parameters = self._signature.parameters
        rest = [parameter.label for parameter in parameters[len(given) :]]
        for name in named:
            if name not in rest:
                problem = f"{self.__name__} has no parameter '{name}' that is still open"
                raise self._error(problem + suggestion(name, rest))
        if (count := len(given) + len(named)) != len(parameters):
            takes = f"{len(parameters)} argument{'s' * (len(parameters) != 1)}"
            raise self._error(f"{self.__name__} takes {takes}, not {count}")
        return [*given, *(named[name] for name in rest)]

    def _error(self, message: str) -> ArgumentError:
        return ArgumentError(message, self._signature.function)


class Library(Mapping[str, Function]):
    """The public functions of a file, as `library.name` or `library["name"]`."""

    def __init__(
        self,
        functions: Mapping[str, Function],
        remarks: tuple[Remark, ...],
        obstacles: Mapping[str, str],
    ) -> None:
        self._functions, self.remarks, self._obstacles = functions, remarks, obstacles

    def __getitem__(self, name: str) -> Function:
        if name in self._obstacles:
            raise KeyError(f"Python cannot call '{name}', which {self._obstacles[name]}")
        if name not in self._functions:
            raise KeyError(f"there is no function '{name}'{suggestion(name, self._functions)}")
        return self._functions[name]

    def __getattr__(self, name: str) -> Function:
        if name.startswith("__") or name in ("_functions", "_obstacles"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._functions)

    def __len__(self) -> int:
        return len(self._functions)


def _library(
    imported: Imported, runner: Callable[[Signature], _Runner], remarks: tuple[Remark, ...]
) -> Library:
    signatures, bits = [*map(imported.signature, imported.entries)], imported.target.pointer_bits
    shapes, obstacles = Shapes(imported), {it.name: it.obstacle for it in signatures if it.obstacle}
    usable = (each for each in signatures if each.name not in obstacles)
    functions = {it.name: Function(it, shapes, bits, runner(it)) for it in usable}
    return Library(functions, remarks, obstacles)


def interpreted(imported: Imported, vector_bits: int | None) -> Library:
    """The scalar code, or with `vector_bits` the code as vectorized for the target."""
    target = imported.target
    compiled = imported.compile(compiling.LAST_GENERIC_STAGE) if vector_bits else None
    vscale = max((vector_bits or 0) // target.vscale_bits, 1)
    module = compiled.module if compiled else imported.module
    interpreter = Interpreter(module, vscale=vscale, pointer_bits=target.pointer_bits)

    def runner(signature: Signature) -> _Runner:
        return lambda arguments: interpreter.call_as(signature.function, *arguments)

    return _library(imported, runner, compiled.remarks if compiled else ())


def loaded(imported: Imported) -> Library:
    platform = platform_of(imported.target.name)
    if not platform.runs_on_host:
        problem = f"this processor cannot run {platform.target} code; use the target 'native'"
        raise MissingTool(problem)
    compiled = imported.compile()
    code = assemble(platform, assembly_exporting(compiled.module, imported.entries))
    with scratch_folder() as folder:
        (folder / "code.o").write_bytes(code)
        # Without -Bsymbolic, a call to a function named `index` would go to the C library's.
        run_tool([platform.linker(), "-shared", "-Bsymbolic", "code.o", "-o", "code.so"], folder)
        try:
            if imported.outside_calls():
                ctypes.CDLL(ctypes.util.find_library("m"), ctypes.RTLD_GLOBAL)
            shared = ctypes.CDLL(str(folder / "code.so"))
        except OSError as error:
            reason = str(error).removeprefix(f"{folder / 'code.so'}: ")
            raise ToolError(f"cannot load the code of {imported.name}: {reason}") from None
    return _library(imported, lambda each: _native(shared, each, imported), compiled.remarks)


def _native(shared: ctypes.CDLL, signature: Signature, imported: Imported) -> _Runner:
    function, entry = signature.function, shared[signature.name]
    pointer_bits, owned = (
        imported.target.pointer_bits,
        allocation_fields(function, imported.origins),
    )
    inputs = passed(function.function_type.inputs, function.arg_attrs)
    types = [_ctype(each.kind, each.extension == "unsigned") for each in inputs]
    outputs = [_ctype(each.kind, each.extension == "unsigned") for each in signature.results]
    fields = [(f"r{k}", type) for k, type in enumerate(outputs)]
    record = type("Results", (ctypes.Structure,), {"_fields_": fields})
    entry.argtypes = [ctypes.POINTER(record)] * (len(outputs) > 1) + types
    entry.restype = outputs[0] if len(outputs) == 1 else None

    def plain(value: Argument) -> object:
        if pointer := passing.as_pointer(value):
            return pointer.host_address
        return value.item() if isinstance(value, np.generic) else 0 if value is None else value

    def run(arguments: Sequence[Argument]) -> Sequence[int | float]:
        expanded = passing.expand_memrefs(function, arguments, pointer_bits)
        values = map(plain, expanded)
        if len(outputs) < 2:
            return [entry(*values)][: len(outputs)]
        entry(results := record(), *values)
        flat = [getattr(results, name) for name, _ in fields]
        try:
            return with_arrays(function, flat, ctypes.string_at, pointer_bits)
        finally:
            free_blocks({flat[field] for field in owned}, expanded)

    return run


def _ctype(kind: Kind, unsigned: bool) -> Any:
    if kind.is_float and kind.bits < 32:
        raise CompileError(f"Python cannot pass a single {kind}; pass an array of them")
    if kind.is_float:
        return ctypes.c_float if kind.bits == 32 else ctypes.c_double
    is_unsigned = unsigned or kind.is_pointer or kind.bits == 1
    return getattr(ctypes, f"c_{'u' * is_unsigned}int{max(kind.bits, 8)}")
