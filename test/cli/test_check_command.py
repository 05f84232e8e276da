"""`vdc check` finds inputs for many kinds of function, and catches passes that are made wrong."""

import re

import pytest
from commands import EXAMPLES, vdc, vdc_output
from harness import platform_of

from vdialects.checking import checker
from vdialects.cli import progress
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.transforms.analysis.assumptions import FarEnough
from vdialects.transforms.loops.strength.strength import ReduceStrength
from vdialects.transforms.machine.schedule.schedule import Schedule

KINDS = """
#include <stddef.h>
#include <stdint.h>
#include <math.h>
struct filter { uint16_t taps; const float *weights; float *state; };
struct node { struct node *next; int value; };
float samples[40];
extern int limit;
static int calls;
int between(const short *p, const short *end) { int s = 0; while (p < end) s += *p++; return s; }
const char *last(const char *s) { while (*s) s++; return s; }
void held(const struct filter *f) {
  for (int i = 0; i < f->taps; i++) f->state[i] += f->weights[i];
}
int walk(const struct node *p) { int s = 0; for (; p; p = p->next) s ^= p->value; return s; }
void before(int *restrict to, const int *x, int n, int by) {
  for (int i = 0; i < n; i++) to[i] = x[i - 2] * x[i] >> by;
}
void gathered(float *restrict y, const float *x, const int *at, long n) {
  for (long i = 0; i < n; i++) y[i] = expf(x[at[i]]);
}
int globals(void) { for (int i = limit % 40; i > 0; i--) samples[i] *= 2; return ++calls; }
"""


@pytest.mark.parametrize("name", ["mve", "avx2"])
def test_it_finds_inputs_without_help(scratch, name):
    platform_of(name)
    report = vdc_output("check", scratch("k.c", KINDS), "-t", name, "--trips", "0,5,21")
    checked = re.findall(r"(\w+) equals the scalar code on (\d+) inputs", report)
    assert [function for function, count in checked if int(count) >= 2] == [
        *("between", "last", "held", "walk", "before", "gathered", "globals")
    ]
    assert "executed:" in report


SHIFTED = """func.func @f(%x: memref<?xi32>, %y: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim SIZED, %c0 : memref<?xi32>
  affine.for %i = 0 to %n {
    %v = affine.load %x[2 * %i + 3] : memref<?xi32>
    affine.store %v, %y[%i] : memref<?xi32>
  }
  return
}"""
QUICK = ("-t", "sve", "--interpret", "--trips", "4,9")


def test_a_memref_grows_to_hold_its_accesses(scratch):
    assert "f equals" in vdc_output(
        "check", scratch("k.mlir", SHIFTED.replace("SIZED", "%y")), *QUICK
    )
    assert "accesses x outside" in vdc("check", "k.mlir", *QUICK, "--size", "x=2*n+1").errors
    assert "f equals" in vdc_output("check", "k.mlir", *QUICK, "--size", "x=2*n+2")


def test_it_asks_for_what_it_cannot_work_out(scratch):
    done = vdc("check", scratch("k.mlir", SHIFTED.replace("SIZED", "%x")), *QUICK)
    assert done.status == 1 and "--size x=" in done.errors and done.output == ""
    source = """#include <assert.h>
    void f(int *x, int n, int magic) { assert(magic == 3 * n + 1000); while (n--) x[n] = 0; }"""
    done = vdc("check", scratch("k.c", source), *QUICK)
    assert done.status == 1 and "k.c:2:" in done.errors and "--value" in done.errors
    assert "f equals" in vdc_output("check", "k.c", *QUICK, "--value=magic=1015", "--value=2=5")
    assert "did you mean 'magic'?" in vdc("check", "k.c", *QUICK, "--value=magik=1").errors


def break_pass(monkeypatch, kind, damage):
    def run_and_damage(self, function, target, run=kind.run):
        run(self, function, target)
        if function.sym_name.data != "plan":
            damage(function)

    monkeypatch.setattr(kind, "run", run_and_damage)


def test_a_broken_pass_is_named_with_a_small_input(monkeypatch):
    def forget_the_mask(function):
        for op in [op for op in function.walk() if op.name == "svec.store" and op.mask]:
            Builder.before(op).op(o.Store(*op.inputs))
            op.parent.erase_op(op)

    break_pass(monkeypatch, ReduceStrength, forget_the_mask)
    done = vdc("check", EXAMPLES / "saxpy.mlir", "-t", "sve", "--interpret")
    assert done.status == 1 and "saxpy is WRONG" in done.output
    assert "the first stage that goes wrong is 'reduce-strength'" in done.output
    assert re.search(r"\n    y = \[[-\d.]+\]  \(y_size0 = 1\)", done.output)


