"""What each pragma begins, where it ends, and what voids the promise of a loop."""

import re

import pytest
from harness_ir import printed

from vdialects import api
from vdialects.diagnostics import CompileError


def imported(source, **options):
    """Each `#` starts a pragma, which `;;` ends."""
    source = source.replace("#", "\n#pragma ").replace(";;", "\n")
    options = api.Options("sve", stop_after="import", **options)
    return printed(api.compile_source(source, "p.c", options).module)


def flags_of_sum(before, inside="", **options):
    text = imported(f"{before};; float f(float x) {{ {inside};; return x + x; }}", **options)
    found = re.search(r"vloop.fadd %\w+, %\w+(?: \[(.*?)\])?", text)
    return found[1] or ""


BOTH = {"reassociate": True, "fp_contract": True}
LOOSE, STRICT = "#clang fp reassociate(on)", "#STDC FENV_ACCESS ON"


@pytest.mark.parametrize(
    "before, inside, options, flags",
    [
        (LOOSE, "", {}, "reassoc"),
        (f"#float_control(push) {LOOSE} #float_control(pop)", "", {}, ""),
        (f"{LOOSE} #float_control(precise, on, push)", "", {}, ""),
        (f"{LOOSE} #float_control(precise, on, push) #float_control(pop)", "", {}, "reassoc"),
        (f"#float_control(push) {STRICT} #float_control(pop)", "", {}, ""),
        ("#clang fp contract(fast) #STDC FP_CONTRACT OFF", "", {}, ""),
        ("#clang fp contract(fast) #STDC FP_CONTRACT DEFAULT", "", {}, ""),
        (LOOSE, "#clang fp reassociate(off) contract(fast)", {}, "contract"),
        ("", "#clang fp reassociate(off)", BOTH, "contract"),
        ("", "{ #clang fp reassociate(off);; }", BOTH, "contract, reassoc"),
        ("#STDC FP_CONTRACT OFF", "", BOTH, "reassoc"),
        ("#STDC FP_CONTRACT OFF", "#STDC FP_CONTRACT DEFAULT", BOTH, "contract, reassoc"),
        ("#float_control(precise, on)", "", {"fast_math": True}, ""),
        ("#float_control(precise, on) #float_control(precise, off)", "", BOTH, "contract, reassoc"),
        ('#GCC optimize("O3", "-fno-fast-math,unroll-loops")', "", {"fast_math": True}, ""),
        ('#GCC push_options #GCC optimize "rounding-math" #GCC pop_options', "", {}, ""),
        (f'#GCC push_options #GCC optimize("O2") {STRICT} #GCC pop_options', "", {}, "strict"),
        (f"{LOOSE} {STRICT}", "", {"fast_math": True}, "strict"),
        (STRICT, "#STDC FENV_ACCESS OFF", {}, ""),
        ("#float_control(except, on)", "#STDC FENV_ACCESS OFF", {}, "strict"),
        ("#clang fp exceptions(maytrap)", "", {}, "traps"),
        ("#clang fp exceptions(ignore)", "", {"trapping_math": True}, ""),
    ],
)
def test_float_flags(before, inside, options, flags):
    assert flags_of_sum(before, inside, **options) == flags


def test_an_inlined_function_keeps_its_own_freedom():
    text = imported(
        "static float plain(float x) { return x + x; }"
        f"static float loose(float x) {{ {LOOSE};; return x - 1; }}"
        f"float f(float x) {{ {LOOSE};; return plain(x); }}"
        "float g(float x) { return loose(x) * x; }"
    )
    assert re.findall(r"vloop\.(\w+) .*\[reassoc\]", text) == ["fsub"]


def test_a_precise_call_is_not_approximated():
    source = "float f(float x) { %s;; return __builtin_expf(x); }"
    assert "call @expf" not in imported(source % "", fast_math=True)
    assert "call @expf" in imported(source % "#float_control(precise, on)", fast_math=True)


@pytest.mark.parametrize(
    "pragma",
    [
        "STDC FENV_ROUND FE_UPWARD",
        "STDC FENV_ACCESS MAYBE",
        "clang fp eval_method(double)",
        "clang fp reassociate",
        "float_control(extended, on)",
        'GCC optimize("wrapv")',
        'GCC optimize("single-precision-constant")',
        'GCC target("no-avx")',
        'GCC error "stop"',
    ],
)
def test_what_would_change_the_meaning_is_refused(pragma):
    with pytest.raises(CompileError, match=r"p\.c:2:\d+: error: #pragma "):
        imported(f"#{pragma}")


def promise(pragmas, body=""):
    text = imported(
        "int global; static void count(int *p) { #omp atomic;; ++*p; }"
        "void f(int n, int *a, int t) { int own[40];"
        f"{pragmas};; for (int i = 0; i < n; i++) {{ {body};; a[i] = t; }} }}"
    )
    return " ".join(re.findall(r"vd\.(?:independent|safe_lanes = \d+)", text))


@pytest.mark.parametrize(
    "pragmas, body, wanted",
    [
        ("#omp parallel for simd schedule(static), simdlen(8) aligned(a : 16)", "", "independent"),
        ("#omp simd linear(t : n) reduction(max : n) collapse(2)", "", "independent"),
        ("#GCC unroll 4 #GCC ivdep", "#GCC diagnostic push #STDC FP_CONTRACT OFF", "independent"),
        ("#omp simd safelen(4) #GCC ivdep #omp simd safelen(8)", "", "safe_lanes = 4"),
    ],
)
def test_promises_that_stand(pragmas, body, wanted):
    assert promise(pragmas, body) == f"vd.{wanted}"


@pytest.mark.parametrize(
    "pragmas, body",
    [
        *(
            (f"#omp simd {clause}", "")
            for clause in (
                *("reduction(+ : a[0:4])", "reduction(+ : own)", "reduction(inscan, + : t)"),
                *("reduction(mine : t)", "private(own)", "lastprivate(global)", "linear(ref(t))"),
                *("safelen(n)", "safelen(2 + 2)", "safelen(4) if(n)", "safelen(4) collapse(2)"),
                *("ordered", "unheard_of(1)", "safelen(4", "safelen"),
            )
        ),
        ("#omp ordered simd", ""),
        ("#omp declare simd", ""),
        ("#omp simd safelen(n) #GCC ivdep", ""),
        ("#clang loop vectorize(assume_safety) unheard_of(2)", ""),
        ("#unheard_of #omp simd", ""),
        ("#omp simd", "#omp atomic;; ++*a;"),
        ("#omp simd safelen(4)", "if (t) { #omp ordered simd;; ++*a; }"),
        ("#omp simd", "t++; #omp scan inclusive(t)"),
        ("#GCC ivdep", '_Pragma("acc atomic") ++*a;'),
        ("#omp simd", "count(a);"),
    ],
)
def test_promises_that_fall(pragmas, body):
    assert promise(pragmas, body) == ""


def test_only_a_plain_reduction_is_reordered():
    source = (
        "float f(int n, float *a, float s) { #omp simd %s;;"
        "for (int i = 0; i < n; i++) s += a[i]; return s; }"
    )
    assert "reassoc" in imported(source % "reduction(+ : s)")
    for clause in ("reduction(inscan, + : s)", "reduction(+ : s) if(0)", "reduction(max : s)"):
        assert "reassoc" not in imported(source % clause)
