import pytest
from c_support import DIALECTS, read, run, text_of

from vdialects.diagnostics import CompileError, Location, location_of
from vdialects.frontend.c.options import COptions
from vdialects.frontend.c.preprocess.directives import Preprocessor


def expand(text, defines=()):
    tokens = Preprocessor(COptions(DIALECTS["sve"], defines=defines)).run(text.encode(), "test.c")
    return " ".join(token.value for token in tokens)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#define S(f) f + 0.5f \"f\" 'f'\nS(2)", "2 + 0.5f \"f\" 'f'"),
        ("#define A A B\n#define B A\nA", "A A"),
        ("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"),
        ("#define F(x) [x]\nF + F\n(1) F((1, 2))", "F + [ 1 ] [ ( 1 , 2 ) ]"),
        ("#define F (x)\nF", "( x )"),
        ("#define N 4\n#define S(x) #x\n#define X(x) S(x)\nS(N) X(N)", '"N" "4"'),
        ('#define S(x) #x\nS(  a  +/**/b"\\n" )', r'"a + b\"\\n\""'),
        ("#define C(a, b, c) a##b##c\nC(1,2,3) C(,4,5) C(6,,7) C(,,) C(<,<,=)", "123 45 67 <<="),
        ("#define N 1\n#define N1 yes\n#define C(a, b) a##b\nC(N, 1)", "yes"),
        ("#define V(a, ...) a(__VA_ARGS__) #__VA_ARGS__\nV(f, 1, 2)", 'f ( 1 , 2 ) "1, 2"'),
        ("#define V(a, r...) f(a, ## r)\nV(1) V(1, 2)", "f ( 1 ) f ( 1 , 2 )"),
        ("#define V(...) f(0 __VA_OPT__(,) __VA_ARGS__)\nV() V(1)", "f ( 0 ) f ( 0 , 1 )"),
        ("#define E\n#define L (\n#define F(x) x\n#define I(x) x\nF E (1) I(F E (2))", "F ( 1 ) 2"),
        ("#def\\\nine A 1 \\\n + 2 // c \\\n 3\nA __LINE__", "1 + 2 5"),
        ('#line 40 "other.c"\n__LINE__ __FILE__ __COUNTER__ __COUNTER__', '40 "other.c" 0 1'),
        ("#define F(x) x\nF(\n#if 0\n1\n#else\n2\n#endif\n)", "2"),
        ("#if 0\n#if 1/0\n#error don't\n#endif\n#elif 1\na\n#elif 1/0\n#else\nb\n#endif", "a"),
        ("#define A 1\n#undef A\n#ifndef A\nA\n#endif\n#", "A"),
        ('#define A 1\n#pragma push_macro("A")\n#undef A\nA\n#pragma pop_macro("A")\nA', "A 1"),
        (
            "#define P(x) _Pragma(#x)\n#define W 4\nP(omp simd safelen(W)) x",
            "#omp simd safelen ( 4 ) x",
        ),
        ("/* a\n */ # /* b */ define A /* c\n */ 1\nA", "1"),
    ],
)
def test_expansion(text, expected):
    assert expand(text) == expected


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("-1 < 0u", False),
        ("1 << 40 > 0 && -7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4", True),
        ("(1 ? -1 : 0u) > 0", True),
        ("1 || 1 / 0", True),
        ("2 + 3 * 4 == 14 && (1 | 2 ^ 3 & 4) == 3 && ~0 == -1", True),
        ("defined __GNUC__ && defined(__STDC__) && !defined NOTHING && NOTHING == 0", True),
        ("'M' == 77 && '\\377' == 255", True),
        ('__has_include(<stdint.h>) && !__has_include("none.h")', True),
        ("__has_attribute(packed) && __has_builtin(__builtin_clz)", True),
        ("__has_attribute(naked) || __has_builtin(__builtin_arm_ssat)", False),
        ("defined __ARM_FEATURE_MVE || defined __ARM_NEON || defined __clang__", False),
    ],
)
def test_condition(condition, holds):
    assert expand(f"#if {condition}\nyes\n#endif") == "yes" * holds


def test_defines_of_the_command_line():
    assert expand("A B C F(2)", ["A", "B=x = y", "C=", "F(n)=n*n"]) == "1 x = y 2 * 2"


def test_includes_search_the_own_folder_and_then_the_path(tmp_path):
    for name, text in {
        "my code/near.h": "#pragma once\nenum { NEAR = 1 };",
        "first/near.h": "#error the includer's folder comes first",
        "first/far.h": "#include_next <far.h>\nenum { FAR = 20 };",
        "second/far.h": "enum { NEXT = 300 };",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    source = """
        #include "near.h"
        #include "../my code/near.h"
        #define HEADER <far.h>
        #include HEADER
        int f(void) { return NEAR + FAR + NEXT; }"""
    folders = [tmp_path / "first", tmp_path / "second"]
    assert run(source, name=tmp_path / "my code/f.c", include_dirs=folders) == 321


def test_an_error_in_a_header_names_the_header(tmp_path):
    (tmp_path / "bad.h").write_text("\nstatic int g(void) { return missing; }")
    with pytest.raises(CompileError) as caught:
        read('#include "bad.h"\nint f(void) { return g(); }', name=tmp_path / "f.c")
    assert caught.value.location == Location(str(tmp_path / "bad.h"), 2, 29)


def test_a_header_that_includes_itself_is_an_error(tmp_path):
    (tmp_path / "again.h").write_text('#include "again.h"')
    with pytest.raises(CompileError, match="include itself"):
        read('#include "again.h"', name=tmp_path / "f.c")


def test_ops_are_located_where_their_macro_or_intrinsic_is_used():
    source = """#include <arm_acle.h>
#define EACH(i, n) \\
  for (int i = 0; i < n; i++)
void f(int *a, int n) {
  EACH(i, n)
    a[i] = __clz(a[i]);
}"""
    lines = {op.name: location_of(op) for op in read(source).walk()}
    assert lines["vloop.loop"] == Location("test.c", 5, 3)
    assert lines["vloop.ctlz"] == Location("test.c", 6, 12)


PLAIN = "// caf\xe9\n#define TWICE(x) \\\n  (2 * x)\nint f(int a) {\n  return TWICE(a);\n}\n"


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("latin-1"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.replace("\n", "\r").encode(),
        PLAIN.replace("  ", "\t").encode(),
        PLAIN.replace("\n", " \n").encode(),
        PLAIN.rstrip().encode(),
    ],
    ids=["mark", "latin-1", "utf-16", "crlf", "cr", "tabs", "trailing spaces", "no last newline"],
)
def test_the_way_a_file_is_saved_changes_nothing(data):
    assert text_of(data) == text_of(PLAIN)


def test_a_latin_1_string_keeps_its_bytes():
    assert run(b'int f(void) { return "\xe9"[0] + 1000 * sizeof "\xe9"; }') == 2233
