"""What only a 32-bit core with MVE has: pairs and short branches."""

import re

from harness import Call, check_execution, check_stages

from vdialects import api
from vdialects.transforms.targets.mve.frame import T32FrameCode

PAIRS = """
typedef long long s64;
typedef unsigned long long u64;
u64 udiv(u64 a, u64 b) { return b ? a / b ^ a % b << 1 : 0; }
s64 sdiv(s64 a, s64 b) { return b && b != -1 ? a / b ^ (u64)(a % b) << 1 : 0; }
s64 by_constant(s64 a, u64 b) { return a / 1000 ^ b / 7; }
u64 shifts(u64 a, u64 b) { return a << (b & 63) ^ a >> (b >> 1 & 63) ^ (s64)a >> (b >> 2 & 63); }
u64 products(u64 a, u64 b) { return a * b + (s64)(int)a * (int)b + (u64)(unsigned)a * (unsigned)b; }
int order(s64 a, s64 b) { return (a < b) + 2 * (a <= b) + 4 * ((u64)a < b) + 8 * ((u64)a <= b); }
float signed_float(s64 a, u64 b) { return a; }
float unsigned_float(s64 a, u64 b) { return b; }
double doubles(s64 a, u64 b) { return (double)a - (double)b; }
s64 back(s64 a, u64 b) { return (s64)((double)a * 0.7) ^ (u64)((float)b * 0.7f); }
"""
# Some round wrongly if they go through a double on their way to a float.
EDGES = [0, 1, -1, 63, 2**31, 2**32 - 1, 2**32, -(2**32), 2**63 - 1, -(2**63), 0x123456789ABCDEF]
EDGES += [2**60 + 2**36 + 1, -(2**60 + 2**36 + 1), 2**53 + 2**29 + 1, -(2**63) + 2**39 + 1]


def test_pairs():
    names = re.findall(r"(\w+)\([su]64 a", PAIRS)
    calls = [Call(name, a, b) for name in names for a in EDGES for b in EDGES]
    check_execution(PAIRS, "mve", calls, file="pairs.c")
    check_stages(PAIRS, "mve", calls[::23], file="pairs.c")


def test_a_variadic_call_passes_floats_as_integers():
    source = """
    double total(float first, int count, ...);
    double caller(double a, float b) { return total(b, 3, a, b, a * 2); }
    """
    support = """
    double total(float first, int count, ...) {
      __builtin_va_list rest;
      __builtin_va_start(rest, count);
      double sum = first;
      while (count--) sum = 3 * sum + __builtin_va_arg(rest, double);
      return sum;
    }
    """
    externals = {"total": lambda first, count, a, b, c: 27 * first + 9 * a + 3 * b + c}
    calls = [Call("caller", 1.5, 0.25)]
    check_execution(source, "mve", calls, file="v.c", support=support, externals=externals)


def test_a_branch_beyond_its_reach_skips_a_jump(monkeypatch):
    """The true reach is a megabyte, which would take too long to compile."""
    source = "unsigned f(unsigned x) { while (x > 9 && x % 3) { %s } return x; }"
    source = source.replace("%s", "x = x / 5 + (x & 3);" * 20)
    near = api.compile_source(source, "f.c", api.Options("mve")).assembly
    monkeypatch.setattr(T32FrameCode, "branch_reach", 64)
    far = check_execution(source, "mve", [Call("f", x) for x in (0, 10, 12, -2)], file="f.c")
    assert far.assembly.count("\tb .L") > near.count("\tb .L")


def test_a_large_frame():
    source = """
    int f(int n, int at) {
      volatile int big[5000];
      int grown[n];
      for (int i = 0; i < n; i++) grown[i] = big[4999 - i] = i * at;
      return big[4999 - at] + grown[at];
    }
    """
    check_execution(source, "mve", [Call("f", 9, 4), Call("f", 1, 0)], file="f.c")
