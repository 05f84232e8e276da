"""`vdcc` under a C compiler's command lines, and as the compiler of build systems."""

import io
import os
import sys
from functools import partial
from pathlib import Path

import commands
import pytest
from commands import run, tool, vdc_output
from harness import lacks, platform_of

from vdialects.cli.cc import flags
from vdialects.cli.cc.machines import machine_of
from vdialects.cli.cc.main import main
from vdialects.cli.cc.settings import options_of
from vdialects.transforms.target.host import host_supports

vdcc = partial(commands.vdc, main=main)
MAIN = "int main(void) { return 0; }"
native = pytest.mark.skipif(not host_supports("avx2"), reason="this is no x86 machine with AVX2")


def output(*words):
    done = vdcc(*words)
    assert (done.status, done.errors) == (0, "")
    return done.output


def options(line):
    request = flags.parse(["--target=avx2", *line.split()])
    return options_of(request, machine_of(request.triple, request.machine_flags))


@pytest.fixture
def installed(scratch):
    """Writes `vdcc` under some name, as pip would."""

    def install(name="vdcc"):
        text = f"#!{sys.executable}\nfrom vdialects.cli.cc.main import main\nexit(main())"
        (path := Path(scratch(f"bin/{name}", text))).chmod(0o755)
        return path.resolve()

    return install


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("-O3 -Wall -pipe -fno-strict-aliasing", {"vectorize": "auto", "fp_contract": False}),
        ("-O2 -O0", {"vectorize": "never", "undefines": ["__OPTIMIZE__"]}),
        ("-Os -g", {"optimize": "size", "debug": True}),
        ("-Ofast", {"fast_math": True}),
        ("-ffast-math -fno-fast-math", {"fast_math": False, "reassociate": False}),
        ("-ffast-math -fno-finite-math-only", {"fast_math": False, "reassociate": True}),
        ("-ffast-math -fsigned-zeros", {"fast_math": False, "reassociate": False}),
        ("-ffp-contract=off -ffast-math", {"fast_math": False, "fp_contract": False}),
        ("-ffp-contract=fast", {"fp_contract": True, "reassociate": False}),
        ("-fsignaling-nans -fno-rounding-math", {"rounding_math": True}),
        ("-fwrapv -fno-wrapv -fshort-enums", {"wrapv": False, "short_enums": True}),
        ("-fno-pic -DA -DF(x)=x -UF -Wp,-DB=2", {"defines": ["A", "B=2"], "undefines": ["F"]}),
        ("-std=iso9899:1999 -fno-builtin-abs", {"std": "c99", "no_builtins": ["abs"]}),
        ("-march=znver4", {"target": "avx512", "tune": "znver4"}),
        ("-march=x86-64-v3 -mtune=tigerlake", {"target": "avx2", "tune": "icelake-server"}),
        ("-march=x86-64-v4 -mno-avx512f -mtune=generic", {"target": "avx2", "tune": None}),
        ("-mavx2 -mavx512f", {"target": "avx2"}),
        (
            "-target arm64-linux -mcpu=neoverse-v2",
            {"features": ("sve2", "i8mm", "bf16"), "tune": "neoverse-v2"},
        ),
        ("--target=sve -march=armv8.4-a+sve+i8mm -mtune=neoverse-v2", {"features": ("i8mm",)}),
        ("-march=cascadelake -mavx512vbmi", {"features": ("avx512vnni", "avx512vbmi")}),
        ("-march=tigerlake -mno-avx512vnni -mno-avx512vbmi2", {"features": ("avx512vbmi",)}),
        ("-march=sapphirerapids -mno-avx512f", {"target": "avx2", "features": ("avxvnni",)}),
        ("-march=x86-64-v4 -mavxvnni -mtune=znver4", {"features": (), "cpu": None}),
        ("--target=rvv -march=rv64gcv_zvbb_zvfbfwma", {"features": ("zvbb", "zvfbfwma")}),
        ("--target sve -march=armv9-a+nosve2", {"target": "sve", "features": ()}),
        ("--target=sve -msve-vector-bits=256", {"vector_bits": 256}),
        ("--target=riscv64-linux-gnu -march=rv64gcv_zbb", {"target": "rvv", "features": ("zbb",)}),
        ("--target=aarch64-linux-gnu", {"target": "neon"}),
        ("--target=sve -march=armv8.2-a+sve", {"features": ("nodotprod",)}),
        ("--target=neon -march=armv8.4-a", {"target": "neon", "features": ("dotprod",)}),
        (
            "--target=neon -mcpu=neoverse-n1+nofp16",
            {"target": "neon", "features": ("dotprod",), "tune": "neoverse-n1"},
        ),
        ("--target=sve -march=armv9-a+nosve", {"target": "neon", "features": ("dotprod", "fp16")}),
        (
            "--target=arm-none-eabi -mcpu=cortex-m85 -mthumb",
            {"target": "mve", "tune": "cortex-m85"},
        ),
    ],
)
def test_what_flags_come_to(line, expected):
    assert {name: getattr(options(line), name) for name in expected} == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-fwrap", "unknown flag -fwrap; did you mean '-fwrapv'?"),
        ("-ftrapv", "-ftrapv is not supported"),
        ("-fstack-protector-strong", "adds no run-time checks"),
        ("-fpack-struct", "-fpack-struct is not supported"),
        ("-m32", "-m32 is not supported for x86_64-linux-gnu"),
        ("-mno-avx2", "-mno-avx2 is not supported"),
        ("-march=x86-64", "the code needs AVX2"),
        ("--target=sve -march=armv8-a+nosimd", "the code needs Armv8-A with floats and Neon"),
        ("--target=rvv -march=rv64gc", "the code needs RV64GCV"),
        ("--target=mve -mfloat-abi=soft", "-mfloat-abi=soft is not supported"),
        ("--target=mve -fPIC", "-fPIC is not supported"),
        ("--target=x86_64-w64-mingw32", "there is no target for"),
        ("-std=c23", "the standard 'c23' is not supported"),
        ("-x c++", "-x takes one of"),
        ("other.cpp", "other.cpp is not C"),
        ("-I", "-I needs a value"),
        ("-", "standard input needs -x or -E"),
        ("k.c -o both.o", "-o names one output"),
        ("-o k.c", "would overwrite the input k.c"),
        ("@loop", "passes the limit of 200"),
        ("@missing", "cannot read missing"),
    ],
)
def test_refusals(scratch, line, message):
    scratch("loop", "@loop")
    done = vdcc("--target=avx2", "-c", scratch("k.c", MAIN), *line.split())
    assert done.status == 1 and done.errors.startswith("vdcc: error: ") and message in done.errors
    assert sorted(os.listdir()) == ["k.c", "loop"]


