"""Times `vdc compile` as a whole process, from start-up to the written file.

python bench/compile_time.py [FILE...] [--target T]... [--runs N] [--jobs N]

Processor time includes that of its workers. A C file is also compiled by `clang -O3`.
"""

from __future__ import annotations

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from vdialects.api import TARGET_NAMES, Options
from vdialects.benching.rival import from_c
from vdialects.toolchain.platforms import platform_of

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _time_once(job: Callable[[], object]) -> tuple[float, float]:
    cpu, wall = _children_cpu(), time.perf_counter()
    job()
    return _children_cpu() - cpu, time.perf_counter() - wall


def _run(*command: str) -> None:
    if subprocess.run(command).returncode:
        sys.exit(f"this failed: {' '.join(command)}")


def _report(label: str, job: Callable[[], object], runs: int) -> tuple[float, float]:
    cpu, wall = map(median, zip(*(_time_once(job) for _ in range(runs))))
    print(f"{label:40} {cpu:7.2f} {wall:7.2f}", flush=True)
    return cpu, wall


def _report_target(target: str, files: list[Path], vdc: list[str], runs: int, out: Path) -> None:
    ours, both = list[tuple[float, float]](), list[tuple[float, ...]]()
    _run(*vdc, "--target", target, str(files[0]))  # Fills the caches of files and of bytecode.
    for file in files:
        job = partial(_run, *vdc, "--target", target, str(file))
        ours.append(_report(f"{file.name} for {target}", job, runs))
        if file.suffix == ".c":
            job = partial(from_c, str(file), platform_of(target), Options(target), False, out)
            both.append((*ours[-1], *_report("  clang -O3", job, runs)))
    cpu, wall = map(median, zip(*ours))
    print(f"{f'median for {target}':40} {cpu:7.2f} {wall:7.2f}", flush=True)
    if both:
        cpu, wall, their_cpu, their_wall = map(sum, zip(*both))
        print(f"{'C files, against clang':40} {cpu / their_cpu:6.1f}x {wall / their_wall:6.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description="Times vdc compile as a whole process.")
    parser.add_argument("files", nargs="*", type=Path, help="default: all of examples/")
    parser.add_argument("-t", "--target", action="append", choices=TARGET_NAMES)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("-j", "--jobs", help="for vdc (default: one to a core)")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    files = options.files or sorted([*EXAMPLES.glob("*.mlir"), *EXAMPLES.glob("*.c")])

    print(f"{f'seconds, median of {options.runs}':40} {'CPU':>7} {'wall':>7}")
    baseline = partial(_run, sys.executable, "-c", "import xdsl.parser, xdsl.dialects.func")
    _report("starting Python and xDSL alone", baseline, options.runs)
    with tempfile.TemporaryDirectory() as folder:
        vdc = [sys.executable, "-m", "vdialects.cli", "compile", "-o", f"{folder}/out.s"]
        vdc += ["--jobs", options.jobs] if options.jobs else []
        for target in options.target or TARGET_NAMES:
            _report_target(target, files, vdc, options.runs, Path(folder, "out.o"))


if __name__ == "__main__":
    main()
