"""Each named `linalg` op means what upstream's `mlir-opt` expands it to."""

import re

import numpy as np
import pytest
from harness_upstream import GENERIC, mlir_opt

from vdialects.frontend.mlir import read_mlir
from vdialects.interpreter import Interpreter
from vdialects.transforms.importing.importer import Import
from vdialects.transforms.target.registry import load_target

LINE = "{strides = dense<2> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>}"
WINDOWS = "{strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}"
TURNED = ", ".join(f"affine_map<(m, n, k) -> ({each})>" for each in ("k, m", "n, k", "m, n"))
UNARY = "abs ceil copy erf exp floor log negf reciprocal round rsqrt sqrt square tanh"

# An op, and the shapes of its operands with the output last. `-` has no dimensions.
ON_FLOATS = [
    *((name, "3 3 3") for name in ("add", "sub", "mul", "div", "max", "min", "powf")),
    *((name, "3 3") for name in UNARY.split()),
    ("elementwise kind=#linalg.elementwise_kind<max_signed>", "3 3 3"),
    ("map { arith.subf }", "3 3 3"),
    ("reduce { arith.subf } | dimensions = [0, 2]", "2x3x4 3"),
    ("transpose | permutation = [1, 2, 0]", "2x3x4 3x4x2"),
    ("broadcast | dimensions = [1]", "2x4 2x3x4"),
    ("dot", "5 5 -"),
    ("matvec", "2x3 3 2"),
    ("vecmat", "3 3x2 2"),
    ("matmul", "2x3 3x4 2x4"),
    (f"matmul indexing_maps = [{TURNED}]", "3x2 4x3 2x4"),
    (f"contract indexing_maps = [{TURNED}]", "3x2 4x3 2x4"),
    ("batch_matvec", "2x4x3 2x3 2x4"),
    ("batch_vecmat", "2x3 2x3x4 2x4"),
    ("batch_matmul", "2x2x3 2x3x4 2x2x4"),
    ("batch_reduce_matmul", "2x2x3 2x3x4 2x4"),
    ("mmt4d", "1x2x2x3 2x2x4x3 1x2x2x4"),
    ("conv_1d", "5 3 3"),
    ("conv_2d", "4x4 3x2 2x3"),
    ("conv_3d", "3x4x4 2x3x2 2x2x3"),
    (f"conv_1d_nwc_wcf {LINE}", "1x5x2 3x2x4 1x2x4"),
    (f"conv_1d_ncw_fcw {LINE}", "1x2x5 4x2x3 1x4x2"),
    (f"conv_2d_nchw_fchw {WINDOWS}", "1x2x5x5 4x2x3x2 1x4x2x3"),
    (f"conv_2d_nhwc_hwcf {WINDOWS}", "1x5x5x2 3x2x2x4 1x2x3x4"),
    (f"conv_2d_nhwc_fhwc {WINDOWS}", "1x5x5x2 4x3x2x2 1x2x3x4"),
    (f"conv_2d_ngchw_fgchw {WINDOWS}", "1x2x2x5x5 3x2x2x3x2 1x2x3x2x3"),
    (f"conv_2d_ngchw_gfchw {WINDOWS}", "1x2x2x5x5 2x3x2x3x2 1x2x3x2x3"),
    (f"conv_2d_nhwgc_gfhwc {WINDOWS}", "1x5x5x2x2 2x3x3x2x2 1x2x3x2x3"),
    ("conv_3d_ndhwc_dhwcf", "1x3x4x3x2 2x3x2x2x3 1x2x2x2x3"),
    ("conv_3d_ncdhw_fcdhw", "1x2x3x4x3 3x2x2x3x2 1x3x2x2x2"),
    (f"depthwise_conv_1d_nwc_wc {LINE}", "1x5x3 3x3 1x2x3"),
    (f"depthwise_conv_1d_ncw_cw {LINE}", "1x4x5 4x3 1x4x2"),
    (f"depthwise_conv_2d_nhwc_hwc {WINDOWS}", "1x5x5x2 3x2x2 1x2x3x2"),
    (f"depthwise_conv_2d_nhwc_hwcm {WINDOWS}", "1x5x5x2 3x2x2x3 1x2x3x2x3"),
    (f"depthwise_conv_2d_nchw_chw {WINDOWS}", "1x2x5x5 2x3x2 1x2x2x3"),
    *((f"pooling_nwc_{how} {LINE}", "1x5x4 3 1x2x4") for how in ("sum", "max", "min")),
    *((f"pooling_ncw_{how} {LINE}", "1x4x5 3 1x4x2") for how in ("sum", "max")),
    *((f"pooling_nhwc_{how} {WINDOWS}", "1x5x5x2 3x2 1x2x3x2") for how in ("sum", "max", "min")),
    *((f"pooling_nchw_{how} {WINDOWS}", "1x2x5x5 3x2 1x2x2x3") for how in ("sum", "max")),
]
# The inputs are bytes and the output is i32, unless they are alike. `z` is a zero point.
ON_INTEGERS = [
    *((name, "9 9 9") for name in ("max", "min", "div", "div_unsigned")),
    ("matmul {cast = #linalg.type_fn<cast_unsigned>}", "2x3 3x4 2x4"),
    ("quantized_matmul", "2x3 3x4 z z 2x4"),
    ("quantized_batch_matmul", "2x2x3 2x3x4 z z 2x2x4"),
    (f"conv_2d_nhwc_hwcf {WINDOWS}", "1x5x5x2 3x2x2x4 1x2x3x4"),
    (f"conv_2d_nhwc_hwcf_q {WINDOWS}", "1x5x5x2 3x2x2x4 z z 1x2x3x4"),
    (f"conv_2d_nhwc_fhwc_q {WINDOWS}", "1x5x5x2 4x3x2x2 z z 1x2x3x4"),
]


