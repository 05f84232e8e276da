"""Writes the lit tests in this folder, which hold one op for each row of each table."""

import sys
from itertools import product
from pathlib import Path

sys.path.extend(map(str, Path(__file__).parents[1:3]))
from harness_ir import printed
from test_instruction_tables import FIELD_VALUES, rows_of
from xdsl.dialects.builtin import ModuleOp, SymbolRefAttr
from xdsl.dialects.func import FuncOp, ReturnOp
from xdsl.ir import Block, Region
from xdsl.utils.exceptions import VerifyException

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.rows import Symbol
from vdialects.dialects.kinds import f32, f64, fixed, i1, i8, i32, i64, low_level, pointer
from vdialects.dialects.primitive import Primitive, flags_attr, int_attr
from vdialects.registry import DIALECTS

HEADER = """\
// RUN: grep -v '^//' %s > %t
// RUN: xdsl-opt %s | diff %t -
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | diff %t -
//
// Each op of this table is printed as it was read, also after passing through its generic form.
// update.py writes this file.
"""
_SCALARS = (i32, f32, i1, i64, f64, pointer(64))
_KINDS = (
    *_SCALARS,
    *(kind.with_lanes(fixed(4)) for kind in _SCALARS),
    i32.with_lanes(fixed(8)),
    i1.with_lanes(fixed(8)),
    i8.with_lanes(fixed(16)),
)
_NUMBERS = {"fields": 2, "rotation": 90, "bits": 8, "order": 10, "picks": 10}


class Function:
    """Takes one argument of each type that its ops need."""

    def __init__(self):
        self.blocks, self._arguments = [Block()], {}

    def argument(self, type, name):
        if type not in self._arguments:
            self._arguments[type] = self.blocks[0].insert_arg(type, len(self._arguments))
            self._arguments[type].name_hint = name
        return self._arguments[type]

    def add(self, op):
        for result in op.results:
            result.name_hint = op.name.partition(".")[2]
        self.blocks[-1].add_op(op)

    def text(self):
        self.add(ReturnOp())
        for argument in [it for it in self.blocks[0].args if not it.uses]:
            self.blocks[0].erase_arg(argument)
        module = ModuleOp([FuncOp("ops", (self.blocks[0].arg_types, ()), Region(self.blocks))])
        module.verify()
        return f"{HEADER}{printed(module).rstrip()}\n\n"


def _verifies(op):
    try:
        op.verify_()
    except VerifyException:
        op.drop_all_references()
        return False
    return True


def _add_primitive(function, cls):
    """With the first types that fit, and as much of its optional syntax as they allow."""
    opcode, signature = cls.opcode, cls.opcode.signature

    def type_of(kind):
        return low_level(kind) if cls.low_level else kind.type

    def value(kind):
        lanes = f"x{kind.lanes.minimum}" if kind.lanes else ""
        element = "ptr" if kind.is_pointer else kind.element
        return function.argument(type_of(kind), f"{element}{lanes}")

    def made(kinds, extras, names):
        operands = [value(kind) for kind in (*kinds[: signature.arity], *extras)]
        if opcode is o.LoadedCount:
            ops = function.blocks[0].ops
            operands = [it.result for it in ops if it.opcode is o.LoadFirstFaulting]
        properties = {name: int_attr(_NUMBERS.get(name, 1)) for name in names}
        if "symbol" in names:
            properties["symbol"] = SymbolRefAttr("there")
        if opcode.flags:
            properties["flags"] = flags_attr(frozenset({min(opcode.flags)}))
        results = [type_of(kind) for kind in kinds[signature.arity :]]
        return cls.create(operands=operands, result_types=results, properties=properties)

    for kinds in product(_KINDS, repeat=signature.arity + signature.has_result):
        # An address may be an integer too, which reads less well.
        if signature.check(*kinds) or (opcode in o.ACCESSES and pointer(64) not in kinds):
            continue
        masks = (
            [kinds[signature.masked_like].condition] if signature.masked_like is not None else []
        )
        choices = (opcode.required + opcode.optional, opcode.required)
        for extras, names in product((masks + [*kinds[-1:]] * len(masks), masks, []), choices):
            if _verifies(op := made(kinds, extras, names)):
                return function.add(op)
    raise LookupError(f"no types or numbers here fit {cls.name}")


def _add_instruction(function, row):
    """With all its optional operands and fields."""
    target = next(name for name in FIELD_VALUES if row in rows_of(name))
    values = {"symbol": [Symbol("there")], "literal": [Symbol("there")], **FIELD_VALUES[target]}
    named = {name: values.get(name, [1])[0] for name in row.fields}
    for slot in row.shape.operands:
        named[slot.name] = function.argument(slot.classes[0].type, slot.classes[0].name)
    after = Block()
    results = [slot.classes[0].type for slot in row.shape.results]
    function.add(MachineOp.make(row, named, results, [after] * (row.successors or 0)))
    if row.successors is not None:
        function.blocks.append(after)


for name, load in DIALECTS.items():
    function = Function()
    for cls in load().operations:
        if issubclass(cls, Primitive):
            _add_primitive(function, cls)
        elif issubclass(cls, MachineOp) and cls.row.op_class is None:
            _add_instruction(function, cls.row)
    if function.blocks[0].ops:
        Path(__file__).with_name(f"{name}.mlir").write_text(function.text())
