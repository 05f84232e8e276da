"""Code for one vector length."""

import numpy as np
import pytest
from harness import Call, check_at_each_vscale
from vector_cases import parse_lanes, vscales_of, write_case

from vdialects import api
from vdialects.dialects import opcodes as o

LOOPS = """
void whole(int *restrict a, const int *b) { for (int i = 0; i < 96; i++) a[i] += b[i]; }
void few(int *restrict a, const int *b) { for (int i = 0; i < 4; i++) a[i] = b[i] * b[i]; }
int rest(const short *a) { int s = 0; for (int i = 0; i < 101; i++) s += a[i]; return s; }
void changes(int n, int *restrict a, const int *b) {
  for (int i = 0, last = 0; i < n; last = b[i++]) a[i] = b[i] - last;
}
"""
CASTS = """
func.func @casts(%p: !vloop.ptr, %q: !vloop.ptr) {{
  %fixed = svec.load %p : vector<{count}xi32>
  %scalable = svec.bitcast %fixed : vector<[4]xf32>
  %reversed = svec.reverse %scalable : vector<[4]xf32>
  %back = svec.bitcast %reversed : vector<{count}xi32>
  svec.store %back, %q
  func.return
}}
"""


@pytest.mark.parametrize("bits", [128, 256, 512])
@pytest.mark.parametrize("target", ["sve", "rvv"])
def test_code_for_one_length_runs_at_it(target, bits):
    vscales = vscales_of(target, bits)
    loops = api.compile_source(LOOPS, "loops.c", api.Options(target, stop_after="import")).module
    shuffles = [o.Splice, o.ZipHigh, o.InsertVector, o.Gather]
    cases = [write_case(target, shuffles, "i32", parse_lanes(n), bits) for n in ("8", "5")]
    source = api.print_module(loops).partition("\n")[2].rpartition("}")[0]
    source += CASTS.format(count=4 * vscales[0]) + "".join(case.source for case in cases)
    a, b = np.random.default_rng(0).integers(0, 1000, (2, 150), np.int32)
    calls = [Call(name, a, b) for name in ("whole", "few", "casts")]
    calls += [Call("rest", a.astype(np.int16)), *(Call("changes", n, a, b) for n in (3, 150))]
    calls += [Call(case.name, *case.arguments) for case in cases]
    check_at_each_vscale(source, target, calls, vscales, vector_bits=bits, vectorize="always")


@pytest.mark.parametrize(
    ("target", "bits", "problem"),
    [
        ("sve", None, "a cast from v8i32 to nxv4f32 needs --vector-bits"),
        ("sve", 512, "v8i32 has 256 bits here, and nxv4f32 has 512"),
        ("sve", 4096, "have a power of two from 128 to 2048 bits, not 4096"),
        ("rvv", 192, "have a power of two from 128 to 65536 bits, not 192"),
        ("avx2", 512, "the vectors of avx2 have 256 bits, not 512"),
    ],
)
def test_a_wrong_length_is_an_error(target, bits, problem):
    with pytest.raises(api.CompileError, match=problem):
        api.compile_source(CASTS.format(count=8), "x.mlir", api.Options(target, vector_bits=bits))


def test_saved_code_keeps_its_length():
    options = api.Options("sve", vector_bits=256, stop_after="simplify")
    saved = api.print_module(api.compile_source(CASTS.format(count=8), "x.mlir", options).module)
    assert "whilelo" not in api.compile_source(saved, "x.mlir", api.Options("sve")).assembly
    with pytest.raises(api.CompileError, match="made for 256 bits, not for 512"):
        api.compile_source(saved, "x.mlir", api.Options("sve", vector_bits=512))
