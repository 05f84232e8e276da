"""Each kind of loop, as scalar code, as the fastest vector code and as the smallest."""

import itertools
import re

import numpy as np
import pytest
from generation import (
    FLOATS,
    INTEGERS,
    MODES,
    NO_ALIAS,
    SIZES,
    Suite,
    arrays,
    exhaustive,
    loop,
    quick_only,
    reduction,
)


def add(type):
    return "arith.addf" if type in FLOATS else "arith.addi"


def multiply(type):
    return "arith.mulf" if type in FLOATS else "arith.muli"


def is_positive(value, type):
    return f"arith.{'cmpf ogt' if type in FLOATS else 'cmpi sgt'}, {value}, %c0_{type} : {type}"


def reduce(s, name, type, body, element=None, data=None):
    """`body` makes `%next` from `%acc` and `%v`."""
    element = element or type
    parameters = f"%n: index, %start: {type}, {arrays(element, 'x')}"
    text = reduction(f"%v = load %x[%i]; {body}", type)
    s.define(name, parameters, f"{text}; return %total : {type}", type)
    for n in SIZES:
        start, x = s.data(type, 1)[0], s.data(element, n)
        s.call(name, n, *(data(start, x) if data else (start, x)))


def reductions(s):
    # Random bits would soon make a product, an `and` or an `or` constant.
    def sparse(x):
        return np.where(s.random.random(len(x)) < 0.03, x & x >> 1 & x >> 2, 0).astype(x.dtype)

    data = {
        "muli": lambda start, x: (start | 1, x | 1),
        "andi": lambda start, x: (start | 0x7E, ~sparse(x)),
        "ori": lambda start, x: (start & 1, sparse(x)),
    }
    for type in INTEGERS:
        for op in [
            "addi",
            "subi",
            "muli",
            "andi",
            "ori",
            "xori",
            "minsi",
            "maxsi",
            "minui",
            "maxui",
        ]:
            reduce(
                s, f"{op}_{type}", type, f"%next = arith.{op} %acc, %v : {type}", data=data.get(op)
            )
    for type in FLOATS:
        for op in ["addf", "subf", "mulf", "minnumf", "maxnumf", "minimumf", "maximumf"]:
            name = f"{op}_{type}"
            reduce(s, name, type, f"%next = arith.{op} %acc, %v : {type}")
            for special in ([-0.0], [0.0, -0.0], [np.nan], [1.0, np.nan, 2.0], [np.inf, -1.0]):
                s.call(name, 37, special[0], np.resize(np.array(special, s.dtype(type)), 37))
    for op, rare in (("andi", False), ("ori", True), ("xori", True)):
        reduce(s, f"{op}_i1", "i1", f"%next = arith.{op} %acc, %v : i1")
        for at in (0, 36, 99):
            s.call(f"{op}_i1", 37, not rare, (np.arange(37) == at) == rare)


