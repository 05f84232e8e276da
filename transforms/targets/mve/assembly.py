"""Thumb-2's inline assembly and atomic operations."""

from __future__ import annotations

from vdialects.dialects.isa.mve import P0, mve
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.t32 import APSR, FP, LR, SCRATCH, D, Q, R, S
from vdialects.transforms.target.assembly import Assembly, Letter
from vdialects.transforms.targets.arm_atomics import ExclusivePairs
from vdialects.transforms.targets.mve.immediates import is_modified


def _register_named(name: str) -> Register | None:
    names = {each.name: each for cls in (S, D, Q) for each in cls.registers}
    names |= {f"r{each.number}": each for each in (*R.registers[:13], LR)}
    names |= {f"a{n + 1}": R.registers[n] for n in range(4)}
    names |= {f"v{n - 3}": R.registers[n] for n in range(4, 12)}
    names |= {"sb": R["r9"], "sl": R["r10"], "fp": FP, "ip": SCRATCH, "lr": LR, "p0": P0, "vpr": P0}
    return names.get(name)


def _name(register: Register) -> str:
    return register.name


ASSEMBLY = Assembly(
    row=mve.asm,
    letters={
        "r": Letter(False),
        "l": Letter(False, range(8)),
        "h": Letter(False, range(8, 15)),
        "Te": Letter(False, range(0, 15, 2)),
        "To": Letter(False, range(1, 12, 2)),
        **dict.fromkeys("wt", Letter(True)),
        "x": Letter(True, range(16)),
    },
    long_constraints="[DPTU].",
    immediates={
        "I": is_modified,
        "J": lambda n: -4096 < n < 4096,
        "K": lambda n: is_modified(~n),
        "L": lambda n: is_modified(-n),
        "M": lambda n: 0 <= n <= 32 or n.bit_count() == 1,
        "j": lambda n: 0 <= n <= 0xFFFF,
    },
    register_named=_register_named,
    unallocated={"sp", "r13", "apsr", "fpscr", "vfpcc"},
    scratch=(SCRATCH,),
    flags=(APSR,),
    general_views={"": _name},
    float_views={
        **dict.fromkeys(("", "P", "q"), _name),
        "e": lambda register: f"d{register.number // 2}",
        "f": lambda register: f"d{register.number // 2 + 1}",
        "y": lambda register: f"d{register.number // 2}[{register.number % 2}]",
    },
    memory={"": "[%[{n}]]", "m": "%[{n}]"},
    constants={
        "B": lambda n: str(~n),
        "L": lambda n: str(n & 0xFFFF),
        "Q": lambda n: f"#{n & 0xFFFFFFFF}",
        "R": lambda n: f"#{n >> 32 & 0xFFFFFFFF}",
    },
    constant_prefix="#",
    set_number="mov %[{n}], #{number}",
    jump="b",
    set_condition="cset %[{n}], {cc}",
    halves={"Q": 0, "R": 1, "H": 1},
    atomic=ExclusivePairs(
        ("ldr", "lda"),
        ("str", "stl"),
        ("ldrex", "ldaex"),
        ("strex", "stlex"),
        ("dmb sy", "dmb sy"),
        ["cmp %[status], #0", "bne 1b"],
    ),
)
