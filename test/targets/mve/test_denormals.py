"""MVE's vector unit flushes denormals. Results and FPSCR must still be the scalar code's."""

from itertools import product

import numpy as np
import pytest
from harness import Call, Mismatch, check_execution, check_program, platform_of, reference_of

from vdialects import api

LOOP = "for (int i = 0; i < n; i++)"
BODIES = {
    "in_place": f"{LOOP} a[i] = a[i] * k - a[i] * b[i];",
    "fused": f"{LOOP} c[i] = __builtin_fmaf(a[i], b[i], k) + __builtin_fmaf(a[i], k, b[i]);",
    "chosen": f"{LOOP} c[i] = a[i] > b[i] ? __builtin_fmaxf(a[i], k) : __builtin_floorf(b[i]);",
    "masked": f"{LOOP} if (a[i] > 0 && b[i] != 0) c[i] *= a[i];",
    "counted": f"int m = 0; {LOOP} m += a[i] < b[i]; c[0] = m;",
    "peak": f"float m = -1; {LOOP} m = __builtin_fmaxf(m, a[i] * b[i]); c[0] = m;",
    "stored_peak": f"float m = -1; {LOOP} m = __builtin_fmaxf(m, c[i] = a[i] * k); a[0] = m;",
    "converted": f"{LOOP} c[i] = (int)__builtin_fminf(__builtin_fabsf(a[i]), 9) + i * 0.1f;",
    "halved": f"{LOOP} c[i] = (_Float16)a[i];",
    "indexed": f"{LOOP} c[i] = b[a[i] > 0 ? i : 0];",
    "search": "int i = 0; for (; i < 64; i++) if (table[i] * k > 0) break; c[0] = i;",
    "filter": f"""{LOOP} {{
      float s = 0; for (int j = 0; j < n; j++) s += a[i + j] * b[j]; c[i] = s; }}""",
    "complex": f"""{LOOP} {{
      c[2 * i] = a[2 * i] * b[2 * i] - a[2 * i + 1] * b[2 * i + 1];
      c[2 * i + 1] = a[2 * i] * b[2 * i + 1] + a[2 * i + 1] * b[2 * i]; }}""",
    "straight": " ".join(f"a[{i}] = a[{i}] * b[{i}] + k;" for i in range(8)),
    "mixed": f"for (int r = 0; r < 2; r++) {{ {LOOP} a[i] *= b[i]; k *= k; c[r] = k; }}",
}
TABLE = "static float table[64] = {[5] = -1e-40f, [9] = 1e-40f, [30] = 1};\n"
SIGNATURE = "(int n, float *restrict a, float *restrict b, float *restrict c, float k)"
KERNELS = TABLE + "".join(f"void {name}{SIGNATURE} {{ {body} }}\n" for name, body in BODIES.items())


def numbers(random, share):
    """Some are denormal, and the products of some are."""
    scales = random.choice([1, 2.0**-130, 2.0**-66], 48, p=[1 - share, share / 2, share / 2])
    return (random.uniform(-4, 4, 48) * scales).astype(np.float32)


def calls_of(name, *first):
    random = np.random.default_rng(0)
    for n, share, k in ((1, 1, 0.5), (7, 0, 3), (19, 0.1, 1e-40), (21, 0.6, 0.75)):
        yield Call(name, *first, n, *(numbers(random, share) for _ in "abc"), k)


def guarded_functions(assembly):
    return {text.split()[0] for text in assembly.split(".globl")[1:] if "vmsr fpscr" in text}


@pytest.mark.parametrize("options", [{}, {"optimize": "size"}], ids=["speed", "size"])
def test_results_are_exact_in_vectors(options):
    calls = [call for name in BODIES for call in calls_of(name)]
    result = check_execution(KERNELS, "mve", calls, file="k.c", vectorize="always", **options)
    assert guarded_functions(result.assembly) >= {*BODIES} - {"filter", "straight"}
    assert options or guarded_functions(result.assembly) >= {"filter"}


HALVE = "void halve(float *x, unsigned n) { for (unsigned i = 0; i < n; i++) x[i] *= 0.5f; }"


@pytest.mark.parametrize("flag", ["flush_denormals", "fast_math"])
def test_flushing_needs_a_flag(flag):
    calls = [Call("halve", np.full(9, 1e-39, np.float32), 9)]
    with pytest.raises(Mismatch, match="halve"):
        check_execution(HALVE, "mve", calls, file="h.c", **{flag: True})
    kept = check_execution(HALVE, "mve", calls, file="h.c", keep_denormals=True, **{flag: True})
    assert "letp" in kept.assembly