def mixed_reductions(s):
    def whole(start, x):
        return np.rint(start), np.rint(x)

    for type in FLOATS:
        body = f"%next = arith.addf %acc, %v fastmath<reassoc> : {type}"
        reduce(s, f"reassociated_{type}", type, body, data=whole)
        s.call(f"reassociated_{type}", 37, -0.0, np.full(37, -0.0, s.dtype(type)))
        body = f"""%p = arith.mulf %v, %v fastmath<fast> : {type}
            %next = arith.addf %acc, %p fastmath<fast> : {type}"""
        reduce(s, f"fast_dot_{type}", type, body, data=lambda a, x: whole(abs(a) + 1, x))
    for (narrow, wide), sign in itertools.product(
        [("i8", "i32"), ("i16", "i32"), ("i8", "i64"), ("i32", "i64")], "su"
    ):
        widen = f"%w = arith.ext{sign}i %v : {narrow} to {wide}"
        body = f"{widen}; %next = arith.addi %acc, %w : {wide}"
        reduce(s, f"sum_{sign}{narrow}_{wide}", wide, body, narrow)
        body = f"{widen}; %p = arith.muli %w, %w : {wide}; %next = arith.addi %acc, %p : {wide}"
        reduce(s, f"dot_{sign}{narrow}_{wide}", wide, body, narrow)
    for type in ("i8", "i32", *FLOATS):
        test, plus = f"%p = {is_positive('%v', type)}", f"%sum = {add(type)} %acc, %v : {type}"
        body = f"{test}; {plus}; %next = arith.select %p, %sum, %acc : {type}"
        reduce(s, f"selected_sum_{type}", type, body)
        arms = f"{{; {plus}; scf.yield %sum : {type}; }} else {{; scf.yield %acc : {type}; }}"
        reduce(s, f"guarded_sum_{type}", type, f"{test}; %next = scf.if %p -> ({type}) {arms}")
        reduce(
            s, f"last_positive_{type}", type, f"{test}; %next = arith.select %p, %v, %acc : {type}"
        )
        body = f"{test}; %w = arith.extui %p : i1 to i64; %next = arith.addi %acc, %w : i64"
        reduce(s, f"count_{type}", "i64", body, type)
        less = "cmpf olt" if type in FLOATS else "cmpi slt"
        body = f"%p = arith.{less}, %v, %acc : {type}; %next = arith.select %p, %v, %acc : {type}"
        reduce(s, f"selected_minimum_{type}", type, body)
    reduce(s, "last_value", "i32", "%next = arith.muli %v, %v : i32")
    reduce(s, "running_sum", "i32", "%next = arith.addi %acc, %v : i32; store %next, %x[%i]")
    reduce(s, "previous", "i16", "%next = arith.addi %v, %c1_i16 : i16; store %acc, %x[%i]")
    reduce(
        s, "horner", "i32", "%p = arith.muli %acc, %c31_i32 : i32; %next = arith.addi %p, %v : i32"
    )
    reduce(s, "alternating", "i32", "%next = arith.subi %v, %acc : i32")
    reduce(
        s, "doubling", "i64", "%p = arith.addi %acc, %v : i64; %next = arith.addi %p, %acc : i64"
    )
    s.define(
        "several",
        f"%n: index, {arrays('i8', 'x')}, {arrays('f64', 'y')}",
        """%r:3 = scf.for %i = %c0 to %n step %c1
            iter_args(%a = %c0_i8, %b = %c5_i8, %c = %c1_f64) -> (i8, i8, f64) {
          %v = load %x[%i]; %w = load %y[%i]
          %d = arith.maxui %a, %v : i8; %e = arith.xori %b, %v : i8; %f = arith.addf %c, %w : f64
          scf.yield %d, %e, %f : i8, i8, f64
        }; return %r#0, %r#1, %r#2 : i8, i8, f64""",
        "i8, i8, f64",
    )
    for n in SIZES:
        s.call("several", n, s.data("i8", n), s.data("f64", n))


def conditions(s):
    for tested, type in [
        ("i8", "i8"),
        ("i8", "f64"),
        ("i64", "i16"),
        ("f32", "i32"),
        ("f64", "f32"),
    ]:
        parameters = (
            f"%n: index, %flag: i1, {arrays(tested, 't', True)}, {arrays(type, 'xy', True)}"
        )
        test = f"%u = load %t[%i]; %p = {is_positive('%u', tested)}"
        copy = "%v = load %x[%i]; store %v, %y[%i]"
        square = f"%w = load %y[%i]; %s = {multiply(type)} %w, %w : {type}"
        bodies = {
            "guarded": f"scf.if %p {{; {copy}; }}",
            "either": f"scf.if %p {{; {copy}; }} else {{; {square}; store %s, %x[%i]; }}",
            "invariant": f"scf.if %flag {{; {copy}; }}",
            "nested": f"""scf.if %p {{; {square}; %q = {is_positive("%w", type)}
                scf.if %q {{; {copy}; }} else {{; store %s, %y[%i]; }}; }}""",
            "merged": f"""%both = arith.xori %p, %flag : i1
                %r = scf.if %both -> ({type}) {{; %v = load %x[%i]; scf.yield %v : {type}
                }} else {{; {square}; scf.yield %s : {type}; }}; store %r, %y[%i]""",
        }
        for kind, body in bodies.items():
            s.define(name := f"{kind}_{tested}_{type}", parameters, loop(f"{test}; {body}"))
            for n in SIZES:
                s.call(name, n, n % 3 > 0, s.data(tested, n), s.data(type, n), s.data(type, n))
        # Only the condition keeps these accesses in bounds.
        t = (np.arange(50) < 5).astype(s.dtype(tested))
        s.call(f"guarded_{tested}_{type}", 50, False, t, s.data(type, 5), s.data(type, 5))
    for type, op in itertools.product(("i8", "i32", "i64"), ("divsi", "remui")):
        body = f"""%v = load %x[%i]; %p = {is_positive("%v", type)}
            scf.if %p {{; %w = load %y[%i]; %q = arith.{op} %w, %v : {type}; store %q, %y[%i]; }}"""
        s.define(name := f"{op}_{type}", f"%n: index, {arrays(type, 'xy')}", loop(body))
        for n in SIZES:
            s.call(name, n, s.data(type, n, between=(-1, 5)), s.data(type, n))


