"""Each computation against NumPy or a value worked out by hand, as a scalar and in lanes."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest
from harness_ir import parse

from vdialects.dialects import gmir, opcodes
from vdialects.interpreter import Interpreter, InterpreterError
from vdialects.interpreter.accesses import MEMORY_STEPS
from vdialects.interpreter.computations import _MEANINGS
from vdialects.interpreter.frames import FRAME_STEPS

NAN, INF = math.nan, math.inf


def operation(name, inputs, result, flags=""):
    """A callable that runs the op on scalars and on the last of four lanes, which must agree."""
    parameters = ", ".join(f"%a{k}: {type}" for k, type in enumerate(inputs))
    splats = "\n".join(f"%v{k} = svec.splat %a{k} : vector<4x{t}>" for k, t in enumerate(inputs))
    scalars, vectors = (", ".join(f"%{p}{k}" for k in range(len(inputs))) for p in "av")
    module = parse(f"""
    func.func @f({parameters}) -> ({result}, {result}) {{
      %scalar = vloop.{name} {scalars} {flags} : {result}
      {splats}
      %vector = svec.{name} {vectors} {flags} : vector<4x{result}>
      %three = vloop.const 3 : i32
      %lane = svec.extract %vector, %three : {result}
      func.return %scalar, %lane : {result}, {result}
    }}""")
    interpreter = Interpreter(module)

    def run(*numbers):
        scalar, lane = interpreter.call("f", *numbers)
        assert repr(scalar) == repr(lane)
        return scalar

    return run


def unsigned(function):
    return lambda *xs: function(*(x.astype(f"u{x.itemsize}") for x in xs))


INTEGER = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "smin": np.minimum,
    "smax": np.maximum,
    "umin": unsigned(np.minimum),
    "umax": unsigned(np.maximum),
    "udiv": unsigned(np.floor_divide),
    "urem": unsigned(np.remainder),
    "srem": np.fmod,
    "sdiv": lambda a, b: (a - np.fmod(a, b)) // b,
}
COMPARISONS = {
    "eq": np.equal,
    "ne": np.not_equal,
    "slt": np.less,
    "sle": np.less_equal,
    "ult": unsigned(np.less),
    "ule": unsigned(np.less_equal),
}


@pytest.mark.parametrize("bits", [8, 64])
@pytest.mark.parametrize("name", [*INTEGER, *COMPARISONS])
def test_integer_ops_agree_with_numpy(name, bits):
    dtype, type = np.dtype(f"int{bits}"), f"i{bits}"
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    run = operation(name, [type, type], "i1" if name in COMPARISONS else type)
    for a, b in itertools.product(np.array([low, -7, -1, 0, 1, 3, high], dtype), repeat=2):
        if name[1:] in ("div", "rem") and (b == 0 or (name[0], a, b) == ("s", low, -1)):
            with pytest.raises(InterpreterError, match=r"divides (by zero|the lowest)"):
                run(a, b)
        else:
            with np.errstate(all="ignore"):
                assert run(a, b) == (INTEGER | COMPARISONS)[name](a, b).astype(dtype)


FLOAT = {
    "fadd": np.add,
    "fsub": np.subtract,
    "fmul": np.multiply,
    "fdiv": np.divide,
    "copysign": np.copysign,
    "fneg": np.negative,
    "fabs": np.abs,
    "sqrt": np.sqrt,
    "floor": np.floor,
    "ceil": np.ceil,
    "ftrunc": np.trunc,
    "roundeven": np.rint,
    "rint": np.rint,
    "feq": np.equal,
    "flt": np.less,
    "fle": np.less_equal,
}


@pytest.mark.parametrize("bits", [32, 64])
@pytest.mark.parametrize("name", FLOAT)
def test_float_ops_agree_with_numpy(name, bits):
    ufunc, info, type = FLOAT[name], np.finfo(f"float{bits}"), f"f{bits}"
    edges = [0.0, -0.0, 0.1, -0.5, 2.5, -3.0, info.max, info.smallest_subnormal, INF, -INF, NAN]
    run = operation(name, [type] * ufunc.nin, "i1" if name in ("feq", "flt", "fle") else type)
    for numbers in itertools.product(np.array(edges, info.dtype), repeat=ufunc.nin):
        with np.errstate(all="ignore"):
            assert repr(run(*numbers)) == repr(ufunc(*numbers).item())


POISON = object()
BY_HAND = [
    ("sadd_sat", "i8 i8 i8", (100, 100), 127),
    ("sadd_sat", "i8 i8 i8", (-100, -29), -128),
    ("uadd_sat", "i8 i8 i8", (-56, 100), -1),
    ("ssub_sat", "i8 i8 i8", (-100, 29), -128),
    ("usub_sat", "i8 i8 i8", (3, -56), 0),
    ("smul_fixed", "i8 i8 i8", (-128, -128), 127),
    ("smul_fixed", "i8 i8 i8", (-3, 64), -2),
    ("smulh_round", "i8 i8 i8", (16, 8), 1),
    ("smulh_round", "i8 i8 i8", (-16, 8), 0),
    ("smul_fixed_round", "i8 i8 i8", (-3, 64), -1),
    ("smul_fixed_round", "i8 i8 i8", (-128, -128), 127),
    ("smul_fixed_wrap", "i8 i8 i8", (-128, -128), -128),
    ("smul_fixed_wrap", "i8 i8 i8", (-3, 64), -2),
    ("smul_fixed_round_wrap", "i8 i8 i8", (-128, -128), -128),
    ("smul_fixed_round_wrap", "i8 i8 i8", (3, 64), 2),
    ("smul_add_fixed", "i8 i8 i8 i8 i8", (-128, -128, -128, -128), 127),
    ("smul_add_fixed", "i8 i8 i8 i8 i8", (3, 32, 3, 32), 1),
    ("smul_sub_fixed", "i8 i8 i8 i8 i8", (-128, 127, 127, 127), -128),
    ("smul_sub_fixed", "i8 i8 i8 i8 i8", (3, 32, -3, 32), 1),
    ("smul_add_fixed_round", "i8 i8 i8 i8 i8", (3, 32, 3, 32), 2),
    ("smul_sub_fixed_round", "i8 i8 i8 i8 i8", (3, 32, -3, 32), 2),
    ("ashr_round", "i8 i8 i8", (127, 1), 64),
    ("ashr_round", "i8 i8 i8", (-3, 1), -1),
    ("ashr_round", "i8 i8 i8", (5, 0), 5),
    ("lshr_round", "i8 i8 i8", (-1, 1), -128),
    ("ashr_round_away", "i8 i8 i8", (-3, 1), -2),
    ("sshl_sat", "i8 i8 i8", (-65, 1), -128),
    ("ushl_sat", "i8 i8 i8", (65, 2), -1),
    ("snarrow_sat", "i16 i8", (-129,), -128),
    ("unarrow_sat", "i16 i8", (-256,), -1),
    ("sunarrow_sat", "i16 i8", (-1,), 0),
    ("sunarrow_sat", "i16 i8", (256,), -1),
    ("sabd", "i8 i8 i8", (-128, 127), -1),
    ("uabd", "i8 i8 i8", (1, -1), -2),
    ("savg", "i8 i8 i8", (-128, -127), -128),
    ("savg_up", "i8 i8 i8", (-128, -127), -127),
    ("ssub_half", "i8 i8 i8", (-128, 127), -128),
    ("ssub_half", "i8 i8 i8", (127, -128), 127),
    ("uavg", "i8 i8 i8", (-1, -2), -2),
    ("uavg_up", "i8 i8 i8", (-1, -2), -1),
    ("smulh", "i8 i8 i8", (-128, 127), -64),
    ("umulh", "i64 i64 i64", (-1, -1), -2),
    ("shl", "i8 i8 i8", (3, 7), -128),
    ("shl", "i8 i8 i8", (0, 8), POISON),
    ("lshr", "i8 i8 i8", (-128, 7), 1),
    ("lshr", "i64 i64 i64", (1, -1), POISON),
    ("ashr", "i8 i8 i8", (-128, 7), -1),
    ("ashr", "i8 i8 i8", (1, 8), POISON),
    ("abs", "i8 i8", (-128,), -128),
    ("abs", "i8 i8", (-5,), 5),
    ("ctlz", "i16 i16", (0,), 16),
    ("ctlz", "i16 i16", (5,), 13),
    ("cttz", "i16 i16", (0,), 16),
    ("cttz", "i16 i16", (-8,), 3),
    ("ctpop", "i16 i16", (-2,), 15),
    ("add nsw", "i8 i8 i8", (127, 1), POISON),
    ("add nsw", "i8 i8 i8", (-1, 1), 0),
    ("add nuw", "i8 i8 i8", (-1, 1), POISON),
    ("add nuw", "i8 i8 i8", (127, 1), -128),
    ("sub nuw", "i8 i8 i8", (0, 1), POISON),
    ("mul nsw", "i8 i8 i8", (-128, -1), POISON),
    ("shl nsw", "i8 i8 i8", (64, 1), POISON),
    ("shl nsw", "i8 i8 i8", (-1, 7), -128),
    ("shl nuw", "i8 i8 i8", (-128, 1), POISON),
    ("trunc", "i32 i8", (0x1FF,), -1),
    ("trunc nsw", "i32 i8", (128,), POISON),
    ("trunc nuw", "i32 i8", (-1,), POISON),
    ("trunc nuw", "i32 i8", (255,), -1),
    ("sext", "i1 i8", (True,), -1),
    ("zext", "i8 i32", (-1,), 255),
    ("slt", "i1 i1 i1", (True, False), True),
    ("select", "i1 i8 i8 i8", (False, 1, 2), 2),
    ("minnum", "f32 f32 f32", (NAN, 1.0), 1.0),
    ("minnum", "f32 f32 f32", (0.0, -0.0), -0.0),
    ("maxnum", "f32 f32 f32", (1.0, NAN), 1.0),
    ("maxnum", "f32 f32 f32", (-0.0, 0.0), 0.0),
    ("minimum", "f64 f64 f64", (1.0, NAN), NAN),
    ("minimum", "f64 f64 f64", (0.0, -0.0), -0.0),
    ("maximum", "f64 f64 f64", (1.0, NAN), NAN),
    ("maximum", "f64 f64 f64", (-0.0, 0.0), 0.0),
    ("round", "f64 f64", (-2.5,), -3.0),
    ("round", "f64 f64", (0.49999999999999994,), 0.0),
    ("round", "f32 f32", (-0.25,), -0.0),
    ("fptrunc", "f64 f32", (1e300,), INF),
    ("fpext", "f32 f64", (0.1,), 0.10000000149011612),
    ("fptosi", "f64 i8", (-128.9,), -128),
    ("fptosi", "f64 i8", (128.0,), POISON),
    ("fptosi", "f32 i32", (NAN,), POISON),
    ("fptoui", "f64 i8", (-0.9,), 0),
    ("fptoui", "f64 i8", (255.9,), -1),
    ("fptoui", "f64 i8", (-1.0,), POISON),
    # Through a double, each of these would round to a tie and then the wrong way.
    ("uitofp", "i64 f32", (2**63 + 2**39 + 1,), 2.0**63 + 2.0**40),
    ("sitofp", "i64 f32", (-(2**62 + 2**38 + 1),), -(2.0**62 + 2.0**39)),
    ("fma", "f32 f32 f32 f32", (1 + 2.0**-12, 1 + 2.0**-12, 2.0**-80), 1 + 2.0**-11 + 2.0**-23),
    ("fma", "f64 f64 f64 f64", (1 + 2.0**-30, 1 - 2.0**-30, -1.0), -(2.0**-60)),
    ("fma", "f64 f64 f64 f64", (2.0**1023, 2.0, -(2.0**1023)), 2.0**1023),
    ("fma", "f64 f64 f64 f64", (1e308, 1e308, -INF), -INF),
    ("fma", "f64 f64 f64 f64", (1e308, -1e308, 1.0), -INF),
    ("fma", "f64 f64 f64 f64", (-1e-300, 1e-300, 0.0), -0.0),
    ("fma", "f32 f32 f32 f32", (-0.0, 1.0, -0.0), -0.0),
    ("fma", "f32 f32 f32 f32", (-1.0, 1.0, 1.0), 0.0),
    ("bitcast", "f32 i32", (-0.0,), -(2**31)),
]


@pytest.mark.parametrize(("name", "types", "numbers", "expected"), BY_HAND)
def test_values_worked_out_by_hand(name, types, numbers, expected):
    (name, *flags), (*inputs, result) = name.split(), types.split()
    run = operation(name, inputs, result, f"[{flags[0]}]" if flags else "")
    if expected is POISON:
        with pytest.raises(InterpreterError, match=f"returns poison from vloop.{name} at test"):
            run(*numbers)
    else:
        assert repr(run(*numbers)) == repr(expected)


CLAMPED_CONVERSIONS = {
    "fptosi_sat": [(-2.9, -2), (3e9, 2**31 - 1), (-INF, -(2**31)), (NAN, 0)],
    "fptoui_sat": [(-2.9, 0), (3e9, 3 * 10**9 - 2**32), (INF, -1), (NAN, 0)],
}


@pytest.mark.parametrize("name", CLAMPED_CONVERSIONS)
def test_conversions_that_only_vectors_have(name):
    module = parse(f"""
    func.func @f(%x: f32) -> i32 {{
      %all = svec.splat %x : vector<4xf32>
      %whole = svec.{name} %all : vector<4xi32>
      %three = vloop.const 3 : i32
      %lane = svec.extract %whole, %three : i32
      func.return %lane : i32
    }}""")
    for number, expected in CLAMPED_CONVERSIONS[name]:
        assert Interpreter(module).call("f", number) == [expected]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_fma_is_the_float_nearest_to_the_exact_value(dtype):
    type, rng = f"f{8 * dtype().itemsize}", random.Random(1)
    run = operation("fma", [type] * 3, type)
    for _ in range(300):
        a, b, c = (float(dtype(rng.uniform(-2, 2) * 2 ** rng.randint(-20, 20))) for _ in range(3))
        exact, result = Fraction(a) * Fraction(b) + Fraction(c), dtype(run(a, b, c))
        neighbours = [np.nextafter(result, dtype(toward)) for toward in (-INF, INF)]
        errors = [abs(Fraction(float(x)) - exact) for x in (result, *neighbours)]
        assert errors[0] == min(errors)


def test_a_signalling_nan_keeps_its_bits_in_a_float():
    module = parse("""
    func.func @f(%a: i32) -> i32 {
      %float = vloop.bitcast %a : f32
      %negated = vloop.fneg %float : f32
      %r = vloop.bitcast %negated : i32
      func.return %r : i32
    }""")
    assert Interpreter(module).call("f", 0xFF800001) == [0x7F800001]


# They come with a calling convention's registers, which the interpreter does not have.
REGISTER_STACK = (opcodes.PushFloat, opcodes.PopFloat)


@pytest.mark.parametrize("opcode", REGISTER_STACK, ids=lambda opcode: opcode.name)
def test_the_register_stack_is_refused_by_name(opcode):
    module = parse(f"func.func @f(%p: !gmir.type<i64>) {{ gmir.{opcode.name} %p\n func.return }}")
    with pytest.raises(InterpreterError, match=opcode.name):
        Interpreter(module).call("f", 0)


def test_every_opcode_has_a_meaning():
    tested = {*INTEGER, *COMPARISONS, *FLOAT, *(row[0] for row in BY_HAND), "ptradd"}
    for opcode in gmir.PRIMITIVES:
        if opcode.signature.lanewise:
            assert opcode.name in tested or opcode.name in CLAMPED_CONVERSIONS
        elif opcode not in REGISTER_STACK:
            assert opcode in (*_MEANINGS, *MEMORY_STEPS, *FRAME_STEPS, *opcodes.COMBINERS)
