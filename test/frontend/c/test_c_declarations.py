"""What clang cannot be the reference for, and what is declared but never used."""

import pytest
from c_support import read, run, text_of

from vdialects import api
from vdialects.diagnostics import CompileError


def test_a_range_evaluates_its_initializer_once():
    source = """int f(void) {
      int calls = 0, a[4] = {[0 ... 2] = 7 + ++calls, [0] = 0};
      return a[0] + 10 * a[1] + 100 * a[2] + 1000 * a[3] + 10000 * calls; }"""
    assert run(source) == 10880


def test_a_designator_into_a_flexible_array_makes_room_for_its_whole_element():
    source = "struct { int n; struct { int x, y; } items[]; } list = {.items[2].x = 9};"
    (made,) = read(source).ops
    assert made.size.value.data == 4 + 3 * 8


@pytest.mark.parametrize(
    ("declaration", "use"),
    [
        ("typedef char lacking[sizeof(_BitInt(7))];", "sizeof(lacking)"),
        ("extern char lacking[sizeof(_BitInt(7))];", "*lacking"),
        ("static char lacking[sizeof(_BitInt(7))];", "*lacking"),
        ("enum { lacking = sizeof(_BitInt(7)) };", "lacking"),
        ("struct s { char a[sizeof(_BitInt(7))]; };", "sizeof(struct s)"),
        ("static inline int lacking(int a __attribute__((odd))) { return a; }", "lacking(1)"),
    ],
)
def test_what_we_lack_is_an_error_only_where_it_is_used(declaration, use):
    assert run(declaration + "int f(void) { return 7; }") == 7
    with pytest.raises(CompileError, match="not supported"):
        read(f"{declaration} int f(void) {{ return {use}; }}")


def test_strict_c_may_use_the_gnu_keywords_as_names():
    assert run("int f(void) { int asm = 3, typeof = 4; return asm + typeof; }") == 7


def test_glibc_may_define_the_interchange_floats():
    assert (
        run("typedef float _Float32; int f(void) { return sizeof(_Float32) + sizeof(_Float64); }")
        == 12
    )


def test_attributes_stand_anywhere():
    source = """
        #define A __attribute__((unused))
        A static A int A *A const A (A *A p)[1] A, A q A = 1;
        enum A e { ONE A = 1 } A;
        struct A s { A int A x : 2 A, y A; } A;
        [[gnu::noinline]] A int f(A int a A, int b [[maybe_unused]] [A 1]) {
          A int c = sizeof(A int A *A);
          here: A;
          switch (a) { case 1: c++; __attribute__((fallthrough)); default: [[likely]] c++; }
          return c; }"""
    assert run(source, 1, 0) == 10


@pytest.mark.parametrize("options", [{"std": "gnu89"}, {"permissive": True}])
def test_old_habits_are_warnings_where_they_are_allowed(options):
    source = "f(a) { if (a) return; return outside(a); }"
    result = api.compile_source(source, "old.c", api.Options("rvv", **options))
    assert "call\toutside" in result.assembly.replace(" ", "\t")
    assert [it.location.column for it in result.warnings] == [15, 30]


def test_a_parameter_may_define_a_tag_for_the_body():
    source = "int f(struct s { int a; } *p, enum { TWO = 2 } e) { struct s v = {TWO}; return v.a; }"
    assert run(source, 0, 0) == 2


def test_a_name_may_hold_universal_characters():
    assert run("int f(void) { int caf\\u00e9 = 3; return caf\u00e9; }") == 3


def test_a_volatile_bit_field_is_accessed_as_wide_as_its_type():
    source = "struct s { volatile unsigned a : 8, b : 8; }; void f(struct s *p) { p->b = 1; }"
    accesses = [line for line in text_of(source, "mve").splitlines() if "[volatile]" in line]
    assert len(accesses) == 2 and accesses[0].endswith("i32")


def test_constant_p_sees_locals_and_inlined_arguments():
    source = """
        static int known(int x) { return __builtin_constant_p(x + 1); }
        int f(int a) {
          int four = 4;
          enum { EARLY = __builtin_constant_p(four) };
          int effect = __builtin_constant_p(a++);
          return known(four) + 2 * known(a) + 4 * EARLY + 8 * effect + 16 * a; }"""
    assert run(source, 0) == 1


@pytest.mark.parametrize(
    ("definition", "call", "result"),
    [
        ("double floor(double x) { return 9; }", "floor(2.5)", 9),
        ("static int abs(int x) { return 9; }", "abs(-2)", 9),
        ("int abs(int x) { return 9; }", "abs(-2)", 2),
        ("__attribute__((weak)) double floor(double x) { return 9; }", "floor(2.5)", 2),
    ],
)
def test_a_definition_with_a_library_name(definition, call, result):
    assert run(f"{definition} int f(void) {{ return {call}; }}") == result


def test_a_function_has_the_alignment_that_it_asks_for():
    source = "void g(void) __attribute__((aligned(64))); int f(void) { return __alignof__(g); }"
    assert run(source) == 64


def test_an_old_style_function_ignores_further_arguments():
    assert run("g(a) { return a; } int f(void) { int n = 0; g(1, ++n); return g(n, 5.0); }") == 1


def test_a_copy_of_a_static_object_has_no_flexible_part():
    source = """
        const struct s { int n, tail[]; } one = {1, {2}};
        struct s two[2] = {one};
        int f(void) { return two[0].n + two[1].n; }"""
    assert run(source) == 1


def test_an_enum_named_first_is_the_next_of_its_name():
    source = """
        int g(void) { enum e { LOW = -1 } x = LOW; return x < 0; }
        int f(void) { enum e *p; enum e { ONE = 1 } y = ONE; p = &y; return g() + (*p - 2 > 0); }"""
    assert run(source) == 2


def test_a_name_may_be_only_a_suffix():
    assert run("int f(int _1) { int _2 = _1 + 1; return _2; }", 1) == 2
