"""Narrow accesses give the same results when they are merged, also where their objects overlap."""

import random

import numpy as np
import pytest
from harness import Call, check_execution, check_stages

_TYPES = {"unsigned char": 1, "unsigned short": 2, "unsigned": 4}


def _group(chance, name):
    """Statements that would merge, but for a flaw now and then."""
    type, size = chance.choice([*_TYPES.items()])
    count, to, source = chance.choice((2, 2, 3, 4, 8)), chance.randrange(4), chance.randrange(4)
    places = [*range(count)]
    if chance.random() < 0.2:
        places[chance.randrange(count)] = chance.randrange(count + 1)
    stored = [f"(({type} *)d)[{to + n}]" for n in range(count)]
    loaded = [f"(({type} *)s)[{source + n}]" for n in places]
    shifts = [8 * size * n % 64 for n in places]
    match chance.randrange(4):
        case 0:
            reads = [f"{type} {name}_{n} = {it};" for n, it in enumerate(loaded)]
            return reads + [f"{it} = {name}_{n};" for n, it in enumerate(stored)]
        case 1:
            return [f"{it} = {chance.choice((0, 1, 200, -1))};" for it in stored]
        case 2:
            value = chance.choice(("v", "(long long)v", "(unsigned long long)(unsigned)v"))
            return [f"{it} = {value} >> {shift};" for it, shift in zip(stored, shifts)]
        case _:
            parts = (
                f"(unsigned long long){it} << {8 * size * n % 64}" for n, it in enumerate(loaded)
            )
            return [f"v = v * 3 + ({' | '.join(parts)});"]


def functions(seeds):
    texts, calls = [], []
    for seed in seeds:
        chance = random.Random(seed)
        lines = [line for n in range(4) for line in _group(chance, f"t{n}")]
        for stray in chance.sample(("v += ((char *)s)[3];", "((char *)s)[5] = v;", "d[1]++;"), 2):
            lines.insert(chance.randrange(len(lines)), stray)
        texts.append(f"""unsigned long long f{seed}(unsigned *d, int apart, unsigned long long v) {{
          unsigned *s = d + apart; {" ".join(lines)} return v;
        }}""")
        words = np.arange(1, 33, dtype=np.uint32) * np.uint32(0x9E3779B1)
        calls += [Call(f"f{seed}", words, apart, 0x8899AABBCCDDEEFF) for apart in (0, 1, 16)]
    return "\n".join(texts), calls


@pytest.mark.scalar
def test_random_groups(target):
    source, calls = functions(range(12))
    check_execution(source, target, calls, file="f.c", vectorize="never")


def test_a_copy_may_hold_fields_that_were_never_written():
    source = """struct s { short a, b; int c; long d; };
    __attribute__((noinline)) static void copy(struct s *to, struct s *from) { *to = *from; }
    int f(int x) { struct s one, two; one.b = x; copy(&two, &one); return two.b; }"""
    check_stages(source, "avx2", [Call("f", 7)], file="f.c")
