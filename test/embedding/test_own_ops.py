"""Another package's op stays in its loop, whatever else the loop does."""

import random

import numpy as np
import pytest
from edited_kernels import check_edited
from harness_ir import printed
from xdsl.dialects.builtin import StringAttr
from xdsl.irdl import attr_def, irdl_op_definition, result_def, var_operand_def
from xdsl.rewriter import Rewriter

from vdialects import api
from vdialects.dialects.primitive import Primitive
from vdialects.extending import LanewiseOp, kinds, vloop
from vdialects.extending import opcodes as o
from vdialects.transforms.exporting.exporter import export_mlir

OPCODES = {opcode.name: opcode for opcode in o.OPCODES}


@irdl_op_definition
class Disguised(LanewiseOp):
    """One of our opcodes, which no pass can see through."""

    name = "test.disguised"

    given = var_operand_def()
    does = attr_def(StringAttr)
    result = result_def()

    def widen(self, b, operands):
        kind = kinds.kind_of(self.result).with_lanes(kinds.kind_of(operands[0]).lanes)
        wide = self.create(operands=operands, attributes=self.attributes, result_types=[kind.type])
        return b.insert(wide).result

    def lower(self, b, operands):
        return OPCODES[self.does.data](*operands)


def disguise(module, is_chosen=lambda op: True, cls=Disguised):
    for op in [op for op in module.walk() if isinstance(op, Primitive)]:
        is_plain = op.opcode.signature.lanewise and op.effect is o.Effect.NONE
        if is_plain and op.mask is None and is_chosen(op):
            named = {"does": StringAttr(op.opcode.name)}
            own = cls.create(operands=op.operands, attributes=named, result_types=op.result_types)
            own.location = op.location
            Rewriter.replace_op(op, own)


def disguise_some(seed):
    def is_chosen(op):
        return chance() < (0.5 if op.kind.is_float else 0.12) and not op.kind.is_pointer

    chance = random.Random(seed).random
    return lambda stage, module: stage == "import" and disguise(module, is_chosen)


@pytest.mark.parametrize("turn", range(2))
def test_random_kernels_keep_their_results(turn, target):
    seed = 700 + 2 * api.TARGET_NAMES.index(target) + turn
    check_edited(seed, target, disguise_some(seed))


SOURCE = """
void f(float *restrict a, float *restrict b, float s, long n) {
  for (long i = 0; i < n; i++) { a[i] = (a[i] + s) * (s / 3); b[i] = a[i] - s; }
}"""


def with_own_floats(target="sve", cls=Disguised):
    module = api.read_source(SOURCE, "f.c", api.Options(target))
    disguise(module, lambda op: op.kind.is_float, cls)
    return module


def test_it_is_widened_hoisted_and_told_from_its_like():
    stop = api.Options("sve", stop_after="vectorize", optimize="size")
    module = api.compile_module(with_own_floats(), stop).module
    places = {
        op.does.data: (op.parent_op().name, kinds.kind_of(op.result).is_vector)
        for op in module.walk()
        if isinstance(op, Disguised)
    }
    assert places.pop("fdiv") == ("func.func", False)
    assert places == dict.fromkeys(("fadd", "fmul", "fsub"), (vloop.VectorLoopOp.name, True))
    assert "arith.addf" in export_mlir(module) and "test." in printed(module)


def test_the_interpreter_runs_it():
    a, b = np.float32([1, 2]), np.zeros(2, np.float32)
    api.interpret(with_own_floats(), "f.mlir", api.Options("sve")).f(a, b, 6, 2)
    assert [*a, *b] == [14, 16, 8, 10]


def test_it_runs_under_the_vector_length_of_its_loop():
    assembly = api.compile_module(
        with_own_floats("rvv"), api.Options("rvv", optimize="size")
    ).assembly
    assert assembly.count("vsetvli") == 1


def test_a_missing_hook_is_named_when_the_class_is_made():
    with pytest.raises(TypeError, match=r"Half is a LanewiseOp, so it needs the method lower"):
        type("Half", (LanewiseOp,), {"name": "test.half", "widen": Disguised.widen})


@pytest.mark.parametrize(
    ("hook", "body", "message"),
    [
        ("widen", lambda b, x: b(1.0, kinds.f32), r"Wrong\.widen must give vector<.*, not f32"),
        ("lower", lambda b, x: o.Add(x, x), r"in Wrong\.lower: gmir\.add: works on integers"),
        ("lower", lambda b, x: o.FAdd(x), r"in Wrong\.lower: fadd takes the inputs \(lhs, rhs\)"),
        ("lower", lambda b, x: o.Load(b(0, kinds.i64)), r"builds gmir\.load, which is no plain"),
    ],
)
def test_a_wrong_hook_is_named_at_its_op(hook, body, message):
    def wrong(self, b, operands):
        return body(b, operands[0])

    wrong.__name__ = hook
    members = {"name": "test.wrong", "given": var_operand_def(), "result": result_def()}
    members |= {"does": attr_def(StringAttr), "widen": Disguised.widen, "lower": Disguised.lower}
    cls = irdl_op_definition(type("Wrong", (LanewiseOp,), members | {hook: wrong}))
    with pytest.raises(api.CompileError, match=rf"f\.c:3:\d+: error: .*{message}"):
        api.compile_module(with_own_floats(cls=cls), api.Options("sve"))
