"""From Python numbers and NumPy arrays to the arguments of a function."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import NDArray
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    AffineMapAttr,
    MemRefType,
    NoneAttr,
    StridedLayoutAttr,
)
from xdsl.dialects.func import FuncOp
from xdsl.ir.affine import AffineMap

from vdialects.dialects.functions import MEMREF, argument_attribute
from vdialects.dialects.kinds import Kind, kind_of_type
from vdialects.dialects.upstream_types import Cell, cell_of
from vdialects.interpreter.values import InterpreterError

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Pointer:
    """The address `offset` bytes from an array's first element. All of the array is in bounds."""

    array: Array
    offset: int = 0

    @property
    def host_address(self) -> int:
        return self.array.ctypes.data + self.offset


Argument = list[Any] | int | float | np.generic | Array | Pointer | None
"""None is the null pointer."""


BF16_BITS = np.dtype("u2", metadata={"holds": "bf16"})
"""NumPy has no bf16, so an array holds the bit patterns."""


def dtype_of(kind: Kind, pointer_bits: int) -> np.dtype[Any]:
    if kind.bits == 1:
        return np.dtype(np.bool_)
    if kind.truncated:
        return BF16_BITS
    size = pointer_bits // 8 if kind.portable else kind.element_bytes
    return np.dtype(f"{'f' if kind.is_float else 'i'}{size}")


