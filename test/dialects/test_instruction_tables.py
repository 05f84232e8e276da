"""Every row of every instruction table is one that the assembler knows."""

import re
from random import Random

import pytest
from harness import platform_of
from xdsl.ir import Block

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.rows import Symbol
from vdialects.dialects.isa.table import Shape, Table
from vdialects.registry import DIALECTS
from vdialects.toolchain.tools import execute, find_tool
from vdialects.transforms.target.extensions import EXTENSIONS
from vdialects.transforms.target.features import with_features
from vdialects.transforms.target.registry import TARGET_NAMES, load_target

# The values to try in each field, other than 1. A row must assemble with some mix of them.
# fmt: off
_X86 = {
    "r": ["q", "l"], "cc": ["e", "eq"], "w": ["x", "y", "z"], "m": ["w", "q"],
    "source": ["b", "l", "q", "x", "y", "z"], "t": ["ps", "ss", "aps", "ups"],
    "e": ["b", "w", "d", "q"], "el": ["d"], "zero": ["z"], "broadcast": ["1to16", "1to8", "1to4"],
    "how": ["dq2ps", "si2ss", "tss2si", "bw", "dw", "dd", "wd", "i128"], "block": ["i32x4"],
    "encoding": ["disp32", "vex"],
}
FIELD_VALUES = {
    "sve": {
        "r": ["x", "w"], "f": ["d"], "e": ["d", "s", "h"], "source": ["s", "h", "d", "b"],
        "size": ["d", "sw", "b"],
        "imm": [1, "1.0"], "amount": [3, 16], "shift": ["lsl"], "extend": ["sxtw"], "lsb": [1],
        "width": [8], "cc": ["eq", "z"], "offset": [8], "vectors": [1], "times": [2],
        "rotation": [90], "step": [16],
    },
    "neon": {
        "r": ["x", "w"], "f": ["d", "s"], "t": ["4s", "16b", "8b", "2d", "8h", "2s"],
        "source": ["s", "4s", "4h", "8h", "2s", "2d", "16b"], "size": ["q", "b"], "upper": [2],
        "imm": [1, "1.0"], "amount": [4, 3, 16], "shift": ["lsl"], "extend": ["sxtw"], "lsb": [1],
        "width": [8], "cc": ["eq", "z"], "offset": [16], "step": [16, 32, 48, 64],
    },
    "rvv": {
        "f": ["d"], "to": ["d", "l", "x"], "source": ["s", "l", "x", "d"], "rounding": ["rtz"],
        "imm": [1], "offset": [8], "cc": ["eq"], "sew": [32], "eew": [32], "lanes": [2],
        "lmul": ["m1"], "tail": ["ta"], "inactive": ["ma"], "count": [1],
    },
    "mve": {
        "s": ["s"], "shift": ["lsl"], "amount": [2], "imm": [1, "1.0"], "width": [32, 8],
        "cc": ["eq", "z"], "f": [32, 64], "to": ["f32", "s32"],
        "source": ["f32", "f64", "f16", "s8", "s32"], "size": ["w", "h"],
        "offset": [8], "step": [8],
        "first": [4], "last": [6], "lanes": [4], "e": [32, 16],
        "t": ["i", "s", "u", "f"], "lane": [1], "others": [""], "vpt": ["t"], "it": ["eq"],
        "rotation": [90], "span": [32], "halves": ["bt", "b", "x"],
    },
    "avx512": _X86,
    "avx2": _X86,
}
# fmt: on
PREFIXES = {"vpt": "vpst", "it": "it eq"}
"""The instruction that must come above one with this field."""


def rows_of(target):
    own = {cls.type_class for cls in load_target(target).convention.allocatable}
    ops = (op for load in DIALECTS.values() for op in load().operations)
    rows = [op.row for op in ops if issubclass(op, MachineOp)]
    return [row for row in rows if own.issuperset(row.table.register_types)]


def parts_of(row):
    """Each piece of its syntax, with the slots and fields that it names."""
    pieces = row.shape.syntax.split("|")
    return [(piece, frozenset(re.findall(r"\{(\w+)", piece))) for piece in pieces]


