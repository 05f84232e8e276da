"""Whether the arguments of a call suit the function, as far as can be told before it runs.

Loaded code remembers the calls that passed. So a check may look only at what `stub.c` puts in a
key: types, shapes, strides, flags, alignments and the lengths of integers. `looks_at_value`,
`looks_at_contents` and `must_be_apart` say where one needs more.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations
from math import prod

import numpy as np

from vdialects.calling.records import accepted_elements, is_open_ended, records_problem
from vdialects.calling.shapes import Shapes
from vdialects.calling.signatures import Parameter, Signature
from vdialects.diagnostics import ArgumentError
from vdialects.frontend.c import types
from vdialects.frontend.c.prototypes import Declared
from vdialects.interpreter import arguments as passing
from vdialects.interpreter.arguments import Argument, Array

_FIRST_PAGE = 4096
_NUMPY_ALIGNMENT = 16


def require_fit(
    signature: Signature, shapes: Shapes, values: Sequence[Argument], pointer_bits: int
) -> None:
    """Raises `ArgumentError`."""
    name, pairs = signature.name, list(zip(signature.parameters, values))

    def error(problem: str) -> ArgumentError:
        return ArgumentError(problem, signature.function)

    for parameter, value in pairs:
        if problem := _problem_with(parameter, value, pointer_bits):
            raise error(f"{_quoted(parameter)} of {name} {problem}")
    arrays = [(it, value) for it, value in pairs if isinstance(value, np.ndarray)]
    for (one, first), (other, second) in permutations(arrays, 2):
        if one.is_restrict and must_be_apart(one, other) and np.shares_memory(first, second):
            promise = f"{name} declares it restrict or noalias"
            raise error(f"{_quoted(one)} overlaps {_quoted(other)}, but {promise}")
    require_sizes(signature, shapes, values)


def require_sizes(signature: Signature, shapes: Shapes, values: Sequence[Argument]) -> None:
    """The part of `require_fit` that looks at several arguments, each of the right type."""
    name, pairs = signature.name, list(zip(signature.parameters, values))
    numbers = [int(it) if isinstance(it, int | np.integer) else None for it in values]
    for parameter, value in pairs:
        if parameter.declared and (problem := _length_problem(parameter.declared, value, numbers)):
            raise ArgumentError(f"{_quoted(parameter)} of {name} {problem}", signature.function)
    if problem := shapes.problem_with(name, values):
        raise ArgumentError(f"the arguments of {name} do not fit {problem}", signature.function)


def must_be_apart(one: Parameter, other: Parameter) -> bool:
    is_promised = (one.is_restrict or other.is_restrict) and (one.is_written or other.is_written)
    return is_promised and one.is_array and other.is_array


def looks_at_value(signature: Signature, shapes: Shapes, parameter: Parameter) -> bool:
    """For an array, that is its place in the one that it is a view of."""
    if parameter.is_array:
        return parameter.memref is not None and parameter.memref.offset is None
    has_lengths = any(it.declared and _has_lengths(it.declared) for it in signature.parameters)
    is_length = has_lengths and parameter.kind.is_integer
    return is_length or shapes.reads(signature.name, parameter.values[0].index)


def looks_at_contents(parameter: Parameter) -> bool:
    declared = parameter.declared
    is_list = declared is not None and isinstance(declared.innermost, types.Pointer)
    return parameter.is_array and is_list and not parameter.is_written


def _has_lengths(declared: Declared) -> bool:
    return declared.is_static or len(declared.lengths) > 1


def _quoted(parameter: Parameter) -> str:
    return f"'{parameter.name}'" if parameter.name else parameter.label


def _problem_with(parameter: Parameter, value: Argument, pointer_bits: int) -> str | None:
    kind, declared = parameter.kind, parameter.declared
    if not parameter.is_array:
        if value is None or isinstance(value, np.ndarray):
            return f"needs a number of type {kind}, not {'None' if value is None else 'an array'}"
        problem = passing.problem_with(value, kind, pointer_bits)
        if problem is None and declared and kind.is_integer and isinstance(value, int | np.integer):
            wrap = kind.unsigned if declared.unsigned else kind.signed
            sign = "an unsigned" if declared.unsigned else "a signed"
            return None if wrap(int(value)) == value else f"is {value}, which is not {sign} {kind}"
        return problem
    if not isinstance(value, np.ndarray):
        is_null = value is None and parameter.memref is None
        return None if is_null else f"needs a NumPy array, not {type(value).__name__}"
    if parameter.is_written and not value.flags.writeable:
        return "is written to, but the array is read-only"
    if not value.flags.aligned:
        return "needs an array whose elements are aligned"
    if parameter.memref:
        return parameter.memref.problem_with(value, pointer_bits)
    return pointee_problem(parameter, value)


def pointee_problem(parameter: Parameter, array: Array) -> str | None:
    """What keeps an array from being what a pointer points to."""
    if array.dtype.hasobject:
        return "cannot hold Python objects"
    declared, problem = parameter.declared, None
    match type := declared.innermost if declared else None:
        case types.FunctionType():
            problem = "points to a function, which no array is"
        case types.Pointer():
            problem = _addresses_problem(parameter, type, array)
        case types.Record() if not type.layout.problem:
            problem = records_problem(type, array.dtype) or _storage_problem(type, array)
        case types.Integer() | types.Floating() if not type.is_wide:
            accepted, given = accepted_elements(type), array.dtype
            is_complex = accepted[0].kind == "f" and given == np.result_type(accepted[0], "c8")
            is_text = given.kind == "S" and np.dtype("S1") in accepted
            if not (given in accepted or is_text or is_complex):
                problem = f"needs elements of type {accepted[0]}, not {given}"
        case _:
            pass
    return problem or (None if array.flags.c_contiguous else "needs a contiguous array")


def _addresses_problem(parameter: Parameter, type: types.Pointer, array: Array) -> str | None:
    assert parameter.declared is not None
    accepted, rank = accepted_elements(type), len(parameter.declared.lengths)
    needs = f"points to pointers, so it needs a list of addresses of type {accepted[0]}"
    if array.dtype not in accepted or array.ndim > rank:
        return f"{needs}, not {array.dtype} in the shape {[*array.shape]}"
    small = array[(array != 0) & (array < _FIRST_PAGE)]
    return f"{needs}, but {small[0]} is none" if small.size and not parameter.is_written else None


def _storage_problem(record: types.Record, array: Array) -> str | None:
    if array.size and array.ctypes.data % (align := min(record.align, _NUMPY_ALIGNMENT)):
        return f"needs an array that is aligned to {align} bytes"
    if is_open_ended(record):
        is_whole = array.nbytes >= record.size
    else:
        is_whole = array.nbytes % (record.size or 1) == 0
    return None if is_whole else f"needs records of {record.size} bytes, not {array.nbytes} in all"


def _length_problem(
    declared: Declared, value: Argument, numbers: Sequence[int | None]
) -> str | None:
    """Only `static` makes the first length of an array parameter a promise."""
    if not isinstance(value, np.ndarray):
        return "is declared with [static], so it cannot be null" if declared.is_static else None
    if not _has_lengths(declared):
        return None
    lengths = [length(numbers) for length in declared.lengths]
    if value.ndim == len(lengths) and value.itemsize == declared.element_bytes:
        for axis, (wanted, size) in enumerate(zip(lengths, value.shape)):
            if axis and wanted not in (None, size):
                return f"needs {wanted} elements along axis {axis}, not {size}"
    known = [length for length in lengths if length is not None]
    if declared.is_static and known == lengths and (size := declared.element_bytes):
        count = value.nbytes // size
        return (
            f"needs at least {prod(known)} elements, not {count}" if count < prod(known) else None
        )
    return None
