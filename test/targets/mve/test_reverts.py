"""Runs the code that the lit tests beside this file show to be reverted."""

from pathlib import Path

import numpy as np
from harness import Call, check_execution, check_program, platform_of, reference_of

from vdialects import api

HERE = Path(__file__).parent
COUNTS = (1, 2, 3, 4, 5, 7, 8, 9, 14, 23)


def reasons(result):
    return {remark.message for remark in result.remarks if "reverted" in remark.message}


def test_reverted_vector_loops():
    names = ["slide", "whole_sum", "mixed_sizes", "whole_store", "outlives", "early_exit"]
    names += ["branches", "parked_mask", "spill"]
    words = np.random.default_rng(1).integers(-999, 999, 24, dtype=np.int32)
    words[12] = 0
    calls = [Call(name, words[: max(n, 4)], n) for name in names for n in COUNTS]
    calls += [Call("call", n) for n in COUNTS]
    result = check_execution((HERE / "reverts.mlir").read_text(), "mve", calls)
    assert len(reasons(result)) == 10


def test_reverted_scalar_loops():
    calls = [Call(name, 77, n) for name in ("long_body", "crowded") for n in (0, 1, 2, 5)]
    source = (HERE / "reverts.c").read_text()
    options = {"file": "reverts.c", "vectorize": "never", "optimize": "size"}
    assert len(reasons(check_execution(source, "mve", calls, **options))) == 2


def test_reverted_loop_with_two_entries():
    source = "int triple(int x, int n) { if (x == 5) x = 1; while (n--) x *= 3; return x; }"
    calls = [Call("triple", x, n) for x in (5, 7) for n in (1, 2, 6)]
    edited = (HERE / "two_entries.mlir").read_text()
    result = api.compile_source(edited, "two_entries.mlir", api.Options("mve"))
    assert len(reasons(result)) == 1
    reference = reference_of(source, "mve", calls, file="triple.c")
    check_program(platform_of("mve"), {"code.s": result.assembly}, reference)
