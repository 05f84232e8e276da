"""Division through a reciprocal is exact: for all bytes as it is built, and for any width."""

import operator

import numpy as np
import pytest
import z3
from algebras import Exhaustive, Refuted
from meanings import MEANINGS, Values
from xdsl.ir import Block

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i8, i16, kind_of
from vdialects.transforms.vectorize.lift.reciprocals import DIVISIONS, by_reciprocal


def prove(opcode, monkeypatch, numerator=operator.pos):
    """An operand that is extended from fewer bits is known not to be negative."""
    monkeypatch.setitem(MEANINGS, o.UDiv, lambda _, a, b: numerator(a) // b)
    for extended in ((), (0,), (1,)):
        b = Builder(block := Block(arg_types=[i8.type] * 2))
        kind = i16 if extended else i8
        n, d = (
            b.resize(each, kind.bits, signed=at not in extended)
            for at, each in enumerate(block.args)
        )
        values = Values(algebra := Exhaustive({"n": 8, "d": 8}), dict(zip(block.args, "nd")))
        found, poison = values(by_reciprocal(b, b, opcode, n, d))
        signed = opcode.reads_as == "signed"
        x, y = (algebra.read(values(each)[0], kind_of(each).bits, signed, 0) for each in (n, d))
        rest = np.fmod(x, safe := np.where(y == 0, 1, y))
        exact = rest if opcode in (o.URem, o.SRem) else (x - rest) // safe
        algebra.prove(~poison & ((y == 0) | (found == algebra.wrap(exact, kind.bits))))


@pytest.mark.parametrize("opcode", DIVISIONS, ids=str)
def test_each_division_of_bytes(opcode, monkeypatch):
    prove(opcode, monkeypatch)


def test_a_planted_error_is_found(monkeypatch):
    with pytest.raises(Refuted):
        prove(o.UDiv, monkeypatch, numerator=lambda a: a - 9)


def test_at_any_width_the_estimate_is_the_quotient_or_one_less():
    """So what is left is below twice the divisor, and no more than the dividend: nothing wraps."""
    size, n, d, m, estimate = z3.Reals("size n d m estimate")
    is_reciprocal = z3.And(m * d <= size - 1, size <= (m + 1) * d, m >= 0)
    is_upper_half = z3.And(estimate * size <= n * m, n * m < (estimate + 1) * size)
    given = z3.And(n >= 0, n < size, d >= 1, d < size, is_reciprocal, is_upper_half)
    rest = n - estimate * d
    assert z3.Solver().check(given) == z3.sat
    assert z3.Solver().check(given, z3.Not(z3.And(rest >= 0, rest < 2 * d))) == z3.unsat
