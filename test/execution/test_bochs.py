"""Programs that are built for Bochs give a processor's results, on any host."""

import re

import numpy as np
import pytest
from harness import Call, check_execution, check_program, platform_of, reference_of

from vdialects import api
from vdialects.toolchain import platforms
from vdialects.toolchain.driver import Outcome

DECLARATION = "void narrow(_Float16 *to, float *from, long n) {}"
# The numbers wait in the red zone and in each register that the correction may borrow, and go back
# to memory from there. So damage to any of them shows.
NARROW = """
    .globl narrow
narrow:
    .irp register, 0, 1, 2, 17
    vmovups (%rsi), %zmm\\register
    .endr
    vmovups %zmm0, -64(%rsp)
    vcvtps2ph $4, %{wide}mm{source}, %{narrow}mm{result}
    vmovups %zmm{result}, (%rdi)
    vmovups -64(%rsp), %zmm{result}
    vpternlogd $0x96, %zmm2, %zmm1, %zmm0
    vmovups %zmm0, (%rsi)
    addq ${lanes} * 4, %rsi
    addq ${lanes} * 2, %rdi
    subq ${lanes}, %rdx
    jg narrow
    ret
"""
PADDING = 32
"""Elements that the last whole registers reach. Above its results, each stores zeros."""


@pytest.fixture
def bochs(monkeypatch):
    monkeypatch.setattr(platforms, "host_supports", lambda target: False)
    platform = platform_of("avx512")
    assert platform.needs_bochs
    return platform


def check(platform, code, source, calls, expected):
    """Runs the assembly in `code`. The C in `source` only gives the functions' types."""
    reference = reference_of(source, platform.target, calls, "x.c", expected=expected)
    check_program(platform, {"code.s": code}, reference)


def every_tie_and_its_neighbours():
    halves = np.arange(0x7C00, dtype="u2").view("f2").astype("f4")
    ties = ((halves + np.append(halves[1:], np.float32(2**16))) / 2).view("u4")
    numbers = np.concatenate([ties - 1, ties, ties + 1, ties + 2, halves.view("u4")]).view("f4")
    specials = np.float32([np.inf, np.nan, 1e30, 1e-45] * 4)
    return np.concatenate([specials, numbers, -specials, -numbers])


@pytest.mark.parametrize(
    ("lanes", "wide", "source", "narrow", "result"),
    [(4, "x", 0, "x", 0), (8, "y", 1, "x", 0), (16, "z", 17, "y", 1)],
)
def test_f16_ties_go_to_even(lanes, wide, source, narrow, result, bochs):
    numbers = np.pad(every_tie_and_its_neighbours(), (0, PADDING))
    with np.errstate(over="ignore"):
        right = Outcome((), (numbers.astype("f2").tobytes(), numbers.tobytes()))
    call = Call("narrow", np.zeros(len(numbers), "f2"), numbers, len(numbers) - PADDING)
    code = NARROW.format(lanes=lanes, wide=wide, source=source, narrow=narrow, result=result)
    check(bochs, code, DECLARATION, [call], [right])


FLOATS = {"f2": "_Float16", "f4": "float", "f8": "double"}
TYPES = FLOATS | {"i4": "int", "u4": "unsigned", "i8": "long", "u8": "unsigned long"}
PAIRS = [(old, new) for old in TYPES for new in FLOATS if old != new]


def near_ties(dtype):
    """Numbers whose bits end in 100...0 of each length, and their neighbours."""
    width = 8 * np.dtype(dtype).itemsize
    starts = np.random.default_rng(width).integers(0, 2**width, 24, "u8").tolist()
    ties = [(start >> zeros | 1) << zeros for start in starts for zeros in range(width)]
    bits = [(tie + step) % 2**width for tie in ties for step in (-1, 0, 1)]
    numbers = np.array(bits, f"u{width // 8}").view(dtype)
    return numbers[~np.isnan(numbers)][1:]  # An odd count leaves a masked tail.


