"""Small kernels that once went wrong. Most were found by the random-loop tester."""

import numpy as np
from harness import Call, check_execution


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
