"""The functions of the C library that a program may call without defining them."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from vdialects.dialects.kinds import f32, f64
from vdialects.interpreter import floats
from vdialects.interpreter.memory import Buffer, Memory
from vdialects.interpreter.values import Trap

External = Callable[..., Any]

_NAMED_ALIKE = "sin cos tan sinh cosh tanh exp exp2 expm1 log log2 log10 log1p cbrt hypot fmod"
_UFUNCS: dict[str, External] = {
    **{name: getattr(np, name) for name in _NAMED_ALIKE.split()},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan", "tan2")},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sinh", "cosh", "tanh")},
    "pow": np.power,
    "ldexp": np.ldexp,
}


def _quietly(ufunc: External, *numbers: float) -> float:
    with np.errstate(all="ignore"):
        return float(ufunc(*numbers))


_MATH: dict[str, External] = {
    **{name: partial(_quietly, ufunc) for name, ufunc in _UFUNCS.items()},
    "erf": math.erf,
    "erfc": math.erfc,
    "sqrt": floats.square_root,
    "fabs": abs,
    "copysign": math.copysign,
    "fmin": floats.min_number,
    "fmax": floats.max_number,
    "floor": floats.floor,
    "ceil": floats.ceil,
    "trunc": floats.truncate,
    "round": floats.round_away,
    **dict.fromkeys(("roundeven", "rint", "nearbyint"), floats.round_even),
}
# The `f` forms compute in double, and the call rounds the result.
LIBM: dict[str, External] = {
    **{name + suffix: function for name, function in _MATH.items() for suffix in ("", "f")},
    "fma": partial(floats.fma, kind=f64),
    "fmaf": partial(floats.fma, kind=f32),
}


class MemoryFunctions:
    """The functions of <stdlib.h> and <string.h>, on one address space."""

    NAMES = ("malloc", "calloc", "aligned_alloc", "free", "memcpy", "memmove", "memset")

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._blocks: dict[int, Buffer] = {}

    def _unsigned(self, number: int) -> int:
        return number % (1 << self._memory.pointer_bits)

    def _allocate(self, size: int, align: int = 1, zeroed: bool = False) -> int:
        block = self._memory.allocate("a heap block", size, align, zeroed=zeroed)
        self._blocks[block.start] = block
        return block.start

    def malloc(self, size: int) -> int:
        return self._allocate(self._unsigned(size))

    def calloc(self, count: int, size: int) -> int:
        return self._allocate(self._unsigned(count) * self._unsigned(size), zeroed=True)

    def aligned_alloc(self, align: int, size: int) -> int:
        if align < 1 or align.bit_count() != 1:
            raise Trap(f"asks for an alignment of {align}, which is no power of two")
        return self._allocate(self._unsigned(size), align)

    def free(self, address: int) -> None:
        if (block := self._blocks.pop(self._unsigned(address), None)) is not None:
            self._memory.release(block)
        elif address:
            raise Trap(f"frees {self._unsigned(address):#x}, which is no live heap block")

    def free_if_allocated(self, address: int) -> None:
        if self._unsigned(address) in self._blocks:
            self.free(address)

    def memmove(self, to: int, source: int, size: int) -> int:
        if size:
            contents = self._memory.read(self._unsigned(source), self._unsigned(size))
            self._memory.write(self._unsigned(to), *contents)
        return to

    def memcpy(self, to: int, source: int, size: int) -> int:
        # Compilers copy a struct onto itself with memcpy, so an exact overlap is allowed.
        if 0 < abs(self._unsigned(to) - self._unsigned(source)) < size:
            raise Trap("gives memcpy ranges that overlap")
        return self.memmove(to, source, size)

    def memset(self, to: int, byte: int, size: int) -> int:
        if size:
            self._memory.check(self._unsigned(to), self._unsigned(size))
            self._memory.write(self._unsigned(to), bytes([byte & 0xFF]) * self._unsigned(size))
        return to
