"""Generated code is long, and must neither overflow a stack nor nest the IR without bound."""

import pytest
from c_support import read, run

from vdialects.diagnostics import CompileError
from vdialects.interpreter import Interpreter

ARMS = range(1000)
BODIES = {
    "else if": "int r;"
    + "".join(f"if (a == {k}) r = {2 * k}; else " for k in ARMS)
    + "r = -1; return r;",
    "returns": "".join(f"if (a == {k}) return {2 * k};" for k in ARMS) + "return -1;",
    "switch": "switch (a) {" + "".join(f"case {k}: return {2 * k};" for k in ARMS) + "} return -1;",
    "conditional": "return " + "".join(f"a == {k} ? {2 * k} : " for k in ARMS) + "-1;",
    "or": "return " + " || ".join(f"a == {k}" for k in ARMS) + " ? 2 * a : -1;",
    "labels": "switch (a) {" + "".join(f"case {k}:" for k in ARMS) + "return 2 * a; } return -1;",
}


def depth_of(op):
    return 1 + max((depth_of(it) for region in op.regions for it in region.ops), default=0)


@pytest.mark.parametrize("form", BODIES)
def test_a_thousand_arms(form):
    module = read(f"int f(int a) {{ {BODIES[form]} }}")
    assert depth_of(module) < 20
    interpreter = Interpreter(module)
    assert [interpreter.call("f", a)[0] for a in (0, 13, 999, 1000)] == [0, 26, 1998, -1]


def test_five_thousand_terms():
    assert run("int f(int a) { return " + " + ".join(["a"] * 5000) + "; }", 3) == 15000


def test_a_thousand_parentheses():
    assert run("int f(int a) { return " + "(1 + " * 1000 + "a" + ")" * 1000 + "; }", 3) == 1003


def test_nesting_has_a_limit():
    def nest(depth):
        return "int f(int a) {" + "if (a--) " * depth + "a = 9; return a; }"

    assert run(nest(127), 200) == 9
    with pytest.raises(CompileError, match="nested more than"):
        read(nest(1000))


def test_inlining_does_not_explode():
    levels = (f"static int g{k + 1}(int a) {{ return g{k}(a) + g{k}(a + 1); }}" for k in range(40))
    source = (
        "static int g0(int a) { return a; }" + "".join(levels) + "int f(int a) { return g40(a); }"
    )
    assert 40 < sum(1 for _ in read(source).walk()) < 5000
