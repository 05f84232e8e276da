"""The instructions that each fixed-point rule selects are proved to compute the op it matched."""

from dataclasses import replace
from itertools import chain, product
from unittest.mock import patch

import pytest
from algebras import Refuted, Symbolic
from cases import MACHINES, OPCODES, Case, cases_of, lanes_for
from census import described, rules_by_home
from instructions import Machine
from meanings import Values

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import i16, i32, kind_of
from vdialects.transforms.rewriting.patterns import Rule
from vdialects.transforms.target.selector import Selector


def _fused_cases(machine):
    """Those in which one instruction takes several ops."""
    shifts = (o.AShr, o.LShr, o.AShrRound, o.LShrRound)
    for opcode, shift, count in product(o.NARROWINGS, shifts, (1, 16)):
        case = Case(lanes := lanes_for(machine, 32))
        shifted = case.b(shift(case.operand("vector", 32), count))
        case.op = case.b.op(opcode(shifted), i16.with_lanes(lanes))
        yield case
    for extend in (o.SExt, o.ZExt):
        case = Case(lanes)
        wide = (case.b(extend(case.operand("vector", 16)), i32.with_lanes(lanes)) for _ in "xy")
        case.op = case.b.op(o.Mul(*wide))
        yield case
    for shift in (o.AShr, o.LShr):
        case = Case(lanes)
        case.op = case.b.op(o.Mul(*(case.b(shift(case.operand("vector", 32), 16)) for _ in "xy")))
        yield case
    case = Case(lanes)
    low, high = (case.b(o.ZExt(case.operand("vector", 16)), i32.with_lanes(lanes)) for _ in "xy")
    case.op = case.b.op(o.Or(low, o.Shl(high, 16)))
    yield case
    case = Case(lanes)
    value = case.operand("vector", 32)
    case.op = case.b.op(o.SMax(value, o.SSubSat(0, value)))
    yield case


def prove_selection(name, rules):
    """Gives the ids of those `rules` that it has proved."""
    machine, proved = MACHINES[name], set()
    has_containers = name.startswith(("sve", "mve"))

    def container_of(kind):
        return 128 // kind.vector_lanes.minimum if has_containers else kind.bits

    # AVX2 has the same code for pairs of products, whose proofs take longest.
    paired = (*o.PAIRED_PRODUCTS.values(), o.CMulFixed) if name == "avx512" else ()
    opcodes = (each for each in OPCODES if each not in paired)
    for case in chain(*(cases_of(each, machine) for each in opcodes), _fused_cases(machine)):
        op, s = case.op, Selector(case.op, machine)
        matches = machine.selection.rules.matches(op, s=s) if machine.legality.is_legal(op) else ()
        rule, bindings = next((each for each in matches if id(each[0]) in rules), (None, None))
        if rule is None or (result := rule.build(bindings)) is None:
            continue
        values, size = Values(Symbolic(), case.inputs), container_of(op.kind) // op.kind.bits
        register = Machine(values, container_of).register(s(result, op.kind))
        # Where a rule moves lanes, the first and the last take different ways.
        last = kind_of(op.result).vector_lanes.minimum - 1
        for lane in (0, last) if name.startswith("avx") or op.opcode is o.CMulFixed else (0,):
            (wanted, poison), found = values(op.result, lane), register(lane * size, op.kind.bits)
            try:
                values.algebra.prove(poison | (wanted == found))
            except Refuted as error:
                raise Refuted(str(case), error) from None
        proved.add(id(rule))
    return proved


def _own_rules():
    return {id(rule): rule for rule, home in rules_by_home() if home.endswith("fixed_point_rules")}


def test_each_rule_is_proved():
    rules = _own_rules()
    proved = set().union(*(prove_selection(name, rules) for name in MACHINES))
    missed = [rule for key, rule in rules.items() if key not in proved]
    # These join two registers, and so are no matter of single lanes. `test/rules` runs them.
    assert not [described(rule) for rule in missed if rule.pattern.head is not o.Concat]


def test_a_planted_error_is_found():
    build = Rule.build

    def rounding_down(rule, bindings):
        term = build(rule, bindings)
        return replace(term, options=term.options | {"rounding": 2})

    rules = {key for key, rule in _own_rules().items() if rule.pattern.head is o.SMulFixedRound}
    with patch.object(Rule, "build", rounding_down), pytest.raises(Refuted):
        prove_selection("rvv", rules)
