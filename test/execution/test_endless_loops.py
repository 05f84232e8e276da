"""A loop that may run for ever gives no right to assume that its index does not wrap."""

import numpy as np
import pytest
from harness import Call, check_execution

from vdialects import api
from vdialects.interpreter import Interpreter, InterpreterError
from vdialects.transforms.target.registry import load_target

C = """
int mark(int *flags, int n) {
  unsigned char i = 0;
  for (;;) {
    if (i >= n) return i;
    flags[i++] += 1;
  }
}"""
_HEAD = """
func.func @mark(%flags: memref<256xi32>, %n: i32) -> i32 {
  %zero = arith.constant 0 : i8
  %step = arith.constant 1 : i8
  %one = arith.constant 1 : i32"""
_TEST = """
  %wide = arith.extui %i : i8 to i32
  %goes = arith.cmpi slt, %wide, %n : i32"""
_BODY = """
  %at = arith.index_castui %j : i8 to index
  %old = memref.load %flags[%at] : memref<256xi32>
  %new = arith.addi %old, %one : i32
  memref.store %new, %flags[%at] : memref<256xi32>
  %next = arith.addi %j, %step : i8"""
_TAIL = """
  %result = arith.extui %last : i8 to i32
  func.return %result : i32
}"""
WHILE = f"""{_HEAD}
  %last = scf.while (%i = %zero) : (i8) -> i8 {{ {_TEST}
    scf.condition(%goes) %i : i8
  }} do {{ ^body(%j: i8): {_BODY}
    scf.yield %next : i8
  }} {_TAIL}"""
BRANCHES = f"""{_HEAD}
  cf.br ^test(%zero : i8)
^test(%i: i8): {_TEST}
  cf.cond_br %goes, ^body(%i : i8), ^end(%i : i8)
^body(%j: i8): {_BODY}
  cf.br ^test(%next : i8)
^end(%last: i8): {_TAIL}"""
SOURCES = {"for.c": C, "while.mlir": WHILE, "branches.mlir": BRANCHES}


@pytest.mark.parametrize("file", SOURCES)
def test_the_index_goes_round_and_round(file, target):
    options = api.Options(target, vectorize="always", stop_after="lower-hardware-loops")
    module = api.compile_source(SOURCES[file], file, options).module
    vscale = load_target(target).vectors.least_vscale
    interpreter = Interpreter(module, vscale=vscale, step_limit=20_000)
    with pytest.raises(InterpreterError, match="limit"):
        interpreter.call("mark", np.zeros(256, np.int32), 300)


@pytest.mark.parametrize("file", ["for.c", "while.mlir"])
def test_it_still_runs_in_vectors(file, target):
    calls = [Call("mark", np.arange(256, dtype=np.int32), n) for n in (-1, 0, 7, 200, 255)]
    result = check_execution(SOURCES[file], target, calls, file=file, vectorize="always")
    assert any("loop vectorized" in remark.message for remark in result.remarks)


def test_an_empty_loop_compiles(target):
    source = "int f(int *p, int stop) { *p = 1; if (stop) for (;;); return *p = 2; }"
    check_execution(source, target, [Call("f", np.zeros(1, np.int32), 0)], file="f.c")


def test_another_exit_may_end_it_after_the_index_has_wrapped(target):
    source = """
    int laps(int *counts, int n) {
      for (unsigned char i = 0;; i += 2) {
        if (i >= n) return -1;
        if (counts[i] == 3) return i;
        counts[i]++;
      }
    }"""
    counts = (np.arange(256) == 70).astype(np.int32)
    calls = [Call("laps", counts, n) for n in (40, 254, 255, 300)]
    check_execution(source, target, calls, file="laps.c", vectorize="always")
