"""The stage-by-stage check finds a broken pass."""

import pytest
from harness import Call, Mismatch, check_stages

from vdialects import api
from vdialects.dialects.numbers import int_attr
from vdialects.dialects.opcodes import Const
from vdialects.transforms.pipeline import Compile


def test_the_stage_that_breaks_a_function_is_named(target, monkeypatch):
    broken = api.STAGE_NAMES[1]
    run_stages = Compile.run_stages

    def run_stages_and_break_one(self, module, *more):
        for stage in run_stages(self, module, *more):
            if stage == broken:
                constant = next(op for op in module.walk() if getattr(op, "opcode", None) is Const)
                constant.properties["value"] = int_attr(6)
            yield stage

    source = "func.func @five() -> i32 {\n%r = arith.constant 5 : i32\nreturn %r : i32 }"
    check_stages(source, target, [Call("five")])
    monkeypatch.setattr(Compile, "run_stages", run_stages_and_break_one)
    with pytest.raises(Mismatch, match=rf"after {broken}, .*\nfive\(\): it returned \[6\], not"):
        check_stages(source, target, [Call("five")])
