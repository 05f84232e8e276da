"""The checks that `xdsl-opt` does not make by itself, and the manual's table of opcodes."""

import re
from pathlib import Path

import pytest
from harness_ir import parse

from vdialects.diagnostics import CompileError
from vdialects.dialects.dominance import UseBeforeDefinition
from vdialects.dialects.functions import form_of
from vdialects.dialects.opcodes import OPCODES

DIAMOND = """
func.func @f(%c: !gmir.type<i1>) -> !gmir.type<i32> {
  %entry = gmir.const 0 : i32
  gmir.branch %c, ^left, ^join
^left:
  %left = gmir.const 1 : i32
  gmir.jump ^join
^join:
  gmir.return VALUE
}"""


def test_a_value_from_one_side_of_a_branch_does_not_reach_the_join():
    parse(DIAMOND.replace("VALUE", "%entry"))
    with pytest.raises(UseBeforeDefinition, match=r"gmir\.return uses a value"):
        parse(DIAMOND.replace("VALUE", "%left"))


@pytest.mark.parametrize(
    "body",
    [
        '%a = "vloop.abs"(%b) : (i32) -> i32\n%b = vloop.undef : i32',
        '%a = "vloop.abs"(%a) : (i32) -> i32',
        '%a = vloop.loop : i32 {\n%b = "vloop.abs"(%a) : (i32) -> i32\n}',
    ],
)
def test_a_use_must_follow_its_definition(body):
    with pytest.raises(UseBeforeDefinition):
        parse(f"func.func @f() {{\n{body}\nfunc.return\n}}")


def test_a_function_has_one_of_the_known_forms():
    module = parse('func.func @f() attributes {vd.form = "baked"} { func.return }')
    with pytest.raises(CompileError, match=r"'baked' is no value of vd\.form"):
        form_of(module.ops.first)


def test_the_manual_names_every_opcode():
    manual = (Path(__file__).parents[2] / "docs/reference/dialects.md").read_text()
    named = set(re.findall(r"`(\w+)", manual.partition("## Opcodes")[2]))
    assert {opcode.name for opcode in OPCODES} - named == set()
