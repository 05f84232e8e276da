"""The built-in headers, and a header in the style of a vendor's."""

from pathlib import Path

import numpy as np
import pytest
from c_support import DIALECTS, read, run, text_of

import vdialects.frontend.c
from vdialects.frontend.c import library
from vdialects.interpreter import Interpreter

INPUTS = [Path(__file__).parent / "inputs"]
HEADERS = sorted(Path(vdialects.frontend.c.__file__).parent.glob("*/*.h"))
EVERY_HEADER = "".join(
    f"#include <{header.name}>\n" for header in HEADERS if header.name != "cpuid.h"
)


@pytest.mark.parametrize("platform", DIALECTS)
def test_limits_agree_with_their_types(platform):
    stems = [f"int{family}{bits}" for family in ("", "_least", "_fast") for bits in (8, 16, 32, 64)]
    types = {stem.upper(): f"{stem}_t" for stem in (*stems, "intptr", "intmax")}
    unsigned = {name: f"u{type}" for name, type in types.items()}
    types |= {"SHRT": "short", "INT": "int", "LONG": "long", "LLONG": "long long"}
    facts = []
    for name, type in types.items():
        other = unsigned.get(name, f"unsigned {type}")
        facts += [f"U{name}_MAX == ({other})-1", f"{name}_MAX == ({other})-1 / 2"]
        facts += [f"{name}_MIN + {name}_MAX == -1", f"sizeof({name}_MIN) == sizeof(+({type})0)"]
    facts += [
        "SIZE_MAX == (size_t)-1",
        "sizeof(size_t) == sizeof(void *)",
        "CHAR_MAX == (char)CHAR_MAX",
    ]
    facts += [
        "1 + FLT_EPSILON > 1",
        "1 + FLT_EPSILON / 2 == 1",
        "FLT_MAX * 2 == INFINITY",
        "NAN != NAN",
    ]
    checks = "".join(f'static_assert({fact}, "{fact}");\n' for fact in facts)
    source = f"{EVERY_HEADER}{checks} int f(void) {{ return sizeof(long) * CHAR_BIT; }}"
    assert run(source, platform=platform) == DIALECTS[platform].pointer_bits


def test_every_library_prototype_parses():
    names = library.prototypes()
    text = text_of(f"#include <stdlib.h>\nvoid *all[] = {{{', '.join(names)}}};")
    assert all(f"@{name}," in text for name in names)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("__ssat(a * 1000, 16)", -32768),
        ("__ssat(a, 32)", -300),
        ("__usat(a, 8) + __usat(-a, 8)", 255),
        ("__qadd(INT_MIN, a)", -(2**31)),
        ("__qsub(INT_MAX, a)", 2**31 - 1),
        ("__clz(a + 300) * 100 + __cls(a)", 3222),
        ("__ror(-a, 4)", 0xC0000012 - 2**32),
        ("__rev(-a)", 0x2C010000),
        ("__rev16(-a)", 0x2C01),
        ("__rbit(-a)", 0x34800000),
        ("__smlabt(a, 0x20000, 1)", -599),
        ("__smulwb(a, 0x4000)", -75),
        ("lroundf(a / 8.0f) * 100 + lrint(a / 120.0)", -3802),
        ("cimagf(conjf(a * I)) + creal(CMPLX(1, a))", 301),
        ("(assert(a < 0), labs(a))", 300),
        ("fpclassify(a * 1e-42f) * 10 + fpclassify(a * 1e-42)", 34),
        ("islessgreater(a, 1.0f) * 10 + islessgreater(a, NAN)", 10),
        ("(int)powf(a, 2)", 90000),
    ],
)
def test_functions(expression, expected):
    assert run(f"{EVERY_HEADER} int f(int a) {{ return {expression}; }}", -300) == expected


def test_a_program_may_define_a_function_with_a_library_name():
    assert run("static int abs(int x) { return x + 1; } int f(int a) { return abs(a); }", -5) == -4


@pytest.mark.parametrize(("short_enums", "size"), [(False, 44), (True, 12)])
def test_short_enums(short_enums, size):
    source = """
        enum a { A = 255 };
        enum b { B = -129 };
        int f() { return 10 * sizeof(enum a) + sizeof(enum b); }"""
    assert run(source, short_enums=short_enums) == size


def test_a_kernel_on_a_vendor_header():
    source = """
        #include "vendor.h"
        EXPORTED status scale(const matrix *in, fixed15 *out, int32_t *check) {
          const fixed15 *from = in->data;
          uint32_t count = (uint32_t)in->rows * in->columns >> 1U;
          if (count == 0U) return BAD_SIZE;
          while (count > 0U) {
            fixed31 pair = read_pair(&from);
            fixed31 low = SATURATE((fixed15)pair * 3, 16), high = SATURATE((pair >> 16) * 3, 16);
            write_pair(&out, (low & 0xFFFF) | high << 16);
            count--;
          }
          *check = clip((int64_t)READ_UNALIGNED(in->data + 1) << 8);
          return OK;
        }
        int f(const fixed15 *data, fixed15 *out, int32_t *check) {
          return scale(&(matrix){2, 2, data}, out, check);
        }"""
    module = read(source, "mve", include_dirs=INPUTS)
    data, out = np.array([1, -20000, 20000, -4], np.int16), np.zeros(4, np.int16)
    assert Interpreter(module).call("f", data, out, check := np.zeros(1, np.int32)) == [0]
    assert (out.tolist(), check[0]) == ([3, -32768, 32767, -12], 2**31 - 1)
    scale = Interpreter(module).function("scale")
    assert not {"vloop.alloca", "vloop.call"} & {op.name for op in scale.walk()}
