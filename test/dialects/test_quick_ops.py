"""The quick ops and results behave as xDSL's own do, under random edits."""

from random import Random
from types import SimpleNamespace

import pytest
from xdsl.dialects.builtin import i32
from xdsl.dialects.func import ReturnOp
from xdsl.ir import Block, Operation, Region
from xdsl.irdl import traits_def

from vdialects import api
from vdialects.dialects.quick_ops import (
    QuickOp,
    blocks_of,
    clone,
    erase,
    insert,
    is_value,
    nested_ops,
    operands_of,
    ops_of,
    ops_with_regions,
    successors_of,
    uses_of,
)
from vdialects.dialects.quick_xdsl import COMPARED_BY_IDENTITY, GETTERS


class Plain(Operation):
    name, traits = "test.op", traits_def()


class Quick(QuickOp):
    name, traits = "test.op", traits_def()


def edited(op_class, seed):
    random, block, other = Random(seed), Block(arg_types=[i32, i32]), Block()
    holder = op_class.create(regions=[Region([block, other])])
    block.add_op(ReturnOp(*block.args))
    for _ in range(120):
        values = [*block.args, *(result for op in block.ops for result in op.results)]
        op, value = random.choice(list(block.ops)), random.choice(values)
        match random.randrange(7):
            case 0 | 1 | 2:
                made = op_class.create(
                    operands=random.choices(values, k=random.randrange(4)),
                    result_types=[i32] * random.randrange(3),
                    successors=[other] * (random.randrange(8) == 0),
                    properties={"type": i32},
                )
                if op_class is Quick:
                    insert(made, block, op)
                else:
                    block.insert_op_before(made, op)
            case 3:
                value.replace_all_uses_with(random.choice(values))
            case 4:
                value.name_hint = random.choice(["x", "y_1_2", None])
            case 5 if op.operands:
                op.operands[random.randrange(len(op.operands))] = value
            case 6 if op.next_op and op_class is Quick and not any(r.uses for r in op.results):
                erase(op)
            case 6 if op.next_op:
                block.erase_op(op, safe_erase=False)
    return holder, block


def observed(holder, block):
    ops = list(block.ops)
    values = [*block.args, *(result for op in ops for result in op.results)]

    def position(item, items):
        return items.index(item) if item in items else type(item).__name__

    return (
        [[position(value, values) for value in op.operands] for op in ops],
        [[(ops.index(use.operation), use.index) for use in value.uses] for value in values],
        [(value.name_hint, value.type, position(value.owner, ops)) for value in values],
        [(op.location, op.properties, op.attributes, len(op.successors)) for op in ops],
        [(op.parent_op() is holder, position(op.next_op, ops), op.dialect_name()) for op in ops],
        [(holder.is_ancestor(op), op.is_ancestor(op), op.is_ancestor(holder)) for op in ops],
        block.last_op.arguments.types,
    )


@pytest.mark.parametrize("seed", range(10))
def test_edits_give_the_same_ir(seed):
    assert observed(*edited(Quick, seed)) == observed(*edited(Plain, seed))


@pytest.mark.parametrize("op_class", [Plain, Quick])
def test_snapshots_match_the_views(op_class):
    holder, block = edited(op_class, 0)
    assert blocks_of(holder.regions[0]) == list(holder.regions[0].blocks)
    assert list(nested_ops(holder)) == list(holder.walk())[1:]
    assert list(reversed(block.ops)) == ops_of(block)[::-1]
    assert ops_of(block) == list(block.ops)
    for op in block.ops:
        assert list(operands_of(op)) == list(op.operands)
        assert list(successors_of(op)) == list(op.successors)
        assert not is_value(op)
        for value in op.operands:
            assert is_value(value) and uses_of(value) == list(value.uses)


def test_a_clone_is_that_of_xdsl():
    source = """void f(int *a, int n, int k) {
        for (int i = 0; i < n; i++) for (int j = 0; j < k; j++) if (a[j] > k) a[i] += j; }"""
    module = api.compile_source(source, "k.c", api.Options("sve", stop_after="simplify")).module
    assert ops_with_regions(module) == [op for op in module.walk() if op.regions][1:]
    outer = ops_with_regions(module)[1]
    ours, theirs = clone(outer, {}), outer.clone()
    assert str(ours) == str(theirs) and ours.is_structurally_equivalent(theirs)
    assert [op.location for op in ours.walk()] == [op.location for op in theirs.walk()]


def test_an_op_that_is_used_cannot_be_erased():
    made = Quick.create(result_types=[i32])
    Quick.create(operands=made.results)
    with pytest.raises(ValueError, match="still has uses"):
        made.erase()
    Block([made])
    with pytest.raises(ValueError, match="still has uses"):
        erase(made)


def test_each_getter_that_is_shortened_only_reads_its_field():
    for cls, fields in GETTERS.items():
        for name, field in fields.items():
            assert vars(cls)[name].fget(SimpleNamespace(**{field: name})) == name


def test_what_gets_the_hash_of_an_object_is_compared_by_identity():
    for cls in COMPARED_BY_IDENTITY:
        one, other = SimpleNamespace(), SimpleNamespace()
        assert cls.__hash__(one) == id(one) and cls.__eq__(one, one) and not cls.__eq__(one, other)
