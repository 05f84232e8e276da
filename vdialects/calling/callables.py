"""Functions of a source file as Python callables on NumPy arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Protocol

from vdialects import compiling
from vdialects.calling.fitting import require_fit
from vdialects.calling.native import load_functions
from vdialects.calling.shapes import Shapes
from vdialects.calling.signatures import Imported, Signature
from vdialects.diagnostics import ArgumentError, Remark, suggestion
from vdialects.interpreter import Argument, Interpreter
from vdialects.toolchain.platforms import platform_of
from vdialects.toolchain.tools import MissingTool


class _Runner(Protocol):
    def run(self, arguments: tuple[Argument, ...]) -> Sequence[Any]: ...

    def run_again(self, arguments: tuple[Argument, ...]) -> Sequence[Any] | None:
        """Runs only if it knows that the arguments would pass the checks."""


class Function:
    """Takes a number or a NumPy array for each parameter of the source, by position or by name.

    Arrays change in place. It returns None, the result, or a tuple of several.
    """

    def __init__(
        self, signature: Signature, shapes: Shapes, pointer_bits: int, runner: _Runner
    ) -> None:
        self._signature, self._pointer_bits, self._runner = signature, pointer_bits, runner
        self._shapes, self.__name__ = shapes, signature.name

    def __repr__(self) -> str:
        names = ", ".join(parameter.label for parameter in self._signature.parameters)
        return f"<vdialects function {self.__name__}({names})>"

    def __call__(self, *arguments: Argument, **named: Argument) -> Any:
        values = self._in_order(arguments, named) if named else arguments
        if (results := self._runner.run_again(values)) is None:
            values = self._in_order(arguments, named)
            require_fit(self._signature, self._shapes, values, self._pointer_bits)
            results = self._runner.run(values)
        return tuple(results) if len(results) > 1 else results[0] if results else None

    def _in_order(
        self, given: Sequence[Argument], named: Mapping[str, Argument]
    ) -> tuple[Argument, ...]:
        parameters = self._signature.parameters
        rest = [parameter.label for parameter in parameters[len(given) :]]
        for name in named:
            if name not in rest:
                problem = f"{self.__name__} has no parameter '{name}' that is still open"
                raise self._error(problem + suggestion(name, rest))
        if (count := len(given) + len(named)) != len(parameters):
            takes = f"{len(parameters)} argument{'s' * (len(parameters) != 1)}"
            raise self._error(f"{self.__name__} takes {takes}, not {count}")
        return (*given, *(named[name] for name in rest))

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
        # Python finds these much faster than it comes to `__getattr__`.
        taken = dir(self)
        vars(self).update((name, it) for name, it in functions.items() if name not in taken)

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
    imported: Imported,
    runners: Callable[[Sequence[Signature], Shapes], Sequence[_Runner]],
    remarks: tuple[Remark, ...],
) -> Library:
    signatures, bits = [*map(imported.signature, imported.entries)], imported.target.pointer_bits
    shapes, obstacles = Shapes(imported), {it.name: it.obstacle for it in signatures if it.obstacle}
    usable = [each for each in signatures if each.name not in obstacles]
    pairs = zip(usable, runners(usable, shapes))
    functions = {it.name: Function(it, shapes, bits, runner) for it, runner in pairs}
    return Library(functions, remarks, obstacles)


class _Interpreted:
    def __init__(self, interpreter: Interpreter, signature: Signature) -> None:
        self._interpreter, self._signature = interpreter, signature

    def run(self, arguments: tuple[Argument, ...]) -> Sequence[Any]:
        results = self._interpreter.call_as(self._signature.function, *arguments)
        return self._signature.as_declared(results)

    def run_again(self, arguments: tuple[Argument, ...]) -> None:
        return None


def interpreted(imported: Imported, vector_bits: int | None) -> Library:
    """The scalar code, or with `vector_bits` the code as vectorized for the target."""
    target = imported.target
    compiled = imported.compile(compiling.LAST_GENERIC_STAGE) if vector_bits else None
    vscale = max((vector_bits or 0) // target.vscale_bits, 1)
    module = compiled.module if compiled else imported.module
    interpreter = Interpreter(module, vscale=vscale, pointer_bits=target.pointer_bits)

    def runners(signatures: Sequence[Signature], shapes: Shapes) -> list[_Runner]:
        return [_Interpreted(interpreter, each) for each in signatures]

    return _library(imported, runners, compiled.remarks if compiled else ())


def loaded(imported: Imported) -> Library:
    platform = platform_of(imported.target.name, imported.features)
    if not platform.runs_on_host:
        problem = f"this processor cannot run {platform.instructions} code; use the target 'native'"
        raise MissingTool(problem)
    compiled = imported.compile(is_library=True)
    return _library(imported, partial(load_functions, imported, compiled.module), compiled.remarks)
