"""`vdc compile` as a user meets it: its files, its messages and its exit status."""

import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from harness import Call, check_program, platform_of, reference_of
from xdsl.xdsl_opt_main import xDSLOptMain

from vdialects import api
from vdialects.cli.main import main
from vdialects.interpreter import Interpreter
from vdialects.transforms.importing.importer import Import
from vdialects.transforms.vectorize.vectorize import Vectorize

ROOT = Path(__file__).parents[2]
SAXPY = (ROOT / "examples" / "saxpy.mlir").read_text()
IMPORT = ("--target", "sve", "--stop-after", "import")


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def vdc(capsys):
    """Compiles `source` as in.mlir, and gives the status, standard output and standard error."""

    def vdc(source, *flags, file="in.mlir"):
        if source is not None:
            Path(file).write_bytes(source.encode() if isinstance(source, str) else source)
        try:
            status = main(["compile", file, *(flags or IMPORT)])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return vdc


def start(*words, **streams):
    command = [sys.executable, "-B", "-m", "vdialects.cli", "compile", *words]
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    return subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, **streams)


def test_error_shows_its_line_with_a_caret(vdc):
    assert vdc("func.func @f(%x: i32) {\n\t%y = arith.addi %x, %z : i32\n\treturn\n}") == (
        1,
        "",
        "in.mlir:2:22: error: %z is not defined\n"
        "\t%y = arith.addi %x, %z : i32\n"
        "\t                    ^\n",
    )


def in_function(line):
    return f"func.func @f(%m: memref<4xf32>, %i: index) {{\n{line}\nreturn\n}}"


BAD_SOURCES = {
    "stray character": ("\n\u00a0", "2:1: error: unexpected character '\\xa0' (U+00A0)"),
    "unclosed string": ('"' + "long" * 20, "1:1: error: this string is not closed"),
    "huge constant": (
        "\nmemref.global @g : memref<99999999999xi8> = dense<1>",
        "2:1: error: this constant is over the limit",
    ),
    "no operation": ("\n  }", "2:3"),
    "cut short": ("func.func @f() {\n", "2:1"),
    "unknown op": (in_function("%x = foo.bar %i"), "2:6: error: the op foo.bar is not"),
    "named linalg op": (in_function("linalg.pack"), "2:1: error: the op linalg.pack is not"),
    "wrong type": (in_function("%x = arith.addf %i, %i : f32"), "2:17"),
    "verifier": (in_function("%x = memref.alloc() : memref<?xf32>"), "2:1: error: invalid"),
    "bare exception": (in_function("%x = memref.load %m[] : memref<4xf32>"), "2:1: error: inv"),
    "assertion": (in_function("linalg.add ins(%i : index) outs(%i : index)"), "2:1"),
    "affine map": (in_function("%x = affine.load %m[%i mod 0] : memref<4xf32>"), "2:1"),
    "dominance": (in_function("%x = arith.addi %x, %i : index"), "2:1: error: arith.addi uses"),
    "no terminator": ("\nfunc.func @f(%x: i8) {}", "2:1"),
    "defined twice": ("func.func private @f()\nfunc.func private @f()", "2:1: error: @f is"),
    "nested deeply": ("\n#a = " + "[" * 100_000, "2:"),
    "not UTF-8": (b"\n// caf\xe9", "2:7: error: the byte 0xe9 is not UTF-8"),
    "bytecode": (b"ML\xefR\x0b", "1:1: error: this is MLIR bytecode"),
}


@pytest.mark.parametrize("name", BAD_SOURCES)
def test_bad_source_is_located_and_leaves_the_output_alone(vdc, name):
    source, where = BAD_SOURCES[name]
    Path("out.s").write_text("old")
    status, _, errors = vdc(source, "--target", "sve", "-o", "out.s")
    assert status == 1
    assert errors.startswith(f"in.mlir:{where}")
    assert len(errors.splitlines()) == 3 and len(errors) < 600
    assert Path("out.s").read_text() == "old"
    assert sorted(os.listdir()) == ["in.mlir", "out.s"]


def test_control_characters_do_not_reach_the_terminal(vdc):
    status, _, errors = vdc("\x1b[2J")
    assert status == 1 and "\x1b" not in errors


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encodings_and_line_ends(vdc, encoding, newline):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    assert vdc(saved(SAXPY)) == (0, vdc(SAXPY)[1], "")
    broken = SAXPY.replace("%xi :", "%oops :")
    assert vdc(saved(broken)) == (1, "", vdc(broken)[2])


def test_file_of_comments_is_an_empty_module(vdc):
    status, output, _ = vdc("// nothing yet\n")
    assert status == 0 and output.startswith("builtin.module")