def test_it_gives_the_assembly_that_vdc_and_xdsl_opt_give(scratch, target):
    scratch("first.h", "#define SCALE (BY + '\\xff')")
    source = "#ifndef __GNUC__\nlong f(int x) { return (long)(x + 1) * SCALE; }\n#endif"
    words = [scratch("k.c", source), "--target", target, "-fwrapv", "-fsigned-char", "-DBY=1"]
    words += ["-include", "first.h", "-UBY", "-DBY=7", "-U__GNUC__"]
    assembly = output("-S", "-o", "-", *words)
    assert "f:" in assembly and assembly == vdc_output("compile", *words)
    if target == "sve":
        reading = 'wrapv=true signed_char=true force_include="first.h" undefine="__GNUC__"'
        front = f'c{{target=sve {reading} define="BY=7"}}'
        assert run("xdsl-opt", "k.c", "-f", front, "-p", "vd-compile", "-t", "vd-asm") == assembly


def test_flags_that_change_the_ir(scratch):
    source = "float sqrtf(float); float f(float x) { return sqrtf(x) + (1.0f / 3); }"
    compiled = partial(output, "--target=sve", "-S", "-o", "-", scratch("k.c", source))
    assert "sqrtf" not in compiled() and "fdiv" not in compiled()
    assert "fsqrt" not in compiled("-fno-builtin") and "sqrtf" in compiled("-fmath-errno")
    assert "fdiv" in compiled("-frounding-math")


