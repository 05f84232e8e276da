"""Switches give the same results through tables, at and around each of their cases."""

import random

import numpy as np
import pytest
from harness import Call, check_execution, check_stages

from vdialects import api

_TYPES = ("int", "unsigned", "signed char", "unsigned char", "short", "long long")
_ARMS = (
    "s += {n};",
    "s ^= p[k & 7] + {n};",
    "p[k & 7] = s;",
    "p[{n} & 7] += s; s = s * 3 + x;",
    "if (s & 1) p[1]++; else s >>= 1;",
    "s += touch(k);",
)


def switch_function(name, chance):
    """Gives its text, and the numbers at and next to its cases."""
    type = chance.choice(_TYPES)
    starts = [0, 1, 40, 100] + [-4, -100] * (type != "unsigned char")
    starts += [2**31 - 20, -(2**31)] * (type in ("int", "long long"))
    cases = set()
    for start in chance.sample(starts, chance.choice((1, 1, 2))):
        cases.update(
            n for n in range(start, start + chance.choice((8, 11, 19))) if chance.random() < 0.9
        )
    labels = [f"case ({type}){n}:" for n in sorted(cases)]
    if chance.random() < 0.5:
        chance.shuffle(labels)
    labels.insert(chance.randrange(len(labels)), "default:")
    ends = ["break;"] * 8 + ["continue;", ""]
    arms = (
        f"{label} {chance.choice(_ARMS).format(n=n)} {chance.choice(ends)}"
        for n, label in enumerate(labels)
    )
    text = f"""unsigned {name}(const long long *codes, int n, unsigned *p) {{
      unsigned s = 1;
      for (int k = 0; k < n; k++) {{
        {type} x = codes[k];
        switch (x) {{ {" ".join(arms)} }}
        s = s * 5 + 1;
      }}
      return s;
    }}"""
    return text, sorted({n + step for n in cases for step in (-1, 0, 1, 2**32)})


def switches(seeds):
    texts, calls = ["int touch(int);"], []
    for seed in seeds:
        text, codes = switch_function(f"f{seed}", random.Random(seed))
        texts.append(text)
        calls.append(Call(f"f{seed}", np.array(codes), len(codes), np.arange(8, dtype=np.uint32)))
    return "\n".join(texts), calls


_TOUCH = {"touch": lambda x: x * 3 + 1}


def check_switches(target, seeds):
    source, calls = switches(seeds)
    support = "int touch(int x) { return x * 3 + 1; }"
    return check_execution(source, target, calls, file="f.c", support=support, externals=_TOUCH)


def count_tables(result):
    return sum(op.name.endswith("_table") for op in result.module.walk())


@pytest.mark.scalar
def test_random_switches(target):
    assert count_tables(check_switches(target, range(6))) >= 5


def test_the_interpreter_follows_a_table():
    source, calls = switches([1])
    early = api.compile_source(source, "f.c", api.Options("rvv", stop_after="combine"))
    assert "gmir.switch" in str(early.module)
    check_stages(source, "rvv", calls, file="f.c", externals=_TOUCH)


THREADED = """
int run(const unsigned char *code, int *cell) {
  static const void *const labels[] = {&&stop, &&a, &&b, &&c, &&d, &&e, &&f, &&g, &&h};
  int s = 0;
#define NEXT goto *labels[*code++]
  NEXT;
a: cell[0] += s; NEXT;
b: s += cell[1]; NEXT;
c: cell[1] = s ^ 5; NEXT;
d: s -= cell[2]; NEXT;
e: cell[2]++; NEXT;
f: s ^= cell[0]; NEXT;
g: cell[3] = s; NEXT;
h: code += s & 1; NEXT;
stop: return s;
}
"""


@pytest.mark.scalar
def test_computed_gotos(target):
    code = np.array([2, 1, 3, 4, 5, 8, 6, 7, 2, 8, 1, 4, 3, 6, 0], np.uint8)
    calls = [Call("run", code, np.arange(4, dtype=np.int32))]
    assert count_tables(check_execution(THREADED, target, calls, file="f.c")) == 1


def test_a_table_among_float_vectors(target):
    """On MVE the loop has a copy for denormals."""
    source = """typedef float four __attribute__((vector_size(16), aligned(4)));
    void f(int steps, const int *code, float *a) {
      four x = *(four *)a, *p = (four *)a;
      for (int k = 0; k < steps; k++)
        switch (code[k]) {
        case 0: x += p[1]; break;
        case 1: x -= p[2] * x; break;
        case 2: x *= p[1]; break;
        case 3: x = x * p[2] + p[1]; break;
        case 4: x -= p[0]; break;
        case 5: x *= p[2] - p[0]; break;
        case 6: x += p[2] * p[2]; break;
        }
      *p = x;
    }"""
    floats = np.array([1, 2, 1e-39, 0.5, 3, -1, 1e-39, 2, 0.25, 1, 1e-20, -2], np.float32)
    calls = [Call("f", steps, np.arange(8, dtype=np.int32), floats) for steps in (1, 8)]
    assert count_tables(check_execution(source, target, calls, file="f.c"))
