"""Tests the compiler on random kernels: `python test/fuzz/fuzz.py --help`."""

import argparse
import gc
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

sys.path.insert(1, str(Path(__file__).parents[1]))
sys.path.insert(1, str(Path(__file__).parents[1] / "rules"))

from kernel_checks import MODES, Checker
from random_composed import random_composed
from random_fixed_point import random_fixed_point
from random_kernels import random_kernel
from random_mlir import random_mlir
from random_nests import random_nest
from random_sums import random_sum
from shrinking import shrink
from unreached import unreached

from vdialects.api import TARGET_NAMES

_BATCH = 50
_TURNS = (*MODES, "any-plan")
"""The targets take turns. Two forced plans differ more than the other modes do."""
_COUNTS = (
    "kernels",
    "compilations",
    "with a vectorized loop",
    "vectorized loops",
    "scalar loops",
    "nests",
    "failures",
)


def mode_by_turns(kernel, target):
    # The kind of a mixed kernel follows its last digit, which must not fix its modes.
    seed = int(kernel.name[1:])
    return [_TURNS[(seed + seed // 10 + TARGET_NAMES.index(target)) % len(_TURNS)]]


def shrunk(failure, interprets_stages):
    """The same failure, of a smaller kernel."""
    smallest = failure

    def fails(kernel):
        nonlocal smallest
        found = Checker(interprets_stages).check([replace(failure.case, kernel=kernel)])
        if same := [each for each in found if each.kind == failure.kind]:
            smallest = same[0]
        return bool(same)

    shrink(failure.case.kernel, fails)
    return smallest


def _parser():
    parser = argparse.ArgumentParser(description="Tests the compiler on random kernels.")
    add = parser.add_argument
    add("seed", type=int, help="of the first kernel")
    add("count", type=int, nargs="?", default=1, help="of kernels (default: 1)")
    add("-t", "--target", action="append", choices=TARGET_NAMES, help="default: all")
    add("-m", "--mode", action="append", choices=MODES, help="default: one each, by turns")
    add("-j", "--jobs", type=int, default=1, help="processes to run at once (default: 1)")
    add("--exits", action="store_true", help="give every loop an exit, not one in five")
    add("--records", action="store_true", help="make only structs, complex numbers and copies")
    add("--nests", action="store_true", help="make nests over arrays of several dimensions")
    add("--composed", action="store_true", help="draw features one by one, and nest them")
    add("--sums", action="store_true", help="make dot products, matrix products and byte moves")
    add("--extended", action="store_true", help="give each target all its features")
    add("--fixed-point", action="store_true", help="chain fixed-point idioms in varied spellings")
    add("--mlir", action="store_true", help="write the kernels in MLIR")
    add(
        "--mixed",
        action="store_true",
        help="of each ten kernels, make one a nest, one fixed-point, two composed, two MLIR",
    )
    add("--unreached", action="store_true", help="list the rules and rows that were never used")
    add("--stages", action="store_true", help="also interpret the IR after each stage")
    add("--shrink", action="store_true", help="print a small kernel for each failure")
    add("--print", action="store_true", help="only print the kernels")
    add("--refusals", action="store_true", help="list why loops stayed scalar")
    return parser


def mixed_kernel(seed):
    makers = {0: random_nest, 3: random_mlir, 7: random_mlir}
    makers |= {2: random_composed, 8: random_composed, 5: random_fixed_point}
    return makers.get(seed % 10, random_kernel)(seed)


def _kernel(options, seed):
    if options.sums:
        return random_sum(seed)
    if options.fixed_point:
        return random_fixed_point(seed)
    if options.composed:
        return random_composed(seed)
    if options.mlir or options.mixed or options.nests:
        return (random_mlir if options.mlir else mixed_kernel if options.mixed else random_nest)(
            seed
        )
    return random_kernel(seed, leaves=options.exits, records=options.records)


def main(argv=None):
    parser = _parser()
    options = parser.parse_args(argv)
    if options.unreached and options.jobs > 1:
        parser.error("--unreached watches one process, so it cannot go with --jobs")
    with unreached() if options.unreached else nullcontext([]) as lines:
        status = _run(options)
    print(*lines, sep="\n", end="\n" * bool(lines))
    return status


def _check_batch(options, seeds):
    gc.set_threshold(30_000, 20, 100)
    checker, targets = Checker(options.stages, options.extended), options.target or TARGET_NAMES
    modes_of = (lambda *_: options.mode) if options.mode else mode_by_turns
    kernels = [_kernel(options, seed) for seed in seeds]
    for failure in checker.check_kernels(kernels, targets, modes_of):
        checker.counts["failures"] += 1
        if options.shrink and failure.case.kernel.file.endswith(".c"):
            failure = shrunk(failure, options.stages)
        print(f"FAILED {failure.case}: {failure.detail}", flush=True)
        print(failure.case.kernel.source * options.shrink, end="", flush=True)
    return checker


def _run(options):
    seeds = range(options.seed, options.seed + options.count)
    if options.print:
        print(*(_kernel(options, seed).source for seed in seeds), sep="\n")
        return 0
    batches = [seeds[start : start + _BATCH] for start in range(0, len(seeds), _BATCH)]
    counts, refusals = Counter(), Counter()
    with ProcessPoolExecutor(options.jobs) if options.jobs > 1 else nullcontext() as pool:
        for checker in (pool.map if pool else map)(partial(_check_batch, options), batches):
            counts += checker.counts
            refusals += checker.refusals
            print(", ".join(f"{counts[name]} {name}" for name in _COUNTS), flush=True)
    for shape in ("single loops", "nests"):
        if total := counts[f"composed {shape}"]:
            done = counts[f"composed {shape} vectorized"]
            print(f"composed {shape}: the outermost loop is vectorized in", end=" ")
            print(f"{done} of {total} compilations ({done / total:.0%})")
    for reason, count in refusals.most_common() if options.refusals else ():
        print(f"{count:6} {reason}")
    return int(counts["failures"] > 0)


if __name__ == "__main__":
    sys.exit(main())
