"""A mistake in an extension raises an error that names it, as soon as it can be seen."""

from dataclasses import replace

import pytest
from xdsl.dialects.builtin import VectorType, i1, i32
from xdsl.ir import Block

from vdialects import api
from vdialects.dialects.isa.rv import RegType, X
from vdialects.extending import (
    Builder,
    Rules,
    Shape,
    Table,
    load_target,
    register_target,
    slot,
    with_rules,
    x,
    y,
    z,
)
from vdialects.extending import opcodes as o
from vdialects.transforms.target.checks import checked_target
from vdialects.transforms.target.frame_code import FrameCode

block = Block(arg_types=[VectorType(i32, [4]), VectorType(i1, [4]), i32])
v, m, k = block.args
table = Table("own", (RegType,))
TWO = Shape("{op} {d}, {a}, {b}", (slot("d", X),), (slot("a", X), slot("b", X)))
table("pair", TWO, "alu")
table("slow", TWO, "aluu")
table("shift", TWO.written("{op} {d}, {a}, {b}, {amount}"), "alu")


@pytest.mark.parametrize(
    ("term", "message"),
    [
        (o.Add(v), r"add takes the inputs \(lhs, rhs\), not 1 of them"),
        (o.Add(v, v, msk=m), "add has no option 'msk'.*'mask'"),
        (o.Add(v, v, msk=None), "add has no option 'msk'"),
        (o.Add(v, v, flags=["nws"]), "add has no flag 'nws'"),
        (o.Add(v, v, flags={"nnan"}), "add has no flag 'nnan'"),
        (o.Add(v, v, passthrough=v), "the passthrough of add needs a mask"),
        (o.Reverse(v, mask=m), "reverse takes no mask"),
        (o.REDUCTIONS[o.Add](k, v, mask=m, passthrough=k), "reduce_add takes no passthrough"),
        (o.Swizzle(v, fields=2), "swizzle needs the option 'order'"),
        (o.SExt(v), "sext needs the kind of its result"),
        (o.Mul(k, 1.5), r"the float 1\.5 is no value of i32"),
        (o.Mul(k, "2"), "'2' is no value"),
    ],
)
def test_of_a_term(term, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Builder(block).op(term)


def test_one_flag_may_be_a_string_and_another_ops_flags_apply_where_they_can():
    b = Builder(block)
    assert (wraps := b.op(o.Add(k, k, flags="nsw"))).flags == {"nsw"}
    assert b.op(o.Xor(k, k, flags=wraps.flags)).flags == set()


@pytest.mark.parametrize(
    ("pattern", "result", "message"),
    [
        (o.Add, x, "a pattern is a term"),
        (o.Abs(x, y), x, r"in a rule for abs: abs takes the inputs \(input\), not 2"),
        (o.Add(x, y, onse=True), x, "a pattern has no option 'onse'.*'once'"),
        (o.Add(x, y, flags={"nnan"}), x, "add has no flag 'nnan'"),
        (o.Add(x, table.pair(x, y)), x, r"own\.pair is none"),
        (o.Add(x, "y"), x, "'y' cannot be matched"),
        (o.Add(x, y), o.Sub(x, z), "its pattern does not bind z"),
        (o.Add(x, y), o.Sub(x), r"sub takes the inputs \(lhs, rhs\), not 1"),
        (o.Add(x, y), o.Sub(x, y, msk=x), "sub has no option 'msk'"),
    ],
)
def test_of_a_rule(pattern, result, message):
    with pytest.raises(TypeError, match=message):
        Rules()(pattern, result)


def rvv_with(result):
    rule = Rules()
    rule(o.Xor(x, y), result)
    return with_rules(load_target("rvv"), rule)


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (table.pair(x), r"in a rule for xor: own\.pair needs its operand 'b'"),
        (table.pair(x, y, y), r"own\.pair takes the operands \(a, b\), not 3"),
        (table.pair(x, table.pair(y)), r"own\.pair needs its operand 'b'"),
        (table.shift(x, y), r"own\.shift needs its field 'amount'"),
        (table.shift(x, y, amuont=1), "no operand or field 'amuont'.*'amount'"),
        (table.slow(x, y), r"has no timing 'aluu' for own\.slow.*'alu'"),
    ],
)
def test_of_a_selection_rule(result, message):
    with pytest.raises(TypeError, match=message):
        rvv_with(result)


@pytest.mark.parametrize(
    ("name", "result", "message"),
    [
        ("few", lambda x: table.pair(x), r"own\.pair needs its operand 'b'"),
        ("unbound", lambda x, z: table.pair(x, z), "asks for 'z', which its rule does not bind"),
    ],
)
def test_of_a_function_in_a_rule(name, result, message):
    register_target(f"rvv-{name}", lambda: rvv_with(result))
    source = "long f(long a, long b) { return a ^ b; }"
    with pytest.raises(api.InternalError, match=message):
        api.compile_source(source, "f.c", api.Options(f"rvv-{name}"))


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("none", lambda it: None, "gave None, not a Target"),
        ("late", lambda it: replace(it, late_pass=None), "'broken-late' lacks late_pass"),
        ("frame", lambda it: replace(it, frame_code=FrameCode), r"lacks frame_code\.\w+, frame"),
        (
            "branch",
            lambda it: replace(it, selection=replace(it.selection, branch=None)),
            r"lacks selection\.branch",
        ),
    ],
)
def test_of_a_target(name, change, message):
    register_target(f"broken-{name}", lambda: change(load_target("rvv")))
    with pytest.raises(TypeError, match=message):
        load_target(f"broken-{name}")


def test_our_own_targets_pass_these_checks(target):
    assert checked_target(target, load_target(target)).name == target


def test_of_a_table():
    with pytest.raises(ValueError, match="own already has an instruction 'pair'"):
        table("pair", TWO, "alu")
    with pytest.raises(AttributeError, match="own has no instruction 'pear'"):
        _ = table.pear
