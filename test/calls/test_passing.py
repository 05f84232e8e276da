"""Structs by value, variadic functions and `alloca`, against clang's code."""

import pytest
from harness import Call, check_stages
from programs import INPUTS, failure_of
from signatures import problem_with, program

from vdialects import api
from vdialects.interpreter import Interpreter

FRAMES = (INPUTS / "frames.c").read_text()
LISTS = """
#include <stdarg.h>
double HERE(sum)(int count, va_list rest) {
  double total = 0;
  while (count--) total += (int)va_arg(rest, long long), total += va_arg(rest, double);
  return total;
}
double THERE(sum)(int, va_list);
double HERE(hands_over)(int count, ...) {
  va_list rest;
  va_start(rest, count);
  return THERE(sum)(count, rest);
}
"""
LISTS_TEST = f"""
#define MANY {", ".join(f"{k}ll, {k}.5" for k in range(10))}
double ours_hands_over(int, ...);
int test(void) {{ return ours_hands_over(10, MANY) != 95 || peer_hands_over(10, MANY) != 95; }}
"""
ADDRESSES = """
void *returns_to(int n, ...) { return __builtin_return_address(0); }
void *frame(void) { return __builtin_frame_address(0); }
"""
ADDRESSES_TEST = """
void *returns_to(int, ...), *frame(void);
int test(void) {
  char local, *first = returns_to(1), *second = returns_to(2), *below = frame();
  if (first <= (char *)test || second <= first || second > (char *)test + 200) return 1;
  return below < &local && below > &local - 200 ? 0 : 2;
}
"""


def sided(here, there):
    return f"#define HERE(name) {here}_##name\n#define THERE(name) {there}_##name\n"


@pytest.mark.scalar
def test_random_signatures(target, tmp_path):
    assert problem_with(len(target) + ord(target[0]), 8, target, tmp_path) is None


@pytest.mark.parametrize("target", ["sve", "mve"])
def test_random_signatures_in_the_interpreter(target):
    source = program(5, 6)[0].replace("peer_##", "ours_##") + "int failed;"
    source += (
        f"int test(void) {{ {' '.join(f'ours_call_f{k}();' for k in range(6))} return failed; }}"
    )
    module = api.compile_source(source, "x.c", api.Options(target, stop_after="import")).module
    assert Interpreter(module).call("test") == [0]


@pytest.mark.scalar
def test_variadic_functions_and_alloca(target, tmp_path):
    assert failure_of(FRAMES, "", target, tmp_path) == 0


def test_each_stage_in_the_interpreter():
    result = check_stages(FRAMES, "avx2", [Call("test")], file="test.c", vectorize="never")
    assert Interpreter(result.module).call("test") == [0]


@pytest.mark.scalar
def test_a_va_list_is_the_platforms(target, tmp_path):
    ours, peer = sided("ours", "peer") + LISTS, sided("peer", "ours") + LISTS + LISTS_TEST
    assert failure_of(ours, peer, target, tmp_path) == 0


@pytest.mark.scalar
def test_the_addresses_of_the_frame_and_of_the_caller(target, tmp_path):
    assert failure_of(ADDRESSES, ADDRESSES_TEST, target, tmp_path) == 0