def test_preprocessed_text_keeps_its_tokens_and_places(scratch):
    scratch("system/empty.h", "#define MINUS -\n")
    source = '#include <empty.h>\nint x = -MINUS 1;\n_Pragma("pack(1)") int y =' + "\n" * 20 + " z;"
    words = ("--target=sve", "-E", "-isystem", "system", scratch("k.c", source))
    assert output(*words, "-P").split("\n") == [
        *("int x = - - 1;", "#pragma pack ( 1 )", " " * 19 + "int y =", " z;", "")
    ]
    assert output(*words).startswith('# 1 "k.c"\n# 1 "system/empty.h" 1 3\n# 2 "k.c" 2\nint x')
    output(*words, "-o", "k.i")
    assert vdcc("--target=sve", "-c", "k.i").errors.startswith("k.c:23:2: error: 'z'")


def test_macros_and_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"#define F(a, ...) a  + 1")))
    lines = output("--target=sve", "-dM", "-E", "-pthread", "-fPIC", "-").splitlines()
    assert {"#define F(a,...) a + 1", "#define _REENTRANT 1", "#define __PIC__ 2"} <= set(lines)


def test_rules_for_make(scratch):
    scratch("own.h", "#warning old"), scratch("system/lib.h", ""), scratch("out/keep", "")
    source = scratch(
        "k.c", '#include "own.h"\n#include <lib.h>\n#ifdef G\n#include "new.h"\n#endif'
    )
    rule = partial(output, "--target=sve", "-w", "-isystem", "system", source)
    assert rule("-M").replace("\\", "").split() == ["k.o:", "k.c", "own.h", "system/lib.h"]
    assert rule("-MM", "-MG", "-DG", "-MTx").split()[::2] == ["x:", "k.c", "own.h", "new.h"]
    rule("-MMD", "-MP", "-S", "-o", "out/k.s")
    assert Path("out/k.d").read_text() == "out/k.s: \\\n  k.c \\\n  own.h\n\nown.h:\n"
    assert vdcc("--target=sve", "-fsyntax-only", "own.h") == (
        0,
        "",
        "own.h:1:2: warning: #warning old\n",
    )
    assert vdcc("--target=sve", "-fsyntax-only", "-Werror", "own.h").status == 1


@pytest.mark.parametrize(
    ("line", "severity"),
    [
        ("", "error"),
        ("-fpermissive", "warning"),
        ("-std=c89 -Werror", "error"),
        ("-std=c89 -Werror -Wno-error=implicit", "warning"),
        ("-Werror -Wno-implicit-function-declaration", None),
        ("-w -Werror=implicit-function-declaration", "error"),
    ],
)
def test_a_warning_has_the_level_that_is_asked_for(scratch, line, severity):
    source = scratch("k.c", "int f(void) { return g(); }")
    done = vdcc("--target=sve", "-fsyntax-only", source, *line.split())
    assert done.status == (severity == "error")
    assert f" {severity}: " in done.errors if severity else not done.errors


def test_wrapping_and_the_sign_of_char_hold_in_vector_code(scratch, target):
    source = """void f(int *restrict y, const char *x, int n) {
        for (int i = 0; i < n; i++) y[i] = (2147483600 + i + x[i] > 2147483600) + x[i]; }"""
    sign = "-funsigned-char" if target.startswith("avx") else "-fsigned-char"
    platform_of(target)
    assert "equals" in vdc_output("check", scratch("k.c", source), "-t", target, "-fwrapv", sign)


