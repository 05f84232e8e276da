"""Runs every `svec` op on each target, at the shortest and a long vector length."""

from itertools import cycle

import pytest
from vector_cases import ELEMENTS, WRITERS, check_cases, parse_lanes, write_case

from vdialects.dialects import opcodes as o
from vdialects.dialects import svec
from vdialects.dialects.kinds import scalable

OPCODES = list(WRITERS)
LANES = {"sve": "[2]", "rvv": "[2]", "mve": "2", "avx512": "4", "avx2": "4", "neon": "4"}
AWKWARD = [
    *(("i32", "[8]"), ("i16", "3"), ("f32", "[1]"), ("i8", "[3]")),
    *(("f32", "6"), ("i1", "5"), ("i1", "[32]")),
]
"""Wider than a register or narrower, odd, and fixed."""
TO_A_FUNCTION = 12


def test_each_op_has_a_writer():
    assert set(WRITERS) == set(svec.PRIMITIVES)


def test_each_op_at_each_element_type(target):
    groups = [OPCODES[at : at + TO_A_FUNCTION] for at in range(0, len(OPCODES), TO_A_FUNCTION)]
    cases = [
        write_case(target, group, element, parse_lanes(LANES[target]))
        for element in ELEMENTS
        for group in groups
    ]
    check_cases(target, [case for case in cases if case])


def test_ops_across_lanes_at_awkward_types(target):
    """The targets share the ops out. Each takes the next of those types at which it exists."""
    shapes, cases = cycle(AWKWARD), []
    for opcode in OPCODES[list(LANES).index(target) % 3 :: 3]:
        if not opcode.signature.lanewise or opcode in (o.SDiv, o.SExt, o.Trunc, o.SLt, o.FExt):
            tries = (next(shapes) for _ in AWKWARD)
            written = (write_case(target, [opcode], e, parse_lanes(lanes)) for e, lanes in tries)
            cases.append(next(filter(None, written)))
    check_cases(target, cases)


@pytest.mark.parametrize("target", ["sve", "rvv"])
def test_each_type_that_a_group_of_riscv_registers_holds(target):
    """From nxv1i8 to nxv8i64."""
    cases = [
        write_case(target, [o.Add], f"i{bits}", scalable(1 << power))
        for bits in (8, 16, 32, 64)
        for power in range(7)
        if bits << power <= 512
    ]
    check_cases(target, cases)
