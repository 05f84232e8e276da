"""What `vdc check`, the header and Python make of functions with structs, pointers and `...`."""

import pytest
from commands import vdc
from harness import platform_of

from vdialects import api

SOURCE = """
#include <stdarg.h>
struct point { float x, y; };
typedef struct { int whole; } untagged;
__attribute__((noinline)) struct point flip(struct point p) { return (struct point){p.y, p.x}; }
untagged wrap(int n) { return (untagged){n}; }
int first_of(va_list rest) { return va_arg(rest, int); }
int first(int count, ...) { va_list rest; va_start(rest, count); return first_of(rest); }
static _Thread_local int offset;
__attribute__((constructor)) static void prepare(void) { offset = 40; }
int last(int, ...) __attribute__((alias("first")));
__attribute__((weak)) int hook(void);
static int (*volatile chosen)(int, ...) = first;
int whole(short n) {
  return flip((struct point){1, 2}).x + last(1, n) + chosen(1, offset) + (hook ? hook() : 0);
}
"""


@pytest.fixture
def source(tmp_path):
    (path := tmp_path / "calls.c").write_text(SOURCE)
    return path


def test_the_header_declares_what_it_can_name():
    header = api.c_header(SOURCE, "calls.c", api.Options("avx2"))
    assert "struct point;\n" in header and "struct point flip(struct point p);" in header
    assert "int first(int count, ...);" in header
    assert "int first_of(__builtin_va_list rest);" in header
    assert "/* wrap takes or gives a struct" in header


@pytest.mark.parametrize("target", ["avx2", "mve"])
def test_check_runs_a_function_that_calls_them(source, target):
    platform_of(target)
    done = vdc("check", source, "-t", target, "--function", "whole")
    assert done.status == 0, done
    assert vdc("run", source, "-t", target, "--function", "whole", 3).output.split()[-1] == "45"


@pytest.mark.parametrize("command", ["check", "run"])
@pytest.mark.parametrize(("name", "reason"), [("flip", "by value"), ("first", "is variadic")])
def test_the_commands_say_what_they_cannot_call(source, command, name, reason):
    done = vdc(command, source, "-t", "rvv", "--function", name)
    assert done.status != 0 and reason in done.errors + done.output


def test_python_says_what_it_cannot_call():
    if not platform_of("avx2").runs_on_host:
        pytest.skip("this processor cannot run the code")
    library = api.load(SOURCE, "calls.c", api.Options("avx2"))
    assert library.whole(3) == 45
    with pytest.raises(AttributeError, match="cannot call 'flip', which takes or gives a struct"):
        library.flip(1.0)
