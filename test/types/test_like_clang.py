"""Wide numbers, GNU vectors and arithmetic built-ins give the bytes that clang's code gives."""

from pathlib import Path

import pytest
from harness import platform_of

from vdialects import api
from vdialects.toolchain.program import build

INPUTS = Path(__file__).parent / "inputs"
# A NaN's sign and payload are free, and so are the last six bytes of an x87 number.
_PRINTER = r"""
void test(void), vd_write(const char *, __SIZE_TYPE__);
static int is_nan(const void *p, int digits) {
  if (digits == 24) return *(float *)p != *(float *)p;
  if (digits == 53) return *(double *)p != *(double *)p;
  return digits && *(long double *)p != *(long double *)p;
}
void see(int line, const unsigned char *bytes, int size, int digits) {
  char text[300], *end = text;
  for (int unit = 100; unit; unit /= 10) *end++ = '0' + line / unit % 10;
  *end++ = ' ';
  for (size = is_nan(bytes, digits) ? 0 : digits == 64 ? 10 : size; size--;)
    *end++ = "0123456789abcdef"[bytes[size] >> 4], *end++ = "0123456789abcdef"[bytes[size] & 15];
  *end++ = '\n';
  vd_write(text, end - text);
}
int vd_main(void) { return test(), 0; }
"""


def source_of(name):
    text = (INPUTS / name).read_text()
    return text.replace('#include "see.h"', f"{(INPUTS / 'see.h').read_text()}#line 2")


def assembly_of(source, target):
    return api.compile_source(source, "ours.c", api.Options(target)).assembly


def printed(sources, target, folder):
    platform = platform_of(target)
    program = build(platform, {**sources, "printer.c": _PRINTER}, folder)
    run = program.run(next(iter(platform.runners)))
    assert run.failure is None
    return run.output.decode().splitlines()


def assert_same(ours, expected):
    assert next(((a, b) for a, b in zip(ours, expected) if a != b), None) is None
    assert len(ours) == len(expected) > 0


@pytest.mark.parametrize("name", ["int128.c", "long_double.c", "builtins.c", "vectors.c"])
def test_same_bytes(name, target, tmp_path):
    if (name, target) == ("int128.c", "mve"):
        pytest.skip("Arm32 has no __int128")
    source = source_of(name)
    expected = printed({"theirs.c": source}, target, tmp_path)
    assert_same(printed({"ours.s": assembly_of(source, target)}, target, tmp_path), expected)


_CHECKER = r"""
void see(int, const void *, int, int), ours_calls(void), theirs_calls(void);
void vd_write(const char *, __SIZE_TYPE__);
_Alignas(64) unsigned char pattern[3][64];
void expect(const char *what, const unsigned char *bytes, int size, int row, int is_x87) {
  int differs = 0, length = 0;
  while (size--) differs |= bytes[size] != pattern[row][size] && !(is_x87 && size % 16 >= 10);
  while (what[length]) length++;
  vd_write(what, length), vd_write(differs ? " bad\n" : " ok!\n", 5);
}
void test(void) {
  for (int k = 0; k < 3 * 64; k++) pattern[k / 64][k % 64] = 129 + 37 * k;
  ours_calls(), theirs_calls();
}
"""


def test_passing_in_both_directions(target, tmp_path):
    def side(own, other):
        names = f"#define OWN(name) {own}_##name\n#define OTHER(name) {other}_##name\n"
        return names + source_of("passing.c")

    sources = {"ours.s": assembly_of(side("ours", "theirs"), target), "checker.c": _CHECKER}
    lines = printed({**sources, "theirs.c": side("theirs", "ours")}, target, tmp_path)
    assert len(lines) >= 70
    assert [(number, it) for number, it in enumerate(lines) if not it.endswith("ok!")] == []
