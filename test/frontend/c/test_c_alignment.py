"""An object's low alignment follows it through every kind of expression."""

import re

import numpy as np
import pytest
from c_support import read, run
from harness import Call, check_execution

from vdialects import api
from vdialects.dialects.primitive import Primitive

TYPES = """
    typedef struct { float x, y; } Pair;
    struct __attribute__((packed)) Packed {
      char tag;
      float row[40], grid[2][40], cube[2][2][40];
      Pair pair, pairs[2][40];
      float _Complex z, zs[2][2];
      struct { float inner[2][2]; };
      float rest[];
    };
    #pragma pack(push, 1)
    struct Pushed { char tag; float grid[2][40]; };
    #pragma pack(pop)
    struct Partly { char tag; float grid[2][40] __attribute__((packed)); };
    typedef float Loose __attribute__((aligned(1)));
    typedef float LooseGrid[2][40] __attribute__((aligned(1)));
    typedef Pair LoosePair __attribute__((aligned(1)));
    extern float table[2][2] __attribute__((aligned(1)));
    static float first_of(LooseGrid grid) { return grid[0][0]; }
    static float second_of(Pair pair) { return pair.y; }
    static Pair pair_of(struct Packed *p) { return p->pair; }
"""
CHAIN = " ".join(f"i == {k} ? (float *)0 :" for k in range(1, 10))
READS = f"""
    p->grid[1][i]; p->cube[1][i & 1][i]; **p->grid; *(*(p->grid + 1) + i); i[1[p->grid]]
    (*&p->grid)[1][i]; (&p->grid[0])[1][i]; *&p->grid[1][i]; p->pairs[1][i].y; (*p->pairs + i)->y
    p->inner[1][1]; p->rest[i]; __imag__ p->z; __real__ p->zs[1][i & 1]; *&__imag__ p->zs[1][0]
    __imag__ (i, p->z); (i, p->pair).y; (i, p->grid)[1][i]; ((Pair)p->pair).y
    (i ? (float *)p : p->row)[i]; (i ? p->row : (float *)p)[i]; (i ? p->grid : 0)[0][0]
    (i ? (float (*)[40])p : p->grid)[1][i]; (i ? p->pair : p->pairs[1][0]).y
    (i ? (Pair *)p : &p->pair)->y; (i ? p->row : {CHAIN} (float *)p)[0]
    (p->pair = (Pair){{1, 2}}).y; (p->pairs[1][i] = p->pair = p->pairs[0][0]).y
    second_of(p->pair = p->pairs[0][i]); second_of((i, p->pair)); pair_of(p).y
    p->grid[1][i] += 1; p->grid[1][i]++; _Generic(i, default: p->grid)[1][i]
    ((struct Pushed *)p)->grid[1][i]; ((struct Partly *)p)->grid[1][i]; ((Loose *)p + i)[1]
    (*(LooseGrid *)p)[1][i]; first_of((void *)p); (i, *(LoosePair *)p).y; table[1][i & 1]
    (i ? (float *)p : (Loose *)p)[i]
"""
EXPRESSIONS = [
    *(each.strip() for each in re.split("[;\n]", READS) if each.strip()),
    "({ p->grid; })[1][i]",
    "({ p->pair; }).y",
    "({ __typeof__(&p->grid[1][0]) at = p->grid[1]; *++at; })",
    "({ float x; __builtin_memcpy(&x, p->grid[1], 4); x; })",
]


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_is_accessed_by_bytes(expression):
    module = read(f"{TYPES} float f(struct Packed *p, int i) {{ return {expression}; }}", "mve")
    ops = [op for op in module.walk() if op.name in ("vloop.load", "vloop.store")]
    assert {op.memory_bytes for op in ops if isinstance(op, Primitive)} == {1}


def test_typeof_gives_the_plain_type():
    source = f"""{TYPES} int f(struct Packed *p) {{
      struct {{ char tag; __typeof__(p->grid[0][0]) x; __typeof__(p->pair) pair; }} s;
      return sizeof s * 10 + _Alignof(p->pair);
    }}"""
    assert run(source, np.zeros(1)) == 161


LOOPS = """
    typedef struct { short x, y; } Pair;
    struct __attribute__((packed)) Sheet {
      char tag; int cell[2][37]; float real[2][37]; Pair pair[2][37];
    };
    void add(struct Sheet *s, int n) { for (int i = 0; i < n; i++) s->cell[0][i] += s->cell[1][i]; }
    void cast(struct Sheet *s, int n) { for (int i = 0; i < n; i++) s->real[1][i] = s->cell[1][i]; }
    void move(struct Sheet *s, int n) { for (int i = 0; i < n; i++) s->pair[0][i] = s->pair[1][i]; }
    void four(struct Sheet *s, int n) { for (int i = 0; i < 4; i++) s->cell[0][i] = s->cell[1][i]; }
    int total(struct Sheet *s, int n) {
      int sum = 0;
      for (int i = 0; i < n; i++) sum += (s->pair[0][i] = s->pair[1][i]).y;
      return sum;
    }"""
# QEMU lets these pass at any address.
NEED_ALIGNMENT = {
    "mve": r"\t(v(ld|st)(r[hwd]?\b|[24]\d\.(16|32)|m)|(ld|st)(rd|m))[^\n]*",
    "rvv": r"\t(v[ls]\w*e(16|32|64)\w*\.v|v[ls][ou]x\w+\.v|f?[ls][hwd]u?) [^\n]*",
}


def test_loops_give_the_same_results(target):
    sheet = (np.arange(1 + 24 * 37) * 7 % 61).astype(np.uint8)
    names = ("add", "cast", "move", "four", "total")
    calls = [Call(name, sheet, n) for name in names for n in (3, 37)]
    check_execution(LOOPS, target, calls, file="sheet.c", vectorize="always")


@pytest.mark.parametrize("vectorize", ["auto", "always"])
@pytest.mark.parametrize("target", NEED_ALIGNMENT)
def test_no_instruction_needs_alignment(target, vectorize):
    code = api.compile_source(LOOPS, "sheet.c", api.Options(target, vectorize=vectorize)).assembly
    found = (match[0] for match in re.finditer(NEED_ALIGNMENT[target], code))
    assert [line for line in found if not re.search(r"\bsp\b|\.L|\bpc\b", line)] == []
