"""Vectors that no register holds, as values that loops carry and conditions choose."""

import numpy as np
from harness import Call, check_at_each_vscale, check_stages
from vector_cases import vscales_of

FUNCTION = """
func.func @{name}(%x: !vloop.ptr, %y: !vloop.ptr, %n: index, %flip: i1) -> {wide} {{
  %start = vloop.const 0 : index
  %zero = vloop.const 0 : {wide}
  %zeros = svec.splat %zero : vector<{lanes}x{wide}>
  %none = svec.ne %zeros, %zeros : vector<{lanes}xi1>
  %sums, %seen = vloop.vector %i, %count, %active = %start until %n lanes {lanes}
      carry(%sum = %zeros, %was = %none) : vector<{lanes}x{wide}>, vector<{lanes}xi1> {{
    %from = vloop.ptradd %x, %i : !vloop.ptr
    %bytes = svec.load %from mask %active : vector<{lanes}xi8>
    %v = svec.sext %bytes mask %active : vector<{lanes}x{wide}>
    %below = svec.slt %v, %zeros mask %active : vector<{lanes}xi1>
    %picked = svec.and %active, %below : vector<{lanes}xi1>
    %next = svec.add %sum, %v mask %picked else %sum : vector<{lanes}x{wide}>
    %square = svec.mul %v, %v mask %active : vector<{lanes}x{wide}>
    %narrow = svec.trunc %square mask %active : vector<{lanes}xi8>
    %to = vloop.ptradd %y, %i : !vloop.ptr
    svec.store %narrow, %to mask %picked
    %is = svec.or %was, %picked : vector<{lanes}xi1>
    vloop.yield %next, %is
  }}
  %chosen = vloop.if %flip : vector<{lanes}x{wide}> {{
    %negated = svec.sub %zeros, %sums : vector<{lanes}x{wide}>
    vloop.yield %negated
  }} else {{
    vloop.yield %sums
  }}
  %total = svec.reduce_add %zero, %chosen mask %seen : {wide}
  func.return %total : {wide}
}}
"""
SHAPES = {"wide": ("[8]", "i32"), "odd": ("5", "i64"), "odd_scalable": ("[3]", "i16")}
SOURCE = "".join(
    FUNCTION.format(name=name, lanes=n, wide=wide) for name, (n, wide) in SHAPES.items()
)
X, Y = np.random.default_rng(0).integers(-128, 128, (2, 150), np.int8)
CALLS = [Call(name, X, Y, n, n > 3) for name in SHAPES for n in (3, 150)]


def test_the_results_do_not_depend_on_the_lanes(target):
    check_at_each_vscale(SOURCE, target, CALLS, vscales_of(target))


def test_each_stage_keeps_the_meaning():
    check_stages(SOURCE, "rvv", CALLS[::2])
