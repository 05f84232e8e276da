"""Every operation at every type on edge values: as a function of its own, and inside a loop."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
import pytest
from generation import FLOATS, INTEGERS, NO_ALIAS, Suite, bits_of, exhaustive, loop, quick_only

from vdialects import api
from vdialects.interpreter import Interpreter, InterpreterError

COMMUTING = ["addi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"]
SHIFTS = ["shli", "shrsi", "shrui"]
DIVISIONS = ["divsi", "divui", "remsi", "remui"]
ROUNDED_DIVISIONS = ["ceildivsi", "ceildivui", "floordivsi"]
FLOAT_BINARY = ["addf", "subf", "mulf", "divf", "minimumf", "maximumf", "minnumf", "maxnumf"]
FLOAT_UNARY = ["absf", "sqrt", "rsqrt", "floor", "ceil", "trunc", "round", "roundeven"]
INTEGER_PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
FLOAT_PREDICATES = [
    "oeq",
    "ogt",
    "oge",
    "olt",
    "ole",
    "one",
    "ord",
    "ueq",
    "ugt",
    "uge",
    "ult",
    "ule",
    "une",
    "uno",
]


@dataclass
class Case:
    """Computes `%r0`, `%r1` and so on from `%a`, `%b` and `%c`, and perhaps from `%k`."""

    name: str
    inputs: tuple
    lines: list
    results: list
    invariant: float | None = None
    """The value of `%k`, which has the type of `%a` and stays the same in a loop."""


def each(name, inputs, expressions, result, invariant=None):
    lines = [f"%r{k} = {expression}" for k, expression in enumerate(expressions)]
    name = "_".join([name.rpartition(".")[2], *dict.fromkeys([*inputs, result])])
    return Case(name, tuple(inputs), lines, [result] * len(lines), invariant)


def plain(op, type, arity):
    return each(
        op, [type] * arity, [f"{op} {', '.join(['%a', '%b', '%c'][:arity])} : {type}"], type
    )


def integer_cases():
    for type in INTEGERS:
        for op in (*COMMUTING, "subi", *SHIFTS, *DIVISIONS, *ROUNDED_DIVISIONS):
            yield plain(f"arith.{op}", type, 2)
        for op in ("absi", "ctlz", "cttz", "ctpop"):
            yield plain(f"math.{op}", type, 1)
        for op in ("mulsi_extended", "mului_extended"):
            line = f"%r0, %r1 = arith.{op} %a, %b : {type}"
            yield Case(f"{op}_{type}", (type, type), [line], [type, type])
        line = f"%r0, %r1 = arith.addui_extended %a, %b : {type}, i1"
        yield Case(f"addui_extended_{type}", (type, type), [line], [type, "i1"])
    for op in (*COMMUTING, "subi"):
        yield plain(f"arith.{op}", "i1", 2)


def float_cases():
    for type in FLOATS:
        yield from (plain(f"arith.{op}", type, 2) for op in FLOAT_BINARY)
        yield from (plain(f"math.{op}", type, 1) for op in FLOAT_UNARY)
        yield plain("arith.negf", type, 1)
        yield plain("math.copysign", type, 2)
        yield plain("math.fma", type, 3)
        for signs in itertools.product(("", "n"), repeat=2):
            lines = [f"%n{x} = arith.negf %{x} : {type}" for x in "ac"]
            lines.append(f"%r0 = math.fma %{signs[0]}a, %b, %{signs[1]}c : {type}")
            if any(signs):
                yield Case(f"fma_{signs[0]}a_{signs[1]}c_{type}", (type,) * 3, lines, [type])


def comparison_cases():
    for type in ("i1", *INTEGERS, *FLOATS):
        op, predicates = (
            ("cmpf", FLOAT_PREDICATES) if type in FLOATS else ("cmpi", INTEGER_PREDICATES)
        )
        for name, inputs, right in (
            ("", [type, type], "%b"),
            ("_zero", [type], f"%c0_{type}"),
            ("_small", [type], f"%c-16_{type}"),
            ("_invariant", [type], "%k"),
        )[: 1 if type == "i1" else 4]:
            tests = [f"arith.{op} {predicate}, %a, {right} : {type}" for predicate in predicates]
            yield each(op + name, inputs, tests, "i1", -1 if right == "%k" else None)
        yield each("select", ["i1", type, type], [f"arith.select %a, %b, %c : {type}"], type)


def cast_cases():
    def cast(ops, source, result):
        return each(
            ops[0], [source], [f"arith.{op} %a : {source} to {result}" for op in ops], result
        )

    for narrow, wide in itertools.combinations(("i1", *INTEGERS), 2):
        yield cast(["extsi", "extui"], narrow, wide)
        yield cast(["trunci"], wide, narrow)
    for integer, real in itertools.product(("i1", *INTEGERS), FLOATS):
        yield cast(["sitofp", "uitofp"], integer, real)
        yield cast(["fptosi"], real, integer)
        yield cast(["fptoui"], real, integer)
    for integer in INTEGERS:
        yield cast(["index_cast", "index_castui"], integer, "index")
        yield cast(["index_cast"], "index", integer)
    yield cast(["extf"], "f32", "f64")
    yield cast(["truncf"], "f64", "f32")
    for bits in (32, 64):
        yield cast(["bitcast"], f"i{bits}", f"f{bits}")
        yield cast(["bitcast"], f"f{bits}", f"i{bits}")


def operand_cases():
    """Constants at the edges of immediate fields, and scalars beside vectors."""

    def beside(op, type, constants, invariant, left=False):
        others = ["%k", *(f"%c{constant}_{type}" for constant in constants)]
        pairs = [f"{other}, %a" if left else f"%a, {other}" for other in others]
        expressions = [f"arith.{op} {pair} : {type}" for pair in pairs]
        return each(f"{op}_{'left' if left else 'right'}", [type], expressions, type, invariant)

    for type in ("i8", "i32", "i64"):
        top = 2 ** (bits_of(type) - 1)
        wide = [n for n in (255, 2048, -4096, 0x12345678, 0x123456789ABC) if abs(n) < top]
        for op in (*COMMUTING, "subi"):
            yield beside(op, type, [-1, 3, 16, -top, *wide], -77)
        yield beside("subi", type, [0, -1, 16], -77, left=True)
        for op in SHIFTS:
            yield beside(op, type, [0, 1, bits_of(type) - 1], 5)
            yield beside(op, type, [1, -2], -77, left=True)
        for op in DIVISIONS:
            yield beside(op, type, [1, 2, 3, 7, 16, -4, -5, -top, top - 1], -77)
            yield beside(op, type, [100], -77, left=True)
    for type, op in itertools.product(FLOATS, FLOAT_BINARY):
        yield beside(op, type, [0, 1, 2, -3], 0.3)
        if op in ("subf", "divf"):
            yield beside(op, type, [0, 1], 0.3, left=True)


CASES = {
    "integers": integer_cases,
    "floats": float_cases,
    "comparisons": comparison_cases,
    "casts": cast_cases,
    "operands": operand_cases,
}


def edge_values(dtype, arity):
    """The more inputs an op has, the fewer values each of them takes."""
    if dtype.kind == "b":
        return [False, True]
    if dtype.kind == "i":
        bits, top = 8 * dtype.itemsize, np.iinfo(dtype).max
        values = [0, -1, -top - 1, 0x5A3C_96E1_0F78_D2B4 & top, 1, top, bits - 1, -7, 3]
        values += [2, -15, -16, -17, 100, -top, top // 2 + 1, top >> bits // 2, 1 << bits // 2]
        # Conversions to f32 round these wrongly if they go through f64.
        values += [2**62 + 2**38 + 1, -(2**63) + 2**39 + 1] * (bits == 64)
    else:
        info = np.finfo(dtype)
        values = [-0.0, math.nan, 1 + float(info.eps), -1.0, math.inf, 0.0, -2.5, info.max]
        values += [info.smallest_subnormal, -math.inf, 0.5, -0.5, 1.5, 2.5, -0.75, 1e-30, -16.0]
        values += [np.nextafter(dtype.type(0.5), 0), 2.0**info.nmant - 0.5, 2.0**info.nmant + 1]
        for power in (7, 8, 15, 16, 31, 32, 63, 64):
            values += [np.nextafter(dtype.type(2.0**power), 0), -(2.0**power), 2.0**power]
    return np.array(values, dtype)[: {1: None, 2: 10 if dtype.kind == "f" else 9, 3: 5}[arity]]


def _named(case):
    return list(zip("abc", case.inputs))


def _invariants(case):
    """The parameter `%k`, and the arguments for it."""
    return ("", []) if case.invariant is None else (f", %k: {case.inputs[0]}", [case.invariant])


def scalar_suite(target, cases):
    """Also gives each case's rows of inputs, without those for which it is undefined."""
    suite, rows = Suite(target), {}
    for case in cases:
        parameters = ", ".join(f"%{x}: {type}" for x, type in _named(case)) + _invariants(case)[0]
        values, types = (
            ", ".join(f"%r{k}" for k in range(len(case.results))),
            ", ".join(case.results),
        )
        suite.define(
            case.name, parameters, ";".join([*case.lines, f"return {values} : {types}"]), types
        )
    imported = api.compile_source(
        suite.source, "cases.mlir", api.Options(target, stop_after="import")
    )
    interpreter = Interpreter(imported.module)
    for case in cases:
        columns = [edge_values(suite.dtype(type), len(case.inputs)) for type in case.inputs]
        rows[case.name] = []
        for row in itertools.product(*columns):
            # The sign of a NaN is free, so nothing may depend on it.
            if case.name.startswith("copysign") and math.isnan(row[1]):
                continue
            try:
                interpreter.call(case.name, *row, *_invariants(case)[1])
            except InterpreterError:
                continue
            rows[case.name].append(row)
            suite.call(case.name, *row, *_invariants(case)[1])
        assert len(rows[case.name]) >= 2, f"{case.name} is hardly ever defined"
    return suite, rows


