"""Each kind of loop that needs more than plain widening, in several types and spellings."""

import numpy as np
import pytest
from harness import Call, check_execution, check_stages

HEADERS = "#include <stddef.h>\n#include <stdint.h>\n#include <stdlib.h>\n"
C_TYPES = {"i1": "int8_t", "u1": "uint8_t", "i2": "int16_t", "u2": "uint16_t", "i4": "int32_t"}
C_TYPES |= {"u4": "uint32_t", "i8": "int64_t", "f4": "float"}
EACH = "for (size_t i = 0; i < n; i++)"


def clamped(expression, low, high):
    return f"{EACH} {{ int t = {expression}; c[i] = t < {low} ? {low} : t > {high} ? {high} : t; }}"


def summed(type, statement):
    return f"{type} s = 3; {EACH} {statement}; r[0] = s;"


# For each kind: the element type, and a body over a, b and c of that type, with results in r.
KINDS = {
    "idioms": [
        ("u1", clamped("a[i] + b[i]", 0, 255)),
        ("u2", clamped("a[i] - b[i]", 0, 65535)),
        ("i1", clamped("a[i] - b[i]", -128, 127)),
        ("i2", clamped("a[i] + b[i]", -32768, 32767)),
        ("i2", clamped("a[i] * b[i] >> 15", -32768, 32767)),
        ("i2", clamped("a[i] + b[i]", -32767, 32767)),
        ("u1", f"{EACH} c[i] = (a[i] + b[i] + 1) >> 1;"),
        ("i2", f"{EACH} c[i] = (a[i] + b[i]) >> 1;"),
        ("i1", f"{EACH} c[i] = abs(a[i] - b[i]);"),
        ("i2", f"{EACH} c[i] = a[i] * b[i] >> 16;"),
    ],
    "narrowing": [
        ("u1", f"{EACH} c[i] = (3 * a[i] + b[i] + 2) >> 2;"),
        ("i1", f"{EACH} c[i] = a[i] < b[i] ? a[i] >> 3 : (a[i] * 5) >> 4;"),
        ("u2", f"{EACH} c[i] = (a[i] << 3 | a[i] >> 13) ^ (b[i] > 1000);"),
    ],
    "dots": [
        ("i1", summed("int32_t", "s += a[i] * b[i]")),
        ("u1", summed("int32_t", "s += abs(a[i] - b[i])")),
        ("i2", summed("int64_t", "s += a[i] * b[i]")),
        ("u2", summed("uint32_t", "s += (uint32_t)a[i] * b[i]")),
        ("i1", summed("uint32_t", "if (a[i] > b[i]) s++")),
        ("f4", summed("uint8_t", "s += (a[i] < b[i]) * (a[i] > 0)")),
    ],
    "choices": [
        ("i4", summed("int32_t", "if (a[i] > b[i]) s = a[i]")),
        ("i2", "int16_t m = -9; " + summed("int", "if (a[i] > m) { m = a[i]; s = i; }")),
        ("i4", "int32_t m = 0; " + summed("size_t", "if (a[i] % 3 <= m) { m = a[i] % 3; s = i; }")),
        ("f4", f"float m = -9; {EACH} m = a[i] > m ? a[i] : m; c[0] = m;"),
        ("f4", "float m = 9; " + summed("int", "if (a[i] < m) { m = a[i]; s = i; }")),
    ],
    "filters": [
        ("u2", summed("int", "if (a[i] & 1) c[s++] = a[i]; else c[s++] = b[i]")),
        ("i4", summed("size_t", "if (a[i] > b[i]) c[s++] = a[i]")),
        ("i2", f"T *p = c; {EACH} if (a[i] & 1) *p++ = b[i]; r[0] = p - c;"),
        ("u4", summed("size_t", "if (a[i] > b[i]) c[i] = a[s++]")),
        ("i2", f"const T *p = b; {EACH} c[i] = a[i] & 1 ? *p++ : 0; r[0] = p - b;"),
        ("u4", summed("int", "{ T x = c[i + 3]; if (x & 1) c[s++] = x; }")),
        (
            "u4",
            summed("int", "{ r[i] = s++; if (b[i] & 1) c[s++] = b[i]; }"),
        ),
    ],
    "scans and recurrences": [
        ("u4", summed("uint32_t", "{ c[i] = s; s += a[i]; }")),
        ("u2", f"{EACH} c[i + 1] = c[i] + a[i];"),
        ("u2", "T t = 1; " + summed("T", "{ c[i] = a[i] - t; t = s; s = a[i]; }")),
    ],
    "records": [
        ("u1", f"{EACH} c[i] = (a[3 * i] + 2 * a[3 * i + 1] + a[3 * i + 2]) >> 2;"),
        ("i2", f"{EACH} {{ c[2 * i] = a[i]; c[2 * i + 1] = b[i]; }}"),
        ("u4", f"{EACH} for (int k = 0; k < 4; k++) c[4 * i + k] += a[4 * i + 3 - k];"),
        ("u4", f"{EACH} c[i] = a[4 * i] - a[4 * i + 3];"),
        ("u1", "for (size_t i = 0, k = 0; i + 3 <= n; i += 3) c[k++] = a[i] - a[i + 2];"),
    ],
    "addresses": [
        ("u2", f"{EACH} c[i] = a[n - 1 - i];"),
        ("u4", f"{EACH} if (b[i] & 1) c[n - i] = a[i];"),
        ("u2", f"uint8_t at = 250; {EACH} c[at++] += a[i];"),
        ("u4", f"{EACH} c[(i + 100) & 127] ^= a[i];"),
        ("u4", f"{EACH} c[i] = (b[i] & 1 ? a : b)[i] + 1;"),
        ("u4", f"size_t step = 1 + n % 2; {EACH} c[i * step] += a[i];"),
        ("i4", f"{EACH} if (a[i] & 1) r[i] = c[i]; else c[i + 1] = r[i];"),
    ],
    "distances": [
        ("u4", f"{EACH} c[i + 3] = c[i] / 4 + a[i];"),
        ("u2", f"{EACH} c[i + 13] = c[i] * 5 + a[i];"),
        ("u4", f"{EACH} c[i + 8] = c[i] * 3 + a[i];"),
        ("u4", f"{EACH} c[n + i] = c[i] + a[i];"),
        ("u4", summed("uint32_t", "c[i + 5] = s += c[i]")),
        ("u4", summed("uint32_t", "{ c[i + 5] = c[i] - s; s = a[i]; }")),
        ("u1", f"size_t k = n % 11; {EACH} c[i + k] = c[i] * 3 + a[i];"),
        ("u4", f"size_t k = n % 11; {EACH} c[n - i] ^= c[n - i + k];"),
        ("u4", "size_t k = n % 7 + 4; " + summed("uint32_t", "s += c[i + k] = c[i] + a[i]")),
    ],
    "peeling and splitting": [
        ("u4", f"size_t last = n; {EACH} {{ c[i] = a[i] + a[last]; last = i; }}"),
        (
            "u2",
            "int p = 9, q = 5; for (int i = 0; i < (int)n; q = p, p = i++) c[i] = a[p] - a[q];",
        ),
        ("u4", f"{EACH} c[i] = i > 0 ? a[i] - a[i - 1] : a[i];"),
        ("u4", f"{EACH} c[i] = c[n / 2] + a[i];"),
        ("u4", f"{EACH} if (i <= n / 3) c[i] = a[i]; else c[i] ^= b[i];"),
        ("u2", "for (int i = 2; i < (int)n; i++) c[i] = (int)n - 9 < i ? a[i] : b[i];"),
        ("u1", summed("unsigned", "s += i + 1 < n ? a[i + 1] : b[i]")),
        ("u2", f"{EACH} c[i] = c[n - 1 - i] * 3 + a[i];"),
        ("u1", f"{EACH} {{ c[n - i] = a[i]; r[i] = c[i]; }}"),
    ],
    "searches": [
        ("i2", summed("size_t", "if (a[i] < a[s]) s = i")),
        ("f4", f"const T *m = b; {EACH} if (*m <= a[i]) m = a + i; r[0] = m == b ? -1 : m - a;"),
        ("i4", summed("_Bool", "s &= a[i] != 77")),
        ("u1", summed("_Bool", "s = s && a[i] != 1")),
        (
            "i4",
            "long at = -1; " + f"{EACH} if (at < 0 && a[i] == 0) at = (int)i & 1023; r[0] = at;",
        ),
        ("f4", f"float m = b[0]; {EACH} m = m > a[i] ? m : a[i]; c[0] = m;"),
        (
            "f4",
            f"float m = 0; {EACH} {{ T x = a[i] == a[i] ? a[i] : 0; m = m < x ? m : x; }} *c = m;",
        ),
        ("i4", f"{EACH} if (a[i] > *c) *c = a[i];"),
        ("u2", f"{EACH} if (*c != 1 && a[i] == 1) r[i] = 1; else if (b[i] == 1) c[1] = 7;"),
    ],
    "other scans": [
        ("i2", summed("int16_t", "c[i] = s = a[i] > s ? a[i] : s")),
        ("u4", summed("uint32_t", "{ c[i] = s; s &= a[i] | b[i]; }")),
        ("u1", f"{EACH} c[i + 1] += c[i];"),
        ("u4", f"{EACH} c[i + 1] ^= c[i];"),
        ("u4", summed("uint32_t", "{ s += a[i]; c[i] = s; if (b[i] & 1) s -= b[i]; }")),
    ],
    "held values": [
        ("u4", "T h = 5; " + f"{EACH} {{ if (a[i] > b[i]) h = a[i] ^ 3; c[i] = h; }} r[0] = h;"),
        ("i1", "T h = 5; " + f"{EACH} {{ c[i] = h + a[i]; h = b[i] & 7 ? h : a[i]; }}"),
        ("f4", "T h = 2; " + f"{EACH} {{ if (a[i] == a[i]) h = a[i]; c[i] = h; }}"),
    ],
    "spellings of old programs": [
        ("f4", f"{EACH} c[i] = a[i] < -1. ? b[i] / 3. : b[i] + .25;"),
        ("u4", "for (int i = 0; i < (int)n; i++) c[i] = a[i / 4] + b[i];"),
        ("u4", f"{EACH} c[i] += c[0] * a[i];"),
        ("u4", "for (int i = (int)n - 1; i >= 0; i--) c[i + 1] = c[i] * 3 + (a[i] < b[i]);"),
        (
            "i4",
            f"{EACH} {{ if (a[i] & 1) goto odd; r[i] = c[i]; goto z; odd: c[i + 1] = r[i]; z:; }}",
        ),
    ],
    "linear recurrences": [
        ("u1", summed("uint32_t", "s = s * 131 + a[i]")),
        ("i1", summed("uint32_t", "s = (s << 5) - s - a[i]")),
        ("u2", summed("uint16_t", "s = (s + (a[i] ^ b[i])) * 10u")),
        ("u4", summed("uint64_t", "s = s * (n | 0x100000001b0) + a[i]")),
        ("u4", summed("uint32_t", "{ c[i] = b[i]; s = a[i] - s; }")),
        ("u1", summed("uint32_t", "{ if (a[i] == 1) break; s = 33 * s + a[i]; }")),
        ("u4", summed("uint32_t", "s = 7 * s + (c[i + 5] = c[i] + 1)")),
        ("u1", summed("uint32_t", "s = (s * 3 + a[2 * i]) * 5 + a[2 * i + 1]")),
        ("u1", "uint32_t t = 9; " + summed("uint32_t", "s += t += a[i]") + "c[0] = t;"),
        ("i2", "uint32_t t = n; " + summed("uint32_t", "{ s -= 3 * t + b[i]; t += a[i]; }")),
        (
            "u2",
            "uint16_t t = 1; " + summed("uint16_t", "{ s += t -= a[i]; if (!b[i]) break; }"),
        ),
    ],
    "small tables": [
        ("u1", f'{EACH} c[i] = "0123456789abcdef"[a[i] >> 4] + "aeiou"[b[i] % 5];'),
        ("u1", f"static const T t[70] = {{3, 1, [33] = 4, [66] = 9}}; {EACH} c[i] = t[a[i] % 67];"),
        ("i4", f"T t[6] = {{*a, 2, *b, 4, 5}}; {EACH} if (a[i] >= 0 && a[i] < 6) c[i] = t[a[i]];"),
        ("i2", f"static const T t[9] = {{7, 1, 8, 2}}; {EACH} c[i] = (t + 4)[a[i] % 5];"),
        ("u1", summed("size_t", '{ if ("ab\\0d"[a[i] & 3] == b[i]) break; s++; }')),
    ],
    "bit fields": [
        ("u1", f"{EACH} c[i] = (a[i] << 16 | b[i] << 8 | a[i + 1]) >> 6 & 63;"),
        ("u1", f"{EACH} c[i] = ((a[i] << 6) + b[i]) >> 4 ^ ((a[i] & 63) << 6 | b[i] & 63) >> 4;"),
        ("u2", f"{EACH} c[i] = ((uint32_t)a[i] << 20 | b[i]) >> 12;"),
        ("u1", f"{EACH} r[i] = ((a[i] << 8) + b[i]) >> 9 | (a[i] << 4 | b[i]) & 0x1f0;"),
    ],
    "periods": [
        ("i2", f"{EACH} if (i & 1) c[i >> 1] = a[i]; else r[i >> 1] = a[i];"),
        ("u1", "for (int i = 3; i < (int)n; i++) c[i] = i % 3 == 2 ? b[i / 3] : a[i];"),
        ("u1", "for (unsigned i = 0; i < n; i++) c[i] = a[i / 2] >> i % 2 * 4 & 15;"),
        ("u4", summed("uint32_t", "s += (i + 3) % 4 < 2 ? a[i / 2] : -b[(i + 1) / 4]")),
        ("u2", f"uint8_t k = 250; {EACH} {{ c[i] = k & 1 ? a[k / 2] : b[k % 3]; k++; }}"),
    ],
    "rings and tables": [
        ("u2", summed("int", "{ c[s] += a[i]; if (++s == 20 + (int)n % 9) s = 0; }")),
        ("u4", summed("unsigned", "{ c[i] = a[s]; s = (s + 1) % (unsigned)(n % 5 * 9 + 2); }")),
        ("i4", summed("int", "{ c[i] = a[s++]; s = s < (int)n % 40 - 5 ? s : 0; }")),
        ("u1", summed("size_t", "{ c[i] = a[s]; s = (s + 1) & (n % 2 ? 31 : 45); }")),
        (
            "u1",
            f"T *t = (T *)a + n % 2 * 200, *u = n % 4 ? t : c; {EACH} ((T *)a)[i] = u[b[i] & 15];",
        ),
    ],
    "idle blocks": [
        ("u4", f"{EACH} if (a[i] % 16 == 1) c[i] = b[i] / a[i] + 1000 / a[i] + c[i] / (b[i] | 1);"),
        (
            "u4",
            summed("uint32_t", "s += a[i] == 0 ? b[i] : b[i] / a[i] + b[i] % (a[i] | 2) / a[i]"),
        ),
        (
            "u4",
            f"{EACH} if (a[i] & 3) *c = 1; else if (b[i]) r[i] = a[i] / b[i] / b[i];",
        ),
    ],
    "whole records": [
        ("i2", f"{EACH} {{ c[2 * i] = a[i]; c[2 * i + 1] = b[i] >> 1; }}"),
        ("u4", f"{EACH} c[i] = a[2 * i] * b[2 * i + 1] - a[2 * i + 1] / 8 * b[2 * i];"),
        ("u1", f"{EACH} c[i] = a[4 * i] ^ a[4 * i + 1] + a[4 * i + 3];"),
        ("u1", f"{EACH} c[i] = (77 * a[3 * i] + 150 * a[3 * i + 1] + 29 * a[3 * i + 2]) >> 8;"),
        (
            "u2",
            f"{EACH} {{ T *p = c + 4 * i; p[0] = a[i]; p[1] = b[i]; p[2] = i; p[3] = 9; }}",
        ),
    ],
}
HAVE_EVERY_KIND = ("sve", "rvv")


