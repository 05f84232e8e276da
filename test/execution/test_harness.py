"""The harness passes right code and catches wrong code, both made by clang, on every platform."""

import numpy as np
import pytest
from harness import Call, Mismatch, check_program, platform_of
from harness_calls import Reference
from harness_ir import parse

from vdialects.toolchain.platforms import PLATFORMS
from vdialects.toolchain.tools import MissingTool, find_tool

IR = """
func.func @NAME(%to: PTR, %from: PTR, %k: i8, %x: f32) -> (i8, f64) {
  %v = vloop.load %from : f32
  %product = vloop.fmul %v, %x : f32
  vloop.store %product, %to
  %again = vloop.load %from : f32
  %wide = vloop.fpext %again : f64
  %twice = vloop.add %k, %k : i8
  func.return %twice, %wide : i8, f64
}"""
C = """
void NAME(struct { signed char twice; double wide; } *r, float *to, float *from, long k, float x) {
  *to = *from * x;
  r->wide = *from;
  r->twice = 2 * k;
  FAULT;
}"""
FAULTS = {
    "right": ("", None),
    "other_nan": ('if (*to != *to) *to = -__builtin_nanf("0x55")', None),
    "wrong_result": ("r->twice++", "it returned [-5, 3.0], not [-6, 3.0]"),
    "trusts_upper_bits": ("r->twice = k == -3 ? -6 : 0", "it returned [0, 3.0]"),
    "wrong_zero": ("if (*to == 0) *to = 0", "element 0 of array 1 is 0.0, not -0.0"),
    "writes_before": ("((char *)to)[-1] = 0", "it wrote outside its arrays"),
    "writes_after": ("to[2] = 0", "it wrote outside its arrays"),
    "crashes": ("__builtin_trap()", "did not return"),
}


@pytest.mark.parametrize("name", PLATFORMS)
def test_each_fault_is_caught_and_nothing_else(name):
    platform = platform_of(name)
    text = "".join(IR.replace("NAME", function) for function in FAULTS)
    module = parse(text.replace("PTR", f"!vloop.ptr<{platform.pointer_bits}>"))
    code = "".join(C.replace("NAME", f).replace("FAULT", fault) for f, (fault, _) in FAULTS.items())
    x, y = np.array([1, 2], np.float32), np.array([3], np.float32)
    arguments = [(x, y, -3, -0.0), (x, x, 100, 2.0), (x, x[1:], 0, np.nan)]
    calls = [Call(function, *values) for function in FAULTS for values in arguments]
    with pytest.raises(Mismatch) as caught:
        check_program(platform, {"code.c": code}, Reference(module, calls, platform.pointer_bits))
    expected = {function: message for function, (_, message) in FAULTS.items() if message}
    assert caught.value.problems.keys() == expected.keys()
    for function, message in expected.items():
        assert message in caught.value.problems[function]

    reference = Reference(module, calls[: 2 * len(arguments)], platform.pointer_bits)
    check_program(platform, {"code.c": code}, reference)
    assert reference.expected[1].results == (-56, 2.0), "the two views must alias"


def test_the_newest_version_of_a_tool_is_found(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingTool, match="clang is not installed"):
        find_tool("clang")
    for name, best in [
        ("clang", "clang"),
        ("clang-tidy-30", "clang"),
        ("clang-19", "clang-19"),
        ("clang-9", "clang-19"),
    ]:
        (tmp_path / name).touch(0o755)
        assert find_tool("clang") == str(tmp_path / best)


@pytest.mark.parametrize(("required", "ending"), [("", pytest.skip), ("1", pytest.fail)])
def test_a_missing_tool_is_named(required, ending, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("VD_REQUIRE_TOOLS", required)
    with pytest.raises(ending.Exception, match="clang is not installed"):
        platform_of("sve")
