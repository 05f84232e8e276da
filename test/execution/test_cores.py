"""Each core's table is whole, and the code that it leads to runs."""

import numpy as np
import pytest
from harness import Call, check_execution

from vdialects import api
from vdialects.registry import DIALECTS
from vdialects.transforms.target.registry import load_target

SOURCE = """
float dot(int n, float *a, float *b) { float s = 0; while (n--) s += *a++ * *b++; return s; }
void mix(int n, short *restrict c, short *a) { for (int i = 0; i < n; i++) c[i] += a[2 * i] >> 2; }
"""
TABLES = {
    "sve": "a64 sve",
    "neon": "a64 neon",
    "rvv": "rv rvv",
    "mve": "t32 mve",
    "avx512": "x64 avx",
    "avx2": "x64 avx",
}


def test_every_instruction_has_a_timing_on_every_core(target):
    loaded = load_target(target)
    ops = [op for name in TABLES[target].split() for op in DIALECTS[name]().operations]
    for core in (loaded.core, *loaded.other_cores):
        assert {op.row.cost for op in ops} - set(core.timings) == set(), core.name


def test_code_for_another_core_runs(target):
    numbers = np.arange(200) % 7
    floats, shorts = numbers.astype(np.float32), numbers.astype(np.int16)
    calls = [Call("dot", 77, floats, floats), Call("mix", 77, shorts.copy(), shorts)]
    for core in load_target(target).other_cores[:1]:
        check_execution(SOURCE, target, calls, file="c.c", tune=core.name, reassociate=True)
    assert load_target(target).other_cores


def test_the_core_changes_the_plan():
    def plans(**options):
        result = api.compile_source(SOURCE, "c.c", api.Options("rvv", reassociate=True, **options))
        return [remark.message.partition(" (")[0] for remark in result.remarks]

    assert plans(tune="sifive-p670") != plans() == plans(tune="spacemit-x60")


def test_a_misspelled_core_suggests_the_right_one():
    with pytest.raises(api.CompileError, match="did you mean 'neoverse-v2'"):
        api.compile_source(SOURCE, "c.c", api.Options("sve", cpu="neoversev2"))
