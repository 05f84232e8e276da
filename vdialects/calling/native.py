"""Loads compiled functions into this process, and calls them through `stub.c`."""

from __future__ import annotations

import ctypes
import ctypes.util
import struct
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from xdsl.dialects.builtin import ModuleOp

from vdialects import compiling
from vdialects.calling.fitting import looks_at_contents, looks_at_value, must_be_apart
from vdialects.calling.ownership import allocation_fields, free_blocks
from vdialects.calling.shapes import Shapes
from vdialects.calling.signatures import Imported, Signature, assembly_exporting
from vdialects.calling.thunks import thunk_name, thunks_for
from vdialects.interpreter.arguments import Argument, as_pointer, expand_memrefs
from vdialects.interpreter.results import source_results, with_arrays
from vdialects.toolchain.driver import Passed
from vdialects.toolchain.platforms import platform_of
from vdialects.toolchain.program import assemble
from vdialects.toolchain.tools import ToolError, run_tool, scratch_folder
from vdialects.transforms.target.registry import ancestor_of

_POINTER_BITS = 64
_ARRAY, _INTEGER, _FLOAT = range(3)
_MOST_PARAMETERS = 63
"""In a call that is remembered, since a word has a bit for each."""
_MOST_PLANS = 1024
_NUMPY_AXES = 64
_METH_O = 8


class NativeFunction:
    """`run` takes arguments that were checked. `run_again` gives None unless their like were."""

    def __init__(
        self, signature: Signature, thunk: int, imported: Imported, shapes: Shapes
    ) -> None:
        self._signature, self._stub = signature, _stub(ancestor_of(imported.target.name))
        self._plans, self._types = dict[bytes, bytes](), dict[bytes, object]()
        parameters, results = signature.parameters, signature.results
        self._remembers = len(parameters) <= _MOST_PARAMETERS and not any(
            map(looks_at_contents, parameters)
        )
        self._slots = max(len(signature.function.args), len(results))
        words = [thunk, id(self._plans), id(None), id(np.ndarray)]
        words += [self._slots, len(results), len(parameters)]
        for each in parameters:
            role = _ARRAY if each.is_array else _FLOAT if each.kind.is_float else _INTEGER
            earlier = parameters[: each.position] if self._remembers else ()
            rivals = sum(1 << it.position for it in earlier if must_be_apart(it, each))
            words += [role, each.values[0].index, looks_at_value(signature, shapes, each), rivals]
        self._record = _packed(words)
        self._run_again = self._stub.bound_to(self._record)
        self._unpack = struct.Struct("".join(_code(signature, it) for it in results)).unpack
        self._gives_arrays = any(memref for _, memref in source_results(signature.function))
        self._owned = allocation_fields(signature.function, imported.origins)

    def run_again(self, arguments: tuple[Argument, ...]) -> Sequence[Any] | None:
        if (words := self._run_again(arguments)) is None:
            return None
        return self._with_arrays(words, arguments) if self._gives_arrays else self._unpack(words)

    def run(self, arguments: tuple[Argument, ...]) -> Sequence[Any]:
        plan = self._plan(arguments)
        if self._remembers and (key := self._stub.key_of(self._record, arguments)):
            if len(self._plans) >= _MOST_PLANS:
                self._plans.clear()
                self._types.clear()
            # A key holds the addresses of types, which no others may get.
            self._types[key] = [(type(it), getattr(it, "dtype", None)) for it in arguments]
            self._plans[key] = plan
        plain = tuple(it.item() if isinstance(it, np.generic) else it for it in arguments)
        return self._with_arrays(self._stub.run(self._record, plain, plan, True), arguments)

    def _plan(self, arguments: Sequence[Argument]) -> bytes:
        """The bytes that each array reaches and what goes in the slots, less its own address."""
        extents, slots = list[int](), [0] * self._slots
        expanded = expand_memrefs(self._signature.function, arguments, _POINTER_BITS)
        for parameter, given in zip(self._signature.parameters, arguments):
            if not isinstance(given, np.ndarray):
                extents += (0, 0)
                continue
            extents += (it - given.ctypes.data for it in byte_bounds(given))
            for value in parameter.values:
                start = as_pointer(part := expanded[value.index])
                slots[value.index] = start.offset if start else part  # pyright: ignore
        return _packed([*extents, *slots])

    def _with_arrays(self, words: bytes, arguments: Sequence[Argument]) -> Sequence[Any]:
        function, flat = self._signature.function, self._unpack(words)
        try:
            return with_arrays(function, flat, ctypes.string_at, _POINTER_BITS)
        finally:
            if self._owned:
                expanded = expand_memrefs(function, arguments, _POINTER_BITS)
                free_blocks({flat[field] for field in self._owned}, expanded)


