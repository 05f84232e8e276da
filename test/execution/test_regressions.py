"""Small kernels that once went wrong. Most were found by the random-loop tester."""

import numpy as np
from harness import Call, check_execution, check_stages

from vdialects.interpreter import Pointer


def check(source, target, calls, **options):
    headers = "#include <stddef.h>\n#include <stdint.h>\n"
    return check_execution(headers + source, target, calls, file="kernel.c", **options)


def test_a_spilled_value_is_copied_to_another_spilled_value(target):
    """Each product starts from a value that lives on, and the two are spilled in turn."""
    numbers = range(28)
    source = f"""
    void products(uint32_t *x, int n) {{
      {"".join(f"uint32_t a{k} = x[{k}], s{k} = a{k};" for k in numbers)}
      for (int i = 0; i < n; i++) {{ {"".join(f"s{k} *= x[i];" for k in numbers)} }}
      {"".join(f"x[{k}] = s{k} + a{k};" for k in numbers)}
    }}"""
    calls = [Call("products", np.arange(3, 60, 2, np.uint32), n) for n in (0, 1, 4)]
    check(source, target, calls, vectorize="never", optimize="size")


def test_a_stride_made_from_a_flag_is_not_taken_for_one(target):
    source = """
    void copy(int32_t *restrict to, const int32_t *restrict from, int n, int k) {
      ptrdiff_t stride = k > 0 ? (ptrdiff_t)-1 : (ptrdiff_t)0;
      for (int i = 0; i < n; i++) to[i] = from[i * stride];
    }"""
    middle = Pointer(np.arange(40, dtype=np.int32), 80)
    check(source, target, [Call("copy", np.zeros(9, np.int32), middle, 9, k) for k in (0, 1)])


def test_a_field_is_used_before_the_next_is_loaded():
    source = """
    void rise(int n, const _Float16 *a, float *restrict c) {
      for (int i = 0; i < n; i++) c[i] = a[2 * i] - a[2 * i + 1];
    }"""
    calls = [Call("rise", 19, np.arange(38, dtype="f2") ** 2, np.zeros(19, "f4"))]
    check(source, "mve", calls)


def test_a_repeated_constant_may_be_loaded_into_any_register():
    """Only the EVEX form of the 128-bit broadcast reaches ymm16 and above."""
    source = """
    void mix(const uint16_t *a, uint16_t *restrict c) {
      for (int i = 0; i < 16; i++) c[i] = a[i] ^ (uint16_t)(((uint16_t)i & 7) * 1001);
    }"""
    calls = [Call("mix", np.arange(16, dtype="u2"), np.zeros(16, "u2"))]
    assembly = check(source, "avx512", calls).assembly
    assert "vbroadcasti32x4" in assembly and "vbroadcasti128" not in assembly


def test_a_very_large_body_is_compiled_once(target):
    steps = "".join(f"t = (t >> {k % 7 + 1} ^ t) + a[i] * {2 * k + 3}u;" for k in range(110))
    source = f"""
    void churn(const uint32_t *a, uint32_t *restrict c, int n) {{
      for (int i = 0; i < n; i++) {{ uint32_t t = a[i]; {steps} c[i] = t; }}
    }}"""
    calls = [Call("churn", np.arange(n, dtype="u4"), np.zeros(n, "u4"), n) for n in (0, 3, 21)]
    plan = check(source, target, calls).remarks[0].message
    assert plan.count(" lanes") == 1
    assert ("then scalar code" if target == "neon" else "with the tail folded") in plan


def test_a_constant_stays_one_when_it_is_copied_to_another_bank(target):
    """The scalar tail wants `true` among the masks, and the vector loop wants it for a splat."""
    source = """
    void pick(float *restrict a, const float *restrict b, float x, float y, int n, int rows) {
      for (int r = 0; r < rows; r++)
        for (int i = 0; i < n; i++) a[i + r] = b[i * rows + r] == 1.0f || (float)i != 3.0f ? x : y;
    }"""
    calls = [Call("pick", np.zeros(40, "f4"), np.arange(90, dtype="f4"), 5.0, 7.0, 37, 2)]
    check(source, target, calls, vectorize="always")


def test_a_dot_product_of_fixed_vectors_is_padded_through_each_half(target):
    """Summing four lanes into one makes vectors of two, which must be padded too."""
    source = """
    func.func @dot(%a: !vloop.ptr, %sums: !vloop.ptr) {
      %x = svec.load %a : vector<4xi8>
      %old = svec.load %sums : vector<1xi32>
      %new = svec.udot %old, %x, %x : vector<1xi32>
      svec.store %new, %sums
      func.return
    }"""
    check_execution(source, target, [Call("dot", np.arange(1, 5, dtype="u1"), np.ones(1, "u4"))])


def test_lanes_may_be_numbered_and_counted_in_one_bit(target):
    source = """
    func.func @narrow(%a: !vloop.ptr) -> (i32) {
      %one = vloop.const true : i1
      %x = svec.load %a : vector<4xi32>
      %lane = svec.extract %x, %one : i32
      %vscale = svec.vscale : i32
      %odd = vloop.trunc %vscale : i1
      %low = svec.vscale : i1
      %differs = vloop.xor %odd, %low : i1
      %fault = vloop.zext %differs : i32
      %result = vloop.add %lane, %fault : i32
      func.return %result : i32
    }"""
    check_execution(source, target, [Call("narrow", np.arange(10, 50, 10, "i4"))])


def test_sums_that_no_instruction_does(target):
    """The dot product of scalars, and the ordered sum of a fixed vector of halves."""
    source = """
    func.func @sums(%a: !vloop.ptr, %start: i32, %x: i8) -> (i32) {
      %halves = svec.load %a : vector<4xf16>
      %first = vloop.load %a : f16
      %total = svec.reduce_fadd %first, %halves : f16
      vloop.store %total, %a
      %dot = vloop.sdot %start, %x, %x : i32
      func.return %dot : i32
    }"""
    check_execution(source, target, [Call("sums", np.array([1, 2, 3, 4.5], "f2"), 1000, -9)])


def test_a_dot_product_multiplies_no_inactive_lane(target):
    """Zero times poison is poison, so it is not enough to clear one factor."""
    source = """
    int dot(const signed char *a, const signed char *b, int n) {
      int sum = 0;
      for (int i = 0; i < n; i++) sum += a[i] * b[i];
      return sum;
    }"""
    calls = [Call("dot", np.arange(-9, 61, dtype="i1"), np.arange(70, dtype="i1"), 70)]
    check_stages(source, target, calls, file="kernel.c", vectorize="always")
    check(source, target, calls, vectorize="always")
