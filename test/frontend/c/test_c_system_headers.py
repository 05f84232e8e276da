"""The C library's own headers: finding them, reading them, and what is left of them."""

import re
from pathlib import Path

import pytest
from c_support import DIALECTS, read, run
from harness import lacks

from vdialects import api
from vdialects.compiling import c_options_of
from vdialects.frontend.c.options import COptions
from vdialects.frontend.c.preprocess.directives import Preprocessor
from vdialects.frontend.c.preprocess.system import has_library, library_folders
from vdialects.frontend.c.preprocess.unused import without_unused
from vdialects.frontend.c.tokens import spell
from vdialects.transforms.target.host import host_supports

NO_LIBRARY = str(Path(__file__).parent)
EVERYWHERE = """assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp
signal stdarg stddef stdio stdlib string tgmath time wchar wctype fcntl unistd sys/stat"""
ON_LINUX = "arpa/inet dirent error pthread sys/mman sys/select threads uchar"


def includes(names):
    return "".join(f"#include <{name}.h>\n" for name in names.split())


@pytest.fixture
def hosted(target):
    if not has_library(library_folders(c_options_of(api.Options(target)).dialect.triples, None)):
        lacks(f"the C library for {target} is not installed")
    return target


def test_the_librarys_headers_and_their_macros_compile(hosted):
    source = f"""{includes(EVERYWHERE)}#ifdef __linux__\n{includes(ON_LINUX)}#endif
        long f(int i, char *s, double d) {{
          struct stat status;
          char text[PATH_MAX];
          assert(i and s);
          snprintf(strcpy(text, s), i, "%" PRId64, INT64_C(1));
          return stat(text, &status) + isalpha(i) + toupper(*s) + errno + getc(stdin) + sqrt(d)
              + fpclassify(d) + open(s, O_RDONLY) + sizeof(jmp_buf) + sizeof(wint_t);
        }}"""
    defines = ["_GNU_SOURCE", "_FORTIFY_SOURCE=2"] * (hosted in ("avx2", "rvv"))
    options = api.Options(hosted, defines=defines, stop_after="import")
    result = api.compile_source(source, "k.c", options)
    assert not result.includes and any(it.endswith("/stdio.h") for it in result.system_includes)


def test_a_kernel_is_the_same_with_either_headers(hosted):
    source = f"""{includes("complex errno math stdint stdio stdlib string")}
        void f(float *restrict y, const float *x, const int16_t *k, float complex *restrict z) {{
          for (size_t i = 0; i < 1024; i++) {{
            uint32_t bits;
            memcpy(&bits, &x[i], sizeof bits);
            y[i] = isnan(x[i]) || isinf(x[i]) || signbit(x[i]) ? bits : sqrtf(x[i]) + abs(k[i]);
          }}
          *z = conjf(*z) + I * fmaxf(*x, M_PI) + isgreater(*x, HUGE_VALF) + isnormal(*x);
          putchar(atoi("1"));
        }}"""
    roots = (None, NO_LIBRARY)
    modules = [api.read_source(source, "k.c", api.Options(hosted, sysroot=it)) for it in roots]
    assert len(set(map(api.print_module, modules))) == 1


def kept(header, source):
    text = f'# 1 "system.h" 3\n{header}\n# 1 "k.c"\n{source}'
    tokens = without_unused(Preprocessor(COptions(DIALECTS["sve"])).run(text.encode(), "k.c"))
    return spell([it for it in tokens if it.source.is_system])


@pytest.mark.parametrize(
    ("declaration", "use"),
    [
        ("extern int f(int) __attribute__((pure));", "f"),
        ("char *f(void);", "f"),
        ("extern int (x);", "x"),
        ("extern const char *const names[2];", "names"),
        ("typedef void (*handler)(int);", "handler"),
        ("typedef long a; typedef a b; extern b f(void);", "f"),
        ("typedef struct tag name;", "struct tag"),
        ("struct __attribute__((packed)) outer { struct inner { int x; } y; };", "struct inner"),
        ("enum { A, B };", "B"),
        ("static inline int g(void) { return 1; } static int f(void) { return g(); }", "f"),
    ],
)
def test_a_system_declaration_stays_only_if_it_is_used(declaration, use):
    assert kept(declaration, use) == declaration
    assert kept(declaration, "other") == ""


@pytest.mark.parametrize(
    "declaration",
    [
        "int count;",
        "int (*hook)(void);",
        "extern int count = 1;",
        "extern int f(void), g(void);",
        "int f(void) { return 1; }",
        "extern inline int f(void) { return 1; }",
        "static void __attribute__((constructor)) f(void) { }",
        'extern int f(void) __attribute__((alias("g")));',
        '_Static_assert(sizeof(int) == 4, "");',
    ],
)
def test_one_that_may_do_more_than_declare_stays(declaration):
    assert kept(declaration, "other") == declaration


