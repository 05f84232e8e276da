"""The example kernels are right on every target, and the example projects build and run."""

import shutil
import sys
from pathlib import Path

import pytest
from commands import EXAMPLES, run, tool, vdc_output
from harness import platform_of

from vdialects.checking import checker

KERNELS = sorted(path.name for path in EXAMPLES.iterdir() if path.is_file())


@pytest.mark.parametrize("name", KERNELS)
def test_kernel_passes_its_check_and_gnu_as(name, target, scratch, monkeypatch):
    def keep(*arguments, export=checker.assembly_exporting):
        scratch("code.s", assembly := export(*arguments))
        return assembly

    monkeypatch.setattr(checker, "assembly_exporting", keep)
    platform = platform_of(target)
    report = vdc_output("check", EXAMPLES / name, "-t", target, "--trips", "0,1,7,150")
    assert "equals the scalar code" in report and "executed:" in report
    run(tool(*platform.gnu_names("as")), "--fatal-warnings", "code.s", "-o", "code.o")


@pytest.fixture
def projects(tmp_path):
    return Path(shutil.copytree(EXAMPLES, tmp_path / "examples")) / "projects"


def test_make_builds_firmware_and_rebuilds_it_when_a_header_changes(projects):
    tool("arm-none-eabi-gcc"), platform_of("mve")
    folder, kernel = projects / "make-cortex-m55", projects.parent / "gain.c"
    (header := kernel.with_name("settings.h")).write_text("")
    kernel.write_text(f'#include "settings.h"\n{kernel.read_text()}')
    assert "101 samples doubled" in run("sh", "-c", "make run 2>&1", folder=folder)
    assert "vdc compile" not in run("make", "-n", folder=folder)
    assert "vdc compile" in run("make", "-n", "-W", f"../../{header.name}", folder=folder)


def test_cmake_builds_a_program_for_this_machine(projects):
    folder = projects / "cmake"
    run(tool("cmake"), "-B", "build", "-DVDC_TARGET=avx2", folder=folder)
    run(tool("cmake"), "--build", "build", folder=folder)
    assert run(folder / "build" / "demo") == "y = 12.5 25 37.5\nsamples = 200 -400 32767\n"


def test_another_dialects_op_is_vectorized_and_runs(projects):
    tool("clang")
    script = """
import numpy as np
from xdsl.parser import Parser
from dsp_opt.tool import DspOpt
from vdialects import api

module = Parser(DspOpt(args=[]).ctx, open("limiter.mlir").read()).parse_module()
library, samples = api.load(module), np.linspace(-1, 1, 41, dtype=np.float32)
wanted = np.clip(samples * 2, -1, 1)
library.limit(samples, len(samples), 2)
print(library.remarks[0].message.startswith("loop vectorized"), (samples == wanted).all())
"""
    assert run(sys.executable, "-c", script, folder=projects / "embedding") == "True True\n"


def test_another_dialect_compiles_for_its_own_target(projects):
    platform_of("rvv")
    script = """
from dsp_opt.target import make_target
from dsp_opt.tool import DspOpt
from vdialects.cli.main import main
from vdialects.extending import register_target

register_target("rvv-zbs", make_target)
DspOpt(args=["channel.mlir", "-p", "dsp-to-vloop", "-o", "lowered.mlir"]).run()
DspOpt(args=["channel.mlir", "-p", "dsp-to-vloop,vd-compile{target=rvv-zbs}", "-t", "vd-asm"]).run()
main(["run", "lowered.mlir", "[1, 2]", "2", "1.5", "1", "40", "--target", "rvv-zbs"])
"""
    output = run(
        "sh", "-c", '"$0" -c "$1" 2>&1', sys.executable, script, folder=projects / "embedding"
    )
    assert "\tbset " in output and "\tvfmul.vf " in output and "note:" not in output
    assert output.endswith(f"result = {2**40 + 1}\nsamples = [1.5, 3.0]\n")