def test_deep_nesting_compiles(vdc):
    text = "func.func @f(%c: i1) {" + "scf.if %c {} else {" * 1000 + "}" * 1000 + "return }"
    status, output, _ = vdc(text)
    assert (status, output.count("vloop.if")) == (0, 1000)


@pytest.mark.parametrize(
    "flags",
    [
        ("--target", "z80"),
        ("-o", "out.s"),
        ("--target", "sve", "--stop-after", "lunch"),
        ("--target", "sve", "--vectorize", "sometimes"),
        ("--target", "sve", "--fast"),
    ],
)
def test_wrong_command_line(vdc, flags):
    status, output, errors = vdc(SAXPY, *flags)
    assert (status, output) == (2, "") and "error:" in errors


def test_unusable_files(vdc):
    missing = "vdc: error: cannot read in.mlir: No such file or directory\n"
    assert vdc(None) == (1, "", missing)
    assert "cannot read .: Is a directory" in vdc(None, file=".")[2]
    assert "cannot write no/out.s" in vdc(SAXPY, *IMPORT, "-o", "no/out.s")[2]
    assert "cannot write /dev/full: No space" in vdc(SAXPY, *IMPORT, "-o", "/dev/full")[2]
    assert "overwrite the input" in vdc(SAXPY, *IMPORT, "-o", "./in.mlir")[2]
    assert Path("in.mlir").read_text() == SAXPY


def test_output_keeps_its_link_and_its_mode(vdc):
    Path("real.s").touch(0o600)
    Path("link.s").symlink_to("real.s")
    assert vdc(SAXPY, *IMPORT, "-o", "link.s") == (0, "", "")
    assert Path("real.s").read_text() == vdc(SAXPY)[1]
    assert Path("real.s").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("failure", "status"), [(KeyboardInterrupt, 130), (OSError(28, "No"), 1)])
def test_failure_while_writing_leaves_the_old_output(vdc, monkeypatch, failure, status):
    def fail(*_):
        raise failure

    Path("out.s").write_text("old")
    monkeypatch.setattr(os, "replace", fail)
    assert vdc(SAXPY, *IMPORT, "-o", "out.s")[0] == status
    assert Path("out.s").read_text() == "old"
    assert sorted(os.listdir()) == ["in.mlir", "out.s"]


def test_a_write_that_runs_out_of_room_leaves_the_old_output():
    Path("in.mlir").write_text(SAXPY), Path("out.s").write_text("old")
    cap = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100, 100))
    process = start("in.mlir", *IMPORT, "-o", "out.s", preexec_fn=cap)
    assert b"cannot write out.s: File too large" in process.communicate()[1]
    assert (Path("out.s").read_text(), sorted(os.listdir())) == ("old", ["in.mlir", "out.s"])


def test_standard_input_and_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    process = start("-", *IMPORT, stdin=subprocess.PIPE, stdout=writer)
    os.close(writer)
    assert (process.communicate(SAXPY.encode())[1], process.returncode) == (b"", 141)


