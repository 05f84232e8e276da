"""A short run of the random-loop tester, and proof that it finds and shrinks a fault."""

import pytest
from fuzz import mode_by_turns
from harness import platform_of
from kernel_checks import CLANG_TARGET, Case, Checker
from random_composed import random_composed
from random_fixed_point import random_fixed_point
from random_kernels import random_kernel
from random_mlir import random_mlir
from random_nests import random_nest
from random_sums import random_sum
from shrinking import shrink
from unreached import unreached

from vdialects.api import TARGET_NAMES
from vdialects.transforms.target.extensions import EXTENSIONS

KERNELS = [random_kernel(seed) for seed in range(12)]
IN_MLIR = [random_mlir(seed) for seed in range(100, 104)]


def test_random_kernels(target):
    platform_of(target), platform_of(CLANG_TARGET)
    checker = Checker()
    failures = checker.check_kernels([*KERNELS, *IN_MLIR], [target], mode_by_turns)
    assert not failures, "\n".join(f"{failure.case}: {failure.detail}" for failure in failures)
    assert checker.counts["vectorized loops"] >= len(KERNELS) / 3


@pytest.mark.parametrize("target", EXTENSIONS)
def test_with_all_features(target):
    platform_of(target, EXTENSIONS[target]), platform_of(CLANG_TARGET)
    first = 4 * list(EXTENSIONS).index(target)
    checker, kernels = Checker(is_extended=True), [*map(random_sum, range(first, first + 4))]
    failures = checker.check_kernels(kernels, [target], lambda *_: ["always"])
    assert not failures, "\n".join(f"{failure.case}: {failure.detail}" for failure in failures)
    assert checker.counts["vectorized loops"] >= 2


def test_fixed_point_kernels(target):
    """Each target gets kernels of its own."""
    platform_of(target), platform_of(CLANG_TARGET)
    first = 4 * TARGET_NAMES.index(target)
    checker, kernels = Checker(), [random_fixed_point(seed) for seed in range(first, first + 4)]
    failures = checker.check_kernels(kernels, [target], lambda *_: ["always"])
    assert not failures, "\n".join(f"{failure.case}: {failure.detail}" for failure in failures)
    assert checker.counts["vectorized loops"] >= 3


def test_code_that_runs_again_for_a_denormal_still_has_its_inputs():
    """Under this plan, the users of a spilled address lie on both sides of a guard's start."""
    platform_of("mve")
    assert not Checker().check([Case(random_kernel(301, records=True), "mve", "any-plan")])


def test_what_was_never_reached_is_listed():
    with unreached() as lines:
        Checker().compile(Case(IN_MLIR[0], "rvv", "size"))
    rows = lines[[line.startswith("rvv:") for line in lines].index(True) + 1].split()
    assert "vsetvli" not in rows
    assert "vcompress.vm" in rows


def test_a_seed_always_gives_the_same_kernel():
    assert random_kernel(7).source == KERNELS[7].source != KERNELS[8].source


def test_a_wrong_instruction_is_found():
    class Faulty(Checker):
        def compile(self, case):
            return super().compile(case).replace("\teor ", "\torr ")

    platform_of("sve")
    with_xor = (k for k in map(random_kernel, range(200)) if "] ^ " in k.source)
    shortest = sorted(with_xor, key=lambda kernel: len(kernel.source))[:4]
    failures = Faulty().check([Case(kernel, "sve", "size") for kernel in shortest])
    assert {failure.kind for failure in failures} == {"wrong result"}


def test_shrinking_keeps_only_what_the_failure_needs():
    kernel = max((k for k in KERNELS if " - " in str(k.body)), key=lambda k: len(k.source))
    small = shrink(kernel, lambda smaller: " - " in str(smaller.body))
    assert " - " in str(small.body)
    assert len(str(small.body)) < min(len(str(kernel.body)) / 4, 150)
    assert len(small.calls) == 1


def test_random_nests():
    platform_of("rvv"), platform_of(CLANG_TARGET)
    checker, nests = Checker(), [random_nest(seed) for seed in range(5)]
    failures = checker.check_kernels(nests, ["rvv"], lambda *_: ["any-plan"])
    assert not failures, "\n".join(f"{failure.case}: {failure.detail}" for failure in failures)
    assert checker.counts["nests"] >= 2


def test_composed_kernels():
    platform_of("sve")
    checker, kernels = Checker(), [random_composed(seed) for seed in range(8)]
    failures = checker.check_kernels(kernels, ["sve"], lambda *_: ["any-plan"])
    assert not failures, "\n".join(f"{failure.case}: {failure.detail}" for failure in failures)
    assert checker.counts["composed single loops vectorized"] >= 1
    assert checker.counts["composed nests"] >= 3
