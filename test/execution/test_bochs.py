"""Programs that are built for Bochs give a processor's results, on any host."""

import numpy as np
import pytest
from harness import Call, check_program, platform_of, reference_of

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
def test_f16_ties_go_to_even(lanes, wide, source, narrow, result, monkeypatch):
    monkeypatch.setattr(platforms, "host_supports", lambda target: False)
    platform = platform_of("avx512")
    assert platform.needs_bochs
    numbers = np.pad(every_tie_and_its_neighbours(), (0, PADDING))
    with np.errstate(over="ignore"):
        right = Outcome((), (numbers.astype("f2").tobytes(), numbers.tobytes()))
    call = Call("narrow", np.zeros(len(numbers), "f2"), numbers, len(numbers) - PADDING)
    reference = reference_of(DECLARATION, "avx512", [call], "x.c", expected=[right])
    code = NARROW.format(lanes=lanes, wide=wide, source=source, narrow=narrow, result=result)
    check_program(platform, {"code.s": code}, reference)
