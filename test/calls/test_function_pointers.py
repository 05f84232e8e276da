"""Calls through pointers."""

import pytest
from harness import Call, check_stages
from programs import INPUTS, failure_of

from vdialects import api
from vdialects.interpreter import Interpreter, InterpreterError

SOURCE = (INPUTS / "function_pointers.c").read_text()
BOTH_WAYS = """
double sum(int count, ...);
int apply(int (*)(int), int);
static int twice(int x) { return 2 * x; }
double (*volatile to_sum)(int, ...) = sum;
int (*address_of_apply(void))(int (*)(int), int) { return apply; }
int ours(void) { return apply(twice, 21) == 42 && to_sum(2, 1.5, 2.0f) == 3.5; }
"""
PEER = """
double sum(int count, ...) {
  __builtin_va_list rest;
  double total = 0;
  for (__builtin_va_start(rest, count); count--;) total += __builtin_va_arg(rest, double);
  return total;
}
int apply(int (*f)(int), int x) { return f(x); }
int ours(void), (*address_of_apply(void))(int (*)(int), int);
int test(void) { return !ours() + 2 * (address_of_apply() != apply); }
"""


@pytest.mark.scalar
def test_indirect_calls(target, tmp_path):
    assert failure_of(SOURCE, "", target, tmp_path) == 0


@pytest.mark.scalar
def test_pointers_to_and_from_another_compiler(target, tmp_path):
    assert failure_of(BOTH_WAYS, PEER, target, tmp_path) == 0


def test_each_stage_in_the_interpreter():
    check_stages(SOURCE, "mve", [Call("test")], file="test.c")


def test_the_interpreter_catches_a_pointer_to_no_function():
    source = "int x; int f(void) { int (*volatile g)(void) = (void *)&x; return g(); }"
    module = api.compile_source(source, "test.c", api.Options("sve", stop_after="import")).module
    with pytest.raises(InterpreterError, match="the address of no function"):
        Interpreter(module).call("f")
