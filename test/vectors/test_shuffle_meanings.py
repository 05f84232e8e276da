"""What the named shuffles mean, on vectors that go in and out of the interpreter as lists."""

import pytest
from harness_ir import parse

from vdialects.interpreter import Interpreter, InterpreterError

A, B = [0, 1, 2, 3], [4, 5, 6, 7]


def run(text, lanes, k=0, a=A):
    type = f"vector<{lanes}xi8>"
    module = parse(f"""
      func.func @f(%a: vector<[2]xi8>, %b: vector<[2]xi8>, %two: vector<2xi8>, %k: i8) -> {type} {{
        %r = svec.{text} : {type}
        func.return %r : {type}
      }}""")
    return Interpreter(module, vscale=2).call("f", a, B, [8, 9], k)[0]


@pytest.mark.parametrize(
    ("text", "lanes", "k", "expected"),
    [
        ("concat %a, %b", "[4]", 0, A + B),
        ("split_low %a", "[1]", 0, [0, 1]),
        ("split_high %a", "[1]", 0, [2, 3]),
        ("zip_low %a, %b", "[2]", 0, [0, 4, 1, 5]),
        ("zip_high %a, %b", "[2]", 0, [2, 6, 3, 7]),
        ("unzip_even %a, %b", "[2]", 0, [0, 2, 4, 6]),
        ("unzip_odd %a, %b", "[2]", 0, [1, 3, 5, 7]),
        ("splice %a, %b, %k", "[2]", 3, [3, 4, 5, 6]),
        ("splice %a, %b, %k", "[2]", 4, B),
        ("insert %b, %k, %k", "[2]", 1, [4, 1, 6, 7]),
        ("insert %b, %k, %k", "[2]", 4, B),
        ("insert_vector %a, %two, %k", "[2]", 3, [0, 1, 2, 8]),
        ("extract_vector %b, %k", "3", 1, [5, 6, 7]),
    ],
)
def test_lanes(text, lanes, k, expected):
    assert run(text, lanes, k) == expected


@pytest.mark.parametrize(
    ("text", "lanes", "k"), [("splice %a, %b, %k", "[2]", 5), ("extract_vector %a, %k", "3", 2)]
)
def test_a_lane_past_the_end_is_poison(text, lanes, k):
    with pytest.raises(InterpreterError, match="there is no such lane"):
        run(text, lanes, k)


@pytest.mark.parametrize(
    ("a", "problem"), [([1], "needs 4 lanes"), (1, "needs a list"), ([999] * 4, "does not fit i8")]
)
def test_a_wrong_vector_is_refused(a, problem):
    with pytest.raises(InterpreterError, match=problem):
        run("split_low %a", "[1]", a=a)
