"""The checker's rules that a verifier would report first. No verifier runs between the stages."""

import pytest

from vdialects.api import CompileError
from vdialects.dialects import gmir
from vdialects.dialects.isa.a64 import X
from vdialects.frontend.mlir import read_mlir
from vdialects.transforms.machine.regalloc.check import CheckAllocation
from vdialects.transforms.rewriting.editing import retype
from vdialects.transforms.target.registry import load_target

SOURCE = """
func.func @f(%a: !a64.reg<x0>) attributes {vd.form = "allocated"} {
  gmir.jump ^next(%a)
^next(%b: !a64.reg<x0>):
  %c = a64.neg %b, r = x : x0
  gmir.return
}
"""


@pytest.mark.parametrize(
    ("name", "place", "problem"),
    [
        ("b", X["x1"].type, "gmir.jump passes a value in another place"),
        ("c", gmir.SlotType(0), "a64.neg cannot have a spill slot as its d"),
    ],
)
def test_a_value_in_the_wrong_place_is_found(name, place, problem):
    module = read_mlir(SOURCE, "f.mlir")
    block = module.ops.first.body.blocks[1]
    retype({"b": block.args[0], "c": block.first_op.results[0]}[name], place)
    with pytest.raises(CompileError, match=rf"f\.mlir:\d+:\d+: .*{problem}"):
        CheckAllocation().run_on_module(module, load_target("sve"))