@pytest.mark.parametrize("where", ["interpreter", "machine"])
def test_memory_that_is_returned_is_compared(scratch, monkeypatch, where):
    def subtract(function):
        for op in [op for op in function.walk() if getattr(op, "opcode", None) is o.FAdd]:
            op.result.replace_all_uses_with(Builder.before(op)(o.FSub(*op.inputs, mask=op.mask)))

    source = """void *malloc(__SIZE_TYPE__);
    float *f(const float *x, int n) {
      float *y = malloc(4 * n + 8);
      for (int i = 0; i < n; i++) y[i] = x[i] + 1;
      return y;
    }"""
    platform_of("mve")
    words = ("check", scratch("k.c", source), "-t", "mve", "--trips=0,5")
    assert "f equals" in vdc_output(*words)
    if where == "interpreter":
        break_pass(monkeypatch, ReduceStrength, subtract)
    else:
        export = checker.assembly_exporting
        monkeypatch.setattr(
            checker, "assembly_exporting", lambda *it: export(*it).replace("vadd.f", "vsub.f")
        )
    assert re.search(
        rf"{'QEMU' if where == 'machine' else where}.*: result 1\[0\] is", vdc(*words).output
    )


def test_invalid_ir_is_blamed_on_its_stage(monkeypatch):
    def use_before_defining(function):
        # The plans that are timed go through this pass too.
        if function.sym_name.data == "saxpy":
            block = function.body.block
            block.insert_op_before(block.detach_op(block.first_op), block.last_op)

    break_pass(monkeypatch, ReduceStrength, use_before_defining)
    done = vdc("check", EXAMPLES / "saxpy.mlir", *QUICK)
    assert done.status == 1 and "is 'reduce-strength'" in done.output and "not valid" in done.output


def test_a_missing_overlap_check_is_caught(monkeypatch):
    monkeypatch.setattr(FarEnough, "holds", lambda self, b, extent: b(o.Eq(*[extent.trips] * 2)))
    done = vdc("check", EXAMPLES / "gain.c", "-t", "mve", "--interpret", "--trips", "40")
    assert "is 'vectorize'" in done.output and re.search(r"in = out \+ -\d+ bytes", done.output)


def test_a_broken_scheduler_is_found_on_the_machine(scratch, monkeypatch):
    def store_first(function):
        memory = [op for op in function.walk() if isinstance(op, MachineOp)]
        [load] = [op for op in memory if op.row.effect is o.Effect.READS]
        [store] = [op for op in memory if op.row.effect is o.Effect.WRITES]
        load.detach()
        store.parent.insert_op_after(load, store)

    platform_of("rvv")
    break_pass(monkeypatch, Schedule, store_first)
    source = "long swap(long *p, long x) { long old = *p; *p = x; return old; }"
    done = vdc("check", scratch("k.c", source), "-t", "rvv")
    assert "is 'schedule', without which" in done.output and "it returns" in done.output


@pytest.mark.parametrize(
    ("name", "end", "code"),
    [
        ("sve", "end", "ldrb w9, [x0, #1]"),
        ("rvv", "start", "lb t0, -1(a0)"),
        ("mve", "end", "ldrb r3, [r0, #1]"),
        ("mve", "start", "ldrb r3, [r0, #-1]"),
        ("avx2", "end", "movb 1(%rdi), %r11b"),
    ],
)
def test_reading_one_byte_too_many_meets_a_guard_page(scratch, monkeypatch, name, end, code):
    def with_a_stray_read(*arguments, export=checker.assembly_exporting):
        return export(*arguments).replace(".cfi_startproc", f".cfi_startproc\n{code}")

    platform_of(name)
    monkeypatch.setattr(checker, "assembly_exporting", with_a_stray_read)
    done = vdc("check", scratch("k.c", "char f(char *p) { return *p; }"), "-t", name, "--trips=3")
    assert f"fails when its arrays {end} at a guard page" in done.output and done.status == 1


def test_a_long_run_shows_progress(monkeypatch):
    monkeypatch.setattr(progress, "_LOG_SECONDS", 0)
    assert "sve: running dot after" in vdc("check", EXAMPLES / "dot.mlir", *QUICK).errors
