"""The reference interpreter, which defines what `vloop`, `svec`, `hwloop` and `gmir` mean.

    x = numpy.arange(8, dtype=numpy.float32)
    results = Interpreter(module, vscale=2).call("scale", 0.5, x)

The names here are public. The modules of this package are internal.
"""

from vdialects.interpreter import hardware_loops as hardware_loops
from vdialects.interpreter.arguments import Argument, Pointer
from vdialects.interpreter.counts import CountPolicy, LargestCounts, UnevenCounts
from vdialects.interpreter.interpreter import Interpreter
from vdialects.interpreter.values import InterpreterError
from vdialects.interpreter.xdsl_functions import register_dialects

__all__ = [
    "Argument",
    "CountPolicy",
    "Interpreter",
    "InterpreterError",
    "LargestCounts",
    "Pointer",
    "UnevenCounts",
    "register_dialects",
]
