"""Tells before a call whether its memrefs fit the ops that they will reach.

A copy of the source reports the shapes at each such op, and is rehearsed on the arguments. So
views, calls and index arithmetic mean just what `vd-import` makes of them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice

import numpy as np
from xdsl.dialects import arith, memref
from xdsl.dialects.builtin import IndexType, IntegerAttr, SymbolRefAttr
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from vdialects import compiling
from vdialects.calling.origins import Origins
from vdialects.calling.rehearsal import Known, Rehearsal
from vdialects.calling.shape_rules import Rule, rule_for
from vdialects.calling.signatures import Imported
from vdialects.diagnostics import location_of
from vdialects.dialects import vloop
from vdialects.dialects.kinds import kind_of
from vdialects.interpreter.arguments import Argument, expand_memrefs
from vdialects.transforms.importing.values.types import is_memref
from vdialects.transforms.rewriting.editing import nested_ops


class _Misfit(Exception):
    pass


class Shapes:
    def __init__(self, imported: Imported) -> None:
        self._imported, self._rehearsal = imported, None
        self._remembered = lru_cache(maxsize=256)(self._rehearsed)
        if not any(map(rule_for, nested_ops(imported.file.module))):
            return
        module = compiling.copy_module(imported.file.module)
        hooks: dict[str, Callable[[Sequence[Known]], None]] = {}
        for op, copy in list(zip(nested_ops(imported.file.module), nested_ops(module))):
            if rule := rule_for(op):
                _report_after(copy, name := f"vd.shapes {len(hooks)}")
                hooks[name] = partial(_apply, rule, op)
        importing = replace(imported.options, stop_after="import")
        self._origins = Origins(compiling.compile_module(module, importing).module)
        self._rehearsal = Rehearsal(self._origins, hooks)

    def problem_with(self, name: str, arguments: Sequence[Argument]) -> str | None:
        """Each argument must already suit its parameter's type."""
        if self._rehearsal is None:
            return None
        function, needed = self._origins.functions[name], self._rehearsal.needed
        given = expand_memrefs(function, arguments, self._imported.target.pointer_bits)
        numbers = (it.item() if isinstance(it, np.generic) else it for it in given)
        patterns = (
            kind_of(value).encode(it) if value in needed and isinstance(it, int | float) else None
            for value, it in zip(function.args, numbers)
        )
        return self._remembered(name, tuple(patterns))

    def reads(self, name: str, position: int) -> bool:
        """Whether `problem_with` looks at the value of this argument of the function's IR."""
        rehearsal = self._rehearsal
        return bool(rehearsal and self._origins.functions[name].args[position] in rehearsal.needed)

    def _rehearsed(self, name: str, arguments: tuple[Known, ...]) -> str | None:
        assert self._rehearsal is not None
        try:
            self._rehearsal.run(name, arguments)
        except _Misfit as misfit:
            return str(misfit)
        return None


def _reported(op: Operation) -> dict[SSAValue, int]:
    """Its memrefs and indices, and how many numbers stand for each."""
    has_indices = op.dialect_name() == "memref"
    return {
        value: value.type.get_num_dims() if is_memref(value.type) else 1
        for value in (*op.operands, *op.results)
        if is_memref(value.type) or (has_indices and isinstance(value.type, IndexType))
    }


def _report_after(op: Operation, hook: str) -> None:
    numbers, made = list[SSAValue](), list[Operation]()
    for value, count in _reported(op).items():
        if not is_memref(value.type):
            numbers.append(value)
            continue
        for axis in range(count):
            made.append(constant := arith.ConstantOp(IntegerAttr(axis, IndexType())))
            made.append(size := memref.DimOp(value, constant))
            numbers.append(size.result)
    call = vloop.CallOp.create(operands=numbers, properties={"callee": SymbolRefAttr(hook)})
    Rewriter.insert_op([*made, call], InsertPoint.after(op))


def _apply(rule: Rule, op: Operation, given: Sequence[Known]) -> None:
    if None in given:
        return
    rest = (number for number in given if number is not None)
    numbers = {value: [*islice(rest, count)] for value, count in _reported(op).items()}
    for problem in rule(op, numbers):
        where = location_of(op)
        raise _Misfit(f"the {op.name}{f' at line {where.line}' if where else ''}: {problem}")
