"""A source file after import, and what its functions take and give."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, ModuleOp, StringAttr
from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute, BlockArgument

from vdialects import compiling
from vdialects.c_format import PRINTING_FUNCTIONS
from vdialects.calling.linking import follow_aliases, settle_threads
from vdialects.calling.origins import Origins
from vdialects.diagnostics import CompileError, suggestion
from vdialects.dialects.calls import CallBase
from vdialects.dialects.data import VISIBILITY, GlobalOp, SymbolOp
from vdialects.dialects.functions import CPU, NO_ALIAS, SIGN_EXTEND, ZERO_EXTEND, argument_attribute
from vdialects.dialects.kinds import Kind, kind_of, kind_of_type
from vdialects.dialects.opcodes import AddressOf
from vdialects.dialects.passing import VARIADIC, Passing
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.upstream import WRAPPER
from vdialects.frontend.c.prototypes import Declared, Prototype
from vdialects.frontend.c.source_file import SourceFile
from vdialects.interpreter.arguments import MemRef, source_parameters
from vdialects.interpreter.results import source_results
from vdialects.toolchain.driver import Passed
from vdialects.transforms.passes import features_of, target_of
from vdialects.transforms.target.registry import NATIVE


@dataclass(frozen=True)
class Parameter:
    """A parameter as the source has it."""

    name: str | None
    position: int
    values: Sequence[BlockArgument]
    """The arguments that stand for it in the IR: several for a memref."""
    memref: MemRef | None
    declared: Declared | None
    """Only C declares more than the IR shows."""
    is_written: bool

    @property
    def label(self) -> str:
        return self.name or f"argument {self.position + 1}"

    @property
    def kind(self) -> Kind:
        return kind_of(self.values[0])

    @property
    def is_array(self) -> bool:
        return self.memref is not None or self.kind.is_pointer

    @property
    def is_restrict(self) -> bool:
        return argument_attribute(self.values[0], NO_ALIAS) is not None

    @property
    def is_unsigned(self) -> bool:
        is_marked = argument_attribute(self.values[0], ZERO_EXTEND) is not None
        return self.declared.unsigned if self.declared else is_marked


@dataclass(frozen=True)
class Signature:
    function: FuncOp
    parameters: tuple[Parameter, ...]
    prototype: Prototype | None

    @property
    def name(self) -> str:
        return self.function.sym_name.data

    @property
    def results(self) -> tuple[Passed, ...]:
        return passed(self.function.function_type.outputs, self.function.res_attrs)

    @property
    def has_vectors(self) -> bool:
        type = self.function.function_type
        return any(it and it.is_vector for it in map(kind_of_type, (*type.inputs, *type.outputs)))

    @property
    def obstacle(self) -> str | None:
        """Why no test program and no Python code can call it."""
        if Passing.is_on(self.function) or (self.prototype and self.prototype.passes_aggregates):
            return "takes or gives a struct, a union, or a complex or wide number by value"
        if VARIADIC in self.function.attributes:
            return "is variadic"
        return "takes or gives vectors" if self.has_vectors else None

    @property
    def declared_results(self) -> list[Passed]:
        """One for each result of the source: for a memref, the first field of its descriptor."""
        return [self.results[first] for first, _ in source_results(self.function)]

    def is_unsigned(self, result: Passed) -> bool:
        is_declared = self.prototype is not None and self.prototype.result.unsigned
        return result.kind.is_pointer or result.extension == "unsigned" or is_declared

    def as_declared(self, results: Sequence[Any]) -> list[Any]:
        """Makes integers unsigned where the source says that they are."""

        def read(result: Passed, number: Any) -> Any:
            if result.kind.is_float or isinstance(number, np.ndarray):
                return number
            if result.kind.bits == 1:
                return bool(int(number) & 1)
            kind = result.kind
            return (kind.unsigned if self.is_unsigned(result) else kind.signed)(int(number))

        return [*map(read, self.declared_results, results)]


def passed(
    types: Iterable[Attribute], attributes: ArrayAttr[DictionaryAttr] | None
) -> tuple[Passed, ...]:
    marks = attributes.data if attributes else ()

    def one(position: int, type: Attribute) -> Passed:
        given = marks[position].data if position < len(marks) else {}
        if (kind := kind_of_type(type)) is None or kind.is_vector:
            raise CompileError(f"a value of type {type} cannot be passed from outside")
        if SIGN_EXTEND in given:
            return Passed(kind, "signed")
        return Passed(kind, "unsigned" if ZERO_EXTEND in given else None)

    return tuple(one(position, type) for position, type in enumerate(types))


def is_public(function: FuncOp) -> bool:
    return not function.sym_visibility or function.sym_visibility.data == "public"


class Imported:
    """`module` is the scalar code, which is the measure of all that is made from it."""

    def __init__(
        self, file: SourceFile, name: str, options: compiling.Options, *, runs_here: bool = False
    ) -> None:
        """Code that `runs_here` is tuned for this machine, unless a core is named."""
        if runs_here and not (options.cpu or options.tune) and CPU not in file.module.attributes:
            options = replace(options, tune=NATIVE)
        self.name, self.options, self.file = name, replace(options, stop_after=None), file
        importing = replace(options, stop_after="import")
        self.module = compiling.compile_module(compiling.copy_module(file.module), importing).module
        follow_aliases(self.module)
        self.target, self.features = target_of(self.module), features_of(self.module)
        self.origins = Origins(self.module)

    @staticmethod
    def read(
        source: bytes | str | ModuleOp,
        name: str,
        options: compiling.Options,
        *,
        runs_here: bool = False,
    ) -> Imported:
        if isinstance(source, ModuleOp):
            compiling.verify_module(source)
            return Imported(SourceFile(source), name, options, runs_here=runs_here)
        return Imported(
            compiling.read_file(source, name, options), name, options, runs_here=runs_here
        )

    def compile(
        self,
        stop_after: str | None = None,
        after_stage: compiling.StageHook | None = None,
        *,
        is_library: bool = False,
    ) -> compiling.Result:
        options = replace(self.options, stop_after=stop_after)
        settle_threads(module := compiling.copy_module(self.file.module), is_library)
        return compiling.compile_module(module, options, after_stage)

    @cached_property
    def entries(self) -> list[str]:
        """The public functions of the source, or all if none is."""
        made = self.origins.functions.items()
        functions = {name: it for name, it in made if WRAPPER not in it.attributes}
        return [name for name in functions if is_public(functions[name])] or list(functions)

    @cached_property
    def variables(self) -> dict[str, GlobalOp]:
        return {op.sym_name.data: op for op in self.module.ops if isinstance(op, GlobalOp)}

    @cached_property
    def absent(self) -> set[str]:
        """The weak references, which nothing defines for a test."""
        ops = (op for op in self.module.ops if isinstance(op, SymbolOp))
        return {op.sym_name.data for op in ops if op.may_be_null}

    def chosen_function(self) -> str:
        """The one that the options name, or else the only one."""
        if self.options.function is not None:
            return self.options.function
        if not self.entries:
            raise CompileError(f"{self.name} defines no function")
        if len(self.entries) > 1:
            raise CompileError(f"choose a function with --function: {', '.join(self.entries)}")
        return self.entries[0]

    def signature(self, name: str) -> Signature:
        if (function := self.origins.functions.get(name)) is None:
            hint = suggestion(name, self.origins.functions)
            raise CompileError(f"{self.name} defines no function '{name}'{hint}")
        prototype, parameters, first = self.file.prototypes.get(name), list[Parameter](), 0
        if prototype and prototype.passes_aggregates:
            return Signature(function, (), prototype)
        for position, type in enumerate(source_parameters(function)):
            memref = type if isinstance(type, MemRef) else None
            values = function.args[first : first + (memref.argument_count if memref else 1)]
            first += len(values)
            declared = prototype.parameters[position] if prototype else None
            hint = None if values[0].name_hint == "arg" else values[0].name_hint
            named = declared.name if declared else hint
            is_written = values[0] in self.origins.written
            parameters.append(Parameter(named, position, values, memref, declared, is_written))
        return Signature(function, tuple(parameters), prototype)

    def outside_calls(self) -> dict[str, CallBase]:
        """One call of each function that the module does not define."""
        ops = (op for ops in self.origins.ops.values() for op in ops if isinstance(op, CallBase))
        known = {"", *self.origins.functions, *self.absent}
        return {op.symbol: op for op in ops if op.symbol not in known}

    @cached_property
    def printers(self) -> set[str]:
        """The C library's printing functions that it calls, if it ignores all of their results."""
        ops = (op for ops in self.origins.ops.values() for op in ops if isinstance(op, CallBase))
        calls = [op for op in ops if op.callee and op.symbol in PRINTING_FUNCTIONS]
        is_used = any(result.first_use for op in calls for result in op.results)
        return set() if is_used else {op.symbol for op in calls} - self.origins.functions.keys()

    def symbols_used_by(self, name: str) -> list[str]:
        """Those whose address the function or its callees take."""
        ops = (op for op in self.origins.run_by(name) if isinstance(op, Primitive))
        return list(dict.fromkeys(op.symbol for op in ops if op.opcode is AddressOf))


def assembly_exporting(final: ModuleOp, names: Iterable[str]) -> str:
    """The same instructions, but other files can reach these symbols even if they are private."""
    from vdialects.transforms.machine.emit.emit import emit_assembly

    for op in _named(final, set(names)):
        op.attributes.pop(VISIBILITY, None)
        if isinstance(op, FuncOp):
            op.sym_visibility = None
        elif op.linkage.data == "private":
            op.linkage = StringAttr("public")
    return emit_assembly(final)


def _named(module: ModuleOp, names: set[str]) -> Iterator[FuncOp | GlobalOp]:
    symbols = (op for op in module.ops if isinstance(op, FuncOp | GlobalOp))
    return (op for op in symbols if op.sym_name.data in names)
