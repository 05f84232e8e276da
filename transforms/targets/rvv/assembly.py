"""RISC-V's inline assembly, and its atomic operations as the psABI maps them."""

from __future__ import annotations

import re

from vdialects.dialects.atomics import ACQUIRING, RELEASING
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.rv import FP, F, X
from vdialects.dialects.isa.rvv import M1, rvv
from vdialects.transforms.target.assembly import Assembly, AtomicSequence, Letter, Views
from vdialects.transforms.targets.rvv.scalar_rules import fits_immediate

_FENCES = {
    "acquire": "fence r, rw",
    "release": "fence rw, w",
    "acq_rel": "fence.tso",
    "seq_cst": "fence rw, rw",
}


def _register_named(name: str) -> Register | None:
    if parts := re.fullmatch(r"([xfv])([12]?\d|3[01])", name):
        return {"x": X, "f": F, "v": M1}[parts[1]].registers[int(parts[2])]
    return {each.name: each for each in (*X.registers, *F.registers)}.get(name) or {"fp": FP}.get(
        name
    )


def _atomic(operation: str, bits: int, order: str, is_used: bool) -> AtomicSequence:
    size, acquires, releases = "bhwd"[bits.bit_length() - 4], order in ACQUIRING, order in RELEASING
    total = [_FENCES["seq_cst"]] * (order == "seq_cst")
    if operation == "fence":
        return AtomicSequence([_FENCES[order]] if order in _FENCES else [])
    if operation == "load":
        load = f"l{size} %[old], 0(%[address])"
        return AtomicSequence([*total, load, *[_FENCES["acquire"]] * acquires], {"old": "=r"})
    if operation == "store":
        store = f"s{size} %[value], 0(%[address])"
        return AtomicSequence([*[_FENCES["release"]] * releases, store, *total])
    reserving = ".aqrl" if total else ".aq" * acquires
    if bits < 32:
        return _within_word(operation, bits, f"lr.w{reserving}", "sc.w" + ".rl" * releases)
    if operation == "compare_exchange":
        return AtomicSequence(
            [
                f"1: lr.{size}{reserving} %[old], (%[address])",
                "bne %[old], %[expected], 2f",
                f"sc.{size}{'.rl' * releases} %[status], %[value], (%[address])",
                "bnez %[status], 1b",
                "2:",
            ]
        )
    name = "swap" if operation == "exchange" else operation
    ending = f".{'aq' * acquires}{'rl' * releases}".rstrip(".")
    return AtomicSequence(
        [f"amo{name}.{size}{ending} %[old], %[value], (%[address])"], {"old": "=r"}
    )


def _within_word(operation: str, bits: int, load: str, store: str) -> AtomicSequence:
    """The base ISA reserves whole words only. The other bytes are written back as they were."""
    lines = ["andi %[word], %[address], -4", "slli %[shift], %[address], 3"]
    lines += [f"li %[mask], {(1 << bits) - 1}", "sllw %[mask], %[mask], %[shift]"]
    lines += ["sllw %[moved], %[value], %[shift]", f"1: {load} %[old], (%[word])"]
    if operation == "compare_exchange":
        lines += ["sllw %[new], %[expected], %[shift]", "xor %[new], %[new], %[old]"]
        lines += ["and %[new], %[new], %[mask]", "bnez %[new], 2f"]
    if operation in ("exchange", "compare_exchange"):
        lines += ["xor %[new], %[moved], %[old]"]
    else:
        lines += [f"{operation} %[new], %[old], %[moved]", "xor %[new], %[new], %[old]"]
    lines += ["and %[new], %[new], %[mask]", "xor %[new], %[new], %[old]"]
    lines += [f"{store} %[new], %[new], (%[word])", "bnez %[new], 1b"]
    return AtomicSequence([*lines, "2: srlw %[old], %[old], %[shift]"])


_VIEWS: Views = {"": lambda register: register.spelling, "N": lambda register: str(register.number)}

ASSEMBLY = Assembly(
    row=rvv.asm,
    letters={
        "r": Letter(False),
        "f": Letter(True),
        "cr": Letter(False, range(8, 16)),
        "cf": Letter(True, range(8, 16)),
    },
    long_constraints="[cv].",
    immediates={"I": fits_immediate, "J": lambda n: n == 0, "K": lambda n: 0 <= n < 32},
    register_named=_register_named,
    unallocated={"sp", "x2", "vl", "vtype", "vxrm", "vxsat", "frm", "fflags"},
    scratch=X.named("t5 t6"),
    flags=(),
    general_views=_VIEWS,
    float_views=_VIEWS,
    rewritten={"z": lambda n, size: f"%[{n}]", "i": lambda n, size: ""},
    memory={"": "0(%[{n}])"},
    constants={"z": lambda n: str(n or "zero"), "i": lambda n: "i"},
    set_number="li %[{n}], {number}",
    jump="j",
    atomic=_atomic,
)
