"""Hand-written `hwloop` code means the same in the interpreter and on every target."""

import numpy as np
import pytest
from harness import Call, check_execution, check_stages

from vdialects.frontend.mlir import read_mlir
from vdialects.interpreter import Interpreter, InterpreterError
from vdialects.transforms.target.registry import load_target

SCALAR = """
// 3 to the power of n, with an implicit counter and no test before the loop.
func.func @power(%n: i32) -> i32 {
  %one = vloop.const 1 : i32
  %three = vloop.const 3 : i32
  %trips = hwloop.set_iterations %n : i32
  %result = hwloop.loop %trips carry(%x = %one) : i32 {
    %next = vloop.mul %x, %three : i32
    %done = hwloop.decrement : i1
    vloop.exit if %done with %next
    vloop.yield %next
  }
  func.return %result : i32
}

// Adds what is left before and after each step of 4 to the number of iterations.
func.func @leftovers(%n: i32) -> i32 {
  %trips, %runs = hwloop.set_elements while %n lanes 4 : i32, i1
  %result = vloop.if %runs : i32 {
    %last = hwloop.loop %trips carry(%left = %n, %sum = %trips) : i32 {
      %done, %next = hwloop.decrement %left : i1, i32
      %both = vloop.add %left, %next : i32
      %total = vloop.add %sum, %both : i32
      vloop.exit if %done with %total
      vloop.yield %next, %total
    }
    vloop.yield %last
  } else {
    vloop.yield %trips
  }
  func.return %result : i32
}

// The iterations for a count, without running them.
func.func @iterations(%n: i32) -> i32 {
  %trips = hwloop.set_elements %n lanes 4 : i32
  %always = vloop.const true : i1
  hwloop.loop %trips {
    vloop.exit if %always
    %done = hwloop.decrement : i1
    vloop.exit if %done
  }
  func.return %trips : i32
}

func.func @nest(%n: i64, %m: i32) -> i32 {
  %one = vloop.const 1 : i32
  %outer = hwloop.set_iterations %n : i64
  %result = hwloop.loop %outer carry(%x = %m) : i32 {
    %inner = hwloop.set_iterations %m : i32
    %more = hwloop.loop %inner carry(%y = %x) : i32 {
      %next = vloop.add %y, %one : i32
      %last = hwloop.decrement : i1
      vloop.exit if %last with %next
      vloop.yield %next
    }
    %done = hwloop.decrement : i1
    vloop.exit if %done with %more
    vloop.yield %more
  }
  func.return %result : i32
}
"""

DOUBLE = """
func.func @double(%p: !vloop.ptr, %n: index) {
  %trips, %runs = hwloop.set_elements while %n lanes LANES : index, i1
  %four = vloop.const 4 : index
  vloop.if %runs {
    hwloop.loop %trips carry(%left = %n) {
      %active = hwloop.active_mask %left : vector<LANESxi1>
      %index = vloop.sub %n, %left : index
      %offset = vloop.mul %index, %four : index
      %at = vloop.ptradd %p, %offset : !vloop.ptr
      %x = svec.load %at mask %active : vector<LANESxi32>
      %y = svec.add %x, %x : vector<LANESxi32>
      svec.store %y, %at mask %active
      %done, %next = hwloop.decrement %left : i1, index
      vloop.exit if %done
      vloop.yield %next
    }
  }
  func.return
}
"""


@pytest.mark.parametrize(
    ("call", "result"),
    [
        (("power", 4), 81),
        (("leftovers", 0), 0),
        (("leftovers", 9), 3 + (9 + 5) + (5 + 1) + (1 + 0)),
        (("iterations", -1), 1 << 30),
        (("nest", 3, 5), 20),
    ],
)
def test_meaning(call, result):
    assert Interpreter(read_mlir(SCALAR, "test.mlir")).call(*call) == [result]


def test_a_do_while_loop_needs_a_count():
    with pytest.raises(InterpreterError, match="count of zero"):
        Interpreter(read_mlir(SCALAR, "test.mlir")).call("power", 0)


def test_on_every_target(target):
    is_scalable = load_target(target).vectors.lanes[0].scalable
    source = SCALAR + DOUBLE.replace("LANES", "[4]" if is_scalable else "4")
    calls = [Call("power", n) for n in (1, 2, 9)] + [Call("nest", 3, 5)]
    calls += [Call("leftovers", n) for n in (0, 1, 4, 5, 11)]
    calls += [Call("iterations", n) for n in (1, 4, 5, -4, -3, -1)]
    calls += [Call("double", np.arange(n, dtype=np.int32), n) for n in (0, 1, 4, 7, 70)]
    check_stages(source, target, calls)
    check_execution(source, target, calls)
