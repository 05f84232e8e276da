"""`--target native`."""

import pytest

from vdialects import api
from vdialects.diagnostics import CompileError
from vdialects.transforms.target import registry
from vdialects.transforms.target.host import best_target

V3 = "flags\t\t: fpu sse2 fma popcnt abm bmi1 avx2 bmi2"
V4 = f"{V3} avx512f avx512dq avx512cd avx512bw avx512vl"


@pytest.mark.parametrize(
    ("cpuinfo", "target"),
    [
        (V4, "avx512"),
        (V3, "avx2"),
        (f"{V3} avx512f avx512cd", "avx2"),
        (f"{V4}\n\n{V3}", "avx2"),
        ("Features\t: fp asimd sve sve2", "sve"),
        ("isa\t\t: rv64imafdcv_zicsr_zifencei", "rvv"),
    ],
)
def test_the_best_target_that_every_processor_has(cpuinfo, target):
    assert best_target(cpuinfo) == target


@pytest.mark.parametrize(
    "cpuinfo", ["", "flags : sse2 avx avx2", "Features : fp asimd", "isa : rv64imafdc_zve32x"]
)
def test_a_processor_without_one_is_an_error(cpuinfo):
    with pytest.raises(CompileError, match="name a target"):
        best_target(cpuinfo)


def test_it_compiles_as_that_target(monkeypatch):
    monkeypatch.setattr(registry, "host_target", lambda: "avx512")
    source = "void twice(int *a, int n) { for (int i = 0; i < n; i++) a[i] *= 2; }"
    native, named = (
        api.compile_source(source, "twice.c", api.Options(target)).assembly
        for target in ("native", "avx512")
    )
    assert native == named
    assert "%zmm" in native
