"""Object files, headers, rules for Make, line tables and sections."""

import os
import re
import resource
import sys
from pathlib import Path

import numpy as np
import pytest
from commands import EXAMPLES, run, tool, vdc, vdc_output
from harness import platform_of

PLACED = """\
int counter = 1, zeros[4];
const int table[] = {1, 2};
int *const where = &counter;
int next(void) {
  return counter++;
}
__attribute__((section(".fast"))) int other(int i) {
  return table[i] * zeros[i];
}
"""


def test_both_assemblers_keep_lines_and_sections(target, scratch):
    platform, name = platform_of(target), scratch('odd "name".c', PLACED)
    flags = ("-t", target, "-g", "-ffunction-sections", "-fdata-sections")
    vdc_output("compile", name, *flags, "-c", "-o", "clang.o")
    vdc_output("compile", name, *flags, "-o", "code.s")
    run(tool(*platform.gnu_names("as")), "--fatal-warnings", "code.s", "-o", "gnu.o")
    for file in ("clang.o", "gnu.o"):
        sections = dict(re.findall(r"\] (\S+) +(\w+)", run(tool("llvm-readelf"), "-SW", file)))
        assert {".text.next", ".fast", ".data.counter", ".rodata.table"} < sections.keys()
        assert ".data.rel.ro.where" in sections and sections[".bss.zeros"] == "NOBITS"
        run(tool("ld.lld"), "-e", "next", file, "-o", "linked")
        assert "No errors" in run(tool("llvm-dwarfdump"), "--verify", "linked")
        listing = run(tool("llvm-objdump"), "-dl", "linked")
        assert f"{name}:5\n" in listing and f"{name}:8\n" in listing
    plain = vdc_output("compile", name, "-t", target)
    assert _instructions(Path("code.s").read_text()) == _instructions(plain)


def _instructions(assembly):
    return re.findall(r"^\t[^.].*", assembly, re.MULTILINE)


def test_a_debugger_stops_at_a_source_line(scratch):
    scratch("k.c", PLACED), scratch("main.c", "int next(void); int main(void) { next(); }")
    vdc_output("compile", "k.c", "-t", "avx2", "-g", "-c")
    run(tool("gcc"), "main.c", "k.o", "-o", "program")
    shown = run(tool("gdb"), "-nx", "-batch", "-ex", "break k.c:5", "-ex", "list 5,5", "program")
    assert "file k.c, line 5." in shown and "return counter++;" in shown


def test_a_c_header_agrees_with_the_source(scratch):
    source = """#include <stddef.h>
    #include <stdint.h>
    struct point { float x; };
    typedef uint32_t word;
    static int hidden(void) { return 1; }
    word *first(const struct point *restrict p, const float rows[][4], size_t n, _Bool new,
                char *const *names, int (*visit)(int32_t, ...), word *words) { return words; }
    int nothing(void) { return hidden(); }"""
    vdc_output("compile", scratch("k.c", source), "-t", "avx2", "-o", "k.s", "--header", "k.h")
    header = Path("k.h").read_text()
    assert "uint32_t *first(const struct point *p," in header and "hidden" not in header
    strict = (tool("clang"), "-fsyntax-only", "-Wall", "-Werror")
    run(*strict, "-include", "k.h", "k.c")
    run(*strict, "-x", "c++", "k.h")


def test_a_header_for_mlir_gives_calls_that_work(scratch):
    source = """func.func @"a.b"(%int: memref<?xi16, strided<[?]>>, %k: index) -> (i16, index) {
      %v = memref.load %int[%k] : memref<?xi16, strided<[?]>>
      return %v, %k : i16, index
    }"""
    main = """#include "k.h"
    int main(void) {
      const int16_t x[] = {1, 2, 3, 4, -5};
      struct a_b_results r;
      a_b(&r, x, 3, 2, 2);
      return !(r.result0 == -5 && r.result1 == 2);
    }"""
    vdc_output("compile", scratch("k.mlir", source), "-t", "avx2", "-c", "--header", "k.h")
    run(tool("gcc"), "-Wall", "-Werror", scratch("main.c", main), "k.o", "-o", "program")
    run("./program")


def test_make_reads_the_rule_whatever_the_names(scratch):
    header = scratch("my dir/$(shell touch bad)#1:.h", "")
    scratch("k.c", f'#include <stdint.h>\n#include "{header}"\nint x;')
    vdc_output("compile", "k.c", "-t", "sve", "-o", "k.s", "-MD", "-MP")
    scratch("Makefile", "k.s:\n\t@echo again\n-include k.d\n")
    assert "again" not in run("make")
    assert "again" in run("make", "-W", header)
    os.remove(header)
    assert "again" in run("make") and not Path("bad").exists()


