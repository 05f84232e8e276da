"""Calls with their own copies of their data, what they should do, and how to tell if they did."""

import numpy as np

from vdialects.calling.invocations import freeze
from vdialects.interpreter import Interpreter, InterpreterError, Pointer
from vdialects.interpreter.arguments import BF16_BITS
from vdialects.toolchain.driver import Address, Crash, Outcome


class Call:
    """A function's name and its arguments, as `Interpreter.call` takes them."""

    def __init__(self, function, *arguments):
        self.function, self.arguments = function, arguments

    def __str__(self):
        def shown(value):
            if isinstance(value, Pointer):
                return f"{shown(value.array)}+{value.offset}"
            if isinstance(value, np.ndarray) and value.dtype.names:
                return f"struct{list(value.shape)}"
            if isinstance(value, np.ndarray):
                return f"{value.dtype}{list(value.shape)}"
            return str(value)

        return f"{self.function}({', '.join(map(shown, self.arguments))})"


def _freeze(call, function, pointer_bits):
    """The call as plain data, and an element type for each of its buffers."""
    invocation, extents = freeze(function, call.arguments, pointer_bits)
    assert not any(it.kind.is_pointer for it in invocation.results), "return an offset instead"
    dtypes = [{array.dtype for array in extent.arrays} for extent in extents]
    return invocation, [types.pop() if len(types) == 1 else np.dtype("u1") for types in dtypes]


class Reference:
    """Calls, and what the scalar code in `module` makes of them."""

    def __init__(self, module, calls, pointer_bits, externals=None, expected=None):
        """`expected` is that of a reference for the same calls, which saves running them."""
        assert calls, "nothing would be checked"
        self.calls, self._options = calls, {"pointer_bits": pointer_bits, "externals": externals}
        function = Interpreter(module, **self._options).function
        frozen = [_freeze(call, function(call.function), pointer_bits) for call in calls]
        self.invocations, self._dtypes = zip(*frozen)
        self.expected = expected or list(self.interpret(module))
        for call, outcome in zip(calls, self.expected):
            assert isinstance(outcome, Outcome), f"the source is undefined for {call}: {outcome}"

    def interpret(self, module, **options):
        """An `Outcome` or an `InterpreterError` for each call."""
        interpreter = Interpreter(module, **self._options, **options)
        for call in self.invocations:
            arrays = [np.frombuffer(buffer.data, np.uint8).copy() for buffer in call.buffers]
            values = [
                Pointer(arrays[value.buffer], value.offset) if isinstance(value, Address) else value
                for value in call.arguments
            ]
            try:
                results = interpreter.call_raw(call.function, *values)
            except InterpreterError as error:
                yield error
            else:
                yield Outcome(tuple(results), tuple(array.tobytes() for array in arrays))

    def differences(self, outcomes):
        """For each function that went wrong, a line about its first wrong call."""
        problems = {}
        for call, expected, dtypes in zip(self.calls, self.expected, self._dtypes):
            try:
                problem = _difference(expected, next(outcomes), dtypes)
            except Crash as crash:
                return problems | {call.function: f"{call} did not return: {crash}"}
            if problem:
                problems.setdefault(call.function, f"{call}: {problem}")
        return problems


def _difference(expected, actual, dtypes):
    if not isinstance(actual, Outcome):
        return str(actual)
    if not actual.margins_intact:
        return "it wrote outside its arrays"
    if [*map(_exactly, actual.results)] != [*map(_exactly, expected.results)]:
        return f"it returned {list(actual.results)}, not {list(expected.results)}"
    for number, (wanted, got, dtype) in enumerate(zip(expected.buffers, actual.buffers, dtypes), 1):
        if wanted == got:
            continue
        dtype = dtype if len(got) % dtype.itemsize == 0 else np.dtype("u1")
        for offset in range(0, len(got), dtype.itemsize):
            old, new = (data[offset : offset + dtype.itemsize] for data in (wanted, got))
            if old != new and _without_nan_payloads(old, dtype) != _without_nan_payloads(
                new, dtype
            ):
                old, new = (np.frombuffer(data, dtype)[0] for data in (old, new))
                return f"element {offset // dtype.itemsize} of array {number} is {new}, not {old}"
    return None


def _exactly(number):
    """Tells -0.0 from 0.0, and no NaN from another."""
    return repr(number) if isinstance(number, float) else int(number)


def _without_nan_payloads(data, dtype):
    element = np.frombuffer(bytearray(data), dtype)
    if dtype.metadata == BF16_BITS.metadata:
        element = (element.astype("u4") << 16).view("f4")
    for field in [element[name] for name in dtype.names] if dtype.names else [element]:
        if field.dtype.kind == "f":
            field[np.isnan(field)] = np.nan
    return element.tobytes()
