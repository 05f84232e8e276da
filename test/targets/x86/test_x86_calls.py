"""What System V asks of a caller, checked against code that clang compiles."""

import pytest
from harness import Call, check_execution

SUPPORT = """
#include <stdarg.h>
double sum(int count, ...) {
  va_list list;
  va_start(list, count);
  double total = 0;
  while (count--) total += va_arg(list, double);
  return total;
}
int misalignment(void) { return (unsigned long)__builtin_frame_address(0) % 16; }
"""
SOURCE = """
double sum(int count, ...);
int misalignment(void);
int zero(void) { return 0; }
double variadic(double x) { return zero() + sum(3, x, 2.0, x * x); }
int only_aligns(void) { return misalignment() + 1; }
int grows(int n) { volatile char room[n]; room[n - 1] = 2; return misalignment() + room[n - 1]; }
"""


@pytest.mark.parametrize("target", ["avx2", "avx512"])
def test_variadic_floats_and_the_stack_alignment(target):
    """A variadic callee saves the float registers only if `al` says that there are some."""
    calls = [Call("variadic", 1.5), Call("only_aligns"), Call("grows", 3), Call("grows", 40)]
    externals = {"sum": lambda count, *values: sum(values), "misalignment": lambda: 0}
    check_execution(SOURCE, target, calls, file="calls.c", support=SUPPORT, externals=externals)