def loop_suite(target, cases):
    suite, (_, rows) = Suite(target), scalar_suite(target, cases)
    for case in cases:
        outputs = [(f"r{k}", type) for k, type in enumerate(case.results)]
        parameters = ", ".join(f"%{x}s: memref<?x{t}>{NO_ALIAS}" for x, t in _named(case) + outputs)
        body = [f"%{x} = load %{x}s[%i]" for x, _ in _named(case)] + case.lines
        body += [f"store %{x}, %{x}s[%i]" for x, _ in outputs]
        extra, invariants = _invariants(case)
        suite.define(case.name, f"%n: index, {parameters}{extra}", loop(";".join(body)))
        kept = rows[case.name]
        for n in (3, max(len(kept), 70)):
            inputs = [np.resize(np.array(column), n) for column in zip(*kept)]
            results = [suite.data(type, n) for type in case.results]
            suite.call(case.name, n, *inputs, *results, *invariants)
    return suite


@pytest.mark.parametrize("family", quick_only(CASES, "integers", "floats", "comparisons", "casts"))
@pytest.mark.scalar
def test_alone(target, family):
    scalar_suite(target, list(CASES[family]()))[0].execute()


@exhaustive
@pytest.mark.parametrize("family", CASES)
def test_in_a_vector_loop(target, family):
    loop_suite(target, list(CASES[family]())).execute(vectorize="always")


@exhaustive
@pytest.mark.parametrize("family", CASES)
def test_in_a_vector_loop_at_each_stage(target, family):
    loop_suite(target, list(CASES[family]())).interpret_each_stage(
        vectorize="always", optimize="size"
    )
