"""Code in SVE's intrinsics gives what clang's build of it gives, on SVE and elsewhere."""

import random
from pathlib import Path

import pytest
from every_intrinsic import mismatches
from harness import platform_of
from harness_upstream import compiled_by_llvm, with_our_convention
from like_clang import LENGTHS, Programs

from vdialects import api
from vdialects.dialects import opcodes as o
from vdialects.frontend.c.sve.table import all_intrinsics, named
from vdialects.toolchain.program import build

INPUTS = Path(__file__).parent / "inputs"
DRIVER = (INPUTS / "driver.c").read_text()


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    support = {"driver.c": DRIVER}
    return Programs((INPUTS / "kernels.c").read_text(), support, tmp_path_factory.mktemp("kernels"))


@pytest.mark.parametrize("target", LENGTHS)
def test_kernels(kernels, target):
    for bits in LENGTHS[target]:
        expected = kernels.clangs(bits).splitlines()
        assert kernels.ours(target, bits).splitlines() == expected
        assert len({line.split()[0] for line in expected}) == 11


def test_kernels_through_upstream_mlir(kernels, tmp_path):
    options = api.Options("sve", stop_after="simplify")
    module = api.compile_source((INPUTS / "kernels.c").read_text(), "kernels.c", options).module
    sources = {"code.s": compiled_by_llvm(with_our_convention(module), "sve"), "driver.c": DRIVER}
    assert build(platform_of("sve"), sources, tmp_path).run("512 bits").output == kernels.clangs(
        512
    )


def test_one_form_of_some_rows(tmp_path):
    picks, rows = random.Random(1), {}
    for intrinsic in all_intrinsics():
        rows.setdefault(intrinsic.row.name.partition("[")[0], []).append(intrinsic)
    chosen = [picks.choice(forms) for forms in picks.sample([*rows.values()], 120)]
    assert mismatches(chosen, ["sve", "rvv"], tmp_path) == {}


def test_a_wrong_meaning_is_found(tmp_path, monkeypatch):
    """RISC-V's own conversion gives another number for a NaN."""
    monkeypatch.setattr(o, "FPToSISat", o.FPToSI)
    assert [*mismatches(named("svcvt_s32_f32_z"), ["rvv"], tmp_path)] == ["svcvt_s32_f32_z"]


def _objects(own, other):
    names = f"#define OWN(name) {own}_##name\n#define OTHER(name) {other}_##name\n"
    return names + (INPUTS / "objects.c").read_text()


@pytest.mark.parametrize("target", ["sve", "rvv", "avx2"])
def test_sizeless_objects(target, tmp_path):
    """On SVE, our functions and clang's call each other."""
    support = {"main.c": "void a_test(int); int vd_main(void) { return a_test(2), 0; }"}
    if target == "sve":
        support["main.c"] = "void a_test(int), b_test(int); int vd_main(void) {"
        support["main.c"] += " return a_test(2), b_test(2), 0; }"
        support["other.c"] = _objects("b", "a")
    programs = Programs(_objects("a", "b" if target == "sve" else "a"), support, tmp_path)
    for bits in LENGTHS[target]:
        assert programs.ours(target, bits) == programs.clangs(bits) != b""
