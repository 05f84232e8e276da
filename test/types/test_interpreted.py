"""The interpreter has the runtime's routines, and exact constants agree with Python's floats."""

import math
import struct
from fractions import Fraction

import pytest
from harness import Call, check_execution, check_stages, platform_of
from hypothesis import given
from hypothesis import strategies as st

from vdialects.cli.main import main
from vdialects.dialects.kinds import f64
from vdialects.dialects.wide_kinds import FORMATS

SOURCE = """
long mixed(long a, long b, double x) {
  long double ratio = (long double)a / b, rest = (ratio * b - a) * 0x1p70L + x;
  __int128 product = (__int128)a * a * b;
  long order = (ratio > x) + 2 * (ratio == 3);
  return (long)rest + order + product % (b + 7) + (long)((double)product / 1e30);
}
"""
CALLS = [
    Call("mixed", *it) for it in ((9, 3, 0.5), (-(10**15), 7, 2.5), (2**40 + 1, -(2**20) - 3, -9.0))
]


@pytest.mark.parametrize("target", ["avx2", "sve", "rvv"])
def test_the_routines_give_the_results_of_the_real_ones(target):
    check_execution(SOURCE, target, CALLS, file="test.c")
    check_stages(SOURCE, target, CALLS[:2], file="test.c")


@given(
    st.integers(-(10**40), 10**40).filter(bool), st.integers(1, 10**40), st.integers(-1200, 1100)
)
def test_rounding_is_that_of_a_double(numerator, denominator, exponent):
    number = Fraction(numerator, denominator) * Fraction(2) ** exponent
    try:
        expected = float(number)
    except OverflowError:
        expected = math.copysign(math.inf, numerator)
    pattern = FORMATS[f64].encode(number)
    assert pattern.to_bytes(8, "little") == struct.pack("<d", expected)
    assert FORMATS[f64].decode(pattern) == expected


def test_check_takes_any_bits_for_a_long_double(tmp_path, capsys):
    """Some are NaNs, whose bits are free, and some are no number to the x87."""
    platform_of("avx2")
    path = tmp_path / "add.c"
    path.write_text("void add(long double *a) { for (int i = 0; i < 8; i++) a[i] += 0.1L; }")
    assert main(["check", str(path), "--target", "avx2"]) == 0
    assert "add equals the scalar code" in capsys.readouterr().out