def instance(row, target, random):
    """The row with some of its optional slots and fields, and registers that fit its slots."""
    allocatable, named = load_target(target).convention.allocatable, {}
    for slot in row.slots.values():
        if slot.part is not None:
            named[slot.name] = slot.classes[0].registers[slot.part]
        elif not slot.optional or random.random() < 0.5:
            cls = random.choice(slot.classes)
            tied = slot.tied and named[row.shape.results[slot.tied_to].name]
            named[slot.name] = tied or random.choice(
                slot.only or allocatable.get(cls, cls.registers)
            )
    values = {"symbol": [Symbol("there")], "literal": [Symbol("there")], **FIELD_VALUES[target]}
    shown = {name for _, names in parts_of(row) for name in names}
    for name, is_required in row.fields.items():
        if is_required or (name in shown and random.random() < 0.5):
            named[name] = random.choice(values.get(name, [1]))
    return MachineOp.make(row, named, (), [Block() for _ in range(row.successors or 0)])


def assembled(ops, target, folder, random):
    """Those that the assembler takes."""
    syntax = with_features(load_target(target), EXTENSIONS.get(target, ())).syntax
    platform, lines = platform_of(target), [*syntax.header, "1:"]
    numbers = {}
    for op in ops:
        try:
            own = op.assembly(lambda block: random.choice(["1b", "1f"]), str).splitlines()
        except KeyError:  # A field has a value that only suits another class of register.
            continue
        lines += (prefix for name, prefix in PREFIXES.items() if name in op.fields)
        numbers[op] = range(len(lines) + 1, len(lines) + 1 + len(own))
        # A prefix, such as `movprfx`, gets its error on the line below it.
        lines += [*own, "1: nop"]
    (folder / "rows.s").write_text("\n".join(lines) + "\n")
    command = [find_tool("clang"), f"--target={platform.triple}", *platform.flags, "-c", "rows.s"]
    done = execute(command, folder, timeout=120)
    refused = {int(n) for n in re.findall(rb"^rows\.s:(\d+):\d+: error", done.stderr, re.MULTILINE)}
    assert bool(refused) == bool(done.returncode), done.stderr
    return [op for op, own in numbers.items() if refused.isdisjoint(own)]


def rows_that_fail(rows, target, folder):
    """Those that never assemble, or have an optional piece of syntax that no row can use."""
    random, good_rows, good_parts = Random(0), set(), set()
    for tries in (3, 12, 50, 200, 800, 2400):
        ops = [instance(row, target, random) for row in rows for _ in range(tries)]
        for op in assembled(ops, target, folder, random):
            named = {"op", "target", *op.fields}
            good_rows.add(op.row)
            good_parts.update(part for part in parts_of(op.row) if part[1] <= named)
        rows = [row for row in rows if row not in good_rows or set(parts_of(row)) - good_parts]
        if not rows:
            break
    return rows


def test_every_row_assembles(target, tmp_path):
    rows = [row for row in rows_of(target) if "pseudo" not in row.traits]
    assert rows
    assert rows_that_fail(rows, target, tmp_path) == []


@pytest.mark.parametrize("syntax", ["no_such_instruction", "nop|, {offset}"])
def test_a_wrong_row_is_noticed(syntax, tmp_path):
    table = Table("wrong", ())
    good, bad = table("nop", Shape("{op}"), "alu"), table("bad", Shape(syntax), "alu")
    assert rows_that_fail([good, bad], "sve", tmp_path) == [bad]


def test_every_row_has_a_timing_and_commutes_with_a_row(target):
    # Targets that share a table each time the rows that they use.
    sharing = (name for name in TARGET_NAMES if set(rows_of(name)) & set(rows_of(target)))
    timed = {cost for name in sharing for cost in load_target(name).core.timings}
    for row in rows_of(target):
        assert row.cost in timed, row
        if row.commutes:
            other, *slots = row.commutes
            assert set(slots) <= row.slots.keys() & row.table[other].slots.keys(), row
