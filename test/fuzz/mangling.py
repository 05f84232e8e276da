"""Hypothesis strategies for damaged source files and command lines."""

import re
from functools import cache
from pathlib import Path

from hypothesis import strategies as st

from vdialects import api

ROOT = Path(__file__).parents[2]
_TOKEN = re.compile(r"""\s*(?:"[^"\n]*"|[%@^#!]?[\w.$]+|->|\S)""")
_NUMBERS = "0 1 -1 3 7 64 255 4096 2147483648 -9223372036854775809 0x7fffffffffffffff 1e999 0.5"
_EXTRA = {
    ".c": r"""
    ## # ... \ ' " /* */ // ? : { } ( ) [ ] , ; = * & . -> ++ sizeof _Alignof _Generic _Alignas
    _Static_assert typedef struct union enum static extern inline const volatile void _Bool _Complex
    unsigned long goto case default switch break return __attribute__ __VA_ARGS__ __VA_OPT__ _Pragma
    defined __has_include __LINE__ __typeof__ asm L'\xfffff' '' '\u0' "\777" u8"" 0x 1.e 09 1ull 0b2
    """,
    ".mlir": """
    ? * < > { } ( ) [ ] : , = -> " i0 i1 i7 i128 si8 f16 f80 index none ^bb0 @f %0#1 %0:2 dense
    vector<0xi8> vector<[3]xi1> memref<*xf32> memref<0xi8> tensor<4xf32> !vloop.ptr<1> p32 nxv4i1
    mask else carry unit true loc(unknown) {} () ""
    """,
}
_DIRECTIVES = "define undef if ifdef elif else endif include line pragma error"
_PREPROCESSOR = """\
#include <limits.h>
#define JOIN(a, b) a ## b
#define TEXT(x) #x
#define CALL(f, ...) f(0 __VA_OPT__(,) __VA_ARGS__)
#if defined(JOIN) && (INT_MAX >> 3) % 7 > -1u ? 'a' / 2 : __has_include("x.h")
#line 40 "other.c"
#elif !JOIN(1, 0)
#error no
#else
_Pragma("pack(push, 2)") struct s { char c; int JOIN(i, 1) : 3; } g = {.c = TEXT(a "b")[1]};
#endif
#pragma pack(pop)
static int sum(int a, int b) { return a + b + __LINE__; }
int f(int *x) {
  int s = 0;
#pragma omp simd safelen(4) reduction(+ : s)
  for (int i = 0; i < 4; i++) s += CALL(sum, x[i]);
  return s;
}
"""
_LONGEST_SEED = 1500


def _short_pieces(text, start):
    """The top-level definitions, each after whatever comes before the first."""
    head, *pieces = re.split(rf"\n(?={start})", "\n" + re.sub(r"//.*", "", text))
    return [head + "\n" + piece for piece in pieces if len(head + piece) < _LONGEST_SEED]


@cache
def seeds(language):
    """Pairs of a text and its target."""
    if language == "stages":
        found = {}
        for target, file in zip(api.TARGET_NAMES, ("dot.mlir", "gain.c") * 3):
            options = api.Options(target, optimize="size")

            def keep(stage, module, target=target):
                found[api.print_module(module), target] = None

            api.compile_source((ROOT / "examples" / file).read_text(), file, options, keep)
        return list(found)
    if language == "preprocessor":
        return [(_PREPROCESSOR, "sve")]
    start = r"func\.func|module" if language == "mlir" else r"\w[^\n;=]*\) \{"
    files = sorted((*ROOT.glob(f"examples/*.{language}"), *ROOT.glob(f"test/**/*.{language}")))
    parts = (part for file in files for part in file.read_text().split("// -----"))
    texts = [piece for part in parts for piece in _short_pieces(part, start)]
    return [(text, api.TARGET_NAMES[k % len(api.TARGET_NAMES)]) for k, text in enumerate(texts)]


def ending_of(language):
    return ".mlir" if language in ("mlir", "stages") else ".c"


def _looks(token):
    word = token.strip()
    return "number" if word[:1].isdigit() else "name" if word[:1].isalpha() else word[:1]


@st.composite
def sources(draw, language):
    """A valid file with a few of its tokens or lines changed, and a target."""
    # Hypothesis would favor the first seeds and tokens, where little happens.
    random = draw(st.randoms(use_true_random=True))
    text, target = random.choice(seeds(language))
    tokens, ending = _TOKEN.findall(text), ending_of(language)
    foreign = _TOKEN.findall(random.choice(seeds(language))[0])
    for _ in range(random.choice((1, 1, 1, 2, 4))):
        at, edit = random.randrange(len(tokens)), random.randrange(12)
        alike = [it for it in tokens + foreign if _looks(it) == _looks(tokens[at])]
        numbers = [k for k, token in enumerate(tokens) if _looks(token) == "number"] or [at]
        if edit < 4:
            tokens[at] = random.choice(alike)
        elif edit < 6:
            tokens[random.choice(numbers)] = " " + random.choice(_NUMBERS.split())
        elif edit == 6:
            tokens[at : at + random.randint(1, 4)] = [""]
        elif edit < 9:
            tokens[at : at + random.randint(0, 1)] = [" " + random.choice(_EXTRA[ending].split())]
        elif edit == 9:
            directive = f"\n#{random.choice(_DIRECTIVES.split())} " * (ending == ".c")
            tokens.insert(at, directive or draw(st.text(max_size=3)))
        else:
            lines = "".join(tokens).split("\n")
            line = random.choice(lines) if edit == 10 else lines.pop(random.randrange(len(lines)))
            lines.insert(random.randint(0, len(lines)), line * random.randint(0, 1))
            tokens = _TOKEN.findall("\n".join(lines)) or [""]
    return "".join(tokens), target


_WORDS = f"{_NUMBERS} nan inf null true [ ] , : .. x n = * + - u8 f32 i1 zeros ramp random .npy in"
values = st.one_of(
    st.lists(st.sampled_from(_WORDS.split()), min_size=1, max_size=6).map("".join),
    st.text(st.characters(exclude_characters="\0/", exclude_categories=["Cs"]), max_size=8),
)
"""What someone might type for a value. None is a path that leads out of the current folder."""