@pytest.mark.parametrize("vectorize", ["always", "never"])
def test_conversions_round_as_numpy_does(vectorize, bochs):
    source = "".join(
        f"void {old}_{new}({TYPES[new]} *restrict to, {TYPES[old]} *from, long n)"
        "{ for (long i = 0; i < n; i++) to[i] = from[i]; }\n"
        for old, new in PAIRS
    )
    calls, right = [], []
    for old, new in PAIRS:
        numbers = near_ties(old)
        calls.append(Call(f"{old}_{new}", np.zeros(len(numbers), new), numbers, len(numbers)))
        with np.errstate(over="ignore"):
            right.append(Outcome((), (numbers.astype(new).tobytes(), numbers.tobytes())))
    code = api.compile_source(source, "x.c", api.Options("avx512", vectorize=vectorize)).assembly
    check(bochs, code, source, calls, right)


@pytest.mark.parametrize("operand", ["(%rsi){1to16}", "%zmm1", "-64(%rsp)"])
def test_a_corrected_conversion_keeps_its_operands(operand, bochs):
    code = f"""
        .globl once
    once:
        movl $1, %eax
        kmovw %eax, %k1
        vpbroadcastd (%rsi), %zmm1
        vmovups %zmm1, -64(%rsp)
        vmovups (%rdi), %zmm0
        vcvtudq2ps {operand}, %zmm0{{%k1}}
        vmovups %zmm0, (%rdi)
        vmovd %xmm1, (%rsi)
        ret
    """
    to, number = np.arange(16, dtype="f4"), np.uint32([2**31 + 2**7 + 1])
    right = Outcome((), (np.float32([2**31 + 2**8, *to[1:]]).tobytes(), number.tobytes()))
    source, call = "void once(float *to, unsigned *from) {}", Call("once", to, number)
    check(bochs, code, source, [call], [right])


def test_doubles_become_unsigned_in_our_code_and_in_clangs(bochs):
    source = """
    unsigned long clangs(double x);
    void lanes(unsigned long *restrict to, double *from, long n) {
      for (long i = 0; i < n; i++) to[i] = from[i];
    }
    unsigned long both(double x) { return (unsigned long)x + clangs(x); }"""
    numbers = [0, -0.0, -0.9, 5e-324, 1, 2.5, 3.5, 2**53 - 1, 2**63 - 2**10, 2**63, 2**64 - 2**11]
    calls = [Call("lanes", np.zeros(11, "u8"), np.float64(numbers), 11)]
    calls += [Call("both", float(number)) for number in numbers]
    support = "unsigned long clangs(double x) { return x; }"
    externals = {"clangs": lambda x: (int(x) + 2**63) % 2**64 - 2**63}
    result = check_execution(
        source, "avx512", calls, file="x.c", support=support, externals=externals
    )
    assert "vcvttpd2uqq" in result.assembly
    assert "vcvttsd2usi" in result.assembly


def test_high_registers_take_bytes_and_indices(bochs):
    def terms(type):
        return " ^ ".join(f"({type})(x + {3 * k + 1})" for k in range(20))

    source = f"""
    void pick(unsigned char *restrict to, const unsigned char *from) {{
      for (int i = 0; i < 128; i++) {{ int x = from[16 * i]; to[i] = {terms("char")}; }}
    }}
    void look_up(int *restrict to, const int *from, const int *at) {{
      for (int i = 0; i < 128; i++) {{ int x = from[at[i]]; to[at[i] + 1] = {terms("int")}; }}
    }}"""
    numbers = np.arange(2048) % 251
    calls = [
        Call("pick", np.zeros(128, "u1"), numbers.astype("u1")),
        Call("look_up", np.zeros(300, "i4"), numbers.astype("i4"), numbers[::7].astype("i4")),
    ]
    code = check_execution(source, "avx512", calls, file="x.c", vectorize="always").assembly
    high = r"mm(1[6-9]|[23]\d)"
    assert re.search(rf"\tvpinsrb \$1, 16\(.*{high}", code)
    assert re.search(rf"\tvpgather.*,%z{high},4\)", code)
