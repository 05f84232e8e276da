"""Each op is a class that its dialect's module exports, with named operands and a constructor."""

import pytest
from xdsl.dialects.builtin import VectorType, f32, i1, i8, i32
from xdsl.ir import Block, Operation
from xdsl.traits import Commutative

from vdialects.dialects.op_classes import constructor_of
from vdialects.extending import gmir, hwloop, kinds, svec, vloop

DIALECTS = {vloop: vloop.VLoop, svec: svec.SVec, gmir: gmir.GMIR, hwloop: hwloop.HWLoop}
INTS, MASK, POINTER = VectorType(i32, [4]), VectorType(i1, [4]), kinds.pointer(64).type
v, u, m, k, p = Block(arg_types=[INTS, INTS, MASK, i32, POINTER]).args


@pytest.mark.parametrize("module", DIALECTS, ids=lambda it: it.__name__)
def test_each_op_is_exported_and_has_its_own_constructor(module):
    for cls in DIALECTS[module].operations:
        assert getattr(module, cls.__name__) is cls and cls.__name__.endswith("Op")
        assert cls.__init__.__module__.startswith("vdialects"), cls.name


@pytest.mark.parametrize("module", [vloop, svec, gmir], ids=lambda it: it.__name__)
def test_what_a_constructor_takes_comes_back_by_that_name(module):
    for cls in module.PRIMITIVES.values():
        given = {}
        for number, each in enumerate(constructor_of(cls).parameters.values()):
            if each.annotation.startswith("SSAValue"):
                given[each.name] = Block(arg_types=[i32]).args[0]
            else:
                samples = {"str": "name", "Attribute": i32, "Iterable[str]": cls.opcode.flags}
                given[each.name] = samples.get(each.annotation, number + 1)
        op = cls(**given)
        assert given.pop("result_type", None) in (None, *op.result_types)
        assert {name: getattr(op, name) for name in given} == given, cls.name


@pytest.mark.parametrize(
    ("op", "text"),
    [
        (svec.AddOp(v, u, mask=m, passthrough=v, flags=["nsw"]), "mask %3 else %1 [nsw] : vector"),
        (svec.SLtOp(v, u), "svec.slt %1, %2 : vector<4xi1>"),
        (svec.GatherOp(p, v, INTS, scale=4, bits=8), "scale(4) bits(8) : vector<4xi32>"),
        (svec.ReduceAddOp(k, v, mask=m), "svec.reduce_add %1, %2 mask %3 : i32"),
        (svec.StoreFields2Op(v, u, p), "svec.store_fields2 %0, %1, %2"),
        (vloop.ConstOp(2.5, f32), "vloop.const 2.5 : f32"),
        (vloop.TruncOp(vloop.ConstOp(300, i32), i8), "vloop.trunc %1 : i8"),
        (vloop.AtomicOp("add", "relaxed", p, k, result_type=i32), "vloop.atomic add relaxed"),
        (vloop.AssemblyOp("", [k], constraints=["r"]), 'vloop.asm ""(%0) {constraints = ["r"]}'),
        (vloop.CallOp("g", [k], [f32], named=0), "vloop.call @g(%1) {named = 0 : i64} : f32"),
    ],
    ids=lambda it: it.name if isinstance(it, Operation) else "",
)
def test_a_constructed_op_is_valid(op, text):
    op.verify()
    assert text in str(op)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: svec.AddOp(v), r"svec\.add: missing a required argument: 'rhs'"),
        (lambda: svec.AddOp(v, v, msk=m), r"svec\.add: .* 'msk'"),
        (lambda: vloop.AddOp(k, k, mask=m), r"vloop\.add: .* 'mask'"),
        (lambda: svec.AddOp(v, v, passthrough=v), "a passthrough needs a mask"),
        (lambda: svec.AddOp(v, v, flags=["nnan"]), "add has no flag 'nnan'; it has nsw, nuw"),
        (lambda: vloop.ConstOp(1.5, i32), r"1\.5 is no value of i32"),
    ],
)
def test_a_wrong_call_names_its_mistake(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_only_ops_whose_operands_all_commute_say_so():
    classes = (vloop.MulOp, vloop.SubOp, vloop.FmaOp, svec.MulOp)
    assert [cls.has_trait(Commutative) for cls in classes] == [True, False, False, False]
