"""IR that an earlier release saved, at any stage, still opens and gives the same results."""

from dataclasses import replace
from pathlib import Path

import pytest
import saved_ir
from harness import Mismatch, check_program, platform_of, reference_of

from vdialects import api

ARCHIVES = sorted((Path(__file__).parent / "inputs").glob("*/*.json.xz"))


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda it: f"{it.parent.name}/{it.name}")
@pytest.mark.parametrize("target", ["sve", "rvv", "mve", "avx512", "avx2"])
def test_resumes_with_the_same_results(archive, target):
    stages, outcomes = saved_ir.load(archive, target)
    assert {"import", "vectorize", "select", "allocate", "finalize"} <= set(stages)
    calls = saved_ir.CALLS[archive.name.removesuffix(".json.xz")]
    reference = reference_of(stages["import"], target, calls, expected=outcomes)
    platform = platform_of(target)
    platform = replace(platform, runners=dict(list(platform.runners.items())[:2]))
    first_stages = {}
    for stage, ir in stages.items():
        result = api.compile_source(ir, f"{stage}.mlir", api.Options(target))
        first_stages.setdefault(result.assembly, stage)
    for assembly, stage in first_stages.items():
        try:
            check_program(platform, {"code.s": assembly}, reference)
        except Mismatch as mismatch:
            pytest.fail(f"resumed after {stage}, {mismatch}")


def test_opens_with_attributes_that_new_input_may_not_have():
    saved = """builtin.module attributes {vd.target = "sve"} {
      func.func @f(%a: i32 {llvm.inreg}) -> i32 attributes {passthrough = ["nounwind"]} {
        func.return %a : i32
      }
    }"""
    assert "ret" in api.compile_source(saved, "saved.mlir", api.Options("sve")).assembly
    with pytest.raises(api.CompileError, match="'passthrough' is not supported"):
        api.compile_source(saved.replace('vd.target = "sve"', ""), "new.mlir", api.Options("sve"))
