"""Imported loops and branches visit what Python's visit."""

import itertools

import numpy as np
import pytest


def count_and_last(type, keyword=""):
    return f"""func.func @f(%lower: {type}, %upper: {type}, %step: {type}) -> (i32, {type}) {{
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %count, %last = scf.for {keyword} %i = %lower to %upper step %step
          iter_args(%n = %zero, %seen = %upper) -> (i32, {type}) : {type} {{
        %next = arith.addi %n, %one : i32
        scf.yield %next, %i : i32, {type}
      }}
      return %count, %last : i32, {type}
    }}"""


@pytest.mark.parametrize("type", ["i8", "i16", "i32", "i64", "index"])
def test_for_at_the_ends_of_its_type(load, bits, type):
    f = load(count_and_last(type))
    top = (1 << (bits if type == "index" else int(type[1:])) - 1) - 1
    bounds = [-top - 1, -top, -3, 0, 5, top - 1, top]
    for lower, upper, step in itertools.product(bounds, bounds, [1, 3, top // 2, top]):
        values = range(lower, upper, step)
        if not values[300:]:
            assert f(lower, upper, step) == [len(values), values[-1] if values else upper]


def test_empty_loop_does_not_divide_by_its_step(load):
    assert load(count_and_last("index"))(3, 3, 0) == [0, 3]


def test_unsigned_for(load):
    assert load(count_and_last("i8", "unsigned"))(100, 250, 20) == [8, 240 - 256]


@pytest.mark.parametrize(("lower", "step"), [(0, 1), (0, 4), (3, 4), (-9, 4)])
def test_for_with_constant_start_and_step(load, lower, step):
    f = load(f"""func.func @f(%upper: index) -> index {{
      %lower = arith.constant {lower} : index
      %step = arith.constant {step} : index
      %sum = scf.for %i = %lower to %upper step %step iter_args(%s = %step) -> index {{
        %next = arith.addi %s, %i : index
        scf.yield %next : index
      }}
      return %sum : index
    }}""")
    for upper in range(-11, 14):
        assert f(upper) == [step + sum(range(lower, upper, step))]


def test_while_with_other_results_than_arguments(load):
    f = load("""func.func @f(%x: i32) -> (i32, i64) {
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %rest, %wide = scf.while (%a = %x) : (i32) -> (i32, i64) {
        %low = arith.andi %a, %one : i32
        %even = arith.cmpi eq, %low, %zero : i32
        %w = arith.extsi %a : i32 to i64
        scf.condition(%even) %a, %w : i32, i64
      } do {
      ^body(%b: i32, %unused: i64):
        %half = arith.shrsi %b, %one : i32
        scf.yield %half : i32
      }
      return %rest, %wide : i32, i64
    }""")
    assert f(-40) + f(7) == [-5, -5, 7, 7]


def test_index_switch_and_execute_region(load):
    f = load("""func.func @f(%x: index) -> i32 {
      %r = scf.index_switch %x -> i32
      case 2 { %a = arith.constant 20 : i32
               scf.yield %a : i32 }
      case 4294967299 { %b = arith.constant 99 : i32
               scf.yield %b : i32 }
      case -5 { %c = scf.execute_region -> i32 { %d = arith.constant 50 : i32
                                                 scf.yield %d : i32 }
               scf.yield %c : i32 }
      default { %e = arith.constant -1 : i32
               scf.yield %e : i32 }
      return %r : i32
    }""")
    assert f(2) + f(-5) + f(3) == [20, 50, -1]


def test_parallel_reduces_in_order(load):
    f = load("""func.func @f(%a: memref<3x4xf32>, %start: f32) -> f32 {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %r = scf.parallel (%i, %j) = (%c0, %c0) to (%c3, %c3) step (%c1, %c2) init (%start) -> f32 {
        %x = memref.load %a[%i, %j] : memref<3x4xf32>
        scf.reduce(%x : f32) {
        ^combine(%total: f32, %term: f32):
          %next = arith.subf %total, %term : f32
          scf.reduce.return %next : f32
        }
      }
      scf.parallel (%i) = (%c1) to (%c3) step (%c1) {
        memref.store %r, %a[%i, %i] : memref<3x4xf32>
      }
      return %r : f32
    }""")
    a = np.arange(12, dtype=np.float32).reshape(3, 4)
    wanted = 100 - a[:, ::2].sum()
    assert f(a, 100.0) == [wanted]
    assert a.diagonal().tolist() == [0, wanted, wanted]


@pytest.mark.parametrize("divisor", [1, 3, 4, 7])
def test_affine_division_rounds_the_same_below_zero(load, bits, divisor):
    f = load(f"""func.func @f(%x: index) -> (index, index, index) {{
      %floor = affine.apply affine_map<(d) -> (d floordiv {divisor})>(%x)
      %ceil = affine.apply affine_map<(d) -> (d ceildiv {divisor})>(%x)
      %mod = affine.apply affine_map<()[s] -> (s mod {divisor})>()[%x]
      return %floor, %ceil, %mod : index, index, index
    }}""")
    for x in [*range(-15, 16), -(1 << bits - 1), (1 << bits - 1) - 1]:
        assert f(x) == [x // divisor, -(-x // divisor), x % divisor]


def test_affine_for_with_max_and_min_bounds(load):
    f = load("""func.func @f(%a: memref<20xi8>, %low: index, %high: index) {
      %one = arith.constant 1 : i8
      affine.for %i = max affine_map<(d) -> (d, 2)>(%low)
          to min affine_map<()[s] -> (s - 1, 17)>()[%high] step 3 {
        affine.store %one, %a[19 - %i] : memref<20xi8>
      }
      return
    }""")
    for low, high in itertools.product([-4, 3, 30], [-1, 10, 40]):
        f(a := np.zeros(20, np.int8), low, high)
        assert [*np.flatnonzero(a[::-1])] == [*range(max(low, 2), min(high - 1, 17), 3)]


def test_affine_if_and_parallel(load):
    f = load("""func.func @f(%a: memref<6x6xi8>, %n: index) {
      %one = arith.constant 1 : i8
      "affine.parallel"(%n) <{
        lowerBoundsMap = affine_map<() -> (0, 1)>, lowerBoundsGroups = dense<1> : tensor<2xi32>,
        upperBoundsMap = affine_map<()[s] -> (6, s, 6)>,
        upperBoundsGroups = dense<[2, 1]> : tensor<2xi32>, steps = [1, 2], reductions = []}> ({
      ^body(%i: index, %j: index):
        "affine.if"(%i, %j) <{
          condition = affine_set<(i, j) : (i - j >= 0, i mod 2 == 0, j <= 2)>}> ({
          affine.store %one, %a[%i, %j] : memref<6x6xi8>
          affine.yield
        }, {}) : (index, index) -> ()
        affine.yield
      }) : (index) -> ()
      return
    }""")
    for n, wanted in ((4, [[2, 1]]), (9, [[2, 1], [4, 1]])):
        f(a := np.zeros((6, 6), np.int8), n)
        assert np.argwhere(a).tolist() == wanted
