"""Shows how compile time and memory grow with the functions, statements and loops of a file.

python bench/scaling.py [-t TARGET]... [--times N]
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from vdialects.api import TARGET_NAMES

_OPERATORS = "+^-|*&"
_PARAMETERS = "unsigned *restrict a, unsigned *b, unsigned *c, int n"


def _expression(number: int, operand: str) -> str:
    return f"({operand} {_OPERATORS[number % 6]} c[i]) + {number * 7 + 1}u"


def _loop(number: int) -> str:
    return f"for (int i = 0; i < n; i++) a[i] = {_expression(number, 'a[i] + b[i]')};"


def functions(count: int) -> str:
    return "\n".join(f"void f{k}({_PARAMETERS}) {{ {_loop(k)} }}" for k in range(count))


def statements(count: int) -> str:
    """Each reads the two before it, every fourth has a condition, and every tenth stores."""
    lines = ["unsigned t0 = b[i], t1 = c[i];"]
    for k in range(2, count + 2):
        value = _expression(k, f"(t{k - 1} >> {k % 5 + 1} ^ t{k - 2})")
        chosen = f"t{k - 1} < b[i + {k % 8}] ? {value} : t{k - 2}" if k % 4 == 0 else value
        lines.append(f"unsigned t{k} = {chosen};" + (f" a[i] += t{k};" if k % 10 == 1 else ""))
    body = "\n".join(lines)
    return f"void f({_PARAMETERS}) {{ for (int i = 0; i < n; i++) {{\n{body}\n}} }}"


def loops(count: int) -> str:
    return f"void f({_PARAMETERS}) {{\n" + "\n".join(map(_loop, range(count))) + "\n}"


_DIRECTIONS: dict[Callable[[int], str], int] = {functions: 10, statements: 50, loops: 10}
"""With the smaller size of each."""


def measure(source: str, target: str) -> tuple[float, float]:
    """The processor seconds and the peak megabytes of one whole `vdc` process."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "input.c")).write_text(source)
        command = ["-m", "vdialects.cli", "compile", path, "-t", target, "-o", os.devnull]
        process = subprocess.Popen([sys.executable, *command])
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"vdc failed for {target}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-t", "--target", action="append", choices=TARGET_NAMES)
    parser.add_argument("--times", type=int, default=1, help="multiplies both sizes")
    options = parser.parse_args()
    for target in options.target or TARGET_NAMES:
        for write, size in _DIRECTIONS.items():
            few, many = size * options.times, 10 * size * options.times
            (short, small), (long, large) = (measure(write(n), target) for n in (few, many))
            print(
                f"{target:7}{write.__name__:11}{few:4}: {short:5.1f} s {small:4.0f} MB"
                f"{many:7}: {long:5.1f} s {large:4.0f} MB   {long / short:4.1f} times the time",
                flush=True,
            )


if __name__ == "__main__":
    main()
