"""Lifting is proved on each spelling, and on near misses of it, for all values of their inputs.

The proof compares what a loop stores before and after the vectorizer's own rules have run on it.
"""

import os
from functools import cache
from random import Random

import pytest
from algebras import Refuted
from census import PROVED_LIFTS, described, rules_by_home, watching
from fixed_point_spellings import SPELLINGS
from meanings import MEANINGS, Values, algebra_for, refines, shape_of

from vdialects import api
from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import definitions
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.analysis.ranges import fits
from vdialects.transforms.pipeline import Compile
from vdialects.transforms.rewriting.editing import nested_ops, primitives_in, replace
from vdialects.transforms.target.registry import load_target
from vdialects.transforms.vectorize.lift import operands, products
from vdialects.transforms.vectorize.lift.context import Lifting
from vdialects.transforms.vectorize.lift.lift import lift
from vdialects.transforms.vectorize.lift.normal_forms import normalize_clamps

TARGETS = ("avx2", "mve", "rvv")
"""Between them: pairs of products, no 64-bit lanes, clamping products, and groups of registers."""
MISSES_OF_A_SPELLING = None if os.environ.get("VD_EXHAUSTIVE") else 2
_TWINS = [
    *((o.SLt, o.SLe), (o.ULt, o.ULe), (o.SLt, o.ULt), (o.Eq, o.Ne), (o.AShr, o.LShr)),
    *((o.SExt, o.ZExt), (o.Add, o.Sub), (o.SMin, o.SMax), (o.SMin, o.UMin), (o.And, o.Or)),
]
_LOOP = """
void f{at}(int n, {result} *out, {element} *a, {element} *b, {element} *c, {element} *d,
           {element} g, int s) {{
  for (int i = 0; i < n; i++) out[i] = g{at}(a[i], {second}, c[i], d[i], s);
}}
"""


@cache
def functions():
    """The second operand is an invariant if the spelling has a third, and in every other one."""
    source = "#include <stdint.h>\n"
    for at, each in enumerate(SPELLINGS):
        types = {"element": each.type(each.element), "result": each.type(each.result)}
        source += each.function(f"g{at}") + _LOOP.format(
            at=at, second=("b[i]", "g")[at % 2 or "c +" in each.body], **types
        )
    module = api.read_source(source, "spellings.c", api.Options("mve"))
    for stage in Compile().run_stages(module, load_target("mve")):
        if stage == "simplify":
            break
    named = {each.sym_name.data: each for each in definitions(module)}
    return [named[f"f{at}"] for at in range(len(SPELLINGS))]


def _parts_of(function):
    """Its loop, what that stores, and a name for each unknown."""
    (loop,) = (op for op in function.walk() if isinstance(op, vloop.ForOp))
    (store,), loads = primitives_in(loop, o.Store), primitives_in(loop, o.Load)
    unknowns = [*(load.result for load in loads), *function.args[-2:]]
    return loop, store, {value: f"x{at}" for at, value in enumerate(unknowns)}


def prove_lifting(function, *targets):
    """Gives the names of the opcodes that its loop then has."""
    loop, store, inputs = _parts_of(function)
    algebra, seen, opcodes = algebra_for(inputs, loop), set(), set()
    old = Values(algebra, inputs)(store.inputs[0])
    for machine in map(load_target, targets):
        loop, store, inputs = _parts_of(lifted := function.clone())
        lifting = Lifting(loop, machine.vectors, machine.legality, packs=False, bets=True)
        lift(loop, lifting)
        tests = [each.holds(Builder.before(loop), None) for each in lifting.assumptions.values()]
        if (shape := shape_of(lifted)) not in seen:
            seen.add(shape)
            values = Values(algebra, inputs)
            claim = refines(old, values(store.inputs[0]))
            for holds, poison in map(values, tests):
                claim |= ~poison & (holds == 0)
            algebra.prove(claim)
        opcodes |= {op.opcode.name for op in loop.walk() if isinstance(op, Primitive)}
    return opcodes


