"""Masks, poison, reductions and vector memory accesses."""

# ruff: noqa: E501

import numpy as np
import pytest
from harness_ir import parse

from vdialects.interpreter import Interpreter, InterpreterError, UnevenCounts

V, MASK = "vector<4xi32>", "vector<4xi1>"


def run(body, x=(10, 20, 30, 40), **options):
    """Runs `body` with %v loaded from the array %x, %half true in two lanes; gives the array."""
    constants = "\n".join(f"%c{n} = vloop.const {n} : i32" for n in range(5))
    module = parse(f"""
    func.func @f(%x: !vloop.ptr<64>) {{
      {constants}
      %v = svec.load %x : {V}
      %step = svec.step : {V}
      %half = svec.lane_mask %c0, %c2 : {MASK}
      %partly = svec.add %v, %v mask %half : {V}
      %doubt = svec.ne %partly, %v : {MASK}
      {body.replace(": V", f": {V}").replace(": M", f": {MASK}").replace(";", chr(10))}
      func.return
    }}""")
    Interpreter(module, **options).call("f", array := np.array(x, np.int32))
    return array.tolist()


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("svec.store %partly, %x mask %half", [20, 40, 30, 40]),
        ("%r = svec.add %v, %v mask %half else %step : V; svec.store %r, %x", [20, 40, 2, 3]),
        ("%r = svec.splat %c4 mask %half else %step : V; svec.store %r, %x", [4, 4, 2, 3]),
        ("%r = svec.step mask %half else %v : V; svec.store %r, %x", [0, 1, 30, 40]),
        ("%r = svec.load %x mask %half else %step : V; svec.store %r, %x", [10, 20, 2, 3]),
        ("%r = svec.select %half, %partly, %step : V; svec.store %r, %x", [20, 40, 2, 3]),
        ("%m = svec.and %doubt, %half : M; svec.store %step, %x mask %m", [0, 1, 30, 40]),
        (
            "%all = svec.eq %v, %v : M; %m = svec.or %doubt, %all : M; svec.store %step, %x mask %m",
            [0, 1, 2, 3],
        ),
        (
            "%m = svec.ne %step, %v mask %half else %half : M; svec.store %step, %x mask %m",
            [0, 1, 30, 40],
        ),
        ("%r = svec.reduce_add %c1, %partly mask %half : i32; vloop.store %r, %x", [61, 20, 30, 40]),
        ("%r = svec.reduce_umax %c1, %v : i32; vloop.store %r, %x", [40, 20, 30, 40]),
        ("%r = svec.extract %partly, %c1 : i32; vloop.store %r, %x", [40, 20, 30, 40]),
        ("%b = svec.any %doubt : i1; %r = vloop.zext %b : i32; vloop.store %r, %x", [1, 20, 30, 40]),
        # The two lanes that would divide by poison are inactive.
        ("%r = svec.udiv %partly, %partly mask %half else %v : V; svec.store %r, %x", [1, 1, 30, 40]),
        # The lanes past the end of the array are inactive.
        ("%r = svec.gather %x, %step mask %half else %v scale(8) : V; svec.store %r, %x", [10, 30, 30, 40]),
        ("%s = vloop.const 8 : i64; svec.strided_store %v, %x, %s mask %half", [10, 20, 20, 40]),
        ("%r = svec.slide_in %v, %c3 : V; svec.store %r, %x", [3, 10, 20, 30]),
        ("%r = svec.slide_in %v, %c3 mask %half else %v : V; svec.store %r, %x", [3, 10, 30, 40]),
        ("%i = svec.sub %v, %v : V; svec.scatter %step, %x, %i scale(4)", [3, 20, 30, 40]),
        ("svec.store %step, %x bits(8)", [0x03020100, 20, 30, 40]),
        (
            """%twelve = vloop.const 12 : i64; %back = vloop.const -4 : i64
            %last = vloop.ptradd %x, %twelve : !vloop.ptr<64>
            %r = svec.strided_load %last, %back : V; svec.store %r, %x""",
            [40, 30, 20, 10],
        ),
        (
            """%a = vloop.const 254 : i8; %b = vloop.const 255 : i8
            %m = svec.lane_mask %a, %b : M; svec.store %step, %x mask %m""",
            [0, 20, 30, 40],
        ),
    ],
)  # fmt: skip
def test_defined_uses_of_lanes(body, expected):
    assert run(body) == expected


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("svec.store %partly, %x", r"stores poison from svec.add at test.mlir:11:7 \(an inactive"),
        ("svec.store %v, %x mask %doubt", "is masked by poison"),
        ("%r = svec.udiv %v, %v mask %doubt : V", "is masked by poison"),
        ("%r = svec.add %v, %v mask %doubt else %v : V; svec.store %r, %x", "stores poison"),
        ("%r = svec.select %doubt, %v, %v : V; svec.store %r, %x", "stores poison"),
        ("%m = svec.or %doubt, %half : M; svec.store %v, %x mask %m", "is masked by poison"),
        ("%z = svec.xor %v, %v : V; %r = svec.and %partly, %z : V; svec.store %r, %x", "stores poison"),
        ("%s = vloop.const 3 : i64; svec.strided_store %v, %x, %s", "lanes that overlap"),
        ("%r = svec.sdiv %v, %partly : V", "divides by poison"),
        ("%r = svec.sdiv %v, %step mask %half : V", "divides by zero"),
        ("%r = svec.reduce_add %c0, %partly : i32; vloop.store %r, %x", "stores poison"),
        ("%r = svec.reduce_add %c0, %v mask %doubt : i32; vloop.store %r, %x", "stores poison"),
        ("%r = svec.extract %v, %c4 : i32; vloop.store %r, %x", "there is no lane 4"),
        ("%r = svec.undef : V; svec.store %r, %x mask %half", "it has no value"),
        ("%m = svec.xor %doubt, %half : M; %b = svec.any %m : i1; vloop.if %b {}", "branches on poison"),
        ("%u = vloop.undef : i32; vloop.for %i = %c0 until %u step %c1 {}", "counts with poison"),
        ("%p = vloop.undef : !vloop.ptr<64>; %r = svec.load %p : V", "takes its address from poison"),
        ("%i = svec.step mask %half : V; %r = svec.gather %x, %i scale(4) : V", "address from poison"),
        ("%r = svec.gather %x, %step scale(8) : V", "reads 4 bytes at offset 16 of array 1, which has 16"),
    ],
)  # fmt: skip
def test_undefined_uses_of_lanes(body, message):
    with pytest.raises(InterpreterError, match=message):
        run(body)


