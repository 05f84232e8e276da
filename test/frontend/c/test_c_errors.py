"""What is wrong or unsupported gets an error that says so, at the place that `@` marks."""

import random
import re
from pathlib import Path

import pytest
from c_support import read, run

from vdialects.diagnostics import CompileError, Location

PAIR = "struct p { int x, y; }; "
UNSUPPORTED = [
    ("void f(_BitInt(7) *x) { @x[1] = 0; }", "_BitInt"),
    ("int @x __attribute__((mode(OI)));", "the mode 'OI' of 'int'"),
    ("int @x __attribute__((vector_size(12)));", "a vector of 12 bytes"),
    ("__int128 @x __attribute__((vector_size(32)));", "a vector of '__int128'"),
    ("typedef int v __attribute__((ext_vector_type(4))); void f(v *a) { *a = @a[0]; }", "ext_vec"),
    ("void g(int *); static int x __attribute__((@cleanup(g))); int *p = &x;", "'cleanup'"),
    ("typedef struct { int x; } t __attribute__((odd)); t @x;", "'odd' on a typedef"),
    ('#@pragma clang section text=".fast"', "#pragma clang section"),
    ("#@pragma pack(3)", "#pragma pack"),
    ("void f(void) { void @g(void) {} }", "a function inside a function"),
    ("void *f(void) { return @__builtin_return_address(1); }", "level 0"),
    ('__attribute__((@target("no-sse"))) void f(void) {}', "'target'"),
]
WRONG = [
    ('void @f(void) __attribute__((alias("g")));', "'g' is not defined in this file"),
    ('extern int @x __attribute__((alias("x")));', "an alias of itself"),
    ('__attribute__((@visibility("secret"))) int x;', "takes one of default"),
    ("#@pragma GCC visibility pop", "takes push"),
    ("__attribute__((@constructor(70000))) void f(void) {}", "a priority"),
    ("__thread int x; int *p = &@x;", "must be constant"),
    ("void f(void) { __thread int @x; }", "static or extern"),
    ("#include @<missing.h>", "cannot find the header 'missing.h'"),
    ("#@error no good", "#error no good"),
    ("#@if 1", "no #endif"),
    ("#@else", "without #if"),
    ("#if 1 @/ 0\n#endif", "division by zero"),
    ("#if @MISSING(1)\n#endif", "'MISSING' is not defined"),
    ("#@frobnicate", "unknown directive"),
    ("#define F(a) a\n@F(1, 2)", "takes 1 arguments, not 2"),
    ("#define F(a) a\n@F(1", "never closed"),
    ("#define C(a, b) a##b\n@C(+, x)", "pasting"),
    ("int x; @/* open", "never closed"),
    ('char *s = @"open;', "never closed"),
    ("int x = 1 @` 2;", "stray '`'"),
    ("int v __attribute__((vector_size(8))); int f(void) { return !@v; }", "expected a number"),
    ("int v __attribute__((vector_size(8))); void f(void) { @v * 0.5; }", "does not work on"),
    ("int v __attribute__((vector_size(8))); void f(void) { @(int)v; }", "cannot convert"),
    ("int f(double *p) { return @__builtin_add_overflow(1, 2, p); }", "cannot be stored"),
    ("int x = @09;", "not a valid number"),
    ("int x = @99999999999999999999;", "does not fit"),
    ("void f(void) @{", "never closed"),
    ("int f(void) { return 1 @}", "expected ';' before '}'"),
    ("void f(int a) { a = a\n  @a = 2; }", "expected ';' before 'a'"),
    ("int f(void) { return +@; }", "expected an expression"),
    ("void f(@uint8_t *a) {}", "unknown type name 'uint8_t'"),
    ("void f(int n, const @size_t m) {}", "unknown type name 'size_t'"),
    ("void f(void) { @bool b; }", "unknown type name 'bool'"),
    ("@int32_t f(void) { return 0; }", "unknown type name 'int32_t'"),
    ("@short char x;", "no type"),
    ("int f(void) { return @g(); }", "'g' is not declared"),
    ("#define M (1 + missing)\nint f(void) { return @M; }", "'missing' is not declared"),
    ("#define M(x) (1 + x)\nint f(void) { return M(\n @missing); }", "'missing' is not declared"),
    ("void f(void) { int x; int @x; }", "defined twice"),
    ("void f(void) {} void @f(void) {}", "defined twice"),
    ("int x; float @x;", "was declared as 'int'"),
    ("static void @g(void); void f(void) { g(); }", "never defined"),
    ("int g(int); int f(void) { return @g(); }", "takes 1 arguments, not 0"),
    ("void f(const int *a) { *@a = 1; }", "const"),
    ("void f(int a) { @a + 1 = 2; }", "cannot be assigned"),
    ("int *f(int a) { return @a; }", "needs a cast"),
    ("float f(float a) { return @a % 2; }", "'%' does not work on 'float' and 'int'"),
    (PAIR + "int f(struct p *a) { return a->@z; }", "no member 'z'"),
    ("struct s; int f(struct s *a) { return @a->x; }", "incomplete"),
    ("int a[2] = {1, 2, @3};", "too many values"),
    ("void f(void) { struct { int n, tail[]; } x = {1, @{2}}; }", "flexible array member"),
    ("int a[] = {@[3 ... 2] = 1};", "empty"),
    ("char a[] = {@[0 ... 1 << 30] = 1};", "the limit of 1,048,576 elements"),
    ("int f(a) int @b; { return a; }", "declaration of a parameter"),
    ("int f(char); int @f(a) long a; { return a; }", "was declared as"),
    ("enum e { A }; @enum e { B };", "defined twice"),
    ("@enum e : char { A = 300 };", "does not hold"),
    ("union u { int i; }; int f(void) { return (@(union u)1.0).i; }", "no member of the type"),
    ("void f(int a) { @__auto_type *p = &a; }", "__auto_type"),
    ("int f(void) { return @__builtin_choose_expr(1, 2); }", "does not take these"),
    ("int f(int a) { return (@static int)a; }", "no part of a type"),
    ("int @struct s x;", "already has a type"),
    ("struct s { int a, @a; };", "defined twice"),
    ("struct s { int @tail[], n; };", "must be the last"),
    ("static @extern int x;", "already has a storage class"),
    ("int a, b; long x = &@a - &b;", "must be constant"),
    ("int a[1] = {1}, x = @a[0];", "must be constant"),
    ("int x = 1 @+", "at the end of the input"),
    ('char a[2] = @"abc";', "too long"),
    ("int g(void); int x = @g();", "must be constant"),
    ("int a[@0 - 1];", "negative"),
    ("void f(void) { @break; }", "break belongs"),
    ('void f(void) { int x @asm("r0"); }', "assembler name"),
    ('@asm("" : : "r"(1));', "has no operands"),
    ("typedef int row[2]; _Atomic row @x;", "cannot be atomic"),
    ("void f(int x) { @__atomic_load_n(x, 0); }", "needs a pointer"),
    ("void f(int *p) { @__atomic_load_n(p); }", "takes 2 arguments"),
    ("void f(const int *p) { @__atomic_store_n(p, 1, 0); }", "const"),
    ("void f(void) { @goto away; }", "'away' is not defined"),
    ("void f(int a) { switch (a) { case 1: @case 1:; } }", "twice"),
    ("void f(int a) { switch (a) { case 3: @case 1 ... 4:; } }", "twice"),
    ("void f(void) { void *to = @&&away; }", "'away' is not defined"),
    ("void f(void) { { __label__ a; a:; } @goto a; }", "'a' is not defined"),
    ("void *to = @&&away;", "belongs in a function"),
    ("void f(void *to) { @goto *to; }", "whose address is taken"),
    ("void f(int to) { a: @goto *to; }", "needs a pointer"),
    ("void f(int n) { goto in; { int a[n]; @in: a[0] = 1; } }", "variable-length array"),
    ("void @f(void) { goto in; sizeof(({ in: 1; })); }", "never evaluated"),
    ('@_Static_assert(sizeof(int) == 2, "why");', 'failed: "why"'),
    ("int f(void) { @return; }", "must return a value"),
]


