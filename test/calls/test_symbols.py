"""Aliases, weak references, constructors, visibility and thread-local storage, once linked."""

import subprocess
from pathlib import Path

import pytest
from harness import Call, check_execution, check_stages, lacks, platform_of
from programs import INPUTS, assembly_of, failure_of

from vdialects.cli.cc.main import main as vdcc
from vdialects.toolchain.tools import run_tool

SYMBOLS = (INPUTS / "symbols.c").read_text()
LIBRARY = """
_Thread_local int depth = 5;
static __thread long calls[SIZE];
extern __thread int level;
int visit(void) { return ++depth * 100 + ++calls[SIZE - 1] * 10 + ++level; }
int replaced(void) { return 1; }
int setting = 1;
__attribute__((visibility("hidden"))) int own(void) { return 1; }
__attribute__((visibility("protected"))) int kept(void) { return 1; }
int sees(void) { return replaced() * 1000 + setting * 100 + own() * 10 + kept(); }
int (*address(void))(void) { return replaced; }
int puts(const char *);
__attribute__((destructor(200))) static void last(void) { puts("last"); }
__attribute__((destructor)) static void sooner(void) { puts("sooner"); }
"""
MAIN = """
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
__thread int level = 2;
#ifdef LOADS
int setting = 2;
int replaced(void) { return 2; }
int own(void) { return 2; }
int kept(void) { return 2; }
#define FIND(name) dlsym(dlopen("./library.so", RTLD_NOW), #name)
#else
int visit(void), sees(void), replaced(void), (*address(void))(void);
#define FIND(name) (void *)name
#endif
static int call(void *function) { return ((int (*)(void))function)(); }
static void *start(void *unused) { return printf("%d ", call(FIND(visit))), unused; }
int main(void) {
  pthread_t thread;
  start(0), start(0), pthread_create(&thread, 0, start, 0), pthread_join(thread, 0);
  printf("%d %d\\n", call(FIND(sees)), ((void *(*)(void))FIND(address))() == (void *)replaced);
}
"""
BARE_THREADS = """
static char blocks[2][64] __attribute__((aligned(8))), *current;
void *__aeabi_read_tp(void) { return current; }
int count(void);
static int in(int thread) { return current = blocks[thread], count(); }
int test(void) { return in(0) != 11 || in(0) != 22 || in(1) != 11 || in(0) != 33; }
"""
HOSTED = pytest.mark.parametrize("target", ["sve", "rvv", "avx2"])


@pytest.mark.scalar
def test_symbols_in_a_program(target, tmp_path):
    assert failure_of(SYMBOLS, "", target, tmp_path) == 0


def test_symbols_in_the_interpreter():
    source = SYMBOLS.replace("% 256", "% 1")
    check_stages(source, "sve", [Call("test")], file="test.c")
    check_execution(source, "sve", [Call("test")], file="test.c")


def printed(target, folder, assembly, *links):
    """Runs what each of `links` adds to clang's command, and then the program."""
    platform = platform_of(target)
    if platform.needs_bochs:
        pytest.skip("Bochs runs no operating system")
    clang = [*platform.clang(), "-fuse-ld=lld"]
    libc = Path(run_tool([*clang, "-print-file-name=libc.so.6"], folder).strip())
    if not libc.is_absolute():
        lacks(f"libc.so.6 for {platform.triple} is not installed")
    (folder / "ours.s").write_text(assembly)
    (folder / "main.c").write_text(MAIN)
    for flags in links:
        run_tool([*clang, *flags.split()], folder)
    emulator = platform.command(next(iter(platform.runners)))
    command = [*emulator, *["-L", libc.resolve().parents[1]] * bool(emulator), "./a.out"]
    return subprocess.run(command, cwd=folder, capture_output=True, check=True, text=True).stdout


@HOSTED
def test_a_library_that_is_loaded_late(target, tmp_path):
    """Its thread-local variables are too large for the room that the loader sets aside."""
    assembly = assembly_of(LIBRARY, target, defines=["SIZE=100000"], pic=True, interposable=True)
    links = ("-shared ours.s -o library.so", "-DLOADS -rdynamic main.c")
    assert printed(target, tmp_path, assembly, *links) == "613 724 613 2211 1\nsooner\nlast\n"


@HOSTED
@pytest.mark.parametrize(("link", "pic"), [("-pie", False), ("-fno-pie -no-pie", True)])
def test_an_executable(target, link, pic, tmp_path):
    assembly = assembly_of(LIBRARY, target, defines=["SIZE=1"], pic=pic)
    output = printed(target, tmp_path, assembly, f"{link} main.c ours.s")
    assert output == "613 724 613 1111 1\nsooner\nlast\n"


def test_threads_on_bare_metal(tmp_path):
    source = "__thread int a; static __thread short b; int count(void) { return ++a * 10 + ++b; }"
    assert failure_of(source, BARE_THREADS, "mve", tmp_path) == 0


@pytest.mark.parametrize(
    ("flags", "is_inlined", "is_dynamic"),
    [
        ("", True, False),
        ("-fPIC", False, True),
        ("-fPIC -fvisibility=hidden", True, True),
        ("-fPIC -fno-semantic-interposition", True, True),
    ],
)
def test_the_flags_of_vdcc(flags, is_inlined, is_dynamic, tmp_path):
    source = "__thread int x; int one(void) { return 1; } int f(void) { return one() + x; }"
    (tmp_path / "x.c").write_text(source)
    words = ["--target=x86_64-linux-gnu", *flags.split(), "-S", str(tmp_path / "x.c")]
    assert vdcc([*words, "-o", str(tmp_path / "x.s")]) == 0
    assembly = (tmp_path / "x.s").read_text()
    assert ("call one" not in assembly, "@TLSGD" in assembly) == (is_inlined, is_dynamic)
