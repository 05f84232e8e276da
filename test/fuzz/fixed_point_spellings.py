"""Ways to write fixed-point arithmetic in C, by the op that each must become.

A body reads the elements `a` to `d` and the count `s`. N is their type, U is that without a sign,
W is twice as wide and H half as wide. MIN, MAX and UMAX are limits, Q is one less than BITS, and
HALF is half of 2^Q.
"""

import re
from typing import NamedTuple


class Spelling(NamedTuple):
    opcode: str
    body: str
    bits: int
    element: str
    result: str
    least_count: int
    is_tame: bool
    """It may overflow unless the elements stay within a quarter of their range."""

    def type(self, word):
        return _words(self.bits)[word]

    def function(self, name):
        body = self.body if "return" in self.body else f"return {self.body};"
        inputs = ", ".join(f"{self.element} {each}" for each in "abcd")
        text = f"static inline {self.result} {name}({inputs}, int s) {{ {body} }}\n"
        text = re.sub(
            r"SAT\((.*)\);", r"({ int64_t v = \1; v > MAX ? MAX : v < MIN ? MIN : v; });", text
        )
        return re.sub(r"\b[A-Z]+\b", lambda word: _words(self.bits)[word[0]], text)


def _words(bits):
    half = bits // 2
    return {
        **{"N": f"int{bits}_t", "U": f"uint{bits}_t", "H": f"int{half}_t", "UH": f"uint{half}_t"},
        **{
            "W": f"int{2 * bits}_t",
            "UW": f"uint{2 * bits}_t",
            "BITS": str(bits),
            "Q": str(bits - 1),
        },
        **{"MIN": f"INT{bits}_MIN", "MAX": f"INT{bits}_MAX", "UMAX": f"UINT{bits}_MAX"},
        **{"HMIN": f"INT{half}_MIN", "HMAX": f"INT{half}_MAX", "UHMAX": f"UINT{half}_MAX"},
        "HALF": f"((int{2 * bits}_t)1 << {bits - 2})",
    }


SPELLINGS = []


def _each(opcode, widths, *bodies, of="N", to=None, counts_from=0, tame=False):
    SPELLINGS.extend(
        Spelling(opcode, body, bits, of, to or of, counts_from, tame)
        for body in bodies
        for bits in widths
    )


# fmt: off
_ALL, _WIDE, _WORDS = (8, 16, 32), (16, 32), (32,)
_BY_SIGN = "W p = (W)a * b; N r = (p + (p >= 0 ? HALF : 1 - HALF)) / (2 * HALF);"

_each("sadd_sat", _ALL,
    "SAT((W)a + b)",
    "W t = (W)a + b; if (t != (N)t) t = (t >> (2 * BITS - 1)) ^ MAX; return t;",
)
_each("ssub_sat", _ALL,
    "SAT((W)a - b)",
    "W t = (W)a - b; if (t < MIN) return MIN; if (t > MAX) return MAX; return t;",
)
_each("sadd_sat", _WORDS,
    "N t; return __builtin_add_overflow(a, b, &t) ? (a < 0 ? MIN : MAX) : t;",
    "N t = (U)a + b; return ((a ^ t) & (b ^ t)) < 0 ? (a >> Q) ^ MAX : t;",
    "N t = (U)a + b; if ((a ^ b) >= 0 && (a ^ t) < 0) t = t < 0 ? MAX : MIN; return t;",
    "return b > 0 && a > MAX - b ? MAX : b < 0 && a < MIN - b ? MIN : a + b;",
    "W t = (W)a + b; return (N)(t >> 32) != (N)t >> 31 ? MAX ^ (N)(t >> 63) : (N)t;",
)
_each("ssub_sat", _WORDS,
    "N t; return __builtin_sub_overflow(a, b, &t) ? (b < 0 ? MAX : MIN) : t;",
    "return b < 0 && a > MAX + b ? MAX : b > 0 && a < MIN + b ? MIN : a - b;",
)
_each("ssub_sat", _WIDE,
    "a == MIN ? MAX : -a",
    "a > 0 ? a : a == MIN ? MAX : -a",
    "W t = a < 0 ? -(W)a : a; return t > MAX ? MAX : t;",
)
_each("uadd_sat", _ALL, "W t = (W)a + b; return t > UMAX ? UMAX : t;", of="U")
_each("uadd_sat", _WORDS,
    "U t = a + b; return t < a ? UMAX : t;", "U t = a + b; return t >= b ? t : UMAX;",
    "a > UMAX - b ? UMAX : a + b", "a > ~b ? UMAX : a + b", "U t = a + b; return t | -(U)(t < a);",
    of="U",
)
_each("usub_sat", (8, 32), "W t = (W)a - b; return t < 0 ? 0 : t;", "a > b ? a - b : 0", of="U")
_each("usub_sat", _WORDS, "a >= b ? a - b : 0", "a < b ? 0 : a - b", "a <= b ? 0 : a - b", of="U")