def overlaps(s):
    distances = [0, 1, 2, 3, 4, 7, 8, 15, 16, 17, 31, 32, 64, 65, 128, 150]
    for type in ("i8", "i32", "f64"):
        bodies = {
            "copy": f"%v = load %x[%i]; %r = {add(type)} %v, %c1_{type} : {type}; store %r, %y[%i]",
            "update": f"""%v = load %x[%i]; %w = load %y[%i]
                %r = {add(type)} %v, %w : {type}; store %r, %y[%i]""",
            "swap": "%v = load %x[%i]; %w = load %y[%i]; store %v, %y[%i]; store %w, %x[%i]",
            "fill": f"store %c1_{type}, %x[%i]; store %c2_{type}, %y[%i]",
            "invariant": f"""%v = load %x[%c3]; %r = {add(type)} %v, %c1_{type} : {type}
                store %r, %y[%i]""",
        }
        for kind, body in bodies.items():
            s.define(name := f"{kind}_{type}", f"%n: index, {arrays(type, 'xy')}", loop(body))
            for distance in distances:
                both = s.data(type, 150 + distance)
                s.call(name, 150, both[:150], both[distance:])
                s.call(name, 150, both[distance:], both[:150])
    for distance, (read, written) in itertools.product((1, 3, 8, 40), ("ij", "ji")):
        body = f"""%j = arith.addi %i, %c{distance} : index; %v = load %x[%{read}]
            %r = arith.addi %v, %c1_i16 : i16; store %r, %x[%{written}]"""
        s.define(
            name := f"distance_{distance}_{read}", f"%n: index, {arrays('i16', 'x')}", loop(body)
        )
        for n in SIZES:
            s.call(name, n, s.data("i16", n + distance))
    body = "%v = load %x[%i]; %w = arith.extsi %v : i8 to i32; store %w, %y[%i]"
    s.define("widen", f"%n: index, {arrays('i8', 'x')}, {arrays('i32', 'y')}", loop(body))
    for start in (0, 1, 3, 4, 63, 130, 199, 200, 201, 300, 599, 600, 700):
        both = s.data("i32", 200)
        s.call("widen", 100, both.view(np.int8)[start : start + 100], both[50:150])