def program(kind):
    random, source, calls = np.random.default_rng(7), HEADERS, []
    for number, (type, body) in enumerate(KINDS[kind]):
        source += (
            f"#define T {C_TYPES[type]}\nvoid f{number}(size_t n, const T *a, const T *b, "
            f"T *restrict c, int64_t *restrict r) {{ {body} }}\n#undef T\n"
        )
        for n in (0, 1, 7, 150):
            arrays = (elements(random, type, 4 * n + 260) for _ in "abc")
            calls.append(Call(f"f{number}", n, *arrays, np.zeros(n + 1, np.int64)))
    return source, calls


def elements(random, type, count):
    """Many are equal or extreme, so that ties and saturation happen."""
    if type == "f4":
        return random.choice(np.array([0.0, -0.0, -1, -2.5, np.nan, -np.inf], type), count)
    limits = np.iinfo(type)
    values = random.integers(limits.min, limits.max, count, type, endpoint=True)
    extremes = random.choice(np.array([limits.min, limits.max, 0], type), count)
    return np.where(random.random(count) < 0.3, extremes, values)


@pytest.mark.parametrize("kind", KINDS)
def test_runs_as_the_scalar_loop_does(kind, target):
    source, calls = program(kind)
    result = check_execution(source, target, calls, file="kinds.c", vectorize="always")
    if target in HAVE_EVERY_KIND:
        assert [
            str(remark) for remark in result.remarks if "not vectorized" in remark.message
        ] == []
        assert len(result.remarks) >= len(KINDS[kind])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", HAVE_EVERY_KIND)
