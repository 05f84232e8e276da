"""Two ways to compute with all inputs at once: as arrays of every case, and as terms of z3."""

from itertools import product

import numpy as np
import z3

_TIMEOUT_SECONDS = 120


class Refuted(AssertionError):
    """It names a case that breaks the claim."""


class Exhaustive:
    """Numbers are arrays with an element for each case. Nothing may need more than 63 bits."""

    true, false = np.True_, np.False_
    where = staticmethod(np.where)

    def __init__(self, widths):
        """`widths` has the bits of each input, by name."""
        cases = np.meshgrid(*(np.arange(1 << n) - (1 << n - 1) for n in widths.values()))
        self.inputs = {name: each.ravel() for name, each in zip(widths, cases)}

    def input(self, name, bits):
        return self.inputs[name]

    def constant(self, number, bits):
        return np.int64(number)

    def read(self, value, bits, is_signed, room):
        return value if is_signed else value & (1 << bits) - 1

    def wrap(self, number, bits):
        return (number + (1 << bits - 1) & (1 << bits) - 1) - (1 << bits - 1)

    def times(self, a, b, hints):
        return a * b

    def known(self, number):
        return int(number)

    def prove(self, claim, counts=None):
        if not np.all(claim):
            at = np.argmin(claim)
            raise Refuted({name: int(each[at]) for name, each in self.inputs.items()})


class Symbolic:
    """Numbers are bit vectors.

    A solver cannot compare two multipliers, so a product of unknowns is an unknown of its own, of
    which it is told only some true things. That can fail a right rule, but passes no wrong one.
    """

    true, false = z3.BoolVal(True), z3.BoolVal(False)
    where = staticmethod(z3.If)
    _proved = {}  # noqa: RUF012

    def __init__(self):
        self.inputs, self._products, self._facts = {}, [], []

    def input(self, name, bits):
        return self.inputs.setdefault(name, z3.BitVec(name, bits))

    def constant(self, number, bits):
        return z3.BitVecVal(number, bits)

    def read(self, value, bits, is_signed, room):
        return (z3.SignExt if is_signed else z3.ZeroExt)(room - bits, value)

    def wrap(self, number, bits):
        return z3.Extract(bits - 1, 0, number)

    def times(self, a, b, hints):
        """They have room for their product. `hints` are pairs of bounds that they may be within."""
        if any(z3.is_bv_value(z3.simplify(each)) for each in (a, b)):
            return a * b
        size = a.size()
        a, b = (_resized(each, _FACTOR_BITS) for each in (a, b))
        factors = {a.get_id(), b.get_id()}
        known = (p for c, d, p in self._products if {c.get_id(), d.get_id()} == factors)
        if (result := next(known, None)) is None:
            result = z3.BitVec(f"product{len(self._products)}", _PRODUCT_BITS)
            if any((self._example(each) or 0).bit_count() == 1 for each in (a, b)):
                self._facts += facts_of_powers(a, b, result)
            for other in self._products:
                self._relate((a, b, result), other)
            self._products.append((a, b, result))
        self._facts += (fact for bounds in hints for fact in facts_of(a, b, result, *bounds))
        return _resized(result, size)

    def known(self, number):
        return z3.simplify(number).as_signed_long()

    def _example(self, number):
        """Its value for small inputs. That only says which facts are worth stating."""
        primes = (3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59)
        pairs = [
            (v, z3.BitVecVal(primes[at % 16], v.size()))
            for at, v in enumerate(self.inputs.values())
        ]
        found = z3.simplify(z3.substitute(number, *pairs))
        return found.as_signed_long() if z3.is_bv_value(found) else None

    def _relate(self, one, other):
        for (a, b, p), (c, d, q) in ((one, other), (other, one)):
            for first, second in ((a, b), (b, a)):
                powers = [_power(*map(self._example, pair)) for pair in ((first, c), (second, d))]
                if self._example(second) == ~(self._example(d) or 0):
                    self._facts.append(fact_of_complement((first, second, p), (c, d, q)))
                if None not in powers:
                    self._facts += facts_of_multiples((first, second, p), (c, d, q), *powers)

    def prove(self, claim, counts=None):
        """`counts` names an input that is a shift's count. Taking each apart is far quicker."""
        denial = z3.And(z3.Not(claim), *self._facts)
        cases = [denial]
        if (count := self.inputs.get(counts)) is not None:
            numbers = (z3.BitVecVal(n, count.size()) for n in range(count.size()))
            cases = [z3.substitute(denial, (count, each)) for each in numbers]
            cases.append(z3.And(denial, z3.UGE(count, count.size())))
        for case in map(z3.simplify, cases):
            if not z3.is_false(case) and case.get_id() not in self._proved:
                _refute(case)
                self._proved[case.get_id()] = case


def _refute(denial):
    solver = z3.Then("simplify", "propagate-values", "bit-blast", "sat").solver()
    solver.set(timeout=1000 * _TIMEOUT_SECONDS)
    solver.add(denial)
    if (verdict := solver.check()) != z3.unsat:
        raise Refuted(solver.model() if verdict == z3.sat else "no verdict")


_FACTOR_BITS, _PRODUCT_BITS = 65, 130


def _resized(number, bits):
    grown = z3.SignExt(max(bits - number.size(), 0), number)
    return z3.simplify(z3.Extract(bits - 1, 0, grown))


def _power(multiple, unit):
    return next((n for n in range(64) if unit is not None and multiple == unit << n), None)


def facts_of(a, b, p, a_bounds, b_bounds):
    """Of `p = a * b`: its sign and its bounds, and that two lowest factors stand alone."""
    (low, high), (least, most) = a_bounds, b_bounds
    inside = z3.And(low <= a, a <= high, least <= b, b <= most)

    def bounded(firsts, seconds):
        corners = [first * second for first, second in product(firsts, seconds)]
        return z3.And(min(corners) <= p, p <= max(corners))

    return [
        (p == 0) == z3.Or(a == 0, b == 0),
        (p < 0) == z3.And(p != 0, (a < 0) != (b < 0)),
        z3.Implies(z3.And(a == low, b == least), p == low * least),
        z3.Implies(z3.And(inside, a != low), bounded((low + 1, high), b_bounds)),
        z3.Implies(z3.And(inside, b != least), bounded(a_bounds, (least + 1, most))),
    ]


def facts_of_powers(a, b, p):
    cases = product(((a, b), (b, a)), (1, -1), range(32))
    return [
        z3.Implies(f == sign << n, p == sign * _resized(e, p.size()) << n)
        for (e, f), sign, n in cases
    ]


def fact_of_complement(one, other):
    (a, b, p), (c, d, q) = one, other
    return z3.Implies(z3.And(a == c, b == ~d), p == -q - _resized(c, p.size()))


def facts_of_multiples(one, other, i, j):
    """Scaling the factors scales the product, and so does it in their low bits."""
    (a, b, p), (c, d, q) = ([_resized(each, one[2].size()) for each in e] for e in (one, other))
    sizes = [n for n in (8, 16, 32, 64, p.size()) if n <= p.size()]

    def agree(first, second, bits):
        return z3.Extract(bits - 1, 0, first) == z3.Extract(bits - 1, 0, second)

    return [
        z3.Implies(z3.And(agree(a, c << i, n), agree(b, d << j, n)), agree(p, q << i + j, n))
        for n in sizes
    ]