def layouts(s):
    for type in ("i8", "i32", "f64"):
        copy = f"%v = load %x[%i]; %r = {add(type)} %v, %c1_{type} : {type}; store %r, %y[%i]"
        for load, store in [(2, 1), (1, 3), (-1, 1), (1, -1), (-2, 5), ("?", 1), ("?", "?")]:
            x, y = (f"memref<?x{type}, strided<[{stride}], offset: ?>>" for stride in (load, store))
            name = f"strides_{load}_{store}_{type}".replace("-", "minus").replace("?", "any")
            s.define(name, f"%n: index, %x: {x}, %y: {y}", loop(copy))
            for n in SIZES:
                steps = [s.random.choice([-3, -1, 1, 2]) if k == "?" else k for k in (load, store)]
                s.call(name, n, *(s.data(type, n * abs(step) + 1)[1:][::step] for step in steps))
        anywhere = f"strides_any_any_{type}"
        one = np.lib.stride_tricks.as_strided(s.data(type, 1), [40], [0])
        s.call(anywhere, 40, s.data(type, 40), one)
        s.call(anywhere, 40, one, one)
        both = s.data(type, 80)
        s.call(anywhere, 40, both[::2], both[1::2])
        s.call(anywhere, 80, both[::-1], both)
        body = f"""%a = load %x[%i, %c0]; %b = load %x[%i, %c2]; %r = {add(type)} %a, %b : {type}
            store %r, %x[%i, %c1]; store %a, %x[%i, %c2]"""
        s.define(f"fields_{type}", f"%n: index, %x: memref<?x3x{type}>", loop(body))
        body = """%k = arith.subi %n, %i : index; %j = arith.subi %k, %c1 : index
            %v = load %x[%j]; store %v, %x[%k]"""
        s.define(f"shift_up_{type}", f"%n: index, {arrays(type, 'x')}", loop(body))
        for n in SIZES:
            s.call(f"fields_{type}", n, s.data(type, n, 3))
            s.call(f"shift_up_{type}", n, s.data(type, n + 1))


def indexed(s):
    for index, cast, type in [
        ("i8", "index_castui", "i8"),
        ("i8", "index_cast", "f32"),
        ("i16", "index_castui", "i64"),
        ("i32", "index_cast", "i16"),
        ("i32", "index_castui", "f32"),
        ("i32", "index_cast", "f64"),
        ("i64", "index_cast", "i32"),
    ]:
        bias = 128 if cast == "index_cast" else 0
        find = f"""%k = load %at[%i]; %wide = arith.{cast} %k : {index} to index
            %j = arith.addi %wide, %c{bias} : index"""
        bodies = {
            "gather": "%v = load %table[%j]; store %v, %x[%i]",
            "scatter": "%v = load %x[%i]; store %v, %table[%j]",
            "histogram": f"""%v = load %table[%j]; %r = {add(type)} %v, %c1_{type} : {type}
                store %r, %table[%j]""",
        }
        parameters = (
            f"%n: index, {arrays(index, ['at'], True)}, {arrays(type, ['table', 'x'], True)}"
        )
        for kind, body in bodies.items():
            s.define(name := f"{kind}_{cast}_{index}_{type}", parameters, loop(f"{find}; {body}"))
            for n in SIZES:
                at = s.data(index, n, between=(-bias, (4 if n == 33 else 256) - bias))
                s.call(name, n, at, s.data(type, 256), s.data(type, n))


def inductions(s):
    for type in INTEGERS:
        body = f"%v = arith.index_cast %i : index to {type}; store %v, %x[%i]"
        s.define(f"iota_{type}", f"%n: index, {arrays(type, 'x')}", loop(body))
        for n in SIZES:
            s.call(f"iota_{type}", n, s.data(type, n))
    for type in ("i8", "i64", "f32"):
        body = f"store %acc, %x[%i]; %next = {add(type)} %acc, %by : {type}"
        parameters = f"%n: index, %start: {type}, %by: {type}, {arrays(type, 'x')}"
        s.define(
            f"ramp_{type}", parameters, f"{reduction(body, type)}; return %total : {type}", type
        )
        for n in SIZES:
            s.call(f"ramp_{type}", n, *s.data(type, 2), s.data(type, n))
    ranges = [(0, 0), (5, 2), (-3, -3), (3, 4), (-60, 61), (-128, 120), (100, 121), (0, 99)]
    for type, step in itertools.product(("i8", "i32", "index"), ("1", "3", "any")):
        by = "%step" if step == "any" else f"%c{step}_{type}".removesuffix("_index")
        wide = "%i" if type == "index" else "%wide"
        body = "" if type == "index" else f"%wide = arith.index_cast %i : {type} to index;"
        body += f"%j = arith.addi {wide}, %c128 : index; store %i, %x[%j]"
        bounds = f"%from to %to step {by}{'' if type == 'index' else f' : {type}'}"
        parameters = f"%from: {type}, %to: {type}, %step: {type}, {arrays(type, 'x')}"
        s.define(name := f"range_{type}_by_{step}", parameters, loop(body, bounds))
        for start, end in ranges:
            s.call(name, start, end, 1 + abs(start) % 7, s.data(type, 256))
    for trips in (1, 2, 4, 5, 16, 31, 64, 130):
        body = "%v = load %x[%i]; %r = arith.muli %v, %v : i32; store %r, %x[%i]"
        s.define(
            f"trips_{trips}", f"%x: memref<{trips}xi32>", loop(body, f"%c0 to %c{trips} step %c1")
        )
        s.call(f"trips_{trips}", s.data("i32", trips))
    s.define(
        "search",
        f"%n: index, {arrays('i8', 'x')}",
        """%r = scf.while (%i = %c0) : (index) -> index {
          %v = load %x[%i]; %more = arith.cmpi ne, %v, %c0_i8 : i8; scf.condition(%more) %i : index
        } do {; ^body(%j: index):; %next = arith.addi %j, %c1 : index; scf.yield %next : index; }
        return %r : index""",
        "index",
    )
    for n in SIZES:
        s.call("search", n, (np.arange(n + 1) < n).astype(np.int8))


