"""Values keep their contents when their live ranges are split, and around calls."""

import random

import numpy as np
from harness import Call, check_execution

SUPPORT = "int touch(int x) { return x * 3 + 1; }"


def crowded_function(name, chance):
    """More values than registers, in loops and calls that each use only some of them."""
    values = [f"n{k}" for k in range(20)] + [f"x{k}" for k in range(20)]

    def updates(count):
        for _ in range(count):
            kind, first, second = chance.choice("nx"), *chance.sample(range(20), 2)
            yield f"{kind}{first} = {kind}{first} - {kind}{second} + {chance.choice(('i', '1'))};"

    def part(depth):
        body = " ".join(updates(chance.choice((2, 4, 14))))
        match chance.randrange(5 if depth < 2 else 2):
            case 0:
                return body
            case 1:
                return f"if (p[i & 7] & 1) n{chance.randrange(20)} ^= touch(i); {body}"
            case 2:
                return f"for (int i = 0; i < n; i++) {{ {body} if (p[i] % 5 == 0) break; }}"
            case _:
                return f"for (int i = 0; i < n; i++) {{ {part(depth + 1)} {part(depth + 1)} }}"

    homes = {it: f"{'p' if it[0] == 'n' else 'q'}[{it[1:]}]" for it in values}
    starts = (f"{'unsigned' if it[0] == 'n' else 'float'} {it} = {homes[it]};" for it in values)
    ends = (f"{homes[it]} = {it};" for it in values)
    parts = (part(0) for _ in range(3))
    return f"""void {name}(unsigned *p, float *q, int n) {{
      if (p[0] == n) {{ p[1] = 0; return; }}
      int i = 2; {" ".join((*starts, *parts, *ends))}
    }}"""


def check_crowded(target, seeds):
    functions = [crowded_function(f"f{seed}", random.Random(seed)) for seed in seeds]
    words, floats = np.arange(4, 64, 3, dtype=np.uint32), np.arange(20, dtype=np.float32)
    calls = [Call(f"f{seed}", words, floats, n) for seed in seeds for n in (0, 3, 4)]
    source, twin = "\n".join(["int touch(int);", *functions]), {"touch": lambda x: x * 3 + 1}
    check_execution(
        source, target, calls, file="f.c", support=SUPPORT, externals=twin, vectorize="never"
    )


def test_crowded_loops_and_calls(target):
    check_crowded(target, range(4))
