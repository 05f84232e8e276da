"""The ops whose lanes form records."""

import numpy as np
import pytest
from harness_ir import parse
from xdsl.utils.exceptions import VerifyException

from vdialects.interpreter import Interpreter, InterpreterError

V = "vector<4xf32>"


def run(op, lanes=4):
    """`%v` is (1 + 2i, 3 + 4i), and `%m` is true in `lanes` lanes."""
    module = parse(f"""
    func.func @f(%x: !vloop.ptr<64>) {{
      %zero = vloop.const 0 : i32
      %count = vloop.const {lanes} : i32
      %m = svec.lane_mask %zero, %count : vector<4xi1>
      %v = svec.load %x : {V}
      %r = svec.{op} : {V}
      svec.store %r, %x mask %m
      func.return
    }}""")
    Interpreter(module).call("f", array := np.array([1, 2, 3, 4], np.float32))
    return array.tolist()


@pytest.mark.parametrize(
    ("op", "expected"),
    [
        ("swizzle %v fields(2) order(10)", [2, 1, 4, 3]),
        ("swizzle %v fields(4) order(331)", [1, 4, 4, 2]),
        ("negate_fields %v fields(2) picks(1)", [1, -2, 3, -4]),
        ("cadd %v, %v rotation(90)", [-1, 3, -1, 7]),
        ("cadd %v, %v rotation(270)", [3, 1, 7, 1]),
        ("cmul %v, %v rotation(0)", [1, 2, 9, 12]),
        ("cmul %v, %v rotation(90)", [-4, 2, -16, 12]),
        ("cmla %v, %v, %v rotation(180)", [0, 0, -6, -8]),
        ("cmla %v, %v, %v rotation(270)", [5, 0, 19, -8]),
    ],
)
def test_meaning(op, expected):
    assert run(op) == expected


def test_an_inactive_lane_reads_as_poison():
    assert run("swizzle %v mask %m fields(2) order(10)", lanes=2) == [2, 1, 3, 4]
    with pytest.raises(InterpreterError, match="poison"):
        run("swizzle %v mask %m fields(2) order(10)", lanes=3)


@pytest.mark.parametrize(
    ("op", "problem"),
    [
        ("swizzle %v fields(3) order(210)", "whole records"),
        ("swizzle %v fields(8) order(0)", "whole records"),
        ("swizzle %v fields(2) order(20)", "order must have a digit below 2"),
        ("negate_fields %v fields(2) picks(101)", "picks must have a digit below 2"),
        ("cadd %v, %v rotation(180)", "rotation must be one of 90, 270"),
    ],
)
def test_a_wrong_pattern_is_refused(op, problem):
    with pytest.raises(VerifyException, match=problem):
        run(op)
