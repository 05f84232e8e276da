"""Past a limit the refusal names it, within a cap on memory and time. Long code compiles."""

import re
import resource
import subprocess
import sys

import pytest
from commands import ROOT, environment, vdc, vdc_output

from vdialects import limits


def chain(line, count):
    return "".join(line.format(this=k + 1, last=k) + "\n" for k in range(count))


NESTED_CALLS = "D(" * 40 + "a" + ")" * 40
TOO_MUCH = {
    "C size": ("k.c", " " * (limits.C_BYTES + 1), "32 MiB"),
    "include depth": ("k.c", '#include "k.c"', "200 levels"),
    "includes": ("k.c", '#include "h30.h"', "20,000 includes"),
    "doubling macro": ("k.c", f"#define D(x) x x\n{NESTED_CALLS}", "1,000,000 tokens"),
    "doubling name": ("k.c", f"#define P(x) x##x\n#define D(x) P(x)\n{NESTED_CALLS}", "1,000,000"),
    "macro depth": ("k.c", chain("#define A{this} A{last}", 2000) + "A2000", "1,000 levels"),
    "brackets": ("k.c", "int x = " + "(" * 10_000, "2,000 levels"),
    "statements": ("k.c", "void f(int a) {" + "while (a)" * 200 + ";}", "140 levels"),
    "terms": ("k.c", "int f(int a) { return " + "~" * 60_000 + "a; }", "about 10,000 terms"),
    "type": (
        "k.c",
        "typedef int t0;" + chain("typedef void t{this}(t{last} *, t{last} *);", 60),
        "10,000 parts",
    ),
    "regions": ("k.mlir", "func.func @f(%c: i1) {" + "scf.if %c {" * 100_000, "1,200 levels"),
    "aliases": ("k.mlir", "#a0 = 1\n" + chain("#a{this} = [#a{last}, #a{last}]", 60), "16 MiB"),
    "constant": ("k.mlir", "#a = dense<1> : tensor<99999999999xi8>", "33,554,432 elements"),
    "lanes": ("k.mlir", "!v = vector<1000000000xi32>", "16,384 lanes"),
    "integer": ("k.mlir", "#a = 1 : i99999999999", "4096 bits"),
}


def capped_vdc(*words):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1536 << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (30,) * 2)

    command = [sys.executable, "-m", "vdialects.cli", *words]
    variables = environment() | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(command, preexec_fn=cap, env=variables, capture_output=True, text=True)


@pytest.mark.parametrize("case", TOO_MUCH)
def test_a_refusal_is_located_and_names_its_limit(scratch, case):
    name, source, limit = TOO_MUCH[case]
    for k in range(31):
        scratch(f"h{k}.h", f'#include "h{k - 1}.h"\n' * 2 * (k > 0))
    done = capped_vdc("compile", scratch(name, source), "-t", "sve")
    assert done.returncode == 1 and re.match(
        rf"\S+:\d+:\d+: error: .*limit of {limit}", done.stderr
    )
    assert limit.split()[0] in (ROOT / "docs/reference/limits.md").read_text()


def test_an_endless_input_is_refused():
    assert "limit of 256 MiB" in capped_vdc("compile", "/dev/zero", "-t", "sve").stderr


def test_the_count_of_tokens_spans_the_whole_file(scratch, monkeypatch):
    monkeypatch.setattr(limits, "C_TOKENS", 5000)
    source = "#define A ;;;;;;;;;;\n" + "A\n" * 1000
    assert (
        "headers and macros pass the limit"
        in vdc("compile", scratch("k.c", source), "-t", "sve").errors
    )


@pytest.mark.parametrize(
    ("body", "limit"),
    [
        ("char a[n]; a[0] = 1; return a[0];", "bytes of memory"),
        ("return f(n - 1) * f(n - 2);", "nested calls"),
    ],
)
def test_the_interpreter_stops_at_its_limits(scratch, body, limit):
    done = capped_vdc("run", scratch("k.c", f"int f(long n) {{ {body} }}"), "99999999999")
    assert done.returncode == 1 and re.search(rf"limit of \d+ {limit}", done.stderr)


ARMS = range(1000)
LONG = {
    "terms.c": (
        "int f(int a, int b) { return " + " + ".join(["(a ^ b)", "b"] * 2500) + "; }",
        2500 * ((999 ^ 7) + 7),
    ),
    "arms.c": (
        "int f(int a, int b) {"
        + "".join(f"if (a == {k}) b = {2 * k}; else " for k in ARMS)
        + "b = -1; return b; }",
        1998,
    ),
    "arms.mlir": (
        "func.func @f(%a: i32, %b: i32) -> i32 {"
        + "".join(
            f"""%k{k} = arith.constant {k} : i32  %c{k} = arith.cmpi eq, %a, %k{k} : i32
            %r{k} = scf.if %c{k} -> i32 {{ scf.yield %k{k} : i32 }} else {{\n"""
            for k in ARMS
        )
        + "scf.yield %b : i32 }"
        + "".join(f"scf.yield %r{k} : i32 }}\n" for k in reversed(ARMS[1:]))
        + "return %r0 : i32 }",
        999,
    ),
}


@pytest.mark.parametrize("name", LONG)
def test_long_code_goes_through_every_stage_and_runs(scratch, name):
    source, result = LONG[name]
    assert vdc_output("run", scratch(name, source), 999, 7, "-t", "avx2") == f"result = {result}\n"
