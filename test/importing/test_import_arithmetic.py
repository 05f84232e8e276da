"""Imported `arith` and `math` ops give the values that Python and NumPy give."""

import itertools
import math
import operator

import numpy as np
import pytest

BYTES = [-128, -127, -7, -2, -1, 0, 1, 2, 3, 7, 126, 127]
FLOATS = [-math.inf, -2.5, -0.0, 0.0, 0.5, 1.5, 2.5, math.inf, math.nan]


def signed(value, bits=8):
    return (int(value) + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def unsigned(function):
    return lambda x, y: function(x % 256, y % 256)


def function(op, arguments, result):
    parameters = ", ".join(f"%{name}: {type}" for name, type in zip("xyz", arguments))
    return f"func.func @f({parameters}) -> {result} {{ %r = {op}\n return %r : {result} }}"


def same(found, wanted):
    return repr(float(found)) == repr(float(wanted))


INTEGER_OPS = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "andi": operator.and_,
    "ori": operator.or_,
    "xori": operator.xor,
    "minsi": min,
    "maxsi": max,
    "minui": unsigned(min),
    "maxui": unsigned(max),
    "shli": operator.lshift,
    "shrsi": operator.rshift,
    "shrui": unsigned(operator.rshift),
    "divsi": lambda x, y: math.trunc(x / y),
    "remsi": math.fmod,
    "divui": unsigned(operator.floordiv),
    "remui": unsigned(operator.mod),
    "floordivsi": operator.floordiv,
    "ceildivsi": lambda x, y: -(-x // y),
    "ceildivui": unsigned(lambda x, y: -(-x // y)),
}


@pytest.mark.parametrize("name", INTEGER_OPS)
def test_integer_op(load, name):
    f = load(function(f"arith.{name} %x, %y : i8", ["i8", "i8"], "i8"))
    for x, y in itertools.product(BYTES, BYTES):
        if ("div" in name or "rem" in name) and (y == 0 or (x, y) == (-128, -1)):
            continue
        if name.startswith("sh") and not 0 <= y < 8:
            continue
        assert f(x, y) == [signed(INTEGER_OPS[name](x, y))], (x, y)


def test_extended_ops(load):
    f = load("""func.func @f(%x: i8, %y: i8) -> (i8, i1, i8, i8, i8) {
      %sum, %carry = arith.addui_extended %x, %y : i8, i1
      %low, %high = arith.mulsi_extended %x, %y : i8
      %same, %unsigned = arith.mului_extended %x, %y : i8
      return %sum, %carry, %low, %high, %unsigned : i8, i1, i8, i8, i8
    }""")
    for x, y in itertools.product(BYTES, BYTES):
        total, carry, *products = f(x, y)
        assert (total, bool(carry)) == (signed(x + y), x % 256 + y % 256 > 255)
        assert products == [signed(x * y), x * y >> 8, signed((x % 256) * (y % 256) >> 8)]


@pytest.mark.parametrize(
    "name", ["eq", "ne", *(s + r for s in "su" for r in ("lt", "le", "gt", "ge"))]
)
def test_integer_comparison(load, name):
    f = load(function(f"arith.cmpi {name}, %x, %y : i8", ["i8", "i8"], "i1"))
    holds = getattr(operator, name[-2:])
    for x, y in itertools.product([-128, -1, 0, 127], repeat=2):
        assert bool(f(x, y)[0]) == (unsigned(holds) if name[0] == "u" else holds)(x, y)


RELATIONS = ("eq", "ne", "lt", "le", "gt", "ge")


@pytest.mark.parametrize(
    "name", ["true", "false", "ord", "uno", *(o + r for o in "ou" for r in RELATIONS)]
)
def test_float_comparison(load, name):
    f = load(function(f"arith.cmpf {name}, %x, %y : f32", ["f32", "f32"], "i1"))
    for x, y in itertools.product(FLOATS, FLOATS):
        if math.isnan(x) or math.isnan(y):
            wanted = name[0] in "ut"
        else:
            wanted = getattr(operator, name[1:])(x, y) if name[1:] in RELATIONS else name[0] in "to"
        assert bool(f(x, y)[0]) == wanted, (x, y)


FLOAT_OPS = {
    "arith.addf": np.add,
    "arith.subf": np.subtract,
    "arith.mulf": np.multiply,
    "arith.divf": np.divide,
    "arith.remf": np.fmod,
    "arith.negf": np.negative,
    "arith.minnumf": np.fmin,
    "arith.maxnumf": np.fmax,
    "arith.minimumf": np.minimum,
    "arith.maximumf": np.maximum,
    "math.absf": np.abs,
    "math.sqrt": np.sqrt,
    "math.floor": np.floor,
    "math.ceil": np.ceil,
    "math.trunc": np.trunc,
    "math.roundeven": np.rint,
}


@pytest.mark.parametrize("name", FLOAT_OPS)
def test_float_op(load, name):
    reference = FLOAT_OPS[name]
    operands = ", ".join(["%x", "%y"][: reference.nin])
    f = load(function(f"{name} {operands} : f32", ["f32"] * reference.nin, "f32"))
    for arguments in itertools.product(np.float32(FLOATS), repeat=reference.nin):
        if name.startswith(("arith.min", "arith.max")) and not any(arguments):
            continue  # NumPy does not order the zeros.
        with np.errstate(all="ignore"):
            assert same(f(*arguments)[0], reference(*arguments)), arguments


@pytest.mark.parametrize("type", ["f32", "f64"])
def test_library_functions(load, type):
    names = "acos acosh asin asinh atan atanh cbrt cos cosh erf exp exp2 expm1 log log10 log1p log2"
    unary = {name: getattr(math, name) for name in [*names.split(), "sin", "sinh", "tan", "tanh"]}
    for name, reference in {**unary, "rsqrt": lambda x: x**-0.5}.items():
        x = 1.5 if name == "acosh" else 0.375
        f = load(function(f"math.{name} %x : {type}", [type], type))
        assert f(x) == pytest.approx([reference(x)], rel=1e-6), name
    for name, reference in {"powf": pow, "atan2": math.atan2, "copysign": math.copysign}.items():
        f = load(function(f"math.{name} %x, %y : {type}", [type, type], type))
        assert f(1.5, -2.0) == pytest.approx([reference(1.5, -2.0)], rel=1e-6), name


def test_integer_powers(load):
    integers = load(function("math.ipowi %x, %y : i8", ["i8", "i8"], "i8"))
    floats = load(function("math.fpowi %x, %y : f64, i8", ["f64", "i8"], "f64"))
    for x, y in itertools.product([-2, -1, 1, 2, 4], BYTES):
        assert integers(x, y) == [signed(x**y)]
        assert floats(x, y) == [float(x) ** y]


@pytest.mark.parametrize(
    ("op", "source", "result", "argument", "wanted"),
    [
        ("extsi", "i8", "i64", -3, -3),
        ("extui", "i8", "i64", -3, 253),
        ("extsi", "i1", "i32", 1, -1),
        ("trunci", "i32", "i8", 0x1FE, -2),
        ("index_cast", "i8", "index", -3, -3),
        ("index_cast", "index", "i64", -3, -3),
        ("index_cast", "index", "i32", -3, -3),
        ("index_castui", "i8", "index", -3, 253),
        ("sitofp", "i8", "f32", -3, -3.0),
        ("uitofp", "i8", "f32", -3, 253.0),
        ("fptosi", "f32", "i8", -3.75, -3),
        ("fptoui", "f32", "i8", 253.5, -3),
        ("extf", "f32", "f64", 0.1, float(np.float32(0.1))),
        ("truncf", "f64", "f32", 0.1, float(np.float32(0.1))),
        ("bitcast", "f32", "i32", 1.0, 0x3F800000),
    ],
)
def test_cast(load, op, source, result, argument, wanted):
    f = load(function(f"arith.{op} %x : {source} to {result}", [source], result))
    assert f(argument) == [wanted]


@pytest.mark.parametrize(
    ("literal", "type", "wanted"),
    [
        ("0xFF800000", "f32", -math.inf),
        ("0x7FF0000000000000", "f64", math.inf),
        ("-0.0", "f32", -0.0),
        ("255", "i8", -1),
        ("-5", "index", -5),
    ],
)
def test_constant(load, literal, type, wanted):
    assert same(load(function(f"arith.constant {literal} : {type}", [], type))()[0], wanted)


def test_own_ops_follow_the_width_of_index(load):
    """On 32 bits the extension, the truncation and the extending load all vanish."""
    f = load("""func.func @f(%p: !vloop.ptr, %i: i32) -> (i32, i64) {
      %wide = vloop.sext %i : index
      %q = vloop.ptradd %p, %wide : !vloop.ptr
      %address = vloop.bitcast %q : i64
      %again = vloop.bitcast %address : !vloop.ptr
      %x = vloop.load %again bits(32) [signed] : index
      %sum = arith.addi %x, %wide : index
      %narrow = vloop.trunc %sum : i32
      %long = vloop.bitcast %x : i64
      return %narrow, %long : i32, i64
    }""")
    assert f(np.int32([1, -20, 3]), 4) == [-16, -20]


def test_arith_on_vectors(load):
    f = load("""func.func @f(%x: i32, %keep: i1) -> i32 {
      %twos = arith.constant dense<2> : vector<4xi32>
      %steps = svec.step : vector<4xi32>
      %products = arith.muli %twos, %steps : vector<4xi32>
      %chosen = arith.select %keep, %products, %twos : vector<4xi32>
      %sum = svec.reduce_add %x, %chosen : i32
      return %sum : i32
    }""")
    assert f(100, 1) + f(100, 0) == [112, 108]
