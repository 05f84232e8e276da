"""Our frames under Linux's C library: with its unwinder, its guard pages and its `longjmp`."""

import re
from functools import cache
from pathlib import Path

import pytest
from harness import lacks, platform_of

from vdialects import api
from vdialects.toolchain.program import Program
from vdialects.toolchain.tools import run_tool

INPUTS = Path(__file__).parent / "inputs"
HOSTED = pytest.mark.parametrize("target", ["sve", "rvv", "avx2"])


def each(text, count):
    return "".join(text.replace("#", str(k)) for k in range(count))


# More values live across the call than there are registers to preserve them.
CROWD = each("long n# = p[#]; double x# = ((double *)p)[#]; ", 13)
DISPERSE = each("p[# + 1] = n#; ((double *)p)[# + 20] = x#; ", 13)
FRAMES = f"""
void use(void *);
void no_frame(long *p, long n) {{ *p = n; }}
void saves(long *p, long n) {{ {CROWD} use(p); {DISPERSE} }}
void two_ways_out(long *p, long n) {{ use(p); if (n > 5) use(p + n % 8); else p[1] = n; }}
void quick_path(long *p, long n) {{ if (n < 5) {{ *p = n; return; }} {CROWD} use(p); {DISPERSE} }}
void quick_paths(long *p, long n) {{ if (p[99] != n) {{ if (n > 5) use(p), ++*p; }} else *p = 0; }}
void medium(long *p, long n) {{ char a[3900]; use(a); }}
void just_large(long *p, long n) {{ char a[4100]; use(a); }}
void large(long *p, long n) {{ char a[20008]; {CROWD} use(a); {DISPERSE} }}
void large_leaf(long *p, long n) {{ volatile char a[20008]; a[0] = 1; a[n % 8] = 1; }}
void aligned(long *p, long n) {{ _Alignas(16384) char a[8]; use(a); }}
void variable(long *p, long n) {{ char a[n]; {CROWD} use(a); {DISPERSE} }}
void allocates(long *p, long n) {{ for (int i = 0; i < 2; i++) use(__builtin_alloca(n / 2 + 1)); }}
void variadic(long *p, long n, ...) {{ __builtin_va_list a; __builtin_va_start(a, n); use(&a); }}
void indirect(long *p, long n) {{ void (*volatile f)(void *) = use; f(p); p[1] = n; f(p); }}
void variable_twice(long *p, long n) {{
  char a[3900];
  for (int i = 1; i < 3; i++) {{ char b[n / i % 4001 + 1]; use(b); }}
  use(a);
}}
"""
ALLOCA = """
func.func @memref(%p: !vloop.ptr, %n: index) {
  %a = memref.alloca(%n) {alignment = 64} : memref<?xi8>
  func.call @use(%a) : (memref<?xi8>) -> ()
  func.return
}
func.func private @use(memref<?xi8>)
"""
LOAD = """
  %k# = vloop.const # : index
  %at# = vloop.ptradd %p, %k# : !vloop.ptr
  %v# = svec.load %at# : vector<[16]xi8>
"""
STORE = "  svec.store %v#, %at#\n"
SCALABLE = f"""
func.func @spills(%p: !vloop.ptr, %n: index) {{
  {each(LOAD, 40)} vloop.call @use(%p) {each(STORE, 40)} func.return
}}
func.func @spills_and_grows(%p: !vloop.ptr, %n: index) {{
  %a = vloop.dynamic_alloca %n : !vloop.ptr
  {each(LOAD, 2)} vloop.call @use(%a) {each(STORE, 2)} func.return
}}
func.func @saves_vectors(%p: !vloop.ptr, %n: index, %v: vector<[16]xi8>) {{
  {each(LOAD, 30)} svec.store %v, %p {each(STORE, 30)} vloop.call @use(%p)
  func.return
}}
"""
TRAPS = {"sve": "brk 0", "rvv": ".4byte 0x00100073", "avx2": "int3"}


@cache
def frames(target):
    sources = {"frames.c": FRAMES, "alloca.mlir": ALLOCA}
    sources |= {"scalable.mlir": SCALABLE} if target != "avx2" else {}
    options = api.Options(target)
    return {
        name: api.compile_source(text, name, options).assembly for name, text in sources.items()
    }


def failures(target, main, assemblies, folder, *flags):
    """Links with the C library, and runs at the shortest vector length and at a long one."""
    platform = platform_of(target)
    if platform.needs_bochs:
        pytest.skip("Bochs runs no operating system")
    clang = [*platform.clang(), "-O1", "-fomit-frame-pointer", "-fno-vectorize", "-fno-builtin"]
    for library in ("libc.a", "libgcc_eh.a"):
        if "/" not in str(run_tool([*clang, f"-print-file-name={library}"], folder)):
            lacks(f"{library} for {platform.triple} is not installed")
    names = re.findall(r"\.globl (\w+)", "".join(assemblies.values()))
    files = {f"{name}.s": text for name, text in assemblies.items()} | {"main.c": main}
    for name, text in files.items():
        (folder / name).write_text(text)
    link = ["-static", "-fuse-ld=lld", f"-DFUNCTIONS={','.join(names)}", *flags, "-o", "program"]
    run_tool([*clang, *files, *link], folder)
    runners = [name for name in platform.runners if target == "avx2" or int(name.split()[0]) != 256]
    runs = (Program(platform, folder / "program").run(runner) for runner in runners)
    return [(run.failure, run.output) for run in runs if run.failure]