@dataclass(frozen=True)
class MemRef:
    """A memref's type. None stands for what is dynamic."""

    cell: Cell
    shape: tuple[int | None, ...]
    offset: int | None
    strides: tuple[int | None, ...] | None
    """In elements. None for the whole: row after row, without gaps."""

    @staticmethod
    def of(type: MemRefType[Any], function: FuncOp) -> MemRef:
        shape = tuple(None if size == DYNAMIC_INDEX else size for size in type.get_shape())
        cell, layout = cell_of(type.element_type), type.layout
        if cell is not None and isinstance(layout, StridedLayoutAttr):
            return MemRef(cell, shape, layout.get_offset(), tuple(layout.get_strides()))
        is_identity = layout == AffineMapAttr(AffineMap.identity(len(shape)))
        if cell is not None and (isinstance(layout, NoneAttr) or is_identity):
            return MemRef(cell, shape, 0, None)
        raise InterpreterError(f"cannot pass an array as {type}", function)

    @property
    def element(self) -> Kind:
        """The kind of the scalars in its memory."""
        return self.cell.scalar

    def element_bytes(self, pointer_bits: int) -> int:
        if self.cell.is_scalable:
            raise InterpreterError(f"cannot pass an array of {self.cell.type}")
        return self.cell.scalars * dtype_of(self.element, pointer_bits).itemsize

    def _scalars(self, array: Array) -> Array:
        """The parts of a complex number, like the lanes of a vector, are more dimensions."""
        is_complex = self.cell.is_complex and array.dtype.kind == "c" and array.dtype.isnative
        return array[..., np.newaxis].view(f"f{array.itemsize // 2}") if is_complex else array

    @property
    def argument_count(self) -> int:
        return 1 + [*self.shape, self.offset, *(self.strides or ())].count(None)

    def problem_with(self, array: Array, pointer_bits: int) -> str | None:
        wanted, rank = dtype_of(self.element, pointer_bits), len(self.shape)
        array, shape = self._scalars(array), (*self.shape, *self.cell.sizes)
        unit = self.element_bytes(pointer_bits)
        if array.dtype not in (wanted, wanted.str.replace("i", "u")):
            return f"needs elements of type {wanted}, not {array.dtype}"
        if array.ndim != len(shape) or not _agree(shape, array.shape):
            return f"needs the shape {_listed(shape)}, not {_listed(array.shape)}"
        if self.strides is None:
            return None if array.flags.c_contiguous else "needs a contiguous array"
        has_gaps = array.size and not array[(*[0] * rank, ...)].flags.c_contiguous
        if has_gaps or any(stride % unit for stride in array.strides[:rank]):
            return "needs strides of whole elements"
        strides = [stride // unit for stride in array.strides[:rank]]
        relevant = [s if size > 1 else None for s, size in zip(self.strides, array.shape)]
        if array.size and not _agree(relevant, strides):
            return f"needs the strides {_listed(self.strides)}, not {_listed(strides)}"
        return None

    def expand(self, array: Array) -> list[Argument]:
        """A dynamic offset is the view's place in the array that it was taken from."""
        offset, rank = self.offset, len(self.shape)
        unit = self._scalars(array).itemsize * self.cell.scalars
        if offset is None:
            offset = (array.ctypes.data - _bounds(_owner(array))[0]) // unit
        actual = [*array.shape[:rank], offset, *(stride // unit for stride in array.strides[:rank])]
        declared = [*self.shape, self.offset, *(self.strides or ())]
        dynamic = [number for number, static in zip(actual, declared) if static is None]
        return [Pointer(array, -offset * unit), *dynamic]


def _agree(declared: Iterable[int | None], actual: Iterable[int]) -> bool:
    return all(static in (None, number) for static, number in zip(declared, actual))


def _listed(numbers: Iterable[int | None]) -> str:
    return f"[{', '.join('?' if number is None else str(number) for number in numbers)}]"


def parameter_kinds(function: FuncOp) -> list[Kind]:
    kinds: list[Kind] = []
    for type in function.body.blocks[0].arg_types:
        if (kind := kind_of_type(type)) is None:
            problem = "the interpreter runs code between import and instruction selection"
            raise InterpreterError(f"cannot pass a value of type {type}: {problem}", function)
        kinds.append(kind)
    return kinds


def source_parameters(function: FuncOp) -> list[Kind | MemRef]:
    """The parameters as the source had them, with each memref in one piece."""
    kinds, values = parameter_kinds(function), function.body.blocks[0].args
    parameters: list[Kind | MemRef] = []
    position = 0
    while position < len(kinds):
        if isinstance(type := argument_attribute(values[position], MEMREF), MemRefType):
            parameters.append(memref := MemRef.of(cast(MemRefType[Any], type), function))
            position += memref.argument_count
        else:
            parameters.append(kinds[position])
            position += 1
    return parameters


def check_count(function: FuncOp, wanted: int, given: int) -> None:
    if wanted != given:
        takes = f"{wanted} argument{'' if wanted == 1 else 's'}"
        raise InterpreterError(f"{function.sym_name.data} takes {takes}, not {given}", function)


def wrong_argument(function: FuncOp, position: int, problem: str) -> InterpreterError:
    name = function.sym_name.data
    return InterpreterError(f"argument {position + 1} of {name} {problem}", function)


def expand_memrefs(
    function: FuncOp, arguments: Sequence[Argument], pointer_bits: int
) -> list[Argument]:
    """One value for each of the IR's arguments, from one for each of the source's."""
    parameters = source_parameters(function)
    check_count(function, len(parameters), len(arguments))
    expanded: list[Argument] = []
    for position, (parameter, argument) in enumerate(zip(parameters, arguments)):
        if isinstance(parameter, Kind):
            if problem := problem_with(argument, parameter, pointer_bits):
                raise wrong_argument(function, position, problem)
            expanded.append(argument)
        elif not isinstance(argument, np.ndarray):
            raise wrong_argument(function, position, "needs an array")
        elif problem := parameter.problem_with(argument, pointer_bits):
            raise wrong_argument(function, position, problem)
        else:
            expanded += parameter.expand(argument)
    return expanded


def problem_with(argument: object, kind: Kind, pointer_bits: int) -> str | None:
    """What keeps `argument` from being a value of `kind`."""
    if kind.is_vector:
        if not isinstance(argument, list):
            return f"needs a list with a number for each lane of {kind}"
        lanes = cast(list[object], argument)
        if any(isinstance(lane, np.ndarray | Pointer | None) for lane in lanes):
            return "needs numbers in its lanes"
        problems = (problem_with(lane, kind.element, pointer_bits) for lane in lanes)
        return next(filter(None, problems), None)
    if isinstance(argument, np.ndarray | Pointer | None):
        # Legalization turns pointers into integers.
        if kind.is_float or kind.bits != pointer_bits:
            return f"needs a number of type {kind}, not an array"
        pointer = as_pointer(argument)
        return "cannot hold Python objects" if pointer and pointer.array.dtype.hasobject else None
    number = argument.item() if isinstance(argument, np.generic) else argument
    if kind.is_float:
        return None if isinstance(number, int | float) else f"needs a number, not {number!r}"
    if not isinstance(number, int):
        return f"needs {'an array' if kind.is_pointer else 'an integer'}, not {number!r}"
    fits = number in (kind.signed(number), kind.unsigned(number))
    return None if fits else f"is {number}, which does not fit {kind}"


def as_pointer(argument: object) -> Pointer | None:
    if isinstance(argument, np.ndarray):
        return Pointer(cast(Array, argument))
    return argument if isinstance(argument, Pointer) else None


@dataclass
class Extent:
    """The host memory from the first to the last byte of some views of one array."""

    low: int
    high: int
    arrays: list[Array] = field(default_factory=list[Array])

    @property
    def data(self) -> memoryview:
        """The bytes themselves, valid while `arrays` live."""
        return memoryview((ctypes.c_ubyte * (self.high - self.low)).from_address(self.low)).cast(
            "B"
        )

    def holds(self, array: Array) -> bool:
        return any(array is member for member in self.arrays)


def extents_of(arrays: Iterable[Array]) -> list[Extent]:
    """Groups the arrays that are views of the same memory, in the order of their first use."""
    arrays = list(arrays)
    extents: list[Extent] = []
    owned_until = 0
    for array in sorted(arrays, key=lambda array: _bounds(_owner(array))):
        (owner_low, owner_high), (low, high) = _bounds(_owner(array)), _bounds(array)
        if owner_low >= owned_until:
            extents.append(Extent(low, high))
        owned_until, last = max(owned_until, owner_high), extents[-1]
        last.low, last.high = min(last.low, low), max(last.high, high)
        last.arrays.append(array)
    return sorted(extents, key=lambda extent: [*map(extent.holds, arrays)].index(True))


def _bounds(array: Array) -> tuple[int, int]:
    return byte_bounds(array) if array.size else (array.ctypes.data, array.ctypes.data)


def _owner(array: Array) -> Array:
    link: object = array
    while (link := getattr(link, "base", None)) is not None:
        if isinstance(link, np.ndarray):
            array = cast(Array, link)
    return array