def test_interrupt_is_quiet():
    os.mkfifo("slow.mlir")
    # A suite that runs as a background job would otherwise pass on that it ignores the signal.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = start("slow.mlir", *IMPORT, preexec_fn=listen)
    with open("slow.mlir", "w"):  # This returns once vdc has opened the other end.
        process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_internal_error_owns_up_and_names_the_stage(vdc, monkeypatch):
    monkeypatch.delenv("VD_TRACEBACK", raising=False)
    monkeypatch.setattr(Import, "run_on_module", lambda *_: 1 // 0)
    status, _, errors = vdc(SAXPY)
    assert status == 70 and "Traceback" not in errors
    assert "internal error in the stage 'import'" in errors and "a bug in vdc" in errors
    reproducer = Path(re.search(r"the file (\S+),", errors)[1]).read_text()
    assert reproducer.startswith(SAXPY) and "// From: vdc compile in.mlir" in reproducer


def test_the_reproducer_for_a_pass_makes_that_pass_fail_alone(vdc, monkeypatch):
    def fail(self, function, target):
        assert self.optimize == "speed" or function.sym_name.data != "f", "planted"

    monkeypatch.setattr(Vectorize, "run", fail)
    Path("k.h").write_text("int f(int x) { return x; }")
    status, _, errors = vdc('#include "k.h"', "-t", "rvv", "--optimize=size", file="in.c")
    assert status == 70 and "stage 'vectorize': AssertionError: planted" in errors
    path = re.search(r"the file (\S+),", errors)[1]
    spec = re.search(r"// RUN: xdsl-opt %s -p '(vd-vectorize.*)'", Path(path).read_text())[1]
    os.remove("k.h")
    with pytest.raises(AssertionError, match="planted"):
        xDSLOptMain(args=[path, "-p", spec]).run()


def test_verification_after_each_stage_catches_a_broken_pass(vdc, monkeypatch):
    def move_first_op_down(self, module, target):
        block = module.ops.first.body.block
        block.insert_op_before(block.detach_op(block.first_op), block.last_op)

    monkeypatch.setattr(Import, "run_on_module", move_first_op_down)
    monkeypatch.setenv("VD_VERIFY", "1")
    status, _, errors = vdc(SAXPY)
    assert status == 70 and "'import': it left invalid IR" in errors


def test_print_after_shows_what_stop_after_writes(vdc):
    _, output, errors = vdc(SAXPY, *IMPORT, "--print-after", "import")
    assert errors == f"// After import\n{output}"


def test_saved_ir_belongs_to_its_target(vdc):
    status, _, errors = vdc(vdc(SAXPY)[1], "--target", "rvv")
    assert status == 1 and "made for the target sve" in errors


@pytest.mark.parametrize(
    ("flag", "wanted"),
    [("--fp-contract", "[contract]"), ("--reassociate", "[reassoc]"), ("--fast-math", "nnan")],
)
def test_floating_point_flags(vdc, flag, wanted):
    assert wanted in vdc(SAXPY, *IMPORT, flag)[1]


def test_function_keeps_what_it_reaches(vdc):
    source = """
    memref.global @used : memref<i8> = dense<1>
    memref.global @unused : memref<i8> = dense<1>
    func.func @other(%h: f80) { return }
    func.func @helper() { %g = memref.get_global @used : memref<i8> return }
    func.func @wanted() { call @helper() : () -> () return }"""
    status, output, _ = vdc(source, *IMPORT, "--function", "wanted")
    kept = [name for name in ("used", "unused", "other", "helper") if f"@{name}" in output]
    assert (status, kept) == (0, ["used", "helper"])
    assert "it defines other, helper, wanted" in vdc(source, *IMPORT, "--function", "nope")[2]


def test_c_flags(vdc):
    Path("headers").mkdir()
    Path("headers/color.h").write_text("enum color { RED };")
    source = """#include <color.h>
    int wanted(void) { return BASE + FLAG + sizeof(enum color); }
    int other(void) { return 0; }"""
    flags = (*IMPORT, "-Iheaders", "-D", "BASE=100", "-DFLAG", "--function", "wanted")
    for more, value in (((), 105), (("-fshort-enums",), 102)):
        status, output, _ = vdc(source, *flags, *more, file="in.c")
        assert status == 0 and "@other" not in output
        module = api.read_source(output, "out.mlir", api.Options("sve"))
        assert Interpreter(module).call("wanted") == [value]


def test_error_in_a_header_quotes_the_header(vdc):
    Path("bad.h").write_text("\nint x = @;")
    status, _, errors = vdc('#include "bad.h"', file="in.c")
    assert status == 1 and errors.startswith("bad.h:2:9: error:")
    assert errors.endswith("\nint x = @;\n        ^\n")


def test_other_language(vdc):
    assert vdc("int x;", file="in.cpp") == (
        1,
        "",
        "vdc: error: in.cpp is neither C (.c) nor MLIR (.mlir)\n",
    )


def test_ir_saved_after_any_stage_compiles_to_code_that_runs(vdc, target):
    status, assembly, printed = vdc(SAXPY, "--target", target, "--print-after", "all")
    saved = re.split(r"(?m)^// After .*\n", printed)[1:]
    assert (status, len(saved)) == (0, len(api.STAGE_NAMES))
    assemblies = {assembly}
    for text in set(saved):
        status, resumed, errors = vdc(text, "--target", target)
        assert (status, errors) == (0, "")
        assemblies.add(resumed)
    ramps = [np.arange(n, dtype=np.float32) for n in (0, 3, 301)]
    reference = reference_of(SAXPY, target, [Call("saxpy", 2.5, x, x + 1) for x in ramps])
    for assembly in assemblies:
        check_program(platform_of(target), {"code.s": assembly}, reference)


def test_compiling_does_not_load_numpy():
    program = (
        "import sys; from vdialects.cli.main import main;"
        "sys.exit(main(sys.argv[1:]) or 'numpy' in sys.modules)"
    )
    command = [sys.executable, "-c", program, "compile", "examples/saxpy.mlir", "-t", "sve"]
    assert subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL).returncode == 0
