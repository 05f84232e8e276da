"""A mask has the same bytes in memory on every target and in the interpreter."""

import numpy as np
import pytest
from harness import Call, check_execution, reference_of
from harness_ir import parse

from vdialects.dialects.kinds import fixed, i1, scalable
from vdialects.interpreter import Interpreter, InterpreterError
from vdialects.transforms.target.registry import load_target

FILLER = 0xC3


def functions(lanes, name):
    """`pack` turns a byte for each lane into a bit, `unpack` undoes that; both give the lanes."""
    mask, data = f"vector<{lanes}xi1>", f"vector<{lanes}xi8>"
    count = "%v = svec.vscale : i32" if lanes.scalable else "%v = vloop.const 1 : i32"
    end = f"""{count}
      %m = vloop.const {lanes.minimum} : i32
      %n = vloop.mul %v, %m : i32
      func.return %n : i32"""
    return f"""
    func.func @pack{name}(%from: !vloop.ptr, %to: !vloop.ptr) -> i32 {{
      %bytes = svec.load %from : {data}
      %mask = svec.trunc %bytes : {mask}
      svec.store_mask %mask, %to
      {end}
    }}
    func.func @unpack{name}(%from: !vloop.ptr, %to: !vloop.ptr) -> i32 {{
      %mask = svec.load_mask %from : {mask}
      %bytes = svec.zext %mask : {data}
      svec.store %bytes, %to
      {end}
    }}"""


def random_bytes(count, seed):
    return np.random.default_rng(seed).integers(0, 256, count, np.uint8)


@pytest.mark.parametrize("lanes", [fixed(1), fixed(5), fixed(16), fixed(77), scalable(2)], ids=str)
def test_the_interpreter_packs_from_the_lowest_bit(lanes):
    interpreter, count = Interpreter(parse(functions(lanes, "")), vscale=2), lanes.at(2)
    given, size = random_bytes(count, count), -(-count // 8)
    packed, back = np.full(size + 1, FILLER, np.uint8), np.zeros(count, np.uint8)
    interpreter.call("pack", given, packed)
    assert [*packed] == [*np.packbits(given & 1, bitorder="little"), FILLER]
    packed[size - 1] |= 0xFF << (count % 8 or 8) & 0xFF
    interpreter.call("unpack", packed[:size].copy(), back)
    assert [*back] == [*(given & 1)]


def test_a_mask_that_was_never_written_cannot_be_used():
    source = """func.func @f() -> i1 {
      %at = vloop.alloca size(1) align(1) : !vloop.ptr<64>
      %mask = svec.load_mask %at : vector<8xi1>
      %any = svec.any %mask : i1
      func.return %any : i1
    }"""
    with pytest.raises(InterpreterError, match="never written"):
        Interpreter(parse(source)).call("f")


def checker(name):
    """Gives 0 if packing and unpacking agree with scalar code, at whatever the vector length is."""
    return f"""
    func.func @check{name}(%given: !vloop.ptr) -> i8 {{
      %packed = vloop.alloca size(256) align(1) : !vloop.ptr
      %back = vloop.alloca size(1024) align(1) : !vloop.ptr
      %0 = vloop.const 0 : index
      %1 = vloop.const 1 : index
      %3 = vloop.const 3 : index
      %7 = vloop.const 7 : index
      %256 = vloop.const 256 : index
      %none = vloop.const 0 : i8
      %one = vloop.const 1 : i8
      %ones = vloop.const -1 : i8
      vloop.for %k = %0 until %256 step %1 {{
        %at = vloop.ptradd %packed, %k : !vloop.ptr
        vloop.store %ones, %at
      }}
      %n = vloop.call @pack{name}(%given, %packed) : i32
      %again = vloop.call @unpack{name}(%given, %back) : i32
      %lanes = vloop.call @lanes(%n) : index
      %rounded = vloop.add %lanes, %7 : index
      %bytes = vloop.lshr %rounded, %3 : index
      %bits = vloop.shl %bytes, %3 : index
      %wrong = vloop.for %k = %0 until %bits step %1 carry(%so_far = %none) : i8 {{
        %stored = vloop.call @bit(%packed, %k) : i8
        %is_lane = vloop.ult %k, %lanes : i1
        %differs = vloop.if %is_lane : i8 {{
          %given_at = vloop.ptradd %given, %k : !vloop.ptr
          %back_at = vloop.ptradd %back, %k : !vloop.ptr
          %byte = vloop.load %given_at : i8
          %loaded = vloop.load %back_at : i8
          %low = vloop.and %byte, %one : i8
          %bit = vloop.call @bit(%given, %k) : i8
          %first = vloop.xor %low, %stored : i8
          %second = vloop.xor %bit, %loaded : i8
          %either = vloop.or %first, %second : i8
          vloop.yield %either
        }} else {{
          vloop.yield %stored
        }}
        %next = vloop.or %so_far, %differs : i8
        vloop.yield %next
      }}
      %after = vloop.ptradd %packed, %bytes : !vloop.ptr
      %kept = vloop.load %after : i8
      %spoiled = vloop.xor %kept, %ones : i8
      %result = vloop.or %wrong, %spoiled : i8
      func.return %result : i8
    }}"""


HELPERS = """
func.func @lanes(%n: i32) -> index {
  %lanes = arith.index_cast %n : i32 to index
  func.return %lanes : index
}
func.func @bit(%bytes: !vloop.ptr, %k: index) -> i8 {
  %3 = vloop.const 3 : index
  %7 = vloop.const 7 : i8
  %1 = vloop.const 1 : i8
  %offset = vloop.lshr %k, %3 : index
  %at = vloop.ptradd %bytes, %offset : !vloop.ptr
  %byte = vloop.load %at : i8
  %low = vloop.trunc %k : i8
  %place = vloop.and %low, %7 : i8
  %shifted = vloop.lshr %byte, %place : i8
  %bit = vloop.and %shifted, %1 : i8
  func.return %bit : i8
}"""


def test_each_target_has_that_layout(target):
    holds = load_target(target).legality.holds
    counts = [make(n) for make in (fixed, scalable) for n in (1, 2, 4, 5, 8, 16, 19, 32, 53, 64)]
    held = [lanes for lanes in counts if holds(i1.with_lanes(lanes))]
    source = HELPERS + "".join(
        functions(lanes, name) + checker(name) for name, lanes in enumerate(held)
    )
    calls = [Call(f"check{name}", random_bytes(1024, name)) for name in range(len(held))]
    assert {outcome.results for outcome in reference_of(source, target, calls).expected} == {(0,)}
    check_execution(source, target, calls, vectorize="never")