@pytest.mark.parametrize(("marked", "message"), UNSUPPORTED + WRONG)
def test_error(marked, message):
    before = marked[: marked.index("@")]
    with pytest.raises(CompileError) as caught:
        read(marked.replace("@", ""))
    assert message in caught.value.message
    column = len(before) - before.rfind("\n")
    assert caught.value.location == Location("test.c", before.count("\n") + 1, column)


def test_what_is_not_emitted_may_hold_anything():
    source = """
        long double powl(long double, long double);
        typedef float wide __attribute__((vector_size(16)));
        extern _Thread_local int status;
        static inline void barrier(void) { __asm volatile("dsb 0xF" ::: "memory"); }
        static int sum(int n, ...) { back: goto back; }
        static int seven(void) { if (0) barrier(); return 7; }
        int f(void) { return seven(); }"""
    assert run(source) == 7


def test_function_skips_the_other_functions():
    source = 'void g(void) { asm("nop"); } static int f(void) { return 7; }'
    assert run(source, function="f") == 7
    with pytest.raises(CompileError, match="no function 'h'; it defines g, f"):
        read(source, function="h")


def test_damaged_programs_never_crash(seed=0, count=100):
    generator, refused = random.Random(seed), 0
    files = sorted((Path(__file__).parent / "kernels").glob("*.c"))
    for _ in range(count):
        text = generator.choice(files).read_text()
        words = list(re.finditer(r"\w+|[^\w\s]", text))
        word, other = generator.choice(words), generator.choice(words)[0]
        before = text[: word.start()]
        damaged = f"{before} {generator.choice(('', other, other))} {text[word.end() :]}"
        nearest = re.findall(r"^int (\w+)\(int a", before, re.MULTILINE) or [None]
        try:
            read(damaged, function=nearest[-1])
        except CompileError:
            refused += 1
    assert 0 < refused < count