@pytest.mark.parametrize(
    ("flag", "expected"), [("", [255, 1, 128, 0]), ("[signed]", [-1, 1, -128, 0])]
)
def test_a_narrow_load_extends(flag, expected):
    assert (
        run(f"%r = svec.load %x bits(8) {flag} : V; svec.store %r, %x", [0x8001FF] * 4) == expected
    )


@pytest.mark.parametrize(("flag", "expected"), [("", 127), ("[unsigned_index]", 383)])
def test_narrow_indices_are_signed_unless_flagged(flag, expected):
    body = f"""%bytes = vloop.const 512 : i64; %middle = vloop.ptradd %x, %bytes : !vloop.ptr<64>
    %k = vloop.const -1 : i8; %i = svec.splat %k : vector<4xi8>
    %r = svec.gather %middle, %i scale(4) {flag} : V; svec.store %r, %x"""
    assert run(body, range(400))[0] == expected


def test_a_float_reduction_goes_from_lane_0_on():
    body = """%f = svec.sitofp %v : vector<4xf32>; %zero = vloop.const 0.0 : f32
    %sum = svec.reduce_fadd %zero, %f : f32; %r = vloop.fptosi %sum : i32; vloop.store %r, %x"""
    assert run(body, [1, 2**30, -(2**30), 5])[0] == 5


def test_choose_count_is_legal_and_the_same_for_the_same_number():
    module = parse("""
    func.func @f(%n: i64) -> (i64, i64, i64) {
      %a = svec.choose_count %n lanes(2) : i64
      %b = svec.choose_count %n lanes(2) : i64
      %vscale = svec.vscale : i64
      func.return %a, %b, %vscale : i64, i64, i64
    }""")
    interpreter = Interpreter(module, vscale=4, counts=UnevenCounts(1))
    assert interpreter.call("f", 0) == [0, 0, 4]
    results = {n: interpreter.call("f", n) for n in range(1, 50)}
    assert all(1 <= a == b <= min(n, 8) for n, (a, b, _) in results.items())
    assert any(a < min(n, 8) for n, (a, _, _) in results.items())
