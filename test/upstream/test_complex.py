"""The `complex` dialect gives upstream's results, and loops over complex numbers vectorize."""

import re
from itertools import product

import numpy as np
import pytest
from harness import Call, check_execution
from harness_upstream import GENERIC, mlir_opt, printed_by_interpreter, printed_by_upstream

from vdialects import api
from vdialects.interpreter import Interpreter

PARTS = [0.0, -0.0, 1.0, -0.75, 2.5, 800.0, np.inf, -np.inf, np.nan]
NUMBERS = [*product(PARTS, PARTS)]
UNARY = "conj cos exp expm1 log log1p neg rsqrt sign sin sqrt tan tanh abs angle im re"
BINARY = "add atan2 div mul pow sub eq neq"


def program(names, operands):
    """Prints each op of each number, and of a second that takes them in another order."""
    spelled = {np.inf: "0x7FF0000000000000", -np.inf: "0xFFF0000000000000"}
    spelled[np.nan] = "0x7FF8000000000000"
    data = ", ".join(f"({spelled.get(x, x)}, {spelled.get(y, y)})" for x, y in NUMBERS)
    count, steps = len(NUMBERS), ""
    for name in names.split():
        steps += f"%{name} = complex.{name} {operands} : !c\n"
        if name in ("abs", "angle", "im", "re", "eq", "neq"):
            steps += f"vector.print %{name} : {'i1' if 'eq' in name else 'f64'}\n"
        else:
            steps += f"func.call @show(%{name}) : (!c) -> ()\n"
    return f"""
    !c = complex<f64>
    !m = memref<{count}xcomplex<f64>>
    memref.global @numbers : !m = dense<[{data}]>
    func.func private @expm1(f64) -> f64
    func.func private @show(%z: !c) {{
      %x = complex.re %z : !c
      %y = complex.im %z : !c
      vector.print %x : f64 punctuation <comma>
      vector.print %y : f64
      return
    }}
    func.func @entry() {{
      %numbers = memref.get_global @numbers : !m
      affine.for %i = 0 to {count * len(operands.split()) ** 2} {{
        %z = affine.load %numbers[%i mod {count}] : !m
        %w = affine.load %numbers[(%i * 7 + %i floordiv 5) mod {count}] : !m
        {steps}
      }}
      return
    }}"""


@pytest.mark.parametrize("names, operands", [(UNARY, "%z"), (BINARY, "%z, %w")], ids=["1", "2"])
def test_special_values_are_upstreams(names, operands):
    text = program(names, operands)
    # Upstream would compute expm1 as exp less one, where we call the C library.
    lowered = mlir_opt(text, "--convert-complex-to-standard")
    lowered = re.sub(r"math.expm1 (\S+) : f64", r"func.call @expm1(\1) : (f64) -> f64", lowered)
    ours, theirs = (
        printed.replace("-nan", "nan").splitlines()
        for printed in (printed_by_interpreter(text), printed_by_upstream(lowered))
    )
    ops = names.split()
    assert len(ours) == len(theirs) >= len(ops) * len(NUMBERS)
    pairs = enumerate(zip(ours, theirs))
    assert not [(ops[k % len(ops)], k // len(ops), *it) for k, it in pairs if it[0] != it[1]]


def test_constants_casts_and_whole_powers():
    text = """
    func.func @entry() {
      %z = complex.constant [1.5 : f32, -2.0 : f32] : complex<f32>
      %n = arith.constant 3 : i32
      %cube = complex.powi %z, %n : complex<f32>, i32
      %x = complex.re %cube : complex<f32>
      vector.print %x : f32
      %bits = complex.bitcast %z : complex<f32> to i64
      vector.print %bits : i64
      %back = complex.bitcast %bits : i64 to complex<f32>
      %y = complex.im %back : complex<f32>
      vector.print %y : f32
      return
    }"""
    bits = np.array([1.5 - 2j], np.complex64).view(np.int64)[0]
    for form in (text, mlir_opt(text, GENERIC)):
        assert printed_by_interpreter(form) == f"-14.625\n{bits}\n-2\n"


LOOPS = """
!c = complex<f32>
!m = memref<?xcomplex<f32>>
func.func @scale(%re: f32, %im: f32, %x: !m {llvm.noalias}, %y: !m {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %a = complex.create %re, %im : !c
  %n = memref.dim %y, %c0 : !m
  affine.for %i = 0 to %n {
    %u = affine.load %x[%i] : !m
    %v = affine.load %y[%i] : !m
    %p = complex.mul %a, %u : !c
    %s = complex.add %p, %v : !c
    affine.store %s, %y[%i] : !m
  }
  return
}
func.func @divide(%x: !m, %y: !m, %z: !m {llvm.noalias}) {
  linalg.div ins(%x, %y : !m, !m) outs(%z : !m)
  return
}"""


def numbers(count, seed):
    parts = np.random.default_rng(seed).integers(-9, 9, (count, 2)).astype(np.float32)
    return parts.view(np.complex64)[:, 0]


def test_loops_vectorize(target):
    calls = [Call("scale", 0.5, -3.0, numbers(n, 1), numbers(n, 2)) for n in (0, 1, 37)]
    calls += [
        Call(
            "divide",
            numbers(37, 3),
            numbers(37, 4) * (np.arange(37) != 5).astype("f4"),
            numbers(37, 5),
        )
    ]
    result = check_execution(LOOPS, target, calls, flush_denormals=True)
    assert "loop vectorized" in result.remarks[0].message


def test_arrays_of_complex_numbers_go_in_and_come_out():
    text = """
    !strided = memref<?xcomplex<f32>, strided<[?], offset: ?>>
    func.func @f(%a: memref<2x3xcomplex<f32>>, %x: !strided) -> memref<2xcomplex<f32>> {
      %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
      %y = memref.alloc() : memref<2xcomplex<f32>>
      linalg.fill ins(%zero : complex<f32>) outs(%y : memref<2xcomplex<f32>>)
      linalg.matvec ins(%a, %x : memref<2x3xcomplex<f32>>, !strided)
        outs(%y : memref<2xcomplex<f32>>)
      return %y : memref<2xcomplex<f32>>
    }"""
    module = api.compile_source(text, "k.mlir", api.Options("sve", stop_after="import")).module
    a, x = numbers(6, 1).reshape(2, 3), numbers(7, 2)[1::2]
    [y] = Interpreter(module).call("f", a, x)
    assert y.dtype == np.complex64 and (y == a @ x).all()
