"""The functions that `api.load` and `api.interpret` give, and adding rules from outside."""

import numpy as np
import pytest
from commands import EXAMPLES, tool

from vdialects import api, extending
from vdialects.dialects.isa.rv import rv
from vdialects.extending import opcodes as o
from vdialects.transforms.target import registry

C = """#include <math.h>
#include <stdint.h>
struct pair { float x; int32_t y; };
uint32_t total(const uint8_t *bytes, uint32_t start, int n) {
  for (int i = 0; i < n; i++) start += bytes[i];
  return start;
}
void scale(float *restrict y, float *x, int8_t n) { while (n--) y[n] = 2 * x[n]; }
float index(const struct pair *p, float angle) { return p ? p[1].y * cosf(angle) : -1; }
"""
MLIR = """
func.func @corner(%m: memref<2x?xi16, strided<[?, ?]>>, %flag: i1) -> (i16, f64, i1) {
  %c1 = arith.constant 1 : index
  %v = memref.load %m[%c1, %c1] : memref<2x?xi16, strided<[?, ?]>>
  %f = arith.sitofp %v : i16 to f64
  return %v, %f, %flag : i16, f64, i1
}"""


def load(source, name):
    tool("clang", "as")
    return api.load(source, name, api.Options("avx2"))


def vectorized(source, name):
    return api.interpret(source, name, api.Options("rvv"), vector_bits=256)


@pytest.fixture(scope="module", params=[load, api.interpret, vectorized])
def functions(request):
    return {**request.param(C, "k.c"), **request.param(MLIR, "k.mlir")}


def test_calls_give_the_declared_types(functions):
    data = np.frombuffer(bytes(range(200)), np.uint8)
    assert functions["total"](data, 2**31, n=200) == 2**31 + 19900
    x, y = np.arange(70, dtype=np.float32), np.zeros(70, np.float32)
    x.flags.writeable = False
    assert functions["scale"](y, x, np.int8(70)) is None and np.array_equal(y, 2 * x)
    pairs = np.array([(1, 2), (3, 4)], "f4,i4")
    assert (functions["index"](pairs, 0), functions["index"](None, 0)) == (4, -1)
    matrix = -np.arange(12, dtype=np.int16).reshape(6, 2)[::-2].T
    assert functions["corner"](matrix, True) == (-7, -7.0, True)


def test_arguments_are_checked_before_the_call(functions):
    x, y, bytes = np.ones(8, np.float32), np.zeros(8, np.float32), np.zeros(33, np.uint8)
    for name, arguments, message in [
        (
            "scale",
            (y, x.astype(float), 8),
            "'x' of scale needs elements of type float32, not float64",
        ),
        ("scale", (y, x[::2], 4), "needs a contiguous array"),
        ("scale", (y, x.astype(">f4"), 8), "not >f4"),
        ("scale", (y, bytes[1:].view(np.float32), 8), "aligned"),
        ("scale", (np.broadcast_to(y, 8), x, 8), "is written to, but the array is read-only"),
        ("scale", (y, y[4:], 4), "'y' overlaps 'x'"),
        ("scale", (y, [1.0], 1), "needs a NumPy array, not list"),
        ("scale", (y, x, 200), "is 200, which is not a signed i8"),
        ("scale", (y, x, 1.0), "needs an integer"),
        ("scale", (y, x), "takes 3 arguments, not 2"),
        ("total", (bytes.view(np.int8), 0, 1), "needs elements of type uint8, not int8"),
        ("index", (np.zeros(2, "f8,i8"), 0), "needs records of 8 bytes, not 16"),
        ("corner", (np.zeros((3, 2), np.int16), True), "needs the shape [2, ?], not [3, 2]"),
    ]:
        with pytest.raises(api.ArgumentError) as caught:
            functions[name](*arguments)
        assert message in caught.value.message and caught.value.location.line > 1
    assert not y.any()


def test_a_module_is_taken_and_left_as_it_is():
    module = api.read_source((EXAMPLES / "dot.mlir").read_text(), "dot.mlir", api.Options("sve"))
    before, x = api.print_module(module), np.float32([1, 2, 3])
    library = api.interpret(module)
    assert library.dot(x, x) == 14 and api.print_module(module) == before
    assert isinstance(library, api.Library) and isinstance(library["dot"], api.Function)
    with pytest.raises(AttributeError, match="did you mean 'dot'"):
        library.dott(x, x)
    with pytest.raises(api.CompileError, match=r"dot.mlir:10:5: error: .* reads 4 bytes"):
        library.dot(x, x[:2].copy())


def test_what_cannot_be_loaded_says_why():
    with pytest.raises(api.CompileError, match="this processor cannot run mve code"):
        api.load(C, "k.c", api.Options("mve"))
    with pytest.raises(api.CompileError, match="undefined symbol: absent"):
        load("int absent(void); int f(void) { return absent() + 1; }", "k.c")


def test_a_rule_from_outside_goes_before_the_targets_own(monkeypatch):
    def assembly():
        source = "long f(long x) { return x << 1; }"
        return api.compile_source(source, "k.c", api.Options("rvv")).assembly

    monkeypatch.setattr(registry, "_loaded", {})
    assert "slli a0, a0, 1" in assembly()
    rule = extending.Rules()
    rule(o.Shl(extending.x, 1), rv.add(extending.x, extending.x))
    extending.register_rules("rvv", rule)
    assert "add a0, a0, a0" in assembly()
    with pytest.raises(ValueError, match="already a target 'sve'"):
        extending.register_target("sve", lambda: extending.load_target("rvv"))