def _packed(words: Sequence[int]) -> bytes:
    return struct.pack(f"{len(words)}q", *words)


def _code(signature: Signature, result: Passed) -> str:
    """How `struct` reads its word."""
    if result.kind.is_float:
        return "d"
    return "?7x" if result.kind.bits == 1 else "Q" if signature.is_unsigned(result) else "q"


def load_functions(
    imported: Imported, final: ModuleOp, signatures: Sequence[Signature], shapes: Shapes
) -> list[NativeFunction]:
    target = imported.target.name
    thunks = compiling.compile_module(thunks_for(signatures), compiling.Options(target))
    if imported.outside_calls():
        ctypes.CDLL(ctypes.util.find_library("m"), ctypes.RTLD_GLOBAL)
    code = [assembly_exporting(final, imported.entries), thunks.assembly or ""]
    shared = _linked(code, target, imported.name, ctypes.CDLL)
    return [
        NativeFunction(each, _address(shared[thunk_name(k)]), imported, shapes)
        for k, each in enumerate(signatures)
    ]


def _address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def _linked(assemblies: Sequence[str], target: str, name: str, loader: type[ctypes.CDLL]) -> Any:
    platform = platform_of(target)
    with scratch_folder() as folder:
        objects = [f"{number}.o" for number in range(len(assemblies))]
        for file, assembly in zip(objects, assemblies):
            (folder / file).write_bytes(assemble(platform, assembly))
        # Without -Bsymbolic, a call to a function named `index` would go to the C library's.
        run_tool([platform.linker(), "-shared", "-Bsymbolic", *objects, "-o", "code.so"], folder)
        try:
            return loader(str(folder / "code.so"))
        except OSError as error:
            reason = str(error).removeprefix(f"{folder / 'code.so'}: ")
            raise ToolError(f"cannot load the code of {name}: {reason}") from None


class _Stub:
    """The functions of `stub.c`."""

    def __init__(self, target: str) -> None:
        defines = (f"OBJECT_BYTES={object.__basicsize__}", f"MOST_AXES={_NUMPY_AXES}")
        options = compiling.Options(target, defines=defines, vectorize="never", optimize="size")
        source = files("vdialects.calling").joinpath("stub.c").read_bytes()
        assembly = compiling.compile_source(source, "stub.c", options).assembly or ""
        shared, anything = _linked([assembly], target, "stub.c", ctypes.PyDLL), ctypes.py_object
        self.key_of = ctypes.PYFUNCTYPE(anything, ctypes.c_char_p, anything)(("key_of", shared))
        types = (ctypes.c_char_p, anything, anything, ctypes.c_long)
        self.run = ctypes.PYFUNCTYPE(anything, *types)(("run", shared))
        name = _address(ctypes.c_char_p(b"run_again"))
        self._method = (ctypes.c_void_p * 4)(name, _address(shared.run_again), _METH_O, None)

    def bound_to(self, record: bytes) -> Callable[[tuple[Argument, ...]], bytes | None]:
        """`run_again` as a built-in function, which Python calls ten times faster than ctypes."""
        anything, pointer = ctypes.py_object, ctypes.c_void_p
        make = ctypes.PYFUNCTYPE(anything, pointer, anything, pointer)
        return make(("PyCFunction_NewEx", ctypes.pythonapi))(self._method, record, None)


_stub = cache(_Stub)
