"""Calls in upstream's `_mlir_ciface_` convention, from C and to C."""

import numpy as np
import pytest
from harness_upstream import compiled_by_llvm, run_in_place

from vdialects import api
from vdialects.cli.main import main
from vdialects.transforms.exporting.exporter import export_mlir

SOURCE = """
!view = memref<?xi32, strided<[?], offset: ?>>
func.func private @tail(i8 {llvm.signext}, !view) -> (i8, !view) attributes {llvm.emit_c_interface}

func.func @twice(%m: !view, %by: i8) -> (i8, !view, f64) {
  %c0 = arith.constant 0 : index
  %same, %rest = func.call @tail(%by, %m) : (i8, !view) -> (i8, !view)
  %again, %last = func.call @tail(%same, %rest) : (i8, !view) -> (i8, !view)
  %x = memref.load %last[%c0] : !view
  %f = arith.sitofp %x : i32 to f64
  return %again, %last, %f : i8, !view, f64
}

func.func @first(%m: memref<2x?xi32>) -> i32 attributes {llvm.emit_c_interface} {
  %c1 = arith.constant 1 : index
  %x = memref.load %m[%c1, %c1] : memref<2x?xi32>
  return %x : i32
}"""
CALLER = """
struct view { int *allocation, *data; long offset, size, stride; };
struct grid { int *allocation, *data; long offset, sizes[2], strides[2]; };
struct two { signed char by; struct view rest; };
struct three { signed char by; struct view rest; double first; };
void _mlir_ciface_twice(struct three *, struct view *, signed char);
int _mlir_ciface_first(struct grid *);

void _mlir_ciface_tail(struct two *result, signed char by, struct view *m) {
  *result = (struct two){by, *m};
  result->rest.offset -= by * m->stride, result->rest.size += by;
}
void call(int *x, int *out) {
  struct view m = {out, x, 1, 9, 2};
  struct grid g = {0, x, 0, {2, 7}, {7, 1}};
  struct three r;
  _mlir_ciface_twice(&r, &m, -3);
  int found[] = {r.by, r.rest.offset, r.rest.size, r.rest.stride, r.first, r.rest.data == x,
                 _mlir_ciface_first(&g), r.rest.allocation == out};
  for (int k = 0; k < 8; k++) out[k] = found[k];
}"""


def check(target, code):
    calls = [("call", np.arange(100, 120, dtype=np.int32), np.zeros(8, np.int32))]
    for [[_, out]] in run_in_place(target, {"code.s": code, "caller.c": CALLER}, calls):
        assert out.tolist() == [-3, 13, 3, 2, 113, 1, 108, 1]


@pytest.mark.scalar
def test_compiled(target):
    check(target, api.compile_source(SOURCE, "in.mlir", api.Options(target)).assembly)


def test_exported():
    module = api.compile_source(SOURCE, "in.mlir", api.Options("sve", stop_after="simplify")).module
    check("sve", compiled_by_llvm(export_mlir(module), "sve"))


def test_memref_result_is_an_array(tmp_path, capsys):
    source = """!turned = memref<?x2xi16, strided<[1, ?]>>
    func.func @f(%m: memref<2x?xi16>) -> (!turned, i1) {
      %t = memref.transpose %m (i, j) -> (j, i) : memref<2x?xi16> to !turned
      %yes = arith.constant true
      return %t, %yes : !turned, i1
    }"""
    x = np.arange(6, dtype=np.int16).reshape(2, 3)
    for library in (api.interpret(source), api.load(source)):
        turned, yes = library.f(x)
        assert (turned.tolist(), yes) == (x.T.tolist(), True)
    (file := tmp_path / "in.mlir").write_text(source)
    assert main(["run", str(file), "[[1], [2]]"]) == 0
    assert capsys.readouterr().out == "result 1 = [[1, 2]]\nresult 2 = true\n"
