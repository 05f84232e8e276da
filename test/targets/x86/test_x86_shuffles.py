"""Records, gaps, repeats and masked stores, at each element size."""

import numpy as np
import pytest
from harness import Call, check_execution

LENGTHS = (0, 3, 17, 64, 100)


def bodies():
    """Each with the elements of `a` and of `c` that n iterations reach."""
    for fields in (2, 3, 4):
        each = range(fields)
        mixed = " ^ ".join(f"(a[{fields} * i + {k}] + {k})" for k in each)
        yield f"c[i] = {mixed};", lambda n, f=fields: (f * n, n)
        stores = "".join(f"c[{fields} * i + {k}] = a[i] + {k};" for k in each)
        yield stores, lambda n, f=fields: (n, f * n)
        yield f"c[i] = a[{fields} * i];", lambda n, f=fields: (f * (n - 1) + 1, n)
    yield "c[i] = a[i / 2] + a[i / 16];", lambda n: ((n + 1) // 2, n)
    yield "if (a[i] & 3) c[i] = a[i];", lambda n: (n, n)
    yield "if (a[i] != 7) c[i] = 3 * a[i];", lambda n: (n, n)


@pytest.mark.parametrize("size", [1, 2, 4, 8])
@pytest.mark.parametrize("target", ["avx2", "avx512"])
def test_runs_as_the_scalar_loop_does(target, size):
    random, source, calls = np.random.default_rng(size), "#include <stdint.h>\n", []
    for number, (body, reach) in enumerate(bodies()):
        source += (
            f"void f{number}(uint64_t n, const uint{8 * size}_t *a, uint{8 * size}_t *restrict c)"
            f"{{ for (uint64_t i = 0; i < n; i++) {{ {body} }} }}\n"
        )
        for n in LENGTHS:
            arrays = (random.bytes(size * max(count, 0)) for count in reach(n))
            calls.append(Call(f"f{number}", n, *(np.frombuffer(a, f"u{size}") for a in arrays)))
    result = check_execution(source, target, calls, file="shuffles.c", vectorize="always")
    assert not [remark for remark in result.remarks if "not vectorized" in remark.message]


def test_byte_records_with_a_gap_fill_whole_registers():
    source = """
    void spread(unsigned long n, const unsigned char *a, unsigned char *restrict c) {
      for (unsigned long i = 0; i < n; i++) c[4 * i] = a[i], c[4 * i + 2] = a[i] + 1;
    }"""
    calls = [
        Call("spread", n, np.arange(n, dtype="u1"), np.ones(max(4 * n - 1, 0), "u1"))
        for n in LENGTHS
    ]
    assert "%zmm" in check_execution(source, "avx512", calls, file="gap.c").assembly


@pytest.mark.parametrize(("count", "lanes"), [(6, 8), (11, 16)])
def test_a_constant_count_takes_one_masked_vector(count, lanes):
    source = f"void f(float *a) {{ for (int i = 0; i < {count}; i++) a[i] = a[i] * a[i] - 2; }}"
    calls = [Call("f", np.arange(count, dtype="f4"))]
    result = check_execution(source, "avx512", calls, file="few.c", vectorize="always")
    assert f"vectorized: {lanes} lanes with the tail folded" in result.remarks[0].message