_each("savg", (8, 32), "((W)a + b) >> 1")
_each("savg_up", (16,), "(a + b + 1) >> 1", "(1 + a + b) >> 1", "((a + b) >> 1) + ((a + b) & 1)")
_each("uavg", (16,), "((UW)a + b) / 2", of="U")
_each("uavg_up", (8, 32), "((UW)a + b + 1) >> 1", of="U")
_each("ssub_half", _ALL, "((W)a - b) >> 1")
_each("sabd", (16, 32), "W t = (W)a - b; return t < 0 ? -t : t;", "a < b ? (U)b - a : (U)a - b")
_each("uabd", (8, 32), "W t = (W)a - b; return t < 0 ? -t : t;", "a < b ? b - a : a - b", of="U")

_each("smulh", _ALL, "(W)a * b >> BITS")
_each("smulh", _WIDE,
    "(W)a * b >> (BITS + 1)",
    "(W)a * (H)b >> (BITS / 2)",
    "((W)a * b + ((W)4 << BITS)) >> (BITS + 3)",
)
_each("umulh", _ALL, "(UW)a * b >> BITS", of="U")
_each("umulh", _WIDE, "(UW)a * b >> (BITS + 3)", of="U")
_each("smulh_round", _WIDE, "((W)a * b + 2 * HALF) >> BITS")
_each("smul_fixed", _ALL, "SAT((W)a * b >> Q)")
_each("smul_fixed", _WIDE, "SAT((int64_t)a * (H)b >> (BITS / 2 - 1))", "(W)a * (b & MAX) >> Q")
_each("smul_fixed", (16,), "SAT((int64_t)a * b * 2 >> BITS)", "SAT(2 * (int64_t)a * b >> BITS)")
_each("smul_fixed_wrap", _WIDE, "(W)a * b >> Q", "c + ((W)a * b >> Q)")
_each("smul_fixed_round", _WIDE,
    "SAT(((W)a * b + HALF) >> Q)",
    _BY_SIGN + " return a == b && a == MIN ? MAX : r;",
    _BY_SIGN + " if (a == MIN && b == MIN) r = MAX; return r;",
    "c + (((W)a * (b & 255) + 128) >> 8)",
)
_each("smul_fixed_round_wrap", _WIDE,
    "((W)a * b + HALF) >> Q", "(((W)a * b >> (Q - 1)) + 1) >> 1",
    "W p = (W)a * b; return (p >> Q) + (p >> (Q - 1) & 1);",
    "W t = HALF; if ((a < 0) ^ (b < 0)) t = 1 - t; t += (W)a * b; return t / (2 * HALF);",
    "((W)a * b + ((a ^ b) < 0 ? 1 - HALF : HALF)) / (2 * HALF)",
)
_each("smulh", _WORDS, "(W)a * b >> 16", "((W)a * b + 128) >> 8")
_each("smul_add_fixed", (16,), "SAT(((int64_t)a * b + (int64_t)c * d) >> Q)")
_each("smul_sub_fixed", (16,), "SAT((a * b - c * d) >> Q)")
_each("smul_add_fixed_round", (16,), "SAT(((int64_t)(a * b) + c * d + HALF) >> Q)")
_each("smul_sub_fixed_round", (16,), "SAT((a * b + HALF - c * d) >> Q)")
_each("sadd_sat", _WORDS,
    "W t = ((W)a + b + 512) >> 10; return t > 999 ? 999 : t < -999 ? -999 : t;",
)

_each("ashr_round", _WIDE,
    "((W)a + 8) >> 4",
    "(a >> 3) + (a >> 2 & 1)",
    "((W)a + ((W)1 << s >> 1)) >> s",
)
_each("ashr_round", _WORDS,
    "(a + (1 << s >> 1)) >> s",
    "(a + (s ? 1 << (s - 1) : 0)) >> s",
    "(a + (1 << s) / 2) >> s",
    "a - (a >> 1)",
    "s > 0 ? (a + (1 << (s - 1))) >> s : a",
    "if (s == 0) return a; return (a + (1 << (s - 1))) >> s;",
    tame=True,
)
_each("ashr_round", _WORDS,
    "(a + (1 << (s - 1))) >> s",
    "((a >> (s - 1)) + 1) >> 1",
    counts_from=1,
    tame=True,
)
_each("ashr_round", _WORDS, "(a >> s) + (a >> (s - 1) & 1)", counts_from=1)
_each("ashr_round", (16,), "(a + 4 + b) >> 3", "(a + 4 - b) >> 3")
_each("lshr_round", (8,), "(a * 77u + 128 + b * 150u) >> 8", "(a + 2) / 4", of="U")
_each("ashr_round_away", _WORDS,
    "N mask = (1ll << s) - 1; return (a >> s) + ((a & mask) > (mask >> 1) + (a < 0));",
    "N mask = (1 << s) - 1, r = a >> s, limit = mask >> 1;"
    " if (r < 0) limit++; if ((a & mask) > limit) r++; return r;",
    "((W)a + 8 + (a >> Q)) >> 4", "((W)a + (a < 0 ? -8 : 8)) / 16",
)
_each("ashr_round_away", _WORDS,
    "N h = 1 << (s - 1); return a >= 0 ? (a + h) >> s : -((-a + h) >> s);",
    "(a + (1 << (s - 1)) - (a < 0)) >> s",
    counts_from=1, tame=True,
)
_each("ashr_round_away", (16,), "int r = ((a < 0 ? -a : a) + 4) >> 3; return a < 0 ? -r : r;")
_each("ashr", _WIDE, "(W)a >> s")

