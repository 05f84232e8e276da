"""The extensions of each target: where their code is, and which processors have them."""

from __future__ import annotations

from typing import NamedTuple

from vdialects.transforms.target.host import host_words
from vdialects.transforms.target.registry import NATIVE


class Extension(NamedTuple):
    home: str
    """Of its `Feature`, which is loaded only if it is asked for."""
    word: str
    """What Linux calls it."""


EXTENSIONS: dict[str, dict[str, Extension]] = {
    "sve": {
        "sve2": Extension("aarch64.sve.sve2:SVE2", "sve2"),
        "i8mm": Extension("aarch64.sve.matrices:I8MM", "svei8mm"),
        "bf16": Extension("aarch64.sve.matrices:BF16", "svebf16"),
        "nodotprod": Extension("aarch64.sve.neon_loops:NO_DOTPROD", "nodotprod"),
    },
    "neon": {
        "dotprod": Extension("aarch64.neon.features:DOTPROD", "asimddp"),
        "i8mm": Extension("aarch64.neon.matrices:I8MM", "i8mm"),
        "bf16": Extension("aarch64.neon.matrices:BF16", "bf16"),
        "fp16": Extension("aarch64.neon.features:FP16", "asimdhp"),
    },
    "rvv": {
        "zba": Extension("rvv.bits:ZBA", "zba"),
        "zbb": Extension("rvv.bits:ZBB", "zbb"),
        "zvfh": Extension("rvv.zvfh:ZVFH", "zvfh"),
        "zvbb": Extension("rvv.zvbb:ZVBB", "zvbb"),
        "zvfbfwma": Extension("rvv.zvfbfwma:ZVFBFWMA", "zvfbfwma"),
    },
    "avx512": {
        "avx512vnni": Extension("x86.extensions:AVX512VNNI", "avx512_vnni"),
        "avx512vbmi": Extension("x86.extensions:AVX512VBMI", "avx512vbmi"),
        "avx512vbmi2": Extension("x86.extensions:AVX512VBMI2", "avx512_vbmi2"),
        "avx512bf16": Extension("x86.extensions:AVX512BF16", "avx512_bf16"),
    },
    "avx2": {"avxvnni": Extension("x86.extensions:AVXVNNI", "avx_vnni")},
}
FEATURE_NAMES = tuple(dict.fromkeys(name for own in EXTENSIONS.values() for name in own))

_ICE_LAKE = "avx512vnni avx512vbmi avx512vbmi2"
_PROCESSORS = {
    "avx2": "x86-64-v3 core-avx2 haswell broadwell skylake bdver4 znver1 znver2 znver3",
    "avx2 avxvnni": """alderlake raptorlake meteorlake arrowlake lunarlake pantherlake gracemont
        sierraforest grandridge""",
    "avx512": "x86-64-v4 skylake-avx512",
    "avx512 avx512vnni": "cascadelake",
    "avx512 avx512vnni avx512bf16": "cooperlake",
    "avx512 avx512vbmi": "cannonlake",
    f"avx512 {_ICE_LAKE}": "icelake-client icelake-server tigerlake rocketlake",
    f"avx512 {_ICE_LAKE} avx512bf16": "znver4",
    f"avx512 {_ICE_LAKE} avx512bf16 avxvnni": "sapphirerapids emeraldrapids graniterapids znver5",
    "neon": """generic cortex-a35 cortex-a53 cortex-a57 cortex-a72 cortex-a73 thunderx thunderx2t99
        apple-a7 apple-a8 apple-a9 apple-a10""",
    "neon dotprod fp16": """neoverse-n1 neoverse-e1 cortex-a55 cortex-a65 cortex-a75 cortex-a76
        cortex-a77 cortex-a78 cortex-a78c cortex-x1 cortex-x1c apple-a13 apple-a14 apple-m1""",
    "neon dotprod fp16 i8mm bf16": """ampere1 ampere1a apple-a15 apple-a16 apple-m2 apple-m3
        apple-m4""",
    "neon sve fp16": "a64fx",
    "neon sve dotprod fp16 i8mm bf16": "neoverse-v1 neoverse-512tvb",
    "neon sve sve2 dotprod fp16 i8mm bf16": """neoverse-n2 neoverse-n3 neoverse-v2 neoverse-v3 grace
        cortex-a510 cortex-a520 cortex-a710 cortex-a715 cortex-a720 cortex-a725 cortex-x2 cortex-x3
        cortex-x4 cortex-x925""",
    "rvv zba zbb zvfh": "spacemit-x60",
    "rvv zba zbb zvbb": "sifive-p670 rva23u64",
}
"""By their targets and extensions."""


def processor_has(name: str) -> set[str]:
    """Its targets and their extensions. Empty for one that we do not know."""
    return next(
        ({*has.split()} for has, names in _PROCESSORS.items() if name in names.split()), set()
    )


def _with_lacks(has: set[str], dot_products: str) -> set[str]:
    """The target sve is Armv8.4. An older core with SVE lacks only one thing that the code uses."""
    return has | {"nodotprod"} if "sve" in has and dot_products not in has else has


def features_among(target: str, names: set[str]) -> tuple[str, ...]:
    names = _with_lacks(names, "dotprod")
    return tuple(name for name in EXTENSIONS.get(target, ()) if name in names)


def implied_features(target: str, cpu: str) -> tuple[str, ...]:
    """Those of the target that a processor has. "native" is this machine's."""
    if cpu != NATIVE:
        return features_among(target, processor_has(cpu))
    words = _with_lacks(host_words(), "asimddp")
    return tuple(name for name, each in EXTENSIONS.get(target, {}).items() if each.word in words)