def test_saved_ir_keeps_the_choice_and_its_guards():
    for flush, stage in product((False, True), ("import", "guard-denormals", "schedule")):
        options = api.Options("mve", flush_denormals=flush)
        stopped = api.Options("mve", flush_denormals=flush, stop_after=stage)
        saved = str(api.compile_source(HALVE, "h.c", stopped).module)
        resumed = api.compile_source(saved, "h.mlir", api.Options("mve")).assembly
        assert resumed.count("fpscr") == api.compile_source(HALVE, "h.c", options).assembly.count(
            "fpscr"
        )
        assert ("fpscr" in resumed) != flush


BY_HAND = """
func.func @f(%a: memref<7xf32>, %b: memref<7xf32>) -> f32 {
  %zero = arith.constant 0 : index
  %x = vector.load %a[%zero] : memref<7xf32>, vector<7xf32>
  %y = vector.load %b[%zero] : memref<7xf32>, vector<7xf32>
  %product = arith.mulf %x, %y : vector<7xf32>
  %least = arith.minimumf %product, %y : vector<7xf32>
  vector.store %least, %a[%zero] : memref<7xf32>, vector<7xf32>
  %sum = vector.reduction <add>, %product : vector<7xf32> into f32
  return %sum : f32
}
"""


def test_vectors_written_by_hand():
    tiny = np.float32([1e-40, 1e-20, -1e-20, 3e-39, 0, -1e-45, 1e-19])
    check_execution(BY_HAND, "mve", [Call("f", tiny, np.abs(tiny)), Call("f", tiny, tiny * 0 + 1)])


STATUS = """
typedef void Kernel(int, float *, float *, float *, float);
static unsigned run(Kernel *kernel, unsigned status, int n, float *a, float *b, float *c, float k) {
  unsigned usual;
  __asm__ volatile("vmrs %0, fpscr" : "=r"(usual));
  __asm__ volatile("vmsr fpscr, %0" : : "r"((usual & ~0x9f) | status) : "memory");
  kernel(n, a, b, c, k);
  __asm__ volatile("vmrs %0, fpscr" : "=r"(status) : : "memory");
  __asm__ volatile("vmsr fpscr, %0" : : "r"(usual));
  return status & 0x07ffffff;
}
/* Gives the bits of FPSCR that differ, or -1 if the arrays do. */
static int differ(Kernel *both[2], int status, int n, float *a, float *b, float *c, float k) {
  static union { float numbers[3][48]; unsigned bits[3 * 48]; } copies[2];
  unsigned left[2];
  for (int which = 0; which < 2; which++) {
    float (*own)[48] = copies[which].numbers;
    for (int i = 0; i < 48; i++) own[0][i] = a[i], own[1][i] = b[i], own[2][i] = c[i];
    left[which] = run(both[which], status, n, own[0], own[1], own[2], k);
  }
  for (int i = 0; i < 3 * 48; i++)
    if (copies[0].bits[i] != copies[1].bits[i]) return -1;
  return left[0] ^ left[1];
}
"""
UNDERFLOW, FLUSHED_INPUT, TOWARD_ZERO, FLUSH_TO_ZERO = 0x8, 0x80, 0xC0_0000, 0x100_0000


def test_fpscr_is_left_as_scalar_code_leaves_it():
    """These compute nothing that the source does not, so no exception at all may differ."""
    names = ("in_place", "peak", "halved", "mixed", "counted")
    kernels = "".join(f"void {name}{SIGNATURE} {{ {BODIES[name]} }}\n" for name in names)
    twins = kernels.replace("void ", "void scalar_")
    heads = {name: f"int check_{name}(int status, {SIGNATURE[1:]}" for name in names}
    support = STATUS + "".join(
        f"Kernel {name}, scalar_{name}, *both_{name}[] = {{{name}, scalar_{name}}};\n"
        f"{head} {{ return differ(both_{name}, status, n, a, b, c, k); }}\n"
        for name, head in heads.items()
    )
    statuses = (0, UNDERFLOW, FLUSHED_INPUT | 0x17, TOWARD_ZERO, FLUSH_TO_ZERO)
    calls = [c for name, s in product(names, statuses) for c in calls_of(f"check_{name}", s)]
    # Once it is flushed, a denormal times infinity is an invalid operation.
    tiny, infinite = np.full(48, 1e-40, np.float32), np.full(48, np.inf, np.float32)
    calls.append(Call("check_peak", 0, 8, tiny, infinite, tiny, 1))
    no_difference = "".join(f"{head} {{ return 0; }}\n" for head in heads.values())
    sources = {
        f"{vectorize}.s": api.compile_source(
            text, "k.c", api.Options("mve", vectorize=vectorize)
        ).assembly
        for text, vectorize in ((kernels, "always"), (twins, "never"))
    }
    assert guarded_functions(sources["always.s"]) == {*names}
    reference = reference_of(no_difference, "mve", calls, "k.c")
    check_program(platform_of("mve"), sources | {"support.c": support}, reference)