@native
def test_every_kind_of_input_links(scratch):
    scratch("value.h", "#define VALUE 20"), scratch("bytes", "\3\0\0\0")
    stack = '\n.section .note.GNU-stack,"",@progbits\n'
    scratch("a.S", f'#include "value.h"\n# a note\n.globl a\na: movl $VALUE, %eax\nret{stack}')
    scratch("b.s", f'.data\n.globl b\nb: .incbin "bytes"{stack}')
    scratch("c.mlir", "func.func @c(%x: i32) -> i32 { return %x : i32 }")
    scratch("d.txt", "int d(void) { return 100; }")
    source = """#include <stdio.h>
        int a(void), c(int), d(void); extern int b;
        int main(void) { printf("%s %d", TEXT, a() + c(b) + d()); }"""
    output("-c", "-MMD", "a.S", "c.mlir")
    assert "value.h" in Path("a.d").read_text()
    run(tool("ar"), "rc", "libparts.a", "a.o")
    output("-shared", "-fPIC", "-x", "c", "d.txt", "-o", "libd.so.1")
    scratch("flags", """'-DTEXT="a b"' -L. -lparts -Wl,-rpath,$ORIGIN""")
    output(scratch("main.c", source), "b.s", "c.o", "libd.so.1", "@flags")
    assert run("./a.out") == "a b 123"


@native
def test_a_failure_leaves_every_file_as_it_was(scratch):
    scratch("k.o", "old"), scratch("k.d", "old"), scratch("program", "old")
    done = vdcc("-c", "-MD", scratch("k.c", "int x = y;"), scratch("good.c", "int main(void);"))
    assert done.status == 1 and Path("good.o").exists()
    before = sorted(os.listdir())
    assert vdcc("good.o", "-o", "program").status == 1
    assert {Path(it).read_text() for it in ("k.o", "k.d", "program")} == {"old"}
    assert sorted(os.listdir()) == before


@pytest.mark.parametrize("name", ["sve", "rvv"])
def test_a_name_with_a_triple_builds_for_it(scratch, installed, name):
    platform = platform_of(name)
    if not Path(f"/usr/{platform.triple}/lib/libc.a").exists():
        lacks(f"the C library for {name} is not installed")
    source = """#include <ctype.h>\n#include <stdio.h>
        int main(int n, char **words) { printf("%c %d", toupper(*words[1]), (char)-n); }"""
    script = scratch("map", "V1 { global: absent; };")
    words = ("-static", scratch("k.c", source), f"-Wl,--version-script,{script}")
    run(installed(f"{platform.triple}-vdcc"), *words)
    assert run(*platform.command("256 bits"), "./a.out", "q") == "Q 254"


@native
def test_queries():
    assert output("-dumpmachine", "--target=sve") == "aarch64-linux-gnu\n"
    assert output("--version").startswith("vdcc ") and "gcc version" in vdcc("-v").errors
    assert output("-print-sysroot", "--sysroot=/opt/root") == "/opt/root\n"
    assert Path(output("-print-file-name=include").strip(), "stddef.h").exists()
    assert Path(output("-print-file-name=libc.so").strip()).exists()


@native
def test_cmake_takes_it_for_a_c11_compiler(scratch, installed):
    scratch(
        "CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.16)
        project(it C)
        message(STATUS "${CMAKE_SIZEOF_VOID_P} ${CMAKE_C_LIBRARY_ARCHITECTURE}.")
        add_executable(it k.c)
        target_compile_features(it PRIVATE c_std_11)""",
    )
    scratch("k.c", MAIN)
    said = run(tool("cmake"), "-B", "build", f"-DCMAKE_C_COMPILER={installed()}")
    assert "ABI info - done" in said and "-- 8 x86_64-linux-gnu." in said
    run(tool("cmake"), "--build", "build")
    run("build/it")


@native
def test_a_configure_script_gets_true_answers(scratch, installed):
    scratch(
        "configure.ac",
        """AC_INIT([it], [1])
AC_DEFUN([AC_CHECK_INCLUDES_DEFAULT])
AC_PROG_CC
AC_CHECK_DECL([strlen], [], [], [#include <stdio.h>])
AC_CHECK_HEADER([sys/mman.h], [], [], [-])""",
    )
    run(tool("autoconf"))
    said = run("./configure", f"CC={installed()}")
    for answer in ("GNU C... yes", "cross compiling... no", "declared... no", "mman.h... yes"):
        assert answer in said
