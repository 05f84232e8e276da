"""Compares the cycles per iteration that `vdc explain` predicts with llvm-mca's.

python bench/predictions.py [KERNEL or GROUP]... [-t TARGET]...

It takes the kernels with one planned loop whose time grows with n, between n = 1024 and 2048.
"""

from __future__ import annotations

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from suite import Kernel, find_kernels, link, modelled

from vdialects.toolchain.platforms import PLATFORMS
from vdialects.toolchain.program import assemble

_LENGTHS = (1024, 2048)
_MODELLED = [name for name, platform in PLATFORMS.items() if platform.model]


def _both(target: str, kernel: Kernel) -> tuple[float, float] | None:
    result, platform = kernel.with_vdc(target, contract=False, explain=True), PLATFORMS[target]
    decisions = [remark.decision for remark in result.remarks if remark.decision]
    chosen = [plan for each in decisions for plan in each.plans if plan.chosen]
    is_nest = kernel.c_file.read_text().count("for (") > 1
    if len(decisions) != 1 or len(chosen) != 1 or is_nest or decisions[0].trips is not None:
        return None
    with TemporaryDirectory() as folder:
        (code := Path(folder, "code.o")).write_bytes(assemble(platform, result.assembly or ""))
        short, long = modelled(link(kernel, platform, code, _LENGTHS))
    each = (long - short) / (_LENGTHS[1] - _LENGTHS[0])
    return (chosen[0].cycles_per_iteration, each) if long > 1.5 * short else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("kernels", nargs="*", help="names of kernels or groups (default: all)")
    parser.add_argument("-t", "--target", action="append", choices=_MODELLED)
    options = parser.parse_args()
    kernels = find_kernels(options.kernels)
    for target in options.target or _MODELLED:
        with ProcessPoolExecutor() as pool:
            found = zip(kernels, pool.map(partial(_both, target), kernels))
            loops = [(kernel, *both) for kernel, both in found if both]
        off = [loop for loop in loops if abs(loop[1] / loop[2] - 1) > 0.2]
        for kernel, predicted, each in off:
            print(f"{target:7}{kernel.label:40}{predicted:7.2f} against {each:.2f}")
        print(f"{target}: {len(loops) - len(off)} of {len(loops)} loops within 20%", flush=True)


if __name__ == "__main__":
    main()
