"""`--target native` and `--cpu native`."""

import pytest

from vdialects import api
from vdialects.calling.signatures import Imported
from vdialects.diagnostics import CompileError
from vdialects.transforms.target import cores, extensions, registry
from vdialects.transforms.target.host import best_target, words_in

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
        ("Features\t: fp asimd asimddp", "neon"),
        ("isa\t\t: rv64imafdcv_zicsr_zifencei", "rvv"),
    ],
)
def test_the_best_target_that_every_processor_has(cpuinfo, target):
    assert best_target(cpuinfo) == target


@pytest.mark.parametrize(
    "cpuinfo", ["", "flags : sse2 avx avx2", "Features : fp", "isa : rv64imafdc_zve32x"]
)
def test_a_processor_without_one_is_an_error(cpuinfo):
    with pytest.raises(CompileError, match="name a target"):
        best_target(cpuinfo)


def test_it_compiles_as_that_target(monkeypatch):
    monkeypatch.setattr(registry, "host_target", lambda: "avx512")
    monkeypatch.setattr(extensions, "host_words", set)
    source = "void twice(int *a, int n) { for (int i = 0; i < n; i++) a[i] *= 2; }"
    native, named = (
        api.compile_source(source, "twice.c", api.Options(target)).assembly
        for target in ("native", "avx512")
    )
    assert native == named
    assert "%zmm" in native


INTEL = "vendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel name\t: Xeon\nbugs:\nmodel\t\t: "


@pytest.mark.parametrize(
    ("cpuinfo", "core"),
    [
        (f"{INTEL}85", "skylake-avx512"),
        (f"{INTEL}106", "icelake-server"),
        (f"{INTEL}207", "sapphirerapids"),
        (f"vendor_id\t: AuthenticAMD\n{V3}", "znver3"),
        (f"vendor_id\t: AuthenticAMD\n{V4}", "znver4"),
        ("CPU implementer\t: 0x41\nCPU part\t: 0xd40", "neoverse-v1"),
        ("CPU implementer\t: 0x41\nCPU part\t: 0xd4f", "neoverse-v2"),
        ("Features\t: fp asimd\nCPU part\t: 0xd0c", "neoverse-n1"),
        ("mvendorid\t: 0x710", "spacemit-x60"),
        ("", None),
    ],
)
def test_the_nearest_model_of_a_core(cpuinfo, core):
    assert cores.core_in(cpuinfo) == core


def test_only_code_that_runs_here_is_tuned_for_this_core_unasked(monkeypatch):
    monkeypatch.setattr(cores, "_host_core", lambda: "icelake-server")

    def core(target, runs_here=False, source="void f(void) {}", **options):
        chosen = api.Options(target, **options)
        return Imported.read(source, "f.c", chosen, runs_here=runs_here).target.core.name

    assert core("avx2") == core("avx2", True, cpu="znver3") == "znver3"
    assert core("avx2", True) == core("avx2", cpu="native") == "icelake-server"
    assert core("sve", True) == core("sve", cpu="native") == "neoverse-v1"
    options = api.Options("avx2", cpu="znver4", stop_after="import")
    saved = api.compile_source("void f(void) {}", "f.c", options).module
    assert core("avx2", True, saved) == "znver4"


def test_a_core_and_this_machine_imply_features_but_tuning_does_not(monkeypatch):
    monkeypatch.setattr(registry, "host_target", lambda: "avx512")
    monkeypatch.setattr(extensions, "host_words", lambda: words_in(f"{V4} avx512_vnni avx_vnni"))

    def features(target, **options):
        chosen = api.Options(target, **options)
        return Imported.read("void f(void) {}", "f.c", chosen, runs_here=True).features

    assert features("native") == features("avx512", cpu="native") == ("avx512vnni",)
    assert features("avx2", cpu="native") == features("avx2", cpu="sapphirerapids") == ("avxvnni",)
    assert features("sve", cpu="neoverse-v2") == ("bf16", "i8mm", "sve2")
    assert features("avx512") == features("avx512", tune="znver4") == ()
    assert features("sve", cpu="native") == ()


def test_riscv_lists_its_extensions_after_the_letters():
    assert {"zbb", "zvbb"} <= words_in("isa\t: rv64imafdcv_zicsr_zbb_zvbb")


def test_a_core_without_a_model_takes_a_relative():
    models = registry.load_target("avx2").cores
    assert cores.nearest_core("tigerlake", models) == "icelake-server"
    assert cores.nearest_core("neoverse-n2", models) is None
