"""Every type and macro of the built-in headers, and each predefined macro, is the platform's.

Our front end works out some facts about each, and the platform's compiler must then assert them
against its C library's headers. Where clang and GCC disagree on bare metal, either will do.
"""

import os
import re
import struct
import subprocess
from pathlib import Path

import pytest
from harness import platform_of

import vdialects.frontend.c
from vdialects import api
from vdialects.frontend.c.options import COptions
from vdialects.frontend.c.preprocess.directives import Preprocessor
from vdialects.frontend.c.tokens import spell
from vdialects.toolchain.tools import find_any
from vdialects.transforms.target.registry import load_target

FOLDER = Path(vdialects.frontend.c.__file__).parent
HEADERS = sorted(
    {it.name for it in FOLDER.glob("*/*.h")}
    - {"arm_acle.h", "arm_sve.h", "cpuid.h", "iso646.h", "stdatomic.h"}
)
NO_LIBRARY = str(Path(__file__).parent)
"""A sysroot that leaves us to our own headers."""
INCLUDES = "".join(f"#include <{name}>\n" for name in HEADERS)
LIBRARIES = {
    "sve": "/usr/aarch64-linux-gnu/include",
    "neon": "/usr/aarch64-linux-gnu/include",
    "rvv": "/usr/riscv64-linux-gnu/include",
    "mve": "/usr/include/newlib",
}
TYPES = [
    *("_Bool", "char", "signed char", "unsigned char", "_Float16", "float", "double"),
    *(sign + name for name in ("short", "int", "long", "long long") for sign in ("", "unsigned ")),
    *("float _Complex", "void *"),
]
CASES = ", ".join(f"{type}: {number}" for number, type in enumerate(TYPES, 1))
PRELUDE = f"{INCLUDES}#define TYPE_OF(x) _Generic((x), {CASES}, default: 0)\n"

OUR_OWN = r"""
    __vdc_.* | __(VERSION|DATE|TIME(STAMP)?|(BASE_)?FILE(_NAME)?|LINE|COUNTER|INCLUDE_LEVEL)__
  | __STDC_NO_.* | __(PRI|SCN).* | __GNUC_(MINOR|PATCHLEVEL)__
  | _(SIZE|PTRDIFF|WCHAR)_T | _STDDEF_H | _GCC_LIMITS_H_ | __GNUC_VA_LIST  # guards
  | __(SCHAR|LONG_LONG)_WIDTH__ | __(WCHAR|WINT|SIG_ATOMIC)_MIN__ | __REGISTER_PREFIX__  # GCC's
  | __U?INT_FAST.*           # clang's differ from the C library's types, which are compared
  | __FLOAT_WORD_ORDER__ | __SIG_ATOMIC_TYPE__ | FLT16_TRUE_MIN | CMPLX[FL]?  # only GCC gets these
  | PRI.(LEAST)?(8|16)       # an argument is promoted, and the small newlib has no `hh`
"""
AS_NEWLIB_WAS_BUILT = r"SCN.(LEAST|FAST)?8 | MB_LEN_MAX | FE_.*"
BEYOND_C = r"""
    E(?!DOM|ILSEQ|RANGE|OF|XIT)[A-Z0-9]+  # POSIX's error numbers
  | (ARG|BC_.*|CHILD|COLL_WEIGHTS|EXPR_NEST|IOV|LINE|LINK|NAME|NGROUPS|OPEN|PATH|RE_DUP)_MAX
  | FE_EXCEPT_SHIFT
  | MAX_(CANON|INPUT) | NL_ARGMAX | PIPE_BUF | HAVE_INITFINI_ARRAY | clearerr | feof | ferror | log2
"""
NO_CONSTANTS = r"""
    bool | complex | align(as|of) | noreturn | static_assert | __USER_LABEL_PREFIX__ | (_Complex_)?I
  | errno | std(in|out|err) | MB_CUR_MAX | FE_DFL_ENV | NULL | FLT_ROUNDS | HUGE_VALL
"""
LEFT_OUT = r"""
    # The names and the workings of another compiler
    .*(clang|llvm|CLANG|GCC|GXX|OBJC|OPENCL|CFSTRINGS|PRAGMA|EMBED|FPCLASS|MEMORY_SCOPE|MULTI_VERS).*
  | .*(_FMT.|_C_SUFFIX|NORM_MAX|_PREFIX|_(LEAST|FAST)\d+_WIDTH|BOOL_WIDTH|pi[ce]|PI[CE])__
  | .*(CMODEL|cmodel|code_model|tune).* | __STRICT_ANSI__ | __NO_MATH_INLINES | __WINT_UNSIGNED__
    # Types that we lack
  | __(BITINT|SEG|seg).* | .*(INT|FLOAT)128__
    # Instructions, which would lead a library to intrinsics or assembly
  | __(ARM_(FEATURE|NEON|ACLE|STATE|VFP|FPV|PREFETCH|ALIGN|FP16_ARGS|ARCH_EXT)|APCS|THUMB_I).*
  | __riscv_.* | __(MMX|SSE|FXSR|k8).*
"""


def matches(pattern, name):
    return re.fullmatch(pattern, name, re.VERBOSE)


