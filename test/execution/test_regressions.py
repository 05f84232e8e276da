"""Small kernels that once went wrong. Most were found by the random-loop tester."""

import numpy as np
from harness import Call, check_execution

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
