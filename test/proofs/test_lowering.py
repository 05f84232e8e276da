"""What each target's legalizer makes of a fixed-point op is proved to compute that op."""

import pytest
from algebras import Refuted
from cases import MACHINES, OPCODES, cases_of
from census import described, watching
from meanings import Values, algebra_for, refines, shape_of

from vdialects.dialects import opcodes as o
from vdialects.transforms.expanding import actions, field_ops, fixed_point
from vdialects.transforms.rewriting.patterns import builder_for
from vdialects.transforms.target.legality import refuse


def prove_lowering(opcode):
    """One step at a time: the ops that a step makes have proofs of their own."""
    seen = set()
    shared = field_ops.without_records if opcode is o.CMulFixed else actions.expand
    for machine in MACHINES.values():
        for case in cases_of(opcode, machine):
            action = machine.legality.action_for(case.op)
            action = shared if action in (None, refuse) else action
            if opcode in (o.SMulHigh, o.UMulHigh) and case.op.kind.bits == 64:
                continue  # Its expansion needs 128 bits, which no type has.
            b = builder_for(case.op)
            new = b(action(b, case.op), case.op.kind)
            if (key := shape_of(case.function)) in seen:
                continue
            seen.add(key)
            counts = "x1_" if opcode is o.AShrRoundAway and case.op.kind.bits == 32 else None
            values = Values(algebra := algebra_for(case.inputs, case.function), case.inputs)
            for lane in range(1 + (opcode is o.CMulFixed)):
                try:
                    algebra.prove(refines(values(case.op.result, lane), values(new, lane)), counts)
                except Refuted as error:
                    raise Refuted(str(case), error) from None


def test_each_lowering_is_proved():
    with watching() as applied:
        for opcode in OPCODES:
            prove_lowering(opcode)
    assert not [described(e) for e in fixed_point.FIXED_POINT_EXPANSIONS if id(e) not in applied]


def test_a_planted_error_is_found(monkeypatch):
    monkeypatch.setattr(fixed_point, "may_overflow", lambda product: product.kind.bits != 32)
    with pytest.raises(Refuted):
        prove_lowering(o.SMulFixedRoundWrap)
