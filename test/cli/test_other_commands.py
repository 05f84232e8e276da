"""`vdc bench`, `vdc doctor`, the data and the targets of `vdc run`, and what all commands share."""

import os
import re
import shlex

import numpy as np
import pytest
from commands import EXAMPLES, tool, vdc, vdc_output
from harness import platform_of

from vdialects.cli import main

SAXPY, GAIN = EXAMPLES / "saxpy.mlir", EXAMPLES / "gain.c"


@pytest.mark.parametrize("command", main._COMMANDS)
def test_help_has_examples_that_parse(command):
    examples = vdc_output(command, "--help").partition("\nexamples:\n")[2].splitlines()
    assert examples
    for words in map(shlex.split, examples):
        assert words[:2] == ["vdc", command]
        main._parser(words[1:]).parse_args(words[1:])


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        (("chekc",), "check"),
        (("compile", GAIN, "-t", "avx-512"), "avx512"),
        (("check", GAIN, "-t", "SVE"), "sve"),
        (("doctor", "-t", "rv"), "rvv"),
        (("compile", GAIN, "-t", "sve", "--stop-after", "vectorise"), "vectorize"),
        (("compile", GAIN, "-t", "sve", "--print-after", "vd-fold-tail"), "fold-tail"),
        (("compile", GAIN, "-t", "sve", "--fastmath"), "--fast-math"),
        (("explain", GAIN, "-t", "sve", "--function", "applygain"), "apply_gain"),
        (("bench", SAXPY, "-t", "sve", "--function", "saxby"), "saxpy"),
        (("run", SAXPY, "1", "rand:3", "ones:3"), "random"),
    ],
)
def test_a_misspelling_gets_a_suggestion(words, meant):
    done = vdc(*words)
    assert done.status in (1, 2) and f"did you mean '{meant}'?" in done.errors


def test_version():
    assert re.fullmatch(r"vdc \d+\.\d+\.\d+\n", vdc_output("--version"))


def test_run_takes_files_and_generated_data(scratch):
    np.save("x.npy", np.arange(300, dtype=">f4"))
    output = vdc_output("run", SAXPY, "2", "x.npy", "ones:300", "--save", "out")
    assert output.startswith("y = [1.0, 3.0,") and output.endswith("599.0] (300 elements)\n")
    assert np.array_equal(np.load("out/y.npy"), 2 * np.arange(300) + 1)
    seeded = [
        vdc_output("run", GAIN, "zeros:9", "random:9:1..5", 256, 9, f"--seed={s}") for s in "112"
    ]
    assert seeded[0] == seeded[1] != seeded[2] and re.fullmatch(r"out = \[[1-5, ]+\]\n", seeded[0])


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("doubles.npy", "needs elements of type int16, not float64"),
        ("objects.npy", "no whole .npy file of numbers"),
        ("short.npy", "no whole .npy file of numbers"),
        ("absent.npy", "No such file"),
        ("zeros:99999999999", "would pass the limit"),
        ("ramp:", "needs a shape"),
        ("random:3:0..99999", "needs a range of int16"),
    ],
)
def test_run_refuses_bad_data(scratch, argument, message):
    np.save("doubles.npy", np.zeros(3)), np.save("objects.npy", np.array([None]))
    np.save("short.npy", np.zeros(999, np.int16)), os.truncate("short.npy", 200)
    done = vdc("run", GAIN, "zeros:3", argument, 1, 3)
    assert done.status == 1 and message in done.errors


def test_run_on_a_target_points_at_an_access_out_of_bounds():
    platform_of("sve")
    done = vdc("run", GAIN, "zeros:9", "ones:8", 1, 9, "-t", "sve")
    assert done.status == 1 and re.search(r"gain.c:9:\d+: error: .* reads 2 bytes", done.errors)


def test_run_says_when_the_interpreter_stands_in(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = vdc("run", SAXPY, 2, "ramp:3", "ones:3", "-t", "rvv")
    assert done.output == "y = [1.0, 3.0, 5.0]\n" and "so the interpreter runs" in done.errors


@pytest.mark.parametrize(
    ("file", "name", "how"),
    [
        (GAIN, "avx2", "Timed on this processor"),
        (SAXPY, "mve", "Modelled"),
        (GAIN, "rvv", "Modelled"),
    ],
)
def test_bench_says_how_it_measured(file, name, how):
    platform_of(name), tool("llvm-mca"), tool("mlir-translate")
    report = vdc_output("bench", file, "-t", name, "--trips", "8,400")
    assert report.splitlines()[1].startswith(how) and "With clang's code" not in report
    rows = re.findall(
        r"^time +([\d.]+) (\w+) +([\d.]+) \2 +([\d.]+) .*= (\d+)$", report, re.MULTILINE
    )
    assert [row[4] for row in rows] == ["8", "400"]
    if how == "Modelled":
        assert all(float(rows[0][k]) < float(rows[1][k]) for k in (0, 2))
        assert rows[1][3] == f"{float(rows[1][0]) / float(rows[1][2]):.2f}"


def test_bench_models_a_core_that_has_no_timing_for_it_blocks():
    platform_of("mve"), tool("llvm-mca")
    report = vdc_output("bench", EXAMPLES / "gain.c", "-t", "mve", "--cpu=cortex-m85", "--trips=19")
    assert "for cortex-m85" in report and re.search(r"time +\d+ cycles +\d+ cycles", report)


def test_bench_says_when_the_other_source_is_no_twin(scratch):
    platform_of("mve"), tool("llvm-mca")
    twin = scratch("twin.c", "void saxpy(float a, float *x, int m, float *y, int n) { *y = 7; }")
    report = vdc_output("bench", SAXPY, "-t", "mve", "--against", twin, "--trips", "4")
    assert "With clang's code, y[0] is 7.0, but the scalar code gives" in report


def fake_tool(folder, name, version):
    (folder / name).write_text(f"#!/bin/sh\necho '{name} version {version}'\n")
    (folder / name).chmod(0o755)


def test_doctor_names_what_it_found_and_refuses_an_old_qemu(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    for name in ("riscv64-linux-gnu-as", "riscv64-linux-gnu-gcc-12", "ld.lld-19"):
        fake_tool(tmp_path, name, "12.2.0")
    fake_tool(tmp_path, "qemu-riscv64-static", "7.2.15 (Debian 1:7.2+dfsg-7)")
    done = vdc("doctor", "-t", "rvv")
    assert done.status == 1 and vdc("doctor").status == 0
    assert re.search(r"ok +build .*/riscv64-linux-gnu-gcc-12 12.2.0\n", done.output)
    reason = "qemu-riscv64 7.2.15 is too old: earlier ones abort on RVV"
    assert reason in done.output and re.search(r"\n  .* qemu-user\b", done.output)
    assert reason in vdc_output("check", SAXPY, "-t", "rvv", "--trips", "3")
