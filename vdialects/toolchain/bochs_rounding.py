"""Makes Bochs round to f16 as a processor does.

In Bochs 2.7, `vcvtps2ph` rounds a tie away from zero instead of to even. The instruction cannot be
trapped, so a program for Bochs gets a correction around it. That converts the number just nearer
to zero as well: the two results differ only for a tie, and then the even one is right. It changes
nothing where the instruction works.
"""

from __future__ import annotations

import re

_CONVERSION = re.compile(r"^[ \t]+vcvtps2ph[ \t]+\$4, %[xyz]mm(\d+), %[xy]mm(\d+)\b.*$", re.M)

# The red zone, the flags and MXCSR stay as they are. Setting the lowest bit keeps the nearer number
# from being a tie itself.
_CORRECTED = """\
    leaq -196(%rsp), %rsp
    vmovups %zmm{spare}, (%rsp)
    movl $1, 64(%rsp)
    vpsubd 64(%rsp){{1to16}}, %zmm{source}, %zmm{spare}
    vpord 64(%rsp){{1to16}}, %zmm{spare}, %zmm{spare}
    vcvtps2ph $4, {{sae}}, %zmm{spare}, %ymm{spare}
    movl $0xfffefffe, 64(%rsp)
    vpord 64(%rsp){{1to16}}, %zmm{spare}, %zmm{spare}
{conversion}
    vpandd %zmm{spare}, %zmm{result}, %zmm{result}
    vmovups (%rsp), %zmm{spare}
    leaq 196(%rsp), %rsp"""


def with_ties_to_even(assembly: str) -> str:
    return _CONVERSION.sub(_corrected, assembly)


def _corrected(conversion: re.Match[str]) -> str:
    source, result = map(int, conversion.groups())
    spare = min({0, 1, 2} - {source, result})
    return _CORRECTED.format(conversion=conversion[0], source=source, result=result, spare=spare)