def nests(s):
    def nest(body, inner="%c0 to %m step %c1"):
        return loop(loop(body, inner, "%j"))

    for type, no_alias in [("i16", ""), ("f32", NO_ALIAS)]:
        plus, times = add(type), multiply(type)
        row_sum = reduction(
            f"%v = load %a[%j, %i]; %next = {plus} %acc, %v : {type}",
            type,
            f"%c0_{type}",
            "%c0 to %m step %c1",
        )
        product = f"""%u = load %a[%i, %k]; %v = load %a[%k, %j]; %w = load %b[%i, %j]
            %p = {times} %u, %v : {type}; %r = {plus} %w, %p : {type}; store %r, %b[%i, %j]"""
        bodies = {
            "copy": nest("%v = load %a[%i, %j]; store %v, %b[%i, %j]"),
            "transpose": nest("%v = load %a[%j, %i]; store %v, %b[%i, %j]"),
            "triangle": nest("%v = load %b[%j, %i]; store %v, %b[%i, %j]", "%c0 to %i step %c1"),
            "row_sums": loop(f"{row_sum}; store %total, %b[%j, %c0]", index="%j"),
            "column_sums": nest(f"""%v = load %a[%i, %j]; %w = load %b[%c0, %j]
                %r = {plus} %v, %w : {type}; store %r, %b[%c0, %j]"""),
            "wavefront": nest(f"""%down = arith.addi %i, %c1 : index
                %on = arith.addi %j, %c1 : index
                %u = load %b[%i, %j]; %v = load %b[%i, %on]; %r = {plus} %u, %v : {type}
                store %r, %b[%down, %j]"""),
            "product_ijk": nest(loop(product, "%c0 to %c5 step %c1", "%k")),
            "product_ikj": loop(loop(loop(product, "%c0 to %m step %c1", "%j"), index="%k")),
        }
        parameters = ", ".join(f"%{x}: memref<?x?x{type}>{no_alias}" for x in "ab")
        for kind, body in bodies.items():
            s.define(name := f"{kind}_{type}", f"%n: index, %m: index, {parameters}", body)
            for n, m in [(0, 3), (3, 0), (1, 1), (19, 2), (4, 37), (5, 9)]:
                side = max(n, m, 5) + 1
                a, b = s.data(type, side, side), s.data(type, side, side + 2)
                s.call(name, n, m, a, b)
                if not no_alias:
                    s.call(name, n, m, a, a)


