"""Each named `linalg` op means what upstream's `mlir-opt` expands it to."""

import os
import subprocess

import numpy as np
import pytest

from vdialects.toolchain.tools import MissingTool, find_tool

WINDOWS = "{strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}"

# An op, the shapes of its operands with the output last, and its attributes.
NAMED_OPS = [
    *((name, "3 3 3", "") for name in ("add", "sub", "mul", "max", "min")),
    *((name, "3 3", "") for name in ("copy", "exp", "log", "sqrt")),
    ("matmul", "2x3 3x4 2x4", ""),
    ("pooling_nchw_max", "1x2x5x5 3x2 1x2x2x3", WINDOWS),
    ("conv_2d_nchw_fchw", "1x2x5x5 4x2x3x2 1x4x2x3", WINDOWS),
    ("conv_2d_nhwc_hwcf", "1x5x5x2 3x2x2x4 1x2x3x4", WINDOWS),
    ("conv_2d_nhwc_fhwc", "1x5x5x2 4x3x2x2 1x2x3x4", WINDOWS),
    ("conv_2d_ngchw_fgchw", "1x2x2x5x5 3x2x2x3x2 1x2x3x2x3", WINDOWS),
    ("conv_2d_ngchw_gfchw", "1x2x2x5x5 2x3x2x3x2 1x2x3x2x3", WINDOWS),
    ("conv_2d_nhwgc_gfhwc", "1x5x5x2x2 2x3x3x2x2 1x2x3x2x3", WINDOWS),
]


def expanded_by_upstream(text):
    try:
        command = [find_tool("mlir-opt"), "--convert-linalg-to-loops"]
    except MissingTool as missing:
        (pytest.fail if os.environ.get("VD_REQUIRE_TOOLS") == "1" else pytest.skip)(missing.message)
    return subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout


def type_of(value):
    element = f"{value.dtype.kind}{value.dtype.itemsize * 8}"
    return f"memref<{''.join(f'{n}x' for n in value.shape)}{element}>" if value.ndim else element


def compare(load, op, operands):
    types = [type_of(operand) for operand in operands]
    names = [f"%x{position}" for position in range(len(operands))]
    text = f"""func.func @f({", ".join(map(": ".join, zip(names, types)))}) {{
      linalg.{op} ins({", ".join(names[:-1])} : {", ".join(types[:-1])})
          outs({names[-1]} : {types[-1]})
      return
    }}"""
    ours, theirs = operands[-1].copy(), operands[-1].copy()
    load(text)(*operands[:-1], ours)
    load(expanded_by_upstream(text))(*operands[:-1], theirs)
    assert ours.tobytes() == theirs.tobytes() != operands[-1].tobytes()


@pytest.mark.parametrize("bits", [64])
@pytest.mark.parametrize(("name", "shapes", "attributes"), NAMED_OPS)
def test_on_floats(load, name, shapes, attributes):
    """Random floats show the order of a sum as well."""
    random = np.random.default_rng(1)
    arrays = [random.random([*map(int, shape.split("x"))], np.float32) for shape in shapes.split()]
    compare(load, f"{name} {attributes}", arrays)


@pytest.mark.parametrize("bits", [64])
def test_on_integers(load):
    random = np.random.default_rng(2)

    def small(*shape):
        return random.integers(-128, 128, shape).astype(np.int8)

    zero_points = np.int32(3), np.int32(-5)
    total = np.ones((2, 4), np.int32)
    compare(load, "quantized_matmul", [small(2, 3), small(3, 4), *zero_points, total])
    total = np.ones((1, 2, 3, 4), np.int32)
    compare(load, f"conv_2d_nhwc_hwcf {WINDOWS}", [small(1, 5, 5, 2), small(3, 2, 2, 4), total])
    for name in ("max", "min"):
        compare(load, name, [small(9), small(9), small(9)])
