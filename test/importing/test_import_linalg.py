"""Imported `linalg` ops agree with NumPy."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view


def random(*shape, dtype=np.float32):
    """Small whole numbers, so that no order of summation rounds."""
    return np.random.default_rng(shape).integers(1, 9, shape).astype(dtype)


def type_of(value):
    element = "i1" if value.dtype == bool else f"{value.dtype.kind}{value.dtype.itemsize * 8}"
    return f"memref<{'?x' * value.ndim}{element}>" if isinstance(value, np.ndarray) else element


def apply(load, op, inputs, output, trailer=""):
    names = [f"%in{position}" for position in range(len(inputs))]
    parameters = ", ".join(f"{name}: {type_of(value)}" for name, value in zip(names, inputs))
    f = load(f"""func.func @f({parameters}, %out: {type_of(output)}) {{
      linalg.{op} ins({", ".join(names)} : {", ".join(map(type_of, inputs))})
          outs(%out : {type_of(output)}) {trailer}
      return
    }}""")
    f(*inputs, result := output.copy())
    return result


X, Y = random(3, 4), random(4, 3).reshape(3, 4)
WINDOWS = "{strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}"


@pytest.mark.parametrize(
    ("op", "inputs", "wanted"),
    [
        ("add", [X, Y], X + Y),
        ("sub", [X, Y], X - Y),
        ("mul", [X, Y], X * Y),
        ("max", [X, Y], np.maximum(X, Y)),
        ("min", [X, Y], np.minimum(X, Y)),
        ("sqrt", [X], np.sqrt(X)),
        ("select", [X > 4, X, Y], np.where(X > 4, X, Y)),
        ("copy", [X], X),
        ("copy", [(-X).astype(np.int8)], -X),
        ("fill", [np.float32(2.5)], np.full_like(X, 2.5)),
        ("fill", [np.int8(-3)], np.full((2,), -3, np.int32)),
    ],
)
def test_elementwise(load, op, inputs, wanted):
    np.testing.assert_array_equal(apply(load, op, inputs, np.zeros_like(wanted)), wanted)


def test_matmul_accumulates(load):
    b, c = random(4, 5), random(3, 5)
    np.testing.assert_array_equal(apply(load, "matmul", [X, b], c), c + X @ b)


def test_transpose(load):
    a = random(2, 3, 4)
    found = apply(load, "transpose", [a], random(3, 4, 2), "permutation = [1, 2, 0]")
    np.testing.assert_array_equal(found, a.transpose(1, 2, 0))


def test_broadcast(load):
    found = apply(load, "broadcast", [X], random(3, 2, 4), "dimensions = [1]")
    np.testing.assert_array_equal(found, np.stack([X, X], axis=1))


def test_reduce(load):
    body = """dimensions = [0] (%element: f32, %total: f32) {
      %next = arith.subf %total, %element : f32
      linalg.yield %next : f32
    }"""
    np.testing.assert_array_equal(apply(load, "reduce", [X], Y[0], body), Y[0] - X.sum(axis=0))


def test_convolution(load):
    image, weights, out = random(1, 5, 4, 2), random(3, 2, 2, 3), random(1, 2, 3, 3)
    windows = sliding_window_view(image, (3, 2), axis=(1, 2))[:, ::2]
    found = apply(load, f"conv_2d_nhwc_hwcf {WINDOWS}", [image, weights], out)
    np.testing.assert_array_equal(found, out + np.einsum("nhwcij,ijcf->nhwf", windows, weights))


def test_pooling(load):
    image, out = random(1, 2, 5, 4), np.zeros((1, 2, 2, 3), np.float32)
    windows = sliding_window_view(image, (3, 2), axis=(2, 3))[:, :, ::2]
    found = apply(load, f"pooling_nchw_max {WINDOWS}", [image, random(3, 2)], out)
    np.testing.assert_array_equal(found, windows.max(axis=(4, 5)))


def test_generic_with_its_index_and_two_outputs(load, index):
    f = load("""func.func @f(%a: memref<?x?xf32>, %best: memref<?xf32>, %at: memref<?xindex>) {
      linalg.generic {
        indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>,
                         affine_map<(i, j) -> (i)>],
        iterator_types = ["parallel", "reduction"]
      } ins(%a : memref<?x?xf32>) outs(%best, %at : memref<?xf32>, memref<?xindex>) {
      ^body(%x: f32, %old: f32, %place: index):
        %j = linalg.index 1 : index
        %better = arith.cmpf ogt, %x, %old : f32
        %new = arith.select %better, %x, %old : f32
        %where = arith.select %better, %j, %place : index
        linalg.yield %new, %where : f32, index
      }
      return
    }""")
    f(X, best := np.zeros(3, np.float32), at := np.zeros(3, index))
    np.testing.assert_array_equal(best, X.max(axis=1))
    np.testing.assert_array_equal(at, X.argmax(axis=1))
