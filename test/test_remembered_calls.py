"""Loaded code skips the checks for a call like one that passed, and for no other."""

import threading
from functools import cache

import numpy as np
import pytest
from commands import tool

from vdialects import api
from vdialects.calling import callables, native

C = """
typedef struct { _Alignas(16) float x; } Wide;
void copy(const float *from, float *restrict to, unsigned char n) { while (n--) to[n] = from[n]; }
float last(int n, const float x[static n]) { return x[n - 1]; }
void clear(Wide *p) { if (p) p->x = 0; }
long first(char **list) { return (long)list[0]; }
unsigned short low(long a) { return a; }
_Bool is_less(signed char a, unsigned long b) { return a < 0 || b >> 63; }
double weigh(char a, float b, long c, double d, int e, int f, int g, int h, short i, float j) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j;
}
void wait_for(volatile int *flag) { flag[1] = 1; while (!flag[0]) {} }
"""
VIEW = "memref<?xf32, strided<[?], offset: ?>>"
MLIR = f"""
func.func @place(%x: {VIEW}) -> (index, index, f32) {{
  %base, %offset, %size, %stride = memref.extract_strided_metadata %x
      : {VIEW} -> memref<f32>, index, index, index
  %zero = arith.constant 0 : index
  %first = memref.load %x[%zero] : {VIEW}
  return %offset, %stride, %first : index, index, f32
}}
func.func @head(%x: memref<?xf32>, %n: index, %value: f32) {{
  %part = memref.subview %x[0] [%n] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
  linalg.fill ins(%value : f32) outs(%part : memref<?xf32, strided<[1]>>)
  return
}}"""


@cache
def library(source):
    tool("clang")
    return api.load(source, "f.c" if source is C else "f.mlir")


@pytest.fixture
def checks(monkeypatch):
    """Gets an entry for each call that is checked in Python."""
    made, require_fit = [], callables.require_fit
    monkeypatch.setattr(callables, "require_fit", lambda *a: (made.append(a), require_fit(*a)))
    return made


def floats(count=8):
    return np.arange(count, dtype=np.float32)


def read_only(array):
    array.flags.writeable = False
    return array


def wide(skipped):
    raw = np.zeros(48, np.uint8)
    return raw[-raw.ctypes.data % 16 + skipped :][:16]


SHARED = floats(32)
RIGHT = (floats(), floats(), 8)


@pytest.mark.parametrize(
    ("source", "name", "right", "wrong", "message"),
    [
        (C, "copy", RIGHT, (floats().view(np.int32), floats(), 8), "type float32, not int32"),
        (C, "copy", RIGHT, (floats(), read_only(floats()), 8), "read-only"),
        (C, "copy", RIGHT, (floats(16)[::2], floats(), 8), "contiguous"),
        (C, "copy", RIGHT, ([0.0] * 8, floats(), 8), "NumPy array, not list"),
        (C, "copy", RIGHT, (floats(), floats(), 8.0), "needs an integer"),
        (C, "copy", RIGHT, (floats(), floats()), "takes 3 arguments, not 2"),
        (C, "copy", (floats(255), floats(255), 255), (floats(255), floats(255), 256), "not fit"),
        (C, "copy", (floats(), floats(), 0), (floats(), floats(), -1), "not an unsigned"),
        (C, "copy", (SHARED[:8], SHARED[8:16], 8), (SHARED[:8], SHARED[4:12], 8), "overlaps"),
        (C, "copy", (SHARED[8:16], SHARED[:8], 8), (SHARED[4:12], SHARED[:8], 8), "overlaps"),
        (C, "last", (8, floats()), (9, floats()), "at least 9 elements"),
        (C, "last", (8, floats()), (8, floats(7)), "at least 8 elements"),
        (C, "clear", (wide(0),), (wide(4),), "aligned to 16"),
        (C, "first", (np.uintp([1 << 20]),), (np.uintp([5]),), "5 is none"),
        (C, "is_less", (-128, 0), (-129, 0), "does not fit"),
        (MLIR, "head", (floats(), 8, 1.0), (floats(), 9, 1.0), "the view goes to 8"),
    ],
    ids=lambda it: it if isinstance(it, str) and len(it) < 30 else "",
)
def test_a_wrong_call_is_refused_after_a_right_one(source, name, right, wrong, message):
    function = library(source)[name]
    assert function(*right) == function(*right)
    with pytest.raises(api.ArgumentError, match=message):
        function(*wrong)


def test_a_like_call_is_not_checked_again(checks):
    target = floats(12)
    for value in (1.5, 2.5, 3.5):
        library(MLIR).head(target, 3, value)
        assert [*target[2:4]] == [value, 3]
    for count in (4, 5, 7):
        library(C).copy(target, to=(copied := np.zeros_like(target)), n=count)
        assert [*copied] == [*target[:count], *[0] * (12 - count)]
    assert len(checks) == 2


def test_numbers_pass_both_ways_each_time():
    c = library(C)
    for _ in range(2):
        assert (c.low(-2), c.low(np.int8(-3)), c.clear(None)) == (65534, 65533, None)
        assert (c.is_less(-1, 0), c.is_less(1, 1 << 63), c.is_less(np.True_, 1)) == (1, 1, 0)
        assert type(c.is_less(0, 0)) is bool
        assert c.weigh(1, 0.5, -3, 0.25, 5, 6, 7, 8, -9, np.float32(0.1)) == pytest.approx(88)
        assert c.weigh(0, 1, 0, 1, 0, 0, 0, 0, 0, 1) == 16


def test_each_view_gets_its_own_offset_and_stride():
    whole = floats(40)
    for start, step in ((4, 1), (8, 1), (4, 1), (8, -2), (8, 1), (24, -2)):
        view = whole[start::step][:4]
        assert library(MLIR).place(view) == (start, step, start)


def test_it_forgets_rather_than_grows(monkeypatch, checks):
    monkeypatch.setattr(native, "_MOST_PLANS", 3)
    for count in (21, 22, 23, 24, 21):
        assert library(C).last(count, floats(count)) == count - 1
    assert len(checks) == 5


def test_other_threads_run_meanwhile():
    library(C).wait_for(np.int32([1, 0]))
    flag = np.int32([0, 0])
    (waiting := threading.Thread(target=library(C).wait_for, args=(flag,))).start()
    while not flag[1]:
        pass
    flag[0] = 1
    waiting.join()