def prove_scalar_clamps(function):
    loop, store, inputs = _parts_of(function)
    new_loop, new_store, new_inputs = _parts_of(changed := function.clone())
    normalize_clamps(nested_ops(new_loop))
    if shape_of(changed) != shape_of(function):
        algebra = algebra_for(inputs, loop)
        old = Values(algebra, inputs)(store.inputs[0])
        algebra.prove(refines(old, Values(algebra, new_inputs)(new_store.inputs[0])))


def changes_of(op):
    """Each small change that makes another op of it."""
    inputs, flags = list(op.inputs), op.flags
    if flags:
        yield op.opcode, inputs, ()
    for pair in (pair for pair in _TWINS if op.opcode in pair):
        yield pair[op.opcode is pair[0]], inputs, flags
    if op.opcode in (o.Sub, o.Select, o.SLt, o.SLe, o.ULt, o.ULe):
        yield op.opcode, [*inputs[:-2], inputs[-1], inputs[-2]], flags
    for at, value in enumerate(inputs):
        if (number := constant_of(value)) is not None:
            for near in (
                (number * 2,)
                if op.opcode is o.SDiv and number < 1 << 29
                else (number - 1, number + 1)
            ):
                if op.opcode is not o.SDiv or near.bit_count() == 1:
                    yield op.opcode, [*inputs[:at], near, *inputs[at + 1 :]], flags


def _arithmetic(function):
    """What the stored value is made of."""
    pending, found = [primitives_in(function, o.Store)[0].inputs[0]], {}
    for value in pending:
        op = value.owner
        if isinstance(op, vloop.IfOp):
            pending += [op.condition, *(v for arm in op.arms for v in vloop.yield_of(arm).values)]
        elif isinstance(op, Primitive) and op.opcode in (*MEANINGS, o.Select) and op not in found:
            found[op] = None
            pending += op.inputs
    return list(found)


def near_misses(function, count):
    ops = _arithmetic(function)
    places = [(at, k) for at, op in enumerate(ops) for k, _ in enumerate(changes_of(op))]
    dice = Random(function.sym_name.data)
    for at, k in dice.sample(places, min(count or len(places), len(places))):
        op = _arithmetic(changed := function.clone())[at]
        opcode, inputs, flags = list(changes_of(op))[k]
        b, kinds = Builder.before(op), map(kind_of, op.inputs)
        replace(op, [b(opcode(*map(b, inputs, kinds), flags=flags), op.kind)])
        yield changed


def test_each_spelling_becomes_its_op_and_each_rule_is_proved():
    with watching() as applied:
        for spelling, function in zip(SPELLINGS, functions()):
            try:
                found = prove_lifting(function, *TARGETS)
                prove_scalar_clamps(function)
            except Refuted as error:
                raise Refuted(spelling, error) from None
            assert spelling.opcode in found, spelling
    own = (rule for rule, home in rules_by_home() if home in PROVED_LIFTS)
    assert not [described(rule) for rule in own if id(rule) not in applied]


def test_near_misses():
    for at, (spelling, function) in enumerate(zip(SPELLINGS, functions())):
        for turn, changed in enumerate(near_misses(function, MISSES_OF_A_SPELLING), at):
            # The solver has no facts that tie a signed product of two words to unsigned ones.
            factors = (each for op in primitives_in(changed, o.Mul) for each in op.inputs)
            targets = TARGETS if all(fits(e, 32, signed=True) for e in factors) else TARGETS[::2]
            try:
                prove_lifting(changed, targets[turn % len(targets)])
            except Refuted as error:
                raise Refuted(spelling, str(changed), error) from None


@pytest.mark.parametrize(
    ("owner", "name", "wrong", "body"),
    [
        (products.Scaled, "may_overflow", False, "(W)a * b >> Q"),
        (operands.Clamp, "is_to", lambda *_: True, "SAT((W)a + b)"),
    ],
)
def test_a_planted_error_is_found(monkeypatch, owner, name, wrong, body):
    """The first is wrong for one pair of words in 2^64."""
    monkeypatch.setattr(owner, name, wrong)
    with pytest.raises(Refuted):
        for spelling, function in zip(SPELLINGS, functions()):
            if spelling.bits == 32 and spelling.body.startswith(body):
                for each in (function, *near_misses(function, None)):
                    prove_lifting(each, "avx2")