def test_a_declaration_after_a_body_for_inlining_exports_nothing():
    inline = "extern inline __attribute__((gnu_inline)) int g(void) { return 1; }"
    assert not list(read(f"{inline} extern int g(void);").ops)
    assert run(f"{inline} int g(void) {{ return 2; }} int f(void) {{ return g(); }}") == 2


def found(source, **options):
    options = c_options_of(api.Options("sve", **options))
    return spell(Preprocessor(options).run(source.encode(), "k.c"))


def test_the_order_of_the_search(scratch):
    folders = ("quote", "own", "system", "root/usr/include", "last")
    for folder in folders:
        onward = "#if __has_include_next(<it.h>)\n#include_next <it.h>\n#endif"
        scratch(f"{folder}/it.h", f"{folder.split('/')[0]}\n{onward}")
    options = {"quote_dirs": ["quote"], "system_dirs": ["system"], "last_dirs": ["last"]}
    options |= {"include_dirs": ["system/", "own", "./own"], "sysroot": "root"}
    assert found('#include "it.h"', **options) == "quote own system root last"
    assert found("#include <it.h>", **options, standard_includes=False) == "own system last"


@pytest.mark.parametrize("home", ["tools/aarch64-linux-gnu/libc", "elsewhere"])
def test_a_cross_toolchain_leads_to_its_sysroot(scratch, tmp_path, monkeypatch, home):
    """It is started only if its layout does not tell."""
    if Path("/usr/include/aarch64-linux-gnu").exists():
        pytest.skip("this machine has its own headers for AArch64")
    scratch(f"{home}/usr/include/stdio.h", "theirs")
    script = f"#!/bin/sh\n: > {tmp_path}/asked\necho {tmp_path}/elsewhere"
    Path(scratch("tools/bin/aarch64-linux-gnu-gcc", script)).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "tools/bin"))
    assert found("#include <stdio.h>") == "theirs"
    assert Path("asked").exists() == (home == "elsewhere")


def test_without_a_library_our_headers_stand_in():
    assert found("#include <errno.h>\nEDOM", sysroot=NO_LIBRARY) == "33"
    with pytest.raises(api.CompileError, match=r"k.c:1:10: .*'unistd.h'.*--sysroot"):
        found("#include <unistd.h>", sysroot=NO_LIBRARY)
    with pytest.raises(api.CompileError, match="the sysroot nowhere is no folder"):
        found("#include <stdio.h>", sysroot="nowhere")


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("// c\n#ifndef G\n#define G\na\n#endif /* c */\n", "a"),
        ("#ifndef G\n#define G\na\n#else\nb\n#endif", "a b"),
        ("#ifndef G\n#define G\na\n#endif\nb", "a b b"),
        ("#undef G\n#ifndef G\n#define G\na\n#endif", "a a"),
        ("#ifndef G\n#define G\na\n#endif\n#ifdef G\nb\n#endif", "a b b"),
        ("#if 0\n'/*' \"/*\" don't // /*\n/*\n#else\n*/\n#else\na\n#endif", "a a"),
    ],
)
def test_a_header_is_skipped_only_if_nothing_is_left_of_it(scratch, header, expected):
    scratch("it.h", header)
    assert found('#include "it.h"\n#include "it.h"') == expected


def test_only_a_call_declares_a_library_function():
    assert run("int f(int x) { return abs(x); }", -2) == 2
    with pytest.raises(api.CompileError, match="'strchr' is not declared"):
        read("void f(void) { (void)strchr; }")


@pytest.mark.parametrize(
    ("std", "source", "expected"),
    [
        ("c89", "int f(void) { int restrict = 1, inline = 2; return restrict + inline; }", 3),
        (
            "c99",
            'int f(void) { return sizeof "??=" + __STDC_VERSION__ + __STRICT_ANSI__; }',
            199904,
        ),
        ("gnu17", 'int f(void) { return sizeof "??=" + __STDC_VERSION__; }', 201714),
        ("gnu89", "inline int f(void) { return __GNUC_GNU_INLINE__; }", 1),
    ],
)
def test_standards(std, source, expected):
    assert run(source, std=std) == expected


def test_no_macro_promises_intrinsics(target):
    features = {"sve": ["sve2"], "rvv": ["zba", "zbb", "zvfh"]}.get(target, [])
    preprocessor = Preprocessor(c_options_of(api.Options(target, features=features)))
    preprocessor.run(b"", "k.c")
    promises = r"__(ARM_NEON|ARM_FEATURE_(SVE|MVE)|SSE|AVX|riscv_(v$|vector|v_))"
    assert not [name for name in preprocessor.macros if re.match(promises, name)]


@pytest.mark.skipif(not host_supports("avx2"), reason="this processor has no AVX2")
def test_cpuid_finds_what_this_processor_has():
    source = """#include <cpuid.h>
        int f(unsigned leaf) {
          unsigned a, b, c, d;
          return __get_cpuid_count(leaf, 0, &a, &b, &c, &d) && b & bit_AVX2;
        }"""
    library = api.load(source, "k.c", api.Options("avx2"))
    assert (library.f(7), library.f(0x7000)) == (1, 0)
