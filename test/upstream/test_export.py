"""Vector code that is printed as upstream MLIR and compiled by LLVM gives the scalar results."""

from pathlib import Path

import numpy as np
import pytest
from harness import Call, check_program, platform_of, reference_of
from harness_upstream import compiled_by_llvm, with_our_convention

from vdialects import api
from vdialects.transforms.exporting.exporter import export_mlir

INPUTS = Path(__file__).parent / "inputs"


def check(name, target, calls, stage, **options):
    source = (INPUTS / name).read_text()
    result = api.compile_source(source, name, api.Options(target, stop_after=stage, **options))
    code = compiled_by_llvm(with_our_convention(result.module), target)
    reference = reference_of(source, target, calls, name, **options)
    check_program(platform_of(target), {"code.s": code}, reference)
    return result


@pytest.mark.parametrize(("target", "stage"), [("sve", "simplify-vectors"), ("avx2", "fold-tail")])
def test_kinds_of_loop(target, stage):
    random = np.random.default_rng(1)
    names = ["guarded", "backwards", "recurrence", "records", "dot", "table", "search", "keep"]
    calls = [
        Call(name, *random.integers(-9, 99, (2, 3 * n + 1)).astype(np.int32), n)
        for name in names
        for n in (0, 1, 37)
    ]
    result = check("loops.c", target, calls, stage, vectorize="always", optimize="size")
    assert sum("loop vectorized" in remark.message for remark in result.remarks) >= len(names) - 2


@pytest.mark.parametrize("name", ["control", "vectors"])
def test_from_upstream_and_back(name):
    source = (INPUTS / f"{name}.mlir").read_text()
    x, y = np.random.default_rng(2).integers(-500, 500, (2, 8, 12)).astype(np.int32)
    calls = [
        Call(line[11:].partition("(")[0], x, y)
        for line in source.splitlines()
        if line.startswith("func.func @")
    ]
    check(f"{name}.mlir", "sve", calls, "simplify")


@pytest.mark.parametrize(
    ("source", "stage", "message"),
    [
        ("void f(void) {}", "translate", "stop before vd-translate"),
        ("int x, *p = &x;", "import", "holds addresses"),
        ("int printf(const char *, ...); void f(char *s) { printf(s, 1); }", "import", "variadic"),
    ],
)
def test_refused(source, stage, message):
    module = api.compile_source(source, "in.c", api.Options("sve", stop_after=stage)).module
    with pytest.raises(api.CompileError, match=message):
        export_mlir(module)
