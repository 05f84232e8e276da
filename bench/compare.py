"""Compares vdc's code with that of `clang -O3`. Below 1, vdc is ahead.

python bench/compare.py [KERNEL or GROUP]... [-t TARGET]... [--fp-contract] [--chart FILE.svg]
"""

from __future__ import annotations

import argparse
import gc
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from suite import Kernel, find_kernels, link, modelled, size_of, timed

from vdialects.api import TARGET_NAMES, CompileError
from vdialects.toolchain.platforms import PLATFORMS
from vdialects.toolchain.program import Program, assemble

SHORT, LONG = (5, 19, 47), 1003
_TOO_BRIEF = 30
"""A call of fewer cycles does not count as the worst."""


class Row(NamedTuple):
    label: str
    long: float
    short: float
    size: float
    is_brief: bool


def _prepare(
    target: str, contract: bool, folder: Path, kernel: Kernel
) -> list[tuple[Path, list[int], int]]:
    """For vdc and for clang: the program, its cycles if there is a model, and the size."""
    platform = PLATFORMS[target]
    ours, theirs = codes = [folder / kernel.label / maker / "code.o" for maker in ("vdc", "clang")]
    for code in codes:
        code.parent.mkdir(parents=True)
    ours.write_bytes(assemble(platform, kernel.with_vdc(target, contract).assembly or ""))
    kernel.with_clang(platform, contract, theirs)
    programs = [link(kernel, platform, code, (*SHORT, LONG)) for code in codes]
    return [
        (program.path, modelled(program) if platform.model else [], size_of(code))
        for program, code in zip(programs, codes)
    ]


def compare(kernels: list[Kernel], target: str, contract: bool) -> list[Row]:
    platform, rows = PLATFORMS[target], list[Row]()
    with TemporaryDirectory() as folder:
        with ProcessPoolExecutor() as pool:
            prepared = list(pool.map(partial(_prepare, target, contract, Path(folder)), kernels))
        for kernel, both in zip(kernels, prepared):
            paths, times, (size, rival_size) = zip(*both)
            ours, theirs = times if platform.model else timed([Program(platform, p) for p in paths])
            long, short = ours[-1] / theirs[-1], sum(ours[:-1]) / sum(theirs[:-1])
            rows.append(Row(kernel.label, long, short, size / rival_size, theirs[-1] < _TOO_BRIEF))
            print(f"{target:7}{kernel.label:40}{long:7.2f}{short:7.2f}{size / rival_size:7.2f}")
    return rows


def _summary(rows: list[Row]) -> str:
    means = (
        f"{column} {geometric_mean(getattr(row, column) for row in rows):.2f}"
        for column in ("long", "short", "size")
    )
    worst = max(rows, key=lambda row: (not row.is_brief, row.long))
    return f"{', '.join(means)}, worst {worst.long:.2f} ({worst.label})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("kernels", nargs="*", help="names of kernels or groups (default: all)")
    parser.add_argument("-t", "--target", action="append", choices=TARGET_NAMES)
    parser.add_argument("--fp-contract", action="store_true", help="for both compilers")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="needs matplotlib")
    options = parser.parse_args()
    kernels, results = find_kernels(options.kernels), dict[str, list[Row]]()
    if options.chart:
        from chart import draw
    print(f"{'vdc / clang':47}{'long':>7}{'short':>7}{'size':>7}")
    for target in options.target or TARGET_NAMES:
        if not (PLATFORMS[target].model or PLATFORMS[target].runs_on_host):
            print(f"{target}: not measured, since this processor cannot run it")
            continue
        results[target] = compare(kernels, target, options.fp_contract)
        how = "modelled" if PLATFORMS[target].model else "timed"
        print(f"{target}, {how}: {_summary(results[target])}", flush=True)
    if options.chart:
        draw({t: [row.long for row in rows] for t, rows in results.items()}, options.chart)


if __name__ == "__main__":
    gc.set_threshold(100_000, 20, 20)
    try:
        main()
    except CompileError as error:
        raise SystemExit(str(error)) from None
