"""Programs print here what they print under upstream's own runner."""

import ctypes
import re
from functools import cache
from pathlib import Path

import pytest
from harness import platform_of
from harness_upstream import CUSTOM, GENERIC, mlir_opt, printed_by_interpreter, printed_by_upstream

from vdialects.c_format import formatted
from vdialects.checking import stand_ins
from vdialects.cli.main import main

INPUTS = Path(__file__).parent / "inputs"
FILES = ["printed_vectors.mlir", "printed_memrefs.mlir"]


@cache
def expected(name):
    return printed_by_upstream((INPUTS / name).read_text())


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("options", [[], [CUSTOM], [GENERIC]], ids=" ".join)
def test_the_interpreter_prints_the_same(name, options):
    text = (INPUTS / name).read_text()
    assert printed_by_interpreter(mlir_opt(text, *options) if options else text) == expected(name)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.scalar
def test_machine_code_prints_the_same(name, target, capsys):
    platform_of(target)
    assert main(["run", str(INPUTS / name), "--target", target]) == 0
    assert capsys.readouterr() == (expected(name), "")


SCALABLE = """
func.func @entry() {
  %v = vector.step : vector<[2]xindex>
  %words = arith.index_cast %v : vector<[2]xindex> to vector<[2]xi32>
  %start = arith.constant dense<5> : vector<i32>
  %s:2 = vector.scan <add>, %words, %start {inclusive = false, reduction_dim = 0}
    : vector<[2]xi32>, vector<i32>
  %place = memref.alloca() : memref<vector<[2]xi32>>
  memref.store %s#0, %place[] : memref<vector<[2]xi32>>
  %back = memref.load %place[] : memref<vector<[2]xi32>>
  %halves = vector.bitcast %back : vector<[2]xi32> to vector<[4]xi16>
  vector.print %halves : vector<[4]xi16>
  vector.print %s#1 : vector<i32>
  return
}"""


@pytest.mark.parametrize("target, bits", [("sve", 256), ("rvv", 128), ("avx2", 256)])
def test_scalable_vectors(target, bits, tmp_path, capsys):
    platform_of(target)
    (file := tmp_path / "k.mlir").write_text(SCALABLE)
    assert main(["run", str(file), "--target", target, "--vector-bits", str(bits)]) == 0
    assert capsys.readouterr() == ("( 5, 0, 5, 0, 6, 0, 8, 0 )\n( 8 )\n", "")


MEMREFS = """
memref.global @cube : memref<2x2x3xf32> = dense<[[[1., 2., 3.], [4., 5., 6.]],
                                                 [[7., 8., 9.], [0.5, 1.0e9, -2.]]]>
memref.global @point : memref<i64> = dense<-7>
memref.global @pair : memref<2xcomplex<f64>> = dense<[(1.0, -2.0), (0.25, 3.0)]>
func.func private @printMemrefF32(memref<*xf32>)
func.func private @printMemrefI64(memref<*xi64>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dC64(memref<2xcomplex<f64>>) attributes {llvm.emit_c_interface}
func.func @entry() {
  %cube = memref.get_global @cube : memref<2x2x3xf32>
  %a = memref.cast %cube : memref<2x2x3xf32> to memref<*xf32>
  call @printMemrefF32(%a) : (memref<*xf32>) -> ()
  %point = memref.get_global @point : memref<i64>
  %b = memref.cast %point : memref<i64> to memref<*xi64>
  call @printMemrefI64(%b) : (memref<*xi64>) -> ()
  %pair = memref.get_global @pair : memref<2xcomplex<f64>>
  call @printMemref1dC64(%pair) : (memref<2xcomplex<f64>>) -> ()
  return
}"""


def test_the_interpreter_has_the_runner_utilities():
    ours, theirs = (
        re.sub("0x[0-9a-f]+", "", run(MEMREFS))
        for run in (printed_by_interpreter, printed_by_upstream)
    )
    assert ours == theirs


C_PROGRAM = r"""
#include <stdio.h>
void show(int n, double x) {
  char letters[2] = {'a', 'b'};
  printf("%*d|%-4.*s|%lld|%hhu|%zx|%5.1f%%\n", n, -n, 2, letters, 1ll << 40, 257, (size_t)255, x);
  puts("done");
}"""


@pytest.mark.parametrize("how", [[], ["--target", "mve"], ["--target", "rvv"]], ids=" ".join)
def test_c_prints_too(how, tmp_path, capsys):
    for target in how[1:]:
        platform_of(target)
    (file := tmp_path / "k.c").write_text(C_PROGRAM)
    assert main(["run", str(file), "4", "2.25", *how]) == 0
    assert capsys.readouterr() == ("  -4|ab  |1099511627776|1|ff|  2.2%\ndone\n", "")


def test_a_check_compares_what_is_printed(tmp_path, capsys, monkeypatch):
    platform_of("sve")
    (file := tmp_path / "k.mlir").write_text("func.func @f(%n: i8) { vector.print %n : i8 return }")
    command = ["check", str(file), "--target", "sve"]
    assert main(command) == 0
    wrong = stand_ins.printing_in_c().replace("longs > 1 ? NEXT", "longs > 1 ? 1 + NEXT")
    monkeypatch.setattr(stand_ins, "printing_in_c", lambda: wrong)
    assert main(command) == 1
    assert "it prints" in "".join(capsys.readouterr())


class _One:
    def __init__(self, value):
        self.integer = self.double = lambda: value


@pytest.mark.parametrize("letter", "diuoxXeEfgG")
def test_formats_as_the_c_library_does(letter):
    is_float, buffer = letter in "eEfgG", ctypes.create_string_buffer(400)
    values = [0.0, -0.0, 1e-5, 123456.5, -1e300, float("inf")] if is_float else [0, 9, -77]
    for flags in ("", "-9", "+09", " ", "#", "#012", ".0", "#.0", "08.3"):
        for value in values:
            format = f"<%{flags}{letter}>".encode()
            passed = ctypes.c_double(value) if is_float else value
            ctypes.CDLL(None).snprintf(buffer, ctypes.c_size_t(len(buffer)), format, passed)
            assert formatted(format, _One(value), 64) == buffer.value
