"""Counts cycles with llvm-mca, on the very instructions that QEMU executes.

The figures repeat exactly, but know no caches, mispredictions or store forwarding.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from vdialects.toolchain.platforms import Model
from vdialects.toolchain.program import Program
from vdialects.toolchain.tools import ToolError, find_tool, run_tool


class Symbol(NamedTuple):
    address: int
    size: int


def functions_in(binary: Path) -> dict[str, Symbol]:
    listing = run_tool([find_tool("llvm-nm"), "--print-size", binary], binary.parent)
    rows = re.findall(r"^(\w+) (\w+) [tTW] (.+)$", listing, re.MULTILINE)
    # The lowest bit of an address only says that it is Thumb code.
    return {
        name: Symbol(int(at, 16) & ~1, int(size, 16)) for at, size, name in rows if int(size, 16)
    }


def modelled_cycles(program: Program, model: Model, functions: Collection[str]) -> list[int]:
    """For each call that a driver makes, the cycles that it spends in these functions."""
    return [_cycles(call, program, model) for call in _trace(program, model, functions)]


def _trace(program: Program, model: Model, functions: Collection[str]) -> list[list[str]]:
    folder, symbols = program.path.parent, functions_in(program.path)
    mark = symbols["vd_mark"].address
    ranges = (f"{it.address:#x}+{it.size}" for name, it in symbols.items() if name in functions)
    qemu, *machine = program.platform.command(model.runner)
    singly = ("-accel", "tcg,one-insn-per-tb=on") if "-kernel" in machine else ("-one-insn-per-tb",)
    logging = ("-d", "exec,nochain", "-dfilter", ",".join([f"{mark:#x}+2", *ranges]), "-D", "trace")
    run_tool([qemu, *singly, *logging, *machine, program.path], folder)

    plain = ("--no-show-raw-insn", "--no-print-imm-hex", f"--mcpu={model.cpu}")
    listing = run_tool([find_tool("llvm-objdump"), "-d", *plain, program.path], folder)
    rows = re.findall(r"^ *([0-9a-f]+):\s+(.*?)(?:\s+(?://|@|# ).*)?$", listing, re.MULTILINE)
    instructions = {int(address, 16): _without_labels(text) for address, text in rows}
    calls: list[list[str]] = []
    for found in re.finditer(
        r"^Trace .*?\[\w+/(\w+)/", (folder / "trace").read_text(), re.MULTILINE
    ):
        if (address := int(found[1], 16)) == mark:
            calls.append([])
        elif calls:
            calls[-1].append(instructions[address])
    return calls


def _without_labels(instruction: str) -> str:
    return re.sub(
        r" <.*>", "", re.sub(r"0x[0-9a-f]+ <.*>", "anywhere", " ".join(instruction.split()))
    )


def _cycles(executed: Sequence[str], program: Program, model: Model) -> int:
    text, folder = "\n".join(executed), program.path.parent
    if "vsetvl " in text:
        raise ToolError("llvm-mca cannot price a vtype that comes from a register")
    for pattern, replacement in model.repairs:
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    instructions = [line for line in text.splitlines() if line]
    (folder / "trace.s").write_text("\n".join(["anywhere:", *instructions, ""]))
    core = (f"-mtriple={program.platform.triple}", f"--mcpu={model.cpu}")
    once = ("-iterations=1", "-call-latency=2", "-all-views=false", "-summary-view")
    # A core that folds `it` into the next instruction has no timing for it.
    folded = sum(bool(re.match(r"it[te]* ", line)) for line in instructions)
    skipping = ["-skip-unsupported-instructions=lack-sched"] * bool(folded)
    report = run_tool([find_tool("llvm-mca"), *core, *once, *skipping, "trace.s"], folder)
    summary = dict(re.findall(r"^(\w[\w ]*): +(\d+)$", report, re.MULTILINE))
    if len(instructions) - int(summary["Instructions"]) not in (0, folded):
        raise ToolError("llvm-mca skipped part of the trace")
    return int(summary["Total Cycles"])
