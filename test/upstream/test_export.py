"""Vector code that is printed as upstream MLIR and compiled by LLVM gives the scalar results."""

from pathlib import Path

import numpy as np
import pytest
from harness import Call, check_program, platform_of, reference_of
from harness_upstream import (
    compiled_by_llvm,
    printed_by_upstream,
    with_our_convention,
)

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


def test_calls_through_pointers():
    calls = [Call("apply", which, -100) for which in (0, 1)]
    check("pointers.c", "rvv", calls, "simplify")


def test_printing_goes_back_to_upstream():
    source = """
    func.func @entry() {
      %v = arith.constant dense<[[1.5, -2.0], [3.0, 4.0]]> : vector<2x2xf32>
      vector.print %v : vector<2x2xf32>
      return
    }"""
    module = api.compile_source(source, "in.mlir", api.Options("avx2", stop_after="import")).module
    assert printed_by_upstream(export_mlir(module)) == "( ( 1.5, -2 ), ( 3, 4 ) )\n"


def test_a_c_interface_with_an_unranked_memref_is_refused():
    source = "func.func private @g(memref<*xf32>) attributes {llvm.emit_c_interface}"
    module = api.compile_source(source, "in.mlir", api.Options("sve", stop_after="import")).module
    with pytest.raises(api.CompileError, match="unranked"):
        export_mlir(module)


@pytest.mark.parametrize(
    ("source", "stage", "message"),
    [
        ("void f(void) {}", "translate", "stop before vd-translate"),
        ("int x, *p = &x;", "import", "holds addresses"),
        ("char g(int, ...); void f(void) { g(1, 2); }", "import", "variadic"),
    ],
)
def test_refused(source, stage, message):
    module = api.compile_source(source, "in.c", api.Options("sve", stop_after=stage)).module
    with pytest.raises(api.CompileError, match=message):
        export_mlir(module)
