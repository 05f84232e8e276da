"""Calls the functions of a lit test of selection, so that what it expects is known to be right."""

import re
from itertools import count

import numpy as np
from harness import Call
from harness_ir import printed
from instances import random_data
from witnesses import WILDNESS, Setting
from xdsl.dialects.builtin import IndexType

from vdialects import api
from vdialects.dialects import opcodes as o
from vdialects.dialects.functions import definitions
from vdialects.dialects.kinds import i8, i32, kind_of_type
from vdialects.dialects.primitive import Primitive
from vdialects.interpreter import Pointer

_ELEMENTS = 1024


def offer_lit_test(search, path):
    """A test of single passes is left out, since its input is no whole program."""
    text = path.read_text()
    if not (run := re.search(r"vd-compile\{(.*)\}", text)):
        return
    options = dict(word.split("=") for word in run[1].split())
    features = tuple(options["features"].split(",")) if "features" in options else ()
    setting = Setting(options["target"], features, int(options.get("vector_bits", 0)) or None)
    # The files of a target are linked together.
    module = api.read_source(text.replace("@", f"@{path.stem}_"), path.name, setting.options)
    callers = [_Caller(function, setting) for function in definitions(module)]
    text = printed(module).rstrip().removesuffix("}") + "".join(it.text for it in callers) + "}"
    calls = [call for caller in callers for call in caller.calls()]
    whole = api.read_source(text, path.name, setting.options)
    search.offer(setting, whole, lambda: calls, is_required=True)


class _Caller:
    """Loads a function's arguments from arrays, calls it, and stores its result."""

    def __init__(self, function, setting):
        self.name, self._word = f"call_{function.sym_name.data}", setting.machine.convention.word
        self._ops = [op for op in function.walk() if isinstance(op, Primitive)]
        self._parameters, self._kinds, self._lines, self._numbers = [], [], [], count()
        type = function.function_type
        call = f"func.call @{function.sym_name.data}({', '.join(map(self._given, type.inputs))})"
        if type.outputs:
            self._keep(self._add(f"{call} : {type}"), *type.outputs)
        else:
            self._lines.append(f"{call} : {type}")
        body = "\n".join([*self._lines, "func.return"])
        self.text = f"func.func @{self.name}({', '.join(self._parameters)}) {{\n{body}\n}}\n"

    def calls(self):
        """Large counts and special floats would make the results of some ops a matter of choice."""
        is_exact = not any(
            op.opcode is o.ChooseCount or op.flags & o.FAST_MATH_FLAGS for op in self._ops
        )
        random = np.random.default_rng(1)

        def array(kind, wildness):
            data = random_data(kind or i32, _ELEMENTS, random, random.random() < wildness)
            return Pointer(data, data.nbytes // 2) if kind else data

        for wildness in WILDNESS if is_exact else [0]:
            yield Call(self.name, *(array(kind, wildness) for kind in self._kinds))

    def _add(self, op):
        self._lines.append(f"%v{(number := next(self._numbers))} = {op}")
        return f"%v{number}"

    def _parameter(self, element, type="!vloop.ptr"):
        self._kinds.append(element)
        self._parameters.append(f"%p{len(self._kinds)}: {type}")
        return f"%p{len(self._kinds)}"

    def _in_memory(self, type):
        """Its dialect, its type in memory, and a new array for it."""
        kind = self._word if isinstance(type, IndexType) else kind_of_type(type)
        stored = kind.with_bits(8) if kind.bits == 1 else kind
        dialect, place = "svec" if kind.is_vector else "vloop", self._parameter(stored.element)
        return dialect, stored.type if kind.bits == 1 else type, place

    def _given(self, type):
        if (kind := kind_of_type(type)) is None:
            return self._parameter(None, type)
        if kind.is_pointer:
            accessed = (op.kind.element for op in self._ops if op.opcode in o.ACCESSES)
            return self._parameter(next((it for it in accessed if it.bits > 1), i8), type)
        dialect, stored, place = self._in_memory(type)
        value = self._add(f"{dialect}.load {place} : {stored}")
        return value if stored == type else self._add(f"{dialect}.trunc {value} : {type}")

    def _keep(self, value, type):
        dialect, stored, place = self._in_memory(type)
        value = value if stored == type else self._add(f"{dialect}.zext {value} : {stored}")
        self._lines.append(f"{dialect}.store {value}, {place}")
