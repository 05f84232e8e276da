"""Inline assembly does what its twin in C does, and atomic operations work between threads."""

import re
from pathlib import Path

import pytest
from harness import Call, check_execution, check_program, check_stages, platform_of, reference_of
from test_frames import HOSTED, failures

from vdialects import api
from vdialects.diagnostics import CompileError

INPUTS = Path(__file__).parent / "inputs"


def test_assembly_does_what_its_twin_does(target):
    source = f"#define {target.upper()}\n" + (INPUTS / "assembly.c").read_text()
    names = re.findall(r"^int (\w+)\(int a, int b\)", source, re.MULTILINE)
    calls = [Call(name, a, b) for name in names for a in (0, 3, 700) for b in (-300, 0, 9)]
    reference = reference_of(f"#define PLAIN\n{source}", target, calls, "assembly.c")
    assembly = api.compile_source(source, "assembly.c", api.Options(target)).assembly
    check_program(platform_of(target), {"code.s": assembly}, reference)


@HOSTED
def test_threads_lose_no_update(target, tmp_path):
    source = (INPUTS / "threads.c").read_text()
    ours = api.compile_source(f"#define NAME ours\n{source}", "threads.c", api.Options(target))
    main = f"#define NAME theirs\n{source}"
    assert not failures(target, main, {"ours": ours.assembly}, tmp_path, "-latomic", "-w")


WIDE = """
#include <stdatomic.h>
int f(int a) {
  _Atomic long long x = a;
  long long expected = 5;
  asm("" : "+r"(expected));
  x += 1ll << 32; x *= 3; x = x + 1;
  int is_stored = atomic_compare_exchange_strong(&x, &expected, 7);
  return is_stored + (expected >> 30) + atomic_exchange(&x, 1);
}"""
LIBATOMIC = """
typedef unsigned long long wide;
#define DEFINE(result, name, ...) result name(__VA_ARGS__) asm("__atomic_" #name "_8"); \\
  result name(__VA_ARGS__)
DEFINE(wide, load, wide *p, int order) { return *p; }
DEFINE(void, store, wide *p, wide x, int order) { *p = x; }
DEFINE(wide, exchange, wide *p, wide x, int order) { wide old = *p; *p = x; return old; }
DEFINE(wide, fetch_add, wide *p, wide x, int order) { return exchange(p, *p + x, order); }
DEFINE(_Bool, compare_exchange, wide *p, wide *expected, wide x, int success, int failure) {
  return *p == *expected ? (*p = x, 1) : (*expected = *p, 0);
}"""


def test_what_is_wider_than_a_word_goes_to_libatomic():
    result = check_execution(WIDE, "mve", [Call("f", -4)], file="wide.c", support=LIBATOMIC)
    assert "__atomic_fetch_add_8" in result.assembly


@pytest.mark.parametrize("target", ["mve", "rvv"])
def test_each_stage_can_be_interpreted(target):
    check_stages(WIDE, target, [Call("f", -4)], file="wide.c")


@pytest.mark.parametrize(
    ("target", "statement", "message"),
    [
        ("sve", 'asm("%0" :: "i"(x))', "operand 0 does not fit the constraint 'i' on sve"),
        ("mve", 'asm("%0" :: "I"(0x12345))', "does not fit the constraint 'I'"),
        ("rvv", 'asm("%0" :: "vr"(x))', "does not fit the constraint 'vr'"),
        ("rvv", 'asm("" : "=@cceq"(x))', "does not fit the constraint '=@cceq'"),
        ("avx2", 'asm("" : "=r,m"(x) : "r,m,i"(x))', "number of alternatives"),
        ("avx2", 'asm("%1" :: "r"(x))', "no operand '1'"),
        ("avx2", 'asm("%[y]" :: "r"(x))', "no operand 'y'"),
        ("avx2", 'asm("mov %eax, %0" : "=r"(x))', "write '%%'"),
        ("avx2", 'asm("%h0" :: "S"(x))', "names no register"),
        ("sve", 'asm("%d0" :: "r"(x))', "cannot have the modifier 'd'"),
        ("sve", 'asm("" ::: "eax")', "'eax' is no register of sve"),
        ("sve", 'asm("" ::: "x29")', "cannot be clobbered"),
        ("avx2", 'char a[x]; asm("" :: "r"(a) : "rbp")', "cannot be clobbered"),
        ("mve", 'register int y asm("ip") = x; asm("" :: "r"(y))', "'ip' is reserved"),
        ("avx2", 'asm("" :: "a"(x) : "rax")', "leaves no register"),
        ("avx2", 'asm("" :: "a"(x), "a"(x + 1))', "need the same register"),
        ("avx2", 'asm("" : "=r"(x) : "0"(x), "0"(1))', "match the same output"),
        ("avx2", 'asm("" : "=m"(x) : "0"(x))', "must match an output"),
        ("avx2", 'asm("" : "r"(x))', "starts with '='"),
        ("avx2", 'asm("" : "=r"(x + 1))', "cannot be assigned"),
    ],
)
def test_assembly_that_cannot_be_met_is_a_located_error(target, statement, message):
    with pytest.raises(CompileError, match=re.escape(message)) as caught:
        api.compile_source(f"void f(int x) {{\n{statement};\n}}", "f.c", api.Options(target))
    assert str(caught.value).startswith("f.c:2:")