def compilers_of(target):
    platform, library = platform_of(target), LIBRARIES.get(target)
    if library and not Path(library, "stdio.h").exists():
        (pytest.fail if os.environ.get("VD_REQUIRE_TOOLS") == "1" else pytest.skip)(f"no {library}")
    clang = [flag for flag in platform.clang() if not flag.startswith("-march=x86")]
    found = [[*clang, *(["-nostdlibinc", "-idirafter", library] if library else [])]]
    found[0].append("-ferror-limit=0")
    if target == "mve":
        found.append([find_any(*platform.gnu_names("gcc")), *platform.flags, "-fno-short-enums"])
        found[1].append("-mfp16-format=ieee")
    return found


def run(command, text, *flags):
    arguments = [*command, "-O2", *flags, "-x", "c", "-"]
    return subprocess.run(arguments, input=text, text=True, capture_output=True)


def our_macros(target, text):
    preprocessor = Preprocessor(COptions(load_target(target).c_dialect, sysroot=NO_LIBRARY))
    tokens = preprocessor.run(text.encode(), "test.c")
    return preprocessor.macros, tokens


def expanded(target, names):
    _, tokens = our_macros(target, INCLUDES + "".join(f"@ {name}\n" for name in names))
    return dict(zip(names, map(str.strip, spell(tokens).split("@")[1:])))


def our_values(target, expressions):
    """Each as a double."""
    numbers = ", ".join(f"(double)({each})" for each in expressions)
    source = f"{PRELUDE} double numbers[] = {{{numbers}, -1}};"
    ops = api.read_source(source, "test.c", api.Options(target, sysroot=NO_LIBRARY)).ops
    (table,) = (op for op in ops if op.sym_name.data == "numbers")
    return [number for (number,) in struct.iter_unpack("<d", table.data)]


def facts_of(target):
    """For each name, what must be true of it."""
    macros, tokens = our_macros(target, INCLUDES)
    names = [it for it in macros if not matches(OUR_OWN, it)]
    names = [it for it in names if not (target == "mve" and matches(AS_NEWLIB_WAS_BUILT, it))]
    plain = [it for it in names if not matches(NO_CONSTANTS, it)]
    plain = [it for it in plain if macros[it].definition(tokens[0]).parameters is None]
    texts = expanded(target, [*plain, *(f"{it}(1)" for it in names if it.endswith("_C"))])
    facts = [f"defined {name}" for name in names]
    asked = []
    for name, text in texts.items():
        if name.endswith("_TYPE__"):
            asked.append(f"TYPE_OF(({name})0)")
        elif text.startswith('"'):
            facts.append(f"!__builtin_strcmp({name}, {text})")
        elif re.fullmatch(r"0x\w+p-?\d+L", text):
            facts.append(f"{name} == {text}")
        elif name == "NAN":
            asked += [f"TYPE_OF({name})", f"__builtin_isnan({name})"]
        else:
            asked += [f"TYPE_OF({name})", name]
            asked += [f"{name} % 1000"] * bool(re.fullmatch(r"[-( ]*\d{16,}.*", text))
    for name in {token.value for token in tokens if token.value.endswith("_t")}:
        asked += [f"sizeof({name})", f"_Alignof({name})", f"TYPE_OF(*({name} *)0)"]
    asked += ["TYPE_OF(NULL)", "TYPE_OF(I)", "TYPE_OF(L'a')", 'TYPE_OF(*L"a")', "TYPE_OF(u'a')"]
    asked += ["(char)-1", "sizeof(struct { char c __attribute__((aligned)); })"]
    for expression, value in zip(asked, our_values(target, asked)):
        facts.append(f"(double)({expression}) == {value.hex().replace('inf', '__builtin_inf()')}")
    return facts


def false_under(compiler, facts):
    lines = (
        f"#if !{fact}\n#error FALSE {number}.\n#endif\n"
        if fact.startswith("defined")
        else f"#line {10_000 + number}\nint fact{number} = 1 / ({fact});\n#line 1\n"
        for number, fact in enumerate(facts)
    )
    flags = ("-std=gnu11", "-D__STDC_WANT_IEC_60559_TYPES_EXT__", "-fsyntax-only", "-w")
    said = run(compiler, PRELUDE + "".join(lines), *flags).stderr
    numbers = re.findall(r"FALSE (\d+)\.|<stdin>:1(\d{4}):\d+: error", said)
    assert bool(numbers) == ("error" in said), said
    return {facts[int(one or other)] for one, other in numbers}


def test_ours_are_the_platforms(target):
    facts, wrong = facts_of(target), "(double)(INT_MAX) == 1"
    assert len(facts) > 1000
    false = set.intersection(*(false_under(it, [*facts, wrong]) for it in compilers_of(target)))
    assert false == {wrong}, "\n".join(sorted(false))


def test_no_macro_is_missing(target):
    """`#if` would take it for 0."""
    compiler, (ours, _) = compilers_of(target)[0], our_macros(target, INCLUDES)

    def names(text):
        listed = run(compiler, text, "-std=c11", "-dM", "-E").stdout
        return set(re.findall(r"^#define (\w+)", listed, re.MULTILINE))

    predefined = {name for name in names("") if not matches(LEFT_OUT, name)}
    standard = {name for name in names(INCLUDES) if not matches(f"_.* | {BEYOND_C}", name)}
    assert len(predefined) > 150 and len(standard) > 300
    missing = (predefined | standard) - ours.keys()
    assert not missing, " ".join(sorted(missing))
