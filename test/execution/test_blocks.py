"""Short rows at any pitch, moved whole and transposed, give what the scalar code does."""

import numpy as np
import pytest
from harness import Call, check_execution, check_stages

from vdialects.interpreter import Pointer

TWO_PASSES = """
static inline void mix(int v[N]) {
  for (int k = 0; k < 2; k++) {
    int a = v[k], b = v[N - 1 - k];
    v[k] = a + 3 * b, v[N - 1 - k] = a - b;
  }
}
void NAME(int rows, const T *in, long in_pitch, T *restrict out, long out_pitch) {
  T middle[N][N];
  for (int y = 0; y < N; y++) {
    int v[N];
    for (int x = 0; x < N; x++) v[x] = in[y * in_pitch + x] + x;
    mix(v);
    for (int x = 0; x < N; x++) middle[x][y] = v[x];
  }
  for (int y = 0; y < N; y++) {
    int v[N];
    for (int x = 0; x < N; x++) v[x] = middle[y][x];
    mix(v);
    for (int x = 0; x < N; x++) out[y * out_pitch + x] += v[x] >> 1;
  }
}
"""
TILE = """
void NAME(int rows, const T *in, long in_pitch, T *restrict out, long out_pitch) {
  for (int y = 0; y < N; y++)
    for (int x = 0; x < N; x++) out[x * out_pitch + y] = in[y * in_pitch + x];
}
"""
ANY_HEIGHT = """
void NAME(int rows, const T *in, long in_pitch, T *restrict out, long out_pitch) {
#pragma vd schedule layout(transposed)
  for (int y = 0; y < rows; y++, in += in_pitch, out += out_pitch)
    out[3] = in[0], out[1] = in[3] - in[1], out[2] = in[2] + out[0], out[0] = y;
}
"""
BLOCKS = [
    (TWO_PASSES, "unsigned char", 8),
    (TILE, "double", 8),
    (TILE, "unsigned char", 16),
    (ANY_HEIGHT, "short", 4),
    (ANY_HEIGHT, "unsigned char", 4),
]
DTYPES = {"unsigned char": "u1", "short": "i2", "double": "f8"}


@pytest.fixture(scope="module")
def program():
    random, source, calls = np.random.default_rng(5), "", []
    for number, (text, type, size) in enumerate(BLOCKS):
        source += (
            f"#define N {size}\n#define T {type}\n#define NAME f{number}\n#define mix mix{number}\n"
        )
        source += text + "#undef N\n#undef T\n#undef NAME\n#undef mix\n"
        # Rows that touch, that run backwards, and that overlap.
        for pitch in (size, -size - 3, size - 1):
            arrays = (random.integers(0, 200, 700).astype(DTYPES[type]) for _ in range(2))
            given, out = (Pointer(array, 350 * array.itemsize) for array in arrays)
            calls.append(Call(f"f{number}", 11, given, pitch + 1, out, pitch))
    return source, calls


def test_runs_as_the_scalar_code_does(program, target):
    result = check_execution(program[0], target, program[1], file="f.c", vectorize="always")
    transposed = sum("transposed" in remark.message for remark in result.remarks)
    assert transposed >= (6 if target == "avx2" else 2)


def test_each_stage_keeps_the_meaning(program):
    check_stages(program[0], "avx2", program[1][:10:9], file="f.c", vectorize="always")