def test_is_right_for_any_count_and_poisoned_lanes(kind, name):
    source, calls = program(kind)
    short = [call for call in calls if call.arguments[0] == 7]
    check_stages(source, name, short, file="kinds.c", vectorize="always", optimize="size")


DISTRIBUTED = [
    "c[i] += a[i] * b[i]; d[i + 1] = d[i] * 3 + c[i];",
    "d[i + 1] = d[i] * 3 + a[i]; c[i] = d[i + 1] ^ b[i];",
    "s = s * 31 ^ c[i + 1]; if (a[i] & 1) c[i] = b[i];",
    "c[i] = a[i] + d[i + 1]; d[i + 1] = d[i] * 7 + 1; c[i + 2] += d[i]; s += b[i];",
]


@pytest.mark.parametrize("restrict", ["restrict", ""])
def test_a_recurrence_gets_a_loop_of_its_own(restrict, target):
    random, source, calls = np.random.default_rng(7), HEADERS, []
    for number, body in enumerate(DISTRIBUTED):
        source += (
            f"unsigned f{number}(size_t n, const unsigned *a, const unsigned *b, "
            f"unsigned *{restrict} c, unsigned *{restrict} d) "
            f"{{ unsigned s = 1; {EACH} {{ {body} }} return s; }}\n"
        )
        for n in (0, 1, 7, 40):
            a, b, c, d = (elements(random, "u4", n + 5) for _ in "abcd")
            calls.append(Call(f"f{number}", n, a, b, c, d))
            calls += (
                []
                if restrict
                else [Call(f"f{number}", n, a, b, c, c), Call(f"f{number}", n, d, b, c, d)]
            )
    result = check_execution(source, target, calls, file="kinds.c", vectorize="always")
    assert sum("distributed" in each.message for each in result.remarks) == len(DISTRIBUTED)
    if target == "rvv":
        short = [call for call in calls if call.arguments[0] == 7]
        check_stages(source, target, short, file="kinds.c", vectorize="always", optimize="size")
