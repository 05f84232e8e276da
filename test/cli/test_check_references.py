"""`vdc check` sees false promises, flushed denormals, and C that the front end misreads."""

import re

import pytest
from commands import tool, vdc, vdc_output
from harness import platform_of

from vdialects.checking import checker
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.transforms.importing.importer import Import
from vdialects.transforms.loops.strength.strength import ReduceStrength

QUICK = ("-t", "sve", "--vectorize=always", "--interpret", "--trips=0,9")
HISTOGRAM = """void f(int *restrict bins, int *restrict y, const int *restrict x, int n) {
#pragma omp simd
  for (int i = 0; i < n; i++) y[i] = y[i + 1] | x[i];
#pragma PRAGMA
  for (int i = 0; i < n; i++) bins[x[i]] += 1;
}"""


@pytest.mark.parametrize(
    "pragma",
    ["GCC ivdep", "omp simd", "omp simd safelen(64)", "clang loop vectorize(assume_safety)"],
)
def test_the_promise_that_changes_a_result_is_named(scratch, pragma):
    done = vdc("check", scratch("k.c", HISTOGRAM.replace("PRAGMA", pragma)), *QUICK)
    assert done.status == 1 and "a promise in the source is false" in done.output
    assert re.findall(r"the loop at (\S+)", done.output) == ["k.c:5:3"]
    assert "both access bins[" in done.output and "equals" not in done.output


def test_promises_can_be_trusted(scratch):
    scratch("k.c", HISTOGRAM.replace("PRAGMA", "GCC ivdep").replace("y[i + 1]", "y[i]"))
    report = vdc_output("check", "k.c", *QUICK, "--trust-promises")
    assert "f equals" in report and re.search(r"left out: \d+ inputs for which a loop's", report)


@pytest.mark.parametrize(
    ("parameters", "body", "status", "said"),
    [
        ("int *a, int k", "a[i] = a[i + k] ^ 1", 1, "k = -"),
        ("int *a, int *b", "a[i] = b[i] ^ 1", 0, "if its arrays overlap"),
        ("int *a", "a[i] = a[i] ^ 1", 0, "f equals"),
        ("int *a", "a[i] = a[i + 1] ^ 1", 0, "this code is right all the same"),
    ],
)
def test_offsets_and_overlaps_try_a_promise(scratch, parameters, body, status, said):
    source = (
        f"void f({parameters}, int n) {{\n#pragma ivdep\nfor (int i = 0; i < n; i++) {body}; }}"
    )
    done = vdc("check", scratch("k.c", source), *QUICK)
    assert done.status == status and said in done.output


def test_a_parallel_loop_runs_in_order_whatever_its_indices(scratch):
    source = """func.func @f(%bins: memref<64xi32>, %x: memref<?xindex>) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %one = arith.constant 1 : i32
      %n = memref.dim %x, %c0 : memref<?xindex>
      scf.parallel (%i) = (%c0) to (%n) step (%c1) {
        %k = memref.load %x[%i] : memref<?xindex>
        %old = memref.load %bins[%k] : memref<64xi32>
        %new = arith.addi %old, %one : i32
        memref.store %new, %bins[%k] : memref<64xi32>
      }
      return
    }"""
    assert "f equals" in vdc_output("check", scratch("k.mlir", source), *QUICK, "--value=x=0..1")


def turn_additions_around(monkeypatch, kind, method):
    run = getattr(kind, method)

    def run_and_damage(self, root, target):
        run(self, root, target)
        for op in [op for op in root.walk() if getattr(op, "opcode", None) is o.FAdd]:
            op.result.replace_all_uses_with(Builder.before(op)(o.FSub(*op.inputs, mask=op.mask)))

    monkeypatch.setattr(kind, method, run_and_damage)


SUM = "void f(float *a, const float *b, int n) {\n#pragma ivdep\nwhile (n--) a[n] += b[n]; }"


