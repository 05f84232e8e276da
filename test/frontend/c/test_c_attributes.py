"""An attribute that would change the meaning of the code is honored or refused, never dropped."""

import pytest
from c_support import read, run

from vdialects.diagnostics import CompileError

# fmt: off
REFUSED = [
    ('__attribute__((optimize("wrapv"))) int f(int x) { return x + 1 > x; }', "with wrapv"),
    ('int f(void) __attribute__((optimize("-fpack-struct"))); int f(void) { return 0; }', "pack"),
    ("enum __attribute__((mode(QI))) e { A }; int f(void) { return sizeof(enum e); }", "enum"),
    ("typedef enum { A } __attribute__((mode(HI))) e; e x;", "enum"),
    ("struct s { int x; } __attribute__((address_space(1))); struct s x;", "address_space"),
    ("struct __attribute__((ms_struct)) s { int x : 3; } x;", "ms_struct"),
    ("int g(int) __attribute__((ms_abi)); int f(void) { return g(1); }", "ms_abi"),
    ("void f(int *restrict p __attribute__((shared))) { *p = 0; }", "shared"),
    ("void f(int *p) { [[omp::directive(ordered)]] *p = 0; }", "directive"),
]
# fmt: on


@pytest.mark.parametrize(("source", "message"), REFUSED)
def test_refused(source, message):
    with pytest.raises(CompileError, match=message) as refusal:
        read("\n" + source)
    assert refusal.value.location.line == 2


def test_a_repeated_typedef_may_add_an_alignment():
    source = "typedef int t; typedef int t __attribute__((aligned(1)));"
    assert run(f"{source} int f(void) {{ return _Alignof(t); }}") == 1
