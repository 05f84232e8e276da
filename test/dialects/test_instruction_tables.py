"""Every row of every instruction table is one that the assembler knows, and survives printing."""

import re
from itertools import product

import pytest
from harness import platform_of
from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Region

from vdialects.api import print_module
from vdialects.dialects.isa.instruction import MachineOp, Symbol
from vdialects.dialects.isa.table import Shape, Table
from vdialects.frontend.mlir import read_mlir
from vdialects.registry import DIALECTS
from vdialects.toolchain.tools import execute, find_tool
from vdialects.transforms.targets import load_target

# For each target, the values to try in each field. A row must assemble with some mix of them.
# fmt: off
FIELD_VALUES = {
    "sve": {
        "r": ["x", "w"], "f": ["d"], "e": ["d"], "source": ["s"], "size": ["d", "sw", "b"],
        "imm": [1, "1.0"], "amount": [3, 16], "shift": ["lsl"], "extend": ["sxtw"], "lsb": [1],
        "width": [8], "cc": ["eq", "z"], "offset": [8], "vectors": [1], "times": [2],
    },
    "rvv": {
        "f": ["d"], "to": ["d", "l", "x"], "source": ["s", "l", "x", "d"], "rounding": ["rtz"],
        "imm": [1], "offset": [8], "cc": ["eq"], "sew": [32], "eew": [32], "lanes": [2],
        "lmul": ["m1"], "tail": ["ta"], "inactive": ["ma"], "count": [1],
    },
    "mve": {
        "f": [32], "e": [16, 32], "t": ["s", "f"], "vpt": ["t"], "others": [""], "s": ["s"],
        "to": ["f32", "s32"], "source": ["f32", "s32", "s16"], "size": ["h"], "imm": [1, "1.0"],
        "amount": [1], "shift": ["lsl"], "lsb": [1], "width": [16], "cc": ["ge", "z"], "lane": [1],
        "offset": [8], "step": [8], "slot": [8], "low": [1], "high": [1],
        "first": [4], "last": [6],
    },
}
# fmt: on


def rows_of(target):
    own = {cls.type_class for cls in load_target(target).convention.allocatable}
    ops = (op for load in DIALECTS.values() for op in load().operations)
    rows = [op.row for op in ops if issubclass(op, MachineOp) and "pseudo" not in op.row.traits]
    return [row for row in rows if not own.isdisjoint(row.table.register_types)]


def registers_for(row, target):
    """Registers that meet the row's constraints, and differ wherever they may."""
    allocatable, chosen = load_target(target).convention.allocatable, {}
    for slot in row.slots.values():
        choices = slot.only or allocatable[slot.classes[0]]
        unused = (each for each in choices if not any(map(each.overlaps, chosen.values())))
        tied = slot.tied and chosen[row.shape.results[slot.tied_to].name]
        chosen[slot.name] = tied or next(unused, choices[0])
    return chosen


def parts_of(row):
    """Each piece of its syntax, with the slots and fields that it names."""
    pieces = row.shape.syntax.split("|")
    return [(piece, frozenset(re.findall(r"\{(\w+)", piece))) for piece in pieces]


def instances(row, target):
    """The row with each choice of optional slots and fields, and each mix of values."""
    shown = {name for _, names in parts_of(row) for name in names}
    values = {"symbol": [Symbol("there")], **FIELD_VALUES[target]}
    choices = {
        name: [register, *[None] * (row.slots[name].optional and name in shown)]
        for name, register in registers_for(row, target).items()
    }
    for name, is_required in row.fields.items():
        if is_required or name in shown:
            choices[name] = [*values[name], *[None] * (not is_required)]
    for mix in product(*choices.values()):
        successors = [Block() for _ in range(row.successors or 0)]
        yield MachineOp.make(row, dict(zip(choices, mix)), (), successors)


def rows_that_fail(rows, target, folder):
    """Those that never assemble, or have an optional piece of syntax that no row can use."""
    platform, header = platform_of(target), load_target(target).syntax.header
    ops = [op for row in rows for op in instances(row, target)]
    lines = [*header, "there:"]
    spans = []
    for op in ops:
        lines += ["vpst"] * ("vpt" in op.fields)
        own = op.assembly(lambda block: ".", str).splitlines()
        spans.append(range(len(lines) + 1, len(lines) + 1 + len(own)))
        # A prefix, such as `movprfx`, gets its error on the line below it.
        lines += [*own, "nop"]
    (folder / "rows.s").write_text("\n".join(lines) + "\n")
    command = [find_tool("clang"), f"--target={platform.triple}", *platform.flags, "-c", "rows.s"]
    done = execute(command, folder, timeout=300)
    refused = {int(n) for n in re.findall(rb"^rows\.s:(\d+):\d+: error", done.stderr, re.MULTILINE)}
    assert bool(refused) == bool(done.returncode), done.stderr
    taken = [op for op, span in zip(ops, spans) if refused.isdisjoint(span)]
    good_rows = {op.row for op in taken}
    good_parts = {
        part for op in taken for part in parts_of(op.row) if part[1] <= {"op", "target", *op.fields}
    }
    return [row for row in rows if row not in good_rows or not good_parts >= set(parts_of(row))]


def test_every_row_assembles(target, tmp_path):
    rows = rows_of(target)
    assert rows
    assert rows_that_fail(rows, target, tmp_path) == []


@pytest.mark.parametrize("syntax", ["no_such_instruction", "nop|, {offset}"])
def test_a_wrong_row_is_noticed(syntax, tmp_path):
    table = Table("wrong", ())
    good, bad = table("nop", Shape("{op}"), "alu"), table("bad", Shape(syntax), "alu")
    assert rows_that_fail([good, bad], "sve", tmp_path) == [bad]


def test_every_row_has_a_timing_and_commutes_with_a_row(target):
    for row in rows_of(target):
        assert row.cost in load_target(target).core.timings, row
        if row.commutes:
            other, *slots = row.commutes
            assert set(slots) <= row.slots.keys() & row.table[other].slots.keys(), row


def test_every_row_is_read_as_it_is_printed(target):
    rows = rows_of(target)
    ops = [next(instances(row, target)) for row in rows if row.successors is None]
    end = next(next(instances(row, target)) for row in rows if row.successors == 0)
    module = ModuleOp([FuncOp("f", ((), ()), Region(Block([*ops, end])))])
    again = read_mlir(print_module(module), "rows.mlir")
    read = [(op.row, op.fields) for op in again.walk() if isinstance(op, MachineOp)]
    assert read == [(op.row, op.fields) for op in (*ops, end)]
