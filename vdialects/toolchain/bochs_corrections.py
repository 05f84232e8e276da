"""Corrects the instructions that Bochs 2.7 gets wrong or lacks, in assembly that is to run there.

They cannot be trapped, so each gets some code around it. That code changes no other register, no
flag and nothing on the stack, and no result where the instruction works.
"""

from __future__ import annotations

import re
from itertools import count, islice

_TO_F16 = re.compile(r"^\s+vcvtps2ph\s+\$4, %[xyz]mm(?P<source>\d+), %[xy]mm(?P<result>\d+)$")
_UNSIGNED_LANES = re.compile(
    r"^\s+(?P<name>vcvtudq2ps|vcvtuqq2pd|vcvttpd2uqq)\s+(?P<source>.+), "
    r"(?P<rest>%(?P<width>[xyz])mm\d+(?P<mask>\{%k\d\})?(?:\{z\})?)$"
)
_FROM_ONE_UNSIGNED = re.compile(
    r"^\s+vcvtusi2sd(?:q|(?=\s+%r\w+(?<!d),))\s+(?P<source>.+), (?P<rest>%xmm\d+, %xmm\d+)$"
)
_TO_ONE_UNSIGNED = re.compile(r"^\s+vcvttsd2usiq?\s+(?P<source>.+), (?P<result>%r\w+(?<!d))$")
_HIGH_INDEX = re.compile(r"^\s+vp?(?:gather|scatter).*\(%\w+,%[xyz]mm(?P<index>1[6-9]|[23]\d)\b")
_BYTE_FROM_MEMORY = re.compile(r"^\s+vpinsrb\s.*\(")
_BF16_PAIRS = re.compile(r"^\s+vdpbf16ps\s+(.+), (%[xyz]mm\d+), (%([xyz])mm\d+)$")

_SAVED, _TEMPORARY = ".Lbochs_room(%rip)", ".Lbochs_room+64(%rip)"
_LOWEST_BIT = ".Lbochs_room+128(%rip)"


def corrected_for_bochs(assembly: str) -> str:
    return "\n".join([*map(_corrected, assembly.split("\n")), ".lcomm .Lbochs_room, 192\n"])


def _corrected(line: str) -> str:
    spare = next(number for number in count() if f"mm{number}" not in line)
    if found := _TO_F16.match(line):
        return _ties_to_even(line, spare, **found.groupdict())
    if found := _UNSIGNED_LANES.match(line):
        size, copy = "d" if "udq" in found["name"] else "q", f"%{found['width']}mm{spare}"
        load = f"vpxord {copy}, {copy}, {copy}; vpor{size} {found['source']}, {copy}, {copy}"
        load += found["mask"] or ""
        if found["name"] == "vcvttpd2uqq":
            return f"{_to_unsigned(load, spare)}vmovdqu64 {_TEMPORARY}, {found['rest']}"
        return f"{_keep_lowest_bit(load, size, spare)}{found['name']} {_TEMPORARY}, {found['rest']}"
    if found := _FROM_ONE_UNSIGNED.match(line):
        prepare = _keep_lowest_bit(f"vmovq {found['source']}, %xmm{spare}", "q", spare)
        return f"{prepare}vcvtusi2sdq {_TEMPORARY}, {found['rest']}"
    if found := _TO_ONE_UNSIGNED.match(line):
        prepare = _to_unsigned(f"vmovq {found['source']}, %xmm{spare}", spare)
        return f"{prepare}movq {_TEMPORARY}, {found['result']}"
    if found := _HIGH_INDEX.match(line):
        return _with_low_index(found, spare)
    if found := _BF16_PAIRS.match(line):
        return _by_fused_products(line, *found.groups())
    # No processor of Bochs has AVX-VNNI, whose instructions AVX-512 has in another encoding.
    line = re.sub(r"^\s+\{vex\}(?= vpdp)", "", line)
    # Bochs doubles a one-byte offset in the EVEX encoding.
    return f"\t{{disp32}} {line}" if _BYTE_FROM_MEMORY.match(line) else line


def _by_fused_products(line: str, left: str, right: str, total: str, width: str) -> str:
    """Bochs lacks `vdpbf16ps`. Unlike that, this keeps denormals."""
    first, second = islice((number for number in count() if f"mm{number}" not in line), 2)
    a, b = f"%{width}mm{first}", f"%{width}mm{second}"
    odd, even = f"vpsrld $16, {a}, {a}; vpsrld $16, {b}, {b}", ""
    steps = (
        f"""vmovups {left}, {a}; vmovups {right}, {b}; {lower}
        vpslld $16, {a}, {a}; vpslld $16, {b}, {b}; vfmadd231ps {a}, {b}, {total}"""
        for lower in (odd, even)
    )
    return f"""
        vmovups %zmm{first}, {_SAVED}; vmovups %zmm{second}, {_TEMPORARY}
        {"; ".join(steps)}
        vmovups {_SAVED}, %zmm{first}; vmovups {_TEMPORARY}, %zmm{second}
    """


def _with_low_index(access: re.Match[str], spare: int) -> str:
    """Bochs refuses a gather or a scatter whose indices are in zmm16 or above."""
    start, end = access.span("index")
    return f"""
        vmovups %zmm{spare}, {_SAVED}
        vmovups %zmm{access["index"]}, %zmm{spare}
        {access.string[:start]}{spare}{access.string[end:]}
        vmovups {_SAVED}, %zmm{spare}
    """


def _to_unsigned(load: str, spare: int) -> str:
    """Bochs overflows on a double that is negative or from 2^63 on. So signed conversions give the
    lowest bit, and from half the number, which has a lower exponent, all the others.
    """
    own = f"%zmm{spare}"
    return f"""
        vmovups {own}, {_SAVED}
        {load}
        vmovups {own}, {_TEMPORARY}
        vcvttpd2qq {{sae}}, {own}, {own}
        vpsllq $63, {own}, {own}
        vpsrlq $63, {own}, {own}
        vmovups {own}, {_LOWEST_BIT}
        vpternlogd $0xff, {own}, {own}, {own}
        vpsllq $52, {own}, {own}
        vpaddq {_TEMPORARY}, {own}, {own}
        vcvttpd2qq {{sae}}, {own}, {own}
        vpaddq {own}, {own}, {own}
        vporq {_LOWEST_BIT}, {own}, {own}
        vmovups {own}, {_TEMPORARY}
        vmovups {_SAVED}, {own}
    """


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