def pressure(s):
    """More values live at once than any target has registers."""
    for type, count in [("i8", 36), ("i64", 36), ("f32", 40)]:
        plus, times, numbers = add(type), multiply(type), range(count)
        before = [f"%k{k} = load %ks[%c{k}]" for k in numbers]
        body = ["%s0 = load %x[%i]", *(f"%v{k} = {plus} %s0, %k{k} : {type}" for k in numbers)]
        for k, other in enumerate([*numbers, *reversed(numbers)]):
            body.append(f"%s{k + 1} = {plus if k % 4 else times} %s{k}, %v{other} : {type}")
        body.append(
            f"%p = {is_positive('%s0', type)}; scf.if %p {{; store %s{2 * count}, %x[%i]; }}"
        )
        parameters = f"%n: index, {arrays(type, ['ks', 'x'], True)}"
        s.define(f"values_{type}", parameters, ";".join([*before, loop(";".join(body))]))
        for n in (0, 5, 70):
            s.call(f"values_{type}", n, s.data(type, count), s.data(type, n))
    numbers = range(20)
    body = ["%s0 = load %x[%i]"]
    body += [f"%p{k} = arith.cmpi slt, %s0, %c{5 * k}_i32 : i32" for k in numbers]
    for k, mask in enumerate([*numbers, *reversed(numbers)]):
        body.append(f"%t{k} = arith.muli %s{k}, %c{2 * k + 3}_i32 : i32")
        body.append(f"%s{k + 1} = arith.select %p{mask}, %t{k}, %s{k} : i32")
    s.define(
        "masks", f"%n: index, {arrays('i32', 'x')}", loop(";".join([*body, "store %s40, %x[%i]"]))
    )
    numbers = range(34)
    types = ", ".join("i32" for _ in numbers)
    carried = ", ".join(f"%a{k} = %c{k}_i32" for k in numbers)
    body = [
        f"%t{k} = arith.xori %v, %c{k}_i32 : i32; %b{k} = arith.addi %a{k}, %t{k} : i32"
        for k in numbers
    ]
    s.define(
        "accumulators",
        f"%n: index, {arrays('i32', 'x')}",
        f"""%r:34 = scf.for %i = %c0 to %n step %c1 iter_args({carried}) -> ({types}) {{
          %v = load %x[%i]; {";".join(body)}
          scf.yield {", ".join(f"%b{k}" for k in numbers)} : {types}
        }}; return {", ".join(f"%r#{k}" for k in numbers)} : {types}""",
        types,
    )
    for name, n in itertools.product(("masks", "accumulators"), (0, 5, 70)):
        s.call(name, n, s.data("i32", n, between=(0, 100)))


FAMILIES = [
    reductions,
    mixed_reductions,
    conditions,
    overlaps,
    layouts,
    indexed,
    inductions,
    nests,
    pressure,
]


# Each iteration needs the one before, or the loop has no trip count or only one trip.
MAY_STAY_SCALAR = ["mulf_.*", "alternating", "doubling", "horner", "ramp_f32", "histogram_.*"]
MAY_STAY_SCALAR += ["distance_[13]_i", "search", "trips_1"]
# MVE has no 64-bit lanes, no division, and no shuffle for a running total.
MAY_STAY_SCALAR_ON = {"mve": [".*_[if]64.*", "several", "divsi_.*", "remui_.*", "running_sum"]}
# These are short enough to be unrolled, and then their statements must be vectorized instead.
UNROLLED = {"trips_2", "trips_4", "trips_5"}


def suite_of(family, target):
    family(suite := Suite(target))
    return suite


@pytest.mark.parametrize("mode", quick_only(MODES, "small"))
@pytest.mark.parametrize("family", FAMILIES)
def test_execution(target, family, mode):
    suite = suite_of(family, target)
    result = suite.execute(**MODES[mode])
    patterns = MAY_STAY_SCALAR + MAY_STAY_SCALAR_ON.get(target, [])
    scalar = suite.left_scalar(result)
    scalar -= UNROLLED - suite.left_scalar(result, "statements vectorized")
    missed = [name for name in scalar if not re.fullmatch("|".join(patterns), name)]
    assert mode == "scalar" or not missed, f"not vectorized: {sorted(missed)}"


@exhaustive
@pytest.mark.parametrize("family", FAMILIES)
def test_each_stage(target, family):
    suite_of(family, target).interpret_each_stage(vectorize="always")
