"""Loops, exits, jumps and calls."""

import numpy as np
import pytest
from harness_ir import parse

from vdialects.interpreter import Interpreter, InterpreterError, UnevenCounts

COUNT_TRIPS = parse("""
func.func @trips(%start: i8, %end: i8, %step: i8) -> i32 {
  %zero = vloop.const 0 : i32
  %one = vloop.const 1 : i32
  %n = vloop.for %i = %start until %end step %step carry(%k = %zero) : i32 {
    %next = vloop.add %k, %one : i32
    vloop.yield %next
  }
  func.return %n : i32
}""")


@pytest.mark.parametrize(
    ("bounds", "trips"),
    [
        ((0, 10, 2), 5),
        ((10, 1, -3), 3),
        ((120, -120, 4), 4),
        ((5, 5, 0), 0),
        ((0, 200, 200), 1),
        ((1, 0, 1), 255),
    ],
)
def test_for_runs_until_the_index_equals_the_end(bounds, trips):
    assert Interpreter(COUNT_TRIPS).call("trips", *bounds) == [trips]


@pytest.mark.parametrize("bounds", [(0, 7, 2), (0, 1, 0), (0, 1, 3)])
def test_for_must_reach_its_end_exactly(bounds):
    with pytest.raises(InterpreterError, match=r"test.mlir:5:3: error: vloop.for does not reach"):
        Interpreter(COUNT_TRIPS).call("trips", *bounds)


VECTOR_SUM = parse("""
func.func @sum(%x: !vloop.ptr<64>, %start: i64, %n: i64) -> (i32, i32) {
  %zero = vloop.const 0 : i32
  %one = vloop.const 1 : i32
  %four = vloop.const 4 : i64
  %zeros = svec.splat %zero : vector<[4]xi32>
  %sums, %trips = vloop.vector %i, %count, %active = %start until %n lanes [4]
      carry(%sum = %zeros, %k = %zero) : vector<[4]xi32>, i32 {
    %offset = vloop.mul %i, %four : i64
    %at = vloop.ptradd %x, %offset : !vloop.ptr<64>
    %v = svec.load %at mask %active : vector<[4]xi32>
    %next = svec.add %sum, %v mask %active else %sum : vector<[4]xi32>
    %k1 = vloop.add %k, %one : i32
    vloop.yield %next, %k1
  }
  %total = svec.reduce_add %zero, %sums : i32
  func.return %total, %trips : i32, i32
}""")


@pytest.mark.parametrize("vscale", [1, 2, 16])
def test_vector_loop_covers_each_index_once_under_any_policy(vscale):
    x = np.arange(1000, dtype=np.int32)
    fewest = -(-1000 // (4 * vscale))
    assert Interpreter(VECTOR_SUM, vscale=vscale).call("sum", x, 0, 1000) == [499500, fewest]
    uneven = Interpreter(VECTOR_SUM, vscale=vscale, counts=UnevenCounts(3))
    total, trips = uneven.call("sum", x, 0, 1000)
    assert total == 499500
    assert trips > fewest
    assert uneven.call("sum", x, 0, 1000) == [total, trips]


def test_vector_loop_must_not_start_beyond_its_end():
    with pytest.raises(InterpreterError, match="starts at 2, beyond its end 1"):
        Interpreter(VECTOR_SUM).call("sum", np.zeros(4, np.int32), 2, 1)


def test_an_illegal_count_is_refused():
    interpreter = Interpreter(VECTOR_SUM, counts=lambda remaining, lanes: lanes)
    with pytest.raises(InterpreterError, match="cannot take 4 of 3 elements"):
        interpreter.call("sum", np.zeros(4, np.int32), 0, 3)


GCD = parse("""
func.func @gcd(%x: i32, %y: i32) -> i32 {
  %zero = vloop.const 0 : i32
  %r = vloop.loop carry(%a = %x, %b = %y) : i32 {
    %done = vloop.eq %b, %zero : i1
    vloop.exit if %done with %a
    %rest = vloop.urem %a, %b : i32
    vloop.yield %b, %rest
  }
  func.return %r : i32
}
func.func @forever() {
  vloop.loop {
    vloop.yield
  }
  func.return
}""")


def test_an_exit_skips_the_rest_of_the_body():
    assert Interpreter(GCD).call("gcd", 84, 36) == [12]


def test_the_step_limit_ends_an_endless_loop_and_counts_each_call_anew():
    interpreter = Interpreter(GCD, step_limit=100)
    with pytest.raises(InterpreterError, match=r"13:3: error: .* limit of 100 steps"):
        interpreter.call("forever")
    assert interpreter.call("gcd", 84, 36) == [12]


@pytest.mark.parametrize("type", ["i32", "i32(gpr)"])
def test_a_jump_assigns_its_arguments_all_at_once(type):
    module = parse(
        """
    func.func @swap(%x: !gmir.type<T>, %y: !gmir.type<T>, %n: !gmir.type<T>) -> !gmir.type<T> {
      %one = gmir.const 1 : T
      gmir.jump ^head(%x, %y, %n)
    ^head(%a: !gmir.type<T>, %b: !gmir.type<T>, %k: !gmir.type<T>):
      %done = gmir.ult %k, %one : i1
      gmir.branch %done, ^end, ^again
    ^again:
      %less = gmir.sub %k, %one : T
      gmir.jump ^head(%b, %a, %less)
    ^end:
      %r = gmir.copy %a : T
      gmir.return %r
    }""".replace("T", type)
    )
    assert [Interpreter(module).call("swap", 5, 7, n)[0] for n in range(4)] == [5, 7, 5, 7]


CALLS = parse("""
func.func @triangle(%n: i32) -> i32 {
  %one = vloop.const 1 : i32
  %more = vloop.ult %one, %n : i1
  %r = vloop.if %more : i32 {
    %less = vloop.sub %n, %one : i32
    %rest = vloop.call @triangle(%less) : i32
    %sum = vloop.add %rest, %n : i32
    vloop.yield %sum
  } else {
    vloop.yield %n
  }
  func.return %r : i32
}
func.func @outside(%n: i8, %x: f32) -> f32 {
  %y = vloop.call @scale(%n, %x) : f32
  %z = vloop.call @logf(%y) : f32
  func.return %z : f32
}""")


def test_recursion_works_up_to_a_limit():
    assert Interpreter(CALLS).call("triangle", 1500) == [1500 * 1501 // 2]
    with pytest.raises(InterpreterError, match="limit of 2000 nested calls"):
        Interpreter(CALLS).call("triangle", 5000)


def test_externals_take_signed_numbers_and_libm_is_built_in():
    interpreter = Interpreter(CALLS, externals={"scale": lambda n, x: n * x})
    assert interpreter.call("outside", -2, -1.0) == [float(np.float32(np.log(2)))]
    assert interpreter.call("outside", 0, 1.0) == [-np.inf]


def test_a_missing_external_is_named():
    with pytest.raises(InterpreterError, match=r"16:3: error: vloop.call needs 'scale'"):
        Interpreter(CALLS).call("outside", 1, 1.0)


def test_an_unverified_call_must_match_its_callee():
    module = CALLS.clone()
    call = next(op for op in module.walk() if op.name == "vloop.call")
    call.operands = [call.parent_op().condition]
    with pytest.raises(InterpreterError, match="does not match the type of 'triangle'"):
        Interpreter(module).call("triangle", 2)
