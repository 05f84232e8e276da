"""What the proofs take for granted: the meaning of each op, and the facts about products."""

from itertools import product

import pytest
import z3
from algebras import (
    Exhaustive,
    Symbolic,
    fact_of_complement,
    facts_of,
    facts_of_multiples,
    facts_of_powers,
)
from meanings import MEANINGS, compute
from xdsl.ir import Block

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i8, i16
from vdialects.interpreter.arithmetic import lane_function
from vdialects.interpreter.values import Poison

_EDGES = (-128, -127, -65, -64, -3, -1, 0, 1, 2, 7, 8, 64, 126, 127)


@pytest.mark.parametrize("opcode", MEANINGS, ids=str)
def test_both_algebras_agree_with_the_interpreter(opcode):
    source = i16 if opcode in (o.Trunc, *o.NARROWINGS) else i8
    result, arity = i16 if opcode in (o.SExt, o.ZExt) else i8, opcode.signature.arity
    edges = {1: range(-128, 128) if source is i8 else range(-600, 600, 3), 2: _EDGES}
    cases = list(product(edges.get(arity, (-128, -3, 64, 127)), repeat=arity))
    cases = [(a, 1 << b % 7) for a, b in cases] if opcode is o.SDiv else cases
    for flags in [(), *([flag] for flag in opcode.flags & {"nsw", "nuw", "fits"})]:
        block = Block(arg_types=[source.type] * arity)
        op = Builder(block).op(opcode(*block.args, flags=flags), result)
        interpret, bits = lane_function(op, opcode), op.kind.bits
        for at, case in enumerate(cases):
            wanted = interpret(*map(source.unsigned, case))
            for algebra in (Exhaustive({}), *[Symbolic()] * (at % 23 == 0)):
                numbers = [algebra.constant(each, source.bits) for each in case]
                found, poison = compute(algebra, opcode, flags, source.bits, bits, numbers)
                if isinstance(algebra, Symbolic):
                    found, poison = z3.simplify(found).as_long(), z3.is_true(z3.simplify(poison))
                assert poison == isinstance(wanted, Poison), case
                assert poison or op.kind.unsigned(int(found)) == wanted, case


def test_the_facts_about_a_product_hold():
    a, b = z3.Ints("a b")
    for bounds in product([(-(1 << 31), (1 << 31) - 1), (0, 255), (-7, -2)], repeat=2):
        for fact in facts_of(a, b, a * b, *bounds):
            assert z3.Solver().check(z3.Not(fact)) == z3.unsat


def test_the_facts_about_scaled_products_hold_for_small_factors():
    a, b, c, d = z3.BitVecs("a b c d", 4)
    p, q = (z3.SignExt(8, first) * z3.SignExt(8, second) for first, second in ((a, b), (c, d)))
    wide = [z3.SignExt(61, each) for each in (a, b)]
    facts = [
        *facts_of_multiples((a, b, p), (c, d, q), 1, 2),
        *facts_of_powers(*wide, z3.SignExt(118, p)),
    ]
    facts.append(fact_of_complement((a, b, p), (c, d, q)))
    Symbolic().prove(z3.And(facts))
