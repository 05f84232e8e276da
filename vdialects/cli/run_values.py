"""The arguments and results of `vdc run`, as text."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from xdsl.ir import SSAValue

from vdialects.calling.fitting import pointee_problem
from vdialects.calling.signatures import Parameter, Signature
from vdialects.diagnostics import suggestion
from vdialects.dialects import opcodes, vloop
from vdialects.dialects.kinds import Kind, bf16, f16, f32, f64, i1, integer, kind_of_type
from vdialects.dialects.primitive import Primitive
from vdialects.frontend.c.types import Integer, Record
from vdialects.interpreter import arguments as passing
from vdialects.interpreter.arguments import Argument, Array, MemRef
from vdialects.interpreter.interpreter import MEMORY_LIMIT
from vdialects.interpreter.results import source_results
from vdialects.interpreter.values import Number, to_lane

_ELEMENTS = {"f16": f16, "bf16": bf16, "f32": f32, "f64": f64, "i1": i1} | {
    f"{sign}{bits}": integer(bits) for sign in "iu" for bits in (8, 16, 32, 64)
}
_WORDS = {"true": True, "false": False}
_FILLINGS = ("zeros", "ones", "ramp", "random")
_MOST_DIMENSIONS = 32
_ACCESSES = (*opcodes.LOADS, *opcodes.STORES)


class _Malformed(Exception):
    """Says what is wrong with an argument, as the rest of a sentence about it."""


def parse_arguments(
    signature: Signature, texts: Sequence[str], pointer_bits: int, seed: int
) -> list[Argument]:
    """One value for each of the source's parameters."""
    passing.check_count(signature.function, len(signature.parameters), len(texts))
    values: list[Argument] = []
    for parameter, text in zip(signature.parameters, map(str.strip, texts)):
        arrays = _Arrays(pointer_bits, np.random.default_rng([seed, parameter.position]))
        try:
            if memref := parameter.memref:
                values.append(_laid_out(arrays.make(text, memref.element), memref))
            elif parameter.kind.is_vector:
                values.append(
                    [_number(word, parameter.kind.element) for word in _split_list(text)[1]]
                )
            elif parameter.is_array:
                values.append(_pointed_to(text, parameter, arrays))
            else:
                values.append(_number(text, parameter.kind))
        except _Malformed as problem:
            position = parameter.position
            raise passing.wrong_argument(signature.function, position, str(problem)) from None
    return values


class _Arrays(NamedTuple):
    pointer_bits: int
    random: np.random.Generator

    def make(self, text: str, element: Kind, unsigned: bool = False) -> Array:
        if text.endswith(".npy"):
            return _loaded(text)
        if not text[:1].isalpha() or text in (*_WORDS, "inf", "nan"):
            return _array(text, element, self.pointer_bits, unsigned)
        filling, _, rest = text.partition(":")
        if filling not in _FILLINGS:
            kinds = f"a list, a .npy file or one of {', '.join(f'{it}:N' for it in _FILLINGS)}"
            raise _Malformed(f"needs {kinds}, not '{text}'{suggestion(filling, _FILLINGS)}")
        sizes, _, bounds = rest.partition(":")
        if not re.fullmatch(rf"[0-9]{{1,18}}(x[0-9]{{1,18}}){{0,{_MOST_DIMENSIONS - 1}}}", sizes):
            raise _Malformed(f"needs a shape, as in {filling}:100 or {filling}:4x8")
        if bounds and filling != "random":
            raise _Malformed("has a range, which only random data takes")
        shape, dtype = [*map(int, sizes.split("x"))], passing.dtype_of(element, self.pointer_bits)
        dtype = np.dtype(f"u{dtype.itemsize}") if unsigned and dtype.kind == "i" else dtype
        if math.prod(size or 1 for size in shape) * dtype.itemsize > MEMORY_LIMIT:
            raise _Malformed(f"would pass the limit of {MEMORY_LIMIT} bytes")
        dtype = np.dtype("f4") if element is bf16 else dtype
        if filling == "random":
            array = self._random(shape, dtype, bounds)
        elif filling == "ramp":
            array = np.arange(math.prod(shape)).astype(dtype).reshape(shape)
        else:
            array = np.full(shape, filling == "ones", dtype)
        return _as_bf16(array) if element is bf16 else array

    def _random(self, shape: list[int], dtype: np.dtype[Any], bounds: str) -> Array:
        usual = {"f": "-1..1", "i": "-100..100", "u": "0..200", "b": "0..1"}[dtype.kind]
        try:
            low, high = map(float if dtype.kind == "f" else int, (bounds or usual).split(".."))
            if dtype.kind != "f":
                return self.random.integers(int(low), int(high), shape, dtype, endpoint=True)
            with np.errstate(all="ignore"):
                return self.random.uniform(low, high, shape).astype(dtype)
        except (ValueError, OverflowError):
            raise _Malformed(f"needs a range of {dtype} such as {usual}, not '{bounds}'") from None


