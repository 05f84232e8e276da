"""Object files, headers, rules for Make, line tables and sections."""

import os
import re
from pathlib import Path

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