_each("sshl_sat", _WIDE, "SAT((W)a * ((W)1 << s))", "SAT((W)a * 8)", "SAT((W)((UW)a << s))")
_each("sshl_sat", _WORDS,
    "N t = (U)a << s; return a != t >> s ? MAX ^ (a >> Q) : t;",
    "N t = (U)a << s; return t >> s == a ? t : a < 0 ? MIN : MAX;",
)
_each("ushl_sat", (8,), "int t = a << 2; return t > UMAX ? UMAX : t;", of="U")

_each("snarrow_sat", _WIDE,
    "a > HMAX ? HMAX : a < HMIN ? HMIN : a",
    "if (a >= HMAX) return HMAX; if (a <= HMIN) return HMIN; return a;",
    "(H)a == a ? a : (a >> Q) ^ HMAX", "(a - (unsigned)HMIN) & ~UHMAX ? (a >> Q) ^ HMAX : a",
    to="H",
)
_each("sunarrow_sat", _WIDE,
    "a < 0 ? 0 : a > UHMAX ? UHMAX : a",
    "a & ~UHMAX ? ~a >> Q : a",
    "(U)a > UHMAX ? (a < 0 ? 0 : UHMAX) : a",
    to="UH",
)
_each("unarrow_sat", _WIDE, "if (a > UHMAX) return UHMAX; return a;", of="U", to="UH")

_each("smul_fixed", (16,),
    "(UW)(a & MAX) * (b & MAX) >> Q",
    "N r = a * b >> Q; return a == MIN && a == b ? MAX : r;",
)
_each("uadd_sat", (16,), "UW t = (UW)a + b; return t > UMAX ? UMAX : t;", of="U")
_each("lshr_round", (16,), "((a > 64u ? a : 64u) + 4 - (b & 63)) >> 3", of="U")
_each("ashr_round_away", (16,), "(a < 0 ? -1 : 1) * (((a < 0 ? -a : a) + 4) >> 3)")
_each("add", (8,), "int n = c; return (a > b ? n + 1 : n) >> 2;")
_each("sadd_sat", _WIDE, "SAT(c + (((W)a * b + HALF) >> Q))")
_each("savg", _WORDS, "((W)a + b) >> 5", "((W)a + b + 16) >> 5")
_each("ssub_half", _WORDS, "((W)a - b) >> 32", "((W)a - b + 2) >> 2")
_each("smin", (8,), "a < s ? a : s", "(a > -s ? a : -s) < s ? (a > -s ? a : -s) : s")
_each("umax", (8,), "a > s ? a : s", of="U")
# Whether a result was clipped.
_each("sadd_sat", (8,), "int t = a + b; return (t > MAX ? MAX : t < MIN ? MIN : t) != t;")
_each("ssub_sat", (8,), "int t = a - b; return (t > MAX ? MAX : t < MIN ? MIN : t) != t;")
_each("uadd_sat", (8,), "int t = a + b; return (t & ~UMAX ? (U)(~t >> 31) : (U)t) != t;", of="U")
_each("usub_sat", (8,), "int t = a - b; return (t & ~UMAX ? (U)(~t >> 31) : (U)t) != t;", of="U")

# Fields of a word that was shifted together from bytes.
_each("or", (8,),
    "(a << 16 | b << 8 | c) >> 12 & 63", "((a << 12 | b << 4 | c) & 126) > 9",
    "((a & 15) << 8 | b) >> 5 > 9", "(a << 8 | b) >> 4", "a << 4 | b << 6 | c",
    of="U",
)

# These keep a wider type, which is two words on a target without such lanes.
_each("mul", _WORDS,
    "((W)a * b + ((W)1 << (s + 20))) >> (s + 21)",
    "(W)a * b >> (s + 16)",
    "SAT(((W)a * b + 128) >> 8)",
    "SAT((W)a * b >> 30)",
    "SAT((W)a * b + c)",
    "((W)a * b - (W)c * d) >> 31", "W p = (W)a * b; return (p + HALF - (p < 0)) >> 31;",
    "W p = (W)a * b >> 20; return p > 70000 ? 70000 : p;",
)
# fmt: on
