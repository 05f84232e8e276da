"""Defines what a module only declares, alike for the interpreter and for a test program.

Libraries for other targets are rarely at hand, and would round differently from the interpreter's.
So a function on numbers becomes a simple one, which still shows a wrong argument or result.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from vdialects.calling.signatures import Imported
from vdialects.dialects.calls import CallBase
from vdialects.dialects.data import GlobalOp
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.interpreter.arguments import Array
from vdialects.interpreter.library import External
from vdialects.interpreter.printing import is_printer
from vdialects.interpreter.runtime import is_routine
from vdialects.interpreter.values import Trap
from vdialects.toolchain.driver import Passed, c_type, label
from vdialects.toolchain.printing import printing_in_c
from vdialects.toolchain.startup import LIBRARY_NAMES

_UNKNOWN_SIZE = 1 << 16
NEVER_RETURN = ("abort", "exit", "__assert_fail", "__assert_func")


def size_of(variable: GlobalOp) -> int:
    is_unknown = variable.linkage.data == "external" and variable.size.value.data == 0
    return _UNKNOWN_SIZE if is_unknown else variable.size.value.data


def is_supplied(imported: Imported, name: str) -> bool:
    """Whether the interpreter and each test program have the real function."""
    return name in (*LIBRARY_NAMES, *imported.printers) or is_routine(name)


def replaced_functions(imported: Imported) -> dict[str, CallBase]:
    calls = imported.outside_calls().items()
    return {name: call for name, call in calls if not is_supplied(imported, name)}


def _outside_variables(imported: Imported) -> dict[str, int]:
    variables = imported.variables.items()
    return {name: size_of(op) for name, op in variables if op.linkage.data == "external"}


def _summed(call: CallBase) -> tuple[Kind | None, list[int]]:
    """The kind of its result, which is 1 plus the first argument of that kind, if there is one."""
    if len(call.results) != 1 or (kind := kind_of(call.results[0])).is_pointer or kind.is_vector:
        return None, []
    return kind, [k for k, value in enumerate(call.operands) if kind_of(value) is kind][:1]


def _stop(*_: object) -> None:
    raise Trap("ends the program, as a failed assert does")


def unmatched(*_: object) -> None:
    """In place of a function that prints in the interpreter, but not in a test program."""
    raise Trap("prints in a way that a test program cannot")


def externals_of(imported: Imported) -> dict[str, External | Array]:
    def stand_in(positions: Sequence[int]) -> External:
        return lambda *numbers: 1 + sum(numbers[k] for k in positions)

    externals: dict[str, External | Array] = {
        name: np.zeros(size, np.uint8) for name, size in _outside_variables(imported).items()
    }
    for name, call in replaced_functions(imported).items():
        kind, positions = _summed(call)
        # One that may write to memory stays undefined.
        takes_pointer = any(kind_of(value).is_pointer for value in call.operands)
        if name in NEVER_RETURN:
            externals[name] = _stop
        elif (kind or not call.results) and not takes_pointer:
            externals[name] = stand_in(positions)
        elif is_printer(name):
            externals[name] = unmatched
    return externals


def stand_ins_in_c(imported: Imported, real: Collection[str] = ()) -> str:
    """`real` are the functions that the program has anyway."""
    lines = [printing_in_c()] if imported.printers else []
    for name, size in _outside_variables(imported).items():
        lines.append(
            f"char vd_data{len(lines)}[{size}] {label(name)} __attribute__((aligned(64)));"
        )
    functions = replaced_functions(imported)
    used = (name for each in imported.origins.functions for name in imported.symbols_used_by(each))
    defined = (*imported.variables, *imported.origins.functions)
    defined += tuple(imported.absent)
    needed = dict.fromkeys([*functions, *(name for name in used if name not in defined)])
    for name in (name for name in needed if name not in real and not is_supplied(imported, name)):
        kind, positions = _summed(functions[name]) if name in functions else (None, [])
        head, body = f"void vd_function{len(lines)}(void)", ""
        if kind is not None:
            types = (_type(kind_of(value)) for value in functions[name].operands)
            parameters = ", ".join(f"{type} a{k}" for k, type in enumerate(types)) or "void"
            head = f"{_type(kind)} vd_function{len(lines)}({parameters})"
            one = "1" if kind.is_float else "1ull"
            body = f"return {' + '.join([one, *(f'a{k}' for k in positions)])};"
        lines.append(f"{head} {label(name)};\n{head} {{ {body} }}")
    return "".join(f"{line}\n" for line in lines)


def _type(kind: Kind) -> str:
    return c_type(Passed(kind, "signed"))