def test_a_promise_does_not_take_the_blame_for_a_bug(scratch, monkeypatch):
    turn_additions_around(monkeypatch, ReduceStrength, "run")
    done = vdc("check", scratch("k.c", SUM), *QUICK)
    assert done.status == 1 and "is 'reduce-strength'" in done.output


SCALE = "void f(float *restrict y, float *x, int n) { for (int i = 0; i < n; i++) y[i] *= x[i]; }"


@pytest.mark.parametrize("flag", ["--flush-denormals", "--fast-math"])
def test_flushing_is_told_as_such(scratch, flag):
    platform_of("mve")
    words = ("check", scratch("k.c", SCALE), "-t", "mve", "--trips=9", flag)
    report = vdc_output(*words)
    assert "flushing denormals changes a result" in report and "equals" not in report
    report = vdc_output(*words, "--interpret")
    assert "left out: what flushing denormals changes" in report and "equals" not in report


def test_flushing_that_no_flag_allows_is_wrong(scratch, monkeypatch):
    def with_flushing(*arguments, export=checker.assembly_exporting):
        code = "mrs x9, fpcr\norr x9, x9, #0x1000000\nmsr fpcr, x9"
        return export(*arguments).replace(".cfi_startproc", f".cfi_startproc\n{code}")

    platform_of("mve"), platform_of("sve")
    assert "f equals" in vdc_output("check", scratch("k.c", SCALE), "-t", "mve", "--trips=9")
    monkeypatch.setattr(checker, "assembly_exporting", with_flushing)
    done = vdc("check", "k.c", "-t", "sve", "--trips=9")
    assert done.status == 1 and re.search(r"y\[0\] is -?0.0, but .* gives \S+e-[34]", done.output)


def test_clang_sees_what_both_sides_of_ours_share(scratch, monkeypatch):
    platform_of("sve"), tool("clang")
    turn_additions_around(monkeypatch, Import, "run_on_module")
    words = ("check", scratch("k.c", SUM), "-t", "sve", "--trips=3")
    done = vdc(*words)
    assert done.status == 1 and "clang's scalar code differs" in done.output
    report = vdc_output(*words, "--interpret")
    assert "on the interpreter only" in report and "left out: clang's scalar code" in report


OPEN = """#include <math.h>
#include "gain.h"
struct padded { char c; double d; } kept[2];
static struct padded pass(struct padded x) { x.c ^= 1; return x; }
inline char flipped(char c) { return ~c; }
int f(struct padded **p, float *y, const float *x, char c) {
#pragma STDC FP_CONTRACT ON
  static int calls;
  **p = pass(**p), kept[1] = pass(kept[0]);
  y[0] = fminf(0.0f * x[0], -0.0f * x[0]), y[1] = x[1] * x[2] + x[3], y[2] = sinf(GAIN);
#ifdef __clang__
  return 0;
#endif
  return flipped(c) + sizeof(enum { ONE }) + (++calls & MASK);
}"""


@pytest.mark.parametrize("name", ["rvv", "mve", "avx2"])
def test_what_c_leaves_open_is_no_difference(scratch, name):
    platform_of(name), scratch("folder/gain.h", "#define GAIN 2"), scratch("folder/k.c", OPEN)
    report = vdc_output(
        "check", "folder/k.c", "-t", name, "--trips=1,2", "-DMASK=3", "-fshort-enums"
    )
    assert "f equals" in report and re.search(r"reference: .*, and clang \d+'s scalar code", report)


@pytest.mark.parametrize("flags", [(), ("-fcx-limited-range",)])
def test_clang_multiplies_over_the_same_range(scratch, flags):
    platform_of("sve"), tool("clang")
    source = """#include <math.h>
    float scaled(float x) { return __real__(__builtin_complex(INFINITY, NAN) * (x + 1.0fi)); }"""
    report = vdc_output("check", scratch("k.c", source), "-t", "sve", *flags)
    assert "equals" in report and "left out" not in report