def test_a_name_that_would_be_a_recipe_is_refused(scratch):
    scratch("k.c", f'#include "{scratch("a;touch bad", "")}"')
    done = vdc("compile", "k.c", "-t", "sve", "-o", "k.s", "-MD")
    assert done.status == 1 and "a rule for Make cannot name 'a;touch bad'" in done.errors
    assert not Path("k.s").exists()


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("--header no/k.h", 1, "cannot write no/k.h"),
        ("--header /dev/full", 1, "No space left"),
        ("--header k.h", 1, "would overwrite the input k.h"),
        ("--header ./k.s", 1, "two outputs would go to"),
        ("-c --stop-after import", 2, "does not go with --stop-after"),
        ("-MD -o -", 2, "needs -o"),
    ],
)
def test_no_output_changes_unless_all_can(scratch, flags, status, message):
    scratch("k.c", '#include "k.h"'), scratch("k.h", "int x;"), scratch("k.s", "old")
    done = vdc("compile", "k.c", "-t", "sve", "-o", "k.s", *flags.split())
    assert done.status == status and message in done.errors
    assert (Path("k.s").read_text(), sorted(os.listdir())) == ("old", ["k.c", "k.h", "k.s"])


def test_gnu_tools_stand_in_for_llvm(scratch, monkeypatch, tmp_path):
    names = ("arm-none-eabi-gcc", "arm-none-eabi-as", "arm-none-eabi-ld", "qemu-system-arm")
    for name in (*names, "gcc", "as", "ld"):
        (tmp_path / name).symlink_to(tool(name))
    monkeypatch.setenv("PATH", str(tmp_path))
    for target in ("mve", "avx2"):
        report = vdc_output("check", EXAMPLES / "saxpy.mlir", "-t", target, "--trips", "9")
        assert "executed:" in report
    done = vdc("compile", EXAMPLES / "saxpy.mlir", "-t", "sve", "-c")
    assert done.errors == "vdc: error: neither clang nor aarch64-linux-gnu-as is installed\n"


@pytest.mark.parametrize(
    "flags",
    [
        ("-MT", "k.o k.d", "-MT$(OBJ)/k.o"),
        ("-MQ", "$(OBJ)/a b#\\ %.o", "-MT", "./plain", "-MQx=y"),
    ],
)
def test_targets_are_spelled_as_gcc_spells_them(scratch, flags):
    scratch("k.c", "int x;")
    vdc_output("compile", "k.c", "-t", "sve", "-o", "k.s", "-MFrule.d", *flags)
    rules = Path("rule.d").read_text(), run(tool("gcc"), "-MM", "k.c", *flags)
    ours, theirs = (sorted(rule.split(":")[0].split()) for rule in rules)
    assert ours == theirs


def test_headers_of_one_source_go_together(scratch):
    source = """func.func @both(%x: i32) -> (i32, i32) { return %x, %x : i32, i32 }
    func.func @same(%x: i32) -> i32 { return %x : i32 }"""
    scratch("k.mlir", source)
    for header, *only in (["same.h", "--function=same"], ["both.h", "--function=both"], ["all.h"]):
        vdc_output("compile", "k.mlir", "-t", "avx2", "--header", header, *only)
    includes = "".join(f'#include "{name}.h"\n' for name in ("same", "both", "all", "both"))
    main = "int f(void) { struct both_results r; both(&r, 1); return same(r.result1); }"
    for language in ("c", "c++"):
        run(
            tool("clang"), "-fsyntax-only", "-Werror", "-x", language, scratch("m", includes + main)
        )


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("compile k.c -t sve -o soft", "overwrite the input k.c"),
        ("compile k.c -t sve -o missing/../k.c", "overwrite the input k.c"),
        ("compile k.c -t sve -o k.s -MF hard", "overwrite the input k.h"),
        ("compile k.c -t sve -o k.s --header dangling", "two outputs"),
        ("explain k.c -t sve --html hard", "overwrite the input k.h"),
        ("run k.c x.npy --save .", "overwrite the input x.npy"),
        ("run k.c ones:1 --save linked", "overwrite the input k.h"),
    ],
)
def test_no_output_replaces_an_input(scratch, command, message):
    scratch("k.c", '#include "k.h"'), scratch("k.h", "void f(float *x) { *x *= 2; }")
    np.save("x.npy", np.float32([1]))
    os.mkdir("linked")
    for name, to in {"soft": "k.c", "dangling": "k.s", "linked/x.npy": "../k.h"}.items():
        os.symlink(to, name)
    os.link("k.h", "hard")

    def contents():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    before, done = contents(), vdc(*command.split())
    assert done.status == 1 and message in done.errors and contents() == before


def test_a_standard_stream_counts_as_its_file(scratch, monkeypatch):
    with open(scratch("k.mlir", "module {}")) as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        done = vdc("compile", "-", "-t", "sve", "-o", "k.mlir")
    assert "overwrite the input" in done.errors and Path("k.mlir").read_text() == "module {}"


@pytest.mark.parametrize(
    "source",
    ["int table[2000] = {1, [1999] = 2};", f'char text[] = "{"ab" * 2000}";'],
    ids=["the object file", "the assembly"],
)
def test_a_file_that_is_too_large_says_so(scratch, source):
    tool("clang", "as"), scratch("k.c", source), scratch("k.o", "old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2048, limits[1]))
    try:
        done = vdc("compile", "k.c", "-t", "avx2", "-c")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert done.status == 1 and "File too large" in done.errors
    assert (Path("k.o").read_text(), sorted(os.listdir())) == ("old", ["k.c", "k.o"])