def operands_of(shapes, is_float):
    """Random floats show the order of a sum as well."""
    random, words = np.random.default_rng(1), shapes.split()
    for position, word in enumerate(words, 1):
        shape = [*map(int, re.findall(r"\d+", word))]
        is_wide = word == "z" or (position == len(words) and len(set(words)) > 1)
        numbers = (
            random.uniform(0.1, 3, shape) if is_float else random.integers(-64, 64, shape) * 2 + 1
        )
        array = np.array(numbers, np.float32 if is_float else np.int32 if is_wide else np.int8)
        yield array[()] if word == "z" else array


def type_of(value):
    element = f"{value.dtype.kind}{value.dtype.itemsize * 8}"
    sizes = "".join(f"{n}x" for n in value.shape)
    return f"memref<{sizes}{element}>" if isinstance(value, np.ndarray) else element


def function_of(number, op, operands):
    types, (before, _, after) = [*map(type_of, operands)], op.partition("|")
    names = [f"%x{position}" for position in range(len(operands))]
    return f"""func.func @f{number}({", ".join(map(": ".join, zip(names, types)))}) {{
      linalg.{before} ins({", ".join(names[:-1])} : {", ".join(types[:-1])})
          outs({names[-1]} : {types[-1]}) {after}
      return
    }}\n"""


@pytest.mark.parametrize(
    ("ops", "is_float"), [(ON_FLOATS, True), (ON_INTEGERS, False)], ids=["f", "i"]
)
def test_named_ops(ops, is_float):
    cases = [(op, [*operands_of(shapes, is_float)]) for op, shapes in ops]
    text = "".join(function_of(number, *case) for number, case in enumerate(cases))

    def outputs(*options):
        module = read_mlir(mlir_opt(text, *options), "test.mlir")
        Import().run_on_module(module, load_target("sve"))
        interpreter = Interpreter(module)
        for number, (op, (*inputs, old)) in enumerate(cases):
            interpreter.call(f"f{number}", *inputs, new := old.copy())
            assert new.tobytes() != old.tobytes(), op
            yield op, new.tolist()

    assert dict(outputs()) == dict(outputs(GENERIC)) == dict(outputs("--convert-linalg-to-loops"))
