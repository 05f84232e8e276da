"""Linalg on tensors, taken through mlir-opt in several ways, compiles to what NumPy computes."""

import os
from pathlib import Path

import numpy as np
import pytest
from harness_upstream import CUSTOM, GENERIC, mlir_opt, run_in_place
from numpy.lib.stride_tricks import sliding_window_view

from vdialects import api

INPUTS = Path(__file__).parent / "inputs"
EXHAUSTIVE = os.environ.get("VD_EXHAUSTIVE") == "1"
BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries"
CONTIGUOUS = f"{BUFFERIZE} function-boundary-type-conversion=identity-layout-map"
CLEAN = ("--canonicalize", "--cse")


def scheduled(name):
    library = f"--transform-preload-library=transform-library-paths={INPUTS / 'schedules.mlir'}"
    # Upstream cannot bufferize a transfer inside of a vector.mask.
    schedule = (library, f"--transform-interpreter=entry-point={name}", "--lower-vector-mask")
    return (*schedule, *CLEAN, CONTIGUOUS, *CLEAN)


# mlir-opt's options, and an op that they must leave.
VARIANTS = {
    "bufferized": ((BUFFERIZE,), "linalg.softmax"),
    "tiled": (scheduled("tile"), "scf.forall"),
    "fixed": (scheduled("fixed"), "vector.multi_reduction"),
    "scalable": (scheduled("scalable"), "vector<4x[4]x1xf32>"),
    "outer_products": (scheduled("outer_products"), "vector.outerproduct"),
    "affine": (
        (
            CONTIGUOUS,
            "--convert-linalg-to-affine-loops",
            "--affine-super-vectorize=virtual-vector-size=8",
        ),
        "vector.transfer_read",
    ),
}


def printed(variant, *form):
    options, sign = VARIANTS[variant]
    text = mlir_opt(
        (INPUTS / "tensors.mlir").read_text(), *options, "--buffer-deallocation-pipeline", *form
    )
    assert sign in text
    return text


def cases():
    """A function, its arguments and its result. Small whole numbers sum exactly in any order."""
    random = np.random.default_rng(1)

    def whole(*shape):
        return random.integers(-8, 9, shape).astype(np.float32)

    for m, n, k in ((1, 1, 1), (7, 37, 5)):
        a, b = whole(m, n), whole(m, n)
        yield "add", [a, b, whole(m, n)], a + b
        a, b, c = whole(m, k), whole(k, n), whole(m, n)
        yield "matmul", [a, b, c], c + a @ b
    image, weights = whole(1, 5, 7, 3), whole(2, 2, 3, 8)
    windows = sliding_window_view(image, (2, 2), axis=(1, 2))
    yield "convolution", [image, weights], np.einsum("nhwcij,ijcf->nhwf", windows, weights)
    x = random.normal(100, 5, (3, 21)).astype(np.float32)
    powers = np.exp(x - x.max(axis=1, keepdims=True))
    yield "softmax", [x], powers / powers.sum(axis=1, keepdims=True)


PRELUDE = """
#define MEMREF(rank) struct { float *allocation, *data; long offset, sizes[rank], strides[rank]; }
void free(void *);
float expf(float x) {
  double term = 1, sum = 1;
  for (int k = 1; k < 12; k++) sum += term *= x / 1024.0 / k;
  for (int k = 0; k < 10; k++) sum *= sum;
  return sum;
}
"""


def caller(number, name, inputs, result):
    """C that calls a function as upstream's users do, and copies its result out."""

    def descriptor(k, array):
        sizes, strides = (
            str([*each])[1:-1] for each in (array.shape, [n // 4 for n in array.strides])
        )
        return f"MEMREF({array.ndim}) m{k} = {{x{k}, x{k}, 0, {{{sizes}}}, {{{strides}}}}};"

    count = range(len(inputs))
    return f"""
    void _mlir_ciface_{name}({", ".join(["void *"] * (1 + len(inputs)))});
    void call{number}({"".join(f"float *x{k}, " for k in count)}float *out) {{
      MEMREF({result.ndim}) r;
      {" ".join(map(descriptor, count, inputs))}
      _mlir_ciface_{name}(&r{"".join(f", &m{k}" for k in count)});
      for (long n = 0; n < {result.size}; n++) {{
        long at = r.offset;
        for (long d = {result.ndim}, rest = n; d--; rest /= r.sizes[d])
          at += rest % r.sizes[d] * r.strides[d];
        out[n] = r.data[at];
      }}
      free(r.allocation);
    }}"""


@pytest.mark.parametrize("variant", VARIANTS)
def test_both_forms_import_alike(variant):
    def imported(*form):
        options = api.Options("sve", stop_after="import")
        module = api.compile_source(printed(variant, *form), "in.mlir", options).module
        return [(op.name, op.properties, op.result_types) for op in module.walk()]

    assert imported(CUSTOM) == imported(CUSTOM, GENERIC)


def runs():
    """Each target gets bufferized, tiled and vectorized code. What else varies takes turns."""
    for row, variant in enumerate(VARIANTS):
        for column, target in enumerate(api.TARGET_NAMES):
            turn = row + column
            if EXHAUSTIVE or variant in ("bufferized", "tiled", "scalable") or turn % 5 == 2:
                yield pytest.param(variant, target, turn, id=f"{target}-{variant}")


@pytest.mark.parametrize(("variant", "target", "turn"), [*runs()])
def test_matches_numpy(variant, target, turn):
    # The search for plans takes most of the time.
    quick = {"optimize": "size", "vectorize": "auto" if turn % 3 == 0 else "never"}
    options = api.Options(target, fast_math=turn % 4 < 2, **({} if EXHAUSTIVE else quick))
    code = api.compile_source(
        printed(variant, *[CUSTOM, GENERIC][: 1 + turn % 2]), "in.mlir", options
    ).assembly
    assert ("expf" in code) != options.fast_math
    wanted = [*cases()]
    callers = PRELUDE + "".join(caller(k, *case) for k, case in enumerate(wanted))
    calls = [
        (f"call{k}", *inputs, np.zeros_like(result)) for k, (_, inputs, result) in enumerate(wanted)
    ]
    for outcomes in run_in_place(target, {"code.s": code, "callers.c": callers}, calls):
        for (name, _, result), arrays in zip(wanted, outcomes, strict=True):
            np.testing.assert_allclose(
                arrays[-1], result, rtol=2e-6 * (name == "softmax"), err_msg=name
            )