def with_traps(target, pattern=r"^$"):
    """Lines that match the pattern are left out."""

    def trapping(assembly):
        assembly = re.sub(pattern, "", assembly, flags=re.MULTILINE)
        assembly = re.sub(r"(movprfx .*)\n", r"\1;", assembly)
        return re.sub(r"^\t(1: )?(?=[a-z])", rf"\1{TRAPS[target]};", assembly, flags=re.MULTILINE)

    return {name: trapping(assembly) for name, assembly in frames(target).items()}


@HOSTED
def test_libgcc_unwinds_from_every_instruction(target, tmp_path):
    main = (INPUTS / "unwinding.c").read_text()
    assert not failures(target, main, with_traps(target), tmp_path)


@pytest.mark.parametrize(
    ("target", "directive"), [("sve", "escape"), ("sve", "offset d9"), ("rvv", "offset fs1")]
)
def test_a_missing_directive_is_noticed(target, directive, tmp_path):
    main = (INPUTS / "unwinding.c").read_text()
    assert failures(target, main, with_traps(target, rf"\.cfi_{directive}\b.*"), tmp_path)


@HOSTED
def test_no_frame_passes_the_guard_page(target, tmp_path):
    main = (INPUTS / "stack_overflow.c").read_text()
    assert not failures(target, main, frames(target), tmp_path)


# On the usual path each `n` dies where `m` is born, so the two could share a spill slot.
JUMPS = f"""
int _setjmp(void *), mark(void *) __attribute__((returns_twice));
void fail(void), use(void *), keep(long);
extern long buffer[];
#define SPILLS(name, set) long name(long *p) {{ \\
  {each("long n# = p[#]; ", 20)} \\
  if (set(buffer)) return {each("n# * # + ", 20)} 0; \\
  {each("long m# = n#; ", 20)} \\
  for (int i = 0; i < p[3]; i++) {{ {each("m# ^= p[# + 1]; ", 20)} use(p); }} \\
  fail(); \\
  return {each("m# + ", 20)} 0; }}
SPILLS(spills, _setjmp)
SPILLS(spills_by_attribute, mark)
void last_call(long n) {{ if (_setjmp(buffer)) keep(n); else fail(); }}
static void attempt(long *steps) {{ if (!_setjmp(buffer)) ++*steps, fail(), ++*steps; }}
long not_inlined(void) {{ long steps = 0; attempt(&steps); return steps; }}
long in_memory(long *restrict p) {{
  volatile long steps = 0;
  *p = 0;
  if (_setjmp(buffer)) return 10 * steps + *p;
  steps = 1, *p = 1, fail(), steps = 2, *p = 2;
  return 0;
}}
"""
JUMPING = """
#include <setjmp.h>
jmp_buf buffer;
long spills(long *), spills_by_attribute(long *), not_inlined(void), in_memory(long *), kept;
void last_call(long);
void use(void *p) {}
void keep(long n) { kept = n; }
void fail(void) {
  volatile long junk[32];
  for (int i = 0; i < 32; i++) junk[i] = -1;
  longjmp(buffer, 1);
}
int main(void) {
  long numbers[21], sum = 0;
  for (int i = 0; i < 21; i++) numbers[i] = i, sum += i < 20 ? i * i : 0;
  last_call(7);
  return (spills(numbers) != sum) | (spills_by_attribute(numbers) != sum) << 1 | (kept != 7) << 2
    | (not_inlined() != 1) << 3 | (in_memory(numbers) != 11) << 4;
}
"""


@HOSTED
def test_longjmp_finds_the_frame_as_it_was(target, tmp_path):
    assembly = api.compile_source(JUMPS, "jumps.c", api.Options(target)).assembly
    assembly = re.sub(r"\bmark\b", "_setjmp", assembly)
    assert not failures(target, JUMPING, {"jumps": assembly}, tmp_path)


def test_c_callers_get_what_the_x86_abi_promises(tmp_path):
    source = """
    __attribute__((section(".fast"))) char before = 1, table[16] = {2};
    long zero(void);
    double first();
    double pass(double x) { zero(); return first(1, x); }"""
    main = """
    #include <stdarg.h>
    extern char table[16];
    char *volatile address = table;
    long zero(void) { return 0; }
    double pass(double);
    double first(int n, ...) { va_list rest; va_start(rest, n); return va_arg(rest, double); }
    int main(void) { return (long)address % 16 || pass(2.5) != 2.5; }"""
    assembly = api.compile_source(source, "x.c", api.Options("avx2")).assembly
    assert not failures("avx2", main, {"x": assembly}, tmp_path)