def _loaded(path: str) -> Array:
    try:
        # Mapping it checks the size that its header claims before any memory is taken.
        mapped = np.lib.format.open_memmap(path, "r")
    except OSError as error:
        raise _Malformed(f"cannot be read from {path}: {error.strerror}") from None
    except Exception:  # NumPy's reader of headers fails in many ways.
        raise _Malformed(f"names {path}, which is no whole .npy file of numbers") from None
    return np.array(mapped, mapped.dtype.newbyteorder("="), order="C")


def _number(text: str, kind: Kind) -> Number:
    try:
        if kind.is_float:
            return to_lane(float(text), kind)
        number = _WORDS[text] if text in _WORDS else int(text, 16 if "x" in text else 10)
    except ValueError:
        wanted = "a number" if kind.is_float else "an integer"
        raise _Malformed(f"needs {wanted}, not '{text}'") from None
    if number not in (kind.signed(number), kind.unsigned(number)):
        raise _Malformed(f"has {text}, which does not fit {kind}")
    return number


def _as_bf16(numbers: Array) -> Array:
    patterns = [bf16.unsigned(bf16.encode(float(number))) for number in numbers.flat]
    return np.array(patterns, passing.BF16_BITS).reshape(numbers.shape)


def _array(text: str, element: Kind, pointer_bits: int, unsigned: bool = False) -> Array:
    """Integers are unsigned if asked for, or if one of them is too large to be signed."""
    element = element.with_bits(pointer_bits) if element.portable else element
    shape, words = _split_list(text)
    numbers = [_number(word, element) for word in words]
    dtype = passing.dtype_of(element, pointer_bits)
    if element is bf16:
        return _as_bf16(np.array(numbers).reshape(shape))
    if dtype.kind == "i":
        unsigned = unsigned or any(number > element.signed(int(number)) for number in numbers)
        wrap = element.unsigned if unsigned else element.signed
        numbers = [wrap(int(number)) for number in numbers]
        dtype = np.dtype(f"u{dtype.itemsize}") if unsigned else dtype
    return np.array(numbers, dtype).reshape(shape)


def _split_list(text: str) -> tuple[tuple[int, ...], list[str]]:
    """The shape of a nested list, and its elements in order."""
    tokens = re.findall(r"[\[\],]|[^\[\],\s]+", text)[::-1]
    words: list[str] = []

    def take() -> str:
        if not tokens:
            raise _Malformed("ends too early: write a list as '[1, 2, 3]', with the quotes")
        return tokens.pop()

    def item(depth: int) -> tuple[int, ...]:
        if (token := take()) in (",", "]"):
            raise _Malformed(f"needs an element before '{token}'")
        if token != "[":
            words.append(token)
            return ()
        if depth == _MOST_DIMENSIONS:
            raise _Malformed(f"nests more than {_MOST_DIMENSIONS} lists")
        shapes: list[tuple[int, ...]] = []
        while tokens[-1:] != ["]"]:
            if shapes and (token := take()) != ",":
                raise _Malformed(f"needs a comma before '{token}'")
            shapes.append(item(depth + 1))
        take()
        if len(set(shapes)) > 1:
            raise _Malformed("has rows of different lengths")
        return len(shapes), *(shapes[0] if shapes else ())

    shape = item(0)
    if tokens:
        raise _Malformed(f"has '{tokens[-1]}' after its end")
    return shape, words


def _laid_out(array: Array, memref: MemRef) -> Array:
    """A copy of `array` with the strides that the memref's type asks for."""
    inner = () if array.dtype.kind == "c" else memref.cell.sizes
    if array.size == 0:
        rest = (*memref.shape, *inner)[array.ndim :]
        array = array.reshape(*array.shape, *(size or 0 for size in rest))
    if memref.strides is None or array.shape[len(memref.strides) :] != inner or array.size == 0:
        return array
    declared = [stride and stride * math.prod(inner) for stride in memref.strides]
    declared += (math.prod(inner[axis + 1 :]) for axis in range(len(inner)))
    if len(declared) != array.ndim:
        return array
    strides = [stride or 0 for stride in declared]
    span = 1 + sum(abs(stride) * (size - 1) for stride, size in zip(strides, array.shape))
    for axis in reversed(range(array.ndim)):
        if declared[axis] is None:
            span += -span % math.prod(inner)
            strides[axis], span = span, span * array.shape[axis]
    if span * array.itemsize > MEMORY_LIMIT:
        raise _Malformed(f"would span more than the limit of {MEMORY_LIMIT} bytes")
    start = -sum(min(stride, 0) * (size - 1) for stride, size in zip(strides, array.shape))
    in_bytes = [stride * array.itemsize for stride in strides]
    backing = np.zeros(span, array.dtype)
    view: Array = np.ndarray(array.shape, array.dtype, backing, start * array.itemsize, in_bytes)
    view[...] = array
    return view


