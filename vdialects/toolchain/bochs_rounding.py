"""Corrects the conversions that Bochs 2.7 rounds wrongly, in assembly that is to run there.

They cannot be trapped, so each gets some code around it. That code changes no other register, no
flag and nothing on the stack, and no result where the instruction works.
"""

from __future__ import annotations

import re
from itertools import count

_TO_F16 = re.compile(r"^\s+vcvtps2ph \$4, %[xyz]mm(?P<source>\d+), %[xy]mm(?P<result>\d+)$")
_FROM_UNSIGNED = re.compile(
    r"^\s+(?P<name>vcvtudq2ps|vcvtuqq2pd) (?P<source>.+), "
    r"(?P<rest>%(?P<width>[xyz])mm\d+(?P<mask>\{%k\d\})?(?:\{z\})?)$"
)
_FROM_ONE_UNSIGNED = re.compile(r"^\s+vcvtusi2sdq (?P<source>.+), (?P<rest>%xmm\d+, %xmm\d+)$")

_SAVED, _TEMPORARY = ".Lbochs_room(%rip)", ".Lbochs_room+64(%rip)"


def with_right_rounding(assembly: str) -> str:
    return "\n".join([*map(_corrected, assembly.split("\n")), ".lcomm .Lbochs_room, 128\n"])


def _corrected(line: str) -> str:
    spare = next(number for number in count() if f"mm{number}" not in line)
    if found := _TO_F16.match(line):
        return _ties_to_even(line, spare, **found.groupdict())
    if found := _FROM_UNSIGNED.match(line):
        size, copy = "d" if "udq" in found["name"] else "q", f"%{found['width']}mm{spare}"
        load = f"vpxord {copy}, {copy}, {copy}; vpor{size} {found['source']}, {copy}, {copy}"
        prepare = _keep_lowest_bit(load + (found["mask"] or ""), size, spare)
        return f"{prepare}{found['name']} {_TEMPORARY}, {found['rest']}"
    if found := _FROM_ONE_UNSIGNED.match(line):
        prepare = _keep_lowest_bit(f"vmovq {found['source']}, %xmm{spare}", "q", spare)
        return f"{prepare}vcvtusi2sdq {_TEMPORARY}, {found['rest']}"
    return line


def _ties_to_even(conversion: str, spare: int, source: str, result: str) -> str:
    """Bochs rounds a tie away from zero. The odd number that is next towards zero is no tie, and
    has another result only beside one. The even result is the one without the lowest bit.
    """
    return f"""
        vmovups %zmm{spare}, {_SAVED}
        movl $1, {_TEMPORARY}
        vpsubd {_TEMPORARY}{{1to16}}, %zmm{source}, %zmm{spare}
        vpord {_TEMPORARY}{{1to16}}, %zmm{spare}, %zmm{spare}
        vcvtps2ph $4, {{sae}}, %zmm{spare}, %ymm{spare}
        movl $0xfffefffe, {_TEMPORARY}
        vpord {_TEMPORARY}{{1to16}}, %zmm{spare}, %zmm{spare}
        {conversion}
        vpandd %zmm{spare}, %zmm{result}, %zmm{result}
        vmovups {_SAVED}, %zmm{spare}
    """


def _keep_lowest_bit(load: str, size: str, spare: int) -> str:
    """Bochs halves a number whose top bit is set, and loses its lowest bit. So that bit is copied
    into the next one, which is as far below the precision of the result.
    """
    return f"""
        vmovups %zmm{spare}, {_SAVED}
        {load}
        vmovups %zmm{spare}, {_TEMPORARY}
        vpsrl{size} ${31 if size == "d" else 63}, %zmm{spare}, %zmm{spare}
        vpand{size} {_TEMPORARY}, %zmm{spare}, %zmm{spare}
        vpadd{size} %zmm{spare}, %zmm{spare}, %zmm{spare}
        vpor{size} {_TEMPORARY}, %zmm{spare}, %zmm{spare}
        vmovups %zmm{spare}, {_TEMPORARY}
        vmovups {_SAVED}, %zmm{spare}
    """
