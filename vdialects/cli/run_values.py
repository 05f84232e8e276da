"""The arguments and results of `vdc run`, as text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from xdsl.dialects.func import FuncOp
from xdsl.ir import SSAValue

from vdialects.dialects import opcodes, vloop
from vdialects.dialects.functions import ZERO_EXTEND
from vdialects.dialects.kinds import Kind, f32, f64, i1, integer, kind_of_type
from vdialects.dialects.primitive import Primitive
from vdialects.interpreter import arguments as passing
from vdialects.interpreter.arguments import Argument, Array, MemRef
from vdialects.interpreter.interpreter import MEMORY_LIMIT
from vdialects.interpreter.values import Number, to_lane

_ELEMENTS = {"f32": f32, "f64": f64, "i1": i1} | {
    f"{sign}{bits}": integer(bits) for sign in "iu" for bits in (8, 16, 32, 64)
}
_WORDS = {"true": True, "false": False}
_MOST_DIMENSIONS = 32
_ACCESSES = (*opcodes.LOADS, *opcodes.STORES)


class _Malformed(Exception):
    """Says what is wrong with an argument, as the rest of a sentence about it."""


def parse_arguments(
    function: FuncOp, texts: Sequence[str], pointer_bits: int
) -> list[tuple[str, Argument]]:
    """The name and the value of each of the source's arguments."""
    parameters = passing.source_parameters(function)
    passing.check_count(function, len(parameters), len(texts))
    named: list[tuple[str, Argument]] = []
    first = 0
    for position, (parameter, text) in enumerate(zip(parameters, texts)):
        value = function.args[first]
        first += parameter.argument_count if isinstance(parameter, MemRef) else 1
        try:
            if isinstance(parameter, MemRef):
                parsed = _laid_out(_array(text, parameter.element, pointer_bits), parameter)
            elif parameter.is_pointer:
                parsed = _pointed_to(text.strip(), value, pointer_bits)
            else:
                parsed = _number(text.strip(), parameter)
        except _Malformed as problem:
            raise passing.wrong_argument(function, position, str(problem)) from None
        is_named = value.name_hint not in (None, "arg")
        named.append((f"{value.name_hint}" if is_named else f"argument {position + 1}", parsed))
    return named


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


def _array(text: str, element: Kind, pointer_bits: int, unsigned: bool = False) -> Array:
    """Integers are unsigned if asked for, or if one of them is too large to be signed."""
    element = element.with_bits(pointer_bits) if element.portable else element
    shape, words = _split_list(text)
    numbers = [_number(word, element) for word in words]
    dtype = passing.dtype_of(element, pointer_bits)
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
    if array.size == 0:
        array = array.reshape(*array.shape, *(size or 0 for size in memref.shape[array.ndim :]))
    if memref.strides is None or len(memref.strides) != array.ndim or array.size == 0:
        return array
    strides = [stride or 0 for stride in memref.strides]
    span = 1 + sum(abs(stride) * (size - 1) for stride, size in zip(strides, array.shape))
    for axis in reversed(range(array.ndim)):
        if memref.strides[axis] is None:
            strides[axis], span = span, span * array.shape[axis]
    if span * array.itemsize > MEMORY_LIMIT:
        raise _Malformed(f"would span more than the limit of {MEMORY_LIMIT} bytes")
    start = -sum(min(stride, 0) * (size - 1) for stride, size in zip(strides, array.shape))
    in_bytes = [stride * array.itemsize for stride in strides]
    backing = np.zeros(span, array.dtype)
    view: Array = np.ndarray(array.shape, array.dtype, backing, start * array.itemsize, in_bytes)
    view[...] = array
    return view


def _pointed_to(text: str, pointer: SSAValue, pointer_bits: int) -> Array | None:
    if text == "null":
        return None
    name, _, elements = text.rpartition(":")
    if not elements.lstrip().startswith("["):
        raise _Malformed(f"needs a list or null, not '{text}'")
    if name:
        if name not in _ELEMENTS:
            raise _Malformed(f"names the type '{name}'; the types are {', '.join(_ELEMENTS)}")
        return _array(elements, _ELEMENTS[name], pointer_bits, unsigned=name[0] == "u")
    if len(accessed := _accessed_kinds(pointer)) != 1:
        raise _Malformed("needs the type of its elements, as in 'f32:[1, 2]' or 'u8:[1, 2]'")
    return _array(elements, accessed.pop(), pointer_bits)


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
    if np.ndim(array):
        return f"[{', '.join(map(show_array, array))}]"
    return str(np.asarray(array)[()]).lower()


def show_results(function: FuncOp, results: Sequence[Number]) -> list[str]:
    lines: list[str] = []
    for position, (type, result) in enumerate(zip(function.function_type.outputs, results)):
        kind = kind_of_type(type)
        assert kind is not None
        if kind.is_float:
            text = show_array(np.array(result, f"f{kind.element_bytes}"))
        elif kind.is_pointer:
            text = hex(kind.unsigned(int(result)))
        elif kind is i1:
            text = show_array(bool(int(result) & 1))
        else:
            is_unsigned = (
                function.res_attrs and ZERO_EXTEND in function.res_attrs.data[position].data
            )
            text = str((kind.unsigned if is_unsigned else kind.signed)(int(result)))
        lines.append(f"result{f' {position + 1}' if len(results) > 1 else ''} = {text}")
    return lines
