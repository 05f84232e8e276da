"""The kernels in `kernels/`: compiling each with vdc and with clang, and timing the result.

A C file has one function of its own name. An MLIR file beside it is what vdc compiles instead.

    // run: CALL(n, BUF(float, n))     the call to time, in the terms of `calls.h`
    // flags: --fast-math              both compilers get that
    // support: DEFINITION             a function that it calls
"""

from __future__ import annotations

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from vdialects import api
from vdialects.toolchain.modelling import functions_in, modelled_cycles
from vdialects.toolchain.platforms import HOST, Platform
from vdialects.toolchain.program import Program, build
from vdialects.toolchain.tools import ToolError, find_tool, run_tool

HERE = Path(__file__).resolve().parent
_ROUNDS = 15
_BUFFER = re.compile(r"\b(?:BUF|RANGE|STRING)\((?:[^()]|\([^()]*\))*\)")
_FREESTANDING = ("-ffreestanding", "-fno-math-errno", "-fno-stack-protector", "-w")
_HEADERS = (f"-I{HERE / 'include'}",)


@dataclass(frozen=True)
class Kernel:
    c_file: Path

    @property
    def name(self) -> str:
        return self.c_file.stem

    @property
    def label(self) -> str:
        return f"{self.c_file.parent.name}/{self.name}"

    def directives(self, key: str) -> list[str]:
        return re.findall(rf"^// {key}: *(.*)$", self.c_file.read_text(), re.MULTILINE)

    @property
    def fast_math(self) -> bool:
        return "--fast-math" in self.directives("flags")

    def with_vdc(self, target: str, contract: bool, explain: bool = False) -> api.Result:
        twin = self.c_file.with_suffix(".mlir")
        source = twin if twin.exists() else self.c_file
        # clang's MVE code flushes denormals too.
        options = api.Options(
            target, contract, fast_math=self.fast_math, explain=explain, flush_denormals=True
        )
        return api.compile_source(source.read_bytes(), str(source), options)

    def with_clang(self, platform: Platform, contract: bool, output: Path) -> None:
        names_core = any(flag.startswith("-mcpu=") for flag in platform.flags)
        tuning = (
            [] if names_core else [f"-mtune={platform.model.cpu if platform.model else 'native'}"]
        )
        math = "-ffast-math" if self.fast_math else f"-ffp-contract={'on' if contract else 'off'}"
        flags = [*tuning, *_FREESTANDING, *_HEADERS, "-O3", math]
        run_tool([*platform.clang(), *flags, "-c", self.c_file, "-o", output], output.parent)


def find_kernels(names: Sequence[str]) -> list[Kernel]:
    """By their names or those of their folders. Without names, all."""
    kernels = [Kernel(path) for path in sorted(HERE.glob("kernels/*/*.c"))]
    if unknown := set(names) - {part for each in kernels for part in each.label.split("/")}:
        raise SystemExit(f"no such kernel or group: {', '.join(sorted(unknown))}")
    return [each for each in kernels if not names or set(each.label.split("/")) & set(names)]


def _driver(kernel: Kernel, lengths: Sequence[int]) -> str:
    """The buffers are filled before the call, which may be repeated."""
    before, _, call = kernel.directives("run")[0].partition("CALL(")
    buffers = _BUFFER.findall(call)
    names = [f"buffer{number}" for number in range(len(buffers))]
    made = "".join(f"__auto_type {name} = {text}; " for name, text in zip(names, buffers))
    call = _BUFFER.sub(lambda _: names.pop(0), call)
    return f"""
        #define {kernel.name} in_c
        #include "{kernel.c_file}"
        #undef {kernel.name}
        extern __typeof__(in_c) {kernel.name};
        #define KERNEL {kernel.name}
        #define LENGTHS {", ".join(map(str, lengths))}
        #include "{HERE / "calls.h"}"
        {" ".join(kernel.directives("support"))}
        static void run(size_t n) {{ {before} {made} CALL({call}; }}
    """


def link(kernel: Kernel, platform: Platform, code: Path, lengths: Sequence[int]) -> Program:
    """`code` is an object file in a folder of its own."""
    folder = code.parent
    (folder / "driver.c").write_text(_driver(kernel, lengths))
    flags = [*_FREESTANDING, *_HEADERS, "-O1", "-fno-strict-aliasing", "-ffunction-sections"]
    run_tool([*platform.clang(), *flags, "-c", "driver.c", "-o", "driver.o"], folder)
    objects = {path.name: path.read_bytes() for path in (folder / "driver.o", code)}
    return build(platform, objects, folder)


def modelled(program: Program) -> list[int]:
    """The cycles of each call."""
    assert program.platform.model is not None
    code = program.path.with_name("code.o")
    return modelled_cycles(program, program.platform.model, functions_in(code))


def timed(programs: Sequence[Program]) -> list[list[int]]:
    """The least ticks of each call. The programs take turns, so a busy moment hits them alike."""

    def ticks(program: Program) -> list[int]:
        if (done := program.run(HOST)).failure:
            raise ToolError(f"{program.path} ended with {done.failure}")
        return [number for (number,) in struct.iter_unpack("Q", done.output)]

    rounds = [[ticks(program) for program in programs] for _ in range(_ROUNDS)]
    return [[min(samples) for samples in zip(*runs)] for runs in zip(*rounds)]


def size_of(code: Path) -> int:
    """The bytes of its instructions and constants."""
    listing = run_tool([find_tool("llvm-size"), "-A", code], code.parent)
    return sum(map(int, re.findall(r"\.(?:text|s?rodata)\S* +(\d+)", listing)))
