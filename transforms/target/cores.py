"""The nearest of our models to a core that is named, or to this machine's."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path

_STANDS_FOR = {
    "skylake-avx512": "core-avx2 haswell broadwell skylake cascadelake cooperlake cannonlake",
    "icelake-server": "icelake-client tigerlake rocketlake",
    "sapphirerapids": """emeraldrapids graniterapids alderlake raptorlake meteorlake arrowlake
        lunarlake pantherlake gracemont sierraforest grandridge""",
    "znver4": "znver5",
    "neoverse-v2": """neoverse-n2 neoverse-n3 neoverse-v3 grace cortex-a710 cortex-a715 cortex-a720
        cortex-a725 cortex-x2 cortex-x3 cortex-x4 cortex-x925""",
}
_INTEL_MODELS = {
    "skylake-avx512": {60, 61, 63, 69, 70, 71, 78, 79, 85, 86, 94, 102, 142, 158, 165, 166},
    "icelake-server": {106, 108, 125, 126, 140, 141, 167},
}
"""Of family 6. Any other is taken to be newer."""
_LONG_SVE = {("0x41", "0xd40"), ("0x46", "0x001")}
"""Neoverse V1 and A64FX. The other cores with SVE have 128 bits."""
_RISCV_VENDORS = {"0x710": "spacemit-x60", "0x489": "sifive-p670"}


def nearest_core(name: str, models: Collection[str]) -> str | None:
    """None if none of these is near. The name "native" is this machine's core."""
    core = _host_core() if name == "native" else name
    if core in models:
        return core
    return next((it for it in models if core in _STANDS_FOR.get(it, "").split()), None)


def _host_core() -> str | None:
    try:
        return core_in(Path("/proc/cpuinfo").read_text())
    except OSError:
        return None


def core_in(cpuinfo: str) -> str | None:
    """The model for the last processor in the text, which is a big one where they differ."""
    fields = dict(re.findall(r"^(\w[\w ]*?)[ \t]*:[ \t]*(.*?)[ \t]*$", cpuinfo, re.MULTILINE))
    if fields.get("vendor_id") == "GenuineIntel":
        model = fields.get("model", "") if fields.get("cpu family") == "6" else ""
        known = (core for core, models in _INTEL_MODELS.items() if model in map(str, models))
        return next(known, "sapphirerapids")
    if fields.get("vendor_id") in ("AuthenticAMD", "HygonGenuine"):
        return "znver4" if "avx512f" in fields.get("flags", "").split() else "znver3"
    if "CPU part" in fields:
        if "sve" not in fields.get("Features", "sve").split():
            return "neoverse-n1"
        is_long = (fields.get("CPU implementer"), fields["CPU part"]) in _LONG_SVE
        return "neoverse-v1" if is_long else "neoverse-v2"
    return _RISCV_VENDORS.get(fields.get("mvendorid", ""))
