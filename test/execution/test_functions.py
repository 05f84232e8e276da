"""The calling convention, the stack and globals."""

import itertools

import numpy as np
import pytest
from generation import (
    FLOATS,
    INTEGERS,
    MODES,
    SIZES,
    Suite,
    arrays,
    exhaustive,
    loop,
    quick_only,
    reduction,
)

TYPES = ("i1", *INTEGERS, *FLOATS)
SIGNATURES = {
    "integers": [*INTEGERS] * 5,
    "floats": [*FLOATS] * 11,
    "mixed": [*TYPES] * 5,
    "odd_pairs": ["i32", "i64", "f32", "f64", "f32", "i8", "i64", "i16", "i64"],
    "two": ["i8", "f64"],
}


def listed(types, prefix="%a"):
    """Parameters, their names and their types."""
    names = [f"{prefix}{k}" for k in range(len(types))]
    return ", ".join(map("{}: {}".format, names, types)), ", ".join(names), ", ".join(types)


def arguments(s):
    for name, types in SIGNATURES.items():
        parameters, names, all_types = listed(types)
        s.define(f"echo_{name}", parameters, f"return {names} : {all_types}", all_types)
        last = types[-1]
        s.define(f"last_{name}", parameters, f"return %a{len(types) - 1} : {last}", last)
        # Every argument must survive the first call, and changes its place for the second.
        moved = list(range(len(types)))
        for type in set(types):
            places = [k for k, other in enumerate(types) if other == type]
            for place, source in zip(places, places[1:] + places[:1]):
                moved[place] = source
        _, first, _ = listed(types, "%x")
        _, second, _ = listed(types, "%y")
        signature = f"({all_types}) -> ({all_types})"
        body = f"""{first} = func.call @echo_{name}({names}) : {signature}
            {second} = func.call @echo_{name}({", ".join(f"%a{k}" for k in moved)}) : {signature}
            return {first}, {second} : {all_types}, {all_types}"""
        s.define(f"twice_{name}", parameters, body, f"{all_types}, {all_types}")
        for kind, _ in itertools.product(("echo", "last", "twice"), range(2)):
            s.call(f"{kind}_{name}", *(s.data(type, 1)[0] for type in types))
    for type, extension in itertools.product(INTEGERS[:3], ("signext", "zeroext")):
        marked = f"{type} {{llvm.{extension}}}"
        body = f"""%r = arith.muli %a, %a : {type}; %q = arith.divui %r, %a : {type}
            %d = arith.divsi %q, %a : {type}; %t = arith.subi %d, %r : {type}; return %t : {type}"""
        s.define(name := f"{extension}_{type}", f"%a: {marked}", body, marked)
        for value in (-128, -1, 3, 127):
            s.call(name, value)
    s.define(
        "fibonacci",
        "%n: i32",
        """%small = arith.cmpi slt, %n, %c2_i32 : i32
        %r = scf.if %small -> (i32) {; scf.yield %n : i32; } else {
          %a = arith.subi %n, %c1_i32 : i32; %x = func.call @fibonacci(%a) : (i32) -> i32
          %b = arith.subi %n, %c2_i32 : i32; %y = func.call @fibonacci(%b) : (i32) -> i32
          %sum = arith.addi %x, %y : i32; scf.yield %sum : i32
        }; return %r : i32""",
        "i32",
    )
    s.call("fibonacci", 10)
    square = loop("%v = load %x[%i]; %r = arith.mulf %v, %k : f32; store %r, %x[%i]")
    s.define(
        "scale", f"%n: index, %k: f32, {arrays('f32', 'x')}", square, prefix="func.func private"
    )
    body = """%v = load %x[%i]
        func.call @scale(%n, %c-1_f32, %x) : (index, f32, memref<?xf32>) -> ()
        %next = arith.addf %acc, %v : f32"""
    body = f"{reduction(body, 'f32')}; {square.replace('%k', '%total')}; return %total : f32"
    s.define("calls_in_a_loop", f"%n: index, %start: f32, {arrays('f32', 'x')}", body, "f32")
    for n in (0, 1, 21):
        s.call("calls_in_a_loop", n, 0.5, s.data("f32", n))


