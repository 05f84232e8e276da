"""Every row of every instruction table, with some choice of its fields, is a real instruction."""

import re
import subprocess
from random import Random

import pytest
from harness import platform_of
from xdsl.ir import Block

from vdialects.dialects.isa.instruction import MachineOp, Symbol
from vdialects.registry import DIALECTS
from vdialects.toolchain.tools import find_tool

_ARM = ("thumbv8.1m.main", "+mve.fp,+fp.dp,+fp-armv8d16,+fp64,+fullfp16,+lob,+dsp", "mve")
_A64 = ("aarch64", "+v8.6a,+sve,+sve2,+fullfp16,+bf16", "sve")
_RISCV = ("riscv64", "+m,+f,+d,+v,+zfh,+zvfh,+zba,+zbb", "rvv")
_X86 = ("x86_64", "", "avx2")
MACHINES = {"a64": _A64, "sve": _A64, "t32": _ARM, "mve": _ARM, "rv": _RISCV, "rvv": _RISCV}
MACHINES |= {"x64": _X86, "avx": _X86}

_NUMBERS = [0, 1, 8, 16]
_FLOATS = ["f32", "f64", "f16", "s32"]
COMMON = {
    **dict.fromkeys(("offset", "step", "vectors", "lsb", "amount", "lane", "slot"), (0, 4, 1)),
    **dict.fromkeys(("low", "high", "times", "count", "lanes", "scale"), (1,)),
    "imm": [*_NUMBERS, "1.0"], "symbol": [Symbol("there")], "cc": ["eq", "gt", "z"],
    "width": [8, 32], "rotation": [90], "others": [""], "shift": ["lsl"],
}  # fmt: skip
_SIZES = [*"bhsd"]
FIELDS = {
    "a64": {"r": "wx", "f": "sd", "extend": ["sxtw"], "size": ["b"]},
    "sve": {"e": _SIZES, "f": _SIZES, "source": _SIZES, "r": "wx", "size": "bhwd",
            "extend": ["sxtw"]},
    "t32": {"f": [32, 64], "to": _FLOATS, "source": _FLOATS, "first": [4], "last": [5], "e": [32]},
    "mve": {"t": "isuf", "e": [8, 16, 32], "span": [32, 64], "size": "bhw",
            "source": ["s8", *_FLOATS]},
    "rv": {"f": "sd", "to": "sdwlx", "source": "sdwx"},
    "rvv": {"sew": [32], "eew": [32], "rounding": [0], "lmul": ["m1"], "tail": ["ta"],
            "inactive": ["ma"]},
    "x64": {"r": "lqbw", "source": "blw", "cc": ["e"]},
    "avx": {"t": ["ps", "pd", "ss", "sd"], "w": "xyz", "e": "bwdq", "source": "xyzl", "r": "lq",
            "literal": [Symbol("there")], "cc": ["eq", "lt"], "m": "bwdq", "el": "dq",
            "how": ["bd", "dq2ps", "pd2ps", "ps2pd", "si2ss", "tss2si", "ss2sd", "db", "dps", "dd",
                    "bw", "wb", "i128"],
            "broadcast": ["1to4"], "zero": ["z"]},
}  # fmt: skip


def variant(row, choices, random):
    """The row's text, with each register in a slot of its own, and random fields."""
    named, free = {}, iter([2, 4, 6, 8, 10, 12, 14, 16])
    for slot in row.slots.values():
        if slot.optional and random.random() < 0.7:
            continue
        cls = random.choice(slot.classes)
        registers = slot.only or cls.registers
        if slot.tied:
            named[slot.name] = named[row.shape.results[slot.tied_to].name]
        elif slot.part is not None:
            named[slot.name] = registers[slot.part]
        else:
            named[slot.name] = registers[(next(free) // random.choice([1, 2])) % len(registers)]
    for name, is_required in row.fields.items():
        if is_required or (name in choices and random.random() < 0.5):
            named[name] = random.choice(choices[name])
    op = MachineOp.make(row, named, (), [Block() for _ in range(row.successors or 0)])
    text = op.assembly(lambda block: "there", str)
    # These open a block, which needs its instruction.
    follower = {"it": "moveq r0, r0", "vpst": "vorrt q0, q0, q0", "vpt": "vorrt q0, q0, q0"}
    return f"{text}\n{follower.get(row.name, '')}"


def accepted(texts, triple, features):
    """Those that llvm-mc has no complaint about."""
    lines = [(number, line) for number, text in enumerate(texts) for line in text.splitlines()]
    command = [find_tool("llvm-mc"), f"-triple={triple}", f"-mattr={features}", "-filetype=null"]
    source = "".join(f"{line}\n" for _, line in lines) + "there:\n"
    said = subprocess.run(command, input=source, capture_output=True, text=True).stderr
    wrong = {lines[int(at) - 1][0] for at in re.findall(r"^<stdin>:(\d+):\d+: error", said, re.M)}
    return [number for number in range(len(texts)) if number not in wrong]


@pytest.mark.parametrize("dialect", MACHINES)
def test_every_row_assembles(dialect):
    triple, features, target = MACHINES[dialect]
    platform_of(target)
    rows = [op.row for op in DIALECTS[dialect]().operations if "pseudo" not in op.row.traits]
    random, choices = Random(0), COMMON | FIELDS[dialect]
    for tries in (3, 30, 300, 1000):
        tried = [(row, variant(row, choices, random)) for row in rows for _ in range(tries)]
        proven = {tried[number][0] for number in accepted([t for _, t in tried], triple, features)}
        rows = [row for row in rows if row not in proven]
    assert not rows, {row.name: text for row, text in tried if row in rows}


def test_a_wrong_instruction_is_noticed():
    platform_of("sve")
    assert accepted(["add x0, x1, x2", "add x0, x1, z2.s"], *_A64[:2]) == [0]