def _pointed_to(text: str, parameter: Parameter, arrays: _Arrays) -> Array | None:
    if text == "null":
        return None
    is_file, declared = text.endswith(".npy"), parameter.declared
    array = judged = _loaded(text) if is_file else _typed_out(text, parameter, arrays)
    if not is_file and declared and isinstance(declared.innermost, Record | Integer):
        # Text has no way to spell records, and gives integers the sign that they need.
        is_alike = array.dtype.kind in "iu" and declared.element is integer(8 * array.itemsize)
        if is_alike:
            return array
        judged = array if declared.element else array.reshape(-1).view(np.uint8)
    if problem := pointee_problem(parameter, judged):
        raise _Malformed(problem)
    return array


def _typed_out(text: str, parameter: Parameter, arrays: _Arrays) -> Array:
    typed = re.fullmatch(r"(\w+):\s*([\[a-z].*)", text, re.DOTALL)
    if not (typed or text.startswith("[") or text[:1].isalpha()):
        raise _Malformed(f"needs a list or null, not '{text}'")
    if typed:
        if (name := typed[1]) not in _ELEMENTS:
            raise _Malformed(f"names the type '{name}'; the types are {', '.join(_ELEMENTS)}")
        return arrays.make(typed[2], _ELEMENTS[name], unsigned=name[0] == "u")
    if parameter.declared and parameter.declared.element:
        return arrays.make(text, parameter.declared.element, parameter.declared.unsigned)
    if len(accessed := _accessed_kinds(parameter.values[0])) != 1:
        raise _Malformed("needs the type of its elements, as in 'f32:[1, 2]' or 'u8:[1, 2]'")
    return arrays.make(text, accessed.pop())


def _accessed_kinds(pointer: SSAValue) -> set[Kind]:
    """What the function itself loads and stores through addresses made from `pointer`."""
    kinds, seen, pending = set[Kind](), {pointer}, [pointer]
    while pending:
        for use in pending.pop().uses:
            user, derived = use.operation, list[SSAValue]()
            if isinstance(user, vloop.LoopBase):
                inits = zip((*user.operands[:1], *user.inits), (*user.body.args[:1], *user.carried))
                derived = [inside for init, inside in inits if init is user.operands[use.index]]
            elif not isinstance(user, Primitive):
                continue
            elif user.opcode in (opcodes.PtrAdd, opcodes.Select):
                derived = [user.result]
            elif user.opcode in _ACCESSES and use.index == user.address_position:
                kinds.add(user.kind.element.with_bits(8 * user.memory_bytes))
            pending += set(derived) - seen
            seen.update(derived)
    return kinds


def show_array(array: Any) -> str:
    if isinstance(array, np.ndarray) and array.dtype.metadata == passing.BF16_BITS.metadata:
        array = (array.astype("u4") << 16).view("f4")
    if np.iscomplexobj(array):
        array = np.stack([array.real, array.imag], axis=-1)
    if isinstance(array, np.void):
        return str(array)
    if np.ndim(array):
        return f"[{', '.join(map(show_array, array))}]"
    return str(np.asarray(array)[()]).lower()


def _show_lanes(lanes: Sequence[Number], kind: Kind) -> str:
    return f"[{', '.join(_show_number(lane, kind) for lane in lanes)}]"


def _show_number(number: Number, kind: Kind) -> str:
    if kind.is_float:
        return show_array(
            np.array(number, "f4" if kind.element is bf16 else f"f{kind.element_bytes}")
        )
    return hex(int(number)) if kind.is_pointer else str(number).lower()


def show_results(signature: Signature, results: Sequence[Any]) -> list[str]:
    types = signature.function.function_type.outputs.data
    kinds = [kind_of_type(types[first]) for first, _ in source_results(signature.function)]
    declared = results if signature.has_vectors else signature.as_declared(results)
    lines: list[str] = []
    for position, (result, kind) in enumerate(zip(declared, kinds), 1):
        assert kind is not None
        if isinstance(result, np.ndarray):
            text = show_array(result)
        else:
            text = (_show_lanes if kind.is_vector else _show_number)(result, kind)
        lines.append(f"result{f' {position}' if len(results) > 1 else ''} = {text}")
    return lines