def stack(s):
    def through(memref, allocation, after=""):
        """Reverses `%x` by way of `%t`."""
        fill = loop(f"%v = load %x[%i]; memref.store %v, %t[%i] : {memref}")
        back = loop(f"""%k = arith.subi %n, %i : index; %j = arith.subi %k, %c1 : index
            %v = memref.load %t[%j] : {memref}; store %v, %x[%i]""")
        return f"%t = {allocation} : {memref}; {fill}; {back}; {after}"

    any_size = "memref<?xi32>"
    bodies = {
        "small_frame": through("memref<261xi32>", "memref.alloca()"),
        "large_frame": through("memref<70000xi32>", "memref.alloca()"),
        "aligned_frame": through("memref<261xi32>", "memref.alloca() {alignment = 256 : i64}"),
        "dynamic_frame": through(any_size, "memref.alloca(%n)"),
        "heap": through(any_size, "memref.alloc(%n)", f"memref.dealloc %t : {any_size}"),
        "frame_and_call": through(
            any_size,
            "memref.alloca(%n)",
            f"""func.call @large_frame(%n, %t) : (index, {any_size}) -> ()
            {loop(f"%v = memref.load %t[%i] : {any_size}; store %v, %x[%i]")}""",
        ),
    }
    for name, body in bodies.items():
        s.define(name, f"%n: index, {arrays('i32', 'x')}", body)
        for n in SIZES:
            s.call(name, n, s.data("i32", n))
    s.define(
        "alignment",
        "",
        """%t = memref.alloca() {alignment = 128 : i64} : memref<3xi8>
        %p = "memref.extract_aligned_pointer_as_index"(%t) : (memref<3xi8>) -> index
        %r = arith.remui %p, %c128 : index; return %r : index""",
        "index",
    )
    s.call("alignment")


def variables(s):
    for type in ("i8", "i64", "f32"):
        memref, table = f"memref<40x{type}>", s.data(type, 40, between=(-99, 99)).tolist()
        s.functions[type] = f"""
            memref.global "private" constant @table_{type} : {memref} = dense<{table}>
            memref.global @totals_{type} : {memref} = dense<{table[0] * 0}>
        """
        body = f"""%u = memref.load %table[%i] : {memref}; %v = memref.load %totals[%i] : {memref}
            %r = arith.add{type[0]} %u, %v : {type}
            memref.store %r, %totals[%i] : {memref}; store %r, %x[%i]"""
        addresses = "".join(
            f"%{g} = memref.get_global @{g}_{type} : {memref};" for g in ("table", "totals")
        )
        s.define(f"accumulate_{type}", f"%n: index, {arrays(type, 'x')}", addresses + loop(body))
        for n in (40, 0, 7, 33, 40):
            s.call(f"accumulate_{type}", n, s.data(type, n))


@pytest.fixture(params=[arguments, stack, variables], ids=lambda family: family.__name__)
def suite(request, target):
    request.param(suite := Suite(target))
    return suite


@pytest.mark.parametrize("mode", quick_only(MODES, "scalar"))
@pytest.mark.scalar
def test_execution(suite, mode):
    suite.execute(**MODES[mode])


@exhaustive
@pytest.mark.scalar
def test_each_stage(suite):
    suite.interpret_each_stage(vectorize="always")


@pytest.mark.scalar
def test_calling_c(target):
    """Both sides of a call to our own code could share a mistake, so clang compiles this callee."""
    s, types = Suite(target), ["i8", "f32", "i64", "i16", "f64", "i32"] * 5
    c_types = {"i8": "signed char", "i16": "short", "i32": "int", "i64": "long long"}
    c_types |= {"f32": "float", "f64": "double"}
    c_parameters = ", ".join(f"{c_types[type]} a{k}" for k, type in enumerate(types))
    # A 32-bit target would convert a long long in a run-time library, so each half goes apart.
    halves = "(4294967296.0 * (int)(a{0} >> 32) + (unsigned)a{0})"
    terms = [(halves if type == "i64" else "a{0}").format(k) for k, type in enumerate(types)]
    weighted = " + ".join(f"{k + 1}.0 * {term}" for k, term in enumerate(terms))
    marked = ", ".join(type + " {llvm.signext}" * (type in INTEGERS[:3]) for type in types)
    parameters, names, all_types = listed(types)
    s.functions["weigh"] = f"func.func private @weigh({marked}) -> f64\n"
    body = f"%r = func.call @weigh({names}) : ({all_types}) -> f64; return %r : f64"
    s.define("caller", parameters, body, "f64")
    for _ in range(3):
        s.call("caller", *(s.data(type, 1, between=(-128, 128))[0] for type in types))
    s.execute(
        support=f"double weigh({c_parameters}) {{ return {weighted}; }}",
        externals={"weigh": lambda *values: np.dot(values, np.arange(1, len(values) + 1))},
    )
