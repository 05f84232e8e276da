"""Times `vdc compile` as a whole process, from start-up to the written file.

python bench/compile_time.py [FILE...] [--target T]... [--runs N]
"""

from __future__ import annotations

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from vdialects.api import TARGET_NAMES

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _time_once(command: list[str]) -> tuple[float, float]:
    cpu, wall = _children_cpu(), time.perf_counter()
    if subprocess.run(command).returncode:
        sys.exit(f"this failed: {' '.join(command)}")
    return _children_cpu() - cpu, time.perf_counter() - wall


def _report(label: str, command: list[str], runs: int) -> tuple[float, float]:
    cpu, wall = map(median, zip(*(_time_once(command) for _ in range(runs))))
    print(f"{label:40} {cpu:7.2f} {wall:7.2f}", flush=True)
    return cpu, wall


def main() -> None:
    parser = argparse.ArgumentParser(description="Times vdc compile as a whole process.")
    parser.add_argument("files", nargs="*", type=Path, help="default: all of examples/")
    parser.add_argument("-t", "--target", action="append", choices=TARGET_NAMES)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    files = options.files or sorted([*EXAMPLES.glob("*.mlir"), *EXAMPLES.glob("*.c")])

    print(f"{f'seconds, median of {options.runs}':40} {'CPU':>7} {'wall':>7}")
    baseline = [sys.executable, "-c", "import xdsl.parser, xdsl.dialects.func"]
    _report("starting Python and xDSL alone", baseline, options.runs)
    with tempfile.TemporaryDirectory() as folder:
        vdc = [sys.executable, "-m", "vdialects.cli", "compile", "-o", f"{folder}/out.s"]
        for target in options.target or TARGET_NAMES:
            commands = {file: [*vdc, "--target", target, str(file.resolve())] for file in files}
            _time_once(commands[files[0]])  # Fills the caches of files and of bytecode.
            times = [_report(f"{f.name} for {target}", commands[f], options.runs) for f in files]
            cpu, wall = map(median, zip(*times))
            print(f"{f'median for {target}':40} {cpu:7.2f} {wall:7.2f}", flush=True)


if __name__ == "__main__":
    main()
