"""AArch64's inline assembly and atomic operations."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from vdialects.dialects.isa.a64 import FP, LR, NZCV, SP, ZR, X
from vdialects.dialects.isa.registers import Register, RegisterClass
from vdialects.dialects.isa.rows import Instruction
from vdialects.transforms.target.assembly import Assembly, Letter, Views
from vdialects.transforms.targets.aarch64.immediates import is_arithmetic, is_logical, move_steps
from vdialects.transforms.targets.arm_atomics import ExclusivePairs


def _register_named(files: Sequence[RegisterClass], name: str) -> Register | None:
    if parts := re.fullmatch(r"([xwrvzqdshbp])(\d+)", name):
        file = "x" if parts[1] in "xwr" else "p" if parts[1] == "p" else "v"
        named = (it for cls in (X, *files) if cls.file == file for it in cls.registers)
        registers = (each for each in named if each not in (SP, ZR))
        return next((each for each in registers if each.number == int(parts[2])), None)
    return {"fp": FP, "lr": LR, "ip0": X["x16"], "ip1": X["x17"]}.get(name)


def _views(letters: str) -> Views:
    return {it: lambda register, it=it: f"{it.lower()}{register.number}" for it in letters}


def assembly_for(row: Instruction, *files: RegisterClass) -> Assembly:
    """`files` are the classes of the vector extension's registers."""
    return Assembly(
        row=row,
        letters={
            "r": Letter(False),
            "w": Letter(True),
            "x": Letter(True, range(16)),
            "y": Letter(True, range(8)),
            "Upa": Letter(True, takes_masks=True),
            "Upl": Letter(True, range(8), takes_masks=True),
            "Uph": Letter(True, range(8, 16), takes_masks=True),
        },
        long_constraints="U..|D.",
        immediates={
            "I": is_arithmetic,
            "J": lambda n: is_arithmetic(-n),
            "K": lambda n: is_logical(n, 32),
            "L": lambda n: is_logical(n, 64),
            "M": lambda n: not move_steps(n, 32)[1],
            "N": lambda n: not move_steps(n, 64)[1],
            **dict.fromkeys("Zz", lambda n: n == 0),
        },
        register_named=partial(_register_named, files),
        unallocated={"sp", "nzcv", "fpcr", "fpsr", "ffr"},
        scratch=X.named("x16 x17 x18"),
        flags=(NZCV,),
        general_views=_views("wx"),
        float_views=_views("bhsdqvZP"),
        usual_view=lambda is_float, size: "v" if is_float else "x",
        scalable_views=("Z", "P"),
        memory={"": "[%x[{n}]]"},
        constants={it: lambda n, it=it: str(n or f"{it}zr") for it in "wx"},
        set_number="mov %w[{n}], #{number}",
        jump="b",
        set_condition="cset %w[{n}], {cc}",
        atomic=ExclusivePairs(
            ("ldr", "ldar"),
            ("str", "stlr"),
            ("ldxr", "ldaxr"),
            ("stxr", "stlxr"),
            ("dmb ishld", "dmb ish"),
            ["cbnz %w[status], 1b"],
            views=("w", "x"),
        ),
    )
